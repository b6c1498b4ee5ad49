#include "compiler/cfg/forms.h"

#include "compiler/cfg/hub.h"
#include "compiler/ir/ir.h"

static bool is_simplified(const struct rh_loop *loop)
{
    if (loop->header->predecessors.count != 2 || loop->header->dominator->successors.count != 1)
        return false;
    RH_EACH_OF (exit, loop->exits)
        RH_EACH_OF (from, exit->predecessors)
            if (!rh_loop_has(loop, from))
                return false;
    return true;
}

static bool has_simple_loops(const struct rh_cfg *cfg)
{
    RH_EACH_OF (block, cfg->blocks)
        if (LLVMIsASwitchInst(LLVMGetBasicBlockTerminator(block->ref)) ||
            (rh_is_header(block) && !is_simplified(block->loop)))
            return false;
    return cfg->blocks.count == LLVMCountBasicBlocks(cfg->function);
}

static bool stays_in_loop(const struct rh_cfg *cfg, const struct rh_loop *loop, LLVMValueRef value)
{
    RH_EACH_USE (use, value)
        if (!rh_loop_has(loop, rh_cfg_block(cfg, rh_block_of_use(use))))
            return false;
    return true;
}

static bool has_closed_loops(const struct rh_cfg *cfg)
{
    RH_EACH_OF (block, cfg->blocks)
        if (block->loop)
            RH_EACH_INSTRUCTION (value, block->ref)
                if (!stays_in_loop(cfg, block->loop, value))
                    return false;
    return true;
}

enum rh_form rh_form_of(struct rh_unit *unit, LLVMValueRef function, enum rh_form wanted)
{
    struct rh_cfg cfg;
    if (rh_cfg_init_any(&cfg, &unit->arena, function))
        return RH_FORM_ANY;
    if (wanted == RH_FORM_REDUCIBLE || !has_simple_loops(&cfg))
        return RH_FORM_REDUCIBLE;
    return wanted == RH_FORM_LOOPS || !has_closed_loops(&cfg) ? RH_FORM_LOOPS : RH_FORM_CLOSED;
}

/* Marks what `first` reaches, forwards or backwards, without passing an earlier block. */
static bool *reach(struct rh_arena *arena, const struct rh_cfg *cfg, struct rh_basic_block *first, bool forwards)
{
    bool *reached = RH_NEW(arena, bool, cfg->blocks.count);
    struct rh_basic_blocks work = {0};
    reached[first->index] = true;
    for (rh_basic_blocks_add(arena, &work, first); work.count;) {
        struct rh_basic_block *block = work.items[--work.count];
        struct rh_basic_blocks neighbours = forwards ? block->successors : block->predecessors;
        RH_EACH_OF (next, neighbours)
            if (next->index > first->index && !reached[next->index]) {
                reached[next->index] = true;
                rh_basic_blocks_add(arena, &work, next);
            }
    }
    return reached;
}

/* Every way into the cycle, and every way back to its first block, goes through the new header. That block is then in
 * no inner cycle, so each round leaves less to do. LLVM's own pass for this loses edges. */
void rh_make_reducible(struct rh_unit *unit, LLVMValueRef function)
{
    struct rh_cfg cfg;
    for (struct rh_basic_block *first; (first = rh_cfg_init_any(&cfg, &unit->arena, function));) {
        bool *after = reach(&unit->arena, &cfg, first, true), *before = reach(&unit->arena, &cfg, first, false);
        struct rh_edges edges = {0};
        RH_EACH_OF (to, cfg.blocks)
            RH_EACH_OF (from, to->predecessors)
                if (after[to->index] && before[to->index] &&
                    (to == first || !after[from->index] || !before[from->index]))
                    rh_edges_add(&unit->arena, &edges, from, to);
        rh_route_through_hub(unit, &edges);
    }
}
