/* Between the bits of a real and the float or double that instructions compute with. */
#include <stdio.h>

#include "compiler/inline_ptx/machine.h"
#include "compiler/ir/flush.h"

enum rh_ptx_rounding rh_ptx_rounding(const struct rh_ptx_machine *m)
{
    return has(m, "rm rmi")   ? RH_PTX_DOWN
           : has(m, "rp rpi") ? RH_PTX_UP
           : has(m, "rz rzi") ? RH_PTX_TOWARD_ZERO
                              : RH_PTX_NEAREST;
}

const char *rh_ptx_rounding_name(const struct rh_ptx_machine *m)
{
    static const char *const names[] = {"rte", "rtn", "rtp", "rtz"};
    return names[rh_ptx_rounding(m)];
}

LLVMTypeRef rh_ptx_real_type(const struct rh_ptx_machine *m, unsigned bits)
{
    return (bits == 64 ? LLVMDoubleTypeInContext : LLVMFloatTypeInContext)(m->unit->context);
}

/* A conversion flushes only floats, and only an approximation flushes doubles. */
static LLVMValueRef flush_bits(struct rh_ptx_machine *m, LLVMValueRef bits, struct rh_ptx_type type)
{
    if (!has(m, "ftz") || type.bits == 32 || is_named(m, "cvt") || (type.bits == 64 && !has(m, "approx")))
        return bits;
    int64_t exponent = type.bits == 64 ? 0x7ff0000000000000 : type.kind == RH_PTX_BFLOAT ? 0x7f80 : 0x7c00;
    LLVMValueRef is_tiny = test(m, LLVMIntEQ, apply(m, LLVMAnd, bits, exponent), 0);
    return choose(m, is_tiny, apply(m, LLVMAnd, bits, (int64_t)(UINT64_MAX << (type.bits - 1))), bits);
}

LLVMValueRef rh_ptx_decode(struct rh_ptx_machine *m, LLVMValueRef value, struct rh_ptx_type type, unsigned index)
{
    LLVMTypeRef real = rh_ptx_real_type(m, type.bits);
    value = flush_bits(m, element(m, value, type.bits, index), type);
    if (type.kind == RH_PTX_BFLOAT)
        value = with_element(m, number(m, 32, 0), 1, value);
    else if (type.bits == 16)
        return LLVMBuildFPExt(m->builder, rh_ptx_cast(m, value, LLVMHalfTypeInContext(m->unit->context), false), real,
                              "");
    value = rh_ptx_cast(m, value, real, false);
    /* NVIDIA's code has no flush on the way to a half, though the manual has. */
    bool gives_half = is_named(m, "cvt") && m->in->types->kind == RH_PTX_FLOAT && m->in->types->bits == 16;
    return type.bits == 32 && has(m, "ftz") && !gives_half ? rh_build_flush(m->builder, value) : value;
}

/* What compares so with the bound becomes the bound. */
static LLVMValueRef limit(struct rh_ptx_machine *m, LLVMValueRef real, LLVMRealPredicate predicate, double bound)
{
    LLVMValueRef constant = LLVMConstReal(LLVMTypeOf(real), bound);
    return choose(m, LLVMBuildFCmp(m->builder, predicate, real, constant, ""), constant, real);
}

static LLVMValueRef clamp(struct rh_ptx_machine *m, LLVMValueRef real, struct rh_ptx_type type)
{
    if (has(m, "sat"))
        real = limit(m, limit(m, real, LLVMRealULE, 0), LLVMRealOGT, 1);
    if (has(m, "relu"))
        real = limit(m, real, LLVMRealOLE, 0);
    if (has(m, "satfinite")) {
        double largest = type.kind == RH_PTX_FLOAT ? 65504 : type.kind == RH_PTX_BFLOAT ? 0x1.fep127 : 0x1.ffcp127;
        real = limit(m, limit(m, real, LLVMRealOLT, -largest), LLVMRealOGT, largest);
    }
    return real;
}

static LLVMValueRef narrow_to_float(struct rh_ptx_machine *m, LLVMValueRef real)
{
    char name[32];
    snprintf(name, sizeof name, "__ocml_cvt%s_f32_f64", rh_ptx_rounding_name(m));
    return rh_ptx_rounding(m) == RH_PTX_NEAREST ? LLVMBuildFPTrunc(m->builder, real, rh_ptx_real_type(m, 32), "")
                                                : rh_build_call(m->builder, name, rh_ptx_real_type(m, 32), &real, 1);
}

LLVMValueRef rh_ptx_encode(struct rh_ptx_machine *m, LLVMValueRef real, struct rh_ptx_type type)
{
    LLVMTypeRef single = rh_ptx_real_type(m, 32), bits = integer_type(m, type.bits);
    LLVMValueRef rounding = number(m, 32, rh_ptx_rounding(m));
    real = clamp(m, real, type);
    if (type.bits == 64)
        real = LLVMBuildFPCast(m->builder, real, rh_ptx_real_type(m, 64), "");
    else if (LLVMTypeOf(real) != single)
        real = type.bits == 32 ? narrow_to_float(m, real)
                               : rh_build_call(m->builder, "__rh_ptx_narrow_to_odd", single, &real, 1);
    if (type.kind == RH_PTX_TENSOR_FLOAT)
        return rh_build_call(m->builder, "__rh_ptx_to_tf32", bits,
                             RH_VALUES(real, rounding, number(m, 1, has(m, "rna"))));
    if (type.bits == 16)
        real = rh_build_call(m->builder, type.kind == RH_PTX_BFLOAT ? "__rh_ptx_to_bf16" : "__rh_ptx_to_f16", bits,
                             RH_VALUES(real, rounding));
    else if (type.bits == 32 && has(m, "ftz"))
        real = rh_build_flush(m->builder, real);
    return flush_bits(m, rh_ptx_cast(m, real, bits, false), type);
}
