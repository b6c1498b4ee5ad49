/* What the maths files share. Polynomials are minimax fits of relative error, unless a comment says otherwise. */
#ifndef RH_DEVLIB_MATH_MATH_H
#define RH_DEVLIB_MATH_MATH_H

#include "devlib/devlib.h"

#define INF __builtin_inff()
#define NOT_A_NUMBER __builtin_nanf("")

/* For floats and doubles alike. */
#define ABS __builtin_elementwise_abs
#define COPYSIGN __builtin_elementwise_copysign
#define FMA __builtin_elementwise_fma
#define RINT __builtin_elementwise_roundeven
#define SQRT __builtin_elementwise_sqrt
#define TRUNC __builtin_elementwise_trunc
/* A NaN in `x` passes through, and each bound is one instruction. */
#define AT_MOST(x, bound) ((x) > (bound) ? (bound) : (x))
#define AT_LEAST(x, bound) ((x) < (bound) ? (bound) : (x))

/* c0 + x * (c1 + ...), by Horner's rule, with no loop left for the vectoriser. */
#define POLY2(x, c0, c1) FMA(c1, x, c0)
#define POLY3(x, c0, ...) FMA(POLY2(x, __VA_ARGS__), x, c0)
#define POLY4(x, c0, ...) FMA(POLY3(x, __VA_ARGS__), x, c0)
#define POLY5(x, c0, ...) FMA(POLY4(x, __VA_ARGS__), x, c0)
#define POLY6(x, c0, ...) FMA(POLY5(x, __VA_ARGS__), x, c0)
#define POLY7(x, c0, ...) FMA(POLY6(x, __VA_ARGS__), x, c0)

/* 2^n, for n in the normal range. */
RH_INLINE float float_power_of_two(int32_t n)
{
    return float_of_bits((uint32_t)(n + 127) << 23);
}

RH_INLINE double double_power_of_two(int32_t n)
{
    return double_of_bits((uint64_t)(n + 1023) << 52);
}

float __ocml_pown_f32(float x, int32_t n);
float __ocml_ldexp_f32(float x, int32_t n);
double __ocml_ldexp_f64(double x, int32_t n);
int32_t __ocml_ilogb_f64(double x);

/* Each target defines these. */
#define RH_TRANSCENDENTAL(name)                                                                                        \
    float __ocml_##name##_f32(float x);                                                                                \
    double __ocml_##name##_f64(double x)
RH_TRANSCENDENTAL(cos);
RH_TRANSCENDENTAL(erf);
RH_TRANSCENDENTAL(erfc);
RH_TRANSCENDENTAL(erfcx);
RH_TRANSCENDENTAL(exp);
RH_TRANSCENDENTAL(exp10);
RH_TRANSCENDENTAL(exp2);
RH_TRANSCENDENTAL(log);
RH_TRANSCENDENTAL(log10);
RH_TRANSCENDENTAL(log1p);
RH_TRANSCENDENTAL(log2);
RH_TRANSCENDENTAL(rsqrt);
RH_TRANSCENDENTAL(sin);
float __rh_pow_f32(float x, float y), __rh_pown_f32(float x, int32_t n);
double __rh_pow_f64(double x, double y), __rh_pown_f64(double x, int32_t n);
float __ocml_native_sin_f32(float x), __ocml_native_cos_f32(float x);

#endif
