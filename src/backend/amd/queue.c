/* A queue is a chain of steps, with a backlog in front. The GPU gets only work that needs nothing more of the host. A
 * command that does need something goes to the backlog, and all that comes after it follows: a host function, a wait
 * for a value, a copy of pageable memory, a cooperative grid, a packet for which no ring has room. */
#include <stdlib.h>

#include "backend/amd/amd.h"
#include "util/clock.h"
#include "util/log.h"

/* Followed by its command's baggage. */
struct task {
    struct rh_task base;
    struct rh_amd_point *point; /* the one that it records or waits for; it has a reference */
};

static struct rh_amd_queue *queue_of(struct rh_queue *queue)
{
    return (struct rh_amd_queue *)queue;
}

hipError_t rh_amd_queue_wait(struct rh_queue *handle, bool block)
{
    struct rh_amd_queue *queue = queue_of(handle);
    uint64_t count = queue->backlog.submitted;
    if (queue->backlog.done < count && !block)
        return hipErrorNotReady;
    if (!rh_backlog_wait(&queue->backlog, count, RH_WAITING_HELPS))
        return hipErrorIllegalState;
    hipError_t err = rh_amd_drain(queue, block ? RH_AMD_WAIT : RH_AMD_ASK);
    hipError_t refusal = block && queue->refusal ? atomic_exchange(&queue->refusal, hipSuccess) : hipSuccess;
    return err ? err : refusal;
}

/* Whether the host has a part in the command, when the queue's earlier work has ended. */
static bool needs_host(const struct rh_command *command)
{
    switch (command->kind) {
    case RH_COMMAND_LAUNCH:
        return command->launch.cooperative;
    case RH_COMMAND_COPY:
    case RH_COMMAND_FILL:
    case RH_COMMAND_WRITE_VALUE:
    case RH_COMMAND_WAIT_VALUE:
        return rh_amd_transfer_needs_host(command);
    default:
        return command->kind == RH_COMMAND_HOST_CALL;
    }
}

static hipError_t record(struct rh_amd_queue *queue, struct rh_amd_point *point)
{
    hipError_t err = point->is_timed ? rh_amd_send(queue, &(struct rh_amd_packet){0}) : hipSuccess;
    if (!err)
        point->step = rh_amd_hold_last(queue);
    return err;
}

/* Another GPU's step is left to the host, so that a fault there cannot strand a ring here. */
static hipError_t follow(struct rh_amd_queue *queue, const struct rh_amd_point *point)
{
    if (point->backlog && point->backlog->done < point->count)
        return hipErrorNotReady;
    if (point->gpu != queue->gpu)
        return rh_amd_reach(point, RH_AMD_ASK) == hipErrorNotReady ? hipErrorNotReady : hipSuccess;
    if (point->step == queue->last || rh_amd_has_ended(point->step))
        return hipSuccess;
    return rh_amd_send(queue, &(struct rh_amd_packet){.awaited = point->step});
}

static hipError_t hand_over(struct rh_amd_queue *queue, const struct rh_command *command, struct rh_amd_point *point)
{
    switch (command->kind) {
    case RH_COMMAND_LAUNCH:
        return (command->launch.cooperative ? rh_amd_cooperate : rh_amd_launch)(queue, &command->launch);
    case RH_COMMAND_RECORD:
        return record(queue, point);
    case RH_COMMAND_WAIT:
        return follow(queue, point);
    default:
        return rh_amd_transfer(queue, command);
    }
}

static hipError_t carry_out(struct rh_amd_queue *queue, const struct task *task)
{
    const struct rh_command *command = &task->base.command;
    enum rh_amd_wait how = command->awaited ? RH_AMD_WAIT : RH_AMD_SLEEP;
    hipError_t err = needs_host(command) ? rh_amd_drain(queue, how) : rh_amd_check(queue->gpu);
    if (command->kind == RH_COMMAND_HOST_CALL) {
        rh_host_call_run(&command->host_call, err);
        return err;
    }
    if (!err && command->kind == RH_COMMAND_WAIT && task->point->backlog)
        rh_backlog_wait(task->point->backlog, task->point->count, RH_WAITING_SLEEPS);
    for (uint64_t start = 0; !err && (err = hand_over(queue, command, task->point)) == hipErrorNotReady;) {
        start = start ? start : rh_clock_now();
        rh_amd_pause(start);
        err = rh_amd_check(queue->gpu);
    }
    return err;
}

static void run_task(struct rh_backlog *backlog, struct rh_task *base)
{
    struct rh_amd_queue *queue = (struct rh_amd_queue *)backlog;
    struct task *task = (struct task *)base;
    hipError_t err = carry_out(queue, task);
    if (err && base->command.awaited)
        atomic_compare_exchange_strong(&queue->refusal, &(int){0}, err);
    else if (err)
        rh_amd_fail(queue->gpu, err);
    rh_amd_release_point(task->point);
}

