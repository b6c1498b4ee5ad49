// Kernels that call a library which is written in HIP. The attribute is the one that cub/ gives to hipCUB's functions.
#ifdef __HIP__
#include <hip/hip_runtime.h>
#endif

__attribute__((no_profile_instrument_function)) static __device__ int count_lanes()
{
    return __popc(__ballot(1));
}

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
