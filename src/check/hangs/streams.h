/* The search for deadlocks, as the CPU's queues see it. docs/hangs.md says what it finds, and docs/internals/cpu.md
 * why that is sound. */
#ifndef RH_CHECK_HANGS_STREAMS_H
#define RH_CHECK_HANGS_STREAMS_H

#include "check/hangs/blocks.h"
#include "core/base/backlog.h"

/* What a report says of a command. */
struct rh_hang_origin {
    const struct rh_check_kernel *kernel; /* a launch's */
    size_t static_shared;
    struct rh_check_place *place; /* where it was submitted; NULL if it had nothing to wait for */
};

/* The back end fills in the first three. */
struct rh_hang_stream {
    struct rh_backlog *backlog;
    _Atomic int *fault; /* its device's, which a deadlock sets */
    struct rh_hang_origin (*origin_of)(const struct rh_task *task);
    struct rh_hang_work *work;
    const struct rh_hang_wait *wait;
    struct rh_hang_stream *next, **link;
};

void rh_hang_open_stream(struct rh_hang_stream *stream);
void rh_hang_close_stream(struct rh_hang_stream *stream);
/* For a command that is being submitted. */
struct rh_check_place *rh_hang_place_of(const struct rh_hang_stream *stream, const struct rh_command *command,
                                        bool may_wait);

/* rh_backlog_wait(), for a stream that waits for another, or with NULL for a thread of the program. */
bool rh_hang_await(struct rh_hang_stream *waiter, struct rh_backlog *backlog, uint64_t count, enum rh_waiting waiting);

/* Around the work of any command but those on markers. The first fails if memory ran out. It sets the stream's `work`
 * for a checked launch and for a wait for a value. */
bool rh_hang_begin(struct rh_hang_stream *stream, const struct rh_task *task, const struct rh_check_run *run);
void rh_hang_end(struct rh_hang_stream *stream, const struct rh_task *task);
/* rh_value_holds() of what is there now, for the stream's wait. */
bool rh_hang_value_holds(struct rh_hang_work *work);

#endif
