// The source of format4.co and format4.o, which stand for what users have stored. Never make those again:
// docs/internals/code-object-format.md says how they were made. This file is kept to be read.
//
// The kernels of format4.co use the first version of abi/gcn.h widely.
#include <cstdio>

#ifdef RELOCATABLE
static __global__ void name_architecture(int *out)
{
#ifdef __CUDA_ARCH__
    out[threadIdx.x] = __CUDA_ARCH__;
#endif
}

extern "C" void launch_cuda(int *out)
{
    name_architecture<<<1, 64>>>(out);
}
#else
__device__ int lock;

// Its lanes wait for one another. It has a variable, both kinds of shared memory, and the grid's size.
extern "C" __global__ void __launch_bounds__(64) take_turns(volatile int *out)
{
    __shared__ int fixed[64];
    extern __shared__ int sized[];
    while (atomicCAS(&lock, 0, 1)) {
    }
    __threadfence();
    out[0] = out[0] + gridDim.x;
    __threadfence();
    atomicExch(&lock, 0);
    fixed[threadIdx.x] = threadIdx.x;
    sized[threadIdx.x] = 1;
    __syncthreads();
    out[1 + threadIdx.x] = fixed[63 - threadIdx.x] + sized[63 - threadIdx.x];
}

// Has inline PTX, the heap, and output.
extern "C" __global__ void __launch_bounds__(2) speak(int n)
{
    int lane;
    asm("mov.u32 %0, %%laneid;" : "=r"(lane));
    auto *kept = static_cast<volatile int *>(malloc(sizeof n));
    *kept = __shfl_xor_sync(3, n + lane, 1);
    if (!threadIdx.x)
        printf("%s %d\n", "stored", *kept);
    free(const_cast<int *>(kept));
}
#endif
