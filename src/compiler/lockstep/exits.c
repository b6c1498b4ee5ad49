/* In `while (true) if (try_lock()) { work(); unlock(); break; }` the work is written inside the loop, but no way leads
 * from it back to the header. Lanes would wait there for those that still go round, which wait for the unlock. So such
 * code leaves by way of the loop's latch. Clang writes blocks in the order of the source, which tells what is inside.
 */
#include <string.h>

#include "compiler/analysis/effects.h"
#include "compiler/cfg/hub.h"
#include "compiler/ir/ir.h"
#include "compiler/lockstep/lockstep.h"

bool rh_pull_into_loop(struct rh_unit *unit, const struct rh_cfg *cfg, const struct rh_loop *loop, const bool *inside)
{
    struct rh_edges edges = {0};
    RH_EACH_OF (block, cfg->blocks)
        RH_EACH_OF (next, block->successors)
            if (inside[block->index] && !inside[next->index])
                rh_edges_add(&unit->arena, &edges, block, next);
    if (!edges.count)
        return false;
    RH_EACH_BLOCK (ref, cfg->function) {
        const struct rh_basic_block *block = rh_cfg_block(cfg, ref);
        if (rh_loop_has(loop, block))
            RH_EACH_OF (next, block->successors)
                if (next == loop->header)
                    rh_edges_add(&unit->arena, &edges, block, next);
    }
    rh_route_through_hub(unit, &edges);
    rh_mend_dominance(unit, cfg->function);
    return true;
}

static bool interacts(const struct rh_map *interactions, const struct rh_basic_block *block)
{
    RH_EACH_INSTRUCTION (instruction, block->ref)
        if (rh_all_interactions(interactions, instruction) || LLVMIsAtomic(instruction))
            return true;
    return false;
}

static bool pull_exits(struct rh_unit *unit, const struct rh_map *interactions, const struct rh_cfg *cfg,
                       const struct rh_loop *loop)
{
    bool *written_inside = RH_NEW(&unit->arena, bool, cfg->blocks.count);
    bool *inside = RH_NEW(&unit->arena, bool, cfg->blocks.count);
    struct rh_basic_blocks passed = {0}, pulled = {0};
    unsigned before_the_end = 0, left = rh_loop_blocks(cfg, loop).count;
    for (LLVMBasicBlockRef ref = loop->header->ref; ref && left; ref = LLVMGetNextBasicBlock(ref)) {
        struct rh_basic_block *block = rh_cfg_block(cfg, ref);
        if (rh_loop_has(loop, block)) {
            before_the_end = passed.count;
            left--;
        } else if (block && rh_dominates(loop->header, block)) {
            rh_basic_blocks_add(&unit->arena, &passed, block);
        }
    }
    passed.count = before_the_end;
    RH_EACH_OF (block, passed) {
        written_inside[block->index] = true;
        if ((inside[block->index] = interacts(interactions, block)))
            rh_basic_blocks_add(&unit->arena, &pulled, block);
    }
    for (unsigned i = 0; i < pulled.count; i++)
        RH_EACH_OF (from, pulled.items[i]->predecessors)
            if (written_inside[from->index] && !inside[from->index]) {
                inside[from->index] = true;
                rh_basic_blocks_add(&unit->arena, &pulled, from);
            }
    return rh_pull_into_loop(unit, cfg, loop, inside);
}

/* Clang moves a function's return into the only block that leads to it. */
static void separate_returns(struct rh_unit *unit, LLVMValueRef function)
{
    RH_EACH_BLOCK (block, function)
        if (LLVMIsAReturnInst(LLVMGetBasicBlockTerminator(block)) && LLVMGetNextBasicBlock(block))
            rh_split_before(unit->builder, LLVMGetBasicBlockTerminator(block));
}

/* Each loop has one turn, the inner ones first. */
static void keep_exits(struct rh_unit *unit, const struct rh_map *interactions, LLVMValueRef function)
{
    struct rh_cfg cfg, first;
    separate_returns(unit, function);
    rh_cfg_init(&first, &unit->arena, function);
    cfg = first;
    for (unsigned i = 0; i < first.loop_count; i++)
        if (pull_exits(unit, interactions, &cfg, rh_cfg_block(&cfg, first.loops[i]->header->ref)->loop))
            rh_cfg_init(&cfg, &unit->arena, function);
}

void rh_keep_exits_in_loops(struct rh_unit *unit)
{
    struct rh_map interactions = rh_find_interactions(unit);
    RH_EACH_FUNCTION (function, unit->module)
        if (rh_has_string_attribute(function, RH_AS_WRITTEN) && rh_map_get(&interactions, function).number)
            keep_exits(unit, &interactions, function);
}
