/* A warp of 64 lanes is a pair of the hardware's. What involves both halves becomes an operation of the pair, which
 * pair_calls.c spells out once the optimiser has dropped those whose results go unused.
 *
 * The halves can only meet if they agree on who is coming. So, as on AMD's GPUs, a warp function involves the lanes
 * that reach it together, whatever its mask names. */
#include <string.h>

#include "compiler/analysis/effects.h"
#include "compiler/ir/ops.h"
#include "compiler/ptx/warps/warps.h"
#include "devlib/nvidia/pair.h"

static LLVMValueRef block_extent(struct rh_unit *unit, int axis)
{
    LLVMTypeRef i32 = LLVMInt32TypeInContext(unit->context);
    uint32_t known = unit->request->facts.block[axis];
    return known ? rh_integer(i32, known) : rh_build_op(unit->builder, RH_OP_BLOCK_DIM_X + axis, i32);
}

LLVMValueRef rh_ptx_build_thread_number(struct rh_unit *unit)
{
    LLVMTypeRef i32 = LLVMInt32TypeInContext(unit->context);
    LLVMValueRef number = LLVMConstNull(i32);
    for (int axis = 3; axis--;) {
        uint32_t known = unit->request->facts.block[axis];
        if (known == 1)
            continue;
        LLVMValueRef index = rh_build_op(unit->builder, RH_OP_THREAD_ID_X + axis, i32);
        if (known)
            rh_set_range(index, 0, known - 1);
        if (LLVMIsNull(number))
            number = index;
        else
            number = LLVMBuildNUWAdd(unit->builder,
                                     LLVMBuildNUWMul(unit->builder, number, block_extent(unit, axis), ""), index, "");
    }
    return number;
}

LLVMValueRef rh_ptx_build_whole_pair(struct rh_unit *unit)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMTypeRef i32 = LLVMInt32TypeInContext(unit->context), i64 = LLVMInt64TypeInContext(unit->context);
    LLVMValueRef threads = LLVMBuildMul(builder, block_extent(unit, 0), block_extent(unit, 1), "");
    threads = LLVMBuildMul(builder, threads, block_extent(unit, 2), "");
    LLVMValueRef first = LLVMBuildAnd(builder, rh_ptx_build_thread_number(unit), rh_integer(i32, -RH_PAIR_LANES), "");
    LLVMValueRef absent =
        rh_build_intrinsic(builder, "llvm.usub.sat", RH_TYPES(i32),
                           RH_VALUES(rh_integer(i32, RH_PAIR_LANES), LLVMBuildSub(builder, threads, first, "")));
    return LLVMBuildLShr(builder, LLVMConstAllOnes(i64), LLVMBuildZExt(builder, absent, i64, ""), "");
}

static LLVMValueRef build_mask(struct rh_unit *unit, enum rh_op op)
{
    return rh_build_lanes_op(unit->builder, op, LLVMInt64TypeInContext(unit->context), NULL, 0);
}

/* The same call, of the pair and with its mask. */
static LLVMValueRef build_for_pair(struct rh_unit *unit, LLVMValueRef call, enum rh_op op)
{
    LLVMValueRef arguments[3] = {build_mask(unit, RH_OP_PAIR_MASK)};
    unsigned count = LLVMGetNumArgOperands(call);
    for (unsigned i = 1; i < count; i++)
        arguments[i] = LLVMGetOperand(call, i);
    return rh_build_lanes_op(unit->builder, op, LLVMTypeOf(call), arguments, count);
}

static void split_call(struct rh_unit *unit, LLVMValueRef call)
{
    LLVMBuilderRef builder = unit->builder;
    switch (rh_op_of_call(call)) {
    case RH_OP_LANE_ID:
        rh_replace(call, LLVMBuildAnd(builder, rh_ptx_build_thread_number(unit),
                                      rh_integer(LLVMTypeOf(call), RH_PAIR_LANES - 1), ""));
        break;
    case RH_OP_BALLOT: {
        LLVMValueRef vote = build_for_pair(unit, call, RH_OP_PAIR_BALLOT);
        rh_replace(call, LLVMBuildAnd(builder, vote, LLVMGetOperand(call, 0), ""));
        break;
    }
    case RH_OP_SHUFFLE:
        rh_replace(call, LLVMGetFirstUse(call) ? build_for_pair(unit, call, RH_OP_PAIR_SHUFFLE) : NULL);
        break;
    case RH_OP_WARP_SYNC:
        rh_replace(call, build_for_pair(unit, call, RH_OP_PAIR_SYNC));
        break;
    case RH_OP_ACTIVE_MASK:
        rh_replace(call, build_mask(unit, RH_OP_PAIR_MASK));
        break;
    default:
        break;
    }
}

static bool is_near_shuffle(LLVMValueRef instruction)
{
    return rh_callee(instruction) && rh_name_starts(rh_callee(instruction), "llvm.nvvm.shfl.sync.");
}

static void keep_to_own_half(struct rh_unit *unit, LLVMValueRef call)
{
    if (is_near_shuffle(call) && !LLVMGetFirstUse(call))
        LLVMInstructionEraseFromParent(call);
    else if (is_near_shuffle(call))
        LLVMSetOperand(call, 0,
                       LLVMBuildTrunc(unit->builder, build_mask(unit, RH_OP_ACTIVE_MASK),
                                      LLVMInt32TypeInContext(unit->context), ""));
}

static LLVMValueRef build_argument(struct rh_unit *unit, int op)
{
    return build_mask(unit, op);
}

static void add_mask_parameters(struct rh_unit *unit)
{
    struct rh_map interactions = rh_find_interactions(unit);
    LLVMValueRef *functions = NULL;
    size_t count = 0;
    RH_EACH_FUNCTION (function, unit->module)
        if (function != unit->kernel && rh_map_get(&interactions, function).number & RH_READS_LANES)
            RH_PUSH(&unit->arena, functions, count, function);
    for (size_t i = 0; i < count; i++)
        rh_ptx_append_word(unit, functions[i], build_argument, RH_OP_PAIR_MASK);
}

void rh_ptx_pair_warps(struct rh_unit *unit)
{
    rh_lower_each(unit, split_call);
    rh_lower_each(unit, keep_to_own_half);
    add_mask_parameters(unit);
    rh_ptx_describe_pair_calls(unit, true);
    rh_pass_tidy(unit);
}

bool rh_ptx_refuse_pairs(struct rh_unit *unit, const char *construct)
{
    return rh_unit_fail(unit,
                        "%s is not supported with 64-lane warps on NVIDIA GPUs: compile with --offload-arch=gfx1030, "
                        "and without -mwavefrontsize64",
                        construct);
}
