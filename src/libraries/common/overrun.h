/* OpenBLAS's loops for complex dot products and products with a vector load one element more than the vector has.
 * The value is not used, but its page may not exist. */
#ifndef RH_LIBRARIES_COMMON_OVERRUN_H
#define RH_LIBRARIES_COMMON_OVERRUN_H

#include "libraries/common/view.h"

enum { RH_LEAST_PAGE = 4096 };

/* Whether the element `step` away from `last` reaches into another page. */
static inline bool rh_may_overrun(enum rh_number type, const char *last, int64_t step)
{
    int64_t size = rh_size_of(type);
    uintptr_t edge = (uintptr_t)last + (step < 0 ? 0 : size - 1);
    return rh_is_complex(type) && edge / RH_LEAST_PAGE != (edge + step * size) / RH_LEAST_PAGE;
}

#endif
