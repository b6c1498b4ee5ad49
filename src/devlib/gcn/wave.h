/* The hardware's own wave, which may hold two warps. */
#ifndef RH_DEVLIB_GCN_WAVE_H
#define RH_DEVLIB_GCN_WAVE_H

#include "devlib/devlib.h"

uint64_t wave_ballot(bool predicate) __asm("llvm.amdgcn.ballot.i64");
uint32_t count_low_lanes(uint32_t mask, uint32_t base) __asm("llvm.amdgcn.mbcnt.lo");
uint32_t count_high_lanes(uint32_t mask, uint32_t base) __asm("llvm.amdgcn.mbcnt.hi");

/* How many of the lanes of `mask` come before this one. */
RH_INLINE uint32_t rank_in(uint64_t mask)
{
    return count_high_lanes(mask >> 32, count_low_lanes(mask, 0));
}

/* Has the lanes that are together run the next statement one after another, for code that may wait for other threads.
 * The vote in the loop's test keeps them together from one turn to the next. */
#define RH_IN_TURN                                                                                                     \
    for (uint32_t turns_before = rank_in(wave_ballot(true)); wave_ballot((int32_t)turns_before >= 0); turns_before--)  \
        if (!turns_before)

#endif
