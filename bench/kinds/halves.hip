/* The speed of arithmetic on halves and bfloat16, beside that on floats, in operations on one number a second. */
#include <hip/hip_bf16.h>
#include <hip/hip_fp16.h>
#include <hip/hip_runtime.h>

#include <cstdio>

#include "timing.h"

enum { BLOCKS = 256, THREADS = 256, ROUNDS = 64, ELEMENTS = BLOCKS * THREADS };

/* Each thread goes down a column of a table that stays in the cache. */
template <class T, class Step> __global__ void chain(T *data, Step step)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    T sum = data[i];
    for (int round = 0; round < ROUNDS; round++)
        sum = step(sum, data[ELEMENTS + round * THREADS + threadIdx.x]);
    data[i] = sum;
}

static void *data;

template <class T, class Step> static double speed(int numbers, Step step)
{
    double best = least_time(12, [&] { chain<<<BLOCKS, THREADS>>>((T *)data, step); });
    return 1e-9 * ELEMENTS * ROUNDS * numbers / best;
}

template <class T, class Fused> static void measure(const char *name, int numbers, Fused fused)
{
    printf("%-16s %8.2f %8.2f\n", name, speed<T>(numbers, [] __device__(T sum, T x) { return sum + x; }),
           speed<T>(numbers, fused));
}

int main()
{
    size_t size = sizeof(float) * (ELEMENTS + ROUNDS * THREADS);
    if (hipMalloc(&data, size) != hipSuccess || hipMemset(data, 0, size) != hipSuccess)
        return 1;
    auto one = [] __device__(auto sum, auto x) { return __hfma(sum, x, x); };
    auto pair = [] __device__(auto sum, auto x) { return __hfma2(sum, x, x); };
    printf("%-16s %8s %8s\n", "G/s", "add", "fma");
    measure<float>("float", 1, [] __device__(float sum, float x) { return fmaf(sum, x, x); });
    measure<__half>("__half", 1, one);
    measure<__half2>("__half2", 2, pair);
    measure<__hip_bfloat16>("__hip_bfloat16", 1, one);
    measure<__hip_bfloat162>("__hip_bfloat162", 2, pair);
}
