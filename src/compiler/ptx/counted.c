#include "compiler/ptx/counted.h"

#include "compiler/ir/ir.h"

bool rh_is_innermost(const struct rh_cfg *cfg, const struct rh_loop *loop)
{
    for (unsigned i = loop->header->index; i < loop->end; i++)
        if (cfg->blocks.items[i]->loop != loop)
            return false;
    return true;
}

bool rh_is_invariant(const struct rh_cfg *cfg, const struct rh_loop *loop, LLVMValueRef value)
{
    return !LLVMIsAInstruction(value) || !rh_loop_has(loop, rh_cfg_block_of(cfg, value));
}

static bool is_sum(LLVMValueRef value)
{
    LLVMOpcode opcode = LLVMIsAInstruction(value) ? LLVMGetInstructionOpcode(value) : 0;
    return opcode == LLVMAdd || (opcode == LLVMOr && LLVMGetIsDisjoint(value));
}

bool rh_find_counter(const struct rh_cfg *cfg, const struct rh_loop *loop, LLVMValueRef phi, struct rh_counter *counter)
{
    if (!LLVMIsAPHINode(phi) || LLVMGetInstructionParent(phi) != loop->header->ref || LLVMCountIncoming(phi) != 2)
        return false;
    unsigned back = rh_loop_has(loop, rh_cfg_block(cfg, LLVMGetIncomingBlock(phi, 1)));
    LLVMValueRef next = LLVMGetIncomingValue(phi, back);
    if (!is_sum(next) || (LLVMGetOperand(next, 0) != phi && LLVMGetOperand(next, 1) != phi))
        return false;
    *counter = (struct rh_counter){
        .phi = phi,
        .start = LLVMGetIncomingValue(phi, !back),
        .step = LLVMGetOperand(next, LLVMGetOperand(next, 0) == phi ? 1 : 0),
        .next = next,
        .preheader = rh_cfg_block(cfg, LLVMGetIncomingBlock(phi, !back)),
        .latch = rh_cfg_block(cfg, LLVMGetIncomingBlock(phi, back)),
    };
    return counter->preheader && counter->latch && rh_is_invariant(cfg, loop, counter->step);
}

static bool is_small_constant(LLVMValueRef value)
{
    return LLVMIsAConstantInt(value) && LLVMGetIntTypeWidth(LLVMTypeOf(value)) <= 64 &&
           LLVMConstIntGetSExtValue(value) == (int32_t)LLVMConstIntGetSExtValue(value);
}

static uint64_t count_trips(const struct rh_counter *counter, LLVMValueRef start, LLVMValueRef tested,
                            LLVMValueRef limit)
{
    if (!is_small_constant(start) || !is_small_constant(counter->step) || !is_small_constant(limit) ||
        LLVMIsNull(counter->step))
        return 0;
    int64_t distance = LLVMConstIntGetSExtValue(limit) - LLVMConstIntGetSExtValue(start);
    int64_t step = LLVMConstIntGetSExtValue(counter->step), steps = distance / step + (distance % step != 0);
    return steps < 0 ? 0 : (uint64_t)steps + (tested == counter->phi);
}

bool rh_find_trips(const struct rh_cfg *cfg, const struct rh_loop *loop, struct rh_counter *counter,
                   struct rh_trips *trips)
{
    if (loop->exits.count != 1 || loop->exits.items[0]->predecessors.count != 1)
        return false;
    struct rh_block *last = loop->exits.items[0]->predecessors.items[0];
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(last->ref);
    LLVMValueRef test = LLVMIsABranchInst(branch) && LLVMIsConditional(branch) ? LLVMGetCondition(branch) : NULL;
    for (unsigned side = 0; side < 2 && test && LLVMIsAICmpInst(test); side++) {
        LLVMValueRef tested = LLVMGetOperand(test, side), limit = LLVMGetOperand(test, !side);
        bool found = rh_find_counter(cfg, loop, tested, counter);
        for (unsigned i = 0; i < 2 && !found && is_sum(tested); i++)
            found = rh_find_counter(cfg, loop, LLVMGetOperand(tested, i), counter) && counter->next == tested;
        if (found && counter->latch == last && rh_is_invariant(cfg, loop, limit)) {
            trips->count = count_trips(counter, counter->start, tested, limit);
            trips->from_zero = count_trips(counter, LLVMConstNull(LLVMTypeOf(limit)), tested, limit);
            return true;
        }
    }
    return false;
}
