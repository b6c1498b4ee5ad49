/* Chooses, for each launch, one of the forms in which its kernel has been compiled. */
#ifndef RH_CORE_MODULE_VARIANT_H
#define RH_CORE_MODULE_VARIANT_H

#include "core/module/module.h"

/* It lasts until its module is unloaded or its device is reset. */
struct rh_variant {
    struct rh_facts facts; /* what it assumes */
    struct rh_program *program;
    struct rh_code_info code;
    struct rh_program_info info;
};

/* The shared memory that the source declares. */
static inline size_t rh_variant_shared(const struct rh_variant *variant)
{
    return variant->code.static_shared - variant->code.own_shared;
}

/* One whose facts hold for the launch, of which it reads the function, the shape and the arguments. It may
 * give the launch a prospect. A launch `is_kept` if it becomes part of a graph. */
hipError_t rh_variant_choose(struct rh_launch *launch, struct rh_device *device, bool is_kept,
                             const struct rh_variant **variant);
/* The one that assumes nothing. */
hipError_t rh_variant_general(struct rh_function *function, struct rh_device *device,
                              const struct rh_variant **variant);

/* One that assumes nothing either, and may be quicker to make. */
hipError_t rh_variant_for_query(struct rh_function *function, struct rh_device *device,
                                const struct rh_variant **variant);

/* Accepts NULL. Their jobs have ended. */
void rh_variants_destroy(struct rh_variants *set);

#endif
