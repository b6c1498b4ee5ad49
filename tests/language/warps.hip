/* Warp functions, AMD's builtins, barriers and cooperative groups. */
// test-chip: gfx90a
#include <hip/cooperative_groups/hip_reduce.h>
#include <hip/cooperative_groups/hip_scan.h>
#include <hip/hip_cooperative_groups.h>

#include "kernels.h"

namespace cg = cooperative_groups;
typedef unsigned long long Mask;

/* The lanes for which a predicate of the lane's number holds, found without any other lane's help. */
template <class Predicate> __device__ Mask lanes_where(Predicate predicate)
{
    Mask mask = 0;
    for (int lane = 0; lane < warpSize; lane++)
        mask |= Mask(predicate(lane) ? 1 : 0) << lane;
    return mask;
}

__device__ Mask all_lanes()
{
    return ~0ull >> (64 - warpSize);
}

TEST(warp_size_and_lanes)
{
    int size = host_warp_size();
    CHECK_EQ(size, __AMDGCN_WAVEFRONT_SIZE__);
    run(2, dim3(8, 4, 4), [=] __device__(unsigned i) {
        unsigned lane = i % size;
        EXPECT(warpSize == size && __builtin_amdgcn_wavefrontsize() == (unsigned)size);
        EXPECT(__lane_id() == lane && __activemask() == all_lanes());
        EXPECT(__lanemask_eq() == 1ull << lane &&
               (__lanemask_lt() | __lanemask_eq()) == (all_lanes() ^ __lanemask_gt()));
        EXPECT(__builtin_amdgcn_mbcnt_hi(~0u, __builtin_amdgcn_mbcnt_lo(~0u, 0)) == lane);
        EXPECT(__mbcnt_hi(0x55555555, __mbcnt_lo(0x55555555, 7)) == 7 + (lane + 1) / 2);
        dim3 thread = threadIdx;
        EXPECT(thread.x == i % 8 && thread.y == i / 8 % 4 && hipThreadIdx_z == i / 32 % 4 && hipGridDim_x == 2);
    });
}

TEST(votes)
{
    run(1, 128, [] __device__(unsigned) {
        unsigned lane = __lane_id();
        Mask thirds = lanes_where([](int l) { return l % 3 == 0; }), odd = lanes_where([](int l) { return l % 2; });
        EXPECT(__ballot(lane % 3 == 0) == thirds && __any(lane == 7) && !__all(lane != 7) && __all(1) && !__any(0));
        EXPECT(__ballot_sync(0xffffffffffffffff, lane % 2) == odd && __builtin_amdgcn_ballot_w64(lane % 2) == odd);
        if (lane % 3 == 0) {
            EXPECT(__activemask() == thirds && __ballot(lane % 2) == (thirds & odd));
            EXPECT(__all_sync(thirds, lane % 3 == 0) && !__any_sync(thirds, lane == 1));
        }
        if (lane < 32)
            EXPECT(__ballot_sync(0xffffffffu, lane >= 30) == 0xc0000000);
        EXPECT(__ballot_sync(lane % 2 ? odd : all_lanes() ^ odd, 1) == (lane % 2 ? odd : all_lanes() ^ odd));
    });
    run(1, 5, [] __device__(unsigned) { EXPECT(__ballot(1) == 31 && __all(1)); });
}

template <class T> void check_shuffles()
{
    for (int width = 1; width <= host_warp_size(); width *= 4)
        run(1, 128, [=] __device__(unsigned i) {
            auto of = [](unsigned thread) { return T(scramble(thread) >> 8); };
            unsigned place = i % width, start = i - place;
            T mine = of(i);
            EXPECT(__shfl(mine, 5, width) == of(start + 5 % width));
            EXPECT(__shfl(mine, int(place) - 1, width) == of(start + (place + width - 1) % width));
            EXPECT(__shfl_up(mine, 3, width) == of(place >= 3 ? i - 3 : i));
            EXPECT(__shfl_down(mine, 2, width) == of(place + 2 < (unsigned)width ? i + 2 : i));
            EXPECT(__shfl_xor(mine, 5, width) == of((i ^ 5) < start + width ? i ^ 5 : i));
            EXPECT(__shfl_xor_sync(~0ull, mine, warpSize / 2) == of(i ^ warpSize / 2));
            if (i % 2) {
                Mask odd = lanes_where([](int l) { return l % 2; });
                EXPECT(__shfl_sync(odd, mine, 3) == of(i - __lane_id() + 3));
                EXPECT(__shfl_up_sync(odd, mine, 2) == of(__lane_id() > 1 ? i - 2 : i));
                EXPECT(__shfl_down_sync(odd, mine, 4, 8) == of(i % 8 < 4 ? i + 4 : i));
            }
        });
}

