/* What the blocks of a cooperative launch share, and the grids of one over several devices. */
#ifndef RH_DEVLIB_GRID_H
#define RH_DEVLIB_GRID_H

#include <stdint.h>

#define RH_MAX_GRIDS 64

struct rh_multi_grid {
    uint32_t counter;                          /* of its barrier */
    uint32_t count;                            /* grids */
    uint32_t ended;                            /* those that have ended, or failed to start */
    uint32_t blocks;                           /* in all of them */
    uint32_t threads_before[RH_MAX_GRIDS + 1]; /* each grid, and the end */
};

/* The start of __rh_grid_state(). */
struct rh_grid_state {
    uint32_t counter;
    uint32_t rank;
    struct rh_multi_grid *multi_grid; /* NULL in a launch on one device */
};

#endif
