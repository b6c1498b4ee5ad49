#include "backend/cpu/engine/narrow.h"

#include <math.h>
#include <stdint.h>

enum { HALF_FRACTION = 10, BFLOAT_FRACTION = 7, SIGN = 0x8000 };

union word {
    uint32_t bits;
    float value;
};

/* Rounds to nearest, ties to even. A carry out of the fraction steps the exponent, up to infinity. */
static float narrow(double value, int fraction_bits)
{
    int bias = (1 << (14 - fraction_bits)) - 1;
    uint32_t infinity = (2u * bias + 1) << fraction_bits, bits = infinity;
    if (isnan(value)) {
        bits |= 1u << (fraction_bits - 1);
    } else if (fabs(value) < ldexp(1, bias + 1)) {
        int exponent = fabs(value) < ldexp(1, 1 - bias) ? 1 - bias : ilogb(value);
        bits = ((uint32_t)(exponent + bias - 1) << fraction_bits) +
               (uint32_t)rint(ldexp(fabs(value), fraction_bits - exponent));
    }
    return (union word){.bits = bits | (signbit(value) ? SIGN : 0)}.value;
}

float rh_half_to_float(float half)
{
    uint32_t bits = (union word){.value = half}.bits;
    uint32_t exponent = bits >> HALF_FRACTION & 31, fraction = bits & ((1 << HALF_FRACTION) - 1);
    float magnitude = exponent == 31  ? (fraction ? NAN : INFINITY)
                      : exponent == 0 ? ldexpf((float)fraction, -24)
                                      : ldexpf((float)(fraction | 1 << HALF_FRACTION), (int)exponent - 25);
    return bits & SIGN ? -magnitude : magnitude;
}

float rh_float_to_half(float value)
{
    return narrow(value, HALF_FRACTION);
}

float rh_double_to_half(double value)
{
    return narrow(value, HALF_FRACTION);
}

float rh_float_to_bfloat(float value)
{
    return narrow(value, BFLOAT_FRACTION);
}

float rh_double_to_bfloat(double value)
{
    return narrow(value, BFLOAT_FRACTION);
}
