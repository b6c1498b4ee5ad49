/* Calls: of intrinsics, of SLEEF, of primitives, and of functions that were not inlined. */
#include <stdio.h>
#include <string.h>

#include "compiler/cpu/vector/vector.h"
#include "compiler/ir/ops.h"

enum { MAX_INPUTS = 3 };

/* `overloads` lists what the name's suffixes stand for: R is the result, and a digit an argument. */
static const struct elementwise {
    const char *overloads;
    int scalar_input; /* one that must stay a constant; 0 for none */
    const char *names;
} elementwise[] = {
    {"R", 0,
     " fma fmuladd fabs sqrt copysign floor ceil trunc rint nearbyint round roundeven minnum maxnum minimum maximum"
     " minimumnum maximumnum canonicalize smin smax umin umax ctpop bswap bitreverse fshl fshr sadd.sat uadd.sat"
     " ssub.sat usub.sat "},
    {"R", 1, " abs ctlz cttz "},
    {"0", 1, " is.fpclass "},
    {"0", 0,
     " sadd.with.overflow uadd.with.overflow ssub.with.overflow usub.with.overflow smul.with.overflow"
     " umul.with.overflow "},
    {"R0", 0, " scmp ucmp "},
    {"R1", 0, " ldexp "},
};

/* Finds an intrinsic's row, and its name without suffixes. */
static const struct elementwise *find_elementwise(LLVMValueRef callee, char name[static 64])
{
    for (const struct elementwise *row = elementwise; row < elementwise + RH_COUNT(elementwise); row++)
        for (const char *word = row->names + 1; *word; word += strcspn(word, " ") + 1) {
            int length = snprintf(name, 64, "llvm.%.*s", (int)strcspn(word, " "), word);
            if (rh_name_starts(callee, name) && LLVMLookupIntrinsicID(name, length) == LLVMGetIntrinsicID(callee))
                return row;
        }
    return NULL;
}

static LLVMValueRef widen_intrinsic(struct rh_emitter *e, LLVMValueRef call)
{
    char name[64];
    const struct elementwise *row = find_elementwise(rh_callee(call), name);
    if (!row || rh_member_count(LLVMTypeOf(LLVMGetOperand(call, 0))))
        return NULL;
    LLVMValueRef inputs[MAX_INPUTS] = {0};
    LLVMTypeRef types[2];
    unsigned count = rh_input_count(call), type_count = 0;
    for (int i = 0; i < (int)count; i++)
        inputs[i] = i && i == row->scalar_input ? LLVMGetOperand(call, i) : rh_vector(e, LLVMGetOperand(call, i));
    for (const char *overload = row->overloads; *overload; overload++)
        types[type_count++] = *overload == 'R' ? rh_wide(e, LLVMTypeOf(call)) : LLVMTypeOf(inputs[*overload - '0']);
    LLVMValueRef result = rh_build_intrinsic(e->builder, name, types, type_count, inputs, count);
    if (LLVMCanValueUseFastMathFlags(call) && LLVMIsACallInst(result))
        LLVMSetFastMathFlags(result, LLVMGetFastMathFlags(call));
    return result;
}

/* The lanes of the SLEEF function that serves a call, or 0 if there is none. */
static unsigned maths_lanes(const struct rh_emitter *e, LLVMValueRef call)
{
    LLVMValueRef callee = rh_callee(call);
    LLVMTypeKind kind = LLVMGetTypeKind(LLVMTypeOf(call));
    if (!callee || !rh_name_starts(callee, "Sleef_") || (kind != LLVMFloatTypeKind && kind != LLVMDoubleTypeKind))
        return 0;
    for (unsigned i = 0; i < rh_input_count(call); i++)
        if (i >= MAX_INPUTS || LLVMTypeOf(LLVMGetOperand(call, i)) != LLVMTypeOf(call))
            return 0;
    return e->simd->processor->sleef_bytes / (kind == LLVMFloatTypeKind ? 4 : 8);
}

/* Sleef_sinf_u10 becomes Sleef_sinf8_u10avx2, and Sleef_fmod Sleef_fmodd4_avx2. */
static LLVMValueRef call_maths(struct rh_emitter *e, LLVMValueRef call, LLVMValueRef *inputs, unsigned lanes)
{
    const char *stem = rh_name(rh_callee(call)) + strlen("Sleef_"), *suffix = e->simd->processor->sleef_suffix;
    int length = (int)strcspn(stem, "_");
    const char *accuracy = stem[length] ? stem + length : *suffix ? "_" : "";
    bool is_double = LLVMGetTypeKind(LLVMTypeOf(call)) == LLVMDoubleTypeKind;
    char name[96];
    snprintf(name, sizeof name, "Sleef_%.*s%s%u%s%s", length, stem, is_double ? "d" : "", lanes, accuracy, suffix);
    LLVMValueRef result = rh_build_call(e->builder, name, LLVMTypeOf(inputs[0]), inputs, rh_input_count(call));
    rh_mark_pure(rh_callee(result));
    return result;
}

