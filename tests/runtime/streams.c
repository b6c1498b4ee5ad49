/* Streams, events, and the order between them. */
#include <pthread.h>
#include <sys/resource.h>
#include <time.h>

#include "gate.h"

static hipStream_t new_stream(unsigned flags)
{
    hipStream_t stream = NULL;
    CHECK_HIP(hipStreamCreateWithFlags(&stream, flags));
    return stream;
}

static uint32_t *pinned_words(size_t count)
{
    uint32_t *words = NULL;
    CHECK_HIP(hipHostMalloc((void **)&words, count * sizeof *words, 0));
    return memset(words, 0, count * sizeof *words);
}

/* Long enough for work that was wrongly let through to have been done. */
static bool stays_zero(const volatile uint32_t *word)
{
    usleep(20000);
    return !*word;
}

TEST(the_null_stream_waits_for_blocking_streams_only)
{
    hipStream_t blocking = new_stream(hipStreamDefault), apart = new_stream(hipStreamNonBlocking);
    uint32_t *words = pinned_words(1);
    struct gate far = close_gate(apart), near = close_gate(blocking);
    CHECK_ERROR(hipStreamQuery(NULL), hipErrorNotReady);
    CHECK_HIP(hipStreamWriteValue32(NULL, words, 1, 0));
    CHECK(stays_zero(words));
    open_gate(near);
    CHECK_HIP(hipStreamSynchronize(NULL));
    CHECK_EQ(*words, 1);
    CHECK_ERROR(hipStreamQuery(apart), hipErrorNotReady);
    CHECK_HIP(hipPeekAtLastError());
    open_gate(far);
    CHECK_HIP(hipStreamDestroy(blocking));
    CHECK_HIP(hipStreamDestroy(apart));
    CHECK_HIP(hipHostFree(words));
}

TEST(blocking_streams_wait_for_the_null_stream)
{
    hipStream_t blocking = new_stream(hipStreamDefault), apart = new_stream(hipStreamNonBlocking);
    uint32_t *words = pinned_words(3);
    struct gate gate = close_gate(NULL);
    CHECK_HIP(hipStreamWriteValue32(blocking, &words[0], 1, 0));
    CHECK_HIP(hipMemsetAsync_spt(&words[1], 1, 1, NULL));
    CHECK_HIP(hipStreamWriteValue32(apart, &words[2], 1, 0));
    CHECK_HIP(hipStreamSynchronize(apart));
    CHECK(words[2] && stays_zero(&words[0]) && !words[1]);
    open_gate(gate);
    CHECK_HIP(hipStreamSynchronize(blocking));
    CHECK_HIP(hipStreamSynchronize(hipStreamPerThread));
    CHECK(words[0] && words[1]);
    CHECK_HIP(hipStreamDestroy(blocking));
    CHECK_HIP(hipStreamDestroy(apart));
    CHECK_HIP(hipHostFree(words));
}

TEST(a_wait_is_for_the_record_before_it)
{
    hipStream_t first = new_stream(0), second = new_stream(0), idle = new_stream(0);
    uint32_t *words = pinned_words(1);
    hipEvent_t event;
    CHECK_HIP(hipEventCreate(&event));
    CHECK_HIP(hipEventQuery(event));
    struct gate gate = close_gate(first);
    CHECK_HIP(hipEventRecord(event, first));
    CHECK_ERROR(hipEventQuery(event), hipErrorNotReady);
    CHECK_HIP(hipStreamWaitEvent(second, event, 0));
    CHECK_HIP(hipStreamWriteValue32(second, words, 1, 0));
    CHECK_HIP(hipEventRecord(event, idle));
    CHECK_HIP(hipEventSynchronize(event));
    CHECK_HIP(hipEventDestroy(event));
    CHECK_HIP(hipStreamDestroy(first));
    CHECK_HIP(hipStreamDestroy(second));
    CHECK(stays_zero(words));
    open_gate(gate);
    CHECK_HIP(hipDeviceSynchronize()); /* a destroyed stream's work still counts */
    CHECK_EQ(*words, 1);
    CHECK_HIP(hipStreamDestroy(idle));
    CHECK_HIP(hipHostFree(words));
}

