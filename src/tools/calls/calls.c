/* The library that `rosehip trace` preloads. It stands in for each function of the API and times it, so that the
 * runtime itself pays nothing for being traceable. */
#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>

#include "system/timeline.h"
#include "tools/calls/api.h"
#include "util/clock.h"
#include "util/log.h"

/* After HIP's, whose types then keep their own tags. */
#include <cuda.h>
#include <cuda_runtime_api.h>

/* By the library's name, since RTLD_NEXT does not reach one that came in with a plug-in. */
static void *find(void *_Atomic *slot, const char *name)
{
    if (*slot)
        return *slot;
    void *runtime = dlopen("librosehip.so.1", RTLD_LAZY | RTLD_NOLOAD);
    void *function = dlsym(runtime ? runtime : RTLD_NEXT, name);
    if (!function) {
        rh_log_error("the program called %s, and has loaded no runtime that has it", name);
        abort();
    }
    return *slot = function;
}

/* `type` is that of a function's result, and says whether that is a status, and whose. */
static const char *error_name(const char *type, const void *result)
{
    static void *_Atomic of_hip, *_Atomic of_runtime, *_Atomic of_driver;
    const char *name = NULL;
    if (!strcmp(type, "hipError_t") && *(const hipError_t *)result)
        name = ((__typeof__(hipGetErrorName) *)find(&of_hip, "hipGetErrorName"))(*(const hipError_t *)result);
    else if (!strcmp(type, "cudaError_t") && *(const cudaError_t *)result)
        name = ((__typeof__(cudaGetErrorName) *)find(&of_runtime, "cudaGetErrorName"))(*(const cudaError_t *)result);
    else if (!strcmp(type, "CUresult") && *(const CUresult *)result)
        ((__typeof__(cuGetErrorName) *)find(&of_driver, "cuGetErrorName_rosehip"))(*(const CUresult *)result, &name);
    return name ? name : "";
}

static void record(const char *name, uint64_t start, const char *type, const void *result)
{
    struct rh_span span = {.start = start, .end = rh_clock_now()};
    int saved = errno;
    rh_timeline_add(RH_SPAN_CALL, &span, name, error_name(type, result));
    errno = saved;
}

/* `name` is what a trace shows, `form` the function in C, and `label` its symbol. */
#define RH_CUDA_CALL(type, name, form, label, parameters, arguments)                                                   \
    RH_EXPORT type form parameters __asm__(label);                                                                     \
    type form parameters                                                                                               \
    {                                                                                                                  \
        static void *_Atomic rh_slot;                                                                                  \
        __typeof__(form) *rh_function = (__typeof__(form) *)find(&rh_slot, label);                                     \
        uint64_t rh_start = rh_clock_now();                                                                            \
        type rh_result = rh_function arguments;                                                                        \
        record(#name, rh_start, #type, &rh_result);                                                                    \
        return rh_result;                                                                                              \
    }
#define RH_CALL(type, name, parameters, arguments) RH_CUDA_CALL(type, name, name, #name, parameters, arguments)

#include "calls.def"
#include <cuda_calls.def>
