/* cuBLAS's legacy API, which has no handles. */
#ifndef ROSEHIP_CUDA_CUBLAS_H
#define ROSEHIP_CUDA_CUBLAS_H
#define CUBLAS_H_

#ifdef CUBLAS_V2_H_
#error "cublas.h and cublas_v2.h give the same names to different functions: include only one"
#endif

#include "cublas_api.h"
#include "cuda_runtime.h"

typedef cublasStatus_t cublasStatus;

__ROSEHIP_API_BEGIN
#include <detail/cublas_legacy/functions.h>
__ROSEHIP_API_END

#endif
