#include "core/memory/texture.h"

#include <stdlib.h>

#include "core/base/checker.h"
#include "core/base/fork.h"
#include "core/memory/array.h"
#include "core/memory/memory.h"
#include "core/memory/transfer.h"
#include "util/macros.h"

struct texture {
    struct rh_range range;
    struct rh_device *device;
    struct rh_texture_source source;
    struct texture *link;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct rh_range_set textures;
RH_FORGET_AT_FORK(lock);
RH_FORGET_AT_FORK(textures);

static hipError_t set_format(struct rh_image *image, const hipChannelFormatDesc *format)
{
    image->kind = format->f;
    image->channels = rh_format_channels(format);
    image->channel_size = (uint32_t)format->x / 8;
    return image->channels ? hipSuccess : hipErrorInvalidChannelDescriptor;
}

static void add_level(struct rh_image *image, const struct rh_array *array)
{
    image->levels[image->level_count++] = (struct rh_image_level){
        array->data,
        array->row_pitch,
        array->slice_pitch,
        {(uint32_t)array->shape.extent.width, (uint32_t)array->bytes.height, (uint32_t)array->bytes.depth}};
}

/* `width` is in bytes. */
static hipError_t add_memory(struct rh_image *image, void *data, size_t width, size_t height, size_t pitch,
                             const hipDeviceProp_t *limits)
{
    struct rh_allocation allocation;
    if ((uintptr_t)data % limits->textureAlignment || !rh_memory_find(data, &allocation) ||
        !rh_memory_spans(&allocation, data, height ? (height - 1) * pitch + width : 0, hipMemAccessFlagsProtNone))
        return hipErrorInvalidValue;
    uint32_t texels = (uint32_t)(width / (image->channels * image->channel_size));
    image->levels[image->level_count++] =
        (struct rh_image_level){data, pitch, pitch * height, {texels, (uint32_t)height, 1}};
    return texels && height ? hipSuccess : hipErrorInvalidValue;
}

static hipError_t add_linear(struct rh_image *image, const hipResourceDesc *resource, const hipDeviceProp_t *limits)
{
    size_t size = resource->res.linear.sizeInBytes;
    hipError_t err = set_format(image, &resource->res.linear.desc);
    if (!err && size / rh_format_texel_size(&resource->res.linear.desc) > (size_t)limits->maxTexture1DLinear)
        err = hipErrorInvalidValue;
    /* CUDA takes a size that goes past the allocation. What is not there reads as zero, like all beyond the size. */
    struct rh_allocation allocation;
    char *data = resource->res.linear.devPtr;
    if (rh_memory_find(data, &allocation) && allocation.origin != RH_ORIGIN_MAPPED &&
        !rh_memory_spans(&allocation, data, size, hipMemAccessFlagsProtNone))
        size = (size_t)(allocation.range.start + allocation.range.size - data);
    return err ? err : add_memory(image, data, size, 1, size, limits);
}

static hipError_t add_pitched(struct rh_image *image, const hipResourceDesc *resource, const hipDeviceProp_t *limits)
{
    size_t width = resource->res.pitch2D.width, height = resource->res.pitch2D.height;
    size_t pitch = resource->res.pitch2D.pitchInBytes, texel_size = rh_format_texel_size(&resource->res.pitch2D.desc);
    hipError_t err = set_format(image, &resource->res.pitch2D.desc);
    if (!err && (width > (size_t)limits->maxTexture2DLinear[0] || height > (size_t)limits->maxTexture2DLinear[1] ||
                 pitch > (size_t)limits->maxTexture2DLinear[2] || pitch < width * texel_size || pitch % texel_size))
        err = hipErrorInvalidValue;
    return err ? err : add_memory(image, resource->res.pitch2D.devPtr, width * texel_size, height, pitch, limits);
}

static hipError_t add_resource(struct rh_image *image, const hipResourceDesc *resource, const hipDeviceProp_t *limits)
{
    const struct rh_array *array;
    const struct rh_mipmap *mipmap;
    switch (resource->resType) {
    case hipResourceTypeArray:
        if (!(array = rh_array_get(resource->res.array.array)))
            return hipErrorInvalidValue;
        add_level(image, array);
        return set_format(image, &array->shape.format);
    case hipResourceTypeMipmappedArray:
        if (!(mipmap = rh_mipmap_get(resource->res.mipmap.mipmap)))
            return hipErrorInvalidValue;
        for (unsigned i = 0; i < mipmap->level_count; i++)
            add_level(image, mipmap->levels[i]);
        return set_format(image, &mipmap->levels[0]->shape.format);
    case hipResourceTypeLinear:
        return add_linear(image, resource, limits);
    case hipResourceTypePitch2D:
        return add_pitched(image, resource, limits);
    }
    return hipErrorInvalidValue;
}

static hipError_t view_format(struct rh_image *image, hipResourceViewFormat view)
{
    /* The enumeration has these in order, each with one, two and four channels. */
    static const hipArray_Format elements[] = {HIP_AD_FORMAT_UNSIGNED_INT8,  HIP_AD_FORMAT_SIGNED_INT8,
                                               HIP_AD_FORMAT_UNSIGNED_INT16, HIP_AD_FORMAT_SIGNED_INT16,
                                               HIP_AD_FORMAT_UNSIGNED_INT32, HIP_AD_FORMAT_SIGNED_INT32,
                                               HIP_AD_FORMAT_HALF,           HIP_AD_FORMAT_FLOAT};
    if (view == hipResViewFormatNone)
        return hipSuccess;
    if ((unsigned)view > hipResViewFormatFloat4)
        return (unsigned)view <= hipResViewFormatUnsignedBlockCompressed7 ? hipErrorNotSupported : hipErrorInvalidValue;
    hipChannelFormatDesc format = rh_format_from_driver(elements[(view - 1) / 3], 1u << (view - 1) % 3);
    bool same_size = rh_format_texel_size(&format) == image->channels * image->channel_size;
    return same_size ? set_format(image, &format) : hipErrorInvalidValue;
}

static bool is_layered(const hipResourceDesc *resource, unsigned *faces)
{
    unsigned flags = resource->resType == hipResourceTypeArray ? rh_array_get(resource->res.array.array)->shape.flags
                                                               : resource->res.mipmap.mipmap->flags;
    *faces = flags & hipArrayCubemap ? 6 : 1;
    return flags & hipArrayLayered;
}

static hipError_t apply_view(struct rh_image *image, const hipResourceDesc *resource, const hipResourceViewDesc *view)
{
    if (resource->resType != hipResourceTypeArray && resource->resType != hipResourceTypeMipmappedArray)
        return hipErrorInvalidValue;
    if (view->firstMipmapLevel > view->lastMipmapLevel || view->lastMipmapLevel >= image->level_count)
        return hipErrorInvalidValue;
    image->level_count = view->lastMipmapLevel - view->firstMipmapLevel + 1;
    memmove(image->levels, image->levels + view->firstMipmapLevel, image->level_count * sizeof *image->levels);
    unsigned faces;
    if (is_layered(resource, &faces)) {
        if (view->firstLayer > view->lastLayer || view->lastLayer >= image->levels[0].extent[2] / faces)
            return hipErrorInvalidValue;
        for (struct rh_image_level *level = image->levels; level < image->levels + image->level_count; level++) {
            level->data = (char *)level->data + level->slice_pitch * faces * view->firstLayer;
            level->extent[2] = faces * (view->lastLayer - view->firstLayer + 1);
        }
    }
    return view_format(image, view->format);
}

static hipError_t apply_sampling(struct rh_image *image, const hipTextureDesc *sampling)
{
    if ((unsigned)sampling->filterMode > hipFilterModeLinear ||
        (unsigned)sampling->mipmapFilterMode > hipFilterModeLinear ||
        (unsigned)sampling->readMode > hipReadModeNormalizedFloat)
        return hipErrorInvalidValue;
    for (int axis = 0; axis < 3; axis++)
        if ((image->address[axis] = sampling->addressMode[axis]) > hipAddressModeBorder)
            return hipErrorInvalidValue;
    image->filter = sampling->filterMode;
    image->mip_filter = sampling->mipmapFilterMode;
    image->normalized_coordinates = sampling->normalizedCoords != 0;
    image->normalized_read = sampling->readMode == hipReadModeNormalizedFloat;
    image->srgb = sampling->sRGB != 0;
    memcpy(image->border, sampling->borderColor, sizeof image->border);
    image->mip_bias = sampling->mipmapLevelBias;
    image->mip_min = sampling->minMipmapLevelClamp;
    image->mip_max = sampling->maxMipmapLevelClamp;
    return hipSuccess;
}

static bool lies_in_words(const struct rh_image *image)
{
    const struct rh_image_level *largest = image->levels;
    uint64_t span = (largest->extent[2] - 1) * largest->slice_pitch + (largest->extent[1] - 1) * largest->row_pitch +
                    (uint64_t)largest->extent[0] * image->channels * 4;
    return image->channel_size == 4 && span / 4 <= INT32_MAX &&
           ((uintptr_t)largest->data | largest->row_pitch | largest->slice_pitch) % 4 == 0;
}

static hipError_t publish(struct texture *texture, struct rh_image *image)
{
    image->in_words = lies_in_words(image) ? image->channels : 0;
    void *address;
    hipError_t err =
        rh_memory_allocate(texture->device, RH_MEMORY_DEVICE, RH_ORIGIN_RUNTIME, sizeof *image, 0, &address);
    if (err)
        return err;
    texture->range = (struct rh_range){address, 1};
    if (!(err = rh_transfer_now(texture->device, address, image, sizeof *image))) {
        pthread_mutex_lock(&lock);
        err = rh_range_insert(&textures, &texture->range);
        pthread_mutex_unlock(&lock);
    }
    if (err)
        rh_memory_release(address, RH_ORIGIN_RUNTIME);
    return err;
}

hipError_t rh_texture_create(struct rh_device *device, const struct rh_texture_source *source, void **object)
{
    const struct rh_array *surface = source->is_surface ? rh_array_get(source->resource.res.array.array) : NULL;
    if (surface && rh_check_kinds) /* a filter may later read past what was written, with no weight */
        rh_check_share(surface->data);
    struct rh_image image = {0};
    hipError_t err = add_resource(&image, &source->resource, &device->info.properties);
    if (err || (source->has_view && (err = apply_view(&image, &source->resource, &source->view))) ||
        (err = apply_sampling(&image, &source->sampling)))
        return err;
    struct texture *texture = malloc(sizeof *texture);
    if (!texture)
        return hipErrorOutOfMemory;
    *texture = (struct texture){.device = device, .source = *source};
    if ((err = publish(texture, &image)))
        free(texture);
    else
        *object = texture->range.start;
    return err;
}

bool rh_texture_describe(const void *object, struct rh_texture_source *source)
{
    pthread_mutex_lock(&lock);
    const struct texture *texture = rh_range_find(&textures, object, 1);
    if (texture)
        *source = texture->source;
    pthread_mutex_unlock(&lock);
    return texture;
}

bool rh_texture_destroy(void *object)
{
    pthread_mutex_lock(&lock);
    struct texture *texture = rh_range_find(&textures, object, 1);
    if (texture)
        rh_range_remove(&textures, &texture->range);
    pthread_mutex_unlock(&lock);
    if (!texture)
        return false;
    free(texture);
    return rh_memory_release(object, RH_ORIGIN_RUNTIME);
}

static bool is_on(const void *texture, const void *device)
{
    return ((const struct texture *)texture)->device == device;
}

void rh_textures_reset(struct rh_device *device)
{
    pthread_mutex_lock(&lock);
    struct texture *texture = rh_range_collect(&textures, is_on, device, offsetof(struct texture, link));
    pthread_mutex_unlock(&lock);
    for (struct texture *next; texture; texture = next) {
        next = texture->link;
        rh_texture_destroy(texture->range.start);
    }
}
