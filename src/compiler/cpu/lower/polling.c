/* Warps take turns on one thread, so a loop that waits for another warp must give up its turn. */
#include "compiler/analysis/polling.h"

#include "compiler/analysis/effects.h"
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
