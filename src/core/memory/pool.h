/* Stream-ordered allocation. A pool keeps the pieces that were freed, each with the point at which that takes effect,
 * and hands one out again to a stream that comes after the point, or to any stream once it is reached. */
#ifndef RH_CORE_MEMORY_POOL_H
#define RH_CORE_MEMORY_POOL_H

#include "core/memory/memory.h"
#include "core/stream/stream.h"

struct rh_pool;

hipError_t rh_pool_create(struct rh_device *device, const hipMemPoolProps *properties, hipMemPool_t *handle);
/* Its allocations stay until they are freed. */
hipError_t rh_pool_destroy(hipMemPool_t handle);
hipError_t rh_pool_get(hipMemPool_t handle, struct rh_pool **pool);
struct rh_device *rh_pool_device(const struct rh_pool *pool);
bool rh_pool_is_shareable(const struct rh_pool *pool);
/* NULL unless the allocation came from a pool. */
hipMemPool_t rh_pool_of(const struct rh_allocation *allocation);

/* The allocation from the device that a pool's lies in. */
struct rh_range rh_pool_chunk_of(const struct rh_allocation *allocation);

hipError_t rh_pool_default(struct rh_device *device, hipMemPool_t *handle);
hipError_t rh_pool_current(struct rh_device *device, hipMemPool_t *handle);
void rh_pool_select(const struct rh_pool *pool);

/* `size` is not 0. */
hipError_t rh_pool_allocate(struct rh_pool *pool, size_t size, struct rh_stream *stream, void **address);
/* With no stream, no queued work uses the memory. */
hipError_t rh_pool_free(void *address, struct rh_stream *stream);
void rh_pool_trim(struct rh_pool *pool, size_t kept_bytes);

hipError_t rh_pool_get_attribute(struct rh_pool *pool, hipMemPoolAttr attribute, void *value);
hipError_t rh_pool_set_attribute(struct rh_pool *pool, hipMemPoolAttr attribute, const void *value);
hipMemAccessFlags rh_pool_get_access(struct rh_pool *pool, const struct rh_device *accessor);
hipError_t rh_pool_set_access(struct rh_pool *pool, struct rh_device *accessor, hipMemAccessFlags access);

/* Whether any of a device's pools has been opened to the other. */
bool rh_pools_are_open(const struct rh_device *owner, const struct rh_device *accessor);

/* For when an allocation of that size has failed. The device's pools give back what they can, and wait for queued frees
 * if that could be enough. Returns whether there is now more room. */
bool rh_pools_give_way(struct rh_device *device, size_t size);
/* Trims each of the device's pools to its release threshold. */
void rh_pools_shrink(struct rh_device *device);
void rh_pools_reset(struct rh_device *device);

#endif
