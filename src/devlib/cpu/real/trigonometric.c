/* Sines, cosines and tangents. The argument is reduced by multiples of pi/2 held in three parts, after Cody and Waite;
 * SLEEF takes the rare ones that are too large for that. A sine and a cosine of one argument share all but their last
 * step. Working on |x| keeps the sign of a zero. */
#include "devlib/cpu/real/real.h"
#include "devlib/cpu/sleef.h"

#define HALF_PI_LOWEST EITHER(-0x1.ee59dap-50f, -0x1.f1976b7ed8fbcp-110)
#define TWO_OVER_PI EITHER(0x1.45f306p-1f, 0x1.45f306dc9c883p-1)
#define LIMIT EITHER(0x1p17f, 0x1p30)
#define SLEEF(name) EITHER(Sleef_##name##f_u10, Sleef_##name##_u10)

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

RH_INLINE struct angle in_radians(real a)
{
    real rounded = fused(a, TWO_OVER_PI, ROUNDER), n = rounded - ROUNDER;
    real r = fused(n, -HALF_PI_LOWEST, fused(n, -HALF_PI_LOW, fused(n, -HALF_PI, a))), t = r * r;
    real odd = EITHER(POLY(t, -0x1.555544p-3f, 0x1.1106b4p-7f, -0x1.99122ep-13f),
                      POLY(t, -0x1.5555555555548p-3, 0x1.111111110f74bp-7, -0x1.a01a019bedfc8p-13,
                           0x1.71de3559f9ec3p-19, -0x1.ae5e4f7c165d9p-26, 0x1.5d8c813a08321p-33));
    real even = EITHER(POLY(t, 1, -0.5f, 0x1.55554ap-5f, -0x1.6c0c08p-10f, 0x1.99d83ep-16f),
                       POLY(t, 1, -0.5, 0x1.555555555554bp-5, -0x1.6c16c16c15025p-10, 0x1.a01a019c91152p-16,
                            -0x1.27e4f7f2d00acp-22, 0x1.1ee9dc663521dp-29, -0x1.8fa6a65a41f43p-37));
    return (struct angle){bits_of(rounded), fused(odd * t, r, r), even};
}

real OCML(sin)(real x)
{
    real result = flip(sine(in_radians(ABS(x)), 0), bits_of(x));
    if (RH_RARELY(ABS(x) > LIMIT))
        result = SLEEF(sin)(x);
    return result;
}

real OCML(cos)(real x)
{
    real result = sine(in_radians(ABS(x)), 1);
    if (RH_RARELY(ABS(x) > LIMIT))
        result = SLEEF(cos)(x);
    return result;
}

real OCML(sincos)(real x, RH_PRIVATE real *cosine)
{
    struct angle angle = in_radians(ABS(x));
    real result = flip(sine(angle, 0), bits_of(x)), other = sine(angle, 1);
    if (RH_RARELY(ABS(x) > LIMIT)) {
        result = SLEEF(sin)(x);
        other = SLEEF(cos)(x);
    }
    *cosine = other;
    return result;
}

/* The tangent magnifies the errors of its argument and of a reciprocal's, so both are pairs. */
real OCML(tan)(real x)
{
    real a = ABS(x), rounded = fused(a, TWO_OVER_PI, ROUNDER), n = rounded - ROUNDER;
    real first = fused(n, -HALF_PI, a), second = n * HALF_PI_LOW, r = first - second, t = r * r;
    real r_low = fused(n, -HALF_PI_LOWEST, first - r - second - fused(n, HALF_PI_LOW, -second));
    real p = EITHER(POLY(t, 0x1.555562p-2f, 0x1.110d24p-3f, 0x1.baee0ep-5f, 0x1.5bf63cp-6f, 0x1.66d2p-7f,
                         -0x1.d60a14p-15f, 0x1.23894ap-8f),
                    POLY(t, 0x1.55555555554f1p-2, 0x1.11111111183a9p-3, 0x1.ba1ba1b462c1ep-5, 0x1.664f49a9e98f2p-6,
                         0x1.226e123326dcp-7, 0x1.d6d938ff04084p-9, 0x1.7d5b1edecd625p-10, 0x1.37fc82761e30bp-11,
                         0x1.d25a2cc5f3e3p-13, 0x1.1e56ac3695839p-13, -0x1.baf17353131f9p-16, 0x1.773f34d0ea3f9p-14,
                         -0x1.7882b8d7c53bep-15, 0x1.5e0dfdfbef49dp-16));
    real tail = fused(fused(p, r, r_low), t, r_low), tangent = r + tail, inverse = -1 / tangent;
    real error = fused(inverse, r - tangent + tail, fused(inverse, tangent, 1));
    real result = flip(pick(bits_of(rounded) & 1, fused(inverse, error, inverse), tangent), bits_of(x));
    if (RH_RARELY(a > LIMIT))
        result = SLEEF(tan)(x);
    return result;
}

/* Taking out whole turns, and then quarters, is exact. The sine's first coefficient is a pair. */
RH_INLINE struct angle in_half_turns(real a)
{
    a = fused(RINT(0.5f * a), -2, a);
    real rounded = a + ROUNDER / 2, r = a - (rounded - ROUNDER / 2), t = r * r;
    real odd = EITHER(POLY(t, -0x1.9e5ee4p-24f, -0x1.4abbbap2f, 0x1.465edcp1f, -0x1.2d9e5ap-1f),
                      POLY(t, 0x1.0361ce4f09cbfp-53, -0x1.4abbce625be41p2, 0x1.466bc67758771p1, -0x1.32d2cce2dbc1cp-1,
                           0x1.50782fcfe9cdep-4, -0x1.e300684df2ee6p-8, 0x1.e3f04d512a01p-12));
    real even = EITHER(POLY(t, 1, -0x1.3bd3ccp2f, 0x1.03c1b8p2f, -0x1.55b7cep0f, 0x1.d684aap-3f),
                       POLY(t, 1, -0x1.3bd3cc9be45dep2, 0x1.03c1f081b5a67p2, -0x1.55d3c7e3c325cp0, 0x1.e1f5067b90e22p-3,
                            -0x1.a6d1e7297d362p-6, 0x1.f9c89cce8e2ccp-10, -0x1.b1673f09c6647p-14));
    return (struct angle){bits_of(rounded), fused(r, 2 * HALF_PI, r * odd), even};
}

/* Adding zero makes a zero positive. */
real OCML(sinpi)(real x)
{
    return flip(sine(in_half_turns(ABS(x)), 0) + 0, bits_of(x));
}

real OCML(cospi)(real x)
{
    return sine(in_half_turns(ABS(x)), 1) + 0;
}

real OCML(sincospi)(real x, RH_PRIVATE real *cosine)
{
    *cosine = OCML(cospi)(x);
    return OCML(sinpi)(x);
}
