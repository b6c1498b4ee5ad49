/* Has LLVM optimise vector code, and keeps from each of its passes what that would take quadratic time over. */
#include "compiler/cpu/finish/finish.h"
#include "compiler/ir/ir.h"
#include "compiler/pass/pass.h"

enum { LONG_FUNCTION = 1500 /* basic blocks */, LONG_BLOCK = 1000 /* instructions */ };

bool rh_is_long_function(LLVMValueRef function)
{
    return LLVMCountBasicBlocks(function) > LONG_FUNCTION;
}

void rh_tidy_vectors(struct rh_unit *unit)
{
    rh_promote_variables(unit);
    rh_hide_freezes(unit);
    rh_pass_tidy(unit);
    rh_restore_freezes(unit);
}

/* Undoes rh_split_before. */
static void rejoin(struct rh_unit *unit, LLVMBasicBlockRef front)
{
    LLVMValueRef jump = LLVMGetBasicBlockTerminator(front);
    LLVMBasicBlockRef back = LLVMGetSuccessor(jump, 0);
    LLVMInstructionEraseFromParent(jump);
    LLVMPositionBuilderBefore(unit->builder, LLVMGetFirstInstruction(back));
    RH_EACH_INSTRUCTION (instruction, front)
        rh_move_to_builder(unit->builder, instruction);
    LLVMReplaceAllUsesWith(LLVMBasicBlockAsValue(front), LLVMBasicBlockAsValue(back));
    LLVMDeleteBasicBlock(front);
}

/* LLVM's pass numbers a block's instructions anew after each change to it. The others would join the parts again, or
 * move code from one to the next. */
static void combine_in_parts(struct rh_unit *unit)
{
    LLVMBasicBlockRef *fronts = NULL;
    size_t count = 0;
    LLVMSetCurrentDebugLocation2(unit->builder, NULL);
    RH_EACH_FUNCTION (function, unit->module)
        RH_EACH_BLOCK (block, function) {
            unsigned length = 0;
            RH_EACH_INSTRUCTION (instruction, block)
                if (!LLVMIsAPHINode(instruction) && ++length % LONG_BLOCK == 0)
                    RH_PUSH(&unit->arena, fronts, count, rh_split_before(unit->builder, instruction));
        }
    rh_pass_tidy(unit);
    while (count)
        rejoin(unit, fronts[--count]);
}

void rh_optimise_vectors(struct rh_unit *unit)
{
    rh_hide_freezes(unit);
    rh_pass_tidy(unit);
    RH_RUN(unit, COMBINE_VECTORS, combine_in_parts(unit));
    rh_pass_run(unit, NULL, RH_PASS_FINISH_VECTORS);
    rh_restore_freezes(unit);
}
