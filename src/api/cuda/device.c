/* What devices say of themselves to a CUDA program. */
#include "api/cuda/adapters.h"
#include "core/device/chip.h"
#include "core/graph/work.h"
#include "format/cuda.h"

_Static_assert(CUDA_VERSION == RH_CUDA_MAJOR * 1000 + RH_CUDA_MINOR * 10 && CUDART_VERSION == CUDA_VERSION,
               "the headers are of another CUDA");

/* HIP's properties begin with CUDA's. */
#define SHARED_SIZE offsetof(cudaDeviceProp, reserved)
_Static_assert(SHARED_SIZE == offsetof(hipDeviceProp_t, reserved), "the layouts differ");

/* What every GPU of NVIDIA's says, and programs size their work by. A launch may have what the device has. */
enum { WARP_SIZE = 32, USUAL_SHARED = 48 << 10, CONSTANT_SIZE = 64 << 10, BLOCK_DEPTH = 64, GRID_HEIGHT = 65535 };

void rh_read_cudaDeviceProp(const cudaDeviceProp *from, hipDeviceProp_t *to)
{
    memcpy(to, from, SHARED_SIZE);
}

unsigned rh_cuda_architecture(void)
{
    const struct rh_chip_choice *choice = rh_chip_if_settled();
    return choice && choice->architecture ? choice->architecture : RH_CUDA_USUAL_ARCHITECTURE;
}

void rh_write_cudaDeviceProp(const hipDeviceProp_t *from, cudaDeviceProp *to)
{
    memset(to, 0, sizeof *to);
    memcpy(to, from, SHARED_SIZE);
    to->major = (int)rh_cuda_architecture() / 10;
    to->minor = (int)rh_cuda_architecture() % 10;
    to->warpSize = WARP_SIZE;
    to->sharedMemPerBlock = RH_MIN(to->sharedMemPerBlock, (size_t)USUAL_SHARED);
    to->totalConstMem = CONSTANT_SIZE;
    to->maxThreadsDim[2] = RH_MIN(to->maxThreadsDim[2], BLOCK_DEPTH);
    to->maxGridSize[1] = RH_MIN(to->maxGridSize[1], GRID_HEIGHT);
    to->maxGridSize[2] = RH_MIN(to->maxGridSize[2], GRID_HEIGHT);
    to->accessPolicyMaxWindowSize = rh_window_limit();
    to->persistingL2CacheMaxSize = to->accessPolicyMaxWindowSize ? to->l2CacheSize : 0;
}

