/* The intrinsics that scale a float or double by a power of two, and that take one apart. Without an instruction for
 * them LLVM would call the C library for each lane, and on some vectors its code generator crashes. */
#include <math.h>

#include "compiler/cpu/arith/arith.h"

enum { LIFT = 64 }; /* makes any denormal normal */

struct format {
    LLVMTypeRef real, bits;
    int fraction_bits, bias;
};

static LLVMValueRef reals(struct rh_emitter *e, const struct format *format, double value)
{
    return rh_splat(e, LLVMConstReal(format->real, value), e->width);
}

static LLVMValueRef clamp(struct rh_emitter *e, LLVMValueRef n, int least, int most)
{
    n = rh_build_intrinsic(e->builder, "llvm.smax", RH_TYPES(LLVMTypeOf(n)),
                           RH_VALUES(n, rh_integers(e, e->i32, least)));
    return rh_build_intrinsic(e->builder, "llvm.smin", RH_TYPES(LLVMTypeOf(n)),
                              RH_VALUES(n, rh_integers(e, e->i32, most)));
}

static LLVMValueRef times_power(struct rh_emitter *e, const struct format *format, LLVMValueRef x, LLVMValueRef n)
{
    LLVMBuilderRef b = e->builder;
    n = LLVMBuildZExt(b, LLVMBuildAdd(b, n, rh_integers(e, e->i32, format->bias), ""), rh_wide(e, format->bits), "");
    n = LLVMBuildShl(b, n, rh_integers(e, format->bits, format->fraction_bits), "");
    return LLVMBuildFMul(b, x, LLVMBuildBitCast(b, n, LLVMTypeOf(x), ""), "");
}

/* Three normal factors, the furthest from 1 last, so that only it can round a result that is not zero. */
static LLVMValueRef scale(struct rh_emitter *e, const struct format *format, LLVMValueRef x, LLVMValueRef n)
{
    int least = 1 - format->bias, most = format->bias;
    n = clamp(e, n, 3 * least, 3 * most);
    LLVMValueRef last = clamp(e, n, least, most), rest = LLVMBuildSub(e->builder, n, last, "");
    LLVMValueRef middle = clamp(e, rest, least, most);
    x = times_power(e, format, x, LLVMBuildSub(e->builder, rest, middle, ""));
    return times_power(e, format, times_power(e, format, x, middle), last);
}

static LLVMValueRef take_apart(struct rh_emitter *e, const struct format *format, LLVMValueRef x, LLVMTypeRef pair)
{
    LLVMBuilderRef b = e->builder;
    int64_t field = (int64_t)(2 * format->bias + 1) << format->fraction_bits;
    LLVMValueRef size = rh_build_intrinsic(b, "llvm.fabs", RH_TYPES(LLVMTypeOf(x)), &x, 1);
    LLVMValueRef is_small = LLVMBuildFCmp(b, LLVMRealOLT, size, reals(e, format, ldexp(1, 1 - format->bias)), "");
    LLVMValueRef is_ordinary = LLVMBuildAnd(b, LLVMBuildFCmp(b, LLVMRealOGT, size, reals(e, format, 0), ""),
                                            LLVMBuildFCmp(b, LLVMRealOLT, size, reals(e, format, INFINITY), ""), "");
    LLVMValueRef lifted = LLVMBuildFMul(
        b, x, LLVMBuildSelect(b, is_small, reals(e, format, ldexp(1, LIFT)), reals(e, format, 1), ""), "");
    LLVMValueRef bits = LLVMBuildBitCast(b, lifted, rh_wide(e, format->bits), "");

    LLVMValueRef fraction = LLVMBuildAnd(b, bits, rh_integers(e, format->bits, ~field), "");
    fraction = LLVMBuildOr(b, fraction, LLVMBuildBitCast(b, reals(e, format, 0.5), LLVMTypeOf(bits), ""), "");
    fraction = LLVMBuildSelect(b, is_ordinary, LLVMBuildBitCast(b, fraction, LLVMTypeOf(x), ""), lifted, "");

    LLVMValueRef exponent = LLVMBuildAnd(b, bits, rh_integers(e, format->bits, field), "");
    exponent = LLVMBuildLShr(b, exponent, rh_integers(e, format->bits, format->fraction_bits), "");
    LLVMValueRef excess = LLVMBuildSelect(b, is_small, rh_integers(e, e->i32, format->bias - 1 + LIFT),
                                          rh_integers(e, e->i32, format->bias - 1), "");
    exponent = LLVMBuildSub(b, LLVMBuildTrunc(b, exponent, LLVMTypeOf(excess), ""), excess, "");
    exponent = LLVMBuildSelect(b, is_ordinary, exponent, rh_integers(e, e->i32, 0), "");
    return rh_set_member(e, rh_set_member(e, LLVMGetPoison(pair), 0, fraction), 1, exponent);
}

LLVMValueRef rh_widen_exponent(struct rh_emitter *e, LLVMValueRef call)
{
    LLVMValueRef callee = rh_callee(call);
    bool is_float = rh_name_starts(callee, "llvm.ldexp.f32.i32") || rh_name_starts(callee, "llvm.frexp.f32.i32");
    if (!is_float && !rh_name_starts(callee, "llvm.ldexp.f64.i32") && !rh_name_starts(callee, "llvm.frexp.f64.i32"))
        return NULL;
    bool scales = rh_name_starts(callee, "llvm.ldexp.");
    if (scales && e->simd->processor->scales)
        return NULL;
    LLVMTypeRef real = LLVMTypeOf(LLVMGetOperand(call, 0));
    struct format format = is_float ? (struct format){real, e->i32, 23, 127} : (struct format){real, e->i64, 52, 1023};
    LLVMValueRef x = rh_vector(e, LLVMGetOperand(call, 0));
    return scales ? scale(e, &format, x, rh_vector(e, LLVMGetOperand(call, 1)))
                  : take_apart(e, &format, x, rh_wide(e, LLVMTypeOf(call)));
}
