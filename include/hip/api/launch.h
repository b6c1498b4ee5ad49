/* Modules, kernels and launches. */
#ifndef ROSEHIP_API_LAUNCH_H
#define ROSEHIP_API_LAUNCH_H

#include <hip/api/device_types.h>
#include <hip/api/stream.h>
#include <hip/linker_types.h>

#define HIP_LAUNCH_PARAM_BUFFER_POINTER ((void *)1)
#define HIP_LAUNCH_PARAM_BUFFER_SIZE ((void *)2)
#define HIP_LAUNCH_PARAM_END ((void *)3)

#define hipOccupancyDefault 0x0
#define hipOccupancyDisableCachingOverride 0x1
#define hipCooperativeLaunchMultiDeviceNoPreSync 0x1
#define hipCooperativeLaunchMultiDeviceNoPostSync 0x2
#define hipExtAnyOrderLaunch 0x1

typedef struct ihipLinkState_t *hipLinkState_t;
typedef struct ihipLibrary_t *hipLibrary_t;
typedef struct ihipKernel_t *hipKernel_t;

typedef enum hipFuncAttribute {
    hipFuncAttributeMaxDynamicSharedMemorySize = 8,
    hipFuncAttributePreferredSharedMemoryCarveout = 9,
    hipFuncAttributeMax = 10,
} hipFuncAttribute;

typedef struct hipFuncAttributes {
    int binaryVersion;
    int cacheModeCA;
    size_t constSizeBytes;
    size_t localSizeBytes;
    int maxDynamicSharedSizeBytes;
    int maxThreadsPerBlock;
    int numRegs;
    int preferredShmemCarveout;
    int ptxVersion;
    size_t sharedSizeBytes;
} hipFuncAttributes;

typedef struct hipLaunchParams_t {
    void *func;
    dim3 gridDim;
    dim3 blockDim;
    void **args;
    size_t sharedMem;
    hipStream_t stream;
} hipLaunchParams;

typedef struct hipFunctionLaunchParams_t {
    hipFunction_t function;
    unsigned int gridDimX;
    unsigned int gridDimY;
    unsigned int gridDimZ;
    unsigned int blockDimX;
    unsigned int blockDimY;
    unsigned int blockDimZ;
    unsigned int sharedMemBytes;
    hipStream_t hStream;
    void **kernelParams;
} hipFunctionLaunchParams;

typedef struct hipLaunchAttribute_st {
    hipLaunchAttributeID id;
    char pad[4];
    union {
        hipLaunchAttributeValue val;
        hipLaunchAttributeValue value;
    };
} hipLaunchAttribute;

typedef struct hipLaunchConfig_st {
    dim3 gridDim;
    dim3 blockDim;
    size_t dynamicSmemBytes;
    hipStream_t stream;
    hipLaunchAttribute *attrs;
    unsigned int numAttrs;
} hipLaunchConfig_t;

typedef struct HIP_LAUNCH_CONFIG_st {
    unsigned int gridDimX;
    unsigned int gridDimY;
    unsigned int gridDimZ;
    unsigned int blockDimX;
    unsigned int blockDimY;
    unsigned int blockDimZ;
    unsigned int sharedMemBytes;
    hipStream_t hStream;
    hipLaunchAttribute *attrs;
    unsigned int numAttrs;
} HIP_LAUNCH_CONFIG;

#define hipDrvLaunchAttribute hipLaunchAttribute
#define hipDrvLaunchAttributeID hipLaunchAttributeID
#define hipDrvLaunchAttributeValue hipLaunchAttributeValue
#define hipDrvLaunchAttributeCooperative hipLaunchAttributeCooperative

__ROSEHIP_API_BEGIN

hipError_t __hipPopCallConfiguration(dim3 *, dim3 *, size_t *, hipStream_t *);
hipError_t __hipPushCallConfiguration(dim3, dim3, size_t __ROSEHIP_DEFAULT(0),
                                      hipStream_t __ROSEHIP_DEFAULT(__ROSEHIP_NULL));
hipError_t hipConfigureCall(dim3, dim3, size_t __ROSEHIP_DEFAULT(0), hipStream_t __ROSEHIP_DEFAULT(__ROSEHIP_NULL));
hipError_t hipExtLaunchKernel(const void *, dim3, dim3, void **, size_t, hipStream_t, hipEvent_t, hipEvent_t, int);
hipError_t hipLaunchByPtr(const void *);
hipError_t hipLaunchKernel(const void *, dim3, dim3, void **, size_t __ROSEHIP_DEFAULT(0),
                           hipStream_t __ROSEHIP_DEFAULT(__ROSEHIP_NULL));
