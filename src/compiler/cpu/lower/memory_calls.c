/* The vectoriser sees memory through scalar loads and stores alone; it puts neighbours together again itself. */
#include "compiler/cpu/lower/lower.h"
#include "compiler/opt/expand_copies.h"
#include "compiler/opt/split_accesses.h"

enum { LARGEST_UNIT = 4 };

static void expand(struct rh_unit *unit, LLVMValueRef call)
{
    uint64_t size = rh_constant_length(call);
    unsigned step = rh_alignment_at(size <= 16 ? LARGEST_UNIT : RH_MIN(rh_copy_alignment(call), LARGEST_UNIT), size);
    if (!size || size / step > RH_MOST_EXPANDED_ACCESSES)
        return;
    rh_build_copy(unit, call, LLVMConstNull(LLVMInt64TypeInContext(unit->context)), step, (unsigned)(size / step));
    LLVMInstructionEraseFromParent(call);
}

static void lower_call(struct rh_unit *unit, LLVMValueRef instruction)
{
    static const char *const hints[] = {"llvm.lifetime.",  "llvm.assume",     "llvm.prefetch",
                                        "llvm.invariant.", "llvm.sideeffect", "llvm.experimental.noalias."};
    LLVMValueRef callee = rh_callee(instruction);
    if (LLVMIsAMemIntrinsic(instruction)) {
        expand(unit, instruction);
        return;
    }
    for (size_t i = 0; callee && i < RH_COUNT(hints); i++)
        if (rh_name_starts(callee, hints[i])) {
            if (LLVMGetFirstUse(instruction))
                LLVMReplaceAllUsesWith(instruction, LLVMGetPoison(LLVMTypeOf(instruction)));
            LLVMInstructionEraseFromParent(instruction);
            return;
        }
}

void rh_expand_memory_calls(struct rh_unit *unit)
{
    rh_lower_each(unit, lower_call);
}
