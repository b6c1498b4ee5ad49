/* Learns what a GPU has, and describes it to the core. */
#include <stdio.h>
#include <string.h>

#include "backend/amd/amd.h"
#include "util/log.h"

enum {
    LEAST_PRIORITY = 1,
    GREATEST_PRIORITY = -1,
    USUAL_TICK_RATE = 100000000, /* Hz */
    MAX_HOPS = 8,
    GFX12_GRID_SIDE = 1 << 16, /* a workgroup's y and z share one register */
};

struct pools {
    rocr_pool coarse, fine, arguments, shared;
};

static rocr_status sort_pool(rocr_pool pool, void *context)
{
    struct pools *pools = context;
    uint32_t segment, flags = 0;
    bool allocates = false;
    rocr_status status = rh_rocr.amd_memory_pool_get_info(pool, ROCR_POOL_SEGMENT, &segment);
    if (!status && segment == ROCR_SEGMENT_GROUP)
        pools->shared = pool;
    if (status || segment != ROCR_SEGMENT_GLOBAL ||
        (status = rh_rocr.amd_memory_pool_get_info(pool, ROCR_POOL_FLAGS, &flags)) ||
        (status = rh_rocr.amd_memory_pool_get_info(pool, ROCR_POOL_ALLOCATES, &allocates)) || !allocates)
        return status;
    rocr_pool *place = flags & ROCR_POOL_FOR_ARGUMENTS ? &pools->arguments
                       : flags & ROCR_POOL_FINE        ? &pools->fine
                       : flags & ROCR_POOL_COARSE      ? &pools->coarse
                                                       : NULL;
    if (place && !*place)
        *place = pool;
    return ROCR_SUCCESS;
}

static bool has_host_atomics(const struct rh_amd_gpu *gpu)
{
    uint32_t hops = 0;
    struct rocr_link links[MAX_HOPS] = {0};
    if (rh_rocr.amd_agent_memory_pool_get_info(gpu->agent, gpu->host_pool, ROCR_LINK_HOPS, &hops) || hops > MAX_HOPS ||
        (hops && rh_rocr.amd_agent_memory_pool_get_info(gpu->agent, gpu->host_pool, ROCR_LINK_DETAILS, links)))
        return false;
    return !hops || (links->has_atomics_32 && links->has_atomics_64);
}

/* The host then reaches all of the GPU's memory, at the same addresses. */
static bool has_large_bar(const struct rh_amd_gpu *gpu)
{
    uint32_t access = ROCR_ACCESS_NEVER;
    rh_rocr.amd_agent_memory_pool_get_info(gpu->host, gpu->device_pool, ROCR_LINK_ACCESS, &access);
    return access != ROCR_ACCESS_NEVER;
}

static bool take_host(struct rh_amd_gpu *gpu, rocr_agent host)
{
    struct pools pools = {0};
    if (!host || rh_rocr.amd_agent_iterate_memory_pools(host, sort_pool, &pools) || !pools.arguments)
        return false;
    gpu->host = host;
    gpu->argument_pool = pools.arguments;
    gpu->host_pool = pools.fine ? pools.fine : pools.arguments;
    return true;
}

hipError_t rh_amd_find_pools(struct rh_amd_gpu *gpu, rocr_agent host)
{
    struct pools pools = {0};
    rocr_agent nearest = 0;
    rh_rocr.agent_get_info(gpu->agent, ROCR_AGENT_NEAREST_HOST, &nearest);
    hipError_t err = RH_HSA(amd_agent_iterate_memory_pools, gpu->agent, sort_pool, &pools);
    if (err)
        return err;
    if (!pools.coarse || !pools.shared || !(take_host(gpu, nearest) || take_host(gpu, host))) {
        rh_log_error("AMD's runtime lists no memory for the %s, or none for the host", gpu->chip->name);
        return hipErrorNoDevice;
    }
    gpu->device_pool = pools.coarse;
    gpu->coherent_pool = pools.fine;
    gpu->has_host_atomics = has_host_atomics(gpu);
    err = RH_HSA(amd_memory_pool_get_info, pools.coarse, ROCR_POOL_SIZE, &gpu->memory_size);
    return err ? err : RH_HSA(amd_memory_pool_get_info, pools.shared, ROCR_POOL_SIZE, &gpu->shared_size);
}

/* For what is only reported. It is 0 where ROCr cannot tell. */
static int number(const struct rh_amd_gpu *gpu, int attribute)
{
    uint32_t value = 0;
    rh_rocr.agent_get_info(gpu->agent, attribute, &value);
    return (int)value;
}

