/* The small steps that join the providers' routines into others. */
#include "libraries/common/kernel.h"
#include "libraries/solver/kernels.h"

RH_PLAIN_KERNEL find_zero_pivots(const rh_pivot_search search)
{
    RH_EACH_X (item, search.batch) {
        const char *matrix = rh_array_item(&search.matrices, item);
        int64_t found = 0;
        for (int64_t i = search.order; i--;)
            if (load<c64>(matrix, i * (search.matrices.ld + 1), search.matrices.type) == c64(0))
                found = i + 1;
        search.info[item] = (int32_t)found;
    }
}

/* How many of the ascending values are at most `bound`. */
RH_DEVICE int64_t count_up_to(const rh_eigen_selection &s, int64_t item, double bound)
{
    int64_t low = 0;
    for (int64_t high = s.order; low < high;) {
        int64_t middle = (low + high) / 2;
        if (load<f64>(rh_array_item(&s.all_values, item), middle, s.all_values.type) <= bound)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

RH_PLAIN_KERNEL select_eigenvalues(const rh_eigen_selection s)
{
    RH_EACH_Y (k, s.order * s.batch) {
        int64_t item = k / s.order, j = k % s.order, first = rh_most(s.first, count_up_to(s, item, s.low));
        int64_t count = s.info[item] ? 0 : rh_least(s.end, count_up_to(s, item, s.high)) - first;
        RH_EACH_X (i, s.vectors.address ? s.order : 1) {
            if (!i && !j)
                s.counts[item] = (int32_t)count;
            if (!i && j < count)
                store(rh_array_item(&s.values, item), j, s.values.type,
                      load<f64>(rh_array_item(&s.all_values, item), first + j, s.values.type));
            if (s.vectors.address && j < count)
                store(
                    rh_array_item(&s.vectors, item), i + j * s.vectors.ld, s.vectors.type,
                    load<c64>(rh_array_item(&s.all_vectors, item), i + (first + j) * s.all_vectors.ld, s.vectors.type));
        }
    }
}
