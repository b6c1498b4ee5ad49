/* What the maths libraries ask of the runtime beyond HIP's own API. Both are built together, so it may change freely.
 */
#ifndef RH_ABI_LIBRARY_H
#define RH_ABI_LIBRARY_H

#include <hip/hip_runtime_api.h>
#include <stdbool.h>

#include "abi/request.h"

/* A GPU's own stream, and what the libraries keep for it. They have it to themselves while a routine runs. */
struct rh_native_queue {
    void *stream;
    void *state;
    void (*destroy)(void *state); /* called some time after the stream has gone, when the GPU may be waited for */
};

enum rh_touch {
    RH_TOUCH_REACH = 0, /* may be read, whether or not anything has written it */
    RH_TOUCH_READ = 1 << 0,
    RH_TOUCH_WRITE = 1 << 1,
    RH_TOUCH_UPDATE = RH_TOUCH_READ | RH_TOUCH_WRITE,
};

struct rh_toucher {
    /* `origin` is the pointer that the program gave. Returns false if the bytes are not in its allocation. */
    bool (*touch)(struct rh_toucher *toucher, const void *origin, const void *address, size_t size, enum rh_touch how);
};

/* A command that runs a library's host code in a stream's order. On the CPU it does the work, and on a GPU it gives the
 * work to `queue`. It calls nothing of HIP's. */
struct rh_routine {
    const char *name; /* lasts as long as the process */
    hipError_t (*run)(const void *arguments, struct rh_native_queue *queue);
    /* For the checker, just before it runs: names all the device memory that it will touch. */
    void (*describe)(const void *arguments, struct rh_toucher *toucher);
    const void *arguments; /* copied, to a multiple of RH_ROUTINE_ALIGNMENT */
    uint32_t size;
    bool needs_host; /* on a GPU it reads what earlier work has written, or waits for its own */
};

#define RH_ROUTINE_ALIGNMENT 16

/* A code object that is part of the libraries. It runs beside any chip, with warps of either size. */
struct rh_kernel_file {
    const void *image;
    void *_Atomic module; /* the runtime's; starts as NULL */
};

struct rh_kernel_call {
    struct rh_kernel_file *file;
    const char *kernel;
    const char *name; /* for the timeline; lasts as long as the process */
    dim3 grid, block;
    const void *argument; /* it has one */
};

struct rh_stream_facts {
    enum rh_target_kind target;
    int device, multiprocessors;
    bool is_capturing;
};

struct rh_library_interface {
    hipError_t (*look_at)(hipStream_t stream, struct rh_stream_facts *facts);
    /* An awaited routine has ended when this returns. */
    hipError_t (*submit)(hipStream_t stream, const struct rh_routine *routine, bool awaited);
    /* Runs a routine now, in a stream of that device that waits for none of the program's work. */
    hipError_t (*run_aside)(int device, const struct rh_routine *routine);
    hipError_t (*wait)(int device);
    hipError_t (*launch)(hipStream_t stream, const struct rh_kernel_call *call);
    /* Makes `file` stand for the program's module that has a kernel. Fails as rh_modules_find_kernel() does. */
    hipError_t (*find_kernel)(int device, const char *kernel, struct rh_kernel_file *file);
    /* As hipMallocAsync, from a pool that the program does not see. */
    hipError_t (*borrow)(hipStream_t stream, size_t size, void **address);
    /* Calls body(context, i) for each i below count, on the caller and on the CPU's idle workers. */
    void (*each)(size_t count, void (*body)(void *context, size_t index), void *context);
    unsigned (*worker_count)(void);
};

const struct rh_library_interface *__rosehip_library_interface(void);

#endif