TEST(shuffles)
{
    check_shuffles<int>();
    check_shuffles<float>();
    check_shuffles<double>();
    check_shuffles<unsigned long>();
    run(1, 64, [] __device__(unsigned i) {
        EXPECT(__shfl_xor_sync(~0ull, short3(i, -1, 2 * i), 1) == short3(i ^ 1, -1, 2 * (i ^ 1)));
    });
}

TEST(matches_and_reductions)
{
    run(1, 128, [] __device__(unsigned) {
        int lane = (int)__lane_id(), is_uniform = -1, sum = 0, thirds_sum = 0;
        for (int l = 0; l < warpSize; l++) {
            sum += l * l;
            thirds_sum += l % 3 == 1 ? l : 0;
        }
        EXPECT(__match_any(lane % 5) == lanes_where([=](int l) { return l % 5 == lane % 5; }));
        EXPECT(__match_any_sync(~0ull, 1e9 * (lane - lane % 3)) ==
               lanes_where([=](int l) { return l / 3 == lane / 3; }));
        EXPECT(__match_all(2.5, &is_uniform) == all_lanes() && is_uniform == 1);
        EXPECT(__match_all(Mask(lane == 9) << 40, &is_uniform) == 0 && is_uniform == 0);
        EXPECT(__reduce_add_sync(~0ull, lane * lane) == sum && __reduce_max_sync(~0ull, -1.5f * lane) == 0);
        EXPECT(__reduce_or_sync(~0ull, 1ull << lane) == all_lanes() && __reduce_xor_sync(~0ull, 1u) == 0);
        if (lane % 3 == 1) {
            Mask mask = lanes_where([](int l) { return l % 3 == 1; });
            EXPECT(__reduce_add_sync(mask, lane) == thirds_sum && __reduce_min_sync(mask, lane) == 1);
            EXPECT(__reduce_and_sync(mask, ~(1ull << lane)) == ~mask && __match_all_sync(mask, 1, &is_uniform) == mask);
        }
    });
}

TEST(amd_builtins)
{
    run(1, 128, [] __device__(unsigned) {
        int lane = (int)__lane_id(), last = warpSize - 1;
        EXPECT(__builtin_amdgcn_readlane(10 * lane, 6) == 60);
        if (lane > 4)
            EXPECT(__builtin_amdgcn_readfirstlane(10 * lane) == 50);
        EXPECT(__builtin_amdgcn_ds_bpermute(4 * (last - lane), lane) == last - lane);
        EXPECT(__builtin_amdgcn_ds_permute(4 * ((lane + 3) & last), lane) == ((lane - 3) & last));
        EXPECT(__builtin_amdgcn_ds_permute(4 * (lane / 2), lane) == (2 * lane < last ? 2 * lane + 1 : 0));
        EXPECT(__builtin_amdgcn_ds_swizzle(lane, 0x041f) == (lane ^ 1));
        EXPECT(__builtin_amdgcn_ds_swizzle(lane, 0x801b) == (lane ^ 3));
        EXPECT(__builtin_amdgcn_ds_swizzle(lane, 0xc020) == ((lane & 32) | ((lane + 1) & 31)));
        EXPECT(__builtin_amdgcn_perm(0x87654321, 0x0fedcba9, opaque(0x07000c0du)) == 0x87a900ff);
        EXPECT(__builtin_amdgcn_perm(0x87654321, 0x0fedcba9, opaque(0x08090a0bu)) == 0xff0000ff);

        __shared__ int exchange[128];
        exchange[threadIdx.x] = lane;
        __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
        __builtin_amdgcn_wave_barrier();
        __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
        EXPECT(exchange[threadIdx.x ^ 7] == (lane ^ 7));
        __builtin_amdgcn_s_waitcnt(0);
        __builtin_amdgcn_s_sleep(1);
        __builtin_amdgcn_s_barrier();
        asm volatile("" ::: "memory");
        EXPECT(exchange[threadIdx.x ^ 64] == lane);
    });
}

TEST(counting_barriers)
{
    run(3, 200, [] __device__(unsigned) {
        EXPECT(__syncthreads_count(threadIdx.x % 3) == 133);
        EXPECT(__syncthreads_and(threadIdx.x + 1) == 1 && __syncthreads_and(threadIdx.x != 199) == 0);
        EXPECT(__syncthreads_or(threadIdx.x == 199) == 1 && __syncthreads_or(0) == 0);
    });
}

