#include "compiler/analysis/retries.h"

#include "compiler/analysis/counters.h"
#include "compiler/analysis/effects.h"
#include "compiler/analysis/ranges.h"
#include "compiler/ir/ir.h"

enum { MAX_DEPTH = 4 };
enum member { OLD, SUCCESS };

struct retry {
    const struct rh_cfg *cfg;
    const struct rh_loop *loop;
    LLVMValueRef swap, latch;
};

static LLVMValueRef same_bits(LLVMValueRef value)
{
    while (LLVMIsABitCastInst(value) || LLVMIsAFreezeInst(value) ||
           (LLVMIsAPHINode(value) && LLVMCountIncoming(value) == 1))
        value = LLVMGetOperand(value, 0);
    return value;
}

static bool is_member(LLVMValueRef value, LLVMValueRef swap, enum member member)
{
    return LLVMIsAExtractValueInst(value) && LLVMGetOperand(value, 0) == swap && *LLVMGetIndices(value) == member;
}

static bool find_swap(struct retry *retry)
{
    RH_EACH_OF (block, rh_loop_blocks(retry->cfg, retry->loop))
        RH_EACH_INSTRUCTION (instruction, block->ref) {
            if (LLVMIsAAtomicCmpXchgInst(instruction) && !retry->swap)
                retry->swap = instruction;
            else if ((rh_accessed_pointer(instruction) && !LLVMIsALoadInst(instruction)) ||
                     LLVMIsAFenceInst(instruction) ||
                     (LLVMIsACallInst(instruction) && !rh_is_pure_call(instruction) &&
                      !rh_is_meeting_mark(instruction)))
                return false;
        }
    return retry->swap && rh_is_invariant(retry->cfg, retry->loop, rh_accessed_pointer(retry->swap));
}

/* Whether a value was in memory during this trip or the last. */
static bool is_fresh(const struct retry *retry, LLVMValueRef value, int depth)
{
    value = same_bits(value);
    if (rh_is_invariant(retry->cfg, retry->loop, value) || !depth)
        return false;
    if (LLVMIsAPHINode(value) && LLVMGetInstructionParent(value) == retry->loop->header->ref)
        return depth == MAX_DEPTH &&
               is_fresh(retry, rh_incoming(value, LLVMGetInstructionParent(retry->latch)), depth - 1);
    if (LLVMIsASelectInst(value) && is_member(LLVMGetOperand(value, 0), retry->swap, SUCCESS))
        return is_fresh(retry, LLVMGetOperand(value, 2), depth - 1);
    return LLVMIsALoadInst(value) ? rh_accessed_pointer(value) == rh_accessed_pointer(retry->swap)
                                  : is_member(value, retry->swap, OLD);
}

static bool is_old(const struct retry *retry, LLVMValueRef value)
{
    value = same_bits(value);
    if (LLVMIsASelectInst(value) && is_member(LLVMGetOperand(value, 0), retry->swap, SUCCESS) &&
        same_bits(LLVMGetOperand(value, 1)) == same_bits(LLVMGetOperand(retry->swap, 1)))
        value = same_bits(LLVMGetOperand(value, 2));
    return is_member(value, retry->swap, OLD);
}

/* Whether the loop goes round only if a condition shows that the swap has failed. */
static bool rules_out_success(const struct retry *retry, LLVMValueRef condition)
{
    LLVMIntPredicate predicate = LLVMIsAICmpInst(condition) ? LLVMGetICmpPredicate(condition) : 0;
    bool tells = is_member(condition, retry->swap, SUCCESS);
    for (unsigned side = 0; (predicate == LLVMIntEQ || predicate == LLVMIntNE) && side < 2; side++)
        tells |= is_old(retry, LLVMGetOperand(condition, side)) &&
                 same_bits(LLVMGetOperand(condition, !side)) == same_bits(LLVMGetOperand(retry->swap, 1));
    return tells && rh_is_known_on_edge(retry->cfg, rh_cfg_block_of(retry->cfg, retry->latch), retry->loop->header,
                                        condition, predicate == LLVMIntNE);
}

bool rh_is_retry_loop(const struct rh_cfg *cfg, const struct rh_loop *loop)
{
    struct retry retry = {cfg, loop, NULL, rh_latch_branch(cfg, loop)};
    if (loop->header->predecessors.count != 2 || !rh_is_innermost(cfg, loop) || !find_swap(&retry) ||
        !is_fresh(&retry, LLVMGetOperand(retry.swap, 1), MAX_DEPTH))
        return false;
    RH_EACH_OF (block, rh_loop_blocks(cfg, loop))
        RH_EACH_INSTRUCTION (instruction, block->ref)
            if (rules_out_success(&retry, instruction))
                return true;
    return false;
}
