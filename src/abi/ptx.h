/* What a kernel's PTX expects of the back end that launches it. */
#ifndef RH_ABI_PTX_H
#define RH_ABI_PTX_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* Shipped code records this. Any change here raises it, and the back end goes on running the code of every earlier
 * one: see docs/internals/code-object-format.md. */
#define RH_PTX_ABI_VERSION 1

/* A module's one entry keeps the kernel's name, for profilers to show, unless PTX does not allow that name. */
static inline const char *rh_ptx_entry_name(const char *kernel)
{
    static const char allowed[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";
    bool valid = !kernel[strspn(kernel, allowed)] && strcmp(kernel, "_") != 0 && strcmp(kernel, "WARP_SZ") != 0;
    return valid ? kernel : "rh_kernel";
}

/* The kernel's own parameters are followed by a copy of each of its rh_code_info.members, at the next multiple of its
 * size, and then at the next multiple of 8 by these 64-bit words. Passing them at each launch keeps addresses out of
 * the code, so that it can be cached. */
enum rh_ptx_hidden {
    RH_PTX_DATA,
    RH_PTX_SERVICES,
    RH_PTX_GRID_STATE,
    RH_PTX_GRID_WIDTH, /* the program's gridDim.x, and in the upper half gridDim.y */
    RH_PTX_GRID_DEPTH, /* gridDim.z, and in the upper half blockDim.x, y and z, each less 1 and in RH_PTX_BLOCK_BITS */
    RH_PTX_ARGUMENTS,  /* if rh_code_info.reads_arguments, global memory with all that would come before these words */
    RH_PTX_HIDDEN_COUNT
};

#define RH_PTX_BLOCK_BITS 10

static inline size_t rh_ptx_parameter_limit(uint32_t ptx_version)
{
    return ptx_version >= 81 ? 32764 : 4096;
}

/* A kernel with the fact `flat` takes blocks that have all their threads along x, and any grid with at least as many
 * blocks as the program's. */
enum { RH_PTX_MAX_GRID_SIDE = 65535, RH_PTX_MAX_BLOCK_DEPTH = 64 };

static inline bool rh_ptx_must_flatten(const uint32_t grid[3], const uint32_t block[3])
{
    return grid[1] > RH_PTX_MAX_GRID_SIDE || grid[2] > RH_PTX_MAX_GRID_SIDE || block[2] > RH_PTX_MAX_BLOCK_DEPTH;
}

/* A kernel whose rh_code_info.folds is not 0 covers gridDim.x with however many
 * blocks it is given along x, up to that number, and gains from running up to `folds` in each. */

/* A line that starts so is a guess that the kernel fits fewer registers. It should be dropped if the kernel spills. */
#define RH_PTX_REGISTER_GUESS ".minnctapersm"

/* PTX allows no more static shared memory than this. A kernel with more has all of it at the start of its dynamic
 * shared memory, and a launch adds rh_code_info.static_shared, a multiple of 16, to what the program asked for. */
#define RH_PTX_MAX_STATIC_SHARED (48 << 10)

#endif
