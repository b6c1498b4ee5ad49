/* The generic calls' descriptors of vectors and matrices. */
#include <hipsparse/hipsparse.h>
#include <rocsparse/rocsparse.h>
#include <stdlib.h>

#include "libraries/sparse/work.h"

static enum rh_status check_new(const struct rh_sparse_call *call)
{
    const struct rh_matrix *a = &call->a;
    bool is_dense = a->format == RH_DENSE, is_empty = is_dense ? !a->rows || !a->columns : !a->count || !a->rows;
    if (rh_sparse_lacks_pointer(call))
        return RH_BAD_POINTER;
    if (a->rows < 0 || a->columns < 0 || a->count < 0 || a->block_rows < 0 ||
        (a->format == RH_ONE_ROW && a->count > a->columns) ||
        (is_dense && call->across < (call->setting == RH_BY_COLUMNS ? a->rows : a->columns)))
        return RH_BAD_SIZE;
    if ((unsigned)call->base > 1 || (unsigned)call->direction > 1)
        return RH_BAD_VALUE;
    if (!is_empty && (a->major.address == RH_LACKING || a->minor.address == RH_LACKING || a->values == RH_LACKING))
        return RH_BAD_POINTER;
    if (a->major.type == RH_OTHER_NUMBER || a->minor.type == RH_OTHER_NUMBER || a->type == RH_OTHER_NUMBER || !a->type)
        return rh_unsupported(call->name, "this type");
    return RH_OK;
}

/* Takes such arrays as the call has. */
static void take_arrays(struct rh_matrix *to, struct rh_matrix *from)
{
    void **own[] = {&to->major.address, &to->minor.address, &to->values};
    void *given[] = {from->major.address, from->minor.address, from->values};
    for (size_t i = 0; i < RH_COUNT(own); i++)
        if (given[i])
            *own[i] = given[i] == RH_LACKING ? NULL : given[i];
}

enum rh_status rh_sparse_create(struct rh_sparse_call *call)
{
    struct rh_matrix *a = &call->a;
    if (call->setting < 0) { /* a dense vector */
        call->setting = RH_BY_COLUMNS;
        call->across = a->rows;
    }
    enum rh_status status = check_new(call);
    if (status)
        return status;
    struct rh_descriptor *descriptor = malloc(sizeof *descriptor);
    if (!descriptor)
        return RH_NO_MEMORY;
    take_arrays(a, a);
    a->major.type = a->major.type ? a->major.type : a->minor.type;
    a->block_rows = a->block_columns = rh_most(a->block_rows, 1);
    a->has_blocks_by_columns = call->direction;
    a->style.base = call->base;
    a->batch = 1;
    a->down = call->setting == RH_BY_COLUMNS ? 1 : call->across;
    a->across = call->setting == RH_BY_COLUMNS ? call->across : 1;
    *descriptor = (struct rh_descriptor){.matrix = *a, .order = call->setting};
    return RH_GIVE(void *, call->out, descriptor);
}

enum rh_status rh_sparse_destroy(struct rh_sparse_call *call)
{
    if (rh_sparse_lacks_pointer(call))
        return RH_BAD_POINTER;
    rh_sparse_info_clear(&call->given[0]->info);
    free(call->given[0]);
    return RH_OK;
}

static int format_code(const struct rh_sparse_call *call, enum rh_format format)
{
    static const int codes[][2] = {
        [RH_CSR] = {HIPSPARSE_FORMAT_CSR, rocsparse_format_csr},
        [RH_CSC] = {HIPSPARSE_FORMAT_CSC, rocsparse_format_csc},
        [RH_COO] = {HIPSPARSE_FORMAT_COO, rocsparse_format_coo},
        [RH_COO_PAIRS] = {HIPSPARSE_FORMAT_COO_AOS, rocsparse_format_coo_aos},
        [RH_ELL] = {0, rocsparse_format_ell},
        [RH_BSR] = {0, rocsparse_format_bsr},
    };
    return codes[format][call->is_roc];
}

static int index_code(enum rh_number type)
{
    return type == RH_I64 ? HIPSPARSE_INDEX_64I : HIPSPARSE_INDEX_32I;
}

#define GIVE(field, value) (call->get.field ? (void)(*call->get.field = (value)) : (void)0)

