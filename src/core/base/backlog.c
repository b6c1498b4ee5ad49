#include "core/base/backlog.h"

#include <errno.h>
#include <stdlib.h>

#include "system/cores.h"
#include "system/stack.h"
#include "system/thread.h"
#include "util/clock.h"
#include "util/log.h"
#include "util/relax.h"

enum {
    SPIN_NANOSECONDS = 30000,       /* about what it costs to sleep and be woken */
    LINGER_NANOSECONDS = 500000000, /* the thread ends after being idle for so long */
    /* Submitting waits while so many tasks are queued, unless they stand still, perhaps for the caller. */
    MAX_BACKLOG = 16384,
    BACKLOG_NANOSECONDS = 20000000,
};

static _Thread_local int depth;

void rh_backlog_init(struct rh_backlog *backlog, void (*run)(struct rh_backlog *, struct rh_task *),
                     void (*destroy)(struct rh_backlog *))
{
    *backlog = (struct rh_backlog){.run = run,
                                   .destroy = destroy,
                                   .references = 1,
                                   .lock = PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP,
                                   .work_came = PTHREAD_COND_INITIALIZER,
                                   .work_done = PTHREAD_COND_INITIALIZER,
                                   .last = &backlog->first,
                                   .stalled_at = UINT64_MAX,
                                   .awaited = UINT64_MAX};
}

static void free_spent(struct rh_backlog *backlog)
{
    for (struct rh_task *task; (task = backlog->spent); free(task))
        backlog->spent = task->next;
}

void rh_backlog_release(struct rh_backlog *backlog)
{
    if (--backlog->references)
        return;
    free_spent(backlog);
    pthread_cond_destroy(&backlog->work_came);
    pthread_cond_destroy(&backlog->work_done);
    pthread_mutex_destroy(&backlog->lock);
    backlog->destroy(backlog);
}

void rh_backlog_close(struct rh_backlog *backlog)
{
    pthread_mutex_lock(&backlog->lock);
    backlog->closed = true;
    pthread_cond_signal(&backlog->work_came);
    pthread_mutex_unlock(&backlog->lock);
    rh_backlog_release(backlog);
}

/* Returns false once `nanoseconds` have passed. */
static bool sleep_for(pthread_cond_t *condition, struct rh_backlog *backlog, uint64_t nanoseconds)
{
    uint64_t end = rh_clock_now() + nanoseconds;
    struct timespec deadline = {(time_t)(end / 1000000000), (long)(end % 1000000000)};
    return pthread_cond_clockwait(condition, &backlog->lock, CLOCK_MONOTONIC, &deadline) != ETIMEDOUT;
}

/* Lets go of the lock, and watches a counter for a moment. */
static void spin_until(struct rh_backlog *backlog, const _Atomic uint64_t *counter, uint64_t count)
{
    if (rh_worker_count() == 1)
        return;
    pthread_mutex_unlock(&backlog->lock);
    for (uint64_t end = rh_clock_now() + SPIN_NANOSECONDS; *counter < count && rh_clock_now() < end;)
        rh_relax();
    pthread_mutex_lock(&backlog->lock);
}

static void wake_sleepers(struct rh_backlog *backlog)
{
    pthread_mutex_lock(&backlog->lock);
    backlog->awaited = UINT64_MAX;
    pthread_mutex_unlock(&backlog->lock);
    pthread_cond_broadcast(&backlog->work_done);
}

static const struct rh_task *next_task(const struct rh_backlog *backlog)
{
    return backlog->batch ? backlog->batch : backlog->first;
}

/* A host function is left to the backlog's own thread, since the program's may hold a lock that it wants. So
 * is a library's routine if the program's thread has a small stack. */
static bool may_take(const struct rh_task *task, bool is_guest)
{
    enum { ROUTINE_STACK = 2 << 20 };
    if (!task || !is_guest)
        return task != NULL;
    return task->command.kind == RH_COMMAND_ROUTINE ? rh_stack_has_room(ROUTINE_STACK)
                                                    : task->command.kind != RH_COMMAND_HOST_CALL;
}

/* With the lock held, and nobody running the backlog. */
static void run_until(struct rh_backlog *backlog, uint64_t count, bool is_guest)
{
    depth++;
    backlog->running = true;
    backlog->runner = pthread_self();
    while (backlog->done < count && may_take(next_task(backlog), is_guest)) {
        if (!backlog->batch) {
            backlog->batch = backlog->first;
            backlog->first = NULL;
            backlog->last = &backlog->first;
        }
        pthread_mutex_unlock(&backlog->lock);
        struct rh_task *first = backlog->batch, *last = first;
        for (struct rh_task *task; backlog->done < count && may_take(task = backlog->batch, is_guest);) {
            backlog->batch = task->next;
            backlog->run(backlog, last = task);
            if (++backlog->done >= backlog->awaited)
                wake_sleepers(backlog);
        }
        pthread_mutex_lock(&backlog->lock);
        last->next = backlog->spent;
        backlog->spent = first;
    }
    backlog->running = false;
    depth--;
}

