#include "compiler/ptx/ptx.h"

#include <llvm-c/DebugInfo.h>

#include "compiler/ir/arrays.h"
#include "compiler/prepare/prepare.h"
#include "compiler/ptx/passes.h"

/* Address spaces come first: they tell the other passes what cannot alias, and carry the arguments' alignment. What
 * follows is the first half of -O3. Its second half vectorises and unrolls loops as for a CPU. */
#define SIMPLIFY "function(infer-address-spaces),thinlto-pre-link<O3>,function(infer-address-spaces)"
#define FINISH                                                                                                         \
    "function(early-cse<memssa>,infer-alignment,slp-vectorizer,vector-combine,instcombine<no-verify-fixpoint>,"        \
    "loop-mssa(licm),div-rem-pairs,simplifycfg,infer-address-spaces," RH_LOOP_FORM "),elim-avail-extern,globaldce"

static void set_storage(struct rh_unit *unit, LLVMDLLStorageClass storage)
{
    RH_EACH_GLOBAL (variable, unit->module)
        if (rh_name_starts(variable, RH_DATA_PREFIX) ||
            LLVMGetPointerAddressSpace(LLVMTypeOf(variable)) == RH_SPACE_SHARED)
            LLVMSetDLLStorageClass(variable, storage);
}

/* A table cannot hold the address of a shared variable or of one in the data segment. LLVM knows that only of
 * imported variables, so for the moment they pass as such. */
static bool tabulate_switches(struct rh_unit *unit)
{
    set_storage(unit, LLVMDLLImportStorageClass);
    bool done = rh_unit_optimize(unit, "function(simplifycfg<switch-to-lookup>)");
    set_storage(unit, LLVMDefaultStorageClass);
    return done;
}

static bool check_resolved(struct rh_unit *unit)
{
    RH_EACH_FUNCTION (function, unit->module)
        if (LLVMIsDeclaration(function) && !LLVMGetIntrinsicID(function) && LLVMGetFirstUse(function))
            return rh_unit_fail(unit, "it calls '%s', which is not available on NVIDIA GPUs", rh_name(function));
    return true;
}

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
    if (!rh_ptx_use_whole_warps(unit) || !rh_ptx_keep_lockstep(unit))
        return false;
    rh_ptx_make_entry(unit);
    rh_ptx_lower_primitives(unit);
    rh_ptx_lower_atomics(unit);
    if (!rh_ptx_link_maths(unit) || !rh_unit_checkpoint(unit, "nvvm"))
        return false;

    if (!rh_unit_optimize(unit, SIMPLIFY) || !tabulate_switches(unit) || !rh_ptx_unroll(unit) ||
        !rh_promote_arrays(unit) || !rh_ptx_skip_guards(unit) || !rh_unit_optimize(unit, FINISH) ||
        !rh_ptx_share_pointers(unit))
        return false;
    rh_ptx_load_early(unit);
    if (!rh_ptx_inline_maths(unit))
        return false;
    unit->info.recurses = reaches_a_cycle(&(struct rh_map){.arena = &unit->arena}, unit->kernel);
    rh_ptx_fold_grid(unit);
    rh_ptx_bound_threads(unit);
    rh_ptx_bind_globals(unit);
    rh_ptx_place_shared(unit);
    rh_ptx_lower_private(unit);
    return rh_unit_optimize(unit, "function(dce),globaldce") && check_resolved(unit) &&
           rh_unit_checkpoint(unit, "ptx") && rh_unit_emit(unit, LLVMAssemblyFile, code) && rh_ptx_mend_stores(code);
}