static hipError_t put_off(struct rh_amd_queue *queue, const struct rh_command *command, struct rh_amd_point *point)
{
    struct rh_backlog *backlog = &queue->backlog;
    struct task *task = malloc(sizeof *task + rh_command_baggage(command));
    if (!task)
        return hipErrorOutOfMemory;
    *task = (struct task){.base.command = *command, .point = point};
    rh_command_take_along(&task->base.command, task + 1);
    if (command->kind == RH_COMMAND_RECORD) {
        (point->backlog = backlog)->references++;
        point->count = backlog->submitted + 1;
    }
    if (point)
        point->references++;
    if (rh_backlog_add(backlog, &task->base, command->awaited))
        return hipSuccess;
    if (point)
        point->references--;
    free(task);
    return hipErrorOutOfMemory;
}

static hipError_t enqueue(struct rh_amd_queue *queue, const struct rh_command *command, struct rh_amd_point *point)
{
    bool is_direct = rh_backlog_is_empty(&queue->backlog) && !needs_host(command);
    hipError_t err = is_direct ? hand_over(queue, command, point) : hipErrorNotReady;
    return err == hipErrorNotReady ? put_off(queue, command, point) : err;
}

static hipError_t enqueue_marker(struct rh_amd_queue *queue, const struct rh_command *command)
{
    bool records = command->kind == RH_COMMAND_RECORD;
    struct rh_amd_point *point = (records ? rh_amd_create_point : rh_amd_hold_point)(command->marker);
    if (!point)
        return records ? hipErrorOutOfMemory : hipSuccess;
    hipError_t err = enqueue(queue, command, point);
    if (!err && records)
        rh_amd_move_marker(command->marker, point);
    rh_amd_release_point(point);
    return err;
}

hipError_t rh_amd_submit(struct rh_queue *handle, const struct rh_command *command)
{
    struct rh_amd_queue *queue = queue_of(handle);
    struct rh_command known;
    hipError_t err = rh_amd_check(queue->gpu);
    if (err)
        return err;
    switch (command->kind) {
    case RH_COMMAND_LAUNCH:
        return (err = rh_amd_accept_launch(queue->gpu, &command->launch)) ? err : enqueue(queue, command, NULL);
    case RH_COMMAND_COPY:
        known = *command;
        rh_amd_identify(&known.copy);
        return enqueue(queue, &known, NULL);
    case RH_COMMAND_RECORD:
    case RH_COMMAND_WAIT:
        return enqueue_marker(queue, command);
    case RH_COMMAND_PREFETCH: /* managed memory stays with the host */
        return hipSuccess;
    case RH_COMMAND_ROUTINE:
        rh_log_error("%s cannot run on an AMD GPU", command->routine.name);
        return hipErrorNotSupported;
    case RH_COMMAND_RETIRE:
    case RH_COMMAND_GRANT:
    case RH_COMMAND_REPLAY:
        return hipErrorInvalidValue;
    default:
        return enqueue(queue, command, NULL);
    }
}

static void free_queue(struct rh_backlog *backlog)
{
    struct rh_amd_queue *queue = (struct rh_amd_queue *)backlog;
    rh_amd_release_step(queue->gpu, queue->last);
    free(queue);
}

hipError_t rh_amd_queue_create(struct rh_hardware *hardware, int priority, struct rh_queue **result)
{
    struct rh_amd_queue *queue = aligned_alloc(_Alignof(struct rh_amd_queue), sizeof *queue);
    if (!queue)
        return hipErrorOutOfMemory;
    *queue = (struct rh_amd_queue){.gpu = rh_amd_gpu_of(hardware), .terms.priority = priority};
    rh_backlog_init(&queue->backlog, run_task, free_queue);
    *result = (struct rh_queue *)queue;
    return hipSuccess;
}

/* ROCr's mask is of compute units. */
void rh_amd_queue_limit(struct rh_queue *handle, const uint32_t *mask, unsigned multiprocessors)
{
    struct rh_amd_terms *terms = &queue_of(handle)->terms;
    unsigned units = rh_amd_units_per_processor(queue_of(handle)->gpu->chip);
    for (unsigned unit = 0, left = multiprocessors * units; left && unit < 32 * RH_AMD_MASK_WORDS; unit++) {
        uint32_t bit = mask[unit / units / 32] >> unit / units % 32 & 1;
        terms->mask[unit / 32] |= bit << unit % 32;
        terms->mask_bits = (uint32_t)rh_align_up(unit + 1, 32);
        left -= bit;
    }
}

void rh_amd_queue_destroy(struct rh_queue *handle)
{
    rh_backlog_close(&queue_of(handle)->backlog);
}
