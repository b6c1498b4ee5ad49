#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "mock.h"

enum { INVALID_VALUE = 1, INVALID_CONTEXT = 201, NOT_READY = 600, PCI_BUS = 33 };

#define OUTCOME mock_outcome(__func__)

static _Thread_local CUcontext current;

static int setting(const char *name, int usual)
{
    const char *text = getenv(name);
    return text ? (int)strtol(text, NULL, 10) : usual;
}

static bool needs_context(const char *function)
{
    static const char *const others[] = {"cuInit", "cuDriver", "cuDevice", "cuCtxSetCurrent", "cuMemGetAllocation"};
    for (size_t i = 0; i < RH_COUNT(others); i++)
        if (!strncmp(function, others[i], strlen(others[i])))
            return false;
    return true;
}

CUresult mock_outcome(const char *function)
{
    const char *failure = getenv("MOCK_FAIL");
    size_t length = strlen(function);
    if (failure && !strncmp(failure, function, length) && failure[length] == ':')
        return (CUresult)strtol(failure + length + 1, NULL, 10);
    return current || !needs_context(function) ? CUDA_SUCCESS : INVALID_CONTEXT;
}

/* A function whose whole work is to store one result. */
#define GIVES(name, parameters, statement)                                                                             \
    RH_EXPORT CUresult name parameters                                                                                 \
    {                                                                                                                  \
        CUresult outcome = OUTCOME;                                                                                    \
        if (outcome == CUDA_SUCCESS)                                                                                   \
            statement;                                                                                                 \
        return outcome;                                                                                                \
    }

static int attribute_of(int attribute)
{
    int sm = setting("MOCK_SM", 90);
    enum { WARP_SIZE = 10, MAJOR = 75, MINOR = 76 };
    return attribute == WARP_SIZE ? 32 : attribute == MAJOR ? sm / 10 : attribute == MINOR ? sm % 10 : 1024;
}

static char object[1], spare[1];

static void wait_for_gpu(void)
{
    if (setting("MOCK_BUSY", 0) && current != (CUcontext)spare)
        abort();
}

/* The first stream that is made is the one that can be busy. */
static _Atomic uintptr_t streams;

RH_EXPORT CUresult cuStreamQuery(CUstream stream)
{
    return (uintptr_t)stream == 1 && setting("MOCK_BUSY", 0) ? NOT_READY : OUTCOME;
}

/* Parameters that come after the last one used are left out. */
GIVES(cuDriverGetVersion, (int *version), *version = setting("MOCK_VERSION", 13000))
GIVES(cuDeviceGetCount, (int *count), *count = setting("MOCK_COUNT", 1))
GIVES(cuDeviceGet, (CUdevice * device, int ordinal), *device = ordinal)
GIVES(cuDeviceCanAccessPeer, (int *can), *can = 1)
GIVES(cuCtxDisablePeerAccess, (void), printf("peer closed;"))
GIVES(cuCtxCreate_v2, (void **context), (*context = spare, printf("new context;")))
GIVES(cuCtxDestroy_v2, (void), printf("context gone;"))
GIVES(cuModuleGetFunction, (void **function), *function = object)
GIVES(cuModuleLoadData, (void **module), (wait_for_gpu(), *module = object))
GIVES(cuLaunchKernelEx, (void), printf("%s", current == (CUcontext)spare ? "launch there;" : ""))
GIVES(cuDeviceGetName, (char *name, int size), snprintf(name, size, "Mock GPU"))
GIVES(cuDeviceGetAttribute, (int *value, int attribute, CUdevice device),
      *value = attribute == PCI_BUS ? device : attribute_of(attribute))
GIVES(cuDevicePrimaryCtxRetain, (void **context), *context = object)
GIVES(cuCtxSetCurrent, (CUcontext context), current = context)
GIVES(cuMemGetAllocationGranularity, (size_t *size), *size = 2 << 20)
GIVES(cuMemAlloc_v2, (void **address, size_t size), *address = aligned_alloc(256, rh_align_up(size, 256)))
GIVES(cuMemAllocManaged, (void **address, size_t size), *address = aligned_alloc(256, rh_align_up(size, 256)))
GIVES(cuMemHostAlloc, (void **address, size_t size), *address = aligned_alloc(256, rh_align_up(size, 256)))
GIVES(cuMemFree_v2, (void *address), (wait_for_gpu(), free(address)))
GIVES(cuStreamCreateWithPriority, (uintptr_t *stream), *stream = ++streams)
GIVES(cuMemcpyAsync, (void *to, const void *from, size_t size), memcpy(to, from, size))
GIVES(cuLinkComplete, (CUlinkState link, void **cubin, size_t *size), ((void)link, *cubin = object, *size = 1))
GIVES(cuKernelGetAttribute, (int *value), *value = setting("MOCK_LOCALS", 0))
GIVES(cuFuncGetAttribute, (int *value), *value = 1024)

RH_EXPORT CUresult cuGetErrorString(CUresult result, const char **text)
{
    *text = result ? "a mock error" : "no error";
    return CUDA_SUCCESS;
}

RH_EXPORT CUresult cuMemcpy3DAsync_v2(const CUDA_MEMCPY3D *box)
{
    return box->from.pitch > INT32_MAX || box->to.pitch > INT32_MAX ? INVALID_VALUE : OUTCOME;
}

static void print_directive(const char *ptx, const char *directive)
{
    const char *line = strstr(ptx, directive);
    printf("%.*s;", line ? (int)strcspn(line, "\n") : 0, line ? line : "");
}

RH_EXPORT CUresult cuLibraryLoadData(CUlibrary *library, const char *ptx)
{
    *library = (CUlibrary)object;
    printf("whole%s;", strstr(ptx, ".minnctapersm") ? " and bounded" : "");
    return OUTCOME;
}

RH_EXPORT CUresult cuLinkAddData_v2(CUlinkState link, int type, const char *ptx, size_t size)
{
    (void)link;
    if (type != CU_JIT_INPUT_PTX || ptx[size - 1])
        return INVALID_VALUE;
    print_directive(ptx, ".version");
    print_directive(ptx, ".target");
    return OUTCOME;
}
