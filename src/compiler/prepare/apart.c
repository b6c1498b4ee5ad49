/* instcombine makes the loads on the sides of a branch into one, through a pointer that is chosen. For vectors that
 * turns masked loads into a gather. It leaves them apart if their values are frozen. */
#include "compiler/ir/effects.h"
#include "compiler/prepare/passes.h"

enum { MOST_STEPS = 64 };

static bool is_counter(LLVMValueRef phi)
{
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        LLVMValueRef next = LLVMGetIncomingValue(phi, i);
        if (LLVMGetInstructionOpcode(next) == LLVMAdd && LLVMGetOperand(next, 0) == phi)
            return LLVMCountIncoming(phi) == 2;
    }
    return false;
}

/* Whether a value comes from positions, arguments and counters alone. Any other address gathers anyway. */
static bool is_regular(LLVMValueRef value, int *steps)
{
    if (!LLVMIsAInstruction(value) || LLVMIsAPHINode(value))
        return !LLVMIsAPHINode(value) || is_counter(value);
    bool regular = ++*steps <= MOST_STEPS && !rh_accessed_pointer(value) && !LLVMIsAAllocaInst(value);
    for (int i = 0; regular && i < LLVMGetNumOperands(value); i++)
        regular = is_regular(LLVMGetOperand(value, i), steps);
    return regular;
}

static void freeze_loads(struct rh_unit *unit, LLVMValueRef phi)
{
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        LLVMValueRef load = LLVMGetIncomingValue(phi, i);
        if (!LLVMIsALoadInst(load) || !is_regular(LLVMGetOperand(load, 0), &(int){0}))
            return;
    }
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        LLVMValueRef load = LLVMGetIncomingValue(phi, i);
        rh_position_before(unit->builder, LLVMGetNextInstruction(load));
        LLVMSetOperand(phi, i, LLVMBuildFreeze(unit->builder, load, ""));
    }
}

void rh_keep_loads_apart(struct rh_unit *unit)
{
    RH_EACH_BLOCK (block, unit->kernel)
        RH_EACH_PHI (phi, block)
            if (LLVMGetTypeKind(LLVMTypeOf(phi)) != LLVMPointerTypeKind)
                freeze_loads(unit, phi);
}
