/* The functions of AMD's device libraries that ROCm's headers declare, and clang's do not. */
#ifndef ROSEHIP_DETAIL_OCKL_H
#define ROSEHIP_DETAIL_OCKL_H

#include <hip/detail/qualifiers.h>

namespace __rosehip
{
typedef short __short2 __attribute__((__ext_vector_type__(2)));
typedef unsigned short __ushort2 __attribute__((__ext_vector_type__(2)));
typedef char __char4 __attribute__((__ext_vector_type__(4)));
typedef unsigned char __uchar4 __attribute__((__ext_vector_type__(4)));
} // namespace __rosehip

extern "C" {
__device__ __SIZE_TYPE__ __ockl_get_local_id(unsigned), __ockl_get_group_id(unsigned);
__device__ __SIZE_TYPE__ __ockl_get_local_size(unsigned), __ockl_get_num_groups(unsigned);
__device__ unsigned __ockl_lane_u32(), __ockl_activelane_u32();
__device__ bool __ockl_wfany_i32(int), __ockl_wfall_i32(int);
__device__ int __ockl_wfred_add_i32(int), __ockl_wfred_min_i32(int), __ockl_wfred_max_i32(int);
__device__ unsigned __ockl_wfred_add_u32(unsigned), __ockl_wfred_min_u32(unsigned), __ockl_wfred_max_u32(unsigned);
__device__ unsigned __ockl_wfred_and_u32(unsigned), __ockl_wfred_or_u32(unsigned), __ockl_wfred_xor_u32(unsigned);
__device__ int __ockl_wgred_add_i32(int), __ockl_wgred_and_i32(int), __ockl_wgred_or_i32(int);

__device__ int __ockl_grid_is_valid(), __ockl_multi_grid_is_valid();
__device__ void __ockl_grid_sync(), __ockl_multi_grid_sync();
__device__ unsigned __ockl_multi_grid_num_grids(), __ockl_multi_grid_grid_rank();
__device__ unsigned __ockl_multi_grid_size(), __ockl_multi_grid_thread_rank();

__device__ int __ockl_mul24_i32(int, int), __ockl_mul_hi_i32(int, int);
__device__ unsigned __ockl_mul24_u32(unsigned, unsigned), __ockl_mul_hi_u32(unsigned, unsigned);
__device__ unsigned __ockl_sadd_u32(unsigned, unsigned, unsigned);
__device__ unsigned char __ockl_clz_u8(unsigned char);
__device__ unsigned short __ockl_clz_u16(unsigned short);
__device__ unsigned __ockl_clz_u32(unsigned);
__device__ unsigned long long __ockl_clz_u64(unsigned long long);

__device__ int __ockl_sdot2(__rosehip::__short2, __rosehip::__short2, int, bool);
__device__ unsigned __ockl_udot2(__rosehip::__ushort2, __rosehip::__ushort2, unsigned, bool);
__device__ int __ockl_sdot4(__rosehip::__char4, __rosehip::__char4, int, bool);
__device__ unsigned __ockl_udot4(__rosehip::__uchar4, __rosehip::__uchar4, unsigned, bool);
__device__ int __ockl_sdot8(int, int, int, bool);
__device__ unsigned __ockl_udot8(unsigned, unsigned, unsigned, bool);

__device__ _Float16 __ocml_cvtrtn_f16_f32(float), __ocml_cvtrtp_f16_f32(float), __ocml_cvtrtz_f16_f32(float);
__device__ float __ocml_cvtrtn_f32_s32(int), __ocml_cvtrtp_f32_s32(int), __ocml_cvtrtz_f32_s32(int);
__device__ float __ocml_cvtrtn_f32_u32(unsigned), __ocml_cvtrtp_f32_u32(unsigned), __ocml_cvtrtz_f32_u32(unsigned);

__device__ void __ockl_atomic_add_noret_f32(float *, float);
__device__ unsigned long long __ockl_fprintf_stderr_begin();
__device__ unsigned long long __ockl_fprintf_append_string_n(unsigned long long, const char *, unsigned long long,
                                                             unsigned);
__device__ unsigned long long __ockl_fprintf_append_args(unsigned long long, unsigned, unsigned long long,
                                                         unsigned long long, unsigned long long, unsigned long long,
                                                         unsigned long long, unsigned long long, unsigned long long,
                                                         unsigned);
}

#define __hip_move_dpp(value, control, rows, banks, zeroes)                                                            \
    __builtin_amdgcn_mov_dpp((int)(value), control, rows, banks, zeroes)

#endif
