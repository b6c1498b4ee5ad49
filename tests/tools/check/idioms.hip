// Correct programs that look like faulty ones.
#include <hip/hip_cooperative_groups.h>
#include <sched.h>

#include "cases.h"

struct padded {
    char tag;
    double value;
    short small;
};

struct bits {
    unsigned low : 4, high : 4;
};

__global__ void write_fields(padded *records, bits *fields)
{
    records[threadIdx.x].tag = 1;
    records[threadIdx.x].value = 2;
    records[threadIdx.x].small = 3;
    fields[threadIdx.x].high = 5;
}

__global__ void copy_padded(const padded *in, padded *out, char *bytes, double *sums)
{
    __shared__ padded tile[32];
    tile[threadIdx.x] = in[threadIdx.x];
    __syncthreads();
    padded own = tile[31 - threadIdx.x];
    own.small++;
    out[threadIdx.x] = own;
    sums[threadIdx.x] = own.tag + own.value + own.small;
    for (unsigned k = 0; k < sizeof(padded); k++)
        bytes[threadIdx.x * sizeof(padded) + k] = ((const char *)&in[threadIdx.x])[k];
}

CASE(padding)
{
    array<padded> in(32, UNWRITTEN), out(32, UNWRITTEN);
    array<bits> fields(32, UNWRITTEN);
    array<char> bytes(32 * sizeof(padded), UNWRITTEN);
    array<double> sums(32, UNWRITTEN);
    write_fields<<<1, 32>>>(in, fields);
    copy_padded<<<1, 32>>>(in, out, bytes, sums);
    MUST(sums.at(5) == 7 && out.at(5).small == 4);
}

__global__ void agree(int *flag, bool *changed, int *out)
{
    __shared__ int common;
    common = 5;
    *flag = 1;
    *changed = true;
    out[global_id()] = common + *flag;
}

CASE(same_value)
{
    array<int> flag(1, ZEROS), out(1 << 16);
    array<bool> changed(1, ZEROS);
    agree<<<256, 256>>>(flag, changed, out);
    MUST(out.at(777) == 6);
}

__global__ void own_bytes(char *bytes, short *halves)
{
    bytes[global_id()] += 1;
    halves[global_id()] += 1;
}

CASE(neighbouring_bytes)
{
    array<char> bytes(999, ZEROS);
    array<short> halves(999, ZEROS);
    own_bytes<<<333, 3>>>(bytes, halves);
    MUST(bytes.at(998) == 1);
}

__global__ void reduce_in_lockstep(const int *in, int *out)
{
    __shared__ int sums[128];
    unsigned t = threadIdx.x;
    sums[t] = in[t];
    __syncthreads();
    if (t < 64)
        sums[t] += sums[t + 64];
    __syncthreads();
    volatile int *lanes = sums;
    for (unsigned step = 32; step && t < 32; step /= 2)
        lanes[t] = lanes[t] + lanes[t + step];
    if (t == 0)
        *out = sums[0];
}

CASE(volatile_warp)
{
    array<int> in(128), out(1);
    reduce_in_lockstep<<<1, 128>>>(in, out);
    MUST(out.at(0) == 128 * 129 / 2);
}

// Every thread takes the lock, in global memory or in shared.
template <bool within_block> __global__ void all_lock(int *global_lock, int *global_count)
{
    __shared__ int shared_lock, shared_count;
    int *lock = within_block ? &shared_lock : global_lock, *count = within_block ? &shared_count : global_count;
    shared_lock = shared_count = 0;
    __syncthreads();
    for (bool done = false; !done;) {
        if (atomicCAS(lock, 0, 1) == 0) {
            *count += 1;
            within_block ? __threadfence_block() : __threadfence();
            atomicExch(lock, 0);
            done = true;
        }
    }
    __syncthreads();
    if (threadIdx.x == 0)
        atomicAdd(global_count + 1, shared_count);
}

CASE(locks)
{
    array<int> lock(1, ZEROS), counts(2, ZEROS);
    all_lock<false><<<6, 96>>>(lock, counts);
    all_lock<true><<<6, 96>>>(lock, counts);
    MUST(counts.at(0) == 576 && counts.at(1) == 576);
}

// Each block waits for the one before it, whose threads have all written.
__global__ void look_back(int *values, volatile int *ready)
{
    if (blockIdx.x && threadIdx.x == 0)
        while (!ready[blockIdx.x - 1])
            continue;
    __syncthreads();
    values[global_id()] = blockIdx.x ? values[global_id() - 2 * threadIdx.x - 1] + 1 : 0;
    __threadfence();
    __syncthreads();
    if (threadIdx.x == 0)
        ready[blockIdx.x] = 1;
}

CASE(look_back)
{
    array<int> values(40 * 128, UNWRITTEN), ready(40, ZEROS);
    look_back<<<40, 128>>>(values, ready);
    MUST(values.at(39 * 128 + 70) == 39);
}