/* Through the base class, so that one function serves every kind of group. */
__device__ unsigned sum_ranks(cg::thread_group group, unsigned *workspace)
{
    workspace[group.thread_rank()] = group.thread_rank();
    group.sync();
    unsigned sum = 0;
    for (unsigned i = 0; i < group.size(); i++)
        sum += workspace[i];
    cg::sync(group);
    return sum;
}

TEST(blocks_and_tiles)
{
    run(2, dim3(16, 8), [] __device__(unsigned index) {
        __shared__ unsigned workspace[128];
        unsigned i = index % 128;
        cg::thread_block block = cg::this_thread_block();
        EXPECT(block.size() == 128 && block.thread_rank() == i && block.group_index().x == index / 128);
        EXPECT(sum_ranks(block, workspace) == 127 * 64 && !cg::this_grid().is_valid());
        EXPECT(sum_ranks(cg::tiled_partition(block, 4), workspace + i / 4 * 4) == 6);

        cg::thread_block_tile<16> tile = cg::tiled_partition<16>(block);
        EXPECT(tile.size() == 16 && tile.thread_rank() == i % 16);
        EXPECT(tile.meta_group_rank() == i / 16 && tile.meta_group_size() == 8);
        EXPECT(tile.shfl(i, 3) == i / 16 * 16 + 3 && tile.shfl_xor(i, 9) == (i ^ 9));
        EXPECT(tile.shfl_up(i, 1) == i - (i % 16 > 0) && tile.shfl_down(i, 1) == i + (i % 16 < 15));
        EXPECT(tile.ballot(i % 32 < 20) == (i % 32 < 16 ? 0xffff : 0xf) && tile.all(i % 32 < 20) == (i % 32 < 16));
        EXPECT(tile.match_any(i / 4) == 0xfull << (i % 16 / 4 * 4));
        EXPECT(cg::reduce(tile, i, cg::plus<unsigned>()) == i / 16 * 256 + 120);
        auto quarter = cg::tiled_partition<4>(tile);
        EXPECT(quarter.meta_group_rank() == i % 16 / 4 && quarter.meta_group_size() == 4);
        EXPECT(cg::binary_partition(tile, i % 4 == 0).size() == (i % 4 ? 12 : 4));
        EXPECT(cg::labeled_partition(tile, i % 4).thread_rank() == i % 16 / 4);
    });
}

/* Holds the first and last of a run of threads, so it shows the order and whether any is left out. */
struct Span {
    unsigned first, last;
};

template <unsigned Size> __device__ static void check_tile(unsigned i, unsigned threads)
{
    auto tile = cg::tiled_partition<Size>(cg::this_thread_block());
    unsigned first = i / Size * Size, last = min(first + Size, threads) - 1, count = last - first + 1;
    EXPECT(cg::reduce(tile, i, cg::plus<unsigned>()) == (first + last) * count / 2);
    EXPECT(cg::reduce(tile, int(i) - 40, cg::less<int>()) == int(first) - 40);
    EXPECT(cg::reduce(tile, i - 1, cg::greater<unsigned>()) == (first ? last - 1 : ~0u));
    EXPECT(cg::reduce(tile, 0.5f * float(i), cg::greater<float>()) == 0.5f * float(last));
    unsigned all = ~0u >> (32 - count), own = 1u << (i - first);
    EXPECT(cg::reduce(tile, own, cg::bit_or<unsigned>()) == all &&
           cg::reduce(tile, ~own, cg::bit_and<unsigned>()) == ~all);
    EXPECT(cg::reduce(tile, own | 1, cg::bit_xor<unsigned>()) == (all ^ (~count & 1)));
    Span span =
        cg::reduce(tile, Span{i, i}, [](Span a, Span b) { return Span{a.first, a.last + 1 == b.first ? b.last : 0}; });
    EXPECT(span.first == first && span.last == last);
    EXPECT(tile.shfl(i, 0) == first && tile.ballot(i % 2) == (all & 0xaaaaaaaa));
}

