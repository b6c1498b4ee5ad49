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

hipError_t hipDeviceComputeCapability(int *, int *, hipDevice_t);
hipError_t hipDeviceGet(hipDevice_t *, int);
hipError_t hipDeviceGetByPCIBusId(int *, const char *);
hipError_t hipDeviceGetName(char *, int, hipDevice_t);
hipError_t hipDeviceGetP2PAttribute(int *, hipDeviceP2PAttr, int, int);
hipError_t hipDeviceGetPCIBusId(char *, int, int);
hipError_t hipDeviceGetUuid(hipUUID *, hipDevice_t);
hipError_t hipDeviceTotalMem(size_t *, hipDevice_t);
hipError_t hipDriverGetVersion(int *);
hipError_t hipInit(unsigned int);
hipError_t hipRuntimeGetVersion(int *);

hipError_t hipChooseDevice(int *, const hipDeviceProp_t *);
hipError_t hipDeviceGetAttribute(int *, hipDeviceAttribute_t, int);
hipError_t hipDeviceGetCacheConfig(hipFuncCache_t *);
hipError_t hipDeviceGetLimit(size_t *, hipLimit_t);
hipError_t hipDeviceGetSharedMemConfig(hipSharedMemConfig *);
hipError_t hipDeviceGetTexture1DLinearMaxWidth(size_t *, const hipChannelFormatDesc *, int);
hipError_t hipDeviceReset(void);
hipError_t hipDeviceSetCacheConfig(hipFuncCache_t);
hipError_t hipDeviceSetLimit(hipLimit_t, size_t);
hipError_t hipDeviceSetSharedMemConfig(hipSharedMemConfig);
hipError_t hipDeviceSynchronize(void);
hipError_t hipExtGetLinkTypeAndHopCount(int, int, uint32_t *, uint32_t *);
hipError_t hipGetDevice(int *);
hipError_t hipGetDeviceCount(int *);
hipError_t hipGetDeviceFlags(unsigned int *);
hipError_t hipGetDeviceProperties(hipDeviceProp_t *, int);
hipError_t hipSetDevice(int);
hipError_t hipSetDeviceFlags(unsigned int);
hipError_t hipSetValidDevices(int *, int);

hipError_t hipDeviceCanAccessPeer(int *, int, int);
hipError_t hipDeviceDisablePeerAccess(int);
hipError_t hipDeviceEnablePeerAccess(int, unsigned int);

/* Contexts are deprecated: each stands for its device. */
hipError_t hipCtxCreate(hipCtx_t *, unsigned int, hipDevice_t);
hipError_t hipCtxDestroy(hipCtx_t);
hipError_t hipCtxDisablePeerAccess(hipCtx_t);
hipError_t hipCtxEnablePeerAccess(hipCtx_t, unsigned int);
hipError_t hipCtxGetApiVersion(hipCtx_t, unsigned int *);
hipError_t hipCtxGetCacheConfig(hipFuncCache_t *);
hipError_t hipCtxGetCurrent(hipCtx_t *);
hipError_t hipCtxGetDevice(hipDevice_t *);
hipError_t hipCtxGetFlags(unsigned int *);
hipError_t hipCtxGetSharedMemConfig(hipSharedMemConfig *);
hipError_t hipCtxPopCurrent(hipCtx_t *);
hipError_t hipCtxPushCurrent(hipCtx_t);
hipError_t hipCtxSetCacheConfig(hipFuncCache_t);
hipError_t hipCtxSetCurrent(hipCtx_t);
hipError_t hipCtxSetSharedMemConfig(hipSharedMemConfig);
hipError_t hipCtxSynchronize(void);
hipError_t hipDevicePrimaryCtxGetState(hipDevice_t, unsigned int *, int *);
hipError_t hipDevicePrimaryCtxRelease(hipDevice_t);
hipError_t hipDevicePrimaryCtxReset(hipDevice_t);
hipError_t hipDevicePrimaryCtxRetain(hipCtx_t *, hipDevice_t);
hipError_t hipDevicePrimaryCtxSetFlags(hipDevice_t, unsigned int);

hipError_t hipGetProcAddress(const char *, void **, int, uint64_t, hipDriverProcAddressQueryResult *);
hipError_t hipGetDriverEntryPoint(const char *, void **, unsigned long long, hipDriverEntryPointQueryResult *);
const char *hipApiName(uint32_t);
hipError_t hipProfilerStart(void);
hipError_t hipProfilerStop(void);

__ROSEHIP_API_END

#endif
