/* What the source says of a loop's extent, which its control flow does not show. */
#ifndef RH_COMPILER_LOCKSTEP_AS_WRITTEN_H
#define RH_COMPILER_LOCKSTEP_AS_WRITTEN_H

#include "compiler/cfg/cfg.h"
#include "compiler/ir/unit.h"

/* Whether a loop that takes a lock must stay as it is written, so that the checker sees the deadlock that other
 * compilers of HIP would leave. That needs debug information which puts the release outside the program's own loop. */
bool rh_leaves_lock_to_checker(const struct rh_unit *unit, const struct rh_loop *loop, LLVMValueRef release);

#endif
