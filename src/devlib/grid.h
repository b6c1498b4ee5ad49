/* What the blocks of a cooperative launch share, and the grids of one over several devices. */
#ifndef RH_DEVLIB_GRID_H
#define RH_DEVLIB_GRID_H

#include <stdint.h>

struct rh_multi_grid {
    uint32_t counter; /* of its barrier */
    uint32_t count;   /* grids */
    uint32_t ended;   /* those that have ended, or failed to start */
};

/* The start of __rh_grid_state(). */
struct rh_grid_state {
    uint32_t counter;
    uint32_t rank;
    struct rh_multi_grid *multi_grid; /* NULL in a launch on one device */
};

#endif
