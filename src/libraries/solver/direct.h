/* Direct methods for sparse matrices, on the host. What returns a bool gives false if memory ran out. */
#ifndef RH_LIBRARIES_SOLVER_DIRECT_H
#define RH_LIBRARIES_SOLVER_DIRECT_H

#include <stdbool.h>
#include <stddef.h>

#include "util/buffer.h"

struct rh_entry {
    int row, column;
    int leader; /* for whoever sorts them */
    double _Complex value;
};

/* Entries in one place add up. */
struct rh_entries {
    int rows, columns;
    size_t count;
    struct rh_entry *items;
};

/* ordering.c. By leader, row and column. */
int rh_entry_compare(const void *left, const void *right);
/* The reverse Cuthill-McKee order of a square matrix plus its transpose. order[i] is the row that comes i-th. */
bool rh_order_by_bands(const struct rh_entries *matrix, int *order);

/* The upper triangle r, by rows, of a = adjoint(r) r or of a = q r. Starts as {0}. */
struct rh_factor {
    int rows, columns;
    bool is_qr;
    size_t *starts; /* each row starts with its diagonal */
    struct rh_buffer indices;
    double _Complex *values;
    struct rh_buffer rotations; /* that make q */
};

/* factor.c. Cholesky's reads the upper triangle, and leaves zeros from the first pivot that is not positive. The
 * entries are sorted anew. */
bool rh_factor_init(struct rh_factor *factor, struct rh_entries *matrix, bool is_qr);
void rh_factor_finish(struct rh_factor *factor);
/* The first row whose diagonal is no larger than the tolerance, or -1. */
int rh_factor_find_pivot(const struct rh_factor *factor, double tolerance);
/* In the sense of least squares, if there are more rows than columns. Spoils b. */
void rh_factor_solve(const struct rh_factor *factor, double _Complex *b, double _Complex *x);

#endif
