/* Addresses and physical memory, managed apart. A `struct rh_pages *` is the driver's handle itself. */
#include "backend/nvidia/nvidia.h"

enum { USUAL_PAGE_SIZE = 2 << 20, GRANULARITY_MINIMUM = 0 };

static CUmemGenericAllocationHandle handle_of(struct rh_pages *pages)
{
    return (uintptr_t)pages;
}

static CUmemLocation location_of(struct rh_gpu *gpu)
{
    return (CUmemLocation){.type = CU_MEM_LOCATION_TYPE_DEVICE, .id = gpu->device};
}

size_t rh_gpu_page_size(struct rh_gpu *gpu)
{
    CUmemAllocationProp properties = {.type = CU_MEM_ALLOCATION_TYPE_PINNED, .location = location_of(gpu)};
    size_t size;
    /* Where the driver has no virtual memory, the calls that need it say so. */
    CUresult result = rh_cuda.MemGetAllocationGranularity(&size, &properties, GRANULARITY_MINIMUM);
    return result == CUDA_SUCCESS ? size : USUAL_PAGE_SIZE;
}

static hipError_t reserve(struct rh_hardware *hardware, size_t size, size_t alignment, void *hint, void **address)
{
    return RH_GPU_CALL(rh_gpu_of(hardware), MemAddressReserve, address, size, alignment, hint, 0);
}

static void unreserve(struct rh_hardware *hardware, void *address, size_t size)
{
    RH_GPU_CALL(rh_gpu_of(hardware), MemAddressFree, address, size);
}

static hipError_t create(struct rh_hardware *hardware, size_t size, bool shareable, struct rh_pages **pages)
{
    CUmemAllocationProp properties = {
        .type = CU_MEM_ALLOCATION_TYPE_PINNED,
        .handle_types = shareable ? CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR : 0,
        .location = location_of(rh_gpu_of(hardware)),
    };
    CUmemGenericAllocationHandle handle = 0;
    hipError_t err = RH_GPU_CALL(rh_gpu_of(hardware), MemCreate, &handle, size, &properties, 0);
    *pages = (struct rh_pages *)(uintptr_t)handle;
    return err;
}

static void destroy(struct rh_hardware *hardware, struct rh_pages *pages)
{
    RH_GPU_CALL(rh_gpu_of(hardware), MemRelease, handle_of(pages));
}

static hipError_t map(struct rh_hardware *hardware, void *address, size_t size, struct rh_pages *pages)
{
    return RH_GPU_CALL(rh_gpu_of(hardware), MemMap, address, size, 0, handle_of(pages), 0);
}

static hipError_t unmap(struct rh_hardware *hardware, void *address, size_t size)
{
    return RH_GPU_CALL(rh_gpu_of(hardware), MemUnmap, address, size);
}

/* HIP numbers the kinds of access as CUDA does. */
static hipError_t protect(struct rh_hardware *accessor, void *address, size_t size, hipMemAccessFlags access)
{
    CUmemAccessDesc description = {.location = location_of(rh_gpu_of(accessor)), .flags = (int)access};
    return RH_GPU_CALL(rh_gpu_of(accessor), MemSetAccess, address, size, &description, 1);
}

static hipError_t export_pages(struct rh_hardware *hardware, struct rh_pages *pages, int *descriptor)
{
    return RH_GPU_CALL(rh_gpu_of(hardware), MemExportToShareableHandle, descriptor, handle_of(pages),
                       CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR, 0);
}

static hipError_t import_pages(struct rh_hardware *hardware, int descriptor, struct rh_pages **pages, size_t *size)
{
    CUmemGenericAllocationHandle handle = 0;
    hipError_t err = RH_GPU_CALL(rh_gpu_of(hardware), MemImportFromShareableHandle, &handle,
                                 (void *)(intptr_t)descriptor, CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR);
    *pages = (struct rh_pages *)(uintptr_t)handle;
    *size = 0;
    return err;
}

const struct rh_virtual_memory rh_nvidia_virtual_memory = {
    reserve, unreserve, create, destroy, map, unmap, protect, export_pages, import_pages,
};
