/* A computed `goto` becomes a switch, and the address of each label its number there. */
#include "compiler/pack/steps.h"

static void replace_jump(struct rh_unit *unit, LLVMValueRef jump)
{
    if (!LLVMIsAIndirectBrInst(jump))
        return;
    LLVMValueRef function = rh_function_of(jump);
    LLVMTypeRef i64 = LLVMInt64TypeInContext(unit->context);
    LLVMBasicBlockRef unknown = LLVMAppendBasicBlockInContext(unit->context, function, "");
    LLVMValueRef number = LLVMBuildPtrToInt(unit->builder, LLVMGetOperand(jump, 0), i64, "");
    LLVMValueRef choice = LLVMBuildSwitch(unit->builder, number, unknown, LLVMGetNumSuccessors(jump));
    for (unsigned i = 0; i < LLVMGetNumSuccessors(jump); i++) {
        LLVMValueRef address = LLVMBlockAddress(function, LLVMGetSuccessor(jump, i));
        LLVMReplaceAllUsesWith(address, LLVMConstIntToPtr(rh_integer(i64, i + 1), LLVMTypeOf(address)));
        LLVMAddCase(choice, rh_integer(i64, i + 1), LLVMGetSuccessor(jump, i));
    }
    LLVMInstructionEraseFromParent(jump);
    LLVMPositionBuilderAtEnd(unit->builder, unknown);
    rh_build_intrinsic(unit->builder, "llvm.trap", NULL, 0, NULL, 0);
    LLVMBuildUnreachable(unit->builder);
}

void rh_pack_number_labels(struct rh_unit *unit)
{
    rh_lower_each(unit, replace_jump);
}
