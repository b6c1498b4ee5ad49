/* Remainders. The fused product is exact, so only the quotient can be wrong. */
#include "devlib/real/real.h"

/* The C library's. Under its own name clang would make fmod an frem, which is lowered to the function below. */
RH_CONST real library_fmod(real x, real y) __asm("fmod" C_SUFFIX);
RH_CONST real library_remainder(real x, real y) __asm("remainder" C_SUFFIX);

/* Below this, a rounded quotient is off by at most one. */
#define LARGEST_QUOTIENT EITHER(0x1p22f, 0x1p51)

real OCML(fmod)(real x, real y)
{
    real a = ABS(x), d = ABS(y), q = TRUNC(a / d), r = fused(-q, d, a);
    real result = COPYSIGN(pick(r < 0, r + d, r), x);
    if (RH_RARELY(!(q < LARGEST_QUOTIENT) | (r != r)))
        result = library_fmod(x, y);
    return result;
}

real OCML(remainder)(real x, real y)
{
    real a = ABS(x), d = ABS(y), q = RINT(a / d), r = fused(-q, d, a), result = flip(r, bits_of(x));
    if (RH_RARELY(!((q < LARGEST_QUOTIENT) & (ABS(r + r) <= d))))
        result = library_remainder(x, y);
    return result;
}
