/* What the core asks of a kind of device.
 *
 * The core has checked every argument, keeps the table of allocations, orders the null stream against the others,
 * and destroys nothing that queued work still uses. Any thread may call any operation at any time, except that the
 * core serialises `submit` on one queue. An operation logs the cause of a failure that its code would hide. */
#ifndef RH_CORE_DEVICE_BACKEND_H
#define RH_CORE_DEVICE_BACKEND_H

#include <hip/hip_runtime_api.h>

#include "abi/request.h"
#include "core/base/command.h"

/* Each back end casts these to structs of its own. */
struct rh_hardware; /* one device */
struct rh_queue;    /* runs commands in order, and independently of every other queue */
struct rh_marker;   /* a point in a queue; it outlives the queue, and counts as reached until it is recorded */
struct rh_program;  /* one compiled kernel, bound to a module's data segment */
struct rh_replay;   /* a graph of commands, made ready to be submitted as one */
struct rh_pages;    /* physical memory without an address */

struct rh_hardware_info {
    /* Arrives holding what is the same on every device (core/device/properties.c); the back end sets the rest. */
    hipDeviceProp_t properties;
    struct rh_target target;
    const char *identity;  /* for cache keys: whatever else shapes the code, such as the driver's version */
    const char *libdevice; /* passed to the compiler; may be NULL */
    int wall_clock_rate;   /* kHz */
    int least_priority, greatest_priority;
    size_t page_size;      /* the granularity of rh_virtual_memory */
    bool host_addressable; /* device memory is ordinary host memory, and kernels can reach all of that */
    bool has_fine_grain;   /* it has memory of its own that it can share with others while a kernel runs */
};

struct rh_program_source {
    const struct rh_code *code; /* from `assemble`, where there is one */
    const char *name;           /* mangled; outlives the program */
    void *data;                 /* the module's data segment on this device; NULL if it is empty */
};

struct rh_program_info {
    int max_threads; /* a block */
    int registers;   /* a thread; 0 where that means nothing */
    size_t private_size;
    int binary_version, ptx_version;
};

/* What a device is doing, in rising order of how long that may last. */
enum rh_activity {
    RH_ACTIVITY_NONE,
    RH_ACTIVITY_FINITE,  /* work that ends by itself */
    RH_ACTIVITY_WAITING, /* perhaps a kernel that waits for what the program has yet to do */
};

/* Its commands run in order, after the earlier steps whose indices are in `before`. */
struct rh_replay_step {
    const struct rh_command *commands;
    size_t command_count;
    const size_t *before;
    size_t before_count;
};

#define RH_SHARED_MEMORY_HANDLE_SIZE 64
#define RH_DEVICES_UNUSABLE (-1)
/* The least stack for a kernel that recurses, whose unoptimised frames are larger than its author reckoned with. */
#define RH_RECURSIVE_STACK_SIZE 4096

/* Addresses, sizes and offsets are multiples of page_size. */
struct rh_virtual_memory {
    hipError_t (*reserve)(struct rh_hardware *hardware, size_t size, size_t alignment, void *hint, void **address);
    void (*unreserve)(struct rh_hardware *hardware, void *address, size_t size);
    hipError_t (*create)(struct rh_hardware *hardware, size_t size, bool shareable, struct rh_pages **pages);
    void (*destroy)(struct rh_hardware *hardware, struct rh_pages *pages);
    /* A new mapping is closed to every device until `protect` opens it. */
    hipError_t (*map)(struct rh_hardware *hardware, void *address, size_t size, struct rh_pages *pages);
    hipError_t (*unmap)(struct rh_hardware *hardware, void *address, size_t size);
    hipError_t (*protect)(struct rh_hardware *accessor, void *address, size_t size, hipMemAccessFlags access);
    /* The caller owns the descriptor in both. `size` is 0 where the back end cannot tell. */
    hipError_t (*export_pages)(struct rh_hardware *hardware, struct rh_pages *pages, int *descriptor);
    hipError_t (*import_pages)(struct rh_hardware *hardware, int descriptor, struct rh_pages **pages, size_t *size);
};

struct rh_backend {
    const char *name; /* as ROSEHIP_DEVICE spells it */
    /* Optional. Why its devices are used only if ROSEHIP_DEVICE names it. */
    const char *caveat;
    /* It heeds a launch's prospect when the launch runs. Loading a program then never waits for anything. */
    bool takes_prospects;

    /* Called once. Returns the number of devices; with none, `reason` says why and what to install.
     * RH_DEVICES_UNUSABLE stands for none where the user would expect some. */
    int (*probe)(char *reason, size_t reason_size);
    /* Called for each device before any use. Cheap: what is costly, such as a context, waits for its first use. */
    hipError_t (*open)(int index, struct rh_hardware_info *info, struct rh_hardware **hardware);
    /* Clears a kernel's fault. The core has destroyed the device's queues, markers, programs and memory. */
    hipError_t (*reset)(struct rh_hardware *hardware);
    /* Optional, as a pair, for the stack of each thread. A launch may deepen it. */
    hipError_t (*set_stack_size)(struct rh_hardware *hardware, size_t size);
    hipError_t (*get_stack_size)(struct rh_hardware *hardware, size_t *size);
    /* Optional. Takes hipDeviceScheduleSpin or its kin. */
    hipError_t (*set_schedule)(struct rh_hardware *hardware, unsigned schedule);
    /* Only where loading a program or freeing memory has to wait for the device's work. Neither ever hangs, but the
     * core spares the program those that it did not ask for. */
    enum rh_activity (*activity)(struct rh_hardware *hardware);

