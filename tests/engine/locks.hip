// Threads that wait for one another: spin locks among the lanes of a warp, and flags that are read through a fence.
// test-chip: gfx90a
// test-cpu-env: ROSEHIP_CPU_MODE=lanes
#include "engine.h"

enum { BLOCKS = 3, THREADS = 99, LOCKS = 3 };

struct Guarded {
    int lock, next_ticket, count;
};

static __device__ void count(Guarded *g)
{
    __threadfence();
    g->count++;
    __threadfence();
}

static __device__ void count_and_unlock(Guarded *g)
{
    count(g);
    atomicExch(&g->lock, 0);
}

static __device__ bool try_lock(Guarded *g)
{
    return atomicCAS(&g->lock, 0, 1) == 0;
}

// Each thread counts once under a lock that all share, once under one of three, and once in shared memory.
template <void (*add)(Guarded *)> __global__ void count_under_locks(Guarded *all, int *totals)
{
    __shared__ Guarded near;
    if (threadIdx.x == 0)
        near = {};
    __syncthreads();
    add(all + LOCKS);
    add(all + threadIdx.x % LOCKS);
    add(&near);
    __syncthreads();
    if (threadIdx.x == 0)
        totals[blockIdx.x] = near.count;
}

#define LOCK(name)                                                                                                     \
    static __device__ void name##_add(Guarded *g);                                                                     \
    TEST(name)                                                                                                         \
    {                                                                                                                  \
        Buffer<Guarded> all(LOCKS + 1);                                                                                \
        Buffer<int> totals(BLOCKS);                                                                                    \
        count_under_locks<name##_add><<<BLOCKS, THREADS>>>(all, totals);                                               \
        CHECK_EACH(totals, THREADS);                                                                                   \
        std::vector<Guarded> got = all.read();                                                                         \
        for (int k = 0; k <= LOCKS; k++)                                                                               \
            CHECK_EQ(got[k].count, BLOCKS * THREADS / (k < LOCKS ? LOCKS : 1));                                        \
    }                                                                                                                  \
    static __device__ void name##_add(Guarded *g)

LOCK(flag_set_under_the_lock)
{
    for (bool done = false; !done;)
        if (try_lock(g)) {
            count_and_unlock(g);
            done = true;
        }
}

LOCK(one_condition_for_the_branch_and_the_loop)
{
    bool got;
    do {
        got = try_lock(g);
        if (got)
            count_and_unlock(g);
    } while (!got);
}

LOCK(release_in_a_second_branch)
{
    bool got;
    do {
        if ((got = try_lock(g)))
            count(g);
        if (got)
            atomicExch(&g->lock, 0);
    } while (!got);
}

static __device__ bool try_to_count(Guarded *g)
{
    if (!try_lock(g))
        return false;
    count_and_unlock(g);
    return true;
}

LOCK(attempt_in_a_helper)
{
    while (!try_to_count(g))
        ;
}

static __device__ __noinline__ bool try_to_count_apart(Guarded *g)
{
    return try_to_count(g);
}

LOCK(attempt_in_a_call)
{
    while (!try_to_count_apart(g))
        ;
}

LOCK(left_by_break)
{
    while (true)
        if (try_lock(g)) {
            count_and_unlock(g);
            break;
        }
}

LOCK(left_by_return)
{
    for (;;)
        if (atomicExch(&g->lock, 1) == 0) {
            count_and_unlock(g);
            return;
        }
}

LOCK(left_by_goto)
{
    for (;;)
        if (try_lock(g)) {
            count_and_unlock(g);
            goto done;
        }
done:;
}

LOCK(retried_by_continue)
{
    while (true) {
        if (!try_lock(g))
            continue;
        count_and_unlock(g);
        break;
    }
}

LOCK(retried_by_goto)
{
again:
    if (!try_lock(g))
        goto again;
    count_and_unlock(g);
}

LOCK(chosen_by_switch)
{
    for (;;)
        switch (atomicCAS(&g->lock, 0, 1)) {
        case 0:
            count_and_unlock(g);
            return;
        default:
            __builtin_amdgcn_s_sleep(1);
        }
}

