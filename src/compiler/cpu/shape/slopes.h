/* How much an integer or an address changes for one step of some variable. */
#ifndef RH_COMPILER_CPU_SHAPE_SLOPES_H
#define RH_COMPILER_CPU_SHAPE_SLOPES_H

#include "compiler/cfg/cfg.h"
#include "compiler/ir/ops.h"
#include "compiler/ir/unit.h"

#define RH_NO_SLOPE INT64_MIN /* the change is not a constant */

/* With a loop, the step is a trip round it, and slopes are exact. Otherwise it is a step of the primitive, and they
 * take for granted that nothing wraps. */
struct rh_slopes {
    struct rh_unit *unit;
    const struct rh_cfg *cfg;
    const struct rh_loop *loop;
    enum rh_op op;
    bool wraps_far; /* an index of 32 bits that wrapped would leave its array, so is taken not to */
    struct rh_map known;
};

int64_t rh_slope(struct rh_slopes *slopes, LLVMValueRef value);

#endif
