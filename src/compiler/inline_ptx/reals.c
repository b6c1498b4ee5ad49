/* Arithmetic on reals. One of 16 bits is computed as a float, which has enough bits more that rounding twice is safe.
 */
#include <stdio.h>

#include "compiler/inline_ptx/machine.h"

enum { MAX_SOURCES = 3 };

static LLVMValueRef call(struct rh_ptx_machine *m, const char *name, LLVMValueRef *x, unsigned count)
{
    return rh_build_call(m->builder, name, LLVMTypeOf(*x), x, count);
}

/* One that names no rounding may be fused. */
static LLVMValueRef arithmetic(struct rh_ptx_machine *m, LLVMValueRef *x)
{
    if (is_named(m, "fma mad"))
        return intrinsic(m, "llvm.fma", x, 3);
    LLVMValueRef result = binary(m, is_named(m, "add") ? LLVMFAdd : is_named(m, "sub") ? LLVMFSub : LLVMFMul, *x, x[1]);
    if (!has(m, "rn") && LLVMIsAInstruction(result))
        LLVMSetFastMathFlags(result, LLVMFastMathAllowContract);
    return result;
}

static LLVMValueRef directed(struct rh_ptx_machine *m, LLVMValueRef *x, unsigned count)
{
    char name[32];
    const char *operation = is_named(m, "mad") ? "fma" : is_named(m, "rcp") ? "div" : m->in->name;
    snprintf(name, sizeof name, "__ocml_%s_%s_f%u", operation, rh_ptx_rounding_name(m), m->in->types->bits);
    return is_named(m, "rcp") ? call(m, name, RH_VALUES(LLVMConstReal(LLVMTypeOf(*x), 1), *x))
                              : call(m, name, x, count);
}

/* Zeros are ordered by their signs, and a NaN loses unless the instruction says otherwise. */
static LLVMValueRef extremum(struct rh_ptx_machine *m, LLVMValueRef a, LLVMValueRef b)
{
    LLVMTypeRef type = LLVMTypeOf(a), bits = integer_type(m, RH_MAX(m->in->types->bits, 32));
    LLVMValueRef result = intrinsic(m, is_named(m, "min") ? "llvm.minnum" : "llvm.maxnum", RH_VALUES(a, b));
    LLVMValueRef first = rh_ptx_cast(m, a, bits, false);
    LLVMValueRef joined = binary(m, is_named(m, "min") ? LLVMOr : LLVMAnd, first, rh_ptx_cast(m, b, bits, false));
    joined = rh_ptx_cast(m, joined, type, false);
    result = choose(m, LLVMBuildFCmp(m->builder, LLVMRealOEQ, a, b, ""), joined, result);
    if (!has(m, "NaN"))
        return result;
    LLVMValueRef nan =
        LLVMConstBitCast(rh_integer(bits, (int64_t)(UINT64_MAX >> (65 - LLVMGetIntTypeWidth(bits)))), type);
    return choose(m, LLVMBuildFCmp(m->builder, LLVMRealUNO, a, b, ""), nan, result);
}

/* NULL if the exact function serves. The second of each pair need not handle denormals. */
static const char *approximation(const struct rh_ptx_machine *m)
{
    static const struct {
        const char *name, *function, *flushing;
    } functions[] = {
        {"rcp", NULL, "__rh_amdgcn_rcp_f32"},
        {"sqrt", NULL, "__rh_amdgcn_sqrt_f32"},
        {"rsqrt", "__ocml_rsqrt_f32", "__rh_amdgcn_rsq_f32"},
        {"ex2", "__ocml_exp2_f32", "__rh_amdgcn_exp2_f32"},
        {"lg2", "__ocml_log2_f32", "__rh_amdgcn_log_f32"},
        {"sin", "__ocml_native_sin_f32", "__ocml_native_sin_f32"},
        {"cos", "__ocml_native_cos_f32", "__ocml_native_cos_f32"},
        {"tanh", "__ocml_tanh_f32", "__ocml_tanh_f32"},
    };
    struct rh_ptx_type type = *m->in->types;
    if (type.bits == 64)
        return is_named(m, "rsqrt") ? "__ocml_rsqrt_f64" : NULL;
    bool flushes = has(m, "ftz") || (type.bits == 16 && type.kind == RH_PTX_FLOAT);
    for (size_t i = 0; i < RH_COUNT(functions); i++)
        if (is_named(m, functions[i].name))
            return flushes ? functions[i].flushing : functions[i].function;
    return NULL;
}

static LLVMValueRef compute(struct rh_ptx_machine *m, LLVMValueRef *x, unsigned count)
{
    if (rh_ptx_rounding(m) != RH_PTX_NEAREST)
        return directed(m, x, count);
    if (has(m, "approx") && approximation(m))
        return call(m, approximation(m), x, count);
    if (is_named(m, "fma") && m->in->types->bits == 16)
        return call(m, "__rh_ptx_fma_to_odd", x, count);
    if (is_named(m, "div rcp"))
        return binary(m, LLVMFDiv, count == 1 ? LLVMConstReal(LLVMTypeOf(*x), 1) : *x, x[count - 1]);
    if (is_named(m, "sqrt abs"))
        return intrinsic(m, is_named(m, "abs") ? "llvm.fabs" : "llvm.sqrt", x, 1);
    if (is_named(m, "neg"))
        return LLVMBuildFNeg(m->builder, *x, "");
    if (is_named(m, "copysign"))
        return intrinsic(m, "llvm.copysign", RH_VALUES(x[1], x[0]));
    return is_named(m, "min max") ? extremum(m, x[0], x[1]) : arithmetic(m, x);
}

/* GPUs have instructions for these. */
static bool is_plain_on_halves(const struct rh_ptx_machine *m)
{
    return m->in->types->kind == RH_PTX_FLOAT && m->in->types->bits == 16 && is_named(m, "add sub mul fma") &&
           !has(m, "ftz sat relu");
}

void rh_ptx_real(struct rh_ptx_machine *m)
{
    struct rh_ptx_type type = *m->in->types;
    unsigned count = m->in->operand_count - 1;
    LLVMValueRef x[MAX_SOURCES] = {0}, result = number(m, type.bits * type.count, 0);
    if (is_plain_on_halves(m)) {
        LLVMTypeRef half = LLVMHalfTypeInContext(m->unit->context);
        for (unsigned i = 0; i < count; i++)
            x[i] = rh_ptx_cast(m, source(m, i + 1), type.count == 1 ? half : LLVMVectorType(half, 2), false);
        deliver(m, arithmetic(m, x));
        return;
    }
    for (unsigned index = 0; index < type.count; index++) {
        for (unsigned i = 0; i < count; i++)
            x[i] = rh_ptx_decode(m, source(m, i + 1), type, index);
        result = with_element(m, result, index, rh_ptx_encode(m, compute(m, x, count), type));
    }
    deliver(m, result);
}
