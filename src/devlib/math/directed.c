/* Arithmetic and conversions that round down, up or toward zero. Each computes the nearest result and the sign of what
 * that left over, and then steps to a neighbour if need be; the processor's rounding mode is never changed. */
#include "devlib/math/math.h"

enum direction { rte, rtn, rtp, rtz };

/* The exact result lies on the side of `nearest` that the sign of `rest` shows. A NaN there means that it is exact. */
struct rounded {
    double nearest, rest;
};

/* -1, 0 or 1: how the magnitude must move. */
RH_INLINE int step(bool is_negative, double rest, enum direction direction)
{
    bool is_above = is_negative ? rest < 0 : rest > 0, is_below = is_negative ? rest > 0 : rest < 0;
    bool grows = direction == (is_negative ? rtn : rtp);
    return direction == rte ? 0 : grows ? is_above : -is_below;
}

RH_INLINE double settle_f64(struct rounded r, enum direction direction)
{
    return double_of_bits(bits_of_double(r.nearest) + step(__builtin_signbit(r.nearest), r.rest, direction));
}

RH_INLINE float settle_f32(struct rounded r, enum direction direction)
{
    float nearest = (float)r.nearest;
    double rest = nearest == r.nearest ? r.rest : r.nearest - nearest;
    return float_of_bits(bits_of_float(nearest) + step(__builtin_signbit(nearest), rest, direction));
}

/* Dekker's exact sum, which gives a rest of the right sign on overflow too. */
RH_INLINE struct rounded exact_sum(double a, double b)
{
    double sum = a + b;
    return (struct rounded){sum, ABS(a) > ABS(b) ? a - sum + b : b - sum + a};
}

/* Rounding down, a sum that cancels is -0. */
RH_INLINE struct rounded add(double a, double b, enum direction direction)
{
    struct rounded sum = exact_sum(a, b);
    sum.nearest = direction == rtn ? -(-a - b) : sum.nearest;
    return sum;
}

/* Residuals are taken between operands scaled to near 1, where they cannot underflow. */
RH_INLINE int32_t exponent_of(double x)
{
    return x != 0 && __builtin_isfinite(x) ? __ocml_ilogb_f64(x) : 0;
}

RH_INLINE struct rounded multiply(double a, double b)
{
    int32_t m = exponent_of(a), n = exponent_of(b);
    return (struct rounded){a * b,
                            FMA(__ocml_ldexp_f64(a, -m), __ocml_ldexp_f64(b, -n), -__ocml_ldexp_f64(a * b, -m - n))};
}

RH_INLINE struct rounded divide(double a, double b)
{
    int32_t m = exponent_of(a), n = exponent_of(b);
    double rest = FMA(-__ocml_ldexp_f64(a / b, n - m), __ocml_ldexp_f64(b, -n), __ocml_ldexp_f64(a, -m));
    return (struct rounded){a / b, b < 0 ? -rest : rest};
}

RH_INLINE struct rounded root(double x)
{
    double scale = x < 1 ? 0x1p200 : 1, scaled = SQRT(x) * scale;
    return (struct rounded){SQRT(x), FMA(-scaled, scaled, x * scale * scale)};
}

/* The sign of a sum of four, through Shewchuk's expansions: the largest part that is not zero decides it. */
RH_INLINE double sign_of_sum(struct rounded pair, double c, double d)
{
    struct rounded low = exact_sum(c, pair.rest), high = exact_sum(low.nearest, pair.nearest);
    struct rounded first = exact_sum(d, low.rest), second = exact_sum(first.nearest, high.rest);
    struct rounded third = exact_sum(second.nearest, high.nearest);
    return third.nearest != 0 ? third.nearest : second.rest != 0 ? second.rest : first.rest;
}

RH_INLINE struct rounded multiply_add(double a, double b, double c, enum direction direction)
{
    if (a == 0 || b == 0 || !__builtin_isfinite(a) || !__builtin_isfinite(b) || !__builtin_isfinite(c))
        return (struct rounded){direction == rtn ? -FMA(-a, b, -c) : FMA(a, b, c), 0};
    double nearest = direction == rtn ? -FMA(-a, b, -c) : FMA(a, b, c);
    if (__builtin_isinf(nearest))
        return (struct rounded){nearest, -nearest};
    int32_t m = exponent_of(a), n = exponent_of(b), gap = exponent_of(c) - m - n;
    a = __ocml_ldexp_f64(a, -m);
    b = __ocml_ldexp_f64(b, -n);
    if (c != 0 && gap > 200)
        return (struct rounded){nearest, a * b};
    /* Far below the product, only the addend's sign matters. */
    c = c != 0 && gap < -200 ? COPYSIGN(0x1p-200, c) : __ocml_ldexp_f64(c, -m - n);
    struct rounded product = {a * b, FMA(a, b, -(a * b))};
    return (struct rounded){nearest, sign_of_sum(product, c, -__ocml_ldexp_f64(nearest, -m - n))};
}

