/* Restates in 64 bits the indices that advance with a loop's counter.
 *
 * LLVM keeps counters narrow on NVPTX. Once a loop is unrolled it can no longer show that ext(i + 1) is ext(i) + 1,
 * and gives each copy of an access a pointer of its own. With the extension moved inward first, the copies share one
 * pointer and differ by constant offsets. */
#include "compiler/analysis/counters.h"
#include "compiler/ptx/opt/opt.h"

enum { MAX_DEPTH = 6 };

struct widener {
    struct rh_unit *unit;
    const struct rh_cfg *cfg;
    const struct rh_loop *loop;
    struct rh_map counters; /* to their wide twins */
};

/* Whether the value is a linear function of counters, computed without signed overflow. */
static bool is_linear(const struct widener *widener, LLVMValueRef value, int depth)
{
    struct rh_counter counter;
    if (rh_is_invariant(widener->cfg, widener->loop, value))
        return true;
    if (rh_find_counter(widener->cfg, widener->loop, value, &counter))
        return rh_cannot_wrap(counter.next, true);
    if (!rh_cannot_wrap(value, true) || depth == MAX_DEPTH)
        return false;
    LLVMValueRef left = LLVMGetOperand(value, 0), right = LLVMGetOperand(value, 1);
    LLVMOpcode opcode = LLVMGetInstructionOpcode(value);
    bool scales = rh_is_invariant(widener->cfg, widener->loop, right) ||
                  (opcode == LLVMMul && rh_is_invariant(widener->cfg, widener->loop, left));
    return ((opcode != LLVMMul && opcode != LLVMShl) || scales) && is_linear(widener, left, depth + 1) &&
           is_linear(widener, right, depth + 1);
}

static LLVMValueRef extend(struct rh_unit *unit, LLVMValueRef value, LLVMValueRef place)
{
    rh_position_before(unit->builder, place);
    return LLVMBuildSExt(unit->builder, value, LLVMInt64TypeInContext(unit->context), "");
}

static LLVMValueRef widen_counter(struct widener *widener, const struct rh_counter *counter)
{
    struct rh_unit *unit = widener->unit;
    LLVMValueRef wide = rh_map_get(&widener->counters, counter->phi).pointer;
    if (wide)
        return wide;
    LLVMValueRef entry = LLVMGetBasicBlockTerminator(counter->preheader->ref);
    LLVMValueRef start = extend(unit, counter->start, entry), step = extend(unit, counter->step, entry);
    rh_position_before(unit->builder, counter->phi);
    wide = rh_map_at(&widener->counters, counter->phi)->pointer = LLVMBuildPhi(unit->builder, LLVMTypeOf(start), "");
    rh_position_before(unit->builder, counter->next);
    LLVMValueRef values[] = {start, LLVMBuildNSWAdd(unit->builder, wide, step, "")};
    LLVMAddIncoming(wide, values, (LLVMBasicBlockRef[]){counter->preheader->ref, counter->latch->ref}, 2);
    return wide;
}

static LLVMValueRef widen(struct widener *widener, LLVMValueRef value, LLVMValueRef place)
{
    struct rh_counter counter;
    if (rh_is_invariant(widener->cfg, widener->loop, value))
        return extend(widener->unit, value, place);
    if (rh_find_counter(widener->cfg, widener->loop, value, &counter))
        return widen_counter(widener, &counter);
    LLVMValueRef left = widen(widener, LLVMGetOperand(value, 0), place),
                 right = widen(widener, LLVMGetOperand(value, 1), place);
    LLVMOpcode opcode = LLVMGetInstructionOpcode(value);
    rh_position_before(widener->unit->builder, place);
    return LLVMBuildBinOp(widener->unit->builder, opcode == LLVMOr ? LLVMAdd : opcode, left, right, "");
}

static bool is_signed_index(LLVMValueRef value)
{
    if (!LLVMIsASExtInst(value) && !(LLVMIsAZExtInst(value) && LLVMGetNNeg(value)))
        return false;
    LLVMTypeRef i64 = LLVMInt64TypeInContext(LLVMGetValueContext(value));
    return LLVMTypeOf(value) == i64 && LLVMGetFirstUse(value) &&
           LLVMIsAGetElementPtrInst(LLVMGetUser(LLVMGetFirstUse(value)));
}

void rh_ptx_widen_indices(struct rh_unit *unit, const struct rh_cfg *cfg, const struct rh_loop *loop)
{
    struct widener widener = {unit, cfg, loop, {.arena = &unit->arena}};
    for (unsigned i = loop->header->index; i < loop->end; i++)
        RH_EACH_INSTRUCTION (instruction, cfg->blocks.items[i]->ref)
            if (is_signed_index(instruction) && is_linear(&widener, LLVMGetOperand(instruction, 0), 0) &&
                rh_pass_choose(unit, RH_PASS_WIDEN_COUNTERS))
                rh_replace(instruction, widen(&widener, LLVMGetOperand(instruction, 0), instruction));
}
