/* cuBLASXt: the routines for matrices, on arrays that may be the host's. */
#ifndef ROSEHIP_CUDA_CUBLASXT_H
#define ROSEHIP_CUDA_CUBLASXT_H
#define CUBLAS_XT_H_

#include "cublas_v2.h"

typedef struct cublasXtContext *cublasXtHandle_t;

typedef enum {
    CUBLASXT_PINNING_DISABLED,
    CUBLASXT_PINNING_ENABLED,
} cublasXtPinnedMemMode_t;

typedef enum {
    CUBLASXT_FLOAT,
    CUBLASXT_DOUBLE,
    CUBLASXT_COMPLEX,
    CUBLASXT_DOUBLECOMPLEX,
} cublasXtOpType_t;

typedef enum {
    CUBLASXT_GEMM,
    CUBLASXT_SYRK,
    CUBLASXT_HERK,
    CUBLASXT_SYMM,
    CUBLASXT_HEMM,
    CUBLASXT_TRSM,
    CUBLASXT_SYR2K,
    CUBLASXT_HER2K,
    CUBLASXT_SPMM,
    CUBLASXT_SYRKX,
    CUBLASXT_HERKX,
    CUBLASXT_TRMM,
    CUBLASXT_ROUTINE_MAX,
} cublasXtBlasOp_t;

__ROSEHIP_API_BEGIN
#include <detail/cublas_xt/functions.h>
__ROSEHIP_API_END

#endif
