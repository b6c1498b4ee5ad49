/* One piece of a stream's work, checked and resolved: what back ends run, and what graphs store. */
#ifndef RH_CORE_BASE_COMMAND_H
#define RH_CORE_BASE_COMMAND_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "abi/library.h"

enum rh_memory_kind {
    RH_MEMORY_PAGEABLE, /* the program's own; to a GPU, a CPU device's too */
    RH_MEMORY_PINNED,
    RH_MEMORY_DEVICE,
    RH_MEMORY_MANAGED,
};

/* A better program for some launches, which may still be compiling. */
struct rh_prospect {
    struct rh_program *_Atomic program; /* NULL so far */
    struct rh_prospect *lesser;         /* another that suits the same launches, or NULL */
    /* Says how long `instead` has run for want of it, summed over the cores. Any thread may call it. */
    void (*charge)(struct rh_prospect *prospect, const struct rh_program *instead, uint64_t nanoseconds);
    _Atomic uint64_t block_time; /* the back end's */
};

struct rh_launch {
    struct rh_function *function;   /* the core's: what `program` is a variant of */
    const struct rh_device *device; /* the core's: which it is for */
    const char *name;
    struct rh_program *program;
    struct rh_prospect *prospect; /* NULL unless the back end `takes_prospects` */
    bool is_makeshift;            /* the prospect is so much better that it should take over in mid-launch */
    const void *arguments;        /* laid out as the code object's table says */
    uint32_t argument_size, argument_alignment;
    uint32_t grid[3], block[3];
    uint32_t dynamic_shared;
    bool cooperative;
    bool is_alone;                    /* for the checker: every stream that there is orders its later work after this */
    void *services;                   /* NULL unless the kernel uses them */
    struct rh_multi_grid *multi_grid; /* in pageable memory; NULL unless the launch is one of several devices' */
    uint32_t grid_rank;
};

/* Where a box of bytes lies. A pitch means nothing along an axis whose extent is 1. */
struct rh_region {
    void *address;
    size_t row_pitch, slice_pitch; /* bytes; slice_pitch is a multiple of row_pitch */
    enum rh_memory_kind kind;
    struct rh_device *device; /* the core's: who owns the memory; NULL if it is pageable */
};

/* No extent is 0. The width is in bytes. */
struct rh_extent {
    size_t width, height, depth;
};

static inline char *rh_region_at(const struct rh_region *region, size_t x, size_t y, size_t z)
{
    return (char *)region->address + z * region->slice_pitch + y * region->row_pitch + x;
}

struct rh_copy {
    struct rh_region to, from;
    struct rh_extent extent;
    /* By the time `submit` returns, a pageable source has been read, as programs
     * assume of hipMemcpyAsync. A graph's copies are not eager. */
    bool eager;
};

struct rh_fill {
    struct rh_region to; /* never pageable */
    struct rh_extent extent;
    uint32_t value;
    uint32_t element_size; /* 1, 2 or 4; it divides the width, the address and the pitches */
};

/* Runs on a thread of the back end's, even after a kernel's fault where the back end can manage that. */
struct rh_host_call {
    void (*function)(void *context);
    void *context;
    int *status; /* unless NULL, it is first given the hipError_t of the device's fault */
};

struct rh_value {
    void *address; /* as kernels see it */
    void *host;    /* as the host does, if it can */
    enum rh_memory_kind kind;
    uint64_t value;
    uint64_t mask;      /* waits: applied to the word in memory before it is compared */
    uint32_t size;      /* 4 or 8 */
    uint32_t condition; /* waits: hipStreamWaitValueGte and its kin */
};

struct rh_prefetch {
    const void *address; /* managed memory */
    size_t size;
    struct rh_hardware *target; /* of the queue's back end; NULL for the host */
};

enum rh_command_kind {
    RH_COMMAND_LAUNCH,
    RH_COMMAND_COPY,
    RH_COMMAND_FILL,
    RH_COMMAND_HOST_CALL,
    RH_COMMAND_RECORD, /* `marker`, of this device, now stands for this point */
    RH_COMMAND_WAIT,   /* for the point that `marker`, of any device of this back end, stands for when submitted */
    RH_COMMAND_WRITE_VALUE,
    RH_COMMAND_WAIT_VALUE,
    RH_COMMAND_PREFETCH,
    RH_COMMAND_ROUTINE,
    RH_COMMAND_RETIRE, /* tells the checker, which only the CPU has, that the memory at `retired` is now free */
    RH_COMMAND_GRANT,  /* likewise, that the graph's memory at `granted` is now allocated */
    RH_COMMAND_REPLAY, /* after the earlier ones of the same replay, in whatever queue */
};

struct rh_command {
    enum rh_command_kind kind;
    bool awaited; /* the caller waits for the queue next, so the back end may leave the work to that wait */
    bool in_turn; /* a record takes its time as work would start, even if the queue is idle */
    union {
        struct rh_launch launch;
        struct rh_copy copy;
        struct rh_fill fill;
        struct rh_host_call host_call;
        struct rh_marker *marker;
        struct rh_value value;
        struct rh_prefetch prefetch;
        struct rh_routine routine;
        struct rh_replay *replay;
        const void *retired, *granted;
    };
};

/* The room that a command needs for what it points to and may not keep: arguments, or an eager source. */
size_t rh_command_baggage(const struct rh_command *command);
void rh_command_take_along(struct rh_command *command, void *room);

bool rh_region_is_contiguous(const struct rh_region *region, const struct rh_extent *extent);
/* 0 if either side has gaps. */
size_t rh_copy_contiguous_size(const struct rh_copy *copy);

void rh_host_call_run(const struct rh_host_call *call, int status);

/* The word that a wait is for, through `host`, and whether a word ends the wait. */
uint64_t rh_value_read(const struct rh_value *value);
bool rh_value_holds(const struct rh_value *value, uint64_t word);
/* For memory that the host reaches at `address`. */
void rh_value_write(const struct rh_value *value);
/* Polls until the wait is over, or `read` returns a hipError_t. `asks` says that reading needs a device's help. */
int rh_value_await(const struct rh_value *value, bool asks,
                   int (*read)(void *context, const struct rh_value *value, uint64_t *word), void *context);

#endif
