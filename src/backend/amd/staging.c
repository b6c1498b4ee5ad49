/* Takes a box through the host's pinned memory, a piece at a time. The host fills or empties one slot while the others
 * travel. */
#include "backend/amd/amd.h"
#include "core/base/sweep.h"

enum { SLOTS = 3, SLOT_SIZE = 2 << 20, PITCH_ALIGNMENT = 4 };

struct slot {
    struct rh_amd_block block;
    struct rh_amd_step *step; /* the last that uses it */
    struct rh_copy unpacking; /* what the host must do after that, if it has an address */
};

struct staging {
    struct rh_amd_queue *queue;
    struct rh_amd_place to, from;
    struct rh_extent whole, piece;
    size_t pitch; /* of a piece in a slot */
    struct slot slots[SLOTS];
};

static bool has_gaps(const struct rh_amd_place *place, const struct rh_extent *extent)
{
    return place->owner && !rh_region_is_contiguous(&place->region, extent);
}

static void cut_up(struct staging *staging)
{
    struct rh_extent *whole = &staging->whole, *piece = &staging->piece;
    size_t size = rh_copy_contiguous_size(
        &(struct rh_copy){.to = staging->to.region, .from = staging->from.region, .extent = *whole});
    if (size)
        *whole = (struct rh_extent){size, 1, 1};
    piece->width = RH_MIN(whole->width, SLOT_SIZE);
    bool is_box = has_gaps(&staging->to, whole) || has_gaps(&staging->from, whole);
    staging->pitch = is_box ? rh_align_up(piece->width, PITCH_ALIGNMENT) : piece->width;
    piece->height = RH_MIN(whole->height, SLOT_SIZE / staging->pitch);
    piece->depth = RH_MIN(whole->depth, SLOT_SIZE / staging->pitch / piece->height);
}

static hipError_t empty(struct rh_amd_gpu *gpu, struct slot *slot)
{
    hipError_t err = rh_amd_await(gpu, slot->step, RH_AMD_WAIT);
    rh_amd_release_step(gpu, slot->step);
    if (!err && slot->unpacking.to.address)
        rh_host_copy(&slot->unpacking);
    *slot = (struct slot){.block = slot->block};
    return err;
}

static hipError_t send_piece(const struct staging *staging, struct slot *slot, size_t x, size_t y, size_t z)
{
    struct rh_amd_queue *queue = staging->queue;
    const struct rh_extent *whole = &staging->whole, *piece = &staging->piece;
    size_t room = staging->pitch * piece->height * piece->depth;
    hipError_t err = slot->block.bytes ? empty(queue->gpu, slot) : rh_amd_take_block(queue->gpu, room, &slot->block);
    if (err)
        return err;
    struct rh_extent extent = {RH_MIN(piece->width, whole->width - x), RH_MIN(piece->height, whole->height - y),
                               RH_MIN(piece->depth, whole->depth - z)};
    struct rh_amd_place to = staging->to, from = staging->from;
    struct rh_amd_place middle = {.region = {.address = slot->block.bytes,
                                             .row_pitch = staging->pitch,
                                             .slice_pitch = staging->pitch * extent.height}};
    to.region.address = rh_region_at(&to.region, x, y, z);
    from.region.address = rh_region_at(&from.region, x, y, z);
    if (from.owner)
        err = rh_amd_copy(queue, &middle, &from, extent);
    else
        rh_host_copy(&(struct rh_copy){.to = middle.region, .from = from.region, .extent = extent});
    if (!err && to.owner)
        err = rh_amd_copy(queue, &to, &middle, extent);
    else if (!err)
        slot->unpacking = (struct rh_copy){.to = to.region, .from = middle.region, .extent = extent};
    slot->step = rh_amd_hold_last(queue);
    return err;
}

hipError_t rh_amd_stage(struct rh_amd_queue *queue, const struct rh_amd_place *to, const struct rh_amd_place *from,
                        struct rh_extent extent)
{
    struct staging staging = {.queue = queue, .to = *to, .from = *from, .whole = extent};
    cut_up(&staging);
    hipError_t err = hipSuccess;
    size_t count = 0;
    for (size_t z = 0; !err && z < staging.whole.depth; z += staging.piece.depth)
        for (size_t y = 0; !err && y < staging.whole.height; y += staging.piece.height)
            for (size_t x = 0; !err && x < staging.whole.width; x += staging.piece.width)
                err = send_piece(&staging, &staging.slots[count++ % SLOTS], x, y, z);
    for (size_t i = 0; i < SLOTS; i++) {
        struct slot *slot = &staging.slots[count++ % SLOTS];
        hipError_t ended = empty(queue->gpu, slot);
        err = err ? err : ended;
        rh_amd_return_block(queue->gpu, slot->block);
    }
    return err;
}
