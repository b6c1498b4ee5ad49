/* All `extern __shared__` arrays start at one address, but LLVM takes two names for two objects. */
#include "compiler/prepare/passes.h"

void rh_join_dynamic_shared(struct rh_unit *unit)
{
    LLVMValueRef first = NULL;
    RH_EACH_GLOBAL (variable, unit->module) {
        if (!LLVMIsDeclaration(variable) || LLVMGetPointerAddressSpace(LLVMTypeOf(variable)) != RH_SPACE_SHARED)
            continue;
        first = first ? first : variable;
        LLVMSetAlignment(first, RH_MAX(LLVMGetAlignment(first), LLVMGetAlignment(variable)));
        if (variable != first) {
            LLVMReplaceAllUsesWith(variable, first);
            LLVMDeleteGlobal(variable);
        }
    }
}
