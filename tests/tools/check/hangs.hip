// Launches that never end, and their twins that do. Some twins come as close to a deadlock as they can.
#include <hip/hip_cooperative_groups.h>

#include <condition_variable>
#include <csignal>
#include <mutex>
#include <sys/mman.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

#include "cases.h"

// Longer than the checker needs to prove a deadlock.
enum { WHILE_MICROSECONDS = 100000 };

static void finish(bool fixed)
{
    MUST(hipDeviceSynchronize() == (fixed ? hipSuccess : hipErrorLaunchTimeOut));
}

static __device__ void unlock(int *lock)
{
    __threadfence();
    atomicExch(lock, 0);
}

__global__ void spin_and_count(int *lock, int *count)
{
    while (atomicCAS(lock, 0, 1) != 0) // lane_lock: deadlock
        ;
    __threadfence();
    ++*count;
    unlock(lock);
}

// The same flow of control, but with the release inside the loop's statement.
__global__ void count_in_loop(int *lock, int *count)
{
    while (true) {
        if (atomicCAS(lock, 0, 1) != 0)
            continue;
        __threadfence();
        ++*count;
        unlock(lock);
        break;
    }
}

CASE(lane_lock)
{
    array<int> words(2, ZEROS);
    spin_and_count<<<3, 1>>>(words, words + 1);
    (fixed ? count_in_loop : spin_and_count)<<<3, 96>>>(words, words + 1);
    finish(fixed);
    MUST(!fixed || words.at(1) == 3 + 3 * 96);
}

__global__ void back_off(int *spins, int every)
{
    __shared__ int lock;
    if (threadIdx.x == 0)
        lock = 0;
    __syncthreads();
    if (threadIdx.x % every)
        return;
    for (unsigned pause = 1, tries = 0; atomicExch(&lock, 1); pause = 2 * pause % 7) { // patient_lock: deadlock
        for (long long start = clock64(); clock64() - start < 20 * pause;)
            __builtin_amdgcn_s_sleep(1);
        for (volatile unsigned i = 0; i < pause; i = i + 1)
            ;
        if (++tries % 4 == 0)
            atomicAdd(spins, 1);
    }
    __syncwarp(__activemask());
    unlock(&lock);
}

// No other thread could write shared memory, so a host that stays busy changes nothing.
CASE(patient_lock)
{
    array<int> spins(1, ZEROS);
    back_off<<<2, 64>>>(spins, fixed ? 64 : 1);
    while (hipStreamQuery(nullptr) == hipErrorNotReady)
        usleep(1000);
    finish(fixed);
}

__global__ void keep(int *lock, bool releases)
{
    while (atomicOr(lock, 1) & 1) // kept_lock: deadlock
        __builtin_amdgcn_s_sleep(1);
    if (releases)
        atomicAnd(lock, 0);
}

CASE(kept_lock)
{
    array<int> lock(1, ZEROS);
    keep<<<4, 1>>>(lock, fixed);
    finish(fixed);
}

__global__ void take_both(int *locks, int *arrived, bool in_order)
{
    int *first = locks + (in_order ? 0 : blockIdx.x), *second = locks + (in_order ? 1 : 1 - blockIdx.x);
    while (atomicCAS(first, 0, 1))
        ;
    atomicAdd(arrived, 1);
    while (!in_order && atomicAdd(arrived, 0) < 2)
        ;
    while (atomicCAS(second, 0, 1)) // opposite_orders: deadlock
        ;
    unlock(second);
    unlock(first);
}

CASE(opposite_orders)
{
    array<int> words(3, ZEROS);
    take_both<<<2, 1>>>(words, words + 2, fixed);
    finish(fixed);
}

__global__ void wait_for(volatile int *flag, int *then)
{
    // clang-format off
    while (!*flag) // no_setter: deadlock, setter_behind: deadlock, crossed_kernels: deadlock, host_waits: deadlock, idle_threads: deadlock
        ;
    // clang-format on
    if (then)
        atomicExch(then, 1);
}

__global__ void set(int *flag)
{
    atomicExch(flag, 1);
}

CASE(no_setter)
{
    array<int> flag(1, fixed ? COUNTING : ZEROS);
    wait_for<<<5, 96>>>(flag, nullptr);
    finish(fixed);
}

