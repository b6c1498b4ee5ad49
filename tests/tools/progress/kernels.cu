// Both HIP and CUDA. Lockstep serves the kernels named stays_*, and may not serve those named parts_*.
#ifdef __HIP__
#include <hip/hip_runtime.h>
#endif

#define KERNEL(name) extern "C" __global__ void name(int *a, int *b, int *c, int n)
#define LANE (threadIdx.x % 32)
#define THREAD (int)(blockIdx.x * blockDim.x + threadIdx.x)

static constexpr unsigned whole = 0xffffffff;

static __device__ int sum(unsigned mask, int value, int width = 32)
{
    for (int distance = width / 2; distance; distance /= 2)
        value += __shfl_down_sync(mask, value, distance, width);
    return value;
}

KERNEL(stays_after_returns)
{
    __shared__ int values[64];
    if (THREAD >= n)
        return;
    values[threadIdx.x] = sum(whole, a[THREAD]);
    __syncthreads();
    b[THREAD] = sum(whole, values[threadIdx.x ^ 32]);
}

KERNEL(stays_under_a_ballot)
{
    int value = 0;
    unsigned mask = (unsigned)__ballot_sync(whole, THREAD < n);
    if (THREAD < n)
        value = sum(mask, a[THREAD]);
    b[THREAD] = sum(whole, value);
}

KERNEL(stays_with_a_shrinking_mask)
{
    int i = THREAD, value = 0;
    for (unsigned mask = (unsigned)__ballot_sync(whole, i < n); i < n; mask = (unsigned)__ballot_sync(mask, i < n)) {
        value += __shfl_xor_sync(mask, a[i], 1);
        i += 64;
    }
    b[THREAD] = sum(whole, value);
}

KERNEL(stays_with_the_active)
{
    for (int i = THREAD; i < n; i += 64)
        if (a[i]) {
            unsigned peers = (unsigned)__match_any_sync((unsigned)__activemask(), a[i]);
            int leader = __ffs((int)peers) - 1, first = 0;
            if ((int)LANE == leader)
                first = atomicAdd(&c[a[i]], __popc(peers));
            b[i] = __shfl_sync(peers, first, leader) + __reduce_add_sync(peers, i);
        }
}

KERNEL(stays_in_tiles)
{
    unsigned mask = 0xffu << (LANE & ~7u);
    for (int row = THREAD / 8; row < n; row += 8)
        for (int j = 0; j < c[row]; j++)
            b[row] += sum(mask, a[j * 8 + THREAD % 8], 8);
}

KERNEL(stays_with_a_warp_for_each_row)
{
    for (int row = THREAD / 32; row < n; row += 2) {
        int value = 0;
        for (int j = c[row] + (int)LANE; j < c[row + 1]; j += 32)
            value += a[j];
        b[row * 32 + LANE] = sum(whole, value);
    }
}

KERNEL(stays_striding_by_warps)
{
    for (int i = THREAD; i / 32 < n; i += (int)(gridDim.x * blockDim.x))
        if (c[i / 32])
            b[i] = sum(whole, a[i]);
}

KERNEL(stays_over_an_array)
{
    int values[] = {a[THREAD], b[THREAD], c[THREAD]};
    for (int value : values)
        b[THREAD] += sum(whole, value);
}

KERNEL(stays_retrying)
{
    for (int i = THREAD; i < n; i += 64) {
        int old = *b, assumed;
        do {
            assumed = old;
            old = atomicCAS(b, assumed, assumed * a[i]);
        } while (old != assumed);
    }
}

KERNEL(stays_taking_work)
{
    for (int i; (i = atomicAdd(c, 1)) < n;)
        b[i] = a[i];
    atomicAdd(a, 1);
}

KERNEL(stays_taking_work_by_warps)
{
    for (int i = 0;;) {
        if (LANE == 0)
            i = atomicAdd(c, 32);
        if ((i = __shfl_sync(whole, i, 0)) >= n)
            break;
        b[i + LANE] = sum(whole, a[i + LANE]);
    }
}

