/* What a pointer leads to, and advice on managed memory. */
#include "api/api.h"
#include "core/memory/advice.h"
#include "core/memory/array.h"
#include "core/memory/pool.h"

static hipError_t find(const void *ptr, hipError_t if_absent, struct rh_allocation *allocation)
{
    hipError_t err = rh_runtime_start();
    return err || rh_memory_find(ptr, allocation) ? err : if_absent;
}

static hipError_t find_host(const void *ptr, struct rh_allocation *allocation)
{
    hipError_t err = find(ptr, hipErrorInvalidValue, allocation);
    return !err && allocation->kind == RH_MEMORY_DEVICE ? hipErrorInvalidValue : err;
}

static void *device_pointer(const struct rh_allocation *allocation, const void *ptr)
{
    return allocation->device_start + ((const char *)ptr - allocation->range.start);
}

hipError_t hipHostGetDevicePointer(void **devicePtr, void *hostPtr, unsigned int flags)
{
    struct rh_allocation allocation;
    hipError_t err = flags ? hipErrorInvalidValue : find_host(hostPtr, &allocation);
    return RH_DELIVER(err, devicePtr, device_pointer(&allocation, hostPtr));
}

hipError_t hipHostGetFlags(unsigned int *flags, void *hostPtr)
{
    struct rh_allocation allocation;
    return RH_DELIVER(find_host(hostPtr, &allocation), flags, allocation.flags);
}

hipError_t hipMemGetAddressRange(hipDeviceptr_t *base, size_t *size, hipDeviceptr_t ptr)
{
    struct rh_allocation allocation;
    hipError_t err = find(ptr, hipErrorNotFound, &allocation);
    if (!err && base)
        *base = allocation.range.start;
    if (!err && size)
        *size = allocation.range.size;
    return rh_result(err);
}

hipError_t hipMemPtrGetInfo(void *ptr, size_t *size)
{
    struct rh_allocation allocation = {0};
    return RH_DELIVER(ptr ? find(ptr, hipErrorInvalidValue, &allocation) : hipSuccess, size, allocation.range.size);
}

static hipPointerAttribute_t describe(const struct rh_allocation *allocation, const void *ptr)
{
    static const hipMemoryType types[] = {[RH_MEMORY_PINNED] = hipMemoryTypeHost,
                                          [RH_MEMORY_DEVICE] = hipMemoryTypeDevice,
                                          [RH_MEMORY_MANAGED] = hipMemoryTypeManaged};
    return (hipPointerAttribute_t){.type = types[allocation->kind],
                                   .device = allocation->device->ordinal,
                                   .devicePointer = device_pointer(allocation, ptr),
                                   .hostPointer = allocation->kind == RH_MEMORY_DEVICE ? NULL : (void *)ptr,
                                   .isManaged = allocation->kind == RH_MEMORY_MANAGED,
                                   .allocationFlags = allocation->flags};
}

hipError_t hipPointerGetAttributes(hipPointerAttribute_t *attributes, const void *ptr)
{
    struct rh_allocation allocation;
    hipPointerAttribute_t unknown = {.type = hipMemoryTypeUnregistered, .device = hipInvalidDeviceId};
    return RH_DELIVER(rh_runtime_start(), attributes,
                      rh_memory_find(ptr, &allocation) ? describe(&allocation, ptr) : unknown);
}

static hipError_t put(void *data, const void *value, size_t size)
{
    memcpy(data, value, size);
    return hipSuccess;
}

#define PUT(data, type, value) put(data, &(type){value}, sizeof(type))

