#include <hip/hip_runtime.h>

static __device__ int fibonacci(int n)
{
    return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

extern "C" __global__ void recurse(int *out, int n)
{
    *out = fibonacci(n);
}
