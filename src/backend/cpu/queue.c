/* Queues and markers. Each queue has a thread while it has work, and for a little longer. A program's thread that
 * waits for a queue which nobody is running runs it itself, which spares both sides a sleep and a wake. */
#include <errno.h>
#include <pthread.h>
#include <stdlib.h>

#include "backend/cpu/cpu.h"
#include "util/clock.h"
#include "util/log.h"
#include "util/relax.h"
#include "util/thread.h"
#include "util/workers.h"

enum {
    SPIN_NANOSECONDS = 30000,       /* about what it costs to sleep and be woken */
    LINGER_NANOSECONDS = 500000000, /* a queue's thread ends after being idle for so long */
    /* Submitting waits while so many commands are queued, unless the queue stands still, perhaps for the caller. */
    MAX_BACKLOG = 16384,
    BACKLOG_NANOSECONDS = 20000000,
};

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
};

/* Followed by its ticket, and a launch's arguments or an eager copy's source. */
struct task {
    struct task *next;
    struct point *point;
    struct rh_check_ticket *ticket; /* NULL unless the checker is on */
    struct rh_command command;
};

struct queue {
    struct rh_cpu_device *device;
    unsigned most_workers; /* for a kernel; 0 for all */
    atomic_int references; /* the core's, its thread's and its points' */

    pthread_mutex_t lock;
    pthread_cond_t work_came, work_done;
    struct task *first, **last;
    _Atomic uint64_t submitted;
    uint64_t stalled_at; /* what `done` was when the backlog last failed to shrink */
    bool has_thread, thread_sleeps, destroyed;
    bool running;
    pthread_t runner;

    /* The runner's, which takes all that is queued at once so that it seldom needs the lock. */
    _Alignas(64) struct task *batch;
    _Atomic uint64_t done;
    _Atomic uint64_t awaited; /* the least count that a sleeper waits for */
    struct rh_check_stream check;
};

static void release_queue(struct queue *queue)
{
    if (--queue->references)
        return;
    pthread_cond_destroy(&queue->work_came);
    pthread_cond_destroy(&queue->work_done);
    pthread_mutex_destroy(&queue->lock);
    free(queue);
}

