/* Chooses, for each launch, one of the forms in which its kernel has been compiled. */
#ifndef RH_CORE_MODULE_VARIANT_H
#define RH_CORE_MODULE_VARIANT_H

#include "core/module/module.h"

/* It lasts until its module is unloaded or its device is reset. */
struct rh_variant {
    struct rh_facts facts; /* what it assumes */
    hipError_t status;     /* a failure is remembered, so that it is not compiled again */
    bool is_shipped;
    struct rh_program *program;
    struct rh_code_info code;
    struct rh_program_info info;
    struct rh_variant *next;
};

/* The shared memory that the source declares. */
static inline size_t rh_variant_shared(const struct rh_variant *variant)
{
    return variant->code.static_shared - variant->code.own_shared;
}

/* One whose facts hold for the launch, of which it reads the function, the shape and the arguments. */
hipError_t rh_variant_choose(const struct rh_launch *launch, struct rh_device *device,
                             const struct rh_variant **variant);
/* The one that assumes nothing. */
hipError_t rh_variant_general(struct rh_function *function, struct rh_device *device,
                              const struct rh_variant **variant);

/* One that describes the general variant, and may be quicker to make. It must not be launched. */
hipError_t rh_variant_outline(struct rh_function *function, struct rh_device *device,
                              const struct rh_variant **variant);

/* Accepts NULL. */
void rh_variants_destroy(struct rh_variants *variants);

#endif
