/* The environment variables that pick and order devices. */
#ifndef RH_CORE_DEVICE_VISIBLE_H
#define RH_CORE_DEVICE_VISIBLE_H

#include "core/device/device.h"

/* Rearranges the devices, and returns how many are left. It says why if none is. */
int rh_keep_visible(struct rh_device *devices, int count);

#endif
