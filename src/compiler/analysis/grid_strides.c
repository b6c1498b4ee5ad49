#include "compiler/analysis/grid_strides.h"

#include "compiler/ir/ir.h"
#include "compiler/ir/ops.h"

enum { MAX_DEPTH = 4 };

/* Follows a multiple of the grid's size to the additions that step a loop's counter by it. */
static void find_steps(struct rh_unit *unit, LLVMValueRef stride, unsigned depth, struct rh_latches *latches)
{
    RH_EACH_USE (use, stride) {
        LLVMValueRef user = LLVMGetUser(use);
        LLVMOpcode opcode = LLVMGetInstructionOpcode(user);
        if (depth && (opcode == LLVMMul || opcode == LLVMShl || LLVMIsACastInst(user)))
            find_steps(unit, user, depth - 1, latches);
        if (opcode != LLVMAdd || rh_function_of(user) != unit->kernel || rh_metadata(user, RH_SELDOM_STEPS))
            continue;
        LLVMValueRef counter = LLVMGetOperand(user, LLVMGetOperand(user, 0) == stride);
        for (unsigned i = 0; LLVMIsAPHINode(counter) && i < LLVMCountIncoming(counter); i++)
            if (LLVMGetIncomingValue(counter, i) == user)
                RH_PUSH(&unit->arena, latches->items, latches->count, LLVMGetIncomingBlock(counter, i));
    }
}

struct rh_latches rh_find_grid_strides(struct rh_unit *unit)
{
    struct rh_latches latches = {0};
    RH_EACH (LLVMUseRef, call, rh_first_call(unit->module, RH_OP_GRID_DIM_X), LLVMGetNextUse)
        find_steps(unit, LLVMGetUser(call), MAX_DEPTH, &latches);
    return latches;
}
