/* Workers spin for a moment after a job, since kernels tend to come in runs, and then sleep. One that has slept
 * for a second ends, so that a program whose own threads have all ended does too. Joining and leaving a job take no
 * lock: all workers come at once, and most would be put to sleep by one. */
#include "system/workers.h"

#include <pthread.h>
#include <string.h>

#include "system/futex.h"
#include "system/thread.h"
#include "util/clock.h"
#include "util/macros.h"
#include "util/relax.h"

enum {
    SPIN_NANOSECONDS = 100 * 1000, /* about twice what waking a thread costs in a virtual machine */
    SPINS_PER_CLOCK = 64,
    CHUNKS_PER_RANGE = 64, /* the last chunk is all that one worker can be left with */
    MOST_JOBS = 64,        /* that have helpers at one time */
};

/* A worker counts itself inside before it tries for a seat, so a job that has neither is not in use. */
struct job {
    _Alignas(64) _Atomic int seats; /* for helpers that have not come yet */
    _Atomic uint32_t inside;
    _Atomic bool is_awaited;
    void (*work)(void *context, unsigned worker);
    void *context;
    struct rh_busy_cores cores;
};

static struct {
    struct job jobs[MOST_JOBS];
    _Alignas(64) _Atomic uint64_t taken; /* a bit for each job */
    _Atomic uint32_t postings;
    _Alignas(64) _Atomic unsigned threads, sleepers;
    pthread_mutex_t lock; /* for starting and ending threads */
    bool exists[RH_MAX_WORKERS];
} pool = {.lock = PTHREAD_MUTEX_INITIALIZER};

/* Waits a moment for a counter to change, and says whether it did. */
static bool spin_while(const _Atomic uint32_t *counter, uint32_t value)
{
    for (uint64_t deadline = 0;;) {
        for (int i = 0; i < SPINS_PER_CLOCK; i++) {
            if (atomic_load_explicit(counter, memory_order_acquire) != value)
                return true;
            rh_relax();
        }
        uint64_t now = rh_clock_now();
        if (deadline && now > deadline)
            return false;
        deadline = deadline ? deadline : now + SPIN_NANOSECONDS;
    }
}

/* Returns false if the worker should end. It counts as asleep until then, so that a new job replaces it. */
static bool sleep_until_posted(unsigned number, uint32_t seen)
{
    bool goes_on = true;
    pool.sleepers++;
    if (!rh_futex_wait(&pool.postings, seen)) {
        pthread_mutex_lock(&pool.lock);
        pool.exists[number] = goes_on = pool.postings != seen;
        pool.threads -= !goes_on;
        pthread_mutex_unlock(&pool.lock);
    }
    pool.sleepers--;
    return goes_on;
}

static void join(struct job *job, unsigned number)
{
    if (job->seats <= 0)
        return;
    job->inside++;
    if (job->seats-- > 0) {
        rh_cores_take_own(&job->cores);
        job->work(job->context, number);
        job->seats = 0;
    }
    if (!--job->inside && job->is_awaited)
        rh_futex_wake(&job->inside, 1);
}

static void *help(void *argument)
{
    unsigned number = (unsigned)(uintptr_t)argument;
    for (;;) {
        uint32_t seen = pool.postings;
        for (uint64_t left = pool.taken; left; left &= left - 1)
            join(&pool.jobs[__builtin_ctzll(left)], number);
        if (!spin_while(&pool.postings, seen) && !sleep_until_posted(number, seen))
            return NULL;
    }
}

/* A thread that cannot be started is done without. */
static void start_threads(unsigned wanted)
{
    pthread_mutex_lock(&pool.lock);
    for (uintptr_t number = 1; pool.threads < wanted; number++) {
        if (pool.exists[number])
            continue;
        if (!(pool.exists[number] = rh_thread_start("rosehip-worker", help, (void *)number)))
            break;
        pool.threads++;
    }
    pthread_mutex_unlock(&pool.lock);
}

/* NULL if all are in use. */
static struct job *take_job(void)
{
    for (uint64_t taken = pool.taken; ~taken;)
        if (atomic_compare_exchange_weak(&pool.taken, &taken, taken | (taken + 1)))
            return &pool.jobs[__builtin_ctzll(~taken)];
    return NULL;
}

static void post(struct job *job, unsigned helpers)
{
    memset(&job->cores, 0, sizeof job->cores);
    rh_cores_take_own(&job->cores);
    job->seats = (int)helpers;
    pool.postings++;
    bool some_sleep = pool.sleepers;
    if (some_sleep)
        rh_futex_wake(&pool.postings, (int)helpers);
    if (some_sleep || pool.threads < helpers)
        start_threads(helpers);
}

static void withdraw(struct job *job)
{
    job->seats = 0;
    for (uint32_t inside; (inside = job->inside);)
        if (!spin_while(&job->inside, inside)) {
            job->is_awaited = true;
            rh_futex_wait(&job->inside, inside);
            job->is_awaited = false;
        }
    pool.taken &= ~(UINT64_C(1) << (job - pool.jobs));
}

void rh_workers_run(unsigned most, void (*work)(void *context, unsigned worker), void *context)
{
    unsigned workers = RH_MIN(most, rh_worker_count());
    struct job *job = workers > 1 ? take_job() : NULL;
    if (job) {
        job->work = work;
        job->context = context;
        post(job, workers - 1);
    }
    work(context, 0);
    if (job)
        withdraw(job);
}

void rh_ranges_init(struct rh_ranges *ranges, uint64_t total)
{
    ranges->count = RH_MAX(RH_MIN(RH_MIN(rh_worker_count(), RH_MAX_RANGES), total), 1);
    uint64_t share = total / ranges->count, rest = total % ranges->count, start = 0;
    ranges->chunk = RH_MAX(share / CHUNKS_PER_RANGE, 1);
    for (unsigned i = 0; i < ranges->count; i++) {
        atomic_init(&ranges->ranges[i].next, start);
        ranges->ranges[i].end = start += share + (i < rest);
    }
}

bool rh_ranges_claim(struct rh_ranges *ranges, struct rh_claim *claim)
{
    for (; claim->emptied < ranges->count; claim->emptied++, claim->range++) {
        unsigned i = claim->range % ranges->count;
        uint64_t end = ranges->ranges[i].end;
        if (atomic_load_explicit(&ranges->ranges[i].next, memory_order_relaxed) >= end)
            continue;
        claim->first = atomic_fetch_add_explicit(&ranges->ranges[i].next, ranges->chunk, memory_order_relaxed);
        claim->end = RH_MIN(claim->first + ranges->chunk, end);
        if (claim->first < end)
            return true;
    }
    return false;
}

struct parallel {
    struct rh_ranges ranges;
    void (*body)(void *context, size_t index);
    void *context;
};

static void run_indices(void *context, unsigned worker)
{
    struct parallel *parallel = context;
    for (struct rh_claim claim = {.range = worker}; rh_ranges_claim(&parallel->ranges, &claim);)
        for (uint64_t index = claim.first; index < claim.end; index++)
            parallel->body(parallel->context, index);
}

void rh_workers_each(size_t count, void (*body)(void *context, size_t index), void *context)
{
    struct parallel parallel;
    parallel.body = body;
    parallel.context = context;
    rh_ranges_init(&parallel.ranges, count);
    rh_workers_run(RH_MIN(count, UINT32_MAX), run_indices, &parallel);
}
