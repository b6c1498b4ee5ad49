/* The functions that read or change a number's exponent. */
#include "devlib/gcn/maths/instructions.h"
#include "devlib/real/real.h"

real OCML(ldexp)(real x, int32_t n)
{
    return V(ldexp)(x, n);
}

real OCML(frexp)(real x, RH_PRIVATE int32_t *exponent)
{
    *exponent = V(frexp_exp)(x);
    return V(frexp_mant)(x);
}

int32_t OCML(ilogb)(real x)
{
    int32_t exponent = V(frexp_exp)(x) - 1;
    return ABS(x) == INF ? INT32_MAX : ABS(x) > 0 ? exponent : INT32_MIN;
}

real OCML(logb)(real x)
{
    return pick(x == 0, -INF, pick(ABS(x) < INF, (real)(V(frexp_exp)(x) - 1), ABS(x)));
}
