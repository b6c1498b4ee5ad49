/* Which values all the lanes of a warp have in common, whenever they look. */
#ifndef RH_COMPILER_ANALYSIS_LANES_H
#define RH_COMPILER_ANALYSIS_LANES_H

#include "compiler/cfg/cfg.h"
#include "compiler/ir/unit.h"

/* What is known of the lanes of a warp in one function. */
struct rh_lanes {
    struct rh_unit *unit;
    struct rh_cfg cfg;
    bool along_x;        /* they differ in threadIdx.x alone */
    struct rh_map fixed; /* answers so far */
    uint64_t proofs;     /* attempts so far */
};

void rh_lanes_init(struct rh_lanes *lanes, struct rh_unit *unit, LLVMValueRef function);

/* Whether a value is the same in all lanes of a warp, and on every trip round every loop. */
bool rh_is_fixed(struct rh_lanes *lanes, LLVMValueRef value);

#endif
