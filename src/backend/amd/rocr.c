#include "backend/amd/rocr.h"

#include <dlfcn.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "system/float_modes.h"
#include "system/thread.h"
#include "util/log.h"

#define LIBRARY "libhsa-runtime64.so.1"
#define ADVICE "install the runtime of ROCm 5.6 or later (hsa-rocr, or libhsa-runtime64-1)"
#define DRIVER_FILE "/dev/kfd"

struct rh_rocr rh_rocr;

static const struct {
    const char *name;
    size_t offset;
    bool is_needed;
} symbols[] = {
#define NEEDED(name, result, parameters) {"hsa_" #name, offsetof(struct rh_rocr, name), true},
#define LATER(name, result, parameters) {"hsa_" #name, offsetof(struct rh_rocr, name), false},
    RH_ROCR_FUNCTIONS(NEEDED) RH_ROCR_LATER_FUNCTIONS(LATER)
#undef NEEDED
#undef LATER
};

/* Returns the first needed function that the library lacks. */
static const char *bind_symbols(void *library)
{
    for (size_t i = 0; i < RH_COUNT(symbols); i++) {
        void *address = dlsym(library, symbols[i].name);
        memcpy((char *)&rh_rocr + symbols[i].offset, &address, sizeof address);
        if (!address && symbols[i].is_needed)
            return symbols[i].name;
    }
    return NULL;
}

/* AMD's packages do not put it on the loader's path. It is never closed, since it leaves threads behind. */
static void *open_library(char *reason, size_t reason_size)
{
    void *library = dlopen(LIBRARY, RTLD_LAZY | RTLD_LOCAL);
    if (!library)
        snprintf(reason, reason_size, "AMD's runtime was not found (%s); to use an AMD GPU, " ADVICE, dlerror());
    const char *roots[] = {secure_getenv("ROCM_PATH"), "/opt/rocm"};
    for (size_t i = 0; !library && i < RH_COUNT(roots); i++) {
        char path[PATH_MAX];
        if (roots[i] && snprintf(path, sizeof path, "%s/lib/" LIBRARY, roots[i]) < (int)sizeof path)
            library = dlopen(path, RTLD_LAZY | RTLD_LOCAL);
    }
    return library;
}

/* ROCr's threads inherit this one's signal mask and arithmetic. */
static rocr_status start(void)
{
    sigset_t signals = rh_thread_block_signals();
    rh_float_modes modes = rh_float_modes_reset();
    rocr_status status = rh_rocr.init();
    rh_float_modes_restore(&modes);
    pthread_sigmask(SIG_SETMASK, &signals, NULL);
    return status;
}

bool rh_rocr_load(char *reason, size_t reason_size)
{
    void *library = open_library(reason, reason_size);
    if (!library)
        return false;
    const char *missing = bind_symbols(library);
    rocr_status status = missing ? ROCR_ERROR : start();
    if (missing)
        snprintf(reason, reason_size, LIBRARY " lacks %s; " ADVICE, missing);
    else if (status && access(DRIVER_FILE, F_OK))
        snprintf(reason, reason_size, "AMD's runtime sees no GPU, since there is no " DRIVER_FILE);
    else if (status && access(DRIVER_FILE, R_OK | W_OK))
        snprintf(reason, reason_size, "this user may not open " DRIVER_FILE "; join its group, often render");
    else if (status)
        snprintf(reason, reason_size, "AMD's runtime did not start: %s", rh_rocr_describe(status));
    return !status;
}

/* ROCr does not tell its release, so a function that came with ROCm 5.6 stands for it. */
bool rh_rocr_is_recent(char *reason, size_t reason_size)
{
    if (!rh_rocr.amd_portable_close_dmabuf)
        snprintf(reason, reason_size, LIBRARY " is too old; " ADVICE);
    return rh_rocr.amd_portable_close_dmabuf;
}

const char *rh_rocr_describe(rocr_status status)
{
    const char *text = NULL;
    return rh_rocr.status_string(status, &text) == ROCR_SUCCESS && text ? text : "unknown error";
}

/* `plain` marks the codes that say all there is to say, and that programs provoke on purpose. */
static const struct {
    rocr_status status;
    hipError_t error;
    bool plain;
} translations[] = {
    {ROCR_INVALID_ARGUMENT, hipErrorInvalidValue, true},
    {ROCR_INVALID_ALLOCATION, hipErrorInvalidValue, true},
    {ROCR_OUT_OF_RESOURCES, hipErrorOutOfMemory, true},
    {ROCR_NOT_INITIALIZED, hipErrorDeinitialized, false},
    {ROCR_INCOMPATIBLE_ARGUMENTS, hipErrorNoBinaryForGpu, false},
    {ROCR_INVALID_ISA, hipErrorNoBinaryForGpu, false},
    {ROCR_INVALID_ISA_NAME, hipErrorNoBinaryForGpu, false},
    {ROCR_INVALID_CODE_OBJECT, hipErrorInvalidImage, false},
    {ROCR_INVALID_SYMBOL_NAME, hipErrorInvalidImage, false},
};

hipError_t rh_rocr_translate(rocr_status status, const char *call)
{
    size_t i = 0;
    while (i < RH_COUNT(translations) && translations[i].status != status)
        i++;
    bool known = i < RH_COUNT(translations);
    if (known && translations[i].plain)
        rh_log("amd", "%s: %s", call, rh_rocr_describe(status));
    else
        rh_log_error("%s: %s (error %#x of AMD's runtime)", call, rh_rocr_describe(status), status);
    return known ? translations[i].error : hipErrorUnknown;
}
