/* Each estimate is one instruction, and so is the reciprocal of a root. LLVM's own choice would scale the operand in
 * case it is denormal, which takes three more. */
#include "compiler/ir/estimates.h"
#include "compiler/gpu/gpu.h"

static void spell_quotient(struct rh_unit *unit, const struct rh_estimators *estimators, LLVMValueRef quotient)
{
    if (!rh_is_quotient_estimate(quotient))
        return;
    LLVMValueRef dividend = LLVMGetOperand(quotient, 0), divisor = LLVMGetOperand(quotient, 1);
    bool of_root = rh_is_root_estimate(divisor);
    rh_position_before(unit->builder, quotient);
    LLVMValueRef reciprocal =
        rh_build_call(unit->builder, of_root ? estimators->reciprocal_root : estimators->reciprocal,
                      LLVMTypeOf(quotient), RH_VALUES(of_root ? LLVMGetOperand(divisor, 0) : divisor));
    rh_replace(quotient, dividend == LLVMConstReal(LLVMTypeOf(quotient), 1)
                             ? reciprocal
                             : LLVMBuildFMul(unit->builder, dividend, reciprocal, ""));
}

static void spell_root(struct rh_unit *unit, const struct rh_estimators *estimators, LLVMValueRef root)
{
    if (!rh_is_root_estimate(root))
        return;
    rh_position_before(unit->builder, root);
    rh_replace(root,
               rh_build_call(unit->builder, estimators->root, LLVMTypeOf(root), RH_VALUES(LLVMGetOperand(root, 0))));
}

void rh_spell_estimates(struct rh_unit *unit, const struct rh_estimators *estimators)
{
    for (int roots = 0; roots < 2; roots++)
        RH_EACH_FUNCTION (function, unit->module)
            RH_EACH_BLOCK (block, function)
                RH_EACH_INSTRUCTION (instruction, block)
                    (roots ? spell_root : spell_quotient)(unit, estimators, instruction);
}
