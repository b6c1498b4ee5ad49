/* Stream-ordered allocation. */
#include "core/memory/pool.h"

#include "api/api.h"
#include "core/graph/buffer.h"
#include "core/graph/capture.h"

/* These functions call a bad ordinal a bad value. */
static hipError_t as_value(hipError_t status)
{
    return status == hipErrorInvalidDevice ? hipErrorInvalidValue : status;
}

static hipError_t get_stream(hipStream_t handle, struct rh_stream **stream)
{
    hipError_t err = rh_stream_get(handle, stream);
    return err == hipErrorContextIsDestroyed ? hipErrorInvalidHandle : err;
}

hipError_t hipDeviceGetDefaultMemPool(hipMemPool_t *pool, int ordinal)
{
    struct rh_device *device;
    hipError_t err = pool ? rh_device_get(ordinal, &device) : hipErrorInvalidValue;
    return rh_result(err ? err : rh_pool_default(device, pool));
}

hipError_t hipDeviceGetMemPool(hipMemPool_t *pool, int ordinal)
{
    struct rh_device *device;
    hipError_t err = pool ? as_value(rh_device_get(ordinal, &device)) : hipErrorInvalidValue;
    return rh_result(err ? err : rh_pool_current(device, pool));
}

hipError_t hipDeviceSetMemPool(int ordinal, hipMemPool_t pool)
{
    struct rh_device *device;
    struct rh_pool *chosen;
    hipError_t err = as_value(rh_device_get(ordinal, &device));
    if (err || (err = rh_pool_get(pool, &chosen)))
        return rh_result(err);
    if (rh_pool_device(chosen) != device)
        return rh_result(hipErrorInvalidDevice);
    rh_pool_select(chosen);
    return rh_result(hipSuccess);
}

hipError_t hipMemPoolCreate(hipMemPool_t *pool, const hipMemPoolProps *properties)
{
    if (!pool || !properties || properties->allocType != hipMemAllocationTypePinned ||
        rh_is_windows_handle(properties->handleTypes))
        return rh_result(hipErrorInvalidValue);
    struct rh_device *device;
    hipError_t err = as_value(rh_location_device(&properties->location, &device));
    return rh_result(err ? err : rh_pool_create(device, properties, pool));
}

hipError_t hipMemPoolDestroy(hipMemPool_t pool)
{
    return rh_result(rh_pool_destroy(pool));
}

hipError_t hipMallocFromPoolAsync(void **ptr, size_t size, hipMemPool_t pool, hipStream_t stream)
{
    struct rh_stream *target;
    struct rh_pool *source;
    hipError_t err = ptr ? rh_pool_get(pool, &source) : hipErrorInvalidValue;
    if (err || (err = get_stream(stream, &target)))
        return rh_result(err);
    *ptr = NULL;
    if (size && rh_is_capturing(target))
        return rh_result(rh_capture_allocate(target, rh_pool_device(source), size, ptr));
    return rh_result(size ? rh_pool_allocate(source, size, target, ptr) : hipSuccess);
}

hipError_t hipMallocAsync(void **ptr, size_t size, hipStream_t stream)
{
    struct rh_stream *target;
    hipMemPool_t pool;
    hipError_t err = get_stream(stream, &target);
    if (err || (err = rh_pool_current(target->device, &pool)))
        return rh_result(err);
    return hipMallocFromPoolAsync(ptr, size, pool, stream);
}

hipError_t hipFreeAsync(void *ptr, hipStream_t stream)
{
    struct rh_stream *target;
    struct rh_allocation allocation;
    hipError_t err = get_stream(stream, &target);
    if (err || !ptr)
        return rh_result(err);
    if (rh_is_capturing(target))
        return rh_result(rh_capture_free(target, ptr));
    bool known = rh_memory_find(ptr, &allocation);
    if (known && allocation.origin == RH_ORIGIN_POOL)
        return rh_result(rh_pool_free(ptr, target));
    if (known && allocation.origin == RH_ORIGIN_GRAPH)
        return rh_result(rh_graph_memory_free(ptr, target));
    return hipFree(ptr);
}

hipError_t hipMemPoolTrimTo(hipMemPool_t pool, size_t keptBytes)
{
    struct rh_pool *target;
    hipError_t err = rh_pool_get(pool, &target);
    if (!err)
        rh_pool_trim(target, keptBytes);
    return rh_result(err);
}

hipError_t hipMemPoolGetAttribute(hipMemPool_t pool, hipMemPoolAttr attribute, void *value)
{
    struct rh_pool *target;
    hipError_t err = value ? rh_pool_get(pool, &target) : hipErrorInvalidValue;
    return rh_result(err ? err : rh_pool_get_attribute(target, attribute, value));
}

hipError_t hipMemPoolSetAttribute(hipMemPool_t pool, hipMemPoolAttr attribute, void *value)
{
    struct rh_pool *target;
    hipError_t err = value ? rh_pool_get(pool, &target) : hipErrorInvalidValue;
    return rh_result(err ? err : rh_pool_set_attribute(target, attribute, value));
}

hipError_t hipMemPoolGetAccess(hipMemAccessFlags *access, hipMemPool_t pool, hipMemLocation *location)
{
    struct rh_pool *target;
    struct rh_device *accessor;
    hipError_t err = rh_pool_get(pool, &target);
    if (!err)
        err = as_value(rh_location_device(location, &accessor));
    return RH_DELIVER(err, access, rh_pool_get_access(target, accessor));
}

hipError_t rh_access_check(const hipMemAccessDesc *grants, size_t count)
{
    struct rh_device *accessor;
    hipError_t err = grants || !count ? hipSuccess : hipErrorInvalidValue;
    for (size_t i = 0; !err && i < count; i++) {
        hipMemAccessFlags access = grants[i].flags;
        bool known = (unsigned)access <= hipMemAccessFlagsProtRead || access == hipMemAccessFlagsProtReadWrite;
        err = known ? rh_location_device(&grants[i].location, &accessor) : hipErrorInvalidValue;
    }
    return err;
}

hipError_t hipMemPoolSetAccess(hipMemPool_t pool, const hipMemAccessDesc *grants, size_t count)
{
    struct rh_pool *target;
    hipError_t err = rh_pool_get(pool, &target);
    if (!err)
        err = count > (size_t)rh_device_count() ? hipErrorInvalidDevice : rh_access_check(grants, count);
    for (size_t i = 0; !err && i < count; i++)
        err = rh_pool_set_access(target, rh_device_at(grants[i].location.id), grants[i].flags);
    return rh_result(err);
}
