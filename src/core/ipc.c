#include "core/ipc.h"

#include <stdlib.h>

#include "core/fork.h"
#include "core/memory.h"
#include "core/stream.h"
#include "util/log.h"

struct share {
    char handle[RH_SHARED_MEMORY_HANDLE_SIZE];
    struct rh_device *device;
    void *address;
    uint64_t id; /* exports: of the allocation, which may since have been freed */
    int opened;  /* imports */
    struct share *next;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct share *exports, *imports;
RH_FORGET_AT_FORK(lock);
RH_FORGET_AT_FORK(exports);
RH_FORGET_AT_FORK(imports);

static void drop(struct share **link)
{
    struct share *share = *link;
    *link = share->next;
    free(share);
}

static struct share *find(struct share *share, const char handle[RH_SHARED_MEMORY_HANDLE_SIZE])
{
    while (share && memcmp(share->handle, handle, sizeof share->handle) != 0)
        share = share->next;
    return share;
}

static hipError_t remember_export(const struct rh_allocation *allocation,
                                  const char handle[RH_SHARED_MEMORY_HANDLE_SIZE])
{
    struct share *share = malloc(sizeof *share);
    if (!share)
        return hipErrorOutOfMemory;
    pthread_mutex_lock(&lock);
    for (struct share **link = &exports; *link;) {
        struct rh_allocation old;
        if (!rh_memory_find((*link)->address, &old) || old.id != (*link)->id || old.id == allocation->id)
            drop(link);
        else
            link = &(*link)->next;
    }
    *share = (struct share){.address = allocation->range.start, .id = allocation->id, .next = exports};
    memcpy(share->handle, handle, sizeof share->handle);
    exports = share;
    pthread_mutex_unlock(&lock);
    return hipSuccess;
}

hipError_t rh_ipc_export(void *address, char handle[RH_SHARED_MEMORY_HANDLE_SIZE])
{
    struct rh_allocation allocation;
    if (!rh_memory_find(address, &allocation) || allocation.kind != RH_MEMORY_DEVICE ||
        (allocation.origin != RH_ORIGIN_MALLOC && allocation.origin != RH_ORIGIN_POOL))
        return hipErrorInvalidValue;
    const struct rh_device *device = allocation.device;
    if (address != allocation.range.start) {
        rh_log_error("only a whole allocation can be shared: hipMemGetAddressRange gives its first address");
        return hipErrorNotSupported;
    }
    if (!device->backend->export_memory)
        return hipErrorNotSupported;
    /* The CPU moves the pages, and would lose what a kernel wrote meanwhile. */
    hipError_t err = device->info.host_addressable ? rh_devices_wait() : hipSuccess;
    if (err || (err = device->backend->export_memory(device->hardware, address, allocation.range.size, handle)))
        return err;
    return remember_export(&allocation, handle);
}

bool rh_ipc_is_own(const char handle[RH_SHARED_MEMORY_HANDLE_SIZE])
{
    pthread_mutex_lock(&lock);
    bool found = find(exports, handle);
    pthread_mutex_unlock(&lock);
    return found;
}

static hipError_t import(struct rh_device *device, const char handle[RH_SHARED_MEMORY_HANDLE_SIZE])
{
    struct share *share = calloc(1, sizeof *share);
    if (!share)
        return hipErrorOutOfMemory;
    size_t size;
    hipError_t err = device->backend->import_memory(device->hardware, handle, &share->address, &size);
    if (!err && (err = rh_memory_track(&(struct rh_allocation){.range = {share->address, size},
                                                               .kind = RH_MEMORY_DEVICE,
                                                               .origin = RH_ORIGIN_IMPORTED,
                                                               .device = device,
                                                               .access = hipMemAccessFlagsProtReadWrite})))
        device->backend->close_memory(device->hardware, share->address, size);
    if (err) {
        free(share);
        return err;
    }
    memcpy(share->handle, handle, sizeof share->handle);
    share->device = device;
    share->next = imports;
    imports = share;
    return hipSuccess;
}

hipError_t rh_ipc_open(struct rh_device *device, const char handle[RH_SHARED_MEMORY_HANDLE_SIZE], void **address)
{
    if (!device->backend->import_memory)
        return hipErrorNotSupported;
    if (!device->info.host_addressable && rh_ipc_is_own(handle)) {
        rh_log_error("a process cannot import GPU memory that it exported itself");
        return hipErrorNotSupported;
    }
    pthread_mutex_lock(&lock);
    struct share *share = find(imports, handle);
    hipError_t err = hipSuccess;
    if (!share && !(err = import(device, handle)))
        share = imports;
    if (share) {
        share->opened++;
        *address = share->address;
    }
    pthread_mutex_unlock(&lock);
    return err;
}

static void close_import(struct share **link)
{
    const struct rh_device *device = (*link)->device;
    struct rh_allocation allocation;
    if (rh_memory_untrack((*link)->address, RH_ORIGIN_IMPORTED, &allocation))
        device->backend->close_memory(device->hardware, allocation.range.start, allocation.range.size);
    drop(link);
}

hipError_t rh_ipc_close(void *address)
{
    pthread_mutex_lock(&lock);
    struct share **link = &imports;
    while (*link && (*link)->address != address)
        link = &(*link)->next;
    bool found = *link;
    if (found && !--(*link)->opened)
        close_import(link);
    pthread_mutex_unlock(&lock);
    return found ? hipSuccess : hipErrorInvalidValue;
}

void rh_ipc_reset(struct rh_device *device)
{
    pthread_mutex_lock(&lock);
    for (struct share **link = &imports; *link;)
        if ((*link)->device == device)
            close_import(link);
        else
            link = &(*link)->next;
    pthread_mutex_unlock(&lock);
}
