/* What devices say of themselves. */
#include <stdio.h>
#include <stdlib.h>

#include <hip/hip_deprecated.h>

#include "api/api.h"
#include "core/memory/array.h"
#include "util/macros.h"

#define FIELD_SIZE(field) sizeof(((hipDeviceProp_t *)0)->field)
#define ATTRIBUTE(name, field) {hipDeviceAttribute##name, offsetof(hipDeviceProp_t, field), FIELD_SIZE(field)}

static const struct {
    hipDeviceAttribute_t attribute;
    uint16_t offset, size;
} fields[] = {
    ATTRIBUTE(EccEnabled, ECCEnabled),
    ATTRIBUTE(AccessPolicyMaxWindowSize, accessPolicyMaxWindowSize),
    ATTRIBUTE(AsyncEngineCount, asyncEngineCount),
    ATTRIBUTE(CanMapHostMemory, canMapHostMemory),
    ATTRIBUTE(CanUseHostPointerForRegisteredMem, canUseHostPointerForRegisteredMem),
    ATTRIBUTE(ClockRate, clockRate),
    ATTRIBUTE(ComputeMode, computeMode),
    ATTRIBUTE(ComputePreemptionSupported, computePreemptionSupported),
    ATTRIBUTE(ConcurrentKernels, concurrentKernels),
    ATTRIBUTE(ConcurrentManagedAccess, concurrentManagedAccess),
    ATTRIBUTE(CooperativeLaunch, cooperativeLaunch),
    ATTRIBUTE(CooperativeMultiDeviceLaunch, cooperativeMultiDeviceLaunch),
    ATTRIBUTE(DeviceOverlap, deviceOverlap),
    ATTRIBUTE(DirectManagedMemAccessFromHost, directManagedMemAccessFromHost),
    ATTRIBUTE(GlobalL1CacheSupported, globalL1CacheSupported),
    ATTRIBUTE(HostNativeAtomicSupported, hostNativeAtomicSupported),
    ATTRIBUTE(Integrated, integrated),
    ATTRIBUTE(IsMultiGpuBoard, isMultiGpuBoard),
    ATTRIBUTE(KernelExecTimeout, kernelExecTimeoutEnabled),
    ATTRIBUTE(L2CacheSize, l2CacheSize),
    ATTRIBUTE(LocalL1CacheSupported, localL1CacheSupported),
    ATTRIBUTE(LuidDeviceNodeMask, luidDeviceNodeMask),
    ATTRIBUTE(ComputeCapabilityMajor, major),
    ATTRIBUTE(ComputeCapabilityMinor, minor),
    ATTRIBUTE(ManagedMemory, managedMemory),
    ATTRIBUTE(MaxBlocksPerMultiProcessor, maxBlocksPerMultiProcessor),
    ATTRIBUTE(MaxBlockDimX, maxThreadsDim[0]),
    ATTRIBUTE(MaxBlockDimY, maxThreadsDim[1]),
    ATTRIBUTE(MaxBlockDimZ, maxThreadsDim[2]),
    ATTRIBUTE(MaxGridDimX, maxGridSize[0]),
    ATTRIBUTE(MaxGridDimY, maxGridSize[1]),
    ATTRIBUTE(MaxGridDimZ, maxGridSize[2]),
    ATTRIBUTE(MaxSurface1D, maxSurface1D),
    ATTRIBUTE(MaxSurface1DLayered, maxSurface1DLayered[0]),
    ATTRIBUTE(MaxSurface2D, maxSurface2D[0]),
    ATTRIBUTE(MaxSurface2DLayered, maxSurface2DLayered[0]),
    ATTRIBUTE(MaxSurface3D, maxSurface3D[0]),
    ATTRIBUTE(MaxSurfaceCubemap, maxSurfaceCubemap),
    ATTRIBUTE(MaxSurfaceCubemapLayered, maxSurfaceCubemapLayered[0]),
    ATTRIBUTE(MaxTexture1DWidth, maxTexture1D),
    ATTRIBUTE(MaxTexture1DLayered, maxTexture1DLayered[0]),
    ATTRIBUTE(MaxTexture1DLinear, maxTexture1DLinear),
    ATTRIBUTE(MaxTexture1DMipmap, maxTexture1DMipmap),
    ATTRIBUTE(MaxTexture2DWidth, maxTexture2D[0]),
    ATTRIBUTE(MaxTexture2DHeight, maxTexture2D[1]),
    ATTRIBUTE(MaxTexture2DGather, maxTexture2DGather[0]),
    ATTRIBUTE(MaxTexture2DLayered, maxTexture2DLayered[0]),
    ATTRIBUTE(MaxTexture2DLinear, maxTexture2DLinear[0]),
    ATTRIBUTE(MaxTexture2DMipmap, maxTexture2DMipmap[0]),
    ATTRIBUTE(MaxTexture3DWidth, maxTexture3D[0]),
    ATTRIBUTE(MaxTexture3DHeight, maxTexture3D[1]),
    ATTRIBUTE(MaxTexture3DDepth, maxTexture3D[2]),
    ATTRIBUTE(MaxTexture3DAlt, maxTexture3DAlt[0]),
    ATTRIBUTE(MaxTextureCubemap, maxTextureCubemap),
    ATTRIBUTE(MaxTextureCubemapLayered, maxTextureCubemapLayered[0]),
    ATTRIBUTE(MaxThreadsDim, maxThreadsDim[0]),
    ATTRIBUTE(MaxThreadsPerBlock, maxThreadsPerBlock),
    ATTRIBUTE(MaxThreadsPerMultiProcessor, maxThreadsPerMultiProcessor),
    ATTRIBUTE(MaxPitch, memPitch),
    ATTRIBUTE(MemoryBusWidth, memoryBusWidth),
    ATTRIBUTE(MemoryClockRate, memoryClockRate),
    ATTRIBUTE(MultiGpuBoardGroupID, multiGpuBoardGroupID),
    ATTRIBUTE(MultiprocessorCount, multiProcessorCount),
    ATTRIBUTE(PageableMemoryAccess, pageableMemoryAccess),
    ATTRIBUTE(PageableMemoryAccessUsesHostPageTables, pageableMemoryAccessUsesHostPageTables),
    ATTRIBUTE(PciBusId, pciBusID),
    ATTRIBUTE(PciDeviceId, pciDeviceID),
    ATTRIBUTE(PciDomainId, pciDomainID),
    ATTRIBUTE(PersistingL2CacheMaxSize, persistingL2CacheMaxSize),
    ATTRIBUTE(MaxRegistersPerBlock, regsPerBlock),
    ATTRIBUTE(MaxRegistersPerMultiprocessor, regsPerMultiprocessor),
    ATTRIBUTE(ReservedSharedMemPerBlock, reservedSharedMemPerBlock),
    ATTRIBUTE(MaxSharedMemoryPerBlock, sharedMemPerBlock),
    ATTRIBUTE(SharedMemPerBlockOptin, sharedMemPerBlockOptin),
    ATTRIBUTE(SharedMemPerMultiprocessor, sharedMemPerMultiprocessor),
    ATTRIBUTE(SingleToDoublePrecisionPerfRatio, singleToDoublePrecisionPerfRatio),
    ATTRIBUTE(StreamPrioritiesSupported, streamPrioritiesSupported),
    ATTRIBUTE(SurfaceAlignment, surfaceAlignment),
    ATTRIBUTE(TccDriver, tccDriver),
    ATTRIBUTE(TextureAlignment, textureAlignment),
    ATTRIBUTE(TexturePitchAlignment, texturePitchAlignment),
    ATTRIBUTE(TotalConstantMemory, totalConstMem),
    ATTRIBUTE(TotalGlobalMem, totalGlobalMem),
    ATTRIBUTE(UnifiedAddressing, unifiedAddressing),
    ATTRIBUTE(WarpSize, warpSize),
    ATTRIBUTE(MemoryPoolsSupported, memoryPoolsSupported),
    ATTRIBUTE(HostRegisterSupported, hostRegisterSupported),
    ATTRIBUTE(MemoryPoolSupportedHandleTypes, memoryPoolSupportedHandleTypes),
    ATTRIBUTE(ClockInstructionRate, clockInstructionRate),
    ATTRIBUTE(MaxSharedMemoryPerMultiprocessor, maxSharedMemoryPerMultiProcessor),
    ATTRIBUTE(CooperativeMultiDeviceUnmatchedFunc, cooperativeMultiDeviceUnmatchedFunc),
    ATTRIBUTE(CooperativeMultiDeviceUnmatchedGridDim, cooperativeMultiDeviceUnmatchedGridDim),
    ATTRIBUTE(CooperativeMultiDeviceUnmatchedBlockDim, cooperativeMultiDeviceUnmatchedBlockDim),
    ATTRIBUTE(CooperativeMultiDeviceUnmatchedSharedMem, cooperativeMultiDeviceUnmatchedSharedMem),
    ATTRIBUTE(IsLargeBar, isLargeBar),
    ATTRIBUTE(AsicRevision, asicRevision),
    ATTRIBUTE(PhysicalMultiProcessorCount, multiProcessorCount),
};

