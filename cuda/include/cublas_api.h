/* cuBLAS: dense linear algebra on vectors and matrices. Programs include cublas_v2.h. */
#ifndef ROSEHIP_CUDA_CUBLAS_API_H
#define ROSEHIP_CUDA_CUBLAS_API_H
#define CUBLAS_API_H_

#include "cuComplex.h"
#include "cuda_bf16.h"
#include "cuda_fp16.h"
#include "driver_types.h"
#include "library_types.h"

#define CUBLAS_VER_MAJOR 12
#define CUBLAS_VER_MINOR 8
#define CUBLAS_VER_PATCH 4
#define CUBLAS_VER_BUILD 1
#define CUBLAS_VERSION (10000 * CUBLAS_VER_MAJOR + 100 * CUBLAS_VER_MINOR + CUBLAS_VER_PATCH)

#define CUBLASWINAPI
#ifndef CUBLASAPI
#define CUBLASAPI
#endif

typedef struct cublasContext *cublasHandle_t;
typedef cudaDataType cublasDataType_t;
typedef void (*cublasLogCallback)(const char *);

typedef enum {
    CUBLAS_STATUS_SUCCESS = 0,
    CUBLAS_STATUS_NOT_INITIALIZED = 1,
    CUBLAS_STATUS_ALLOC_FAILED = 3,
    CUBLAS_STATUS_INVALID_VALUE = 7,
    CUBLAS_STATUS_ARCH_MISMATCH = 8,
    CUBLAS_STATUS_MAPPING_ERROR = 11,
    CUBLAS_STATUS_EXECUTION_FAILED = 13,
    CUBLAS_STATUS_INTERNAL_ERROR = 14,
    CUBLAS_STATUS_NOT_SUPPORTED = 15,
    CUBLAS_STATUS_LICENSE_ERROR = 16,
} cublasStatus_t;

typedef enum {
    CUBLAS_OP_N,
    CUBLAS_OP_T,
    CUBLAS_OP_C,
    CUBLAS_OP_CONJG,
    CUBLAS_OP_HERMITAN = CUBLAS_OP_C,
} cublasOperation_t;

typedef enum {
    CUBLAS_SIDE_LEFT,
    CUBLAS_SIDE_RIGHT,
} cublasSideMode_t;

typedef enum {
    CUBLAS_FILL_MODE_LOWER,
    CUBLAS_FILL_MODE_UPPER,
    CUBLAS_FILL_MODE_FULL,
} cublasFillMode_t;

typedef enum {
    CUBLAS_DIAG_NON_UNIT,
    CUBLAS_DIAG_UNIT,
} cublasDiagType_t;

typedef enum {
    CUBLAS_POINTER_MODE_HOST,
    CUBLAS_POINTER_MODE_DEVICE,
} cublasPointerMode_t;

typedef enum {
    CUBLAS_ATOMICS_NOT_ALLOWED,
    CUBLAS_ATOMICS_ALLOWED,
} cublasAtomicsMode_t;

typedef enum {
    CUBLAS_DEFAULT_MATH,
    CUBLAS_TENSOR_OP_MATH,
    CUBLAS_PEDANTIC_MATH,
    CUBLAS_TF32_TENSOR_OP_MATH,
    CUBLAS_FP32_EMULATED_BF16X9_MATH,
    CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION = 16,
} cublasMath_t;

typedef enum {
    CUBLAS_COMPUTE_16F = 64,
    CUBLAS_COMPUTE_16F_PEDANTIC,
    CUBLAS_COMPUTE_32F = 68,
    CUBLAS_COMPUTE_32F_PEDANTIC,
    CUBLAS_COMPUTE_64F,
    CUBLAS_COMPUTE_64F_PEDANTIC,
    CUBLAS_COMPUTE_32I,
    CUBLAS_COMPUTE_32I_PEDANTIC,
    CUBLAS_COMPUTE_32F_FAST_16F,
    CUBLAS_COMPUTE_32F_FAST_16BF,
    CUBLAS_COMPUTE_32F_FAST_TF32 = 77,
    CUBLAS_COMPUTE_32F_EMULATED_16BFX9,
} cublasComputeType_t;

