#include "core/jit/job.h"

#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

#include "core/base/lifetime.h"
#include "core/jit/idle.h"
#include "core/jit/key.h"
#include "core/jit/notice.h"
#include "system/cores.h"
#include "system/thread.h"
#include "toolchain/cache.h"
#include "toolchain/compiler.h"
#include "toolchain/passes.h"
#include "util/clock.h"
#include "util/environment.h"
#include "util/log.h"

#define MILLISECOND UINT64_C(1000000)
/* How long an exit waits, beyond the time that the program has lost. Most kernels take less to compile. */
#define GRACE (250 * MILLISECOND)
#define QUIET_SPELL (100 * MILLISECOND)
#define SHORTEST_PAUSE MILLISECOND
#define LONGEST_PAUSE (64 * MILLISECOND)

enum {
    MOST_RUNNING = 8, /* each takes a process of 50 MB or more */
    CORES_FOR_GUESSES = 2,
};

static struct pool {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    struct rh_job *jobs; /* those that are queued, or running on a thread of their own; the latest first */
    unsigned running, assembling;
    unsigned waiting;   /* launches, for a job that is running: it has their core */
    uint64_t needed_at; /* when a launch last had to wait, or a kernel was last guessed */
    bool has_scheduler;
    bool holds_assembler, holds_for_good;
    struct rh_idle_meter meter;
} pool = {.lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER};

static void forget_in_child(void)
{
    for (struct rh_job *job = pool.jobs; job; job = job->next)
        job->state = RH_JOB_IDLE;
    pool = (struct pool){.lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER};
}

static void lock(void)
{
    pthread_mutex_lock(&pool.lock);
}

static void unlock(void)
{
    pthread_mutex_unlock(&pool.lock);
}

static void mind_forks(void)
{
    pthread_atfork(lock, unlock, forget_in_child);
}

static void wait_until(uint64_t time)
{
    struct timespec deadline = {.tv_sec = (time_t)(time / 1000000000), .tv_nsec = (long)(time % 1000000000)};
    pthread_cond_clockwait(&pool.changed, &pool.lock, CLOCK_MONOTONIC, &deadline);
}

static void unlist(struct rh_job *job, enum rh_job_state state)
{
    for (struct rh_job **link = &pool.jobs; *link; link = &(*link)->next)
        if (*link == job) {
            *link = job->next;
            break;
        }
    job->is_urgent = job->is_needed = job->is_abandoned = false;
    job->state = state;
    pthread_cond_broadcast(&pool.changed);
}

static bool has_assembler(const struct rh_job *job)
{
    return job->recipe.device->backend->assemble;
}

/* Says whether a job that is not on a launch's thread may go on to the assembler. */
static bool enter_assembler(struct rh_job *job)
{
    const struct rh_device *device = job->recipe.device;
    uint64_t start = rh_clock_now();
    lock();
    pool.running--;
    pthread_cond_broadcast(&pool.changed);
    while (!job->is_abandoned && !job->is_needed &&
           (pool.holds_assembler || !device->backend->is_in_use(device->hardware)))
        wait_until(rh_clock_now() + RH_MAX((rh_clock_now() - start) / 256, SHORTEST_PAUSE));
    pool.running++;
    bool enters = !job->is_abandoned;
    pool.assembling += enters;
    unlock();
    return enters;
}

static void leave_assembler(void)
{
    lock();
    pool.assembling--;
    unlock();
}

static hipError_t finish(struct rh_job *job, bool is_background, uint64_t start)
{
    bool is_gated = is_background && has_assembler(job);
    if (is_gated && !enter_assembler(job))
        return hipErrorSharedObjectInitFailed;
    hipError_t err = rh_code_finish(&job->recipe, &job->code, start);
    if (is_gated)
        leave_assembler();
    return err;
}

/* Any kernel but the general one has that to fall back on. */
static void explain(const struct rh_job *job, bool is_background, hipError_t err, const char *error)
{
    if (job->is_guess || job->is_abandoned)
        return;
    if (err == hipErrorNoBinaryForGpu ? rh_is_general(&job->recipe.facts) : !is_background)
        rh_log_error("%s", error);
    else if (rh_switch_is_used(RH_VERIFY))
        rh_log_error("cannot specialise %s: %s", job->recipe.kernel, error);
    else
        rh_log("jit", "cannot specialise %s: %s", job->recipe.kernel, error);
}

static hipError_t make_code(struct rh_job *job, bool is_background, char **error)
{
    uint64_t start = rh_clock_now();
    struct rh_recipe *recipe = &job->recipe;
    hipError_t err = recipe->is_identified || rh_code_recall(recipe) ? hipSuccess : rh_code_identify(recipe, error);
    if (err || (is_background && rh_code_find(recipe, &job->code)) ||
        (err = rh_code_compile(recipe, &job->code, error)))
        return err;
    return finish(job, is_background, start);
}

