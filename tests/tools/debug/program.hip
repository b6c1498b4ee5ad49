// What tests/tools/debug.sh looks at. It finds lines by their "at:" comments.
#include <hip/hip_runtime.h>

#include <cstdio>

struct Range {
    int first;
    float step;
};

__device__ int launches = 7;
__constant__ float weights[2] = {0.5f, 1.5f};
__managed__ int managed = 11;

__device__ float weigh(float value, int which)
{
    float weight = weights[which]; // at: weigh
    return value * weight;
}

__global__ void mirror(float *out, Range range)
{
    __shared__ float tile[64];
    extern __shared__ int extra[];
    int index = blockIdx.x * blockDim.x + threadIdx.x;
    float value = range.first + index * range.step;
    tile[threadIdx.x] = weigh(value, index % 2); // at: store
    extra[threadIdx.x] = index + launches + managed;
    __syncthreads();
    float mirrored = tile[63 - threadIdx.x];
    int neighbour = __shfl_xor(extra[threadIdx.x], 1);
    out[index] = mirrored + sqrtf(neighbour < 0); // at: end
}

int main(int argc, char **)
{
    float *out, last = 0;
    if (hipMalloc(&out, 256 * sizeof(float)) != hipSuccess)
        return 1;
    mirror<<<4, 64, 64 * sizeof(int)>>>(argc > 1 ? nullptr : out, Range{100, 2});
    hipError_t status = hipMemcpy(&last, out + 255, sizeof last, hipMemcpyDeviceToHost);
    printf("last = %g\n", last);
    return status != hipSuccess || hipFree(out) != hipSuccess;
}
