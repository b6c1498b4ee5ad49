// The few words in which HIP, CUDA and OpenCL C differ, each spelt as that language's programmers spell it.
#ifdef __OPENCL_VERSION__

#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define KERNEL __kernel
#define DEVICE static
#define GLOBAL __global
#define __shared__ __local
#define __syncthreads() barrier(CLK_LOCAL_MEM_FENCE)
#define GLOBAL_X get_global_id(0)
#define GLOBAL_Y get_global_id(1)
#define GLOBAL_Z get_global_id(2)
#define THREAD_X get_local_id(0)
#define THREAD_Y get_local_id(1)
#define BLOCK_X get_group_id(0)
#define BLOCK_Y get_group_id(1)
#define GRID_WIDTH get_global_size(0)

#define atomicAdd atomic_add
#define erff erf
#define expf exp
#define fmaf fma
#define fmaxf fmax
#define logf log
#define rsqrtf rsqrt
#define sqrtf sqrt
#define tanhf tanh
#define make_float4(x, y, z, w) (float4)(x, y, z, w)
#define LOAD_HALF(array, i) vload_half(i, array)
#define STORE_HALF(array, i, value) vstore_half(value, i, array)
typedef ulong uint64;

// SHUFFLE_XOR sets `to` from another of 32 lanes. All threads of a block of 256 must reach it.
#ifdef cl_intel_subgroups
#define SHUFFLING_KERNEL __attribute__((intel_reqd_sub_group_size(32))) __kernel
#define SHUFFLE_STATE
#define SHUFFLE_XOR(to, value, bits) to = intel_sub_group_shuffle_xor(value, bits)
#else
#define SHUFFLING_KERNEL __kernel
#define SHUFFLE_STATE __local float shuffled[256]
#define SHUFFLE_XOR(to, value, bits)                                                                                   \
    shuffled[THREAD_X] = value;                                                                                        \
    __syncthreads();                                                                                                   \
    to = shuffled[THREAD_X ^ bits];                                                                                    \
    __syncthreads()
#endif

#else

#ifdef __HIP__
#include <hip/hip_fp16.h>
#include <hip/hip_runtime.h>
#define SHUFFLE_XOR(to, value, bits) to = __shfl_xor(value, bits)
#else
#include <cuda_fp16.h>
#define SHUFFLE_XOR(to, value, bits) to = __shfl_xor_sync(~0u, value, bits)
#endif

#define KERNEL extern "C" __global__
#define SHUFFLING_KERNEL KERNEL
#define SHUFFLE_STATE
#define DEVICE static __device__
#define GLOBAL
#define GLOBAL_X (blockIdx.x * blockDim.x + threadIdx.x)
#define GLOBAL_Y (blockIdx.y * blockDim.y + threadIdx.y)
#define GLOBAL_Z (blockIdx.z * blockDim.z + threadIdx.z)
#define THREAD_X threadIdx.x
#define THREAD_Y threadIdx.y
#define BLOCK_X blockIdx.x
#define BLOCK_Y blockIdx.y
#define GRID_WIDTH (gridDim.x * blockDim.x)
#define LOAD_HALF(array, i) __half2float((array)[i])
#define STORE_HALF(array, i, value) ((array)[i] = __float2half(value))
typedef unsigned long long uint64;

#endif
