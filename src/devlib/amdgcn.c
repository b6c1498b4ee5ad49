/* AMD's builtins that portable libraries use, as the RDNA 2 instruction set reference describes them. A call of
 * llvm.amdgcn.a.b becomes one of __rh_amdgcn_a_b. */
#include "devlib/math/math.h"

uint64_t __rh_amdgcn_ballot_i64(bool predicate)
{
    return __rh_ballot(__rh_active_mask(), predicate);
}

uint32_t __rh_amdgcn_ballot_i32(bool predicate)
{
    return (uint32_t)__rh_amdgcn_ballot_i64(predicate);
}

uint32_t __rh_amdgcn_mbcnt_lo(uint32_t mask, uint32_t base)
{
    return base + __builtin_popcount(mask & (uint32_t)((1ull << __rh_lane_id()) - 1));
}

uint32_t __rh_amdgcn_mbcnt_hi(uint32_t mask, uint32_t base)
{
    if (__rh_warp_size() == 32)
        return base;
    return base + __builtin_popcount(mask & (uint32_t)(((1ull << __rh_lane_id()) - 1) >> 32));
}

uint32_t __rh_amdgcn_readlane_i32(uint32_t value, uint32_t lane)
{
    return __rh_shuffle(__rh_active_mask(), value, lane);
}

uint32_t __rh_amdgcn_readfirstlane_i32(uint32_t value)
{
    uint64_t active = __rh_active_mask();
    return __rh_shuffle(active, value, __builtin_ctzll(active));
}

/* A lane that does not take part reads as zero. */
RH_INLINE uint32_t pull(uint32_t value, uint32_t lane)
{
    uint64_t active = __rh_active_mask();
    lane &= __rh_warp_size() - 1;
    uint32_t pulled = __rh_shuffle(active, value, lane);
    return active >> lane & 1 ? pulled : 0;
}

uint32_t __rh_amdgcn_ds_bpermute(uint32_t address, uint32_t value)
{
    return pull(value, address / 4);
}

/* The lanes whose `target` has the same bit as this lane's number. */
RH_INLINE uint64_t agreeing(uint64_t active, uint32_t target, uint32_t bit)
{
    uint64_t set = __rh_ballot(active, target & bit & (__rh_warp_size() - 1));
    return __rh_lane_id() & bit ? set : ~set;
}

/* Pushes `value` to a lane. Of several that push to one, the highest wins. */
uint32_t __rh_amdgcn_ds_permute(uint32_t address, uint32_t value)
{
    uint64_t active = __rh_active_mask();
    uint32_t target = address / 4;
    uint64_t senders = active & agreeing(active, target, 1) & agreeing(active, target, 2) &
                       agreeing(active, target, 4) & agreeing(active, target, 8) & agreeing(active, target, 16) &
                       agreeing(active, target, 32);
    uint32_t pulled = __rh_shuffle(active, value, 63 - __builtin_clzll(senders | 1));
    return senders ? pulled : 0;
}

RH_INLINE uint32_t swizzle_source(uint32_t lane, uint32_t pattern)
{
    uint32_t mask = pattern & 31, middle = pattern >> 5 & 31;
    if (pattern >= 0xe000)
        return __builtin_bitreverse32(lane) >> 27 >> __builtin_popcount(mask) | (lane & mask);
    if (pattern >= 0xc000)
        return (lane & mask) | ((pattern & 0x400 ? lane - middle : lane + middle) & ~mask);
    if (pattern >= 0x8000)
        return (lane & ~3u) | (pattern >> 2 * (lane & 3) & 3);
    return ((lane & mask) | middle) ^ pattern >> 10;
}

uint32_t __rh_amdgcn_ds_swizzle(uint32_t value, uint32_t pattern)
{
    uint32_t lane = __rh_lane_id();
    return pull(value, (lane & 32) | (swizzle_source(lane & 31, pattern & 0xffff) & 31));
}

RH_INLINE uint32_t pick_byte(uint64_t bytes, uint32_t selectors, int place)
{
    uint32_t selector = selectors >> place & 0xff;
    uint32_t byte = bytes >> 8 * (selector & 7), sign = -(bytes >> (16 * (selector & 3) + 15) & 1);
    return ((selector < 8 ? byte : selector < 12 ? sign : selector == 12 ? 0 : 0xff) & 0xff) << place;
}

uint32_t __rh_amdgcn_perm(uint32_t high, uint32_t low, uint32_t selectors)
{
    uint64_t bytes = (uint64_t)high << 32 | low;
    return pick_byte(bytes, selectors, 0) | pick_byte(bytes, selectors, 8) | pick_byte(bytes, selectors, 16) |
           pick_byte(bytes, selectors, 24);
}

void __rh_amdgcn_wave_barrier(void)
{
    __rh_warp_sync(__rh_active_mask());
}

void __rh_amdgcn_s_sleep(uint32_t duration)
{
    (void)duration;
    __rh_yield();
}

/* Waits for this warp's earlier accesses to complete. */
void __rh_amdgcn_s_waitcnt(uint32_t counts)
{
    (void)counts;
    __scoped_atomic_thread_fence(__ATOMIC_SEQ_CST, __MEMORY_SCOPE_DEVICE);
}

float __rh_amdgcn_rcp_f32(float x)
{
    return 1 / x;
}

float __rh_amdgcn_rsq_f32(float x)
{
    return __ocml_rsqrt_f32(x);
}

float __rh_amdgcn_sqrt_f32(float x)
{
    return SQRT(x);
}

float __rh_amdgcn_log_f32(float x)
{
    return __ocml_log2_f32(x);
}
