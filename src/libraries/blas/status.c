/* The codes that hipBLAS and rocBLAS have of their own. */
#include <hipblas/hipblas.h>
#include <rocblas/rocblas.h>

#include "libraries/blas/blas.h"

static const struct {
    hipblasStatus_t hip;
    rocblas_status roc;
} codes[RH_STATUS_COUNT] = {
    [RH_BAD_HANDLE] = {HIPBLAS_STATUS_NOT_INITIALIZED, rocblas_status_invalid_handle},
    [RH_BAD_POINTER] = {HIPBLAS_STATUS_INVALID_VALUE, rocblas_status_invalid_pointer},
    [RH_BAD_SIZE] = {HIPBLAS_STATUS_INVALID_VALUE, rocblas_status_invalid_size},
    [RH_BAD_VALUE] = {HIPBLAS_STATUS_INVALID_VALUE, rocblas_status_invalid_value},
    [RH_BAD_ENUM] = {HIPBLAS_STATUS_INVALID_ENUM, rocblas_status_invalid_value},
    [RH_UNSUPPORTED] = {HIPBLAS_STATUS_NOT_SUPPORTED, rocblas_status_not_implemented},
    [RH_NO_MEMORY] = {HIPBLAS_STATUS_ALLOC_FAILED, rocblas_status_memory_error},
    [RH_NO_PROVIDER] = {HIPBLAS_STATUS_NOT_INITIALIZED, rocblas_status_internal_error},
    [RH_FAILED] = {HIPBLAS_STATUS_INTERNAL_ERROR, rocblas_status_internal_error},
    [RH_SIZE_UNCHANGED] = {HIPBLAS_STATUS_SUCCESS, rocblas_status_size_unchanged},
    [RH_QUERY_MISMATCH] = {HIPBLAS_STATUS_INTERNAL_ERROR, rocblas_status_size_query_mismatch},
};

int rh_hipblas_status(enum rh_status status)
{
    return codes[status].hip;
}

int rh_rocblas_status(enum rh_status status)
{
    return codes[status].roc;
}

RH_EXPORT const char *hipblasStatusToString(hipblasStatus_t status)
{
    switch (status) {
        RH_NAME_CASE(HIPBLAS_STATUS_SUCCESS);
        RH_NAME_CASE(HIPBLAS_STATUS_NOT_INITIALIZED);
        RH_NAME_CASE(HIPBLAS_STATUS_ALLOC_FAILED);
        RH_NAME_CASE(HIPBLAS_STATUS_INVALID_VALUE);
        RH_NAME_CASE(HIPBLAS_STATUS_MAPPING_ERROR);
        RH_NAME_CASE(HIPBLAS_STATUS_EXECUTION_FAILED);
        RH_NAME_CASE(HIPBLAS_STATUS_INTERNAL_ERROR);
        RH_NAME_CASE(HIPBLAS_STATUS_NOT_SUPPORTED);
        RH_NAME_CASE(HIPBLAS_STATUS_ARCH_MISMATCH);
        RH_NAME_CASE(HIPBLAS_STATUS_HANDLE_IS_NULLPTR);
        RH_NAME_CASE(HIPBLAS_STATUS_INVALID_ENUM);
        RH_NAME_CASE(HIPBLAS_STATUS_UNKNOWN);
    }
    return "<undefined hipblasStatus_t value>";
}

RH_EXPORT const char *rocblas_status_to_string(rocblas_status status)
{
    switch (status) {
        RH_NAME_CASE(rocblas_status_success);
        RH_NAME_CASE(rocblas_status_invalid_handle);
        RH_NAME_CASE(rocblas_status_not_implemented);
        RH_NAME_CASE(rocblas_status_invalid_pointer);
        RH_NAME_CASE(rocblas_status_invalid_size);
        RH_NAME_CASE(rocblas_status_memory_error);
        RH_NAME_CASE(rocblas_status_internal_error);
        RH_NAME_CASE(rocblas_status_perf_degraded);
        RH_NAME_CASE(rocblas_status_size_query_mismatch);
        RH_NAME_CASE(rocblas_status_size_increased);
        RH_NAME_CASE(rocblas_status_size_unchanged);
        RH_NAME_CASE(rocblas_status_invalid_value);
        RH_NAME_CASE(rocblas_status_continue);
        RH_NAME_CASE(rocblas_status_check_numerics_fail);
        RH_NAME_CASE(rocblas_status_excluded_from_build);
        RH_NAME_CASE(rocblas_status_arch_mismatch);
    }
    return "<undefined rocblas_status value>";
}

/* Those that allow less precision get the full one. */
enum rh_number rh_number_of_compute_type(int type)
{
    return type < HIPBLAS_COMPUTE_16F || type > HIPBLAS_COMPUTE_32I_PEDANTIC ? RH_OTHER_NUMBER
           : type >= HIPBLAS_COMPUTE_32I                                     ? RH_I32
           : type >= HIPBLAS_COMPUTE_64F                                     ? RH_F64
           : type >= HIPBLAS_COMPUTE_32F                                     ? RH_F32
                                                                             : RH_F16;
}
