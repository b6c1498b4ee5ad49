/* What the headers call in the device library (src/devlib). Code objects keep these names, so none may change. */
#ifndef ROSEHIP_DETAIL_LIBRARY_H
#define ROSEHIP_DETAIL_LIBRARY_H

#include <hip/detail/qualifiers.h>

namespace __rosehip
{
typedef unsigned long long lane_mask;
}

extern "C" {
#define __ROSEHIP_FIXED __attribute__((device, const, nothrow))
__ROSEHIP_FIXED unsigned __rh_thread_id_x(), __rh_thread_id_y(), __rh_thread_id_z();
__ROSEHIP_FIXED unsigned __rh_block_id_x(), __rh_block_id_y(), __rh_block_id_z();
__ROSEHIP_FIXED unsigned __rh_block_dim_x(), __rh_block_dim_y(), __rh_block_dim_z();
__ROSEHIP_FIXED unsigned __rh_grid_dim_x(), __rh_grid_dim_y(), __rh_grid_dim_z();
__ROSEHIP_FIXED unsigned __rh_lane_id(), __rh_warp_size(), __rh_dynamic_shared_size(), __rh_processor_id();
__ROSEHIP_FIXED bool __rh_is_shared(const void *), __rh_is_private(const void *);
#undef __ROSEHIP_FIXED

__device__ void *__rh_shared_pointer(unsigned address);

__device__ void __rh_barrier();
__device__ unsigned __rh_barrier_count(bool);
__device__ void __rh_yield();
/* Fails if the device has no such instruction. Otherwise leaves the old value in `bits`. */
__device__ bool __rh_try_atomic_add_16(void *address, unsigned *bits, bool is_pair, bool is_bfloat);
/* See native_ops.h. */
__device__ bool __rh_has_native(unsigned op);
__device__ unsigned __rh_native(unsigned op, unsigned a, unsigned b, unsigned c);
__device__ unsigned long long __rh_clock(), __rh_wall_clock();

__device__ __rosehip::lane_mask __rh_active_mask();
__device__ __rosehip::lane_mask __rh_ballot(__rosehip::lane_mask, bool);
__device__ void __rh_warp_sync(__rosehip::lane_mask);
__device__ unsigned __rh_shuffle_index(__rosehip::lane_mask, unsigned value, unsigned lane, unsigned width);
__device__ unsigned __rh_shuffle_up(__rosehip::lane_mask, unsigned value, unsigned delta, unsigned width);
__device__ unsigned __rh_shuffle_down(__rosehip::lane_mask, unsigned value, unsigned delta, unsigned width);
__device__ unsigned __rh_shuffle_xor(__rosehip::lane_mask, unsigned value, unsigned flip, unsigned width);
__device__ __rosehip::lane_mask __rh_match(__rosehip::lane_mask, unsigned value);

__device__ __attribute__((noreturn)) void __rh_assert_fail(const char *condition, const char *file, unsigned line,
                                                           const char *function);
__device__ __attribute__((noreturn)) void __rh_abort();
}

#endif
