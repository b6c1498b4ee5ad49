/* Sines, cosines and tangents. A huge argument is multiplied by just those bits of 2/pi that bear on its last turn,
 * after Payne and Hanek. */
#include "devlib/real/trigonometric.h"
#include "devlib/gcn/maths/instructions.h"
#include "devlib/gcn/real/pairs.h"

#ifdef RH_DOUBLE
/* A double can be within 2^-61 of a multiple of pi/2, so three segments are too few. A loop saves registers. */
RH_INLINE struct quarters far_quarters(real a)
{
    real scaled = v_ldexp_f64(a, a >= TRIG_PREOP_SCALES ? -128 : 0);
    struct pair rest = {0, 0};
    uint32_t count = 0;
#pragma nounroll
    for (int32_t segment = 0; segment < 4; segment++) {
        struct pair part = exact_product(scaled, v_trig_preop_f64(a, segment));
        rest = plus(plus(rest, fused(RINT(0.25 * part.high), -4, part.high)), part.low);
        real rounded = rest.high + ROUNDER;
        count += (uint32_t)bits_of(rounded);
        rest = exact_sum(rest.high - (rounded - ROUNDER), rest.low);
    }
    rest = times(rest, (struct pair){HALF_PI, HALF_PI_LOW});
    real r = rest.high + rest.low;
    return (struct quarters){.rounded = real_of(count), .rest = {r, rest.high - r + rest.low}};
}
#else
/* A float ends 29 bits sooner than a double, so as many more bits of 2/pi give whole turns. */
RH_INLINE struct quarters far_quarters(real a)
{
    double wide = a, place = v_ldexp_f64(wide, 29), first = v_trig_preop_f64(place, 0);
    double rounded = FMA(wide, first, 0x1.8p52);
    double r = FMA(wide, v_trig_preop_f64(place, 1), FMA(wide, first, 0x1.8p52 - rounded)) * 0x1.921fb54442d18p+0;
    return (struct quarters){.rounded = real_of((word)bits_of_double(rounded)),
                             .rest = {(float)r, (float)(r - (float)r)}};
}
#endif

RH_INLINE struct quarters or_far(struct quarters x, real a)
{
    if (RH_RARELY(a > ANGLE_LIMIT))
        x = far_quarters(a);
    x.square = x.rest.high * x.rest.high;
    return x;
}

RH_INLINE struct angle angle_of(real x)
{
    return in_radians(or_far(near_quarters(ABS(x)), ABS(x)));
}

real OCML(sin)(real x)
{
    return flip(sine(angle_of(x), 0), bits_of(x));
}

real OCML(cos)(real x)
{
    return sine(angle_of(x), 1);
}

real OCML(sincos)(real x, RH_PRIVATE real *cosine)
{
    struct angle angle = angle_of(x);
    *cosine = sine(angle, 1);
    return flip(sine(angle, 0), bits_of(x));
}

real OCML(tan)(real x)
{
    return flip(tangent(or_far(near_quarters_closely(ABS(x)), ABS(x))), bits_of(x));
}
