/* A thread's place, and its launch's shape. */
#include "compiler/gcn/gcn.h"

static LLVMValueRef block_side(struct rh_unit *unit, int axis)
{
    if (unit->request->facts.block[axis])
        return rh_gcn_word(unit, unit->request->facts.block[axis]);
    /* A scalar load takes a whole word. */
    LLVMValueRef pair = rh_gcn_build_hidden(unit, offsetof(struct rh_gcn_hidden, block) + (axis & 2) * sizeof(uint16_t),
                                            LLVMInt32TypeInContext(unit->context));
    return axis & 1 ? LLVMBuildLShr(unit->builder, pair, rh_gcn_word(unit, 16), "")
                    : LLVMBuildAnd(unit->builder, pair, rh_gcn_word(unit, UINT16_MAX), "");
}

/* Within the block, x running fastest. */
static LLVMValueRef spread_thread(struct rh_unit *unit)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMValueRef item = RH_GCN_READ(unit, "workitem.id.x");
    LLVMValueRef warp = LLVMBuildLShr(builder, item, rh_gcn_word(unit, 6), "");
    return LLVMBuildOr(builder, LLVMBuildShl(builder, warp, rh_gcn_word(unit, 5), ""),
                       LLVMBuildAnd(builder, item, rh_gcn_word(unit, 31), ""), "");
}

LLVMValueRef rh_gcn_build_is_thread(struct rh_unit *unit)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMValueRef threads = block_side(unit, 0);
    for (int axis = 1; axis < 3; axis++)
        threads = LLVMBuildMul(builder, threads, block_side(unit, axis), "");
    LLVMValueRef half = LLVMBuildAnd(builder, RH_GCN_READ(unit, "workitem.id.x"), rh_gcn_word(unit, 32), "");
    return LLVMBuildAnd(builder, LLVMBuildIsNull(builder, half, ""),
                        LLVMBuildICmp(builder, LLVMIntULT, spread_thread(unit), threads, ""), "");
}

static LLVMValueRef spread_coordinate(struct rh_unit *unit, int axis)
{
    LLVMValueRef rest = spread_thread(unit);
    for (int faster = 0; faster < axis; faster++)
        rest = LLVMBuildUDiv(unit->builder, rest, block_side(unit, faster), "");
    return LLVMBuildURem(unit->builder, rest, block_side(unit, axis), "");
}

LLVMValueRef rh_gcn_build_coordinate(struct rh_unit *unit, enum rh_op op)
{
    static const char *const registers[] = {"llvm.amdgcn.workitem.id.x",  "llvm.amdgcn.workitem.id.y",
                                            "llvm.amdgcn.workitem.id.z",  "llvm.amdgcn.workgroup.id.x",
                                            "llvm.amdgcn.workgroup.id.y", "llvm.amdgcn.workgroup.id.z"};
    LLVMTypeRef i32 = LLVMInt32TypeInContext(unit->context);
    int axis = (int)(op - RH_OP_THREAD_ID_X) % 3;
    if (op >= RH_OP_GRID_DIM_X)
        return rh_gcn_build_hidden(unit, offsetof(struct rh_gcn_hidden, grid) + axis * sizeof(uint32_t), i32);
    if (op >= RH_OP_BLOCK_DIM_X)
        return block_side(unit, axis);
    if (op <= RH_OP_THREAD_ID_Z && unit->info.spreads)
        return spread_coordinate(unit, axis);
    return rh_build_call(unit->builder, registers[op - RH_OP_THREAD_ID_X], i32, NULL, 0);
}

LLVMValueRef rh_gcn_build_wave_lane(struct rh_unit *unit)
{
    const uint32_t *block = unit->request->facts.block;
    unsigned lanes = rh_gcn_wave_size(unit);
    if (unit->info.spreads || (block[0] && (block[0] % lanes == 0 || block[1] * block[2] == 1)))
        return LLVMBuildAnd(unit->builder, RH_GCN_READ(unit, "workitem.id.x"), rh_gcn_word(unit, lanes - 1), "");
    LLVMValueRef lane = RH_GCN_WORD(unit, "mbcnt.lo", rh_gcn_word(unit, -1), rh_gcn_word(unit, 0));
    if (lanes == 64)
        lane = RH_GCN_WORD(unit, "mbcnt.hi", rh_gcn_word(unit, -1), lane);
    rh_set_range(lane, 0, lanes - 1);
    return lane;
}
