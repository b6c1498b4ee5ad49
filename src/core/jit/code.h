/* Gets one kernel's machine code, from the disk cache or else from the compiler. */
#ifndef RH_CORE_JIT_CODE_H
#define RH_CORE_JIT_CODE_H

#include "core/device/device.h"
#include "format/code_object.h"

struct rh_recipe {
    const struct rh_device *device;
    const struct rh_code_object *object;
    const char *kernel;
    struct rh_facts facts;
};

/* In each of these the caller frees code->bytes. */
bool rh_code_find(const struct rh_recipe *recipe, struct rh_code *code);
/* Only hipErrorNoBinaryForGpu would come again. It says why only for a general kernel, which any other falls back to.
 */
hipError_t rh_code_compile(const struct rh_recipe *recipe, struct rh_code *code);

/* Either of those, on a thread of its own. One runs at a time. */
struct rh_job;

bool rh_job_possible(void);
/* NULL if it cannot start now. */
struct rh_job *rh_job_start(const struct rh_recipe *recipe);
bool rh_job_done(const struct rh_job *job);
void rh_job_wait_for_any(void);
/* Waits for the job, and frees it. */
hipError_t rh_job_finish(struct rh_job *job, struct rh_facts *facts, struct rh_code *code);

#endif
