/* A shuffle among 64 lanes, where the hardware's stays within a half. compiler/gcn/primitives.c calls it. */
#include "devlib/gcn/wave.h"

uint32_t permute(uint32_t address, uint32_t value) __asm("llvm.amdgcn.ds.bpermute");
uint32_t read_lane(uint32_t value, uint32_t lane) __asm("llvm.amdgcn.readlane.i32");

/* Each lane of the other half that is wanted is read by itself. */
uint32_t __rh_gcn_shuffle_across(uint32_t value, uint32_t lane, uint32_t self)
{
    uint32_t result = permute(4 * lane, value);
    for (uint64_t left = wave_ballot((lane ^ self) & 32); left;) {
        uint32_t source = read_lane(lane, __builtin_ctzll(left)), far = read_lane(value, source);
        result = lane == source ? far : result;
        left &= ~wave_ballot(lane == source);
    }
    return result;
}
