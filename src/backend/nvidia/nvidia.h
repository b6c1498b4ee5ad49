/* What the files of the NVIDIA back end share. The functions named rh_nvidia_<operation> fill in
 * core/device/backend.h's table, and are documented there. */
#ifndef RH_BACKEND_NVIDIA_NVIDIA_H
#define RH_BACKEND_NVIDIA_NVIDIA_H

#include <pthread.h>
#include <stdatomic.h>

#include "backend/nvidia/driver.h"
#include "core/base/backlog.h"
#include "core/device/backend.h"
#include "util/macros.h"

/* See placing.c. */
#define RH_GPU_SPARES 8

struct rh_gpu_spare {
    CUcontext context;
    _Atomic size_t stack_size;
    atomic_int users;
};

struct rh_gpu {
    CUdevice device;
    int shared_limit; /* bytes a block, static and dynamic together */
    uint64_t resident_threads;
    bool pins_read_only;
    hipError_t loss;            /* why its context could not be made again after a fault */
    atomic_bool has_failed;     /* some wait has, so all others may */
    atomic_int fault;           /* the hipError_t of a command that failed after it was submitted */
    pthread_mutex_t lock;       /* for the next two */
    atomic_bool is_in_use;      /* the context is there, or is being made */
    _Atomic(CUcontext) context; /* the device's primary one, which CUDA libraries in the process use too */
    struct rh_gpu_queue *queues;
    atomic_flag is_staging; /* guards the next */
    struct rh_gpu_staging *staging;

    /* Written by whoever has the driver wait for the GPU, and read by whoever gives it work that may wait. */
    pthread_rwlock_t quiet;
    _Atomic(struct rh_gpu_litter *) litter;                   /* see activity.c */
    _Atomic size_t device_litter, host_litter, litter_weight; /* bytes */

    pthread_mutex_t loading; /* comes before `quiet`, and guards the rest against change */
    _Atomic size_t stack_size;
    bool is_stuck; /* a load has lost patience with the primary context */
    struct rh_gpu_spare spares[RH_GPU_SPARES];
    atomic_int spare_count, spare_users;
    uint64_t spare_time; /* when one was last asked for */
    struct rh_gpu_program *strays;
};

struct rh_gpu_queue {
    struct rh_backlog backlog; /* what the driver cannot be given yet */
    struct rh_gpu *gpu;
    CUstream stream;
    struct rh_native_queue native;
    CUevent bell; /* for its backlog to sleep on; NULL until that is needed */
    /* Commands that the driver has been given, those known to have ended, and the last that may wait. */
    _Atomic uint64_t issued, drained, last_waiting;
    atomic_int refusal;                /* the hipError_t of an awaited command, for the wait to return */
    struct rh_gpu_queue *next, **link; /* the second is NULL once the stream is destroyed */
};

/* One recording of a marker. Its event is recorded once `count` tasks of `backlog`, if there is one, are done. */
struct rh_gpu_point {
    atomic_int references;
    struct rh_gpu *gpu;
    CUevent event;
    struct rh_backlog *backlog;
    uint64_t count;
};

