/* Gives ROCr a copy, to follow the queue's last step. Its engines serve all queues in the order of arrival, so they get
 * no copy that comes after something that may wait for the program. */
#include <string.h>

#include "backend/amd/amd.h"
#include "util/clock.h"

enum {
    /* Under way on a GPU. Where ROCr copies with a kernel, it has room for 32. It would spin until there is more, which
     * after a fault there never is. Some places are kept for copies that can start at once. */
    MAX_COPIES = 28,
    MAX_WAITING_COPIES = 20,
    BOX_ALIGNMENT = 4, /* of the start and the pitches */
};

/* Held from finding room until the copy has taken it. ROCr 6.3 also fills a table without a lock when it gets a copy.
 */
static pthread_mutex_t starting = PTHREAD_MUTEX_INITIALIZER;

static bool has_room(const struct rh_amd_queue *queue)
{
    struct rh_amd_gpu *gpu = queue->gpu;
    pthread_mutex_lock(&gpu->lock);
    rh_amd_retire_copies_locked(gpu);
    size_t count = gpu->copies.length;
    pthread_mutex_unlock(&gpu->lock);
    return count < (rh_amd_has_ended(queue->last) ? MAX_COPIES : MAX_WAITING_COPIES);
}

bool rh_amd_may_copy(const struct rh_amd_queue *queue)
{
    return (rh_amd_has_ended(queue->last) || !queue->last->may_wait) && has_room(queue);
}

static rocr_agent agent_of(const struct rh_amd_gpu *gpu, const struct rh_amd_place *place)
{
    return place->owner ? place->owner->agent : gpu->host;
}

static bool describe_box(const struct rh_region *region, struct rh_extent extent, struct rocr_box *box,
                         uint32_t offset[3])
{
    offset[0] = (uintptr_t)region->address % BOX_ALIGNMENT;
    *box = (struct rocr_box){(char *)region->address - offset[0], region->row_pitch,
                             extent.depth > 1 ? region->slice_pitch : 0};
    return !(box->row_pitch % BOX_ALIGNMENT) && offset[0] + extent.width <= box->row_pitch;
}

/* ROCr also refuses pitches that are too long for the engine, and all boxes if the engines are switched off. */
static bool start_box(const struct rh_amd_place *to, const struct rh_amd_place *from, struct rh_extent extent,
                      const rocr_signal *before, rocr_signal completion)
{
    struct rocr_box boxes[2];
    uint32_t offsets[2][3] = {{0}}, range[] = {(uint32_t)extent.width, (uint32_t)extent.height, (uint32_t)extent.depth};
    int direction = !from->owner ? ROCR_HOST_TO_DEVICE : !to->owner ? ROCR_DEVICE_TO_HOST : ROCR_DEVICE_TO_DEVICE;
    return (extent.width | extent.height | extent.depth) <= UINT32_MAX &&
           describe_box(&to->region, extent, &boxes[0], offsets[0]) &&
           describe_box(&from->region, extent, &boxes[1], offsets[1]) &&
           !rh_rocr.amd_memory_async_copy_rect(&boxes[0], offsets[0], &boxes[1], offsets[1], range,
                                               (from->owner ? from : to)->owner->agent, direction, before != NULL,
                                               before, completion);
}

static hipError_t create_step(struct rh_amd_queue *queue, struct rh_amd_step **step)
{
    struct rh_amd_gpu *gpu = queue->gpu;
    pthread_mutex_lock(&gpu->lock);
    hipError_t err = rh_amd_create_step_locked(gpu, step);
    pthread_mutex_unlock(&gpu->lock);
    return err;
}

static void add_step(struct rh_amd_queue *queue, struct rh_amd_step *step)
{
    struct rh_amd_gpu *gpu = queue->gpu;
    pthread_mutex_lock(&gpu->lock);
    rh_amd_append_locked(queue, &gpu->copies, step, NULL);
    gpu->is_halted = false; /* if it had been, this copy is still to be waited for */
    pthread_mutex_unlock(&gpu->lock);
}

