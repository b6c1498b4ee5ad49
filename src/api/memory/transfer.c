#include "api/memory/transfer.h"

#include "api/api.h"
#include "core/memory/array.h"
#include "core/module/registry.h"
#include "core/stream/event.h"

/* Stands for a null array, so that it is not taken for the absence of one. */
#define NO_SUCH_ARRAY ((hipArray_const_t)1)

static struct rh_transfer refuse(hipError_t status)
{
    return (struct rh_transfer){.status = status};
}

static struct rh_transfer copy(const struct rh_place *to, const struct rh_place *from, struct rh_extent extent,
                               hipMemcpyKind kind)
{
    struct rh_transfer transfer;
    transfer.status = rh_copy_prepare(to, from, extent, kind, &transfer.command);
    return transfer;
}

struct rh_place rh_array_place(hipArray_const_t array, size_t x, size_t y)
{
    return (struct rh_place){.array = array ? array : NO_SUCH_ARRAY, .x = x, .y = y};
}

struct rh_transfer rh_copy_1d(void *dst, const void *src, size_t size, hipMemcpyKind kind)
{
    return copy(&(struct rh_place){.pointer = dst}, &(struct rh_place){.pointer = src}, (struct rh_extent){size, 1, 1},
                kind);
}

/* `too_short` is the error for a pitch below the width, which differs between HIP's functions. */
static hipError_t check_pitch(const struct rh_place *place, size_t width, hipError_t too_short)
{
    if (place->array)
        return rh_array_get(place->array) ? hipSuccess : hipErrorInvalidHandle;
    if (place->pitch > INT_MAX)
        return hipErrorInvalidValue;
    return place->pitch < width ? too_short : hipSuccess;
}

static struct rh_transfer copy_pitched(const struct rh_place *to, const struct rh_place *from, struct rh_extent extent,
                                       hipMemcpyKind kind, hipError_t too_short)
{
    hipError_t err = check_pitch(to, extent.width, too_short);
    if (err || (err = check_pitch(from, extent.width, too_short)))
        return refuse(err);
    return copy(to, from, extent, kind);
}

struct rh_transfer rh_copy_2d(struct rh_place to, struct rh_place from, size_t width, size_t height, hipMemcpyKind kind)
{
    return copy_pitched(&to, &from, (struct rh_extent){width, height, 1}, kind, hipErrorInvalidPitchValue);
}

/* Widths and positions in an array count its texels. `texel_size` is 0 until an array has been seen. */
static hipError_t place_in_array(hipArray_const_t handle, hipPos position, size_t *texel_size, struct rh_place *place)
{
    const struct rh_array *array = rh_array_get(handle);
    *place = (struct rh_place){.array = handle, .y = position.y, .z = position.z};
    if (!array || (*texel_size && *texel_size != array->texel_size) ||
        __builtin_mul_overflow(position.x, array->texel_size, &place->x))
        return hipErrorInvalidValue;
    *texel_size = array->texel_size;
    return hipSuccess;
}

static hipError_t place_3d(hipArray_const_t array, hipPitchedPtr pitched, hipPos position, size_t *texel_size,
                           struct rh_place *place)
{
    if (!array == !pitched.ptr)
        return hipErrorInvalidValue;
    if (array)
        return place_in_array(array, position, texel_size, place);
    *place = (struct rh_place){NULL, pitched.ptr, pitched.pitch, pitched.ysize, position.x, position.y, position.z};
    return hipSuccess;
}

static bool scale_extent(hipExtent extent, size_t texel_size, struct rh_extent *bytes)
{
    *bytes = (struct rh_extent){extent.width, extent.height, extent.depth};
    return !texel_size || !__builtin_mul_overflow(extent.width, texel_size, &bytes->width);
}

struct rh_transfer rh_copy_3d(const hipMemcpy3DParms *parameters)
{
    struct rh_place to, from;
    struct rh_extent extent;
    size_t texel_size = 0;
    if (!parameters || place_3d(parameters->dstArray, parameters->dstPtr, parameters->dstPos, &texel_size, &to) ||
        place_3d(parameters->srcArray, parameters->srcPtr, parameters->srcPos, &texel_size, &from) ||
        !scale_extent(parameters->extent, texel_size, &extent))
        return refuse(hipErrorInvalidValue);
    return copy_pitched(&to, &from, extent, parameters->kind, hipErrorInvalidPitchValue);
}

static hipError_t place_operand(const hipMemcpy3DOperand *operand, size_t *texel_size, struct rh_place *place)
{
    const hipOffset3D *offset = &operand->op.array.offset;
    if (operand->type == hipMemcpyOperandTypeArray)
        return place_in_array(operand->op.array.array, make_hipPos(offset->x, offset->y, offset->z), texel_size, place);
    *place =
        (struct rh_place){NULL, operand->op.ptr.ptr, operand->op.ptr.rowLength, operand->op.ptr.layerHeight, 0, 0, 0};
    return operand->type == hipMemcpyOperandTypePointer ? hipSuccess : hipErrorInvalidValue;
}

