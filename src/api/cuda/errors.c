/* CUDA's errors. HIP took its codes from CUDA, so few need translating. */
#include <ctype.h>
#include <pthread.h>

#include "api/cuda/adapters.h"
#include "util/log.h"

enum { MAX_TEXT = 48 };

static const struct error {
    int code;
    const char *runtime_name, *driver_name; /* "-" if there is none */
} errors[] = {
#include <cuda_errors.def>
};

cudaError_t rh_cuda_status(hipError_t status)
{
    switch (status) {
    case hipErrorInvalidChannelDescriptor:
        return cudaErrorInvalidChannelDescriptor;
    case hipErrorInvalidTexture:
        return cudaErrorInvalidTexture;
    case hipErrorContextIsDestroyed: /* HIP's word for a stream that does not exist */
        return cudaErrorInvalidResourceHandle;
    default:
        return (cudaError_t)status;
    }
}

static const struct error *find(int code)
{
    for (size_t i = 0; i < RH_COUNT(errors); i++)
        if (errors[i].code == code)
            return &errors[i];
    return NULL;
}

static bool is_of_runtime(const struct error *error)
{
    return error && *error->runtime_name != '-';
}

static bool is_of_driver(const struct error *error)
{
    return error && *error->driver_name != '-';
}

CUresult rh_cuda_driver_status(hipError_t status, hipError_t last)
{
    if (!status)
        return CUDA_SUCCESS;
    rh_last_error_restore(last);
    cudaError_t code = rh_cuda_status(status);
    if (code == cudaErrorInvalidDeviceFunction)
        return CUDA_ERROR_INVALID_HANDLE;
    return is_of_driver(find((int)code)) ? (CUresult)code : CUDA_ERROR_INVALID_VALUE;
}

hipError_t rh_cuda_lacks(const char *what)
{
    rh_log_error("%s is not supported", what);
    return rh_result(hipErrorNotSupported);
}

static char spelt[RH_COUNT(errors)][MAX_TEXT];

/* The words of each name: cudaErrorInvalidHostPointer gives "invalid host pointer". */
static void spell_names(void)
{
    for (size_t i = 0; i < RH_COUNT(errors); i++) {
        const char *name = is_of_runtime(&errors[i]) ? errors[i].runtime_name : errors[i].driver_name;
        if (!errors[i].code)
            continue;
        name += is_of_runtime(&errors[i]) ? strlen("cudaError") : strlen("CUDA_ERROR_");
        for (size_t length = 0; *name && length + 2 < MAX_TEXT; name++) {
            if (length && isupper(*name) && islower(name[-1]))
                spelt[i][length++] = ' ';
            spelt[i][length++] = (char)(*name == '_' ? ' ' : tolower(*name));
        }
    }
}

static const char *text_of(const struct error *error)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (error->code == cudaErrorNoDevice)
        return "no CUDA-capable device is detected";
    hipError_t same = (hipError_t)error->code;
    bool is_shared = error->code <= cudaErrorGraphExecUpdateFailure && error->code != cudaErrorInvalidPtx &&
                     strcmp(hipGetErrorName(same), hipGetErrorName(hipErrorUnknown)) != 0;
    if (is_shared || error->code == cudaErrorUnknown)
        return hipGetErrorString(same);
    pthread_once(&once, spell_names);
    return spelt[error - errors];
}

const char *rh_cuda_error_name(cudaError_t error)
{
    const struct error *found = find((int)error);
    return is_of_runtime(found) ? found->runtime_name : "unrecognized error code";
}

const char *rh_cuda_error_text(cudaError_t error)
{
    const struct error *found = find((int)error);
    return is_of_runtime(found) ? text_of(found) : "unrecognized error code";
}

hipError_t rh_cuda_driver_error_name(CUresult error, const char **name)
{
    const struct error *found = find((int)error);
    if (name)
        *name = is_of_driver(found) ? found->driver_name : NULL;
    return rh_result(name && *name ? hipSuccess : hipErrorInvalidValue);
}

hipError_t rh_cuda_driver_error_text(CUresult error, const char **text)
{
    const struct error *found = find((int)error);
    if (text)
        *text = is_of_driver(found) ? text_of(found) : NULL;
    return rh_result(text && *text ? hipSuccess : hipErrorInvalidValue);
}