    hipError_t (*memory_info)(struct rh_hardware *hardware, size_t *available, size_t *total);
    /* Device, pinned or managed memory at a multiple of 256; `size` is not 0. Pinned and managed memory have one
     * address for the host and for every device. */
    hipError_t (*allocate)(struct rh_hardware *hardware, enum rh_memory_kind kind, size_t size, void **address);
    /* Optional, for a device whose ordinary memory others see only between kernels. It is freed as device memory. */
    hipError_t (*allocate_coherent)(struct rh_hardware *hardware, size_t size, void **address);
    void (*free)(struct rh_hardware *hardware, enum rh_memory_kind kind, void *address, size_t size);
    /* Optional, as a pair. Lets kernels reach the program's own memory. */
    hipError_t (*pin)(struct rh_hardware *hardware, void *host, size_t size, unsigned flags, void **device);
    void (*unpin)(struct rh_hardware *hardware, void *host);
    /* Optional. `target` is NULL for the host. */
    hipError_t (*advise)(struct rh_hardware *hardware, const void *address, size_t size, hipMemoryAdvise advice,
                         struct rh_hardware *target);
    /* Optional, as a pair, for two devices of this back end. Without them all its devices reach one another. */
    bool (*can_reach_peer)(struct rh_hardware *hardware, struct rh_hardware *peer);
    hipError_t (*set_peer_access)(struct rh_hardware *hardware, struct rh_hardware *peer, bool enabled);
    /* Optional, together. Shares a whole device allocation with another process. Queued work may be using it. */
    hipError_t (*export_memory)(struct rh_hardware *hardware, void *address, size_t size,
                                char handle[RH_SHARED_MEMORY_HANDLE_SIZE]);
    hipError_t (*import_memory)(struct rh_hardware *hardware, const char handle[RH_SHARED_MEMORY_HANDLE_SIZE],
                                void **address, size_t *size);
    void (*close_memory)(struct rh_hardware *hardware, void *address, size_t size);
    const struct rh_virtual_memory *virtual_memory; /* optional */

    hipError_t (*queue_create)(struct rh_hardware *hardware, int priority, struct rh_queue **queue);
    /* Optional. Keeps a new queue's kernels to so many multiprocessors: those of the mask, if it can choose. */
    void (*queue_limit)(struct rh_queue *queue, const uint32_t *mask, unsigned multiprocessors);
    /* It has no work. */
    void (*queue_destroy)(struct rh_queue *queue);
    /* The core calls it on one thread at a time for each queue. Returns once the command is queued, and keeps nothing
     * that it points to but markers, programs and the memory that it works on. It never waits for
     * a host function or for what the program has yet to do, since the core holds locks meanwhile. */
    hipError_t (*submit)(struct rh_queue *queue, const struct rh_command *command);
    /* Waits for what was submitted before the call, or with `block` false returns hipErrorNotReady. After a kernel's
     * fault this, and marker_wait, return its code until `reset`. */
    hipError_t (*queue_wait)(struct rh_queue *queue, bool block);

    /* Of an event's flags, it heeds hipEventDisableTiming and hipEventBlockingSync. */
    hipError_t (*marker_create)(struct rh_hardware *hardware, unsigned flags, struct rh_marker **marker);
    /* Queued commands that name the marker still work. */
    void (*marker_destroy)(struct rh_marker *marker);
    hipError_t (*marker_wait)(struct rh_marker *marker, bool block);
    /* Both are timed, reached and of one device. */
    hipError_t (*marker_elapsed)(struct rh_marker *start, struct rh_marker *end, float *milliseconds);

    /* Optional. Prepares the compiler's output to load faster. It may replace it, and the cache keeps the result. */
    hipError_t (*assemble)(struct rh_hardware *hardware, const char *name, struct rh_code *code);
    /* With it: whether the program has begun to use the device. Until then, assembling would have to set the device up.
     */
    bool (*is_in_use)(struct rh_hardware *hardware);
    /* Keeps nothing of the code. */
    hipError_t (*program_load)(struct rh_hardware *hardware, const struct rh_program_source *source,
                               struct rh_program_info *info, struct rh_program **program);
    void (*program_unload)(struct rh_hardware *hardware, struct rh_program *program);
    /* Blocks that one multiprocessor keeps resident. A cooperative grid is at most that many for each. */
    hipError_t (*occupancy)(struct rh_hardware *hardware, struct rh_program *program, int threads,
                            size_t dynamic_shared, int *blocks);

    /* Optional, together; without them a graph's commands are submitted one by one, as they are this once if making a
     * replay gives hipErrorNotReady. *replay is NULL, or one that the new one supersedes if this succeeds. No call
     * disturbs a replay that is queued. */
    bool (*can_replay)(const struct rh_command *command);
    hipError_t (*replay_make)(struct rh_hardware *hardware, const struct rh_replay_step *steps, size_t count,
                              struct rh_replay **replay);
    void (*replay_destroy)(struct rh_hardware *hardware, struct rh_replay *replay);
};

extern const struct rh_backend rh_cpu_backend, rh_nvidia_backend, rh_amd_backend;

#endif
