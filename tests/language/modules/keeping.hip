/* Built without the flag that denormals.hip has. */
#include <hip/hip_runtime.h>

extern "C" __global__ void halve(float *values)
{
    values[threadIdx.x] *= 0.5f;
}
