#include "compiler/prepare/prepare.h"

#include "compiler/ir/ops.h"
#include "compiler/prepare/passes.h"

/* simplifycfg neither hoists nor sinks here, and keeps loops as they are written. */
#define TIDY "early-cse,instcombine<no-verify-fixpoint>,simplifycfg"

static bool reaches(struct rh_unit *unit, enum rh_op op)
{
    LLVMValueRef function = LLVMGetNamedFunction(unit->module, rh_op_name(op));
    return function && LLVMGetFirstUse(function);
}

bool rh_prepare(struct rh_unit *unit)
{
    if (!rh_load_kernel(unit))
        return false;
    rh_leave_dialect(unit);
    if (!rh_unit_checkpoint(unit, "load") || !rh_unit_optimize(unit, "function(sroa,lower-expect)") || !rh_inline(unit))
        return false;

    rh_pin_branches(unit);
    if (!rh_unit_optimize(unit, "function(lower-constant-intrinsics,simplifycfg,sroa,early-cse)"))
        return false;

    /* Nothing above knows a fact, so every variant of a kernel rounds alike and names the same arguments. */
    rh_contract(unit);
    unit->info.steering = rh_find_steering(unit);
    rh_guard_divisors(unit);
    rh_apply_facts(unit);
    if (!rh_unit_optimize(unit, "function(" TIDY ",sroa),globaldce"))
        return false;
    rh_unpin_branches(unit);

    rh_mark_aliasing(unit);
    unit->info.uses_services = reaches(unit, RH_OP_SERVICES);
    return rh_unit_checkpoint(unit, "prepare");
}
