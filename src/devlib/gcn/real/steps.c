/* The GPU's shorter ways to take the steps that the files of real/ mark. */
#include "devlib/gcn/maths/instructions.h"
#include "devlib/real/exponential.h"

/* Newton's method on the reciprocal, and then on the quotient. */
STEP real OWN(quotient)(real dividend, real divisor)
{
    real inverse = V(rcp)(divisor);
    inverse = EITHER(inverse, fused(fused(-divisor, inverse, 1), inverse, inverse));
    real guess = dividend * inverse;
    return fused(fused(-divisor, guess, dividend), inverse, guess);
}

STEP real OWN(scale)(real p, real biased)
{
    return V(ldexp)(p, (int32_t)(bits_of(biased) - bits_of(BIASED_ROUNDER)));
}

#ifndef RH_DOUBLE
STEP real OWN(root)(real x)
{
    return v_sqrt_f32(x);
}

STEP real OWN(folded)(real a)
{
    return pick(a > 1, v_rcp_f32(a), a);
}

STEP real OWN(exp_moderate)(real x)
{
    return v_exp_f32(x * LOG2_E);
}
#endif
