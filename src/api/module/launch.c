/* Launches, in all their forms. */
#include <hip/hip_ext.h>

#include "api/api.h"
#include "core/graph/capture.h"
#include "core/stream/event.h"
#include "util/buffer.h"

static hipError_t launch_between(const struct rh_launch_request *request, hipStream_t handle, hipEvent_t start,
                                 hipEvent_t stop)
{
    struct rh_stream *stream;
    struct rh_event *before = NULL, *after = NULL;
    hipError_t err = rh_stream_get(handle, &stream);
    if (err)
        return err;
    if ((start && rh_event_get(start, &before)) || (stop && rh_event_get(stop, &after)))
        return hipErrorInvalidValue;
    if ((before && (err = rh_capture_record(stream, start, true))) || (err = rh_launch_submit(request, stream)))
        return err;
    return after ? rh_capture_record(stream, stop, true) : hipSuccess;
}

static hipError_t launch_kernel(const void *kernel, struct rh_launch_request request, hipStream_t stream,
                                hipEvent_t start, hipEvent_t stop)
{
    hipError_t err = rh_function_find(kernel, &request.function);
    return rh_result(err ? err : launch_between(&request, stream, start, stop));
}

/* The module functions call a bad shape or stream a bad value. */
static hipError_t launch_function(hipFunction_t function, struct rh_launch_request request, hipStream_t stream,
                                  hipEvent_t start, hipEvent_t stop)
{
    hipError_t err = rh_function_get(function, &request.function);
    if (!err)
        err = launch_between(&request, stream, start, stop);
    bool is_value = err == hipErrorInvalidConfiguration || err == hipErrorContextIsDestroyed;
    return rh_result(is_value ? hipErrorInvalidValue : err);
}

static struct rh_launch_request request_for(dim3 grid, dim3 block, size_t shared, void **parameters, void **extra,
                                            bool cooperative)
{
    return (struct rh_launch_request){NULL, grid, block, shared, parameters, extra, cooperative, NULL};
}

hipError_t hipLaunchKernel(const void *kernel, dim3 grid, dim3 block, void **args, size_t sharedBytes,
                           hipStream_t stream)
{
    return launch_kernel(kernel, request_for(grid, block, sharedBytes, args, NULL, false), stream, NULL, NULL);
}

/* hipExtAnyOrderLaunch only permits another order. */
hipError_t hipExtLaunchKernel(const void *kernel, dim3 grid, dim3 block, void **args, size_t sharedBytes,
                              hipStream_t stream, hipEvent_t start, hipEvent_t stop, int flags)
{
    (void)flags;
    return launch_kernel(kernel, request_for(grid, block, sharedBytes, args, NULL, false), stream, start, stop);
}

hipError_t hipLaunchCooperativeKernel(const void *kernel, dim3 grid, dim3 block, void **args, unsigned int sharedBytes,
                                      hipStream_t stream)
{
    return launch_kernel(kernel, request_for(grid, block, sharedBytes, args, NULL, true), stream, NULL, NULL);
}

/* Of a launch's attributes, all but one are hints. */
static hipError_t read_attributes(const hipLaunchAttribute *attributes, unsigned count, bool *cooperative)
{
    *cooperative = false;
    for (unsigned i = 0; i < count; i++) {
        if (!attributes || !attributes[i].id || (unsigned)attributes[i].id >= hipLaunchAttributeMax)
            return hipErrorInvalidValue;
        if (attributes[i].id == hipLaunchAttributeCooperative)
            *cooperative = attributes[i].val.cooperative;
    }
    return hipSuccess;
}

hipError_t hipLaunchKernelExC(const hipLaunchConfig_t *config, const void *kernel, void **args)
{
    bool cooperative;
    if (!config || read_attributes(config->attrs, config->numAttrs, &cooperative))
        return rh_result(hipErrorInvalidValue);
    return launch_kernel(
        kernel, request_for(config->gridDim, config->blockDim, config->dynamicSmemBytes, args, NULL, cooperative),
        config->stream, NULL, NULL);
}

hipError_t hipDrvLaunchKernelEx(const HIP_LAUNCH_CONFIG *config, hipFunction_t function, void **kernelParams,
                                void **extra)
{
    bool cooperative;
    if (!config || read_attributes(config->attrs, config->numAttrs, &cooperative))
        return rh_result(hipErrorInvalidValue);
    dim3 grid = {config->gridDimX, config->gridDimY, config->gridDimZ};
    dim3 block = {config->blockDimX, config->blockDimY, config->blockDimZ};
    return launch_function(function, request_for(grid, block, config->sharedMemBytes, kernelParams, extra, cooperative),
                           config->hStream, NULL, NULL);
}

hipError_t hipModuleLaunchKernel(hipFunction_t function, unsigned int gridX, unsigned int gridY, unsigned int gridZ,
                                 unsigned int blockX, unsigned int blockY, unsigned int blockZ,
                                 unsigned int sharedBytes, hipStream_t stream, void **kernelParams, void **extra)
{
    dim3 grid = {gridX, gridY, gridZ}, block = {blockX, blockY, blockZ};
    return launch_function(function, request_for(grid, block, sharedBytes, kernelParams, extra, false), stream, NULL,
                           NULL);
}

