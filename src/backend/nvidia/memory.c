/* Allocates, pins and shares memory. */
#include <string.h>

#include "backend/nvidia/nvidia.h"

hipError_t rh_nvidia_memory_info(struct rh_hardware *hardware, size_t *available, size_t *total)
{
    struct rh_gpu *gpu = rh_gpu_of(hardware);
    rh_gpu_tidy(gpu);
    hipError_t err = RH_GPU_CALL(gpu, MemGetInfo, available, total);
    if (!err)
        *available = RH_MIN(*available + gpu->device_litter, *total);
    return err;
}

static hipError_t allocate(struct rh_gpu *gpu, enum rh_memory_kind kind, size_t size, void **address)
{
    if (kind == RH_MEMORY_PINNED)
        return RH_GPU_CALL(gpu, MemHostAlloc, address, size, CU_MEMHOSTALLOC_PORTABLE | CU_MEMHOSTALLOC_DEVICEMAP);
    if (kind == RH_MEMORY_MANAGED)
        return RH_GPU_CALL(gpu, MemAllocManaged, address, size, CU_MEM_ATTACH_GLOBAL);
    return RH_GPU_CALL(gpu, MemAlloc, address, size);
}

hipError_t rh_nvidia_allocate(struct rh_hardware *hardware, enum rh_memory_kind kind, size_t size, void **address)
{
    struct rh_gpu *gpu = rh_gpu_of(hardware);
    hipError_t err = allocate(gpu, kind, size, address);
    if (err == hipErrorOutOfMemory && rh_gpu_sweep(gpu))
        err = allocate(gpu, kind, size, address);
    /* The size is all that can be wrong. */
    return err == hipErrorInvalidValue ? hipErrorOutOfMemory : err;
}

hipError_t rh_nvidia_pin(struct rh_hardware *hardware, void *host, size_t size, unsigned flags, void **device)
{
    unsigned how = CU_MEMHOSTREGISTER_PORTABLE | CU_MEMHOSTREGISTER_DEVICEMAP;
    if (flags & hipHostRegisterIoMemory)
        how |= CU_MEMHOSTREGISTER_IOMEMORY;
    if (flags & hipHostRegisterReadOnly && rh_gpu_of(hardware)->pins_read_only)
        how |= CU_MEMHOSTREGISTER_READ_ONLY;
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
