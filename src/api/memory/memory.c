/* Allocating, registering and freeing memory. */
#include "api/api.h"
#include "core/graph/buffer.h"
#include "core/graph/capture.h"
#include "core/memory/pool.h"
#include "core/stream/retire.h"
#include "util/macros.h"

static hipError_t allocate(void **ptr, size_t size, enum rh_memory_kind kind, unsigned flags)
{
    if (!ptr)
        return hipErrorInvalidValue;
    *ptr = NULL;
    struct rh_device *device;
    hipError_t err = rh_device_current(&device);
    if (err || (err = rh_capture_check_unsafe()) || !size)
        return err;
    err = rh_memory_allocate(device, kind, RH_ORIGIN_MALLOC, size, flags, ptr);
    if (err == hipErrorOutOfMemory && rh_pools_give_way(device, size))
        err = rh_memory_allocate(device, kind, RH_ORIGIN_MALLOC, size, flags, ptr);
    return err;
}

hipError_t hipMalloc(void **ptr, size_t size)
{
    return rh_result(allocate(ptr, size, RH_MEMORY_DEVICE, hipDeviceMallocDefault));
}

/* The host reads and writes a signal directly. */
hipError_t hipExtMallocWithFlags(void **ptr, size_t size, unsigned int flags)
{
    if (flags > hipDeviceMallocContiguous || (flags == hipMallocSignalMemory && size != sizeof(uint64_t)))
        return rh_result(hipErrorInvalidValue);
    bool is_signal = flags == hipMallocSignalMemory;
    return rh_result(allocate(ptr, size, is_signal ? RH_MEMORY_PINNED : RH_MEMORY_DEVICE, is_signal ? 0 : flags));
}

hipError_t hipHostMalloc(void **ptr, size_t size, unsigned int flags)
{
    const unsigned coherence = hipHostMallocCoherent | hipHostMallocNonCoherent;
    const unsigned known = hipHostMallocPortable | hipHostMallocMapped | hipHostMallocWriteCombined |
                           hipHostMallocUncached | hipHostMallocNumaUser | coherence;
    if (flags & ~known || (flags & coherence) == coherence)
        return rh_result(hipErrorInvalidValue);
    return rh_result(allocate(ptr, size, RH_MEMORY_PINNED, flags));
}

hipError_t hipHostAlloc(void **ptr, size_t size, unsigned int flags)
{
    const unsigned known = hipHostAllocPortable | hipHostAllocMapped | hipHostAllocWriteCombined | hipHostAllocUncached;
    return flags & ~known ? rh_result(hipErrorInvalidValue) : hipHostMalloc(ptr, size, flags);
}

hipError_t hipMallocHost(void **ptr, size_t size)
{
    return hipHostMalloc(ptr, size, hipHostMallocDefault);
}

hipError_t hipMemAllocHost(void **ptr, size_t size)
{
    return hipHostMalloc(ptr, size, hipHostMallocDefault);
}

hipError_t hipMallocManaged(void **ptr, size_t size, unsigned int flags)
{
    if (!size || (flags != hipMemAttachGlobal && flags != hipMemAttachHost))
        return rh_result(hipErrorInvalidValue);
    return rh_result(allocate(ptr, size, RH_MEMORY_MANAGED, flags));
}

static hipError_t allocate_pitched(void **ptr, size_t *pitch, hipExtent extent)
{
    struct rh_device *device;
    hipError_t err = ptr && pitch ? rh_device_current(&device) : hipErrorInvalidValue;
    if (err)
        return err;
    *ptr = NULL;
    *pitch = 0;
    if (!extent.width || !extent.height || !extent.depth)
        return hipSuccess;
    size_t row = rh_align_up(extent.width, device->info.properties.texturePitchAlignment), size;
    if (row < extent.width || __builtin_mul_overflow(row, extent.height, &size) ||
        __builtin_mul_overflow(size, extent.depth, &size))
        return hipErrorOutOfMemory;
    *pitch = row;
    return allocate(ptr, size, RH_MEMORY_DEVICE, hipDeviceMallocDefault);
}

hipError_t hipMallocPitch(void **ptr, size_t *pitch, size_t width, size_t height)
{
    return rh_result(allocate_pitched(ptr, pitch, make_hipExtent(width, height, 1)));
}

hipError_t hipMemAllocPitch(hipDeviceptr_t *ptr, size_t *pitch, size_t width, size_t height, unsigned int elementSize)
{
    if (elementSize != 4 && elementSize != 8 && elementSize != 16)
        return rh_result(hipErrorInvalidValue);
    return hipMallocPitch(ptr, pitch, width, height);
}

hipError_t hipMalloc3D(hipPitchedPtr *pitched, hipExtent extent)
{
    if (!pitched)
        return rh_result(hipErrorInvalidValue);
    *pitched = make_hipPitchedPtr(NULL, 0, extent.width, extent.height);
    return rh_result(allocate_pitched(&pitched->ptr, &pitched->pitch, extent));
}

hipError_t rh_owner_wait(const void *address)
{
    struct rh_allocation allocation;
    return rh_devices_wait(rh_memory_find(address, &allocation) ? rh_device_bit(allocation.device) : 0);
}

hipError_t hipFree(void *ptr)
{
    struct rh_allocation allocation;
    hipError_t err = rh_runtime_start();
    if (err || !ptr)
        return rh_result(err);
    if (!rh_memory_find(ptr, &allocation) || (allocation.range.start != ptr && allocation.origin != RH_ORIGIN_IMPORTED))
        return rh_result(hipErrorInvalidValue);
    if ((err = rh_capture_check_unsafe()) || (err = rh_owner_wait(ptr)))
        return rh_result(err);
    if (allocation.origin == RH_ORIGIN_GRAPH)
        return rh_result(rh_graph_memory_free(ptr, NULL));
    if (allocation.origin == RH_ORIGIN_POOL)
        return rh_result(rh_pool_free(ptr, NULL));
    if (allocation.origin == RH_ORIGIN_IMPORTED)
        return hipIpcCloseMemHandle(ptr);
    return rh_result(rh_memory_release(ptr, RH_ORIGIN_MALLOC) ? hipSuccess : hipErrorInvalidValue);
}

hipError_t hipHostFree(void *ptr)
{
    return hipFree(ptr);
}

hipError_t hipFreeHost(void *ptr)
{
    return hipFree(ptr);
}

hipError_t hipHostRegister(void *ptr, size_t size, unsigned int flags)
{
    const unsigned known = hipHostRegisterPortable | hipHostRegisterMapped | hipHostRegisterIoMemory |
                           hipHostRegisterReadOnly | hipExtHostRegisterUncached;
    if (!ptr || !size || size > UINTPTR_MAX - (uintptr_t)ptr || flags & ~known)
        return rh_result(hipErrorInvalidValue);
    struct rh_device *device;
    hipError_t err = rh_device_current(&device);
    return rh_result(err ? err : rh_memory_register(device, ptr, size, flags));
}

hipError_t hipHostUnregister(void *ptr)
{
    hipError_t err = ptr ? rh_owner_wait(ptr) : hipErrorInvalidValue;
    if (!err && !rh_memory_release(ptr, RH_ORIGIN_REGISTERED))
        err = hipErrorHostMemoryNotRegistered;
    return rh_result(err);
}

hipError_t hipMemGetInfo(size_t *available, size_t *total)
{
    struct rh_device *device;
    size_t unwanted;
    hipError_t err = rh_device_current(&device);
    rh_retire_collect(false);
    if (!err)
        err = device->backend->memory_info(device->hardware, available ? available : &unwanted,
                                           total ? total : &unwanted);
    return rh_result(err);
}
