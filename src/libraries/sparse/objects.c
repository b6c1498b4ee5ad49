/* Handles, the older calls' descriptors, and infos. */
#include <cusparse.h>
#include <hipsparse/hipsparse.h>
#include <rocsparse/rocsparse.h>
#include <stdlib.h>
#include <string.h>

#include "libraries/sparse/work.h"

enum { REVISION_SIZE = 64 };

static enum rh_status create(const struct rh_sparse_call *call, size_t size)
{
    if (rh_sparse_lacks_pointer(call))
        return RH_BAD_POINTER;
    *(void **)call->out = calloc(1, size);
    return *(void **)call->out ? RH_OK : RH_NO_MEMORY;
}

static enum rh_status check_handle(const struct rh_sparse_call *call)
{
    return !call->handle ? RH_BAD_HANDLE : rh_sparse_lacks_pointer(call) ? RH_BAD_POINTER : RH_OK;
}

enum rh_status rh_sparse_create_handle(struct rh_sparse_call *call)
{
    int device;
    enum rh_status status = rh_status_of(hipGetDevice(&device));
    return status ? status : create(call, sizeof(struct rh_sparse_handle));
}

enum rh_status rh_sparse_destroy_handle(struct rh_sparse_call *call)
{
    enum rh_status status = check_handle(call);
    free(call->handle);
    return status;
}

enum rh_status rh_sparse_set_stream(struct rh_sparse_call *call)
{
    enum rh_status status = check_handle(call);
    if (!status)
        call->handle->stream = call->object;
    return status;
}

enum rh_status rh_sparse_get_stream(struct rh_sparse_call *call)
{
    enum rh_status status = check_handle(call);
    return status ? status : RH_GIVE(hipStream_t, call->out, call->handle->stream);
}

enum rh_status rh_sparse_set_mode(struct rh_sparse_call *call)
{
    enum rh_status status = check_handle(call);
    if (status || (unsigned)call->value > 1)
        return status ? status : RH_BAD_VALUE;
    call->handle->has_scalars_on_device = call->value;
    return RH_OK;
}

enum rh_status rh_sparse_get_mode(struct rh_sparse_call *call)
{
    enum rh_status status = check_handle(call);
    return status ? status : RH_GIVE(int, call->out, call->handle->has_scalars_on_device);
}

enum rh_status rh_sparse_get_version(struct rh_sparse_call *call)
{
    enum rh_status status = check_handle(call);
    return status ? status : RH_GIVE(int, call->out, ROCSPARSE_VERSION_MAJOR * 100000 + ROCSPARSE_VERSION_MINOR * 100);
}

enum rh_status rh_sparse_get_revision(struct rh_sparse_call *call)
{
    enum rh_status status = check_handle(call);
    return status ? status : rh_give_text(call->out, REVISION_SIZE, "rosehip");
}

enum rh_status rh_sparse_create_style(struct rh_sparse_call *call)
{
    return create(call, sizeof(struct rh_style));
}

enum rh_status rh_sparse_destroy_style(struct rh_sparse_call *call)
{
    free(call->object);
    return RH_OK;
}

enum rh_status rh_sparse_copy_style(struct rh_sparse_call *call)
{
    if (rh_sparse_lacks_pointer(call) || call->styles[0] == call->styles[1])
        return RH_BAD_POINTER;
    *call->styles[0] = *call->styles[1];
    return RH_OK;
}

enum rh_status rh_sparse_set_style(struct rh_sparse_call *call)
{
    if (rh_sparse_lacks_pointer(call))
        return RH_BAD_POINTER;
    if ((unsigned)call->value > (call->setting == RH_KIND ? RH_TRIANGULAR_KIND : 1))
        return RH_BAD_VALUE;
    *rh_style_field(call->styles[0], call->setting) = call->value;
    return RH_OK;
}

#define GETTER(type, name, descriptor, field)                                                                          \
    RH_EXPORT type name(descriptor style)                                                                              \
    {                                                                                                                  \
        return (type)(style ? ((const struct rh_style *)style)->field : 0);                                            \
    }

