// CUB's collectives wait for their lanes, also where those are not in step. NVIDIA's compiler builds this too.
// test-flags: -arch=sm_75 -Istand_in
// test-cpu-env: ROSEHIP_CHECK=all
#include <cub/cub.cuh>

#include "test.h"

enum { LANES = 32, BLOCK = 128, BLOCKS = 2, THREADS = BLOCKS * BLOCK };

static __managed__ int word, out[THREADS];

#define THREAD ((int)(blockIdx.x * BLOCK + threadIdx.x))

// Lanes come out of this one at a time.
static __device__ int parted(int value)
{
    while (atomicCAS(&word, 0, 1))
        continue;
    __syncwarp(1u << threadIdx.x % LANES);
    atomicExch(&word, 0);
    return value;
}

static int sum(int first, int count)
{
    return count * first + count * (count - 1) / 2;
}

template <class Expected> static void check(void (*kernel)(), Expected expected)
{
    memset(out, 0, sizeof out);
    kernel<<<BLOCKS, BLOCK>>>();
    if (test_on_amd()) {
        CHECK(cudaGetLastError() != cudaSuccess);
        return;
    }
    REQUIRE(cudaGetLastError() == cudaSuccess && cudaDeviceSynchronize() == cudaSuccess);
    for (int i = 0; i < THREADS; i++)
        CHECK_THAT(out[i] == expected(i), "thread %d has %d, not %d", i, out[i], expected(i));
}

template <int width> static __device__ int scan(int value)
{
    using Scan = cub::WarpScan<int, width>;
    __shared__ typename Scan::TempStorage storage[BLOCK / width];
    Scan(storage[threadIdx.x / width]).InclusiveSum(value, value);
    return value;
}

static __global__ void scan_after_a_lock()
{
    out[THREAD] = scan<LANES>(parted(THREAD));
}

// The tiles that stay out go on to a barrier, so the others must not wait for them.
static __global__ void scan_in_some_tiles()
{
    int value = parted(THREAD);
    if (threadIdx.x / 8 % 3)
        value = scan<8>(value);
    __syncthreads();
    out[THREAD] = value;
}

static __global__ void scan_after_returns()
{
    if (threadIdx.x % LANES < 20)
        out[THREAD] = scan<LANES>(parted(THREAD));
}

// Only the collective itself asks for independent lanes.
static __global__ void scan_across_trips()
{
    for (int trip = 0; trip < 2; trip++)
        if (trip == THREAD % 2)
            out[THREAD] = scan<LANES>(THREAD);
}

static __global__ void scan_across_sides()
{
    if (THREAD % 2)
        out[THREAD] = scan<LANES>(THREAD);
    else
        out[THREAD] = -scan<LANES>(THREAD);
}

TEST(scans_wait_for_their_lanes)
{
    auto scanned = [](int i, int width) { return sum(i - i % width, i % width + 1); };
    check(scan_after_a_lock, [=](int i) { return scanned(i, LANES); });
    check(scan_in_some_tiles, [=](int i) { return i % BLOCK / 8 % 3 ? scanned(i, 8) : i; });
    check(scan_after_returns, [=](int i) { return i % LANES < 20 ? scanned(i, LANES) : 0; });
    check(scan_across_trips, [=](int i) { return scanned(i, LANES); });
    check(scan_across_sides, [=](int i) { return (i % 2 ? 1 : -1) * scanned(i, LANES); });
}

static __global__ void reduce_seven()
{
    using Reduce = cub::WarpReduce<int, 7>;
    __shared__ Reduce::TempStorage storage;
    int value = parted(THREAD);
    if (threadIdx.x < 7)
        value = Reduce(storage).Sum(value);
    __syncthreads();
    out[THREAD] = threadIdx.x ? 0 : value;
}

static __global__ void reduce_block()
{
    using Reduce = cub::BlockReduce<int, BLOCK>;
    __shared__ Reduce::TempStorage storage;
    int value = parted(Reduce(storage).Sum(parted(THREAD)));
    out[THREAD] = threadIdx.x ? 0 : value;
}

TEST(reductions_wait_for_their_lanes)
{
    check(reduce_seven, [](int i) { return i % BLOCK ? 0 : sum(i, 7); });
    check(reduce_block, [](int i) { return i % BLOCK ? 0 : sum(i, BLOCK); });
}

static __global__ void shuffle_in_a_half()
{
    int value = parted(THREAD);
    if (threadIdx.x % LANES < 16)
        value = cub::ShuffleIndex<LANES>(value, 15, 0xffff);
    __syncthreads();
    out[THREAD] = value;
}

TEST(shuffles_keep_their_masks)
{
    check(shuffle_in_a_half, [](int i) { return i % LANES < 16 ? i | 15 : i; });
}
