/* Each piece of a GPU's work has a signal of its own, for later work and for the host to wait on. The host polls it,
 * since it has to watch for a trap as well. Signals that raise no interrupt are also not limited in number. */
#include <sched.h>
#include <stdlib.h>
#include <time.h>

#include "backend/amd/amd.h"
#include "util/clock.h"
#include "util/relax.h"

/* In nanoseconds. A pause is a fixed share of the wait so far, which bounds what it adds to that. */
enum { WAIT_SPIN = 200000, SLEEP_SPIN = 20000, LONGEST_PAUSE = 1000000, PAUSE_SHARE = 32 };

hipError_t rh_amd_create_step_locked(struct rh_amd_gpu *gpu, struct rh_amd_step **result)
{
    struct rh_amd_step *step = gpu->spare_steps;
    hipError_t err = gpu->fault;
    if (err)
        return err;
    if (step) {
        gpu->spare_steps = step->next;
        rh_rocr.signal_store_screlease(step->signal, 1);
    } else if (!(step = malloc(sizeof *step))) {
        return hipErrorOutOfMemory;
    } else if ((err = RH_HSA(amd_signal_create, 1, 0, NULL, ROCR_SIGNAL_WITHOUT_INTERRUPT, &step->signal))) {
        free(step);
        return err;
    }
    *step = (struct rh_amd_step){.signal = step->signal, .references = 1};
    *result = step;
    return hipSuccess;
}

static void release_locked(struct rh_amd_gpu *gpu, struct rh_amd_step *step)
{
    if (!step || --step->references)
        return;
    step->next = gpu->spare_steps;
    gpu->spare_steps = step;
}

void rh_amd_release_step(struct rh_amd_gpu *gpu, struct rh_amd_step *step)
{
    if (!step)
        return;
    pthread_mutex_lock(&gpu->lock);
    release_locked(gpu, step);
    pthread_mutex_unlock(&gpu->lock);
}

struct rh_amd_step *rh_amd_hold_last(struct rh_amd_queue *queue)
{
    pthread_mutex_lock(&queue->gpu->lock);
    struct rh_amd_step *step = queue->last;
    if (step)
        step->references++;
    pthread_mutex_unlock(&queue->gpu->lock);
    return step;
}

bool rh_amd_has_ended(const struct rh_amd_step *step)
{
    return !step || rh_rocr.signal_load_scacquire(step->signal) <= 0;
}

void rh_amd_append_locked(struct rh_amd_queue *queue, struct rh_amd_line *line, struct rh_amd_step *step,
                          struct rh_amd_step *awaited)
{
    struct rh_amd_step *before[] = {queue->last, awaited};
    for (size_t i = 0; i < RH_COUNT(before); i++)
        if ((step->before[i] = before[i])) {
            before[i]->references++;
            step->may_wait |= before[i]->may_wait && !rh_amd_has_ended(before[i]);
        }
    release_locked(queue->gpu, queue->last);
    (queue->last = step)->references++;
    *(line->first ? &line->last->next : &line->first) = step;
    line->last = step;
    line->length++;
}

static void retire_locked(struct rh_amd_gpu *gpu, struct rh_amd_line *line, struct rh_amd_step **link)
{
    struct rh_amd_step *step = *link;
    *link = step->next;
    line->length--;
    for (size_t i = 0; i < RH_COUNT(step->before); i++)
        release_locked(gpu, step->before[i]);
    rh_amd_return_block_locked(gpu, step->block);
    release_locked(gpu, step);
}

uint64_t rh_amd_retire_locked(struct rh_amd_gpu *gpu, struct rh_amd_line *line)
{
    uint64_t end = 0;
    while (line->first && rh_amd_has_ended(line->first)) {
        end = line->first->end;
        retire_locked(gpu, line, &line->first);
    }
    return end;
}

void rh_amd_retire_copies_locked(struct rh_amd_gpu *gpu)
{
    struct rh_amd_line *line = &gpu->copies;
    for (struct rh_amd_step **link = &line->first; *link;)
        if (rh_amd_has_ended(*link))
            retire_locked(gpu, line, link);
        else
            link = &(line->last = *link)->next;
}

void rh_amd_pause(uint64_t start)
{
    uint64_t share = (rh_clock_now() - start) / PAUSE_SHARE;
    nanosleep(&(struct timespec){.tv_nsec = (long)RH_MIN(share, LONGEST_PAUSE)}, NULL);
}

hipError_t rh_amd_await(struct rh_amd_gpu *gpu, const struct rh_amd_step *step, enum rh_amd_wait how)
{
    unsigned schedule = how == RH_AMD_SLEEP ? hipDeviceScheduleBlockingSync : gpu->schedule;
    uint64_t spin = schedule == hipDeviceScheduleBlockingSync ? SLEEP_SPIN : WAIT_SPIN;
    for (uint64_t start = 0;;) {
        bool has_ended = rh_amd_has_ended(step); /* first, since a fault ends every step */
        hipError_t fault = rh_amd_check(gpu);
        if (fault || has_ended || how == RH_AMD_ASK)
            return fault || has_ended ? fault : hipErrorNotReady;
        start = start ? start : rh_clock_now();
        if (schedule == hipDeviceScheduleYield)
            sched_yield();
        else if (schedule == hipDeviceScheduleSpin || rh_clock_now() - start < spin)
            rh_relax();
        else
            rh_amd_pause(start);
    }
}

hipError_t rh_amd_drain(struct rh_amd_queue *queue, enum rh_amd_wait how)
{
    struct rh_amd_step *step = rh_amd_hold_last(queue);
    hipError_t err = rh_amd_await(queue->gpu, step, how);
    rh_amd_release_step(queue->gpu, step);
    return err;
}
