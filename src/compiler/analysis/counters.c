#include "compiler/analysis/counters.h"

#include <string.h>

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

LLVMValueRef rh_latch_branch(const struct rh_cfg *cfg, const struct rh_loop *loop)
{
    return LLVMGetBasicBlockTerminator(cfg->blocks.items[loop->end - 1]->ref);
}

static bool is_sum(LLVMValueRef value)
{
    LLVMOpcode opcode = LLVMIsAInstruction(value) ? LLVMGetInstructionOpcode(value) : 0;
    return opcode == LLVMAdd || (opcode == LLVMOr && LLVMGetIsDisjoint(value));
}

bool rh_match_counter(const struct rh_cfg *cfg, const struct rh_loop *loop, LLVMValueRef phi,
                      struct rh_counter *counter)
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
    return counter->preheader && counter->latch;
}

bool rh_find_counter(const struct rh_cfg *cfg, const struct rh_loop *loop, LLVMValueRef phi, struct rh_counter *counter)
{
    return rh_match_counter(cfg, loop, phi, counter) && rh_is_invariant(cfg, loop, counter->step);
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
    struct rh_basic_block *last = loop->exits.items[0]->predecessors.items[0];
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

static bool is_constant(LLVMValueRef value)
{
    return LLVMIsAConstantInt(value) && LLVMGetIntTypeWidth(LLVMTypeOf(value)) <= 64;
}

bool rh_is_geometric(LLVMValueRef phi)
{
    if (!LLVMIsAPHINode(phi) || LLVMCountIncoming(phi) != 2)
        return false;
    unsigned back = is_constant(LLVMGetIncomingValue(phi, 0));
    LLVMValueRef next = LLVMGetIncomingValue(phi, back);
    LLVMOpcode opcode = LLVMGetInstructionOpcode(next);
    return is_constant(LLVMGetIncomingValue(phi, !back)) &&
           (opcode == LLVMShl || opcode == LLVMLShr || opcode == LLVMAShr) && LLVMGetOperand(next, 0) == phi &&
           is_constant(LLVMGetOperand(next, 1));
}

unsigned rh_geometric_trips(const struct rh_cfg *cfg, const struct rh_loop *loop)
{
    enum { MOST_STEPS = 12 };
    LLVMValueRef branch = rh_latch_branch(cfg, loop);
    LLVMValueRef test = LLVMIsConditional(branch) ? LLVMGetCondition(branch) : NULL;
    if (!LLVMIsAICmpInst(test) || !is_constant(LLVMGetOperand(test, 1)))
        return 0;
    LLVMValueRef tested = LLVMGetOperand(test, 0);
    LLVMValueRef phi = LLVMIsABinaryOperator(tested) ? LLVMGetOperand(tested, 0) : tested;
    if (!rh_is_geometric(phi) || LLVMGetInstructionParent(phi) != loop->header->ref)
        return 0;
    uint64_t start = LLVMConstIntGetZExtValue(LLVMGetIncomingValue(phi, !is_constant(LLVMGetIncomingValue(phi, 0))));
    uint64_t limit = LLVMConstIntGetZExtValue(LLVMGetOperand(test, 1));
    unsigned trips = 1 + RH_MAX(__builtin_clzll(start | 1), __builtin_clzll(limit | 1)) -
                     RH_MIN(__builtin_clzll(start | 1), __builtin_clzll(limit | 1));
    return trips <= MOST_STEPS ? trips : 0;
}

bool rh_is_private_element(LLVMValueRef pointer)
{
    bool varies = false;
    for (; LLVMIsAGetElementPtrInst(pointer) || LLVMIsAAddrSpaceCastInst(pointer); pointer = LLVMGetOperand(pointer, 0))
        for (int i = 1; i < LLVMGetNumOperands(pointer); i++)
            varies |= !LLVMIsAConstant(LLVMGetOperand(pointer, i));
    return varies &&
           (LLVMIsAAllocaInst(pointer) ||
            (LLVMIsAArgument(pointer) && LLVMGetPointerAddressSpace(LLVMTypeOf(pointer)) == RH_SPACE_GENERIC));
}

static bool has_property(LLVMValueRef latch, const char *prefix)
{
    LLVMValueRef node = rh_metadata(latch, "llvm.loop");
    unsigned count = node ? LLVMGetMDNodeNumOperands(node) : 0;
    for (unsigned i = 1; i < count; i++) {
        LLVMValueRef property = LLVMGetOperand(node, i);
        unsigned length = 0;
        const char *name = LLVMIsAMDNode(property) && LLVMGetNumOperands(property) && LLVMGetOperand(property, 0)
                               ? LLVMGetMDString(LLVMGetOperand(property, 0), &length)
                               : NULL;
        if (name && length >= strlen(prefix) && !memcmp(name, prefix, strlen(prefix)))
            return true;
    }
    return false;
}

bool rh_has_unroll_pragma(LLVMValueRef latch)
{
    return has_property(latch, "llvm.loop.unroll.");
}

void rh_drop_whole_unrolling(LLVMValueRef latch)
{
    if (has_property(latch, "llvm.loop.unroll.enable") || has_property(latch, "llvm.loop.unroll.full"))
        rh_set_metadata(latch, "llvm.loop", NULL);
}

static LLVMMetadataRef property(struct rh_unit *unit, const char *name, LLVMMetadataRef value)
{
    LLVMMetadataRef operands[] = {LLVMMDStringInContext2(unit->context, name, strlen(name)), value};
    return LLVMMDNodeInContext2(unit->context, operands, value ? 2 : 1);
}

static LLVMMetadataRef count_property(struct rh_unit *unit, unsigned copies)
{
    LLVMValueRef count = LLVMConstInt(LLVMInt32TypeInContext(unit->context), copies, false);
    return property(unit, "llvm.loop.unroll.count", LLVMValueAsMetadata(count));
}

/* The follow-ups leave a later assembler free to unroll further. */
void rh_request_unrolling(struct rh_unit *unit, LLVMValueRef latch, unsigned copies, unsigned remainder_copies)
{
    LLVMMetadataRef progress = property(unit, "llvm.loop.mustprogress", NULL);
    LLVMMetadataRef properties[] = {
        progress,
        copies ? count_property(unit, copies) : property(unit, "llvm.loop.unroll.full", NULL),
        property(unit, "llvm.loop.unroll.followup_unrolled", progress),
        property(unit, "llvm.loop.unroll.followup_remainder",
                 remainder_copies > 1 ? count_property(unit, remainder_copies) : progress),
    };
    rh_set_metadata(latch, "llvm.loop",
                    rh_distinct_node(&unit->arena, unit->context, properties, RH_COUNT(properties)));
}
