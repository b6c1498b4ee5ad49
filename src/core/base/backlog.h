/* Work that the host does for a stream, in order. A backlog has a thread while it has tasks, and for a little longer. A
 * program's thread that waits for one which nobody is running runs it itself, which spares both sides a sleep and a
 * wake. */
#ifndef RH_CORE_BASE_BACKLOG_H
#define RH_CORE_BASE_BACKLOG_H

#include <pthread.h>
#include <stdatomic.h>

#include "core/base/command.h"

/* The start of a back end's own struct, from malloc. The backlog frees it. */
struct rh_task {
    struct rh_task *next;
    struct rh_command command;
};

struct rh_backlog {
    void (*destroy)(struct rh_backlog *backlog);
    atomic_int references; /* its owner's, its thread's, and any that were taken */

    pthread_mutex_t lock;
    pthread_cond_t work_came, work_done;
    struct rh_task *first, **last;
    struct rh_task *spent; /* left for the thread that submits, since freeing them here would fight it for the heap */
    _Atomic uint64_t submitted;
    uint64_t stalled_at; /* what `done` was when the backlog last failed to shrink */
    bool has_thread, thread_sleeps, closed;
    bool running;
    pthread_t runner;

    /* The runner's, which takes all that is queued at once so that it seldom needs the lock. */
    _Alignas(64) struct rh_task *batch;
    void (*run)(struct rh_backlog *backlog, struct rh_task *task);
    _Atomic uint64_t done;
    _Atomic uint64_t awaited; /* the least count that a sleeper waits for */
};

void rh_backlog_init(struct rh_backlog *backlog, void (*run)(struct rh_backlog *, struct rh_task *),
                     void (*destroy)(struct rh_backlog *));
/* Gives up the owner's reference. The tasks still run. */
void rh_backlog_close(struct rh_backlog *backlog);
void rh_backlog_release(struct rh_backlog *backlog);

static inline bool rh_backlog_is_empty(const struct rh_backlog *backlog)
{
    return backlog->done == backlog->submitted;
}

/* For one thread at a time. `is_awaited` promises that a wait comes next. Fails if no thread can be started. */
bool rh_backlog_add(struct rh_backlog *backlog, struct rh_task *task, bool is_awaited);

enum rh_waiting {
    RH_WAITING_HELPS,  /* it runs the tasks itself, if nobody is */
    RH_WAITING_SLEEPS, /* it takes no processor time */
};

/* Waits until `count` tasks are done. Fails if the caller is a host function that would be waiting for itself. */
bool rh_backlog_wait(struct rh_backlog *backlog, uint64_t count, enum rh_waiting waiting);

/* Whether the calling thread is in the middle of any backlog's task. */
bool rh_backlog_is_caller(void);

#endif