static hipError_t read_attribute(const struct rh_device *device, hipDeviceAttribute_t attribute, int *value)
{
    for (size_t i = 0; i < RH_COUNT(fields); i++) {
        const void *field = (const char *)&device->info.properties + fields[i].offset;
        if (fields[i].attribute == attribute) {
            *value = fields[i].size == sizeof(int) ? *(const int *)field : (int)RH_MIN(*(const size_t *)field, INT_MAX);
            return hipSuccess;
        }
    }
    switch (attribute) {
    case hipDeviceAttributeWallClockRate:
        *value = device->info.wall_clock_rate;
        return hipSuccess;
    case hipDeviceAttributeVirtualMemoryManagementSupported:
        *value = device->backend->virtual_memory != NULL;
        return hipSuccess;
    case hipDeviceAttributeFineGrainSupport:
        *value = device->info.has_fine_grain;
        return hipSuccess;
    case hipDeviceAttributeCanUseStreamWaitValue:
    case hipDeviceAttributeImageSupport:
    case hipDeviceAttributeNumberOfXccs:
        *value = 1;
        return hipSuccess;
    case hipDeviceAttributeHdpMemFlushCntl:
    case hipDeviceAttributeHdpRegFlushCntl:
    case hipDeviceAttributeLuid:
    case hipDeviceAttributeHostNumaId:
    case hipDeviceAttributePciChipId:
        *value = 0;
        return hipSuccess;
    case hipDeviceAttributeMaxAvailableVgprsPerThread:
        return hipErrorNotSupported;
    default:
        return hipErrorInvalidValue;
    }
}

