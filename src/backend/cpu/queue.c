/* Queues and markers. All of a queue's commands are tasks of its backlog. */
#include <stdlib.h>

#include "backend/cpu/cpu.h"
#include "core/base/backlog.h"
#include "util/clock.h"

/* The moment at which a queue has done its first `count` commands. */
struct point {
    atomic_int references;
    struct queue *queue;
    uint64_t count;
    uint64_t time;                 /* once it is reached */
    struct rh_check_clock clock[]; /* likewise, if the checker is on */
};

struct marker {
    pthread_mutex_t lock;
    struct point *point;
    enum rh_waiting waiting;
};

/* Followed by its ticket, and its command's baggage. */
struct task {
    struct rh_task base;
    struct point *point;
    struct rh_check_ticket *ticket; /* NULL unless the checker is on */
    struct rh_check_place *place;   /* for the report of a deadlock; may be NULL */
};

struct queue {
    struct rh_backlog backlog; /* each point has a reference */
    struct rh_cpu_device *device;
    unsigned most_workers; /* for a kernel; 0 for all */
    struct rh_check_stream check;
    struct rh_hang_stream hangs;
};

static void release_point(struct point *point)
{
    if (!point || --point->references)
        return;
    rh_backlog_release(&point->queue->backlog);
    free(point);
}

static struct point *hold_point(struct rh_marker *handle)
{
    struct marker *marker = (struct marker *)handle;
    pthread_mutex_lock(&marker->lock);
    struct point *point = marker->point;
    if (point)
        point->references++;
    pthread_mutex_unlock(&marker->lock);
    return point;
}

/* After a record, or a wait for one. */
static void pass_clock(struct queue *queue, const struct task *task)
{
    rh_check_follow(&queue->check.clock,
                    task->base.command.kind == RH_COMMAND_WAIT ? task->point->clock : &task->ticket->host);
    if (task->base.command.kind == RH_COMMAND_RECORD)
        *task->point->clock = queue->check.clock;
}

/* `waiter` is NULL for a thread of the program. */
static bool await(struct queue *waiter, struct queue *queue, uint64_t count, enum rh_waiting waiting)
{
    return rh_hangs_are_sought() ? rh_hang_await(waiter ? &waiter->hangs : NULL, &queue->backlog, count, waiting)
                                 : rh_backlog_wait(&queue->backlog, count, waiting);
}

static void run_task(struct rh_backlog *backlog, struct rh_task *base)
{
    struct queue *queue = (struct queue *)backlog;
    struct task *task = (struct task *)base;
    if (base->command.kind == RH_COMMAND_RECORD)
        task->point->time = rh_clock_now();
    else if (base->command.kind == RH_COMMAND_WAIT)
        await(queue, task->point->queue, task->point->count, RH_WAITING_SLEEPS);
    else
        rh_cpu_execute(queue->device, base, queue->most_workers, task->ticket,
                       rh_hangs_are_sought() ? &queue->hangs : NULL);
    if (task->ticket && task->point)
        pass_clock(queue, task);
    release_point(task->point);
}

static hipError_t reach(struct queue *queue, uint64_t count, bool block, enum rh_waiting waiting,
                        const struct rh_check_clock *clock)
{
    if (!block && queue->backlog.done < count)
        return hipErrorNotReady;
    if (!await(NULL, queue, count, waiting))
        return hipErrorIllegalState;
    if (rh_check_kinds)
        rh_check_follow(NULL, clock);
    return queue->device->fault;
}

hipError_t rh_cpu_queue_wait(struct rh_queue *handle, bool block)
{
    struct queue *queue = (struct queue *)handle;
    return reach(queue, queue->backlog.submitted, block, RH_WAITING_HELPS, &queue->check.clock);
}

static void free_queue(struct rh_backlog *backlog)
{
    if (rh_hangs_are_sought())
        rh_hang_close_stream(&((struct queue *)backlog)->hangs);
    free(backlog);
}

static struct rh_hang_origin origin_of(const struct rh_task *task)
{
    struct rh_hang_origin origin = {.place = ((const struct task *)task)->place};
    if (task->command.kind == RH_COMMAND_LAUNCH) {
        const struct rh_cpu_program *program = (const struct rh_cpu_program *)task->command.launch.program;
        origin.kernel = program->check;
        origin.static_shared = program->static_shared;
    }
    return origin;
}

hipError_t rh_cpu_queue_create(struct rh_hardware *hardware, int priority, struct rh_queue **result)
{
    (void)priority; /* every queue that has work runs at once */
    struct queue *queue = aligned_alloc(_Alignof(struct queue), sizeof *queue);
    if (!queue)
        return hipErrorOutOfMemory;
    *queue = (struct queue){.device = (struct rh_cpu_device *)hardware};
    rh_backlog_init(&queue->backlog, run_task, free_queue);
    if (rh_check_kinds)
        rh_check_stream_init(&queue->check);
    queue->hangs = (struct rh_hang_stream){&queue->backlog, &queue->device->fault, .origin_of = origin_of};
    if (rh_hangs_are_sought())
        rh_hang_open_stream(&queue->hangs);
    *result = (struct rh_queue *)queue;
    return hipSuccess;
}

void rh_cpu_queue_limit(struct rh_queue *handle, const uint32_t *mask, unsigned multiprocessors)
{
    (void)mask;
    ((struct queue *)handle)->most_workers = multiprocessors;
}

