/* Each device's block for printf, assert and malloc, made at the first launch of a kernel that can reach them. */
#ifndef RH_CORE_MEMORY_SERVICES_H
#define RH_CORE_MEMORY_SERVICES_H

#include "core/device/device.h"

hipError_t rh_services_get(struct rh_device *device, void **services);
/* Prints what kernels have written, and returns `status`, or hipErrorAssert if that is the failure's cause. */
hipError_t rh_services_collect(struct rh_device *device, hipError_t status);
/* A heap that kernels have allocated from cannot grow. */
hipError_t rh_services_size_heap(struct rh_device *device, size_t size);
void rh_services_reset(struct rh_device *device);

#endif
