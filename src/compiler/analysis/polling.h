/* Finds where a thread may be waiting for another, or for the host. */
#ifndef RH_COMPILER_ANALYSIS_POLLING_H
#define RH_COMPILER_ANALYSIS_POLLING_H

#include "compiler/ir/map.h"
#include "compiler/ir/unit.h"

/* Needs loops in simplified form, and `interactions` as from rh_find_interactions(). Returns whether the function has
 * such a place. `visit`, unless NULL, gets an instruction that each trip of each passes. */
bool rh_find_polls(struct rh_unit *unit, const struct rh_map *interactions, LLVMValueRef function,
                   void (*visit)(struct rh_unit *unit, LLVMValueRef place));
/* The same, but for loops that end whatever they read. */
bool rh_may_poll_for_ever(struct rh_unit *unit, const struct rh_map *interactions, LLVMValueRef function);

#endif
