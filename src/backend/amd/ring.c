/* A ring is a queue of the hardware's, which runs its packets in order. A GPU serves few of them well, so they are lent
 * to queues only for as long as those have work, and are shared if need be. Work that ends by itself can only delay
 * what follows it. But nothing is ever put behind another queue's packet that may wait for the program. */
#include <string.h>

#include "backend/amd/amd.h"
#include "util/clock.h"

enum {
    RING_SIZE = 1024,
    STEP_PACKETS = 2,   /* a launch, and a barrier ahead of it */
    USUAL_RINGS = 4,    /* on the same terms, as in ROCm; more queues than that share them */
    READY_RINGS = 8,    /* made at once if all the others may be waiting */
    KEPT_RINGS = 16,    /* beyond which an idle one on other terms is taken over */
    PATIENCE = 20000000 /* nanoseconds; most kernels that may wait do not, so further rings are made this slowly */
};

/* An idle ring changes its terms. It is not destroyed, since many releases of ROCr keep a pointer to a destroyed queue,
 * and follow it when the GPU's memory runs out. */
static hipError_t set_terms(struct rh_amd_ring *ring, const struct rh_amd_terms *terms)
{
    hipError_t err = terms->priority == ring->terms.priority
                         ? hipSuccess
                         : RH_HSA(amd_queue_set_priority, ring->queue, ROCR_PRIORITY_NORMAL - terms->priority);
    if (err)
        return err;
    ring->terms.priority = terms->priority;
    rocr_status status = terms->mask_bits || ring->terms.mask_bits
                             ? rh_rocr.amd_queue_cu_set_mask(ring->queue, terms->mask_bits, terms->mask)
                             : ROCR_SUCCESS;
    if (status && status != ROCR_MASK_REDUCED)
        return rh_rocr_check(status, "hsa_amd_queue_cu_set_mask");
    ring->terms = *terms;
    return hipSuccess;
}

/* ROCr gives a ring scratch memory when a kernel first needs it. */
static hipError_t open_ring(struct rh_amd_gpu *gpu, struct rh_amd_ring *ring)
{
    struct rocr_queue *queue;
    hipError_t err = RH_HSA(queue_create, gpu->agent, RING_SIZE, ROCR_QUEUE_MULTIPLE, rh_amd_ring_failed, gpu,
                            UINT32_MAX, UINT32_MAX, &queue);
    if (err)
        return err;
    if ((err = RH_HSA(amd_profiling_set_profiler_enabled, queue, true)))
        RH_HSA(queue_destroy, queue);
    else
        *ring = (struct rh_amd_ring){.queue = queue};
    return err;
}

static void update(struct rh_amd_gpu *gpu, struct rh_amd_ring *ring)
{
    uint64_t ended = rh_amd_retire_locked(gpu, &ring->line);
    ring->ended = RH_MAX(ring->ended, ended);
}

/* A place is free once the read index has passed it, but a kernel may read its packet until it ends. */
static bool has_room(const struct rh_amd_ring *ring)
{
    uint64_t read = rh_rocr.queue_load_read_index_scacquire(ring->queue);
    return ring->written + STEP_PACKETS - RH_MIN(read, ring->ended) < ring->queue->size;
}

static bool suits(const struct rh_amd_ring *ring, const struct rh_amd_terms *terms)
{
    return !memcmp(&ring->terms, terms, sizeof *terms);
}

struct survey {
    struct rh_amd_ring *best, *vacant, *idle; /* the last is on other terms */
    unsigned all, suitable, waiting;
};

static struct survey survey_rings(struct rh_amd_gpu *gpu, const struct rh_amd_terms *terms)
{
    struct survey found = {0};
    for (struct rh_amd_ring *ring = gpu->rings; ring < gpu->rings + RH_AMD_MAX_RINGS; ring++) {
        if (!ring->queue) {
            found.vacant = found.vacant ? found.vacant : ring;
            continue;
        }
        update(gpu, ring);
        found.all++;
        if (!suits(ring, terms)) {
            found.idle = found.idle || ring->line.first ? found.idle : ring;
            continue;
        }
        found.suitable++;
        if (ring->last_waiting > ring->ended)
            found.waiting++;
        else if (has_room(ring) && (!found.best || ring->line.length < found.best->line.length))
            found.best = ring;
        if (found.best && !found.best->line.first)
            break;
    }
    return found;
}

