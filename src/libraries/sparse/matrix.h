/* A vector or matrix in any of the formats that the sparse libraries know. Host code and kernels share this file. */
#ifndef RH_LIBRARIES_SPARSE_MATRIX_H
#define RH_LIBRARIES_SPARSE_MATRIX_H

#include "libraries/common/view.h"

/* Kernels meet none after RH_DENSE: those are the earlier ones, with blocks, transposed, or with a step. */
enum rh_format { RH_NO_FORMAT, RH_CSR, RH_COO, RH_ELL, RH_ONE_ROW, RH_DENSE, RH_BSR, RH_CSC, RH_COO_PAIRS };

enum rh_matrix_kind { RH_GENERAL_KIND, RH_SYMMETRIC_KIND, RH_HERMITIAN_KIND, RH_TRIANGULAR_KIND };

/* What the older calls keep in a descriptor of its own. Both spellings give these the same values. */
struct rh_style {
    int kind, is_upper, has_unit_diagonal, base, is_unsorted;
};

struct rh_indices {
    void *address;
    enum rh_number type;
    bool skips_one; /* after each index */
};

struct rh_matrix {
    enum rh_format format;
    enum rh_number type;
    struct rh_style style;
    int64_t rows, columns, count; /* as it is stored, in blocks. ELL's count is for one row. */
    int64_t block_rows, block_columns;
    struct rh_indices major; /* where each row starts, or the row of each entry */
    struct rh_indices ends;  /* where each row ends, if that is not where the next starts */
    struct rh_indices minor; /* the column of each entry */
    int64_t *places;         /* where each entry's value is, if they are not in order */
    void *values;
    int64_t down, across; /* a dense one's strides */
    int64_t batch, major_stride, stride;
    int has_blocks_by_columns;
    bool is_transposed, is_conjugated;
};

RH_SHARED int64_t rh_index(const struct rh_indices *indices, int64_t i)
{
    i <<= indices->skips_one;
    return indices->type == RH_I64 ? ((const int64_t *)indices->address)[i] : ((const int32_t *)indices->address)[i];
}

RH_SHARED int64_t rh_height(const struct rh_matrix *a)
{
    return a->is_transposed ? a->columns * a->block_columns : a->rows * a->block_rows;
}

RH_SHARED int64_t rh_width(const struct rh_matrix *a)
{
    return a->is_transposed ? a->rows * a->block_rows : a->columns * a->block_columns;
}

/* How many values it stores. */
RH_SHARED int64_t rh_slots(const struct rh_matrix *a)
{
    return a->count * (a->format == RH_ELL ? a->rows : a->block_rows * a->block_columns);
}

/* Whether a row's entries can be gone through. */
RH_SHARED bool rh_is_by_rows(const struct rh_matrix *a)
{
    return !a->is_transposed && a->format != RH_COO;
}

RH_SHARED struct rh_matrix rh_transposed(struct rh_matrix a)
{
    struct rh_matrix flipped = a;
    flipped.is_transposed = a.format != RH_DENSE && !a.is_transposed;
    if (a.format == RH_DENSE) {
        flipped.rows = a.columns;
        flipped.columns = a.rows;
        flipped.down = a.across;
        flipped.across = a.down;
    }
    return flipped;
}

#endif
