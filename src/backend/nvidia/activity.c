/* The driver waits for the whole GPU, and stops all other threads' calls meanwhile, whenever it loads or unloads a
 * module, frees memory or deepens the stack. This file says when that is safe, and keeps what is to be freed until
 * then. It is safe while no kernel may be waiting, since the driver is never given a wait for the host (see queue.c).
 */
#include <stdlib.h>

#include "backend/nvidia/nvidia.h"

/* Past the first, a free waits for finite work. Past the second, one of the host's memory waits as CUDA's would. */
#define AMPLE_LITTER ((size_t)256 << 20)
#define AMPLE_HOST_LITTER ((size_t)1 << 30)
#define LEAST_LITTER ((size_t)1 << 20) /* what a module or a small allocation counts as */

struct rh_gpu_litter {
    struct rh_gpu_litter *next;
    void (*destroy)(void *address); /* of what a library kept; or else */
    CUmodule module;                /* or else */
    enum rh_memory_kind kind;
    void *address;
    size_t size;
};

void rh_gpu_watch(struct rh_gpu_queue *queue)
{
    struct rh_gpu *gpu = queue->gpu;
    pthread_mutex_lock(&gpu->lock);
    if ((queue->next = gpu->queues))
        queue->next->link = &queue->next;
    *(queue->link = &gpu->queues) = queue;
    pthread_mutex_unlock(&gpu->lock);
}

void rh_gpu_unwatch(struct rh_gpu_queue *queue)
{
    pthread_mutex_lock(&queue->gpu->lock);
    if ((*queue->link = queue->next))
        queue->next->link = queue->link;
    queue->link = NULL;
    pthread_mutex_unlock(&queue->gpu->lock);
}

/* Looks only for `least` and above. */
static enum rh_activity primary_activity(struct rh_gpu *gpu, enum rh_activity least)
{
    enum rh_activity found = RH_ACTIVITY_NONE;
    if (!gpu->context || rh_gpu_enter(gpu))
        return found;
    pthread_mutex_lock(&gpu->lock);
    for (struct rh_gpu_queue *queue = gpu->queues; queue && found != RH_ACTIVITY_WAITING; queue = queue->next) {
        enum rh_activity own = queue->last_waiting > queue->drained ? RH_ACTIVITY_WAITING : RH_ACTIVITY_FINITE;
        if (own > found && own >= least && rh_gpu_drain(queue, RH_DRAIN_ASK) == hipErrorNotReady)
            found = own;
    }
    pthread_mutex_unlock(&gpu->lock);
    return found;
}

enum rh_activity rh_nvidia_activity(struct rh_hardware *hardware)
{
    struct rh_gpu *gpu = rh_gpu_of(hardware);
    return gpu->spare_users ? RH_ACTIVITY_WAITING : primary_activity(gpu, RH_ACTIVITY_FINITE);
}

bool rh_gpu_may_be_waiting(struct rh_gpu *gpu)
{
    return primary_activity(gpu, RH_ACTIVITY_WAITING) == RH_ACTIVITY_WAITING;
}

bool rh_gpu_begin_quiet(struct rh_gpu *gpu)
{
    if (pthread_rwlock_trywrlock(&gpu->quiet))
        return false;
    if (!rh_gpu_may_be_waiting(gpu))
        return true;
    rh_gpu_end_quiet(gpu);
    return false;
}

void rh_gpu_end_quiet(struct rh_gpu *gpu)
{
    pthread_rwlock_unlock(&gpu->quiet);
}

static void dispose(struct rh_gpu *gpu, const struct rh_gpu_litter *litter)
{
    if (litter->destroy && !rh_gpu_enter(gpu))
        litter->destroy(litter->address);
    else if (litter->module)
        RH_GPU_CALL(gpu, ModuleUnload, litter->module);
    else if (litter->kind == RH_MEMORY_PINNED)
        RH_GPU_CALL(gpu, MemFreeHost, litter->address);
    else
        RH_GPU_CALL(gpu, MemFree, litter->address);
}

static _Atomic size_t *tally_of(struct rh_gpu *gpu, const struct rh_gpu_litter *litter)
{
    return !litter->module && litter->kind == RH_MEMORY_DEVICE ? &gpu->device_litter : &gpu->host_litter;
}

bool rh_gpu_sweep(struct rh_gpu *gpu)
{
    struct rh_gpu_litter *first = atomic_exchange(&gpu->litter, NULL);
    for (struct rh_gpu_litter *litter = first, *next; litter; litter = next) {
        next = litter->next;
        dispose(gpu, litter);
        *tally_of(gpu, litter) -= litter->size;
        gpu->litter_weight -= RH_MAX(litter->size, LEAST_LITTER);
        free(litter);
    }
    return first != NULL;
}

static void tidy(struct rh_gpu *gpu, enum rh_activity tolerated)
{
    if (pthread_mutex_trylock(&gpu->loading))
        return;
    if (rh_nvidia_activity((struct rh_hardware *)gpu) <= tolerated && rh_gpu_begin_quiet(gpu)) {
        rh_gpu_sweep(gpu);
        rh_gpu_leave_spares(gpu);
        rh_gpu_end_quiet(gpu);
    }
    pthread_mutex_unlock(&gpu->loading);
}

void rh_gpu_tidy(struct rh_gpu *gpu)
{
    if (gpu->litter || gpu->spare_count)
        tidy(gpu, RH_ACTIVITY_NONE);
}

static void discard(struct rh_gpu *gpu, const struct rh_gpu_litter *description)
{
    struct rh_gpu_litter *litter = malloc(sizeof *litter);
    if (!litter) {
        dispose(gpu, description);
        return;
    }
    *litter = *description;
    *tally_of(gpu, litter) += litter->size;
    size_t weight = gpu->litter_weight += RH_MAX(litter->size, LEAST_LITTER);
    while (!atomic_compare_exchange_weak(&gpu->litter, &litter->next, litter))
        continue;
    tidy(gpu, weight > AMPLE_LITTER ? RH_ACTIVITY_FINITE : RH_ACTIVITY_NONE);
    if (gpu->host_litter > AMPLE_HOST_LITTER)
        rh_gpu_sweep(gpu);
}

void rh_gpu_discard_module(struct rh_gpu *gpu, CUmodule module)
{
    discard(gpu, &(struct rh_gpu_litter){.module = module});
}

void rh_gpu_discard_state(struct rh_gpu *gpu, const struct rh_native_queue *native)
{
    discard(gpu,
            &(struct rh_gpu_litter){.destroy = native->destroy, .kind = RH_MEMORY_DEVICE, .address = native->state});
}

void rh_nvidia_free(struct rh_hardware *hardware, enum rh_memory_kind kind, void *address, size_t size)
{
    discard(rh_gpu_of(hardware), &(struct rh_gpu_litter){.kind = kind, .address = address, .size = size});
}
