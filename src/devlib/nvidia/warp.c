/* Shuffles and matches, each one instruction. */
#include "devlib/devlib.h"

enum { LANES = 32, LAST_LANE = LANES - 1 };

uint32_t shuffle_index(uint32_t mask, uint32_t value, uint32_t lane,
                       uint32_t bounds) __asm("llvm.nvvm.shfl.sync.idx.i32");
uint32_t shuffle_up(uint32_t mask, uint32_t value, uint32_t delta, uint32_t bounds) __asm("llvm.nvvm.shfl.sync.up.i32");
uint32_t shuffle_down(uint32_t mask, uint32_t value, uint32_t delta,
                      uint32_t bounds) __asm("llvm.nvvm.shfl.sync.down.i32");
uint32_t shuffle_xor(uint32_t mask, uint32_t value, uint32_t flip,
                     uint32_t bounds) __asm("llvm.nvvm.shfl.sync.bfly.i32");
uint32_t match_any(uint32_t mask, uint32_t value) __asm("llvm.nvvm.match.any.sync.i32");

/* The bits of a lane's number that choose its run of `width` lanes, where the instruction wants them. */
RH_INLINE uint32_t run_bits(uint32_t width)
{
    return (-width & LAST_LANE) << 8;
}

/* The instructions read five bits of a distance. Any more, and every lane keeps its own value. */
RH_INLINE uint32_t within_warp(uint32_t distance)
{
    return distance < LANES ? distance : 0;
}

uint32_t __rh_shuffle_index(uint64_t mask, uint32_t value, uint32_t lane, uint32_t width)
{
    return shuffle_index((uint32_t)mask, value, lane, run_bits(width) | LAST_LANE);
}

uint32_t __rh_shuffle_up(uint64_t mask, uint32_t value, uint32_t delta, uint32_t width)
{
    return shuffle_up((uint32_t)mask, value, within_warp(delta), run_bits(width));
}

uint32_t __rh_shuffle_down(uint64_t mask, uint32_t value, uint32_t delta, uint32_t width)
{
    return shuffle_down((uint32_t)mask, value, within_warp(delta), run_bits(width) | LAST_LANE);
}

uint32_t __rh_shuffle_xor(uint64_t mask, uint32_t value, uint32_t flip, uint32_t width)
{
    return shuffle_xor((uint32_t)mask, value, within_warp(flip), run_bits(width) | LAST_LANE);
}

uint64_t __rh_match(uint64_t mask, uint32_t value)
{
    return match_any((uint32_t)mask, value);
}