/* Returns the state that the job is to take. */
static enum rh_job_state carry_out(struct rh_job *job, bool is_background)
{
    char *error = NULL;
    hipError_t err = make_code(job, is_background, &error);
    if (error)
        explain(job, is_background, err, error);
    free(error);
    if (err) {
        free(job->code.bytes);
        job->code.bytes = NULL;
    }
    job->status = !err && job->deliver ? job->deliver(job) : err;
    return !job->status || job->status == hipErrorNoBinaryForGpu ? RH_JOB_DONE : RH_JOB_IDLE;
}

static void *run(void *context)
{
    struct rh_job *job = context;
    uint64_t debt = 0;
    rh_environment_use_kept();
    if (!job->is_guess)
        rh_note_load(RH_ENTRY_DEBT, &job->recipe, &debt, sizeof debt);
    lock();
    job->debt = debt;
    unlock();
    rh_compiler_heed(&job->is_abandoned);
    enum rh_job_state state = carry_out(job, true);
    lock();
    pool.running--;
    if (state == RH_JOB_IDLE) { /* it must earn its next try, which gets dearer each time */
        job->loss = 0;
        job->cost = job->is_abandoned ? job->cost : 4 * RH_MIN(job->cost, UINT64_MAX / 8);
    }
    unlist(job, state);
    unlock();
    return NULL;
}

static bool is_due(const struct rh_job *job)
{
    return job->is_urgent || (!job->is_guess && job->loss >= job->cost);
}

/* A guess goes before a job that is not due, since it may spare a launch its wait. */
static double rank(const struct rh_job *job)
{
    if (job->state != RH_JOB_QUEUED)
        return 0;
    if (job->is_guess)
        return 1;
    double share = (double)job->loss / (double)job->cost;
    return is_due(job) ? 1 + share : job->must_earn ? 0 : share;
}

static struct rh_job *most_wanted(void)
{
    struct rh_job *best = NULL;
    double highest = 0;
    for (struct rh_job *job = pool.jobs; job; job = job->next)
        if (rank(job) > highest)
            highest = rank(best = job);
    return best;
}

/* While the program keeps coming to new kernels, some cores stay free for guessing the next. */
static unsigned cores_for(const struct rh_job *job)
{
    if (is_due(job))
        return rh_worker_count();
    unsigned idle = rh_idle_cores(&pool.meter, pool.running) + RH_MIN(pool.waiting, 1);
    bool gives_way = !job->is_guess && rh_clock_now() - pool.needed_at < QUIET_SPELL;
    return gives_way ? idle - RH_MIN(idle, CORES_FOR_GUESSES) : idle;
}

static void *schedule(void *unused)
{
    (void)unused;
    uint64_t pause = SHORTEST_PAUSE;
    lock();
    for (struct rh_job *job; (job = most_wanted());) {
        if (pool.running >= RH_MIN(cores_for(job), MOST_RUNNING)) {
            wait_until(rh_clock_now() + (pause = RH_MIN(2 * pause, LONGEST_PAUSE)));
        } else if (rh_thread_start("rosehip-compile", run, job)) {
            job->state = RH_JOB_RUNNING;
            pool.running++;
            pause = SHORTEST_PAUSE;
        } else {
            job->loss = 0;
            unlist(job, RH_JOB_IDLE);
        }
    }
    pool.has_scheduler = false;
    pthread_cond_broadcast(&pool.changed);
    unlock();
    return NULL;
}

static void rouse(void)
{
    if (!pool.has_scheduler && most_wanted())
        pool.has_scheduler = rh_thread_start("rosehip-jobs", schedule, NULL);
    pthread_cond_broadcast(&pool.changed);
}

static bool matches(const struct rh_job *job, const struct rh_code_object *object, const struct rh_device *device)
{
    return (!object || job->recipe.object == object) && (!device || job->recipe.device == device);
}

static uint64_t patience_for(const struct rh_job *job)
{
    return GRACE + job->loss / (has_assembler(job) ? 1 : rh_worker_count()) + job->debt;
}

static bool is_worth_waiting_for(const struct rh_job *job)
{
    if ((has_assembler(job) && pool.holds_assembler) || (job->must_earn && job->loss < job->cost))
        return false;
    return !job->is_guess && (job->state == RH_JOB_RUNNING || pool.has_scheduler || !job->is_urgent);
}

/* Hurries the jobs that match, and returns how long they deserve; 0 if there are none. */
static uint64_t hurry(const struct rh_code_object *object, const struct rh_device *device)
{
    uint64_t patience = 0;
    bool is_news = false;
    for (struct rh_job *job = pool.jobs; job; job = job->next)
        if (matches(job, object, device) && is_worth_waiting_for(job)) {
            patience = RH_MAX(patience, patience_for(job));
            is_news |= !job->is_urgent;
            job->is_urgent = true;
        }
    if (is_news)
        rouse();
    return patience;
}

