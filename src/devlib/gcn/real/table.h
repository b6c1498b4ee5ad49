/* Polynomials whose coefficients are in memory, for rare functions that would otherwise be long. */
#ifndef RH_DEVLIB_GCN_REAL_TABLE_H
#define RH_DEVLIB_GCN_REAL_TABLE_H

#include "devlib/real/real.h"

/* Unrolled, its loads would all be in flight together, each with registers of its own. */
RH_INLINE real from_table(real x, const real *c, int32_t count)
{
    real sum = 0;
#pragma nounroll
    for (int32_t i = count - 1; i >= 0; i--)
        sum = fused(sum, x, c[i]);
    return sum;
}

#endif
