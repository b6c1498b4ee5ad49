/* The codes that hipSPARSE and rocSPARSE have of their own. */
#include <hipsparse/hipsparse.h>
#include <rocsparse/rocsparse.h>

#include "libraries/sparse/sparse.h"

static const struct {
    hipsparseStatus_t hip;
    rocsparse_status roc;
} codes[RH_STATUS_COUNT] = {
    [RH_BAD_HANDLE] = {HIPSPARSE_STATUS_INVALID_VALUE, rocsparse_status_invalid_handle},
    [RH_BAD_POINTER] = {HIPSPARSE_STATUS_INVALID_VALUE, rocsparse_status_invalid_pointer},
    [RH_BAD_SIZE] = {HIPSPARSE_STATUS_INVALID_VALUE, rocsparse_status_invalid_size},
    [RH_BAD_VALUE] = {HIPSPARSE_STATUS_INVALID_VALUE, rocsparse_status_invalid_value},
    [RH_BAD_ENUM] = {HIPSPARSE_STATUS_INVALID_VALUE, rocsparse_status_invalid_value},
    [RH_UNSUPPORTED] = {HIPSPARSE_STATUS_NOT_SUPPORTED, rocsparse_status_not_implemented},
    [RH_NO_MEMORY] = {HIPSPARSE_STATUS_ALLOC_FAILED, rocsparse_status_memory_error},
    [RH_NO_PROVIDER] = {HIPSPARSE_STATUS_NOT_INITIALIZED, rocsparse_status_not_initialized},
    [RH_FAILED] = {HIPSPARSE_STATUS_INTERNAL_ERROR, rocsparse_status_internal_error},
    [RH_ZERO_PIVOT] = {HIPSPARSE_STATUS_ZERO_PIVOT, rocsparse_status_zero_pivot},
};

int rh_hipsparse_status(enum rh_status status)
{
    return codes[status].hip;
}

int rh_rocsparse_status(enum rh_status status)
{
    return codes[status].roc;
}

RH_EXPORT const char *hipsparseGetErrorName(hipsparseStatus_t status)
{
    switch (status) {
        RH_NAME_CASE(HIPSPARSE_STATUS_SUCCESS);
        RH_NAME_CASE(HIPSPARSE_STATUS_NOT_INITIALIZED);
        RH_NAME_CASE(HIPSPARSE_STATUS_ALLOC_FAILED);
        RH_NAME_CASE(HIPSPARSE_STATUS_INVALID_VALUE);
        RH_NAME_CASE(HIPSPARSE_STATUS_ARCH_MISMATCH);
        RH_NAME_CASE(HIPSPARSE_STATUS_MAPPING_ERROR);
        RH_NAME_CASE(HIPSPARSE_STATUS_EXECUTION_FAILED);
        RH_NAME_CASE(HIPSPARSE_STATUS_INTERNAL_ERROR);
        RH_NAME_CASE(HIPSPARSE_STATUS_MATRIX_TYPE_NOT_SUPPORTED);
        RH_NAME_CASE(HIPSPARSE_STATUS_ZERO_PIVOT);
        RH_NAME_CASE(HIPSPARSE_STATUS_NOT_SUPPORTED);
        RH_NAME_CASE(HIPSPARSE_STATUS_INSUFFICIENT_RESOURCES);
    }
    return "<undefined HIPSPARSE_STATUS value>";
}

RH_EXPORT const char *hipsparseGetErrorString(hipsparseStatus_t status)
{
    return hipsparseGetErrorName(status);
}

RH_EXPORT const char *rocsparse_get_status_name(rocsparse_status status)
{
    switch (status) {
        RH_NAME_CASE(rocsparse_status_success);
        RH_NAME_CASE(rocsparse_status_invalid_handle);
        RH_NAME_CASE(rocsparse_status_not_implemented);
        RH_NAME_CASE(rocsparse_status_invalid_pointer);
        RH_NAME_CASE(rocsparse_status_invalid_size);
        RH_NAME_CASE(rocsparse_status_memory_error);
        RH_NAME_CASE(rocsparse_status_internal_error);
        RH_NAME_CASE(rocsparse_status_invalid_value);
        RH_NAME_CASE(rocsparse_status_arch_mismatch);
        RH_NAME_CASE(rocsparse_status_zero_pivot);
        RH_NAME_CASE(rocsparse_status_not_initialized);
        RH_NAME_CASE(rocsparse_status_type_mismatch);
        RH_NAME_CASE(rocsparse_status_requires_sorted_storage);
        RH_NAME_CASE(rocsparse_status_thrown_exception);
        RH_NAME_CASE(rocsparse_status_continue);
    }
    return "Unrecognized status code";
}

RH_EXPORT const char *rocsparse_get_status_description(rocsparse_status status)
{
    return rocsparse_get_status_name(status);
}

/* No call makes such an object. The reason is printed instead. */
RH_EXPORT const char *rocsparse_error_get_message(rocsparse_error error)
{
    (void)error;
    return "";
}
