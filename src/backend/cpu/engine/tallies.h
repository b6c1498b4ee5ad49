/* The additions that a worker has put off: see compiler/cpu/tallies.c. */
#ifndef RH_BACKEND_CPU_ENGINE_TALLIES_H
#define RH_BACKEND_CPU_ENGINE_TALLIES_H

#include "compiler/cpu/abi.h"

/* May fault, as the kernel would have. */
void rh_tallies_add_up(const struct rh_cpu_tally *tallies);

#endif
