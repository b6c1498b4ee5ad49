/* x^y as e^(y log(x)). The exponential magnifies an error in the logarithm, so that is kept as a pair. */
#include "devlib/cpu/real/exponential.h"
#include "devlib/cpu/real/logarithm.h"

/* Half the logarithm: atanh(s) with s = f / (2 + f), and the rounding error of each large term. The order of
 * the steps keeps few values alive, which lets more lanes run together. */
RH_INLINE struct pair half_log(struct log_parts parts)
{
    const struct pair third = {(real)1 / 3, EITHER(-0x1.555556p-27f, 0x1.5555555555555p-56)};
    /* Its first part is short enough for an exact product. */
    const struct pair half_ln_2 = {EITHER(0x1.62e4p-2f, 0x1.62e42fefa38p-2),
                                   EITHER(0x1.7f7d1cp-21f, 0x1.ef35793c7673p-46)};
    real f = parts.fraction, inverse = 1 / (2 + f), s = f * inverse, t = s * s;
    real small = fused(-s, f, f - (s + s)) * inverse;
    small = fused(small, t, small);
    real p = EITHER(POLY(t, 0x1.999ap-3f, 0x1.24528p-3f, 0x1.dfa11ep-4f),
                    POLY(t, 0x1.9999999999b3p-3, 0x1.2492492457d62p-3, 0x1.c71c722d673p-4, 0x1.745ce9e27fce6p-4,
                         0x1.3b1eec5023487p-4, 0x1.0f7fe08912bb8p-4, 0x1.0e431a3cc2c8bp-4));
    real q = fused(t, p, third.high), q_low = fused(t, p, third.high - q) + third.low, cube = t * s;
    small = fused(cube, q_low, small);
    small = fused(fused(fused(s, s, -t), s, fused(t, s, -cube)), q, small);
    real series = fused(cube, q, s);
    small = fused(parts.exponent, half_ln_2.low, small) + fused(cube, q, s - series);
    real whole = parts.exponent * half_ln_2.high, high = whole + series;
    return (struct pair){high, whole - high + series + small};
}

/* p * 2^n, if that is normal, where `rounded` is n + ROUNDER. A NaN does not pass through. */
RH_INLINE real scale_moderately(real p, real rounded)
{
    return real_of(bits_of(p) + (bits_of(rounded) << FRACTION_BITS));
}

/* Gives the power of |x| its sign, and takes the cases that have no logarithm. */
RH_INLINE real finish_unusual(real x, real y, real magnitude)
{
    bool is_integer = RINT(y) == y, is_odd = is_integer & (RINT(0.5f * y) != 0.5f * y);
    magnitude = pick((y == 0) | (x == 1) | ((x == -1) & is_integer), 1, magnitude);
    return pick((x < 0) & (x > -INF) & !is_integer, NOT_A_NUMBER, pick(is_odd, COPYSIGN(magnitude, x), magnitude));
}

real OWN(pow)(real x, real y)
{
    if (y == 2)
        return x * x;
    struct pair log = half_log(split(ABS(x)));
    real twice = y + y, product = twice * log.high;
    struct reduced parts = reduce_sum(product, fused(twice, log.low, fused(twice, log.high, -product)), ROUNDER);
    /* Adding the large terms last keeps whole powers of small integers exact. */
    real rest = 1 + (parts.high + exp_tail(parts)), result = scale_moderately(rest, parts.rounded);
    if (RH_RARELY(!((x > 0) & (ABS(product) < EXP_MODERATE)))) {
        result = pick(product > EXP_HIGHEST, INF, pick(product < EXP_LOWEST, 0, scale(rest, parts.n + BIASED_ROUNDER)));
        result = finish_unusual(x, y, result);
    }
    return result;
}

real OWN(pown)(real x, int32_t n)
{
#ifdef RH_DOUBLE
    return OWN(pow)(x, n);
#else /* repeated squaring, whose errors a double hides */
    if (n == 2)
        return x * x;
    double result = 1, square = x;
    for (uint32_t left = n < 0 ? -(uint32_t)n : (uint32_t)n; left; left >>= 1, square *= square)
        result *= left & 1 ? square : 1;
    return (float)(n < 0 ? 1 / result : result);
#endif
}
