/* Device memory that processes share. */
#ifndef RH_CORE_MEMORY_IPC_H
#define RH_CORE_MEMORY_IPC_H

#include "core/device/device.h"

hipError_t rh_ipc_export(void *address, char handle[RH_SHARED_MEMORY_HANDLE_SIZE]);
/* Whether this process exported it. */
bool rh_ipc_is_own(const char handle[RH_SHARED_MEMORY_HANDLE_SIZE]);
/* An address may lie anywhere in its allocation. Opening a handle again gives the same address, which must then be
 * closed again. */
hipError_t rh_ipc_open(struct rh_device *device, const char handle[RH_SHARED_MEMORY_HANDLE_SIZE], void **address);
/* No queued work uses the memory. */
hipError_t rh_ipc_close(void *address);

void rh_ipc_reset(struct rh_device *device);

#endif
