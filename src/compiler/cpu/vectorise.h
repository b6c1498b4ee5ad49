/* Makes a kernel into vector code: the lanes of a warp in SIMD registers, under a mask. */
#ifndef RH_COMPILER_CPU_VECTORISE_H
#define RH_COMPILER_CPU_VECTORISE_H

#include "abi/cpu.h"
#include "compiler/cpu/machine/processor.h"
#include "compiler/ir/unit.h"

/* Needs the form that the passes of lower/ leave, with nothing that calls for a stack for each lane. Replaces the
 * module's functions by RH_CPU_ENTRY and what it calls, and fills in the header. */
bool rh_vectorize(struct rh_unit *unit, const struct rh_processor *processor, struct rh_cpu_header *header);

#endif