__global__ void hand_over(int *data, int *flag)
{
    if (global_id() == 0) {
        data[0] = 41;
        __atomic_store_n(flag, 1, __ATOMIC_RELEASE);
    } else if (blockIdx.x == 1 && threadIdx.x == 0) {
        while (!__atomic_load_n(flag, __ATOMIC_ACQUIRE))
            continue;
        data[0]++;
    }
}

CASE(release_and_acquire)
{
    array<int> data(1), flag(1, ZEROS);
    hand_over<<<2, 32>>>(data, flag);
    MUST(data.at(0) == 42);
}

__global__ void add_by_exchange(double *sum)
{
    auto *word = (unsigned long long *)sum;
    unsigned long long seen = *word, expected;
    do {
        expected = seen;
        seen = atomicCAS(word, expected, __double_as_longlong(__longlong_as_double((long long)expected) + 1));
    } while (seen != expected);
}

CASE(compare_and_swap)
{
    array<double> sum(1, ZEROS);
    add_by_exchange<<<4, 64>>>(sum);
    MUST(sum.at(0) == 256);
}

__global__ void rotate_grid(int *first, int *second)
{
    auto grid = cooperative_groups::this_grid();
    for (int round = 0; round < 3; round++) {
        second[(grid.thread_rank() + 100) % grid.size()] = first[grid.thread_rank()];
        grid.sync();
        first[grid.thread_rank()] = second[grid.thread_rank()];
        grid.sync();
    }
}

CASE(grid_barrier)
{
    array<int> first(512), second(512, UNWRITTEN);
    void *arguments[] = {&first.data, &second.data};
    HIP(hipLaunchCooperativeKernel((void *)rotate_grid, dim3(4), dim3(128), arguments, 0, nullptr));
    MUST(first.at(300) == 1);
}

__global__ void leave_early(int *data, unsigned count)
{
    __shared__ int tile[128];
    if (threadIdx.x >= count)
        return;
    tile[threadIdx.x] = __shfl_sync(~0ull, data[threadIdx.x], 0);
    __syncthreads();
    data[threadIdx.x] = tile[count - 1 - threadIdx.x];
}

CASE(threads_that_return)
{
    array<int> data(128);
    leave_early<<<1, 128>>>(data, 20);
    leave_early<<<1, 20>>>(data, 20);
    MUST(data.at(19) == 1);
}

// Every thread reads the total, but only the one that replaces it uses what it read.
__global__ void replace_total(int *out)
{
    __shared__ int total;
    total = 20;
    __syncthreads();
    int before = total;
    if (threadIdx.x == 0)
        total = before + 1;
    __syncthreads();
    out[threadIdx.x] = total;
}

CASE(read_and_ignored)
{
    array<int> out(128);
    replace_total<<<1, 128>>>(out);
    MUST(out.at(127) == 21);
}

__device__ __noinline__ int sum_down(const int *values, int count)
{
    int twice[2] = {values[count], values[count]};
    return count ? twice[count % 2] + sum_down(values, count - 1) : 0;
}

__global__ void pass_locals(int *out)
{
    int local[6];
    for (int k = 0; k < 6; k++)
        local[k] = out[k];
    __syncthreads();
    out[threadIdx.x] = sum_down(local, (int)threadIdx.x % 6);
}

CASE(pointers_to_locals)
{
    array<int> out(64);
    pass_locals<<<1, 64>>>(out);
    MUST(out.at(5) == 20);
}

__global__ void add_one(int *data)
{
    data[global_id()]++;
}

// Work queues up behind a host function, and memory is freed before the kernels that use it have run.
CASE(held_stream)
{
    static int gate;
    array<int> out(64);
    stream first, second;
    int *data;
    auto hold = [](void *) {
        while (!__atomic_load_n(&gate, __ATOMIC_ACQUIRE))
            sched_yield();
    };
    HIP(hipLaunchHostFunc(first, hold, nullptr));
    HIP(hipMallocAsync(&data, 256, first));
    HIP(hipMemsetAsync(data, 0, 256, first));
    add_one<<<1, 64, 0, first>>>(data);
    HIP(hipMemcpyAsync(out, data, 256, hipMemcpyDeviceToDevice, first));
    HIP(hipFreeAsync(data, first));
    add_one<<<1, 64>>>(out);
    add_one<<<1, 64, 0, second>>>(out);
    __atomic_store_n(&gate, 1, __ATOMIC_RELEASE);
    MUST(out.at(63) == 3);
}

__global__ void await_data(const volatile int *flag, const int *data, int *out)
{
    while (!*flag)
        continue;
    out[threadIdx.x] = data[threadIdx.x];
}

