/* AMD's conversions that pack several numbers into a word, and those of eight-bit floats. */
#include "devlib/amd/amd.h"

_Float16 __ocml_cvtrtz_f16_f32(float x);

half2 __rh_amdgcn_cvt_pkrtz(float low, float high)
{
    return (half2){__ocml_cvtrtz_f16_f32(low), __ocml_cvtrtz_f16_f32(high)};
}

RH_INLINE int32_t nearest_within(float x, float least, float most)
{
    return __builtin_isnan(x) ? 0 : (int32_t)RINT(MIN(MAX(x, least), most));
}

short2 __rh_amdgcn_cvt_pknorm_i16(float low, float high)
{
    return (short2){nearest_within(low * 32767, -32767, 32767), nearest_within(high * 32767, -32767, 32767)};
}

ushort2 __rh_amdgcn_cvt_pknorm_u16(float low, float high)
{
    return (ushort2){nearest_within(low * 65535, 0, 65535), nearest_within(high * 65535, 0, 65535)};
}

short2 __rh_amdgcn_cvt_pk_i16(int32_t low, int32_t high)
{
    return (short2){clamp_int(low, INT16_MIN, INT16_MAX), clamp_int(high, INT16_MIN, INT16_MAX)};
}

ushort2 __rh_amdgcn_cvt_pk_u16(uint32_t low, uint32_t high)
{
    return (ushort2){MIN(low, 0xffffu), MIN(high, 0xffffu)};
}

RH_INLINE uint32_t with_byte(uint32_t word, uint32_t place, uint32_t byte)
{
    uint32_t shift = 8 * (place & 3);
    return (word & ~(0xffu << shift)) | byte << shift;
}

uint32_t __rh_amdgcn_cvt_pk_u8_f32(float x, uint32_t place, uint32_t old)
{
    return with_byte(old, place, nearest_within(x, 0, 255));
}

float __rh_amdgcn_cvt_off_f32_i4(uint32_t x)
{
    return (float)((int32_t)(x << 28) >> 28) / 16;
}

RH_INLINE uint16_t pack_shifted(int32_t low, int32_t high, uint32_t count, int32_t least)
{
    return (clamp_int(low >> (count & 31), least, least + 255) & 0xff) |
           (clamp_int(high >> (count & 31), least, least + 255) & 0xff) << 8;
}

uint16_t __rh_amdgcn_ashr_pk_i8_i32(int32_t low, int32_t high, uint32_t count)
{
    return pack_shifted(low, high, count, INT8_MIN);
}

uint16_t __rh_amdgcn_ashr_pk_u8_i32(int32_t low, int32_t high, uint32_t count)
{
    return pack_shifted(low, high, count, 0);
}

uint32_t __ockl_pack_u32(float4 x)
{
    return nearest_within(x.x, 0, 255) | nearest_within(x.y, 0, 255) << 8 | nearest_within(x.z, 0, 255) << 16 |
           (uint32_t)nearest_within(x.w, 0, 255) << 24;
}

#define UNPACK(place)                                                                                                  \
    float __ockl_unpack##place##_f32(uint32_t x)                                                                       \
    {                                                                                                                  \
        return (float)(x >> 8 * (place) & 0xff);                                                                       \
    }
UNPACK(0)
UNPACK(1)
UNPACK(2)
UNPACK(3)

/* Eight-bit floats have three bits of fraction (fp8) or two (bf8). In the FNUZ forms the bias is one more, and the
 * code of -0 is the only one that is no finite number. */

RH_INLINE int32_t bias_of(uint32_t fraction_bits, bool is_fnuz)
{
    return (fraction_bits == 3 ? 7 : 15) + is_fnuz;
}

RH_INLINE uint32_t largest_of(uint32_t fraction_bits, bool is_fnuz)
{
    return is_fnuz ? 0x7f : fraction_bits == 3 ? 0x7e : 0x7b;
}

RH_INLINE float decode(uint32_t code, uint32_t fraction_bits, bool is_fnuz)
{
    uint32_t size = code & 0x7f, sign = (code & 0x80) << 24;
    int32_t bias = bias_of(fraction_bits, is_fnuz);
    float normal = float_of_bits((size << (23 - fraction_bits)) + ((uint32_t)(127 - bias) << 23));
    float small = (float)(int32_t)size * float_power_of_two(1 - bias - (int32_t)fraction_bits);
    float x = size >> fraction_bits ? normal : small;
    x = size > largest_of(fraction_bits, is_fnuz) ? size == 0x7c ? INF : NOT_A_NUMBER : x;
    x = is_fnuz && sign && !size ? NOT_A_NUMBER : x;
    return float_of_bits(bits_of_float(x) | sign);
}