/* Keeps the leading bits that a double holds. */
RH_INLINE struct rounded from_integer(uint64_t magnitude, bool is_negative)
{
    int spare = clamp_int(64 - __builtin_clzg(magnitude, 64) - 53, 0, 63);
    double kept = (double)(magnitude >> spare << spare), rest = (double)(magnitude & ((1ull << spare) - 1));
    return is_negative ? (struct rounded){-kept, -rest} : (struct rounded){kept, rest};
}

#define FUNCTION(T, name, direction, parameters, suffix, value)                                                        \
    T name parameters                                                                                                  \
    {                                                                                                                  \
        return settle_##suffix(value, direction);                                                                      \
    }

/* A product of floats is exact as a double, and a quotient or a root of floats is a float only if it is exact. */
#define ARITHMETIC(d)                                                                                                  \
    FUNCTION(float, __ocml_add_##d##_f32, d, (float a, float b), f32, add(a, b, d))                                    \
    FUNCTION(float, __ocml_sub_##d##_f32, d, (float a, float b), f32, add(a, -b, d))                                   \
    FUNCTION(float, __ocml_mul_##d##_f32, d, (float a, float b), f32, ((struct rounded){(double)a * b, 0}))            \
    FUNCTION(float, __ocml_div_##d##_f32, d, (float a, float b), f32, ((struct rounded){(double)a / b, 0}))            \
    FUNCTION(float, __ocml_sqrt_##d##_f32, d, (float a), f32, ((struct rounded){SQRT((double)a), 0}))                  \
    FUNCTION(double, __ocml_add_##d##_f64, d, (double a, double b), f64, add(a, b, d))                                 \
    FUNCTION(double, __ocml_sub_##d##_f64, d, (double a, double b), f64, add(a, -b, d))                                \
    FUNCTION(double, __ocml_mul_##d##_f64, d, (double a, double b), f64, multiply(a, b))                               \
    FUNCTION(double, __ocml_div_##d##_f64, d, (double a, double b), f64, divide(a, b))                                 \
    FUNCTION(double, __ocml_sqrt_##d##_f64, d, (double a), f64, root(a))

#define DIRECTED(d)                                                                                                    \
    ARITHMETIC(d)                                                                                                      \
    FUNCTION(float, __ocml_fma_##d##_f32, d, (float a, float b, float c), f32, add((double)a *b, c, d))                \
    FUNCTION(double, __ocml_fma_##d##_f64, d, (double a, double b, double c), f64, multiply_add(a, b, c, d))           \
    FUNCTION(float, __ocml_cvt##d##_f32_f64, d, (double a), f32, ((struct rounded){a, 0}))                             \
    FUNCTION(float, __ocml_cvt##d##_f32_u64, d, (uint64_t a), f32, from_integer(a, false))                             \
    FUNCTION(double, __ocml_cvt##d##_f64_u64, d, (uint64_t a), f64, from_integer(a, false))                            \
    FUNCTION(float, __ocml_cvt##d##_f32_s64, d, (int64_t a), f32,                                                      \
             from_integer(a < 0 ? -(uint64_t)a : (uint64_t)a, a < 0))                                                  \
    FUNCTION(double, __ocml_cvt##d##_f64_s64, d, (int64_t a), f64,                                                     \
             from_integer(a < 0 ? -(uint64_t)a : (uint64_t)a, a < 0))                                                  \
    _Float16 __ocml_cvt##d##_f16_f32(float a)                                                                          \
    {                                                                                                                  \
        _Float16 nearest = (_Float16)a;                                                                                \
        uint16_t bits = __builtin_bit_cast(uint16_t, nearest);                                                         \
        return __builtin_bit_cast(_Float16, (uint16_t)(bits + step(bits >> 15, a - (float)nearest, d)));               \
    }

ARITHMETIC(rte)
DIRECTED(rtn)
DIRECTED(rtp)
DIRECTED(rtz)

float __ocml_fma_rte_f32(float a, float b, float c)
{
    return FMA(a, b, c);
}

double __ocml_fma_rte_f64(double a, double b, double c)
{
    return FMA(a, b, c);
}
