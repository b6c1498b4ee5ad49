/* Between a double and x86's long double: a sign, 15 bits of exponent, and 64 of fraction that include the leading
 * one. */
#include "devlib/devlib.h"

enum { BIAS = 16383, SPECIAL = 0x7fff, DOUBLE_BIAS = 1023, DOUBLE_SPECIAL = 0x7ff, EXTRA_BITS = 11 };

#define TOP_BIT (UINT64_C(1) << 63)

/* Rounds to nearest. A carry out of the fraction steps the exponent, up to infinity. */
double __rh_from_long_double(unsigned __int128 bits)
{
    uint64_t fraction = (uint64_t)bits, high = (uint64_t)(bits >> 64), magnitude;
    int32_t exponent = (int32_t)(high & SPECIAL) - BIAS + DOUBLE_BIAS;
    if (exponent >= DOUBLE_SPECIAL) {
        bool is_nan = (high & SPECIAL) == SPECIAL && fraction << 1;
        magnitude = (uint64_t)DOUBLE_SPECIAL << 52 | (uint64_t)is_nan << 51;
    } else {
        int32_t dropped = EXTRA_BITS + clamp_int(1 - exponent, 0, 64);
        unsigned __int128 parts = (unsigned __int128)fraction << 64 >> dropped;
        uint64_t kept = (uint64_t)(parts >> 64), rest = (uint64_t)parts;
        magnitude = ((uint64_t)clamp_int(exponent - 1, 0, DOUBLE_SPECIAL) << 52) + kept + (rest > TOP_BIT - (kept & 1));
    }
    return double_of_bits(magnitude | (high << 48 & TOP_BIT));
}

unsigned __int128 __rh_to_long_double(double value)
{
    uint64_t bits = bits_of_double(value), fraction = bits << EXTRA_BITS & ~TOP_BIT;
    uint64_t exponent = bits >> 52 & DOUBLE_SPECIAL;
    if (exponent) {
        fraction |= TOP_BIT;
        exponent = exponent == DOUBLE_SPECIAL ? SPECIAL : exponent + BIAS - DOUBLE_BIAS;
    } else if (fraction) {
        int zeros = __builtin_clzll(fraction);
        fraction <<= zeros;
        exponent = BIAS - DOUBLE_BIAS + 1 - zeros;
    }
    return (unsigned __int128)((bits & TOP_BIT) >> 48 | exponent) << 64 | fraction;
}
