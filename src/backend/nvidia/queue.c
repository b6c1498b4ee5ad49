/* A queue is a CUDA stream, with a backlog in front. The driver gets only work that needs nothing more of the host, so
 * that its own waits for the GPU end. A command that does need something goes to the backlog, and all that comes after
 * it follows: a host function, a wait for a value, a copy that would block, a kernel that cannot be loaded yet. */
#include <stdlib.h>

#include "backend/nvidia/program.h"

/* Followed by its command's baggage. It holds references to all that it names. */
struct task {
    struct rh_task base;
    struct rh_gpu_point *point;
    struct rh_gpu_replay *replay;
    struct rh_backlog *earlier; /* it comes after `count` tasks of this, if there is one */
    uint64_t count;
    bool is_heir; /* and after what the driver then has of that queue's work */
};

static struct rh_gpu_queue *queue_of(struct rh_queue *queue)
{
    return (struct rh_gpu_queue *)queue;
}

static struct rh_gpu_program *program_of(const struct rh_command *command)
{
    return (struct rh_gpu_program *)command->launch.program;
}

static hipError_t sleep_on_stream(struct rh_gpu_queue *queue)
{
    hipError_t err = RH_CU(StreamQuery, queue->stream);
    if (err != hipErrorNotReady)
        return err;
    err = queue->bell ? hipSuccess : RH_CU(EventCreate, &queue->bell, CU_EVENT_BLOCKING_SYNC | CU_EVENT_DISABLE_TIMING);
    if (err || (err = RH_CU(EventRecord, queue->bell, queue->stream)))
        return RH_CU(StreamSynchronize, queue->stream);
    return RH_CU(EventSynchronize, queue->bell);
}

/* A wait for the device visits every stream, and most are idle. */
hipError_t rh_gpu_drain(struct rh_gpu_queue *queue, enum rh_drain how)
{
    uint64_t issued = queue->issued, drained = queue->drained;
    if (drained == issued && !queue->gpu->has_failed)
        return hipSuccess;
    hipError_t err = rh_gpu_enter(queue->gpu);
    if (!err)
        err = how == RH_DRAIN_ASK    ? RH_CU(StreamQuery, queue->stream)
              : how == RH_DRAIN_WAIT ? RH_CU(StreamSynchronize, queue->stream)
                                     : sleep_on_stream(queue);
    if (err && err != hipErrorNotReady)
        queue->gpu->has_failed = true;
    while (!err && drained < issued && !atomic_compare_exchange_weak(&queue->drained, &drained, issued))
        continue;
    return err;
}

hipError_t rh_gpu_end_wait(struct rh_gpu *gpu, hipError_t status)
{
    if (status && status != hipErrorNotReady)
        gpu->has_failed = true;
    if (!status)
        rh_gpu_tidy(gpu);
    return status ? status : (hipError_t)gpu->fault;
}

hipError_t rh_nvidia_queue_wait(struct rh_queue *handle, bool block)
{
    struct rh_gpu_queue *queue = queue_of(handle);
    uint64_t count = queue->backlog.submitted;
    if (queue->backlog.done < count && !block)
        return hipErrorNotReady;
    if (!rh_backlog_wait(&queue->backlog, count, RH_WAITING_HELPS))
        return hipErrorIllegalState;
    hipError_t err = rh_gpu_end_wait(queue->gpu, rh_gpu_drain(queue, block ? RH_DRAIN_WAIT : RH_DRAIN_ASK));
    hipError_t refusal = block && queue->refusal ? atomic_exchange(&queue->refusal, hipSuccess) : hipSuccess;
    return err ? err : refusal;
}

static hipError_t prefetch(CUstream stream, const struct rh_prefetch *range)
{
    CUdevice device = range->target ? rh_gpu_of(range->target)->device : CU_DEVICE_CPU;
    return RH_CU(MemPrefetchAsync, (void *)range->address, range->size, device, stream);
}

