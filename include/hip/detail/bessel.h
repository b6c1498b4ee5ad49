/* Bessel functions of any integer order. Clang's own use a recurrence that loses every digit where |x| is below the
 * order; an overload with a condition that holds is preferred to them. */
#ifndef ROSEHIP_DETAIL_BESSEL_H
#define ROSEHIP_DETAIL_BESSEL_H

#include <hip/detail/qualifiers.h>

#define __ROSEHIP_BESSEL(name)                                                                                         \
    extern "C" __device__ double __rh_##name(int order, double x);                                                     \
    __ROSEHIP_D double name(int order, double x) __attribute__((enable_if(true, "")))                                  \
    {                                                                                                                  \
        return __rh_##name(order, x);                                                                                  \
    }                                                                                                                  \
    __ROSEHIP_D float name##f(int order, float x) __attribute__((enable_if(true, "")))                                 \
    {                                                                                                                  \
        return (float)__rh_##name(order, x);                                                                           \
    }
__ROSEHIP_BESSEL(jn)
__ROSEHIP_BESSEL(yn)
#undef __ROSEHIP_BESSEL

#endif
