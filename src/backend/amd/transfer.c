/* Copies, fills and values. The host does those that lie wholly in its own memory, which managed memory is too. The
 * rest become ROCr's copies. */
#include "backend/amd/amd.h"
#include "core/base/sweep.h"

enum { SEED_SIZE = 64 << 10 };

/* What Rosehip takes for pageable may be another library's device memory, or pinned memory as kernels see it. */
static struct rh_amd_gpu *look_up(struct rh_region *region)
{
    struct rocr_pointer found = {.own_size = sizeof found};
    if (rh_rocr.amd_pointer_info(region->address, &found, NULL, NULL, NULL))
        return NULL;
    size_t offset = (uintptr_t)region->address - (uintptr_t)found.device_start;
    if (found.type == ROCR_POINTER_LOCKED && offset < found.size)
        region->address = found.host_start + offset;
    for (int i = 0; i < rh_amd_gpu_count; i++)
        if ((found.type == ROCR_POINTER_ALLOCATED || found.type == ROCR_POINTER_IMPORTED) &&
            found.owner == rh_amd_gpus[i].agent)
            return &rh_amd_gpus[i];
    return NULL;
}

void rh_amd_identify(struct rh_copy *copy)
{
    if (copy->to.kind == RH_MEMORY_PAGEABLE && look_up(&copy->to))
        copy->to.kind = RH_MEMORY_DEVICE;
    if (copy->from.kind == RH_MEMORY_PAGEABLE && look_up(&copy->from)) {
        copy->from.kind = RH_MEMORY_DEVICE;
        copy->eager = false;
    }
}

static struct rh_amd_place place_of(const struct rh_region *region)
{
    struct rh_amd_place place = {.region = *region};
    if (region->kind == RH_MEMORY_DEVICE)
        place.owner = region->device ? rh_amd_gpu_of(region->device->hardware) : look_up(&place.region);
    return place;
}

static bool is_staged(const struct rh_copy *copy)
{
    return copy->to.kind == RH_MEMORY_PAGEABLE || copy->from.kind == RH_MEMORY_PAGEABLE;
}

/* A box may turn into a copy for each row, which is too much for the thread that submits. */
bool rh_amd_transfer_needs_host(const struct rh_command *command)
{
    const struct rh_copy *copy = &command->copy;
    if (command->kind == RH_COMMAND_FILL)
        return command->fill.to.kind != RH_MEMORY_DEVICE ||
               !rh_region_is_contiguous(&command->fill.to, &command->fill.extent);
    if (command->kind != RH_COMMAND_COPY)
        return command->kind == RH_COMMAND_WAIT_VALUE || command->value.kind != RH_MEMORY_DEVICE;
    if (!rh_copy_contiguous_size(copy) || (is_staged(copy) && !copy->eager))
        return true;
    if (copy->to.kind == RH_MEMORY_DEVICE && copy->from.kind == RH_MEMORY_DEVICE)
        return !copy->to.device || copy->to.device != copy->from.device;
    return copy->to.kind != RH_MEMORY_DEVICE && copy->from.kind != RH_MEMORY_DEVICE;
}

/* ROCr chooses which of two GPUs does the work. */
static bool can_meet(const struct rh_amd_place *to, const struct rh_amd_place *from)
{
    return !to->owner || !from->owner || to->owner == from->owner ||
           (rh_amd_admit(to->owner, to->region.address, from->owner) &&
            rh_amd_admit(from->owner, from->region.address, to->owner));
}

static hipError_t run_copy(struct rh_amd_queue *queue, const struct rh_copy *copy)
{
    struct rh_amd_place to = place_of(&copy->to), from = place_of(&copy->from);
    size_t size = rh_copy_contiguous_size(copy);
    if (!to.owner && !from.owner) {
        rh_host_copy(copy);
        return hipSuccess;
    }
    if (copy->eager && size)
        return rh_amd_upload(queue, &to, copy->from.address, size, size);
    if (is_staged(copy) || !can_meet(&to, &from))
        return rh_amd_stage(queue, &to, &from, copy->extent);
    if (copy->to.kind == RH_MEMORY_PINNED)
        to.region.address = rh_amd_device_address(to.region.address);
    if (copy->from.kind == RH_MEMORY_PINNED)
        from.region.address = rh_amd_device_address(from.region.address);
    return rh_amd_copy(queue, &to, &from, copy->extent);
}