/* Here the length of a row counts texels too. */
struct rh_transfer rh_copy_operands(const hipMemcpy3DBatchOp *operation)
{
    struct rh_place to, from;
    struct rh_extent extent;
    size_t texel_size = 0;
    if (place_operand(&operation->dst, &texel_size, &to) || place_operand(&operation->src, &texel_size, &from) ||
        !scale_extent(operation->extent, texel_size, &extent) ||
        (texel_size && (__builtin_mul_overflow(to.pitch, texel_size, &to.pitch) ||
                        __builtin_mul_overflow(from.pitch, texel_size, &from.pitch))))
        return refuse(hipErrorInvalidValue);
    return copy(&to, &from, extent, hipMemcpyDefault);
}

static bool pick_end(hipMemoryType type, const void *host, const void *device, hipArray_const_t array,
                     struct rh_place *place)
{
    if (type == hipMemoryTypeArray)
        return rh_array_get(place->array = array);
    place->pointer = type == hipMemoryTypeHost ? host : device;
    return type == hipMemoryTypeHost || type == hipMemoryTypeDevice || type == hipMemoryTypeUnified ||
           type == hipMemoryTypeManaged;
}

struct rh_transfer rh_copy_driver_3d(const HIP_MEMCPY3D *c)
{
    if (!c || c->srcLOD || c->dstLOD || c->srcPitch > INT_MAX || c->dstPitch > INT_MAX)
        return refuse(hipErrorInvalidValue);
    struct rh_place to = {NULL, NULL, c->dstPitch, c->dstHeight, c->dstXInBytes, c->dstY, c->dstZ};
    struct rh_place from = {NULL, NULL, c->srcPitch, c->srcHeight, c->srcXInBytes, c->srcY, c->srcZ};
    if (!pick_end(c->dstMemoryType, c->dstHost, c->dstDevice, c->dstArray, &to) ||
        !pick_end(c->srcMemoryType, c->srcHost, c->srcDevice, c->srcArray, &from))
        return refuse(hipErrorInvalidValue);
    bool names_device = c->dstMemoryType == hipMemoryTypeDevice || c->srcMemoryType == hipMemoryTypeDevice;
    return copy(&to, &from, (struct rh_extent){c->WidthInBytes, c->Height, c->Depth},
                names_device ? hipMemcpyDeviceToDevice : hipMemcpyDefault);
}

struct rh_transfer rh_copy_driver_2d(const hip_Memcpy2D *c)
{
    if (!c)
        return refuse(hipErrorInvalidValue);
    return rh_copy_driver_3d(&(HIP_MEMCPY3D){.srcXInBytes = c->srcXInBytes,
                                             .srcY = c->srcY,
                                             .srcMemoryType = c->srcMemoryType,
                                             .srcHost = c->srcHost,
                                             .srcDevice = c->srcDevice,
                                             .srcArray = c->srcArray,
                                             .srcPitch = c->srcPitch,
                                             .dstXInBytes = c->dstXInBytes,
                                             .dstY = c->dstY,
                                             .dstMemoryType = c->dstMemoryType,
                                             .dstHost = c->dstHost,
                                             .dstDevice = c->dstDevice,
                                             .dstArray = c->dstArray,
                                             .dstPitch = c->dstPitch,
                                             .WidthInBytes = c->WidthInBytes,
                                             .Height = c->Height,
                                             .Depth = 1});
}

static hipError_t symbol_bytes(const void *symbol, size_t size, size_t offset, char **address)
{
    struct rh_device *device;
    size_t whole;
    hipError_t err = rh_device_current(&device);
    if (err || (err = rh_registry_variable(symbol, device, (void **)address, &whole)))
        return err;
    if (offset > whole || size > whole - offset)
        return hipErrorInvalidValue;
    *address += offset;
    return hipSuccess;
}

struct rh_transfer rh_copy_to_symbol(const void *symbol, const void *src, size_t size, size_t offset,
                                     hipMemcpyKind kind)
{
    char *address;
    hipError_t err = symbol_bytes(symbol, size, offset, &address);
    if (!err && (kind == hipMemcpyHostToHost || kind == hipMemcpyDeviceToHost))
        err = hipErrorInvalidMemcpyDirection;
    return err ? refuse(err) : rh_copy_1d(address, src, size, kind);
}

struct rh_transfer rh_copy_from_symbol(void *dst, const void *symbol, size_t size, size_t offset, hipMemcpyKind kind)
{
    char *address;
    hipError_t err = symbol_bytes(symbol, size, offset, &address);
    if (!err && (kind == hipMemcpyHostToHost || kind == hipMemcpyHostToDevice))
        err = hipErrorInvalidMemcpyDirection;
    return err ? refuse(err) : rh_copy_1d(dst, address, size, kind);
}

