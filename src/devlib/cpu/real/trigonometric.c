/* Sines, cosines and tangents. SLEEF takes the rare arguments that are too large to reduce here. */
#include "devlib/real/trigonometric.h"
#include "devlib/cpu/sleef.h"

#define SLEEF(name) EITHER(Sleef_##name##f_u10, Sleef_##name##_u10)

real OCML(sin)(real x)
{
    real result = flip(sine(in_radians(near_quarters(ABS(x))), 0), bits_of(x));
    if (RH_RARELY(ABS(x) > ANGLE_LIMIT))
        result = SLEEF(sin)(x);
    return result;
}

real OCML(cos)(real x)
{
    real result = sine(in_radians(near_quarters(ABS(x))), 1);
    if (RH_RARELY(ABS(x) > ANGLE_LIMIT))
        result = SLEEF(cos)(x);
    return result;
}

real OCML(sincos)(real x, RH_PRIVATE real *cosine)
{
    struct angle angle = in_radians(near_quarters(ABS(x)));
    real result = flip(sine(angle, 0), bits_of(x)), other = sine(angle, 1);
    if (RH_RARELY(ABS(x) > ANGLE_LIMIT)) {
        result = SLEEF(sin)(x);
        other = SLEEF(cos)(x);
    }
    *cosine = other;
    return result;
}

real OCML(tan)(real x)
{
    real a = ABS(x), result = flip(tangent(near_quarters_closely(a)), bits_of(x));
    if (RH_RARELY(a > ANGLE_LIMIT))
        result = SLEEF(tan)(x);
    return result;
}
