/* Turns the primitives into NVVM's intrinsics. */
#include <stdio.h>

#include "compiler/ir/ops.h"
#include "compiler/ptx/lower/lower.h"

#define NVVM(name, ...) rh_build_intrinsic(builder, "llvm.nvvm." name, NULL, 0, RH_VALUES(__VA_ARGS__))

/* Long enough to leave the scheduler to other warps, and short beside a round trip to memory. */
enum { YIELD_NANOSECONDS = 40 };

static const char *const registers[RH_OP_COUNT] = {
    [RH_OP_THREAD_ID_X] = "tid.x",   [RH_OP_THREAD_ID_Y] = "tid.y",
    [RH_OP_THREAD_ID_Z] = "tid.z",   [RH_OP_BLOCK_ID_X] = "ctaid.x",
    [RH_OP_BLOCK_ID_Y] = "ctaid.y",  [RH_OP_BLOCK_ID_Z] = "ctaid.z",
    [RH_OP_BLOCK_DIM_X] = "ntid.x",  [RH_OP_BLOCK_DIM_Y] = "ntid.y",
    [RH_OP_BLOCK_DIM_Z] = "ntid.z",  [RH_OP_GRID_DIM_X] = "nctaid.x",
    [RH_OP_GRID_DIM_Y] = "nctaid.y", [RH_OP_GRID_DIM_Z] = "nctaid.z",
    [RH_OP_LANE_ID] = "laneid",      [RH_OP_DYNAMIC_SHARED_SIZE] = "dynamic_smem_size",
    [RH_OP_CLOCK] = "clock64",       [RH_OP_WALL_CLOCK] = "globaltimer",
    [RH_OP_PROCESSOR_ID] = "smid",
};

static LLVMValueRef read_register(struct rh_unit *unit, LLVMValueRef call, const char *name)
{
    char intrinsic[64];
    snprintf(intrinsic, sizeof intrinsic, "llvm.nvvm.read.ptx.sreg.%s", name);
    LLVMValueRef value = rh_build_intrinsic(unit->builder, intrinsic, NULL, 0, NULL, 0);
    LLVMValueRef range = rh_metadata(call, "range");
    if (range)
        rh_set_metadata(value, "range", LLVMValueAsMetadata(range));
    return value;
}

static LLVMValueRef lower(struct rh_unit *unit, LLVMValueRef call, enum rh_op op)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMTypeRef i32 = LLVMInt32TypeInContext(unit->context), result = LLVMTypeOf(call);
    LLVMValueRef first = LLVMGetOperand(call, 0), zero = LLVMConstNull(i32);
    /* Independent lanes may come to different barriers. And for an aligned one ptxas gathers the warp early, even ahead
     * of a store that other lanes are waiting for. */
    bool is_aligned = !unit->progress.hazard;
    switch (op) {
    case RH_OP_BARRIER:
        return is_aligned ? NVVM("barrier.cta.sync.aligned.all", zero) : NVVM("barrier.cta.sync.all", zero);
    case RH_OP_BARRIER_COUNT:
        return is_aligned ? NVVM("barrier.cta.red.popc.aligned.all", zero, first)
                          : NVVM("barrier.cta.red.popc.all", zero, first);
    case RH_OP_ACTIVE_MASK: /* where lockstep is not kept */
        return LLVMBuildZExt(builder, rh_build_intrinsic(builder, "llvm.nvvm.activemask", NULL, 0, NULL, 0), result,
                             "");
    case RH_OP_BALLOT: {
        LLVMValueRef mask = LLVMBuildTrunc(builder, first, i32, "");
        return LLVMBuildZExt(builder, NVVM("vote.ballot.sync", mask, LLVMGetOperand(call, 1)), result, "");
    }
    case RH_OP_SHUFFLE:
        return NVVM("shfl.sync.idx.i32", LLVMBuildTrunc(builder, first, i32, ""), LLVMGetOperand(call, 1),
                    LLVMGetOperand(call, 2), LLVMConstInt(i32, 31, false));
    case RH_OP_WARP_SYNC:
        return NVVM("bar.warp.sync", LLVMBuildTrunc(builder, first, i32, ""));
    case RH_OP_YIELD:
        /* The sleep alone would let the optimiser keep memory in registers across it. */
        LLVMBuildFence(builder, LLVMAtomicOrderingSequentiallyConsistent, true, "");
        return NVVM("nanosleep", LLVMConstInt(i32, YIELD_NANOSECONDS, false));
    case RH_OP_TRAP:
        return rh_build_intrinsic(builder, "llvm.trap", NULL, 0, NULL, 0);
    case RH_OP_IS_SHARED:
        return NVVM("isspacep.shared", first);
    case RH_OP_IS_PRIVATE:
        return NVVM("isspacep.local", first);
    default:
        return registers[op] ? read_register(unit, call, registers[op]) : NULL;
    }
}

void rh_ptx_lower_primitives(struct rh_unit *unit)
{
    if (unit->request->facts.flat)
        rh_ptx_restate_coordinates(unit);
    RH_EACH_FUNCTION (function, unit->module) {
        enum rh_op op = rh_op_of_function(function);
        if (!op)
            continue;
        RH_EACH_USE (use, function) {
            LLVMValueRef call = LLVMGetUser(use);
            rh_position_before(unit->builder, call);
            LLVMValueRef value = lower(unit, call, op);
            if (value)
                rh_replace(call, value);
        }
    }
}
