/* The steps that a target may have shorter ways to take. */
#include "devlib/real/exponential.h"

STEP real OWN(quotient)(real dividend, real divisor)
{
    return dividend / divisor;
}

STEP real OWN(root)(real x)
{
    return SQRT(x);
}

/* Two factors reach overflow and the denormals with one rounding. */
STEP real OWN(scale)(real p, real biased)
{
    real second = pick(biased < BIASED_ROUNDER, EITHER(0x1p-64f, 0x1p-512), EITHER(0x1p64f, 0x1p512));
    return p * power_over(biased, second) * second;
}

/* One factor is enough. */
STEP real OWN(exp_moderate)(real x)
{
    struct reduced parts = reduce(x, ROUNDER + EXPONENT_BIAS);
    return exp_of_rest(parts) * real_of(bits_of(parts.rounded) << FRACTION_BITS);
}
