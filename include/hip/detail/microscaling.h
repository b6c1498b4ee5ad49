/* What the four- and six-bit floats have in common. They are the Open Compute Project's microscaling formats, which
 * have no infinity and no NaN. */
#ifndef ROSEHIP_DETAIL_MICROSCALING_H
#define ROSEHIP_DETAIL_MICROSCALING_H

#include <hip/hip_fp8.h>

enum hipRoundMode { hipRoundNearest, hipRoundZero, hipRoundPosInf, hipRoundMinInf };

#ifdef __cplusplus
namespace __rosehip
{
template <int Exponent, int Fraction> struct microscaling {
    enum { bias = (1 << (Exponent - 1)) - 1, sign_place = Exponent + Fraction, largest = (1 << sign_place) - 1 };

    static __ROSEHIP_HD float widen(unsigned bits)
    {
        return decode<Fraction, bias>(bits & largest, bits >> sign_place & 1);
    }

    /* What is too large gives the largest number of its sign, and a NaN the largest positive one. */
    template <class Real> static __ROSEHIP_HD unsigned narrow(Real x, hipRoundMode mode)
    {
        typedef typename format<Real>::bits bits;
        unsigned sign = sign_of(x), magnitude = encode<Fraction, bias>(x);
        if (is_nan(x))
            return largest;
        magnitude = magnitude < largest ? magnitude : unsigned(largest);
        /* Compared as bits, so that a denormal counts where arithmetic flushes it. */
        bits exact = bits(bit_cast<bits>(x) << 1) >> 1, nearest = bit_cast<bits>(Real(widen(magnitude)));
        if (mode == (sign ? hipRoundMinInf : hipRoundPosInf))
            magnitude += exact > nearest && magnitude < largest;
        else if (mode != hipRoundNearest)
            magnitude -= exact < nearest;
        return sign << sign_place | magnitude;
    }
};
} // namespace __rosehip

