/* The codes and settings that the cuBLAS spelling has of its own. */
#include <cublas_api.h>
#include <cuda_runtime_api.h>
#include <hipblas-common/hipblas-common.h>

#include "libraries/blas/blas.h"

enum { NO_SUCH_VALUE = -1 };

int rh_cublas_status(enum rh_status status)
{
    static const cublasStatus_t codes[RH_STATUS_COUNT] = {
        [RH_BAD_HANDLE] = CUBLAS_STATUS_NOT_INITIALIZED, [RH_NO_PROVIDER] = CUBLAS_STATUS_NOT_INITIALIZED,
        [RH_BAD_POINTER] = CUBLAS_STATUS_INVALID_VALUE,  [RH_BAD_SIZE] = CUBLAS_STATUS_INVALID_VALUE,
        [RH_BAD_VALUE] = CUBLAS_STATUS_INVALID_VALUE,    [RH_BAD_ENUM] = CUBLAS_STATUS_INVALID_VALUE,
        [RH_UNSUPPORTED] = CUBLAS_STATUS_NOT_SUPPORTED,  [RH_NO_MEMORY] = CUBLAS_STATUS_ALLOC_FAILED,
        [RH_FAILED] = CUBLAS_STATUS_EXECUTION_FAILED,
    };
    return codes[status];
}

RH_EXPORT const char *cublasGetStatusName(cublasStatus_t status)
{
    switch (status) {
        RH_NAME_CASE(CUBLAS_STATUS_SUCCESS);
        RH_NAME_CASE(CUBLAS_STATUS_NOT_INITIALIZED);
        RH_NAME_CASE(CUBLAS_STATUS_ALLOC_FAILED);
        RH_NAME_CASE(CUBLAS_STATUS_INVALID_VALUE);
        RH_NAME_CASE(CUBLAS_STATUS_ARCH_MISMATCH);
        RH_NAME_CASE(CUBLAS_STATUS_MAPPING_ERROR);
        RH_NAME_CASE(CUBLAS_STATUS_EXECUTION_FAILED);
        RH_NAME_CASE(CUBLAS_STATUS_INTERNAL_ERROR);
        RH_NAME_CASE(CUBLAS_STATUS_NOT_SUPPORTED);
        RH_NAME_CASE(CUBLAS_STATUS_LICENSE_ERROR);
    }
    return "<undefined cublasStatus_t value>";
}

RH_EXPORT const char *cublasGetStatusString(cublasStatus_t status)
{
    return cublasGetStatusName(status);
}

int rh_of_cublas_operation(int value)
{
    return value >= CUBLAS_OP_N && value <= CUBLAS_OP_C ? RH_AS_IS + value : NO_SUCH_VALUE;
}

int rh_of_cublas_fill(int value)
{
    return value == CUBLAS_FILL_MODE_LOWER ? RH_LOWER : value == CUBLAS_FILL_MODE_UPPER ? RH_UPPER : NO_SUCH_VALUE;
}

int rh_of_cublas_side(int value)
{
    return value == CUBLAS_SIDE_LEFT ? RH_LEFT : value == CUBLAS_SIDE_RIGHT ? RH_RIGHT : NO_SUCH_VALUE;
}

int rh_of_cublas_diagonal(int value)
{
    return value == CUBLAS_DIAG_NON_UNIT ? RH_NON_UNIT : value == CUBLAS_DIAG_UNIT ? RH_UNIT : NO_SUCH_VALUE;
}

/* A program that was written before CUDA 11 gives a type of data instead. */
int rh_of_cublas_compute_type(int value)
{
    switch (value) {
    case CUDA_R_16F:
    case CUBLAS_COMPUTE_16F:
    case CUBLAS_COMPUTE_16F_PEDANTIC:
        return HIPBLAS_COMPUTE_16F;
    case CUDA_R_32F:
    case CUDA_C_32F:
    case CUBLAS_COMPUTE_32F:
    case CUBLAS_COMPUTE_32F_PEDANTIC:
    case CUBLAS_COMPUTE_32F_FAST_16F:
    case CUBLAS_COMPUTE_32F_FAST_16BF:
    case CUBLAS_COMPUTE_32F_FAST_TF32:
    case CUBLAS_COMPUTE_32F_EMULATED_16BFX9:
        return HIPBLAS_COMPUTE_32F;
    case CUDA_R_64F:
    case CUDA_C_64F:
    case CUBLAS_COMPUTE_64F:
    case CUBLAS_COMPUTE_64F_PEDANTIC:
        return HIPBLAS_COMPUTE_64F;
    case CUDA_R_32I:
    case CUBLAS_COMPUTE_32I:
    case CUBLAS_COMPUTE_32I_PEDANTIC:
        return HIPBLAS_COMPUTE_32I;
    default:
        return NO_SUCH_VALUE;
    }
}

/* Each is the default one. */
int rh_of_cublas_algorithm(int value)
{
    bool is_known = (value >= CUBLAS_GEMM_DEFAULT && value <= CUBLAS_GEMM_ALGO23) ||
                    (value >= CUBLAS_GEMM_DEFAULT_TENSOR_OP && value <= CUBLAS_GEMM_ALGO15_TENSOR_OP) ||
                    value == CUBLAS_GEMM_AUTOTUNE;
    return is_known ? 0 : NO_SUCH_VALUE;
}

enum rh_status rh_cublas_set_math_mode(struct rh_blas_call *call)
{
    struct rh_blas_handle *handle = call->handle;
    unsigned mode = call->mode & ~CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION;
    if (!handle || mode > CUBLAS_FP32_EMULATED_BF16X9_MATH)
        return handle ? RH_BAD_ENUM : RH_BAD_HANDLE;
    handle->math_mode = call->mode;
    return RH_OK;
}

enum rh_status rh_cublas_set_processor_count(struct rh_blas_call *call)
{
    struct rh_blas_handle *handle = call->handle;
    if (!handle || call->mode < 0)
        return handle ? RH_BAD_VALUE : RH_BAD_HANDLE;
    handle->processor_count = call->mode;
    return RH_OK;
}

enum rh_status rh_cublas_get_processor_count(struct rh_blas_call *call)
{
    const struct rh_blas_handle *handle = call->handle;
    return handle ? RH_GIVE(int, call->out, handle->processor_count) : RH_BAD_HANDLE;
}

enum rh_status rh_cublas_get_version(struct rh_blas_call *call)
{
    return RH_GIVE(int, call->out, CUBLAS_VERSION);
}

enum rh_status rh_cublas_get_property(struct rh_blas_call *call)
{
    return rh_give_property(call->out, call->mode, CUBLAS_VER_MAJOR, CUBLAS_VER_MINOR, CUBLAS_VER_PATCH);
}

RH_EXPORT size_t cublasGetCudartVersion(void)
{
    return CUDART_VERSION;
}