/* Copies the part that is done along an axis, again and again, until it has the whole length. */
static hipError_t spread(struct rh_amd_queue *queue, const struct rh_amd_place *place, struct rh_extent *done,
                         size_t *side, size_t length, size_t pitch)
{
    hipError_t err = hipSuccess;
    for (size_t reached = *side; !err && reached < length; reached += *side) {
        struct rh_amd_place next = *place;
        next.region.address = (char *)place->region.address + reached * pitch;
        *side = RH_MIN(reached, length - reached);
        err = rh_amd_copy(queue, &next, place, *done);
    }
    *side = length;
    return err;
}

/* ROCr's own fill blocks, and takes only whole words in a line. */
static hipError_t run_fill(struct rh_amd_queue *queue, const struct rh_fill *fill)
{
    struct rh_amd_place place = place_of(&fill->to);
    struct rh_extent whole = fill->extent;
    if (!place.owner) {
        rh_host_fill(fill);
        return hipSuccess;
    }
    if (rh_region_is_contiguous(&fill->to, &whole))
        whole = (struct rh_extent){whole.width * whole.height * whole.depth, 1, 1};
    struct rh_extent done = {RH_MIN(whole.width, SEED_SIZE), 1, 1};
    hipError_t err = rh_amd_upload(queue, &place, &fill->value, done.width, fill->element_size);
    if (err || (err = spread(queue, &place, &done, &done.width, whole.width, 1)) ||
        (err = spread(queue, &place, &done, &done.height, whole.height, fill->to.row_pitch)))
        return err;
    return spread(queue, &place, &done, &done.depth, whole.depth, fill->to.slice_pitch);
}

static struct rh_amd_place place_of_word(struct rh_amd_queue *queue, const struct rh_value *value)
{
    struct rh_amd_place place = {.region.address = value->address};
    struct rh_amd_gpu *owner = rh_amd_gpu_count > 1 ? look_up(&place.region) : NULL;
    place.owner = owner ? owner : queue->gpu;
    return place;
}

static hipError_t write_value(struct rh_amd_queue *queue, struct rh_value value)
{
    if (value.kind == RH_MEMORY_DEVICE) {
        struct rh_amd_place place = place_of_word(queue, &value);
        return rh_amd_upload(queue, &place, &value.value, value.size, value.size);
    }
    value.address = value.host;
    rh_value_write(&value);
    return hipSuccess;
}

static int read_word(void *context, const struct rh_value *value, uint64_t *word)
{
    struct rh_amd_queue *queue = context;
    if (value->kind != RH_MEMORY_DEVICE) {
        *word = rh_value_read(value);
        return (int)rh_amd_check(queue->gpu);
    }
    struct rh_amd_place to = {.region.address = word}, from = place_of_word(queue, value);
    return (int)rh_amd_stage(queue, &to, &from, (struct rh_extent){value->size, 1, 1});
}

hipError_t rh_amd_transfer(struct rh_amd_queue *queue, const struct rh_command *command)
{
    if (!rh_amd_may_copy(queue))
        return hipErrorNotReady;
    switch (command->kind) {
    case RH_COMMAND_COPY:
        return run_copy(queue, &command->copy);
    case RH_COMMAND_FILL:
        return run_fill(queue, &command->fill);
    case RH_COMMAND_WRITE_VALUE:
        return write_value(queue, command->value);
    default:
        return rh_value_await(&command->value, command->value.kind == RH_MEMORY_DEVICE, read_word, queue);
    }
}
