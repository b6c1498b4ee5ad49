/* Which values all the lanes of a warp have in common, and which branches they take alike. */
#ifndef RH_COMPILER_ANALYSIS_UNIFORMITY_H
#define RH_COMPILER_ANALYSIS_UNIFORMITY_H

#include "compiler/cfg/cfg.h"
#include "compiler/ir/unit.h"

struct rh_uniformity {
    struct rh_unit *unit;
    unsigned lanes;
    bool along_x; /* the lanes differ in threadIdx.x alone */
    bool over_time;
    struct rh_cfg cfg;
    struct rh_map spreads; /* of instructions */
    unsigned *seen, walk;  /* for each block, the last walk that came to it */
    struct rh_basic_block **stack;
};

/* Needs RH_FORM_CLOSED. `lanes` is the size of the hardware's warps, or of the program's. */
void rh_uniformity_init(struct rh_uniformity *uniformity, struct rh_unit *unit, LLVMValueRef function, unsigned lanes);

/* Takes any form. A value is then uniform only if it is *fixed*: the same on every trip round every loop too, so that
 * lanes agree on it even when they are not in step. */
void rh_uniformity_init_over_time(struct rh_uniformity *uniformity, struct rh_unit *unit, LLVMValueRef function);

bool rh_is_uniform_value(const struct rh_uniformity *uniformity, LLVMValueRef value);

/* The nearest dominator of a block that lies in no loop but the block's own: all the lanes that run the block in one
 * iteration ran that one together. Takes any block but the entry and loop headers. */
struct rh_basic_block *rh_anchor_of(const struct rh_basic_block *block);

/* Whether lanes may leave the block by different edges. */
bool rh_may_part(const struct rh_uniformity *uniformity, const struct rh_basic_block *block);

/* Whether lanes may have parted on the way from the block's anchor to it. */
bool rh_may_have_parted(struct rh_uniformity *uniformity, struct rh_basic_block *block);

/* Whether the lanes that run the block are those that ran its anchor. */
bool rh_has_anchor_lanes(struct rh_uniformity *uniformity, struct rh_basic_block *block);

/* Whether the block's shape is known, and leaves no warp short of lanes. */
bool rh_has_whole_warps(const struct rh_unit *unit, unsigned lanes);

#endif