hipError_t rh_gpu_issue(struct rh_gpu *gpu, CUstream stream, const struct rh_command *command)
{
    hipError_t status;
    switch (command->kind) {
    case RH_COMMAND_LAUNCH:
        return rh_gpu_launch(stream, program_of(command)->function, &command->launch);
    case RH_COMMAND_COPY:
        return command->awaited && rh_gpu_stage(gpu, stream, &command->copy, &status)
                   ? status
                   : rh_gpu_copy(stream, &command->copy);
    case RH_COMMAND_FILL:
        return rh_gpu_fill(stream, &command->fill);
    case RH_COMMAND_WRITE_VALUE:
        return rh_gpu_write_value(stream, &command->value);
    case RH_COMMAND_PREFETCH:
        return prefetch(stream, &command->prefetch);
    case RH_COMMAND_REPLAY:
        return RH_CU(GraphLaunch, ((struct rh_gpu_replay *)command->replay)->exec, stream);
    default:
        return hipErrorInvalidValue;
    }
}

/* What another GPU's kernels are waiting for is not known here. */
static bool may_wait(const struct rh_gpu *gpu, const struct rh_command *command, const struct rh_gpu_point *point)
{
    if (command->kind == RH_COMMAND_LAUNCH)
        return program_of(command)->code.may_wait;
    if (command->kind == RH_COMMAND_REPLAY)
        return ((const struct rh_gpu_replay *)command->replay)->may_wait;
    return command->kind == RH_COMMAND_WAIT && point->gpu != gpu;
}

/* For one thread at a time: the backlog's runner, or if that is empty the one that submits. */
static hipError_t hand_over(struct rh_gpu_queue *queue, const struct rh_command *command,
                            const struct rh_gpu_point *point)
{
    struct rh_gpu *gpu = queue->gpu;
    hipError_t err = rh_gpu_enter(gpu);
    if (err)
        return err;
    bool waits = may_wait(gpu, command, point);
    if (waits)
        pthread_rwlock_rdlock(&gpu->quiet);
    if (command->kind == RH_COMMAND_ROUTINE)
        err = command->routine.run(command->routine.arguments, &queue->native);
    else if (!point)
        err = rh_gpu_issue(gpu, queue->stream, command);
    else if (command->kind == RH_COMMAND_RECORD)
        err = RH_CU(EventRecord, point->event, queue->stream);
    else
        err = RH_CU(StreamWaitEvent, queue->stream, point->event, 0);
    uint64_t count = queue->issued + 1;
    atomic_store_explicit(&queue->issued, count, memory_order_release);
    if (waits) {
        atomic_store_explicit(&queue->last_waiting, count, memory_order_release);
        pthread_rwlock_unlock(&gpu->quiet);
    }
    return err;
}

/* The stream is idle, and stays so until a launch in a spare context has ended. */
static hipError_t launch_somewhere(struct rh_gpu_queue *queue, const struct rh_command *command)
{
    struct rh_gpu_place place;
    hipError_t err = rh_gpu_place(program_of(command), RH_NEED_LAUNCHABLE, &place);
    if (err || !place.spare)
        return err ? err : hand_over(queue, command, NULL);
    CUstream stream;
    if (!(err = RH_CU(StreamCreateWithPriority, &stream, CU_STREAM_NON_BLOCKING, 0))) {
        if (!(err = rh_gpu_launch(stream, place.function, &command->launch)))
            err = RH_CU(StreamSynchronize, stream);
        rh_cuda.StreamDestroy(stream);
    }
    rh_gpu_vacate(queue->gpu, &place);
    return err;
}

/* Whether the host has a part in the command, when its turn comes. */
static bool needs_host(const struct rh_command *command)
{
    const struct rh_copy *copy = &command->copy;
    switch (command->kind) {
    case RH_COMMAND_LAUNCH:
        return !rh_gpu_is_launchable(program_of(command));
    case RH_COMMAND_COPY:
        return !copy->eager && (copy->to.kind == RH_MEMORY_PAGEABLE || copy->from.kind == RH_MEMORY_PAGEABLE ||
                                (copy->to.kind == RH_MEMORY_PINNED && copy->from.kind == RH_MEMORY_PINNED));
    case RH_COMMAND_ROUTINE:
        return command->routine.needs_host;
    case RH_COMMAND_WRITE_VALUE:
        return command->value.kind == RH_MEMORY_MANAGED;
    default:
        return command->kind == RH_COMMAND_HOST_CALL || command->kind == RH_COMMAND_WAIT_VALUE;
    }
}

