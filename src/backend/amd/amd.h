/* What the files of the AMD back end share. Those functions that are named after an operation of
 * core/device/backend.h's table fill it in, and are documented there. */
#ifndef RH_BACKEND_AMD_AMD_H
#define RH_BACKEND_AMD_AMD_H

#include <pthread.h>
#include <stdatomic.h>

#include "backend/amd/rocr.h"
#include "core/base/backlog.h"
#include "core/base/range.h"
#include "core/device/device.h"
#include "util/macros.h"

enum { RH_AMD_MAX_RINGS = 64, RH_AMD_MASK_WORDS = 16, RH_AMD_BLOCK_ORDERS = 33 };

/* The bytes of scratch memory that the hardware can give a wave. */
#define RH_AMD_WAVE_SCRATCH (8191u << 10)

/* Host memory that every GPU reaches, for a kernel's arguments or for bytes on their way. See block.c. */
struct rh_amd_block {
    char *bytes; /* NULL if there is none */
    unsigned order;
};

/* Work that the GPU has been given: a packet or a copy. All but its signal is guarded by the GPU's lock. */
struct rh_amd_step {
    rocr_signal signal; /* 1 until it has ended */
    int references;
    bool may_wait;                 /* it, or something that it comes after, may wait for the program */
    struct rh_amd_ring *ring;      /* NULL for a copy */
    uint64_t end;                  /* the packets that the ring had been given, with this one */
    struct rh_amd_step *before[2]; /* kept, as is the block, until it has ended */
    struct rh_amd_block block;
    struct rh_amd_step *next;
};

/* Steps that are not known to have ended, oldest first. */
struct rh_amd_line {
    struct rh_amd_step *first, *last;
    size_t length;
};

/* What a queue asks of a ring. */
struct rh_amd_terms {
    int priority;
    uint32_t mask_bits; /* 0 for the whole GPU */
    uint32_t mask[RH_AMD_MASK_WORDS];
};

/* A queue of the hardware's. See ring.c. */
struct rh_amd_ring {
    struct rocr_queue *queue; /* NULL in a free place */
    struct rh_amd_terms terms;
    struct rh_amd_line line;
    uint64_t written, ended, last_waiting; /* counts of packets */
};

struct rh_amd_gpu {
    const struct rh_chip *chip;
    rocr_agent agent, host;
    rocr_pool device_pool, coherent_pool; /* the second may be 0 */
    rocr_pool host_pool, argument_pool;
    size_t memory_size, shared_size;
    bool has_host_atomics;
    _Atomic size_t stack_size;
    _Atomic unsigned schedule;

    atomic_int fault; /* see fault.c */
    atomic_bool is_halted;
    _Atomic uint32_t *_Atomic trapped;
    uint32_t cycles_a_tick; /* for struct rh_gcn_hidden */

    pthread_mutex_t lock; /* for the following, and each queue's last step */
    struct rh_amd_ring rings[RH_AMD_MAX_RINGS];
    uint64_t short_since; /* when a queue first found no ring, or 0 */
    struct rh_amd_line copies;
    struct rh_amd_step *spare_steps;
    char *spare_blocks[RH_AMD_BLOCK_ORDERS];
    size_t spare_size; /* of those */

    pthread_mutex_t cooperating; /* held while a cooperative grid runs; it guards the next */
    void *grid_state;

    /* Under memory.c's lock. */
    struct rh_range_set allocations;
    uint32_t peers; /* the GPUs that have been let into all of them */
};

struct rh_amd_queue {
    struct rh_backlog backlog; /* what the GPU cannot be given yet */
    struct rh_amd_gpu *gpu;
    struct rh_amd_terms terms;
    struct rh_amd_step *last; /* all that the GPU has been given ends with this; may be NULL */
    atomic_int refusal;       /* the hipError_t of an awaited command, for the wait to return */
};

/* One recording of a marker. It is the end of `step`, which is known once `count` tasks of `backlog` are done. */
struct rh_amd_point {
    atomic_int references;
    struct rh_amd_gpu *gpu;
    bool is_timed;
    struct rh_backlog *backlog; /* may be NULL, as may the step */
    uint64_t count;
    struct rh_amd_step *step;
    _Atomic uint64_t time; /* 0 until it is asked for */
};

/* The usable GPUs. A set of them is a mask. */
extern struct rh_amd_gpu rh_amd_gpus[RH_MAX_DEVICES];
extern int rh_amd_gpu_count;

static inline struct rh_amd_gpu *rh_amd_gpu_of(struct rh_hardware *hardware)
{
    return (struct rh_amd_gpu *)hardware;
}

/* Compute units work in pairs from gfx10 on, and HIP then counts the pairs. */
static inline unsigned rh_amd_units_per_processor(const struct rh_chip *chip)
{
    return chip->major >= 10 ? 2 : 1;
}

