/* What the files of the NVIDIA back end share. The functions named rh_nvidia_<operation> fill in core/backend.h's
 * table, and are documented there. */
#ifndef RH_BACKEND_NVIDIA_NVIDIA_H
#define RH_BACKEND_NVIDIA_NVIDIA_H

#include <pthread.h>
#include <stdatomic.h>

#include "backend/nvidia/driver.h"
#include "core/backend.h"

struct rh_gpu {
    CUdevice device;
    int shared_limit; /* bytes a block, static and dynamic together */
    uint64_t resident_threads;
    hipError_t loss;            /* why its context could not be made again after a fault */
    atomic_bool has_failed;     /* some wait has, so all others may */
    pthread_mutex_t lock;       /* for making what follows */
    _Atomic(CUcontext) context; /* the device's primary one, which CUDA libraries in the process use too */
    CUfunction value_kernel;    /* see value.c */
    atomic_flag is_staging;     /* guards the next */
    struct rh_gpu_staging *staging;
};

struct rh_gpu_queue {
    struct rh_gpu *gpu;
    CUstream stream;
    _Atomic uint64_t submitted, finished; /* commands; the second may lag */
};

struct rh_gpu_marker {
    struct rh_gpu *gpu;
    CUevent event;
};

static inline struct rh_gpu *rh_gpu_of(struct rh_hardware *hardware)
{
    return (struct rh_gpu *)hardware;
}

/* Makes the GPU's context current on this thread, creating it at the first call. */
hipError_t rh_gpu_enter(struct rh_gpu *gpu);

/* Calls the driver in the GPU's context. */
#define RH_GPU_CALL(gpu, name, ...)                                                                                    \
    __extension__({                                                                                                    \
        hipError_t entered = rh_gpu_enter(gpu);                                                                        \
        entered == hipSuccess ? RH_CU(name, __VA_ARGS__) : entered;                                                    \
    })

hipError_t rh_gpu_describe(struct rh_gpu *gpu, struct rh_hardware_info *info);
size_t rh_gpu_page_size(struct rh_gpu *gpu);
/* 0 if either side has gaps. */
size_t rh_gpu_contiguous_size(const struct rh_copy *copy);

/* These need the context current. `grid_state` is zeroed memory for a cooperative launch, and otherwise NULL. */
hipError_t rh_gpu_launch(CUstream stream, const struct rh_launch *launch, void *grid_state);
hipError_t rh_gpu_submit(struct rh_gpu *gpu, CUstream stream, const struct rh_command *command);
hipError_t rh_gpu_copy(CUstream stream, const struct rh_copy *copy);
/* Does the whole copy and returns true, if that is quicker than the driver's way. */
bool rh_gpu_stage(struct rh_gpu *gpu, CUstream stream, const struct rh_copy *copy, hipError_t *status);
hipError_t rh_gpu_fill(CUstream stream, const struct rh_fill *fill);
hipError_t rh_gpu_value(struct rh_gpu *gpu, CUstream stream, const struct rh_value *value, bool write);

hipError_t rh_nvidia_memory_info(struct rh_hardware *hardware, size_t *available, size_t *total);
hipError_t rh_nvidia_allocate(struct rh_hardware *hardware, enum rh_memory_kind kind, size_t size, void **address);
void rh_nvidia_free(struct rh_hardware *hardware, enum rh_memory_kind kind, void *address, size_t size);
hipError_t rh_nvidia_pin(struct rh_hardware *hardware, void *host, size_t size, unsigned flags, void **device);
void rh_nvidia_unpin(struct rh_hardware *hardware, void *host);
hipError_t rh_nvidia_advise(struct rh_hardware *hardware, const void *address, size_t size, hipMemoryAdvise advice,
                            struct rh_hardware *target);
hipError_t rh_nvidia_export_memory(struct rh_hardware *hardware, void *address, size_t size,
                                   char handle[RH_SHARED_MEMORY_HANDLE_SIZE]);
hipError_t rh_nvidia_import_memory(struct rh_hardware *hardware, const char handle[RH_SHARED_MEMORY_HANDLE_SIZE],
                                   void **address, size_t *size);
void rh_nvidia_close_memory(struct rh_hardware *hardware, void *address, size_t size);
extern const struct rh_virtual_memory rh_nvidia_virtual_memory;

hipError_t rh_nvidia_queue_create(struct rh_hardware *hardware, int priority, struct rh_queue **queue);
void rh_nvidia_queue_destroy(struct rh_queue *queue);
hipError_t rh_nvidia_submit(struct rh_queue *queue, const struct rh_command *command);
hipError_t rh_nvidia_queue_wait(struct rh_queue *queue, bool block);
hipError_t rh_nvidia_marker_create(struct rh_hardware *hardware, bool timed, struct rh_marker **marker);
void rh_nvidia_marker_destroy(struct rh_marker *marker);
hipError_t rh_nvidia_marker_wait(struct rh_marker *marker, bool block);
hipError_t rh_nvidia_marker_elapsed(struct rh_marker *start, struct rh_marker *end, float *milliseconds);

hipError_t rh_nvidia_assemble(struct rh_hardware *hardware, const char *name, struct rh_code *code);
hipError_t rh_nvidia_program_load(struct rh_hardware *hardware, const struct rh_program_source *source,
                                  struct rh_program_info *info, struct rh_program **program);
void rh_nvidia_program_unload(struct rh_hardware *hardware, struct rh_program *program);
hipError_t rh_nvidia_occupancy(struct rh_hardware *hardware, struct rh_program *program, int threads,
                               size_t dynamic_shared, int *blocks);

hipError_t rh_nvidia_replay_make(struct rh_hardware *hardware, const struct rh_replay_step *steps, size_t count,
                                 struct rh_replay **replay);
void rh_nvidia_replay_destroy(struct rh_hardware *hardware, struct rh_replay *replay);

#endif
