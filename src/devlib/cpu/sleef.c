/* The functions that are left to SLEEF and libm, with the ends of their ranges where SLEEF stops short. */
#include "devlib/cpu/sleef.h"

#define FLOAT_FROM_SLEEF(name, error)                                                                                  \
    float __ocml_##name##_f32(float x)                                                                                 \
    {                                                                                                                  \
        return Sleef_##name##f_##error(x);                                                                             \
    }
#define DOUBLE_FROM_SLEEF(name, error)                                                                                 \
    double __ocml_##name##_f64(double x)                                                                               \
    {                                                                                                                  \
        return Sleef_##name##_##error(x);                                                                              \
    }
#define FROM_SLEEF(name, error) FLOAT_FROM_SLEEF(name, error) DOUBLE_FROM_SLEEF(name, error)

FROM_SLEEF(acos, u10)
FROM_SLEEF(asin, u10)
FROM_SLEEF(atanh, u10)
FROM_SLEEF(cbrt, u10)
FROM_SLEEF(erfc, u15)
FROM_SLEEF(expm1, u10)
FROM_SLEEF(lgamma, u10)
FROM_SLEEF(tan, u10)
DOUBLE_FROM_SLEEF(exp10, u10)
DOUBLE_FROM_SLEEF(exp2, u10)
DOUBLE_FROM_SLEEF(log10, u10)
DOUBLE_FROM_SLEEF(log2, u10)
DOUBLE_FROM_SLEEF(tanh, u10)

/* e^a / 2 for a >= 700, just short of where e^a overflows. Taking out a multiple of ln(2) in two parts is exact. */
RH_INLINE double half_exp_of_large(double a)
{
    double reduced = __ocml_exp_f64(a - 0x1.62e42fefa38p-1 * 4);
    return reduced == INF ? reduced : 8 * FMA(reduced, -0x1.ef35793c7673p-45 * 4, reduced);
}

#define HYPERBOLIC(T, suffix, f, large, half_exp)                                                                      \
    T __ocml_sinh_##suffix(T x)                                                                                        \
    {                                                                                                                  \
        return RH_RARELY(ABS(x) > (large)) ? COPYSIGN((T)(half_exp), x) : Sleef_sinh##f##_u10(x);                      \
    }                                                                                                                  \
    T __ocml_cosh_##suffix(T x)                                                                                        \
    {                                                                                                                  \
        return RH_RARELY(ABS(x) > (large)) ? (T)(half_exp) : Sleef_cosh##f##_u10(x);                                   \
    }                                                                                                                  \
    T __ocml_asinh_##suffix(T x)                                                                                       \
    {                                                                                                                  \
        return RH_RARELY(ABS(x) > 0x1p60f) ? COPYSIGN(Sleef_log##f##_u10(ABS(x)) + (T)LN_2, x)                         \
                                           : Sleef_asinh##f##_u10(x);                                                  \
    }                                                                                                                  \
    T __ocml_acosh_##suffix(T x)                                                                                       \
    {                                                                                                                  \
        return RH_RARELY(x > 0x1p60f) ? Sleef_log##f##_u10(x) + (T)LN_2 : Sleef_acosh##f##_u10(x);                     \
    }                                                                                                                  \
    T __ocml_log1p_##suffix(T x)                                                                                       \
    {                                                                                                                  \
        return RH_RARELY(x > 0x1p100f) ? Sleef_log##f##_u10(x) : Sleef_log1p##f##_u10(x);                              \
    }
#define LN_2 0x1.62e42fefa39efp-1
HYPERBOLIC(float, f32, f, 88, 0.5 * __ocml_exp_f64(ABS(x)))
HYPERBOLIC(double, f64, , 700, half_exp_of_large(ABS(x)))

RH_CONST double tgamma(double);

/* SLEEF loses digits, and the sign, where the result is about to underflow. */
double __ocml_tgamma_f64(double x)
{
    return RH_RARELY(x < -160) ? tgamma(x) : Sleef_tgamma_u10(x);
}

float __ocml_tgamma_f32(float x)
{
    return RH_RARELY(x < -30) ? (float)tgamma((double)x) : Sleef_tgammaf_u10(x);
}

#define FROM_LIBM(name)                                                                                                \
    RH_CONST double name(double);                                                                                      \
    double __ocml_##name##_f64(double x)                                                                               \
    {                                                                                                                  \
        return name(x);                                                                                                \
    }                                                                                                                  \
    float __ocml_##name##_f32(float x)                                                                                 \
    {                                                                                                                  \
        return (float)name(x);                                                                                         \
    }
FROM_LIBM(j0)
FROM_LIBM(j1)
FROM_LIBM(y0)
FROM_LIBM(y1)

RH_CONST double jn(int order, double x);
RH_CONST double yn(int order, double x);

double __rh_jn(int32_t order, double x)
{
    return jn(order, x);
}

double __rh_yn(int32_t order, double x)
{
    return yn(order, x);
}
