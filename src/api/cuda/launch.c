/* Kernels, and the attributes of their launches. */
#include "api/cuda/adapters.h"
#include "core/module/module.h"

enum { WARP_SIZE = 32 };

/* Programs compare these versions with __CUDA_ARCH__, to learn which of their paths was compiled. */
void rh_write_cudaFuncAttributes(const hipFuncAttributes *from, cudaFuncAttributes *to)
{
    *to = (cudaFuncAttributes){.sharedSizeBytes = from->sharedSizeBytes,
                               .constSizeBytes = from->constSizeBytes,
                               .localSizeBytes = from->localSizeBytes,
                               .maxThreadsPerBlock = from->maxThreadsPerBlock,
                               .numRegs = from->numRegs,
                               .ptxVersion = (int)rh_cuda_architecture(),
                               .binaryVersion = (int)rh_cuda_architecture(),
                               .cacheModeCA = from->cacheModeCA,
                               .maxDynamicSharedSizeBytes = from->maxDynamicSharedSizeBytes,
                               .preferredShmemCarveout = from->preferredShmemCarveout};
}

hipError_t rh_cuda_function_attribute(int *value, hipFunction_attribute attribute, hipFunction_t function)
{
    bool is_version = attribute == HIP_FUNC_ATTRIBUTE_PTX_VERSION || attribute == HIP_FUNC_ATTRIBUTE_BINARY_VERSION;
    bool is_of_clusters = attribute >= HIP_FUNC_ATTRIBUTE_MAX && (unsigned)attribute < CU_FUNC_ATTRIBUTE_MAX;
    hipError_t err = hipFuncGetAttribute(value, is_of_clusters ? HIP_FUNC_ATTRIBUTE_NUM_REGS : attribute, function);
    if (!err && (is_version || is_of_clusters))
        *value = is_version ? (int)rh_cuda_architecture() : 0;
    return err;
}

hipError_t rh_cuda_function_name(const char **name, const void *kernel)
{
    struct rh_function *function;
    return RH_DELIVER(rh_function_find(kernel, &function), name, function->kernel->name);
}

hipError_t rh_cuda_function_parameter(const void *kernel, size_t index, size_t *offset, size_t *size)
{
    struct rh_function *function;
    hipError_t err = rh_function_find(kernel, &function);
    if (!err && index >= function->kernel->argument_count)
        err = hipErrorInvalidValue;
    if (!err && size)
        *size = function->kernel->arguments[index].size;
    return RH_DELIVER(err, offset, function->kernel->arguments[index].offset);
}

/* Where the shared memory depends on the block's size, keeps the whole number of warps with most threads resident. */
hipError_t rh_cuda_best_block(int *grid, int *block, hipFunction_t function, CUoccupancyB2DSize shared_of,
                              size_t shared, int limit)
{
    hipError_t err = hipModuleOccupancyMaxPotentialBlockSize(grid, block, function, shared_of ? 0 : shared, limit);
    struct rh_device *device;
    if (err || !shared_of || (err = rh_device_current(&device)))
        return rh_result(err);
    int size = *block, best = 0;
    for (*grid = *block = 0; !err && size > 0; size = (size - 1) / WARP_SIZE * WARP_SIZE) {
        int blocks = 0;
        err = hipModuleOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, function, size, shared_of(size));
        if (blocks * size > best) {
            best = blocks * size;
            *block = size;
            *grid = blocks * device->info.properties.multiProcessorCount;
        }
    }
    return err;
}

/* A list with more than a buffer and its size keeps its next key, for which the launch is refused. */
void **rh_cuda_extra(void **extra)
{
    static _Thread_local void *list[6];
    size_t length = 0;
    if (!extra)
        return NULL;
    for (; length < 4 && extra[length] != CU_LAUNCH_PARAM_END; length += 2) {
        list[length] = extra[length];
        list[length + 1] = extra[length + 1];
    }
    list[length] = extra[length] == CU_LAUNCH_PARAM_END ? HIP_LAUNCH_PARAM_END : extra[length];
    return list;
}

/* A kernel that may start before its predecessor ends may also start after it, so that is one of the hints. */
static hipError_t read_attributes(const cudaLaunchAttribute *attributes, unsigned count, hipLaunchAttribute *kept)
{
    *kept = (hipLaunchAttribute){.id = hipLaunchAttributeCooperative};
    for (unsigned i = 0; i < count; i++) {
        if (!attributes || attributes[i].id > cudaLaunchAttributePreferredSharedMemoryCarveout)
            return rh_result(hipErrorInvalidValue);
        const cudaLaunchAttributeValue *value = &attributes[i].val;
        switch (attributes[i].id) {
        case cudaLaunchAttributeCooperative:
            kept->val.cooperative = value->cooperative;
            break;
        case cudaLaunchAttributeClusterDimension:
            if (value->clusterDim.x > 1 || value->clusterDim.y > 1 || value->clusterDim.z > 1)
                return rh_cuda_lacks("a cluster of several blocks");
            break;
        case cudaLaunchAttributeProgrammaticEvent:
        case cudaLaunchAttributeLaunchCompletionEvent:
            return rh_cuda_lacks("an event among a launch's attributes");
        case cudaLaunchAttributeDeviceUpdatableKernelNode:
            if (value->deviceUpdatableKernelNode.deviceUpdatable)
                return rh_cuda_lacks("cudaLaunchAttributeDeviceUpdatableKernelNode");
            break;
        default:
            break;
        }
    }
    return hipSuccess;
}