static hipError_t follow_queue(struct rh_gpu_queue *queue, const struct rh_gpu_queue *earlier)
{
    CUevent event;
    hipError_t err = RH_GPU_CALL(queue->gpu, EventCreate, &event, CU_EVENT_DISABLE_TIMING);
    if (err)
        return err;
    pthread_mutex_lock(&queue->gpu->lock);
    err = earlier->link ? RH_CU(EventRecord, event, earlier->stream) : hipSuccess;
    pthread_mutex_unlock(&queue->gpu->lock);
    err = err ? err : RH_CU(StreamWaitEvent, queue->stream, event, 0);
    rh_cuda.EventDestroy(event);
    return err;
}

static hipError_t carry_out(struct rh_gpu_queue *queue, const struct task *task)
{
    const struct rh_command *command = &task->base.command;
    struct rh_gpu *gpu = queue->gpu;
    if (task->earlier)
        rh_backlog_wait(task->earlier, task->count, RH_WAITING_SLEEPS);
    /* The driver orders an awaited copy itself, and a little sooner, but may hold locks of its own meanwhile. */
    hipError_t err = hipSuccess;
    if (needs_host(command) && (!command->awaited || rh_gpu_may_be_waiting(gpu)))
        err = rh_gpu_drain(queue, command->awaited ? RH_DRAIN_WAIT : RH_DRAIN_SLEEP);
    if (command->kind == RH_COMMAND_HOST_CALL) {
        rh_host_call_run(&command->host_call, err ? (int)err : gpu->fault);
        return err;
    }
    if (err || (err = gpu->fault) ||
        (task->is_heir && (err = follow_queue(queue, (struct rh_gpu_queue *)task->earlier))))
        return err;
    if (command->kind == RH_COMMAND_WAIT_VALUE)
        return (err = rh_gpu_enter(gpu)) ? err : rh_gpu_await_value(gpu, queue->stream, &command->value);
    if (command->kind == RH_COMMAND_LAUNCH && needs_host(command))
        return launch_somewhere(queue, command);
    return hand_over(queue, command, task->point);
}

static void finish_task(struct task *task)
{
    rh_gpu_release_point(task->point);
    rh_gpu_release_replay(task->replay);
    if (task->earlier)
        rh_backlog_release(task->earlier);
}

static void run_task(struct rh_backlog *backlog, struct rh_task *base)
{
    struct rh_gpu_queue *queue = (struct rh_gpu_queue *)backlog;
    hipError_t err = carry_out(queue, (struct task *)base);
    if (err)
        atomic_compare_exchange_strong(base->command.awaited ? &queue->refusal : &queue->gpu->fault, &(int){0}, err);
    finish_task((struct task *)base);
}

/* Has the task come after the replay's last launch, and be that from now on. */
static void queue_replay(struct rh_backlog *backlog, struct task *task, struct rh_gpu_replay *replay)
{
    (task->replay = replay)->references++;
    task->earlier = replay->backlog;
    task->count = replay->count;
    task->is_heir = replay->is_heir && replay->backlog != backlog;
    replay->is_heir = false;
    (replay->backlog = backlog)->references++;
    replay->count = backlog->submitted + 1;
}

static hipError_t put_off(struct rh_gpu_queue *queue, const struct rh_command *command, struct rh_gpu_point *awaited)
{
    struct rh_backlog *backlog = &queue->backlog;
    struct task *task = malloc(sizeof *task + rh_command_baggage(command));
    if (!task)
        return hipErrorOutOfMemory;
    *task = (struct task){.base.command = *command, .point = awaited};
    hipError_t err =
        command->kind == RH_COMMAND_RECORD ? rh_gpu_move_marker(command->marker, backlog, &task->point) : hipSuccess;
    if (err) {
        free(task);
        return err;
    }
    rh_command_take_along(&task->base.command, task + 1);
    if (command->kind == RH_COMMAND_REPLAY)
        queue_replay(backlog, task, (struct rh_gpu_replay *)command->replay);
    if (awaited)
        awaited->references++;
    if (awaited && awaited->backlog) {
        (task->earlier = awaited->backlog)->references++;
        task->count = awaited->count;
    }
    if (rh_backlog_add(backlog, &task->base, command->awaited))
        return hipSuccess;
    /* Nothing may wait for a task that was never added. */
    if (command->kind == RH_COMMAND_RECORD)
        task->point->count = 0;
    if (task->replay) {
        task->replay->backlog = task->earlier;
        task->replay->count = task->count;
        task->replay->is_heir = task->is_heir;
        task->earlier = backlog;
    }
    finish_task(task);
    free(task);
    return hipErrorOutOfMemory;
}

