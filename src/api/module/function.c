/* What kernels need, and how many of their blocks a device holds. The figures are the general kernel's. */
#include "api/api.h"
#include "core/base/handle.h"
#include "core/module/registry.h"
#include "core/module/variant.h"
#include "util/macros.h"

hipError_t rh_function_get(hipFunction_t handle, struct rh_function **function)
{
    return (*function = rh_handle_get(RH_HANDLE_FUNCTION, handle)) ? hipSuccess : hipErrorInvalidHandle;
}

hipError_t rh_function_find(const void *kernel, struct rh_function **function)
{
    return (*function = rh_handle_get(RH_HANDLE_FUNCTION, kernel)) ? hipSuccess
                                                                   : rh_registry_function(kernel, function);
}

hipError_t hipGetFuncBySymbol(hipFunction_t *function, const void *kernel)
{
    struct rh_function *found;
    hipError_t err = function ? rh_function_find(kernel, &found) : hipErrorInvalidValue;
    return rh_result(err ? err : rh_function_handle(found, function));
}

const char *hipKernelNameRef(const hipFunction_t function)
{
    return hipKernelNameRefByPtr(function, NULL);
}

const char *hipKernelNameRefByPtr(const void *kernel, hipStream_t stream)
{
    (void)stream;
    struct rh_function *function;
    return rh_function_find(kernel, &function) ? NULL : function->kernel->name;
}

/* A kernel as compiled for the current device. */
struct compiled {
    struct rh_function *function;
    struct rh_device *device;
    const struct rh_variant *variant;
};

static hipError_t compile(const void *kernel, struct compiled *compiled)
{
    hipError_t err = rh_function_find(kernel, &compiled->function);
    if (err || (err = rh_device_current(&compiled->device)))
        return err;
    return rh_variant_for_query(compiled->function, compiled->device, &compiled->variant);
}

/* The module functions take only handles. */
static hipError_t check_handle(hipFunction_t handle)
{
    struct rh_function *function;
    return rh_result(rh_function_get(handle, &function));
}

static int max_threads(const struct compiled *compiled)
{
    return RH_MIN((int)compiled->function->kernel->max_threads, compiled->variant->info.max_threads);
}

static size_t room_beside_static(const struct compiled *compiled, size_t limit)
{
    return limit - RH_MIN(limit, rh_variant_shared(compiled->variant));
}

static hipFuncAttributes describe(const struct compiled *compiled)
{
    const struct rh_code_object *object = &compiled->function->module->object;
    const struct rh_variant *variant = compiled->variant;
    size_t constants = 0;
    for (size_t i = 0; i < object->global_count; i++)
        constants += object->globals[i].kind == RH_GLOBAL_CONSTANT ? object->globals[i].size : 0;
    int dynamic = compiled->function->max_dynamic_shared;
    if (dynamic < 0)
        dynamic = (int)room_beside_static(compiled, compiled->device->info.properties.sharedMemPerBlock);
    return (hipFuncAttributes){.binaryVersion = variant->info.binary_version,
                               .constSizeBytes = constants,
                               .localSizeBytes = variant->info.private_size,
                               .maxDynamicSharedSizeBytes = dynamic,
                               .maxThreadsPerBlock = max_threads(compiled),
                               .numRegs = variant->info.registers,
                               .preferredShmemCarveout = compiled->function->carveout,
                               .ptxVersion = variant->info.ptx_version,
                               .sharedSizeBytes = rh_variant_shared(variant)};
}

hipError_t hipFuncGetAttributes(hipFuncAttributes *attributes, const void *kernel)
{
    struct compiled compiled;
    return RH_DELIVER(compile(kernel, &compiled), attributes, describe(&compiled));
}

hipError_t hipFuncGetAttribute(int *value, hipFunction_attribute attribute, hipFunction_t function)
{
    if (!value || (unsigned)attribute >= HIP_FUNC_ATTRIBUTE_MAX)
        return rh_result(hipErrorInvalidValue);
    hipFuncAttributes all;
    hipError_t err = check_handle(function);
    if (err || (err = hipFuncGetAttributes(&all, function)))
        return err;
    int values[] = {all.maxThreadsPerBlock,
                    (int)all.sharedSizeBytes,
                    (int)all.constSizeBytes,
                    (int)all.localSizeBytes,
                    all.numRegs,
                    all.ptxVersion,
                    all.binaryVersion,
                    all.cacheModeCA,
                    all.maxDynamicSharedSizeBytes,
                    all.preferredShmemCarveout};
    *value = values[attribute];
    return hipSuccess;
}

/* As on AMD's platform, a launch may have all the shared memory without asking. */
hipError_t hipFuncSetAttribute(const void *kernel, hipFuncAttribute attribute, int value)
{
    struct compiled compiled;
    hipError_t err = compile(kernel, &compiled);
    if (err)
        return rh_result(err);
    if (attribute == hipFuncAttributeMaxDynamicSharedMemorySize && value >= 0 &&
        (size_t)value <= room_beside_static(&compiled, rh_launch_shared_limit(compiled.device)))
        compiled.function->max_dynamic_shared = value;
    else if (attribute == hipFuncAttributePreferredSharedMemoryCarveout && value >= -1 && value <= 100)
        compiled.function->carveout = value;
    else
        err = hipErrorInvalidValue;
    return rh_result(err);
}

