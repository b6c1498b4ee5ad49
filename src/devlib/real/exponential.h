/* The steps of an exponential: Cody and Waite's reduction, a polynomial, and a power of two. */
#ifndef RH_DEVLIB_REAL_EXPONENTIAL_H
#define RH_DEVLIB_REAL_EXPONENTIAL_H

#include "devlib/real/real.h"

/* The exponential of the first is infinite, and that of the second zero. */
#define EXP_HIGHEST EITHER(90.0f, 711.0)
#define EXP_LOWEST EITHER(-105.0f, -747.0)
/* Within this, it is far from both. */
#define EXP_MODERATE EITHER(80.0f, 700.0)

/* In place of ROUNDER it also adds twice the exponent's bias, which a scaling by two factors needs. */
#define BIASED_ROUNDER (ROUNDER + 2 * EXPONENT_BIAS)

/* n ln(2) + high + low. The low bits of `rounded` hold n. */
struct reduced {
    real n, high, low, rounded;
};

/* Of x + low. The first product is taken out exactly. */
RH_INLINE struct reduced reduce_sum(real x, real low, real rounder)
{
    real rounded = fused(x, LOG2_E, rounder), n = rounded - rounder;
    return (struct reduced){n, fused(n, -LN_2, x), fused(n, -LN_2_LOW, low), rounded};
}

RH_INLINE struct reduced reduce(real x, real rounder)
{
    return reduce_sum(x, -0.0f, rounder);
}

/* (e^r - 1 - r) / r^2, for |r| <= ln(2) / 2. */
RH_INLINE real exp_series(real r)
{
    return EITHER(POLY(r, 0x1.fffffcp-2f, 0x1.555492p-3f, 0x1.5558b4p-5f, 0x1.12399ep-7f, 0x1.6a48e6p-10f),
                  POLY(r, 0x1.000000000000bp-1, 0x1.555555555550ep-3, 0x1.555555555021ap-5, 0x1.111111112291ep-7,
                       0x1.6c16c18555282p-10, 0x1.a01a0146beb2bp-13, 0x1.a0199746cfbb7p-16, 0x1.71dee544cdec7p-19,
                       0x1.28afc0d4d9738p-22, 0x1.ade5950da3213p-26));
}

RH_INLINE real exp_of_rest(struct reduced x)
{
    real r = fused(x.n, -LN_2_LOW, x.high);
    return fused(fused(exp_series(r), r, 1), r, 1);
}

/* e^(high + low) - 1 - high, for those who add the large terms with care. */
RH_INLINE real exp_tail(struct reduced x)
{
    real r = x.high + x.low;
    return fused(r * r, exp_series(r), x.low);
}

/* 2^n / factor, for a power of two that makes it normal, where `biased` is n + BIASED_ROUNDER. */
RH_INLINE real power_over(real biased, real factor)
{
    return real_of((bits_of(biased) << FRACTION_BITS) - bits_of(factor));
}

/* p * 2^n, rounded once, even where it overflows or is denormal. */
real OWN(scale)(real p, real biased);

/* For |x| up to EXP_MODERATE. A target may round x once more, so it suits results that x's last bit hardly moves. */
real OWN(exp_moderate)(real x);

RH_INLINE real clamp(real x, real low, real high)
{
    x = AT_MOST(x, high);
    return AT_LEAST(x, low);
}

#endif