/* The conversions of __hip_fpN_*, which need __rosehip::to_fpN and from_fpN. Neighbours lie `step` bits apart. */
#define __ROSEHIP_TO_MICRO(fp, step, one, two, One, Two, value, values)                                                \
    __ROSEHIP_HD __hip_##fp##_storage_t __hip_cvt_##one##_to_##fp(One x, __hip_##fp##_interpretation_t kind,           \
                                                                  hipRoundMode mode)                                   \
    {                                                                                                                  \
        return (__hip_##fp##_storage_t)__rosehip::to_##fp(value(x), kind, mode);                                       \
    }                                                                                                                  \
    __ROSEHIP_HD __hip_##fp##x2_storage_t __hip_cvt_##two##_to_##fp##x2(Two x, __hip_##fp##_interpretation_t kind,     \
                                                                        hipRoundMode mode)                             \
    {                                                                                                                  \
        return (__hip_##fp##x2_storage_t)(__rosehip::to_##fp(values(x).x, kind, mode) |                                \
                                          __rosehip::to_##fp(values(x).y, kind, mode) << (step));                      \
    }
#define __ROSEHIP_MICRO_CONVERSIONS(fp, step)                                                                          \
    __ROSEHIP_TO_MICRO(fp, step, float, float2, float, float2, , )                                                     \
    __ROSEHIP_TO_MICRO(fp, step, double, double2, double, double2, , )                                                 \
    __ROSEHIP_TO_MICRO(fp, step, halfraw, halfraw2, __half_raw, __half2_raw, __half2float, __half22float2)             \
    __ROSEHIP_TO_MICRO(fp, step, bfloat16raw, bfloat16raw2, __hip_bfloat16_raw, __hip_bfloat162_raw, __bfloat162float, \
                       __bfloat1622float2)                                                                             \
    __ROSEHIP_HD __half_raw __hip_cvt_##fp##_to_halfraw(__hip_##fp##_storage_t x, __hip_##fp##_interpretation_t kind)  \
    {                                                                                                                  \
        return __float2half(__rosehip::from_##fp(x, kind));                                                            \
    }                                                                                                                  \
    __ROSEHIP_HD __half2_raw __hip_cvt_##fp##x2_to_halfraw2(__hip_##fp##x2_storage_t x,                                \
                                                            __hip_##fp##_interpretation_t kind)                        \
    {                                                                                                                  \
        return __floats2half2_rn(__rosehip::from_##fp(x, kind), __rosehip::from_##fp(unsigned(x) >> (step), kind));    \
    }

/* The types for one number, two and four. FROM and TO either keep or drop the constructors and the conversions. */
#define __ROSEHIP_MICRO_TYPES(fp, name, kind, step, FROM, TO)                                                          \
    struct __hip_##fp##_##name {                                                                                       \
        __hip_##fp##_storage_t __x;                                                                                    \
        __hip_##fp##_##name() = default;                                                                               \
        FROM(__ROSEHIP_MICRO_FROM(__hip_##fp##_##name, double, double_to_##fp, kind))                                  \
        FROM(__ROSEHIP_MICRO_FROM(__hip_##fp##_##name, __half, halfraw_to_##fp, kind))                                 \
        FROM(__ROSEHIP_MICRO_FROM(__hip_##fp##_##name, __hip_bfloat16, bfloat16raw_to_##fp, kind))                     \
        FROM(template <class T, __rosehip::enable_if<!__is_class(T)> = 0, __rosehip::if_converts<float, T> = 0>        \
             __ROSEHIP_MICRO_FROM(__hip_##fp##_##name, T, float_to_##fp, kind))                                        \
        TO(__ROSEHIP_MICRO_TO(float, __rosehip::from_##fp(__x, kind)))                                                 \
        TO(__ROSEHIP_MICRO_TO(double, operator float()))                                                               \
        TO(__ROSEHIP_MICRO_TO(__half_raw, __float2half(operator float())))                                             \
        TO(__ROSEHIP_MICRO_TO(__hip_bfloat16_raw, __float2bfloat16(operator float())))                                 \
    };                                                                                                                 \
    struct __hip_##fp##x2_##name {                                                                                     \
        __hip_##fp##x2_storage_t __x;                                                                                  \
        __hip_##fp##x2_##name() = default;                                                                             \
        FROM(__ROSEHIP_MICRO_FROM(__hip_##fp##x2_##name, float2, float2_to_##fp##x2, kind))                            \
        FROM(__ROSEHIP_MICRO_FROM(__hip_##fp##x2_##name, double2, double2_to_##fp##x2, kind))                          \
        FROM(__ROSEHIP_MICRO_FROM(__hip_##fp##x2_##name, __half2, halfraw2_to_##fp##x2, kind))                         \
        FROM(__ROSEHIP_MICRO_FROM(__hip_##fp##x2_##name, __hip_bfloat162, bfloat16raw2_to_##fp##x2, kind))             \
        TO(__ROSEHIP_MICRO_TO(float2, float2(__ROSEHIP_MICRO_AT(fp, kind, 0), __ROSEHIP_MICRO_AT(fp, kind, step))))    \
        TO(__ROSEHIP_MICRO_TO(double2, double2(operator float2())))                                                    \
        TO(__ROSEHIP_MICRO_TO(__half2_raw, __float22half2_rn(operator float2())))                                      \
        TO(__ROSEHIP_MICRO_TO(__hip_bfloat162_raw, __float22bfloat162_rn(operator float2())))                          \
    };                                                                                                                 \
    struct __hip_##fp##x4_##name {                                                                                     \
        __hip_##fp##x4_storage_t __x;                                                                                  \
        __hip_##fp##x4_##name() = default;                                                                             \
        FROM(__ROSEHIP_MICRO_JOIN(fp, name, step, (float4 x), float2(x.x, x.y), float2(x.z, x.w)))                     \
        FROM(__ROSEHIP_MICRO_JOIN(fp, name, step, (double4 x), double2(x.x, x.y), double2(x.z, x.w)))                  \
        FROM(__ROSEHIP_MICRO_JOIN(fp, name, step, (__half2 low, __half2 high), low, high))                             \
        FROM(__ROSEHIP_MICRO_JOIN(fp, name, step, (__hip_bfloat162 low, __hip_bfloat162 high), low, high))             \
        TO(__ROSEHIP_MICRO_TO(float4, float4(__ROSEHIP_MICRO_AT(fp, kind, 0), __ROSEHIP_MICRO_AT(fp, kind, step),      \
                                             __ROSEHIP_MICRO_AT(fp, kind, 2 * (step)),                                 \
                                             __ROSEHIP_MICRO_AT(fp, kind, 3 * (step)))))                               \
        TO(__ROSEHIP_MICRO_TO(double4, double4(operator float4())))                                                    \
    };
#define __ROSEHIP_MICRO_FROM(Type, From, function, kind)                                                               \
    __ROSEHIP_HD explicit Type(From x) : __x(__hip_cvt_##function(x, kind, hipRoundNearest)) {}
#define __ROSEHIP_MICRO_JOIN(fp, name, step, parameters, low, high)                                                    \
    __ROSEHIP_HD explicit __hip_##fp##x4_##name parameters                                                             \
        : __x(__hip_##fp##x4_storage_t(__hip_##fp##x2_##name(low).__x | unsigned(__hip_##fp##x2_##name(high).__x)      \
                                                                            << 2 * (step)))                            \
    {                                                                                                                  \
    }
#define __ROSEHIP_MICRO_TO(To, ...) __ROSEHIP_RETURNS(, operator To, () const, __VA_ARGS__)
#define __ROSEHIP_MICRO_AT(fp, kind, shift) __rosehip::from_##fp(unsigned(__x) >> (shift), kind)
#endif

#endif
