/* The CPU's back end. */
#ifndef RH_COMPILER_CPU_PIPELINE_H
#define RH_COMPILER_CPU_PIPELINE_H

#include "compiler/ir/unit.h"

/* Compiles the unit's request to an ELF object that follows cpu.h. */
bool rh_cpu_compile(struct rh_unit *unit, struct rh_code *code);

#endif
