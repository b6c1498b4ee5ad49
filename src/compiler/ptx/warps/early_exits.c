/* In restructured code a lane that returns is carried along to the one exit, and takes part in the votes on the way.
 * If the others wait at a barrier before such a vote, both wait for ever. So a way out that reaches no barrier ends in
 * the hardware's `exit`, and then, for the sake of the graph alone, rejoins the way that was not taken. */
#include "compiler/analysis/effects.h"
#include "compiler/analysis/uniformity.h"
#include "compiler/ir/ops.h"
#include "compiler/ptx/warps/warps.h"

struct pass {
    struct rh_unit *unit;
    const struct rh_uniformity *uniformity;
    bool *reaches_barrier;           /* by block */
    bool *is_idle;                   /* by block: nothing is done from there to the return */
    bool *is_usual_end;              /* by block: lanes that did not part from the others reach it too */
    struct rh_basic_block **rejoins; /* by block: where the way out that it lies on will lead */
    struct way {
        struct rh_basic_block *from, *to;
        int successor; /* -1 if the block itself returns */
    } *ways;
    size_t count;
};

static bool has_barrier(const struct rh_map *interactions, const struct rh_basic_block *block)
{
    RH_EACH_INSTRUCTION (instruction, block->ref) {
        enum rh_op op = rh_op_of_call(instruction);
        LLVMValueRef callee = rh_callee(instruction);
        if (op == RH_OP_BARRIER || op == RH_OP_BARRIER_COUNT ||
            (callee && rh_map_get(interactions, callee).number & RH_WAITS))
            return true;
    }
    return false;
}

static void find_barriers(struct pass *pass)
{
    struct rh_map interactions = rh_find_interactions(pass->unit);
    struct rh_basic_blocks found = {0};
    RH_EACH_OF (block, pass->uniformity->cfg.blocks)
        if ((pass->reaches_barrier[block->index] = has_barrier(&interactions, block)))
            rh_basic_blocks_add(&pass->unit->arena, &found, block);
    for (unsigned i = 0; i < found.count; i++)
        RH_EACH_OF (from, found.items[i]->predecessors)
            if (!pass->reaches_barrier[from->index]) {
                pass->reaches_barrier[from->index] = true;
                rh_basic_blocks_add(&pass->unit->arena, &found, from);
            }
}

static void find_idle_blocks(struct pass *pass)
{
    struct rh_basic_blocks blocks = pass->uniformity->cfg.blocks;
    for (unsigned i = blocks.count; i--;) {
        bool idle = true;
        RH_EACH_OF (next, blocks.items[i]->successors)
            idle &= pass->is_idle[next->index];
        RH_EACH_INSTRUCTION (instruction, blocks.items[i]->ref)
            idle &= rh_callee(instruction) ? rh_is_lifetime_mark(instruction)
                                           : !rh_accessed_pointer(instruction) && !rh_interactions(instruction);
        pass->is_idle[i] = idle;
    }
}

/* Where lanes that take an edge away from every barrier will seem to go; NULL if none are left behind. */
static struct rh_basic_block *rejoining(const struct pass *pass, struct rh_basic_block *from, unsigned successor)
{
    if (!pass->reaches_barrier[from->index])
        return pass->is_usual_end[from->index] ? NULL : pass->rejoins[from->index];
    struct rh_basic_block *other = from->successors.count == 2 ? from->successors.items[!successor] : NULL;
    return other && pass->reaches_barrier[other->index] && rh_may_part(pass->uniformity, from) ? other : NULL;
}

static void find_ways_out(struct pass *pass)
{
    RH_EACH_OF (block, pass->uniformity->cfg.blocks) {
        struct rh_basic_block *own = pass->is_usual_end[block->index] ? NULL : pass->rejoins[block->index];
        if (own && LLVMIsAReturnInst(LLVMGetBasicBlockTerminator(block->ref)))
            RH_PUSH(&pass->unit->arena, pass->ways, pass->count, (struct way){block, own, -1});
        for (unsigned i = 0; i < block->successors.count; i++) {
            struct rh_basic_block *next = block->successors.items[i];
            if (pass->reaches_barrier[next->index] || next->index <= block->index)
                continue;
            struct rh_basic_block *to = rejoining(pass, block, i);
            if (to && pass->is_idle[next->index])
                RH_PUSH(&pass->unit->arena, pass->ways, pass->count, (struct way){block, to, (int)i});
            else if (to)
                pass->rejoins[next->index] = to;
            else
                pass->is_usual_end[next->index] = true;
        }
    }
}

static void end_way(struct rh_unit *unit, const struct way *way)
{
    LLVMBasicBlockRef end = LLVMAppendBasicBlockInContext(unit->context, unit->kernel, "");
    LLVMValueRef terminator = LLVMGetBasicBlockTerminator(way->from->ref);
    if (way->successor >= 0) {
        LLVMSetSuccessor(terminator, way->successor, end);
    } else {
        rh_position_before(unit->builder, terminator);
        LLVMBuildBr(unit->builder, end);
        LLVMInstructionEraseFromParent(terminator);
    }
    LLVMPositionBuilderAtEnd(unit->builder, end);
    /* LLVM takes the exit to touch no memory, and would drop a store that only the others go on to overwrite. */
    rh_ptx_stop_reordering(unit);
    if (rh_ptx_has_pairs(unit))
        rh_build_op(unit->builder, RH_OP_PAIR_LEAVE, LLVMVoidTypeInContext(unit->context));
    rh_build_intrinsic(unit->builder, "llvm.nvvm.exit", NULL, 0, NULL, 0);
    LLVMBuildBr(unit->builder, way->to->ref);
}

bool rh_ptx_exit_early(struct rh_unit *unit, const struct rh_uniformity *uniformity)
{
    unsigned blocks = uniformity->cfg.blocks.count;
    struct pass pass = {.unit = unit,
                        .uniformity = uniformity,
                        .reaches_barrier = RH_NEW(&unit->arena, bool, blocks),
                        .is_idle = RH_NEW(&unit->arena, bool, blocks),
                        .is_usual_end = RH_NEW(&unit->arena, bool, blocks),
                        .rejoins = RH_NEW(&unit->arena, struct rh_basic_block *, blocks)};
    find_barriers(&pass);
    find_idle_blocks(&pass);
    find_ways_out(&pass);
    if (!pass.count)
        return false;

    /* With values in memory, any edge may be added. The pass splits critical edges, which the ways outlive: each
     * still leaves its block by the same position. */
    rh_pass_run(unit, unit->kernel, RH_PASS_VALUES_TO_MEMORY);
    for (size_t i = 0; i < pass.count; i++)
        end_way(unit, &pass.ways[i]);
    rh_pass_tidy(unit);
    return true;
}