/* For an answer that may depend on the chip. */
static hipError_t get_settled(int ordinal, struct rh_device **device)
{
    hipError_t err = rh_device_get(ordinal, device);
    return err ? err : rh_devices_settle(NULL, NULL);
}

hipError_t hipDeviceGetAttribute(int *value, hipDeviceAttribute_t attribute, int ordinal)
{
    struct rh_device *device;
    hipError_t err = value ? get_settled(ordinal, &device) : hipErrorInvalidValue;
    return rh_result(err ? err : read_attribute(device, attribute, value));
}

hipError_t hipGetDeviceProperties(hipDeviceProp_t *properties, int ordinal)
{
    struct rh_device *device;
    return RH_DELIVER(get_settled(ordinal, &device), properties, device->info.properties);
}

/* The device that has the most of what is asked for; a field of 0 asks for nothing. */
static int merit(const hipDeviceProp_t *has, const hipDeviceProp_t *wanted)
{
    return (has->major * 100 + has->minor >= wanted->major * 100 + wanted->minor) +
           (has->multiProcessorCount >= wanted->multiProcessorCount) + (has->totalGlobalMem >= wanted->totalGlobalMem) +
           (has->sharedMemPerBlock >= wanted->sharedMemPerBlock) + (has->l2CacheSize >= wanted->l2CacheSize) +
           (has->maxThreadsPerBlock >= wanted->maxThreadsPerBlock) + (has->clockRate >= wanted->clockRate) +
           (has->warpSize == wanted->warpSize) + !strncmp(has->name, wanted->name, sizeof has->name);
}