enum rh_status rh_sparse_get(struct rh_sparse_call *call)
{
    if (rh_sparse_lacks_pointer(call))
        return RH_BAD_POINTER;
    const struct rh_descriptor *descriptor = call->given[0];
    const struct rh_matrix *a = &descriptor->matrix;
    GIVE(rows, a->rows);
    GIVE(columns, a->columns);
    GIVE(count, a->format == RH_ELL && !call->get.minor ? rh_slots(a) : a->count);
    GIVE(ld, descriptor->order == RH_BY_COLUMNS ? a->across : a->down);
    GIVE(block_size, a->block_rows);
    GIVE(stride, a->stride);
    GIVE(major, a->major.address);
    GIVE(minor, a->minor.address);
    GIVE(values, a->values);
    GIVE(major_type, index_code(a->major.type));
    GIVE(minor_type, index_code(a->minor.type));
    GIVE(type, call->is_roc ? rh_number_as_roc(a->type) : (int)rh_number_as_hip(a->type));
    GIVE(base, a->style.base);
    GIVE(order, descriptor->order);
    GIVE(format, format_code(call, a->format));
    GIVE(direction, a->has_blocks_by_columns);
    GIVE(batch, (int)a->batch);
    return RH_OK;
}

enum rh_status rh_sparse_set_arrays(struct rh_sparse_call *call)
{
    if (rh_sparse_lacks_pointer(call))
        return RH_BAD_POINTER;
    struct rh_matrix *a = &call->given[0]->matrix;
    bool lacks_entries = call->a.minor.address == RH_LACKING || call->a.values == RH_LACKING;
    bool has_entries = a->count || a->format == RH_DENSE, has_starts = a->format != RH_COO && a->format != RH_COO_PAIRS;
    if ((lacks_entries && has_entries) || (call->a.major.address == RH_LACKING && (has_entries || has_starts)))
        return RH_BAD_POINTER;
    take_arrays(a, &call->a);
    return RH_OK;
}

enum rh_status rh_sparse_set_count(struct rh_sparse_call *call)
{
    if (rh_sparse_lacks_pointer(call))
        return RH_BAD_POINTER;
    if (call->a.count < 0 || call->given[0]->matrix.format == RH_ELL)
        return call->a.count < 0 ? RH_BAD_SIZE : RH_BAD_VALUE;
    call->given[0]->matrix.count = call->a.count;
    return RH_OK;
}

enum rh_status rh_sparse_set_batch(struct rh_sparse_call *call)
{
    if (rh_sparse_lacks_pointer(call))
        return RH_BAD_POINTER;
    struct rh_matrix *a = &call->given[0]->matrix, *given = &call->a;
    int64_t least = a->format != RH_DENSE
                        ? 0
                        : rh_most(a->across * a->columns * (a->down == 1), a->down * a->rows * (a->across == 1));
    if (given->batch <= 0 || given->stride < 0 || given->major_stride < 0 ||
        (given->batch > 1 && given->stride < least))
        return RH_BAD_VALUE;
    a->batch = given->batch;
    if (!call->setting) { /* which is set if only the count is given */
        a->stride = given->stride;
        a->major_stride = a->format == RH_COO || a->format == RH_COO_PAIRS ? given->stride : given->major_stride;
    }
    return RH_OK;
}

static enum rh_status check_attribute(const struct rh_sparse_call *call)
{
    if (rh_sparse_lacks_pointer(call))
        return RH_BAD_POINTER;
    return (unsigned)call->setting > RH_STORAGE ? RH_BAD_VALUE : call->data_size != sizeof(int) ? RH_BAD_SIZE : RH_OK;
}

enum rh_status rh_sparse_get_attribute(struct rh_sparse_call *call)
{
    enum rh_status status = check_attribute(call);
    return status ? status : RH_GIVE(int, call->data, *rh_style_field(&call->given[0]->matrix.style, call->setting));
}

enum rh_status rh_sparse_set_attribute(struct rh_sparse_call *call)
{
    enum rh_status status = check_attribute(call);
    if (status)
        return status;
    call->styles[0] = &call->given[0]->matrix.style;
    call->value = *(int *)call->data;
    return rh_sparse_set_style(call);
}
