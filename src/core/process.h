/* What concerns every part of the core at once: the exit, and the reset of a device. */
#ifndef RH_CORE_PROCESS_H
#define RH_CORE_PROCESS_H

#include "core/device/device.h"

/* Destroys the device's streams and memory, and restores its variables and settings. */
hipError_t rh_device_reset(struct rh_device *device);

#endif
