#ifndef RH_COMPILER_INSTRUMENT_SKIPS_H
#define RH_COMPILER_INSTRUMENT_SKIPS_H

#include "compiler/ir/unit.h"

/* Needs reducible control flow, the other checks added, and no pass that merges the ends of two branches. Has the
 * threads that come to one access by way of different barriers tell of that. */
void rh_instrument_skips(struct rh_unit *unit);

#endif
