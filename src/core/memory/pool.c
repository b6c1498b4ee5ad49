#include "core/memory/pool.h"

#include <stdlib.h>

#include "core/base/checker.h"
#include "core/base/fork.h"
#include "core/base/handle.h"
#include "core/stream/event.h"
#include "core/stream/retire.h"

/* Free pieces are listed by the logarithm of their size, and a request looks at only so many. */
enum { BIN_COUNT = 64, MAX_PROBES = 32, GRANULE = 256, MAX_CHECKED_PIECES = 256 };

/* A small piece keeps its whole chunk from going back, so until memory is short none is cut from one that is more
 * than 2^this times its size. */
enum { MAX_CUT_BINS = 4 };

/* A chunk is one allocation from the device. It is one piece, until a request is cut from it. */
struct piece {
    struct rh_pool *pool;
    void *address;
    size_t size;
    uint64_t stream_id;     /* of the stream that freed it */
    struct rh_stamp *freed; /* NULL once that is known to have taken effect */
    bool is_free;
    struct piece *next, **link;
    struct piece *before, *after; /* in its chunk */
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
    struct piece *bins[BIN_COUNT], *lent;
    struct rh_pool *next;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct {
    struct rh_pool *pools;
    hipMemPool_t by_default, selected;
    _Atomic size_t free_pieces;
} states[RH_MAX_DEVICES];
RH_FORGET_AT_FORK(lock);
RH_FORGET_AT_FORK(states);

static void raise_gauge(struct gauge *gauge, size_t size)
{
    gauge->now += size;
    gauge->peak = gauge->now > gauge->peak ? gauge->now : gauge->peak;
}

static void link_piece(struct piece *piece, struct piece **list)
{
    if ((piece->next = *list))
        piece->next->link = &piece->next;
    piece->link = list;
    *list = piece;
}

static void unlink_piece(struct piece *piece)
{
    if ((*piece->link = piece->next))
        piece->next->link = piece->link;
}

static int bin_for(size_t size)
{
    return 63 - __builtin_clzl(size);
}

static void shelve(struct piece *piece)
{
    link_piece(piece, &piece->pool->bins[bin_for(piece->size)]);
    piece->is_free = true;
    states[piece->pool->device->ordinal].free_pieces++;
}

static void unshelve(struct piece *piece)
{
    unlink_piece(piece);
    piece->is_free = false;
    states[piece->pool->device->ordinal].free_pieces--;
}

static void destroy_piece(struct piece *piece)
{
    const struct rh_device *device = piece->pool->device;
    device->backend->free(device->hardware, RH_MEMORY_DEVICE, piece->address, piece->size);
    piece->pool->reserved.now -= piece->size;
    rh_stamp_release(piece->freed);
    free(piece);
}

static bool is_idle(struct piece *piece)
{
    if (piece->freed && rh_stamp_wait(piece->freed, false) != hipErrorNotReady) {
        rh_stamp_release(piece->freed);
        piece->freed = NULL;
    }
    return !piece->freed;
}

static bool comes_after(const struct piece *later, const struct piece *earlier)
{
    return !earlier->freed ||
           (later->freed && later->stream_id == earlier->stream_id &&
            (later->freed == earlier->freed || later->freed->covered.stamps >= earlier->freed->number));
}

/* Joins a free piece and the next, if that is free too and one point stands for both frees. */
static bool join(struct piece *piece)
{
    struct piece *other = piece ? piece->after : NULL;
    if (!other || !piece->is_free || !other->is_free || !(comes_after(piece, other) || comes_after(other, piece)))
        return false;
    unshelve(piece);
    unshelve(other);
    if (!comes_after(piece, other)) {
        rh_stamp_release(piece->freed);
        piece->freed = other->freed;
        piece->stream_id = other->stream_id;
    } else {
        rh_stamp_release(other->freed);
    }
    piece->size += other->size;
    if ((piece->after = other->after))
        piece->after->before = piece;
    free(other);
    piece->pool->cuts--;
    shelve(piece);
    return true;
}

/* For neighbours that different streams freed. */
static void join_idle(struct rh_pool *pool)
{
    for (int bin = 0; bin < BIN_COUNT && pool->cuts; bin++) {
        for (struct piece *piece = pool->bins[bin]; piece;) {
            if (piece->after && piece->after->is_free && !is_idle(piece))
                is_idle(piece->after);
            piece = join(piece) ? pool->bins[bin] : piece->next;
        }
    }
}

/* Goes below `kept_bytes` only if `strictly`, which is how a threshold differs from hipMemPoolTrimTo's floor. */
static void trim(struct rh_pool *pool, uint64_t kept_bytes, bool strictly)
{
    if (pool->reserved.now > kept_bytes)
        join_idle(pool);
    for (int bin = BIN_COUNT; bin-- && pool->reserved.now > kept_bytes;) {
        for (struct piece *piece = pool->bins[bin], *next; piece && pool->reserved.now > kept_bytes; piece = next) {
            next = piece->next;
            if ((strictly || pool->reserved.now - piece->size >= kept_bytes) && !piece->before && !piece->after &&
                is_idle(piece)) {
                unshelve(piece);
                destroy_piece(piece);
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
    if (!states[device->ordinal].free_pieces || !has_surplus(device) || rh_device_activity(device))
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
    return allocation->origin == RH_ORIGIN_POOL ? ((const struct piece *)allocation->detail)->pool->handle : NULL;
}

struct rh_range rh_pool_chunk_of(const struct rh_allocation *allocation)
{
    pthread_mutex_lock(&lock);
    const struct piece *first = allocation->detail, *last = first;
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

static bool may_reuse(struct piece *piece, struct rh_stream *stream)
{
    const int *allowed = piece->pool->reuse;
    return piece->stream_id == stream->id || !piece->freed ||
           (allowed[hipMemPoolReuseFollowEventDependencies - 1] && rh_stamp_is_followed(piece->freed, stream)) ||
           (allowed[hipMemPoolReuseAllowOpportunistic - 1] && is_idle(piece));
}

/* The smallest piece that fits and that the stream may have. */
static struct piece *find_in_bin(struct piece *piece, size_t size, struct rh_stream *stream)
{
    struct piece *best = NULL;
    for (int probes = 0; piece && probes < MAX_PROBES && (!best || best->size != size); probes++, piece = piece->next)
        if (piece->size >= size && (!best || piece->size < best->size) && may_reuse(piece, stream))
            best = piece;
    return best;
}

/* Takes a free piece, or the start of it. */
static struct piece *cut(struct piece *piece, size_t size)
{
    unshelve(piece);
    struct piece *rest = piece->size > size ? malloc(sizeof *rest) : NULL;
    if (!rest)
        return piece;
    *rest = *piece;
    rest->address = (char *)piece->address + size;
    rest->size -= size;
    rest->before = piece;
    if (rest->after)
        rest->after->before = rest;
    if (rest->freed)
        rest->freed->references++;
    piece->size = size;
    piece->after = rest;
    piece->pool->cuts++;
    shelve(rest);
    return piece;
}

static struct piece *find_piece(struct rh_pool *pool, size_t size, struct rh_stream *stream)
{
    for (int own = bin_for(size), bin = own; bin <= RH_MIN(own + MAX_CUT_BINS, BIN_COUNT - 1); bin++) {
        struct piece *piece = find_in_bin(pool->bins[bin], size, stream);
        if (piece)
            return cut(piece, bin == own && !piece->before && !piece->after ? piece->size : size);
    }
    return NULL;
}

/* For when the device has no more: any piece that fits, even if the stream must first wait for its free. */
static struct piece *find_last_resort(struct rh_pool *pool, size_t size, struct rh_stream *stream)
{
    struct piece *other = NULL;
    for (int bin = bin_for(size); bin < BIN_COUNT; bin++) {
        for (struct piece *piece = pool->bins[bin]; piece; piece = piece->next) {
            if (piece->size >= size && may_reuse(piece, stream))
                return cut(piece, size);
            other = other || piece->size < size ? other : piece;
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

static hipError_t create_piece(struct rh_pool *pool, size_t size, struct piece **result)
{
    struct piece *piece = malloc(sizeof *piece);
    if (!piece)
        return hipErrorOutOfMemory;
    *piece = (struct piece){.pool = pool, .size = size};
    hipError_t err = take_memory(pool, size, &piece->address);
    if (err == hipErrorOutOfMemory) {
        trim_all(pool->device);
        err = take_memory(pool, size, &piece->address);
    }
    if (err) {
        free(piece);
        return err;
    }
    raise_gauge(&pool->reserved, size);
    *result = piece;
    return hipSuccess;
}

static hipError_t lend(struct piece *piece, size_t size)
{
    hipError_t err = rh_memory_track(&(struct rh_allocation){.range = {piece->address, size},
                                                             .kind = RH_MEMORY_DEVICE,
                                                             .origin = RH_ORIGIN_POOL,
                                                             .device = piece->pool->device,
                                                             .access = hipMemAccessFlagsProtReadWrite,
                                                             .detail = piece});
    if (err) {
        shelve(piece);
        join(piece);
        return err;
    }
    link_piece(piece, &piece->pool->lent);
    raise_gauge(&piece->pool->used, size);
    return hipSuccess;
}

/* Gives a stamp to wait for, if the frees that are under way could make up what is lacking. */
static struct rh_stamp *hold_pending_free(const struct rh_device *device, size_t lacking)
{
    struct rh_stamp *stamp = NULL;
    size_t pending = 0;
    for (const struct rh_pool *pool = states[device->ordinal].pools; pool; pool = pool->next) {
        for (int bin = 0; bin < BIN_COUNT; bin++) {
            for (struct piece *piece = pool->bins[bin]; piece; piece = piece->next) {
                pending += piece->size;
                stamp = is_idle(piece) ? stamp : piece->freed;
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
    /* Using a piece again would hide a use after its free, so under the checker they go back to the device. */
    if (rh_check_kinds && states[pool->device->ordinal].free_pieces >= MAX_CHECKED_PIECES)
        trim(pool, 0, true);
    struct piece *piece = rh_check_kinds ? NULL : find_piece(pool, rounded, stream);
    hipError_t err = piece ? hipSuccess : create_piece(pool, rounded, &piece);
    if (err == hipErrorOutOfMemory && !rh_check_kinds && (piece = find_last_resort(pool, rounded, stream))) {
        err = hipSuccess;
        if (!may_reuse(piece, stream))
            (*awaited = piece->freed)->references++;
    }
    if (!err && !(err = lend(piece, size)))
        *address = piece->address;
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
    struct piece *piece = allocation->detail;
    unlink_piece(piece);
    piece->pool->used.now -= allocation->range.size;
    rh_stamp_release(piece->freed);
    piece->freed = freed;
    piece->stream_id = stream_id;
    shelve(piece);
    join(piece);
    join(piece->before);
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

/* Pieces are ordinary device memory, so opening them to a peer opens all of the device's. */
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
