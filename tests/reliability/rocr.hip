/* For rocr.c. They are compiled, so that the runtime learns what it would of them, but a mock acts them out. */
#include <hip/hip_runtime.h>

extern "C" __global__ void append(unsigned *word, unsigned number)
{
    *word = *word * 31 + number;
}

extern "C" __global__ void spin(volatile unsigned *word, unsigned number)
{
    while (*word != number)
        continue;
}

extern "C" __global__ void trap(unsigned *, unsigned)
{
    __builtin_trap();
}

extern "C" __global__ void stray(unsigned *word, unsigned number)
{
    *word = number;
}

extern "C" __global__ void share(unsigned *word, unsigned number)
{
    __shared__ unsigned words[256];
    words[threadIdx.x] = number;
    __syncthreads();
    *word = words[*word];
}

extern "C" __global__ void tally(unsigned *word, unsigned number)
{
    *word = __syncthreads_count(threadIdx.x < number);
}

__device__ __noinline__ static unsigned descend(const unsigned *word, unsigned depth)
{
    return depth ? descend(word, depth - 1) * 3 ^ word[depth] : *word;
}

extern "C" __global__ void recurse(unsigned *word, unsigned number)
{
    *word = descend(word, number);
}
