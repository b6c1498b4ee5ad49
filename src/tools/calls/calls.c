/* The library that `rosehip trace` preloads. It stands in for each function of the API and times it, so that the
 * runtime itself pays nothing for being traceable. */
#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>

#include "system/timeline.h"
#include "tools/calls/api.h"
#include "util/clock.h"
#include "util/log.h"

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

static void record(const char *name, uint64_t start, const void *status)
{
    static void *_Atomic error_name;
    struct rh_span span = {.start = start, .end = rh_clock_now()};
    int saved = errno;
    hipError_t err = status ? *(const hipError_t *)status : hipSuccess;
    rh_timeline_add(RH_SPAN_CALL, &span, name,
                    err ? ((__typeof__(hipGetErrorName) *)find(&error_name, "hipGetErrorName"))(err) : "");
    errno = saved;
}

#define RH_CALL(type, name, parameters, arguments)                                                                     \
    RH_EXPORT type name parameters                                                                                     \
    {                                                                                                                  \
        static void *_Atomic rh_slot;                                                                                  \
        __typeof__(name) *rh_function = (__typeof__(name) *)find(&rh_slot, #name);                                     \
        uint64_t rh_start = rh_clock_now();                                                                            \
        type rh_result = rh_function arguments;                                                                        \
        record(#name, rh_start, IS_STATUS(#type) ? (const void *)&rh_result : NULL);                                   \
        return rh_result;                                                                                              \
    }
#define IS_STATUS(type_name) (!strcmp(type_name, "hipError_t"))

#include "calls.def"
