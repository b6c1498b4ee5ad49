/* Decides whether some threads can never go on. They cannot if each has made a whole idle trip since the moment by
 * which all had begun their streaks, and nobody else can write what they read: the first write after that moment would
 * have to come from a trip like the one that wrote nothing. These are the two waves of Dijkstra, Feijen and van
 * Gasteren's detection of termination. */
#include <hip/hip_runtime_api.h>

#include "check/hangs/state.h"
#include "util/clock.h"

enum {
    LEAST_PAUSE = 5 * 1000 * 1000, /* nanoseconds between a worker's judgements */
    PAUSE_FACTOR = 20,             /* times as long as one took */
    /* Blocks are kept from starting for so long while it is not known whether the host will end the others' wait. */
    HOLD_NANOSECONDS = 2000 * 1000 * 1000,
};

static struct rh_hang_process *const process = &rh_hang_process;

/* Of several proofs. */
struct span {
    uint64_t since, until;
    enum rh_reach reach;
};

static const struct span empty_span = {0, UINT64_MAX, RH_REACH_BLOCK};

#define EACH_WORKER(worker, work)                                                                                      \
    for (const struct rh_hang_worker *worker = (work) ? (work)->workers : NULL; worker; worker = worker->next)         \
        if (!worker->has_left)

#define EACH_STREAM(stream) for (const struct rh_hang_stream *stream = process->streams; stream; stream = stream->next)

static void include(struct span *span, const struct rh_hang_work *work)
{
    bool any = false;
    span->since = RH_MAX(span->since, work->stirred);
    EACH_WORKER (worker, work) {
        span->since = RH_MAX(span->since, worker->proof.since);
        span->until = RH_MIN(span->until, worker->proof.until);
        span->reach = RH_MAX(span->reach, worker->proof.footprint.reach);
        any = true;
    }
    span->until = any ? span->until : 0;
}

static bool is_still(struct span span)
{
    return span.until > span.since;
}

static bool reads_tallies(const struct rh_hang_work *reader, const struct rh_hang_work *writer)
{
    EACH_WORKER (a, reader)
        EACH_WORKER (b, writer)
            if (rh_addresses_may_meet(&b->proof.footprint.tallies, &a->proof.footprint.reads))
                return true;
    return false;
}

static void fail_device(const struct rh_hang_work *work)
{
    atomic_compare_exchange_strong(work->stream->fault, &(int){hipSuccess}, hipErrorLaunchTimeOut);
}

void rh_hang_fail(const struct rh_hang_work *work)
{
    rh_check_flush();
    fail_device(work);
}

/* A block runs on one thread, so it needs no second wave. */
static bool judge_blocks(const struct rh_hang_worker *worker)
{
    const struct rh_footprint *footprint = &worker->proof.footprint;
    const struct rh_hang_block *first = NULL;
    for (const struct rh_hang_block *block = worker->blocks; block && worker->is_watching; block = block->next)
        if (block->is_live && block->reach == RH_REACH_BLOCK && (!first || block->number < first->number))
            first = block;
    if (!first || rh_addresses_may_meet(&footprint->tallies, &footprint->reads))
        return false;
    rh_hang_blame_block(first);
    return true;
}

/* Whether each stream is empty, in a command that has workers, or waiting for another. */
static bool survey_streams(struct span *span)
{
    EACH_STREAM (stream) {
        if (stream->work && !*stream->fault)
            include(span, stream->work);
        else if (stream->wait ? !rh_hang_is_pending(stream->wait) : !rh_backlog_is_empty(stream->backlog))
            return false;
    }
    return true;
}

/* Returns the tick since which the host has done nothing, and never can unless a stream goes on. */
static uint64_t host_is_still_since(void)
{
    static uint64_t fingerprint, since;
    uint64_t now = rh_hang_host_fingerprint();
    if (!now || now != fingerprint)
        since = rh_hang_tick();
    fingerprint = now;
    return since;
}

static bool can_be_woken(const struct rh_hang_work *work)
{
    EACH_STREAM (stream)
        if (reads_tallies(work, stream->work))
            return true;
    EACH_WORKER (worker, work)
        if (rh_hang_is_exposed(&worker->proof.footprint.reads))
            return true;
    return false;
}

/* A stream counts a command as done just after it has last taken the lock. The first survey shows that none is at that
 * point, so nothing can change during the second. */
static bool is_process_stuck(void)
{
    struct span span = empty_span;
    span.since = process->stirred;
    if (!survey_streams(&span) || !is_still(span))
        return false;
    uint64_t host = host_is_still_since();
    span.since = RH_MAX(span.since, host);
    if (!survey_streams(&span) || !is_still(span))
        return false;
    EACH_STREAM (stream)
        if (stream->work && can_be_woken(stream->work))
            return false;
    return true;
}

static void make_room(struct rh_hang_work *work)
{
    if (atomic_exchange(&work->capacity, UINT64_MAX) != UINT64_MAX)
        work->stirred = rh_hang_tick();
}

void rh_hang_make_room(struct rh_hang_work *work)
{
    pthread_mutex_lock(&process->lock);
    make_room(work);
    pthread_mutex_unlock(&process->lock);
}

/* The reports are printed before any wait returns, since the program may then end at once. */
static void judge(const struct rh_hang_worker *worker, uint64_t now)
{
    struct rh_hang_work *work = worker->work;
    struct span span = empty_span;
    include(&span, work);
    if (judge_blocks(worker)) {
        rh_hang_fail(work);
    } else if (!is_still(span)) {
        work->held_since = 0;
    } else if (span.reach <= RH_REACH_LAUNCH && !reads_tallies(work, work)) {
        rh_hang_blame_work(work, RH_REACH_LAUNCH);
        rh_hang_fail(work);
    } else if (is_process_stuck()) {
        EACH_STREAM (stream)
            if (stream->work)
                rh_hang_blame_work(stream->work, RH_REACH_PROCESS);
        EACH_STREAM (stream)
            if (stream->work)
                rh_hang_fail(stream->work);
    } else if (!work->held_since) {
        work->held_since = now;
    } else if (now - work->held_since > HOLD_NANOSECONDS) {
        make_room(work);
    }
}

static void clear(struct rh_footprint *footprint)
{
    rh_addresses_clear(&footprint->reads);
    rh_addresses_clear(&footprint->tallies);
    footprint->reach = RH_REACH_BLOCK;
}

void rh_hang_end_period(struct rh_hang_worker *worker)
{
    struct rh_proof *proof = &worker->proof;
    pthread_mutex_lock(&process->lock);
    struct rh_footprint old = proof->footprint;
    proof->footprint = worker->footprint;
    proof->until = worker->period_start;
    proof->since = proof->since ? proof->since : rh_hang_tick();
    uint64_t now = rh_clock_now();
    if (proof->until > proof->since && now >= worker->next_judgement && !*worker->work->stream->fault) {
        judge(worker, now);
        uint64_t taken = rh_clock_now() - now;
        worker->next_judgement = now + RH_MAX(LEAST_PAUSE, PAUSE_FACTOR * taken);
    }
    pthread_mutex_unlock(&process->lock);
    worker->footprint = old;
    clear(&worker->footprint);
}

void rh_hang_withdraw_proof(struct rh_hang_worker *worker)
{
    clear(&worker->footprint);
    if (!worker->proof.since)
        return;
    pthread_mutex_lock(&process->lock);
    worker->proof.since = worker->proof.until = 0;
    pthread_mutex_unlock(&process->lock);
}
