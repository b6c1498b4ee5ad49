/* Calls of primitives, and of functions that were not inlined. */
#include <string.h>

#include "compiler/cpu/emit/emit.h"
#include "compiler/cpu/memory/memory.h"
#include "compiler/ir/ops.h"

static LLVMValueRef permute(struct rh_emitter *e, LLVMValueRef values, LLVMValueRef sources)
{
    if (rh_can_look_up(e, e->width * sizeof(uint32_t)))
        return rh_look_up(e, values, sources);
    struct rh_spilled table = rh_reserve(e, e->i32), order = rh_reserve(e, e->i32);
    LLVMValueRef results[RH_MAX_WIDTH];
    sources = LLVMBuildFreeze(e->builder, sources, "");
    rh_put(e, &table, NULL, values);
    rh_put(e, &order, NULL, LLVMBuildAnd(e->builder, sources, rh_integers(e, e->i32, e->width - 1), ""));
    for (unsigned lane = 0; lane < e->width; lane++)
        results[lane] = rh_fetch(e, &table, rh_fetch(e, &order, rh_i32(e, lane)));
    return rh_concat(e, results, e->width);
}

/* As on AMD's GPUs, a lane that does not take part gives zero. */
static void shuffle(struct rh_emitter *e, LLVMValueRef call)
{
    LLVMValueRef source = LLVMGetOperand(call, 2), values = rh_vector(e, LLVMGetOperand(call, 1));
    values = rh_where_active(e, values, LLVMConstNull(LLVMTypeOf(values)));
    struct rh_traits traits = rh_traits_of(e->analysis, source);
    if (rh_surely_uniform(&traits)) {
        LLVMValueRef lane = LLVMBuildAnd(e->builder, rh_scalar(e, source, 0), rh_i32(e, e->width - 1), "");
        rh_define_uniform(e, call, LLVMBuildExtractElement(e->builder, values, lane, ""));
    } else if (!traits.doubt && UINT64_C(1) << RH_MIN(traits.shape.align, 63) >= e->width) {
        int indices[RH_MAX_WIDTH];
        for (unsigned lane = 0; lane < e->width; lane++)
            indices[lane] = (int)(traits.shape.lanes[lane] & (e->width - 1));
        rh_define_vector(e, call, rh_pick(e, values, indices, e->width));
    } else {
        rh_define_vector(e, call, permute(e, values, rh_vector(e, source)));
    }
}

static void among(struct rh_emitter *e, LLVMValueRef call)
{
    LLVMValueRef lanes = LLVMBuildTrunc(e->builder, rh_scalar(e, LLVMGetOperand(call, 0), 0), e->mask_type, "");
    rh_define_vector(e, call, LLVMBuildBitCast(e->builder, lanes, rh_wide(e, e->i1), ""));
}

/* Yielding on every trip would make a loop that is merely contended, not waiting, far slower. */
static void poll(struct rh_emitter *e)
{
    LLVMValueRef patience = rh_byte_offset(e, e->block, offsetof(struct rh_cpu_block, patience));
    LLVMValueRef left = LLVMBuildSub(e->builder, rh_load(e, e->i32, patience, 4), rh_i32(e, 1), "");
    rh_store(e, left, patience, 4);
    struct rh_if branch = rh_begin_if(e, LLVMBuildICmp(e->builder, LLVMIntSLT, left, rh_i32(e, 0), ""), RH_UNLIKELY);
    rh_build_op(e->builder, RH_OP_YIELD, LLVMVoidTypeInContext(e->simd->unit->context));
    rh_end_if(e, &branch);
}

static LLVMValueRef uniform_primitive(struct rh_emitter *e, LLVMValueRef call, enum rh_op op)
{
    switch (op) {
    case RH_OP_CPU_BLOCK:
        return e->block;
    case RH_OP_CPU_SHARED:
        return e->shared;
    case RH_OP_CPU_THREAD:
        return e->first_thread;
    case RH_OP_CPU_FRAME:
        return e->frame;
    case RH_OP_ACTIVE_MASK:
        return LLVMBuildZExt(e->builder, e->mask, e->i64, "");
    case RH_OP_BALLOT: {
        LLVMValueRef votes = rh_lanes_where(e, LLVMGetOperand(call, 1));
        return LLVMBuildZExt(e->builder, LLVMBuildAnd(e->builder, votes, e->mask, ""), e->i64, "");
    }
    case RH_OP_CPU_POLL:
        poll(e);
        return NULL;
    case RH_OP_WARP_SYNC:
        return NULL;
    default: /* the engine's, or the scheduler's */
        return rh_copy(e, call, NULL);
    }
}

static void call_vector_function(struct rh_emitter *e, LLVMValueRef call, LLVMValueRef vector_function)
{
    unsigned count = RH_CONTEXT_PARAMETERS + rh_input_count(call);
    LLVMValueRef *inputs = RH_NEW(e->analysis->arena, LLVMValueRef, count);
    memcpy(inputs, (LLVMValueRef[]){e->block, e->shared, e->first_thread, e->mask},
           RH_CONTEXT_PARAMETERS * sizeof *inputs);
    for (unsigned i = RH_CONTEXT_PARAMETERS; i < count; i++)
        inputs[i] = rh_vector(e, LLVMGetOperand(call, i - RH_CONTEXT_PARAMETERS));
    rh_define_vector(
        e, call,
        LLVMBuildCall2(e->builder, LLVMGlobalGetValueType(vector_function), vector_function, inputs, count, ""));
}

/* Copying or filling the same bytes in every lane is doing it once. */
static bool emit_once(struct rh_emitter *e, LLVMValueRef call)
{
    LLVMValueRef inputs[4];
    if (!LLVMIsAMemIntrinsic(call))
        return false;
    for (unsigned i = 0; i < RH_COUNT(inputs); i++) {
        struct rh_traits traits = rh_traits_of(e->analysis, LLVMGetOperand(call, i));
        if (!rh_surely_uniform(&traits))
            return false;
        inputs[i] = rh_scalar(e, LLVMGetOperand(call, i), 0);
    }
    rh_copy(e, call, inputs);
    return true;
}

void rh_emit_call(struct rh_emitter *e, LLVMValueRef call)
{
    enum rh_op op = rh_op_of_call(call);
    LLVMValueRef vector_function = rh_map_get(&e->simd->vector_functions, rh_callee(call)).pointer;
    if (op == RH_OP_SHUFFLE)
        shuffle(e, call);
    else if (op == RH_OP_CPU_AMONG)
        among(e, call);
    else if (op == RH_OP_CPU_CHECK_ACCESS || op == RH_OP_CPU_CHECK_SYNC)
        rh_emit_check(e, call);
    else if (op)
        rh_define_uniform(e, call, uniform_primitive(e, call, op));
    else if (vector_function)
        call_vector_function(e, call, vector_function);
    else if (!emit_once(e, call))
        rh_define_vector(e, call, rh_serialize(e, call));
}
