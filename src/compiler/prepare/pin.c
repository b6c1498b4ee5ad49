/* A lock that is safe in lockstep is released inside the loop that takes it:
 *
 *     do { if (try_lock()) { work(); unlock(); done = true; } } while (!done);
 *
 * simplifycfg sees that `done` is known after the unlock and jumps straight out, so the unlock leaves the loop and
 * waits for lanes that can never get the lock. Votes in such a loop would likewise see other lanes. It never copies
 * a convergent call, so one in each block that could be jumped over keeps the loop as written. */
#include "compiler/ir/effects.h"
#include "compiler/ir/ops.h"
#include "compiler/prepare/passes.h"

static const char pin_name[] = "rh.pin";

static bool merges_a_constant(LLVMBasicBlockRef block)
{
    RH_EACH_PHI (phi, block)
        for (unsigned i = 0; i < LLVMCountIncoming(phi); i++)
            if (LLVMIsAConstantInt(LLVMGetIncomingValue(phi, i)))
                return true;
    return false;
}

static void pin(struct rh_unit *unit, LLVMBasicBlockRef block)
{
    rh_position_before(unit->builder, LLVMGetBasicBlockTerminator(block));
    LLVMValueRef function =
        rh_callee(rh_build_call(unit->builder, pin_name, LLVMVoidTypeInContext(unit->context), NULL, 0));
    rh_add_attribute(function, LLVMAttributeFunctionIndex, "convergent", 0);
    rh_add_attribute(function, LLVMAttributeFunctionIndex, "nounwind", 0);
    rh_add_attribute(function, LLVMAttributeFunctionIndex, "willreturn", 0);
    rh_add_attribute(function, LLVMAttributeFunctionIndex, "memory", RH_MEMORY_INACCESSIBLE);
}

static bool sees_other_lanes(LLVMValueRef function)
{
    RH_EACH_BLOCK (block, function)
        RH_EACH_INSTRUCTION (instruction, block) {
            unsigned interactions = rh_interactions(instruction);
            if (interactions & RH_POLLS || rh_op_of_call(instruction) == RH_OP_ACTIVE_MASK)
                return true;
        }
    return false;
}

void rh_pin_branches(struct rh_unit *unit)
{
    RH_EACH_FUNCTION (function, unit->module)
        if (sees_other_lanes(function))
            RH_EACH_BLOCK (block, function)
                if (merges_a_constant(block))
                    pin(unit, block);
}

void rh_unpin_branches(struct rh_unit *unit)
{
    LLVMValueRef function = LLVMGetNamedFunction(unit->module, pin_name);
    if (!function)
        return;
    RH_EACH_USE (use, function)
        LLVMInstructionEraseFromParent(LLVMGetUser(use));
    LLVMDeleteFunction(function);
}
