/* What AMD's builtins and library tell a thread about itself and its launch, and how they have it wait. */
#include "devlib/amd/amd.h"

void __rh_grid_sync(void), __rh_multi_grid_sync(void);
uint32_t __rh_multi_grid_rank(void), __rh_multi_grid_count(void), __rh_multi_grid_threads_before(uint32_t rank);

#define FUNCTION(T, name, parameters, expression)                                                                      \
    T __ockl_##name parameters                                                                                         \
    {                                                                                                                  \
        return expression;                                                                                             \
    }
#define COORDINATE(name, primitive, otherwise)                                                                         \
    FUNCTION(uint64_t, get_##name, (uint32_t axis),                                                                    \
             axis == 0   ? __rh_##primitive##_x()                                                                      \
             : axis == 1 ? __rh_##primitive##_y()                                                                      \
             : axis == 2 ? __rh_##primitive##_z()                                                                      \
                         : (otherwise))
COORDINATE(local_id, thread_id, 0)
COORDINATE(group_id, block_id, 0)
COORDINATE(local_size, block_dim, 1)
COORDINATE(enqueued_local_size, block_dim, 1)
COORDINATE(num_groups, grid_dim, 1)

#define GET(name, axis) __ockl_get_##name(axis)
#define LINEAR(id, size) ((GET(id, 2) * GET(size, 1) + GET(id, 1)) * GET(size, 0) + GET(id, 0))
FUNCTION(uint64_t, get_global_id, (uint32_t axis), GET(group_id, axis) * GET(local_size, axis) + GET(local_id, axis))
FUNCTION(uint64_t, get_global_size, (uint32_t axis), GET(num_groups, axis) * GET(local_size, axis))
FUNCTION(uint64_t, get_local_linear_id, (void), LINEAR(local_id, local_size))
FUNCTION(uint64_t, get_global_linear_id, (void), LINEAR(global_id, global_size))

FUNCTION(uint32_t, lane_u32, (void), __rh_lane_id())
FUNCTION(uint32_t, activelane_u32, (void), __builtin_popcountll(__rh_active_mask() & ((1ull << __rh_lane_id()) - 1)))
FUNCTION(bool, wfany_i32, (int32_t x), __rh_amdgcn_ballot_i64(x) != 0)
FUNCTION(bool, wfall_i32, (int32_t x), __rh_amdgcn_ballot_i64(!x) == 0)
FUNCTION(bool, wfsame_i32, (int32_t x), __ockl_wfall_i32(x) | !__ockl_wfany_i32(x))
FUNCTION(uint32_t, wfbcast_u32, (uint32_t x, uint32_t lane), __rh_amdgcn_readlane_i32(x, lane))
FUNCTION(uint64_t, wfbcast_u64, (uint64_t x, uint32_t lane),
         __ockl_wfbcast_u32(x, lane) | (uint64_t)__ockl_wfbcast_u32(x >> 32, lane) << 32)

FUNCTION(uint64_t, cyclectr_u64, (void), __rh_clock())
FUNCTION(uint64_t, steadyctr_u64, (void), __rh_wall_clock())
FUNCTION(bool, is_local_addr, (const void *pointer), __rh_is_shared(pointer))
FUNCTION(bool, is_private_addr, (const void *pointer), __rh_is_private(pointer))
FUNCTION(bool, is_global_addr, (const void *pointer), !__rh_is_shared(pointer) && !__rh_is_private(pointer))

FUNCTION(int32_t, grid_is_valid, (void), __rh_grid_state() != NULL)
FUNCTION(int32_t, multi_grid_is_valid, (void), __rh_grid_state() != NULL)
FUNCTION(uint32_t, multi_grid_num_grids, (void), __rh_multi_grid_count())
FUNCTION(uint32_t, multi_grid_grid_rank, (void), __rh_multi_grid_rank())
FUNCTION(uint32_t, multi_grid_size, (void), __rh_multi_grid_threads_before(__rh_multi_grid_count()))
FUNCTION(uint32_t, multi_grid_thread_rank, (void),
         __rh_multi_grid_threads_before(__rh_multi_grid_rank()) + __ockl_get_local_linear_id() +
             LINEAR(group_id, num_groups) * GET(local_size, 0) * GET(local_size, 1) * GET(local_size, 2))

void __ockl_grid_sync(void)
{
    __rh_grid_sync();
}

void __ockl_multi_grid_sync(void)
{
    __rh_multi_grid_sync();
}

/* The fields of the registers that compiler/dialect/builtins.c lets through. Those that say where a warp runs share
 * out the bits of its processor's number. */
uint32_t __rh_amdgcn_s_getreg(uint32_t field)
{
    uint32_t place = __rh_processor_id(), value;
    switch (field & 63) {
    case RH_REGISTER_PLACE:
        value = (place & 15) << 8 | (place >> 4 & 7) << 13;
        break;
    case RH_REGISTER_DIE:
        value = place >> 6;
        break;
    case RH_REGISTER_RDNA_PLACE:
        value = (place & 15) << 10 | (place >> 4 & 1) << 16 | (place >> 5 & 7) << 18;
        break;
    case RH_REGISTER_CYCLES:
        value = (uint32_t)__rh_clock();
        break;
    default:
        value = __rh_clock() >> 32;
    }
    return value >> (field >> 6 & 31) & UINT32_MAX >> (31 - (field >> 11 & 31));
}

uint64_t __rh_amdgcn_s_sendmsg_rtn_i64(uint32_t message)
{
    (void)message;
    return __rh_wall_clock();
}

uint32_t __rh_amdgcn_s_sendmsg_rtn_i32(uint32_t message)
{
    return (uint32_t)__rh_amdgcn_s_sendmsg_rtn_i64(message);
}

void __rh_amdgcn_wave_barrier(void)
{
    __rh_warp_sync(__rh_active_mask());
}

/* Waiting is the whole of a split barrier, so any one warp can pass for the first to signal. */
bool __rh_amdgcn_s_barrier_signal_isfirst(int32_t barrier)
{
    (void)barrier;
    return __ockl_get_local_linear_id() < __rh_warp_size();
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
