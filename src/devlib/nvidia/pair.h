/* What the two hardware warps that make a warp of 64 lanes have in shared memory. */
#ifndef RH_DEVLIB_NVIDIA_PAIR_H
#define RH_DEVLIB_NVIDIA_PAIR_H

#include <stdint.h>

#define RH_PAIR_LANES 64

struct rh_pair {
    /* At the first lane of one half of a mask: the whole mask, from that half's arrival until the other has seen it. */
    uint64_t posts[RH_PAIR_LANES];
    uint32_t values[RH_PAIR_LANES];
    uint32_t gone[2]; /* the lanes of each half that have ended while masks still name them */
};

#endif
