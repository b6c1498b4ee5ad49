/* The part of the CUDA driver API that Rosehip uses, declared here so that building needs no CUDA. */
#ifndef RH_BACKEND_NVIDIA_DRIVER_H
#define RH_BACKEND_NVIDIA_DRIVER_H

#include <fenv.h>
#include <hip/hip_runtime_api.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef int CUresult, CUdevice;
typedef struct CUctx_st *CUcontext;
typedef struct CUmod_st *CUmodule;
typedef struct CUfunc_st *CUfunction;
typedef struct CUstream_st *CUstream;
typedef struct CUevent_st *CUevent;
typedef struct CUlinkState_st *CUlinkState;
typedef struct CUlib_st *CUlibrary;
typedef struct CUkern_st *CUkernel;
typedef struct CUgraph_st *CUgraph;
typedef struct CUgraphNode_st *CUgraphNode;
typedef struct CUgraphExec_st *CUgraphExec;
typedef unsigned long long CUmemGenericAllocationHandle;
/* The driver's is a 64-bit integer, which every ABI that it runs on passes as it does a pointer. */
typedef void *CUdeviceptr;

enum {
    CUDA_SUCCESS = 0,
    CU_CTX_SCHED_BLOCKING_SYNC = 4,
    CU_DEVICE_CPU = -1,
    CU_EVENT_BLOCKING_SYNC = 1,
    CU_EVENT_DISABLE_TIMING = 2,
    CU_POINTER_ATTRIBUTE_MEMORY_TYPE = 2,
    CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK = 0,
    CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES = 1,
    CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES = 3,
    CU_FUNC_ATTRIBUTE_NUM_REGS = 4,
    CU_FUNC_ATTRIBUTE_PTX_VERSION = 5,
    CU_FUNC_ATTRIBUTE_BINARY_VERSION = 6,
    CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES = 8,
    CU_IPC_MEM_LAZY_ENABLE_PEER_ACCESS = 1,
    CU_JIT_ERROR_LOG_BUFFER = 5,
    CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES = 6,
    CU_JIT_INFO_LOG_BUFFER = 3,
    CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES = 4,
    CU_JIT_INPUT_PTX = 1,
    CU_JIT_OPTIMIZATION_LEVEL = 7,
    CU_JIT_LOG_VERBOSE = 12,
    CU_LAUNCH_ATTRIBUTE_COOPERATIVE = 2,
    CU_LAUNCH_PARAM_BUFFER_POINTER_AS_INT = 1,
    CU_LAUNCH_PARAM_BUFFER_SIZE_AS_INT = 2,
    CU_LIMIT_STACK_SIZE = 0,
    CU_MEM_ALLOCATION_TYPE_PINNED = 1,
    CU_MEM_ATTACH_GLOBAL = 1,
    CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR = 1,
    CU_MEM_LOCATION_TYPE_DEVICE = 1,
    CU_MEMHOSTALLOC_PORTABLE = 1,
    CU_MEMHOSTALLOC_DEVICEMAP = 2,
    CU_MEMHOSTREGISTER_PORTABLE = 1,
    CU_MEMHOSTREGISTER_DEVICEMAP = 2,
    CU_MEMHOSTREGISTER_IOMEMORY = 4,
    CU_MEMHOSTREGISTER_READ_ONLY = 8,
    CU_MEMORYTYPE_HOST = 1,
    CU_MEMORYTYPE_UNIFIED = 4,
    CU_MODULE_LAZY_LOADING = 2,
    CU_STREAM_CAPTURE_MODE_RELAXED = 2,
    CU_STREAM_NON_BLOCKING = 1,
    CU_STREAM_SET_CAPTURE_DEPENDENCIES = 1,
};

typedef struct {
    char bytes[16];
} CUuuid;

typedef struct {
    char reserved[64];
} CUipcMemHandle;

/* The driver spells out these fields twice, for the source and for the destination. */
struct rh_cuda_copy_side {
    size_t x, y, z, level;
    int memory_type;
    const void *host;
    CUdeviceptr device;
    void *array, *reserved;
    size_t pitch, height;
};

