/* Allocates, pins and shares memory. */
#include <string.h>

#include "backend/nvidia/nvidia.h"

hipError_t rh_nvidia_memory_info(struct rh_hardware *hardware, size_t *available, size_t *total)
{
    return RH_GPU_CALL(rh_gpu_of(hardware), MemGetInfo, available, total);
}

hipError_t rh_nvidia_allocate(struct rh_hardware *hardware, enum rh_memory_kind kind, size_t size, void **address)
{
    hipError_t err = rh_gpu_enter(rh_gpu_of(hardware));
    if (err != hipSuccess)
        return err;
    if (kind == RH_MEMORY_PINNED)
        err = RH_CU(MemHostAlloc, address, size, CU_MEMHOSTALLOC_PORTABLE | CU_MEMHOSTALLOC_DEVICEMAP);
    else if (kind == RH_MEMORY_MANAGED)
        err = RH_CU(MemAllocManaged, address, size, CU_MEM_ATTACH_GLOBAL);
    else
        err = RH_CU(MemAlloc, address, size);
    /* The size is all that can be wrong. */
    return err == hipErrorInvalidValue ? hipErrorOutOfMemory : err;
}

void rh_nvidia_free(struct rh_hardware *hardware, enum rh_memory_kind kind, void *address, size_t size)
{
    (void)size;
    if (kind == RH_MEMORY_PINNED)
        RH_GPU_CALL(rh_gpu_of(hardware), MemFreeHost, address);
    else
        RH_GPU_CALL(rh_gpu_of(hardware), MemFree, address);
}

hipError_t rh_nvidia_pin(struct rh_hardware *hardware, void *host, size_t size, unsigned flags, void **device)
{
    unsigned how = CU_MEMHOSTREGISTER_PORTABLE | CU_MEMHOSTREGISTER_DEVICEMAP;
    if (flags & hipHostRegisterIoMemory)
        how |= CU_MEMHOSTREGISTER_IOMEMORY;
    hipError_t err = RH_GPU_CALL(rh_gpu_of(hardware), MemHostRegister, host, size, how);
    if (err != hipSuccess)
        return err;
    err = RH_CU(MemHostGetDevicePointer, device, host, 0);
    if (err != hipSuccess)
        rh_nvidia_unpin(hardware, host);
    return err;
}

void rh_nvidia_unpin(struct rh_hardware *hardware, void *host)
{
    RH_GPU_CALL(rh_gpu_of(hardware), MemHostUnregister, host);
}

hipError_t rh_nvidia_advise(struct rh_hardware *hardware, const void *address, size_t size, hipMemoryAdvise advice,
                            struct rh_hardware *target)
{
    /* HIP numbers its advice as CUDA does. What follows that, on coherence, allows a freedom that need not be used. */
    if (advice > hipMemAdviseUnsetAccessedBy)
        return hipSuccess;
    CUdevice device = target ? rh_gpu_of(target)->device : CU_DEVICE_CPU;
    return RH_GPU_CALL(rh_gpu_of(hardware), MemAdvise, (void *)address, size, (int)advice, device);
}

_Static_assert(sizeof(CUipcMemHandle) == RH_SHARED_MEMORY_HANDLE_SIZE, "the core carries the driver's handle whole");

hipError_t rh_nvidia_export_memory(struct rh_hardware *hardware, void *address, size_t size,
                                   char handle[RH_SHARED_MEMORY_HANDLE_SIZE])
{
    (void)size;
    return RH_GPU_CALL(rh_gpu_of(hardware), IpcGetMemHandle, (CUipcMemHandle *)handle, address);
}

hipError_t rh_nvidia_import_memory(struct rh_hardware *hardware, const char handle[RH_SHARED_MEMORY_HANDLE_SIZE],
                                   void **address, size_t *size)
{
    CUipcMemHandle copy;
    memcpy(&copy, handle, sizeof copy);
    hipError_t err =
        RH_GPU_CALL(rh_gpu_of(hardware), IpcOpenMemHandle, address, copy, CU_IPC_MEM_LAZY_ENABLE_PEER_ACCESS);
    if (err != hipSuccess)
        return err;
    err = RH_CU(MemGetAddressRange, NULL, size, *address);
    if (err != hipSuccess)
        rh_nvidia_close_memory(hardware, *address, 0);
    return err;
}

void rh_nvidia_close_memory(struct rh_hardware *hardware, void *address, size_t size)
{
    (void)size;
    RH_GPU_CALL(rh_gpu_of(hardware), IpcCloseMemHandle, address);
}
