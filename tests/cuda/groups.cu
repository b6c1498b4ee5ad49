// Cooperative groups, where CUDA's have more than HIP's, and the classes with which threads wait for each other.
// test-flags: -arch=sm_80
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cuda/atomic>
#include <cuda/barrier>
#include <cuda/pipeline>
#include <cuda/std/type_traits>
#include <cuda_pipeline.h>

#include "test.h"

namespace cg = cooperative_groups;

enum { THREADS = 256, ROUNDS = 5 };
__managed__ int seen[THREADS][16], totals[3], input[ROUNDS * THREADS];

static void expect(int thread, std::initializer_list<int> values)
{
    int i = 0;
    for (int value : values) {
        CHECK_THAT(seen[thread][i] == value, "value %d of thread %d is %d, not %d", i, thread, seen[thread][i], value);
        i++;
    }
}

template <class... T> __device__ void note(T... values)
{
    int *next = seen[threadIdx.x];
    ((*next++ = (int)values), ...);
}

__global__ void divide()
{
    __shared__ cg::block_tile_memory<THREADS> memory;
    cg::thread_block block = cg::this_thread_block(memory);
    cg::thread_block_tile<128> half = cg::tiled_partition<128>(block);
    auto quarter = cg::tiled_partition<64>(half);
    auto warp = cg::tiled_partition<32>(half);
    static_assert(cuda::std::is_same<decltype(warp.ballot(1)), unsigned>::value, "");
    static_assert(cuda::std::is_same<decltype(cg::this_grid().size()), unsigned long long>::value, "");
    int i = (int)threadIdx.x;
    auto third = cg::labeled_partition(warp, warp.thread_rank() % 3);
    cuda::atomic_ref<int, cuda::thread_scope_device> total(totals[2]), own(totals[half.meta_group_rank()]);
    cg::reduce_update_async(quarter, total, i, cg::plus<int>());
    int sum = cg::reduce(half, i, cg::plus<int>()), sixth = quarter.shfl(i, 37), any = quarter.any(i == 100);
    int through = cg::inclusive_scan(half, 2), before = cg::exclusive_scan(quarter, i);
    int slot = cg::exclusive_scan_update(half, own, 3), first = cg::invoke_one_broadcast(third, [=] { return i; });
    note(sum, sixth, any, through, before, slot, first, quarter.meta_group_rank(), warp.meta_group_rank(),
         warp.meta_group_size(), third.size(), third.meta_group_size(), cg::this_grid().thread_index().x);
}

TEST(tiles_of_several_warps)
{
    totals[0] = totals[1] = 1000;
    divide<<<1, THREADS>>>();
    CHECK_EQ(cudaDeviceSynchronize(), cudaSuccess);
    for (int i = 0; i < THREADS; i++) {
        int start = i / 64 * 64, lane = i % 32;
        expect(i, {i < 128 ? 8128 : 24512, start + 37, start == 64, i % 128 * 2 + 2, (start + i - 1) * (i - start) / 2,
                   1000 + i % 128 * 3, i - lane + lane % 3, i / 64 % 2, i / 32 % 4, 4, lane % 3 == 2 ? 10 : 11, 3, i});
    }
    CHECK(totals[0] == 1384 && totals[1] == 1384 && totals[2] == 32640);
}

__managed__ cuda::atomic<float> shared_sum;

// The first half of the block fetches what the second half adds up. Then all of it reverses a row, in three ways.
__global__ void relay()
{
    __shared__ __align__(16) int stages[2][THREADS];
    __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> state;
    __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
    cg::thread_block block = cg::this_thread_block();
    int i = (int)threadIdx.x, sum = 0;
    if (i == 0)
        init(&barrier, THREADS);
    auto role = i < THREADS / 2 ? cuda::pipeline_role::producer : cuda::pipeline_role::consumer;
    auto pipeline = cuda::make_pipeline(block, &state, role);
    for (int round = 0; round < ROUNDS; round++) {
        if (role == cuda::pipeline_role::producer) {
            pipeline.producer_acquire();
            cuda::memcpy_async(&stages[round % 2][i + i], &input[round * THREADS + 2 * i], cuda::aligned_size_t<4>(8),
                               pipeline);
            pipeline.producer_commit();
        } else {
            pipeline.consumer_wait();
            sum += stages[round % 2][i];
            pipeline.consumer_release();
        }
    }
    pipeline.quit();
    barrier.arrive_and_wait();
    cuda::memcpy_async(block, stages[0], input, sizeof stages[0], barrier);
    barrier.wait(barrier.arrive());
    int first = stages[0][THREADS - 1 - i];
    cg::memcpy_async(block, stages[1], input + THREADS, sizeof stages[1]);
    cg::wait(block);
    __pipeline_memcpy_async(&stages[0][i], &input[i], 4, i % 2 ? 4 : 0);
    __pipeline_commit();
    __pipeline_wait_prior(0);
    shared_sum.fetch_add(0.5f, cuda::memory_order_relaxed);
    cuda::atomic_ref<int, cuda::thread_scope_block>(totals[0]).fetch_min(-i);
    note(sum, first, stages[1][THREADS - 1 - i], stages[0][i]);
}

TEST(barriers_pipelines_and_atomics)
{
    if (test_on_amd())
        SKIP("its lanes may wait for one another, so AMD's GPUs refuse it");
    for (int i = 0; i < ROUNDS * THREADS; i++)
        input[i] = i;
    shared_sum = 1;
    relay<<<1, THREADS>>>();
    CHECK_EQ(cudaDeviceSynchronize(), cudaSuccess);
    for (int i = 0; i < THREADS; i++)
        expect(i,
               {i < THREADS / 2 ? 0 : ROUNDS * i + 10 * THREADS, THREADS - 1 - i, 2 * THREADS - 1 - i, i % 2 ? 0 : i});
    CHECK_EQ(shared_sum.fetch_add(1), 129);
    CHECK_EQ(shared_sum.load(), 130);
    CHECK_EQ(totals[0], 1 - THREADS);
}
