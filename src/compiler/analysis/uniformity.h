/* Which values all the lanes of a warp have in common, and which branches they take alike. */
#ifndef RH_COMPILER_ANALYSIS_UNIFORMITY_H
#define RH_COMPILER_ANALYSIS_UNIFORMITY_H

#include "compiler/analysis/divergence.h"
#include "compiler/ir/unit.h"

struct rh_uniformity {
    struct rh_unit *unit;
    unsigned lanes;
    bool along_x; /* the lanes differ in threadIdx.x alone */
    bool over_time, in_step;
    const struct rh_map *common; /* or NULL */
    struct rh_cfg cfg;
    struct rh_map spreads; /* of instructions */
    struct rh_node *nodes; /* by block index; NULL over time */
};

/* Needs RH_FORM_CLOSED. `lanes` is the size of the hardware's warps, or of the program's. */
void rh_uniformity_init(struct rh_uniformity *uniformity, struct rh_unit *unit, LLVMValueRef function, unsigned lanes);

/* Takes any form. A value is then uniform only if it is *fixed*: the same on every trip round every loop too, so that
 * lanes agree on it even when they are not in step. */
void rh_uniformity_init_over_time(struct rh_uniformity *uniformity, struct rh_unit *unit, LLVMValueRef function);

/* Needs RH_FORM_CLOSED. For lanes that run each instruction at once, and so also agree on a volatile load and on what
 * one of them hands round. It is about those in one aligned run of `lanes` that agree on the keys of `common`. */
void rh_uniformity_init_in_step(struct rh_uniformity *uniformity, struct rh_unit *unit, LLVMValueRef function,
                                unsigned lanes, const struct rh_map *common);

bool rh_is_uniform_value(const struct rh_uniformity *uniformity, LLVMValueRef value);

/* Whether lanes may leave the block by different edges. */
bool rh_may_part(const struct rh_uniformity *uniformity, const struct rh_basic_block *block);

/* Whether the block's shape is known, and leaves no warp short of lanes. */
bool rh_has_whole_warps(const struct rh_unit *unit, unsigned lanes);

#endif