typedef enum {
    CUBLAS_GEMM_DEFAULT = -1,
    CUBLAS_GEMM_ALGO0,
    CUBLAS_GEMM_ALGO1,
    CUBLAS_GEMM_ALGO2,
    CUBLAS_GEMM_ALGO3,
    CUBLAS_GEMM_ALGO4,
    CUBLAS_GEMM_ALGO5,
    CUBLAS_GEMM_ALGO6,
    CUBLAS_GEMM_ALGO7,
    CUBLAS_GEMM_ALGO8,
    CUBLAS_GEMM_ALGO9,
    CUBLAS_GEMM_ALGO10,
    CUBLAS_GEMM_ALGO11,
    CUBLAS_GEMM_ALGO12,
    CUBLAS_GEMM_ALGO13,
    CUBLAS_GEMM_ALGO14,
    CUBLAS_GEMM_ALGO15,
    CUBLAS_GEMM_ALGO16,
    CUBLAS_GEMM_ALGO17,
    CUBLAS_GEMM_ALGO18,
    CUBLAS_GEMM_ALGO19,
    CUBLAS_GEMM_ALGO20,
    CUBLAS_GEMM_ALGO21,
    CUBLAS_GEMM_ALGO22,
    CUBLAS_GEMM_ALGO23,
    CUBLAS_GEMM_DEFAULT_TENSOR_OP = 99,
    CUBLAS_GEMM_ALGO0_TENSOR_OP,
    CUBLAS_GEMM_ALGO1_TENSOR_OP,
    CUBLAS_GEMM_ALGO2_TENSOR_OP,
    CUBLAS_GEMM_ALGO3_TENSOR_OP,
    CUBLAS_GEMM_ALGO4_TENSOR_OP,
    CUBLAS_GEMM_ALGO5_TENSOR_OP,
    CUBLAS_GEMM_ALGO6_TENSOR_OP,
    CUBLAS_GEMM_ALGO7_TENSOR_OP,
    CUBLAS_GEMM_ALGO8_TENSOR_OP,
    CUBLAS_GEMM_ALGO9_TENSOR_OP,
    CUBLAS_GEMM_ALGO10_TENSOR_OP,
    CUBLAS_GEMM_ALGO11_TENSOR_OP,
    CUBLAS_GEMM_ALGO12_TENSOR_OP,
    CUBLAS_GEMM_ALGO13_TENSOR_OP,
    CUBLAS_GEMM_ALGO14_TENSOR_OP,
    CUBLAS_GEMM_ALGO15_TENSOR_OP,
    CUBLAS_GEMM_AUTOTUNE = 999,
    CUBLAS_GEMM_DFALT = CUBLAS_GEMM_DEFAULT,
    CUBLAS_GEMM_DFALT_TENSOR_OP = CUBLAS_GEMM_DEFAULT_TENSOR_OP,
} cublasGemmAlgo_t;

#ifdef __cplusplus
typedef __half __rosehip_blas_half;
typedef __nv_bfloat16 __rosehip_blas_bfloat16;
#else
typedef void __rosehip_blas_half, __rosehip_blas_bfloat16; /* which are only ever pointed at */
#endif

__ROSEHIP_API_BEGIN
#include <detail/cublas/functions.h>
__ROSEHIP_API_END

#ifdef __cplusplus
/* Before CUDA 11, a type of data said what to compute in. The library understands those values too. */
#define __ROSEHIP_OLDER_GEMM(name, Input, Output, STRIDED, BATCHED)                                                    \
    inline cublasStatus_t name(                                                                                        \
        cublasHandle_t handle, cublasOperation_t op_a, cublasOperation_t op_b, int m, int n, int k, const void *alpha, \
        Input a, cudaDataType a_type, int lda STRIDED(long long a_stride), Input b, cudaDataType b_type,               \
        int ldb STRIDED(long long b_stride), const void *beta, Output c, cudaDataType c_type,                          \
        int ldc STRIDED(long long c_stride) BATCHED(int batch), cudaDataType compute, cublasGemmAlgo_t algorithm)      \
    {                                                                                                                  \
        return name(handle, op_a, op_b, m, n, k, alpha, a, a_type, lda STRIDED(a_stride), b, b_type,                   \
                    ldb STRIDED(b_stride), beta, c, c_type, ldc STRIDED(c_stride) BATCHED(batch),                      \
                    (cublasComputeType_t)compute, algorithm);                                                          \
    }
#define __ROSEHIP_WITH(parameter) , parameter
#define __ROSEHIP_WITHOUT(parameter)
extern "C++" {
__ROSEHIP_OLDER_GEMM(cublasGemmEx, const void *, void *, __ROSEHIP_WITHOUT, __ROSEHIP_WITHOUT)
__ROSEHIP_OLDER_GEMM(cublasGemmBatchedEx, const void *const *, void *const *, __ROSEHIP_WITHOUT, __ROSEHIP_WITH)
__ROSEHIP_OLDER_GEMM(cublasGemmStridedBatchedEx, const void *, void *, __ROSEHIP_WITH, __ROSEHIP_WITH)
}
#undef __ROSEHIP_OLDER_GEMM
#undef __ROSEHIP_WITH
#undef __ROSEHIP_WITHOUT
#endif

#endif
