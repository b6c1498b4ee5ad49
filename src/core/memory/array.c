#include "core/memory/array.h"

#include <pthread.h>
#include <stdlib.h>

#include "core/base/checker.h"
#include "core/base/fork.h"
#include "core/base/handle.h"
#include "core/memory/memory.h"
#include "util/macros.h"

static const struct {
    hipArray_Format element;
    hipChannelFormatKind kind;
    int bits;
} elements[] = {
    {HIP_AD_FORMAT_UNSIGNED_INT8, hipChannelFormatKindUnsigned, 8},
    {HIP_AD_FORMAT_UNSIGNED_INT16, hipChannelFormatKindUnsigned, 16},
    {HIP_AD_FORMAT_UNSIGNED_INT32, hipChannelFormatKindUnsigned, 32},
    {HIP_AD_FORMAT_SIGNED_INT8, hipChannelFormatKindSigned, 8},
    {HIP_AD_FORMAT_SIGNED_INT16, hipChannelFormatKindSigned, 16},
    {HIP_AD_FORMAT_SIGNED_INT32, hipChannelFormatKindSigned, 32},
    {HIP_AD_FORMAT_HALF, hipChannelFormatKindFloat, 16},
    {HIP_AD_FORMAT_FLOAT, hipChannelFormatKindFloat, 32},
};

static pthread_mutex_t mipmap_lock = PTHREAD_MUTEX_INITIALIZER;
static struct rh_range_set mipmaps;
RH_FORGET_AT_FORK(mipmap_lock);
RH_FORGET_AT_FORK(mipmaps);

hipArray_Format rh_format_to_driver(const hipChannelFormatDesc *format)
{
    for (size_t i = 0; i < RH_COUNT(elements); i++)
        if (elements[i].kind == format->f && elements[i].bits == format->x)
            return elements[i].element;
    return 0;
}

hipChannelFormatDesc rh_format_from_driver(hipArray_Format element, unsigned channels)
{
    for (size_t i = 0; i < RH_COUNT(elements) && channels >= 1 && channels <= 4; i++) {
        int bits = elements[i].bits;
        if (elements[i].element == element)
            return (hipChannelFormatDesc){bits, channels > 1 ? bits : 0, channels > 2 ? bits : 0,
                                          channels > 3 ? bits : 0, elements[i].kind};
    }
    return (hipChannelFormatDesc){.f = hipChannelFormatKindNone};
}

unsigned rh_format_channels(const hipChannelFormatDesc *format)
{
    if (!rh_format_to_driver(format))
        return 0;
    if (!format->z && !format->w)
        return !format->y ? 1 : format->y == format->x ? 2 : 0;
    return format->y == format->x && format->z == format->x && format->w == format->x ? 4 : 0;
}

size_t rh_format_texel_size(const hipChannelFormatDesc *format)
{
    return rh_format_channels(format) * (size_t)format->x / 8;
}

static bool within(hipExtent extent, int width, int height, int depth)
{
    return extent.width <= (size_t)width && extent.height <= (size_t)height && extent.depth <= (size_t)depth;
}

static bool is_valid(const struct rh_array_shape *shape, const hipDeviceProp_t *limits)
{
    hipExtent extent = shape->extent;
    unsigned flags = shape->flags;
    if (!rh_format_channels(&shape->format) || !extent.width ||
        flags & ~(unsigned)(hipArrayLayered | hipArraySurfaceLoadStore | hipArrayCubemap | hipArrayTextureGather))
        return false;
    if (flags & hipArrayTextureGather && (flags != hipArrayTextureGather || !extent.height || extent.depth))
        return false;
    if (flags & hipArrayCubemap &&
        (extent.width != extent.height || (flags & hipArrayLayered ? extent.depth % 6 : extent.depth != 6)))
        return false;
    const int *layered_1d = limits->maxTexture1DLayered, *layered_2d = limits->maxTexture2DLayered;
    if (flags & (hipArrayLayered | hipArrayCubemap))
        return extent.depth && (extent.height ? within(extent, layered_2d[0], layered_2d[1], layered_2d[2])
                                              : within(extent, layered_1d[0], 0, layered_1d[1]));
    if (!extent.height)
        return within(extent, limits->maxTexture1D, 0, 0);
    if (!extent.depth)
        return within(extent, limits->maxTexture2D[0], limits->maxTexture2D[1], 0);
    return within(extent, limits->maxTexture3D[0], limits->maxTexture3D[1], limits->maxTexture3D[2]);
}

static void destroy_array(struct rh_array *array)
{
    rh_handle_take(RH_HANDLE_ARRAY, array->handle);
    rh_memory_release(array->data, RH_ORIGIN_RUNTIME);
    free(array);
}

static hipError_t create_array(struct rh_device *device, const struct rh_array_shape *shape, struct rh_array **result)
{
    if (!is_valid(shape, &device->info.properties))
        return hipErrorInvalidValue;
    struct rh_array *array = calloc(1, sizeof *array);
    if (!array)
        return hipErrorOutOfMemory;
    array->device = device;
    array->shape = *shape;
    array->texel_size = rh_format_texel_size(&shape->format);
    array->row_pitch = shape->extent.width * array->texel_size;
    array->bytes =
        (struct rh_extent){array->row_pitch, RH_MAX(shape->extent.height, 1), RH_MAX(shape->extent.depth, 1)};
    array->slice_pitch = array->row_pitch * array->bytes.height;
    hipError_t err = rh_memory_allocate(device, RH_MEMORY_DEVICE, RH_ORIGIN_RUNTIME,
                                        array->slice_pitch * array->bytes.depth, 0, &array->data);
    if (!err && rh_check_kinds)
        rh_check_note_array(array->data);
    if (!err && !(array->handle = rh_handle_create(RH_HANDLE_ARRAY, array)))
        err = hipErrorOutOfMemory;
    if (err)
        destroy_array(array);
    else
        *result = array;
    return err;
}