TEST(tiles_in_whole_and_partial_warps)
{
    for (unsigned threads : {96u, 75u}) {
        run(1, threads, [=] __device__(unsigned i) {
            check_tile<2>(i, threads);
            check_tile<8>(i, threads);
            check_tile<32>(i, threads);
        });
        run(1, threads, [=] __device__(unsigned i) {
            for (unsigned round = 0; round < i / 8 % 3; round++)
                check_tile<8>(i, threads);
            if (i / 4 % 3)
                check_tile<4>(i, threads);
            check_tile<16>(i, threads);
        });
    }
}

TEST(scans)
{
    run(1, 75, [] __device__(unsigned i) {
        auto tile = cg::tiled_partition<16>(cg::this_thread_block());
        unsigned rank = i % 16;
        EXPECT(cg::inclusive_scan(tile, rank) == rank * (rank + 1) / 2 && cg::exclusive_scan(tile, 2.5) == 2.5 * rank);
        EXPECT(cg::inclusive_scan(tile, i, [](unsigned earlier, unsigned) { return earlier; }) == i - rank);
        EXPECT(cg::exclusive_scan(tile, i, cg::greater<unsigned>()) == (rank ? i - 1 : 0));
        if (__lane_id() % 3 == 1) {
            cg::coalesced_group group = cg::coalesced_threads();
            EXPECT(cg::exclusive_scan(group, 5) == 5 * int(__lane_id() / 3));
        }
    });
}

TEST(a_barrier_in_two_steps)
{
    run(2, 128, [] __device__(unsigned i) {
        __shared__ unsigned values[128];
        cg::thread_block block = cg::this_thread_block();
        values[threadIdx.x] = i;
        cg::thread_block::arrival_token token = block.barrier_arrive();
        block.barrier_wait(static_cast<decltype(token) &&>(token));
        EXPECT(values[127 - threadIdx.x] == (i ^ 127));
    });
}

TEST(last_tile_is_short)
{
    run(1, 11, [] __device__(unsigned i) {
        EXPECT(cg::tiled_partition(cg::this_thread_block(), 8).size() == (i < 8 ? 8 : 3));
        EXPECT(cg::tiled_partition<8>(cg::this_thread_block()).size() == 8);
    });
}

TEST(coalesced_groups)
{
    run(1, 128, [] __device__(unsigned) {
        unsigned lane = __lane_id(), rank = lane / 3, count = (warpSize + 2) / 3;
        if (lane % 3)
            return;
        cg::coalesced_group group = cg::coalesced_threads();
        EXPECT(group.size() == count && group.thread_rank() == rank);
        EXPECT(group.shfl(lane, 2) == 6 && group.shfl_up(lane, 2) == (rank < 2 ? lane : lane - 6));
        EXPECT(group.shfl_down(lane, 1) == (rank + 1 < count ? lane + 3 : lane) && group.ballot(lane == 9) == 8);
        cg::coalesced_group tile = cg::tiled_partition(group, 4);
        EXPECT(tile.size() == min(4u, count - rank / 4 * 4) && tile.thread_rank() == rank % 4);
        EXPECT(tile.meta_group_rank() == rank / 4 && tile.shfl(lane, 0) == rank / 4 * 12);
    });
}

/* Each round reads what a distant block wrote in the last. */
__global__ void rotate(unsigned *values, unsigned rounds)
{
    cg::grid_group grid = cg::this_grid();
    unsigned value = grid.thread_rank();
    for (unsigned i = 0; i < rounds; i++) {
        values[grid.thread_rank()] = value;
        grid.sync();
        value = values[(grid.thread_rank() + 101) % grid.size()];
        cg::sync(grid);
    }
    EXPECT(grid.is_valid() && value == (grid.thread_rank() + 101 * rounds) % grid.size());
}

TEST(grid_barrier)
{
    int resident = 0, processors = 0;
    CHECK_HIP(hipOccupancyMaxActiveBlocksPerMultiprocessor(&resident, rotate, 96, 0));
    CHECK_HIP(hipDeviceGetAttribute(&processors, hipDeviceAttributeMultiprocessorCount, 0));
    unsigned blocks = resident * processors, rounds = 20, *values = shared_array<unsigned>(blocks * 96);
    void *arguments[] = {(void *)&values, &rounds};
    CHECK_HIP(hipLaunchCooperativeKernel(rotate, blocks, 96, arguments, 0, nullptr));
    finish_launch(__FILE__, __LINE__);
    CHECK_ERROR(hipLaunchCooperativeKernel(rotate, 1 << 20, 96, arguments, 0, nullptr),
                hipErrorCooperativeLaunchTooLarge);
    CHECK_ERROR(hipGetLastError(), hipErrorCooperativeLaunchTooLarge);
}
