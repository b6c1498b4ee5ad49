/* The keywords of the kernel language. To a host compiler they mean nothing. */
#ifndef ROSEHIP_DETAIL_QUALIFIERS_H
#define ROSEHIP_DETAIL_QUALIFIERS_H
#define HIP_INCLUDE_HIP_AMD_DETAIL_HOST_DEFINES_H
#define HIP_INCLUDE_HIP_HCC_DETAIL_HOST_DEFINES_H

#include <hip/hip_common.h>

#ifdef __cplusplus
#include <hip/detail/internal.h>
#endif

#ifndef GENERIC_GRID_LAUNCH
#define GENERIC_GRID_LAUNCH 1
#endif

/* Programs define for themselves what some release lacks. A template gives way to such a function. */
#define __ROSEHIP_YIELDS template <int = 0>

/* Where the two languages differ. */
#ifdef __ROSEHIP_CUDA
#define __ROSEHIP_HIP_OR_CUDA(hip, cuda) cuda
#else
#define __ROSEHIP_HIP_OR_CUDA(hip, cuda) hip
#endif
#define __ROSEHIP_YIELDS_IN_CUDA __ROSEHIP_HIP_OR_CUDA(, __ROSEHIP_YIELDS)

#ifdef __HIP__

/* Clang's header spells these attributes as plain words, which is no good where the program has a macro of that name.
 */
#if !defined(__host__) || defined(__ROSEHIP_HIDDEN_host)
#undef __host__
#define __host__ __attribute__((__host__))
#endif
#if !defined(__device__) || defined(__ROSEHIP_HIDDEN_device)
#undef __device__
#define __device__ __attribute__((__device__))
#endif
#if !defined(__global__) || defined(__ROSEHIP_HIDDEN_global)
#undef __global__
#define __global__ __attribute__((__global__))
#endif
#if !defined(__shared__) || defined(__ROSEHIP_HIDDEN_shared)
#undef __shared__
#define __shared__ __attribute__((__shared__))
#endif
#if !defined(__constant__) || defined(__ROSEHIP_HIDDEN_constant)
#undef __constant__
#define __constant__ __attribute__((__constant__))
#endif
#if !defined(__managed__) || defined(__ROSEHIP_HIDDEN_managed)
#undef __managed__
#define __managed__ __attribute__((__managed__))
#endif

#define __forceinline__ inline __attribute__((always_inline))

#define __ROSEHIP_BOUNDS_1(threads) __attribute__((amdgpu_flat_work_group_size(1, threads)))
#define __ROSEHIP_BOUNDS_2(threads, warps) __ROSEHIP_BOUNDS_1(threads) __attribute__((amdgpu_waves_per_eu(warps)))
#define __ROSEHIP_THIRD(first, second, third, ...) third
#ifdef __ROSEHIP_CUDA /* the other two numbers are hints, about blocks and clusters */
#define __ROSEHIP_CUDA_BOUNDS(threads, ...) __ROSEHIP_BOUNDS_1(threads)
#define __launch_bounds__(...) __ROSEHIP_CUDA_BOUNDS(__VA_ARGS__, )
#else
#define __launch_bounds__(...) __ROSEHIP_THIRD(__VA_ARGS__, __ROSEHIP_BOUNDS_2, __ROSEHIP_BOUNDS_1, )(__VA_ARGS__)
#endif

/* Without debug information, so that a debugger and the checker stay on the user's line. */
#define __ROSEHIP_D inline __attribute__((device, always_inline, nodebug))
#define __ROSEHIP_HD inline __attribute__((host, device, always_inline, nodebug))

#else

#ifndef __host__
#define __host__
#endif
#ifndef __device__
#define __device__
#endif
#ifndef __global__
#define __global__
#endif
#ifndef __shared__
#define __shared__
#endif
#ifndef __constant__
#define __constant__
#endif
#ifndef __managed__
#define __managed__
#endif

#include <hip/detail/noinline.h>
#define __forceinline__ inline
#define __launch_bounds__(...)

#ifdef __cplusplus
#define __ROSEHIP_HD inline
#else
#define __ROSEHIP_HD static inline
#endif

#endif

#ifndef __align__
#define __align__(bytes) __attribute__((__aligned__(bytes)))
#endif

#endif