LLVMValueRef rh_scalar_maths(struct rh_emitter *e, LLVMValueRef call, LLVMValueRef *inputs)
{
    unsigned lanes = maths_lanes(e, call);
    if (!lanes)
        return NULL;
    for (unsigned i = 0; i < rh_input_count(call); i++)
        inputs[i] = rh_splat(e, inputs[i], lanes);
    return rh_get_member(e, call_maths(e, call, inputs, lanes), 0);
}

static LLVMValueRef widen_maths(struct rh_emitter *e, LLVMValueRef call, unsigned lanes)
{
    /* What idle lanes hold could send the function down its slow path. */
    LLVMValueRef one = rh_splat(e, LLVMConstReal(LLVMTypeOf(call), 1), e->width);
    LLVMValueRef vectors[MAX_INPUTS], inputs[MAX_INPUTS] = {0}, parts[RH_MAX_WIDTH];
    unsigned count = rh_input_count(call), part_count = 0;
    for (unsigned i = 0; i < count; i++) {
        vectors[i] = rh_vector(e, LLVMGetOperand(call, i));
        vectors[i] = rh_where_active(e, vectors[i], one);
    }
    for (unsigned first = 0; first < e->width; first += lanes) {
        int indices[RH_MAX_WIDTH];
        for (unsigned lane = 0; lane < lanes; lane++)
            indices[lane] = (int)((first + lane) % e->width);
        for (unsigned i = 0; i < count; i++)
            inputs[i] = rh_pick(e, vectors[i], indices, lanes);
        parts[part_count++] = call_maths(e, call, inputs, lanes);
    }
    return rh_slice(e, rh_concat(e, parts, part_count), 0, e->width);
}

LLVMValueRef rh_widen_call(struct rh_emitter *e, LLVMValueRef call)
{
    unsigned lanes = maths_lanes(e, call);
    if (lanes)
        return widen_maths(e, call, lanes);
    if (!LLVMGetIntrinsicID(rh_callee(call)))
        return rh_widen_dot(e, call);
    LLVMValueRef by_parts = rh_widen_exponent(e, call);
    return by_parts ? by_parts : widen_intrinsic(e, call);
}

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
    struct rh_fact fact = rh_fact_of(e->analysis, source);
    if (rh_surely_uniform(&fact)) {
        LLVMValueRef lane = LLVMBuildAnd(e->builder, rh_scalar(e, source, 0), rh_i32(e, e->width - 1), "");
        rh_define_uniform(e, call, LLVMBuildExtractElement(e->builder, values, lane, ""));
    } else if (!fact.doubt && UINT64_C(1) << RH_MIN(fact.shape.align, 63) >= e->width) {
        int indices[RH_MAX_WIDTH];
        for (unsigned lane = 0; lane < e->width; lane++)
            indices[lane] = (int)(fact.shape.lanes[lane] & (e->width - 1));
        rh_define_vector(e, call, rh_pick(e, values, indices, e->width));
    } else {
        rh_define_vector(e, call, permute(e, values, rh_vector(e, source)));
    }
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

static void call_variant(struct rh_emitter *e, LLVMValueRef call, LLVMValueRef variant)
{
    unsigned count = RH_CONTEXT_PARAMETERS + rh_input_count(call);
    LLVMValueRef *inputs = RH_NEW(e->analysis->arena, LLVMValueRef, count);
    memcpy(inputs, (LLVMValueRef[]){e->block, e->shared, e->first_thread, e->mask},
           RH_CONTEXT_PARAMETERS * sizeof *inputs);
    for (unsigned i = RH_CONTEXT_PARAMETERS; i < count; i++)
        inputs[i] = rh_vector(e, LLVMGetOperand(call, i - RH_CONTEXT_PARAMETERS));
    rh_define_vector(e, call, LLVMBuildCall2(e->builder, LLVMGlobalGetValueType(variant), variant, inputs, count, ""));
}

/* Copying or filling the same bytes in every lane is doing it once. */
static bool emit_once(struct rh_emitter *e, LLVMValueRef call)
{
    LLVMValueRef inputs[4];
    if (!LLVMIsAMemIntrinsic(call))
        return false;
    for (unsigned i = 0; i < RH_COUNT(inputs); i++) {
        struct rh_fact fact = rh_fact_of(e->analysis, LLVMGetOperand(call, i));
        if (!rh_surely_uniform(&fact))
            return false;
        inputs[i] = rh_scalar(e, LLVMGetOperand(call, i), 0);
    }
    rh_copy(e, call, inputs);
    return true;
}

void rh_emit_call(struct rh_emitter *e, LLVMValueRef call)
{
    enum rh_op op = rh_op_of_call(call);
    LLVMValueRef variant = rh_map_get(&e->simd->variants, rh_callee(call)).pointer;
    if (op == RH_OP_SHUFFLE)
        shuffle(e, call);
    else if (op == RH_OP_CPU_CHECK_ACCESS || op == RH_OP_CPU_CHECK_SYNC)
        rh_emit_check(e, call);
    else if (op)
        rh_define_uniform(e, call, uniform_primitive(e, call, op));
    else if (variant)
        call_variant(e, call, variant);
    else if (!emit_once(e, call))
        rh_define_vector(e, call, rh_serialize(e, call));
}
