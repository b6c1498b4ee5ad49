/* Makes several edges of the control flow pass through one new block. */
#ifndef RH_COMPILER_CFG_HUB_H
#define RH_COMPILER_CFG_HUB_H

#include "compiler/cfg/cfg.h"
#include "compiler/ir/unit.h"

struct rh_edges {
    struct rh_edge {
        LLVMBasicBlockRef from, to;
    } *items;
    size_t count;
};

/* Does nothing for an edge that is there already. */
void rh_edges_add(struct rh_arena *arena, struct rh_edges *edges, const struct rh_basic_block *from,
                  const struct rh_basic_block *to);

/* The new block, which it returns, goes on to where each edge led. It takes the place of a loop's latches, with their
 * pragma. Phis are mended, but a block may no longer dominate what it did. Spoils the cfg. */
LLVMBasicBlockRef rh_route_through_hub(struct rh_unit *unit, const struct rh_edges *edges);

/* Moves each value that no longer dominates its uses to a variable, for a later pass to take out again. */
void rh_mend_dominance(struct rh_unit *unit, LLVMValueRef function);

#endif
