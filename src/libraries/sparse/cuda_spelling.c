/* What the cuSPARSE spelling has of its own. */
#include <cusparse.h>

#include "libraries/sparse/sparse.h"

int rh_cusparse_status(enum rh_status status)
{
    return status == RH_BAD_HANDLE ? CUSPARSE_STATUS_NOT_INITIALIZED : rh_hipsparse_status(status);
}

RH_EXPORT const char *cusparseGetErrorName(cusparseStatus_t status)
{
    switch (status) {
        RH_NAME_CASE(CUSPARSE_STATUS_SUCCESS);
        RH_NAME_CASE(CUSPARSE_STATUS_NOT_INITIALIZED);
        RH_NAME_CASE(CUSPARSE_STATUS_ALLOC_FAILED);
        RH_NAME_CASE(CUSPARSE_STATUS_INVALID_VALUE);
        RH_NAME_CASE(CUSPARSE_STATUS_ARCH_MISMATCH);
        RH_NAME_CASE(CUSPARSE_STATUS_MAPPING_ERROR);
        RH_NAME_CASE(CUSPARSE_STATUS_EXECUTION_FAILED);
        RH_NAME_CASE(CUSPARSE_STATUS_INTERNAL_ERROR);
        RH_NAME_CASE(CUSPARSE_STATUS_MATRIX_TYPE_NOT_SUPPORTED);
        RH_NAME_CASE(CUSPARSE_STATUS_ZERO_PIVOT);
        RH_NAME_CASE(CUSPARSE_STATUS_NOT_SUPPORTED);
        RH_NAME_CASE(CUSPARSE_STATUS_INSUFFICIENT_RESOURCES);
    }
    return "<undefined cusparseStatus_t value>";
}

RH_EXPORT const char *cusparseGetErrorString(cusparseStatus_t status)
{
    return cusparseGetErrorName(status);
}

enum rh_status rh_cusparse_get_version(struct rh_sparse_call *call)
{
    return call->out == RH_LACKING ? RH_BAD_POINTER : RH_GIVE(int, call->out, CUSPARSE_VERSION);
}

enum rh_status rh_cusparse_get_property(struct rh_sparse_call *call)
{
    return rh_give_property(call->out == RH_LACKING ? NULL : call->out, call->value, CUSPARSE_VER_MAJOR,
                            CUSPARSE_VER_MINOR, CUSPARSE_VER_PATCH);
}
