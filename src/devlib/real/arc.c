/* The inverse trigonometric functions. */
#include "devlib/real/real.h"

/* Gives near + asin(x) if |x| is at most a half. Otherwise it gives `far`, plus asin(x) less its own right angle: what
 * is left is twice the arcsine of sqrt((1 - |x|) / 2). Both addends are multiples of HALF_PI. */
RH_INLINE real add_arcsine(real x, real near, real far)
{
    bool is_far = ABS(x) > 0.5f;
    real t = pick(is_far, fused(ABS(x), -0.5f, 0.5f), x * x), root = OWN(root)(t);
    real p = EITHER(POLY(t, 0x1.5555c8p-3f, 0x1.330206p-4f, 0x1.747b72p-5f, 0x1.8c415ap-6f, 0x1.5959aap-5f),
                    POLY(t, 0x1.555555555539p-3, 0x1.333333336e80fp-4, 0x1.6db6db427a4f8p-5, 0x1.f1c72c38fb342p-6,
                         0x1.6e89f440197a7p-6, 0x1.1c6be1a687738p-6, 0x1.c6fdc1aaa5332p-7, 0x1.8ec2fca60444ep-7,
                         0x1.abcf5cd7c4303p-8, 0x1.3ff4a990b2acep-6, -0x1.09d32833a132cp-6, 0x1.056d6c813a1d3p-5));
    real base = pick(is_far, far, near), z = pick(is_far, COPYSIGN(root + root, -x), x), sum = base + z;
    return sum + fused(z * t, p, fused(base, HALF_PI_LOW / HALF_PI, base - sum + z));
}

real OCML(asin)(real x)
{
    return COPYSIGN(add_arcsine(ABS(x), 0, HALF_PI), x);
}

real OCML(acos)(real x)
{
    return add_arcsine(-x, HALF_PI, pick(x < 0, 2 * HALF_PI, 0));
}

/* atan(t) for t from 0 to 1. */
RH_INLINE real octant(real t)
{
    real s = t * t;
    real p = EITHER(POLY(s, -0x1.5554e4p-2f, 0x1.997a90p-3f, -0x1.2318fap-3f, 0x1.b555e4p-4f, -0x1.3657fep-4f,
                         0x1.646c0ap-5f, -0x1.0f36f2p-6f, 0x1.84fc74p-9f),
                    POLY(s, -0x1.5555555555529p-2, 0x1.99999999959e1p-3, -0x1.249249238efacp-3, 0x1.c71c71837a07dp-4,
                         -0x1.745d11f00797cp-4, 0x1.3b13699c6b7e7p-4, -0x1.110e69d37d696p-4, 0x1.e1bcccb7eee9fp-5,
                         -0x1.ae639375289f3p-5, 0x1.82ec47c338457p-5, -0x1.59d1c6060a495p-5, 0x1.2c8bbff5960b7p-5,
                         -0x1.eb2297369b192p-6, 0x1.69a9af1756349p-6, -0x1.ca40630ca6eddp-7, 0x1.db8a18802dc17p-8,
                         -0x1.7e2969a0aab62p-9, 0x1.b98d5e3afd345p-11, -0x1.440cd71357d61p-13, 0x1.c3b236a46d557p-17));
    return fused(p * s, t, t);
}

/* The arctangent of the smaller side over the larger, reflected into its octant. */
RH_INLINE real angle(real y, real x, real ratio)
{
    bool is_steep = ABS(y) > ABS(x), is_left = __builtin_signbit(x);
    real part = octant(ratio), right_angles = pick(is_steep, 1, pick(is_left, 2, 0));
    return COPYSIGN(
        fused(right_angles, HALF_PI, fused(right_angles, HALF_PI_LOW, pick(is_steep != is_left, -part, part))), y);
}

RH_INLINE real slope(real a, real b)
{
    return pick(a > b, b, a) / pick(a > b, a, b);
}

/* The smaller of `a` and 1 / a. A target may be off by 1 ULP, and give zero for a reciprocal that is denormal. */
STEP real OWN(folded)(real a)
{
    return slope(a, 1);
}

real OCML(atan)(real x)
{
    return angle(x, 1, OWN(folded)(ABS(x)));
}

real OCML(atan2)(real y, real x)
{
    real ratio = slope(ABS(y), ABS(x));
    if (RH_RARELY(ratio != ratio)) /* both sides may be zero, or infinite */
        ratio = pick(ABS(y) == ABS(x), pick(x == 0, 0, 1), ratio);
    return angle(y, x, ratio);
}