/* Rounds to nearest, or adds the top bits of `noise` below the last place and truncates. Nothing saturates. */
RH_INLINE uint32_t encode(float x, uint32_t fraction_bits, bool is_fnuz, bool is_stochastic, uint32_t noise)
{
    uint32_t bits = bits_of_float(ABS(x)), sign = bits_of_float(x) >> 24 & 0x80, dropped = 23 - fraction_bits;
    int32_t above = (int32_t)(bits >> 23) - (128 - bias_of(fraction_bits, is_fnuz));
    uint32_t significand = (bits & 0x7fffff) | 0x800000, lost = clamp_int(-above, 0, 31);
    uint32_t aligned = (significand >> lost) + ((uint32_t)MAX(above, 0) << 23);
    uint32_t breaks_tie = (aligned >> dropped & 1) | (significand >> lost << lost != significand);
    uint32_t size =
        (aligned + (is_stochastic ? noise >> (32 - dropped) : (1u << (dropped - 1)) - 1 + breaks_tie)) >> dropped;
    size = MIN(size, largest_of(fraction_bits, is_fnuz) + 1);
    if (is_fnuz)
        return size ? sign | size : 0;
    return sign | (__builtin_isnan(x) ? 0x7f : size);
}

#define EIGHT_BITS(name, fraction_bits)                                                                                \
    float __rh_amdgcn_cvt_f32_##name(uint32_t word, uint32_t place, bool is_fnuz)                                      \
    {                                                                                                                  \
        return decode(word >> 8 * (place & 3), fraction_bits, is_fnuz);                                                \
    }                                                                                                                  \
    float2 __rh_amdgcn_cvt_pk_f32_##name(uint32_t word, bool is_high, bool is_fnuz)                                    \
    {                                                                                                                  \
        return (float2){__rh_amdgcn_cvt_f32_##name(word, 2 * is_high, is_fnuz),                                        \
                        __rh_amdgcn_cvt_f32_##name(word, 2 * is_high + 1, is_fnuz)};                                   \
    }                                                                                                                  \
    uint32_t __rh_amdgcn_cvt_pk_##name##_f32(float low, float high, uint32_t old, bool is_high, bool is_fnuz)          \
    {                                                                                                                  \
        old = with_byte(old, 2 * is_high, encode(low, fraction_bits, is_fnuz, false, 0));                              \
        return with_byte(old, 2 * is_high + 1, encode(high, fraction_bits, is_fnuz, false, 0));                        \
    }                                                                                                                  \
    uint32_t __rh_amdgcn_cvt_sr_##name##_f32(float x, uint32_t noise, uint32_t old, uint32_t place, bool is_fnuz)      \
    {                                                                                                                  \
        return with_byte(old, place, encode(x, fraction_bits, is_fnuz, true, noise));                                  \
    }
EIGHT_BITS(fp8, 3)
EIGHT_BITS(bf8, 2)

/* No chip with the FNUZ forms has these. */
#define TERM(A, B, place, sum)                                                                                         \
    FMA(__rh_amdgcn_cvt_f32_##A(a, place, false), __rh_amdgcn_cvt_f32_##B(b, place, false), sum)
#define DOT(A, B)                                                                                                      \
    float __rh_amdgcn_dot4_f32_##A##_##B(uint32_t a, uint32_t b, float sum)                                            \
    {                                                                                                                  \
        return TERM(A, B, 3, TERM(A, B, 2, TERM(A, B, 1, TERM(A, B, 0, sum))));                                        \
    }
DOT(fp8, fp8)
DOT(fp8, bf8)
DOT(bf8, fp8)
DOT(bf8, bf8)

#define OF_WORDS(direction)                                                                                            \
    float __ocml_cvt##direction##_f32_f64(double x);                                                                   \
    float __ocml_cvt##direction##_f32_s32(int32_t x)                                                                   \
    {                                                                                                                  \
        return __ocml_cvt##direction##_f32_f64(x);                                                                     \
    }                                                                                                                  \
    float __ocml_cvt##direction##_f32_u32(uint32_t x)                                                                  \
    {                                                                                                                  \
        return __ocml_cvt##direction##_f32_f64(x);                                                                     \
    }
OF_WORDS(rtn)
OF_WORDS(rtp)
OF_WORDS(rtz)
