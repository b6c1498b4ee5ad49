// Each of these is one instruction on some generations of NVIDIA's GPUs, and must not be on the older ones.
#include <hip/hip_bf16.h>
#include <hip/hip_fp8.h>
#include <hip/hip_runtime.h>

__global__ void generations(__hip_bfloat162 *pairs, float *reals, unsigned *words)
{
    unsigned t = threadIdx.x;
    words[t] = __reduce_add_sync(~0ull, words[t]) + __hip_fp8_e4m3(reals[t]).__x;
    unsafeAtomicAdd(pairs, __hadd2(pairs[t + 1], pairs[t + 2]));
}
