/* Most primitives are a field of the block, or arithmetic on the thread's position in it. */
#include <string.h>

#include "compiler/cpu/lower/lower.h"
#include "compiler/ir/ops.h"

static LLVMTypeRef i32(const struct rh_unit *unit)
{
    return LLVMInt32TypeInContext(unit->context);
}

static LLVMValueRef block(struct rh_unit *unit)
{
    return rh_build_op(unit->builder, RH_OP_CPU_BLOCK, LLVMPointerTypeInContext(unit->context, 0));
}

static LLVMValueRef field(struct rh_unit *unit, size_t offset, LLVMTypeRef type)
{
    return rh_build_field(unit, block(unit), offset, type);
}

static LLVMValueRef coordinate(struct rh_unit *unit, size_t offset, unsigned axis)
{
    return field(unit, offset + axis * sizeof(uint32_t), i32(unit));
}

/* Divides by the block's size along an axis, in the form that the analysis of shapes knows most about. */
static LLVMValueRef by_size(struct rh_unit *unit, LLVMOpcode opcode, LLVMValueRef value, unsigned axis)
{
    uint32_t size = unit->request->facts.block[axis];
    if (size && !(size & (size - 1)))
        return opcode == LLVMUDiv ? LLVMBuildLShr(unit->builder, value, rh_integer(i32(unit), __builtin_ctz(size)), "")
                                  : LLVMBuildAnd(unit->builder, value, rh_integer(i32(unit), size - 1), "");
    LLVMValueRef divisor = size ? rh_integer(i32(unit), size) : coordinate(unit, RH_BLOCK_FIELD(block_dim), axis);
    return LLVMBuildBinOp(unit->builder, opcode, value, divisor, "");
}

/* Takes a coordinate out of a position that counts from the axis `fastest` on. */
static LLVMValueRef thread_id(struct rh_unit *unit, enum rh_op source, unsigned fastest, unsigned axis)
{
    const uint32_t *shape = unit->request->facts.block;
    LLVMValueRef position = rh_build_op(unit->builder, source, i32(unit));
    for (unsigned faster = fastest; faster < axis; faster++)
        position = shape[faster] == 1 ? position : by_size(unit, LLVMUDiv, position, faster);
    bool slowest = axis == 2 || (shape[2] == 1 && (axis == 1 || shape[1] == 1));
    return slowest ? position : by_size(unit, LLVMURem, position, axis);
}

static void lower_for_rows(struct rh_unit *unit, LLVMValueRef call)
{
    enum rh_op op = rh_op_of_call(call);
    if (op == RH_OP_THREAD_ID_Y || op == RH_OP_THREAD_ID_Z)
        rh_replace(call, thread_id(unit, RH_OP_CPU_ROW, 1, op - RH_OP_THREAD_ID_X));
    else if (op == RH_OP_THREAD_ID_X || op == RH_OP_BLOCK_ID_X)
        rh_replace(call, by_size(unit, op == RH_OP_BLOCK_ID_X ? LLVMUDiv : LLVMURem,
                                 rh_build_op(unit->builder, RH_OP_CPU_THREAD, i32(unit)), 0));
}

static LLVMValueRef lies_in(struct rh_unit *unit, LLVMValueRef pointer, LLVMValueRef start, size_t size_field)
{
    LLVMTypeRef i64 = LLVMInt64TypeInContext(unit->context);
    LLVMValueRef offset = LLVMBuildSub(unit->builder, LLVMBuildPtrToInt(unit->builder, pointer, i64, ""), start, "");
    return LLVMBuildICmp(unit->builder, LLVMIntULT, offset, field(unit, size_field, i64), "");
}

static LLVMValueRef is_shared(struct rh_unit *unit, LLVMValueRef pointer)
{
    LLVMValueRef start = rh_build_op(unit->builder, RH_OP_CPU_SHARED, LLVMPointerTypeInContext(unit->context, 0));
    start = LLVMBuildPtrToInt(unit->builder, start, LLVMInt64TypeInContext(unit->context), "");
    return lies_in(unit, pointer, start, RH_BLOCK_FIELD(shared_size));
}

static LLVMValueRef is_private(struct rh_unit *unit, LLVMValueRef pointer)
{
    LLVMTypeRef i64 = LLVMInt64TypeInContext(unit->context);
    LLVMValueRef in_state = lies_in(unit, pointer, field(unit, RH_BLOCK_FIELD(state), i64), RH_BLOCK_FIELD(state_size));
    LLVMValueRef on_stack = lies_in(unit, pointer, field(unit, RH_BLOCK_FIELD(stack), i64), RH_BLOCK_FIELD(stack_size));
    return LLVMBuildOr(unit->builder, in_state, on_stack, "");
}

static LLVMValueRef counting_barrier(struct rh_unit *unit, LLVMValueRef predicate)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMBuildAtomicRMW(builder, LLVMAtomicRMWBinOpAdd,
                       rh_build_field_address(unit, block(unit), RH_BLOCK_FIELD(arriving)),
                       LLVMBuildZExt(builder, predicate, i32(unit), ""), LLVMAtomicOrderingMonotonic, true);
    rh_build_op(builder, RH_OP_BARRIER, LLVMVoidTypeInContext(unit->context));
    return LLVMBuildLoad2(builder, i32(unit), rh_build_field_address(unit, block(unit), RH_BLOCK_FIELD(counted)), "");
}

