/* What a kernel's PTX expects of the back end that launches it. */
#ifndef RH_COMPILER_PTX_ABI_H
#define RH_COMPILER_PTX_ABI_H

#include <stdbool.h>
#include <string.h>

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
enum rh_ptx_hidden { RH_PTX_DATA, RH_PTX_SERVICES, RH_PTX_GRID_STATE, RH_PTX_GRID_WIDTH, RH_PTX_HIDDEN_COUNT };

/* RH_PTX_GRID_WIDTH is the program's gridDim.x. A kernel whose rh_code_info.folds is not 0 covers it with however many
 * blocks it is given along x, up to that number, and gains from running up to `folds` in each. */

/* A line that starts so is a guess that the kernel fits fewer registers. It should be dropped if the kernel spills. */
#define RH_PTX_REGISTER_GUESS ".minnctapersm"

/* PTX allows no more static shared memory than this. A kernel with more has all of it at the start of its dynamic
 * shared memory, and a launch adds rh_code_info.static_shared, a multiple of 16, to what the program asked for. */
#define RH_PTX_MAX_STATIC_SHARED (48 << 10)

#endif
