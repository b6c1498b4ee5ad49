/* SLEEF's scalar functions, which the vectoriser replaces with the vector ones. The suffix is the error in tenths of
 * an ULP. All are in SLEEF 3.5.1. */
#ifndef RH_DEVLIB_CPU_SLEEF_H
#define RH_DEVLIB_CPU_SLEEF_H

#include "devlib/math/math.h"

#define SLEEF_UNARY(name, error)                                                                                       \
    RH_CONST float Sleef_##name##f_##error(float);                                                                     \
    RH_CONST double Sleef_##name##_##error(double)

SLEEF_UNARY(cos, u10);
SLEEF_UNARY(lgamma, u10);
SLEEF_UNARY(sin, u10);
SLEEF_UNARY(tan, u10);
SLEEF_UNARY(tgamma, u10);

#endif
