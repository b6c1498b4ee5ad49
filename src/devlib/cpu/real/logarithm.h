/* The first step of a logarithm. */
#ifndef RH_DEVLIB_CPU_REAL_LOGARITHM_H
#define RH_DEVLIB_CPU_REAL_LOGARITHM_H

#include "devlib/cpu/real/real.h"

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

#endif
