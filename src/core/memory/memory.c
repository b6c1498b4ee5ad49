#include "core/memory/memory.h"

#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "core/base/checker.h"
#include "core/base/fork.h"
#include "core/stream/retire.h"

/* A pointer just past one allocation may also be the start of the next, and a launch then cannot tell that its
 * arguments are distinct. One more byte keeps them apart. It can cost a GPU a whole page, so only so many get it. */
enum { PADDED_ALLOCATIONS = 256 };

static pthread_rwlock_t lock = PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;
static struct rh_range_set table;
static _Atomic uint64_t epoch;
static _Atomic size_t entry_count;
RH_FORGET_AT_FORK(lock);
RH_FORGET_AT_FORK(table);

hipError_t rh_memory_track(const struct rh_allocation *allocation)
{
    struct rh_allocation *entry = malloc(sizeof *entry);
    if (!entry)
        return hipErrorOutOfMemory;
    *entry = *allocation;
    entry->provider = entry->provider ? entry->provider : entry->device;
    entry->device_start = entry->device_start ? entry->device_start : entry->range.start;
    pthread_rwlock_wrlock(&lock);
    entry->id = ++epoch;
    hipError_t err = rh_range_insert(&table, &entry->range);
    entry_count += !err;
    if (!err && rh_check_kinds)
        rh_check_track(entry);
    pthread_rwlock_unlock(&lock);
    if (err)
        free(entry);
    return err;
}

static void remove_entry(const struct rh_allocation *entry)
{
    rh_range_remove(&table, &entry->range);
    if (rh_check_kinds)
        rh_check_untrack(entry);
}

bool rh_memory_untrack(const void *address, enum rh_origin origin, struct rh_allocation *allocation)
{
    pthread_rwlock_wrlock(&lock);
    struct rh_allocation *entry = rh_range_find(&table, address, 1);
    bool found = entry && entry->range.start == address && entry->origin == origin;
    if (found) {
        remove_entry(entry);
        *allocation = *entry;
        free(entry);
        entry_count--;
        epoch++;
    }
    pthread_rwlock_unlock(&lock);
    return found;
}

bool rh_memory_find(const void *address, struct rh_allocation *allocation)
{
    pthread_rwlock_rdlock(&lock);
    const struct rh_allocation *entry = rh_range_find(&table, address, 1);
    if (entry)
        *allocation = *entry;
    pthread_rwlock_unlock(&lock);
    return entry;
}

bool rh_memory_spans(const struct rh_allocation *first, const void *address, size_t size, hipMemAccessFlags access)
{
    struct rh_allocation piece = *first;
    while ((piece.access & access) == access) {
        if (rh_range_holds(&piece.range, address, size))
            return true;
        const char *end = piece.range.start + piece.range.size;
        size -= (size_t)(end - (const char *)address);
        address = end;
        if (piece.origin != RH_ORIGIN_MAPPED || !rh_memory_find(end, &piece) || piece.origin != RH_ORIGIN_MAPPED)
            break;
    }
    return false;
}

hipError_t rh_memory_update(const void *address, hipError_t (*change)(struct rh_allocation *allocation, void *context),
                            void *context)
{
    pthread_rwlock_wrlock(&lock);
    struct rh_allocation *entry = rh_range_find(&table, address, 1);
    hipError_t err = entry ? change(entry, context) : hipErrorInvalidValue;
    pthread_rwlock_unlock(&lock);
    return err;
}

uint64_t rh_memory_epoch(void)
{
    return epoch;
}

/* The CPU reaches the host memory that a GPU's driver makes, but not the other way round. */
static struct rh_device *provider_for(struct rh_device *device, enum rh_memory_kind kind)
{
    if (kind == RH_MEMORY_DEVICE || !device->info.host_addressable)
        return device;
    for (int i = 0; i < rh_device_count(); i++)
        if (!rh_device_at(i)->info.host_addressable)
            return rh_device_at(i);
    return device;
}

static void give_back(const void *context)
{
    const struct rh_allocation *allocation = context;
    const struct rh_device *provider = allocation->provider;
    if (allocation->origin != RH_ORIGIN_REGISTERED)
        provider->backend->free(provider->hardware, allocation->kind, allocation->range.start, allocation->held);
    else if (provider->backend->unpin)
        provider->backend->unpin(provider->hardware, allocation->range.start);
    free(allocation->detail);
}

bool rh_memory_is_coherent(enum rh_origin origin, unsigned flags)
{
    return origin == RH_ORIGIN_MALLOC && (flags == hipDeviceMallocFinegrained || flags == hipDeviceMallocUncached);
}

