/* The assembler puts about ten instructions before each shuffle or vote whose mask is no constant, such as that of a
 * tile smaller than a warp. Where all the lanes of a warp are known to arrive, they may as well all wait for one
 * another. */
#include "compiler/analysis/effects.h"
#include "compiler/analysis/uniformity.h"
#include "compiler/ir/ops.h"
#include "compiler/ptx/warps/warps.h"

static bool has_computed_mask(LLVMValueRef instruction)
{
    enum rh_op op = rh_op_of_call(instruction);
    LLVMValueRef callee = rh_callee(instruction);
    if (op != RH_OP_BALLOT && op != RH_OP_SHUFFLE && op != RH_OP_WARP_SYNC &&
        !(callee && rh_name_starts(callee, "llvm.nvvm.shfl.sync.")))
        return false;
    LLVMValueRef mask = LLVMGetOperand(instruction, 0);
    if (LLVMIsATruncInst(mask))
        mask = LLVMGetOperand(mask, 0);
    return !LLVMIsAConstant(mask) && rh_op_of_call(mask) != RH_OP_ACTIVE_MASK;
}

static bool is_roll_call(LLVMValueRef instruction)
{
    return rh_op_of_call(instruction) == RH_OP_BALLOT && LLVMIsAConstantInt(LLVMGetOperand(instruction, 1)) &&
           !LLVMIsNull(LLVMGetOperand(instruction, 1));
}

static bool has_any(LLVMValueRef function, bool (*test)(LLVMValueRef instruction))
{
    RH_EACH_BLOCK (block, function)
        RH_EACH_INSTRUCTION (instruction, block)
            if (test(instruction))
                return true;
    return false;
}

static bool may_lack_lanes(struct rh_uniformity *uniformity, const bool *partial, struct rh_basic_block *block)
{
    if (!block->dominator)
        return false;
    if (!rh_is_header(block))
        return partial[rh_anchor_of(block)->index] || !rh_has_anchor_lanes(uniformity, block);
    RH_EACH_OF (from, block->predecessors)
        if (partial[from->index] || rh_may_part(uniformity, from))
            return true;
    return false;
}

/* Replaces each instruction that passes the test, in the blocks that whole warps run. */
static void rewrite(struct rh_unit *unit, bool (*test)(LLVMValueRef instruction),
                    void (*replace)(struct rh_unit *unit, LLVMValueRef call))
{
    struct rh_uniformity uniformity;
    rh_uniformity_init(&uniformity, unit, unit->kernel, RH_PTX_LANES);
    bool *partial = RH_NEW(&unit->arena, bool, uniformity.cfg.blocks.count);
    for (bool changed = true; changed;) {
        changed = false;
        RH_EACH_OF (block, uniformity.cfg.blocks)
            if (!partial[block->index] && may_lack_lanes(&uniformity, partial, block))
                changed = partial[block->index] = true;
    }
    bool replaced = false;
    RH_EACH_OF (block, uniformity.cfg.blocks)
        RH_EACH_INSTRUCTION (instruction, block->ref)
            if (!partial[block->index] && test(instruction)) {
                replace(unit, instruction);
                replaced = true;
            }
    if (!replaced)
        rh_pass_idle(unit);
}

static LLVMValueRef all_lanes(LLVMValueRef mask)
{
    return LLVMConstInt(LLVMTypeOf(mask), UINT32_MAX, false);
}

static void answer_roll_call(struct rh_unit *unit, LLVMValueRef call)
{
    LLVMValueRef mask = LLVMGetOperand(call, 0);
    rh_position_before(unit->builder, call);
    rh_replace(call, LLVMBuildAnd(unit->builder, mask, all_lanes(mask), ""));
}

static void widen_mask(struct rh_unit *unit, LLVMValueRef call)
{
    LLVMValueRef mask = LLVMGetOperand(call, 0);
    LLVMSetOperand(call, 0, all_lanes(mask));
    if (rh_op_of_call(call) != RH_OP_BALLOT)
        return;
    rh_position_before(unit->builder, call);
    LLVMValueRef vote = LLVMInstructionClone(call);
    LLVMInsertIntoBuilder(unit->builder, vote);
    rh_replace(call, LLVMBuildAnd(unit->builder, vote, mask, ""));
}

void rh_ptx_use_whole_warps(struct rh_unit *unit)
{
    if (!rh_has_whole_warps(unit, RH_PTX_LANES) ||
        !(has_any(unit->kernel, is_roll_call) || has_any(unit->kernel, has_computed_mask)))
        return;
    /* One tile may be spinning on a lock that another holds. */
    struct rh_map interactions = rh_find_interactions(unit);
    if (rh_map_get(&interactions, unit->kernel).number & RH_POLLS)
        return;

    /* Branches on who is present go first, so that what they guard is seen to be whole too. */
    RH_RUN_ON(unit, unit->kernel, ANSWER_ROLL_CALLS,
              (rewrite(unit, is_roll_call, answer_roll_call), rh_pass_tidy(unit)));
    RH_RUN_ON(unit, unit->kernel, WHOLE_WARP_MASKS, rewrite(unit, has_computed_mask, widen_mask));
}
