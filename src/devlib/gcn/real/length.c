/* Lengths of vectors, at a scale where the largest element is near 1. An infinite element wins over a NaN. */
#include "devlib/gcn/maths/instructions.h"
#include "devlib/real/real.h"

RH_INLINE real add_square(real sum, real x, int32_t exponent)
{
    real scaled = V(ldexp)(x, -exponent);
    return fused(scaled, scaled, sum);
}

RH_INLINE real length(real x, real y, real z, real w, int count, bool is_reciprocal)
{
    real largest = __builtin_elementwise_maximumnum(ABS(x), ABS(y));
    largest = count > 2 ? __builtin_elementwise_maximumnum(largest, ABS(z)) : largest;
    largest = count > 3 ? __builtin_elementwise_maximumnum(largest, ABS(w)) : largest;
    int32_t exponent = V(frexp_exp)(largest);
    real first = V(ldexp)(x, -exponent), sum = add_square(first * first, y, exponent);
    sum = count > 2 ? add_square(sum, z, exponent) : sum;
    sum = count > 3 ? add_square(sum, w, exponent) : sum;
    sum = pick(largest == INF, largest, sum);
    return is_reciprocal ? V(ldexp)(V(rsq)(sum), -exponent) : V(ldexp)(OWN(root)(sum), exponent);
}

#define LENGTHS(r, is_reciprocal)                                                                                      \
    real OCML(r##hypot)(real x, real y)                                                                                \
    {                                                                                                                  \
        return length(x, y, 0, 0, 2, is_reciprocal);                                                                   \
    }                                                                                                                  \
    real OCML(r##len3)(real x, real y, real z)                                                                         \
    {                                                                                                                  \
        return length(x, y, z, 0, 3, is_reciprocal);                                                                   \
    }                                                                                                                  \
    real OCML(r##len4)(real x, real y, real z, real w)                                                                 \
    {                                                                                                                  \
        return length(x, y, z, w, 4, is_reciprocal);                                                                   \
    }
LENGTHS(, false)
#ifndef RH_DOUBLE /* a double's reciprocal needs the care of math/length.c */
LENGTHS(r, true)
#endif