static hipError_t read_attribute(const struct rh_allocation *allocation, const void *ptr,
                                 hipPointer_attribute attribute, void *data)
{
    hipPointerAttribute_t summary = describe(allocation, ptr);
    switch (attribute) {
    case HIP_POINTER_ATTRIBUTE_MEMORY_TYPE:
        return PUT(data, unsigned, summary.type);
    case HIP_POINTER_ATTRIBUTE_DEVICE_POINTER:
        return PUT(data, void *, summary.devicePointer);
    case HIP_POINTER_ATTRIBUTE_HOST_POINTER:
        return PUT(data, void *, summary.hostPointer);
    case HIP_POINTER_ATTRIBUTE_SYNC_MEMOPS:
        return PUT(data, bool, allocation->synchronous);
    case HIP_POINTER_ATTRIBUTE_BUFFER_ID: /* 32 bits on AMD's platform */
        return PUT(data, uint32_t, (uint32_t)allocation->id);
    case HIP_POINTER_ATTRIBUTE_IS_MANAGED:
        return PUT(data, bool, summary.isManaged);
    case HIP_POINTER_ATTRIBUTE_DEVICE_ORDINAL:
        return PUT(data, int, summary.device);
    case HIP_POINTER_ATTRIBUTE_IS_LEGACY_HIP_IPC_CAPABLE:
        return PUT(data, bool, allocation->kind == RH_MEMORY_DEVICE && allocation->origin == RH_ORIGIN_MALLOC);
    case HIP_POINTER_ATTRIBUTE_RANGE_START_ADDR:
        return PUT(data, void *, allocation->range.start);
    case HIP_POINTER_ATTRIBUTE_RANGE_SIZE: /* 32 bits there too, which a program that has more cannot be using */
        return allocation->range.size > UINT32_MAX ? PUT(data, size_t, allocation->range.size)
                                                   : PUT(data, uint32_t, (uint32_t)allocation->range.size);
    case HIP_POINTER_ATTRIBUTE_MAPPED:
        return PUT(data, bool, true);
    case HIP_POINTER_ATTRIBUTE_ACCESS_FLAGS: /* AMD's platform gives the allocation's flags */
        return PUT(data, unsigned, allocation->flags);
    case HIP_POINTER_ATTRIBUTE_MEMPOOL_HANDLE:
        return PUT(data, hipMemPool_t, rh_pool_of(allocation));
    case HIP_POINTER_ATTRIBUTE_CONTEXT:
    case HIP_POINTER_ATTRIBUTE_P2P_TOKENS:
    case HIP_POINTER_ATTRIBUTE_ALLOWED_HANDLE_TYPES:
    case HIP_POINTER_ATTRIBUTE_IS_GPU_DIRECT_RDMA_CAPABLE:
        return hipErrorNotSupported;
    }
    return hipErrorInvalidValue;
}

static hipError_t get_attribute(void *data, hipPointer_attribute attribute, const void *ptr)
{
    if (data && attribute == HIP_POINTER_ATTRIBUTE_MEMORY_TYPE && rh_array_get(ptr))
        return PUT(data, unsigned, hipMemoryTypeArray);
    struct rh_allocation allocation;
    hipError_t err = data ? find(ptr, hipErrorInvalidValue, &allocation) : hipErrorInvalidValue;
    return err ? err : read_attribute(&allocation, ptr, attribute, data);
}

hipError_t hipPointerGetAttribute(void *data, hipPointer_attribute attribute, hipDeviceptr_t ptr)
{
    hipError_t err = get_attribute(data, attribute, ptr);
    bool is_absent = !err && attribute == HIP_POINTER_ATTRIBUTE_HOST_POINTER && !*(void **)data;
    return rh_result(is_absent ? hipErrorInvalidValue : err); /* which is no error among several attributes */
}

hipError_t hipDrvPointerGetAttributes(unsigned int count, hipPointer_attribute *attributes, void **data,
                                      hipDeviceptr_t ptr)
{
    hipError_t err = count && attributes && data ? hipSuccess : hipErrorInvalidValue;
    for (unsigned i = 0; !err && i < count; i++)
        err = get_attribute(data[i], attributes[i], ptr);
    return rh_result(err);
}

static hipError_t set_synchronous(struct rh_allocation *allocation, void *value)
{
    allocation->synchronous = *(const char *)value; /* a bool's byte, and an integer's lowest */
    return hipSuccess;
}

hipError_t hipPointerSetAttribute(const void *value, hipPointer_attribute attribute, hipDeviceptr_t ptr)
{
    if (!value || !ptr || attribute != HIP_POINTER_ATTRIBUTE_SYNC_MEMOPS)
        return rh_result(hipErrorInvalidValue);
    return rh_result(rh_memory_update(ptr, set_synchronous, (void *)value) ? hipErrorInvalidDevicePointer : hipSuccess);
}

static hipError_t check_place(int place)
{
    struct rh_device *device;
    return place == hipCpuDeviceId ? rh_runtime_start() : rh_device_get(place, &device);
}

static hipError_t place_of(hipMemLocation location, int *place)
{
    *place = location.type == hipMemLocationTypeDevice ? location.id : hipCpuDeviceId;
    if (location.type == hipMemLocationTypeInvalid || (unsigned)location.type > hipMemLocationTypeHostNumaCurrent)
        return hipErrorInvalidValue;
    return location.type == hipMemLocationTypeDevice && location.id < 0 ? hipErrorInvalidDevice : hipSuccess;
}

static bool needs_place(hipMemoryAdvise advice)
{
    return advice == hipMemAdviseSetPreferredLocation || advice == hipMemAdviseSetAccessedBy ||
           advice == hipMemAdviseUnsetAccessedBy;
}

hipError_t hipMemAdvise(const void *ptr, size_t size, hipMemoryAdvise advice, int device)
{
    if ((advice < hipMemAdviseSetReadMostly || advice > hipMemAdviseUnsetAccessedBy) &&
        advice != hipMemAdviseSetCoarseGrain && advice != hipMemAdviseUnsetCoarseGrain)
        return rh_result(hipErrorInvalidValue);
    int place = needs_place(advice) ? device : hipCpuDeviceId;
    hipError_t err = check_place(place);
    return rh_result(err ? err : rh_advice_give(ptr, size, advice, place));
}