static bool wants_another(struct rh_amd_gpu *gpu, const struct survey *found)
{
    if (found->best && !found->best->line.first)
        return false;
    if (found->suitable < USUAL_RINGS || found->waiting < found->suitable)
        return found->suitable < USUAL_RINGS;
    gpu->short_since = gpu->short_since ? gpu->short_since : rh_clock_now();
    return found->suitable < READY_RINGS || rh_clock_now() - gpu->short_since > PATIENCE;
}

static hipError_t borrow_ring(struct rh_amd_gpu *gpu, const struct rh_amd_terms *terms, struct rh_amd_ring **ring)
{
    struct survey found = survey_rings(gpu, terms);
    if (wants_another(gpu, &found)) {
        struct rh_amd_ring *other = found.idle && found.all >= KEPT_RINGS ? found.idle : found.vacant;
        hipError_t err = !other ? hipErrorNotReady : other->queue ? hipSuccess : open_ring(gpu, other);
        if ((err || (err = set_terms(other, terms))) && !found.suitable)
            return err;
        found.best = err ? found.best : other;
        gpu->short_since = 0;
    }
    if (!(*ring = found.best))
        return hipErrorNotReady;
    gpu->short_since = 0;
    return hipSuccess;
}

static hipError_t choose_ring(const struct rh_amd_queue *queue, const struct rh_amd_terms *terms,
                              struct rh_amd_ring **ring)
{
    const struct rh_amd_step *last = queue->last;
    *ring = rh_amd_has_ended(last) ? NULL : last->ring;
    if (!*ring || (*ring)->last_waiting > last->end || !suits(*ring, terms))
        return borrow_ring(queue->gpu, terms, ring);
    update(queue->gpu, *ring);
    return has_room(*ring) ? hipSuccess : hipErrorNotReady;
}

/* The GPU may take a packet as soon as its header is valid. Fences at system scope make the end of any step a point at
 * which the host, the copy engines and other GPUs see all earlier work. */
static void write_packet(struct rh_amd_ring *ring, const struct rocr_packet *packet)
{
    enum { ORDERING = ROCR_PACKET_IN_ORDER | ROCR_PACKET_ACQUIRES_SYSTEM | ROCR_PACKET_RELEASES_SYSTEM };
    struct rocr_queue *queue = ring->queue;
    uint64_t index = rh_rocr.queue_add_write_index_screlease(queue, 1);
    struct rocr_packet *place = &queue->packets[index & (queue->size - 1)];
    size_t skipped = sizeof packet->header;
    memcpy((char *)place + skipped, (const char *)packet + skipped, sizeof *packet - skipped);
    __atomic_store_n(&place->header, packet->header | ORDERING, __ATOMIC_RELEASE);
    rh_rocr.signal_store_screlease(queue->doorbell, (int64_t)index);
    ring->written = index + 1;
}

static void write_step(struct rh_amd_ring *ring, struct rh_amd_step *step, const struct rocr_dispatch *dispatch)
{
    struct rocr_packet barrier = {.header = ROCR_PACKET_BARRIER, .completion = dispatch ? 0 : step->signal};
    size_t count = 0;
    for (size_t i = 0; i < RH_COUNT(step->before); i++)
        if (!rh_amd_has_ended(step->before[i]) && step->before[i]->ring != ring)
            barrier.barrier.before[count++] = step->before[i]->signal;
    if (count || !dispatch)
        write_packet(ring, &barrier);
    if (dispatch)
        write_packet(ring, &(struct rocr_packet){.header = ROCR_PACKET_DISPATCH | ROCR_PACKET_THREE_AXES,
                                                 .dispatch = *dispatch,
                                                 .completion = step->signal});
    step->ring = ring;
    step->end = ring->written;
    if (step->may_wait)
        ring->last_waiting = step->end;
}

hipError_t rh_amd_send(struct rh_amd_queue *queue, const struct rh_amd_packet *packet)
{
    struct rh_amd_gpu *gpu = queue->gpu;
    struct rh_amd_ring *ring;
    struct rh_amd_step *step;
    struct rh_amd_terms whole = {.priority = queue->terms.priority};
    pthread_mutex_lock(&gpu->lock);
    hipError_t err = gpu->fault;
    if (!err && !(err = choose_ring(queue, packet->ignores_mask ? &whole : &queue->terms, &ring)) &&
        !(err = rh_amd_create_step_locked(gpu, &step))) {
        step->may_wait = packet->may_wait;
        step->block = packet->block;
        rh_amd_append_locked(queue, &ring->line, step, packet->awaited);
        write_step(ring, step, packet->dispatch);
    }
    pthread_mutex_unlock(&gpu->lock);
    return err;
}
