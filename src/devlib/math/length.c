/* Reciprocal square roots, and lengths of vectors without needless overflow. An infinite element wins over a NaN. */
#include "devlib/math/math.h"

float __ocml_rsqrt_f32(float x)
{
    return 1 / SQRT(x);
}

double __ocml_rsqrt_f64(double x)
{
    return 1 / SQRT(x);
}

float __ocml_native_sqrt_f32(float x)
{
    return SQRT(x);
}

RH_INLINE float length_f32(float x, float y, float z, float w, int count, bool is_reciprocal)
{
    double sum = FMA((double)x, (double)x, (double)y * y);
    sum = count > 2 ? FMA((double)z, (double)z, sum) : sum;
    sum = count > 3 ? FMA((double)w, (double)w, sum) : sum;
    sum = ((ABS(x) == INF) | (ABS(y) == INF) | (ABS(z) == INF) | (ABS(w) == INF)) ? INF : sum;
    return (float)(is_reciprocal ? 1 / SQRT(sum) : SQRT(sum));
}

/* A sum and its rounding error. */
struct wide {
    double high, low;
};

RH_INLINE struct wide add_square(struct wide sum, double x)
{
    double square = x * x, high = sum.high + square, part = high - sum.high;
    return (struct wide){high, sum.low + (sum.high - (high - part)) + (square - part) + FMA(x, x, -square)};
}

RH_INLINE double length_f64(double x, double y, double z, double w, int count, bool is_reciprocal)
{
    double largest = __builtin_fmax(__builtin_fmax(ABS(x), ABS(y)), __builtin_fmax(ABS(z), ABS(w)));
    double down = largest > 0x1p400 ? 0x1p-600 : largest < 0x1p-400 ? 0x1p600 : 1;
    double up = largest > 0x1p400 ? 0x1p600 : largest < 0x1p-400 ? 0x1p-600 : 1;
    x *= down;
    struct wide sum = add_square((struct wide){x * x, FMA(x, x, -(x * x))}, y * down);
    sum = count > 2 ? add_square(sum, z * down) : sum;
    sum = count > 3 ? add_square(sum, w * down) : sum;
    double root = SQRT(sum.high + sum.low);
    if (!is_reciprocal)
        return largest == INF ? largest : root * up;
    double r = 1 / root, excess = (FMA(-root, root, sum.high) + sum.low) * r * r / 2;
    return largest == INF ? 0 : root == 0 ? r : FMA(r, FMA(-r, root, 1.0) - excess, r) * down;
}

#define LENGTHS(T, suffix, r, is_reciprocal)                                                                           \
    T __ocml_##r##hypot_##suffix(T x, T y)                                                                             \
    {                                                                                                                  \
        return length_##suffix(x, y, 0, 0, 2, is_reciprocal);                                                          \
    }                                                                                                                  \
    T __ocml_##r##len3_##suffix(T x, T y, T z)                                                                         \
    {                                                                                                                  \
        return length_##suffix(x, y, z, 0, 3, is_reciprocal);                                                          \
    }                                                                                                                  \
    T __ocml_##r##len4_##suffix(T x, T y, T z, T w)                                                                    \
    {                                                                                                                  \
        return length_##suffix(x, y, z, w, 4, is_reciprocal);                                                          \
    }
LENGTHS(float, f32, , false)
LENGTHS(float, f32, r, true)
LENGTHS(double, f64, , false)
LENGTHS(double, f64, r, true)
