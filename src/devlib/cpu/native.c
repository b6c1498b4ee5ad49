/* The intrinsics that a GPU computes with one approximate instruction. */
#include "devlib/real/real.h"

/* Like the GPUs' instruction, it gives zero for a denormal result. */
float __rh_amdgcn_exp2_f32(float x)
{
    x = AT_MOST(x, 128.0f);
    x = AT_LEAST(x, -127.0f);
    float n = __builtin_floorf(x), r = x - n;
    float p = POLY(r, 1.0f, 0x1.62e4bap-1f, 0x1.ebdb6ap-3f, 0x1.c91c0cp-5f, 0x1.277c48p-7f, 0x1.e96826p-10f);
    return p * float_of_bits(bits_of_float(n + (ROUNDER + 127)) << 23);
}

float __ocml_native_exp_f32(float x)
{
    return __rh_amdgcn_exp2_f32(x * LOG2_E);
}

float __ocml_native_exp10_f32(float x)
{
    return __rh_amdgcn_exp2_f32(x * 0x1.a934f0p+1f);
}

float __ocml_native_log_f32(float x)
{
    return __ocml_log_f32(x);
}

float __ocml_native_log2_f32(float x)
{
    return __ocml_log2_f32(x);
}

float __ocml_native_log10_f32(float x)
{
    return __ocml_log10_f32(x);
}

/* sin(x - n * pi), negated if `rounded` is odd. Only the absolute error is small, as on a GPU. The bound keeps the
 * result within [-1, 1] where x is too large to reduce. */
RH_INLINE float native_sine(float x, float n, float rounded)
{
    float r = FMA(n, 0x1.777a5cp-24f, FMA(n, -0x1.921fb6p+1f, x)), t = r * r;
    float sine = FMA(POLY(t, -0x1.55554cp-3f, 0x1.110edap-7f, -0x1.9f70bap-13f, 0x1.5dc236p-19f) * t, r, r);
    sine = AT_MOST(sine, 1.0f);
    sine = AT_LEAST(sine, -1.0f);
    return float_of_bits(bits_of_float(sine) ^ bits_of_float(rounded) << 31);
}

float __ocml_native_sin_f32(float x)
{
    float rounded = FMA(x, 0x1.45f306p-2f, ROUNDER);
    return native_sine(x, rounded - ROUNDER, rounded);
}

float __ocml_native_cos_f32(float x)
{
    float rounded = FMA(x, 0x1.45f306p-2f, 0.5f) + ROUNDER;
    return native_sine(x, rounded - ROUNDER - 0.5f, rounded);
}