static hipStream_t stream_or(cudaStream_t stream, hipStream_t usual)
{
    return stream ? (hipStream_t)stream : usual;
}

hipError_t rh_cuda_launch(const cudaLaunchConfig_t *config, const void *kernel, void **args, hipStream_t usual)
{
    if (!config)
        return rh_result(hipErrorInvalidValue);
    hipLaunchAttribute kept;
    hipError_t err = read_attributes(config->attrs, config->numAttrs, &kept);
    hipLaunchConfig_t own = {
        config->gridDim, config->blockDim, config->dynamicSmemBytes, stream_or(config->stream, usual), &kept, 1};
    return err ? err : hipLaunchKernelExC(&own, kernel, args);
}

hipError_t rh_cuda_driver_launch(const CUlaunchConfig *config, hipFunction_t function, void **args, void **extra,
                                 hipStream_t usual)
{
    _Static_assert(sizeof(CUlaunchAttribute) == sizeof(cudaLaunchAttribute), "the layouts differ");
    if (!config)
        return rh_result(hipErrorInvalidValue);
    hipLaunchAttribute kept;
    hipError_t err = read_attributes((const cudaLaunchAttribute *)config->attrs, config->numAttrs, &kept);
    HIP_LAUNCH_CONFIG own = {config->gridDimX,
                             config->gridDimY,
                             config->gridDimZ,
                             config->blockDimX,
                             config->blockDimY,
                             config->blockDimZ,
                             config->sharedMemBytes,
                             stream_or(config->hStream, usual),
                             &kept,
                             1};
    return err ? err : hipDrvLaunchKernelEx(&own, function, args, rh_cuda_extra(extra));
}

/* Of the attributes that HIP has too, only the window has another layout. */
static const hipLaunchAttributeValue *read_value(hipLaunchAttributeID id, const cudaLaunchAttributeValue *from,
                                                 hipLaunchAttributeValue *to)
{
    if (!from)
        return NULL;
    const cudaAccessPolicyWindow *window = &from->accessPolicyWindow;
    memcpy(to->pad, from->pad, sizeof to->pad);
    if (id == hipLaunchAttributeAccessPolicyWindow)
        to->accessPolicyWindow =
            (hipAccessPolicyWindow){window->base_ptr, (hipAccessProperty)window->hitProp, window->hitRatio,
                                    (hipAccessProperty)window->missProp, window->num_bytes};
    return to;
}

static hipError_t write_value(hipError_t status, hipLaunchAttributeID id, const hipLaunchAttributeValue *from,
                              cudaLaunchAttributeValue *to)
{
    const hipAccessPolicyWindow *window = &from->accessPolicyWindow;
    cudaLaunchAttributeValue value;
    memcpy(value.pad, from->pad, sizeof value.pad);
    if (id == hipLaunchAttributeAccessPolicyWindow)
        value.accessPolicyWindow =
            (cudaAccessPolicyWindow){window->base_ptr, window->num_bytes, window->hitRatio,
                                     (cudaAccessProperty)window->hitProp, (cudaAccessProperty)window->missProp};
    return RH_DELIVER(status, to, value);
}

hipError_t rh_cuda_stream_attribute_get(hipStream_t stream, hipLaunchAttributeID id, cudaLaunchAttributeValue *value)
{
    hipLaunchAttributeValue own = {0};
    return write_value(hipStreamGetAttribute(stream, id, &own), id, &own, value);
}

hipError_t rh_cuda_stream_attribute_set(hipStream_t stream, hipLaunchAttributeID id,
                                        const cudaLaunchAttributeValue *value)
{
    hipLaunchAttributeValue own;
    return hipStreamSetAttribute(stream, id, read_value(id, value, &own));
}

hipError_t rh_cuda_node_attribute_get(hipGraphNode_t node, hipLaunchAttributeID id, cudaLaunchAttributeValue *value)
{
    hipLaunchAttributeValue own = {0};
    return write_value(hipGraphKernelNodeGetAttribute(node, id, &own), id, &own, value);
}

hipError_t rh_cuda_node_attribute_set(hipGraphNode_t node, hipLaunchAttributeID id,
                                      const cudaLaunchAttributeValue *value)
{
    hipLaunchAttributeValue own;
    return hipGraphKernelNodeSetAttribute(node, id, read_value(id, value, &own));
}