static void release_point(struct point *point)
{
    if (!point || --point->references)
        return;
    release_queue(point->queue);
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

/* Returns false once `nanoseconds` have passed. */
static bool sleep_for(pthread_cond_t *condition, struct queue *queue, uint64_t nanoseconds)
{
    uint64_t end = rh_clock_now() + nanoseconds;
    struct timespec deadline = {(time_t)(end / 1000000000), (long)(end % 1000000000)};
    return pthread_cond_clockwait(condition, &queue->lock, CLOCK_MONOTONIC, &deadline) != ETIMEDOUT;
}

/* Lets go of the lock, and watches a counter for a moment. */
static void spin_until(struct queue *queue, const _Atomic uint64_t *counter, uint64_t count)
{
    if (rh_worker_count() == 1)
        return;
    pthread_mutex_unlock(&queue->lock);
    for (uint64_t end = rh_clock_now() + SPIN_NANOSECONDS; *counter < count && rh_clock_now() < end;)
        rh_relax();
    pthread_mutex_lock(&queue->lock);
}

static bool wait_until(struct queue *queue, uint64_t count, bool may_run);

/* After a record, or a wait for one. */
static void pass_clock(struct queue *queue, const struct task *task)
{
    rh_check_follow(&queue->check.clock,
                    task->command.kind == RH_COMMAND_WAIT ? task->point->clock : &task->ticket->host);
    if (task->command.kind == RH_COMMAND_RECORD)
        *task->point->clock = queue->check.clock;
}

static void run_task(struct queue *queue, struct task *task)
{
    if (task->command.kind == RH_COMMAND_RECORD)
        task->point->time = rh_clock_now();
    else if (task->command.kind == RH_COMMAND_WAIT)
        wait_until(task->point->queue, task->point->count, false);
    else
        rh_cpu_execute(queue->device, &task->command, queue->most_workers, task->ticket);
    if (task->ticket && task->point)
        pass_clock(queue, task);
    release_point(task->point);
    free(task);
}

static void wake_sleepers(struct queue *queue)
{
    pthread_mutex_lock(&queue->lock);
    queue->awaited = UINT64_MAX;
    pthread_mutex_unlock(&queue->lock);
    pthread_cond_broadcast(&queue->work_done);
}

static const struct task *next_task(const struct queue *queue)
{
    return queue->batch ? queue->batch : queue->first;
}

/* A host function is left to the queue's own thread, since the program's may hold a lock that it wants. */
static bool may_take(const struct task *task, bool is_guest)
{
    return task && !(is_guest && task->command.kind == RH_COMMAND_HOST_CALL);
}

/* With the lock held, and nobody running the queue. */
static void run_until(struct queue *queue, uint64_t count, bool is_guest)
{
    queue->running = true;
    queue->runner = pthread_self();
    while (queue->done < count && may_take(next_task(queue), is_guest)) {
        if (!queue->batch) {
            queue->batch = queue->first;
            queue->first = NULL;
            queue->last = &queue->first;
        }
        pthread_mutex_unlock(&queue->lock);
        for (struct task *task; queue->done < count && may_take(task = queue->batch, is_guest);) {
            queue->batch = task->next;
            run_task(queue, task);
            if (++queue->done >= queue->awaited)
                wake_sleepers(queue);
        }
        pthread_mutex_lock(&queue->lock);
    }
    queue->running = false;
}

static void *serve(void *context)
{
    struct queue *queue = context;
    pthread_mutex_lock(&queue->lock);
    for (bool wanted = true; wanted || (!queue->running && next_task(queue)) || queue->done != queue->submitted;) {
        if (!queue->running && next_task(queue)) {
            run_until(queue, UINT64_MAX, false);
            spin_until(queue, &queue->submitted, queue->done + 1);
            wanted = true;
        } else if (queue->destroyed && !queue->running) {
            break;
        } else {
            uint64_t submitted = queue->submitted;
            queue->thread_sleeps = true;
            wanted = sleep_for(&queue->work_came, queue, LINGER_NANOSECONDS) || queue->submitted != submitted;
            queue->thread_sleeps = false;
        }
    }
    queue->has_thread = false;
    pthread_mutex_unlock(&queue->lock);
    release_queue(queue);
    return NULL;
}

static bool ensure_thread(struct queue *queue)
{
    if (queue->has_thread)
        return true;
    queue->references++;
    if (!(queue->has_thread = rh_thread_start("rosehip-stream", serve, queue)))
        queue->references--;
    return queue->has_thread;
}

/* Whether the thread must be signalled for the queue to go on. */
static bool needs_waking(struct queue *queue)
{
    if (!queue->thread_sleeps || queue->running || !next_task(queue))
        return false;
    queue->thread_sleeps = false;
    return true;
}

static void sleep_until(struct queue *queue, uint64_t count, uint64_t nanoseconds)
{
    queue->awaited = RH_MIN(queue->awaited, count);
    if (queue->done >= count)
        return;
    if (nanoseconds)
        sleep_for(&queue->work_done, queue, nanoseconds);
    else
        pthread_cond_wait(&queue->work_done, &queue->lock);
}

/* Returns false if the caller is a host function that would be waiting for itself. */
static bool wait_until(struct queue *queue, uint64_t count, bool may_run)
{
    if (queue->done >= count)
        return true;
    pthread_mutex_lock(&queue->lock);
    bool possible = !queue->running || !pthread_equal(queue->runner, pthread_self());
    if (may_run && !queue->running)
        run_until(queue, count, true);
    if (needs_waking(queue))
        pthread_cond_signal(&queue->work_came);
    if (possible && queue->done < count)
        spin_until(queue, &queue->done, count);
    while (possible && queue->done < count)
        sleep_until(queue, count, 0);
    pthread_mutex_unlock(&queue->lock);
    return possible;
}

static hipError_t reach(struct queue *queue, uint64_t count, bool block, const struct rh_check_clock *clock)
{
    if (!block && queue->done < count)
        return hipErrorNotReady;
    if (wait_until(queue, count, true)) {
        if (rh_check_kinds)
            rh_check_follow(NULL, clock);
        return queue->device->fault;
    }
    rh_log_error("a stream's callback cannot wait for that stream");
    return hipErrorIllegalState;
}

hipError_t rh_cpu_queue_wait(struct rh_queue *handle, bool block)
{
    struct queue *queue = (struct queue *)handle;
    return reach(queue, queue->submitted, block, &queue->check.clock);
}

hipError_t rh_cpu_queue_create(struct rh_hardware *hardware, int priority, struct rh_queue **result)
{
    (void)priority; /* every queue that has work runs at once */
    struct queue *queue = aligned_alloc(_Alignof(struct queue), sizeof *queue);
    if (!queue)
        return hipErrorOutOfMemory;
    *queue = (struct queue){.device = (struct rh_cpu_device *)hardware,
                            .references = 1,
                            .lock = PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP,
                            .work_came = PTHREAD_COND_INITIALIZER,
                            .work_done = PTHREAD_COND_INITIALIZER,
                            .last = &queue->first,
                            .stalled_at = UINT64_MAX,
                            .awaited = UINT64_MAX};
    if (rh_check_kinds)
        rh_check_stream_init(&queue->check);
    *result = (struct rh_queue *)queue;
    return hipSuccess;
}

void rh_cpu_queue_limit(struct rh_queue *handle, unsigned multiprocessors)
{
    ((struct queue *)handle)->most_workers = multiprocessors;
}

void rh_cpu_queue_destroy(struct rh_queue *handle)
{
    struct queue *queue = (struct queue *)handle;
    pthread_mutex_lock(&queue->lock);
    queue->destroyed = true;
    pthread_cond_signal(&queue->work_came);
    pthread_mutex_unlock(&queue->lock);
    release_queue(queue);
}

static void take_source_along(struct rh_copy *copy, void *room)
{
    struct rh_copy staging = *copy;
    staging.to = (struct rh_region){
        .address = room, .row_pitch = copy->extent.width, .slice_pitch = copy->extent.width * copy->extent.height};
    rh_cpu_copy(&staging);
    copy->from = staging.to;
}

static struct task *create_task(struct queue *queue, const struct rh_command *command)
{
    size_t size = 0, alignment = 1;
    if (command->kind == RH_COMMAND_LAUNCH) {
        size = command->launch.argument_size;
        alignment = command->launch.argument_alignment;
    } else if (command->kind == RH_COMMAND_COPY && command->copy.eager) {
        size = command->copy.extent.width * command->copy.extent.height * command->copy.extent.depth;
    }
    size_t ticket_size = rh_check_kinds ? sizeof(struct rh_check_ticket) : 0;
    struct task *task = malloc(sizeof *task + ticket_size + size + alignment - 1);
    if (!task)
        return NULL;
    *task = (struct task){.command = *command};
    if (ticket_size)
        rh_check_ticket_init(task->ticket = (struct rh_check_ticket *)(task + 1), &queue->check, command);
    void *room = (void *)rh_align_up((uintptr_t)(task + 1) + ticket_size, alignment);
    if (command->kind == RH_COMMAND_LAUNCH)
        task->command.launch.arguments = memcpy(room, command->launch.arguments, size);
    else if (size)
        take_source_along(&task->command.copy, room);
    return task;
}

static void limit_backlog(struct queue *queue)
{
    if (queue->submitted % 256 || queue->submitted - queue->done < MAX_BACKLOG || queue->done == queue->stalled_at)
        return;
    uint64_t before = queue->done;
    sleep_until(queue, queue->submitted - MAX_BACKLOG / 2, BACKLOG_NANOSECONDS);
    if (queue->done == before)
        queue->stalled_at = before;
}

/* The checker has the caller do at once whatever needs nobody else, so that the device is idle, and its memory closed,
 * when the program goes on. */
static bool runs_at_once(const struct queue *queue, const struct rh_command *command, const struct point *point)
{
    return rh_check_kinds && queue->done == queue->submitted && !rh_cpu_may_wait(command) &&
           (command->kind != RH_COMMAND_WAIT || point->queue->done >= point->count);
}

static hipError_t append(struct queue *queue, const struct rh_command *command, struct point *point)
{
    struct task *task = create_task(queue, command);
    if (!task)
        return hipErrorOutOfMemory;
    pthread_mutex_lock(&queue->lock);
    if (!ensure_thread(queue)) {
        pthread_mutex_unlock(&queue->lock);
        free(task);
        return hipErrorOutOfMemory;
    }
    if ((task->point = point))
        point->references++;
    bool at_once = runs_at_once(queue, command, point);
    *queue->last = task;
    queue->last = &task->next;
    queue->submitted++;
    bool wake = !command->awaited && !at_once && needs_waking(queue);
    if (!wake && !command->awaited)
        limit_backlog(queue);
    pthread_mutex_unlock(&queue->lock);
    if (wake)
        pthread_cond_signal(&queue->work_came);
    if (at_once)
        wait_until(queue, queue->submitted, true);
    return hipSuccess;
}

/* A record in an idle queue, and a wait for what has happened, need no task, except to pass on the checker's
 * clocks. */
static hipError_t record(struct queue *queue, const struct rh_command *command)
{
    struct point *point = malloc(sizeof *point + (rh_check_kinds ? sizeof *point->clock : 0));
    if (!point)
        return hipErrorOutOfMemory;
    bool busy = command->in_turn || queue->done != queue->submitted || rh_check_kinds;
    *point = (struct point){1, queue, queue->submitted + busy, busy ? 0 : rh_clock_now()};
    queue->references++;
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
    bool pending = point && point->queue != queue && (point->queue->done < point->count || rh_check_kinds);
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

hipError_t rh_cpu_marker_create(struct rh_hardware *hardware, bool timed, struct rh_marker **result)
{
    (void)hardware, (void)timed;
    struct marker *marker = malloc(sizeof *marker);
    if (!marker)
        return hipErrorOutOfMemory;
    *marker = (struct marker){.lock = PTHREAD_MUTEX_INITIALIZER};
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
    hipError_t err = point ? reach(point->queue, point->count, block, point->clock) : hipSuccess;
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
