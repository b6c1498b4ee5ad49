/* The cores that the process may keep busy. */
#ifndef RH_SYSTEM_CORES_H
#define RH_SYSTEM_CORES_H

#include <sched.h>
#include <stdint.h>

#define RH_MAX_WORKERS 4096

/* Threads that work on one job: ROSEHIP_THREADS, or what the affinity mask and the cgroup's quota allow. */
unsigned rh_worker_count(void);

/* All of them, as an affinity mask. A new thread or process would inherit that of the thread that starts it. */
const cpu_set_t *rh_cores_mask(size_t *size);

/* The cores on which the threads of one job are running. Starts as zero. */
struct rh_busy_cores {
    _Atomic uint64_t words[CPU_SETSIZE / 64];
};

/* Adds the caller's core. If that is there already, first moves the caller to one that is not, without binding it. */
void rh_cores_take_own(struct rh_busy_cores *busy);

#endif