KERNEL(stays_probing)
{
    int2 *table = (int2 *)b;
    for (int i = THREAD; i < n; i += 64)
        for (int slot = a[i] & 1023;; slot = (slot + 1) & 1023) {
            int old = atomicCAS(&table[slot].x, -1, a[i]);
            if (old == -1 || old == a[i]) {
                atomicAdd(&table[slot].y, 1);
                break;
            }
        }
}

KERNEL(stays_with_a_leader)
{
    if (threadIdx.x == 0) {
        atomicAdd(c, 1);
        while (atomicAdd(c, 0) < n)
            continue;
        atomicAdd(c, 1);
    }
    __syncthreads();
    atomicAdd(c, a[THREAD]);
}

KERNEL(stays_polling_as_one)
{
    while (*(volatile int *)&c[THREAD / 32] == 0)
        continue;
    __threadfence();
    *(volatile int *)&c[THREAD / 32 + 1] = 1;
}

KERNEL(stays_summing_after_a_wait)
{
    while (!*(volatile int *)&a[THREAD])
        continue;
    *(volatile int *)&b[THREAD] = sum(whole, n);
}

KERNEL(stays_with_simple_locks)
{
    for (int i = THREAD; i < n; i += 64) {
        int bin = a[i];
        while (atomicCAS(&c[bin], 0, 1))
            continue;
        __threadfence();
        b[bin] += i;
        __threadfence();
        atomicExch(&c[bin], 0);
    }
}

KERNEL(parts_for_a_semaphore)
{
    while (atomicAdd(c, 1) >= n)
        atomicSub(c, 1);
    b[THREAD] = a[THREAD];
    __syncwarp(1u << LANE);
    atomicSub(c, 1);
}

KERNEL(parts_for_a_pool)
{
    int slot = 0;
    while (atomicCAS(&c[slot], 0, 1))
        slot = (slot + 1) % n;
    b[slot] += a[THREAD];
    c[slot] = 0;
}

KERNEL(parts_for_the_host)
{
    if (LANE == 0)
        while (!*(volatile int *)a)
            continue;
    else
        *(volatile int *)b = n;
}

KERNEL(parts_for_a_plain_flag)
{
    while (!c[THREAD + 1])
        __threadfence();
    c[THREAD] = 1;
}

KERNEL(parts_ahead_of_a_barrier)
{
    while (!((volatile int *)c)[THREAD + 1])
        ;
    ((volatile int *)c)[THREAD] = 1;
    __syncthreads();
    a[THREAD] = b[n];
}

KERNEL(parts_through_a_variable)
{
    bool is_done = false;
    for (int tries = 0; !is_done && tries < n; tries++)
        if (atomicOr(&c[THREAD + 1], 0))
            is_done = true;
    atomicOr(&c[THREAD], 1);
}

static __device__ int await(volatile int *flag)
{
    return *flag ? *flag : await(flag) ^ *flag;
}

KERNEL(parts_for_recursion)
{
    c[THREAD] = await(&c[THREAD + 1]);
}

KERNEL(parts_after_a_loop)
{
    int value = 0;
    for (int i = THREAD; i < n; i += 64)
        value += __shfl_xor_sync(whole, a[i], 1);
    b[THREAD] = __shfl_xor_sync(whole, value, 1);
}

KERNEL(parts_under_another_ballot)
{
    unsigned mask = (unsigned)__ballot_sync(whole, THREAD < n);
    if (a[THREAD])
        b[THREAD] = __shfl_xor_sync(mask, 1, 1);
    else
        c[THREAD] = __shfl_xor_sync(mask, 2, 1);
}

KERNEL(parts_by_a_local_array)
{
    int counts[4];
    for (int i = 0; i < 4; i++)
        counts[i] = a[THREAD + i];
    for (int i = 0; i < counts[n]; i++)
        b[THREAD] += sum(whole, i);
    c[THREAD] = sum(whole, THREAD);
}

KERNEL(parts_at_a_barrier)
{
    for (int i = 0; i < 2; i++)
        if (i == a[THREAD])
            __syncthreads();
}