hipError_t hipSetupArgument(const void *, size_t, size_t);
hipError_t hipDrvLaunchKernelEx(const HIP_LAUNCH_CONFIG *, hipFunction_t, void **, void **);
hipError_t hipExtLaunchMultiKernelMultiDevice(hipLaunchParams *, int, unsigned int);
hipError_t hipLaunchCooperativeKernel(const void *, dim3, dim3, void **, unsigned int, hipStream_t);
hipError_t hipLaunchCooperativeKernelMultiDevice(hipLaunchParams *, int, unsigned int);
hipError_t hipLaunchKernelExC(const hipLaunchConfig_t *, const void *, void **);
hipError_t hipModuleLaunchCooperativeKernel(hipFunction_t, unsigned int, unsigned int, unsigned int, unsigned int,
                                            unsigned int, unsigned int, unsigned int, hipStream_t, void **);
hipError_t hipModuleLaunchCooperativeKernelMultiDevice(hipFunctionLaunchParams *, unsigned int, unsigned int);
hipError_t hipModuleLaunchKernel(hipFunction_t, unsigned int, unsigned int, unsigned int, unsigned int, unsigned int,
                                 unsigned int, unsigned int, hipStream_t, void **, void **);

hipError_t hipModuleGetFunction(hipFunction_t *, hipModule_t, const char *);
hipError_t hipModuleGetFunctionCount(unsigned int *, hipModule_t);
hipError_t hipModuleLoad(hipModule_t *, const char *);
hipError_t hipModuleLoadData(hipModule_t *, const void *);
hipError_t hipModuleLoadDataEx(hipModule_t *, const void *, unsigned int, hipJitOption *, void **);
hipError_t hipModuleLoadFatBinary(hipModule_t *, const void *);
hipError_t hipModuleUnload(hipModule_t);
hipError_t hipModuleGetGlobal(hipDeviceptr_t *, size_t *, hipModule_t, const char *);

hipError_t hipKernelGetLibrary(hipLibrary_t *, hipKernel_t);
hipError_t hipKernelGetName(const char **, hipKernel_t);
hipError_t hipLibraryEnumerateKernels(hipKernel_t *, unsigned int, hipLibrary_t);
hipError_t hipLibraryGetKernel(hipKernel_t *, hipLibrary_t, const char *);
hipError_t hipLibraryGetKernelCount(unsigned int *, hipLibrary_t);
hipError_t hipLibraryLoadData(hipLibrary_t *, const void *, hipJitOption *, void **, unsigned int, hipLibraryOption *,
                              void **, unsigned int);
hipError_t hipLibraryLoadFromFile(hipLibrary_t *, const char *, hipJitOption *, void **, unsigned int,
                                  hipLibraryOption *, void **, unsigned int);
hipError_t hipLibraryUnload(hipLibrary_t);
hipError_t hipLinkAddData(hipLinkState_t, hipJitInputType, void *, size_t, const char *, unsigned int, hipJitOption *,
                          void **);
hipError_t hipLinkAddFile(hipLinkState_t, hipJitInputType, const char *, unsigned int, hipJitOption *, void **);
hipError_t hipLinkComplete(hipLinkState_t, void **, size_t *);
hipError_t hipLinkCreate(unsigned int, hipJitOption *, void **, hipLinkState_t *);
hipError_t hipLinkDestroy(hipLinkState_t);

hipError_t hipFuncSetAttribute(const void *, hipFuncAttribute, int);
hipError_t hipFuncSetCacheConfig(const void *, hipFuncCache_t);
hipError_t hipFuncSetSharedMemConfig(const void *, hipSharedMemConfig);
hipError_t hipFuncGetAttribute(int *, hipFunction_attribute, hipFunction_t);
hipError_t hipFuncGetAttributes(hipFuncAttributes *, const void *);
hipError_t hipGetFuncBySymbol(hipFunction_t *, const void *);
const char *hipKernelNameRef(const hipFunction_t);
const char *hipKernelNameRefByPtr(const void *, hipStream_t);

hipError_t hipModuleOccupancyMaxActiveBlocksPerMultiprocessor(int *, hipFunction_t, int, size_t);
hipError_t hipModuleOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *, hipFunction_t, int, size_t, unsigned int);
hipError_t hipModuleOccupancyMaxPotentialBlockSize(int *, int *, hipFunction_t, size_t, int);
hipError_t hipModuleOccupancyMaxPotentialBlockSizeWithFlags(int *, int *, hipFunction_t, size_t, int, unsigned int);
hipError_t hipOccupancyAvailableDynamicSMemPerBlock(size_t *, const void *, int, int);
hipError_t hipOccupancyMaxActiveBlocksPerMultiprocessor(int *, const void *, int, size_t);
hipError_t hipOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *, const void *, int, size_t,
                                                                 unsigned int __ROSEHIP_DEFAULT(0x00));
hipError_t hipOccupancyMaxPotentialBlockSize(int *, int *, const void *, size_t, int);

__ROSEHIP_API_END

#endif
