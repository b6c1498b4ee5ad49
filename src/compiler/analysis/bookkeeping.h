/* Tells what the checker has added to a kernel from what the program does. */
#ifndef RH_COMPILER_ANALYSIS_BOOKKEEPING_H
#define RH_COMPILER_ANALYSIS_BOOKKEEPING_H

#include "compiler/ir/unit.h"

/* Whether an instruction is a call that only tells the checker something, or an access to the checker's own memory. */
bool rh_is_bookkeeping(const struct rh_unit *unit, LLVMValueRef instruction);

#endif
