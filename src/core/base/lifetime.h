/* Where the process is in its life: it may have been forked from one that used HIP, or be exiting. */
#ifndef RH_CORE_BASE_LIFETIME_H
#define RH_CORE_BASE_LIFETIME_H

#include <hip/hip_runtime_api.h>
#include <stdbool.h>

/* Says that the process now has threads or a driver's state, which a child would lack. */
void rh_process_commit(void);
/* Fails in a child that was forked after that. */
hipError_t rh_process_check(void);
/* Whether the process is ending, or is such a child: tearing down would be useless, and might hang. */
bool rh_process_ending(void);

bool rh_process_was_forked(void);
void rh_process_note_exit(void);

#endif
