/* Conversions between number formats, for the host and the device. */
#ifndef ROSEHIP_DETAIL_CONVERT_H
#define ROSEHIP_DETAIL_CONVERT_H

#include <hip/detail/native.h>

namespace __rosehip
{
/* Toward zero, stopping at the integer's limits, and 0 for a NaN: what GPUs do where C leaves it undefined. */
template <class Integer, class Real> __ROSEHIP_HD Integer saturate(Real x)
{
    constexpr bool is_signed = Integer(-1) < Integer(1);
    constexpr Integer largest = Integer(~0ull >> (64 - 8 * sizeof(Integer) + is_signed)), least = Integer(~largest);
    /* CUDA gives the top bit alone where either type has 64 bits. */
    constexpr Integer nan =
        __ROSEHIP_HIP_OR_CUDA(0, Integer(sizeof(Integer) == 8 || sizeof x == 8) << (8 * sizeof(Integer) - 1));
    return x >= Real(largest) ? largest : x > Real(least) ? Integer(x) : x <= 0 ? least : nan;
}

template <class Real> struct format;
template <> struct format<float> {
    typedef unsigned bits;
    enum { fraction = 23, bias = 127 };
};
template <> struct format<double> {
    typedef unsigned long long bits;
    enum { fraction = 52, bias = 1023 };
};

template <class Real> __ROSEHIP_HD unsigned sign_of(Real x)
{
    return unsigned(bit_cast<typename format<Real>::bits>(x) >> (8 * sizeof x - 1));
}

/* From the bits, which -ffast-math does not assume away. */
template <class Real> __ROSEHIP_HD bool is_nan(Real x)
{
    typedef typename format<Real>::bits bits;
    return bits(bit_cast<bits>(x) << 1) > bits(2 * format<Real>::bias + 1) << (format<Real>::fraction + 1);
}

/* The bits of |x| in a narrower format, rounded to nearest even. Overflow and NaN give more than the format holds. */
template <int Fraction, int Bias, class Real> __ROSEHIP_HD unsigned encode(Real x)
{
    typedef typename format<Real>::bits bits;
    constexpr int fraction = format<Real>::fraction, dropped = fraction - Fraction;
    constexpr bits offset = format<Real>::bias - Bias;
    bits magnitude = bits(bit_cast<bits>(x) << 1) >> 1;
    /* Adding a number whose last place is the smallest denormal does the rounding of a denormal. */
    constexpr bits rounder = (offset + 1 + dropped) << fraction;
    bits denormal = bit_cast<bits>(Real(bit_cast<Real>(magnitude) + bit_cast<Real>(rounder))) - rounder;
    bits normal = (magnitude + (bits(1) << (dropped - 1)) - 1 + (magnitude >> dropped & 1)) >> dropped;
    return unsigned(magnitude < (offset + 1) << fraction ? denormal : normal - (offset << Fraction));
}

/* The inverse, for a finite magnitude. */
template <int Fraction, int Bias> __ROSEHIP_HD float decode(unsigned magnitude, unsigned sign)
{
    float denormal = float(int(magnitude)) * bit_cast<float>((128 - Bias - Fraction) << 23);
    unsigned normal = (magnitude << (23 - Fraction)) + ((127 - Bias) << 23);
    return bit_cast<float>((magnitude >> Fraction ? normal : bit_cast<unsigned>(denormal)) | sign << 31);
}

/* An IEEE-like format of 16 bits. */
template <int Fraction, int Bias, class Real> __ROSEHIP_HD unsigned short encode16(Real x)
{
    constexpr unsigned infinity = (2 * Bias + 1) << Fraction, nan = infinity | 1 << (Fraction - 1);
    unsigned magnitude = encode<Fraction, Bias>(x);
    return (unsigned short)(sign_of(x) << 15 | (is_nan(x) ? nan : magnitude < infinity ? magnitude : infinity));
}

template <int Fraction, int Bias, unsigned Native> __ROSEHIP_HD unsigned short narrow_double(double x)
{
    return __ROSEHIP_NATIVE(unsigned short, Native + __RH_NARROW_DOUBLE, x, bit_cast<unsigned long long>(x) >> 32, 0,
                            encode16<Fraction, Bias>(x));
}

struct half_format {
    enum { infinity = 0x7c00 };
    static constexpr unsigned native = 0; /* to add to an operation on pairs */
    /* A type that integers pass through on their way to this format. */
    typedef float exact;
    typedef bool is_infinite; /* the result of __hisinf */
    static __ROSEHIP_HD unsigned short narrow(double x) { return narrow_double<10, 15, native>(x); }
#ifdef __HIP_DEVICE_COMPILE__
    static __ROSEHIP_HD unsigned short narrow(float x) { return __builtin_bit_cast(unsigned short, (_Float16)x); }
    static __ROSEHIP_HD float widen(unsigned short x) { return __builtin_bit_cast(_Float16, x); }
    static __ROSEHIP_HD unsigned short fma(unsigned short a, unsigned short b, unsigned short c)
    {
        return narrow((float)__builtin_fmaf16((_Float16)widen(a), (_Float16)widen(b), (_Float16)widen(c)));
    }
#else
    /* A host without F16C would call a support library that it may not have. */
    static __ROSEHIP_HD unsigned short narrow(float x) { return encode16<10, 15>(x); }
    static __ROSEHIP_HD float widen(unsigned short x)
    {
        unsigned magnitude = x & 0x7fffu, sign = x >> 15u;
        return magnitude < infinity ? decode<10, 15>(magnitude, sign)
                                    : bit_cast<float>(sign << 31 | 0x7f800000 | magnitude << 13);
    }
    static __ROSEHIP_HD unsigned short fma(unsigned short a, unsigned short b, unsigned short c)
    {
        return narrow((double)widen(a) * widen(b) + widen(c));
    }
#endif
};

struct bfloat16_format {
    enum { infinity = 0x7f80 };
    static constexpr unsigned native = __RH_BFLOAT;
    typedef double exact;
    typedef int is_infinite;
    static __ROSEHIP_HD unsigned short narrow(double x) { return narrow_double<7, 127, native>(x); }
    static __ROSEHIP_HD unsigned short narrow(float x)
    {
        unsigned bits = bit_cast<unsigned>(x);
        return __ROSEHIP_NATIVE(unsigned short, native + __RH_PAIR_OF_FLOATS, x, 0, 0,
                                is_nan(x) ? bits >> 16 | 0x40 : (bits + 0x7fff + (bits >> 16 & 1)) >> 16);
    }
    static __ROSEHIP_HD float widen(unsigned short x) { return bit_cast<float>((unsigned)x << 16); }
    static __ROSEHIP_HD unsigned short fma(unsigned short a, unsigned short b, unsigned short c)
    {
        return narrow(__builtin_fmaf(widen(a), widen(b), widen(c)));
    }
};

enum class rounding { rn, rd, ru, rz };

template <class Format, class Real> __ROSEHIP_HD unsigned short narrow(Real x, rounding mode)
{
    unsigned short nearest = Format::narrow(x);
    Real rounded = Format::widen(nearest);
    bool is_negative = nearest >> 15, grows = mode == (is_negative ? rounding::rd : rounding::ru);
    bool fell_short = is_negative ? x < rounded : x > rounded, overshot = is_negative ? x > rounded : x < rounded;
    return mode == rounding::rn ? nearest : (unsigned short)(grows ? nearest + fell_short : nearest - overshot);
}

__ROSEHIP_HD float whole(float x, rounding mode)
{
    return mode == rounding::rn   ? __builtin_rintf(x)
           : mode == rounding::rd ? __builtin_floorf(x)
           : mode == rounding::ru ? __builtin_ceilf(x)
                                  : x;
}

__ROSEHIP_HD double whole(double x, rounding mode)
{
    return mode == rounding::rn   ? __builtin_rint(x)
           : mode == rounding::rd ? __builtin_floor(x)
           : mode == rounding::ru ? __builtin_ceil(x)
                                  : x;
}

template <class Integer, class Real> __ROSEHIP_HD Integer to_integer(Real x, rounding mode)
{
    return __ROSEHIP_NATIVE(Integer,
                            sizeof(Real) != 4 || sizeof(Integer) != 4 ? __RH_NOT_NATIVE
                            : Integer(-1) < Integer(1)                ? __RH_FLOAT_TO_INT
                                                                      : __RH_FLOAT_TO_UNSIGNED,
                            x, mode, 0, saturate<Integer>(whole(x, mode)));
}
} // namespace __rosehip

#endif
