/* A marker is a CUDA event. If it is recorded again while something still waits for it, it takes a new one. */
#include <stdlib.h>

#include "backend/nvidia/nvidia.h"

struct marker {
    pthread_mutex_t lock;
    struct rh_gpu_point *point;
    unsigned flags; /* the driver's */
};

static hipError_t create_point(struct rh_gpu *gpu, unsigned flags, struct rh_gpu_point **result)
{
    struct rh_gpu_point *point = malloc(sizeof *point);
    if (!point)
        return hipErrorOutOfMemory;
    *point = (struct rh_gpu_point){.references = 1, .gpu = gpu};
    hipError_t err = RH_GPU_CALL(gpu, EventCreate, &point->event, flags);
    if (err)
        free(point);
    else
        *result = point;
    return err;
}

void rh_gpu_release_point(struct rh_gpu_point *point)
{
    if (!point || --point->references)
        return;
    RH_GPU_CALL(point->gpu, EventDestroy, point->event);
    if (point->backlog)
        rh_backlog_release(point->backlog);
    free(point);
}

struct rh_gpu_point *rh_gpu_hold_point(struct rh_marker *handle)
{
    struct marker *marker = (struct marker *)handle;
    pthread_mutex_lock(&marker->lock);
    struct rh_gpu_point *point = marker->point;
    point->references++;
    pthread_mutex_unlock(&marker->lock);
    return point;
}

hipError_t rh_gpu_move_marker(struct rh_marker *handle, struct rh_backlog *backlog, struct rh_gpu_point **point)
{
    struct marker *marker = (struct marker *)handle;
    pthread_mutex_lock(&marker->lock);
    struct rh_gpu_point *old = marker->point;
    bool is_shared = old->references > 1 || old->backlog;
    hipError_t err = is_shared ? create_point(old->gpu, marker->flags, &marker->point) : hipSuccess;
    if (!err) {
        (*point = marker->point)->references++;
        if (backlog) {
            backlog->references++;
            (*point)->backlog = backlog;
            (*point)->count = backlog->submitted + 1;
        }
    }
    pthread_mutex_unlock(&marker->lock);
    if (!err && is_shared)
        rh_gpu_release_point(old);
    return err;
}

hipError_t rh_nvidia_marker_create(struct rh_hardware *hardware, unsigned flags, struct rh_marker **result)
{
    struct marker *marker = malloc(sizeof *marker);
    if (!marker)
        return hipErrorOutOfMemory;
    *marker = (struct marker){.lock = PTHREAD_MUTEX_INITIALIZER,
                              .flags = (flags & hipEventDisableTiming ? CU_EVENT_DISABLE_TIMING : 0) |
                                       (flags & hipEventBlockingSync ? CU_EVENT_BLOCKING_SYNC : 0)};
    hipError_t err = create_point(rh_gpu_of(hardware), marker->flags, &marker->point);
    if (err)
        free(marker);
    else
        *result = (struct rh_marker *)marker;
    return err;
}

void rh_nvidia_marker_destroy(struct rh_marker *handle)
{
    struct marker *marker = (struct marker *)handle;
    rh_gpu_release_point(marker->point);
    pthread_mutex_destroy(&marker->lock);
    free(marker);
}

static hipError_t reach(const struct rh_gpu_point *point, bool block)
{
    if (point->backlog && point->backlog->done < point->count && !block)
        return hipErrorNotReady;
    if (point->backlog && !rh_backlog_wait(point->backlog, point->count, RH_WAITING_SLEEPS))
        return hipErrorIllegalState;
    return rh_gpu_end_wait(point->gpu, block ? RH_GPU_CALL(point->gpu, EventSynchronize, point->event)
                                             : RH_GPU_CALL(point->gpu, EventQuery, point->event));
}

hipError_t rh_nvidia_marker_wait(struct rh_marker *marker, bool block)
{
    struct rh_gpu_point *point = rh_gpu_hold_point(marker);
    hipError_t err = reach(point, block);
    rh_gpu_release_point(point);
    return err;
}

hipError_t rh_nvidia_marker_elapsed(struct rh_marker *start, struct rh_marker *end, float *milliseconds)
{
    struct rh_gpu_point *first = rh_gpu_hold_point(start), *last = rh_gpu_hold_point(end);
    hipError_t err = RH_GPU_CALL(first->gpu, EventElapsedTime, milliseconds, first->event, last->event);
    rh_gpu_release_point(first);
    rh_gpu_release_point(last);
    return err;
}