/* An instantiated graph. Its launches reach the driver in the order in which they were submitted. */
struct rh_gpu_replay {
    atomic_int references;
    struct rh_gpu *gpu;
    CUgraphExec exec;
    bool may_wait;
    struct rh_backlog *backlog; /* as in a point, for its last launch; it is the start of that queue */
    uint64_t count;
    bool is_heir; /* that launch was of the replay that it superseded, which the driver does not order it with */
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

/* activity.c. This is of the kernels in the primary context. */
bool rh_gpu_may_be_waiting(struct rh_gpu *gpu);
/* Between these two that stays false. They need `loading` held. */
bool rh_gpu_begin_quiet(struct rh_gpu *gpu);
void rh_gpu_end_quiet(struct rh_gpu *gpu);
void rh_gpu_watch(struct rh_gpu_queue *queue);
void rh_gpu_unwatch(struct rh_gpu_queue *queue);
void rh_gpu_discard_module(struct rh_gpu *gpu, CUmodule module);
void rh_gpu_discard_state(struct rh_gpu *gpu, const struct rh_native_queue *native);
/* Frees what was discarded, if the GPU is idle; or whatever it is doing, and says whether there was anything. */
void rh_gpu_tidy(struct rh_gpu *gpu);
bool rh_gpu_sweep(struct rh_gpu *gpu);
/* placing.c. Needs `loading` held, and no kernel that may be waiting in any context. */
void rh_gpu_leave_spares(struct rh_gpu *gpu);

enum rh_drain { RH_DRAIN_ASK, RH_DRAIN_WAIT, RH_DRAIN_SLEEP /* only for the backlog's runner */ };

/* For the part of a queue's work that the driver has. */
hipError_t rh_gpu_drain(struct rh_gpu_queue *queue, enum rh_drain how);
/* What a wait returns, given what the driver said. */
hipError_t rh_gpu_end_wait(struct rh_gpu *gpu, hipError_t status);

/* marker.c. The first gives the point that a marker stands for. The second makes it a new one, which will be recorded
 * by that backlog's next task, or else by the caller. */
struct rh_gpu_point *rh_gpu_hold_point(struct rh_marker *handle);
hipError_t rh_gpu_move_marker(struct rh_marker *handle, struct rh_backlog *backlog, struct rh_gpu_point **point);
/* Accepts NULL, as does the next. */
void rh_gpu_release_point(struct rh_gpu_point *point);
void rh_gpu_release_replay(struct rh_gpu_replay *replay);

/* These need the context current. The first takes launches, copies, fills, prefetches and writes of values. */
hipError_t rh_gpu_issue(struct rh_gpu *gpu, CUstream stream, const struct rh_command *command);
hipError_t rh_gpu_copy(CUstream stream, const struct rh_copy *copy);
/* Does the whole copy and returns true, if that is quicker than the driver's way. */
bool rh_gpu_stage(struct rh_gpu *gpu, CUstream stream, const struct rh_copy *copy, hipError_t *status);
hipError_t rh_gpu_fill(CUstream stream, const struct rh_fill *fill);
hipError_t rh_gpu_write_value(CUstream stream, const struct rh_value *value);
/* Blocks until the value is there. The stream is idle. */
hipError_t rh_gpu_await_value(struct rh_gpu *gpu, CUstream stream, const struct rh_value *value);

enum rh_activity rh_nvidia_activity(struct rh_hardware *hardware);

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

hipError_t rh_nvidia_queue_create(struct rh_hardware *hardware, int priority, struct rh_queue **result);
void rh_nvidia_queue_destroy(struct rh_queue *handle);
hipError_t rh_nvidia_submit(struct rh_queue *handle, const struct rh_command *command);
hipError_t rh_nvidia_queue_wait(struct rh_queue *handle, bool block);
hipError_t rh_nvidia_marker_create(struct rh_hardware *hardware, unsigned flags, struct rh_marker **result);
void rh_nvidia_marker_destroy(struct rh_marker *handle);
hipError_t rh_nvidia_marker_wait(struct rh_marker *marker, bool block);
hipError_t rh_nvidia_marker_elapsed(struct rh_marker *start, struct rh_marker *end, float *milliseconds);

hipError_t rh_nvidia_assemble(struct rh_hardware *hardware, const char *name, struct rh_code *code);
hipError_t rh_nvidia_program_load(struct rh_hardware *hardware, const struct rh_program_source *source,
                                  struct rh_program_info *info, struct rh_program **program);
void rh_nvidia_program_unload(struct rh_hardware *hardware, struct rh_program *program);
hipError_t rh_nvidia_occupancy(struct rh_hardware *hardware, struct rh_program *program, int threads,
                               size_t dynamic_shared, int *blocks);

bool rh_nvidia_can_replay(const struct rh_command *command);
hipError_t rh_nvidia_replay_make(struct rh_hardware *hardware, const struct rh_replay_step *steps, size_t count,
                                 struct rh_replay **replay);
void rh_nvidia_replay_destroy(struct rh_hardware *hardware, struct rh_replay *replay);

#endif
