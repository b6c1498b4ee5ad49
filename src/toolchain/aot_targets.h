/* The targets that `hipcc --aot` takes: what the compiler is asked for each, and which devices can run the result. */
#ifndef RH_TOOLCHAIN_AOT_TARGETS_H
#define RH_TOOLCHAIN_AOT_TARGETS_H

#include "format/shipped_code.h"

#define RH_AOT_TARGETS_IN_WORDS                                                                                        \
    "x86-64, x86-64-v2, x86-64-v3, x86-64-v4, armv8-a, native, sm_70 upward, and gfx900 to gfx1201"

/* Returns whether there is one of that name. */
bool rh_aot_target_named(const char *name, struct rh_shipped_target *target);
/* What to ask the compiler for. */
struct rh_target rh_aot_request(const struct rh_shipped_target *target, uint32_t warp_size);

/* The best of the targets that a device of this process can run, or NULL. */
const struct rh_shipped_target *rh_aot_best(const struct rh_shipped_code *shipped, const struct rh_target *device);
/* The best that a user could name for such a device, other than `native`. */
struct rh_shipped_target rh_aot_advice(const struct rh_target *device);

/* Says in a few words what a shipped variant assumes. Fails if memory runs out. */
bool rh_aot_describe(const struct rh_facts *facts, struct rh_buffer *text);

#endif