TEST(events_measure_the_time_between_them)
{
    hipEvent_t start, stop, untimed;
    float milliseconds = 0;
    CHECK_HIP(hipEventCreate(&start));
    CHECK_HIP(hipEventCreate(&stop));
    CHECK_HIP(hipEventCreateWithFlags(&untimed, hipEventDisableTiming));
    CHECK_ERROR(hipEventElapsedTime(&milliseconds, start, stop), hipErrorInvalidHandle);
    CHECK_HIP(hipEventRecord(start, NULL));
    CHECK_HIP(hipEventSynchronize(start));
    struct gate gate = close_gate(NULL);
    CHECK_HIP(hipEventRecord(stop, NULL));
    CHECK_HIP(hipEventRecord(untimed, NULL));
    CHECK_ERROR(hipEventElapsedTime(&milliseconds, start, stop), hipErrorNotReady);
    usleep(30000);
    open_gate(gate);
    CHECK_HIP(hipEventSynchronize(untimed));
    CHECK_HIP(hipEventElapsedTime(&milliseconds, start, stop));
    CHECK(milliseconds >= 29);
    CHECK_ERROR(hipEventElapsedTime(&milliseconds, start, untimed), hipErrorInvalidHandle);
    CHECK_HIP(hipEventDestroy(start));
    CHECK_HIP(hipEventDestroy(stop));
    CHECK_HIP(hipEventDestroy(untimed));
}

TEST(waits_compare_as_asked)
{
    static const struct {
        unsigned condition;
        uint32_t value, blocks, passes;
    } cases[] = {{hipStreamWaitValueGte, 5, 4, 6},
                 {hipStreamWaitValueEq, 5, 6, 5},
                 {hipStreamWaitValueAnd, 6, 9, 4},
                 {hipStreamWaitValueNor, ~1u, 1, 2}};
    hipStream_t waiter = new_stream(0), writer = new_stream(0);
    uint32_t *words = pinned_words(2);
    for (int i = 0; i < 4; i++) {
        words[0] = cases[i].blocks;
        words[1] = 0;
        hipStreamBatchMemOpParams batch[] = {
            {.waitValue = {hipStreamMemOpWaitValue32, &words[0], {cases[i].value}, cases[i].condition, NULL}},
            {.writeValue = {hipStreamMemOpWriteValue32, &words[1], {1}, 0, NULL}}};
        CHECK_HIP(hipStreamBatchMemOp(waiter, 2, batch, 0));
        CHECK(stays_zero(&words[1]));
        CHECK_HIP(hipStreamWriteValue32(writer, &words[0], cases[i].passes, 0));
        CHECK_HIP(hipStreamSynchronize(waiter));
        CHECK(words[1]);
    }
    CHECK_ERROR(hipStreamWaitValue32(waiter, words, 0, 9, UINT32_MAX), hipErrorInvalidValue);
    CHECK_ERROR(hipStreamWriteValue64(waiter, &words[1], 0, 0), hipErrorInvalidValue);
    CHECK_HIP(hipStreamDestroy(waiter));
    CHECK_HIP(hipStreamDestroy(writer));
    CHECK_HIP(hipHostFree(words));
}

static struct {
    int calls, out_of_order;
    pthread_t thread;
    hipStream_t stream;
} seen;

static void count_call(void *number)
{
    seen.out_of_order += seen.calls++ != (intptr_t)number;
    seen.thread = pthread_self();
}

static void note_stream(hipStream_t stream, hipError_t status, void *number)
{
    seen.stream = status ? NULL : stream;
    count_call(number);
}

TEST(host_functions_run_in_order_on_another_thread)
{
    enum { COUNT = 40000 };
    hipStream_t stream = new_stream(0);
    for (intptr_t i = 0; i < COUNT; i++)
        CHECK_HIP(hipLaunchHostFunc(stream, count_call, (void *)i));
    CHECK_HIP(hipStreamAddCallback(stream, note_stream, (void *)COUNT, 0));
    CHECK_HIP(hipStreamSynchronize(stream));
    CHECK(seen.calls == COUNT + 1 && !seen.out_of_order && seen.stream == stream);
    CHECK(!pthread_equal(seen.thread, pthread_self()));
    CHECK_HIP(hipStreamDestroy(stream));
}

static void wait_for_device(void *status)
{
    *(hipError_t *)status = hipDeviceSynchronize();
}

TEST(a_callback_that_waits_for_itself_gets_an_error)
{
    hipError_t status = hipSuccess;
    CHECK_HIP(hipLaunchHostFunc(NULL, wait_for_device, &status));
    CHECK_HIP(hipDeviceSynchronize());
    CHECK(status != hipSuccess);
}

