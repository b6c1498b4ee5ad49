#ifndef RH_COMPILER_CPU_LOCKSTEP_H
#define RH_COMPILER_CPU_LOCKSTEP_H

#include "compiler/ir/unit.h"

/* For lanes with stacks of their own. Needs shared memory laid out. Puts WARP_SYNC before each access to it that may
 * depend on what another lane has done there since the last barrier. */
void rh_keep_exchanges_in_step(struct rh_unit *unit);

#endif
