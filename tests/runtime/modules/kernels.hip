#include <hip/hip_runtime.h>

__device__ int counter = 40;
__device__ int *counter_address = &counter;
__constant__ int table[4] = {1, 2, 3, 4};
__managed__ int shared_total = 7;

extern "C" __global__ void bump(char step, long *out)
{
    *counter_address += step;
    shared_total += step;
    *out = counter + table[3];
}

/* Each output is the sum of `count` inputs, so `count` is worth making constant. */
extern "C" __global__ void sum(const int *in, int *out, int count)
{
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = 0;
    for (int k = 0; k < count; k++)
        out[i] += in[i * count + k];
}

extern "C" __global__ void __launch_bounds__(64) reverse(int *out)
{
    __shared__ int tile[64];
    tile[threadIdx.x] = (int)threadIdx.x;
    __syncthreads();
    out[threadIdx.x] = tile[63 - threadIdx.x];
}

/* Its result shows whether the compiler believed that the two could not be the same. */
extern "C" __global__ void overwrite(int *a, int *end)
{
    *a = 1;
    end[-1] = 2;
    a[1] = *a;
}

extern "C" __global__ void copy_quad(const int *in, int *out)
{
    int a = in[0], b = in[1], c = in[2], d = in[3];
    out[0] = a, out[1] = b, out[2] = c, out[3] = d;
}
