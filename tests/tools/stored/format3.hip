// The source of format3.co and format3.o, which stand for what users have stored. Never make those again:
// docs/internals/code-object-format.md says how they were made. This file is kept to be read.
//
// Between them, the kernels of format3.co use the first versions of abi/cpu.h and abi/ptx.h widely.
#include <hip/hip_cooperative_groups.h>
#include <hip/hip_runtime.h>

#ifdef RELOCATABLE
static __global__ void answer(int *out)
{
    out[threadIdx.x] = 42;
}

extern "C" void launch_shipped(int *out)
{
    answer<<<1, 64>>>(out);
}
#else
struct Shape {
    int start, side;
};

__device__ int step = 3;

// Runs along the grid's rows, with a struct's members, a variable, and counters.
extern "C" __global__ void tally(Shape shape, int *out, int *counts)
{
    int i = (blockIdx.x * blockDim.x + threadIdx.x) * shape.side + blockIdx.y * blockDim.y + threadIdx.y;
    out[i] = shape.start + step * i;
    atomicAdd(&counts[i % 4], 1);
}

// Has barriers, both kinds of shared memory, a texture, and a cooperative grid.
extern "C" __global__ void __launch_bounds__(64) gather(int *out, hipTextureObject_t texture)
{
    __shared__ int fixed[64];
    extern __shared__ int sized[];
    fixed[threadIdx.x] = tex1Dfetch<int>(texture, threadIdx.x);
    sized[threadIdx.x] = 1;
    int odd = __syncthreads_count(threadIdx.x % 2);
    atomicAdd(out, fixed[63 - threadIdx.x] + sized[63 - threadIdx.x]);
    cooperative_groups::this_grid().sync();
    if (!threadIdx.x)
        out[1 + blockIdx.x] = atomicAdd(out, 0) + odd;
}

static __device__ int fibonacci(int n)
{
    return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

// Has a stack for each lane, the heap, and output.
extern "C" __global__ void __launch_bounds__(2) recurse(int n)
{
    auto *kept = static_cast<volatile int *>(malloc(sizeof n));
    *kept = __shfl_xor(fibonacci(n + threadIdx.x), 1);
    if (!threadIdx.x)
        printf("%s %d\n", "stored", *kept);
    free(const_cast<int *>(kept));
}
#endif
