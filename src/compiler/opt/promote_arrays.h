/* Registers cannot be indexed, so one computed index would leave a whole local array in memory. Where each such access
 * has only a few places to choose from, it chooses among them with selects, and the array goes into registers. */
#ifndef RH_COMPILER_OPT_PROMOTE_ARRAYS_H
#define RH_COMPILER_OPT_PROMOTE_ARRAYS_H

#include "compiler/ir/unit.h"

/* For the kernel's own arrays, once loops are unrolled. */
void rh_promote_arrays(struct rh_unit *unit);

#endif
