/* Complex numbers as pairs, for C and C++, on the host and the device. Unlike HIP's, the quotient and the magnitude
 * are scaled, so that no square overflows. */
#ifndef ROSEHIP_CUDA_CUCOMPLEX_H
#define ROSEHIP_CUDA_CUCOMPLEX_H
#define CU_COMPLEX_H_

#include <hip/hip_complex.h>

#include "vector_types.h"

typedef float2 cuFloatComplex;
typedef double2 cuDoubleComplex;
typedef cuFloatComplex cuComplex;

#define __ROSEHIP_AS_HIP(Result, name, parameters, call)                                                               \
    __ROSEHIP_HD Result name parameters                                                                                \
    {                                                                                                                  \
        return call;                                                                                                   \
    }
#define __ROSEHIP_COMPLEX(Complex, T, f)                                                                               \
    __ROSEHIP_AS_HIP(Complex, make_##Complex, (T real, T imaginary), make_##T##2(real, imaginary))                     \
    __ROSEHIP_AS_HIP(T, cuCreal##f, (Complex z), hipCreal##f(z))                                                       \
    __ROSEHIP_AS_HIP(T, cuCimag##f, (Complex z), hipCimag##f(z))                                                       \
    __ROSEHIP_AS_HIP(Complex, cuConj##f, (Complex z), hipConj##f(z))                                                   \
    __ROSEHIP_AS_HIP(Complex, cuCadd##f, (Complex p, Complex q), hipCadd##f(p, q))                                     \
    __ROSEHIP_AS_HIP(Complex, cuCsub##f, (Complex p, Complex q), hipCsub##f(p, q))                                     \
    __ROSEHIP_AS_HIP(Complex, cuCmul##f, (Complex p, Complex q), hipCmul##f(p, q))                                     \
    __ROSEHIP_AS_HIP(Complex, cuCfma##f, (Complex p, Complex q, Complex r), hipCfma##f(p, q, r))                       \
    __ROSEHIP_HD T cuCabs##f(Complex z)                                                                                \
    {                                                                                                                  \
        return hypot##f(z.x, z.y);                                                                                     \
    }                                                                                                                  \
    __ROSEHIP_HD Complex cuCdiv##f(Complex p, Complex q)                                                               \
    {                                                                                                                  \
        T scale = 1 / (__builtin_fabs##f(q.x) + __builtin_fabs##f(q.y));                                               \
        return hipCdiv##f(make_##T##2(p.x * scale, p.y * scale), make_##T##2(q.x * scale, q.y * scale));               \
    }
__ROSEHIP_COMPLEX(cuFloatComplex, float, f)
__ROSEHIP_COMPLEX(cuDoubleComplex, double, )
__ROSEHIP_AS_HIP(cuComplex, make_cuComplex, (float real, float imaginary), make_float2(real, imaginary))
__ROSEHIP_AS_HIP(cuFloatComplex, cuComplexDoubleToFloat, (cuDoubleComplex z), hipComplexDoubleToFloat(z))
__ROSEHIP_AS_HIP(cuDoubleComplex, cuComplexFloatToDouble, (cuFloatComplex z), hipComplexFloatToDouble(z))
#undef __ROSEHIP_COMPLEX
#undef __ROSEHIP_AS_HIP

#endif
