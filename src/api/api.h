/* What the entry points share. */
#ifndef RH_API_API_H
#define RH_API_API_H

#include "core/module/launch.h"

/* Every entry point returns through this, which keeps the thread's last error. */
hipError_t rh_result(hipError_t status);

/* Puts back what hipPeekAtLastError gave. */
void rh_last_error_restore(hipError_t error);

/* What a stream argument means in a function whose name ends in _spt. */
static inline hipStream_t rh_per_thread(hipStream_t stream)
{
    return stream ? stream : hipStreamPerThread;
}

/* Stores a result, unless there was an error or there is nowhere to. The value is not evaluated then. */
#define RH_DELIVER(status, destination, value)                                                                         \
    __extension__({                                                                                                    \
        hipError_t rh_status = (status);                                                                               \
        if (!rh_status && (destination))                                                                               \
            *(destination) = (value);                                                                                  \
        rh_result(rh_status || (destination) ? rh_status : hipErrorInvalidValue);                                      \
    })

/* A kernel's host address, or a hipFunction_t or hipKernel_t in its place. */
hipError_t rh_function_find(const void *kernel, struct rh_function **function);
hipError_t rh_function_get(hipFunction_t handle, struct rh_function **function);

/* A device's place in hipMemLocation. */
hipError_t rh_location_device(const hipMemLocation *location, struct rh_device **device);
hipError_t rh_access_check(const hipMemAccessDesc *grants, size_t count);

/* AMD's platform lets programs leave a handle type unset, so any other value stands for none. */
static inline bool rh_is_windows_handle(hipMemAllocationHandleType type)
{
    return type == hipMemHandleTypeWin32 || type == hipMemHandleTypeWin32Kmt;
}

/* Sets *is_work to false for the operations that only order memory, which streams do anyway. */
hipError_t rh_memory_operation_prepare(const hipStreamBatchMemOpParams *operation, struct rh_command *command,
                                       bool *is_work);

/* Waits for the device that owns the memory at an address, if any does. */
hipError_t rh_owner_wait(const void *address);

#endif