hipError_t hipMemAdvise_v2(const void *ptr, size_t size, hipMemoryAdvise advice, hipMemLocation location)
{
    int place;
    hipError_t err = place_of(location, &place);
    return err && needs_place(advice) ? rh_result(err) : hipMemAdvise(ptr, size, advice, place);
}

hipError_t hipMemPrefetchAsync(const void *ptr, size_t size, int device, hipStream_t stream)
{
    struct rh_stream *target;
    hipError_t err = ptr && size ? check_place(device) : hipErrorInvalidValue;
    if (err || (err = rh_stream_get(stream, &target)))
        return rh_result(err);
    return rh_result(rh_advice_prefetch(ptr, size, device, target));
}

hipError_t hipMemPrefetchAsync_v2(const void *ptr, size_t size, hipMemLocation location, unsigned int flags,
                                  hipStream_t stream)
{
    int place;
    hipError_t err = flags ? hipErrorInvalidValue : place_of(location, &place);
    return err ? rh_result(err) : hipMemPrefetchAsync(ptr, size, place, stream);
}

static void list_accessors(uint64_t accessors, int *places, size_t count)
{
    for (size_t i = 0; i < count; i++, accessors &= accessors - 1)
        places[i] = accessors ? __builtin_ctzll(accessors) - 1 : hipInvalidDeviceId;
}

/* Registered memory counts, as it does on AMD's platform. */
static hipError_t find_managed(const void *ptr)
{
    struct rh_allocation allocation;
    hipError_t err = find(ptr, hipErrorInvalidValue, &allocation);
    return err || allocation.kind == RH_MEMORY_MANAGED || allocation.origin == RH_ORIGIN_REGISTERED
               ? err
               : hipErrorInvalidValue;
}

static hipError_t read_range(void *data, size_t data_size, hipMemRangeAttribute attribute, const void *ptr, size_t size)
{
    struct rh_advice summary;
    if (!data || !data_size || data_size % sizeof(int) ||
        (attribute != hipMemRangeAttributeAccessedBy && data_size != sizeof(int)))
        return hipErrorInvalidValue;
    hipError_t err = attribute == hipMemRangeAttributeCoherencyMode ? hipSuccess : find_managed(ptr);
    if (err || (err = rh_advice_summarise(ptr, size, &summary)))
        return err;
    switch (attribute) {
    case hipMemRangeAttributeReadMostly:
        return PUT(data, int, summary.read_mostly);
    case hipMemRangeAttributePreferredLocation:
        return PUT(data, int, summary.preferred);
    case hipMemRangeAttributeLastPrefetchLocation:
        return PUT(data, int, summary.prefetched);
    case hipMemRangeAttributeAccessedBy:
        list_accessors(summary.accessors, data, data_size / sizeof(int));
        return hipSuccess;
    case hipMemRangeAttributeCoherencyMode:
        return PUT(data, int,
                   !summary.coarse_somewhere ? hipMemRangeCoherencyModeFineGrain
                   : summary.fine_somewhere  ? hipMemRangeCoherencyModeIndeterminate
                                             : hipMemRangeCoherencyModeCoarseGrain);
    }
    return hipErrorInvalidValue;
}

hipError_t hipMemRangeGetAttribute(void *data, size_t dataSize, hipMemRangeAttribute attribute, const void *ptr,
                                   size_t size)
{
    return rh_result(read_range(data, dataSize, attribute, ptr, size));
}

hipError_t hipMemRangeGetAttributes(void **data, size_t *dataSizes, hipMemRangeAttribute *attributes, size_t count,
                                    const void *ptr, size_t size)
{
    hipError_t err = data && dataSizes && attributes && count ? hipSuccess : hipErrorInvalidValue;
    for (size_t i = 0; !err && i < count; i++)
        err = read_range(data[i], dataSizes[i], attributes[i], ptr, size);
    return rh_result(err);
}

/* Attaching only permits: every stream and the host can always use all managed memory. */
hipError_t hipStreamAttachMemAsync(hipStream_t stream, void *ptr, size_t size, unsigned int flags)
{
    struct rh_stream *target;
    struct rh_allocation allocation;
    hipError_t err = rh_stream_get(stream, &target);
    if (err || (err = find_host(ptr, &allocation)))
        return rh_result(err);
    bool valid = (flags == hipMemAttachGlobal || flags == hipMemAttachHost ||
                  (flags == hipMemAttachSingle && !target->is_null)) &&
                 (!size || size == allocation.range.size);
    return rh_result(valid ? hipSuccess : hipErrorInvalidValue);
}
