/* The error function and its kin. */
#include "devlib/real/exponential.h"

#ifdef RH_DOUBLE
/* Away from zero, the polynomial fits log(erfc(x)), weighted by erfc(x). */
real OCML(erf)(real x)
{
    real a = AT_MOST(ABS(x), 6);
    real p = POLY(a * a, 0x1.06eba8214db68p-3, -0x1.812746b0379b5p-2, 0x1.ce2f21a040b00p-4, -0x1.b82ce311f6f9cp-6,
                  0x1.565bccf90683dp-8, -0x1.c02db03fa00dfp-11, 0x1.f9a2bb4320101p-14, -0x1.f4ca5b297648dp-17,
                  0x1.b98079bec8de9p-20, -0x1.5c0ba1b5ffb26p-23, 0x1.d73c8cbc3aef6p-27, -0x1.ac178f4ea3163p-31);
    real small = fused(p, a, a);
    real q = POLY(a - 1, -0x1.d97fbf27aa2a2p+0, -0x1.51c9b0006c1a3p+1, -0x1.afabc11a313eap-1, -0x1.5477f0918e6abp-5,
                  0x1.48c9d2221f9d1p-7, -0x1.033f37751f177p-9, 0x1.f1a779f9dc2bdp-13, 0x1.b9f0ba648427fp-16,
                  -0x1.c9cd0ae2b55b3p-16, 0x1.48a46fe705cffp-17, -0x1.2ee9334ba74f7p-19, 0x1.3fa68b2803cadp-22,
                  0x1.07a7e687d7627p-27, -0x1.d9c6b4b52362cp-27, 0x1.b67d82b59e637p-29, -0x1.8db1fe34a5571p-32,
                  0x1.315b725a790c7p-36);
    real large = 1 - OWN(exp_moderate)(q);
    return COPYSIGN(pick(a >= 1, pick(a == 6, 1, large), small), x);
}
#else
/* From 0.875 on, where the result is 0.784, the polynomial fits log(erfc(x)) / x + 1. */
real OCML(erf)(real x)
{
    real a = AT_MOST(ABS(x), 4);
    real p =
        POLY(a * a, 0x1.06eba6p-3f, -0x1.8126f0p-2f, 0x1.ce1c3cp-4f, -0x1.b6a5acp-6f, 0x1.47d4fep-8f, -0x1.3c8280p-11f);
    real small = fused(p, a, a);
    real q = POLY(a, -0x1.076da6p-3f, -0x1.453e02p-1f, -0x1.b28d10p-4f, 0x1.8341dap-6f, -0x1.d59986p-9f,
                  0x1.430952p-12f, -0x1.475412p-17f);
    real large = 1 - OWN(exp_moderate)(fused(q, a, -a));
    return COPYSIGN(pick(large >= 0.784f, large, small), x);
}
#endif

/* Where erfc has reached zero. */
#define ERFC_END EITHER(10.1f, 27.3)

/* e^(a^2) erfc(a), from 0 to ERFC_END. After Shepherd and Laframboise (1981), its product with 1 + 2 a is a polynomial
 * in (a - k) / (a + k). */
RH_INLINE struct pair scaled_erfc(real a)
{
    const real k = EITHER(2, 4), lead = EITHER(0x1.46e80ep+0f, 0x1.3ba5916e9fd7fp+0);
    real q = fused(a, OWN(quotient)(2, a + k), -1), twice = a + a, divisor = 1 + twice,
         inverse = OWN(quotient)(1, divisor);
    real rest = EITHER(
        POLY(q, 0x1.3dfcap-26f, -0x1.7bf5fep-4f, -0x1.54084p-3f, 0x1.4ffb14p-3f, -0x1.bc0c74p-5f, -0x1.07990ep-7f,
             0x1.1b115ap-7f, 0x1.4daf6cp-10f, -0x1.48a426p-10f, -0x1.7df8bap-12f, 0x1.c0a10ep-16f),
        POLY(q, -0x1.a5b0f281bb510p-58, -0x1.1df1ad154a2a8p-3, 0x1.f7f5df66fb9c4p-7, 0x1.16ecefcfa6929p-4,
             -0x1.9ddb23c3dc24ap-4, 0x1.7fee004de907bp-4, -0x1.0fb06dff62f95p-4, 0x1.3079edfadbadep-5,
             -0x1.0962385341b7dp-6, 0x1.49c67193bf0cp-8, -0x1.8d4ac3463ddfcp-11, -0x1.a1deb39b0d1b3p-13,
             0x1.3be2ea66586f4p-13, -0x1.995fa7ec87305p-16, -0x1.78f5874c6a18dp-17, 0x1.7f298c0f3d832p-18,
             0x1.50f850db98908p-22, -0x1.b8787de9b93d2p-21, 0x1.d968dc435e16cp-25, 0x1.b46124c2022d8p-24,
             -0x1.1216ffb89081dp-27, -0x1.1f7ac280ed294p-27));
    real high = (lead + rest) * inverse;
    return (struct pair){high, fused(divisor - 1 - twice, high, fused(-divisor, high, lead) + rest) * inverse};
}

/* erfc(a), given a^2 as the product of `u` and `v`. The exponential would magnify its rounding. */
RH_INLINE real erfc_of_positive(real a, real u, real v)
{
    struct reduced parts = reduce_sum(-(u * v), fused(-u, v, u * v), BIASED_ROUNDER);
    struct pair scaled = scaled_erfc(a);
    real growth = parts.high + exp_tail(parts);
    return OWN(scale)(scaled.high + fused(scaled.high, growth, fused(scaled.low, growth, scaled.low)), parts.rounded);
}

real OCML(erfc)(real x)
{
    real a = AT_MOST(ABS(x), ERFC_END), result = erfc_of_positive(a, a, a);
    return pick(x < 0, 2 - result, result);
}

real OCML(ncdf)(real x)
{
    real a = AT_MOST(ABS(x), EITHER(14.28f, 38.6));
    real result = 0.5f * erfc_of_positive(a * EITHER(0x1.6a09e6p-1f, 0x1.6a09e667f3bcdp-1), a, 0.5f * a);
    return pick(x > 0, 1 - result, result);
}

/* Beyond the fit, the asymptotic series has converged (Abramowitz and Stegun 7.1.23). */
real OCML(erfcx)(real x)
{
    if (x > ERFC_END) {
        real t = 0.5f / x / x, lead = (real)0x1.20dd750429b6dp-1 / x;
        return fused(t * POLY(t, -1, 3, -15, 105, -945, 10395, -135135), lead, lead);
    }
    struct pair scaled = scaled_erfc(ABS(x));
    real result = scaled.high + scaled.low;
    if (x < 0) {
        real square = x * x, power = OCML(exp)(square);
        result = pick(power == INF, INF, 2 * (power + fused(power, fused(x, x, -square), -0.5f * result)));
    }
    return result;
}
