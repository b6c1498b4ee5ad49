// Lanes that exchange values through plain memory with no barrier, as code for AMD's GPUs does.
// test-flags: -g
// test-cpu-env: ROSEHIP_CPU_MODE=lanes
// test-cpu-env: ROSEHIP_CPU_MODE=debug
// test-cpu-env: ROSEHIP_CPU_MODE=lanes ROSEHIP_WARP_SIZE=64
// test-chip: gfx90a
#include "engine.h"

enum { THREADS = 128 };

// Opens a kernel's body. Thread `i` must leave in `out` what the expression gives, in warps of `w` lanes.
#define EXCHANGE(name, ...) EXCHANGE_UNLESS(false, name, __VA_ARGS__)
#define EXCHANGE_UNLESS(is_unpromised, name, ...)                                                                      \
    __global__ void name##_kernel(int *out);                                                                           \
    TEST(name)                                                                                                         \
    {                                                                                                                  \
        SKIP_UNDER_CHECKER("it reports such exchanges as races");                                                      \
        if (is_unpromised)                                                                                             \
            SKIP("a compiler may give a thread what it stored itself");                                                \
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
EXCHANGE_UNLESS(test_on_gpu(), read_after_a_neighbours_write_in_a_loop, i % w ? 80 * (i % w - 1) + 10 : 6)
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

// Nothing but the order of the source keeps the first read, which is in a branch, behind the first write.
EXCHANGE(a_tree_of_sums_with_no_fence, w *(i - i % w) + w * (w - 1) / 2)
{
    __shared__ int values[THREADS];
    int *own = values + threadIdx.x, lane = threadIdx.x % warpSize;
    *own = -1;
    __syncthreads();
    *own = out[threadIdx.x] + threadIdx.x;
    for (int distance = 1; distance < warpSize; distance *= 2)
        if (lane % (2 * distance) == 0)
            *own += own[distance];
    out[threadIdx.x] = own[-lane];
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

// Opens a body that moves elements within each warp's own part of `a`, whose index is `i` in a warp's lane `lane`.
// Element i must end with what the expression gives as an index.
#define IN_PLACE(name, ...)                                                                                            \
    struct name##_case {                                                                                               \
        template <class T> static __device__ void run(T *a, T *alias, int i, int lane);                                \
        static int source([[maybe_unused]] int i, [[maybe_unused]] int w) { return __VA_ARGS__; }                      \
    };                                                                                                                 \
    TEST(name)                                                                                                         \
    {                                                                                                                  \
        SKIP_UNDER_CHECKER("it reports such exchanges as races");                                                      \
        check_in_place<name##_case, float>();                                                                          \
        check_in_place<name##_case, long long>();                                                                      \
    }                                                                                                                  \
    template <class T>                                                                                                 \
    __device__ void name##_case::run(T *a, [[maybe_unused]] T *alias, int i, [[maybe_unused]] int lane)

template <class Case, class T> __global__ void move_in_place(T *a, T *const *hidden)
{
    Case::run(a, *hidden, thread_index(), thread_rank() % warpSize);
}

// The large grids are those that a CPU would run along rows.
template <class Case, class T> static void check_in_place()
{
    for (dim3 block : {dim3(64), dim3(8, 16)})
        for (int blocks : {1, 512}) {
            Buffer<T> a(blocks * volume(block), [](int k) { return k; });
            Buffer<T *> hidden(1, [&](int) { return (T *)a; });
            move_in_place<Case, T><<<blocks, block>>>(a, hidden);
            CHECK_EACH(a, Case::source(i, warp_size()));
        }
}

IN_PLACE(reversal_in_global_memory, i ^ (w - 1))
{
    a[i] = a[i - lane + warpSize - 1 - lane];
}

IN_PLACE(shift_in_global_memory, i % w ? i - 1 : i)
{
    if (lane)
        a[i] = a[i - 1];
}

IN_PLACE(scatter_in_global_memory, i ^ 17)
{
    a[i ^ 17] = a[i];
}

IN_PLACE(through_a_pointer_from_memory, i ^ 24)
{
    alias[i] = a[i ^ 24];
}

IN_PLACE(through_an_integer, i ^ 24)
{
    a[i] = *(T *)(uintptr_t(a) + (i ^ 24) * sizeof(T));
}

IN_PLACE(load_before_a_branch_and_store_after, i ^ 31)
{
    T value = a[i ^ 31];
    for (int k = 0; k < lane % 4; k++)
        value = value * 2 - alias[i ^ 31];
    a[i] = value;
}

__global__ void swap_long_structs(int *out)
{
    struct Row {
        int fields[300];
    } *rows = (Row *)out;
    rows[threadIdx.x] = rows[threadIdx.x ^ 1];
}

TEST(long_structs_in_global_memory)
{
    SKIP_UNDER_CHECKER("it reports such exchanges as races");
    Buffer<int> out(300 * THREADS, [](int k) { return k; });
    swap_long_structs<<<1, THREADS>>>(out);
    CHECK_EACH(out, (i / 300 ^ 1) * 300 + i % 300);
}

/* A GPU lets the lanes that have left such a loop run ahead of those that are still in it. */
template <class Word> __global__ void swap_after_a_slow_loop(Word *out, int *counts)
{
    int i = thread_index();
    for (int trip = 0; trip < (i % 5 == 0 ? 40 : i % 2); trip++)
        if (atomicAdd(&counts[i], 1) + *static_cast<volatile int *>(&counts[i]) < 0)
            __builtin_trap();
    out[i] = out[i ^ 13] + counts[i];
}

TEST(after_a_loop_that_could_be_waiting)
{
    SKIP_UNDER_CHECKER("it reports such exchanges as races");
    for (bool is_volatile : {false, true}) {
        Buffer<int> out(8 * THREADS, [](int k) { return k; }), counts(8 * THREADS);
        if (is_volatile)
            swap_after_a_slow_loop<volatile int><<<8, THREADS>>>((int *)out, counts);
        else
            swap_after_a_slow_loop<int><<<8, THREADS>>>(out, counts);
        CHECK_EACH(out, (i ^ 13) + (i % 5 == 0 ? 40 : i % 2));
    }
}

__global__ void count_then_read(int *counts, int *out)
{
    int *count = counts + thread_index() / warpSize;
    atomicAdd(count, 1);
    out[thread_index()] = atomicAdd(count, 0);
}

TEST(a_warp_ends_one_atomic_before_the_next)
{
    for (int blocks : {1, 512}) {
        Buffer<int> counts(blocks * THREADS), out(blocks * THREADS);
        count_then_read<<<blocks, THREADS>>>(counts, out);
        CHECK_EACH(out, warp_size());
    }
}

// With short vectors a warp would run in pieces, unless the compiler sees the exchange.
TEST(in_calls_with_short_vectors)
{
#if defined(__x86_64__)
    char output[1024];
    SKIP_UNDER_CHECKER("it reports such exchanges as races");
    if (test_on_gpu())
        SKIP("the CPU's own concern");
    int status = test_child("through_a_pointer_in_calls", "ROSEHIP_CPU_ISA=x86-64", output, sizeof output);
    CHECK_THAT(status == 0, "%s", output);
#else
    SKIP("this processor's own vectors are short");
#endif
}
