/* SLEEF's scalar functions, which the vectoriser replaces with the vector ones. The suffix is the error in tenths of
 * an ULP. All are in SLEEF 3.5.1. */
#ifndef RH_DEVLIB_CPU_SLEEF_H
#define RH_DEVLIB_CPU_SLEEF_H

#include "devlib/math/math.h"

#define SLEEF_UNARY(name, error)                                                                                       \
    RH_CONST float Sleef_##name##f_##error(float);                                                                     \
    RH_CONST double Sleef_##name##_##error(double)
#define SLEEF_BINARY(name, error)                                                                                      \
    RH_CONST float Sleef_##name##f_##error(float, float);                                                              \
    RH_CONST double Sleef_##name##_##error(double, double)

SLEEF_UNARY(acos, u10);
SLEEF_UNARY(acosh, u10);
SLEEF_UNARY(asin, u10);
SLEEF_UNARY(asinh, u10);
SLEEF_UNARY(atanh, u10);
SLEEF_UNARY(cbrt, u10);
SLEEF_UNARY(cos, u10);
SLEEF_UNARY(cosh, u10);
SLEEF_UNARY(cospi, u05);
SLEEF_UNARY(erfc, u15);
SLEEF_UNARY(exp10, u10);
SLEEF_UNARY(exp2, u10);
SLEEF_UNARY(expm1, u10);
SLEEF_UNARY(lgamma, u10);
SLEEF_UNARY(log, u10);
SLEEF_UNARY(log10, u10);
SLEEF_UNARY(log1p, u10);
SLEEF_UNARY(log2, u10);
SLEEF_UNARY(sin, u10);
SLEEF_UNARY(sinh, u10);
SLEEF_UNARY(sinpi, u05);
SLEEF_UNARY(tan, u10);
SLEEF_UNARY(tanh, u10);
SLEEF_UNARY(tgamma, u10);
SLEEF_BINARY(atan2, u10);
SLEEF_BINARY(pow, u10);

#endif
