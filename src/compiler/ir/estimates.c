#include "compiler/ir/estimates.h"

bool rh_may_estimate(LLVMValueRef value)
{
    return LLVMIsAInstruction(value) && LLVMCanValueUseFastMathFlags(value) &&
           LLVMGetFastMathFlags(value) & LLVMFastMathApproxFunc;
}

static LLVMValueRef mark(LLVMValueRef value)
{
    if (LLVMIsAInstruction(value))
        LLVMSetFastMathFlags(value, LLVMFastMathApproxFunc);
    return value;
}

LLVMValueRef rh_build_reciprocal_estimate(LLVMBuilderRef builder, LLVMValueRef value)
{
    return mark(LLVMBuildFDiv(builder, LLVMConstReal(LLVMTypeOf(value), 1), value, ""));
}

LLVMValueRef rh_build_root_estimate(LLVMBuilderRef builder, LLVMValueRef value)
{
    return mark(rh_build_intrinsic(builder, "llvm.sqrt", RH_TYPES(LLVMTypeOf(value)), RH_VALUES(value)));
}

bool rh_is_quotient_estimate(LLVMValueRef value)
{
    return rh_may_estimate(value) && LLVMGetInstructionOpcode(value) == LLVMFDiv &&
           LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMFloatTypeKind;
}

bool rh_is_root_estimate(LLVMValueRef value)
{
    return rh_may_estimate(value) && rh_callee(value) && rh_name_starts(rh_callee(value), "llvm.sqrt.f32");
}
