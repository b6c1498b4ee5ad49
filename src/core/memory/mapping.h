/* Virtual memory management: reserved addresses, physical memory, and the mappings between them. */
#ifndef RH_CORE_MEMORY_MAPPING_H
#define RH_CORE_MEMORY_MAPPING_H

#include "core/device/device.h"

hipError_t rh_addresses_reserve(struct rh_device *device, size_t size, size_t alignment, void *hint, void **address);
hipError_t rh_addresses_free(void *address, size_t size);

/* The memory lasts while the program holds its handle or has it mapped. */
hipError_t rh_physical_create(struct rh_device *device, size_t size, const hipMemAllocationProp *properties,
                              hipMemGenericAllocationHandle_t *handle);
hipError_t rh_physical_import(struct rh_device *device, int descriptor, hipMemGenericAllocationHandle_t *handle);
hipError_t rh_physical_export(hipMemGenericAllocationHandle_t handle, int *descriptor);
hipError_t rh_physical_describe(hipMemGenericAllocationHandle_t handle, hipMemAllocationProp *properties);
/* Of what is mapped at `address`. */
hipError_t rh_physical_retain(const void *address, hipMemGenericAllocationHandle_t *handle);
hipError_t rh_physical_release(hipMemGenericAllocationHandle_t handle);

hipError_t rh_mapping_create(void *address, size_t size, hipMemGenericAllocationHandle_t handle);
/* These two take one or more whole mappings that touch. No queued work uses what is unmapped. */
hipError_t rh_mapping_destroy(void *address, size_t size);
hipError_t rh_mapping_set_access(void *address, size_t size, struct rh_device *accessor, hipMemAccessFlags access);
hipError_t rh_mapping_get_access(const void *address, const struct rh_device *accessor, hipMemAccessFlags *access);

#endif
