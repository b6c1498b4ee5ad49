// Lanes that see one another: shuffles, votes and lockstep, in warps of 32 or 64.
// test-chip: gfx90a
// test-cpu-env: ROSEHIP_CPU_MODE=lanes
#include "engine.h"

using Mask = unsigned long long;

static __device__ int lane_id()
{
    return thread_rank() % warpSize;
}

// Where thread `i` of a launch sits, as the host works it out.
struct Place {
    int lane, first, lanes; // `first` is the index of lane 0, and `lanes` counts those that exist

    Place(int i, int block)
        : lane(i % block % warp_size()), first(i - lane), lanes(std::min(warp_size(), block - first % block))
    {
    }

    // The lanes of this warp whose thread index passes the test.
    template <class Test> Mask ballot(Test test) const
    {
        Mask mask = 0;
        for (int k = 0; k < lanes; k++)
            mask |= Mask(test(first + k) ? 1 : 0) << k;
        return mask;
    }
};

__global__ void report_lanes(Mask *active, int *lanes, int *sizes)
{
    active[thread_index()] = __activemask();
    lanes[thread_index()] = __lane_id();
    sizes[thread_index()] = warpSize;
}

TEST(warps_are_consecutive_threads)
{
    for (dim3 block : {dim3(1), dim3(100), dim3(128), dim3(5, 9), dim3(16, 16), dim3(3, 5, 7)}) {
        int size = volume(block);
        Buffer<Mask> active(2 * size);
        Buffer<int> lanes(2 * size), sizes(2 * size);
        report_lanes<<<2, block>>>(active, lanes, sizes);
        CHECK_EACH(active, Place(i, size).ballot([](int) { return true; }));
        CHECK_EACH(lanes, Place(i, size).lane);
        CHECK_EACH(sizes, warp_size());
    }
}

template <class T> __global__ void shuffle_all_ways(const T *in, int delta, int width, T *out)
{
    int i = thread_index(), n = thread_count();
    out[i] = __shfl(in[i], delta, width);
    out[i + n] = __shfl(in[i], scramble(i) % width, width);
    out[i + 2 * n] = __shfl_up(in[i], delta, width);
    out[i + 3 * n] = __shfl_down(in[i], delta, width);
    out[i + 4 * n] = __shfl_xor(in[i], delta, width);
}

static int shuffle_source(int way, int i, int delta, int width)
{
    int lane = i % width, first = i - lane;
    const int sources[] = {first + delta, first + int(scramble(i) % width), lane >= delta ? i - delta : i,
                           lane + delta < width ? i + delta : i, i ^ delta};
    return sources[way];
}

template <class T> static void check_shuffles()
{
    Buffer<T> in(256, sample<T>), out(5 * 256);
    for (int width : {warp_size(), 16, 4})
        for (int delta : {0, 1, width - 1}) {
            shuffle_all_ways<T><<<2, dim3(16, 8)>>>(in, delta, width, out);
            CHECK_EACH(out, sample<T>(shuffle_source(i / 256, i % 256, delta, width)));
        }
}

TEST(shuffles)
{
    check_shuffles<int>();
    check_shuffles<float>();
    check_shuffles<double>();
    check_shuffles<unsigned long long>();
}

__global__ void shuffle_by_constants(int *out)
{
    int i = thread_index(), n = thread_count();
    out[i] = __shfl(i, 3);
    out[i + n] = __shfl_up(i, 2);
    out[i + 2 * n] = __shfl_down(i, 5);
    out[i + 3 * n] = __shfl_xor(i, 17);
    out[i + 4 * n] = __shfl_down(i, 3, 8);
    out[i + 5 * n] = __shfl(n, i);
}

TEST(shuffles_of_indices_by_constants)
{
    Buffer<int> out(6 * 256);
    shuffle_by_constants<<<2, 128>>>(out);
    const int w = warp_size(), ways[] = {0, 2, 3, 4, 3}, deltas[] = {3, 2, 5, 17, 3}, widths[] = {w, w, w, w, 8};
    CHECK_EACH(out, i >= 5 * 256 ? 256 : shuffle_source(ways[i / 256], i % 256, deltas[i / 256], widths[i / 256]));
}

