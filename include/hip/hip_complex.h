/* Complex numbers as pairs, for C and C++, on the host and the device. */
#ifndef HIP_INCLUDE_HIP_HIP_COMPLEX_H
#define HIP_INCLUDE_HIP_HIP_COMPLEX_H
#define HIP_INCLUDE_HIP_AMD_DETAIL_HIP_COMPLEX_H

#include <hip/hip_vector_types.h>

#ifndef __HIPCC_RTC__
#include <math.h>
#endif

typedef float2 hipFloatComplex;
typedef double2 hipDoubleComplex;
typedef hipFloatComplex hipComplex;

#define __ROSEHIP_COMPLEX(Complex, T, f)                                                                               \
    __ROSEHIP_HD Complex make_##Complex(T real, T imaginary)                                                           \
    {                                                                                                                  \
        return make_##T##2(real, imaginary);                                                                           \
    }                                                                                                                  \
    __ROSEHIP_HD T hipCreal##f(Complex z)                                                                              \
    {                                                                                                                  \
        return z.x;                                                                                                    \
    }                                                                                                                  \
    __ROSEHIP_HD T hipCimag##f(Complex z)                                                                              \
    {                                                                                                                  \
        return z.y;                                                                                                    \
    }                                                                                                                  \
    __ROSEHIP_HD Complex hipConj##f(Complex z)                                                                         \
    {                                                                                                                  \
        return make_##Complex(z.x, -z.y);                                                                              \
    }                                                                                                                  \
    __ROSEHIP_HD T hipCsqabs##f(Complex z)                                                                             \
    {                                                                                                                  \
        return z.x * z.x + z.y * z.y;                                                                                  \
    }                                                                                                                  \
    __ROSEHIP_HD T hipCabs##f(Complex z)                                                                               \
    {                                                                                                                  \
        return __builtin_sqrt##f(hipCsqabs##f(z));                                                                     \
    }                                                                                                                  \
    __ROSEHIP_HD Complex hipCadd##f(Complex p, Complex q)                                                              \
    {                                                                                                                  \
        return make_##Complex(p.x + q.x, p.y + q.y);                                                                   \
    }                                                                                                                  \
    __ROSEHIP_HD Complex hipCsub##f(Complex p, Complex q)                                                              \
    {                                                                                                                  \
        return make_##Complex(p.x - q.x, p.y - q.y);                                                                   \
    }                                                                                                                  \
    __ROSEHIP_HD Complex hipCmul##f(Complex p, Complex q)                                                              \
    {                                                                                                                  \
        return make_##Complex(p.x * q.x - p.y * q.y, p.y * q.x + p.x * q.y);                                           \
    }                                                                                                                  \
    __ROSEHIP_HD Complex hipCdiv##f(Complex p, Complex q)                                                              \
    {                                                                                                                  \
        T square = hipCsqabs##f(q);                                                                                    \
        return make_##Complex((p.x * q.x + p.y * q.y) / square, (p.y * q.x - p.x * q.y) / square);                     \
    }                                                                                                                  \
    __ROSEHIP_HD Complex hipCfma##f(Complex p, Complex q, Complex r)                                                   \
    {                                                                                                                  \
        return make_##Complex(p.x * q.x + r.x - p.y * q.y, p.y * q.x + r.y + p.x * q.y);                               \
    }
__ROSEHIP_COMPLEX(hipFloatComplex, float, f)
__ROSEHIP_COMPLEX(hipDoubleComplex, double, )
#undef __ROSEHIP_COMPLEX

__ROSEHIP_HD hipComplex make_hipComplex(float real, float imaginary)
{
    return make_hipFloatComplex(real, imaginary);
}

__ROSEHIP_HD hipFloatComplex hipComplexDoubleToFloat(hipDoubleComplex z)
{
    return make_hipFloatComplex((float)z.x, (float)z.y);
}

__ROSEHIP_HD hipDoubleComplex hipComplexFloatToDouble(hipFloatComplex z)
{
    return make_hipDoubleComplex(z.x, z.y);
}

#endif