/* properties.c. `host` serves if ROCr names no nearer one. */
hipError_t rh_amd_find_pools(struct rh_amd_gpu *gpu, rocr_agent host);
hipError_t rh_amd_describe(struct rh_amd_gpu *gpu, struct rh_hardware_info *info);

/* occupancy.c. These are of one multiprocessor. */
struct rh_gcn_kernel;
unsigned rh_amd_most_waves(const struct rh_chip *chip);
unsigned rh_amd_registers(const struct rh_chip *chip);
unsigned rh_amd_resident_waves(const struct rh_chip *chip, const struct rh_gcn_kernel *kernel);
unsigned rh_amd_resident_workgroups(const struct rh_amd_gpu *gpu, const struct rh_gcn_kernel *kernel,
                                    unsigned work_items, size_t dynamic_shared);

/* fault.c. The first returns the GPU's fault, and by then has stopped all its work. It takes the GPU's lock. */
hipError_t rh_amd_check(struct rh_amd_gpu *gpu);
/* Only the first fault counts. Returns whether this was it. */
bool rh_amd_fail(struct rh_amd_gpu *gpu, hipError_t fault);
hipError_t rh_amd_watch_memory(void);
void rh_amd_ring_failed(rocr_status status, struct rocr_queue *queue, void *gpu);
hipError_t rh_amd_recover(struct rh_amd_gpu *gpu);
/* The fault that has cost the process its GPUs, if any. A call that needs one of them may then never return. */
hipError_t rh_amd_loss(void);
/* Makes such a call on a thread of its own. Returns false if it was abandoned, and may still be using `context`. */
bool rh_amd_risk(void (*call)(void *context), void *context);

/* block.c. A block is aligned to its size, up to a page. Functions whose names end in _locked need the GPU's lock. */
hipError_t rh_amd_take_block(struct rh_amd_gpu *gpu, size_t size, struct rh_amd_block *block);
void rh_amd_return_block(struct rh_amd_gpu *gpu, struct rh_amd_block block);
void rh_amd_return_block_locked(struct rh_amd_gpu *gpu, struct rh_amd_block block);

/* step.c. Those that take a step that exists accept NULL for it. */
hipError_t rh_amd_create_step_locked(struct rh_amd_gpu *gpu, struct rh_amd_step **result);
/* Takes over a new step, as the last of the line and of the queue. It comes after the one that was, and `awaited`. */
void rh_amd_append_locked(struct rh_amd_queue *queue, struct rh_amd_line *line, struct rh_amd_step *step,
                          struct rh_amd_step *awaited);
/* Drops the steps that have ended from the front. Returns the `end` of the last of those, or 0. */
uint64_t rh_amd_retire_locked(struct rh_amd_gpu *gpu, struct rh_amd_line *line);
/* For copies, which end in any order. */
void rh_amd_retire_copies_locked(struct rh_amd_gpu *gpu);
bool rh_amd_has_ended(const struct rh_amd_step *step);
struct rh_amd_step *rh_amd_hold_last(struct rh_amd_queue *queue);
void rh_amd_release_step(struct rh_amd_gpu *gpu, struct rh_amd_step *step);

enum rh_amd_wait { RH_AMD_ASK, RH_AMD_WAIT /* as the device's flags say */, RH_AMD_SLEEP };

/* Both end early with the GPU's fault. The second is for all that the GPU has of the queue's work. */
hipError_t rh_amd_await(struct rh_amd_gpu *gpu, const struct rh_amd_step *step, enum rh_amd_wait how);
hipError_t rh_amd_drain(struct rh_amd_queue *queue, enum rh_amd_wait how);
/* For one who polls, and began at that time. */
void rh_amd_pause(uint64_t start);

/* The rest of a queue's functions are for one thread at a time: the backlog's runner, or if that is empty the one that
 * submits. Where they return hipErrorNotReady they have done nothing, and the runner must try again later. */

struct rh_amd_packet {
    const struct rocr_dispatch *dispatch; /* NULL for a packet that only waits, and takes the time */
    struct rh_amd_block block;            /* the step's, if this succeeds */
    struct rh_amd_step *awaited;          /* of the same GPU, or NULL */
    bool may_wait;
    bool ignores_mask;
};

/* ring.c */
hipError_t rh_amd_send(struct rh_amd_queue *queue, const struct rh_amd_packet *packet);

/* launch.c. The last is for the runner of an idle queue, and returns when the grid has ended. */
hipError_t rh_amd_accept_launch(struct rh_amd_gpu *gpu, const struct rh_launch *launch);
hipError_t rh_amd_launch(struct rh_amd_queue *queue, const struct rh_launch *launch);
hipError_t rh_amd_cooperate(struct rh_amd_queue *queue, const struct rh_launch *launch);

/* copy.c. Where a box lies for the GPUs. */
struct rh_amd_place {
    struct rh_region region;
    struct rh_amd_gpu *owner; /* NULL for the host's memory */
};

