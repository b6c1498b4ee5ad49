#include "compiler/ptx/pipeline.h"

#include <llvm-c/DebugInfo.h>

#include "compiler/lockstep/lockstep.h"
#include "compiler/opt/promote_arrays.h"
#include "compiler/prepare/prepare.h"
#include "compiler/ptx/finish/finish.h"
#include "compiler/ptx/opt/opt.h"
#include "compiler/ptx/warps/warps.h"

static const struct rh_estimators estimators = {"llvm.nvvm.rcp.approx.ftz.f", "llvm.nvvm.sqrt.approx.ftz.f",
                                                "llvm.nvvm.rsqrt.approx.ftz.f"};

enum { ON_THE_PATH = 1, SEARCHED };

static bool reaches_a_cycle(struct rh_map *states, LLVMValueRef function)
{
    uint64_t state = rh_map_get(states, function).number;
    if (state)
        return state == ON_THE_PATH;
    rh_map_at(states, function)->number = ON_THE_PATH;
    RH_EACH_BLOCK (block, function)
        RH_EACH_INSTRUCTION (instruction, block)
            if (rh_callee(instruction) && reaches_a_cycle(states, rh_callee(instruction)))
                return true;
    rh_map_at(states, function)->number = SEARCHED;
    return false;
}

bool rh_ptx_compile(struct rh_unit *unit, struct rh_code *code)
{
    if (!rh_ptx_make_machine(unit) || !rh_prepare(unit))
        return false;
    /* Debug information would make the driver's assembler stop optimising. */
    LLVMStripModuleDebugInfo(unit->module);
    RH_RUN(unit, FIND_POLLING, unit->info.may_wait = rh_may_wait(unit));
    RH_RUN(unit, SPELL_FLUSHES, rh_ptx_spell_flushes(unit));
    RH_RUN(unit, LOWER_ESTIMATES, rh_spell_estimates(unit, &estimators));
    RH_RUN(unit, NOTE_COMMON_SUMS, rh_ptx_note_common_sums(unit));
    /* Our waits and votes could hold up lanes that CUDA's own are waiting for. The hardware has its way with those. */
    bool keeps_step = !unit->progress.may_wait_apart;
    if (keeps_step)
        RH_RUN(unit, PLACE_WAITS, rh_ptx_place_waits(unit));
    else if (unit->progress.hazard)
        RH_RUN(unit, YIELD_IN_WAITS, rh_ptx_yield_in_waits(unit));
    rh_unmark_meetings(unit);
    if (rh_ptx_has_pairs(unit))
        RH_RUN(unit, PAIR_WARPS, rh_ptx_pair_warps(unit));
    if (keeps_step)
        RH_RUN(unit, LOCKSTEP, rh_ptx_keep_lockstep(unit));
    RH_RUN(unit, MAKE_ENTRY, rh_ptx_make_entry(unit));
    RH_RUN(unit, LOWER_PRIMITIVES, rh_ptx_lower_primitives(unit));
    RH_RUN(unit, LOWER_ATOMICS, rh_ptx_lower_atomics(unit));
    RH_RUN(unit, PAIR_SINES, rh_ptx_pair_sines(unit));
    RH_RUN(unit, LINK_MATHS, rh_ptx_link_maths(unit));
    rh_pass_run(unit, NULL, RH_PASS_NVVM);

    rh_pass_run(unit, NULL, RH_PASS_SIMPLIFY);
    rh_pass_run(unit, NULL, RH_PASS_DROP_OTHER_GPUS);
    RH_RUN_ON(unit, unit->kernel, FLATTEN_BRANCHES, rh_ptx_flatten_branches(unit));
    rh_ptx_unroll(unit);
    RH_RUN_ON(unit, unit->kernel, ARRAYS_TO_REGISTERS, rh_promote_arrays(unit));
    RH_RUN(unit, EXPAND_COPIES, rh_ptx_expand_copies(unit));
    RH_RUN_ON(unit, unit->kernel, GUARD_INTERIORS, rh_ptx_skip_guards(unit));
    if (rh_ptx_has_pairs(unit))
        RH_RUN(unit, CALL_PAIRS, rh_ptx_call_pairs(unit));
    rh_pass_run(unit, NULL, RH_PASS_FINISH);
    RH_RUN_ON(unit, unit->kernel, SHARE_POINTERS, rh_ptx_share_pointers(unit));
    RH_RUN(unit, LOAD_EARLY, rh_ptx_load_early(unit));
    RH_RUN(unit, INLINE_MATHS, rh_ptx_inline_maths(unit));
    RH_RUN_ON(unit, unit->kernel, FOLD_GRID, rh_ptx_fold_grid(unit));

    unit->info.recurses = reaches_a_cycle(&(struct rh_map){.arena = &unit->arena}, unit->kernel);
    rh_ptx_bound_threads(unit);
    RH_RUN(unit, LOWER_CONVERSIONS, rh_ptx_lower_conversions(unit));
    RH_RUN(unit, SPELL_FLOAT_ATOMICS, rh_ptx_spell_float_atomics(unit));
    RH_RUN(unit, BIND_VARIABLES, rh_ptx_bind_globals(unit));
    RH_RUN(unit, PLACE_SHARED, rh_ptx_place_shared(unit));
    RH_RUN(unit, LOWER_LOCALS, (rh_ptx_lower_private(unit), rh_pass_tidy(unit)));
    RH_RUN_ON(unit, unit->kernel, ORDER_EXITS, rh_ptx_order_exits(unit));
    RH_RUN(unit, GUARD_RETURNS, rh_ptx_guard_returns(unit));
    RH_RUN(unit, GUARD_INDICES, rh_guard_indices(unit));
    RH_RUN(unit, GUARD_SUMS, rh_guard_sums(unit));
    rh_pass_run(unit, NULL, RH_PASS_PTX);
    RH_RUN(unit, GENERATE, rh_check_resolved(unit, "NVIDIA GPUs") && rh_unit_emit(unit, LLVMAssemblyFile, code));
    return !unit->failed && code->bytes && rh_ptx_mend_stores(code);
}
