/* While one stream is held, everything that does not depend on it goes on. A case that fails hangs, until its alarm. */
// test-cpu-env: ROSEHIP_CPU_DEVICES=2
#include <hip/hip_cooperative_groups.h>
#include <hip/hip_runtime.h>

#include <csignal>
#include <thread>
#include <utility>
#include <vector>

#include "test.h"

__global__ void spin(volatile unsigned *flag)
{
    while (!*flag)
        continue;
}

template <int N> __global__ void store(unsigned *word, int count)
{
    for (int i = 0; i < count; i++)
        word[i] = N;
}

static hipStream_t new_stream(unsigned flags = hipStreamNonBlocking)
{
    hipStream_t stream = nullptr;
    CHECK_HIP(hipStreamCreateWithFlags(&stream, flags));
    return stream;
}

static unsigned *new_words(size_t count = 64)
{
    unsigned *words = nullptr;
    CHECK_HIP(hipHostMalloc(&words, count * sizeof *words));
    return (unsigned *)memset(words, 0, count * sizeof *words);
}

static void await_word(void *word)
{
    while (!__atomic_load_n((unsigned *)word, __ATOMIC_ACQUIRE))
        usleep(100);
}

enum Means { HOST_FUNCTION, VALUE, KERNEL };

/* Holds a stream until `flag` is set, which it does itself at the latest when it ends. */
struct Hold {
    hipStream_t stream;
    unsigned *flag = new_words();

    explicit Hold(Means means, unsigned flags = hipStreamNonBlocking) : stream(new_stream(flags))
    {
        alarm(100);
        if (means == HOST_FUNCTION)
            CHECK_HIP(hipLaunchHostFunc(stream, await_word, flag));
        else if (means == VALUE)
            CHECK_HIP(hipStreamWaitValue32(stream, flag, 1, hipStreamWaitValueGte, ~0u));
        else
            spin<<<1, 1, 0, stream>>>(flag);
    }

    void release() const { __atomic_store_n(flag, 1, __ATOMIC_RELEASE); }

    ~Hold()
    {
        release();
        CHECK_HIP(hipStreamSynchronize(stream));
        CHECK_HIP(hipStreamDestroy(stream));
        CHECK_HIP(hipGetLastError());
    }
};

