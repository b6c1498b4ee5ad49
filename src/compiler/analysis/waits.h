/* Finds what a loop may be waiting for: the reads on which its end depends, and whose value another thread can change.
 */
#ifndef RH_COMPILER_ANALYSIS_WAITS_H
#define RH_COMPILER_ANALYSIS_WAITS_H

#include "compiler/analysis/divergence.h"
#include "compiler/ir/unit.h"

struct rh_awaited {
    LLVMValueRef *reads; /* loads, atomics, and calls of functions that poll */
    size_t count;        /* zero if the loop ends by itself */
};

/* Needs `nodes` as from rh_make_nodes(), and `interactions` as from rh_find_interactions(). */
struct rh_awaited rh_find_awaited(struct rh_unit *unit, const struct rh_map *interactions, const struct rh_cfg *cfg,
                                  const struct rh_node *nodes, const struct rh_loop *loop);

/* Needs RH_FORM_LOOPS. Whether a function has such a loop, or may wait by recursion. */
bool rh_may_wait_within(struct rh_unit *unit, const struct rh_map *interactions, LLVMValueRef function);
/* Whether a function calls itself, perhaps through others, and can see other threads' writes on the way. */
bool rh_may_wait_by_recursion(struct rh_unit *unit, const struct rh_map *interactions, LLVMValueRef function);

#endif
