#include <hip/hip_runtime.h>

__device__ int bias = 5;
__managed__ int launches;

extern "C" __global__ void scale(const int *in, int *out, int factor, int count)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        out[i] = in[i] * factor + bias;
}

/* Blocks of 64 threads. */
extern "C" __global__ void total(const int *in, int *sum, int count)
{
    __shared__ int tile[64];
    int i = blockIdx.x * 64 + threadIdx.x;
    tile[threadIdx.x] = i < count ? in[i] : 0;
    for (unsigned half = 32; half; half /= 2) {
        __syncthreads();
        if (threadIdx.x < half)
            tile[threadIdx.x] += tile[threadIdx.x + half];
    }
    if (threadIdx.x == 0)
        atomicAdd(sum, tile[0]);
    if (i == 0)
        atomicAdd(&launches, 1);
}

/* Uses the heap and printf, and prints nothing. */
extern "C" __global__ void use_services(int *out)
{
    int *volatile cell = (int *)malloc(sizeof(int));
    *out = cell ? 7 : 0;
    printf("%s", "");
    free(cell);
}

extern "C" __global__ void ratios(float *values, size_t count)
{
    for (size_t i = threadIdx.x + 1; i < count; i += blockDim.x)
        values[i] /= values[0];
}

extern "C" __global__ void root(float *value)
{
    *value = cbrtf(*value);
}

/* Every 2^26th thread of the grid writes its number. */
extern "C" __global__ void mark(size_t *numbers)
{
    size_t i = ((size_t)blockIdx.y * gridDim.x + blockIdx.x) * blockDim.x + threadIdx.x;
    if (i % (1 << 26) == 0)
        numbers[i >> 26] = i;
}

extern "C" __global__ void poke(char *bytes, size_t stride)
{
    bytes[threadIdx.x * stride] += (char)threadIdx.x;
}

/* NVIDIA's GPUs have no such thing, which LLVM finds out only when it selects instructions. */
extern "C" __global__ void thread_pointer(void **out)
{
    *out = __builtin_thread_pointer();
}

extern "C" __global__ void spin(volatile int *flag, volatile int *started)
{
    *started = 1;
    while (!*flag)
        ;
}

static __device__ __noinline__ int descend(volatile int *limit, int depth)
{
    if (depth == *limit)
        __builtin_trap();
    return depth > 100 ? 0 : descend(limit, depth + 1) + *limit;
}

/* Traps deep in a recursion if *value is from 0 to 100. */
extern "C" __global__ void recurse(int *value)
{
    value[1] = descend(value, 0);
}
