/* Warps take turns on one thread, so a loop that waits for another warp must give up its turn. */
#include "compiler/analysis/polling.h"

#include "compiler/analysis/counters.h"
#include "compiler/analysis/effects.h"
#include "compiler/analysis/waits.h"
#include "compiler/cpu/lower/lower.h"
#include "compiler/ir/ops.h"

static void add_poll(struct rh_unit *unit, LLVMValueRef before)
{
    rh_position_before(unit->builder, before);
    rh_build_op(unit->builder, RH_OP_CPU_POLL, LLVMVoidTypeInContext(unit->context));
}

/* A sleep outside any waiting loop has nothing to wait for. */
static void drop_yield(struct rh_unit *unit, LLVMValueRef instruction)
{
    (void)unit;
    if (rh_op_of_call(instruction) == RH_OP_YIELD)
        LLVMInstructionEraseFromParent(instruction);
}

bool rh_mark_polling_loops(struct rh_unit *unit)
{
    struct rh_map interactions = rh_find_interactions(unit);
    bool marked = false;
    RH_EACH_FUNCTION (function, unit->module)
        if (!LLVMIsDeclaration(function))
            marked |= rh_find_polls(unit, &interactions, function, add_poll);
    rh_lower_each(unit, drop_yield);
    return marked;
}

/* It does all that a poll does. */
static void add_yield(struct rh_unit *unit, LLVMValueRef before)
{
    if (rh_op_of_call(LLVMGetPreviousInstruction(before)) == RH_OP_CPU_POLL)
        LLVMInstructionEraseFromParent(LLVMGetPreviousInstruction(before));
    rh_position_before(unit->builder, before);
    rh_build_op(unit->builder, RH_OP_YIELD, LLVMVoidTypeInContext(unit->context));
}

bool rh_mark_waiting_loops(struct rh_unit *unit)
{
    struct rh_map interactions = rh_find_interactions(unit);
    LLVMValueRef *places = NULL;
    size_t count = 0;
    RH_EACH_FUNCTION (function, unit->module) {
        struct rh_cfg cfg;
        if (LLVMIsDeclaration(function))
            continue;
        if (rh_may_wait_by_recursion(unit, &interactions, function))
            RH_PUSH(&unit->arena, places, count, LLVMGetBasicBlockTerminator(LLVMGetEntryBasicBlock(function)));
        rh_cfg_init(&cfg, &unit->arena, function);
        const struct rh_node *nodes = rh_make_nodes(&unit->arena, &cfg);
        for (unsigned i = 0; i < cfg.loop_count; i++)
            if (rh_find_awaited(unit, &interactions, &cfg, nodes, cfg.loops[i]).count)
                RH_PUSH(&unit->arena, places, count, rh_latch_branch(&cfg, cfg.loops[i]));
    }
    for (size_t i = 0; i < count; i++)
        add_yield(unit, places[i]);
    return count;
}