/* Each lane may name a mask of its own. */
static LLVMValueRef ballot(struct rh_unit *unit, LLVMValueRef call)
{
    LLVMValueRef mask = LLVMGetOperand(call, 0), function = rh_callee(call);
    LLVMValueRef votes = LLVMBuildCall2(unit->builder, LLVMGlobalGetValueType(function), function,
                                        RH_VALUES(LLVMConstAllOnes(LLVMTypeOf(mask)), LLVMGetOperand(call, 1)), "");
    return rh_op_of_call(mask) == RH_OP_ACTIVE_MASK ? votes : LLVMBuildAnd(unit->builder, votes, mask, "");
}

static LLVMValueRef replacement(struct rh_unit *unit, LLVMValueRef call, enum rh_op op)
{
    if (op >= RH_OP_THREAD_ID_X && op <= RH_OP_THREAD_ID_Z)
        return thread_id(unit, RH_OP_CPU_THREAD, 0, op - RH_OP_THREAD_ID_X);
    if (op >= RH_OP_BLOCK_ID_X && op <= RH_OP_BLOCK_ID_Z)
        return coordinate(unit, RH_BLOCK_FIELD(block_id), op - RH_OP_BLOCK_ID_X);
    if (op >= RH_OP_BLOCK_DIM_X && op <= RH_OP_BLOCK_DIM_Z)
        return coordinate(unit, RH_BLOCK_FIELD(block_dim), op - RH_OP_BLOCK_DIM_X);
    if (op >= RH_OP_GRID_DIM_X && op <= RH_OP_GRID_DIM_Z)
        return coordinate(unit, RH_BLOCK_FIELD(grid_dim), op - RH_OP_GRID_DIM_X);
    switch (op) {
    case RH_OP_LANE_ID:
        return LLVMBuildAnd(unit->builder, rh_build_op(unit->builder, RH_OP_CPU_THREAD, i32(unit)),
                            rh_integer(i32(unit), unit->request->target.warp_size - 1), "");
    case RH_OP_DYNAMIC_SHARED_SIZE:
        return field(unit, RH_BLOCK_FIELD(dynamic_shared), i32(unit));
    case RH_OP_PROCESSOR_ID:
        return field(unit, RH_BLOCK_FIELD(worker), i32(unit));
    case RH_OP_SERVICES:
        return field(unit, RH_BLOCK_FIELD(services), LLVMTypeOf(call));
    case RH_OP_GRID_STATE:
        return field(unit, RH_BLOCK_FIELD(grid_state), LLVMTypeOf(call));
    case RH_OP_IS_SHARED:
        return is_shared(unit, LLVMGetOperand(call, 0));
    case RH_OP_IS_PRIVATE:
        return is_private(unit, LLVMGetOperand(call, 0));
    case RH_OP_BARRIER_COUNT:
        return counting_barrier(unit, LLVMGetOperand(call, 0));
    default:
        return NULL;
    }
}

/* A block's threads share one thread of the processor, so a fence among them only has to stop the compiler. An
 * atomic keeps its lock whatever its scope, as it stays atomic on a GPU. */
static void lower_scope(struct rh_unit *unit, LLVMValueRef instruction)
{
    static const char *const narrow[] = {"singlethread",        "wavefront",        "workgroup",
                                         "singlethread-one-as", "wavefront-one-as", "workgroup-one-as"};
    bool within_block = false;
    for (size_t i = 0; i < RH_COUNT(narrow); i++)
        within_block |=
            LLVMGetAtomicSyncScopeID(instruction) == LLVMGetSyncScopeID(unit->context, narrow[i], strlen(narrow[i]));
    LLVMSetAtomicSingleThread(instruction, within_block && LLVMIsAFenceInst(instruction));
}

static void lower(struct rh_unit *unit, LLVMValueRef instruction)
{
    enum rh_op op = rh_op_of_call(instruction);
    LLVMValueRef value = op ? replacement(unit, instruction, op) : NULL;
    if (value)
        rh_replace(instruction, value);
    else if (LLVMIsAtomic(instruction))
        lower_scope(unit, instruction);
}

/* In lockstep, the lanes that run a call are those that take part. */
static void lower_for_lockstep(struct rh_unit *unit, LLVMValueRef call)
{
    enum rh_op op = rh_op_of_call(call);
    if (op == RH_OP_BALLOT)
        rh_replace(call, ballot(unit, call));
    else if (op == RH_OP_SHUFFLE || op == RH_OP_WARP_SYNC)
        LLVMSetOperand(call, 0, LLVMConstAllOnes(LLVMTypeOf(LLVMGetOperand(call, 0))));
    else
        lower(unit, call);
}

static void drop_if_unused(struct rh_unit *unit, LLVMValueRef instruction)
{
    (void)unit;
    if (rh_op_of_call(instruction) == RH_OP_ACTIVE_MASK && !LLVMGetFirstUse(instruction))
        LLVMInstructionEraseFromParent(instruction);
}

void rh_lower_primitives(struct rh_unit *unit, bool in_rows, bool keeps_masks)
{
    if (in_rows)
        rh_lower_each(unit, lower_for_rows);
    rh_lower_each(unit, keeps_masks ? lower : lower_for_lockstep);
    rh_lower_each(unit, drop_if_unused);
}
