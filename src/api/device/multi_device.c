/* Launches on several devices at once. As on AMD's GPUs, each may have a kernel and a shape of its own. */
#include "api/api.h"
#include "core/graph/capture.h"
#include "core/module/multi_grid.h"

struct launches {
    struct rh_launch_request requests[RH_MAX_DEVICES];
    struct rh_stream *streams[RH_MAX_DEVICES];
    int count;
    unsigned flags;
};

static hipError_t begin(struct launches *all, const void *list, long count, unsigned flags)
{
    const unsigned known = hipCooperativeLaunchMultiDeviceNoPreSync | hipCooperativeLaunchMultiDeviceNoPostSync;
    all->count = 0;
    all->flags = flags;
    return !list || count <= 0 || count > rh_device_count() || flags & ~known ? hipErrorInvalidValue : hipSuccess;
}

static hipError_t add(struct launches *all, const struct rh_launch_request *request, hipStream_t handle)
{
    struct rh_stream *stream;
    if (rh_stream_get(handle, &stream))
        return hipErrorInvalidValue;
    for (int i = 0; i < all->count; i++)
        if (all->streams[i]->device == stream->device)
            return hipErrorInvalidDevice;
    all->requests[all->count] = *request;
    all->streams[all->count++] = stream;
    return rh_capture_check_stream(stream);
}

static hipError_t wait_unless(const struct launches *all, unsigned flag)
{
    hipError_t err = hipSuccess;
    for (int i = 0; !err && !(all->flags & flag) && i < all->count; i++)
        err = rh_stream_wait(all->streams[i], true);
    return err;
}

static hipError_t submit(const struct launches *all, bool cooperative)
{
    hipError_t err = wait_unless(all, hipCooperativeLaunchMultiDeviceNoPreSync);
    if (!err && cooperative)
        err = rh_multi_grid_submit(all->requests, all->streams, all->count);
    for (int i = 0; !err && !cooperative && i < all->count; i++)
        err = rh_launch_submit(&all->requests[i], all->streams[i]);
    return err ? err : wait_unless(all, hipCooperativeLaunchMultiDeviceNoPostSync);
}

static hipError_t launch_kernels(const hipLaunchParams *launches, int count, unsigned flags, bool cooperative)
{
    struct launches all;
    hipError_t err = begin(&all, launches, count, flags);
    for (int i = 0; !err && i < count; i++) {
        const hipLaunchParams *launch = &launches[i];
        struct rh_launch_request request = {
            NULL, launch->gridDim, launch->blockDim, launch->sharedMem, launch->args, NULL, cooperative, NULL};
        if (!(err = rh_function_find(launch->func, &request.function)))
            err = add(&all, &request, launch->stream);
    }
    return rh_result(err ? err : submit(&all, cooperative));
}

hipError_t hipExtLaunchMultiKernelMultiDevice(hipLaunchParams *launches, int count, unsigned int flags)
{
    return launch_kernels(launches, count, flags, false);
}

hipError_t hipLaunchCooperativeKernelMultiDevice(hipLaunchParams *launches, int count, unsigned int flags)
{
    return launch_kernels(launches, count, flags, true);
}

hipError_t hipModuleLaunchCooperativeKernelMultiDevice(hipFunctionLaunchParams *launches, unsigned int count,
                                                       unsigned int flags)
{
    struct launches all;
    hipError_t err = begin(&all, launches, count, flags);
    for (unsigned i = 0; !err && i < count; i++) {
        const hipFunctionLaunchParams *launch = &launches[i];
        struct rh_launch_request request = {.grid = {launch->gridDimX, launch->gridDimY, launch->gridDimZ},
                                            .block = {launch->blockDimX, launch->blockDimY, launch->blockDimZ},
                                            .dynamic_shared = launch->sharedMemBytes,
                                            .parameters = launch->kernelParams,
                                            .cooperative = true};
        if (!(err = rh_function_get(launch->function, &request.function)))
            err = add(&all, &request, launch->hStream);
    }
    return rh_result(err ? err : submit(&all, true));
}
