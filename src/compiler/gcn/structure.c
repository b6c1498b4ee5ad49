/* Where LLVM 22 gives control flow its structure, it lifts an instruction that costs nothing out of a block that ends
 * in a plain jump, if a phi takes it there. It then gives that phi's lanes a wrong value, unless the block is one arm
 * of a simple choice. So any other block jumps by way of one with no phi. That block's address is taken, and it has an
 * effect, or the passes in between would merge it away. Neither costs an instruction. */
#include "compiler/cfg/cfg.h"
#include "compiler/gcn/gcn.h"

static bool is_simple_arm(const struct rh_basic_block *block)
{
    const struct rh_basic_block *join = block->successors.items[0], *choice = block->dominator;
    if (block->predecessors.count != 1 || choice->successors.count != 2 || join->predecessors.count != 2)
        return false;
    const struct rh_basic_block *other = choice->successors.items[choice->successors.items[0] == block];
    return other == join ||
           (other->predecessors.count == 1 && other->successors.count == 1 && other->successors.items[0] == join);
}

static bool is_at_risk(const struct rh_basic_block *block)
{
    return block->dominator && block->successors.count == 1 &&
           LLVMIsAPHINode(LLVMGetFirstInstruction(block->successors.items[0]->ref)) && !is_simple_arm(block);
}

void rh_gcn_guard_joins(struct rh_unit *unit)
{
    RH_EACH_FUNCTION (function, unit->module) {
        if (LLVMIsDeclaration(function))
            continue;
        struct rh_cfg cfg;
        rh_cfg_init_any(&cfg, &unit->arena, function);
        struct rh_basic_blocks at_risk = {0};
        RH_EACH_OF (block, cfg.blocks)
            if (is_at_risk(block))
                rh_basic_blocks_add(&unit->arena, &at_risk, block);
        RH_EACH_OF (block, at_risk) {
            LLVMValueRef jump = LLVMGetBasicBlockTerminator(block->ref);
            rh_split_before(unit->builder, jump);
            rh_position_before(unit->builder, jump);
            rh_build_call(unit->builder, "llvm.sideeffect", LLVMVoidTypeInContext(unit->context), NULL, 0);
            LLVMBlockAddress(function, LLVMGetInstructionParent(jump));
        }
    }
}
