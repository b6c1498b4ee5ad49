#include "compiler/prepare/prepare.h"

#include "compiler/check/check.h"
#include "compiler/ir/ops.h"
#include "compiler/prepare/passes.h"

/* simplifycfg neither hoists nor sinks here, and keeps loops as they are written. */
#define TIDY "early-cse,instcombine<no-verify-fixpoint>,simplifycfg"

/* NVIDIA's limit, which the CPU keeps too so that a kernel that passes there also runs on a GPU. */
enum { MAX_PRIVATE_BYTES = 512 << 10 };

uint64_t rh_private_bytes(LLVMModuleRef module)
{
    uint64_t bytes = 0;
    RH_EACH_FUNCTION (function, module)
        RH_EACH_BLOCK (block, function)
            RH_EACH_INSTRUCTION (variable, block)
                if (LLVMIsAAllocaInst(variable) && LLVMIsAConstantInt(LLVMGetOperand(variable, 0)))
                    bytes += LLVMABISizeOfType(LLVMGetModuleDataLayout(module), LLVMGetAllocatedType(variable)) *
                             LLVMConstIntGetZExtValue(LLVMGetOperand(variable, 0));
    return bytes;
}

bool rh_prepare(struct rh_unit *unit)
{
    if (!rh_load_kernel(unit))
        return false;
    unit->debugging = rh_wants_debugging(unit);
    rh_leave_dialect(unit);
    if (unit->debugging && !rh_begin_debugging(unit))
        return false;
    rh_check_note_loads(unit);
    if (!rh_unit_checkpoint(unit, "load") || !rh_unit_optimize(unit, "function(sroa,lower-expect)") || !rh_inline(unit))
        return false;

    if (!rh_check_instrument(unit))
        return false;
    rh_pin_branches(unit);
    if (!rh_unit_optimize(unit, "function(lower-constant-intrinsics,simplifycfg,sroa,early-cse)"))
        return false;

    /* Nothing above knows a fact, so every variant of a kernel rounds alike and names the same arguments. */
    if (!unit->debugging) {
        rh_bypass_copies(unit);
        rh_unpack_members(unit);
    }
    rh_contract(unit);
    unit->info.steering = rh_find_steering(unit);
    rh_guard_divisors(unit);
    rh_apply_facts(unit);
    if (unit->request->target.kind == RH_TARGET_CPU && !unit->debugging)
        rh_keep_loads_apart(unit);
    if (!rh_unit_optimize(unit, "function(" TIDY ",sroa),globaldce"))
        return false;
    rh_unpin_branches(unit);

    if (rh_private_bytes(unit->module) > MAX_PRIVATE_BYTES)
        return rh_unit_fail(unit, "local variables of more than %d bytes a thread are not supported",
                            MAX_PRIVATE_BYTES);

    rh_mark_aliasing(unit);
    unit->info.uses_services = rh_first_call(unit->module, RH_OP_SERVICES) != NULL;
    return rh_unit_checkpoint(unit, "prepare");
}
