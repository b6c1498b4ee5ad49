// The host's races with commands, on managed and pinned memory.
#include "cases.h"

#include <atomic>
#include <csetjmp>
#include <csignal>
#include <fcntl.h>
#include <sys/mman.h>
#include <thread>
#include <unistd.h>

enum sort { MANAGED, PINNED, REGISTERED };

// Zeros that both the host and kernels can reach.
struct visible {
    int *data = nullptr;
    size_t size;
    sort made;
    visible(size_t count, sort made) : size(count * sizeof(int)), made(made)
    {
        if (made == REGISTERED) {
            data = (int *)aligned_alloc(getpagesize(), size);
            HIP(hipHostRegister(data, size, hipHostRegisterDefault));
        } else {
            HIP(made == MANAGED ? hipMallocManaged(&data, size) : hipHostMalloc(&data, size));
        }
        memset(data, 0, size);
    }
    visible(const visible &) = delete;
    ~visible()
    {
        (void)(made == REGISTERED ? hipHostUnregister(data) : hipFree(data));
        if (made == REGISTERED)
            free(data);
    }
    operator int *() const { return data; }
};

__global__ void count_up(int *out, int count)
{
    int i = global_id();
    if (i < count) // clang-format off
        out[i] = i; // no_wait: race, wrong_stream: race, early_event: race, registered: race, own_handler: race, in_graph: race, part_of_small: race
    // clang-format on
}

CASE(no_wait)
{
    visible out(3000, MANAGED);
    count_up<<<12, 256>>>(out, 3000);
    if (fixed)
        HIP(hipDeviceSynchronize());
    MUST(out[2999] == 2999); // no_wait: race
}

CASE(part_of_small)
{
    visible out(100, MANAGED);
    count_up<<<1, 32>>>(out, 7);
    MUST(out[fixed ? 7 : 6] != 7); // part_of_small: race
    if (fixed)
        out[8] = 1;
}

CASE(wrong_stream)
{
    stream first, second;
    visible out(10, PINNED), other(10, PINNED);
    count_up<<<1, 32, 0, first>>>(out, 10);
    count_up<<<1, 32, 0, second>>>(other, 10);
    HIP(hipStreamSynchronize(fixed ? first : second));
    MUST(out[3] == 3); // wrong_stream: race
}

CASE(early_event)
{
    stream work;
    visible out(64, MANAGED);
    hipEvent_t events[2];
    for (hipEvent_t &event : events)
        HIP(hipEventCreate(&event));
    HIP(hipEventRecord(events[0], work));
    count_up<<<1, 64, 0, work>>>(out, 64);
    HIP(hipEventRecord(events[1], work));
    while (hipEventQuery(events[fixed]) != hipSuccess)
        continue;
    MUST(out[3] == 3); // early_event: race
    for (hipEvent_t event : events)
        HIP(hipEventDestroy(event));
}

CASE(registered)
{
    int count = getpagesize();
    visible out(count, REGISTERED);
    count_up<<<count / 256, 256>>>(out, count);
    while (fixed && hipStreamQuery(nullptr) != hipSuccess)
        continue;
    MUST(out[300] == 300); // registered: race
}

CASE(in_graph)
{
    stream work;
    visible out(64, MANAGED);
    hipGraph_t graph;
    hipGraphExec_t exec;
    HIP(hipStreamBeginCapture(work, hipStreamCaptureModeGlobal));
    count_up<<<1, 64, 0, work>>>(out, 64);
    HIP(hipStreamEndCapture(work, &graph));
    HIP(hipGraphInstantiate(&exec, graph, nullptr, nullptr, 0));
    HIP(hipGraphLaunch(exec, work));
    if (fixed)
        HIP(hipStreamSynchronize(work));
    MUST(out[5] == 5); // in_graph: race
    HIP(hipGraphExecDestroy(exec));
    HIP(hipGraphDestroy(graph));
}

static sigjmp_buf escape;

