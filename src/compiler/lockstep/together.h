/* Computes the lanes that would be together in lockstep, for lanes that are not: those that started, a vote's outcome
 * after a branch that may divide them, and the earlier mask again where they all meet. That covers any block of
 * structured code, but not one such as that under `a || b`. */
#ifndef RH_COMPILER_LOCKSTEP_TOGETHER_H
#define RH_COMPILER_LOCKSTEP_TOGETHER_H

#include "compiler/analysis/uniformity.h"
#include "compiler/ir/ops.h"

/* Where a block's mask comes from. Those of the last two kinds are given by the caller. */
enum rh_mask_source { RH_MASK_UNNEEDED, RH_MASK_HEADER, RH_MASK_ANCHOR, RH_MASK_VOTE, RH_MASK_START, RH_MASK_UNKNOWN };

struct rh_together {
    const struct rh_uniformity *uniformity;
    const struct rh_basic_block *start;
    bool is_complete;               /* no source is unknown */
    enum rh_mask_source *sources;   /* by block */
    LLVMValueRef *masks;            /* likewise */
    struct rh_basic_block **sought; /* likewise: the goal of the last search that came to it */
};

/* Finds the source of the mask of each block that is `needed`, and of those that they are computed from. */
void rh_together_plan(struct rh_together *together, const struct rh_uniformity *uniformity,
                      const struct rh_basic_block *start, struct rh_basic_blocks needed);
/* Fills in the masks that the caller has not, voting with the primitive `ballot`. */
void rh_together_build(struct rh_together *together, enum rh_op ballot);

#endif
