/* AMD's builtins that move words between the lanes of a warp, and those that vote. */
#include "devlib/amd/amd.h"

uint64_t __rh_amdgcn_ballot_i64(bool predicate)
{
    return __rh_ballot(__rh_active_mask(), predicate);
}

uint32_t __rh_amdgcn_ballot_i32(bool predicate)
{
    return (uint32_t)__rh_amdgcn_ballot_i64(predicate);
}

bool __rh_amdgcn_inverse_ballot_i64(uint64_t mask)
{
    return mask >> __rh_lane_id() & 1;
}

bool __rh_amdgcn_inverse_ballot_i32(uint32_t mask)
{
    return __rh_amdgcn_inverse_ballot_i64(mask);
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

uint32_t __rh_amdgcn_writelane_i32(uint32_t value, uint32_t lane, uint32_t old)
{
    return __rh_lane_id() == (lane & (__rh_warp_size() - 1)) ? value : old;
}

RH_INLINE bool takes_part(uint32_t lane)
{
    uint64_t active = __rh_active_mask();
    return (active == whole_warp()) | (active >> (lane & (__rh_warp_size() - 1)) & 1);
}

/* Gives `otherwise` if the lane does not take part. */
RH_INLINE uint32_t pull(uint32_t value, uint32_t lane, uint32_t otherwise)
{
    uint32_t pulled = __rh_shuffle(__rh_active_mask(), value, lane & (__rh_warp_size() - 1));
    return takes_part(lane) ? pulled : otherwise;
}

/* The same, from this lane's half of a warp of 64. */
RH_INLINE uint32_t pull_near(uint32_t value, uint32_t lane, uint32_t otherwise)
{
    uint64_t active = __rh_active_mask();
    uint32_t pulled = __rh_shuffle_index(active, value, lane & 31, 32), near = active >> (__rh_lane_id() & 32);
    return (near == UINT32_MAX) | (near >> (lane & 31) & 1) ? pulled : otherwise;
}

uint32_t __rh_amdgcn_ds_bpermute(uint32_t address, uint32_t value)
{
    return pull(value, address / 4, 0);
}

uint32_t __rh_amdgcn_ds_bpermute_fi_b32(uint32_t address, uint32_t value)
{
    return pull(value, address / 4, 0);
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
    return pull_near(value, swizzle_source(__rh_lane_id() & 31, pattern & 0xffff), 0);
}

/* The lane that a control of DPP's names, or one beyond the warp if there is none. A row is 16 lanes. */
RH_INLINE uint32_t dpp_source(uint32_t control)
{
    uint32_t lane = __rh_lane_id(), row = lane & ~15u, place = lane & 15, n = control & 15, none = 64;
    if (control < RH_DPP_ROW_LEFT)
        return (lane & ~3u) | (control >> 2 * (lane & 3) & 3);
    switch (control - n) {
    case RH_DPP_ROW_LEFT:
        return place + n < 16 ? lane + n : none;
    case RH_DPP_ROW_RIGHT:
        return place >= n ? lane - n : none;
    case RH_DPP_ROW_ROTATE:
        return row | ((place - n) & 15);
    case RH_DPP_ROW_SHARE:
        return row | n;
    case RH_DPP_ROW_XOR:
        return lane ^ n;
    default:
        break;
    }
    switch (control) {
    case RH_DPP_WAVE_LEFT:
        return lane + 1;
    case RH_DPP_WAVE_ROTATE_LEFT:
        return (lane + 1) & (__rh_warp_size() - 1);
    case RH_DPP_WAVE_RIGHT:
        return lane - 1;
    case RH_DPP_WAVE_ROTATE_RIGHT:
        return (lane - 1) & (__rh_warp_size() - 1);
    case RH_DPP_ROW_MIRROR:
        return lane ^ 15;
    case RH_DPP_HALF_ROW_MIRROR:
        return lane ^ 7;
    case RH_DPP_BROADCAST_15:
        return row - 1;
    default:
        return (lane & 32) - 1;
    }
}

/* A bank is the same four lanes of each row. */
RH_INLINE bool dpp_enables(uint32_t rows, uint32_t banks)
{
    uint32_t lane = __rh_lane_id();
    return (((rows & 15) == 15) | (rows >> lane / 16 & 1)) & (((banks & 15) == 15) | (banks >> (lane / 4 & 3) & 1));
}

/* A lane with no source that takes part gets zero if `zeroes`, and otherwise keeps `old` as a masked one does. */
uint32_t __rh_amdgcn_update_dpp_i32(uint32_t old, uint32_t value, uint32_t control, uint32_t rows, uint32_t banks,
                                    bool zeroes)
{
    uint32_t source = dpp_source(control), missing = zeroes ? 0 : old;
    bool leaves_row =
        (control & ~15u) == RH_DPP_WAVE_LEFT || control == RH_DPP_BROADCAST_15 || control == RH_DPP_BROADCAST_31;
    uint32_t moved = leaves_row ? pull(value, source, missing) : pull_near(value, source, missing);
    moved = source < __rh_warp_size() ? moved : missing;
    return dpp_enables(rows, banks) ? moved : old;
}

/* Whether an instruction with these modifiers writes its result in this lane. */
bool __rh_dpp_writes(uint32_t control, uint32_t rows, uint32_t banks, bool zeroes)
{
    uint32_t source = dpp_source(control);
    bool is_present = takes_part(source);
    return dpp_enables(rows, banks) && (zeroes || (source < __rh_warp_size() && is_present));
}

uint32_t __rh_amdgcn_mov_dpp_i32(uint32_t value, uint32_t control, uint32_t rows, uint32_t banks, bool zeroes)
{
    return __rh_amdgcn_update_dpp_i32(0, value, control, rows, banks, zeroes);
}

uint32_t __rh_amdgcn_mov_dpp8_i32(uint32_t value, uint32_t selectors)
{
    uint32_t lane = __rh_lane_id();
    return pull_near(value, (lane & ~7u) | (selectors >> 3 * (lane & 7) & 7), 0);
}

/* `fetches` asks for the register of a lane that does not take part, where a program has no value. */
#define PERMLANE(name, flip)                                                                                           \
    uint32_t __rh_amdgcn_##name##_var(uint32_t old, uint32_t value, uint32_t place, bool fetches, bool zeroes)         \
    {                                                                                                                  \
        return pull_near(value, ((__rh_lane_id() & 16) ^ (flip)) | (place & 15), fetches || zeroes ? 0 : old);         \
    }                                                                                                                  \
    uint32_t __rh_amdgcn_##name##_i32(uint32_t old, uint32_t value, uint32_t low, uint32_t high, bool fetches,         \
                                      bool zeroes)                                                                     \
    {                                                                                                                  \
        uint32_t lane = __rh_lane_id();                                                                                \
        return __rh_amdgcn_##name##_var(old, value, (lane & 8 ? high : low) >> 4 * (lane & 7), fetches, zeroes);       \
    }
