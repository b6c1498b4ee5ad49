// Lanes meet again after a branch or a loop, also where a compiler could tell from one test how the next will go.
// test-chip: gfx90a
// test-cpu-env: ROSEHIP_CPU_MODE=lanes
#include "engine.h"

enum { THREADS = 128, KEYS = 5 };

static BOTH int key_of(int thread)
{
    return scramble(thread) % KEYS;
}

// How many lanes in thread i's warp have a key that passes the test.
template <class Test> static int lanes_with(int i, Test test)
{
    int first = i - i % warp_size(), count = 0;
    for (int k = first; k < first + warp_size(); k++)
        count += test(key_of(k));
    return count;
}

#define LANES_WITH(...) lanes_with(i, [&](int key) { return __VA_ARGS__; })

static __device__ int present()
{
    return __popcll(__ballot(1));
}

// Opens a body that returns what the expression gives for thread `i`, in warps of `w` lanes. It may write to `log`.
#define MEETING(name, ...)                                                                                             \
    static __device__ int name##_body(int key, int *log);                                                              \
    __global__ void name##_kernel(const int *keys, int *logs, int *out)                                                \
    {                                                                                                                  \
        out[threadIdx.x] = name##_body(keys[threadIdx.x], logs + 4 * threadIdx.x);                                     \
    }                                                                                                                  \
    TEST(name)                                                                                                         \
    {                                                                                                                  \
        [[maybe_unused]] const int w = warp_size();                                                                    \
        Buffer<int> keys(THREADS, key_of), logs(4 * THREADS), out(THREADS);                                            \
        name##_kernel<<<1, THREADS>>>(keys, logs, out);                                                                \
        CHECK_EACH(out, __VA_ARGS__);                                                                                  \
    }                                                                                                                  \
    static __device__ int name##_body(int key, [[maybe_unused]] int *log)

// The body reads what a lane that is not always the same has written, with a second test of that lane right behind.
#define BROADCAST(name, type, ...)                                                                                     \
    MEETING(name, 100 + i / w)                                                                                         \
    {                                                                                                                  \
        __shared__ type boxes[THREADS];                                                                                \
        int warp = threadIdx.x / warpSize, seen;                                                                       \
        type *box = boxes + warp;                                                                                      \
        bool leads = int(threadIdx.x % warpSize) == __shfl(key, 0);                                                    \
        boxes[threadIdx.x] = 0;                                                                                        \
        __syncthreads();                                                                                               \
        __VA_ARGS__;                                                                                                   \
        if (leads)                                                                                                     \
            log[0] = 1;                                                                                                \
        return seen;                                                                                                   \
    }

BROADCAST(broadcast_through_volatile, volatile int, if (leads) *box = 100 + warp; seen = *box)
BROADCAST(broadcast_through_atomics, int, if (leads) atomicExch(box, 100 + warp); seen = atomicAdd(box, 0))
BROADCAST(broadcast_through_a_fence, int, if (leads) *box = 100 + warp; __threadfence_block(); seen = *box)
BROADCAST(broadcast_through_syncwarp, int, if (leads) *box = 100 + warp; __syncwarp(); seen = *box)

MEETING(vote_between_two_tests, w)
{
    if (key == 1)
        log[0] = 1;
    int seen = present();
    if (key == 1)
        log[1] = 1;
    return seen;
}

MEETING(vote_after_a_test_that_implies_the_next, w)
{
    if (key > 3)
        log[0] = 1;
    int seen = present();
    if (key > 1)
        log[1] = 1;
    return seen;
}

MEETING(vote_in_the_second_of_two_branches, key_of(i) > 1 ? LANES_WITH(key > 1) : 0)
{
    if (key > 3)
        log[0] = 1;
    return key > 1 ? present() : 0;
}

MEETING(vote_behind_a_chosen_constant, key_of(i) < 3 ? LANES_WITH(key < 3) : 0)
{
    int mode = 0;
    if (key == 0)
        log[0] = mode = 1;
    else if (key < 3)
        log[1] = mode = 2;
    return mode ? present() : 0;
}

MEETING(vote_behind_two_switches, key_of(i) % 2 ? 0 : LANES_WITH(key % 2 == 0))
{
    switch (key) {
    case 0:
        log[0] = 1;
        break;
    case 2:
        log[1] = 1;
        break;
    default:
        log[2] = 1;
    }
    switch (key) {
    case 0:
    case 2:
    case 4:
        return present();
    default:
        return 0;
    }
}

MEETING(votes_on_both_sides_stay_apart, LANES_WITH(key % 2 == key_of(i) % 2))
{
    int seen;
    if (key % 2) {
        seen = present();
        log[0] = 1;
    } else {
        seen = present();
        log[1] = 1;
    }
    return seen;
}

MEETING(vote_after_a_loop_that_some_lanes_skip, w)
{
    for (int k = 0; k < key; k++)
        log[k] = k;
    int seen = present();
    if (key > 0)
        log[0] = seen;
    return seen;
}

MEETING(vote_after_a_loop_with_two_exits, w)
{
    bool found = false;
    for (int k = 0; k < 3; k++)
        if (log[k] + k == key) {
            found = true;
            break;
        }
    int seen = present();
    if (found)
        log[3] = 1;
    return seen;
}

MEETING(vote_in_a_loop_beside_a_test_that_never_changes, 3 * w)
{
    int seen = 0;
    for (int k = log[3]; k < 3; k++) {
        if (key == 2)
            log[k] = 1;
        seen += present();
        if (key == 2)
            log[k] += seen;
    }
    return seen;
}

MEETING(lanes_that_continue_meet_at_the_next_trip, 4 * w)
{
    int seen = 0, k = log[3];
    while (k++ < 4) {
        seen += present();
        if (key == k)
            continue;
        log[0] += k;
    }
    return seen;
}

static __device__ bool note_if_odd(int key, int *log)
{
    if (key % 2 == 0)
        return false;
    *log = 1;
    return true;
}

MEETING(vote_after_a_helper_with_two_returns, w)
{
    bool odd = note_if_odd(key, log);
    int seen = present();
    if (odd)
        log[1] = 1;
    return seen;
}

MEETING(peers_by_a_flag, LANES_WITH(key == key_of(i)))
{
    int peers = 0;
    bool mine;
    do {
        mine = key == __builtin_amdgcn_readfirstlane(key);
        if (mine)
            peers = present();
    } while (!mine);
    return peers;
}

MEETING(peers_ahead_of_a_break, LANES_WITH(key == key_of(i)))
{
    int peers;
    while (true)
        if (key == __builtin_amdgcn_readfirstlane(key)) {
            peers = present();
            break;
        }
    return peers + present() - warpSize;
}

MEETING(peers_ahead_of_a_return, LANES_WITH(key == key_of(i)))
{
    for (;;)
        if (key == __shfl(key, __ffsll(__ballot(1)) - 1))
            return present();
}

MEETING(peers_by_counting_up, LANES_WITH(key == key_of(i)))
{
    for (int k = 0; k < KEYS; k++)
        if (key == k)
            return present();
    return -1;
}

MEETING(lanes_still_in_a_loop, LANES_WITH(key >= key_of(i)))
{
    int seen, k = 0;
    do
        seen = present();
    while (k++ < key);
    return seen;
}
