/* Virtual memory management. */
#include "core/memory/mapping.h"

#include "api/api.h"
#include "core/memory/memory.h"

static hipError_t device_for(const hipMemAllocationProp *properties, struct rh_device **device)
{
    if (!properties ||
        (properties->type != hipMemAllocationTypePinned && properties->type != hipMemAllocationTypeUncached))
        return hipErrorInvalidValue;
    hipError_t err = rh_location_device(&properties->location, device);
    return err == hipErrorInvalidDevice ? hipErrorInvalidValue : err;
}

hipError_t hipMemGetAllocationGranularity(size_t *granularity, const hipMemAllocationProp *properties,
                                          hipMemAllocationGranularity_flags which)
{
    struct rh_device *device;
    hipError_t err = (unsigned)which > hipMemAllocationGranularityRecommended ? hipErrorInvalidValue
                                                                              : device_for(properties, &device);
    return RH_DELIVER(err, granularity, device->info.page_size);
}

hipError_t hipMemAddressReserve(void **ptr, size_t size, size_t alignment, void *hint, unsigned long long flags)
{
    struct rh_device *device;
    hipError_t err = ptr && !flags ? rh_device_current(&device) : hipErrorInvalidValue;
    return rh_result(err ? err : rh_addresses_reserve(device, size, alignment, hint, ptr));
}

hipError_t hipMemAddressFree(void *ptr, size_t size)
{
    return rh_result(rh_addresses_free(ptr, size));
}

hipError_t hipMemCreate(hipMemGenericAllocationHandle_t *handle, size_t size, const hipMemAllocationProp *properties,
                        unsigned long long flags)
{
    struct rh_device *device;
    hipError_t err = handle && !flags ? device_for(properties, &device) : hipErrorInvalidValue;
    if (!err && rh_is_windows_handle(properties->requestedHandleType))
        err = hipErrorNotSupported;
    return rh_result(err ? err : rh_physical_create(device, size, properties, handle));
}

hipError_t hipMemRelease(hipMemGenericAllocationHandle_t handle)
{
    return rh_result(rh_physical_release(handle));
}

hipError_t hipMemRetainAllocationHandle(hipMemGenericAllocationHandle_t *handle, void *ptr)
{
    return rh_result(handle ? rh_physical_retain(ptr, handle) : hipErrorInvalidValue);
}

hipError_t hipMemGetAllocationPropertiesFromHandle(hipMemAllocationProp *properties,
                                                   hipMemGenericAllocationHandle_t handle)
{
    return rh_result(properties ? rh_physical_describe(handle, properties) : hipErrorInvalidValue);
}

hipError_t hipMemExportToShareableHandle(void *shareable, hipMemGenericAllocationHandle_t handle,
                                         hipMemAllocationHandleType type, unsigned long long flags)
{
    if (!shareable || flags || type != hipMemHandleTypePosixFileDescriptor)
        return rh_result(hipErrorInvalidValue);
    return rh_result(rh_physical_export(handle, shareable));
}

/* HIP 7 passes the descriptor itself and HIP 6 its address. Nothing is mapped as low as descriptors are. */
static int descriptor_in(const void *shareable)
{
    return (uintptr_t)shareable < 1 << 22 ? (int)(uintptr_t)shareable : *(const int *)shareable;
}

hipError_t hipMemImportFromShareableHandle(hipMemGenericAllocationHandle_t *handle, void *shareable,
                                           hipMemAllocationHandleType type)
{
    if (!handle || !shareable || type != hipMemHandleTypePosixFileDescriptor)
        return rh_result(hipErrorInvalidValue);
    struct rh_device *device;
    hipError_t err = rh_device_current(&device);
    return rh_result(err ? err : rh_physical_import(device, descriptor_in(shareable), handle));
}

hipError_t hipMemMap(void *ptr, size_t size, size_t offset, hipMemGenericAllocationHandle_t handle,
                     unsigned long long flags)
{
    return rh_result(offset || flags ? hipErrorInvalidValue : rh_mapping_create(ptr, size, handle));
}

/* For the owner of each mapping in the range, and the devices that may use it. */
static hipError_t wait_for_users(char *start, size_t size)
{
    uint32_t devices = 0;
    struct rh_allocation piece;
    for (char *at = start; (size_t)(at - start) < size && rh_memory_find(at, &piece);
         at = piece.range.start + piece.range.size) {
        devices |= rh_device_bit(piece.device);
        for (int i = 0; i < rh_device_count(); i++) {
            hipMemAccessFlags access;
            if (!rh_mapping_get_access(at, rh_device_at(i), &access) && access)
                devices |= 1u << i;
        }
    }
    return rh_devices_wait(devices);
}

hipError_t hipMemUnmap(void *ptr, size_t size)
{
    hipError_t err = wait_for_users(ptr, size);
    return rh_result(err ? err : rh_mapping_destroy(ptr, size));
}

hipError_t hipMemSetAccess(void *ptr, size_t size, const hipMemAccessDesc *grants, size_t count)
{
    hipError_t err = count && !rh_access_check(grants, count) ? hipSuccess : hipErrorInvalidValue;
    for (size_t i = 0; !err && i < count; i++) {
        if (grants[i].flags != hipMemAccessFlagsProtReadWrite) /* queued work may count on what is taken away */
            err = wait_for_users(ptr, size);
        if (!err)
            err = rh_mapping_set_access(ptr, size, rh_device_at(grants[i].location.id), grants[i].flags);
    }
    return rh_result(err);
}

hipError_t hipMemGetAccess(unsigned long long *access, const hipMemLocation *location, void *ptr)
{
    struct rh_device *accessor;
    hipMemAccessFlags granted;
    hipError_t err =
        rh_location_device(location, &accessor) ? hipErrorInvalidValue : rh_mapping_get_access(ptr, accessor, &granted);
    return RH_DELIVER(err, access, granted);
}
