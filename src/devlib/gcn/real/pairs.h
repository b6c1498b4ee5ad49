/* Arithmetic on pairs, after Dekker and Knuth. */
#ifndef RH_DEVLIB_GCN_REAL_PAIRS_H
#define RH_DEVLIB_GCN_REAL_PAIRS_H

#include "devlib/real/real.h"

RH_INLINE struct pair exact_sum(real a, real b)
{
    real high = a + b, part = high - a;
    return (struct pair){high, (a - (high - part)) + (b - part)};
}

RH_INLINE struct pair exact_product(real a, real b)
{
    return (struct pair){a * b, fused(a, b, -(a * b))};
}

/* The low part is left to grow. */
RH_INLINE struct pair plus(struct pair a, real b)
{
    struct pair sum = exact_sum(a.high, b);
    return (struct pair){sum.high, sum.low + a.low};
}

RH_INLINE struct pair times(struct pair a, struct pair b)
{
    struct pair product = exact_product(a.high, b.high);
    return (struct pair){product.high, fused(a.high, b.low, fused(a.low, b.high, product.low))};
}

#endif
