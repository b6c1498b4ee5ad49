/* Describes a GPU to the core, without making a context. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "backend/nvidia/nvidia.h"
#include "util/libdevice.h"
#include "util/macros.h"

enum {
    HIP_SHARED_SIZE = 64 << 10, /* what programs written for AMD's GPUs expect without asking */
    GLOBAL_TIMER_KHZ = 1000000,
    /* The driver brings a priority into its own range, which only a context can tell. */
    LEAST_PRIORITY = 0,
    GREATEST_PRIORITY = -2,
};

/* Each property that the driver knows, with its CUdevice_attribute. */
#define FIELD(attribute, name) {attribute, offsetof(hipDeviceProp_t, name), sizeof((hipDeviceProp_t *)0)->name}
static const struct {
    int attribute;
    size_t offset, size;
} fields[] = {
    FIELD(1, maxThreadsPerBlock),
    FIELD(11, memPitch),
    FIELD(12, regsPerBlock),
    FIELD(13, clockInstructionRate),
    FIELD(13, clockRate),
    FIELD(15, deviceOverlap),
    FIELD(16, multiProcessorCount),
    FIELD(17, kernelExecTimeoutEnabled),
    FIELD(18, integrated),
    FIELD(19, canMapHostMemory),
    FIELD(20, computeMode),
    FIELD(31, concurrentKernels),
    FIELD(32, ECCEnabled),
    FIELD(33, pciBusID),
    FIELD(34, pciDeviceID),
    FIELD(36, memoryClockRate),
    FIELD(37, memoryBusWidth),
    FIELD(38, l2CacheSize),
    FIELD(39, maxThreadsPerMultiProcessor),
    FIELD(40, asyncEngineCount),
    FIELD(41, unifiedAddressing),
    FIELD(50, pciDomainID),
    FIELD(75, major),
    FIELD(76, minor),
    FIELD(78, streamPrioritiesSupported),
    FIELD(79, globalL1CacheSupported),
    FIELD(80, localL1CacheSupported),
    FIELD(81, maxSharedMemoryPerMultiProcessor),
    FIELD(81, sharedMemPerMultiprocessor),
    FIELD(82, regsPerMultiprocessor),
    FIELD(83, managedMemory),
    FIELD(84, isMultiGpuBoard),
    FIELD(85, multiGpuBoardGroupID),
    FIELD(86, hostNativeAtomicSupported),
    FIELD(87, singleToDoublePrecisionPerfRatio),
    FIELD(88, pageableMemoryAccess),
    FIELD(89, concurrentManagedAccess),
    FIELD(90, computePreemptionSupported),
    FIELD(91, canUseHostPointerForRegisteredMem),
    FIELD(95, cooperativeLaunch),
    FIELD(97, sharedMemPerBlockOptin),
    FIELD(99, hostRegisterSupported),
    FIELD(100, pageableMemoryAccessUsesHostPageTables),
    FIELD(101, directManagedMemAccessFromHost),
    FIELD(106, maxBlocksPerMultiProcessor),
    FIELD(111, reservedSharedMemPerBlock),
    FIELD(113, hostRegisterReadOnlySupported),
};

static hipError_t read_properties(CUdevice device, hipDeviceProp_t *properties)
{
    for (size_t i = 0; i < RH_COUNT(fields); i++) {
        int value;
        hipError_t err = RH_CU(DeviceGetAttribute, &value, fields[i].attribute, device);
        if (err != hipSuccess)
            return err;
        size_t wide = (size_t)value;
        memcpy((char *)properties + fields[i].offset, fields[i].size == sizeof value ? (void *)&value : &wide,
               fields[i].size);
    }
    properties->sharedMemPerBlock = RH_MIN(properties->sharedMemPerBlockOptin, (size_t)HIP_SHARED_SIZE);
    hipError_t err = RH_CU(DeviceGetName, properties->name, sizeof properties->name, device);
    if (err == hipSuccess)
        err = RH_CU(DeviceGetUuid, (CUuuid *)&properties->uuid, device);
    return err == hipSuccess ? RH_CU(DeviceTotalMem, &properties->totalGlobalMem, device) : err;
}

/* The newest PTX that the driver of a CUDA release reads. */
static uint32_t ptx_version(int cuda)
{
    static const uint32_t of_twelve[] = {80, 81, 82, 83, 84, 85, 85, 86, 87, 88};
    return cuda >= 13000 ? 90 : of_twelve[RH_MIN((size_t)cuda % 1000 / 10, RH_COUNT(of_twelve) - 1)];
}

/* The strings are shared by the GPUs, and last as long as the process. */
static char *libdevice, identity[96];

static void identify(void)
{
    struct stat file = {0};
    libdevice = rh_find_libdevice();
    if (libdevice)
        stat(libdevice, &file);
    snprintf(identity, sizeof identity, "cuda %d, libdevice %lld %lld", rh_cuda.version, (long long)file.st_size,
             (long long)file.st_mtime);
}

hipError_t rh_gpu_describe(struct rh_gpu *gpu, struct rh_hardware_info *info)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, identify);
    const hipDeviceProp_t *properties = &info->properties;
    hipError_t err = read_properties(gpu->device, &info->properties);
    if (err != hipSuccess)
        return err;
    gpu->shared_limit = (int)properties->sharedMemPerBlockOptin;
    gpu->pins_read_only = properties->hostRegisterReadOnlySupported;
    gpu->resident_threads = (uint64_t)properties->multiProcessorCount * properties->maxThreadsPerMultiProcessor;
    info->target = (struct rh_target){
        .kind = RH_TARGET_NVIDIA,
        .sm = 10 * properties->major + properties->minor,
        .ptx_version = ptx_version(rh_cuda.version),
    };
    info->identity = identity;
    info->libdevice = libdevice;
    info->wall_clock_rate = GLOBAL_TIMER_KHZ;
    info->least_priority = LEAST_PRIORITY;
    info->greatest_priority = GREATEST_PRIORITY;
    info->page_size = rh_gpu_page_size(gpu);
    return hipSuccess;
}
