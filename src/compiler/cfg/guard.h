/* Makes an instruction conditional. */
#ifndef RH_COMPILER_CFG_GUARD_H
#define RH_COMPILER_CFG_GUARD_H

#include <llvm-c/Core.h>

/* Puts a call that has no result behind a branch on a condition that is known before it. Spoils the cfg. */
void rh_guard_call(LLVMBuilderRef builder, LLVMValueRef call, LLVMValueRef condition);

#endif
