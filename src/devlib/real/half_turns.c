/* Sines and cosines of multiples of pi. */
#include "devlib/real/trigonometric.h"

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