// The program's handler gets its own faults, and none of the checker's.
CASE(own_handler)
{
    visible out(64, MANAGED);
    count_up<<<1, 64>>>(out, 64);
    HIP(hipDeviceSynchronize());
    struct sigaction own = {}, before;
    own.sa_handler = [](int) { siglongjmp(escape, 1); };
    sigaction(SIGSEGV, &own, &before);
    void *closed = mmap(nullptr, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    static volatile int reached;
    if (!sigsetjmp(escape, 1)) {
        count_up<<<1, 64>>>(out, 64);
        if (fixed)
            HIP(hipDeviceSynchronize());
        reached = out[1]; // own_handler: race
        *(volatile int *)closed = 1;
        reached = 2;
    }
    MUST(reached == 1);
    sigaction(SIGSEGV, &before, nullptr);
}

__managed__ int total;

__global__ void add_up(const int *in)
{
    atomicAdd(&total, in[global_id()]); // early_sum: race
}

CASE(early_sum)
{
    array<int> in(64);
    add_up<<<1, 64>>>(in);
    if (fixed)
        HIP(hipDeviceSynchronize());
    MUST(total == 64 * 65 / 2); // early_sum: race
}

CASE(early_download)
{
    stream work;
    array<int> data(5000);
    visible out(5000, PINNED);
    HIP(hipMemcpyAsync(out, data, out.size, hipMemcpyDeviceToHost, work)); // early_download: race
    if (fixed)
        HIP(hipStreamSynchronize(work));
    MUST(out[2000] == 2001); // early_download: race
}

CASE(early_refill)
{
    stream work;
    array<int> data(256);
    visible staged(256, PINNED);
    for (int round = 0; round < 3; round++) {
        staged[7] = staged[8] + round;                                               // early_refill: race
        HIP(hipMemcpyAsync(data, staged, staged.size, hipMemcpyHostToDevice, work)); // early_refill: race
        if (fixed)
            HIP(hipStreamSynchronize(work));
    }
}

__global__ void gather(const int *in, int *out)
{
    out[global_id()] = in[global_id() ^ 5]; // changed_input: race, part_of_page: race
}

CASE(changed_input)
{
    visible in(256, MANAGED);
    array<int> out(256);
    gather<<<1, 256>>>(in, out);
    MUST(in[9] == 0);
    if (fixed)
        MUST(out.at(0) == 0);
    in[9] = 1; // changed_input: race
}

CASE(part_of_page)
{
    visible in(256, PINNED);
    array<int> out(64);
    gather<<<1, 64>>>(in + 64, out);
    in[fixed ? 128 : 127] = 1;
    HIP(hipDeviceSynchronize()); // part_of_page: race
}

// The rest have no fault, and are run only among the twins.
#define IDIOM CASE

__global__ void twice(int *data, int count)
{
    if (global_id() < count)
        data[global_id()] = 2 * data[global_id()] + 1;
}

// System calls use one half while commands have the other. The halves share a page, or are smaller than one.
IDIOM(double_buffer)
{
    int zeros = open("/dev/zero", O_RDONLY), ends[2];
    MUST(zeros >= 0 && !pipe(ends));
    for (int count : {100, 3000}) {
        stream streams[2];
        visible staged(2 * count, PINNED);
        array<int> data(2 * count);
        ssize_t size = count * sizeof(int);
        for (int round = 0; round < 6; round++) {
            int half = round % 2, *own = staged + half * count, *device = data + half * count;
            HIP(hipStreamSynchronize(streams[half]));
            MUST(write(ends[1], own + count - 1, sizeof(int)) == sizeof(int));
            MUST(own[0] == (round > 1) && read(zeros, own, size) == size);
            HIP(hipMemcpyAsync(device, own, size, hipMemcpyHostToDevice, streams[half]));
            twice<<<12, 256, 0, streams[half]>>>(device, count);
            HIP(hipMemcpyAsync(own, device, size, hipMemcpyDeviceToHost, streams[half]));
        }
    }
    for (int file : {zeros, ends[0], ends[1]})
        close(file);
}

__global__ void fill_even(int *data)
{
    data[2 * global_id()] = 1;
}

IDIOM(interleaved)
{
    visible data(2048, MANAGED);
    fill_even<<<4, 256>>>(data);
    for (int i = 1; i < 2048; i += 2)
        data[i] += i;
    twice<<<1, 1>>>(data, 1);
    HIP(hipDeviceSynchronize());
    MUST(data[0] == 3 && data[2047] == 2047);
}

__global__ void announce(int *flag, int how)
{
    if (how == 0)
        *(volatile int *)flag = 1;
    else
        atomicExch_system(flag, 1);
}

__global__ void announce_plainly(int *data, int *flag)
{
    data[0] = 1;
    __threadfence_system();
    *flag = 1;
}

__global__ void count_done(int *count)
{
    atomicAdd(count, 1);
}

IDIOM(flags)
{
    stream work;
    for (int how = 0; how < 5; how++) {
        visible data(64, MANAGED), flag(1, PINNED);
        twice<<<1, 64, 0, work>>>(data, 64);
        if (how < 2)
            announce<<<1, 1, 0, work>>>(flag, how);
        else if (how == 2)
            announce_plainly<<<1, 1, 0, work>>>(data, flag);
        else if (how == 3)
            count_done<<<1, 1, 0, work>>>(flag);
        else
            HIP(hipStreamWriteValue32(work, flag, 1, 0));
        while (!__atomic_load_n(flag.data, __ATOMIC_ACQUIRE))
            continue;
        MUST(data[63]++ == 1);
    }
}

__global__ void count_with_host(int *count)
{
    atomicAdd_system(count, 1);
}

IDIOM(shared_counter)
{
    visible count(1, MANAGED);
    count_with_host<<<1, 64>>>(count);
    __atomic_fetch_add(count.data, 1, __ATOMIC_RELAXED);
    HIP(hipDeviceSynchronize());
    MUST(count[0] == 65);
}

__global__ void await_input(const volatile int *flag, const int *in, int *out)
{
    while (!*flag)
        continue;
    __threadfence_system();
    *out = *in;
}

// The host gives the input after the work is queued.
IDIOM(late_input)
{
    stream work;
    visible flags(2, PINNED), in(1, MANAGED), out(1, MANAGED);
    await_input<<<1, 1, 0, work>>>(flags, in, out);
    HIP(hipStreamWaitValue32(work, flags + 1, 1, hipStreamWaitValueEq, ~0u));
    twice<<<1, 1, 0, work>>>(out, 1);
    in[0] = 4;
    __atomic_store_n(&flags[0], 1, __ATOMIC_RELEASE);
    __atomic_store_n(&flags[1], 1, __ATOMIC_RELEASE);
    HIP(hipStreamSynchronize(work));
    MUST(out[0] == 9);
}

IDIOM(host_functions)
{
    stream work;
    visible data(64, MANAGED);
    static std::atomic<int> calls;
    for (int round = 0; round < 4; round++) {
        twice<<<1, 64, 0, work>>>(data, 64);
        HIP(hipLaunchHostFunc(
            work,
            [](void *data) {
                --*(int *)data;
                calls++;
            },
            data));
    }
    while (calls < 4)
        continue;
    MUST(data[0] == 0 && data[1] == 15);
}

// Each has a stream, and a part of one allocation.
IDIOM(threads)
{
    enum { THREADS = 3, COUNT = 2500, ROUNDS = 20 };
    visible data(THREADS * COUNT, MANAGED);
    std::thread threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        threads[i] = std::thread([own = data + i * COUNT] {
            stream work(hipStreamNonBlocking);
            for (int round = 0; round < ROUNDS; round++) {
                twice<<<10, 256, 0, work>>>(own, COUNT);
                HIP(hipStreamSynchronize(work));
                for (int k = 0; k < COUNT; k++)
                    MUST(own[k]-- == 1);
            }
        });
    for (std::thread &thread : threads)
        thread.join();
}
