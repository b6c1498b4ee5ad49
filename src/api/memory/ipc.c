/* Memory and events that processes share. */
#include "core/memory/ipc.h"

#include <unistd.h>

#include "api/api.h"
#include "core/memory/pool.h"
#include "core/stream/event.h"
#include "core/stream/shared_event.h"
#include "system/shared_file.h"

hipError_t hipIpcGetMemHandle(hipIpcMemHandle_t *handle, void *ptr)
{
    return rh_result(handle ? rh_ipc_export(ptr, handle->reserved) : hipErrorInvalidValue);
}

static hipError_t open_on_current_device(const char *handle, void **ptr)
{
    struct rh_device *device;
    hipError_t err = rh_device_current(&device);
    return err ? err : rh_ipc_open(device, handle, ptr);
}

hipError_t hipIpcOpenMemHandle(void **ptr, hipIpcMemHandle_t handle, unsigned int flags)
{
    if (!ptr || flags & ~(unsigned)hipIpcMemLazyEnablePeerAccess)
        return rh_result(hipErrorInvalidValue);
    return rh_result(rh_ipc_is_own(handle.reserved) ? hipErrorInvalidContext
                                                    : open_on_current_device(handle.reserved, ptr));
}

hipError_t hipIpcCloseMemHandle(void *ptr)
{
    hipError_t err = rh_owner_wait(ptr);
    return rh_result(err ? err : rh_ipc_close(ptr));
}

hipError_t hipIpcGetEventHandle(hipIpcEventHandle_t *handle, hipEvent_t event)
{
    struct rh_event *source;
    hipError_t err = handle && event ? rh_event_get(event, &source) : hipErrorInvalidValue;
    if (!err)
        err = source->shared ? rh_shared_event_export(source->shared, handle) : hipErrorInvalidConfiguration;
    return rh_result(err);
}

hipError_t hipIpcOpenEventHandle(hipEvent_t *event, hipIpcEventHandle_t handle)
{
    struct rh_device *device;
    struct rh_shared_event *shared;
    hipError_t err = event ? rh_device_current(&device) : hipErrorInvalidValue;
    if (err || (err = rh_shared_event_import(&handle, &shared)))
        return rh_result(err);
    return rh_result(rh_event_create(device, hipEventInterprocess | hipEventDisableTiming, shared, event));
}

/* Each pointer's export data is all that opening it takes, so a pool's own handle is only a file that says what access
 * each device has. Returns -1 on failure. */
static int describe_pool(struct rh_pool *pool)
{
    uint8_t access[RH_MAX_DEVICES] = {0};
    for (int i = 0; i < rh_device_count(); i++)
        access[i] = (uint8_t)rh_pool_get_access(pool, rh_device_at(i));
    int descriptor = rh_shared_file_create(sizeof access);
    if (descriptor < 0 || pwrite(descriptor, access, sizeof access, 0) == sizeof access)
        return descriptor;
    close(descriptor);
    return -1;
}

hipError_t hipMemPoolExportToShareableHandle(void *shareable, hipMemPool_t pool, hipMemAllocationHandleType type,
                                             unsigned int flags)
{
    struct rh_pool *source;
    hipError_t err = rh_pool_get(pool, &source);
    if (!err && (!shareable || flags || type != hipMemHandleTypePosixFileDescriptor || !rh_pool_is_shareable(source)))
        err = hipErrorInvalidValue;
    int descriptor = err ? -1 : describe_pool(source);
    if (!err && descriptor < 0)
        err = hipErrorOperatingSystem;
    return RH_DELIVER(err, (int *)shareable, descriptor);
}

/* A device here that cannot have the access it had there gets none. */
hipError_t hipMemPoolImportFromShareableHandle(hipMemPool_t *pool, void *shareable, hipMemAllocationHandleType type,
                                               unsigned int flags)
{
    uint8_t access[RH_MAX_DEVICES];
    if (!pool || !shareable || flags || type != hipMemHandleTypePosixFileDescriptor ||
        pread((int)(intptr_t)shareable, access, sizeof access, 0) != sizeof access)
        return rh_result(hipErrorInvalidValue);
    hipMemPoolProps properties = {hipMemAllocationTypePinned, type, {hipMemLocationTypeDevice, 0}, NULL, 0, {0}};
    struct rh_pool *made;
    hipError_t err = hipGetDevice(&properties.location.id);
    if (err || (err = hipMemPoolCreate(pool, &properties)) || (err = rh_pool_get(*pool, &made)))
        return rh_result(err);
    for (int i = 0; i < rh_device_count(); i++)
        if (access[i] == hipMemAccessFlagsProtRead || access[i] == hipMemAccessFlagsProtReadWrite)
            rh_pool_set_access(made, rh_device_at(i), access[i]);
    return hipSuccess;
}

hipError_t hipMemPoolExportPointer(hipMemPoolPtrExportData *data, void *ptr)
{
    struct rh_allocation allocation;
    struct rh_pool *pool;
    if (!data || !rh_memory_find(ptr, &allocation) || rh_pool_get(rh_pool_of(&allocation), &pool) ||
        !rh_pool_is_shareable(pool))
        return rh_result(hipErrorInvalidValue);
    return rh_result(rh_ipc_export(ptr, (char *)data->reserved));
}

hipError_t hipMemPoolImportPointer(void **ptr, hipMemPool_t pool, hipMemPoolPtrExportData *data)
{
    struct rh_pool *target;
    hipError_t err = ptr && data ? rh_pool_get(pool, &target) : hipErrorInvalidValue;
    return rh_result(err ? err : rh_ipc_open(rh_pool_device(target), (const char *)data->reserved, ptr));
}