static bool is_pending(const struct rh_backlog *backlog, uint64_t count)
{
    return backlog && backlog->done < count;
}

static void note_launch(struct rh_gpu_replay *replay, struct rh_backlog *backlog)
{
    replay->count = 0;
    replay->is_heir = false;
    if (replay->backlog == backlog)
        return;
    if (replay->backlog)
        rh_backlog_release(replay->backlog);
    (replay->backlog = backlog)->references++;
}

static bool must_put_off(const struct rh_gpu_queue *queue, const struct rh_command *command,
                         const struct rh_gpu_point *awaited)
{
    const struct rh_gpu_replay *replay = (const struct rh_gpu_replay *)command->replay;
    if (command->kind == RH_COMMAND_REPLAY)
        return is_pending(replay->backlog, replay->count) || (replay->is_heir && replay->backlog != &queue->backlog);
    if (awaited)
        return is_pending(awaited->backlog, awaited->count);
    return needs_host(command) &&
           (command->kind != RH_COMMAND_LAUNCH ||
            rh_gpu_place(program_of(command), RH_NEED_LAUNCHABLE_NOW, &(struct rh_gpu_place){0}));
}

hipError_t rh_nvidia_submit(struct rh_queue *handle, const struct rh_command *command)
{
    struct rh_gpu_queue *queue = queue_of(handle);
    hipError_t err = queue->gpu->fault;
    if (err)
        return err;
    struct rh_gpu_point *point = command->kind == RH_COMMAND_WAIT ? rh_gpu_hold_point(command->marker) : NULL;
    if (!rh_backlog_is_empty(&queue->backlog) || must_put_off(queue, command, point)) {
        err = put_off(queue, command, point);
    } else if (command->kind != RH_COMMAND_RECORD || !(err = rh_gpu_move_marker(command->marker, NULL, &point))) {
        if (command->kind == RH_COMMAND_REPLAY)
            note_launch((struct rh_gpu_replay *)command->replay, &queue->backlog);
        err = hand_over(queue, command, point);
    }
    rh_gpu_release_point(point);
    return err;
}

static void free_queue(struct rh_backlog *backlog)
{
    free(backlog);
}

hipError_t rh_nvidia_queue_create(struct rh_hardware *hardware, int priority, struct rh_queue **result)
{
    struct rh_gpu_queue *queue = aligned_alloc(_Alignof(struct rh_gpu_queue), sizeof *queue);
    if (!queue)
        return hipErrorOutOfMemory;
    *queue = (struct rh_gpu_queue){.gpu = rh_gpu_of(hardware)};
    hipError_t err =
        RH_GPU_CALL(queue->gpu, StreamCreateWithPriority, &queue->stream, CU_STREAM_NON_BLOCKING, priority);
    if (err) {
        free(queue);
        return err;
    }
    queue->native.stream = queue->stream;
    rh_backlog_init(&queue->backlog, run_task, free_queue);
    rh_gpu_watch(queue);
    *result = (struct rh_queue *)queue;
    return hipSuccess;
}

void rh_nvidia_queue_destroy(struct rh_queue *handle)
{
    struct rh_gpu_queue *queue = queue_of(handle);
    rh_gpu_unwatch(queue);
    if (queue->native.state)
        rh_gpu_discard_state(queue->gpu, &queue->native);
    if (queue->bell)
        RH_GPU_CALL(queue->gpu, EventDestroy, queue->bell);
    RH_GPU_CALL(queue->gpu, StreamDestroy, queue->stream);
    rh_backlog_close(&queue->backlog);
}
