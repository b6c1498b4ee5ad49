#include "backend/nvidia/driver.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

#include "util/log.h"

#define LIBRARY "libcuda.so.1"
#define ADVICE "install NVIDIA's driver, release 525 or later"

enum { OLDEST_VERSION = 12000 };
enum { STUB_LIBRARY = 34, NO_DEVICE = 100, NOT_FOUND = 500, DRIVER_MISMATCH = 803, COMPATIBILITY_UNSUPPORTED = 804 };

struct rh_cuda rh_cuda;

static const struct {
    const char *name;
    size_t offset;
} symbols[] = {
#define ROW(name, version, parameters) {"cu" #name #version, offsetof(struct rh_cuda, name)},
    RH_CUDA_FUNCTIONS(ROW)
#undef ROW
};

/* Returns the first function that the library lacks, having bound all the others. */
static const char *bind_symbols(void *library)
{
    const char *missing = NULL;
    for (size_t i = 0; i < RH_COUNT(symbols); i++) {
        void *address = dlsym(library, symbols[i].name);
        memcpy((char *)&rh_cuda + symbols[i].offset, &address, sizeof address);
        if (!address && !missing)
            missing = symbols[i].name;
    }
    return missing;
}

static const char *describe(CUresult result)
{
    const char *text = NULL;
    return rh_cuda.GetErrorString(result, &text) == CUDA_SUCCESS && text ? text : "unknown error";
}

static enum rh_cuda_state explain(CUresult result, char *reason, size_t reason_size)
{
    if (result == NO_DEVICE)
        snprintf(reason, reason_size, "the NVIDIA driver sees no GPU");
    else if (result == STUB_LIBRARY)
        snprintf(reason, reason_size, LIBRARY " is the CUDA toolkit's stub; take it off the library path, or " ADVICE);
    else if (result == DRIVER_MISMATCH || result == COMPATIBILITY_UNSUPPORTED)
        snprintf(reason, reason_size,
                 LIBRARY " does not match NVIDIA's kernel module; restart the machine, or " ADVICE);
    else
        snprintf(reason, reason_size, "the NVIDIA driver did not start: %s", describe(result));
    return result == NO_DEVICE || result == STUB_LIBRARY ? RH_CUDA_ABSENT : RH_CUDA_UNUSABLE;
}

enum rh_cuda_state rh_cuda_load(char *reason, size_t reason_size)
{
    /* Never closed: the driver leaves threads and exit handlers behind. */
    void *library = dlopen(LIBRARY, RTLD_LAZY | RTLD_LOCAL);
    if (!library) {
        snprintf(reason, reason_size, "no NVIDIA driver was found (%s); to use a GPU, " ADVICE, dlerror());
        return RH_CUDA_ABSENT;
    }
    const char *missing = bind_symbols(library);
    CUresult result = rh_cuda.DriverGetVersion ? rh_cuda.DriverGetVersion(&rh_cuda.version) : NOT_FOUND;
    if (result == STUB_LIBRARY)
        return explain(result, reason, reason_size);
    if (result == CUDA_SUCCESS && rh_cuda.version < OLDEST_VERSION) {
        snprintf(reason, reason_size, "the NVIDIA driver is too old (CUDA %d.%d); " ADVICE, rh_cuda.version / 1000,
                 rh_cuda.version % 1000 / 10);
        return RH_CUDA_UNUSABLE;
    }
    if (missing) {
        snprintf(reason, reason_size, LIBRARY " lacks %s; " ADVICE, missing);
        return RH_CUDA_UNUSABLE;
    }
    result = rh_cuda.Init(0);
    return result == CUDA_SUCCESS ? RH_CUDA_READY : explain(result, reason, reason_size);
}

/* `plain` marks the codes that say all there is to say, and that programs provoke on purpose. */
static const struct {
    CUresult result;
    hipError_t error;
    bool plain;
} translations[] = {
    {1, hipErrorInvalidValue, true},
    {2, hipErrorOutOfMemory, true},
    {3, hipErrorNotInitialized, false},
    {4, hipErrorDeinitialized, true},
    {36, hipErrorInsufficientDriver, false},
    {46, hipErrorContextAlreadyInUse, false}, /* another process has the GPU to itself */
    {100, hipErrorNoDevice, false},
    {101, hipErrorInvalidDevice, true},
    {200, hipErrorInvalidImage, false},
    {201, hipErrorInvalidContext, false},
    {205, hipErrorMapFailed, false},
    {206, hipErrorUnmapFailed, false},
    {208, hipErrorAlreadyMapped, true},
    {209, hipErrorNoBinaryForGpu, false},
    {211, hipErrorNotMapped, false},
    {214, hipErrorECCNotCorrectable, false},
    {215, hipErrorUnsupportedLimit, true},
    {216, hipErrorContextAlreadyInUse, false},
    {217, hipErrorPeerAccessUnsupported, true},
    {218, hipErrorInvalidKernelFile, false},
    {220, hipErrorECCNotCorrectable, false}, /* on NVLink */
    {221, hipErrorInvalidKernelFile, false}, /* the driver's PTX compiler is not installed */
    {222, hipErrorInvalidKernelFile, false}, /* or it is older than the PTX */
    {223, hipErrorInvalidKernelFile, false}, /* or it is turned off */
    {226, hipErrorLaunchFailure, false},
    {304, hipErrorOperatingSystem, false},
    {400, hipErrorInvalidHandle, true},
    {401, hipErrorIllegalState, false},
    {500, hipErrorNotFound, true},
    {600, hipErrorNotReady, true},
    {700, hipErrorIllegalAddress, true},
    {701, hipErrorLaunchOutOfResources, true},
    {702, hipErrorLaunchTimeOut, true},
    {704, hipErrorPeerAccessAlreadyEnabled, true},
    {705, hipErrorPeerAccessNotEnabled, true},
    {709, hipErrorContextIsDestroyed, false},
    {710, hipErrorAssert, true},
    {712, hipErrorHostMemoryAlreadyRegistered, true},
    {713, hipErrorHostMemoryNotRegistered, true},
    {714, hipErrorIllegalAddress, false}, /* a stack overflow */
    {715, hipErrorLaunchFailure, true},   /* an illegal instruction, which a trap is */
    {716, hipErrorIllegalAddress, false}, /* a misaligned address */
    {717, hipErrorIllegalAddress, false}, /* an address in the wrong space */
    {718, hipErrorLaunchFailure, false},
    {719, hipErrorLaunchFailure, true},
    {720, hipErrorCooperativeLaunchTooLarge, true},
    {800, hipErrorNotSupported, false}, /* not permitted, as in a callback of a CUDA library's */
    {801, hipErrorNotSupported, true},
    {900, hipErrorStreamCaptureUnsupported, false}, /* a CUDA library in the process is capturing */
    {901, hipErrorStreamCaptureInvalidated, false},
};

hipError_t rh_cuda_translate(CUresult result, const char *call)
{
    size_t i = 0;
    while (i < RH_COUNT(translations) && translations[i].result != result)
        i++;
    bool known = i < RH_COUNT(translations);
    if (known && translations[i].plain)
        rh_log("nvidia", "%s: %s", call, describe(result));
    else
        rh_log_error("%s: %s (error %d of the NVIDIA driver)", call, describe(result), result);
    return known ? translations[i].error : hipErrorUnknown;
}

fenv_t rh_cuda_reset_modes(void)
{
    fenv_t modes;
    fegetenv(&modes);
    fesetenv(FE_DFL_ENV);
    return modes;
}

void rh_cuda_restore_modes(const fenv_t *modes)
{
    fesetenv(modes);
}
