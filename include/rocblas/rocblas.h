/* rocBLAS: dense linear algebra on vectors and matrices. */
#ifndef ROCBLAS_H
#define ROCBLAS_H

#include <rocblas/internal/rocblas-types.h>
#include <rocblas/internal/rocblas-version.h>

#ifdef __cplusplus
extern "C" {
#endif
#include <rocblas/detail/functions.h>
#ifdef __cplusplus
}
#endif

#endif
