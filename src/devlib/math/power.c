/* Powers whose exponent the source spells out, as formulas do. That is decided before a launch's facts are known, so
 * every variant of a kernel rounds alike. */
#include "devlib/math/math.h"

RH_INLINE float times_square_f32(float x, bool twice)
{
    double square = (double)x * x;
    return (float)(square * (twice ? square : x));
}

/* The square's rounding error is carried along. */
RH_INLINE double times_square_f64(double x, bool twice)
{
    double square = x * x, error = FMA(x, x, -square), factor = twice ? square : x, plain = square * factor;
    return ABS(plain) < INF ? FMA(square, factor, error * (twice ? 2 * square : x)) : plain;
}

#define POWERS(real, suffix)                                                                                           \
    RH_INLINE real small_power_##suffix(real x, real y)                                                                \
    {                                                                                                                  \
        if (y == (real)0.5)                                                                                            \
            return x == -INF ? INF : ABS(SQRT(x));                                                                     \
        return y == -1 ? 1 / x : y == 1 ? x : y == 2 ? x * x : times_square_##suffix(x, y == 4);                       \
    }                                                                                                                  \
    real __ocml_pow_##suffix(real x, real y)                                                                           \
    {                                                                                                                  \
        bool is_small = (y == (real)0.5) | (y == -1) | (y == 1) | (y == 2) | (y == 3) | (y == 4);                      \
        return __builtin_constant_p(y) && is_small ? small_power_##suffix(x, y) : __rh_pow_##suffix(x, y);             \
    }                                                                                                                  \
    real __ocml_pown_##suffix(real x, int32_t n)                                                                       \
    {                                                                                                                  \
        bool is_small = (n == -1) | ((n >= 1) & (n <= 4));                                                             \
        return __builtin_constant_p(n) && is_small ? small_power_##suffix(x, (real)n) : __rh_pown_##suffix(x, n);      \
    }

POWERS(float, f32)
POWERS(double, f64)
