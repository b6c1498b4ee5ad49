/* The arguments of the kernels. */
#ifndef RH_LIBRARIES_SPARSE_KERNELS_H
#define RH_LIBRARIES_SPARSE_KERNELS_H

#include "libraries/sparse/matrix.h"

enum { RH_SCAN_RUN = 128 }; /* what one thread adds up in each step */

struct rh_scan {
    int64_t *numbers, *sums; /* of its runs, if there are several */
    int64_t count;
};

/* Kernels that work on indices, and move values without looking at them. */
struct rh_layout {
    struct rh_matrix from, to;
    struct rh_matrix rest; /* what ELL has no room for */
    int64_t *counts;
    int64_t size; /* of a value */
};

/* c = alpha a b + beta c */
struct rh_product {
    struct rh_matrix a, b, c;
    struct rh_scalar alpha, beta;
    struct rh_indices mask; /* the only block rows of c to touch */
    int64_t rows;           /* that are touched */
    int lanes;              /* that share a row */
    bool skips_diagonal;
};

/* c = alpha a b + beta d + gamma c. Any of a, b and d may have no format, and then drops out. */
struct rh_sum {
    struct rh_matrix a, b, c, d;
    struct rh_scalar alpha, beta, gamma;
    struct rh_scalar threshold; /* if it has a type, entries of a that are no larger are left out */
    int64_t *counts;
    int64_t *tables, table_size, table_count;
};

/* Whether each entry of a is one of c, in the same order. */
RH_SHARED bool rh_sum_is_copy(const struct rh_sum *sum)
{
    return !sum->b.format && !sum->d.format && sum->c.block_rows * sum->c.block_columns == 1;
}

enum rh_pivot { RH_ZERO, RH_SINGULAR, RH_PIVOT_KINDS };

/* Goes through some levels of a triangle. The rows of a level need only those of earlier ones. */
struct rh_sweep {
    struct rh_matrix a, b, x;
    struct rh_scalar alpha;
    struct rh_scalar boost, boost_below; /* with no type if pivots stay as they are */
    const int64_t *order, *starts;
    int64_t first, end;
    uint64_t *pivots; /* the first row with a bad one of each kind */
    double tolerance;
};

/* Many banded systems. Row i of system j is at i * down + j * across. */
struct rh_bands {
    const void *diagonals[5]; /* from the lowest */
    int64_t down, across;
    struct rh_matrix x;
    void *factors;
};

enum rh_vector_step { RH_GATHER, RH_GATHER_AND_CLEAR, RH_SCATTER, RH_ADD_SCALED, RH_TURN };

struct rh_vector_work {
    struct rh_matrix x, y;
    struct rh_scalar alpha, beta;
    enum rh_vector_step step;
};

#endif
