/* Virtual memory, which ROCr has in HIP's own form. */
#include "backend/amd/amd.h"
#include "util/log.h"

/* The other operations need an address or pages from one that has asked this. */
static hipError_t check_release(void)
{
    bool is_supported = false; /* by the kernel's driver */
    if (rh_rocr.amd_vmem_address_reserve_align)
        rh_rocr.system_get_info(ROCR_SYSTEM_HAS_VIRTUAL_MEMORY, &is_supported);
    if (is_supported)
        return hipSuccess;
    rh_log_error("virtual memory, which graphs' allocations use too, needs the runtime and the driver of ROCm 6.2 or "
                 "later");
    return hipErrorNotSupported;
}

static rocr_pages handle_of(const struct rh_pages *pages)
{
    return (uintptr_t)pages;
}

static hipError_t reserve(struct rh_hardware *hardware, size_t size, size_t alignment, void *hint, void **address)
{
    (void)hardware;
    hipError_t err = check_release();
    return err ? err : RH_HSA(amd_vmem_address_reserve_align, address, size, (uintptr_t)hint, alignment, 0);
}

static void unreserve(struct rh_hardware *hardware, void *address, size_t size)
{
    (void)hardware;
    RH_HSA(amd_vmem_address_free, address, size);
}

static hipError_t create(struct rh_hardware *hardware, size_t size, bool shareable, struct rh_pages **pages)
{
    (void)shareable;
    rocr_pages handle = 0;
    hipError_t err = check_release();
    if (!err)
        err = RH_HSA(amd_vmem_handle_create, rh_amd_gpu_of(hardware)->device_pool, size, ROCR_PAGES_PINNED, 0, &handle);
    *pages = (struct rh_pages *)(uintptr_t)handle;
    return err == hipErrorInvalidValue ? hipErrorOutOfMemory : err; /* the size is all that can be wrong */
}

static void destroy(struct rh_hardware *hardware, struct rh_pages *pages)
{
    (void)hardware;
    RH_HSA(amd_vmem_handle_release, handle_of(pages));
}

static hipError_t map(struct rh_hardware *hardware, void *address, size_t size, struct rh_pages *pages)
{
    (void)hardware;
    return RH_HSA(amd_vmem_map, address, size, 0, handle_of(pages), 0);
}

static hipError_t unmap(struct rh_hardware *hardware, void *address, size_t size)
{
    (void)hardware;
    return RH_HSA(amd_vmem_unmap, address, size);
}

/* HIP numbers the kinds of access as ROCr does. A change of access closes the mapping to GPUs that are not listed. */
static hipError_t protect(struct rh_hardware *accessor, void *address, size_t size, hipMemAccessFlags access)
{
    struct rocr_access list[RH_MAX_DEVICES] = {{access, rh_amd_gpu_of(accessor)->agent}};
    size_t count = 1;
    for (int i = 0; i < rh_amd_gpu_count; i++) {
        struct rocr_access other = {.agent = rh_amd_gpus[i].agent};
        if (other.agent != list->agent && !rh_rocr.amd_vmem_get_access(address, &other.permissions, other.agent) &&
            other.permissions)
            list[count++] = other;
    }
    return RH_HSA(amd_vmem_set_access, address, size, list, count);
}

static hipError_t export_pages(struct rh_hardware *hardware, struct rh_pages *pages, int *descriptor)
{
    (void)hardware;
    return RH_HSA(amd_vmem_export_shareable_handle, descriptor, handle_of(pages), 0);
}

static hipError_t import_pages(struct rh_hardware *hardware, int descriptor, struct rh_pages **pages, size_t *size)
{
    (void)hardware;
    rocr_pages handle = 0;
    hipError_t err = check_release();
    if (!err)
        err = RH_HSA(amd_vmem_import_shareable_handle, descriptor, &handle);
    *pages = (struct rh_pages *)(uintptr_t)handle;
    *size = 0;
    return err;
}

const struct rh_virtual_memory rh_amd_virtual_memory = {
    reserve, unreserve, create, destroy, map, unmap, protect, export_pages, import_pages,
};