/* A library's threads do better beside the program's own thread than beside one that has just been woken: by a quarter,
 * for OpenBLAS on 16 cores. So if the program is about to wait for a routine, it gets the chance to run that itself. */
static void give_way(struct rh_backlog *backlog)
{
    const struct rh_task *task = backlog->running ? NULL : next_task(backlog);
    if (task && task->command.kind == RH_COMMAND_ROUTINE)
        spin_until(backlog, &backlog->done, backlog->done + 1);
}

static void *serve(void *context)
{
    struct rh_backlog *backlog = context;
    pthread_mutex_lock(&backlog->lock);
    for (bool wanted = true;
         wanted || (!backlog->running && next_task(backlog)) || backlog->done != backlog->submitted;) {
        if (!backlog->running && next_task(backlog)) {
            run_until(backlog, UINT64_MAX, false);
            spin_until(backlog, &backlog->submitted, backlog->done + 1);
            wanted = true;
        } else if (backlog->closed && !backlog->running) {
            break;
        } else {
            uint64_t submitted = backlog->submitted;
            backlog->thread_sleeps = true;
            wanted = sleep_for(&backlog->work_came, backlog, LINGER_NANOSECONDS) || backlog->submitted != submitted;
            backlog->thread_sleeps = false;
            give_way(backlog);
        }
    }
    free_spent(backlog);
    backlog->has_thread = false;
    pthread_mutex_unlock(&backlog->lock);
    rh_backlog_release(backlog);
    return NULL;
}

static bool ensure_thread(struct rh_backlog *backlog)
{
    if (backlog->has_thread)
        return true;
    backlog->references++;
    if (!(backlog->has_thread = rh_thread_start("rosehip-stream", serve, backlog)))
        backlog->references--;
    return backlog->has_thread;
}

/* Whether the thread must be signalled for the work to go on. */
static bool needs_waking(struct rh_backlog *backlog)
{
    if (!backlog->thread_sleeps || backlog->running || !next_task(backlog))
        return false;
    backlog->thread_sleeps = false;
    return true;
}

static void sleep_until(struct rh_backlog *backlog, uint64_t count, uint64_t nanoseconds)
{
    backlog->awaited = RH_MIN(backlog->awaited, count);
    if (backlog->done >= count)
        return;
    if (nanoseconds)
        sleep_for(&backlog->work_done, backlog, nanoseconds);
    else
        pthread_cond_wait(&backlog->work_done, &backlog->lock);
}

static void limit_length(struct rh_backlog *backlog)
{
    if (backlog->submitted % 256 || backlog->submitted - backlog->done < MAX_BACKLOG ||
        backlog->done == backlog->stalled_at)
        return;
    uint64_t before = backlog->done;
    sleep_until(backlog, backlog->submitted - MAX_BACKLOG / 2, BACKLOG_NANOSECONDS);
    if (backlog->done == before)
        backlog->stalled_at = before;
}

bool rh_backlog_add(struct rh_backlog *backlog, struct rh_task *task, bool is_awaited)
{
    pthread_mutex_lock(&backlog->lock);
    if (!ensure_thread(backlog)) {
        pthread_mutex_unlock(&backlog->lock);
        return false;
    }
    task->next = NULL;
    *backlog->last = task;
    backlog->last = &task->next;
    backlog->submitted++;
    struct rh_task *spent = backlog->spent;
    if (spent)
        backlog->spent = spent->next;
    bool wake = !is_awaited && needs_waking(backlog);
    if (!wake && !is_awaited)
        limit_length(backlog);
    pthread_mutex_unlock(&backlog->lock);
    if (wake)
        pthread_cond_signal(&backlog->work_came);
    free(spent);
    return true;
}

bool rh_backlog_wait(struct rh_backlog *backlog, uint64_t count, enum rh_waiting waiting)
{
    if (backlog->done >= count)
        return true;
    pthread_mutex_lock(&backlog->lock);
    bool possible = !backlog->running || !pthread_equal(backlog->runner, pthread_self());
    if (waiting == RH_WAITING_HELPS && !backlog->running)
        run_until(backlog, count, true);
    if (needs_waking(backlog))
        pthread_cond_signal(&backlog->work_came);
    if (possible && backlog->done < count)
        spin_until(backlog, &backlog->done, count);
    while (possible && backlog->done < count)
        sleep_until(backlog, count, 0);
    pthread_mutex_unlock(&backlog->lock);
    if (!possible)
        rh_log_error("a stream's callback cannot wait for that stream");
    return possible;
}

bool rh_backlog_is_caller(void)
{
    return depth;
}
