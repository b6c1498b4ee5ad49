/* Checks a launch, gathers its arguments and finds its code. */
#ifndef RH_CORE_MODULE_LAUNCH_H
#define RH_CORE_MODULE_LAUNCH_H

#include "core/module/module.h"
#include "core/stream/stream.h"

struct rh_launch_request {
    struct rh_function *function;
    dim3 grid, block;
    size_t dynamic_shared;
    void **parameters; /* a pointer to each argument, or */
    void **extra;      /* HIP_LAUNCH_PARAM_BUFFER_POINTER and its kin */
    bool cooperative;
    const char *name; /* for the timeline; NULL for the kernel's own */
};

/* The command points to `arguments`, which has room for the kernel's argument_size bytes. A bad shape gives
 * hipErrorInvalidConfiguration. A launch `is_kept` if it becomes part of a graph. */
hipError_t rh_launch_prepare(const struct rh_launch_request *request, struct rh_device *device, bool is_kept,
                             void *arguments, struct rh_command *command);
hipError_t rh_launch_submit(const struct rh_launch_request *request, struct rh_stream *stream);

/* The most shared memory, static and dynamic, that a block may have. */
size_t rh_launch_shared_limit(const struct rh_device *device);

#endif
