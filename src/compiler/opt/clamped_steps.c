/* The counter always takes its step, and a second phi says whether it should have. If not, the loop ends. */
#include "compiler/opt/clamped_steps.h"

#include "compiler/analysis/counters.h"
#include "compiler/analysis/grid_strides.h"
#include "compiler/cfg/cfg.h"
#include "compiler/ir/ir.h"

/* The header's test, if that is `counter < end` for an `end` from outside the loop, and is true for another trip. */
static LLVMValueRef test_of(const struct rh_cfg *cfg, const struct rh_loop *loop)
{
    const struct rh_basic_block *header = loop->header;
    if (header->predecessors.count != 2 || header->successors.count != 2 ||
        !LLVMIsABranchInst(LLVMGetBasicBlockTerminator(header->ref)) ||
        header->successors.items[0]->predecessors.count != 1)
        return NULL;
    LLVMValueRef test = LLVMIsAICmpInst(LLVMGetCondition(LLVMGetBasicBlockTerminator(header->ref)));
    if (!test || (LLVMGetICmpPredicate(test) != LLVMIntSLT && LLVMGetICmpPredicate(test) != LLVMIntULT))
        return NULL;
    LLVMValueRef counter = LLVMIsAPHINode(LLVMGetOperand(test, 0));
    if (!counter || LLVMGetInstructionParent(counter) != header->ref || LLVMGetInstructionParent(test) != header->ref)
        return NULL;
    return rh_is_invariant(cfg, loop, LLVMGetOperand(test, 1)) ? test : NULL;
}

/* Whether only the test sees the counter when it has reached the end. */
static bool is_used_within(const struct rh_cfg *cfg, const struct rh_loop *loop, LLVMValueRef test)
{
    RH_EACH_USE (use, LLVMGetOperand(test, 0)) {
        const struct rh_basic_block *block = rh_cfg_block(cfg, rh_block_of_use(use));
        if (LLVMGetUser(use) != test && !(block && rh_dominates(loop->header->successors.items[0], block)))
            return false;
    }
    return true;
}

static void unclamp(struct rh_unit *unit, const struct rh_cfg *cfg, const struct rh_loop *loop)
{
    LLVMValueRef test = test_of(cfg, loop);
    if (!test)
        return;
    LLVMValueRef counter = LLVMGetOperand(test, 0);
    unsigned back = rh_loop_has(loop, rh_cfg_block(cfg, LLVMGetIncomingBlock(counter, 1)));
    LLVMValueRef choice = LLVMIsASelectInst(LLVMGetIncomingValue(counter, back));
    if (!choice || LLVMGetOperand(choice, 2) != LLVMGetOperand(test, 1) || !is_used_within(cfg, loop, test))
        return;
    LLVMBuilderRef b = unit->builder;
    LLVMTypeRef i1 = LLVMTypeOf(test);
    rh_position_before(b, counter);
    LLVMValueRef has_stepped = LLVMBuildPhi(b, i1, "");
    LLVMAddIncoming(has_stepped, (LLVMValueRef[]){LLVMConstAllOnes(i1), LLVMGetOperand(choice, 0)},
                    (LLVMBasicBlockRef[]){LLVMGetIncomingBlock(counter, !back), LLVMGetIncomingBlock(counter, back)},
                    2);
    LLVMSetOperand(counter, back, LLVMGetOperand(choice, 1));
    if (LLVMIsAInstruction(LLVMGetOperand(choice, 1))) /* such loops get a grid that covers them, if one can */
        rh_set_metadata(LLVMGetOperand(choice, 1), RH_SELDOM_STEPS, LLVMMDNodeInContext2(unit->context, NULL, 0));
    rh_position_before(b, test);
    LLVMValueRef is_below = LLVMBuildICmp(b, LLVMGetICmpPredicate(test), counter, LLVMGetOperand(test, 1), "");
    rh_replace(test, LLVMBuildSelect(b, has_stepped, is_below, LLVMConstNull(i1), ""));
}

void rh_unclamp_steps(struct rh_unit *unit)
{
    struct rh_cfg cfg;
    rh_cfg_init(&cfg, &unit->arena, unit->kernel);
    for (unsigned i = 0; i < cfg.loop_count; i++)
        unclamp(unit, &cfg, cfg.loops[i]);
}
