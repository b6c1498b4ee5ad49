/* GPU programs read one variable as several types, to shuffle it word by word or to reuse shared memory. That works on
 * ROCm wherever its passes come to see the two addresses as one before they look at the types. Ours run in another
 * order, so the types say nothing about local and shared variables here. */
#include "compiler/analysis/effects.h"
#include "compiler/analysis/origins.h"
#include "compiler/prepare/passes.h"

static void forget_type(struct rh_unit *unit, LLVMValueRef access)
{
    if (!rh_accessed_pointer(access) || !rh_metadata(access, "tbaa"))
        return;
    struct rh_origins origins = rh_origins_of(&unit->arena, rh_accessed_pointer(access));
    for (unsigned i = 0; i < origins.count; i++) {
        LLVMValueRef origin = origins.items[i];
        bool may_be_callers = LLVMIsAArgument(origin) && LLVMGetParamParent(origin) != unit->kernel;
        if (LLVMIsAAllocaInst(origin) || may_be_callers ||
            LLVMGetPointerAddressSpace(LLVMTypeOf(origin)) == RH_SPACE_SHARED)
            rh_set_metadata(access, "tbaa", NULL);
    }
}

void rh_allow_punning(struct rh_unit *unit)
{
    rh_lower_each(unit, forget_type);
}
