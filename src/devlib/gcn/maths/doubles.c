/* The reciprocal square root, by a step of Halley's method. That of floats needs none: see gcn/maths/floats.c. */
#include "devlib/gcn/maths/instructions.h"

double __ocml_rsqrt_f64(double x)
{
    double guess = v_rsq_f64(x), error = FMA(-(x * guess), guess, 1.0);
    double better = FMA(guess * error, FMA(error, 0.375, 0.5), guess);
    return __builtin_isnormal(guess) ? better : guess;
}
