/* A kernel for shapes that NVIDIA's GPUs refuse. It is launched flat, as ptx.h says, and works out its coordinates. */
#include "compiler/ir/ops.h"
#include "compiler/ptx/lower/lower.h"

static LLVMValueRef read_wide(struct rh_unit *unit, const char *intrinsic)
{
    return LLVMBuildZExt(unit->builder, rh_build_intrinsic(unit->builder, intrinsic, NULL, 0, NULL, 0),
                         LLVMInt64TypeInContext(unit->context), "");
}

#define REGISTER(name) read_wide(unit, "llvm.nvvm.read.ptx.sreg." name)

static LLVMValueRef block_number(struct rh_unit *unit)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMValueRef row = LLVMBuildMul(builder, REGISTER("ctaid.z"), REGISTER("nctaid.y"), "");
    row = LLVMBuildAdd(builder, row, REGISTER("ctaid.y"), "");
    row = LLVMBuildMul(builder, row, REGISTER("nctaid.x"), "");
    return LLVMBuildAdd(builder, row, REGISTER("ctaid.x"), "");
}

static LLVMValueRef field(struct rh_unit *unit, enum rh_ptx_hidden word, int shift, int bits)
{
    LLVMTypeRef i64 = LLVMInt64TypeInContext(unit->context);
    LLVMValueRef shifted = LLVMBuildLShr(unit->builder, rh_ptx_build_hidden(unit, word), rh_integer(i64, shift), "");
    return LLVMBuildAnd(unit->builder, shifted, rh_integer(i64, (INT64_C(1) << bits) - 1), "");
}

static LLVMValueRef grid_extent(struct rh_unit *unit, int axis)
{
    return field(unit, axis < 2 ? RH_PTX_GRID_WIDTH : RH_PTX_GRID_DEPTH, axis == 1 ? 32 : 0, 32);
}

static LLVMValueRef block_extent(struct rh_unit *unit, int axis)
{
    LLVMValueRef last = field(unit, RH_PTX_GRID_DEPTH, 32 + axis * RH_PTX_BLOCK_BITS, RH_PTX_BLOCK_BITS);
    return LLVMBuildAdd(unit->builder, last, rh_integer(LLVMTypeOf(last), 1), "");
}

static LLVMValueRef coordinate(struct rh_unit *unit, LLVMValueRef number,
                               LLVMValueRef (*extent)(struct rh_unit *unit, int axis), int axis)
{
    for (int lower = 0; lower < axis; lower++)
        number = LLVMBuildUDiv(unit->builder, number, extent(unit, lower), "");
    return axis == 2 ? number : LLVMBuildURem(unit->builder, number, extent(unit, axis), "");
}

static void restate(struct rh_unit *unit, LLVMValueRef instruction)
{
    enum rh_op op = rh_op_of_call(instruction);
    if (op < RH_OP_THREAD_ID_X || op > RH_OP_GRID_DIM_Z)
        return;
    int axis = (int)(op - RH_OP_THREAD_ID_X) % 3;
    LLVMValueRef value = op <= RH_OP_THREAD_ID_Z   ? coordinate(unit, REGISTER("tid.x"), block_extent, axis)
                         : op <= RH_OP_BLOCK_ID_Z  ? coordinate(unit, block_number(unit), grid_extent, axis)
                         : op <= RH_OP_BLOCK_DIM_Z ? block_extent(unit, axis)
                                                   : grid_extent(unit, axis);
    rh_replace(instruction, LLVMBuildTrunc(unit->builder, value, LLVMTypeOf(instruction), ""));
}

void rh_ptx_restate_coordinates(struct rh_unit *unit)
{
    rh_lower_each(unit, restate);
}

void rh_ptx_end_spare_blocks(struct rh_unit *unit)
{
    rh_position_before(unit->builder, LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(unit->kernel)));
    LLVMValueRef count = grid_extent(unit, 0);
    for (int axis = 1; axis < 3; axis++)
        count = LLVMBuildMul(unit->builder, count, grid_extent(unit, axis), "");
    rh_ptx_build_assembly(unit, "{ .reg .pred %spare; setp.ge.u64 %spare, $0, $1; @%spare exit; }", "l,l,~{memory}",
                          LLVMVoidTypeInContext(unit->context), RH_VALUES(block_number(unit), count));
}
