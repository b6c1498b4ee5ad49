/* The functions whose results are exact or correctly rounded. */
#include "devlib/math/math.h"

#define BUILTINS(T, suffix, f)                                                                                         \
    UNARY(T, T, ceil_##suffix, __builtin_ceil##f(x))                                                                   \
    UNARY(T, T, floor_##suffix, __builtin_floor##f(x))                                                                 \
    UNARY(T, T, trunc_##suffix, TRUNC(x))                                                                              \
    UNARY(T, T, round_##suffix, __builtin_round##f(x))                                                                 \
    UNARY(T, T, rint_##suffix, RINT(x))                                                                                \
    UNARY(T, T, nearbyint_##suffix, RINT(x))                                                                           \
    UNARY(T, T, fabs_##suffix, ABS(x))                                                                                 \
    UNARY(T, T, sqrt_##suffix, SQRT(x))                                                                                \
    UNARY(int32_t, T, isfinite_##suffix, __builtin_isfinite(x))                                                        \
    UNARY(int32_t, T, isinf_##suffix, __builtin_isinf(x))                                                              \
    UNARY(int32_t, T, isnan_##suffix, __builtin_isnan(x))                                                              \
    UNARY(int32_t, T, signbit_##suffix, __builtin_signbit(x) != 0)                                                     \
    BINARY(T, copysign_##suffix, COPYSIGN(x, y))                                                                       \
    BINARY(T, fmax_##suffix, __builtin_fmax##f(x, y))                                                                  \
    BINARY(T, fmin_##suffix, __builtin_fmin##f(x, y))                                                                  \
    BINARY(T, fdim_##suffix, x <= y ? 0 : x - y)                                                                       \
    T __ocml_fma_##suffix(T x, T y, T z)                                                                               \
    {                                                                                                                  \
        return FMA(x, y, z);                                                                                           \
    }                                                                                                                  \
    T __ocml_modf_##suffix(T x, RH_PRIVATE T *whole)                                                                   \
    {                                                                                                                  \
        *whole = TRUNC(x);                                                                                             \
        return COPYSIGN(__builtin_isinf(x) ? 0 : x - TRUNC(x), x);                                                     \
    }
#define UNARY(Result, T, name, expression)                                                                             \
    Result __ocml_##name(T x)                                                                                          \
    {                                                                                                                  \
        return expression;                                                                                             \
    }
#define BINARY(T, name, expression)                                                                                    \
    T __ocml_##name(T x, T y)                                                                                          \
    {                                                                                                                  \
        return expression;                                                                                             \
    }
BUILTINS(float, f32, f)
BUILTINS(double, f64, )

float __ocml_ldexp_f32(float x, int32_t n)
{
    return (float)(x * double_power_of_two(clamp_int(n, -300, 300)));
}

/* Three factors. Going down, the last is the smallest that is normal, so that only it can round a result that is not
 * zero. */
double __ocml_ldexp_f64(double x, int32_t n)
{
    n = clamp_int(n, -2200, 2200);
    int32_t last = clamp_int(n, -1022, 1023), middle = clamp_int(n - last, -1022, 1023);
    return x * double_power_of_two(n - last - middle) * double_power_of_two(middle) * double_power_of_two(last);
}

int32_t __ocml_ilogb_f64(double x)
{
    bool is_small = ABS(x) < 0x1p-1022;
    int32_t exponent = (int32_t)(bits_of_double(x * (is_small ? 0x1p64 : 1)) >> 52 & 0x7ff) - 1023 - 64 * is_small;
    return __builtin_isinf(x) ? INT32_MAX : ABS(x) > 0 ? exponent : INT32_MIN;
}

int32_t __ocml_ilogb_f32(float x)
{
    return __ocml_ilogb_f64(x);
}

#define EXPONENTS(T, suffix, Bits)                                                                                     \
    UNARY(T, T, logb_##suffix, x == 0 ? -INF : __builtin_isfinite(x) ? (T)__ocml_ilogb_##suffix(x) : ABS(x))           \
    T __ocml_frexp_##suffix(T x, RH_PRIVATE int32_t *exponent)                                                         \
    {                                                                                                                  \
        int32_t n = x != 0 && __builtin_isfinite(x) ? __ocml_ilogb_##suffix(x) + 1 : 0;                                \
        *exponent = n;                                                                                                 \
        return __ocml_ldexp_##suffix(x, -n);                                                                           \
    }                                                                                                                  \
    T __ocml_scalbn_##suffix(T x, int32_t n)                                                                           \
    {                                                                                                                  \
        return __ocml_ldexp_##suffix(x, n);                                                                            \
    }                                                                                                                  \
    T __ocml_scalb_##suffix(T x, T n)                                                                                  \
    {                                                                                                                  \
        if (!__builtin_isfinite(n))                                                                                    \
            return n > 0 ? x * n : x / -n;                                                                             \
        return __ocml_ldexp_##suffix(x, (int32_t)AT_LEAST(AT_MOST(n, 4096), -4096));                                   \
    }                                                                                                                  \
    T __ocml_nextafter_##suffix(T x, T y)                                                                              \
    {                                                                                                                  \
        Bits bits = __builtin_bit_cast(Bits, x);                                                                       \
        T next = __builtin_bit_cast(T, (x < y) == (x > 0) ? bits + 1 : bits - 1);                                      \
        next = x == 0 ? COPYSIGN(__builtin_bit_cast(T, (Bits)1), y) : next;                                            \
        return __builtin_isunordered(x, y) ? x + y : x == y ? y : next;                                                \
    }
EXPONENTS(float, f32, uint32_t)
EXPONENTS(double, f64, uint64_t)

/* a mod d, for a / d < 2^52. The rounded quotient is at most one too large, and the fused product is exact. */
RH_INLINE double reduce(double a, double d, double *quotient)
{
    double q = TRUNC(a / d), r = FMA(-q, d, a);
    *quotient = r < 0 ? q - 1 : q;
    return a < d ? a : r < 0 ? r + d : r;
}

/* For a and d that are not negative. Long division, 50 bits a step. */
RH_INLINE double modulo(double a, double d)
{
    double quotient;
    if (RH_RARELY(!(a < d * 0x1p51))) {
        if (!(a < INF && d > 0))
            return NOT_A_NUMBER;
        while (a >= d * 0x1p51)
            a = reduce(a, __ocml_ldexp_f64(d, __ocml_ilogb_f64(a) - __ocml_ilogb_f64(d) - 50), &quotient);
    }
    return reduce(a, d, &quotient);
}

/* Gives the quotient's low seven bits, as AMD's GPUs do. */
RH_INLINE double nearest_remainder(double x, double y, int32_t *quotient)
{
    double q, d = ABS(y), r = reduce(modulo(ABS(x), 128 * d), d, &q);
    int32_t n = q < 128 ? (int32_t)q : 0;
    bool is_nearer_next = r > d - r || (r == d - r && n & 1);
    n = (n + is_nearer_next) & 127;
    *quotient = (x < 0) != (y < 0) ? -n : n;
    return COPYSIGN(1.0, x) * (is_nearer_next ? r - d : r);
}

#define REMAINDERS(T, suffix)                                                                                          \
    BINARY(T, fmod_##suffix, COPYSIGN((T)modulo(ABS(x), ABS(y)), x))                                                   \
    BINARY(T, remainder_##suffix, (T)nearest_remainder(x, y, &(int32_t){0}))                                           \
    T __ocml_remquo_##suffix(T x, T y, RH_PRIVATE int32_t *quotient)                                                   \
    {                                                                                                                  \
        int32_t n;                                                                                                     \
        T result = (T)nearest_remainder(x, y, &n);                                                                     \
        *quotient = n;                                                                                                 \
        return result;                                                                                                 \
    }
REMAINDERS(float, f32)
REMAINDERS(double, f64)