#define WITH_EACH_HOLD(name)                                                                                           \
    template <Means means> static void name();                                                                         \
    TEST(name##_beside_a_host_function)                                                                                \
    {                                                                                                                  \
        name<HOST_FUNCTION>();                                                                                         \
    }                                                                                                                  \
    TEST(name##_beside_a_wait_for_a_value)                                                                             \
    {                                                                                                                  \
        name<VALUE>();                                                                                                 \
    }                                                                                                                  \
    TEST(name##_beside_a_kernel_that_spins)                                                                            \
    {                                                                                                                  \
        name<KERNEL>();                                                                                                \
    }                                                                                                                  \
    template <Means means> static void name()

template <int N> __global__ void divide_and_print(unsigned *word, float divisor)
{
    volatile unsigned locals[2000];
    for (unsigned i = 0; i < 2000; i++)
        locals[i] = i;
    *word = unsigned(locals[*word + 30] / divisor) + N;
    printf("%s", "");
}

WITH_EACH_HOLD(first_launches_run)
{
    unsigned *words = new_words();
    hipStream_t other = new_stream();
    Hold hold(means);
    store<10 + means><<<1, 1, 0, hold.stream>>>(words + 2, 1);
    divide_and_print<means><<<1, 1, 0, other>>>(words + 1, 3.0f);
    hipFuncAttributes attributes;
    int blocks;
    CHECK_HIP(hipFuncGetAttributes(&attributes, (const void *)store<20 + means>));
    CHECK_HIP(hipOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, store<20 + means>, 64, 0));
    CHECK_HIP(hipStreamSynchronize(other));
    CHECK(words[1] == 10 + means && !words[2]);
    store<20 + means><<<1, 1, 0, other>>>(hold.flag, 1);
    CHECK_HIP(hipStreamSynchronize(hold.stream));
    CHECK_EQ(words[2], 10 + means);
    store<20 + means><<<1, 1, 0, other>>>(words, 1);
    CHECK_HIP(hipStreamSynchronize(other));
    CHECK_EQ(words[0], 20 + means);
}

WITH_EACH_HOLD(later_variants_run)
{
    unsigned *words = new_words();
    hipStream_t other = new_stream();
    store<30 + means><<<128, 256, 0, other>>>(words, 2);
    CHECK_HIP(hipStreamSynchronize(other));
    Hold hold(means);
    for (int i = 0; i < 300; i++, usleep(1000))
        store<30 + means><<<128, 256, 0, other>>>(words, 2);
    store<30 + means><<<1, dim3(3, 3), 0, other>>>(words + 5, 3);
    CHECK_HIP(hipStreamSynchronize(other));
    CHECK_EQ(words[7], 30 + means);
}

WITH_EACH_HOLD(pools_and_graphs_free)
{
    unsigned *words = new_words();
    void *block;
    hipStream_t other = new_stream();
    hipMemPool_t pool;
    hipGraph_t graph;
    hipGraphExec_t exec;
    Hold hold(means);
    CHECK_HIP(hipMallocAsync(&block, 300 << 20, other));
    CHECK_HIP(hipFreeAsync(block, other));
    CHECK_HIP(hipStreamSynchronize(other));
    CHECK_HIP(hipStreamQuery(other));
    CHECK_HIP(hipDeviceGetDefaultMemPool(&pool, 0));
    CHECK_HIP(hipMemPoolTrimTo(pool, 0));
    CHECK_HIP(hipStreamBeginCapture(other, hipStreamCaptureModeThreadLocal));
    CHECK_HIP(hipMallocAsync(&block, 4096, other));
    store<40 + means><<<1, 1, 0, other>>>((unsigned *)block, 1);
    CHECK_HIP(hipMemcpyAsync(words, block, sizeof *words, hipMemcpyDefault, other));
    CHECK_HIP(hipFreeAsync(block, other));
    CHECK_HIP(hipStreamEndCapture(other, &graph));
    CHECK_HIP(hipGraphInstantiate(&exec, graph, nullptr, nullptr, 0));
    CHECK_HIP(hipGraphLaunch(exec, other));
    CHECK_HIP(hipStreamSynchronize(other));
    CHECK_EQ(std::exchange(*words, 0), 40 + means);
    SKIP_UNDER_CHECKER("the checker waits before it frees a graph's memory");
    CHECK_HIP(hipGraphLaunch(exec, hold.stream));
    CHECK_HIP(hipDeviceGraphMemTrim(0));
    CHECK_HIP(hipGraphExecDestroy(exec));
    CHECK_HIP(hipGraphDestroy(graph));
    hold.release();
    CHECK_HIP(hipStreamSynchronize(hold.stream));
    CHECK_EQ(*words, 40 + means);
}

WITH_EACH_HOLD(a_copy_that_waits_keeps_nobody_else)
{
    enum { COUNT = 2 << 20 };
    unsigned *device, *words = new_words();
    std::vector<unsigned> host(COUNT);
    hipStream_t other = new_stream();
    CHECK_HIP(hipMalloc(&device, COUNT * sizeof *device));
    CHECK_HIP(hipMemsetD32(device, 3, COUNT));
    Hold hold(means, hipStreamDefault);
    std::thread reader(
        [&] { CHECK_HIP(hipMemcpyAsync(host.data(), device, COUNT * sizeof *device, hipMemcpyDefault, hold.stream)); });
    usleep(50000);
    store<50><<<1, 1>>>(words, 1);
    store<51><<<1, 1, 0, hold.stream>>>(words + 1, 1);
    unsigned word = 0;
    CHECK_HIP(hipMemcpyAsync(&word, device, sizeof word, hipMemcpyDefault, other));
    CHECK_EQ(word, 3);
    hold.release();
    reader.join();
    CHECK_HIP(hipFree(device));
    CHECK(host[COUNT - 1] == 3 && words[0] == 50 && words[1] == 51);
}

WITH_EACH_HOLD(host_functions_and_shared_events_run)
{
    unsigned *words = new_words();
    hipStream_t follower = new_stream(), other = new_stream();
    hipEvent_t event;
    CHECK_HIP(hipEventCreateWithFlags(&event, hipEventInterprocess | hipEventDisableTiming));
    Hold hold(means);
    CHECK_HIP(hipEventRecord(event, hold.stream));
    CHECK_HIP(hipStreamWaitEvent(follower, event, 0));
    CHECK_HIP(hipStreamWriteValue32(follower, words, 1, 0));
    usleep(20000);
    CHECK_EQ(__atomic_load_n(words, __ATOMIC_RELAXED), 0);
    CHECK_HIP(hipLaunchHostFunc(other, [](void *self) { ((Hold *)self)->release(); }, &hold));
    CHECK_HIP(hipStreamSynchronize(follower));
    CHECK_HIP(hipStreamSynchronize(other));
    CHECK_EQ(*words, 1);
    CHECK_HIP(hipEventDestroy(event));
}

WITH_EACH_HOLD(memory_is_freed_on_another_device)
{
    int count;
    CHECK_HIP(hipGetDeviceCount(&count));
    if (count < 2)
        SKIP("it needs two devices");
    SKIP_UNDER_CHECKER("it frees what queued work uses");
    unsigned *source, *words = new_words();
    void *again;
    CHECK_HIP(hipMalloc(&source, 4 << 20));
    CHECK_HIP(hipMemsetD32(source, 7, 1));
    CHECK_HIP(hipDeviceSynchronize());
    CHECK_HIP(hipSetDevice(1));
    Hold hold(means);
    CHECK_HIP(hipMemcpyAsync(words, source, sizeof *source, hipMemcpyDefault, hold.stream));
    CHECK_HIP(hipSetDevice(0));
    CHECK_HIP(hipFree(source));
    CHECK_HIP(hipMalloc(&again, 4 << 20));
    CHECK_HIP(hipMemset(again, 0, 4 << 20));
    CHECK_HIP(hipFree(again));
    hold.release();
    CHECK_HIP(hipStreamSynchronize(hold.stream));
    CHECK_EQ(*words, 7);
}

__global__ void count_until(volatile unsigned *flags, volatile unsigned *counters, size_t count)
{
    unsigned rounds = 0;
    for (; !flags[0]; flags[1] = ++rounds)
        for (size_t i = 0; i < count; i += 1024)
            counters[i] = counters[i] + 1;
}

TEST(memory_is_shared_while_a_kernel_writes_it)
{
    SKIP_UNDER_CHECKER("the checker waits before it shares memory");
    enum { COUNT = 5 << 20 };
    unsigned *counters, *flags = new_words();
    hipStream_t stream = new_stream();
    hipIpcMemHandle_t handle;
    alarm(100);
    CHECK_HIP(hipMalloc(&counters, COUNT * sizeof *counters));
    CHECK_HIP(hipMemsetAsync(counters, 0, COUNT * sizeof *counters, stream));
    count_until<<<1, 1, 0, stream>>>(flags, counters, COUNT);
    await_word(flags + 1);
    struct sigaction usual, own = {};
    own.sa_handler = [](int) { abort(); };
    sigaction(SIGSEGV, &own, &usual);
    CHECK_HIP(hipIpcGetMemHandle(&handle, counters));
    sigaction(SIGSEGV, &usual, nullptr);
    __atomic_store_n(flags, 1, __ATOMIC_RELEASE);
    std::vector<unsigned> got(COUNT);
    CHECK_HIP(hipMemcpyAsync(got.data(), counters, COUNT * sizeof *counters, hipMemcpyDefault, stream));
    for (size_t i = 0; i < COUNT; i += 1024)
        CHECK_EQ(got[i], flags[1]);
    CHECK_HIP(hipFree(counters));
}

template <int N> __global__ void relay(volatile unsigned *from, volatile unsigned *to)
{
    while (!*from)
        continue;
    *to = *from + N;
}

TEST(kernels_that_wait_for_later_first_launches_end)
{
    unsigned *words = new_words();
    hipStream_t streams[] = {new_stream(), new_stream(), new_stream()};
    alarm(100);
    relay<1><<<1, 1, 0, streams[0]>>>(words + 1, words);
    relay<2><<<1, 1, 0, streams[1]>>>(words + 2, words + 1);
    store<60><<<1, 1, 0, streams[2]>>>(words + 2, 1);
    CHECK_HIP(hipDeviceSynchronize());
    CHECK_EQ(words[0], 63);
}

TEST(hundreds_of_waits_do_not_starve_their_writer)
{
    enum { STREAMS = 300 };
    unsigned *pinned = new_words(2 * STREAMS), *device, *managed;
    std::vector<hipStream_t> streams(STREAMS);
    alarm(100);
    CHECK_HIP(hipMalloc(&device, sizeof *device));
    CHECK_HIP(hipMallocManaged(&managed, sizeof *managed));
    CHECK_HIP(hipMemset(managed, 0, sizeof *managed));
    CHECK_HIP(hipMemset(device, 0, sizeof *device));
    CHECK_HIP(hipDeviceSynchronize());
    unsigned *const flags[] = {pinned, device, managed};
    for (int i = 0; i < STREAMS; i++) {
        CHECK_HIP(hipStreamWaitValue32(streams[i] = new_stream(), flags[i % 3], 70, hipStreamWaitValueEq, ~0u));
        store<71><<<1, 1, 0, streams[i]>>>(pinned + STREAMS + i, 1);
    }
    hipStream_t writer = new_stream();
    store<70><<<1, 1, 0, writer>>>(pinned, 1);
    CHECK_HIP(hipStreamWriteValue32(writer, device, 70, 0));
    CHECK_HIP(hipStreamWriteValue32(writer, managed, 70, 0));
    CHECK_HIP(hipDeviceSynchronize());
    for (int i = 0; i < STREAMS; i++) {
        CHECK_EQ(pinned[STREAMS + i], 71);
        CHECK_HIP(hipStreamDestroy(streams[i]));
    }
}

__global__ void meet_and_set(volatile unsigned *flag)
{
    cooperative_groups::this_grid().sync();
    *flag = 1;
}

TEST(a_wait_for_a_value_leaves_room_for_a_full_grid)
{
    int blocks, processors;
    CHECK_HIP(hipOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, meet_and_set, 256, 0));
    CHECK_HIP(hipDeviceGetAttribute(&processors, hipDeviceAttributeMultiprocessorCount, 0));
    SKIP_UNDER_CHECKER("every thread sets the flag");
    Hold hold(VALUE);
    void *arguments[] = {&hold.flag};
    CHECK_HIP(hipLaunchCooperativeKernel(meet_and_set, blocks * processors, 256, arguments, 0, new_stream()));
    CHECK_HIP(hipDeviceSynchronize());
    CHECK_EQ(*hold.flag, 1);
}

TEST(one_branch_of_a_graph_may_wait_for_another)
{
    unsigned *words = new_words();
    hipStream_t origin = new_stream(), side = new_stream();
    hipEvent_t event;
    alarm(100);
    CHECK_HIP(hipEventCreate(&event));
    for (int order = 0; order < 2; order++) {
        hipGraph_t graph;
        hipGraphExec_t exec;
        CHECK_HIP(hipStreamBeginCapture(origin, hipStreamCaptureModeGlobal));
        CHECK_HIP(hipEventRecord(event, origin));
        CHECK_HIP(hipStreamWaitEvent(side, event, 0));
        for (int turn = 0; turn < 2; turn++) {
            if (turn == order)
                store<80><<<1, 1, 0, side>>>(words + order, 1);
            else
                CHECK_HIP(hipStreamWaitValue32(origin, words + order, 80, hipStreamWaitValueEq, ~0u));
        }
        CHECK_HIP(hipEventRecord(event, side));
        CHECK_HIP(hipStreamWaitEvent(origin, event, 0));
        CHECK_HIP(hipStreamEndCapture(origin, &graph));
        CHECK_HIP(hipGraphInstantiate(&exec, graph, nullptr, nullptr, 0));
        CHECK_HIP(hipGraphLaunch(exec, origin));
        CHECK_HIP(hipStreamSynchronize(origin));
        CHECK_EQ(words[order], 80);
        CHECK_HIP(hipGraphExecDestroy(exec));
        CHECK_HIP(hipGraphDestroy(graph));
    }
    CHECK_HIP(hipEventDestroy(event));
}

__global__ void append_digit(unsigned *number, unsigned digit)
{
    *number = *number * 10 + digit;
}

TEST(held_work_keeps_what_it_was_given)
{
    unsigned *words = new_words(), *device, digit = 1;
    void *arguments[] = {&words, &digit};
    hipKernelNodeParams parameters = {1, nullptr, (void *)append_digit, 1, arguments, 0};
    hipGraph_t graph;
    hipGraphNode_t node;
    hipGraphExec_t exec;
    hipEvent_t event;
    hipStream_t follower = new_stream(), other = new_stream();
    CHECK_HIP(hipMalloc(&device, sizeof *device));
    CHECK_HIP(hipGraphCreate(&graph, 0));
    CHECK_HIP(hipGraphAddKernelNode(&node, graph, nullptr, 0, &parameters));
    CHECK_HIP(hipGraphInstantiate(&exec, graph, nullptr, nullptr, 0));
    CHECK_HIP(hipEventCreate(&event));
    Hold hold(HOST_FUNCTION);
    CHECK_HIP(hipMemcpyAsync(device, &digit, sizeof digit, hipMemcpyDefault, hold.stream));
    CHECK_HIP(hipGraphLaunch(exec, hold.stream));
    digit = 2;
    CHECK_HIP(hipGraphExecKernelNodeSetParams(exec, node, &parameters));
    CHECK_HIP(hipGraphLaunch(exec, other));
    CHECK_HIP(hipGraphExecDestroy(exec));
    CHECK_HIP(hipEventRecord(event, other));
    CHECK_HIP(hipStreamWaitEvent(follower, event, 0));
    CHECK_HIP(hipEventRecord(event, new_stream()));
    CHECK_HIP(hipEventSynchronize(event));
    CHECK_HIP(hipEventDestroy(event));
    append_digit<<<1, 1, 0, follower>>>(words, 3);
    usleep(20000);
    CHECK_EQ(__atomic_load_n(words, __ATOMIC_RELAXED), 0);
    hold.release();
    CHECK_HIP(hipDeviceSynchronize());
    CHECK_EQ(*words, 123);
    CHECK_HIP(hipMemcpy(&digit, device, sizeof digit, hipMemcpyDefault));
    CHECK_EQ(digit, 1);
    CHECK_HIP(hipGraphDestroy(graph));
}
