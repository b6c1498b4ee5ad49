// The source of format1.co and format1.o, which stand for what users have stored. Never make those again:
// docs/internals/code-object-format.md says how they were made. This file is kept to be read.
#include <hip/hip_runtime.h>

struct Pair {
    char tag;
    double weight;
};

__device__ int table[4] = {1, 2, 3, 4};
__device__ int *third = &table[2];
__constant__ int bias = 100;
__managed__ int launches = 5;

__device__ static int twice(int x)
{
    return 2 * x;
}
__device__ static int negate(int x)
{
    return -x;
}
__device__ int (*operations[2])(int) = {twice, negate};

extern "C" __global__ __launch_bounds__(64) void stored(int *out, Pair pair, bool talk)
{
    __shared__ int mirror[64];
    int lane = threadIdx.x;
    mirror[lane] = operations[lane % 2](lane);
    __syncthreads();
    int *heap = (int *)malloc(sizeof(int));
    *heap = (int)roundf(expf((float)pair.weight)) + pair.tag;
    out[lane] = mirror[blockDim.x - 1 - lane] + *third + bias + *heap + __shfl_xor(lane, 1);
    free(heap);
    if (!lane) {
        atomicAdd(&launches, 1);
        if (talk)
            printf("%s %d\n", "stored", bias);
    }
}

extern "C" void launch_stored(int *out)
{
    stored<<<1, 64>>>(out, Pair{7, 2}, false);
}
