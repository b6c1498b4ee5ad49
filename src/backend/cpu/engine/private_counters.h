/* The additions that a worker has put off: see compiler/cpu/lower/private_counters.c. */
#ifndef RH_BACKEND_CPU_ENGINE_PRIVATE_COUNTERS_H
#define RH_BACKEND_CPU_ENGINE_PRIVATE_COUNTERS_H

#include "abi/cpu.h"

/* May fault, as the kernel would have. */
void rh_counters_add_up(const struct rh_cpu_counter *counters);

#endif
