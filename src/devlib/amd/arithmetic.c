/* AMD's builtins on floating point. Where the chip approximates, these are at least about as close. */
#include "devlib/amd/amd.h"

float __ocml_native_sin_f32(float x);
float __ocml_frexp_f32(float x, RH_PRIVATE int32_t *exponent);
double __ocml_frexp_f64(double x, RH_PRIVATE int32_t *exponent);

#define UNARY(T, name, expression)                                                                                     \
    T __rh_amdgcn_##name(T x)                                                                                          \
    {                                                                                                                  \
        return expression;                                                                                             \
    }

/* The angle is in turns, within [-1/4, 1/4]. */
RH_INLINE float sine(float turns)
{
    return __ocml_native_sin_f32(turns * 0x1.921fb6p+2f);
}

float __rh_amdgcn_sin_f32(float x)
{
    float r = x - RINT(x);
    return sine(ABS(r) > 0.25f ? COPYSIGN(0.5f, r) - r : r);
}

UNARY(float, cos_f32, sine(0.25f - ABS(x - RINT(x))))
UNARY(float, log_f32, __ocml_log2_f32(x))
UNARY(_Float16, sin_f16, (_Float16)__rh_amdgcn_sin_f32(x))
UNARY(_Float16, cos_f16, (_Float16)__rh_amdgcn_cos_f32(x))
UNARY(_Float16, log_f16, (_Float16)__rh_amdgcn_log_f32(x))
UNARY(_Float16, exp2_f16, (_Float16)__rh_amdgcn_exp2_f32(x))

/* The classes' bits: two kinds of NaN, and then from minus infinity through normal, denormal and zero to plus. */
#define CLASS(T, suffix, Bits, fraction_bits)                                                                          \
    bool __rh_amdgcn_class_##suffix(T x, uint32_t classes)                                                             \
    {                                                                                                                  \
        Bits bits = __builtin_bit_cast(Bits, x), size = (Bits)(bits << 1) >> 1, normal = (Bits)1 << (fraction_bits);   \
        Bits infinity = __builtin_bit_cast(Bits, (T)INF);                                                              \
        uint32_t rank = (size != 0) + (size >= normal) + (size == infinity);                                           \
        return classes >> (size > infinity ? size >= infinity + normal / 2 : bits != size ? 5 - rank : 6 + rank) & 1;  \
    }
CLASS(_Float16, f16, uint16_t, 10)
CLASS(float, f32, uint32_t, 23)
CLASS(double, f64, uint64_t, 52)

/* `Wide` is what a T is computed in, and `below_one` the largest T that is. */
#define OF_EACH_TYPE(T, suffix, Wide, wide, Exponent, exponent_suffix, below_one)                                      \
    UNARY(T, rcp_##suffix, (T)(1 / (Wide)x))                                                                           \
    UNARY(T, sqrt_##suffix, (T)SQRT((Wide)x))                                                                          \
    UNARY(T, rsq_##suffix, (T)__ocml_rsqrt_##wide(x))                                                                  \
    T __rh_amdgcn_fract_##suffix(T x)                                                                                  \
    {                                                                                                                  \
        Wide fraction = x - __builtin_elementwise_floor((Wide)x);                                                      \
        return (T)AT_MOST(fraction, below_one);                                                                        \
    }                                                                                                                  \
    T __rh_amdgcn_frexp_mant_##suffix(T x)                                                                             \
    {                                                                                                                  \
        int32_t exponent;                                                                                              \
        return (T)__ocml_frexp_##wide(x, (RH_PRIVATE int32_t *)&exponent);                                             \
    }                                                                                                                  \
    Exponent __rh_amdgcn_frexp_exp_##exponent_suffix##_##suffix(T x)                                                   \
    {                                                                                                                  \
        int32_t exponent;                                                                                              \
        __ocml_frexp_##wide(x, (RH_PRIVATE int32_t *)&exponent);                                                       \
        return (Exponent)exponent;                                                                                     \
    }                                                                                                                  \
    T __rh_amdgcn_fmed3_##suffix(T a, T b, T c)                                                                        \
    {                                                                                                                  \
        Wide least = MIN((Wide)a, (Wide)b), median = MAX(least, MIN(MAX((Wide)a, (Wide)b), (Wide)c));                  \
        return (T)(__builtin_isunordered(a, b) | __builtin_isnan(c) ? MIN(least, (Wide)c) : median);                   \
    }                                                                                                                  \
    T __rh_amdgcn_div_fixup_##suffix(T quotient, T divisor, T dividend)                                                \
    {                                                                                                                  \
        T exact = (T)((Wide)dividend / divisor);                                                                       \
        bool is_ordinary = (exact != 0) & (divisor != 0) & __builtin_isfinite(dividend) & !__builtin_isnan(divisor);   \
        return is_ordinary ? COPYSIGN(quotient, exact) : exact;                                                        \
    }
OF_EACH_TYPE(_Float16, f16, float, f32, int16_t, i16, 0x1.ffcp-1f)
OF_EACH_TYPE(float, f32, float, f32, int32_t, i32, 0x1.fffffep-1f)
OF_EACH_TYPE(double, f64, double, f64, int32_t, i32, 0x1.fffffffffffffp-1)

#define CLAMPED_ROOT(T, suffix, largest)                                                                               \
    T __rh_amdgcn_rsq_clamp_##suffix(T x)                                                                              \
    {                                                                                                                  \
        T root = __rh_amdgcn_rsq_##suffix(x);                                                                          \
        return __builtin_isinf(root) ? COPYSIGN(largest, root) : root;                                                 \
    }
CLAMPED_ROOT(float, f32, __FLT_MAX__)
CLAMPED_ROOT(double, f64, __DBL_MAX__)

/* A direction's face of a cube, its two coordinates there, and twice its longest component. */
#define CUBE(name, if_x, if_y, if_z)                                                                                   \
    float __rh_amdgcn_cube##name(float x, float y, float z)                                                            \
    {                                                                                                                  \
        return ABS(z) >= ABS(x) && ABS(z) >= ABS(y) ? (if_z) : ABS(y) >= ABS(x) ? (if_y) : (if_x);                     \
    }
CUBE(id, x < 0, 2 + (y < 0), 4 + (z < 0))
CUBE(sc, x < 0 ? z : -z, x, z < 0 ? -x : x)
CUBE(tc, -y, y < 0 ? -z : z, -y)
CUBE(ma, 2 * x, 2 * y, 2 * z)

float __ocml_native_exp2_f32(float x)
{
    return __rh_amdgcn_exp2_f32(x);
}

float __ocml_native_recip_f32(float x)
{
    return __rh_amdgcn_rcp_f32(x);
}

float __ocml_native_rsqrt_f32(float x)
{
    return __rh_amdgcn_rsq_f32(x);
}
