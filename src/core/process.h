/* The runtime's part in the life of its process: fork, exit and the reset of a device. */
#ifndef RH_CORE_PROCESS_H
#define RH_CORE_PROCESS_H

#include "core/device/device.h"

/* Says that work can now be in flight, which an exit must mind. It also commits. */
void rh_process_start_work(void);
/* Says that a driver may have added handlers for the exit, which the wait for that work must come before. */
void rh_process_precede_driver(void);
/* Says that the process now has threads or a driver's state, which a child would lack. */
void rh_process_commit(void);
/* Fails in a child that was forked after that. */
hipError_t rh_process_check(void);
/* Whether the process is ending, or is such a child: tearing down would be useless, and might hang. */
bool rh_process_ending(void);

/* Destroys the device's streams and memory, and restores its variables and settings. */
hipError_t rh_device_reset(struct rh_device *device);

#endif
