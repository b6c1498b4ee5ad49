/* Choosing, setting up and waiting for devices, and their peers. */
#include "api/api.h"
#include "core/graph/capture.h"
#include "core/memory/pool.h"
#include "core/memory/services.h"
#include "core/process.h"
#include "util/macros.h"

/* What AMD's GPUs allow a thread. */
enum { MAX_STACK_SIZE = 128 << 10 };

hipError_t hipInit(unsigned int flags)
{
    return rh_result(flags ? hipErrorInvalidValue : rh_runtime_start());
}

hipError_t hipDriverGetVersion(int *version)
{
    return RH_DELIVER(hipSuccess, version, HIP_VERSION);
}

hipError_t hipRuntimeGetVersion(int *version)
{
    return hipDriverGetVersion(version);
}

hipError_t hipGetDeviceCount(int *count)
{
    if (!count)
        return rh_result(hipErrorInvalidValue);
    *count = rh_device_count();
    return rh_result(rh_runtime_start());
}

hipError_t hipDeviceGet(hipDevice_t *device, int ordinal)
{
    struct rh_device *found;
    return RH_DELIVER(rh_device_get(ordinal, &found), device, ordinal);
}

hipError_t hipGetDevice(int *ordinal)
{
    struct rh_device *device;
    return RH_DELIVER(rh_device_current(&device), ordinal, device->ordinal);
}

hipError_t hipSetDevice(int ordinal)
{
    struct rh_device *device;
    hipError_t err = rh_device_get(ordinal, &device);
    if (!err)
        rh_device_select(device);
    return rh_result(err);
}

hipError_t hipSetValidDevices(int *ordinals, int count)
{
    struct rh_device *device;
    hipError_t err = count < 0 || (count && !ordinals) ? hipErrorInvalidValue : rh_device_get(0, &device);
    for (int i = count; !err && i--;)
        err = rh_device_get(ordinals[i], &device);
    if (!err)
        rh_device_prefer(device);
    return rh_result(err);
}

hipError_t hipDeviceSynchronize(void)
{
    struct rh_device *device;
    hipError_t err = rh_device_current(&device);
    return rh_result(err || (err = rh_capture_check_device(device)) ? err : rh_device_wait(device, true));
}

hipError_t hipDeviceReset(void)
{
    struct rh_device *device;
    hipError_t err = rh_device_current(&device);
    return rh_result(err ? err : rh_device_reset(device));
}

hipError_t hipGetDeviceFlags(unsigned int *flags)
{
    struct rh_device *device;
    return RH_DELIVER(rh_device_current(&device), flags, device->settings.flags);
}

hipError_t hipSetDeviceFlags(unsigned int flags)
{
    unsigned schedule = flags & hipDeviceScheduleMask;
    if (flags & ~(unsigned)(hipDeviceScheduleMask | hipDeviceMapHost | hipDeviceLmemResizeToMax) ||
        schedule & (schedule - 1))
        return rh_result(hipErrorInvalidValue);
    struct rh_device *device;
    hipError_t err = rh_device_current(&device);
    if (!err && device->backend->set_schedule)
        err = device->backend->set_schedule(device->hardware, schedule);
    if (!err)
        device->settings.flags = schedule;
    return rh_result(err);
}

hipError_t hipDeviceGetCacheConfig(hipFuncCache_t *config)
{
    struct rh_device *device;
    return RH_DELIVER(rh_device_current(&device), config, device->settings.cache_config);
}

hipError_t hipDeviceSetCacheConfig(hipFuncCache_t config)
{
    struct rh_device *device;
    hipError_t err = (unsigned)config > hipFuncCachePreferEqual ? hipErrorInvalidValue : rh_device_current(&device);
    if (!err)
        device->settings.cache_config = config;
    return rh_result(err);
}

hipError_t hipDeviceGetSharedMemConfig(hipSharedMemConfig *config)
{
    return RH_DELIVER(rh_runtime_start(), config, hipSharedMemBankSizeFourByte);
}

/* As on every GPU whose banks are fixed, the preference has no effect. */
hipError_t hipDeviceSetSharedMemConfig(hipSharedMemConfig config)
{
    return rh_result((unsigned)config > hipSharedMemBankSizeEightByte ? hipErrorInvalidValue : rh_runtime_start());
}

static _Atomic size_t *find_limit(struct rh_device *device, enum hipLimit_t limit)
{
    _Atomic size_t *limits[] = {&device->settings.stack_size, &device->settings.printf_size,
                                &device->settings.heap_size};
    return (unsigned)limit < RH_COUNT(limits) ? limits[limit] : NULL;
}