void rh_cpu_queue_destroy(struct rh_queue *handle)
{
    rh_backlog_close(&((struct queue *)handle)->backlog);
}

static struct task *create_task(struct queue *queue, const struct rh_command *command, struct point *point)
{
    size_t ticket_size = rh_check_kinds ? sizeof(struct rh_check_ticket) : 0;
    struct task *task = malloc(sizeof *task + ticket_size + rh_command_baggage(command));
    if (!task)
        return NULL;
    *task = (struct task){.base.command = *command, .point = point};
    if (point)
        point->references++;
    if (ticket_size)
        rh_check_ticket_init(task->ticket = (struct rh_check_ticket *)(task + 1), &queue->check, command);
    if (rh_hangs_are_sought())
        task->place = rh_hang_place_of(&queue->hangs, command, rh_cpu_may_wait(command));
    rh_command_take_along(&task->base.command, (char *)(task + 1) + ticket_size);
    return task;
}

static bool is_reached(const struct point *point)
{
    return point->queue->backlog.done >= point->count;
}

/* The checker has the caller do at once whatever needs nobody else, so that the device is idle, and its memory closed,
 * when the program goes on. */
static bool runs_at_once(const struct queue *queue, const struct rh_command *command, const struct point *point)
{
    return rh_check_kinds && rh_backlog_is_empty(&queue->backlog) && !rh_cpu_may_wait(command) &&
           (command->kind != RH_COMMAND_WAIT || is_reached(point));
}

static hipError_t append(struct queue *queue, const struct rh_command *command, struct point *point)
{
    struct task *task = create_task(queue, command, point);
    if (!task)
        return hipErrorOutOfMemory;
    bool at_once = runs_at_once(queue, command, point);
    if (!rh_backlog_add(&queue->backlog, &task->base, command->awaited || at_once)) {
        release_point(point);
        free(task);
        return hipErrorOutOfMemory;
    }
    if (at_once)
        await(NULL, queue, queue->backlog.submitted, RH_WAITING_HELPS);
    return hipSuccess;
}

/* A record in an idle queue, and a wait for what has happened, need no task, except to pass on the checker's
 * clocks. */
static hipError_t record(struct queue *queue, const struct rh_command *command)
{
    struct point *point = malloc(sizeof *point + (rh_check_kinds ? sizeof *point->clock : 0));
    if (!point)
        return hipErrorOutOfMemory;
    bool busy = command->in_turn || !rh_backlog_is_empty(&queue->backlog) || rh_check_kinds;
    *point = (struct point){1, queue, queue->backlog.submitted + busy, busy ? 0 : rh_clock_now()};
    queue->backlog.references++;
    hipError_t err = busy ? append(queue, command, point) : hipSuccess;
    if (!err) {
        struct marker *marker = (struct marker *)command->marker;
        pthread_mutex_lock(&marker->lock);
        struct point *previous = marker->point;
        marker->point = point;
        point = previous;
        pthread_mutex_unlock(&marker->lock);
    }
    release_point(point);
    return err;
}

static hipError_t follow(struct queue *queue, const struct rh_command *command)
{
    struct point *point = hold_point(command->marker);
    bool pending = point && point->queue != queue && (!is_reached(point) || rh_check_kinds);
    hipError_t err = pending ? append(queue, command, point) : hipSuccess;
    release_point(point);
    return err;
}

hipError_t rh_cpu_submit(struct rh_queue *handle, const struct rh_command *command)
{
    struct queue *queue = (struct queue *)handle;
    hipError_t fault = queue->device->fault;
    if (fault)
        return fault;
    if (command->kind == RH_COMMAND_RECORD)
        return record(queue, command);
    return command->kind == RH_COMMAND_WAIT ? follow(queue, command) : append(queue, command, NULL);
}

hipError_t rh_cpu_marker_create(struct rh_hardware *hardware, unsigned flags, struct rh_marker **result)
{
    (void)hardware;
    struct marker *marker = malloc(sizeof *marker);
    if (!marker)
        return hipErrorOutOfMemory;
    *marker = (struct marker){.lock = PTHREAD_MUTEX_INITIALIZER,
                              .waiting = flags & hipEventBlockingSync ? RH_WAITING_SLEEPS : RH_WAITING_HELPS};
    *result = (struct rh_marker *)marker;
    return hipSuccess;
}

void rh_cpu_marker_destroy(struct rh_marker *handle)
{
    struct marker *marker = (struct marker *)handle;
    release_point(marker->point);
    pthread_mutex_destroy(&marker->lock);
    free(marker);
}

hipError_t rh_cpu_marker_wait(struct rh_marker *marker, bool block)
{
    struct point *point = hold_point(marker);
    hipError_t err =
        point ? reach(point->queue, point->count, block, ((struct marker *)marker)->waiting, point->clock) : hipSuccess;
    release_point(point);
    return err;
}

hipError_t rh_cpu_marker_elapsed(struct rh_marker *start, struct rh_marker *end, float *milliseconds)
{
    struct point *first = hold_point(start), *last = hold_point(end);
    bool recorded = first && last;
    if (recorded)
        *milliseconds = (float)((double)(int64_t)(last->time - first->time) / 1e6);
    release_point(first);
    release_point(last);
    return recorded ? hipSuccess : hipErrorInvalidHandle;
}