static hipError_t obtain(const struct rh_device *provider, enum rh_memory_kind kind, bool is_coherent, size_t size,
                         void **start)
{
    const struct rh_backend *backend = provider->backend;
    return kind == RH_MEMORY_DEVICE && is_coherent && backend->allocate_coherent
               ? backend->allocate_coherent(provider->hardware, size, start)
               : backend->allocate(provider->hardware, kind, size, start);
}

hipError_t rh_memory_allocate(struct rh_device *device, enum rh_memory_kind kind, enum rh_origin origin, size_t size,
                              unsigned flags, void **address)
{
    if (size > PTRDIFF_MAX)
        return hipErrorOutOfMemory;
    struct rh_device *provider = provider_for(device, kind);
    size_t held = size + (origin == RH_ORIGIN_MALLOC && entry_count < PADDED_ALLOCATIONS);
    void *start;
    bool is_coherent = rh_memory_is_coherent(origin, flags);
    hipError_t err = obtain(provider, kind, is_coherent, held, &start);
    if (err == hipErrorOutOfMemory && held != size)
        err = obtain(provider, kind, is_coherent, held = size, &start);
    if (err)
        return err;
    struct rh_allocation allocation = {.range = {start, size},
                                       .kind = kind,
                                       .origin = origin,
                                       .device = device,
                                       .provider = provider,
                                       .held = held,
                                       .flags = flags,
                                       .access = hipMemAccessFlagsProtReadWrite};
    if ((err = rh_memory_track(&allocation)))
        give_back(&allocation);
    else
        *address = start;
    return err == hipErrorAlreadyMapped ? hipErrorHostMemoryAlreadyRegistered : err;
}

static bool is_mapped(void *start, size_t size)
{
    size_t offset = (uintptr_t)start % (size_t)getpagesize();
    return !msync((char *)start - offset, offset + size, MS_ASYNC);
}

hipError_t rh_memory_register(struct rh_device *device, void *host, size_t size, unsigned flags)
{
    if (!is_mapped(host, size))
        return hipErrorInvalidValue;
    pthread_rwlock_rdlock(&lock);
    bool known = rh_range_find(&table, host, size);
    pthread_rwlock_unlock(&lock);
    if (known)
        return hipErrorHostMemoryAlreadyRegistered;

    struct rh_device *provider = provider_for(device, RH_MEMORY_PINNED);
    void *mapped = host;
    hipError_t err = hipSuccess;
    if (provider->backend->pin && (err = provider->backend->pin(provider->hardware, host, size, flags, &mapped)))
        return err;
    struct rh_allocation allocation = {.range = {host, size},
                                       .kind = RH_MEMORY_PINNED,
                                       .origin = RH_ORIGIN_REGISTERED,
                                       .device = device,
                                       .provider = provider,
                                       .device_start = mapped,
                                       .flags = flags,
                                       .access = hipMemAccessFlagsProtReadWrite};
    if ((err = rh_memory_track(&allocation)))
        give_back(&allocation);
    return err == hipErrorAlreadyMapped ? hipErrorHostMemoryAlreadyRegistered : err;
}

bool rh_memory_release(void *address, enum rh_origin origin)
{
    struct rh_allocation allocation;
    if (!rh_memory_untrack(address, origin, &allocation))
        return false;
    if (origin == RH_ORIGIN_REGISTERED || rh_device_count() == 1)
        give_back(&allocation);
    else
        rh_retire(give_back, &allocation, sizeof allocation);
    return true;
}

/* Pools and imports have been reset by their owners, and mappings outlive a reset. */
static bool dies_with(const void *member, const void *device)
{
    const struct rh_allocation *entry = member;
    if (entry->origin == RH_ORIGIN_RUNTIME) /* what is left of these is shared by all devices */
        return entry->provider == device && !entry->provider->info.host_addressable;
    return (entry->origin == RH_ORIGIN_MALLOC || entry->origin == RH_ORIGIN_REGISTERED) &&
           (entry->device == device || entry->provider == device);
}

void rh_memory_reset(struct rh_device *device)
{
    pthread_rwlock_wrlock(&lock);
    struct rh_allocation *entry = rh_range_collect(&table, dies_with, device, offsetof(struct rh_allocation, link));
    while (entry) {
        struct rh_allocation *next = entry->link;
        remove_entry(entry);
        give_back(entry);
        free(entry);
        entry_count--;
        entry = next;
    }
    epoch++;
    pthread_rwlock_unlock(&lock);
}