__global__ void reduce_and_scan(const unsigned *in, unsigned *sums, unsigned *prefixes)
{
    unsigned sum = in[thread_index()], prefix = sum;
    for (int step = 1; step < warpSize; step *= 2) {
        sum += __shfl_xor(sum, step);
        unsigned below = __shfl_up(prefix, step);
        if (lane_id() >= step)
            prefix += below;
    }
    sums[thread_index()] = sum;
    prefixes[thread_index()] = prefix;
}

TEST(shuffle_reduction_and_scan)
{
    Buffer<unsigned> in(384, sample<unsigned>), sums(384), prefixes(384);
    reduce_and_scan<<<2, 192>>>(in, sums, prefixes);
    CHECK_EACH(sums, sum_of_samples(Place(i, 192).first, warp_size()));
    CHECK_EACH(prefixes, sum_of_samples(Place(i, 192).first, Place(i, 192).lane + 1));
}

__global__ void shuffle_on_both_sides(int *out)
{
    int i = thread_index();
    if (i & 1)
        out[i] = __shfl_xor(i * 3, 2);
    else if (i & 2)
        out[i] = __shfl(i * 5, 6);
    else
        out[i] = __shfl_down(-i, 4, 8);
}

TEST(shuffles_in_divergent_branches)
{
    Buffer<int> out(256);
    shuffle_on_both_sides<<<2, 128>>>(out);
    CHECK_EACH(out, i & 1 ? (i ^ 2) * 3 : i & 2 ? (Place(i, 128).first + 6) * 5 : -(i | 4));
}

// Groups of four lanes leave the loop at different turns.
__global__ void shuffle_in_a_divergent_loop(int *out)
{
    int value = thread_index();
    for (int turn = 0; turn < thread_index() / 4 % 7; turn++)
        value = __shfl(value, lane_id() + 1, 4) + 1000;
    out[thread_index()] = value;
}

TEST(shuffles_in_a_divergent_loop)
{
    Buffer<int> out(200);
    shuffle_in_a_divergent_loop<<<2, 100>>>(out);
    CHECK_EACH(out, i - i % 4 + (i + i / 4 % 7) % 4 + i / 4 % 7 * 1000);
}

static BOTH bool chosen(int i, int bit)
{
    return scramble(i) >> bit & 1;
}

__global__ void vote(Mask *ballots, int *verdicts)
{
    int i = thread_index();
    ballots[i] = __ballot(chosen(i, 0));
    verdicts[i] = (__any(i == 40) != 0) + 2 * (__all(i != 140) != 0) + 4 * (__all(i < 1000) != 0) + 8 * (__any(0) != 0);
}

TEST(votes_in_full_and_partial_warps)
{
    for (int block : {128, 75}) {
        Buffer<Mask> ballots(2 * block);
        Buffer<int> verdicts(2 * block);
        vote<<<2, block>>>(ballots, verdicts);
        auto beside = [&](int i, int other) { return Place(i, block).first == Place(other, block).first; };
        CHECK_EACH(ballots, Place(i, block).ballot([](int k) { return chosen(k, 0); }));
        CHECK_EACH(verdicts, beside(i, 40) + 2 * !beside(i, 140) + 4);
    }
}

__global__ void vote_in_branches(Mask *inside, Mask *after, int *agreed)
{
    int i = thread_index();
    if (chosen(i, 0)) {
        agreed[i] = __all(chosen(i, 0)) && !__any(!chosen(i, 0));
        if (chosen(i, 1))
            inside[i] = __ballot(chosen(i, 2));
    } else {
        inside[i] = ~__ballot(1);
        if (chosen(i, 3))
            return;
    }
    after[i] = __ballot(1);
}

TEST(votes_in_divergent_branches)
{
    Buffer<Mask> inside(200), after(200);
    Buffer<int> agreed(200);
    vote_in_branches<<<2, 100>>>(inside, after, agreed);
    auto all_three = [](int k) { return chosen(k, 0) && chosen(k, 1) && chosen(k, 2); };
    auto other_side = [](int k) { return !chosen(k, 0); };
    auto stays = [](int k) { return chosen(k, 0) || !chosen(k, 3); };
    CHECK_EACH(agreed, chosen(i, 0));
    CHECK_EACH(inside, other_side(i)  ? ~Place(i, 100).ballot(other_side)
                       : chosen(i, 1) ? Place(i, 100).ballot(all_three)
                                      : 0);
    CHECK_EACH(after, stays(i) ? Place(i, 100).ballot(stays) : 0);
}

