/* The divider runs beside the other arithmetic, so an exact reciprocal or root costs about as much as a refined
 * estimate. The reciprocal of a root does not: given leave, LLVM takes that from the processor's estimate. Its
 * refinement makes a NaN of zero and of infinity, so those take their results from their bits. */
#include "compiler/ir/estimates.h"

#include "compiler/cpu/lower/lower.h"

/* As llvm.is.fpclass numbers them: denormals and zeros of both signs, and plus infinity. */
enum { EDGE_CLASSES = 0x2f0 };

static void lower(struct rh_unit *unit, LLVMValueRef quotient)
{
    if (!rh_is_quotient_estimate(quotient) || !rh_is_root_estimate(LLVMGetOperand(quotient, 1)))
        return;
    LLVMBuilderRef builder = unit->builder;
    LLVMTypeRef type = LLVMTypeOf(quotient), i32 = LLVMInt32TypeInContext(unit->context);
    LLVMValueRef dividend = LLVMGetOperand(quotient, 0);
    /* What made it may claim that it is finite, and LLVM would then drop the test. */
    LLVMValueRef square = LLVMBuildFreeze(builder, LLVMGetOperand(LLVMGetOperand(quotient, 1), 0), "");
    LLVMValueRef estimate = rh_build_reciprocal_estimate(builder, rh_build_root_estimate(builder, square));
    LLVMSetFastMathFlags(estimate, LLVMFastMathApproxFunc | LLVMFastMathAllowReciprocal);

    LLVMValueRef is_edge = rh_build_intrinsic(builder, "llvm.is.fpclass", RH_TYPES(type),
                                              RH_VALUES(square, rh_integer(i32, EDGE_CLASSES)));
    LLVMValueRef high =
        LLVMBuildAnd(builder, LLVMBuildBitCast(builder, square, i32, ""), rh_integer(i32, 0xff800000), "");
    LLVMValueRef edge =
        LLVMBuildBitCast(builder, LLVMBuildXor(builder, high, rh_integer(i32, 0x7f800000), ""), type, "");
    LLVMValueRef result = LLVMBuildSelect(builder, is_edge, edge, estimate, "");
    rh_replace(quotient, dividend == LLVMConstReal(type, 1) ? result : LLVMBuildFMul(builder, dividend, result, ""));
}

void rh_lower_estimates(struct rh_unit *unit)
{
    rh_lower_each(unit, lower);
}