CASE(flag_set_by_another_stream)
{
    array<int> flag(1, ZEROS), data(64, ZEROS), out(64);
    stream waiter, setter;
    await_data<<<1, 64, 0, waiter>>>(flag, data, out);
    add_one<<<1, 64, 0, setter>>>(data);
    HIP(hipMemsetAsync(flag, 1, sizeof(int), setter));
    MUST(out.at(63) == 1);
}

// More launches of a kernel with a barrier than the ticks of one era allow.
__global__ void swap_ends(int *data)
{
    int other = data[63 - threadIdx.x];
    __syncthreads();
    data[threadIdx.x] = other;
}

CASE(many_launches)
{
    array<int> data(64);
    for (int round = 0; round < 33001; round++)
        swap_ends<<<1, 64>>>(data);
    MUST(data.at(0) == 64);
}

static array<int> *at_exit;

CASE(freed_at_exit)
{
    at_exit = new array<int>(16);
    atexit([] { delete at_exit; });
}

// A decoupled look-back. Blocks take tickets, and each lane of a warp waits for another of the tiles before.
__global__ void scan_tiles(unsigned *ticket, int *states, int *sums, int *totals)
{
    enum { NOTHING, SUM, TOTAL };
    __shared__ unsigned shared_tile;
    if (threadIdx.x == 0)
        shared_tile = atomicAdd(ticket, 1);
    __syncthreads();
    int tile = (int)shared_tile, lane = (int)threadIdx.x, before = 0;
    if (lane == 0) {
        sums[tile] = tile;
        __threadfence();
        atomicExch(&states[tile], SUM);
    }
    for (int other = tile - 1 - lane, ends = lane >= 32; !ends; other -= 32) {
        int state = TOTAL;
        while (other >= 0 && (state = atomicAdd(&states[other], 0)) == NOTHING)
            continue;
        __threadfence();
        unsigned long long done = __ballot(state == TOTAL);
        int value = other < 0 || (done && lane >= __ffsll(done)) ? 0 : (state == TOTAL ? totals : sums)[other];
        for (int bit = 16; bit; bit /= 2)
            value += __shfl_xor(value, bit, 32);
        before += value;
        ends = done != 0;
    }
    if (lane == 0) {
        totals[tile] = before + tile;
        __threadfence();
        atomicExch(&states[tile], TOTAL);
    }
}

CASE(decoupled_look_back)
{
    array<unsigned> ticket(1, ZEROS);
    array<int> states(200, ZEROS), sums(200, UNWRITTEN), totals(200, UNWRITTEN);
    scan_tiles<<<200, 64>>>(ticket, states, sums, totals);
    MUST(totals.at(199) == 199 * 100);
}

// The word goes from warp to warp through shared memory, and from block to block through global memory.
__global__ void pass_along(int *values, volatile int *ready)
{
    __shared__ volatile int has_heard;
    has_heard = 0;
    __syncthreads();
    if (threadIdx.x == 0) {
        while (blockIdx.x && !ready[blockIdx.x - 1])
            continue;
        values[blockIdx.x] = 1;
        __threadfence();
        has_heard = 1;
    } else if (threadIdx.x == 64) {
        while (!has_heard)
            continue;
        values[blockIdx.x] += blockIdx.x ? values[0] : 1;
        __threadfence();
        ready[blockIdx.x] = 1;
    }
}

CASE(chain_of_flags)
{
    array<int> values(30, UNWRITTEN), ready(30, ZEROS);
    pass_along<<<30, 128>>>(values, ready);
    MUST(values.at(29) == 3);
}

__global__ void speak_through_host(int *data, volatile int *flags)
{
    if (blockIdx.x == 0) {
        *data = 41;
        __threadfence_system();
        flags[0] = 1;
    } else {
        while (!flags[1])
            continue;
        ++*data;
    }
}

CASE(flag_passed_on_by_the_host)
{
    array<int> data(1);
    stream own;
    int *flags;
    HIP(hipHostMalloc(&flags, 2 * sizeof *flags));
    flags[0] = flags[1] = 0;
    speak_through_host<<<2, 1, 0, own>>>(data, flags);
    while (!__atomic_load_n(&flags[0], __ATOMIC_ACQUIRE))
        sched_yield();
    __atomic_store_n(&flags[1], 1, __ATOMIC_RELEASE);
    MUST(data.at(0) == 42);
    HIP(hipHostFree(flags));
}

__global__ void agree_on_structs(float4 *out, int *rows)
{
    __shared__ int row[16];
    row[threadIdx.x] = 3 * (int)threadIdx.x;
    out[threadIdx.y * 16 + threadIdx.x] = make_float4(1, 2, 3, (float)threadIdx.x);
    rows[threadIdx.x] = row[threadIdx.x];
}

CASE(same_structs)
{
    array<float4> out(256);
    array<int> rows(16);
    agree_on_structs<<<300, dim3(16, 16)>>>(out, rows);
    MUST(out.at(21).w == 5 && rows.at(5) == 15);
}
