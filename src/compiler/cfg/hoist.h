/* Computes a value earlier than it is written. `late` has an rh_lateness for each instruction that comes after the new
 * place, and any other that the value depends on must come before it. */
#ifndef RH_COMPILER_CFG_HOIST_H
#define RH_COMPILER_CFG_HOIST_H

#include "compiler/ir/ir.h"
#include "compiler/ir/map.h"

enum rh_lateness { RH_EARLY, RH_LATE, RH_MUST_STAY };

/* Whether an instruction may run where the program would not have run it. */
bool rh_is_speculatable(LLVMValueRef instruction);

bool rh_can_hoist(const struct rh_map *late, LLVMValueRef value);
/* Moves it, and the late part of what it depends on, to the builder. */
void rh_hoist(LLVMBuilderRef builder, struct rh_map *late, LLVMValueRef value);

#endif
