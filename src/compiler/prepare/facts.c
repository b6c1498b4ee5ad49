/* Writes what is known of a launch into the code: constants, alignments, and the ranges of coordinates. */
#include <string.h>

#include "compiler/analysis/counters.h"
#include "compiler/ir/ops.h"
#include "compiler/prepare/passes.h"
#include "compiler/prepare/prepare.h"

#define MAX_GRID INT32_MAX

enum { MAX_BLOCK = 1024, FACT_ALIGNMENT = 16, LONG_LOOP = 128, MAX_DEPTH = 4 };

uint32_t rh_launch_bound(LLVMValueRef kernel)
{
    LLVMAttributeRef attribute =
        LLVMGetStringAttributeAtIndex(kernel, LLVMAttributeFunctionIndex, RH_LAUNCH_BOUND, strlen(RH_LAUNCH_BOUND));
    unsigned length = 0;
    const char *digits = attribute ? LLVMGetStringAttributeValue(attribute, &length) : "";
    uint32_t bound = 0;
    for (unsigned i = 0; i < length && bound <= MAX_BLOCK; i++)
        bound = 10 * bound + (digits[i] - '0');
    return bound && bound < MAX_BLOCK ? bound : MAX_BLOCK;
}

/* States that a primitive's result lies from `least` to `most`, both included. */
static void bound_op(struct rh_unit *unit, enum rh_op op, uint32_t least, uint32_t most)
{
    LLVMValueRef low = rh_integer(LLVMInt32TypeInContext(unit->context), least);
    RH_EACH (LLVMUseRef, use, rh_first_call(unit->module, op), LLVMGetNextUse) {
        if (least == most)
            rh_replace(LLVMGetUser(use), low);
        else
            rh_set_range(LLVMGetUser(use), least, most);
    }
}

static LLVMValueRef other_operand(LLVMValueRef binary, LLVMValueRef operand)
{
    return LLVMGetOperand(binary, LLVMGetOperand(binary, 0) == operand ? 1 : 0);
}

/* Marks a user of `value` as not wrapping if it combines it with the given primitive. */
static bool mark_exact(LLVMValueRef user, LLVMValueRef value, LLVMOpcode opcode, enum rh_op op)
{
    if (LLVMGetInstructionOpcode(user) != opcode || rh_op_of_call(other_operand(user, value)) != op)
        return false;
    LLVMSetNSW(user, true);
    LLVMSetNUW(user, true);
    return true;
}

/* In a small grid, neither blockIdx * blockDim + threadIdx nor gridDim * blockDim wraps. */
static void mark_indices(struct rh_unit *unit, int axis)
{
    RH_EACH (LLVMUseRef, call, rh_first_call(unit->module, RH_OP_BLOCK_DIM_X + axis), LLVMGetNextUse) {
        LLVMValueRef size = LLVMGetUser(call);
        RH_EACH_USE (use, size) {
            LLVMValueRef product = LLVMGetUser(use);
            mark_exact(product, size, LLVMMul, RH_OP_GRID_DIM_X + axis);
            if (mark_exact(product, size, LLVMMul, RH_OP_BLOCK_ID_X + axis))
                RH_EACH_USE (sum, product)
                    mark_exact(LLVMGetUser(sum), product, LLVMAdd, RH_OP_THREAD_ID_X + axis);
        }
    }
}

static void apply_shape(struct rh_unit *unit, int axis)
{
    const struct rh_facts *facts = &unit->request->facts;
    uint32_t least = facts->block[axis] ? facts->block[axis] : 1;
    uint32_t most = facts->block[axis] ? facts->block[axis] : rh_launch_bound(unit->kernel);
    uint32_t blocks = facts->small_grid ? MAX_GRID / least : MAX_GRID;
    unit->info.thread_axes |= (uint32_t)(rh_first_call(unit->module, RH_OP_THREAD_ID_X + axis) != NULL) << axis;
    if (facts->small_grid)
        mark_indices(unit, axis);
    bound_op(unit, RH_OP_BLOCK_DIM_X + axis, least, most);
    bound_op(unit, RH_OP_THREAD_ID_X + axis, 0, most - 1);
    bound_op(unit, RH_OP_GRID_DIM_X + axis, 1, blocks);
    bound_op(unit, RH_OP_BLOCK_ID_X + axis, 0, blocks - 1);
}

/* `#pragma unroll` on a loop that an argument bounds was not meant to make thousands of copies, as it would once that
 * is a constant. The pragma is on the branch that tests the bound, or on the one that goes back to it. */
static void spare_loops(LLVMValueRef bound, int depth)
{
    RH_EACH_USE (use, bound) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsABranchInst(user)) {
            rh_drop_whole_unrolling(user);
            RH_EACH_USE (jump, LLVMBasicBlockAsValue(LLVMGetInstructionParent(user)))
                rh_drop_whole_unrolling(LLVMGetUser(jump));
        } else if (depth < MAX_DEPTH &&
                   (LLVMIsABinaryOperator(user) || LLVMIsACastInst(user) || LLVMIsAICmpInst(user))) {
            spare_loops(user, depth + 1);
        }
    }
}

static void apply_argument(struct rh_unit *unit, unsigned index)
{
    const struct rh_facts *facts = &unit->request->facts;
    LLVMValueRef parameter = LLVMGetParam(unit->kernel, index);
    LLVMTypeRef type = LLVMTypeOf(parameter);
    if (facts->constant >> index & 1 && LLVMGetTypeKind(type) == LLVMIntegerTypeKind) {
        LLVMValueRef value = LLVMConstIntOfArbitraryPrecision(type, 1, &facts->values[index]);
        if (facts->values[index] > LONG_LOOP)
            spare_loops(parameter, 0);
        LLVMReplaceAllUsesWith(parameter, value);
    }
    if (facts->aligned >> index & 1 && LLVMGetTypeKind(type) == LLVMPointerTypeKind &&
        !rh_attribute(unit->kernel, index + 1, "byref"))
        rh_add_attribute(unit->kernel, index + 1, "align", FACT_ALIGNMENT);
}

void rh_apply_facts(struct rh_unit *unit)
{
    uint32_t warp_size = unit->request->target.warp_size;
    bound_op(unit, RH_OP_WARP_SIZE, warp_size, warp_size);
    bound_op(unit, RH_OP_COMPUTE_CAPABILITY, unit->generation, unit->generation);
    bound_op(unit, RH_OP_LANE_ID, 0, warp_size - 1);
    for (int axis = 0; axis < 3; axis++)
        apply_shape(unit, axis);
    for (unsigned i = 0; i < RH_MIN(LLVMCountParams(unit->kernel), RH_FACT_ARGUMENTS); i++)
        apply_argument(unit, i);
}
