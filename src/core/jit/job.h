/* Decides when a variant is compiled, and compiles it.
 *
 * A job that a launch needs runs at once, on that launch's thread. Any other is charged with the time that the program
 * loses for want of it. Once that is noticeable, the job may take an idle core. Once it equals what the job is expected
 * to cost, the job takes a core from the program: so the program loses at most twice what it would have with foresight.
 */
#ifndef RH_CORE_JIT_JOB_H
#define RH_CORE_JIT_JOB_H

#include <stdatomic.h>

#include "core/jit/code.h"

/* Nanoseconds: a smaller loss starts nothing. */
#define RH_NOTICEABLE_LOSS UINT64_C(200000)

enum rh_job_state { RH_JOB_IDLE, RH_JOB_QUEUED, RH_JOB_RUNNING, RH_JOB_DONE };

struct rh_job {
    /* The owner sets these, and the rest to zero. */
    struct rh_recipe recipe;
    uint64_t cost;         /* nanoseconds, as expected */
    bool is_guess;         /* nothing has asked for it, so it says nothing if it fails, and no exit waits for it */
    atomic_bool must_earn; /* it takes no idle core either until it has been charged with its cost */
    /* Optional. Takes the code over, on the job's thread, and returns what the job's status becomes. */
    hipError_t (*deliver)(struct rh_job *job);

    /* A job that fails in a way that may pass becomes idle again. */
    _Atomic enum rh_job_state state;
    hipError_t status;
    struct rh_code code; /* once it is done, with no `deliver`: the owner frees its bytes */

    _Atomic uint64_t loss;
    uint64_t debt; /* what earlier runs lost */
    bool is_urgent, is_needed;
    atomic_bool is_abandoned;
    struct rh_job *next;
};

/* Gives the recipe its identity, which may take the compiler. Says why if it fails. */
hipError_t rh_job_identify(struct rh_recipe *recipe);

/* Any thread may call it, after rh_environment_keep(). A guess is started by charging it with RH_NOTICEABLE_LOSS. */
void rh_job_charge(struct rh_job *job, uint64_t nanoseconds);
/* Waits for the job if it is running, and otherwise runs it, unless it is done. Returns its status. */
hipError_t rh_job_complete(struct rh_job *job);
/* Takes a job out of the queue, and says whether it is now idle or done, rather than running. */
bool rh_job_withdraw(struct rh_job *job);

/* Ends the jobs of an object, of a device, or with NULL for both, all. Those that the program has missed get a moment
 * to reach the cache, for its next run. None is then queued or running. */
void rh_jobs_end(const struct rh_code_object *object, const struct rh_device *device);

#endif
