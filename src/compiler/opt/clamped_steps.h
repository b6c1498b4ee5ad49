/* Makes a plain counter of one that steps by `i = i < end - step ? i + step : end`, as those of Kokkos do so as not to
 * overflow. No analysis follows a counter through that choice. */
#ifndef RH_COMPILER_OPT_CLAMPED_STEPS_H
#define RH_COMPILER_OPT_CLAMPED_STEPS_H

#include "compiler/ir/unit.h"

/* Needs reducible loops that are not rotated. */
void rh_unclamp_steps(struct rh_unit *unit);

#endif