__global__ void signal_late(bool early)
{
    __shared__ volatile int flag;
    if (threadIdx.x == 0)
        flag = 0;
    __syncthreads();
    if (threadIdx.x == 64 && early)
        flag = 1;
    while (threadIdx.x < 64 && !flag) // barrier_first: deadlock
        ;
    __syncthreads(); // barrier_first: deadlock
    if (threadIdx.x == 64)
        flag = 1;
}

CASE(barrier_first)
{
    signal_late<<<2, 128>>>(fixed);
    finish(fixed);
}

__global__ void relay(int *flag)
{
    __shared__ int seen;
    do {
        __syncthreads();
        if (threadIdx.x == 0)
            seen = atomicAdd(flag, 0); // barriers_in_loop: deadlock
        __syncthreads();
    } while (!__syncthreads_or(__any(seen)));
}

CASE(barriers_in_loop)
{
    array<int> flag(1, fixed ? COUNTING : ZEROS);
    relay<<<2, 128>>>(flag);
    finish(fixed);
}

__global__ void meet(unsigned blocks)
{
    if (blockIdx.x < blocks)
        cooperative_groups::this_grid().sync(); // grid_barrier: deadlock
}

CASE(grid_barrier)
{
    unsigned blocks = fixed ? 4 : 3;
    void *arguments[] = {&blocks};
    HIP(hipLaunchCooperativeKernel(meet, 4, 64, arguments, 0, nullptr));
    finish(fixed);
}

__global__ void meet_by_hand(unsigned *arrived)
{
    if (threadIdx.x == 0) {
        atomicAdd(arrived, 1);
        while (atomicAdd(arrived, 0) < gridDim.x) // too_many_blocks: deadlock
            ;
    }
    __syncthreads();
}

__global__ void look_back(unsigned *sums)
{
    unsigned before = 0;
    while (blockIdx.x && !(before = atomicAdd(&sums[blockIdx.x - 1], 0)))
        ;
    atomicExch(&sums[blockIdx.x], before + 1);
}

// With so much shared memory, an H100 holds 396 blocks.
CASE(too_many_blocks)
{
    array<unsigned> arrived(1, ZEROS), sums(1000, ZEROS);
    look_back<<<1000, 1, 64 << 10>>>(sums);
    MUST(sums.at(999) == 1000);
    meet_by_hand<<<fixed ? 396 : 397, 2, 64 << 10>>>(arrived);
    finish(fixed);
}

__global__ void search(const int *sorted, int count, int wanted, int step, int *found)
{
    int low = 0, high = count;
    while (low < high) { // stuck_search: deadlock
        int middle = (low + high) / 2;
        if (sorted[middle] < wanted)
            low = middle + step;
        else
            high = middle;
    }
    found[threadIdx.x] = low;
}

CASE(stuck_search)
{
    array<int> sorted(100), found(32);
    search<<<1, 32>>>(sorted, 100, 42, fixed, found);
    finish(fixed);
    MUST(!fixed || found.at(7) == 41);
}

__global__ void stride(int *data, int count, int step)
{
    for (int i = global_id(); i < count; i += step) // no_step: deadlock
        data[i]++;
}

CASE(no_step)
{
    array<int> data(256);
    stride<<<1, 64>>>(data, 256, fixed ? 64 : 0);
    finish(fixed);
}

__global__ void climb(float *values, float end)
{
    float x = values[threadIdx.x];
    while (x < end) // absorbed: deadlock
        x += 1;
    values[threadIdx.x] = x;
}

CASE(absorbed)
{
    array<float> values(32, ZEROS);
    HIP(hipMemsetD32(values, 0x4b7fff00, 32)); // 256 below 2^24
    climb<<<1, 32>>>(values, fixed ? 0x1p24f : 0x1p25f);
    finish(fixed);
}

CASE(setter_behind)
{
    array<int> flag(1, ZEROS);
    stream first, second;
    wait_for<<<1, 1, 0, first>>>(flag, nullptr);
    set<<<1, 1, 0, fixed ? second : first>>>(flag); // setter_behind: deadlock
    finish(fixed);
}

CASE(crossed_kernels)
{
    array<int> flags(2, ZEROS);
    stream first, second;
    HIP(hipMemsetD32(flags, fixed, 1));
    wait_for<<<1, 1, 0, first>>>(flags + 1, flags);
    wait_for<<<1, 1, 0, second>>>(flags, flags + 1);
    finish(fixed);
}