#define ATTRIBUTE(name, field)                                                                                         \
    [cudaDevAttr##name] = {offsetof(cudaDeviceProp, field), sizeof((cudaDeviceProp *)0)->field}

/* The attributes that are not here are of features that no device has. */
static const struct {
    uint16_t offset, size;
} fields[CU_DEVICE_ATTRIBUTE_MAX] = {
    ATTRIBUTE(MaxThreadsPerBlock, maxThreadsPerBlock),
    ATTRIBUTE(MaxBlockDimX, maxThreadsDim[0]),
    ATTRIBUTE(MaxBlockDimY, maxThreadsDim[1]),
    ATTRIBUTE(MaxBlockDimZ, maxThreadsDim[2]),
    ATTRIBUTE(MaxGridDimX, maxGridSize[0]),
    ATTRIBUTE(MaxGridDimY, maxGridSize[1]),
    ATTRIBUTE(MaxGridDimZ, maxGridSize[2]),
    ATTRIBUTE(MaxSharedMemoryPerBlock, sharedMemPerBlock),
    ATTRIBUTE(TotalConstantMemory, totalConstMem),
    ATTRIBUTE(WarpSize, warpSize),
    ATTRIBUTE(MaxPitch, memPitch),
    ATTRIBUTE(MaxRegistersPerBlock, regsPerBlock),
    ATTRIBUTE(ClockRate, clockRate),
    ATTRIBUTE(TextureAlignment, textureAlignment),
    ATTRIBUTE(GpuOverlap, deviceOverlap),
    ATTRIBUTE(MultiProcessorCount, multiProcessorCount),
    ATTRIBUTE(KernelExecTimeout, kernelExecTimeoutEnabled),
    ATTRIBUTE(Integrated, integrated),
    ATTRIBUTE(CanMapHostMemory, canMapHostMemory),
    ATTRIBUTE(ComputeMode, computeMode),
    ATTRIBUTE(MaxTexture1DWidth, maxTexture1D),
    ATTRIBUTE(MaxTexture2DWidth, maxTexture2D[0]),
    ATTRIBUTE(MaxTexture2DHeight, maxTexture2D[1]),
    ATTRIBUTE(MaxTexture3DWidth, maxTexture3D[0]),
    ATTRIBUTE(MaxTexture3DHeight, maxTexture3D[1]),
    ATTRIBUTE(MaxTexture3DDepth, maxTexture3D[2]),
    ATTRIBUTE(MaxTexture2DLayeredWidth, maxTexture2DLayered[0]),
    ATTRIBUTE(MaxTexture2DLayeredHeight, maxTexture2DLayered[1]),
    ATTRIBUTE(MaxTexture2DLayeredLayers, maxTexture2DLayered[2]),
    ATTRIBUTE(SurfaceAlignment, surfaceAlignment),
    ATTRIBUTE(ConcurrentKernels, concurrentKernels),
    ATTRIBUTE(EccEnabled, ECCEnabled),
    ATTRIBUTE(PciBusId, pciBusID),
    ATTRIBUTE(PciDeviceId, pciDeviceID),
    ATTRIBUTE(TccDriver, tccDriver),
    ATTRIBUTE(MemoryClockRate, memoryClockRate),
    ATTRIBUTE(GlobalMemoryBusWidth, memoryBusWidth),
    ATTRIBUTE(L2CacheSize, l2CacheSize),
    ATTRIBUTE(MaxThreadsPerMultiProcessor, maxThreadsPerMultiProcessor),
    ATTRIBUTE(AsyncEngineCount, asyncEngineCount),
    ATTRIBUTE(UnifiedAddressing, unifiedAddressing),
    ATTRIBUTE(MaxTexture1DLayeredWidth, maxTexture1DLayered[0]),
    ATTRIBUTE(MaxTexture1DLayeredLayers, maxTexture1DLayered[1]),
    ATTRIBUTE(MaxTexture2DGatherWidth, maxTexture2DGather[0]),
    ATTRIBUTE(MaxTexture2DGatherHeight, maxTexture2DGather[1]),
    ATTRIBUTE(MaxTexture3DWidthAlt, maxTexture3DAlt[0]),
    ATTRIBUTE(MaxTexture3DHeightAlt, maxTexture3DAlt[1]),
    ATTRIBUTE(MaxTexture3DDepthAlt, maxTexture3DAlt[2]),
    ATTRIBUTE(PciDomainId, pciDomainID),
    ATTRIBUTE(TexturePitchAlignment, texturePitchAlignment),
    ATTRIBUTE(MaxTextureCubemapWidth, maxTextureCubemap),
    ATTRIBUTE(MaxTextureCubemapLayeredWidth, maxTextureCubemapLayered[0]),
    ATTRIBUTE(MaxTextureCubemapLayeredLayers, maxTextureCubemapLayered[1]),
    ATTRIBUTE(MaxSurface1DWidth, maxSurface1D),
    ATTRIBUTE(MaxSurface2DWidth, maxSurface2D[0]),
    ATTRIBUTE(MaxSurface2DHeight, maxSurface2D[1]),
    ATTRIBUTE(MaxSurface3DWidth, maxSurface3D[0]),
    ATTRIBUTE(MaxSurface3DHeight, maxSurface3D[1]),
    ATTRIBUTE(MaxSurface3DDepth, maxSurface3D[2]),
    ATTRIBUTE(MaxSurface1DLayeredWidth, maxSurface1DLayered[0]),
    ATTRIBUTE(MaxSurface1DLayeredLayers, maxSurface1DLayered[1]),
    ATTRIBUTE(MaxSurface2DLayeredWidth, maxSurface2DLayered[0]),
    ATTRIBUTE(MaxSurface2DLayeredHeight, maxSurface2DLayered[1]),
    ATTRIBUTE(MaxSurface2DLayeredLayers, maxSurface2DLayered[2]),
    ATTRIBUTE(MaxSurfaceCubemapWidth, maxSurfaceCubemap),
    ATTRIBUTE(MaxSurfaceCubemapLayeredWidth, maxSurfaceCubemapLayered[0]),
    ATTRIBUTE(MaxSurfaceCubemapLayeredLayers, maxSurfaceCubemapLayered[1]),
    ATTRIBUTE(MaxTexture1DLinearWidth, maxTexture1DLinear),
    ATTRIBUTE(MaxTexture2DLinearWidth, maxTexture2DLinear[0]),
    ATTRIBUTE(MaxTexture2DLinearHeight, maxTexture2DLinear[1]),
    ATTRIBUTE(MaxTexture2DLinearPitch, maxTexture2DLinear[2]),
    ATTRIBUTE(MaxTexture2DMipmappedWidth, maxTexture2DMipmap[0]),
    ATTRIBUTE(MaxTexture2DMipmappedHeight, maxTexture2DMipmap[1]),
    ATTRIBUTE(ComputeCapabilityMajor, major),
    ATTRIBUTE(ComputeCapabilityMinor, minor),
    ATTRIBUTE(MaxTexture1DMipmappedWidth, maxTexture1DMipmap),
    ATTRIBUTE(StreamPrioritiesSupported, streamPrioritiesSupported),
    ATTRIBUTE(GlobalL1CacheSupported, globalL1CacheSupported),
    ATTRIBUTE(LocalL1CacheSupported, localL1CacheSupported),
    ATTRIBUTE(MaxSharedMemoryPerMultiprocessor, sharedMemPerMultiprocessor),
    ATTRIBUTE(MaxRegistersPerMultiprocessor, regsPerMultiprocessor),
    ATTRIBUTE(ManagedMemory, managedMemory),
    ATTRIBUTE(IsMultiGpuBoard, isMultiGpuBoard),
    ATTRIBUTE(MultiGpuBoardGroupID, multiGpuBoardGroupID),
    ATTRIBUTE(HostNativeAtomicSupported, hostNativeAtomicSupported),
    ATTRIBUTE(SingleToDoublePrecisionPerfRatio, singleToDoublePrecisionPerfRatio),
    ATTRIBUTE(PageableMemoryAccess, pageableMemoryAccess),
    ATTRIBUTE(ConcurrentManagedAccess, concurrentManagedAccess),
    ATTRIBUTE(ComputePreemptionSupported, computePreemptionSupported),
    ATTRIBUTE(CanUseHostPointerForRegisteredMem, canUseHostPointerForRegisteredMem),
    ATTRIBUTE(CooperativeLaunch, cooperativeLaunch),
    ATTRIBUTE(CooperativeMultiDeviceLaunch, cooperativeMultiDeviceLaunch),
    ATTRIBUTE(MaxSharedMemoryPerBlockOptin, sharedMemPerBlockOptin),
    ATTRIBUTE(HostRegisterSupported, hostRegisterSupported),
    ATTRIBUTE(PageableMemoryAccessUsesHostPageTables, pageableMemoryAccessUsesHostPageTables),
    ATTRIBUTE(DirectManagedMemAccessFromHost, directManagedMemAccessFromHost),
    ATTRIBUTE(MaxBlocksPerMultiprocessor, maxBlocksPerMultiProcessor),
    ATTRIBUTE(MaxPersistingL2CacheSize, persistingL2CacheMaxSize),
    ATTRIBUTE(MaxAccessPolicyWindowSize, accessPolicyMaxWindowSize),
    ATTRIBUTE(ReservedSharedMemoryPerBlock, reservedSharedMemPerBlock),
    ATTRIBUTE(SparseCudaArraySupported, sparseCudaArraySupported),
    ATTRIBUTE(HostRegisterReadOnlySupported, hostRegisterReadOnlySupported),
    ATTRIBUTE(TimelineSemaphoreInteropSupported, timelineSemaphoreInteropSupported),
    ATTRIBUTE(MemoryPoolsSupported, memoryPoolsSupported),
    ATTRIBUTE(GPUDirectRDMASupported, gpuDirectRDMASupported),
    ATTRIBUTE(GPUDirectRDMAFlushWritesOptions, gpuDirectRDMAFlushWritesOptions),
    ATTRIBUTE(GPUDirectRDMAWritesOrdering, gpuDirectRDMAWritesOrdering),
    ATTRIBUTE(MemoryPoolSupportedHandleTypes, memoryPoolSupportedHandleTypes),
    ATTRIBUTE(ClusterLaunch, clusterLaunch),
    ATTRIBUTE(DeferredMappingCudaArraySupported, deferredMappingCudaArraySupported),
    ATTRIBUTE(IpcEventSupport, ipcEventSupported),
};

static int read_field(const cudaDeviceProp *properties, cudaDeviceAttr attribute)
{
    const void *field = (const char *)properties + fields[attribute].offset;
    if (fields[attribute].size == sizeof(size_t))
        return (int)RH_MIN(*(const size_t *)field, INT_MAX);
    return fields[attribute].size ? *(const int *)field : 0;
}

/* The runtime's attributes are some of the driver's, with the same numbers. */
hipError_t rh_cuda_device_attribute(int *value, cudaDeviceAttr attribute, int ordinal)
{
    if (!value || !attribute || (unsigned)attribute >= RH_COUNT(fields))
        return rh_result(hipErrorInvalidValue);
    hipDeviceProp_t own;
    hipError_t err = hipGetDeviceProperties(&own, ordinal);
    if (err)
        return err;
    cudaDeviceProp properties;
    rh_write_cudaDeviceProp(&own, &properties);
    switch ((CUdevice_attribute)attribute) {
    case CU_DEVICE_ATTRIBUTE_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED:
    case CU_DEVICE_ATTRIBUTE_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR_SUPPORTED:
        return hipDeviceGetAttribute(value, hipDeviceAttributeVirtualMemoryManagementSupported, ordinal);
    case CU_DEVICE_ATTRIBUTE_CAN_USE_64_BIT_STREAM_MEM_OPS:
    case CU_DEVICE_ATTRIBUTE_CAN_USE_STREAM_WAIT_VALUE_NOR:
        return hipDeviceGetAttribute(value, hipDeviceAttributeCanUseStreamWaitValue, ordinal);
    case CU_DEVICE_ATTRIBUTE_MEM_SYNC_DOMAIN_COUNT:
        return RH_DELIVER(hipSuccess, value, 1);
    default:
        return RH_DELIVER(hipSuccess, value, read_field(&properties, attribute));
    }
}

hipError_t rh_cuda_capability(int *major, int *minor, int ordinal)
{
    hipError_t err = rh_cuda_device_attribute(major, cudaDevAttrComputeCapabilityMajor, ordinal);
    return err ? err : rh_cuda_device_attribute(minor, cudaDevAttrComputeCapabilityMinor, ordinal);
}

hipError_t rh_cuda_device_init(int ordinal, unsigned device_flags, unsigned flags)
{
    struct rh_device *device;
    if (flags & ~(unsigned)cudaInitDeviceFlagsAreValid)
        return rh_result(hipErrorInvalidValue);
    return flags ? hipDevicePrimaryCtxSetFlags(ordinal, device_flags) : rh_result(rh_device_get(ordinal, &device));
}

hipError_t rh_cuda_version(int *version)
{
    return RH_DELIVER(hipSuccess, version, CUDA_VERSION);
}

/* CUDA lets a device clamp the hints for its cache. This one is clamped to nothing. */
static bool is_cache_hint(hipLimit_t limit)
{
    return (cudaLimit)limit == cudaLimitMaxL2FetchGranularity;
}

/* Kept for programs to read back: no device acts on it. `wanted` may be NULL. */
static hipError_t exchange_persisting_size(const size_t *wanted, size_t *size)
{
    static _Atomic size_t sizes[RH_MAX_DEVICES];
    int ordinal, most;
    hipError_t err = hipGetDevice(&ordinal);
    if (err || (err = rh_cuda_device_attribute(&most, cudaDevAttrMaxPersistingL2CacheSize, ordinal)))
        return err;
    if (wanted)
        sizes[ordinal] = RH_MIN(*wanted, (size_t)most);
    return RH_DELIVER(hipSuccess, size, sizes[ordinal]);
}

static bool is_of_nested_launches(hipLimit_t limit)
{
    return (cudaLimit)limit == cudaLimitDevRuntimeSyncDepth ||
           (cudaLimit)limit == cudaLimitDevRuntimePendingLaunchCount;
}

hipError_t rh_cuda_limit_get(size_t *value, hipLimit_t limit)
{
    if (is_of_nested_launches(limit))
        return rh_result(hipErrorUnsupportedLimit);
    if ((cudaLimit)limit == cudaLimitPersistingL2CacheSize)
        return exchange_persisting_size(NULL, value);
    return is_cache_hint(limit) ? RH_DELIVER(rh_runtime_start(), value, 0) : hipDeviceGetLimit(value, limit);
}

hipError_t rh_cuda_limit_set(hipLimit_t limit, size_t value)
{
    if (is_of_nested_launches(limit))
        return rh_result(hipErrorUnsupportedLimit);
    if ((cudaLimit)limit == cudaLimitPersistingL2CacheSize)
        return exchange_persisting_size(&value, &value);
    return is_cache_hint(limit) ? rh_result(rh_runtime_start()) : hipDeviceSetLimit(limit, value);
}

hipError_t rh_cuda_stream_context(hipStream_t stream, hipCtx_t *context)
{
    hipDevice_t ordinal;
    hipError_t err = hipStreamGetDevice(stream, &ordinal);
    return err ? err : hipDevicePrimaryCtxRetain(context, ordinal);
}
