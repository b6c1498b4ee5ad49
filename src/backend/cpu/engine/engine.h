/* Runs compiled kernels on the processor's cores. It knows nothing of streams, modules or allocations. */
#ifndef RH_BACKEND_CPU_ENGINE_ENGINE_H
#define RH_BACKEND_CPU_ENGINE_ENGINE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "abi/request.h"

/* Blocks that one launch keeps alive for each worker while they wait on one another. Times rh_worker_count(), it
 * is the largest grid that is sure to be resident at once. */
#define RH_ENGINE_RESIDENT_BLOCKS 32

enum rh_engine_status {
    RH_ENGINE_OK,
    RH_ENGINE_OUT_OF_MEMORY,
    RH_ENGINE_BAD_CODE,
    RH_ENGINE_TRAP,
    RH_ENGINE_ILLEGAL_ADDRESS, /* a stack overflow too */
    RH_ENGINE_DEADLOCK,        /* which the checker has reported */
};

struct rh_engine_program;

/* Some of a grid's blocks. */
struct rh_engine_box {
    uint32_t first[3], count[3];
};

/* Blocks in the order of their numbers. If they wait for later ones, the engine runs the rest of the grid too, and
 * adds those to the count. */
struct rh_engine_stretch {
    uint64_t first, count;
};

struct rh_engine_launch {
    const struct rh_engine_program *program;
    const char *name;      /* for messages */
    const void *arguments; /* laid out as the code object's table says, at a multiple of their largest alignment */
    uint32_t grid[3], block[3];
    struct rh_engine_box box;          /* the blocks to run */
    struct rh_engine_stretch *stretch; /* NULL for all of those */
    uint32_t dynamic_shared;
    void *services;
    bool cooperative;
    const _Atomic int *abandoned; /* once this is not zero, blocks that wait give up; may be NULL */
    struct rh_multi_grid *multi_grid;
    uint32_t grid_rank;
    unsigned most_workers;      /* 0 for all */
    struct rh_check_run *check; /* NULL unless the program is instrumented */
    struct rh_hang_work *hangs; /* NULL unless deadlocks are looked for */
};

/* Maps a kernel's code, bound to a module's data segment. Keeps nothing of `code` or the kernel's `name`. */
enum rh_engine_status rh_engine_load(const struct rh_code *code, const char *name, void *data,
                                     struct rh_engine_program **program);
void rh_engine_unload(struct rh_engine_program *program);
/* Gives an instrumented program's table to the checker. NULL if memory ran out. */
struct rh_check_kernel *rh_engine_checks(const struct rh_engine_program *program, const char *name);

/* Returns when the grid has ended, and logs the reason if it failed. The caller works on the grid too, so a launch
 * makes progress whatever the others do. Kernels run on stacks of the engine's, so any thread may call. */
enum rh_engine_status rh_engine_run(const struct rh_engine_launch *launch);

/* Whether a program's blocks may wait for one another. It then takes a stretch, and no box but the whole grid. */
bool rh_engine_polls(const struct rh_engine_program *program);
/* Any other can run a box that starts at a multiple of this along each axis. Many can run any box. */
#define RH_ENGINE_BOX_STEP 64
bool rh_engine_can_run_box(const struct rh_engine_launch *launch);
bool rh_engine_can_run_any_box(const struct rh_engine_program *program);

/* Fills in the CPU's target from the environment, and returns text that differs between any two processors that
 * would get different code. Neither needs LLVM. */
void rh_engine_target(struct rh_target *target);
const char *rh_engine_processor_identity(void);

#endif
