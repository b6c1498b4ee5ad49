/* What compiled CPU code and the engine agree on. It needs no LLVM header. */
#ifndef RH_ABI_CPU_H
#define RH_ABI_CPU_H

#include <stdint.h>

/* Shipped code records this. Any change here raises it, and the engine goes on running the code of every earlier one:
 * see docs/internals/code-object-format.md. */
#define RH_CPU_ABI_VERSION 1

/* The two symbols that an object defines. Its undefined ones are the data segment's, maths, and the engine's. */
#define RH_CPU_ENTRY "rh_entry"
#define RH_CPU_HEADER "rh_header"

/* Names a module's variable: this prefix, then its offset in the data segment in decimal. */
#define RH_CPU_DATA_PREFIX "rh_data."

/* Vector code may read, and write back unchanged, this many bytes on either side of a block's shared memory. */
#define RH_CPU_SHARED_MARGIN 4096
/* The alignment of a block's shared memory and of its warps' state. */
#define RH_CPU_ALIGNMENT 256

#define RH_CACHE_LINE 64

enum rh_cpu_flag {
    RH_CPU_FIBERS = 1 << 0,           /* the entry is a rh_cpu_fiber_entry; otherwise it is a rh_cpu_block_entry */
    RH_CPU_POLLS = 1 << 1,            /* a block may wait for another */
    RH_CPU_DEEP_STACK = 1 << 2,       /* it may need more stack than any host thread can spare */
    RH_CPU_ROWS = 1 << 3,             /* it runs a tile: the same columns of all rows of a row of blocks */
    RH_CPU_NONTEMPORAL = 1 << 4,      /* it has stores that only a full fence orders */
    RH_CPU_PRIVATE_COUNTERS = 1 << 5, /* it leaves additions in the block's `counters`, and does not poll */
    RH_CPU_TURNED_BLOCKS = 1 << 6,    /* a block's x is the launch's y, and its y the launch's x */
    RH_CPU_TURNED_GRID = 1 << 7,      /* so are the grid's */
    RH_CPU_TURNED_TO_Z = 1 << 8,      /* those two exchange x with z instead */
    RH_CPU_WAITS_WITHIN = 1 << 9,     /* it polls only for the block's own threads */
};

struct rh_cpu_header {
    uint32_t flags;
    uint32_t width;          /* lanes that run together */
    uint32_t state_size;     /* vector code: bytes that each `width` threads keep while others run */
    uint32_t dynamic_offset; /* where dynamic shared memory starts */
    uint32_t private_size;   /* bytes a thread, leaving out recursion */
    uint32_t tile_width;     /* the most columns worth running as one tile; a multiple of `width` */
};

/* A program's counter gets the slot at its address in words, modulo their number, unless another took that first. */
#define RH_CPU_COUNTERS 4096
#define RH_CPU_COUNTER_WIDE (UINT64_C(1) << 63)

struct rh_cpu_counter {
    uintptr_t address; /* zero if unused; plus RH_CPU_COUNTER_WIDE for a counter of 64 bits */
    uint64_t sum;
};

/* A running block. The fields up to `arriving` do not change while it lives. */
struct rh_cpu_block {
    const void *arguments;
    void *services, *grid_state;
    uint32_t block_id[3], block_dim[3], grid_dim[3];
    uint32_t threads, dynamic_shared, worker;
    uint32_t first_column, end_column; /* of a tile, counting threads along the grid's x */
    uint64_t shared_size;
    uint64_t state, state_size; /* private memory is here or on the stack; so the state's address is a number */
    uint64_t stack, stack_size;
    struct rh_check_block *checker;  /* NULL unless the kernel is instrumented */
    struct rh_check_window *windows; /* likewise */
    struct rh_cpu_counter *counters; /* its worker's */
    uint8_t warp_order[32];          /* under ROSEHIP_SHUFFLE: which warp takes each turn */

    uint32_t arriving;         /* what threads add up on their way into a barrier; zero at the start */
    uint32_t counted;          /* `arriving` as the last barrier opened */
    uint32_t column;           /* of a tile's running lanes, for the report of a fault */
    uint64_t direct_additions; /* additions that its worker has done at once */
    int32_t patience;          /* trips round polling loops before the running warp lets others run */
};

/* Runs a block until it ends (0) or until its warps wait for something outside it (1). The next call then passes
 * `resume` as 1. */
typedef int32_t (*rh_cpu_block_entry)(struct rh_cpu_block *block, void *shared, void *state, int32_t resume);

/* Runs one thread, which finds its block and meets the others through the engine's rh_lane_* functions. */
typedef void (*rh_cpu_fiber_entry)(void);

/* Where a lane stops for others. Lanes at the same site of the same call go on together. One that has
 * just named lanes, with rh_lane_name(), waits instead until all of those that have not ended have named the same, for
 * the same kind of meeting at any site. */
enum rh_cpu_meeting {
    RH_MEET_STEP,    /* nothing more */
    RH_MEET_POLL,    /* the warp may be waiting for another */
    RH_MEET_BARRIER, /* and for the whole block */
    RH_MEET_BALLOT,  /* gives the lanes whose value is not zero */
    RH_MEET_SHUFFLE, /* gives the value of a named lane */
    RH_MEET_YIELD,   /* the lane may be waiting for another of its warp, so all the others go first */
};

#endif
