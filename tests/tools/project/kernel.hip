#include <hip/hip_runtime.h>

#ifdef SEPARATE
__device__ int scale(int value);
#else
#include "scale.hip" // NOLINT(bugprone-suspicious-include)
#endif

static __global__ void fill(int *values)
{
    values[threadIdx.x] = scale(threadIdx.x);
}

extern "C" void launch(int *values, int count)
{
    fill<<<1, count>>>(values);
}