GETTER(hipsparseMatrixType_t, hipsparseGetMatType, hipsparseMatDescr_t, kind)
GETTER(hipsparseFillMode_t, hipsparseGetMatFillMode, hipsparseMatDescr_t, is_upper)
GETTER(hipsparseDiagType_t, hipsparseGetMatDiagType, hipsparseMatDescr_t, has_unit_diagonal)
GETTER(hipsparseIndexBase_t, hipsparseGetMatIndexBase, hipsparseMatDescr_t, base)
GETTER(cusparseMatrixType_t, cusparseGetMatType, cusparseMatDescr_t, kind)
GETTER(cusparseFillMode_t, cusparseGetMatFillMode, cusparseMatDescr_t, is_upper)
GETTER(cusparseDiagType_t, cusparseGetMatDiagType, cusparseMatDescr_t, has_unit_diagonal)
GETTER(cusparseIndexBase_t, cusparseGetMatIndexBase, cusparseMatDescr_t, base)
GETTER(rocsparse_matrix_type, rocsparse_get_mat_type, rocsparse_mat_descr, kind)
GETTER(rocsparse_fill_mode, rocsparse_get_mat_fill_mode, rocsparse_mat_descr, is_upper)
GETTER(rocsparse_diag_type, rocsparse_get_mat_diag_type, rocsparse_mat_descr, has_unit_diagonal)
GETTER(rocsparse_index_base, rocsparse_get_mat_index_base, rocsparse_mat_descr, base)
GETTER(rocsparse_storage_mode, rocsparse_get_mat_storage_mode, rocsparse_mat_descr, is_unsorted)

enum rh_status rh_sparse_create_info(struct rh_sparse_call *call)
{
    return create(call, sizeof(struct rh_sparse_info));
}

static void clear_family(struct rh_sparse_info *info, enum rh_family family)
{
    for (int i = 0; i < 4; i++)
        rh_levels_destroy(info->families[family].levels[i / 2][i % 2]);
    memset((void *)info->families[family].levels, 0, sizeof info->families[family].levels);
}

void rh_sparse_info_clear(struct rh_sparse_info *info)
{
    for (enum rh_family family = 0; family < RH_FAMILIES; family++) {
        clear_family(info, family);
        if (info->families[family].pivots)
            (void)hipFree(info->families[family].pivots);
    }
    if (info->permutation.minor.address)
        (void)hipFree(info->permutation.minor.address);
    *info = (struct rh_sparse_info){0};
}

enum rh_status rh_sparse_destroy_info(struct rh_sparse_call *call)
{
    if (call->object)
        rh_sparse_info_clear(call->object);
    free(call->object);
    return RH_OK;
}

enum rh_status rh_sparse_clear_info(struct rh_sparse_call *call)
{
    enum rh_status status = check_handle(call);
    if (!status && call->family < RH_FAMILIES)
        clear_family(call->info, call->family);
    return status;
}

enum rh_status rh_sparse_set_input(struct rh_sparse_call *call)
{
    enum rh_status status = check_handle(call);
    if (status || call->setting == rocsparse_spmv_input_nnz_use_starting_block_ids)
        return status;
    if (call->data_size != sizeof(int))
        return RH_BAD_SIZE;
    int value = *(int *)call->data;
    if (call->setting == rocsparse_spmv_input_operation)
        call->info->inputs.operation = RH_OF_ROC_OPERATION(value);
    else if (call->setting == rocsparse_spmv_input_scalar_datatype)
        call->info->inputs.scalars = rh_number_of_roc(value);
    else if (call->setting == rocsparse_spmv_input_compute_datatype)
        call->info->inputs.compute = rh_number_of_roc(value);
    else if (call->setting != rocsparse_spmv_input_alg)
        return RH_BAD_VALUE;
    return RH_OK;
}

enum rh_status rh_sparse_create_hybrid(struct rh_sparse_call *call)
{
    return create(call, sizeof(struct rh_hybrid));
}

enum rh_status rh_sparse_destroy_hybrid(struct rh_sparse_call *call)
{
    if (call->object)
        rh_hybrid_clear(call->object);
    free(call->object);
    return RH_OK;
}
