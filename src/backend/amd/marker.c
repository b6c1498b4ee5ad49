/* A marker stands for the end of a step. Only a timed one needs a packet of its own, which the GPU stamps. */
#include <stdlib.h>

#include "backend/amd/amd.h"
#include "system/float_modes.h"

struct marker {
    pthread_mutex_t lock;
    struct rh_amd_point *point;
    struct rh_amd_gpu *gpu;
    unsigned flags;
};

struct rh_amd_point *rh_amd_create_point(struct rh_marker *handle)
{
    const struct marker *marker = (const struct marker *)handle;
    struct rh_amd_point *point = malloc(sizeof *point);
    if (point)
        *point = (struct rh_amd_point){
            .references = 1, .gpu = marker->gpu, .is_timed = !(marker->flags & hipEventDisableTiming)};
    return point;
}

void rh_amd_release_point(struct rh_amd_point *point)
{
    if (!point || --point->references)
        return;
    rh_amd_release_step(point->gpu, point->step);
    if (point->backlog)
        rh_backlog_release(point->backlog);
    free(point);
}

struct rh_amd_point *rh_amd_hold_point(struct rh_marker *handle)
{
    struct marker *marker = (struct marker *)handle;
    pthread_mutex_lock(&marker->lock);
    struct rh_amd_point *point = marker->point;
    if (point)
        point->references++;
    pthread_mutex_unlock(&marker->lock);
    return point;
}

void rh_amd_move_marker(struct rh_marker *handle, struct rh_amd_point *point)
{
    struct marker *marker = (struct marker *)handle;
    point->references++;
    pthread_mutex_lock(&marker->lock);
    struct rh_amd_point *old = marker->point;
    marker->point = point;
    pthread_mutex_unlock(&marker->lock);
    rh_amd_release_point(old);
}

hipError_t rh_amd_marker_create(struct rh_hardware *hardware, unsigned flags, struct rh_marker **result)
{
    struct marker *marker = malloc(sizeof *marker);
    if (!marker)
        return hipErrorOutOfMemory;
    *marker = (struct marker){.lock = PTHREAD_MUTEX_INITIALIZER, .gpu = rh_amd_gpu_of(hardware), .flags = flags};
    *result = (struct rh_marker *)marker;
    return hipSuccess;
}

void rh_amd_marker_destroy(struct rh_marker *handle)
{
    struct marker *marker = (struct marker *)handle;
    rh_amd_release_point(marker->point);
    pthread_mutex_destroy(&marker->lock);
    free(marker);
}

hipError_t rh_amd_reach(const struct rh_amd_point *point, enum rh_amd_wait how)
{
    if (point->backlog && point->backlog->done < point->count && how == RH_AMD_ASK)
        return hipErrorNotReady;
    if (point->backlog && !rh_backlog_wait(point->backlog, point->count, RH_WAITING_SLEEPS))
        return hipErrorIllegalState;
    return rh_amd_await(point->gpu, point->step, how);
}

hipError_t rh_amd_marker_wait(struct rh_marker *handle, bool block)
{
    const struct marker *marker = (const struct marker *)handle;
    enum rh_amd_wait how = !block ? RH_AMD_ASK : marker->flags & hipEventBlockingSync ? RH_AMD_SLEEP : RH_AMD_WAIT;
    struct rh_amd_point *point = rh_amd_hold_point(handle);
    hipError_t err = point ? rh_amd_reach(point, how) : rh_amd_check(marker->gpu);
    rh_amd_release_point(point);
    return err;
}

/* ROCr turns the GPU's ticks into the system's by a rule that it keeps adjusting, so the first answer is kept. */
static hipError_t learn_time(struct rh_amd_point *point)
{
    uint64_t span[2];
    hipError_t err = point ? rh_amd_reach(point, RH_AMD_ASK) : hipErrorInvalidHandle;
    if (err || point->time)
        return err;
    if (!point->step)
        return hipErrorInvalidHandle;
    if (!(err = RH_HSA(amd_profiling_get_dispatch_time, point->gpu->agent, point->step->signal, span)))
        atomic_compare_exchange_strong(&point->time, &(uint64_t){0}, span[1]);
    return err;
}

hipError_t rh_amd_marker_elapsed(struct rh_marker *start, struct rh_marker *end, float *milliseconds)
{
    struct rh_amd_point *first = rh_amd_hold_point(start), *last = rh_amd_hold_point(end);
    uint64_t rate;
    rh_float_modes modes = rh_float_modes_reset();
    hipError_t err = learn_time(first);
    if (!err && !(err = learn_time(last)) && !(err = RH_HSA(system_get_info, ROCR_SYSTEM_TICK_RATE, &rate)))
        *milliseconds = (float)((double)(int64_t)(last->time - first->time) * 1e3 / (double)rate);
    rh_float_modes_restore(&modes);
    rh_amd_release_point(first);
    rh_amd_release_point(last);
    return err;
}
