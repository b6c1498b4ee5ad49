#include "core/memory/transfer.h"

#include "core/memory/array.h"
#include "core/memory/memory.h"

/* An asynchronous copy takes up to this much pageable memory along, and waits for more. CUDA draws the same line. */
enum { EAGER_BYTES = 64 << 10 };

static bool is_empty(struct rh_extent extent)
{
    return !extent.width || !extent.height || !extent.depth;
}

static bool fits(size_t offset, size_t size, size_t limit)
{
    return offset <= limit && size <= limit - offset;
}

/* The bytes from a region's start to the point (x, y, z). */
static bool distance(const struct rh_region *region, size_t x, size_t y, size_t z, size_t *bytes)
{
    size_t rows, slices;
    return !__builtin_mul_overflow(y, region->row_pitch, &rows) &&
           !__builtin_mul_overflow(z, region->slice_pitch, &slices) && !__builtin_add_overflow(rows, slices, bytes) &&
           !__builtin_add_overflow(*bytes, x, bytes) && *bytes <= PTRDIFF_MAX;
}

static hipError_t lay_out_array(const struct rh_place *place, struct rh_extent extent, struct rh_region *region)
{
    const struct rh_array *array = rh_array_get(place->array);
    if (!array)
        return hipErrorInvalidHandle;
    if (!fits(place->x, extent.width, array->bytes.width) || !fits(place->y, extent.height, array->bytes.height) ||
        !fits(place->z, extent.depth, array->bytes.depth))
        return hipErrorInvalidValue;
    *region = (struct rh_region){array->data, array->row_pitch, array->slice_pitch, RH_MEMORY_DEVICE, array->device};
    return hipSuccess;
}

static hipError_t lay_out_pointer(const struct rh_place *place, struct rh_extent extent, struct rh_region *region)
{
    size_t pitch = place->pitch ? place->pitch : place->x + extent.width;
    size_t rows = place->rows ? place->rows : place->y + extent.height;
    *region = (struct rh_region){.address = (void *)place->pointer, .row_pitch = pitch};
    if (!place->pointer || !fits(place->x, extent.width, pitch))
        return hipErrorInvalidValue;
    if (extent.depth == 1 && !place->z) /* programs leave the height of a lone slice unset, or wrong */
        rows = extent.height;
    else if (!fits(place->y, extent.height, rows))
        return hipErrorInvalidValue;
    return __builtin_mul_overflow(pitch, rows, &region->slice_pitch) ? hipErrorInvalidValue : hipSuccess;
}

static hipError_t resolve(const struct rh_place *place, struct rh_extent extent, hipMemAccessFlags access,
                          struct rh_region *region)
{
    hipError_t err = place->array ? lay_out_array(place, extent, region) : lay_out_pointer(place, extent, region);
    if (err)
        return err;
    size_t offset, span;
    if (!distance(region, place->x, place->y, place->z, &offset) ||
        !distance(region, extent.width, extent.height - 1, extent.depth - 1, &span))
        return hipErrorInvalidValue;
    struct rh_allocation allocation;
    if (!place->array && rh_memory_find(region->address, &allocation)) {
        if (rh_memory_spans(&allocation, region->address, offset + span, access)) {
            region->kind = allocation.kind;
            region->device = allocation.device;
        } else if (allocation.origin != RH_ORIGIN_REGISTERED) { /* that may be a part of a larger buffer */
            return hipErrorInvalidValue;
        }
    }
    region->address = (char *)region->address + offset;
    return hipSuccess;
}

static bool is_direction(hipMemcpyKind kind)
{
    return (unsigned)kind <= hipMemcpyDefault || kind == hipMemcpyDeviceToDeviceNoCU;
}

/* As on AMD's platform, the addresses decide the direction, and `kind` need only be possible. */
hipError_t rh_copy_prepare(const struct rh_place *to, const struct rh_place *from, struct rh_extent extent,
                           hipMemcpyKind kind, struct rh_command *command)
{
    *command = (struct rh_command){.kind = RH_COMMAND_COPY, .copy = {.extent = extent}};
    struct rh_copy *copy = &command->copy;
    if (!is_direction(kind))
        return hipErrorInvalidMemcpyDirection;
    if (is_empty(extent))
        return hipSuccess;
    hipError_t err = resolve(to, extent, hipMemAccessFlagsProtReadWrite, &copy->to);
    if (err || (err = resolve(from, extent, hipMemAccessFlagsProtRead, &copy->from)))
        return err;
    bool needs_device = kind != hipMemcpyHostToHost && kind != hipMemcpyDefault;
    return needs_device && !copy->to.device && !copy->from.device ? hipErrorInvalidValue : hipSuccess;
}

hipError_t rh_fill_prepare(const struct rh_place *to, struct rh_extent extent, uint32_t value, uint32_t element_size,
                           struct rh_command *command)
{
    if (element_size < 4)
        value &= (1u << 8 * element_size) - 1;
    *command = (struct rh_command){.kind = RH_COMMAND_FILL,
                                   .fill = {.extent = extent, .value = value, .element_size = element_size}};
    struct rh_region *region = &command->fill.to;
    if (is_empty(extent))
        return hipSuccess;
    hipError_t err = resolve(to, extent, hipMemAccessFlagsProtReadWrite, region);
    if (!err && (!region->device || ((uintptr_t)region->address | region->row_pitch | extent.width) % element_size))
        err = hipErrorInvalidValue;
    return err;
}

