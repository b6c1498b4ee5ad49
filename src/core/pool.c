#include "core/pool.h"

#include <stdlib.h>

#include "check/check.h"
#include "core/event.h"
#include "core/fork.h"
#include "core/handle.h"

/* Free blocks are listed by the logarithm of their size, and a request looks at only so many. */
enum { BIN_COUNT = 64, MAX_PROBES = 32, GRANULE = 256, MAX_CHECKED_BLOCKS = 256 };

struct block {
    struct rh_pool *pool;
    void *address;
    size_t size;
    uint64_t stream_id;     /* of the stream that freed it */
    struct rh_stamp *freed; /* NULL once that is known to have taken effect */
    struct block *next, **link;
};

struct gauge {
    uint64_t now, peak;
};

struct rh_pool {
    hipMemPool_t handle; /* NULL once it is destroyed */
    struct rh_device *device;
    hipMemPoolProps properties;
    int reuse[3]; /* the three hipMemPoolReuse attributes */
    uint64_t threshold;
    struct gauge reserved, used;
    uint8_t access[RH_MAX_DEVICES];
    struct block *bins[BIN_COUNT], *lent;
    struct rh_pool *next;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct {
    struct rh_pool *pools;
    hipMemPool_t by_default, selected;
    _Atomic size_t free_blocks;
} states[RH_MAX_DEVICES];
RH_FORGET_AT_FORK(lock);
RH_FORGET_AT_FORK(states);

static void raise_gauge(struct gauge *gauge, size_t size)
{
    gauge->now += size;
    gauge->peak = gauge->now > gauge->peak ? gauge->now : gauge->peak;
}

static void link_block(struct block *block, struct block **list)
{
    if ((block->next = *list))
        block->next->link = &block->next;
    block->link = list;
    *list = block;
}

static void unlink_block(struct block *block)
{
    if ((*block->link = block->next))
        block->next->link = block->link;
}

static int bin_for(size_t size)
{
    return 63 - __builtin_clzl(size);
}

static void shelve(struct block *block)
{
    link_block(block, &block->pool->bins[bin_for(block->size)]);
    states[block->pool->device->ordinal].free_blocks++;
}

static void unshelve(struct block *block)
{
    unlink_block(block);
    states[block->pool->device->ordinal].free_blocks--;
}

static void destroy_block(struct block *block)
{
    const struct rh_device *device = block->pool->device;
    device->backend->free(device->hardware, RH_MEMORY_DEVICE, block->address, block->size);
    block->pool->reserved.now -= block->size;
    rh_stamp_release(block->freed);
    free(block);
}

static bool is_idle(struct block *block)
{
    if (block->freed && rh_stamp_wait(block->freed, false) != hipErrorNotReady) {
        rh_stamp_release(block->freed);
        block->freed = NULL;
    }
    return !block->freed;
}

/* Goes below `kept_bytes` only if `strictly`, which is how a threshold differs from hipMemPoolTrimTo's floor. */
static void trim(struct rh_pool *pool, uint64_t kept_bytes, bool strictly)
{
    for (int bin = BIN_COUNT; bin-- && pool->reserved.now > kept_bytes;) {
        for (struct block *block = pool->bins[bin], *next; block && pool->reserved.now > kept_bytes; block = next) {
            next = block->next;
            if ((strictly || pool->reserved.now - block->size >= kept_bytes) && is_idle(block)) {
                unshelve(block);
                destroy_block(block);
            }
        }
    }
}

static void shrink(const struct rh_device *device)
{
    for (struct rh_pool **link = &states[device->ordinal].pools, *pool; (pool = *link);) {
        trim(pool, pool->handle ? pool->threshold : 0, true);
        if (pool->handle || pool->reserved.now) {
            link = &pool->next;
        } else {
            *link = pool->next;
            free(pool);
        }
    }
}

void rh_pools_shrink(struct rh_device *device)
{
    if (!states[device->ordinal].free_blocks)
        return;
    pthread_mutex_lock(&lock);
    shrink(device);
    pthread_mutex_unlock(&lock);
}

void rh_pool_trim(struct rh_pool *pool, size_t kept_bytes)
{
    pthread_mutex_lock(&lock);
    trim(pool, kept_bytes, false);
    pthread_mutex_unlock(&lock);
}

static hipError_t create(struct rh_device *device, const hipMemPoolProps *properties, hipMemPool_t *handle)
{
    struct rh_pool *pool = malloc(sizeof *pool);
    if (!pool)
        return hipErrorOutOfMemory;
    *pool = (struct rh_pool){.device = device, .properties = *properties, .reuse = {1, 1, 1}};
    pool->access[device->ordinal] = hipMemAccessFlagsProtReadWrite;
    if (!(*handle = pool->handle = rh_handle_create(RH_HANDLE_POOL, pool))) {
        free(pool);
        return hipErrorOutOfMemory;
    }
    pool->next = states[device->ordinal].pools;
    states[device->ordinal].pools = pool;
    return hipSuccess;
}

hipError_t rh_pool_create(struct rh_device *device, const hipMemPoolProps *properties, hipMemPool_t *handle)
{
    pthread_mutex_lock(&lock);
    hipError_t err = create(device, properties, handle);
    pthread_mutex_unlock(&lock);
    return err;
}

hipError_t rh_pool_destroy(hipMemPool_t handle)
{
    pthread_mutex_lock(&lock);
    struct rh_pool *pool = rh_handle_get(RH_HANDLE_POOL, handle);
    bool possible = pool && handle != states[pool->device->ordinal].by_default;
    if (possible) {
        rh_handle_take(RH_HANDLE_POOL, handle);
        pool->handle = NULL;
        shrink(pool->device);
    }
    pthread_mutex_unlock(&lock);
    return possible ? hipSuccess : hipErrorInvalidValue;
}

hipError_t rh_pool_get(hipMemPool_t handle, struct rh_pool **pool)
{
    return (*pool = rh_handle_get(RH_HANDLE_POOL, handle)) ? rh_runtime_start() : hipErrorInvalidValue;
}

struct rh_device *rh_pool_device(const struct rh_pool *pool)
{
    return pool->device;
}

bool rh_pool_is_shareable(const struct rh_pool *pool)
{
    return pool->properties.handleTypes == hipMemHandleTypePosixFileDescriptor;
}

hipMemPool_t rh_pool_of(const struct rh_allocation *allocation)
{
    return allocation->origin == RH_ORIGIN_POOL ? ((const struct block *)allocation->detail)->pool->handle : NULL;
}

hipError_t rh_pool_default(struct rh_device *device, hipMemPool_t *handle)
{
    hipMemPoolProps properties = {.allocType = hipMemAllocationTypePinned,
                                  .location = {hipMemLocationTypeDevice, device->ordinal}};
    pthread_mutex_lock(&lock);
    hipMemPool_t *own = &states[device->ordinal].by_default;
    hipError_t err = *own ? hipSuccess : create(device, &properties, own);
    *handle = *own;
    pthread_mutex_unlock(&lock);
    return err;
}

hipError_t rh_pool_current(struct rh_device *device, hipMemPool_t *handle)
{
    pthread_mutex_lock(&lock);
    *handle = states[device->ordinal].selected;
    pthread_mutex_unlock(&lock);
    return rh_handle_get(RH_HANDLE_POOL, *handle) ? hipSuccess : rh_pool_default(device, handle);
}

void rh_pool_select(const struct rh_pool *pool)
{
    pthread_mutex_lock(&lock);
    states[pool->device->ordinal].selected = pool->handle;
    pthread_mutex_unlock(&lock);
}

static bool may_reuse(struct block *block, struct rh_stream *stream)
{
    const int *allowed = block->pool->reuse;
    return block->stream_id == stream->id || !block->freed ||
           (allowed[hipMemPoolReuseFollowEventDependencies - 1] && rh_stamp_is_followed(block->freed, stream)) ||
           (allowed[hipMemPoolReuseAllowOpportunistic - 1] && is_idle(block));
}

/* The smallest block that fits and that the stream may have. It wastes less than half of it. */
static struct block *find_block(struct rh_pool *pool, size_t size, struct rh_stream *stream)
{
    struct block *best = NULL, *block = pool->bins[bin_for(size)];
    for (int probes = 0; block && probes < MAX_PROBES && (!best || best->size != size); probes++, block = block->next)
        if (block->size >= size && (!best || block->size < best->size) && may_reuse(block, stream))
            best = block;
    if (best)
        unshelve(best);
    return best;
}

static hipError_t take_memory(struct rh_pool *pool, size_t size, void **address)
{
    const struct rh_device *device = pool->device;
    if (pool->properties.maxSize && pool->reserved.now + size > pool->properties.maxSize)
        return hipErrorOutOfMemory;
    return device->backend->allocate(device->hardware, RH_MEMORY_DEVICE, size, address);
}

static hipError_t create_block(struct rh_pool *pool, size_t size, struct block **result)
{
    struct block *block = malloc(sizeof *block);
    if (!block)
        return hipErrorOutOfMemory;
    *block = (struct block){.pool = pool, .size = size};
    hipError_t err = take_memory(pool, size, &block->address);
    if (err == hipErrorOutOfMemory) {
        trim(pool, 0, true);
        err = take_memory(pool, size, &block->address);
    }
    if (err) {
        free(block);
        return err;
    }
    raise_gauge(&pool->reserved, size);
    *result = block;
    return hipSuccess;
}

static hipError_t lend(struct block *block, size_t size)
{
    hipError_t err = rh_memory_track(&(struct rh_allocation){.range = {block->address, size},
                                                             .kind = RH_MEMORY_DEVICE,
                                                             .origin = RH_ORIGIN_POOL,
                                                             .device = block->pool->device,
                                                             .access = hipMemAccessFlagsProtReadWrite,
                                                             .detail = block});
    if (err) {
        shelve(block);
        return err;
    }
    link_block(block, &block->pool->lent);
    raise_gauge(&block->pool->used, size);
    return hipSuccess;
}

hipError_t rh_pool_allocate(struct rh_pool *pool, size_t size, struct rh_stream *stream, void **address)
{
    if (size > PTRDIFF_MAX)
        return hipErrorOutOfMemory;
    size_t rounded = (size + GRANULE - 1) / GRANULE * GRANULE;
    pthread_mutex_lock(&lock);
    /* Using a block again would hide a use after its free, so under the checker they go back to the device. */
    if (rh_check_kinds && states[pool->device->ordinal].free_blocks >= MAX_CHECKED_BLOCKS)
        trim(pool, 0, true);
    struct block *block = rh_check_kinds ? NULL : find_block(pool, rounded, stream);
    hipError_t err = block ? hipSuccess : create_block(pool, rounded, &block);
    if (!err && !(err = lend(block, size)))
        *address = block->address;
    pthread_mutex_unlock(&lock);
    return err;
}

static void take_back(const struct rh_allocation *allocation, struct rh_stamp *freed, uint64_t stream_id)
{
    struct block *block = allocation->detail;
    unlink_block(block);
    block->pool->used.now -= allocation->range.size;
    rh_stamp_release(block->freed);
    block->freed = freed;
    block->stream_id = stream_id;
    shelve(block);
}

hipError_t rh_pool_free(void *address, struct rh_stream *stream)
{
    struct rh_stamp *freed = NULL;
    struct rh_command retirement = {.kind = RH_COMMAND_RETIRE, .retired = address};
    hipError_t err = stream && rh_check_kinds ? rh_stream_submit(stream, &retirement) : hipSuccess;
    if (err || (stream && (err = rh_stamp_record(stream, false, &freed))))
        return err;
    struct rh_allocation allocation;
    if (!rh_memory_untrack(address, RH_ORIGIN_POOL, &allocation)) {
        rh_stamp_release(freed);
        return hipErrorInvalidValue;
    }
    pthread_mutex_lock(&lock);
    take_back(&allocation, freed, stream ? stream->id : 0);
    if (!stream)
        shrink(allocation.device);
    pthread_mutex_unlock(&lock);
    return hipSuccess;
}

static void *find_attribute(struct rh_pool *pool, hipMemPoolAttr attribute, size_t *size)
{
    void *places[] = {&pool->reuse[0],     &pool->reuse[1],      &pool->reuse[2], &pool->threshold,
                      &pool->reserved.now, &pool->reserved.peak, &pool->used.now, &pool->used.peak};
    *size = attribute < hipMemPoolAttrReleaseThreshold ? sizeof(int) : sizeof(uint64_t);
    return attribute >= hipMemPoolReuseFollowEventDependencies && attribute <= hipMemPoolAttrUsedMemHigh
               ? places[attribute - 1]
               : NULL;
}

hipError_t rh_pool_get_attribute(struct rh_pool *pool, hipMemPoolAttr attribute, void *value)
{
    size_t size;
    const void *place = find_attribute(pool, attribute, &size);
    if (!place)
        return hipErrorInvalidValue;
    pthread_mutex_lock(&lock);
    memcpy(value, place, size);
    pthread_mutex_unlock(&lock);
    return hipSuccess;
}

/* A gauge cannot be set, but its peak can be cleared. */
hipError_t rh_pool_set_attribute(struct rh_pool *pool, hipMemPoolAttr attribute, const void *value)
{
    size_t size;
    void *place = find_attribute(pool, attribute, &size);
    bool is_peak = attribute == hipMemPoolAttrReservedMemHigh || attribute == hipMemPoolAttrUsedMemHigh;
    if (!place || (attribute > hipMemPoolAttrReleaseThreshold && (!is_peak || *(const uint64_t *)value)))
        return hipErrorInvalidValue;
    pthread_mutex_lock(&lock);
    memcpy(place, value, size);
    pthread_mutex_unlock(&lock);
    return hipSuccess;
}

hipMemAccessFlags rh_pool_get_access(struct rh_pool *pool, const struct rh_device *accessor)
{
    pthread_mutex_lock(&lock);
    hipMemAccessFlags access = pool->access[accessor->ordinal];
    pthread_mutex_unlock(&lock);
    return access;
}

/* Blocks are ordinary device memory, so opening them to a peer opens all of the device's. */
hipError_t rh_pool_set_access(struct rh_pool *pool, struct rh_device *accessor, hipMemAccessFlags access)
{
    if (accessor == pool->device ? access != hipMemAccessFlagsProtReadWrite
                                 : !rh_device_reaches(accessor, pool->device))
        return hipErrorInvalidDevice;
    hipError_t err = hipSuccess;
    if (accessor != pool->device && access && accessor->backend->set_peer_access)
        err = accessor->backend->set_peer_access(accessor->hardware, pool->device->hardware, true);
    if (err && err != hipErrorPeerAccessAlreadyEnabled)
        return err;
    pthread_mutex_lock(&lock);
    pool->access[accessor->ordinal] = (uint8_t)access;
    pthread_mutex_unlock(&lock);
    return hipSuccess;
}

/* Other devices' pools may hold stamps of this one's streams, which have all been reached. */
void rh_pools_reset(struct rh_device *device)
{
    pthread_mutex_lock(&lock);
    for (struct rh_pool *pool = states[device->ordinal].pools; pool; pool = pool->next) {
        struct rh_allocation allocation;
        while (pool->lent && rh_memory_untrack(pool->lent->address, RH_ORIGIN_POOL, &allocation))
            take_back(&allocation, NULL, 0);
    }
    for (int i = 0; i < rh_device_count(); i++)
        for (struct rh_pool *pool = states[i].pools; pool; pool = pool->next)
            trim(pool, 0, true);
    states[device->ordinal].selected = NULL;
    shrink(device);
    pthread_mutex_unlock(&lock);
}