typedef struct {
    struct rh_cuda_copy_side from, to;
    size_t width, height, depth;
} CUDA_MEMCPY3D;

typedef struct {
    int id;
    union {
        _Alignas(8) char pad[64];
        int cooperative;
    } value;
} CUlaunchAttribute;

typedef struct {
    unsigned grid[3], block[3], shared_size;
    CUstream stream;
    CUlaunchAttribute *attributes;
    unsigned attribute_count;
} CUlaunchConfig;

typedef struct {
    int type, id;
} CUmemLocation;

typedef struct {
    int type, handle_types;
    CUmemLocation location;
    void *windows_metadata;
    unsigned char flags[8];
} CUmemAllocationProp;

typedef struct {
    CUmemLocation location;
    int flags;
} CUmemAccessDesc;

typedef struct {
    int result;
    CUgraphNode node, from;
} CUgraphExecUpdateResultInfo;

/* Each function's name without "cu", the suffix of the version that is bound, and its parameters. All are in the
 * driver of CUDA 12.0. */
#define RH_CUDA_FUNCTIONS(X)                                                                                           \
    X(Init, , (unsigned))                                                                                              \
    X(DriverGetVersion, , (int *))                                                                                     \
    X(GetErrorString, , (CUresult, const char **))                                                                     \
    X(DeviceGet, , (CUdevice *, int))                                                                                  \
    X(DeviceGetCount, , (int *))                                                                                       \
    X(DeviceGetName, , (char *, int, CUdevice))                                                                        \
    X(DeviceGetUuid, _v2, (CUuuid *, CUdevice))                                                                        \
    X(DeviceGetAttribute, , (int *, int, CUdevice))                                                                    \
    X(DeviceTotalMem, _v2, (size_t *, CUdevice))                                                                       \
    X(DeviceCanAccessPeer, , (int *, CUdevice, CUdevice))                                                              \
    X(DevicePrimaryCtxRetain, , (CUcontext *, CUdevice))                                                               \
    X(DevicePrimaryCtxRelease, _v2, (CUdevice))                                                                        \
    X(DevicePrimaryCtxReset, _v2, (CUdevice))                                                                          \
    X(DevicePrimaryCtxSetFlags, _v2, (CUdevice, unsigned))                                                             \
    X(CtxCreate, _v2, (CUcontext *, unsigned, CUdevice))                                                               \
    X(CtxDestroy, _v2, (CUcontext))                                                                                    \
    X(CtxPopCurrent, _v2, (CUcontext *))                                                                               \
    X(CtxSetCurrent, , (CUcontext))                                                                                    \
    X(CtxSynchronize, , (void))                                                                                        \
    X(CtxGetLimit, , (size_t *, int))                                                                                  \
    X(CtxSetLimit, , (int, size_t))                                                                                    \
    X(CtxEnablePeerAccess, , (CUcontext, unsigned))                                                                    \
    X(CtxDisablePeerAccess, , (CUcontext))                                                                             \
    X(MemGetInfo, _v2, (size_t *, size_t *))                                                                           \
    X(MemAlloc, _v2, (CUdeviceptr *, size_t))                                                                          \
    X(MemAllocManaged, , (CUdeviceptr *, size_t, unsigned))                                                            \
    X(MemFree, _v2, (CUdeviceptr))                                                                                     \
    X(MemHostAlloc, , (void **, size_t, unsigned))                                                                     \
    X(MemFreeHost, , (void *))                                                                                         \
    X(MemHostRegister, _v2, (void *, size_t, unsigned))                                                                \
    X(MemHostUnregister, , (void *))                                                                                   \
    X(MemHostGetDevicePointer, _v2, (CUdeviceptr *, void *, unsigned))                                                 \
    X(MemGetAddressRange, _v2, (CUdeviceptr *, size_t *, CUdeviceptr))                                                 \
    X(PointerGetAttribute, , (void *, int, CUdeviceptr))                                                               \
    X(MemAdvise, , (CUdeviceptr, size_t, int, CUdevice))                                                               \
    X(MemPrefetchAsync, , (CUdeviceptr, size_t, CUdevice, CUstream))                                                   \
    X(MemAllocAsync, , (CUdeviceptr *, size_t, CUstream))                                                              \
    X(MemFreeAsync, , (CUdeviceptr, CUstream))                                                                         \
    X(IpcGetMemHandle, , (CUipcMemHandle *, CUdeviceptr))                                                              \
    X(IpcOpenMemHandle, _v2, (CUdeviceptr *, CUipcMemHandle, unsigned))                                                \
    X(IpcCloseMemHandle, , (CUdeviceptr))                                                                              \
    X(MemGetAllocationGranularity, , (size_t *, const CUmemAllocationProp *, int))                                     \
    X(MemAddressReserve, , (CUdeviceptr *, size_t, size_t, CUdeviceptr, unsigned long long))                           \
    X(MemAddressFree, , (CUdeviceptr, size_t))                                                                         \
    X(MemCreate, , (CUmemGenericAllocationHandle *, size_t, const CUmemAllocationProp *, unsigned long long))          \
    X(MemRelease, , (CUmemGenericAllocationHandle))                                                                    \
    X(MemMap, , (CUdeviceptr, size_t, size_t, CUmemGenericAllocationHandle, unsigned long long))                       \
    X(MemUnmap, , (CUdeviceptr, size_t))                                                                               \
    X(MemSetAccess, , (CUdeviceptr, size_t, const CUmemAccessDesc *, size_t))                                          \
    X(MemExportToShareableHandle, , (void *, CUmemGenericAllocationHandle, int, unsigned long long))                   \
    X(MemImportFromShareableHandle, , (CUmemGenericAllocationHandle *, void *, int))                                   \
    X(MemcpyAsync, , (CUdeviceptr, CUdeviceptr, size_t, CUstream))                                                     \
    X(Memcpy3DAsync, _v2, (const CUDA_MEMCPY3D *, CUstream))                                                           \
    X(MemsetD8Async, , (CUdeviceptr, unsigned char, size_t, CUstream))                                                 \
    X(MemsetD16Async, , (CUdeviceptr, unsigned short, size_t, CUstream))                                               \
    X(MemsetD32Async, , (CUdeviceptr, unsigned, size_t, CUstream))                                                     \
    X(MemsetD2D8Async, , (CUdeviceptr, size_t, unsigned char, size_t, size_t, CUstream))                               \
    X(MemsetD2D16Async, , (CUdeviceptr, size_t, unsigned short, size_t, size_t, CUstream))                             \
    X(MemsetD2D32Async, , (CUdeviceptr, size_t, unsigned, size_t, size_t, CUstream))                                   \
    X(StreamCreateWithPriority, , (CUstream *, unsigned, int))                                                         \
    X(StreamDestroy, _v2, (CUstream))                                                                                  \
    X(StreamQuery, , (CUstream))                                                                                       \
    X(StreamSynchronize, , (CUstream))                                                                                 \
    X(StreamWaitEvent, , (CUstream, CUevent, unsigned))                                                                \
    X(StreamWriteValue32, _v2, (CUstream, CUdeviceptr, uint32_t, unsigned))                                            \
    X(StreamWriteValue64, _v2, (CUstream, CUdeviceptr, uint64_t, unsigned))                                            \
    X(StreamBeginCapture, _v2, (CUstream, int))                                                                        \
    X(StreamEndCapture, , (CUstream, CUgraph *))                                                                       \
    X(StreamGetCaptureInfo, _v2, (CUstream, int *, uint64_t *, CUgraph *, const CUgraphNode **, size_t *))             \
    X(StreamUpdateCaptureDependencies, , (CUstream, CUgraphNode *, size_t, unsigned))                                  \
    X(GraphAddEmptyNode, , (CUgraphNode *, CUgraph, const CUgraphNode *, size_t))                                      \
    X(GraphDestroy, , (CUgraph))                                                                                       \
    X(GraphInstantiateWithFlags, , (CUgraphExec *, CUgraph, unsigned long long))                                       \
    X(GraphExecUpdate, _v2, (CUgraphExec, CUgraph, CUgraphExecUpdateResultInfo *))                                     \
    X(GraphExecDestroy, , (CUgraphExec))                                                                               \
    X(GraphLaunch, , (CUgraphExec, CUstream))                                                                          \
    X(EventCreate, , (CUevent *, unsigned))                                                                            \
    X(EventDestroy, _v2, (CUevent))                                                                                    \
    X(EventRecord, , (CUevent, CUstream))                                                                              \
    X(EventQuery, , (CUevent))                                                                                         \
    X(EventSynchronize, , (CUevent))                                                                                   \
    X(EventElapsedTime, , (float *, CUevent, CUevent))                                                                 \
    X(LinkCreate, _v2, (unsigned, int *, void **, CUlinkState *))                                                      \
    X(LinkAddData, _v2, (CUlinkState, int, void *, size_t, const char *, unsigned, int *, void **))                    \
    X(LinkComplete, , (CUlinkState, void **, size_t *))                                                                \
    X(LinkDestroy, , (CUlinkState))                                                                                    \
    X(LibraryLoadData, , (CUlibrary *, const void *, int *, void **, unsigned, int *, void **, unsigned))              \
    X(LibraryGetKernel, , (CUkernel *, CUlibrary, const char *))                                                       \
    X(KernelGetAttribute, , (int *, int, CUkernel, int))                                                               \
    X(LibraryUnload, , (CUlibrary))                                                                                    \
    X(ModuleGetLoadingMode, , (int *))                                                                                 \
    X(ModuleLoadData, , (CUmodule *, const void *))                                                                    \
    X(ModuleUnload, , (CUmodule))                                                                                      \
    X(ModuleGetFunction, , (CUfunction *, CUmodule, const char *))                                                     \
    X(FuncGetAttribute, , (int *, int, CUfunction))                                                                    \
    X(FuncSetAttribute, , (CUfunction, int, int))                                                                      \
    X(OccupancyMaxActiveBlocksPerMultiprocessor, , (int *, CUfunction, int, size_t))                                   \
    X(LaunchKernelEx, , (const CUlaunchConfig *, CUfunction, void **, void **))

