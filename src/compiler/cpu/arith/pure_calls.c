/* Calls of intrinsics and of SLEEF. */
#include <stdio.h>
#include <string.h>

#include "compiler/cpu/arith/arith.h"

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
    if (rh_name_starts(rh_callee(call), RH_HALVES_PREFIX))
        return rh_widen_half_pair(e, call);
    if (!LLVMGetIntrinsicID(rh_callee(call)))
        return rh_name_starts(rh_callee(call), RH_PICK_NAME) ? rh_widen_pick(e, call) : rh_widen_dot(e, call);
    LLVMValueRef by_parts = rh_widen_exponent(e, call);
    return by_parts ? by_parts : widen_intrinsic(e, call);
}
