#include "compiler/cfg/guard.h"

#include "compiler/ir/ir.h"

void rh_guard_call(LLVMBuilderRef builder, LLVMValueRef call, LLVMValueRef condition)
{
    LLVMBasicBlockRef after = LLVMGetInstructionParent(call);
    rh_position_before(builder, call);
    LLVMBasicBlockRef before = rh_split_before(builder, call);
    LLVMBasicBlockRef then = rh_split_before(builder, LLVMGetNextInstruction(call));
    LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(before));
    LLVMPositionBuilderAtEnd(builder, before);
    LLVMBuildCondBr(builder, condition, then, after);
}