hipError_t hipModuleLaunchCooperativeKernel(hipFunction_t function, unsigned int gridX, unsigned int gridY,
                                            unsigned int gridZ, unsigned int blockX, unsigned int blockY,
                                            unsigned int blockZ, unsigned int sharedBytes, hipStream_t stream,
                                            void **kernelParams)
{
    dim3 grid = {gridX, gridY, gridZ}, block = {blockX, blockY, blockZ};
    hipError_t err =
        launch_function(function, request_for(grid, block, sharedBytes, kernelParams, NULL, true), stream, NULL, NULL);
    return err == hipErrorCooperativeLaunchTooLarge && (uint64_t)gridX * gridY * gridZ == 1
               ? rh_result(hipErrorInvalidValue)
               : err;
}

/* Blocks cannot differ in size, so a number of threads that is not a whole number of them gives no grid. */
static uint32_t count_blocks(uint32_t threads, uint32_t *block)
{
    *block = RH_MIN(*block, threads);
    return *block && threads % *block == 0 ? threads / *block : 0;
}

hipError_t hipExtModuleLaunchKernel(hipFunction_t function, uint32_t threadsX, uint32_t threadsY, uint32_t threadsZ,
                                    uint32_t blockX, uint32_t blockY, uint32_t blockZ, size_t sharedBytes,
                                    hipStream_t stream, void **kernelParams, void **extra, hipEvent_t start,
                                    hipEvent_t stop, uint32_t flags)
{
    (void)flags;
    if (blockX > 1024 || blockY > 1024 || (uint64_t)blockX * blockY * blockZ > 1024) /* before a small grid cuts it */
        return rh_result(hipErrorInvalidValue);
    dim3 grid = {count_blocks(threadsX, &blockX), count_blocks(threadsY, &blockY), count_blocks(threadsZ, &blockZ)};
    dim3 block = {blockX, blockY, blockZ};
    return launch_function(function, request_for(grid, block, sharedBytes, kernelParams, extra, false), stream, start,
                           stop);
}

hipError_t hipHccModuleLaunchKernel(hipFunction_t function, uint32_t threadsX, uint32_t threadsY, uint32_t threadsZ,
                                    uint32_t blockX, uint32_t blockY, uint32_t blockZ, size_t sharedBytes,
                                    hipStream_t stream, void **kernelParams, void **extra, hipEvent_t start,
                                    hipEvent_t stop)
{
    return hipExtModuleLaunchKernel(function, threadsX, threadsY, threadsZ, blockX, blockY, blockZ, sharedBytes, stream,
                                    kernelParams, extra, start, stop, 0);
}

/* What stands between <<< and >>> waits here while the arguments, which may launch kernels too, are evaluated. */
enum { MAX_NESTING = 16 };

static _Thread_local struct {
    struct configuration {
        dim3 grid, block;
        size_t shared;
        hipStream_t stream;
        struct rh_buffer arguments; /* from hipSetupArgument */
    } entries[MAX_NESTING];
    int depth;
} pending;

hipError_t __hipPushCallConfiguration(dim3 grid, dim3 block, size_t sharedBytes, hipStream_t stream)
{
    if (pending.depth == MAX_NESTING) { /* an argument that threw left its entry behind, so the oldest goes */
        rh_buffer_finish(&pending.entries[0].arguments);
        memmove(pending.entries, pending.entries + 1, (size_t)--pending.depth * sizeof *pending.entries);
    }
    pending.entries[pending.depth++] = (struct configuration){grid, block, sharedBytes, stream, {0}};
    return hipSuccess;
}

hipError_t __hipPopCallConfiguration(dim3 *grid, dim3 *block, size_t *sharedBytes, hipStream_t *stream)
{
    if (!grid || !block || !sharedBytes || !stream)
        return rh_result(hipErrorInvalidValue);
    bool present = pending.depth;
    struct configuration *top = present ? &pending.entries[--pending.depth] : &(struct configuration){0};
    *grid = top->grid;
    *block = top->block;
    *sharedBytes = top->shared;
    *stream = top->stream;
    if (top->arguments.bytes)
        rh_buffer_finish(&top->arguments);
    return present ? hipSuccess : rh_result(hipErrorMissingConfiguration);
}

hipError_t hipConfigureCall(dim3 grid, dim3 block, size_t sharedBytes, hipStream_t stream)
{
    return rh_result(__hipPushCallConfiguration(grid, block, sharedBytes, stream));
}

hipError_t hipSetupArgument(const void *argument, size_t size, size_t offset)
{
    if (!pending.depth)
        return rh_result(hipErrorMissingConfiguration);
    if (!argument || size > RH_OBJECT_MAX_ARGUMENT_BYTES || offset > RH_OBJECT_MAX_ARGUMENT_BYTES - size)
        return rh_result(hipErrorInvalidValue);
    struct rh_buffer *arguments = &pending.entries[pending.depth - 1].arguments;
    if (offset + size > arguments->size && !rh_buffer_extend(arguments, offset + size - arguments->size))
        return rh_result(hipErrorOutOfMemory);
    if (size)
        memcpy(arguments->bytes + offset, argument, size);
    return rh_result(hipSuccess);
}

hipError_t hipLaunchByPtr(const void *kernel)
{
    if (!pending.depth)
        return rh_result(hipErrorMissingConfiguration);
    struct configuration top = pending.entries[--pending.depth];
    void *extra[] = {HIP_LAUNCH_PARAM_BUFFER_POINTER, top.arguments.bytes, HIP_LAUNCH_PARAM_BUFFER_SIZE,
                     &top.arguments.size, HIP_LAUNCH_PARAM_END};
    hipError_t err =
        launch_kernel(kernel, request_for(top.grid, top.block, top.shared, NULL, extra, false), top.stream, NULL, NULL);
    rh_buffer_finish(&top.arguments);
    return err;
}
