/* Where CUDA's maths is more than clang's for HIP, or differs. Programs define many of these, so they give way. */
#ifndef ROSEHIP_CUDA_DETAIL_MATHS_H
#define ROSEHIP_CUDA_DETAIL_MATHS_H

#include <hip/detail/rounding.h>

#include "host_maths.h"

#define __ROSEHIP_FUNCTION(WHERE, Result, name, parameters, ...)                                                       \
    __ROSEHIP_YIELDS WHERE Result name parameters                                                                      \
    {                                                                                                                  \
        return __VA_ARGS__;                                                                                            \
    }

/* Mixed operands are both converted to the result's type. */
#define __ROSEHIP_INTEGERS(prefix, T, A, B)                                                                            \
    __ROSEHIP_FUNCTION(__ROSEHIP_HD, T, prefix##min, (A a, B b), __builtin_elementwise_min((T)a, (T)b))                \
    __ROSEHIP_FUNCTION(__ROSEHIP_HD, T, prefix##max, (A a, B b), __builtin_elementwise_max((T)a, (T)b))
#define __ROSEHIP_EITHER_SIGN(T)                                                                                       \
    __ROSEHIP_INTEGERS(, T, T, T)                                                                                      \
    __ROSEHIP_INTEGERS(, unsigned T, unsigned T, unsigned T)                                                           \
    __ROSEHIP_INTEGERS(, unsigned T, T, unsigned T)                                                                    \
    __ROSEHIP_INTEGERS(, unsigned T, unsigned T, T)
#define __ROSEHIP_REALS(T, f, A, B)                                                                                    \
    __ROSEHIP_FUNCTION(__ROSEHIP_HD, T, min, (A a, B b), __builtin_fmin##f(a, b))                                      \
    __ROSEHIP_FUNCTION(__ROSEHIP_HD, T, max, (A a, B b), __builtin_fmax##f(a, b))
__ROSEHIP_EITHER_SIGN(int)
__ROSEHIP_EITHER_SIGN(long)
__ROSEHIP_EITHER_SIGN(long long)
__ROSEHIP_INTEGERS(u, unsigned, unsigned, unsigned)
__ROSEHIP_INTEGERS(ll, long long, long long, long long)
__ROSEHIP_INTEGERS(ull, unsigned long long, unsigned long long, unsigned long long)
__ROSEHIP_REALS(float, f, float, float)
__ROSEHIP_REALS(double, , double, double)
__ROSEHIP_REALS(double, , float, double)
__ROSEHIP_REALS(double, , double, float)

/* Any other two types meet as they do in a sum. */
#define __ROSEHIP_MIXED(name)                                                                                          \
    template <class A, class B,                                                                                        \
              typename std::enable_if<__is_arithmetic(A) && __is_arithmetic(B) && !__is_same(A, B), int>::type = 0>    \
    __ROSEHIP_HD auto name(A a, B b) -> decltype(a + b)                                                                \
    {                                                                                                                  \
        return name((decltype(a + b))a, (decltype(a + b))b);                                                           \
    }
__ROSEHIP_MIXED(min)
__ROSEHIP_MIXED(max)
#undef __ROSEHIP_MIXED
#undef __ROSEHIP_REALS
#undef __ROSEHIP_EITHER_SIGN
#undef __ROSEHIP_INTEGERS

/* C++'s overloads for float, of the functions that <cmath> does not have. */
#define __ROSEHIP_OF_FLOAT(name) __ROSEHIP_FUNCTION(__ROSEHIP_HD, float, name, (float x), name##f(x))
__ROSEHIP_OF_FLOAT(rsqrt)
__ROSEHIP_OF_FLOAT(rcbrt)
__ROSEHIP_OF_FLOAT(exp10)
__ROSEHIP_OF_FLOAT(sinpi)
__ROSEHIP_OF_FLOAT(cospi)
__ROSEHIP_OF_FLOAT(erfinv)
__ROSEHIP_OF_FLOAT(erfcinv)
__ROSEHIP_OF_FLOAT(erfcx)
__ROSEHIP_OF_FLOAT(normcdf)
__ROSEHIP_OF_FLOAT(normcdfinv)
__ROSEHIP_OF_FLOAT(j0)
__ROSEHIP_OF_FLOAT(j1)
__ROSEHIP_OF_FLOAT(y0)
__ROSEHIP_OF_FLOAT(y1)
#undef __ROSEHIP_OF_FLOAT
__ROSEHIP_FUNCTION(__ROSEHIP_HD, float, jn, (int order, float x), jnf(order, x))
__ROSEHIP_FUNCTION(__ROSEHIP_HD, float, yn, (int order, float x), ynf(order, x))
__ROSEHIP_FUNCTION(__ROSEHIP_HD, void, sincos, (float x, float *sine, float *cosine), sincosf(x, sine, cosine))
__ROSEHIP_FUNCTION(__ROSEHIP_HD, void, sincospi, (float x, float *sine, float *cosine), sincospif(x, sine, cosine))
__ROSEHIP_FUNCTION(__ROSEHIP_D, float, cyl_bessel_i0, (float x), cyl_bessel_i0f(x))
__ROSEHIP_FUNCTION(__ROSEHIP_D, float, cyl_bessel_i1, (float x), cyl_bessel_i1f(x))

__ROSEHIP_FUNCTION(__ROSEHIP_D, double, fdivide, (double a, double b), a / b)
__ROSEHIP_FUNCTION(__ROSEHIP_D, float, __tanhf, (float x), tanhf(x))
__ROSEHIP_FUNCTION(__ROSEHIP_D, float, __saturatef, (float x), __builtin_fminf(__builtin_fmaxf(x, 0), 1))
#undef __ROSEHIP_FUNCTION

/* These are correctly rounded and never fused. Fast maths does not reach the device library's division and root. */
#define __ROSEHIP_EXACT(T, name, parameters, ...)                                                                      \
    __ROSEHIP_D T name parameters                                                                                      \
    {                                                                                                                  \
        _Pragma("clang fp contract(off)") return T(__VA_ARGS__);                                                       \
    }
__ROSEHIP_EXACT(float, __fadd_rn, (float a, float b), a + b)
__ROSEHIP_EXACT(float, __fsub_rn, (float a, float b), a - b)
__ROSEHIP_EXACT(float, __fmul_rn, (float a, float b), (a * b))
__ROSEHIP_EXACT(float, __fdiv_rn, (float a, float b), __ocml_div_rte_f32(a, b))
__ROSEHIP_EXACT(float, __frcp_rn, (float a), __ocml_div_rte_f32(1, a))
__ROSEHIP_EXACT(float, __fsqrt_rn, (float a), __ocml_sqrt_f32(a))
__ROSEHIP_EXACT(float, __frsqrt_rn, (float a), 1 / __builtin_sqrt(a))
__ROSEHIP_EXACT(double, __dadd_rn, (double a, double b), a + b)
__ROSEHIP_EXACT(double, __dsub_rn, (double a, double b), a - b)
__ROSEHIP_EXACT(double, __dmul_rn, (double a, double b), (a * b))
__ROSEHIP_EXACT(float, __fmaf_ieee_rn, (float a, float b, float c), __fmaf_rn(a, b, c))
__ROSEHIP_EXACT(float, __fmaf_ieee_rd, (float a, float b, float c), __fmaf_rd(a, b, c))
__ROSEHIP_EXACT(float, __fmaf_ieee_ru, (float a, float b, float c), __fmaf_ru(a, b, c))
__ROSEHIP_EXACT(float, __fmaf_ieee_rz, (float a, float b, float c), __fmaf_rz(a, b, c))
#undef __ROSEHIP_EXACT

#endif
