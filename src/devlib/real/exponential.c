/* Exponentials, and the hyperbolic functions that are made of them. */
#include "devlib/real/exponential.h"

real OCML(exp)(real x)
{
    struct reduced parts = reduce(clamp(x, EXP_LOWEST, EXP_HIGHEST), BIASED_ROUNDER);
    return OWN(scale)(exp_of_rest(parts), parts.rounded);
}

/* 2^r for |r| <= 1/2. */
RH_INLINE real exp2_of_rest(real r)
{
    return EITHER(
        POLY(r, 1, 0x1.62e430p-1f, 0x1.ebfbdcp-3f, 0x1.c6af7ap-5f, 0x1.3b2dd4p-7f, 0x1.5f0948p-10f, 0x1.41782ap-13f),
        POLY(r, 1, 0x1.62e42fefa39efp-1, 0x1.ebfbdff82c5a6p-3, 0x1.c6b08d704a12cp-5, 0x1.3b2ab6fb9fda6p-7,
             0x1.5d87fe789e96fp-10, 0x1.4309130f6cbdcp-13, 0x1.ffcbfc6685f09p-17, 0x1.62bfc6596b96ap-20,
             0x1.b52522bc15a1fp-24, 0x1.e61d4332c281dp-28, 0x1.e973179a976cap-32));
}

real OCML(exp2)(real x)
{
    x = clamp(x, EITHER(-152, -1077), EITHER(130, 1026));
    real rounded = x + BIASED_ROUNDER;
    return OWN(scale)(exp2_of_rest(x - (rounded - BIASED_ROUNDER)), rounded);
}

real OCML(exp10)(real x)
{
    const real high = EITHER(0x1.a934f0p+1f, 0x1.a934f0979a371p+1),
               low = EITHER(0x1.2f346ep-24f, 0x1.7f2495fb7fa6dp-53);
    x = clamp(x, EITHER(-46, -325), EITHER(39, 309));
    real rounded = fused(x, high, BIASED_ROUNDER);
    return OWN(scale)(exp2_of_rest(fused(x, low, fused(x, high, BIASED_ROUNDER - rounded))), rounded);
}

/* Near overflow, where small terms no longer count, the work is done at a smaller scale and multiplied by this. */
RH_INLINE real headroom(real x)
{
    return pick(x > EXP_MODERATE, 0x1p16f, 1);
}

real OCML(expm1)(real x)
{
    struct reduced parts = reduce(clamp(x, -EXP_MODERATE, EXP_HIGHEST), BIASED_ROUNDER);
    real power = power_over(parts.rounded, headroom(x));
    return COPYSIGN(fused(power, exp_tail(parts), fused(power, parts.high, power - 1)) * headroom(x), x);
}

/* Of |x| = n ln(2) + r, over its headroom: 2^n / 2 and 2^-n / 2; cosh(r) - 1; and sinh(r) as a sum. */
struct hyperbolic {
    real up, down, even;
    struct pair odd;
};

RH_INLINE struct hyperbolic split_hyperbolic(real a)
{
    struct reduced parts = reduce(AT_MOST(a, EXP_HIGHEST), BIASED_ROUNDER);
    real r = parts.high + parts.low, t = r * r, up = power_over(parts.rounded, pick(a > EXP_MODERATE, 0x1p17f, 2));
    real even = EITHER(POLY(t, 0x1p-1f, 0x1.5554e4p-5f, 0x1.6d5152p-10f),
                       POLY(t, 0x1.000000000000bp-1, 0x1.5555555550259p-5, 0x1.6c16c18542318p-10, 0x1.a0199781434b6p-16,
                            0x1.28af86d32286bp-22));
    real odd = EITHER(POLY(t, 0x1.555556p-3f, 0x1.110fe2p-7f, 0x1.a28f3ep-13f),
                      POLY(t, 0x1.5555555555559p-3, 0x1.111111110f652p-7, 0x1.a01a01b0053f2p-13, 0x1.71ddf80a06ee6p-19,
                           0x1.af5f36d44e4e4p-26));
    return (struct hyperbolic){
        up, real_of(2 * bits_of(0.5f) - bits_of(up)), t * even, {parts.high, fused(r * t, odd, parts.low)}};
}

real OCML(sinh)(real x)
{
    struct hyperbolic h = split_hyperbolic(ABS(x));
    real sum = h.up + h.down, difference = h.up - h.down;
    real rest = fused(sum, h.odd.high, fused(sum, h.odd.low, fused(difference, h.even, h.up - difference - h.down)));
    return COPYSIGN((difference + rest) * headroom(ABS(x)), x);
}

real OCML(cosh)(real x)
{
    struct hyperbolic h = split_hyperbolic(ABS(x));
    real sum = h.up + h.down, difference = h.up - h.down;
    real rest = fused(difference, h.odd.high + h.odd.low, fused(sum, h.even, h.down));
    return (h.up + rest) * headroom(ABS(x));
}

/* The polynomial holds up to 0.625 for floats and 0.7 for doubles. Choosing by the result frees a register. */
real OCML(tanh)(real x)
{
    real a = ABS(x), t = a * a;
    real p = EITHER(POLY(t, -0x1.555534p-2f, 0x1.110762p-3f, -0x1.b8439cp-5f, 0x1.525342p-6f, -0x1.769ea2p-8f),
                    POLY(t, -0x1.5555555555529p-2, 0x1.111111110e0a8p-3, -0x1.ba1ba1b7cca1cp-5, 0x1.664f481167c93p-6,
                         -0x1.226e2896d212bp-7, 0x1.d6d1f9360e47cp-9, -0x1.7d8c9557226abp-10, 0x1.3495bf231e7bbp-11,
                         -0x1.ec7e20f5b99edp-13, 0x1.71a02b800d3cap-14, -0x1.c620dbc349dcfp-16, 0x1.4228abda3a9b9p-18));
    real small = fused(p * t, a, a), large = 1 - OWN(quotient)(2, OWN(exp_moderate)(2 * AT_MOST(a, 20)) + 1);
    return COPYSIGN(pick(large >= EITHER(0.5546f, 0.6043), large, small), x);
}
