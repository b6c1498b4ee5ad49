/* Computes all sides of a branch, and selects among their results. */
#ifndef RH_COMPILER_OPT_FLATTEN_H
#define RH_COMPILER_OPT_FLATTEN_H

#include "compiler/analysis/divergence.h"
#include "compiler/ir/unit.h"

/* Is asked about each branch that could be flattened, with the blocks that lie between it and its meeting. */
typedef bool rh_flattening_pays(void *context, const struct rh_basic_block *top, struct rh_basic_blocks sides);

/* Needs RH_FORM_LOOPS. Spoils the graph, and leaves unreachable blocks. Returns whether anything changed. */
bool rh_flatten(struct rh_unit *unit, const struct rh_cfg *cfg, const struct rh_node *nodes, rh_flattening_pays *pays,
                void *context);

#endif