struct rh_cuda {
#define RH_CUDA_MEMBER(name, version, parameters) CUresult(*name) parameters;
    RH_CUDA_FUNCTIONS(RH_CUDA_MEMBER)
#undef RH_CUDA_MEMBER
    int version; /* of CUDA: 12040 for 12.4 */
};

/* Valid once rh_cuda_load() has succeeded. */
extern struct rh_cuda rh_cuda;

enum rh_cuda_state {
    RH_CUDA_READY,
    RH_CUDA_ABSENT,   /* the machine has no driver, or no GPU */
    RH_CUDA_UNUSABLE, /* it seems meant to have both */
};

/* Called once. Loads and starts the driver, or says why it cannot and what to install. */
enum rh_cuda_state rh_cuda_load(char *reason, size_t reason_size);

/* HIP's code for the driver's. `call` names the function, for the log. */
hipError_t rh_cuda_translate(CUresult result, const char *call);

static inline hipError_t rh_cuda_check(CUresult result, const char *call)
{
    return result == CUDA_SUCCESS ? hipSuccess : rh_cuda_translate(result, call);
}

/* For the rest of a block in which the driver may compile, which it does under the caller's traps and rounding mode. */
#define RH_DEFAULT_ARITHMETIC() __attribute__((cleanup(rh_cuda_restore_modes))) fenv_t modes = rh_cuda_reset_modes()
fenv_t rh_cuda_reset_modes(void);
void rh_cuda_restore_modes(const fenv_t *modes);

/* RH_CU(MemFree, address) calls cuMemFree, and is a hipError_t. */
#define RH_CU(name, ...) rh_cuda_check(rh_cuda.name(__VA_ARGS__), "cu" #name)

#endif
