/* Half-precision maths, through floats. */
#include "devlib/math/math.h"

typedef _Float16 half2 __attribute__((ext_vector_type(2)));
typedef int16_t short2 __attribute__((ext_vector_type(2)));

#define UNARY(name, function)                                                                                          \
    _Float16 __ocml_##name##_f16(_Float16 x)                                                                           \
    {                                                                                                                  \
        return (_Float16)function((float)x);                                                                           \
    }                                                                                                                  \
    half2 __ocml_##name##_2f16(half2 x)                                                                                \
    {                                                                                                                  \
        return (half2){__ocml_##name##_f16(x.x), __ocml_##name##_f16(x.y)};                                            \
    }
UNARY(ceil, __builtin_ceilf)
UNARY(cos, __ocml_cos_f32)
UNARY(exp, __ocml_exp_f32)
UNARY(exp10, __ocml_exp10_f32)
UNARY(exp2, __ocml_exp2_f32)
UNARY(fabs, ABS)
UNARY(floor, __builtin_floorf)
UNARY(log, __ocml_log_f32)
UNARY(log10, __ocml_log10_f32)
UNARY(log2, __ocml_log2_f32)
UNARY(rint, RINT)
UNARY(rsqrt, __ocml_rsqrt_f32)
UNARY(sin, __ocml_sin_f32)
UNARY(sqrt, SQRT)
UNARY(trunc, TRUNC)

#define LIKE_FLOAT(name)                                                                                               \
    float __ocml_##name##_f32(float x);                                                                                \
    UNARY(name, __ocml_##name##_f32)
LIKE_FLOAT(acos)
LIKE_FLOAT(acosh)
LIKE_FLOAT(asin)
LIKE_FLOAT(asinh)
LIKE_FLOAT(atan)
LIKE_FLOAT(atanh)
LIKE_FLOAT(cbrt)
LIKE_FLOAT(cosh)
LIKE_FLOAT(cospi)
LIKE_FLOAT(erf)
LIKE_FLOAT(erfc)
LIKE_FLOAT(erfcinv)
LIKE_FLOAT(erfcx)
LIKE_FLOAT(erfinv)
LIKE_FLOAT(expm1)
LIKE_FLOAT(lgamma)
LIKE_FLOAT(log1p)
LIKE_FLOAT(logb)
LIKE_FLOAT(ncdf)
LIKE_FLOAT(ncdfinv)
LIKE_FLOAT(nearbyint)
LIKE_FLOAT(rcbrt)
LIKE_FLOAT(round)
LIKE_FLOAT(sinh)
LIKE_FLOAT(sinpi)
LIKE_FLOAT(tan)
LIKE_FLOAT(tanh)
LIKE_FLOAT(tgamma)

#define BINARY(name)                                                                                                   \
    float __ocml_##name##_f32(float x, float y);                                                                       \
    _Float16 __ocml_##name##_f16(_Float16 x, _Float16 y)                                                               \
    {                                                                                                                  \
        return (_Float16)__ocml_##name##_f32(x, y);                                                                    \
    }                                                                                                                  \
    half2 __ocml_##name##_2f16(half2 x, half2 y)                                                                       \
    {                                                                                                                  \
        return (half2){__ocml_##name##_f16(x.x, y.x), __ocml_##name##_f16(x.y, y.y)};                                  \
    }
BINARY(atan2)
BINARY(copysign)
BINARY(fdim)
BINARY(fmax)
BINARY(fmin)
BINARY(fmod)
BINARY(hypot)
BINARY(pow)
BINARY(remainder)

#define TEST(name)                                                                                                     \
    int32_t __ocml_##name##_f16(_Float16 x)                                                                            \
    {                                                                                                                  \
        return __builtin_##name(x);                                                                                    \
    }                                                                                                                  \
    short2 __ocml_##name##_2f16(half2 x)                                                                               \
    {                                                                                                                  \
        return (short2){-__builtin_##name(x.x), -__builtin_##name(x.y)};                                               \
    }
TEST(isfinite)
TEST(isinf)
TEST(isnan)

_Float16 __ocml_fma_f16(_Float16 x, _Float16 y, _Float16 z)
{
    return FMA(x, y, z);
}

half2 __ocml_fma_2f16(half2 x, half2 y, half2 z)
{
    return (half2){FMA(x.x, y.x, z.x), FMA(x.y, y.y, z.y)};
}

_Float16 __ocml_ldexp_f16(_Float16 x, int32_t n)
{
    return (_Float16)__ocml_ldexp_f32(x, n);
}

_Float16 __ocml_pown_f16(_Float16 x, int32_t n)
{
    return (_Float16)__ocml_pown_f32(x, n);
}

half2 __ocml_pown_2f16(half2 x, short2 n)
{
    return (half2){__ocml_pown_f16(x.x, n.x), __ocml_pown_f16(x.y, n.y)};
}

float __ockl_fdot2(half2 a, half2 b, float c, bool saturates)
{
    float sum = FMA((float)a.y, (float)b.y, FMA((float)a.x, (float)b.x, c));
    return saturates ? __builtin_fminf(__builtin_fmaxf(sum, 0), 1) : sum;
}
