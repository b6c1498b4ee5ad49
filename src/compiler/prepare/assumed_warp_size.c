/* Finds code that takes a warp of 32 lanes for one of 64: a shuffle whose distance is sure to be from 32 to 63. That
 * is a constant, or the counter of a loop that the constants decide. */
#include "compiler/cfg/cfg.h"
#include "compiler/ir/ops.h"
#include "compiler/prepare/passes.h"

enum { NARROW = 32, WIDE = 64, MAX_DEPTH = 4 };

struct trip {
    LLVMBuilderRef builder;
    LLVMValueRef counter, value;
};

static bool is_beyond(LLVMValueRef constant)
{
    return constant && LLVMConstIntGetZExtValue(constant) >= NARROW && LLVMConstIntGetZExtValue(constant) < WIDE;
}

/* NULL if it is no constant on this trip. The builder folds, and so inserts nothing. */
static LLVMValueRef evaluate(const struct trip *trip, LLVMValueRef value, int depth)
{
    if (value == trip->counter || LLVMIsAConstantInt(value))
        return value == trip->counter ? trip->value : value;
    bool is_cast = LLVMIsAZExtInst(value) || LLVMIsASExtInst(value) || LLVMIsATruncInst(value);
    if (depth == MAX_DEPTH || !(is_cast || LLVMIsABinaryOperator(value) || LLVMIsAICmpInst(value)))
        return NULL;
    LLVMValueRef a = evaluate(trip, LLVMGetOperand(value, 0), depth + 1);
    LLVMValueRef b = is_cast ? a : evaluate(trip, LLVMGetOperand(value, 1), depth + 1);
    if (!a || !b)
        return NULL;
    LLVMOpcode opcode = LLVMGetInstructionOpcode(value);
    return LLVMIsAConstantInt(is_cast              ? LLVMBuildCast(trip->builder, opcode, a, LLVMTypeOf(value), "")
                              : opcode == LLVMICmp ? LLVMBuildICmp(trip->builder, LLVMGetICmpPredicate(value), a, b, "")
                                                   : LLVMBuildBinOp(trip->builder, opcode, a, b, ""));
}

/* Follows the branches of a trip from the loop's header, for as long as the counter decides them. */
static bool comes_to(const struct trip *trip, const struct rh_cfg *cfg, const struct rh_loop *loop,
                     const struct rh_basic_block *goal)
{
    for (const struct rh_basic_block *at = loop->header; at != goal;) {
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(at->ref);
        bool leaves = at->successors.count == 2 && LLVMIsABranchInst(branch) &&
                      !(rh_loop_has(loop, at->successors.items[0]) && rh_loop_has(loop, at->successors.items[1]));
        if (leaves) {
            LLVMValueRef test = evaluate(trip, LLVMGetCondition(branch), 0);
            at = test ? rh_cfg_block(cfg, LLVMGetSuccessor(branch, LLVMIsNull(test))) : NULL;
        } else {
            /* The next block that every way to the goal passes. */
            const struct rh_basic_block *next = goal;
            while (next && next->dominator != at)
                next = next->dominator;
            at = next;
        }
        if (!rh_loop_has(loop, at) || at == loop->header)
            return false;
    }
    return true;
}

static bool counts_beyond(struct rh_unit *unit, const struct rh_cfg *cfg, LLVMValueRef note, LLVMValueRef counter)
{
    const struct rh_basic_block *block = rh_cfg_block_of(cfg, note), *header = rh_cfg_block_of(cfg, counter);
    if (header->predecessors.count != 2)
        return false;
    bool second = rh_loop_has(header->loop, header->predecessors.items[1]);
    const struct rh_basic_block *latch = header->predecessors.items[second],
                                *before = header->predecessors.items[!second];
    struct trip trip = {unit->builder, counter, LLVMIsAConstantInt(rh_incoming(counter, before->ref))};
    for (int i = 0; i < WIDE && trip.value && rh_dominates(block, latch); i++) {
        if (!comes_to(&trip, cfg, header->loop, block))
            return false;
        if (is_beyond(evaluate(&trip, LLVMGetOperand(note, 0), 0)))
            return true;
        LLVMValueRef back = LLVMGetBasicBlockTerminator(latch->ref);
        LLVMValueRef test = latch->successors.count == 2 ? evaluate(&trip, LLVMGetCondition(back), 0) : NULL;
        if (!comes_to(&trip, cfg, header->loop, latch) ||
            (latch->successors.count > 1 && (!test || LLVMGetSuccessor(back, LLVMIsNull(test)) != header->ref)))
            return false;
        trip.value = evaluate(&trip, rh_incoming(counter, latch->ref), 0);
    }
    return false;
}

static bool reaches_beyond(struct rh_unit *unit, const struct rh_cfg *cfg, LLVMValueRef note)
{
    const struct rh_basic_block *block = rh_cfg_block_of(cfg, note);
    if (!block || LLVMIsAConstant(LLVMGetOperand(note, 0)))
        return block && is_beyond(LLVMIsAConstantInt(LLVMGetOperand(note, 0)));
    rh_position_before(unit->builder, note);
    for (const struct rh_loop *loop = block->loop; loop; loop = loop->parent)
        RH_EACH_PHI (counter, loop->header->ref)
            if (LLVMIsABranchInst(LLVMGetBasicBlockTerminator(loop->header->ref)) &&
                counts_beyond(unit, cfg, note, counter))
                return true;
    return false;
}

void rh_check_reaches(struct rh_unit *unit)
{
    struct rh_cfg cfg = {0};
    RH_EACH (LLVMUseRef, use, rh_first_call(unit->module, RH_OP_NOTE_REACH), LLVMGetNextUse) {
        LLVMValueRef note = LLVMGetUser(use);
        if (unit->request->target.warp_size == NARROW && !unit->info.assumes_64_lanes) {
            if (cfg.function != rh_function_of(note))
                rh_cfg_init(&cfg, &unit->arena, rh_function_of(note));
            unit->info.assumes_64_lanes = reaches_beyond(unit, &cfg, note);
        }
        LLVMInstructionEraseFromParent(note);
    }
}
