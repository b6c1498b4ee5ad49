// Lanes that exchange values through plain shared memory with no barrier, as code for AMD's GPUs does.
// test-flags: -g
// test-cpu-env: ROSEHIP_CPU_MODE=lanes
// test-cpu-env: ROSEHIP_CPU_MODE=debug
// test-cpu-env: ROSEHIP_CPU_MODE=lanes ROSEHIP_WARP_SIZE=64
#include "engine.h"

enum { THREADS = 128 };

// Opens a kernel's body. Thread `i` must leave in `out` what the expression gives, in warps of `w` lanes.
#define EXCHANGE(name, ...)                                                                                            \
    __global__ void name##_kernel(int *out);                                                                           \
    TEST(name)                                                                                                         \
    {                                                                                                                  \
        if (test_on_nvidia())                                                                                          \
            SKIP("only volatile accesses are kept in step there");                                                     \
        SKIP_UNDER_CHECKER("it reports such exchanges as races");                                                      \
        [[maybe_unused]] const int w = warp_size();                                                                    \
        Buffer<int> out(THREADS);                                                                                      \
        name##_kernel<<<1, THREADS>>>(out);                                                                            \
        CHECK_EACH(out, __VA_ARGS__);                                                                                  \
    }                                                                                                                  \
    __global__ void name##_kernel(int *out)

static __device__ int next_lane()
{
    return threadIdx.x - threadIdx.x % warpSize + (threadIdx.x + 1) % warpSize;
}

EXCHANGE(read_after_write, i - i % w + (i + 1) % w + 100)
{
    __shared__ int values[THREADS];
    values[threadIdx.x] = threadIdx.x + 100;
    out[threadIdx.x] = values[next_lane()];
}

EXCHANGE(write_after_read, (i ^ 1) + 100)
{
    __shared__ int values[THREADS];
    values[threadIdx.x] = threadIdx.x + 100;
    __syncthreads();
    values[threadIdx.x] = values[threadIdx.x ^ 1];
    __syncthreads();
    out[threadIdx.x] = values[threadIdx.x];
}

// So many running sums make a CPU want fewer lanes at a time than a warp has.
EXCHANGE(write_after_read_with_few_registers_to_spare, i - i % w + (i + 1) % w + 100)
{
    __shared__ int values[THREADS];
    unsigned sums[40];
    for (int k = 0; k < 40; k++)
        sums[k] = out[threadIdx.x] * k;
    for (int trip = 0; trip < out[0] + 3; trip++)
#pragma unroll
        for (int k = 0; k < 40; k++)
            sums[k] = sums[k] * 3 + sums[(k + 1) % 40];
    values[threadIdx.x] = threadIdx.x + 100 + sums[0];
    __syncthreads();
    values[threadIdx.x] = values[next_lane()];
    __syncthreads();
    out[threadIdx.x] = values[threadIdx.x];
}

// Each trip reads the place that this lane wrote on the last, and that its neighbour has written since.
EXCHANGE(read_after_a_neighbours_write_in_a_loop, i % w ? 80 * (i % w - 1) + 10 : 6)
{
    __shared__ int values[2 * THREADS];
    int lane = threadIdx.x % warpSize, *own = values + 2 * threadIdx.x - lane, trips = out[threadIdx.x] + 5, sum = 0;
    own[0] = 0;
    __syncthreads();
    for (int k = 0; k < trips; k++) {
        own[k + 1] = 16 * lane + k;
        sum += own[k];
    }
    out[threadIdx.x] = sum;
}

EXCHANGE(write_after_write, -(i ^ 1))
{
    __shared__ int values[THREADS];
    values[threadIdx.x] = 1;
    values[threadIdx.x ^ 1] = -(int)threadIdx.x;
    __syncthreads();
    out[threadIdx.x] = values[threadIdx.x];
}

EXCHANGE(last_lane_writes_in_a_branch, i - i % w + w - 1)
{
    __shared__ int values[THREADS];
    if (threadIdx.x % warpSize == warpSize - 1u)
        values[threadIdx.x / warpSize] = threadIdx.x;
    out[threadIdx.x] = values[threadIdx.x / warpSize];
}

EXCHANGE(read_after_atomics, w)
{
    __shared__ int counts[THREADS];
    counts[threadIdx.x] = 0;
    atomicAdd(&counts[threadIdx.x | (warpSize - 1)], 1);
    out[threadIdx.x] = counts[threadIdx.x | (warpSize - 1)];
}

EXCHANGE(scan_in_a_loop, (i % w + 1) * (i % w + 2) / 2)
{
    __shared__ int sums[THREADS];
    int lane = threadIdx.x % warpSize;
    sums[threadIdx.x] = lane + 1;
    for (int step = 1; step <= lane; step *= 2)
        sums[threadIdx.x] += sums[threadIdx.x - step];
    out[threadIdx.x] = sums[threadIdx.x];
}

static __device__ __noinline__ void rotate(int *values, int turns)
{
    values[threadIdx.x] = values[next_lane()];
    if (turns > 1)
        rotate(values, turns - 1);
    values[threadIdx.x] += 1000;
}

EXCHANGE(through_a_pointer_in_calls, i - i % w + (i + 3) % w + 3000)
{
    __shared__ int values[THREADS];
    values[threadIdx.x] = threadIdx.x;
    rotate(values, 3);
    out[threadIdx.x] = values[threadIdx.x];
}

EXCHANGE(copies_of_structs, i - i % w + (i + 1) % w + 39)
{
    struct Row {
        int fields[40];
    };
    __shared__ Row rows[THREADS];
    Row own;
    for (int k = 0; k < 40; k++)
        own.fields[k] = threadIdx.x + k;
    rows[threadIdx.x] = own;
    own = rows[next_lane()];
    out[threadIdx.x] = own.fields[39];
}

// With short vectors a warp would run in pieces, unless the compiler sees the exchange.
TEST(in_calls_with_short_vectors)
{
#if defined(__x86_64__)
    char output[1024];
    SKIP_UNDER_CHECKER("it reports such exchanges as races");
    if (test_on_nvidia())
        SKIP("the CPU's own concern");
    int status = test_child("through_a_pointer_in_calls", "ROSEHIP_CPU_ISA=x86-64", output, sizeof output);
    CHECK_THAT(status == 0, "%s", output);
#else
    SKIP("this processor's own vectors are short");
#endif
}
