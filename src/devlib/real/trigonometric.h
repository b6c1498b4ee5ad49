/* The steps of a sine, cosine or tangent. The argument is reduced by multiples of pi/2 held in three parts, after Cody
 * and Waite. A sine and a cosine of one argument share all but their last step. Working on |x| keeps the sign of a
 * zero. */
#ifndef RH_DEVLIB_REAL_TRIGONOMETRIC_H
#define RH_DEVLIB_REAL_TRIGONOMETRIC_H

#include "devlib/real/real.h"

#define HALF_PI_LOWEST EITHER(-0x1.ee59dap-50f, -0x1.f1976b7ed8fbcp-110)
#define TWO_OVER_PI EITHER(0x1.45f306p-1f, 0x1.45f306dc9c883p-1)
/* Each target has its own way with larger arguments. */
#define ANGLE_LIMIT EITHER(0x1p17f, 0x1p30)

/* So many quarter turns, in the low two bits of `rounded`, and a rest in radians of at most an eighth of a turn. */
struct quarters {
    real rounded;
    struct pair rest;
    real square; /* of the rest */
};

/* Leaves the rest's low part out. */
RH_INLINE struct quarters near_quarters(real a)
{
    real rounded = fused(a, TWO_OVER_PI, ROUNDER), n = rounded - ROUNDER;
    real r = fused(n, -HALF_PI_LOWEST, fused(n, -HALF_PI_LOW, fused(n, -HALF_PI, a)));
    return (struct quarters){rounded, {r, 0}, r * r};
}

RH_INLINE struct quarters near_quarters_closely(real a)
{
    real rounded = fused(a, TWO_OVER_PI, ROUNDER), n = rounded - ROUNDER;
    real first = fused(n, -HALF_PI, a), second = n * HALF_PI_LOW, r = first - second, t = r * r;
    real r_low = fused(n, -HALF_PI_LOWEST, first - r - second - fused(n, HALF_PI_LOW, -second));
    return (struct quarters){rounded, {r, r_low}, t};
}

/* Of an angle that is so many quarter turns more than r. */
struct angle {
    word quarters;
    real sine_of_r, cosine_of_r;
};

/* The sine, so many quarter turns further on. */
RH_INLINE real sine(struct angle angle, word further)
{
    word quarters = angle.quarters + further;
    return flip(pick(quarters & 1, angle.cosine_of_r, angle.sine_of_r), quarters << (SIGN_BIT - 1));
}

RH_INLINE struct angle in_radians(struct quarters x)
{
    real r = x.rest.high, t = x.square;
    real odd = EITHER(POLY(t, -0x1.555544p-3f, 0x1.1106b4p-7f, -0x1.99122ep-13f),
                      POLY(t, -0x1.5555555555548p-3, 0x1.111111110f74bp-7, -0x1.a01a019bedfc8p-13,
                           0x1.71de3559f9ec3p-19, -0x1.ae5e4f7c165d9p-26, 0x1.5d8c813a08321p-33));
    real even = EITHER(POLY(t, 1, -0.5f, 0x1.55554ap-5f, -0x1.6c0c08p-10f, 0x1.99d83ep-16f),
                       POLY(t, 1, -0.5, 0x1.555555555554bp-5, -0x1.6c16c16c15025p-10, 0x1.a01a019c91152p-16,
                            -0x1.27e4f7f2d00acp-22, 0x1.1ee9dc663521dp-29, -0x1.8fa6a65a41f43p-37));
    return (struct angle){bits_of(x.rounded), fused(odd * t, r, r), even};
}

/* The tangent magnifies the errors of its argument and of a reciprocal's, so both are pairs. */
RH_INLINE real tangent(struct quarters x)
{
    real r = x.rest.high, r_low = x.rest.low, t = x.square;
    real p = EITHER(POLY(t, 0x1.555562p-2f, 0x1.110d24p-3f, 0x1.baee0ep-5f, 0x1.5bf63cp-6f, 0x1.66d2p-7f,
                         -0x1.d60a14p-15f, 0x1.23894ap-8f),
                    POLY(t, 0x1.55555555554f1p-2, 0x1.11111111183a9p-3, 0x1.ba1ba1b462c1ep-5, 0x1.664f49a9e98f2p-6,
                         0x1.226e123326dcp-7, 0x1.d6d938ff04084p-9, 0x1.7d5b1edecd625p-10, 0x1.37fc82761e30bp-11,
                         0x1.d25a2cc5f3e3p-13, 0x1.1e56ac3695839p-13, -0x1.baf17353131f9p-16, 0x1.773f34d0ea3f9p-14,
                         -0x1.7882b8d7c53bep-15, 0x1.5e0dfdfbef49dp-16));
    real tail = fused(fused(p, r, r_low), t, r_low), sum = r + tail, inverse = OWN(quotient)(-1, sum);
    real error = fused(inverse, r - sum + tail, fused(inverse, sum, 1));
    return pick(bits_of(x.rounded) & 1, fused(inverse, error, inverse), sum);
}

#endif
