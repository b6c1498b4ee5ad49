/* The functions of floats that are one approximate instruction, with some care around it. */
#include "devlib/gcn/maths/instructions.h"

/* Both parts of each constant are positive, so that an infinity gives no NaN. */
#define LOG2_E 0x1.715476p+0f, 0x1.4ae0c0p-26f
#define LOG2_10 0x1.a934f0p+1f, 0x1.2f346ep-24f
#define LN_2 0x1.62e42ep-1f, 0x1.efa39ep-25f
#define LOG10_2 0x1.344134p-2f, 0x1.09f7ap-26f

/* What the instruction is left with beyond these bounds gives zero, infinity or NaN by itself. */
RH_INLINE float whole_exponent(float x)
{
    return __builtin_fminf(__builtin_fmaxf(RINT(x), -160), 160);
}

float __ocml_exp2_f32(float x)
{
    float n = whole_exponent(x);
    return v_ldexp_f32(v_exp_f32(x - n), (int32_t)n);
}

RH_INLINE float exp2_of_product(float x, float high, float low)
{
    float n = whole_exponent(x * high);
    return v_ldexp_f32(v_exp_f32(FMA(x, low, FMA(x, high, -n))), (int32_t)n);
}

float __ocml_exp_f32(float x)
{
    return exp2_of_product(x, LOG2_E);
}

float __ocml_exp10_f32(float x)
{
    return exp2_of_product(x, LOG2_10);
}

/* An even power of two that makes x normal. */
RH_INLINE int32_t lift(float x)
{
    return x < 0x1p-126f ? 32 : 0;
}

float __ocml_log2_f32(float x)
{
    return v_log_f32(v_ldexp_f32(x, lift(x))) - (float)lift(x);
}

RH_INLINE float times(float x, float high, float low)
{
    return FMA(x, high, x * low);
}

float __ocml_log_f32(float x)
{
    return times(__ocml_log2_f32(x), LN_2);
}

float __ocml_log10_f32(float x)
{
    return times(__ocml_log2_f32(x), LOG10_2);
}

float __ocml_rsqrt_f32(float x)
{
    return v_ldexp_f32(v_rsq_f32(v_ldexp_f32(x, lift(x))), lift(x) / 2);
}

float __rh_fast_loose_sqrt_f32(float x)
{
    return v_ldexp_f32(v_sqrt_f32(v_ldexp_f32(x, lift(x))), -lift(x) / 2);
}

float __rh_fast_loose_divide_f32(float x, float y)
{
    return v_ldexp_f32(v_frexp_mant_f32(x) * v_rcp_f32(v_frexp_mant_f32(y)), v_frexp_exp_f32(x) - v_frexp_exp_f32(y));
}

#define NATIVE(name, expression)                                                                                       \
    float __ocml_native_##name##_f32(float x)                                                                          \
    {                                                                                                                  \
        return expression;                                                                                             \
    }
NATIVE(sin, v_sin_f32(x * 0x1.45f306p-3f))
NATIVE(cos, v_cos_f32(x * 0x1.45f306p-3f))
NATIVE(exp, v_exp_f32(x * 0x1.715476p+0f))
NATIVE(exp10, v_exp_f32(x * 0x1.a934f0p+1f))
NATIVE(log2, __ocml_log2_f32(x))
NATIVE(log, __ocml_log2_f32(x) * 0x1.62e430p-1f)
NATIVE(log10, __ocml_log2_f32(x) * 0x1.344136p-2f)
