/* Rounding to the formats that are narrower than a float. */
#include "devlib/ptx/ptx.h"

_Float16 __ocml_cvtrtn_f16_f32(float x), __ocml_cvtrtp_f16_f32(float x), __ocml_cvtrtz_f16_f32(float x);
float __ocml_cvtrtz_f32_f64(double x);
float __ocml_fma_rtn_f32(float a, float b, float c), __ocml_fma_rtp_f32(float a, float b, float c);

enum { NAN_16 = 0x7fff };

uint16_t __rh_ptx_to_f16(float x, enum rounding rounding)
{
    _Float16 half = rounding == NEAREST ? (_Float16)x
                    : rounding == DOWN  ? __ocml_cvtrtn_f16_f32(x)
                    : rounding == UP    ? __ocml_cvtrtp_f16_f32(x)
                                        : __ocml_cvtrtz_f16_f32(x);
    return __builtin_isnan(x) ? NAN_16 : __builtin_bit_cast(uint16_t, half);
}

/* The bits of a float, without the last few. */
RH_INLINE uint32_t drop_bits(float x, int count, enum rounding rounding, bool ties_away)
{
    uint32_t bits = bits_of_float(x), rest = (1u << count) - 1;
    uint32_t to_nearest = rest / 2 + (ties_away || bits >> count & 1);
    uint32_t added = rounding == NEAREST ? to_nearest : rounding == (bits >> 31 ? DOWN : UP) ? rest : 0;
    return (__builtin_isnan(x) ? INT32_MAX : bits + added) >> count;
}

uint16_t __rh_ptx_to_bf16(float x, enum rounding rounding)
{
    return drop_bits(x, 16, rounding, false);
}

uint32_t __rh_ptx_to_tf32(float x, enum rounding rounding, bool ties_away)
{
    return drop_bits(x, 13, rounding, ties_away) << 13;
}

/* These two round an inexact result to the neighbour whose last bit is set. Rounding that again, to a format with two
 * bits fewer at least, is as good as rounding once (Boldo and Melquiond). */
float __rh_ptx_narrow_to_odd(double x)
{
    float inner = __ocml_cvtrtz_f32_f64(x);
    return float_of_bits(bits_of_float(inner) | (inner != x));
}

float __rh_ptx_fma_to_odd(float a, float b, float c)
{
    float below = __ocml_fma_rtn_f32(a, b, c), above = __ocml_fma_rtp_f32(a, b, c);
    return bits_of_float(below) & 1 ? below : above;
}
