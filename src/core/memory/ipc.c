#include "core/memory/ipc.h"

#include <stdlib.h>
#include <unistd.h>

#include "core/base/checker.h"
#include "core/base/fork.h"
#include "core/memory/pool.h"
#include "core/stream/retire.h"
#include "system/shared_file.h"
#include "util/log.h"

struct share {
    char handle[RH_SHARED_MEMORY_HANDLE_SIZE];
    struct rh_device *device;
    void *address;
    uint64_t id; /* exports: of the allocation, which may since have been freed */
    int file;    /* exports: see struct inner_handle; -1 until it is needed */
    int opened;  /* imports */
    struct share *next;
};

/* For an address inside an allocation. A back end's handle leaves no room for the offset, so it goes in a file. */
struct inner_handle {
    char mark[16];
    struct rh_shared_file_name file;
    uint64_t offset;
};

_Static_assert(sizeof(struct inner_handle) <= RH_SHARED_MEMORY_HANDLE_SIZE, "it stands in a handle's place");

#define INNER_MARK "rosehip inner"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct share *exports, *imports;
RH_FORGET_AT_FORK(lock);
RH_FORGET_AT_FORK(exports);
RH_FORGET_AT_FORK(imports);

static void drop(struct share **link)
{
    struct share *share = *link;
    *link = share->next;
    if (share->file >= 0)
        close(share->file);
    free(share);
}

static struct share *find(struct share *share, const char handle[RH_SHARED_MEMORY_HANDLE_SIZE])
{
    while (share && memcmp(share->handle, handle, sizeof share->handle) != 0)
        share = share->next;
    return share;
}

static struct share *find_export(const struct rh_allocation *allocation)
{
    struct share *found = NULL;
    for (struct share **link = &exports; *link;) {
        struct rh_allocation old;
        if (!rh_memory_find((*link)->address, &old) || old.id != (*link)->id) {
            drop(link);
            continue;
        }
        found = old.id == allocation->id ? *link : found;
        link = &(*link)->next;
    }
    return found;
}

static hipError_t add_export(const struct rh_allocation *allocation, struct rh_range whole, struct share **result)
{
    const struct rh_device *device = allocation->device;
    struct share *share = malloc(sizeof *share);
    if (!share)
        return hipErrorOutOfMemory;
    *share = (struct share){.address = allocation->range.start, .id = allocation->id, .file = -1, .next = exports};
    hipError_t err = device->backend->export_memory(device->hardware, whole.start, whole.size, share->handle);
    if (err)
        free(share);
    else
        *result = exports = share;
    return err;
}

static hipError_t name_address(struct share *share, size_t offset, char handle[RH_SHARED_MEMORY_HANDLE_SIZE])
{
    if (!offset) {
        memcpy(handle, share->handle, sizeof share->handle);
        return hipSuccess;
    }
    if (share->file < 0)
        share->file = rh_shared_file_create(sizeof share->handle);
    if (share->file < 0 || pwrite(share->file, share->handle, sizeof share->handle, 0) != sizeof share->handle)
        return hipErrorOutOfMemory;
    struct inner_handle inner = {INNER_MARK, rh_shared_file_name(share->file), offset};
    memset(handle, 0, RH_SHARED_MEMORY_HANDLE_SIZE);
    memcpy(handle, &inner, sizeof inner);
    return hipSuccess;
}

hipError_t rh_ipc_export(void *address, char handle[RH_SHARED_MEMORY_HANDLE_SIZE])
{
    struct rh_allocation allocation;
    if (!rh_memory_find(address, &allocation) || allocation.kind != RH_MEMORY_DEVICE ||
        (allocation.origin != RH_ORIGIN_MALLOC && allocation.origin != RH_ORIGIN_POOL))
        return hipErrorInvalidValue;
    if (!allocation.device->backend->export_memory)
        return hipErrorNotSupported;
    struct rh_range whole = allocation.origin == RH_ORIGIN_POOL ? rh_pool_chunk_of(&allocation) : allocation.range;
    /* The checker closes pages itself, so it cannot tell the faults of a kernel that finds them being moved. */
    hipError_t err = rh_check_kinds ? rh_devices_wait(RH_ALL_DEVICES) : hipSuccess;
    if (err)
        return err;
    pthread_mutex_lock(&lock);
    struct share *share = find_export(&allocation);
    if (share || !(err = add_export(&allocation, whole, &share)))
        err = name_address(share, (size_t)((char *)address - whole.start), handle);
    pthread_mutex_unlock(&lock);
    return err;
}

/* Gives the back end's handle. */
static bool resolve(const char handle[RH_SHARED_MEMORY_HANDLE_SIZE], char whole[RH_SHARED_MEMORY_HANDLE_SIZE],
                    size_t *offset)
{
    struct inner_handle inner;
    memcpy(&inner, handle, sizeof inner);
    memcpy(whole, handle, RH_SHARED_MEMORY_HANDLE_SIZE);
    *offset = 0;
    if (memcmp(inner.mark, INNER_MARK, sizeof INNER_MARK) != 0)
        return true;
    *offset = inner.offset;
    int file = rh_shared_file_open(&inner.file, RH_SHARED_MEMORY_HANDLE_SIZE);
    if (file < 0)
        return false;
    bool was_read = pread(file, whole, RH_SHARED_MEMORY_HANDLE_SIZE, 0) == RH_SHARED_MEMORY_HANDLE_SIZE;
    close(file);
    return was_read;
}

bool rh_ipc_is_own(const char handle[RH_SHARED_MEMORY_HANDLE_SIZE])
{
    char whole[RH_SHARED_MEMORY_HANDLE_SIZE];
    if (!resolve(handle, whole, &(size_t){0}))
        return false;
    pthread_mutex_lock(&lock);
    bool found = find(exports, whole);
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
    share->file = -1;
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
    char whole[RH_SHARED_MEMORY_HANDLE_SIZE];
    size_t offset;
    if (!resolve(handle, whole, &offset))
        return hipErrorInvalidValue;
    pthread_mutex_lock(&lock);
    struct share *share = find(imports, whole);
    hipError_t err = hipSuccess;
    if (!share && !(err = import(device, whole)))
        share = imports;
    if (share) {
        share->opened++;
        *address = (char *)share->address + offset;
    }
    pthread_mutex_unlock(&lock);
    return err;
}

static void close_memory(const void *context)
{
    const struct rh_allocation *allocation = context;
    const struct rh_device *device = allocation->device;
    device->backend->close_memory(device->hardware, allocation->range.start, allocation->range.size);
}

static void close_import(struct share **link)
{
    struct rh_allocation allocation;
    if (rh_memory_untrack((*link)->address, RH_ORIGIN_IMPORTED, &allocation))
        rh_retire(close_memory, &allocation, sizeof allocation);
    drop(link);
}

hipError_t rh_ipc_close(void *address)
{
    struct rh_allocation allocation;
    if (!rh_memory_find(address, &allocation))
        return hipErrorInvalidValue;
    pthread_mutex_lock(&lock);
    struct share **link = &imports;
    while (*link && (*link)->address != allocation.range.start)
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
