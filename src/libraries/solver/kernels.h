/* The arguments of the solvers' kernels. */
#ifndef RH_LIBRARIES_SOLVER_KERNELS_H
#define RH_LIBRARIES_SOLVER_KERNELS_H

#include "libraries/common/view.h"

/* Each info becomes the place of the first zero on its matrix's diagonal, from 1, or else 0. */
struct rh_pivot_search {
    struct rh_array matrices;
    int32_t *info;
    int64_t order, batch;
};

/* Takes a range of eigenvalues, with their vectors if those have an address. An item whose info is not 0 has none. */
struct rh_eigen_selection {
    struct rh_array all_values, all_vectors, values, vectors;
    const int32_t *info;
    int32_t *counts;
    int64_t order, batch;
    int64_t first, end; /* from 0 */
    double low, high;   /* values above the one and up to the other */
};

#endif