static void identify(const struct rh_amd_gpu *gpu, hipDeviceProp_t *properties)
{
    char product[64] = "", uuid[64] = "";
    rh_rocr.agent_get_info(gpu->agent, ROCR_AGENT_PRODUCT, product);
    snprintf(properties->name, sizeof properties->name, "%s%.*s", *product ? "" : "AMD ", (int)sizeof product,
             *product ? product : gpu->chip->name);
    rh_rocr.agent_get_info(gpu->agent, ROCR_AGENT_UUID, uuid);
    memcpy(properties->uuid.bytes, uuid + strlen("GPU-"), sizeof properties->uuid.bytes); /* its digits, as on ROCm */
    int address = number(gpu, ROCR_AGENT_PCI_ADDRESS);
    properties->pciDomainID = number(gpu, ROCR_AGENT_PCI_DOMAIN);
    properties->pciBusID = address >> 8 & 0xff;
    properties->pciDeviceID = address >> 3 & 0x1f;
    properties->asicRevision = number(gpu, ROCR_AGENT_REVISION);
    properties->major = gpu->chip->major;
    properties->minor = gpu->chip->minor;
}

static void describe_memory(const struct rh_amd_gpu *gpu, hipDeviceProp_t *properties)
{
    uint32_t caches[4] = {0};
    uint8_t traits[8] = {0};
    rh_rocr.agent_get_info(gpu->agent, ROCR_AGENT_CACHE_SIZES, caches);
    rh_rocr.agent_get_info(gpu->agent, ROCR_AGENT_MEMORY_PROPERTIES, traits);
    properties->totalGlobalMem = gpu->memory_size;
    properties->sharedMemPerBlock = properties->sharedMemPerBlockOptin = properties->sharedMemPerMultiprocessor =
        properties->maxSharedMemoryPerMultiProcessor = gpu->shared_size;
    properties->l2CacheSize = (int)caches[1];
    properties->integrated = !!(traits[0] & ROCR_MEMORY_IS_INTEGRATED);
    properties->memoryClockRate = 1000 * number(gpu, ROCR_AGENT_MEMORY_CLOCK);
    properties->memoryBusWidth = number(gpu, ROCR_AGENT_MEMORY_WIDTH);
    properties->asyncEngineCount = number(gpu, ROCR_AGENT_COPY_ENGINES);
    properties->hostNativeAtomicSupported = gpu->has_host_atomics;
    properties->isLargeBar = has_large_bar(gpu);
    properties->globalL1CacheSupported = properties->localL1CacheSupported = 1;
    properties->concurrentManagedAccess = properties->directManagedMemAccessFromHost = 1;
}

static void describe_processors(const struct rh_amd_gpu *gpu, uint32_t units, hipDeviceProp_t *properties)
{
    const struct rh_chip *chip = gpu->chip;
    properties->multiProcessorCount = (int)RH_MAX(units / rh_amd_units_per_processor(chip), 1);
    properties->clockRate = properties->clockInstructionRate = 1000 * number(gpu, ROCR_AGENT_CLOCK);
    properties->warpSize = (int)chip->warp_size;
    properties->maxBlocksPerMultiProcessor = (int)rh_amd_most_waves(chip);
    properties->maxThreadsPerMultiProcessor = (int)(rh_amd_most_waves(chip) * chip->warp_size);
    properties->regsPerBlock = properties->regsPerMultiprocessor = (int)rh_amd_registers(chip);
    if (chip->major >= 12)
        properties->maxGridSize[1] = properties->maxGridSize[2] = GFX12_GRID_SIDE;
    properties->streamPrioritiesSupported = properties->cooperativeLaunch = 1;
    properties->cooperativeMultiDeviceLaunch = properties->cooperativeMultiDeviceUnmatchedFunc =
        properties->cooperativeMultiDeviceUnmatchedGridDim = properties->cooperativeMultiDeviceUnmatchedBlockDim =
            properties->cooperativeMultiDeviceUnmatchedSharedMem = gpu->has_host_atomics;
}

hipError_t rh_amd_describe(struct rh_amd_gpu *gpu, struct rh_hardware_info *info)
{
    uint32_t units;
    uint64_t tick_rate = USUAL_TICK_RATE;
    hipError_t err = RH_HSA(agent_get_info, gpu->agent, ROCR_AGENT_COOPERATIVE_UNITS, &units);
    if (err || (err = RH_HSA(amd_memory_pool_get_info, gpu->device_pool, ROCR_POOL_GRANULE, &info->page_size)))
        return err;
    identify(gpu, &info->properties);
    describe_memory(gpu, &info->properties);
    describe_processors(gpu, units, &info->properties);
    rh_rocr.agent_get_info(gpu->agent, ROCR_AGENT_TICK_RATE, &tick_rate);
    info->target = (struct rh_target){.kind = RH_TARGET_AMD, .warp_size = gpu->chip->warp_size};
    snprintf(info->target.processor, sizeof info->target.processor, "%s", gpu->chip->name);
    info->identity = "";
    info->has_fine_grain = gpu->coherent_pool && gpu->has_host_atomics;
    info->wall_clock_rate = (int)(tick_rate / 1000);
    gpu->cycles_a_tick = (uint32_t)RH_MAX(
        (info->properties.clockRate + info->wall_clock_rate / 2) / RH_MAX(info->wall_clock_rate, 1), 1);
    info->least_priority = LEAST_PRIORITY;
    info->greatest_priority = GREATEST_PRIORITY;
    return hipSuccess;
}