hipError_t rh_array_create(struct rh_device *device, const struct rh_array_shape *shape, hipArray_t *handle)
{
    struct rh_array *array;
    hipError_t err = create_array(device, shape, &array);
    if (!err)
        *handle = array->handle;
    return err;
}

struct rh_array *rh_array_get(hipArray_const_t handle)
{
    return rh_handle_get(RH_HANDLE_ARRAY, handle);
}

hipError_t rh_array_destroy(hipArray_t handle)
{
    struct rh_array *array = rh_array_get(handle);
    if (!handle)
        return hipErrorInvalidValue;
    if (array && array->is_level) /* programs free the views that ROCm makes of a level; here it has none */
        return hipSuccess;
    if (!(array = rh_handle_take(RH_HANDLE_ARRAY, handle)))
        return hipErrorContextIsDestroyed;
    destroy_array(array);
    return hipSuccess;
}

static void destroy_mipmap(struct rh_mipmap *mipmap)
{
    for (unsigned i = 0; i < mipmap->level_count; i++)
        destroy_array(mipmap->levels[i]);
    free(mipmap);
}

/* Returns false if the shape is one texel, which has no half. */
static bool halve(struct rh_array_shape *shape)
{
    size_t *axes[] = {&shape->extent.width, &shape->extent.height, &shape->extent.depth};
    bool shrank = false;
    for (int i = 0; i < (shape->flags & (hipArrayLayered | hipArrayCubemap) ? 2 : 3); i++) {
        if (*axes[i] > 1) {
            *axes[i] /= 2;
            shrank = true;
        }
    }
    return shrank;
}

static void describe_mipmap(struct rh_mipmap *mipmap, const struct rh_array_shape *shape)
{
    hipExtent extent = shape->extent;
    mipmap->range = (struct rh_range){(char *)&mipmap->description, 1};
    mipmap->description = (hipMipmappedArray){
        .data = mipmap->levels[0]->data,
        .desc = shape->format,
        .type = !extent.height  ? hipTextureType1D
                : !extent.depth ? hipTextureType2D
                                : hipTextureType3D,
        .width = (unsigned)extent.width,
        .height = (unsigned)extent.height,
        .depth = (unsigned)extent.depth,
        .max_mipmap_level = mipmap->level_count - 1,
        .flags = shape->flags,
        .format = rh_format_to_driver(&shape->format),
        .num_channels = rh_format_channels(&shape->format),
    };
}

hipError_t rh_mipmap_create(struct rh_device *device, const struct rh_array_shape *shape, unsigned levels,
                            hipMipmappedArray_t *handle)
{
    struct rh_mipmap *mipmap = calloc(1, sizeof *mipmap);
    if (!mipmap)
        return hipErrorOutOfMemory;
    struct rh_array_shape level = *shape;
    hipError_t err;
    while (!(err = create_array(device, &level, &mipmap->levels[mipmap->level_count]))) {
        mipmap->levels[mipmap->level_count++]->is_level = true;
        if (mipmap->level_count >= levels)
            break;
        if (mipmap->level_count == RH_IMAGE_MAX_LEVELS || !halve(&level)) {
            err = hipErrorInvalidValue;
            break;
        }
    }
    if (!err) {
        describe_mipmap(mipmap, shape);
        pthread_mutex_lock(&mipmap_lock);
        err = rh_range_insert(&mipmaps, &mipmap->range);
        pthread_mutex_unlock(&mipmap_lock);
    }
    if (err)
        destroy_mipmap(mipmap);
    else
        *handle = &mipmap->description;
    return err;
}

struct rh_mipmap *rh_mipmap_get(hipMipmappedArray_const_t handle)
{
    pthread_mutex_lock(&mipmap_lock);
    struct rh_mipmap *mipmap = rh_range_find(&mipmaps, handle, 1);
    pthread_mutex_unlock(&mipmap_lock);
    return mipmap;
}

hipError_t rh_mipmap_destroy(hipMipmappedArray_t handle)
{
    pthread_mutex_lock(&mipmap_lock);
    struct rh_mipmap *mipmap = rh_range_find(&mipmaps, handle, 1);
    if (mipmap)
        rh_range_remove(&mipmaps, &mipmap->range);
    pthread_mutex_unlock(&mipmap_lock);
    if (!mipmap)
        return handle ? hipErrorContextIsDestroyed : hipErrorInvalidValue;
    destroy_mipmap(mipmap);
    return hipSuccess;
}

static bool mipmap_is_on(const void *mipmap, const void *device)
{
    return ((const struct rh_mipmap *)mipmap)->levels[0]->device == device;
}

static void reset_array(void *object, void *device)
{
    struct rh_array *array = object;
    if (array->device == device)
        destroy_array(array);
}

void rh_arrays_reset(struct rh_device *device)
{
    pthread_mutex_lock(&mipmap_lock);
    struct rh_mipmap *mipmap = rh_range_collect(&mipmaps, mipmap_is_on, device, offsetof(struct rh_mipmap, link));
    pthread_mutex_unlock(&mipmap_lock);
    for (struct rh_mipmap *next; mipmap; mipmap = next) {
        next = mipmap->link;
        rh_mipmap_destroy(&mipmap->description);
    }
    rh_handle_each(RH_HANDLE_ARRAY, reset_array, device);
}
