/* Sums over large arrays, by a fixed grid whose threads stride over them, in bytes read a second. */
#include <hip/hip_runtime.h>

#include <cstdio>

#include "timing.h"

enum { THREADS = 256, BYTES = 64 << 20 };

template <class T> __global__ void dot(const T *a, const T *b, int n, T *total)
{
    __shared__ T sums[THREADS];
    T sum = 0;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        sum += a[i] * b[i];
    sums[threadIdx.x] = sum;
    for (unsigned half = THREADS / 2; half; half /= 2) {
        __syncthreads();
        if (threadIdx.x < half)
            sums[threadIdx.x] += sums[threadIdx.x + half];
    }
    if (threadIdx.x == 0)
        atomicAdd(total, sums[0]);
}

template <class T> __global__ void distance(const T *a, const T *b, int n, T *total)
{
    T sum = 0;
    for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < size_t(n); i += gridDim.x * blockDim.x)
        sum += fabs(a[i] - b[i]);
    for (int half = warpSize / 2; half; half /= 2)
        sum += __shfl_down(sum, half);
    if (threadIdx.x % warpSize == 0)
        atomicAdd(total, sum);
}

static void *arrays[3];

/* The last two columns are for arrays that stay in the caches. */
template <class T> static void measure(const char *name, void (*kernel)(const T *, const T *, int, T *))
{
    static const struct {
        int blocks, bytes;
    } cases[] = {{16, BYTES}, {256, BYTES}, {2048, BYTES}, {16384, BYTES}, {16, BYTES / 64}, {256, BYTES / 64}};
    printf("%-16s", name);
    for (const auto &each : cases) {
        const int blocks = each.blocks, bytes = each.bytes;
        double best = least_time(
            6, [&] { kernel<<<blocks, THREADS>>>((T *)arrays[0], (T *)arrays[1], bytes / sizeof(T), (T *)arrays[2]); });
        printf(" %7.1f", 2e-9 * bytes / best);
    }
    puts("");
}

int main()
{
    for (void *&array : arrays)
        if (hipMalloc(&array, BYTES) != hipSuccess || hipMemset(array, 0, BYTES) != hipSuccess)
            return 1;
    printf("%-16s %7d %7d %7d %7d %7d %7d\n", "GB/s with blocks", 16, 256, 2048, 16384, 16, 256);
    measure("dot float", dot<float>);
    measure("dot double", dot<double>);
    measure("distance float", distance<float>);
}
