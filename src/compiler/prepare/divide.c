/* A GPU gives some value for an integer divided by zero and goes on. To LLVM it is undefined, and a divisor that
 * specialisation makes zero would let it delete the code around. So zero divides as one does. */
#include "compiler/prepare/passes.h"

static void guard(struct rh_unit *unit, LLVMValueRef division)
{
    LLVMValueRef divisor = LLVMGetOperand(division, 1);
    if (LLVMIsAConstantInt(divisor) && !LLVMIsNull(divisor))
        return;
    LLVMTypeRef type = LLVMTypeOf(divisor);
    LLVMValueRef one = LLVMConstNeg(LLVMConstAllOnes(type));
    rh_position_before(unit->builder, division);
    LLVMSetOperand(division, 1,
                   rh_build_intrinsic(unit->builder, "llvm.umax", RH_TYPES(type), RH_VALUES(divisor, one)));
}

void rh_guard_divisors(struct rh_unit *unit)
{
    RH_EACH_FUNCTION (function, unit->module)
        RH_EACH_BLOCK (block, function)
            RH_EACH_INSTRUCTION (instruction, block) {
                if (rh_is_division(LLVMGetInstructionOpcode(instruction)))
                    guard(unit, instruction);
            }
}
