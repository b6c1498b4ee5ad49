/* The keywords of the kernel language. To a host compiler they mean nothing. */
#ifndef ROSEHIP_DETAIL_QUALIFIERS_H
#define ROSEHIP_DETAIL_QUALIFIERS_H

#include <hip/hip_common.h>

#ifdef __HIP__

#ifndef __host__
#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __managed__ __attribute__((managed))
#endif

#define __forceinline__ inline __attribute__((always_inline))

#define __ROSEHIP_BOUNDS_1(threads) __attribute__((amdgpu_flat_work_group_size(1, threads)))
#define __ROSEHIP_BOUNDS_2(threads, warps) __ROSEHIP_BOUNDS_1(threads) __attribute__((amdgpu_waves_per_eu(warps)))
#define __ROSEHIP_THIRD(first, second, third, ...) third
#define __launch_bounds__(...) __ROSEHIP_THIRD(__VA_ARGS__, __ROSEHIP_BOUNDS_2, __ROSEHIP_BOUNDS_1, )(__VA_ARGS__)

/* Without debug information, so that a debugger and the checker stay on the user's line. */
#define __ROSEHIP_D inline __attribute__((device, always_inline, nodebug))
#define __ROSEHIP_HD inline __attribute__((host, device, always_inline, nodebug))

#else

#ifndef __host__
#define __host__
#define __device__
#define __global__
#define __shared__
#define __constant__
#define __managed__
#endif

#define __noinline__
#define __forceinline__ inline
#define __launch_bounds__(...)

#ifdef __cplusplus
#define __ROSEHIP_HD inline
#else
#define __ROSEHIP_HD static inline
#endif

#endif

#ifndef __align__
#define __align__(bytes) __attribute__((aligned(bytes)))
#endif

#endif