hipError_t hipChooseDevice(int *ordinal, const hipDeviceProp_t *wanted)
{
    int best = 0;
    hipError_t err = wanted ? rh_devices_settle(NULL, NULL) : hipErrorInvalidValue;
    for (int i = 1; !err && i < rh_device_count(); i++)
        if (merit(&rh_device_at(i)->info.properties, wanted) > merit(&rh_device_at(best)->info.properties, wanted))
            best = i;
    return RH_DELIVER(err, ordinal, best);
}

#define SHARED(field) {offsetof(hipDeviceProp_tR0000, field), offsetof(hipDeviceProp_t, field), FIELD_SIZE(field)}

static const struct {
    uint16_t old_offset, offset, size;
} old_fields[] = {
    SHARED(name),
    SHARED(totalGlobalMem),
    SHARED(sharedMemPerBlock),
    SHARED(regsPerBlock),
    SHARED(warpSize),
    SHARED(maxThreadsPerBlock),
    SHARED(maxThreadsDim),
    SHARED(maxGridSize),
    SHARED(clockRate),
    SHARED(memoryClockRate),
    SHARED(memoryBusWidth),
    SHARED(totalConstMem),
    SHARED(major),
    SHARED(minor),
    SHARED(multiProcessorCount),
    SHARED(l2CacheSize),
    SHARED(maxThreadsPerMultiProcessor),
    SHARED(computeMode),
    SHARED(clockInstructionRate),
    SHARED(arch),
    SHARED(concurrentKernels),
    SHARED(pciDomainID),
    SHARED(pciBusID),
    SHARED(pciDeviceID),
    SHARED(maxSharedMemoryPerMultiProcessor),
    SHARED(isMultiGpuBoard),
    SHARED(canMapHostMemory),
    SHARED(gcnArch),
    SHARED(gcnArchName),
    SHARED(integrated),
    SHARED(cooperativeLaunch),
    SHARED(cooperativeMultiDeviceLaunch),
    SHARED(maxTexture1DLinear),
    SHARED(maxTexture1D),
    SHARED(maxTexture2D),
    SHARED(maxTexture3D),
    SHARED(hdpMemFlushCntl),
    SHARED(hdpRegFlushCntl),
    SHARED(memPitch),
    SHARED(textureAlignment),
    SHARED(texturePitchAlignment),
    SHARED(kernelExecTimeoutEnabled),
    SHARED(ECCEnabled),
    SHARED(tccDriver),
    SHARED(cooperativeMultiDeviceUnmatchedFunc),
    SHARED(cooperativeMultiDeviceUnmatchedGridDim),
    SHARED(cooperativeMultiDeviceUnmatchedBlockDim),
    SHARED(cooperativeMultiDeviceUnmatchedSharedMem),
    SHARED(isLargeBar),
    SHARED(asicRevision),
    SHARED(managedMemory),
    SHARED(directManagedMemAccessFromHost),
    SHARED(concurrentManagedAccess),
    SHARED(pageableMemoryAccess),
    SHARED(pageableMemoryAccessUsesHostPageTables),
};

hipError_t hipGetDevicePropertiesR0000(hipDeviceProp_tR0000 *properties, int ordinal)
{
    struct rh_device *device;
    hipError_t err = properties ? get_settled(ordinal, &device) : hipErrorInvalidValue;
    if (err)
        return rh_result(err);
    memset(properties, 0, sizeof *properties);
    for (size_t i = 0; i < RH_COUNT(old_fields); i++)
        memcpy((char *)properties + old_fields[i].old_offset, (char *)&device->info.properties + old_fields[i].offset,
               old_fields[i].size);
    return rh_result(hipSuccess);
}

