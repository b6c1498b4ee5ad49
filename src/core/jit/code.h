/* The steps that get one kernel's machine code, from the disk cache or else from the compiler. */
#ifndef RH_CORE_JIT_CODE_H
#define RH_CORE_JIT_CODE_H

#include "core/device/device.h"
#include "format/code_object.h"

struct rh_recipe {
    const struct rh_device *device;
    struct rh_target target; /* the device's, or what that is expected to become */
    const struct rh_code_object *object;
    const char *kernel;
    bool is_identified;
    struct rh_digest identity; /* of the kernel and what it reaches, whatever else its object holds */
    struct rh_facts facts;
};

bool rh_is_general(const struct rh_facts *facts);

/* Where these fail, only hipErrorNoBinaryForGpu would come again. *error is then a message or NULL. The caller frees
 * that, and code->bytes. */

/* Each sets the identity: from the cache, or by asking the compiler. */
bool rh_code_recall(struct rh_recipe *recipe);
hipError_t rh_code_identify(struct rh_recipe *recipe, char **error);

/* These need the identity. */
bool rh_code_find(const struct rh_recipe *recipe, struct rh_code *code);
hipError_t rh_code_compile(const struct rh_recipe *recipe, struct rh_code *code, char **error);
/* Has the back end assemble what the compiler gave, and caches it. `start` is when the work began, for the log. */
hipError_t rh_code_finish(const struct rh_recipe *recipe, struct rh_code *code, uint64_t start);

#endif
