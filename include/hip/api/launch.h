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
    __extension__ union {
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

hipError_t __hipPopCallConfiguration(dim3 *grid, dim3 *block, size_t *sharedBytes, hipStream_t *stream);
hipError_t __hipPushCallConfiguration(dim3 grid, dim3 block, size_t sharedBytes __ROSEHIP_DEFAULT(0),
                                      hipStream_t stream __ROSEHIP_DEFAULT(__ROSEHIP_NULL));
hipError_t hipConfigureCall(dim3 grid, dim3 block, size_t sharedBytes __ROSEHIP_DEFAULT(0),
                            hipStream_t stream __ROSEHIP_DEFAULT(__ROSEHIP_NULL));
hipError_t hipExtLaunchKernel(const void *kernel, dim3 grid, dim3 block, void **args, size_t sharedBytes,
                              hipStream_t stream, hipEvent_t start, hipEvent_t stop, int flags);
hipError_t hipLaunchByPtr(const void *kernel);
hipError_t hipLaunchKernel(const void *kernel, dim3 grid, dim3 block, void **args,
                           size_t sharedBytes __ROSEHIP_DEFAULT(0),
                           hipStream_t stream __ROSEHIP_DEFAULT(__ROSEHIP_NULL));
hipError_t hipSetupArgument(const void *argument, size_t size, size_t offset);
hipError_t hipDrvLaunchKernelEx(const HIP_LAUNCH_CONFIG *config, hipFunction_t function, void **kernelParams,
                                void **extra);
hipError_t hipExtLaunchMultiKernelMultiDevice(hipLaunchParams *launches, int count, unsigned int flags);
hipError_t hipLaunchCooperativeKernel(const void *kernel, dim3 grid, dim3 block, void **args, unsigned int sharedBytes,
                                      hipStream_t stream);
hipError_t hipLaunchCooperativeKernelMultiDevice(hipLaunchParams *launches, int count, unsigned int flags);
hipError_t hipLaunchKernelExC(const hipLaunchConfig_t *config, const void *kernel, void **args);
hipError_t hipModuleLaunchCooperativeKernel(hipFunction_t function, unsigned int gridX, unsigned int gridY,
                                            unsigned int gridZ, unsigned int blockX, unsigned int blockY,
                                            unsigned int blockZ, unsigned int sharedBytes, hipStream_t stream,
                                            void **kernelParams);
hipError_t hipModuleLaunchCooperativeKernelMultiDevice(hipFunctionLaunchParams *launches, unsigned int count,
                                                       unsigned int flags);
hipError_t hipModuleLaunchKernel(hipFunction_t function, unsigned int gridX, unsigned int gridY, unsigned int gridZ,
                                 unsigned int blockX, unsigned int blockY, unsigned int blockZ,
                                 unsigned int sharedBytes, hipStream_t stream, void **kernelParams, void **extra);

hipError_t hipModuleGetFunction(hipFunction_t *function, hipModule_t module, const char *name);
hipError_t hipModuleGetFunctionCount(unsigned int *count, hipModule_t module);
hipError_t hipModuleLoad(hipModule_t *module, const char *path);
hipError_t hipModuleLoadData(hipModule_t *module, const void *image);
hipError_t hipModuleLoadDataEx(hipModule_t *module, const void *image, unsigned int optionCount, hipJitOption *options,
                               void **optionValues);
hipError_t hipModuleLoadFatBinary(hipModule_t *module, const void *image);
hipError_t hipModuleUnload(hipModule_t module);
hipError_t hipModuleGetGlobal(hipDeviceptr_t *ptr, size_t *size, hipModule_t module, const char *name);

hipError_t hipKernelGetLibrary(hipLibrary_t *library, hipKernel_t kernel);
hipError_t hipKernelGetName(const char **name, hipKernel_t kernel);
hipError_t hipLibraryEnumerateKernels(hipKernel_t *kernels, unsigned int capacity, hipLibrary_t library);
hipError_t hipLibraryGetKernel(hipKernel_t *kernel, hipLibrary_t library, const char *name);
hipError_t hipLibraryGetKernelCount(unsigned int *count, hipLibrary_t library);
hipError_t hipLibraryLoadData(hipLibrary_t *library, const void *image, hipJitOption *jitOptions, void **jitValues,
                              unsigned int jitCount, hipLibraryOption *options, void **values, unsigned int count);
hipError_t hipLibraryLoadFromFile(hipLibrary_t *library, const char *path, hipJitOption *jitOptions, void **jitValues,
                                  unsigned int jitCount, hipLibraryOption *options, void **values, unsigned int count);
hipError_t hipLibraryUnload(hipLibrary_t library);
hipError_t hipLinkCreate(unsigned int option_count, hipJitOption *options, void **values, hipLinkState_t *link);
hipError_t hipLinkAddData(hipLinkState_t link, hipJitInputType type, void *data, size_t size, const char *name,
                          unsigned int option_count, hipJitOption *options, void **values);
hipError_t hipLinkAddFile(hipLinkState_t link, hipJitInputType type, const char *path, unsigned int option_count,
                          hipJitOption *options, void **values);
hipError_t hipLinkComplete(hipLinkState_t link, void **code, size_t *size);
hipError_t hipLinkDestroy(hipLinkState_t link);

hipError_t hipFuncSetAttribute(const void *kernel, hipFuncAttribute attribute, int value);
hipError_t hipFuncSetCacheConfig(const void *kernel, hipFuncCache_t config);
hipError_t hipFuncSetSharedMemConfig(const void *kernel, hipSharedMemConfig config);
hipError_t hipFuncGetAttribute(int *value, hipFunction_attribute attribute, hipFunction_t function);
hipError_t hipFuncGetAttributes(hipFuncAttributes *attributes, const void *kernel);
hipError_t hipGetFuncBySymbol(hipFunction_t *function, const void *kernel);
const char *hipKernelNameRef(const hipFunction_t function);
const char *hipKernelNameRefByPtr(const void *kernel, hipStream_t stream);

hipError_t hipModuleOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, hipFunction_t function, int blockSize,
                                                              size_t sharedBytes);
hipError_t hipModuleOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *blocks, hipFunction_t function,
                                                                       int blockSize, size_t sharedBytes,
                                                                       unsigned int flags);
hipError_t hipModuleOccupancyMaxPotentialBlockSize(int *gridSize, int *blockSize, hipFunction_t function,
                                                   size_t sharedBytes, int blockSizeLimit);
hipError_t hipModuleOccupancyMaxPotentialBlockSizeWithFlags(int *gridSize, int *blockSize, hipFunction_t function,
                                                            size_t sharedBytes, int blockSizeLimit, unsigned int flags);
hipError_t hipOccupancyAvailableDynamicSMemPerBlock(size_t *sharedBytes, const void *kernel, int blocks, int blockSize);
hipError_t hipOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, const void *kernel, int blockSize,
                                                        size_t sharedBytes);
hipError_t hipOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *blocks, const void *kernel, int blockSize,
                                                                 size_t sharedBytes,
                                                                 unsigned int flags __ROSEHIP_DEFAULT(0x00));
hipError_t hipOccupancyMaxPotentialBlockSize(int *gridSize, int *blockSize, const void *kernel, size_t sharedBytes,
                                             int blockSizeLimit);

__ROSEHIP_API_END

#endif
