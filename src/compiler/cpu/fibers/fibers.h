/* The slow way to run a kernel, which gives each thread a stack of its own. */
#ifndef RH_COMPILER_CPU_FIBERS_FIBERS_H
#define RH_COMPILER_CPU_FIBERS_FIBERS_H

#include "abi/cpu.h"
#include "compiler/ir/unit.h"

/* Whether the kernel does something that vector code cannot, and if so, what. */
const char *rh_needs_fibers(struct rh_unit *unit);
/* Needs the primitives. Notes the accesses before which lanes with stacks of their own must meet. */
void rh_note_lane_waits(struct rh_unit *unit);
/* Adds RH_CPU_ENTRY for one thread, and the calls that keep a warp's lanes in step. Fills in the header. */
void rh_compile_for_fibers(struct rh_unit *unit, struct rh_cpu_header *header);

#endif