__global__ void vote_in_a_loop(Mask *last, Mask *after)
{
    int i = thread_index();
    Mask seen = 0;
    for (unsigned turn = 0; turn <= scramble(i) % 6; turn++)
        seen = __ballot(1);
    last[i] = seen;
    after[i] = __ballot(1);
}

TEST(lanes_leave_a_loop_and_meet_after_it)
{
    Buffer<Mask> last(200), after(200);
    vote_in_a_loop<<<2, 100>>>(last, after);
    CHECK_EACH(last, Place(i, 100).ballot([&](int k) { return scramble(k) % 6 >= scramble(i) % 6; }));
    CHECK_EACH(after, Place(i, 100).ballot([](int) { return true; }));
}

// Serves one key at each turn, as code that groups lanes by value does.
__global__ void group_by_key(Mask *peers)
{
    int key = scramble(thread_index()) % 5;
    for (Mask waiting = __ballot(1); waiting != 0;) {
        int served = __shfl(key, __builtin_ctzll(waiting));
        Mask group = __ballot(key == served);
        if (key == served)
            peers[thread_index()] = group;
        waiting &= ~group;
    }
}

TEST(loop_steered_by_votes)
{
    Buffer<Mask> peers(200);
    group_by_key<<<2, 100>>>(peers);
    CHECK_EACH(peers, Place(i, 100).ballot([&](int k) { return scramble(k) % 5 == scramble(i) % 5; }));
}

__global__ void compact(int *count, int *kept)
{
    int i = thread_index();
    Mask takers = __ballot(chosen(i, 4));
    if (chosen(i, 4)) {
        int leader = __builtin_ctzll(takers), first = 0;
        if (lane_id() == leader)
            first = atomicAdd(count, __builtin_popcountll(takers));
        first = __shfl_sync(takers, first, leader);
        kept[first + __builtin_popcountll(takers & ((1ull << lane_id()) - 1))] = i;
    }
}

TEST(atomics_gathered_by_a_leading_lane)
{
    Buffer<int> count(1), kept(1000);
    compact<<<10, 100>>>(count, kept);
    std::vector<int> got = kept.read(), times(1000);
    for (int k = 0, end = count.read()[0]; k < end; k++)
        times.at(got.at(k))++;
    CHECK_EACH(times, chosen(i, 4));
}

// Each group of eight lanes names only itself, so one call carries several masks.
__global__ void work_in_tiles(Mask *ballots, int *values)
{
    int i = thread_index();
    Mask tile = 0xffull << (lane_id() & ~7);
    ballots[i] = __ballot_sync(tile, chosen(i, 5));
    __syncwarp(tile);
    values[i] = __shfl_xor_sync(tile, i, 7) + 1000 * (__any_sync(tile, i % 16 == 3) != 0);
}

TEST(masks_that_differ_by_lane)
{
    Buffer<Mask> ballots(256);
    Buffer<int> values(256);
    work_in_tiles<<<2, 128>>>(ballots, values);
    CHECK_EACH(ballots, Place(i, 128).ballot([&](int k) { return k / 8 == i / 8 && chosen(k, 5); }));
    CHECK_EACH(values, (i ^ 7) + 1000 * (i % 16 < 8));
}

static __device__ unsigned sum_recursively(unsigned value, int span)
{
    if (span == 1)
        return value;
    unsigned half = sum_recursively(value, span / 2);
    return half + __shfl_xor(half, span / 2);
}

__global__ void shuffle_in_calls(const unsigned *in, int span, unsigned *out)
{
    int i = thread_index();
    if (i / span % 2)
        out[i] = sum_recursively(in[i], span);
}

TEST(shuffles_in_a_recursive_call)
{
    Buffer<unsigned> in(256, sample<unsigned>), out(256);
    shuffle_in_calls<<<2, 128>>>(in, 8, out);
    CHECK_EACH(out, i / 8 % 2 ? sum_of_samples(i - i % 8, 8) : 0);
}

