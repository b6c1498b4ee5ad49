// The lanes of a warp make progress independently, as from sm_70. NVIDIA's compiler builds this too, though
// its code hangs in lanes_wait_through_fences.
// test-flags: -arch=sm_75
// test-cpu-env: ROSEHIP_CPU_MODE=lanes
// test-cpu-env: ROSEHIP_CHECK=all
#include "test.h"

enum { LANES = 32, BLOCK = 64, BLOCKS = 3, THREADS = BLOCKS * BLOCK };
static constexpr unsigned whole = 0xffffffff;

struct State {
    int lock, next, serving, total, flags[THREADS], values[THREADS], out[THREADS];
};

static __managed__ State state;

#define KERNEL(name) static __global__ void name(State *s)
#define LANE ((int)threadIdx.x % LANES)
#define THREAD ((int)(blockIdx.x * BLOCK + threadIdx.x))

static __device__ int peek(const int *word)
{
    return *(const volatile int *)word;
}

static __device__ void poke(int *word, int value)
{
    *(volatile int *)word = value;
}

static __device__ void await(const int *flag, int value)
{
    while (peek(flag) != value)
        continue;
    __threadfence();
}

static __device__ void announce(int *flag, int value)
{
    __threadfence();
    poke(flag, value);
}

// `expected` takes a thread's number. AMD's GPUs must refuse a kernel that `needs_progress`.
template <class Expected> static void check(void (*kernel)(State *), bool needs_progress, Expected expected)
{
    state = State();
    kernel<<<BLOCKS, BLOCK>>>(&state);
    if (needs_progress && test_on_amd()) {
        CHECK(cudaGetLastError() != cudaSuccess);
        return;
    }
    REQUIRE(cudaGetLastError() == cudaSuccess && cudaDeviceSynchronize() == cudaSuccess);
    for (int i = 0; i < THREADS; i++)
        CHECK_THAT(state.out[i] == (int)expected(i), "thread %d has %d, not %d", i, state.out[i], (int)expected(i));
}

// Each thread has counted itself `turns` times.
static void check_total(void (*kernel)(State *), int turns)
{
    check(kernel, true, [=](int) { return turns; });
    CHECK_EQ(state.total, state.out[0] * THREADS);
}

static __device__ __noinline__ void lock(int *word)
{
    while (atomicCAS(word, 0, 1))
        continue;
    __threadfence();
}

static __device__ __noinline__ void unlock(int *word)
{
    __threadfence();
    atomicExch(word, 0);
}

static __device__ void count(State *s)
{
    poke(&s->total, peek(&s->total) + 1);
    s->out[THREAD]++;
}

KERNEL(spin_lock)
{
    for (int turn = 0; turn < 2; turn++) {
        lock(&s->lock);
        count(s);
        __syncwarp(1u << LANE);
        unlock(&s->lock);
    }
}

KERNEL(ticket_lock)
{
    int ticket = atomicAdd(&s->next, 1);
    await(&s->serving, ticket);
    count(s);
    __syncwarp(__activemask());
    announce(&s->serving, ticket + 1);
}

KERNEL(shared_lock)
{
    __shared__ int words[2];
    if (threadIdx.x < 2)
        words[threadIdx.x] = 0;
    __syncthreads();
    lock(&words[0]);
    poke(&words[1], peek(&words[1]) + 1);
    __syncwarp(1u << LANE);
    unlock(&words[0]);
    __syncthreads();
    s->out[THREAD] = words[1];
}

TEST(locks_end)
{
    check_total(spin_lock, 2);
    check_total(ticket_lock, 1);
    check(shared_lock, true, [](int) { return BLOCK; });
}

KERNEL(both_ways)
{
    int i = THREAD;
    if (i % 2) {
        await(&s->flags[i], 1);
        s->out[i] = s->values[i];
        s->values[i - 1] = 2 * i;
        announce(&s->flags[i - 1], 1);
    } else {
        s->values[i + 1] = 3 * i;
        announce(&s->flags[i + 1], 1);
        await(&s->flags[i], 1);
        s->out[i] = s->values[i];
    }
}

// The flag is neither volatile nor atomic.
KERNEL(by_fences)
{
    if (LANE == 0) {
        while (!s->flags[THREAD])
            __threadfence();
        s->out[THREAD] = s->flags[THREAD];
    }
    if (LANE == 1)
        s->flags[THREAD - 1] = 5;
    __threadfence();
}

KERNEL(channel)
{
    int i = THREAD, *slot = &s->flags[i / 2];
    for (int item = 1; item <= 5; item++)
        if (i % 2) {
            int got;
            while (!(got = atomicExch(slot, 0)))
                continue;
            s->out[i] = s->out[i] * 10 + got;
        } else {
            while (atomicCAS(slot, 0, item))
                continue;
        }
}

TEST(lanes_wait_for_the_other_side_of_a_branch)
{
    check(both_ways, true, [](int i) { return i % 2 ? 3 * (i - 1) : 2 * (i + 1); });
    check(channel, true, [](int i) { return i % 2 * 12345; });
}

TEST(lanes_wait_through_fences)
{
    SKIP_UNDER_CHECKER("the flag is a race");
    check(by_fences, true, [](int i) { return i % LANES ? 0 : 5; });
}

