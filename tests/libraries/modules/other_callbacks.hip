/* A callback with the name of one in fft_callbacks.hip, which does something else. */
#include <hip/hip_runtime.h>

__device__ float level = 5;

__device__ float2 constant(void *, size_t, void *, void *)
{
    return {level, 0};
}

__device__ auto pointer = constant;

extern "C" __global__ void call(decltype(pointer) function, float2 *result)
{
    *result = function(nullptr, 0, nullptr, nullptr);
}
