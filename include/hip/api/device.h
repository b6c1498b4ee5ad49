/* Devices, their peers, and contexts. */
#ifndef ROSEHIP_API_DEVICE_H
#define ROSEHIP_API_DEVICE_H

#include <hip/api/device_types.h>
#include <hip/api/error.h>
#include <hip/driver_types.h>

#define hipGetDeviceProperties hipGetDevicePropertiesR0600
#define hipChooseDevice hipChooseDeviceR0600

#define hipEnableDefault 0x0
#define hipEnableLegacyStream 0x1
#define hipEnablePerThreadDefaultStream 0x2

typedef enum hipDriverProcAddressQueryResult {
    HIP_GET_PROC_ADDRESS_SUCCESS = 0,
    HIP_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND = 1,
    HIP_GET_PROC_ADDRESS_VERSION_NOT_SUFFICIENT = 2,
} hipDriverProcAddressQueryResult;

typedef enum hipDriverEntryPointQueryResult {
    hipDriverEntryPointSuccess = 0,
    hipDriverEntryPointSymbolNotFound = 1,
    hipDriverEntryPointVersionNotSufficent = 2,
} hipDriverEntryPointQueryResult;

__ROSEHIP_API_BEGIN

hipError_t hipDeviceComputeCapability(int *major, int *minor, hipDevice_t ordinal);
hipError_t hipDeviceGet(hipDevice_t *device, int ordinal);
hipError_t hipDeviceGetByPCIBusId(int *ordinal, const char *busId);
hipError_t hipDeviceGetName(char *name, int size, hipDevice_t ordinal);
hipError_t hipDeviceGetP2PAttribute(int *value, hipDeviceP2PAttr attribute, int ordinal, int peerOrdinal);
hipError_t hipDeviceGetPCIBusId(char *busId, int size, int ordinal);
hipError_t hipDeviceGetUuid(hipUUID *uuid, hipDevice_t ordinal);
hipError_t hipDeviceTotalMem(size_t *bytes, hipDevice_t ordinal);
hipError_t hipDriverGetVersion(int *version);
hipError_t hipInit(unsigned int flags);
hipError_t hipRuntimeGetVersion(int *version);

hipError_t hipChooseDevice(int *ordinal, const hipDeviceProp_t *wanted);
hipError_t hipDeviceGetAttribute(int *value, hipDeviceAttribute_t attribute, int ordinal);
hipError_t hipDeviceGetCacheConfig(hipFuncCache_t *config);
hipError_t hipDeviceGetLimit(size_t *value, hipLimit_t limit);
hipError_t hipDeviceGetSharedMemConfig(hipSharedMemConfig *config);
hipError_t hipDeviceGetTexture1DLinearMaxWidth(size_t *width, const hipChannelFormatDesc *format, int ordinal);
hipError_t hipDeviceReset(void);
hipError_t hipDeviceSetCacheConfig(hipFuncCache_t config);
hipError_t hipDeviceSetLimit(hipLimit_t limit, size_t value);
hipError_t hipDeviceSetSharedMemConfig(hipSharedMemConfig config);
hipError_t hipDeviceSynchronize(void);
hipError_t hipExtGetLinkTypeAndHopCount(int, int, uint32_t *, uint32_t *);
hipError_t hipGetDevice(int *ordinal);
hipError_t hipGetDeviceCount(int *count);
hipError_t hipGetDeviceFlags(unsigned int *flags);
hipError_t hipGetDeviceProperties(hipDeviceProp_t *properties, int ordinal);
hipError_t hipSetDevice(int ordinal);
hipError_t hipSetDeviceFlags(unsigned int flags);
hipError_t hipSetValidDevices(int *ordinals, int count);

hipError_t hipDeviceCanAccessPeer(int *canAccess, int ordinal, int peerOrdinal);
hipError_t hipDeviceDisablePeerAccess(int peerOrdinal);
hipError_t hipDeviceEnablePeerAccess(int peerOrdinal, unsigned int flags);

/* Contexts are deprecated: each stands for its device. */
hipError_t hipCtxCreate(hipCtx_t *context, unsigned int flags, hipDevice_t ordinal);
hipError_t hipCtxDestroy(hipCtx_t context);
hipError_t hipCtxDisablePeerAccess(hipCtx_t peer);
hipError_t hipCtxEnablePeerAccess(hipCtx_t peer, unsigned int flags);
hipError_t hipCtxGetApiVersion(hipCtx_t context, unsigned int *version);
hipError_t hipCtxGetCacheConfig(hipFuncCache_t *config);
hipError_t hipCtxGetCurrent(hipCtx_t *context);
hipError_t hipCtxGetDevice(hipDevice_t *device);
hipError_t hipCtxGetFlags(unsigned int *flags);
hipError_t hipCtxGetSharedMemConfig(hipSharedMemConfig *config);
hipError_t hipCtxPopCurrent(hipCtx_t *context);
hipError_t hipCtxPushCurrent(hipCtx_t context);
hipError_t hipCtxSetCacheConfig(hipFuncCache_t config);
hipError_t hipCtxSetCurrent(hipCtx_t context);
hipError_t hipCtxSetSharedMemConfig(hipSharedMemConfig config);
hipError_t hipCtxSynchronize(void);
hipError_t hipDevicePrimaryCtxGetState(hipDevice_t ordinal, unsigned int *flags, int *active);
hipError_t hipDevicePrimaryCtxRelease(hipDevice_t ordinal);
hipError_t hipDevicePrimaryCtxReset(hipDevice_t ordinal);
hipError_t hipDevicePrimaryCtxRetain(hipCtx_t *context, hipDevice_t ordinal);
hipError_t hipDevicePrimaryCtxSetFlags(hipDevice_t ordinal, unsigned int flags);

hipError_t hipGetProcAddress(const char *name, void **address, int version, uint64_t flags,
                             hipDriverProcAddressQueryResult *result);
hipError_t hipGetDriverEntryPoint(const char *name, void **address, unsigned long long flags,
                                  hipDriverEntryPointQueryResult *result);
const char *hipApiName(uint32_t id);
hipError_t hipProfilerStart(void);
hipError_t hipProfilerStop(void);

__ROSEHIP_API_END

#endif
