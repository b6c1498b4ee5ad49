/* Plain statements of what several of AMD's instructions compute. */
#ifndef RH_TESTS_LANGUAGE_BUILTINS_REFERENCE_H
#define RH_TESTS_LANGUAGE_BUILTINS_REFERENCE_H

#include <algorithm>

#include "agree.h"

inline long long field(u64 word, int index, int bits, bool is_signed = false)
{
    long long value = word >> index * bits & ((1ull << bits) - 1);
    return is_signed && value >> (bits - 1) ? value - (1ll << bits) : value;
}

inline long long dot(const thread &t, int bits, bool a_is_signed, bool b_is_signed, bool sum_is_signed, bool clamps)
{
    long long sum = field(t.c, 0, 32, sum_is_signed), least = sum_is_signed ? INT_MIN : 0;
    for (int i = 0; i < 32 / bits; i++)
        sum += field(t.a, i, bits, a_is_signed) * field(t.b, i, bits, b_is_signed);
    return clamps ? std::clamp(sum, least, least + UINT_MAX) : sum;
}

struct format {
    int exponent_bits, fraction_bits, bias;
    unsigned largest; /* finite code */
};
constexpr format HALF = {5, 10, 15, 0x7bff}, BFLOAT = {8, 7, 127, 0x7f7f};
constexpr format E4M3 = {4, 3, 7, 0x7e}, E5M2 = {5, 2, 15, 0x7b}, E4M3_FNUZ = {4, 3, 8, 0x7f},
                 E5M2_FNUZ = {5, 2, 16, 0x7f};

/* As if every code were finite. */
inline double size_of(format f, unsigned code)
{
    int exponent = code >> f.fraction_bits, one = 1 << f.fraction_bits;
    return std::ldexp(code % one + (exponent ? one : 0), std::max(exponent, 1) - f.bias - f.fraction_bits);
}

inline double decode(format f, unsigned code)
{
    unsigned sign = 1u << (f.exponent_bits + f.fraction_bits), size = code % sign;
    if (f.largest == 0x7f && code % 256 == 0x80)
        return NAN;
    double value = size <= f.largest ? size_of(f, size) : size % (1 << f.fraction_bits) ? NAN : INFINITY;
    return code & sign ? -value : value;
}

/* Rounds to nearest even; or with `push`, adds that much of the last place and truncates. */
inline double rounded(format f, double x, double push = -1)
{
    if (std::isnan(x))
        return x;
    double unit = std::ldexp(1, std::clamp(std::ilogb(x), 1 - f.bias, 200) - f.fraction_bits);
    double size = unit * (push < 0 ? std::nearbyint(std::fabs(x) / unit) : std::floor(std::fabs(x) / unit + push));
    if (size > size_of(f, f.largest))
        size = decode(f, f.largest + 1);
    return f.largest == 0x7f && size == 0 ? 0 : std::copysign(size, x);
}

/* Pairs of small whole numbers, whose products and sums are exact in any order. */
__host__ __device__ inline float small(unsigned word, int index)
{
    return (float)(word >> 8 * index & 15) - 7;
}

__device__ inline vec<_Float16, 2> halves(unsigned word)
{
    return {(_Float16)small(word, 0), (_Float16)small(word, 1)};
}

__device__ inline vec<short, 2> bfloats(unsigned word)
{
    return {(short)(as<unsigned>(small(word, 0)) >> 16), (short)(as<unsigned>(small(word, 1)) >> 16)};
}

inline float small_dot(const thread &t)
{
    return small(t.a, 0) * small(t.b, 0) + small(t.a, 1) * small(t.b, 1) + small(t.c, 0);
}

/* The conversions of a chip's eight-bit floats. Those to them are read back by those from them, which all codes test.
 */
#define EIGHT_BIT_AGREEMENTS(name, F)                                                                                  \
    AGREE(__builtin_amdgcn_cvt_f32_##name(t.a, 0), decode(F, t.a));                                                    \
    AGREE(__builtin_amdgcn_cvt_f32_##name(t.a, 3), decode(F, t.a >> 24));                                              \
    AGREE(__builtin_amdgcn_cvt_pk_f32_##name(t.b, true)[0], decode(F, t.b >> 16));                                     \
    AGREE(__builtin_amdgcn_cvt_pk_f32_##name(t.b, false)[1], decode(F, t.b >> 8));                                     \
    AGREE(__builtin_amdgcn_cvt_f32_##name(__builtin_amdgcn_cvt_pk_##name##_f32(t.x, t.y, t.a, false), 0),              \
          rounded(F, t.x));                                                                                            \
    AGREE(__builtin_amdgcn_cvt_f32_##name(__builtin_amdgcn_cvt_pk_##name##_f32(t.x, t.y, t.a, true), 3),               \
          rounded(F, t.y));                                                                                            \
    AGREE((short)__builtin_amdgcn_cvt_pk_##name##_f32(t.x, t.y, t.a, true), t.a);                                      \
    AGREE(__builtin_amdgcn_cvt_f32_##name(__builtin_amdgcn_cvt_sr_##name##_f32(t.z, t.b << 20, t.a, 2), 2),            \
          rounded(F, t.z, t.b % 4096 / 4096.0));                                                                       \
    AGREE(__builtin_amdgcn_cvt_sr_##name##_f32(t.z, t.b, t.a, 2) & 0xff00ffff, t.a & 0xff00ffff)

#endif
