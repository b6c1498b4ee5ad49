/* Shuffles and matches in terms of the primitives. `width` is a power of two, at most the warp's size. */
#ifndef RH_DEVLIB_WARP_H
#define RH_DEVLIB_WARP_H

#include "devlib/devlib.h"

RH_INLINE uint32_t shuffle_index(uint64_t mask, uint32_t value, uint32_t lane, uint32_t width)
{
    /* Said apart, so that a lane that is the same throughout the warp is seen to be. */
    uint32_t start = width >= __rh_warp_size() ? 0 : __rh_lane_id() & -width;
    return __rh_shuffle(mask, value, start | (lane & (width - 1)));
}

RH_INLINE uint32_t shuffle_up(uint64_t mask, uint32_t value, uint32_t delta, uint32_t width)
{
    uint32_t self = __rh_lane_id();
    return __rh_shuffle(mask, value, delta <= (self & (width - 1)) ? self - delta : self);
}

RH_INLINE uint32_t shuffle_down(uint64_t mask, uint32_t value, uint32_t delta, uint32_t width)
{
    uint32_t self = __rh_lane_id();
    return __rh_shuffle(mask, value, delta <= (~self & (width - 1)) ? self + delta : self);
}

/* A lane may read from an earlier run of `width` lanes, but not from a later one. */
RH_INLINE uint32_t shuffle_xor(uint64_t mask, uint32_t value, uint32_t flip, uint32_t width)
{
    uint32_t self = __rh_lane_id();
    return __rh_shuffle(mask, value, (self ^ flip) <= (self | (width - 1)) ? self ^ flip : self);
}

/* The lanes of `mask` that hold the same value as this one. Lanes with other masks may run beside them. */
RH_INLINE uint64_t match(uint64_t mask, uint32_t value)
{
    uint64_t equal = 0;
    for (uint64_t left = __rh_ballot(mask, true); left;) {
        bool is_equal = value == __rh_shuffle(mask, value, __builtin_ctzll(left));
        uint64_t group = __rh_ballot(mask, is_equal);
        equal = is_equal ? group : equal;
        left &= ~group;
    }
    return equal;
}

#endif