CASE(value_and_event)
{
    array<int> flag(1, ZEROS);
    stream first, second;
    hipEvent_t event;
    HIP(hipEventCreate(&event));
    HIP(hipStreamWaitValue32(first, flag, 1, hipStreamWaitValueEq)); // value_and_event: deadlock
    HIP(hipEventRecord(event, first));
    if (!fixed)
        HIP(hipStreamWaitEvent(second, event));
    HIP(hipStreamWriteValue32(second, flag, 1, 0)); // value_and_event: deadlock
    finish(fixed);
    (void)hipEventDestroy(event);
}

static volatile int *host_flag()
{
    int *flag;
    HIP(hipHostMalloc(&flag, sizeof *flag));
    *flag = 0;
    return flag;
}

CASE(host_waits)
{
    volatile int *flag = host_flag();
    wait_for<<<1, 1>>>(flag, nullptr);
    if (fixed) {
        usleep(WHILE_MICROSECONDS);
        *flag = 1;
    }
    MUST(hipStreamSynchronize(nullptr) == (fixed ? hipSuccess : hipErrorLaunchTimeOut)); // host_waits: deadlock
    (void)hipHostFree((void *)flag);
}

// A thread that sleeps will wake by itself, and one that waits for another thread will not.
CASE(idle_threads)
{
    array<int> flag(1, ZEROS);
    stream other(hipStreamNonBlocking);
    std::mutex lock;
    std::condition_variable changed;
    bool is_over = false;
    std::thread helper([&] {
        std::unique_lock<std::mutex> held(lock);
        if (!fixed)
            return changed.wait(held, [&] { return is_over; });
        changed.wait_for(held, std::chrono::microseconds(WHILE_MICROSECONDS));
        set<<<1, 1, 0, other>>>(flag);
    });
    std::thread([&] {
        wait_for<<<1, 1>>>(flag, nullptr);
        finish(fixed);
    }).join();
    lock.lock();
    is_over = true;
    lock.unlock();
    changed.notify_one();
    helper.join();
}

// The rest have no fault.

__global__ void give_up(volatile int *flag, int *tries, long long ticks, int most)
{
    for (long long start = wall_clock64(); !*flag && wall_clock64() - start < ticks;)
        ;
    for (int i = 0; i < most && !*flag; i++)
        ;
    while (!*flag && __hip_atomic_load(tries, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT) < most)
        atomicAdd(tries, 1);
}

// The first block works for long, while the others wait for it.
__global__ void work_first(int *flag, int trips)
{
    for (int spins = 0; !atomicAdd(flag, 0);)
        if (global_id() == 0 && ++spins == trips)
            atomicExch(flag, 1);
}

static volatile int *alarm_flag;

static void no_faults(bool)
{
    array<int> words(2, ZEROS);
    give_up<<<1, 1>>>(words, words + 1, WHILE_MICROSECONDS * 1000ll, 500000);
    work_first<<<2, 1>>>(words, 300000);
    finish(true);

    alarm_flag = host_flag();
    signal(SIGALRM, [](int) { *alarm_flag = 1; });
    wait_for<<<1, 1>>>(alarm_flag, nullptr);
    ualarm(WHILE_MICROSECONDS, 0);
    finish(true);
    signal(SIGALRM, SIG_DFL);
    HIP(hipHostFree((void *)alarm_flag));

    // A thread that a host function has started outlives it.
    volatile int *flag = host_flag();
    HIP(hipLaunchHostFunc(
        nullptr,
        [](void *late) {
            std::thread([late] {
                usleep(WHILE_MICROSECONDS);
                *(volatile int *)late = 1;
            }).detach();
        },
        (void *)flag));
    wait_for<<<1, 1>>>(flag, nullptr);
    finish(true);
    HIP(hipHostFree((void *)flag));

    flag = (int *)mmap(nullptr, 4096, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    HIP(hipHostRegister((void *)flag, 4096, 0));
    if (!fork()) {
        usleep(WHILE_MICROSECONDS);
        *flag = 1;
        _exit(0);
    }
    wait_for<<<1, 1>>>(flag, nullptr);
    finish(true);
    MUST(wait(nullptr) > 0);
    HIP(hipHostUnregister((void *)flag));
}

static test_case only_a_twin("no_faults", no_faults);
