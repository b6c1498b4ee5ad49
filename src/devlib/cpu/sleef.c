/* The functions that are left to SLEEF and libm. */
#include "devlib/cpu/sleef.h"

float __ocml_lgamma_f32(float x)
{
    return Sleef_lgammaf_u10(x);
}

double __ocml_lgamma_f64(double x)
{
    return Sleef_lgamma_u10(x);
}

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