template <int step> KERNEL(chain)
{
    int i = THREAD, other = (int)threadIdx.x + step, sum = 1;
    if (other >= 0 && other < BLOCK) {
        await(&s->flags[i + step], 1);
        sum += peek(&s->out[i + step]);
    }
    poke(&s->out[i], sum);
    announce(&s->flags[i], 1);
}

TEST(lanes_wait_in_a_chain)
{
    check(chain<-1>, true, [](int i) { return i % BLOCK + 1; });
    check(chain<1>, true, [](int i) { return BLOCK - i % BLOCK; });
}

KERNEL(across_sides)
{
    int i = THREAD;
    if (i % 3) {
        s->values[i] = __shfl_xor_sync(whole, 2 * i, 1);
        __syncwarp();
        s->out[i] = s->values[i ^ 2] + __popc(__ballot_sync(whole, true));
    } else {
        s->values[i] = __shfl_xor_sync(whole, 5 * i, 1);
        __syncwarp();
        s->out[i] = s->values[i ^ 2] - __popc(__ballot_sync(whole, LANE < 16));
    }
}

KERNEL(across_trips)
{
    int sum = 0;
    for (int trip = 0; trip < 4; trip++)
        if (trip % 2 == LANE % 2)
            sum = 10 * sum + __shfl_xor_sync(whole, trip + 1, 1);
    s->out[THREAD] = sum;
}

KERNEL(in_pairs)
{
    unsigned pair = 3u << (LANE & ~1);
    if (LANE % 2)
        s->out[THREAD] = __shfl_xor_sync(pair, 7, 1);
    else if (LANE % 4)
        s->out[THREAD] = -__shfl_xor_sync(pair, LANE, 1);
    else
        s->out[THREAD] = 2 * __shfl_xor_sync(pair, 100, 1);
}

TEST(masks_gather_lanes_from_different_calls)
{
    check(across_sides, true, [](int i) {
        int votes = 0;
        for (int lane = 0; lane < LANES; lane++)
            votes += (i / LANES * LANES + lane) % 3 || lane < 16;
        return ((i ^ 3) % 3 ? 2 : 5) * (i ^ 3) + (i % 3 ? votes : -votes);
    });
    check(across_trips, true, [](int i) { return i % 2 ? 13 : 24; });
    check(in_pairs, true, [](int i) { return i % 4 == 1 ? 100 : i % 2 ? i % LANES - 1 : i % 4 ? -7 : 14; });
}

// Those that skip the vote still write on their way to the end.
KERNEL(without_the_ended)
{
    int votes = -1;
    if (LANE >= 28)
        return;
    if (LANE < 20)
        votes = __popc(__ballot_sync(whole, true));
    poke(&s->out[THREAD], votes);
}

TEST(masks_do_not_wait_for_lanes_that_have_ended)
{
    check(without_the_ended, false, [](int i) { return i % LANES < 20 ? 20 : i % LANES < 28 ? -1 : 0; });
}

KERNEL(barriers_apart)
{
    __shared__ int values[BLOCK];
    int t = (int)threadIdx.x;
    if (t % 2) {
        values[t] = 2 * t;
        __syncthreads();
        s->out[THREAD] = values[t - 1];
    } else {
        values[t] = 3 * t;
        __syncthreads();
        s->out[THREAD] = -values[t + 1];
    }
}

KERNEL(last_words)
{
    __shared__ int values[BLOCK];
    int t = (int)threadIdx.x;
    if (t % 2 == 0) {
        __syncthreads();
        s->out[THREAD] = values[t + 1];
    } else {
        values[t] = t;
    }
}

TEST(barriers_count_threads)
{
    check(barriers_apart, true, [](int i) { return i % 2 ? 3 * (i % BLOCK - 1) : -2 * (i % BLOCK + 1); });
}

TEST(barriers_wait_for_threads_to_end)
{
    check(last_words, true, [](int i) { return i % 2 ? 0 : i % BLOCK + 1; });
}

static __device__ int lean_on_lockstep()
{
    __shared__ volatile int sums[2 * BLOCK];
    int t = (int)threadIdx.x, own = t / LANES * 2 * LANES + LANE, side = 0;
    sums[own] = t;
    sums[own + LANES] = 0;
    __syncthreads();
    for (int distance = LANES / 2; distance; distance /= 2)
        sums[own] = sums[own] + sums[own + distance];
    if (LANE % 4 == 1)
        side = __popc(__activemask()) + __shfl_sync(__activemask(), t, 5);
    return sums[own - LANE] * 100 + side;
}

KERNEL(together)
{
    s->out[THREAD] = lean_on_lockstep();
}

KERNEL(together_after_a_lock)
{
    lock(&s->lock);
    __syncwarp(1u << LANE);
    unlock(&s->lock);
    s->out[THREAD] = lean_on_lockstep();
}

TEST(lanes_that_nothing_holds_up_stay_together)
{
    auto expected = [](int i) {
        int first = i % BLOCK / LANES * LANES;
        return (first * LANES + LANES * (LANES - 1) / 2) * 100 + (i % 4 == 1 ? 8 + first + 5 : 0);
    };
    check(together, false, expected);
    check(together_after_a_lock, true, expected);
}
