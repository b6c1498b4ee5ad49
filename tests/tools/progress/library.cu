// Kernels that call a library which is written in HIP, and is marked as cub/ marks hipCUB.
#ifdef __HIP__
#include <hip/hip_runtime.h>
#endif

#pragma clang diagnostic ignored "-Wunknown-assumption"
#pragma clang attribute push([[omp::assume("rosehip_hip_library")]], apply_to = function)
static __device__ int count_lanes()
{
    return __popc(__ballot(1));
}

namespace cub
{
template <class T, int lanes> struct WarpReduce {
    static __device__ int count() { return count_lanes(); }
};
} // namespace cub

extern "C" __global__ void has_no_warp_function(volatile unsigned *flag)
{
    if (threadIdx.x % 2)
        *flag = 1;
    else
        while (!*flag) {
        }
}
#pragma clang attribute pop

extern "C" __global__ void awaits_a_lane(volatile unsigned *flag, int *out)
{
    if (threadIdx.x % 2)
        *flag = 1;
    else
        while (!*flag) {
        }
    out[threadIdx.x] = count_lanes();
}

extern "C" __global__ void ends_early(int *out)
{
    if (out[threadIdx.x] < 0)
        return;
    __syncthreads();
    for (int i = 0; i < out[threadIdx.x]; i++)
        atomicAdd(&out[64], atomicAdd(&out[65], i));
    out[threadIdx.x] = count_lanes();
}

template <class, class> struct Pair;

extern "C" __global__ void counts_in_tiles(int *out)
{
    for (unsigned row = threadIdx.x / 8; row < (unsigned)out[0]; row += 8)
        out[row * 8 + threadIdx.x % 8 + 1] = cub::WarpReduce<Pair<int(int, int), int>, 8>::count();
    out[threadIdx.x + 1000] += cub::WarpReduce<Pair<int(int, int), int>, 8>::count();
}