TEST(a_long_backlog_behind_a_gate_does_not_block_its_submitter)
{
    if (test_on_nvidia())
        SKIP("the driver's queues are bounded");
    uint32_t *words = pinned_words(1);
    struct gate gate = close_gate(NULL);
    for (uint32_t i = 1; i <= 50000; i++)
        CHECK_HIP(hipStreamWriteValue32(NULL, words, i, 0));
    open_gate(gate);
    CHECK_HIP(hipDeviceSynchronize());
    CHECK_EQ(*words, 50000);
    CHECK_HIP(hipHostFree(words));
}

TEST(stale_and_made_up_handles_are_refused)
{
    hipStream_t stream = new_stream(0);
    hipEvent_t event;
    int priority, least, greatest;
    CHECK_HIP(hipEventCreate(&event));
    CHECK_HIP(hipEventDestroy(event));
    CHECK_HIP(hipStreamDestroy(stream));
    hipStream_t successor;
    CHECK_HIP(hipStreamCreateWithPriority(&successor, 0, -1000));
    CHECK_HIP(hipStreamGetPriority(successor, &priority));
    CHECK_HIP(hipDeviceGetStreamPriorityRange(&least, &greatest));
    CHECK_EQ(priority, greatest);
    CHECK_ERROR(hipStreamSynchronize(stream), hipErrorContextIsDestroyed);
    CHECK_ERROR(hipStreamDestroy(stream), hipErrorContextIsDestroyed);
    CHECK_ERROR(hipStreamQuery((hipStream_t)&priority), hipErrorContextIsDestroyed);
    CHECK_ERROR(hipStreamDestroy(NULL), hipErrorInvalidHandle);
    CHECK_ERROR(hipEventRecord(event, NULL), hipErrorInvalidHandle);
    CHECK_ERROR(hipEventSynchronize((hipEvent_t)successor), hipErrorInvalidHandle);
    CHECK_ERROR(hipStreamCreateWithFlags(&stream, 2), hipErrorInvalidValue);
    CHECK_ERROR(hipEventCreateWithFlags(&event, hipEventInterprocess), hipErrorInvalidValue);
    CHECK_HIP(hipStreamDestroy(successor));
}

/* A value passes through the thread's own stream, a new one and the null stream, each ordered in its own way. */
static void *relay(void *seed)
{
    for (int round = 0; round < 150; round++) {
        int value = (int)(intptr_t)seed + round, result = -1, *slots;
        hipStream_t stream = new_stream(0);
        hipEvent_t event;
        CHECK_HIP(hipEventCreate(&event));
        CHECK_HIP(hipMallocAsync((void **)&slots, 3 * sizeof value, hipStreamPerThread));
        CHECK_HIP(hipMemcpyAsync_spt(slots, &value, sizeof value, hipMemcpyHostToDevice, NULL));
        CHECK_HIP(hipEventRecord_spt(event, NULL));
        CHECK_HIP(hipStreamWaitEvent(stream, event, 0));
        CHECK_HIP(hipMemcpyDtoDAsync(slots + 1, slots, sizeof value, stream));
        CHECK_HIP(hipStreamDestroy(stream));
        CHECK_HIP(hipEventDestroy(event));
        CHECK_HIP(hipMemcpyDtoDAsync(slots + 2, slots + 1, sizeof value, NULL));
        CHECK_HIP(hipMemcpy_spt(&result, slots + 2, sizeof value, hipMemcpyDeviceToHost));
        CHECK_EQ(result, value);
        CHECK_HIP(round % 2 ? hipFree(slots) : hipFreeAsync(slots, hipStreamPerThread));
    }
    return NULL;
}

TEST(many_threads_keep_their_order)
{
    pthread_t threads[8];
    for (intptr_t i = 0; i < 8; i++)
        REQUIRE(!pthread_create(&threads[i], NULL, relay, (void *)(i * 1000)));
    for (int i = 0; i < 8; i++)
        pthread_join(threads[i], NULL);
}

static long context_switches(void)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_nvcsw + usage.ru_nivcsw;
}

TEST(an_idle_runtime_sleeps_and_wakes_again)
{
    if (test_on_gpu())
        SKIP("the driver has threads of its own");
    uint32_t *words = pinned_words(1 << 20);
    CHECK_HIP(hipMemset(words, 0, 4 << 20));
    CHECK_HIP(hipDeviceSynchronize());
    usleep(1200000);
    long before = context_switches();
    clock_t started = clock();
    usleep(300000);
    CHECK(context_switches() - before < 10 && clock() - started < CLOCKS_PER_SEC / 20);
    CHECK_HIP(hipStreamWriteValue32(NULL, words, 1, 0));
    while (!__atomic_load_n(words, __ATOMIC_SEQ_CST))
        usleep(100);
    CHECK_HIP(hipHostFree(words));
}
