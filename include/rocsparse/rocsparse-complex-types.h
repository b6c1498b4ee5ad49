/* rocSPARSE's complex numbers. */
#ifndef ROCSPARSE_COMPLEX_TYPES_H
#define ROCSPARSE_COMPLEX_TYPES_H

#if defined(__cplusplus) && defined(__HIPCC__)
#include <hip/detail/complex_class.h>
__ROSEHIP_COMPLEX_CLASS(rocsparse_complex_num)
using rocsparse_float_complex = rocsparse_complex_num<float>;
using rocsparse_double_complex = rocsparse_complex_num<double>;
#else
typedef struct {
    float x, y;
} rocsparse_float_complex;

typedef struct {
    double x, y;
} rocsparse_double_complex;
#endif

#endif