/* These two state preferences, which no device follows. */
hipError_t hipFuncSetCacheConfig(const void *kernel, hipFuncCache_t config)
{
    struct rh_function *function;
    return rh_result((unsigned)config > hipFuncCachePreferEqual ? hipErrorInvalidValue
                                                                : rh_function_find(kernel, &function));
}

hipError_t hipFuncSetSharedMemConfig(const void *kernel, hipSharedMemConfig config)
{
    struct rh_function *function;
    return rh_result((unsigned)config > hipSharedMemBankSizeEightByte ? hipErrorInvalidValue
                                                                      : rh_function_find(kernel, &function));
}

static hipError_t count_resident(const struct compiled *compiled, int threads, size_t shared, int *blocks)
{
    const struct rh_device *device = compiled->device;
    *blocks = 0;
    if (threads > max_threads(compiled) || shared > room_beside_static(compiled, rh_launch_shared_limit(device)))
        return hipSuccess;
    return device->backend->occupancy(device->hardware, compiled->variant->program, threads, shared, blocks);
}

hipError_t hipOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *blocks, const void *kernel, int blockSize,
                                                                 size_t sharedBytes, unsigned int flags)
{
    struct compiled compiled;
    hipError_t err =
        blocks && flags <= hipOccupancyDisableCachingOverride ? compile(kernel, &compiled) : hipErrorInvalidValue;
    if (!err)
        err = blockSize > 0 ? count_resident(&compiled, blockSize, sharedBytes, blocks) : hipErrorInvalidValue;
    return rh_result(err);
}

hipError_t hipOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, const void *kernel, int blockSize,
                                                        size_t sharedBytes)
{
    return hipOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, kernel, blockSize, sharedBytes,
                                                                 hipOccupancyDefault);
}

hipError_t hipModuleOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *blocks, hipFunction_t function,
                                                                       int blockSize, size_t sharedBytes,
                                                                       unsigned int flags)
{
    hipError_t err = check_handle(function);
    return err ? err
               : hipOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, function, blockSize, sharedBytes, flags);
}

hipError_t hipModuleOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, hipFunction_t function, int blockSize,
                                                              size_t sharedBytes)
{
    return hipModuleOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, function, blockSize, sharedBytes,
                                                                       hipOccupancyDefault);
}

/* Tries the largest block, then every whole number of warps below it, and keeps the one with most threads resident. */
hipError_t hipOccupancyMaxPotentialBlockSize(int *gridSize, int *blockSize, const void *kernel, size_t sharedBytes,
                                             int blockSizeLimit)
{
    struct compiled compiled;
    hipError_t err = gridSize && blockSize && blockSizeLimit >= 0 ? compile(kernel, &compiled) : hipErrorInvalidValue;
    if (err)
        return rh_result(err);
    const hipDeviceProp_t *properties = &compiled.device->info.properties;
    int size = blockSizeLimit ? RH_MIN(blockSizeLimit, max_threads(&compiled)) : max_threads(&compiled);
    *gridSize = *blockSize = 0;
    for (int best = 0, blocks; size > 0 && !err; size = (size - 1) / properties->warpSize * properties->warpSize) {
        if (!(err = count_resident(&compiled, size, sharedBytes, &blocks)) && blocks * size > best) {
            best = blocks * size;
            *blockSize = size;
            *gridSize = blocks * properties->multiProcessorCount;
        }
    }
    return rh_result(err);
}

hipError_t hipModuleOccupancyMaxPotentialBlockSizeWithFlags(int *gridSize, int *blockSize, hipFunction_t function,
                                                            size_t sharedBytes, int blockSizeLimit, unsigned int flags)
{
    hipError_t err =
        flags > hipOccupancyDisableCachingOverride ? rh_result(hipErrorInvalidValue) : check_handle(function);
    return err ? err : hipOccupancyMaxPotentialBlockSize(gridSize, blockSize, function, sharedBytes, blockSizeLimit);
}

hipError_t hipModuleOccupancyMaxPotentialBlockSize(int *gridSize, int *blockSize, hipFunction_t function,
                                                   size_t sharedBytes, int blockSizeLimit)
{
    return hipModuleOccupancyMaxPotentialBlockSizeWithFlags(gridSize, blockSize, function, sharedBytes, blockSizeLimit,
                                                            hipOccupancyDefault);
}

hipError_t hipOccupancyAvailableDynamicSMemPerBlock(size_t *sharedBytes, const void *kernel, int blocks, int blockSize)
{
    struct compiled compiled;
    hipError_t err = sharedBytes && blocks > 0 && blockSize > 0 ? compile(kernel, &compiled) : hipErrorInvalidValue;
    if (err)
        return rh_result(err);
    size_t fits = 0, too_much = rh_launch_shared_limit(compiled.device) + 1;
    while (!err && too_much - fits > 1) {
        size_t middle = (fits + too_much) / 2;
        int resident;
        err = count_resident(&compiled, blockSize, middle, &resident);
        *(resident >= blocks ? &fits : &too_much) = middle;
    }
    return RH_DELIVER(err, sharedBytes, fits);
}
