/* The first step of a logarithm, and a logarithm to more than a real's precision. */
#ifndef RH_DEVLIB_REAL_LOGARITHM_H
#define RH_DEVLIB_REAL_LOGARITHM_H

#include "devlib/real/real.h"

/* x = 2^exponent * (1 + fraction), where 1 + fraction is within a factor of sqrt(2) of 1. */
struct log_parts {
    real exponent, fraction;
};

RH_INLINE struct log_parts split_normal(real x)
{
    const word least = bits_of(EITHER(0x1.6a09e6p-1f, 0x1.6a09e667f3bcdp-1));
    word shifted = bits_of(x) - least;
#ifdef RH_DOUBLE /* AVX2 neither shifts such integers with their sign nor converts them */
    real exponent = real_of((bits_of(x) + (bits_of(1) - least)) >> 52 | bits_of(0x1p52)) - (0x1p52 + 1023);
#else
    real exponent = (real)((int32_t)shifted >> 23);
#endif
    return (struct log_parts){exponent, real_of((shifted & (bits_of(LEAST_NORMAL) - 1)) + least) - 1};
}

/* Returns a positive `x` as it is, which is right for an infinity. */
RH_INLINE real log_of_special(real x)
{
    return pick(x == 0, -INF, pick(x < 0, NOT_A_NUMBER, x));
}

/* The exponent is the logarithm itself where that is not finite. */
RH_INLINE struct log_parts split(real x)
{
    real offset = 0;
    if (RH_RARELY(!is_positive_normal(x))) {
        offset = log_of_special(x);
        offset = pick(ABS(offset) < 1, -60, offset); /* a denormal */
        x *= 0x1p60f;
    }
    struct log_parts parts = split_normal(x);
    parts.exponent += offset;
    return parts;
}

/* Half the logarithm: atanh(s) with s = f / (2 + f), and the rounding error of each large term. The order of
 * the steps keeps few values alive, which lets more lanes run together. */
RH_INLINE struct pair half_log(struct log_parts parts)
{
    const struct pair third = {(real)1 / 3, EITHER(-0x1.555556p-27f, 0x1.5555555555555p-56)};
    /* Its first part is short enough for an exact product. */
    const struct pair half_ln_2 = {EITHER(0x1.62e4p-2f, 0x1.62e42fefa38p-2),
                                   EITHER(0x1.7f7d1cp-21f, 0x1.ef35793c7673p-46)};
    real f = parts.fraction, inverse = OWN(quotient)(1, 2 + f), s = f * inverse, t = s * s;
    real small = fused(-s, f, f - (s + s)) * inverse;
    small = fused(small, t, small);
    real p = EITHER(POLY(t, 0x1.999ap-3f, 0x1.24528p-3f, 0x1.dfa11ep-4f),
                    POLY(t, 0x1.9999999999b3p-3, 0x1.2492492457d62p-3, 0x1.c71c722d673p-4, 0x1.745ce9e27fce6p-4,
                         0x1.3b1eec5023487p-4, 0x1.0f7fe08912bb8p-4, 0x1.0e431a3cc2c8bp-4));
    real q = fused(t, p, third.high), q_low = fused(t, p, third.high - q) + third.low, cube = t * s;
    small = fused(cube, q_low, small);
    small = fused(fused(fused(s, s, -t), s, fused(t, s, -cube)), q, small);
    real series = fused(cube, q, s);
    small = fused(parts.exponent, half_ln_2.low, small) + fused(cube, q, s - series);
    real whole = parts.exponent * half_ln_2.high, high = whole + series;
    return (struct pair){high, whole - high + series + small};
}

#endif
