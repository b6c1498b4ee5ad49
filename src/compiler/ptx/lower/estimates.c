/* Each estimate is one instruction, and so is the reciprocal of a root. LLVM's own choice would scale the operand in
 * case it is denormal, which takes three more. */
#include "compiler/ir/estimates.h"
#include "compiler/ptx/lower/lower.h"

static void lower_quotient(struct rh_unit *unit, LLVMValueRef quotient)
{
    if (!rh_is_quotient_estimate(quotient))
        return;
    LLVMValueRef dividend = LLVMGetOperand(quotient, 0), divisor = LLVMGetOperand(quotient, 1);
    bool of_root = rh_is_root_estimate(divisor);
    LLVMValueRef reciprocal =
        rh_build_intrinsic(unit->builder, of_root ? "llvm.nvvm.rsqrt.approx.ftz.f" : "llvm.nvvm.rcp.approx.ftz.f", NULL,
                           0, RH_VALUES(of_root ? LLVMGetOperand(divisor, 0) : divisor));
    rh_replace(quotient, dividend == LLVMConstReal(LLVMTypeOf(quotient), 1)
                             ? reciprocal
                             : LLVMBuildFMul(unit->builder, dividend, reciprocal, ""));
}

static void lower_root(struct rh_unit *unit, LLVMValueRef root)
{
    if (rh_is_root_estimate(root))
        rh_replace(root, rh_build_intrinsic(unit->builder, "llvm.nvvm.sqrt.approx.ftz.f", NULL, 0,
                                            RH_VALUES(LLVMGetOperand(root, 0))));
}

void rh_ptx_lower_estimates(struct rh_unit *unit)
{
    rh_lower_each(unit, lower_quotient);
    rh_lower_each(unit, lower_root);
}
