/* The cores that the process may keep busy. */
#ifndef RH_SYSTEM_CORES_H
#define RH_SYSTEM_CORES_H

#include <sched.h>

#define RH_MAX_WORKERS 4096

/* Threads that work on one job: ROSEHIP_THREADS, or what the affinity mask and the cgroup's quota allow. */
unsigned rh_worker_count(void);

/* All of them, as an affinity mask. A new thread or process would inherit that of the thread that starts it. */
const cpu_set_t *rh_cores_mask(size_t *size);

#endif
