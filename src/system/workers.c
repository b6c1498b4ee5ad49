/* Workers spin for a moment after a job, since kernels tend to come in runs, and then sleep. One that has slept
 * for a while ends, so that a program whose own threads have all ended does too. */
#include "system/workers.h"

#include <pthread.h>

#include "system/thread.h"
#include "util/clock.h"
#include "util/macros.h"
#include "util/relax.h"

enum {
    SPIN_NANOSECONDS = 100 * 1000, /* about twice what waking a thread costs in a virtual machine */
    LINGER_SECONDS = 1,
    SPINS_PER_CLOCK = 64,
    CHUNKS_PER_RANGE = 64, /* the last chunk is all that one worker can be left with */
};

struct job {
    struct job *next;
    void (*work)(void *context, unsigned worker);
    void *context;
    unsigned seats;          /* for helpers that have not come yet */
    _Atomic unsigned inside; /* changed under the lock */
};

static struct {
    pthread_mutex_t lock;
    pthread_cond_t posted, left;
    struct job *jobs;
    unsigned threads, sleepers;
    _Alignas(64) _Atomic unsigned postings;
    _Alignas(64) bool exists[RH_MAX_WORKERS];
} pool = {.lock = PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP,
          .posted = PTHREAD_COND_INITIALIZER,
          .left = PTHREAD_COND_INITIALIZER};

/* Waits a moment for a counter to change, and says whether it did. */
static bool spin_while(const _Atomic unsigned *counter, unsigned value)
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

/* Returns false if nothing woke it. */
static bool sleep_a_while(void)
{
    struct timespec deadline;
    clock_gettime(CLOCK_MONOTONIC, &deadline);
    deadline.tv_sec += LINGER_SECONDS;
    pool.sleepers++;
    bool was_woken = !pthread_cond_clockwait(&pool.posted, &pool.lock, CLOCK_MONOTONIC, &deadline);
    pool.sleepers--;
    return was_woken;
}

/* Holds the lock, but for while it waits. NULL if the worker should end. */
static struct job *find_job(void)
{
    for (;;) {
        for (struct job *job = pool.jobs; job; job = job->next)
            if (job->seats)
                return job;
        unsigned seen = atomic_load(&pool.postings);
        pthread_mutex_unlock(&pool.lock);
        spin_while(&pool.postings, seen);
        pthread_mutex_lock(&pool.lock);
        if (atomic_load(&pool.postings) == seen && !sleep_a_while() && atomic_load(&pool.postings) == seen)
            return NULL;
    }
}

static void *help(void *number)
{
    pthread_mutex_lock(&pool.lock);
    for (struct job *job; (job = find_job());) {
        job->seats--;
        atomic_fetch_add(&job->inside, 1);
        pthread_mutex_unlock(&pool.lock);
        job->work(job->context, (unsigned)(uintptr_t)number);
        pthread_mutex_lock(&pool.lock);
        job->seats = 0;
        if (atomic_fetch_sub(&job->inside, 1) == 1)
            pthread_cond_broadcast(&pool.left);
    }
    pool.exists[(uintptr_t)number] = false;
    pool.threads--;
    pthread_mutex_unlock(&pool.lock);
    return NULL;
}

static void post(struct job *job)
{
    pthread_mutex_lock(&pool.lock);
    /* A thread that cannot be started is done without. */
    for (uintptr_t number = 1; pool.threads < job->seats; number++) {
        if (pool.exists[number])
            continue;
        if (!(pool.exists[number] = rh_thread_start("rosehip-worker", help, (void *)number)))
            break;
        pool.threads++;
    }
    job->next = pool.jobs;
    pool.jobs = job;
    unsigned sleepers = pool.sleepers, wanted = job->seats;
    atomic_fetch_add(&pool.postings, 1);
    pthread_mutex_unlock(&pool.lock);
    if (sleepers && wanted >= sleepers)
        pthread_cond_broadcast(&pool.posted);
    for (unsigned i = 0; wanted < sleepers && i < wanted; i++)
        pthread_cond_signal(&pool.posted);
}

static void withdraw(struct job *job)
{
    pthread_mutex_lock(&pool.lock);
    struct job **link = &pool.jobs;
    while (*link != job)
        link = &(*link)->next;
    *link = job->next;
    pthread_mutex_unlock(&pool.lock);

    unsigned inside;
    while ((inside = atomic_load(&job->inside)) && spin_while(&job->inside, inside))
        ;
    if (!inside)
        return;
    pthread_mutex_lock(&pool.lock);
    while (atomic_load(&job->inside))
        pthread_cond_wait(&pool.left, &pool.lock);
    pthread_mutex_unlock(&pool.lock);
}

void rh_workers_run(unsigned most, void (*work)(void *context, unsigned worker), void *context)
{
    unsigned workers = RH_MIN(most, rh_worker_count());
    if (workers <= 1) {
        work(context, 0);
        return;
    }
    struct job job = {.work = work, .context = context, .seats = workers - 1};
    post(&job);
    work(context, 0);
    withdraw(&job);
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
