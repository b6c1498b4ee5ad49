/* Shuffles and matches, for a target that has no instructions for them. */
#include "devlib/warp.h"

uint32_t __rh_shuffle_index(uint64_t mask, uint32_t value, uint32_t lane, uint32_t width)
{
    __rh_note_reach(width > 32 ? lane : 0);
    return shuffle_index(mask, value, lane, width);
}

uint32_t __rh_shuffle_up(uint64_t mask, uint32_t value, uint32_t delta, uint32_t width)
{
    __rh_note_reach(delta);
    return shuffle_up(mask, value, delta, width);
}

uint32_t __rh_shuffle_down(uint64_t mask, uint32_t value, uint32_t delta, uint32_t width)
{
    __rh_note_reach(delta);
    return shuffle_down(mask, value, delta, width);
}

uint32_t __rh_shuffle_xor(uint64_t mask, uint32_t value, uint32_t flip, uint32_t width)
{
    __rh_note_reach(flip);
    return shuffle_xor(mask, value, flip, width);
}

uint64_t __rh_match(uint64_t mask, uint32_t value)
{
    return match(mask, value);
}