hipError_t hipChooseDeviceR0000(int *ordinal, const hipDeviceProp_tR0000 *wanted)
{
    hipDeviceProp_t converted = {0};
    for (size_t i = 0; wanted && i < RH_COUNT(old_fields); i++)
        memcpy((char *)&converted + old_fields[i].offset, (const char *)wanted + old_fields[i].old_offset,
               old_fields[i].size);
    return hipChooseDevice(ordinal, wanted ? &converted : NULL);
}

hipError_t hipDeviceComputeCapability(int *major, int *minor, hipDevice_t ordinal)
{
    struct rh_device *device;
    hipError_t err = major && minor ? get_settled(ordinal, &device) : hipErrorInvalidValue;
    if (!err) {
        *major = device->info.properties.major;
        *minor = device->info.properties.minor;
    }
    return rh_result(err);
}

hipError_t hipDeviceGetName(char *name, int size, hipDevice_t ordinal)
{
    struct rh_device *device;
    hipError_t err = name && size > 0 ? rh_device_get(ordinal, &device) : hipErrorInvalidValue;
    if (!err)
        snprintf(name, (size_t)size, "%s", device->info.properties.name);
    return rh_result(err);
}

hipError_t hipDeviceGetUuid(hipUUID *uuid, hipDevice_t ordinal)
{
    struct rh_device *device;
    return RH_DELIVER(rh_device_get(ordinal, &device), uuid, device->info.properties.uuid);
}

hipError_t hipDeviceTotalMem(size_t *bytes, hipDevice_t ordinal)
{
    struct rh_device *device;
    return RH_DELIVER(rh_device_get(ordinal, &device), bytes, device->info.properties.totalGlobalMem);
}

hipError_t hipDeviceGetPCIBusId(char *busId, int size, int ordinal)
{
    struct rh_device *device;
    hipError_t err = rh_device_get(ordinal, &device);
    if (err || !busId || size <= 0)
        return rh_result(err ? err : hipErrorInvalidValue);
    const hipDeviceProp_t *properties = &device->info.properties;
    int length = snprintf(busId, (size_t)size, "%04x:%02x:%02x.0", properties->pciDomainID, properties->pciBusID,
                          properties->pciDeviceID);
    return rh_result(length < size ? hipSuccess : hipErrorInvalidValue);
}

/* Reads domain:bus:device, whose domain may be left out. */
static bool read_bus_id(const char *text, long numbers[3])
{
    int count = 0;
    char *end;
    do {
        numbers[0] = numbers[1];
        numbers[1] = numbers[2];
        numbers[2] = strtol(text, &end, 16);
        if (end == text)
            return false;
        text = end + 1;
    } while (++count < 3 && *end == ':');
    return count >= 2 && (!*end || *end == '.');
}

hipError_t hipDeviceGetByPCIBusId(int *ordinal, const char *busId)
{
    long numbers[3] = {0};
    hipError_t err = busId && read_bus_id(busId, numbers) ? rh_runtime_start() : hipErrorInvalidValue;
    for (int i = 0; !err && i < rh_device_count(); i++) {
        const hipDeviceProp_t *own = &rh_device_at(i)->info.properties;
        if (numbers[0] == own->pciDomainID && numbers[1] == own->pciBusID && numbers[2] == own->pciDeviceID)
            return RH_DELIVER(hipSuccess, ordinal, i);
    }
    return rh_result(err ? err : hipErrorInvalidValue);
}

hipError_t hipDeviceGetTexture1DLinearMaxWidth(size_t *width, const hipChannelFormatDesc *format, int ordinal)
{
    struct rh_device *device;
    hipError_t err = format && rh_format_channels(format) ? rh_device_get(ordinal, &device) : hipErrorInvalidValue;
    return RH_DELIVER(err, width, (size_t)device->info.properties.maxTexture1DLinear);
}
