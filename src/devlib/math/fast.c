/* What functions of floats become under -ffast-math and its kin: see compiler/prepare/fast_maths.c. */
#include "devlib/math/math.h"

float __rh_amdgcn_exp2_f32(float x), __rh_amdgcn_rcp_f32(float x);

#define SAME_AS(name, other)                                                                                           \
    float other(float x);                                                                                              \
    float __rh_fast_##name##_f32(float x)                                                                              \
    {                                                                                                                  \
        return other(x);                                                                                               \
    }
SAME_AS(exp, __ocml_native_exp_f32)
SAME_AS(exp2, __ocml_native_exp2_f32)
SAME_AS(exp10, __ocml_native_exp10_f32)
SAME_AS(log, __ocml_native_log_f32)
SAME_AS(log2, __ocml_native_log2_f32)
SAME_AS(log10, __ocml_native_log10_f32)
SAME_AS(sin, __ocml_native_sin_f32)
SAME_AS(cos, __ocml_native_cos_f32)

float __rh_fast_sincos_f32(float x, RH_PRIVATE float *cosine)
{
    *cosine = __ocml_native_cos_f32(x);
    return __ocml_native_sin_f32(x);
}

float __rh_fast_tan_f32(float x)
{
    return __ocml_native_sin_f32(x) * __rh_amdgcn_rcp_f32(__ocml_native_cos_f32(x));
}

enum { MOST_MULTIPLIED = 15 };

RH_INLINE float by_squaring(float x, int32_t n)
{
    int32_t count = __builtin_abs(n);
    float square = x * x, fourth = square * square;
    float product =
        (count & 1 ? x : 1) * (count & 2 ? square : 1) * (count & 4 ? fourth : 1) * (count & 8 ? fourth * fourth : 1);
    return n < 0 ? __rh_amdgcn_rcp_f32(product) : product;
}

/* What the exponent says of the base's bits is worked out first, since it often stays the same through a loop. A
 * negative base keeps its sign, and so has no logarithm, unless the exponent is whole. */
float __rh_fast_pow_f32(float x, float y)
{
    const uint32_t sign = UINT32_C(1) << 31;
    bool is_whole = RINT(y) == y, is_odd = is_whole & (RINT(0.5f * y) != 0.5f * y);
    if (__builtin_constant_p(y) && is_whole && ABS(y) <= MOST_MULTIPLIED)
        return by_squaring(x, (int32_t)y);
    uint32_t kept = y == 0 ? 0 : is_whole ? ~sign : ~UINT32_C(0), added = y == 0 ? bits_of_float(1) : 0;
    float size = __rh_amdgcn_exp2_f32(y * __ocml_native_log2_f32(float_of_bits((bits_of_float(x) & kept) | added)));
    return float_of_bits(bits_of_float(size) | (bits_of_float(x) & (is_odd ? sign : 0)));
}

float __rh_fast_pown_f32(float x, int32_t n)
{
    /* A large exponent would lose its last bit as a float. */
    return COPYSIGN(__rh_fast_pow_f32(ABS(x), (float)n), n & 1 ? x : 1);
}

/* Within 2.5 units in the last place. A target may have quicker ones than the exact. */
float __rh_fast_loose_divide_f32(float x, float y)
{
    return x / y;
}

float __rh_fast_loose_sqrt_f32(float x)
{
    return SQRT(x);
}