bool rh_transfer_is_empty(const struct rh_command *command)
{
    return is_empty(command->kind == RH_COMMAND_COPY ? command->copy.extent : command->fill.extent);
}

static bool is_foreign(const struct rh_region *region, const struct rh_device *device)
{
    return region->kind == RH_MEMORY_DEVICE && region->device->backend != device->backend;
}

/* Between back ends the host goes between: it waits for the stream, then has a device that reaches both ends work. */
static hipError_t submit_across(struct rh_stream *stream, struct rh_command *command, struct rh_region *to,
                                struct rh_region *from)
{
    struct rh_device *worker = to->kind == RH_MEMORY_DEVICE ? to->device : from->device;
    if (from->kind == RH_MEMORY_DEVICE && !from->device->info.host_addressable)
        worker = from->device;
    if (is_foreign(to, worker))
        *to = (struct rh_region){to->address, to->row_pitch, to->slice_pitch, RH_MEMORY_PAGEABLE, NULL};
    if (is_foreign(from, worker))
        *from = (struct rh_region){from->address, from->row_pitch, from->slice_pitch, RH_MEMORY_PAGEABLE, NULL};

    hipError_t err = hipSuccess;
    struct rh_stream *other;
    if (!stream->is_null && !(stream->flags & hipStreamNonBlocking) && !(err = rh_stream_null(stream->device, &other)))
        err = other->device->backend->queue_wait(other->queue, true);
    if (err || (err = rh_stream_wait(stream, true)) || (err = rh_stream_private(worker, &other)))
        return err;
    command->awaited = true;
    return rh_stream_submit(other, command);
}

/* ROCm leaves only these to run behind the caller's back: a copy within one device's memory, and a fill from the first
 * byte of its ordinary kind. */
static bool is_synchronous(const struct rh_region *region, bool is_copy)
{
    struct rh_allocation allocation;
    if (region->kind != RH_MEMORY_DEVICE || !rh_memory_find(region->address, &allocation))
        return region->kind != RH_MEMORY_DEVICE;
    bool is_coherent = rh_memory_is_coherent(allocation.origin, allocation.flags);
    return allocation.synchronous || (!is_copy && (is_coherent || region->address != allocation.range.start));
}

hipError_t rh_transfer_submit(struct rh_stream *stream, const struct rh_command *original, enum rh_pace pace)
{
    if (rh_transfer_is_empty(original))
        return hipSuccess;
    if (rh_is_capturing(stream))
        return pace == RH_PACE_SYNCHRONOUS ? rh_stream_hooks.refuse_capture(stream)
                                           : rh_stream_hooks.capture(stream, original);
    struct rh_command command = *original;
    bool is_copy = command.kind == RH_COMMAND_COPY;
    struct rh_region *to = is_copy ? &command.copy.to : &command.fill.to, *from = is_copy ? &command.copy.from : to;
    if (is_foreign(to, stream->device) || is_foreign(from, stream->device))
        return submit_across(stream, &command, to, from);

    if (pace == RH_PACE_SYNCHRONOUS) {
        command.awaited |=
            to->device != from->device || is_synchronous(to, is_copy) || (is_copy && is_synchronous(from, true));
    } else if (to->kind == RH_MEMORY_PAGEABLE ||
               (is_copy && to->kind == RH_MEMORY_PINNED && from->kind == RH_MEMORY_PINNED)) {
        command.awaited = true;
    } else if (from->kind == RH_MEMORY_PAGEABLE) {
        const struct rh_extent *extent = &command.copy.extent;
        command.copy.eager =
            to->kind == RH_MEMORY_DEVICE && extent->width * extent->height * extent->depth <= EAGER_BYTES;
        command.awaited |= !command.copy.eager;
    }
    return rh_stream_submit(stream, &command);
}

static hipError_t run_now(struct rh_device *device, struct rh_command *command)
{
    struct rh_stream *stream;
    hipError_t err = rh_stream_private(device, &stream);
    command->awaited = true;
    return err || rh_transfer_is_empty(command) ? err : rh_stream_submit(stream, command);
}

hipError_t rh_transfer_now(struct rh_device *device, void *to, const void *from, size_t size)
{
    struct rh_command command;
    hipError_t err = rh_copy_prepare(&(struct rh_place){.pointer = to}, &(struct rh_place){.pointer = from},
                                     (struct rh_extent){size, 1, 1}, hipMemcpyDefault, &command);
    return err ? err : run_now(device, &command);
}

hipError_t rh_clear_now(struct rh_device *device, void *to, size_t size)
{
    struct rh_command command;
    hipError_t err = rh_fill_prepare(&(struct rh_place){.pointer = to}, (struct rh_extent){size, 1, 1}, 0, 1, &command);
    return err ? err : run_now(device, &command);
}