LOCK(tested_before_it_is_tried)
{
    while (true) {
        if (__hip_atomic_load(&g->lock, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT) || !try_lock(g))
            continue;
        count(g);
        __hip_atomic_store(&g->lock, 0, __ATOMIC_RELEASE, __HIP_MEMORY_SCOPE_AGENT);
        break;
    }
}

LOCK(with_a_growing_pause)
{
    for (int pause = 1;; pause = min(2 * pause, 4)) {
        if (try_lock(g)) {
            count_and_unlock(g);
            break;
        }
        for (int k = 0; k < pause; k++)
            __builtin_amdgcn_s_sleep(1);
    }
}

LOCK(with_the_expected_value_in_a_variable)
{
    int expected;
    do {
        expected = 0;
        if (__hip_atomic_compare_exchange_strong(&g->lock, &expected, 1, __ATOMIC_ACQUIRE, __ATOMIC_RELAXED,
                                                 __HIP_MEMORY_SCOPE_AGENT))
            count_and_unlock(g);
    } while (expected);
}

LOCK(with_a_state_machine)
{
    enum { WAITING, HOLDING, DONE } state = WAITING;
    while (state != DONE)
        if (state == WAITING) {
            state = try_lock(g) ? HOLDING : WAITING;
        } else {
            count_and_unlock(g);
            state = DONE;
        }
}

LOCK(released_by_a_destructor)
{
    struct Attempt {
        Guarded *g;
        bool holds = try_lock(g);
        __device__ ~Attempt()
        {
            if (holds)
                atomicExch(&g->lock, 0);
        }
    };
    for (;;) {
        Attempt attempt{g};
        if (attempt.holds) {
            count(g);
            break;
        }
    }
}

LOCK(tickets)
{
    for (int ticket = atomicAdd(&g->next_ticket, 1);;)
        if (atomicAdd(&g->lock, 0) == ticket) {
            count(g);
            atomicAdd(&g->lock, 1);
            break;
        }
}

LOCK(released_after_the_loop)
{
    while (!try_lock(g))
        ;
    count_and_unlock(g);
}

// The first warp waits for the last, with a plain load that only `refresh` keeps in its loop.
template <void (*refresh)()> __global__ void wait_for_flags(int *far, int *out)
{
    __shared__ int near;
    if (threadIdx.x == 0)
        near = 0;
    __syncthreads();
    if (threadIdx.x == blockDim.x - 1) {
        near = 7;
        __threadfence();
        *far = 30;
        __threadfence();
    }
    if (threadIdx.x < 32) {
        while (!near) // NOLINT(bugprone-infinite-loop)
            refresh();
        do
            refresh();
        while (!*far);
        out[threadIdx.x] = near + *far;
    }
}

#define WAIT_THROUGH(name, ...)                                                                                        \
    static __device__ void name##_refresh()                                                                            \
    {                                                                                                                  \
        __VA_ARGS__;                                                                                                   \
    }                                                                                                                  \
    TEST(wait_through_##name)                                                                                          \
    {                                                                                                                  \
        SKIP_UNDER_CHECKER("a plain flag is a race");                                                                  \
        Buffer<int> far(1), out(32);                                                                                   \
        wait_for_flags<name##_refresh><<<1, 192>>>(far, out);                                                          \
        CHECK_EACH(out, 37);                                                                                           \
    }

WAIT_THROUGH(a_block_fence, __threadfence_block())
WAIT_THROUGH(a_device_fence, __threadfence())
WAIT_THROUGH(a_system_fence, __threadfence_system())
WAIT_THROUGH(an_acquiring_fence, __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup"))
WAIT_THROUGH(a_warp_fence, __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "wavefront"))
WAIT_THROUGH(the_standard_fence, __atomic_thread_fence(__ATOMIC_SEQ_CST))
WAIT_THROUGH(syncwarp, __syncwarp(0xffffffffull))
WAIT_THROUGH(a_compiler_barrier, asm volatile("" :: : "memory"))
