/* A thread's coordinates, and barriers, fences and clocks. */
#ifndef ROSEHIP_DETAIL_THREAD_H
#define ROSEHIP_DETAIL_THREAD_H

#include <hip/api/base.h>
#include <hip/detail/library.h>
#include <hip/detail/warp_size.h>
#include <hip/hip_vector_types.h>

#define __ROSEHIP_AXIS(axis, primitive)                                                                                \
    __declspec(property(get = __get_##axis)) unsigned axis;                                                            \
    static __ROSEHIP_D unsigned __get_##axis()                                                                         \
    {                                                                                                                  \
        return primitive##_##axis();                                                                                   \
    }
#define __ROSEHIP_COORDINATES(name, primitive)                                                                         \
    struct __hip_builtin_##name##_t {                                                                                  \
        __ROSEHIP_AXIS(x, primitive)                                                                                   \
        __ROSEHIP_AXIS(y, primitive)                                                                                   \
        __ROSEHIP_AXIS(z, primitive)                                                                                   \
        __ROSEHIP_D operator dim3() const { return dim3(x, y, z); }                                                    \
        __ROSEHIP_D operator uint3() const { return make_uint3(x, y, z); }                                             \
    };                                                                                                                 \
    static constexpr __hip_builtin_##name##_t name = {};

__ROSEHIP_COORDINATES(threadIdx, __rh_thread_id)
__ROSEHIP_COORDINATES(blockIdx, __rh_block_id)
__ROSEHIP_COORDINATES(blockDim, __rh_block_dim)
__ROSEHIP_COORDINATES(gridDim, __rh_grid_dim)
#undef __ROSEHIP_COORDINATES
#undef __ROSEHIP_AXIS

#define hipThreadIdx_x (__rh_thread_id_x())
#define hipThreadIdx_y (__rh_thread_id_y())
#define hipThreadIdx_z (__rh_thread_id_z())
#define hipBlockIdx_x (__rh_block_id_x())
#define hipBlockIdx_y (__rh_block_id_y())
#define hipBlockIdx_z (__rh_block_id_z())
#define hipBlockDim_x (__rh_block_dim_x())
#define hipBlockDim_y (__rh_block_dim_y())
#define hipBlockDim_z (__rh_block_dim_z())
#define hipGridDim_x (__rh_grid_dim_x())
#define hipGridDim_y (__rh_grid_dim_y())
#define hipGridDim_z (__rh_grid_dim_z())

__ROSEHIP_YIELDS_IN_CUDA __ROSEHIP_D unsigned __smid()
{
    return __rh_processor_id();
}

__ROSEHIP_D void __syncthreads()
{
    __rh_barrier();
}

__ROSEHIP_D void __named_sync()
{
    __rh_barrier();
}

__ROSEHIP_D int __syncthreads_count(int predicate)
{
    return (int)__rh_barrier_count(predicate != 0);
}

__ROSEHIP_D int __syncthreads_and(int predicate)
{
    return __rh_barrier_count(predicate == 0) == 0;
}

__ROSEHIP_D int __syncthreads_or(int predicate)
{
    return __rh_barrier_count(predicate != 0) != 0;
}

__ROSEHIP_D void __threadfence_block()
{
    __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "workgroup");
}

__ROSEHIP_D void __threadfence()
{
    __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "agent");
}

__ROSEHIP_D void __threadfence_system()
{
    __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "");
}

__ROSEHIP_D long long __clock64()
{
    return (long long)__rh_clock();
}

__ROSEHIP_D long long __clock()
{
    return __clock64();
}

__ROSEHIP_D long long clock64()
{
    return __clock64();
}

__ROSEHIP_D __ROSEHIP_HIP_OR_CUDA(long long, long) clock()
{
    return __clock64();
}

__ROSEHIP_YIELDS_IN_CUDA __ROSEHIP_D long long wall_clock64()
{
    return (long long)__rh_wall_clock();
}

#endif
