/* Shuffles and matches, each one instruction. In a warp of 64 lanes the instructions reach only a lane's own half, so
 * there the general form stands beside them, and is dropped where the optimiser sees that no value crosses. */
#include "devlib/warp.h"

enum { LANES = 32, LAST_LANE = LANES - 1 };

uint32_t near_index(uint32_t mask, uint32_t value, uint32_t lane, uint32_t bounds) __asm("llvm.nvvm.shfl.sync.idx.i32");
uint32_t near_up(uint32_t mask, uint32_t value, uint32_t delta, uint32_t bounds) __asm("llvm.nvvm.shfl.sync.up.i32");
uint32_t near_down(uint32_t mask, uint32_t value, uint32_t delta,
                   uint32_t bounds) __asm("llvm.nvvm.shfl.sync.down.i32");
uint32_t near_xor(uint32_t mask, uint32_t value, uint32_t flip, uint32_t bounds) __asm("llvm.nvvm.shfl.sync.bfly.i32");
uint32_t near_match(uint32_t mask, uint32_t value) __asm("llvm.nvvm.match.any.sync.i32");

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

/* Both are computed, since lanes that chose differently still read from one another. */
static uint32_t pick(bool may_cross, uint32_t far, uint32_t near)
{
    return may_cross ? far : near;
}

uint32_t __rh_shuffle_index(uint64_t mask, uint32_t value, uint32_t lane, uint32_t width)
{
    __rh_note_reach(width > 32 ? lane : 0);
    uint32_t near = near_index((uint32_t)mask, value, lane, run_bits(width) | LAST_LANE);
    return __rh_warp_size() == LANES ? near : pick(width > LANES, shuffle_index(mask, value, lane, width), near);
}

uint32_t __rh_shuffle_up(uint64_t mask, uint32_t value, uint32_t delta, uint32_t width)
{
    __rh_note_reach(delta);
    uint32_t near = near_up((uint32_t)mask, value, within_warp(delta), run_bits(width));
    return __rh_warp_size() == LANES ? near : pick(width > LANES, shuffle_up(mask, value, delta, width), near);
}

uint32_t __rh_shuffle_down(uint64_t mask, uint32_t value, uint32_t delta, uint32_t width)
{
    __rh_note_reach(delta);
    uint32_t near = near_down((uint32_t)mask, value, within_warp(delta), run_bits(width) | LAST_LANE);
    return __rh_warp_size() == LANES ? near : pick(width > LANES, shuffle_down(mask, value, delta, width), near);
}

uint32_t __rh_shuffle_xor(uint64_t mask, uint32_t value, uint32_t flip, uint32_t width)
{
    __rh_note_reach(flip);
    uint32_t near = near_xor((uint32_t)mask, value, within_warp(flip), run_bits(width) | LAST_LANE);
    return __rh_warp_size() == LANES ? near : pick(flip & LANES, shuffle_xor(mask, value, flip, width), near);
}

uint64_t __rh_match(uint64_t mask, uint32_t value)
{
    return __rh_warp_size() == LANES ? near_match((uint32_t)mask, value) : match(mask, value);
}
