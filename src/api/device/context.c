/* Contexts. As on AMD's platform a context is its device, and a thread's stack of them selects devices. */
#include "api/api.h"
#include "core/process.h"

enum { MAX_DEPTH = 64 };

static char contexts[RH_MAX_DEVICES];
static _Thread_local struct {
    uint8_t covered[MAX_DEPTH]; /* the device that was current before each push */
    int depth;
} stack;

static hipCtx_t context_of(const struct rh_device *device)
{
    return (hipCtx_t)&contexts[device->ordinal];
}

static hipError_t device_of(hipCtx_t context, struct rh_device **device)
{
    uintptr_t ordinal = (uintptr_t)context - (uintptr_t)contexts;
    return ordinal < (uintptr_t)rh_device_count() ? rh_device_get((int)ordinal, device) : hipErrorInvalidContext;
}

static hipError_t push(const struct rh_device *device)
{
    struct rh_device *current;
    hipError_t err = rh_device_current(&current);
    if (err)
        return err;
    if (stack.depth == MAX_DEPTH) /* programs that never pop are common, so the oldest entry goes */
        memmove(stack.covered, stack.covered + 1, (size_t)--stack.depth);
    stack.covered[stack.depth++] = (uint8_t)current->ordinal;
    rh_device_select(device);
    return hipSuccess;
}

static void pop(void)
{
    if (stack.depth)
        rh_device_select(rh_device_at(stack.covered[--stack.depth]));
}

hipError_t hipCtxCreate(hipCtx_t *context, unsigned int flags, hipDevice_t ordinal)
{
    struct rh_device *device;
    hipError_t err = context ? rh_device_get(ordinal, &device) : hipErrorInvalidValue;
    if (!err && !(err = push(device)))
        device->settings.flags = flags;
    return RH_DELIVER(err, context, context_of(device));
}

hipError_t hipCtxDestroy(hipCtx_t context)
{
    struct rh_device *device, *current;
    hipError_t err = context ? device_of(context, &device) : hipErrorInvalidValue;
    if (!err && !rh_device_current(&current) && current == device)
        pop();
    return rh_result(err);
}

hipError_t hipCtxPushCurrent(hipCtx_t context)
{
    struct rh_device *device;
    hipError_t err = device_of(context, &device);
    return rh_result(err ? err : push(device));
}

hipError_t hipCtxPopCurrent(hipCtx_t *context)
{
    struct rh_device *device;
    hipError_t err = stack.depth ? rh_device_current(&device) : hipErrorInvalidContext;
    if (!err && context)
        *context = context_of(device);
    pop();
    return rh_result(err);
}

hipError_t hipCtxSetCurrent(hipCtx_t context)
{
    if (!context) {
        pop();
        return rh_result(hipSuccess);
    }
    struct rh_device *device;
    hipError_t err = device_of(context, &device);
    if (!err)
        pop();
    return rh_result(err ? err : push(device));
}

hipError_t hipCtxGetCurrent(hipCtx_t *context)
{
    struct rh_device *device;
    return RH_DELIVER(rh_device_current(&device), context, context_of(device));
}

hipError_t hipCtxGetDevice(hipDevice_t *device)
{
    return hipGetDevice(device);
}

hipError_t hipCtxGetApiVersion(hipCtx_t context, unsigned int *version)
{
    struct rh_device *device;
    return RH_DELIVER(context ? device_of(context, &device) : rh_runtime_start(), version, HIP_VERSION);
}

hipError_t hipCtxGetCacheConfig(hipFuncCache_t *config)
{
    return hipDeviceGetCacheConfig(config);
}

hipError_t hipCtxSetCacheConfig(hipFuncCache_t config)
{
    return hipDeviceSetCacheConfig(config);
}

hipError_t hipCtxGetSharedMemConfig(hipSharedMemConfig *config)
{
    return hipDeviceGetSharedMemConfig(config);
}

hipError_t hipCtxSetSharedMemConfig(hipSharedMemConfig config)
{
    return hipDeviceSetSharedMemConfig(config);
}

hipError_t hipCtxGetFlags(unsigned int *flags)
{
    return hipGetDeviceFlags(flags);
}

hipError_t hipCtxSynchronize(void)
{
    return hipDeviceSynchronize();
}

hipError_t hipCtxEnablePeerAccess(hipCtx_t peer, unsigned int flags)
{
    struct rh_device *device;
    hipError_t err = device_of(peer, &device);
    return err ? rh_result(err) : hipDeviceEnablePeerAccess(device->ordinal, flags);
}

hipError_t hipCtxDisablePeerAccess(hipCtx_t peer)
{
    struct rh_device *device;
    hipError_t err = device_of(peer, &device);
    return err ? rh_result(err) : hipDeviceDisablePeerAccess(device->ordinal);
}

hipError_t hipDevicePrimaryCtxRetain(hipCtx_t *context, hipDevice_t ordinal)
{
    struct rh_device *device;
    return RH_DELIVER(rh_device_get(ordinal, &device), context, context_of(device));
}

/* The runtime holds every primary context too, so none is ever destroyed or inactive. */
hipError_t hipDevicePrimaryCtxRelease(hipDevice_t ordinal)
{
    struct rh_device *device;
    return rh_result(rh_device_get(ordinal, &device));
}

hipError_t hipDevicePrimaryCtxGetState(hipDevice_t ordinal, unsigned int *flags, int *active)
{
    struct rh_device *device;
    hipError_t err = rh_device_get(ordinal, &device);
    if (!err && flags)
        *flags = device->settings.flags;
    if (!err && active)
        *active = 1;
    return rh_result(err);
}

hipError_t hipDevicePrimaryCtxReset(hipDevice_t ordinal)
{
    struct rh_device *device;
    hipError_t err = rh_device_get(ordinal, &device);
    return rh_result(err ? err : rh_device_reset(device));
}

hipError_t hipDevicePrimaryCtxSetFlags(hipDevice_t ordinal, unsigned int flags)
{
    struct rh_device *device;
    hipError_t err = rh_device_get(ordinal, &device);
    if (err || (err = push(device)))
        return rh_result(err);
    err = hipSetDeviceFlags(flags);
    pop();
    return err;
}
