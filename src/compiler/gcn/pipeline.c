#include <llvm-c/DebugInfo.h>

#include "compiler/gcn/gcn.h"
#include "compiler/ir/flush.h"
#include "compiler/prepare/prepare.h"

static const struct rh_estimators estimators = {"llvm.amdgcn.rcp.f32", "llvm.amdgcn.sqrt.f32", "llvm.amdgcn.rsq.f32"};

bool rh_gcn_compile(struct rh_unit *unit, struct rh_code *code)
{
    if (!rh_gcn_make_machine(unit) || !rh_prepare(unit))
        return false;
    if (unit->progress.hazard)
        return rh_unit_fail(unit, "it has %s, " RH_NEEDS_PROGRESS, unit->progress.hazard);
    LLVMStripModuleDebugInfo(unit->module);
    rh_pass_run(unit, NULL, RH_PASS_DROP_OTHER_CHIPS);
    RH_RUN(unit, FIND_POLLING, unit->info.may_wait = rh_may_wait(unit));
    if (unit->request->target.warp_size < rh_gcn_wave_size(unit))
        RH_RUN(unit, SPREAD_WARPS, unit->info.spreads = rh_gcn_must_spread(unit));
    RH_RUN(unit, SPELL_FLUSHES, rh_spell_flushes(unit, rh_flush_bits));
    RH_RUN(unit, LOWER_ESTIMATES, rh_spell_estimates(unit, &estimators));
    RH_RUN(unit, LOWER_NARROW_FLOATS, rh_gcn_lower_fused_bfloats(unit));
    RH_RUN(unit, LOWER_PRIMITIVES, rh_gcn_lower_primitives(unit));
    RH_RUN(unit, LOWER_ATOMICS, rh_gcn_lower_atomics(unit));
    RH_RUN(unit, PLACE_SHARED, rh_align_dynamic_shared(unit));
    RH_RUN(unit, DESCRIBE_KERNEL, rh_gcn_describe_kernel(unit));
    rh_pass_run(unit, NULL, RH_PASS_GCN);

    rh_pass_run(unit, NULL, RH_PASS_OPTIMISE_WAVES);

    RH_RUN(unit, MAKE_ENTRY, rh_gcn_make_entry(unit));
    RH_RUN(unit, BIND_VARIABLES, rh_gcn_bind_variables(unit));
    rh_pass_run(unit, NULL, RH_PASS_INLINE_KERNEL);
    RH_RUN(unit, KEEP_MEETINGS, rh_gcn_keep_meetings(unit));
    rh_pass_run(unit, NULL, RH_PASS_DROP_INPUTS);
    RH_RUN(unit, LOWER_CONVERSIONS, rh_gcn_lower_conversions(unit));
    RH_RUN(unit, GUARD_INDICES, rh_guard_indices(unit));
    RH_RUN(unit, GUARD_SUMS, rh_guard_sums(unit));
    RH_RUN(unit, GUARD_SELECTS, rh_gcn_guard_selects(unit));
    RH_RUN(unit, GUARD_UNIONS, rh_gcn_guard_unions(unit));
    RH_RUN(unit, GUARD_JOINS, rh_gcn_guard_joins(unit));
    rh_pass_run(unit, NULL, RH_PASS_WAVES);

    bool lists = unit->request->listing == RH_LISTING_ASSEMBLY;
    RH_RUN(unit, GENERATE,
           rh_check_resolved(unit, "AMD GPUs") && rh_unit_emit(unit, lists ? LLVMAssemblyFile : LLVMObjectFile, code));
    if (!lists && code->bytes)
        RH_RUN(unit, LINK_IMAGE, rh_gcn_link(unit, code));
    return !unit->failed && code->bytes;
}