PERMLANE(permlane16, 0)
PERMLANE(permlanex16, 16)

uint32_t __rh_amdgcn_permlane64_i32(uint32_t value)
{
    return __rh_warp_size() == 32 ? value : pull(value, __rh_lane_id() ^ 32, 0);
}

/* Exchanges `first` in the upper lanes of each pair of runs with `second` in the lower ones. */
RH_INLINE word2 swap(uint32_t first, uint32_t second, uint32_t run, bool zeroes)
{
    uint32_t partner = __rh_lane_id() ^ run;
    bool is_upper = __rh_lane_id() & run;
    uint32_t given = is_upper ? first : second, missing = zeroes ? 0 : given;
    uint32_t taken = run < 32 ? pull_near(given, partner, missing) : pull(given, partner, missing);
    return (word2){is_upper ? taken : first, is_upper ? second : taken};
}

word2 __rh_amdgcn_permlane16_swap(uint32_t first, uint32_t second, bool fetches, bool zeroes)
{
    return swap(first, second, 16, fetches || zeroes);
}

word2 __rh_amdgcn_permlane32_swap(uint32_t first, uint32_t second, bool fetches, bool zeroes)
{
    return swap(first, second, 32, fetches || zeroes);
}

/* Adds the number of lanes to a counter, and gives them all the value before. */
RH_INLINE uint32_t count_lanes(RH_SHARED uint32_t *counter, int32_t step)
{
    uint64_t active = __rh_active_mask();
    uint32_t before = 0;
    if (__rh_lane_id() == (uint32_t)__builtin_ctzll(active))
        before = __scoped_atomic_fetch_add(counter, step * __builtin_popcountll(active), __ATOMIC_RELAXED,
                                           __MEMORY_SCOPE_WRKGRP);
    return __rh_amdgcn_readfirstlane_i32(before);
}

uint32_t __rh_amdgcn_ds_append_p3(RH_SHARED uint32_t *counter, bool is_volatile)
{
    (void)is_volatile;
    return count_lanes(counter, 1);
}

uint32_t __rh_amdgcn_ds_consume_p3(RH_SHARED uint32_t *counter, bool is_volatile)
{
    (void)is_volatile;
    return count_lanes(counter, -1);
}