/* Whether the queue may give ROCr a copy now. */
bool rh_amd_may_copy(const struct rh_amd_queue *queue);
/* One place at least is a GPU's, and that GPU reaches the other. */
hipError_t rh_amd_copy(struct rh_amd_queue *queue, const struct rh_amd_place *to, const struct rh_amd_place *from,
                       struct rh_extent extent);
/* Takes `period` bytes along, and repeats them to make up `size`. */
hipError_t rh_amd_upload(struct rh_amd_queue *queue, const struct rh_amd_place *to, const void *bytes, size_t size,
                         size_t period);

/* staging.c. For the runner of an idle queue. A place of the host's may be pageable, and two GPUs may be strangers. */
hipError_t rh_amd_stage(struct rh_amd_queue *queue, const struct rh_amd_place *to, const struct rh_amd_place *from,
                        struct rh_extent extent);

/* transfer.c, for copies, fills and values. The first corrects what the core took for pageable memory. */
void rh_amd_identify(struct rh_copy *copy);
bool rh_amd_transfer_needs_host(const struct rh_command *command);
hipError_t rh_amd_transfer(struct rh_amd_queue *queue, const struct rh_command *command);

/* marker.c. The first returns NULL for a marker that was never recorded. */
struct rh_amd_point *rh_amd_hold_point(struct rh_marker *handle);
/* For the marker, which stands for it only after rh_amd_move_marker. NULL if there is no memory. */
struct rh_amd_point *rh_amd_create_point(struct rh_marker *handle);
void rh_amd_move_marker(struct rh_marker *handle, struct rh_amd_point *point);
/* Accepts NULL. */
void rh_amd_release_point(struct rh_amd_point *point);
hipError_t rh_amd_reach(const struct rh_amd_point *point, enum rh_amd_wait how);

/* memory.c */
hipError_t rh_amd_allocate_host(rocr_pool pool, size_t size, void **address);
hipError_t rh_amd_lock_pages(const struct rh_amd_gpu *gpu, void *host, size_t size, void **device);
/* Where GPUs see pinned memory. */
void *rh_amd_device_address(void *host);
/* Lets `guest` into the allocation of `owner` at that address, if it can. */
bool rh_amd_admit(struct rh_amd_gpu *owner, const void *address, struct rh_amd_gpu *guest);

hipError_t rh_amd_memory_info(struct rh_hardware *hardware, size_t *available, size_t *total);
hipError_t rh_amd_allocate(struct rh_hardware *hardware, enum rh_memory_kind kind, size_t size, void **address);
hipError_t rh_amd_allocate_coherent(struct rh_hardware *hardware, size_t size, void **address);
void rh_amd_free(struct rh_hardware *hardware, enum rh_memory_kind kind, void *address, size_t size);
hipError_t rh_amd_pin(struct rh_hardware *hardware, void *host, size_t size, unsigned flags, void **device);
void rh_amd_unpin(struct rh_hardware *hardware, void *host);
bool rh_amd_can_reach_peer(struct rh_hardware *hardware, struct rh_hardware *peer);
hipError_t rh_amd_set_peer_access(struct rh_hardware *hardware, struct rh_hardware *peer, bool enabled);
hipError_t rh_amd_export_memory(struct rh_hardware *hardware, void *address, size_t size,
                                char handle[RH_SHARED_MEMORY_HANDLE_SIZE]);
hipError_t rh_amd_import_memory(struct rh_hardware *hardware, const char handle[RH_SHARED_MEMORY_HANDLE_SIZE],
                                void **address, size_t *size);
void rh_amd_close_memory(struct rh_hardware *hardware, void *address, size_t size);
extern const struct rh_virtual_memory rh_amd_virtual_memory;

hipError_t rh_amd_queue_create(struct rh_hardware *hardware, int priority, struct rh_queue **result);
void rh_amd_queue_limit(struct rh_queue *handle, const uint32_t *mask, unsigned multiprocessors);
void rh_amd_queue_destroy(struct rh_queue *handle);
hipError_t rh_amd_submit(struct rh_queue *handle, const struct rh_command *command);
hipError_t rh_amd_queue_wait(struct rh_queue *handle, bool block);
hipError_t rh_amd_marker_create(struct rh_hardware *hardware, unsigned flags, struct rh_marker **result);
void rh_amd_marker_destroy(struct rh_marker *handle);
hipError_t rh_amd_marker_wait(struct rh_marker *handle, bool block);
hipError_t rh_amd_marker_elapsed(struct rh_marker *start, struct rh_marker *end, float *milliseconds);

hipError_t rh_amd_program_load(struct rh_hardware *hardware, const struct rh_program_source *source,
                               struct rh_program_info *info, struct rh_program **program);
void rh_amd_program_unload(struct rh_hardware *hardware, struct rh_program *program);
hipError_t rh_amd_occupancy(struct rh_hardware *hardware, struct rh_program *program, int threads,
                            size_t dynamic_shared, int *blocks);

#endif
