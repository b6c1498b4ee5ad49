/* How much an address changes in one trip of a loop, or from one thread to the next. */
#ifndef RH_COMPILER_ANALYSIS_SLOPES_H
#define RH_COMPILER_ANALYSIS_SLOPES_H

#include "compiler/cfg/cfg.h"
#include "compiler/ir/ops.h"
#include "compiler/ir/unit.h"

#define RH_NO_SLOPE INT64_MIN /* the change is not a constant */

/* Exact; or modulo 2^32, which is as good for a small slope within an array of less than 4 GiB. */
int64_t rh_slope_in_loop(struct rh_unit *unit, const struct rh_cfg *cfg, const struct rh_loop *loop,
                         LLVMValueRef pointer, bool is_modular);

/* For one step of a primitive, such as threadIdx.x. A guess: nothing but speed may rest on it. */
struct rh_slopes {
    struct rh_unit *unit;
    enum rh_op op;
    struct rh_map known;
};

int64_t rh_slope(struct rh_slopes *slopes, LLVMValueRef pointer);

#endif