__global__ void reduce_in_two_levels(const unsigned *in, unsigned *out)
{
    __shared__ unsigned partial[32];
    auto warp_sum = [](unsigned x) {
        for (int step = warpSize / 2; step > 0; step /= 2)
            x += __shfl_down(x, step);
        return x;
    };
    unsigned sum = warp_sum(in[thread_index()]);
    if (lane_id() == 0)
        partial[threadIdx.x / warpSize] = sum;
    __syncthreads();
    if ((int)threadIdx.x < warpSize)
        sum = warp_sum(threadIdx.x < blockDim.x / warpSize ? partial[threadIdx.x] : 0);
    if (threadIdx.x == 0)
        out[blockIdx.x] = sum;
}

TEST(shuffles_on_both_sides_of_a_barrier)
{
    for (int block : {64, 320, 1024}) {
        Buffer<unsigned> in(3 * block, sample<unsigned>), out(3);
        reduce_in_two_levels<<<3, block>>>(in, out);
        CHECK_EACH(out, sum_of_samples(i * block, block));
    }
}

// The last steps have no barrier: they count on every lane loading before any lane stores.
__global__ void reduce_in_lockstep(const unsigned *in, unsigned *out)
{
    __shared__ unsigned partial[256];
    int t = threadIdx.x;
    partial[t] = in[thread_index()];
    __syncthreads();
    for (int step = 128; step > warpSize; step /= 2) {
        if (t < step)
            partial[t] += partial[t + step];
        __syncthreads();
    }
    if (t < warpSize) {
        volatile unsigned *shared = partial;
        for (int step = warpSize; step > 0; step /= 2)
            shared[t] = shared[t] + shared[t + step];
    }
    if (t == 0)
        out[blockIdx.x] = partial[0];
}

TEST(volatile_reduction_without_barriers)
{
    Buffer<unsigned> in(5 * 256, sample<unsigned>), out(5);
    reduce_in_lockstep<<<5, 256>>>(in, out);
    CHECK_EACH(out, sum_of_samples(i * 256, 256));
}

__global__ void scan_in_lockstep(const unsigned *in, unsigned *out)
{
    __shared__ volatile unsigned prefix[128];
    int t = threadIdx.x;
    prefix[t] = in[thread_index()];
    for (int step = 1; step < warpSize; step *= 2)
        if (lane_id() >= step)
            prefix[t] = prefix[t] + prefix[t - step];
    out[thread_index()] = prefix[t ^ (warpSize - 1)];
}

TEST(volatile_scan_without_barriers)
{
    Buffer<unsigned> in(256, sample<unsigned>), out(256);
    scan_in_lockstep<<<2, 128>>>(in, out);
    CHECK_EACH(out, sum_of_samples(Place(i, 128).first, warp_size() - Place(i, 128).lane));
}

__global__ void rotate_with_warp_barriers(int turns, int *out)
{
    __shared__ int passed[128];
    int value = threadIdx.x, first = threadIdx.x - lane_id();
    for (int turn = 0; turn < turns + first / warpSize; turn++) {
        passed[threadIdx.x] = value;
        __syncwarp();
        value = passed[first + (lane_id() + 5) % warpSize];
        __syncwarp();
    }
    out[threadIdx.x] = value;
}

TEST(exchange_ordered_by_warp_barriers)
{
    const int w = warp_size();
    Buffer<int> out(128);
    rotate_with_warp_barriers<<<1, 128>>>(3, out);
    CHECK_EACH(out, i - i % w + (i + 5 * (3 + i / w)) % w);
}

#pragma clang diagnostic ignored "-Wsometimes-uninitialized"

template <bool as_float> __global__ void shuffle_past_the_end(const int *in, unsigned count, int *out)
{
    int value;
    if (threadIdx.x < count)
        value = in[threadIdx.x];
    int before = as_float ? __float_as_int(__shfl_up(__int_as_float(value), 1)) : __shfl_up(value, 1);
    if (threadIdx.x < count)
        out[threadIdx.x] = before;
}

TEST(lanes_without_a_value_stay_behind_their_guards)
{
    for (auto kernel : {shuffle_past_the_end<false>, shuffle_past_the_end<true>}) {
        Buffer<int> in(32, [](int k) { return k + 1; }), out(32);
        kernel<<<1, 32>>>(in, 10, out);
        CHECK_EACH(out, i >= 10 ? 0 : i ? i : 1);
    }
}
