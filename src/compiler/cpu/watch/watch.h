/* Instruments a kernel so that the checker can prove that it hangs (abi/hangs.h). Unlike the rest of the
 * instrumentation this comes after optimisation, which has then dropped the loops that no device would run. */
#ifndef RH_COMPILER_CPU_WATCH_WATCH_H
#define RH_COMPILER_CPU_WATCH_WATCH_H

#include "compiler/ir/unit.h"

bool rh_looks_for_hangs(const struct rh_unit *unit);

/* stops.c. For CUDA's lanes in lockstep. Needs the masks of warp functions, which lowering the primitives removes. */
void rh_watch_masks(struct rh_unit *unit);

/* loops.c. Needs the polling loops marked, and RH_FORM_CLOSED. Spoils that form. */
void rh_watch_loops(struct rh_unit *unit, bool polls, bool is_independent);

#endif