hipError_t hipDeviceGetLimit(size_t *value, hipLimit_t limit)
{
    struct rh_device *device;
    hipError_t err = rh_device_current(&device);
    if (!err && !find_limit(device, limit))
        err = hipErrorUnsupportedLimit;
    size_t size = err ? 0 : *find_limit(device, limit);
    if (!err && limit == hipLimitStackSize && device->backend->get_stack_size)
        err = device->backend->get_stack_size(device->hardware, &size);
    return RH_DELIVER(err, value, size);
}

hipError_t hipDeviceSetLimit(hipLimit_t limit, size_t value)
{
    struct rh_device *device;
    hipError_t err = rh_device_current(&device);
    if (err || !find_limit(device, limit))
        return rh_result(err ? err : hipErrorUnsupportedLimit);
    if (limit == hipLimitMallocHeapSize)
        err = rh_services_size_heap(device, value);
    else if (limit == hipLimitStackSize && value > MAX_STACK_SIZE)
        err = hipErrorInvalidValue;
    else if (limit == hipLimitStackSize && device->backend->set_stack_size)
        err = device->backend->set_stack_size(device->hardware, value);
    if (!err)
        *find_limit(device, limit) = value;
    return rh_result(err);
}

hipError_t rh_location_device(const hipMemLocation *location, struct rh_device **device)
{
    if (!location || location->type != hipMemLocationTypeDevice)
        return hipErrorInvalidValue;
    return rh_device_get(location->id, device);
}

static hipError_t get_pair(int ordinal, int peer_ordinal, struct rh_device **device, struct rh_device **peer)
{
    hipError_t err = rh_device_get(ordinal, device);
    return err ? err : rh_device_get(peer_ordinal, peer);
}

hipError_t hipDeviceCanAccessPeer(int *canAccess, int ordinal, int peerOrdinal)
{
    struct rh_device *device, *peer;
    hipError_t err = canAccess ? get_pair(ordinal, peerOrdinal, &device, &peer) : hipErrorInvalidValue;
    return RH_DELIVER(err, canAccess, device != peer && rh_device_reaches(device, peer));
}

hipError_t hipDeviceGetP2PAttribute(int *value, hipDeviceP2PAttr attribute, int ordinal, int peerOrdinal)
{
    struct rh_device *device, *peer;
    if (!value || (unsigned)attribute > hipDevP2PAttrHipArrayAccessSupported)
        return rh_result(hipErrorInvalidValue);
    hipError_t err = ordinal == peerOrdinal ? hipErrorInvalidDevice : get_pair(ordinal, peerOrdinal, &device, &peer);
    if (err)
        return rh_result(err);
    *value = attribute != hipDevP2PAttrPerformanceRank && rh_device_reaches(device, peer) &&
             (attribute != hipDevP2PAttrNativeAtomicSupported || device->info.host_addressable);
    return rh_result(hipSuccess);
}

static hipError_t set_peer_access(int ordinal, bool enabled)
{
    struct rh_device *device, *peer;
    hipError_t err = rh_device_current(&device);
    if (err || (err = rh_device_get(ordinal, &peer)))
        return err;
    if (device == peer || !rh_device_reaches(device, peer))
        return hipErrorInvalidDevice;
    uint32_t bit = 1u << ordinal;
    uint32_t before =
        enabled ? atomic_fetch_or(&device->settings.peers, bit) : atomic_fetch_and(&device->settings.peers, ~bit);
    if (((before & bit) != 0) == enabled)
        return enabled ? hipErrorPeerAccessAlreadyEnabled : hipErrorPeerAccessNotEnabled;
    if (device->backend->set_peer_access && (enabled || !rh_pools_are_open(peer, device)))
        err = device->backend->set_peer_access(device->hardware, peer->hardware, enabled);
    if (err == hipErrorPeerAccessAlreadyEnabled) /* by a pool */
        return hipSuccess;
    if (err)
        device->settings.peers ^= bit;
    return err;
}

hipError_t hipDeviceEnablePeerAccess(int peerOrdinal, unsigned int flags)
{
    return rh_result(flags ? hipErrorInvalidValue : set_peer_access(peerOrdinal, true));
}

hipError_t hipDeviceDisablePeerAccess(int peerOrdinal)
{
    return rh_result(set_peer_access(peerOrdinal, false));
}