static hipError_t hand_over(struct rh_amd_queue *queue, const struct rh_amd_place *to, const struct rh_amd_place *from,
                            struct rh_extent extent, struct rh_amd_block block)
{
    struct rh_amd_gpu *gpu = queue->gpu;
    struct rh_amd_step *step;
    hipError_t err = create_step(queue, &step);
    if (err)
        return err;
    const rocr_signal *before = rh_amd_has_ended(queue->last) ? NULL : &queue->last->signal;
    size_t size = rh_copy_contiguous_size(&(struct rh_copy){.to = to->region, .from = from->region, .extent = extent});
    if (size)
        err = RH_HSA(amd_memory_async_copy, to->region.address, agent_of(gpu, to), from->region.address,
                     agent_of(gpu, from), size, before != NULL, before, step->signal);
    else if (!start_box(to, from, extent, before, step->signal))
        err = hipErrorNotSupported;
    step->block = block;
    if (err)
        rh_amd_release_step(gpu, step);
    else
        add_step(queue, step);
    return err;
}

/* Returns hipErrorNotSupported for a box that must be taken apart. The wait for room is for work that ends by itself.
 */
static hipError_t start_copy(struct rh_amd_queue *queue, const struct rh_amd_place *to, const struct rh_amd_place *from,
                             struct rh_extent extent, struct rh_amd_block block)
{
    for (uint64_t start = rh_clock_now();; rh_amd_pause(start)) {
        pthread_mutex_lock(&starting);
        hipError_t err = has_room(queue) ? hand_over(queue, to, from, extent, block) : hipErrorNotReady;
        pthread_mutex_unlock(&starting);
        if (err != hipErrorNotReady || (err = rh_amd_check(queue->gpu)))
            return err;
    }
}

static hipError_t copy_box(struct rh_amd_queue *queue, struct rh_amd_place to, struct rh_amd_place from,
                           struct rh_extent extent)
{
    if (extent.height == 1 && extent.depth > 1) {
        to.region.row_pitch = to.region.slice_pitch;
        from.region.row_pitch = from.region.slice_pitch;
        extent = (struct rh_extent){extent.width, extent.depth, 1};
    }
    hipError_t err = start_copy(queue, &to, &from, extent, (struct rh_amd_block){0});
    if (err != hipErrorNotSupported)
        return err;
    bool by_slices = extent.depth > 1;
    struct rh_extent part = {extent.width, by_slices ? extent.height : 1, 1};
    err = hipSuccess;
    for (size_t left = by_slices ? extent.depth : extent.height; left && !err; left--) {
        err = copy_box(queue, to, from, part);
        to.region.address = rh_region_at(&to.region, 0, !by_slices, by_slices);
        from.region.address = rh_region_at(&from.region, 0, !by_slices, by_slices);
    }
    return err;
}

hipError_t rh_amd_copy(struct rh_amd_queue *queue, const struct rh_amd_place *to, const struct rh_amd_place *from,
                       struct rh_extent extent)
{
    return copy_box(queue, *to, *from, extent);
}

hipError_t rh_amd_upload(struct rh_amd_queue *queue, const struct rh_amd_place *to, const void *bytes, size_t size,
                         size_t period)
{
    struct rh_amd_block block;
    hipError_t err = rh_amd_take_block(queue->gpu, size, &block);
    if (err)
        return err;
    memcpy(block.bytes, bytes, period);
    for (size_t done = period; done < size; done *= 2)
        memcpy(block.bytes + done, block.bytes, RH_MIN(done, size - done));
    struct rh_amd_place from = {.region.address = block.bytes};
    if ((err = start_copy(queue, to, &from, (struct rh_extent){size, 1, 1}, block)))
        rh_amd_return_block(queue->gpu, block);
    return err;
}
