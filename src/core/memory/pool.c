#include "core/memory/pool.h"

#include <stdlib.h>

#include "core/base/checker.h"
#include "core/base/fork.h"
#include "core/base/handle.h"
#include "core/stream/event.h"
#include "core/stream/retire.h"

/* Free blocks are listed by the logarithm of their size, and a request looks at only so many. */
enum { BIN_COUNT = 64, MAX_PROBES = 32, GRANULE = 256, MAX_CHECKED_BLOCKS = 256 };

/* A small piece keeps its whole chunk from going back, so until memory is short none is cut from a block that is more
 * than 2^this times its size. */
enum { MAX_CUT_BINS = 4 };

/* A chunk is one allocation from the device. It is one block, until a request is cut from it. */
struct block {
    struct rh_pool *pool;
    void *address;
    size_t size;
    uint64_t stream_id;     /* of the stream that freed it */
    struct rh_stamp *freed; /* NULL once that is known to have taken effect */
    bool is_free;
    struct block *next, **link;
    struct block *before, *after; /* in its chunk */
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
    size_t cuts;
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
    block->is_free = true;
    states[block->pool->device->ordinal].free_blocks++;
}

static void unshelve(struct block *block)
{
    unlink_block(block);
    block->is_free = false;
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

static bool comes_after(const struct block *later, const struct block *earlier)
{
    return !earlier->freed ||
           (later->freed && later->stream_id == earlier->stream_id &&
            (later->freed == earlier->freed || later->freed->covered.stamps >= earlier->freed->number));
}

/* Joins a free block and the next, if that is free too and one point stands for both frees. */
static bool join(struct block *block)
{
    struct block *other = block ? block->after : NULL;
    if (!other || !block->is_free || !other->is_free || !(comes_after(block, other) || comes_after(other, block)))
        return false;
    unshelve(block);
    unshelve(other);
    if (!comes_after(block, other)) {
        rh_stamp_release(block->freed);
        block->freed = other->freed;
        block->stream_id = other->stream_id;
    } else {
        rh_stamp_release(other->freed);
    }
    block->size += other->size;
    if ((block->after = other->after))
        block->after->before = block;
    free(other);
    block->pool->cuts--;
    shelve(block);
    return true;
}

/* For neighbours that different streams freed. */
static void join_idle(struct rh_pool *pool)
{
    for (int bin = 0; bin < BIN_COUNT && pool->cuts; bin++) {
        for (struct block *block = pool->bins[bin]; block;) {
            if (block->after && block->after->is_free && !is_idle(block))
                is_idle(block->after);
            block = join(block) ? pool->bins[bin] : block->next;
        }
    }
}

/* Goes below `kept_bytes` only if `strictly`, which is how a threshold differs from hipMemPoolTrimTo's floor. */
static void trim(struct rh_pool *pool, uint64_t kept_bytes, bool strictly)
{
    if (pool->reserved.now > kept_bytes)
        join_idle(pool);
    for (int bin = BIN_COUNT; bin-- && pool->reserved.now > kept_bytes;) {
        for (struct block *block = pool->bins[bin], *next; block && pool->reserved.now > kept_bytes; block = next) {
            next = block->next;
            if ((strictly || pool->reserved.now - block->size >= kept_bytes) && !block->before && !block->after &&
                is_idle(block)) {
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

static bool has_surplus(const struct rh_device *device)
{
    bool found = false;
    pthread_mutex_lock(&lock);
    for (const struct rh_pool *pool = states[device->ordinal].pools; pool && !found; pool = pool->next)
        found = pool->reserved.now > (pool->handle ? pool->threshold : 0);
    pthread_mutex_unlock(&lock);
    return found;
}

/* Memory that a busy device could not take back yet is more use in the pool. */
void rh_pools_shrink(struct rh_device *device)
{
    if (!states[device->ordinal].free_blocks || !has_surplus(device) || rh_device_activity(device))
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

struct rh_range rh_pool_chunk_of(const struct rh_allocation *allocation)
{
    pthread_mutex_lock(&lock);
    const struct block *first = allocation->detail, *last = first;
    while (first->before)
        first = first->before;
    while (last->after)
        last = last->after;
    struct rh_range chunk = {first->address, (size_t)((char *)last->address + last->size - (char *)first->address)};
    pthread_mutex_unlock(&lock);
    return chunk;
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

/* The smallest block that fits and that the stream may have. */
static struct block *find_in_bin(struct block *block, size_t size, struct rh_stream *stream)
{
    struct block *best = NULL;
    for (int probes = 0; block && probes < MAX_PROBES && (!best || best->size != size); probes++, block = block->next)
        if (block->size >= size && (!best || block->size < best->size) && may_reuse(block, stream))
            best = block;
    return best;
}

/* Takes a free block, or the start of it. */
static struct block *cut(struct block *block, size_t size)
{
    unshelve(block);
    struct block *rest = block->size > size ? malloc(sizeof *rest) : NULL;
    if (!rest)
        return block;
    *rest = *block;
    rest->address = (char *)block->address + size;
    rest->size -= size;
    rest->before = block;
    if (rest->after)
        rest->after->before = rest;
    if (rest->freed)
        rest->freed->references++;
    block->size = size;
    block->after = rest;
    block->pool->cuts++;
    shelve(rest);
    return block;
}

static struct block *find_block(struct rh_pool *pool, size_t size, struct rh_stream *stream)
{
    for (int own = bin_for(size), bin = own; bin <= RH_MIN(own + MAX_CUT_BINS, BIN_COUNT - 1); bin++) {
        struct block *block = find_in_bin(pool->bins[bin], size, stream);
        if (block)
            return cut(block, bin == own && !block->before && !block->after ? block->size : size);
    }
    return NULL;
}

/* For when the device has no more: any block that fits, even if the stream must first wait for its free. */
static struct block *find_last_resort(struct rh_pool *pool, size_t size, struct rh_stream *stream)
{
    struct block *other = NULL;
    for (int bin = bin_for(size); bin < BIN_COUNT; bin++) {
        for (struct block *block = pool->bins[bin]; block; block = block->next) {
            if (block->size >= size && may_reuse(block, stream))
                return cut(block, size);
            other = other || block->size < size ? other : block;
        }
    }
    return other && pool->reuse[hipMemPoolReuseAllowInternalDependencies - 1] ? cut(other, size) : NULL;
}

static hipError_t take_memory(struct rh_pool *pool, size_t size, void **address)
{
    const struct rh_device *device = pool->device;
    if (pool->properties.maxSize && pool->reserved.now + size > pool->properties.maxSize)
        return hipErrorOutOfMemory;
    return device->backend->allocate(device->hardware, RH_MEMORY_DEVICE, size, address);
}

static void trim_all(const struct rh_device *device)
{
    for (struct rh_pool *pool = states[device->ordinal].pools; pool; pool = pool->next)
        trim(pool, 0, true);
}

static hipError_t create_block(struct rh_pool *pool, size_t size, struct block **result)
{
    struct block *block = malloc(sizeof *block);
    if (!block)
        return hipErrorOutOfMemory;
    *block = (struct block){.pool = pool, .size = size};
    hipError_t err = take_memory(pool, size, &block->address);
    if (err == hipErrorOutOfMemory) {
        trim_all(pool->device);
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
        join(block);
        return err;
    }
    link_block(block, &block->pool->lent);
    raise_gauge(&block->pool->used, size);
    return hipSuccess;
}

/* Gives a stamp to wait for, if the frees that are under way could make up what is lacking. */
static struct rh_stamp *hold_pending_free(const struct rh_device *device, size_t lacking)
{
    struct rh_stamp *stamp = NULL;
    size_t pending = 0;
    for (const struct rh_pool *pool = states[device->ordinal].pools; pool; pool = pool->next) {
        for (int bin = 0; bin < BIN_COUNT; bin++) {
            for (struct block *block = pool->bins[bin]; block; block = block->next) {
                pending += block->size;
                stamp = is_idle(block) ? stamp : block->freed;
            }
        }
    }
    if (!stamp || pending < lacking)
        return NULL;
    stamp->references++;
    return stamp;
}

bool rh_pools_give_way(struct rh_device *device, size_t size)
{
    size_t before, available, total;
    if (device->backend->memory_info(device->hardware, &before, &total) || size > total)
        return false;
    rh_retire_collect(false);
    for (;;) {
        pthread_mutex_lock(&lock);
        trim_all(device);
        bool is_short = !device->backend->memory_info(device->hardware, &available, &total) && available < size;
        struct rh_stamp *stamp = is_short ? hold_pending_free(device, size - available) : NULL;
        pthread_mutex_unlock(&lock);
        bool has_waited = stamp && !rh_stamp_wait(stamp, true);
        rh_stamp_release(stamp);
        if (!has_waited)
            return available > before;
    }
}

/* Sets *awaited if the stream must wait for that before it uses the memory. */
static hipError_t allocate(struct rh_pool *pool, size_t size, struct rh_stream *stream, void **address,
                           struct rh_stamp **awaited)
{
    size_t rounded = (size + GRANULE - 1) / GRANULE * GRANULE;
    pthread_mutex_lock(&lock);
    /* Using a block again would hide a use after its free, so under the checker they go back to the device. */
    if (rh_check_kinds && states[pool->device->ordinal].free_blocks >= MAX_CHECKED_BLOCKS)
        trim(pool, 0, true);
    struct block *block = rh_check_kinds ? NULL : find_block(pool, rounded, stream);
    hipError_t err = block ? hipSuccess : create_block(pool, rounded, &block);
    if (err == hipErrorOutOfMemory && !rh_check_kinds && (block = find_last_resort(pool, rounded, stream))) {
        err = hipSuccess;
        if (!may_reuse(block, stream))
            (*awaited = block->freed)->references++;
    }
    if (!err && !(err = lend(block, size)))
        *address = block->address;
    pthread_mutex_unlock(&lock);
    return err;
}

hipError_t rh_pool_allocate(struct rh_pool *pool, size_t size, struct rh_stream *stream, void **address)
{
    if (size > PTRDIFF_MAX)
        return hipErrorOutOfMemory;
    struct rh_stamp *awaited = NULL;
    hipError_t err = allocate(pool, size, stream, address, &awaited);
    if (err == hipErrorOutOfMemory && !awaited && rh_pools_give_way(pool->device, size))
        err = allocate(pool, size, stream, address, &awaited);
    if (!err && awaited && rh_stamp_follow(awaited, stream))
        rh_stamp_wait(awaited, true);
    rh_stamp_release(awaited);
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
    join(block);
    join(block->before);
}

hipError_t rh_pool_free(void *address, struct rh_stream *stream)
{
    struct rh_stamp *freed = NULL;
    struct rh_command retirement = {.kind = RH_COMMAND_RETIRE, .retired = address};
    hipError_t err = stream && rh_check_kinds ? rh_stream_submit(stream, &retirement) : hipSuccess;
    if (err || (stream && (err = rh_stamp_record(stream, hipEventDisableTiming, &freed))))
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

bool rh_pools_are_open(const struct rh_device *owner, const struct rh_device *accessor)
{
    bool found = false;
    pthread_mutex_lock(&lock);
    for (const struct rh_pool *pool = states[owner->ordinal].pools; pool && !found; pool = pool->next)
        found = pool->access[accessor->ordinal];
    pthread_mutex_unlock(&lock);
    return found;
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
        trim_all(rh_device_at(i));
    states[device->ordinal].selected = NULL;
    shrink(device);
    pthread_mutex_unlock(&lock);
}
