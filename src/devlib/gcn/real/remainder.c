/* Remainders, by long division of the fractions. Each step's quotient need only be near, since its fused product is
 * exact. */
#include "devlib/gcn/maths/instructions.h"
#include "devlib/real/real.h"

/* Few enough that the quotient is off by less than 1. */
#define BITS_A_STEP EITHER(20, 48)

struct division {
    real rest;
    bool is_odd;
};

/* Neither is negative. An infinite `a` and a `d` of zero give a NaN by themselves. */
RH_INLINE struct division divide(real a, real d)
{
    real rest = V(frexp_mant)(a), divisor = V(frexp_mant)(d), quotient;
    real inverse = EITHER(V(rcp)(divisor), OWN(quotient)(1, divisor));
    int32_t left = V(frexp_exp)(a) - V(frexp_exp)(d);
#pragma nounroll
    do {
        rest = V(ldexp)(rest, __builtin_elementwise_min(left, (int32_t)BITS_A_STEP));
        quotient = RINT(rest * inverse);
        rest = fused(-quotient, divisor, rest);
        left -= BITS_A_STEP;
    } while (left > 0);
    bool is_over = rest < 0, is_odd = (bits_of(quotient + ROUNDER) & 1) != is_over;
    rest = V(ldexp)(pick(is_over, rest + divisor, rest), V(frexp_exp)(d));
    return (struct division){pick(a < d, a, rest), (a >= d) & is_odd};
}

real OCML(fmod)(real x, real y)
{
    return COPYSIGN(divide(ABS(x), ABS(y)).rest, x);
}

real OCML(remainder)(real x, real y)
{
    struct division division = divide(ABS(x), ABS(y));
    real rest = division.rest, short_by = ABS(y) - rest;
    return flip(pick((short_by < rest) | ((short_by == rest) & division.is_odd), -short_by, rest), bits_of(x));
}
