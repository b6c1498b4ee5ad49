/* Measures how many cores the program, and the machine, leave unused. */
#ifndef RH_CORE_JIT_IDLE_H
#define RH_CORE_JIT_IDLE_H

#include <stdint.h>

/* Starts as zero. */
struct rh_idle_meter {
    uint64_t time, used; /* at the last reading, in nanoseconds */
    double busy;         /* cores, on average over the last moments */
};

/* Those on which `compiling` jobs are running count as unused. One core always counts as the program's, since it may be
 * waiting for the compiler's process. */
unsigned rh_idle_cores(struct rh_idle_meter *meter, unsigned compiling);

#endif