/* An array's rows have no padding, so a run of it is plain memory. */
static const void *flatten(const struct rh_place *place, size_t size, bool one_row)
{
    const struct rh_array *array = rh_array_get(place->array);
    if (!array)
        return place->pointer;
    if (place->x > array->row_pitch || place->y >= array->bytes.height)
        return NULL;
    size_t offset = place->y * array->row_pitch + place->x;
    return size <= (one_row ? array->row_pitch : array->slice_pitch) - offset ? (char *)array->data + offset : NULL;
}

struct rh_transfer rh_copy_run(struct rh_place to, struct rh_place from, size_t size, hipMemcpyKind kind, bool one_row)
{
    const void *dst = flatten(&to, size, one_row), *src = flatten(&from, size, one_row);
    return dst && src ? rh_copy_1d((void *)dst, src, size, kind) : refuse(hipErrorInvalidValue);
}

static struct rh_transfer fill(const struct rh_place *to, struct rh_extent extent, uint32_t value,
                               uint32_t element_size)
{
    struct rh_transfer transfer;
    if (__builtin_mul_overflow(extent.width, element_size, &extent.width))
        return refuse(hipErrorInvalidValue);
    transfer.status = rh_fill_prepare(to, extent, value, element_size, &transfer.command);
    return transfer;
}

struct rh_transfer rh_fill_1d(void *dst, uint32_t value, uint32_t element_size, size_t width)
{
    return fill(&(struct rh_place){.pointer = dst}, (struct rh_extent){width, 1, 1}, value, element_size);
}

struct rh_transfer rh_fill_2d(void *dst, size_t pitch, uint32_t value, uint32_t element_size, size_t width,
                              size_t height)
{
    if (!pitch && width && height)
        return refuse(hipErrorInvalidValue);
    return fill(&(struct rh_place){.pointer = dst, .pitch = pitch}, (struct rh_extent){width, height, 1}, value,
                element_size);
}

struct rh_transfer rh_fill_3d(hipPitchedPtr dst, int value, hipExtent extent)
{
    if (extent.width && extent.height && extent.depth && (!dst.pitch || (dst.ysize && extent.height > dst.ysize)))
        return refuse(hipErrorInvalidValue);
    return fill(&(struct rh_place){.pointer = dst.ptr, .pitch = dst.pitch, .rows = dst.ysize},
                (struct rh_extent){extent.width, extent.height, extent.depth}, (uint32_t)value, 1);
}

static hipError_t order_null_streams(struct rh_device *earlier, struct rh_device *later)
{
    struct rh_stream *first, *second;
    struct rh_stamp *stamp = NULL;
    if (!earlier || !later || earlier == later)
        return hipSuccess;
    hipError_t err = rh_stream_null(earlier, &first);
    if (!err && !(err = rh_stream_null(later, &second)) &&
        !(err = rh_stamp_record(first, hipEventDisableTiming, &stamp)))
        err = rh_stamp_follow(stamp, second);
    rh_stamp_release(stamp);
    return err;
}

static struct rh_device *owner_of(const struct rh_region *region)
{
    return region->kind == RH_MEMORY_DEVICE ? region->device : NULL;
}

/* A transfer without a stream is ordered with the work of the devices that own its ends, whichever is current. */
static hipError_t submit_among_devices(struct rh_stream *null, const struct rh_command *command)
{
    bool is_copy = command->kind == RH_COMMAND_COPY;
    struct rh_device *owners[] = {owner_of(is_copy ? &command->copy.to : &command->fill.to),
                                  is_copy ? owner_of(&command->copy.from) : NULL};
    hipError_t err = hipSuccess;
    for (int i = 0; i < 2 && !err; i++)
        err = order_null_streams(owners[i], null->device);
    if (!err)
        err = rh_transfer_submit(null, command, RH_PACE_SYNCHRONOUS);
    for (int i = 0; i < 2 && !err; i++)
        err = order_null_streams(null->device, owners[i]);
    return err;
}

static hipError_t submit(const struct rh_transfer *transfer, hipStream_t handle, enum rh_pace pace)
{
    struct rh_stream *stream;
    hipError_t err = rh_stream_get(handle, &stream);
    if (err || (err = transfer->status))
        return rh_result(err);
    if (stream->is_null && pace == RH_PACE_SYNCHRONOUS && !rh_transfer_is_empty(&transfer->command))
        return rh_result(submit_among_devices(stream, &transfer->command));
    return rh_result(rh_transfer_submit(stream, &transfer->command, pace));
}

hipError_t rh_transfer_sync(struct rh_transfer transfer, hipStream_t stream)
{
    return submit(&transfer, stream, RH_PACE_SYNCHRONOUS);
}

hipError_t rh_transfer_async(struct rh_transfer transfer, hipStream_t stream)
{
    return submit(&transfer, stream, RH_PACE_ASYNCHRONOUS);
}
