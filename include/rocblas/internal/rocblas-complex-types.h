/* rocBLAS's complex numbers: pairs in C, and a class in HIP. */
#ifndef ROCBLAS_COMPLEX_TYPES_H
#define ROCBLAS_COMPLEX_TYPES_H

#if defined(ROCM_MATHLIBS_API_USE_HIP_COMPLEX)
#include <hip/hip_complex.h>
typedef hipFloatComplex rocblas_float_complex;
typedef hipDoubleComplex rocblas_double_complex;
#elif defined(__cplusplus) && defined(__HIPCC__)
#include <hip/detail/complex_class.h>
__ROSEHIP_COMPLEX_CLASS(rocblas_complex_num)
using rocblas_float_complex = rocblas_complex_num<float>;
using rocblas_double_complex = rocblas_complex_num<double>;

template <class T> static constexpr bool rocblas_is_complex = false;
template <class T> static constexpr bool rocblas_is_complex<rocblas_complex_num<T>> = true;
#else
typedef struct {
    float x, y;
} rocblas_float_complex;

typedef struct {
    double x, y;
} rocblas_double_complex;
#endif

#endif
