/* LLVM's code generator rewrites `a[i + x]` as a step from an earlier `a[i]`, but only once for each `a[i]` in a sweep
 * over the function, and sweeps until nothing changes. So a term of very many sums is hidden from it by a freeze. */
#include "compiler/gpu/gpu.h"

enum { MOST_SUMS = 100 };

/* A constant becomes part of the access, and takes no sweep. */
static bool is_sum_of_variables(LLVMValueRef value)
{
    return LLVMGetInstructionOpcode(value) == LLVMAdd && !LLVMIsAConstant(LLVMGetOperand(value, 0)) &&
           !LLVMIsAConstant(LLVMGetOperand(value, 1));
}

static void guard(struct rh_unit *unit, LLVMValueRef term)
{
    unsigned sums = 0;
    RH_EACH_USE (use, term)
        sums += is_sum_of_variables(LLVMGetUser(use));
    if (sums <= MOST_SUMS)
        return;
    rh_position_before(unit->builder, LLVMIsAPHINode(term) ? rh_first_after_phis(LLVMGetInstructionParent(term))
                                                           : LLVMGetNextInstruction(term));
    LLVMValueRef hidden = LLVMBuildFreeze(unit->builder, term, "");
    RH_EACH_USE (use, term)
        if (is_sum_of_variables(LLVMGetUser(use)))
            LLVMSetOperand(LLVMGetUser(use), rh_operand_number(use), hidden);
}

void rh_guard_sums(struct rh_unit *unit)
{
    RH_EACH_FUNCTION (function, unit->module)
        RH_EACH_BLOCK (block, function)
            RH_EACH_INSTRUCTION (term, block)
                if (rh_integer_bits(term) && !LLVMIsAFreezeInst(term))
                    guard(unit, term);
}