/* Returns whether one that matches is still running. The next run is that much more patient with what was cut short. */
static bool abandon(const struct rh_code_object *object, const struct rh_device *device, bool guesses_only)
{
    bool is_any_left = false;
    for (struct rh_job *job = pool.jobs, *next; job; job = next) {
        next = job->next;
        if (!matches(job, object, device) || (guesses_only && !job->is_guess))
            continue;
        if (job->state == RH_JOB_QUEUED) {
            unlist(job, RH_JOB_IDLE);
            continue;
        }
        is_any_left = true;
        if (job->is_needed || atomic_exchange(&job->is_abandoned, true))
            continue;
        if (job->is_urgent && job->cost + job->debt > GRACE / 4)
            rh_note_store(RH_ENTRY_DEBT, &job->recipe, &(uint64_t){patience_for(job)}, sizeof(uint64_t));
        pthread_cond_broadcast(&pool.changed);
    }
    return is_any_left;
}

static void wait_for_missed(const struct rh_code_object *object, const struct rh_device *device)
{
    if (!pool.jobs || !rh_cache_is_writable())
        return;
    for (uint64_t start = rh_clock_now(), patience; (patience = hurry(object, device)) > rh_clock_now() - start;)
        wait_until(start + patience);
}

void rh_jobs_end(const struct rh_code_object *object, const struct rh_device *device)
{
    lock();
    abandon(object, device, true);
    wait_for_missed(object, device);
    while (abandon(object, device, false))
        pthread_cond_wait(&pool.changed, &pool.lock);
    unlock();
}

/* NVIDIA's assembler runs in this process, and an exit destroys its statics, which no handler from atexit is sure to
 * precede. The destructors of the exiting thread do, and this is how the C library lets C++ register one. They cannot
 * tell an exit from the thread's own end, so the assembler is only held until the program is next heard from. */
int __cxa_thread_atexit_impl(void (*destructor)(void *), void *object, void *library);
extern void *__dso_handle;

static void hold_assembler(void *unused)
{
    (void)unused;
    if (rh_process_ending())
        return;
    lock();
    pool.holds_assembler = pool.holds_for_good;
    wait_for_missed(NULL, NULL);
    pool.holds_assembler = true;
    pool.holds_for_good |= gettid() == getpid();
    while (pool.assembling)
        pthread_cond_wait(&pool.changed, &pool.lock);
    unlock();
}

static bool guard_assembler(void)
{
    static _Thread_local bool is_registered;
    return is_registered || (is_registered = !__cxa_thread_atexit_impl(hold_assembler, NULL, &__dso_handle));
}

void rh_job_charge(struct rh_job *job, uint64_t nanoseconds)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    uint64_t before = atomic_fetch_add_explicit(&job->loss, nanoseconds, memory_order_relaxed);
    /* The pool hears of it each time that the loss has doubled, or some. */
    if (before + nanoseconds < RH_NOTICEABLE_LOSS ||
        (before >= RH_NOTICEABLE_LOSS && __builtin_clzll(before) == __builtin_clzll(before + nanoseconds)) ||
        (has_assembler(job) && !guard_assembler()))
        return;
    pthread_once(&once, mind_forks);
    lock();
    if (job->is_guess)
        pool.needed_at = rh_clock_now();
    if (has_assembler(job))
        pool.holds_assembler = pool.holds_for_good || rh_process_ending();
    if (job->state == RH_JOB_IDLE && (!job->status || job->loss >= job->cost)) {
        job->state = RH_JOB_QUEUED;
        job->next = pool.jobs;
        pool.jobs = job;
    }
    rouse();
    unlock();
}

bool rh_job_withdraw(struct rh_job *job)
{
    lock();
    if (job->state == RH_JOB_QUEUED)
        unlist(job, RH_JOB_IDLE);
    bool is_still = job->state != RH_JOB_RUNNING;
    unlock();
    return is_still;
}

hipError_t rh_job_complete(struct rh_job *job)
{
    struct rh_notice *notice = job->state == RH_JOB_DONE ? NULL : rh_notice_post(job->recipe.kernel);
    lock();
    while (job->state == RH_JOB_RUNNING) {
        if (!job->is_needed)
            pthread_cond_broadcast(&pool.changed);
        job->is_needed = true;
        pool.waiting++;
        pthread_cond_wait(&pool.changed, &pool.lock);
        pool.waiting--;
    }
    if (job->state != RH_JOB_DONE && !job->is_guess) {
        unlist(job, RH_JOB_RUNNING);
        pool.needed_at = rh_clock_now();
        unlock();
        enum rh_job_state state = carry_out(job, false);
        lock();
        unlist(job, state);
    }
    hipError_t status = job->status;
    pool.needed_at = rh_clock_now();
    unlock();
    rh_notice_withdraw(notice);
    return status;
}

hipError_t rh_job_identify(struct rh_recipe *recipe)
{
    char *error = NULL;
    struct rh_notice *notice = rh_notice_post(recipe->kernel);
    hipError_t err = rh_code_identify(recipe, &error);
    rh_notice_withdraw(notice);
    if (error)
        rh_log_error("%s", error);
    free(error);
    return err;
}
