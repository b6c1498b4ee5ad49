/* Lanes lie along x, which suits a kernel that takes its column from x. One that takes its row from x would gather
 * everything. If its threads never meet, it runs with x exchanged for y or z, and the engine exchanges the launch's
 * sizes. Blocks of 1 by N threads, which portability layers use, are turned likewise in a grid that stays as it is. */
#include <stdlib.h>

#include "compiler/analysis/effects.h"
#include "compiler/analysis/slopes.h"
#include "compiler/cpu/grid/grid.h"
#include "compiler/ir/ir.h"

enum { NEAR = 16 /* bytes between lanes */, LOOP_WEIGHT = 8 };

static bool follows_a_phi(LLVMValueRef value, unsigned depth)
{
    if (LLVMIsAPHINode(value))
        return true;
    if (!depth || !(LLVMIsABinaryOperator(value) || LLVMIsACastInst(value) || LLVMIsAGetElementPtrInst(value)))
        return false;
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
        if (follows_a_phi(LLVMGetOperand(value, i), depth - 1))
            return true;
    return false;
}

/* The accesses that would be gathers or scatters with lanes along an axis. Stores and loops count for more. */
static unsigned count_scattered(struct rh_unit *unit, enum rh_op axis)
{
    struct rh_slopes slopes = {.unit = unit, .op = axis};
    unsigned count = 0;
    RH_EACH_BLOCK (block, unit->kernel)
        RH_EACH_INSTRUCTION (instruction, block) {
            LLVMValueRef pointer = rh_accessed_pointer(instruction);
            int64_t slope = pointer && !LLVMIsAAllocaInst(rh_root_of(pointer)) ? rh_slope(&slopes, pointer) : 0;
            if (slope == RH_NO_SLOPE || llabs(slope) > NEAR)
                count += (follows_a_phi(pointer, 6) ? LOOP_WEIGHT : 1) * (LLVMIsALoadInst(instruction) ? 1 : 2);
        }
    return count;
}

unsigned rh_preferred_axis(struct rh_unit *unit)
{
    unsigned best = 0, least = unit->request->facts.long_axes ? 2 * count_scattered(unit, RH_OP_THREAD_ID_X) : 0;
    for (unsigned axis = 1; axis < 3; axis++) {
        if (!(unit->request->facts.long_axes >> axis & 1) || !rh_first_call(unit->module, RH_OP_THREAD_ID_X + axis))
            continue;
        unsigned count = 3 * count_scattered(unit, RH_OP_THREAD_ID_X + axis);
        best = count < least ? axis : best;
        least = RH_MIN(least, count);
    }
    return best;
}

bool rh_prefers_turned_blocks(struct rh_unit *unit)
{
    return unit->request->facts.block[0] == 1 && rh_first_call(unit->module, RH_OP_THREAD_ID_Y) &&
           count_scattered(unit, RH_OP_THREAD_ID_Y) < count_scattered(unit, RH_OP_BLOCK_ID_X);
}

static void exchange(struct rh_unit *unit, enum rh_op x, unsigned axis)
{
    RH_EACH_FUNCTION (function, unit->module)
        RH_EACH_BLOCK (block, function)
            RH_EACH_INSTRUCTION (call, block) {
                enum rh_op op = rh_op_of_call(call);
                if (op != x && op != x + axis)
                    continue;
                rh_position_before(unit->builder, call);
                LLVMValueRef other = rh_build_op(unit->builder, op == x ? x + axis : x, LLVMTypeOf(call));
                LLVMSetOperand(call, LLVMGetNumOperands(call) - 1, rh_callee(other));
                LLVMInstructionEraseFromParent(other);
            }
}

void rh_exchange_axes(struct rh_unit *unit, unsigned axis, bool of_grid_too)
{
    const struct rh_facts *facts = &unit->request->facts;
    struct rh_compile_request *request = RH_NEW(&unit->arena, struct rh_compile_request, 1);
    *request = *unit->request;
    request->facts.block[0] = facts->block[axis];
    request->facts.block[axis] = facts->block[0];
    exchange(unit, RH_OP_THREAD_ID_X, axis);
    exchange(unit, RH_OP_BLOCK_DIM_X, axis);
    if (of_grid_too) {
        exchange(unit, RH_OP_BLOCK_ID_X, axis);
        exchange(unit, RH_OP_GRID_DIM_X, axis);
    }
    unit->request = request;
}
