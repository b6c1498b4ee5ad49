#include "compiler/lockstep/together.h"

#include "compiler/ir/ir.h"

static struct rh_basic_block *anchor_of(const struct rh_together *together, const struct rh_basic_block *block)
{
    return together->uniformity->nodes[block->index].anchor;
}

/* Whether every lane that runs the block's anchor goes on to run the block, unless it ends the launch. */
static bool all_arrive(struct rh_together *together, struct rh_basic_block *block)
{
    struct rh_basic_block *anchor = anchor_of(together, block);
    struct rh_basic_blocks work = {0};
    together->sought[block->index] = block;
    for (rh_basic_blocks_add(&together->uniformity->unit->arena, &work, anchor); work.count;) {
        struct rh_basic_block *from = work.items[--work.count];
        if (LLVMIsAReturnInst(LLVMGetBasicBlockTerminator(from->ref)))
            return false;
        RH_EACH_OF (next, from->successors) {
            if (next->index <= anchor->index) /* the next trip round a loop */
                return false;
            if (together->sought[next->index] != block)
                rh_basic_blocks_add(&together->uniformity->unit->arena, &work, next);
            together->sought[next->index] = block;
        }
    }
    return true;
}

static enum rh_mask_source find_source(struct rh_together *together, struct rh_basic_block *block)
{
    const struct rh_basic_block *start = together->start;
    if (block == start)
        return RH_MASK_START;
    if (block->index < start->index || (start->loop && !rh_loop_has(start->loop, block)))
        return RH_MASK_UNKNOWN;
    if (rh_is_header(block))
        return RH_MASK_HEADER;
    if (!together->uniformity->nodes[block->index].narrows || all_arrive(together, block))
        return RH_MASK_ANCHOR;
    return block->predecessors.count == 1 && block->dominator == anchor_of(together, block) ? RH_MASK_VOTE
                                                                                            : RH_MASK_UNKNOWN;
}

void rh_together_plan(struct rh_together *together, const struct rh_uniformity *uniformity,
                      const struct rh_basic_block *start, struct rh_basic_blocks needed)
{
    struct rh_arena *arena = &uniformity->unit->arena;
    unsigned count = uniformity->cfg.blocks.count;
    *together = (struct rh_together){uniformity,
                                     start,
                                     true,
                                     RH_NEW(arena, enum rh_mask_source, count),
                                     RH_NEW(arena, LLVMValueRef, count),
                                     RH_NEW(arena, struct rh_basic_block *, count)};
    for (unsigned i = 0; i < needed.count; i++) {
        struct rh_basic_block *block = needed.items[i];
        if (together->sources[block->index])
            continue;
        enum rh_mask_source source = together->sources[block->index] = find_source(together, block);
        together->is_complete &= source != RH_MASK_UNKNOWN;
        if (source == RH_MASK_ANCHOR || source == RH_MASK_VOTE)
            rh_basic_blocks_add(arena, &needed, anchor_of(together, block));
        if (source == RH_MASK_HEADER)
            RH_EACH_OF (from, block->predecessors)
                rh_basic_blocks_add(arena, &needed, from);
    }
}

static LLVMValueRef mask_of_edge(const struct rh_together *together, enum rh_op ballot, struct rh_basic_block *from,
                                 struct rh_basic_block *to)
{
    LLVMBuilderRef builder = together->uniformity->unit->builder;
    LLVMValueRef mask = together->masks[from->index], branch = LLVMGetBasicBlockTerminator(from->ref);
    if (!rh_may_part(together->uniformity, from))
        return mask;
    rh_position_before(builder, branch);
    LLVMValueRef taken = LLVMGetCondition(branch);
    if (LLVMGetSuccessor(branch, 0) != to->ref)
        taken = LLVMBuildNot(builder, taken, "");
    return rh_build_lanes_op(builder, ballot, LLVMTypeOf(mask), RH_VALUES(mask, taken));
}

void rh_together_build(struct rh_together *together, enum rh_op ballot)
{
    struct rh_unit *unit = together->uniformity->unit;
    struct rh_basic_blocks blocks = together->uniformity->cfg.blocks;
    RH_EACH_OF (block, blocks) {
        enum rh_mask_source source = together->sources[block->index];
        if (source == RH_MASK_ANCHOR) {
            together->masks[block->index] = together->masks[anchor_of(together, block)->index];
        } else if (source == RH_MASK_VOTE) {
            together->masks[block->index] = mask_of_edge(together, ballot, block->dominator, block);
        } else if (source == RH_MASK_HEADER) {
            rh_position_before(unit->builder, LLVMGetFirstInstruction(block->ref));
            together->masks[block->index] = LLVMBuildPhi(unit->builder, LLVMInt64TypeInContext(unit->context), "");
        }
    }
    RH_EACH_OF (block, blocks)
        if (together->sources[block->index] == RH_MASK_HEADER)
            RH_EACH_OF (from, block->predecessors) {
                LLVMValueRef mask = mask_of_edge(together, ballot, from, block);
                LLVMAddIncoming(together->masks[block->index], &mask, &from->ref, 1);
            }
}
