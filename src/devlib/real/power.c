/* x^y as e^(y log(x)). The exponential magnifies an error in the logarithm, so that is kept as a pair. */
#include "devlib/real/exponential.h"
#include "devlib/real/logarithm.h"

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
        result =
            pick(product > EXP_HIGHEST, INF, pick(product < EXP_LOWEST, 0, OWN(scale)(rest, parts.n + BIASED_ROUNDER)));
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
