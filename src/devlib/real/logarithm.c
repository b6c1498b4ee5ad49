/* Logarithms, and the inverse hyperbolic functions that are made of them. */
#include "devlib/real/logarithm.h"

/* log(1 + f) - f, as the product of two factors. */
struct tail {
    real first, second;
};

RH_INLINE struct tail log_tail(real f)
{
#ifdef RH_DOUBLE /* log(1 + f) = 2 atanh(s), and 2 s = f - s f */
    real s = OWN(quotient)(f, 2 + f), t = s * s;
    real p = POLY(t, 0x1.5555555555593p-1, 0x1.999999997fad6p-2, 0x1.2492494215c5dp-2, 0x1.c71c51ed993ebp-3,
                  0x1.74664457fa445p-3, 0x1.39a132e3ae3c4p-3, 0x1.2f0a9e47d8b62p-3);
    return (struct tail){s, fused(p, t, -f)};
#else
    return (struct tail){f,
                         f * POLY(f, -0x1.fffff8p-2f, 0x1.555550p-2f, -0x1.000432p-2f, 0x1.99a414p-3f, -0x1.5425d8p-3f,
                                  0x1.226e9ap-3f, -0x1.0f3faep-3f, 0x1.085c5cp-3f, -0x1.383b56p-4f)};
#endif
}

/* Adds `small` to the logarithm. A float's ln(2) is good enough without its low part. */
RH_INLINE real log_of_parts(struct log_parts x, real small)
{
    struct tail tail = log_tail(x.fraction);
    small = EITHER(small, fused(x.exponent, LN_2_LOW, small));
    return fused(x.exponent, LN_2, x.fraction + fused(tail.first, tail.second, small));
}

real OCML(log)(real x)
{
    struct log_parts parts = split(x);
#ifdef RH_DOUBLE
    return log_of_parts(parts, -0.0);
#else
    struct tail tail = log_tail(parts.fraction);
    return fused(parts.exponent, LN_2, fused(tail.first, tail.second, parts.fraction));
#endif
}

/* log(1 + f) * factor + small. */
RH_INLINE real log_times(real f, struct pair factor, real small)
{
    struct tail tail = log_tail(f);
    return fused(f, factor.high, fused(tail.first * factor.high, tail.second, fused(f, factor.low, small)));
}

real OCML(log2)(real x)
{
    struct log_parts parts = split(x);
    struct pair factor = {LOG2_E, EITHER(0x1.4ae0c0p-26f, 0x1.777d0ffda0d24p-56)};
    return log_times(parts.fraction, factor, -0.0f) + parts.exponent;
}

/* Both parts of log10(2) are positive, so that an infinite exponent gives no NaN. */
real OCML(log10)(real x)
{
    struct log_parts parts = split(x);
    struct pair factor = {EITHER(0x1.bcb7b2p-2f, 0x1.bcb7b1526e50ep-2),
                          EITHER(-0x1.5b235ep-27f, 0x1.95355baaafad3p-57)};
    real small = parts.exponent * EITHER(0x1.09f7ap-26f, 0x1.e623e2566b02ep-55);
    return fused(parts.exponent, EITHER(0x1.344134p-2f, 0x1.34413509f79fep-2),
                 log_times(parts.fraction, factor, small));
}

/* The functions below round the logarithm's argument, and add back its relative error. */

real OCML(log1p)(real x)
{
    real u = 1 + x, result = COPYSIGN(log_of_parts(split_normal(u), (x - (u - 1)) / u), x);
    if (RH_RARELY(!is_positive_normal(u)))
        result = log_of_special(u);
    return result;
}

/* Below this, asinh(a) and atanh(a) round to a. */
#define TINY EITHER(0x1p-12f, 0x1p-27)

/* log(a + sqrt(a^2 + one)), where `one` is 1 or -1. For a huge `a` it is log(2 a). */
RH_INLINE real log_with_root(real a, real one)
{
    real square = fused(a, a, one), root = OWN(root)(square), u = a + root, twice = root + root;
    real excess = one > 0 ? fused(a, a, 1 - square) + fused(-root, root, square)
                          : fused(a, a, -(a * a)) + fused(-root, root, a * a - 1);
    real lost = one > 0 ? a - (u - root) : root - (u - a);
    bool is_huge = a > 0x1p40f;
    struct log_parts parts = split_normal(pick(is_huge, a, u));
    parts.exponent = pick(is_huge, parts.exponent + 1, parts.exponent);
    return log_of_parts(parts, pick(is_huge, 0, OWN(quotient)(fused(twice, lost, excess), twice * u)));
}

real OCML(asinh)(real x)
{
    real a = ABS(x);
    return COPYSIGN(pick((a > TINY) & (a < INF), log_with_root(a, 1), a), x);
}

real OCML(acosh)(real x)
{
    return pick((x > 1) & (x < INF), log_with_root(x, -1), pick(x < 1, NOT_A_NUMBER, x - 1));
}

real OCML(atanh)(real x)
{
    real a = ABS(x), above = 1 + a, below = 1 - a, u = OWN(quotient)(above, below);
    real excess = fused(-u, below, above) + fused(-u, 1 - below - a, a - (above - 1));
    real result = 0.5f * log_of_parts(split_normal(u), OWN(quotient)(excess, above));
    return COPYSIGN(pick(a < TINY, a, pick(a < 1, result, pick(a == 1, INF, NOT_A_NUMBER))), x);
}
