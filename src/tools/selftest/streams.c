/* Checks of the order in which work runs, on one device and on several. */
#include <string.h>
#include <time.h>

#include "tools/selftest/selftest.h"
#include "util/clock.h"

enum { PAUSE_MS = 50 };

static void pause_briefly(void)
{
    nanosleep(&(struct timespec){.tv_nsec = PAUSE_MS * 1000000L}, NULL);
}

/* A kernel holds the stream up until the word is set. */
static void hold(hipStream_t stream, unsigned *gate)
{
    LAUNCH("wait_at", 1, 1, stream, &gate);
}

static void set_gate(unsigned *gate, bool is_open) // NOLINT(readability-non-const-parameter)
{
    __atomic_store_n(gate, is_open, __ATOMIC_RELEASE);
}

/* Each check with a gate first runs with it open, since some devices cannot load a kernel while another runs. */
void check_streams(void)
{
    hipStream_t first = new_stream(), second = new_stream(), third = new_stream();
    unsigned *gate = pinned(sizeof *gate), *wanted = noise(MIXED), *a = sent(wanted, MIXED_SIZE);
    unsigned *b = on_device(MIXED_SIZE), *aside = pinned(MIXED_SIZE);
    hipEvent_t event;
    TRY(hipEventCreateWithFlags(&event, hipEventDisableTiming));
    for (int is_held = 0; is_held < 2; is_held++) {
        step(is_held ? "a stream waits for one that is held up" : "a stream waits for another");
        set_gate(gate, !is_held);
        hold(first, gate);
        mix(first, b, a, 1);
        TRY(hipEventRecord(event, first));
        TRY(hipStreamWaitEvent(second, event, 0));
        mix(second, a, b, 2);
        if (is_held) {
            pause_briefly();
            EXPECT_ERROR(hipStreamQuery(second), hipErrorNotReady);
            step("a third stream runs meanwhile");
            TRY(hipMemcpyAsync(aside, a, MIXED_SIZE, hipMemcpyDeviceToHost, third));
            TRY(hipStreamSynchronize(third));
            for (size_t i = 0; i < MIXED; i++)
                expect("word", i, aside[i], wanted[i]);
            step("the streams go on");
            set_gate(gate, true);
        }
        TRY(hipStreamSynchronize(second));
        expect_words(a, wanted = mixed(mixed(wanted, 1), 2), MIXED);
    }

    step("the null stream and a blocking one take turns");
    TRY(hipStreamDestroy(first));
    TRY(hipStreamCreate(&first));
    for (unsigned round = 0; round < 8; round++) {
        mix(first, b, a, round);
        mix(NULL, a, b, 0);
        wanted = mixed(mixed(wanted, round), 0);
    }
    expect_words(a, wanted, MIXED);
}

/* The time between two events is at least that for which the host held the stream between them, and at most that for
 * which it watched them. The margins allow for two clocks, and catch a wrong rate. */
void check_events(void)
{
    hipStream_t stream = new_stream();
    unsigned *gate = pinned(sizeof *gate);
    hipEvent_t start, end;
    float measured;
    step("an event is reached");
    TRY(hipEventCreate(&start));
    TRY(hipEventCreateWithFlags(&end, hipEventBlockingSync));
    set_gate(gate, true);
    hold(stream, gate);
    TRY(hipEventRecord(end, stream));
    TRY(hipEventSynchronize(end));

    step("the time between two events");
    set_gate(gate, false);
    uint64_t began = rh_clock_now();
    TRY(hipEventRecord(start, stream));
    TRY(hipEventSynchronize(start));
    hold(stream, gate);
    TRY(hipEventRecord(end, stream));
    pause_briefly();
    EXPECT_ERROR(hipEventQuery(end), hipErrorNotReady);
    set_gate(gate, true);
    TRY(hipEventSynchronize(end));
    double watched = (double)(rh_clock_now() - began) / 1e6;
    TRY(hipEventElapsedTime(&measured, start, end));
    if (!(measured > 0.8 * PAUSE_MS && measured < 1.2 * watched))
        fail("the events are %g ms apart, not between %d and %g", measured, PAUSE_MS, watched);
}

static void add_one(void *words)
{
    for (size_t i = 0; i < MIXED; i++)
        ((unsigned *)words)[i]++;
}

/* A copy, a kernel, a host function, a kernel and a fill. Both arrays are the same size, and the first is pinned. */
static void queue_chain(hipStream_t stream, unsigned *staged, unsigned *words)
{
    TRY(hipMemcpyAsync(words, staged, MIXED_SIZE, hipMemcpyHostToDevice, stream));
    mix(stream, staged, words, 1);
    TRY(hipLaunchHostFunc(stream, add_one, staged));
    mix(stream, words, staged, 2);
    TRY(hipMemsetAsync(words, 0, sizeof *words, stream));
}

static void expect_chain(const unsigned *given, const unsigned *words)
{
    unsigned *wanted = mixed(mixed(given, 1 + 1), 2);
    wanted[0] = 0;
    expect_words(words, wanted, MIXED);
}

void check_callbacks(void)
{
    step("a host function between two kernels");
    hipStream_t stream = new_stream();
    unsigned *staged = pinned(MIXED_SIZE), *words = on_device(MIXED_SIZE);
    for (int round = 0; round < 3; round++) {
        const unsigned *given = noise(MIXED);
        queue_chain(stream, memcpy(staged, given, MIXED_SIZE), words);
        TRY(hipStreamSynchronize(stream));
        expect_chain(given, words);
    }
}

void check_graphs(void)
{
    step("capture");
    hipStream_t stream = new_stream(), branch = new_stream();
    unsigned *staged = pinned(MIXED_SIZE), *words = on_device(MIXED_SIZE);
    unsigned *left = on_device(MIXED_SIZE), *right = on_device(MIXED_SIZE);
    hipEvent_t event;
    hipGraph_t graph;
    hipGraphExec_t replay;
    TRY(hipEventCreateWithFlags(&event, hipEventDisableTiming));
    TRY(hipStreamBeginCapture(stream, hipStreamCaptureModeGlobal));
    queue_chain(stream, staged, words);
    TRY(hipEventRecord(event, stream));
    TRY(hipStreamWaitEvent(branch, event, 0));
    mix(stream, left, words, 3);
    mix(branch, right, words, 4);
    TRY(hipEventRecord(event, branch));
    TRY(hipStreamWaitEvent(stream, event, 0));
    TRY(hipStreamEndCapture(stream, &graph));
    TRY(hipGraphInstantiate(&replay, graph, NULL, NULL, 0));
    for (int round = 1; round <= 3; round++) {
        step("replay %d", round);
        const unsigned *given = noise(MIXED);
        memcpy(staged, given, MIXED_SIZE);
        TRY(hipGraphLaunch(replay, stream));
        TRY(hipStreamSynchronize(stream));
        expect_chain(given, words);
        expect_words(left, mixed(fetched(words, MIXED_SIZE), 3), MIXED);
        expect_words(right, mixed(fetched(words, MIXED_SIZE), 4), MIXED);
    }
    TRY(hipGraphExecDestroy(replay));
    TRY(hipGraphDestroy(graph));
}

static int several_devices(void)
{
    int count;
    TRY(hipGetDeviceCount(&count));
    if (count < 2)
        skip("there is one device");
    return count;
}

void check_devices(void)
{
    int count = several_devices();
    unsigned *wanted = noise(MIXED), *last = sent(wanted, MIXED_SIZE);
    for (int from = 0; from < count; from++) {
        int to = (from + 1) % count;
        step("a copy from device %d to device %d, and a kernel there", from, to);
        TRY(hipSetDevice(to));
        unsigned *in = on_device(MIXED_SIZE);
        TRY(hipMemcpyPeer(in, to, last, from, MIXED_SIZE));
        mix(NULL, last = on_device(MIXED_SIZE), in, to);
        expect_words(last, wanted = mixed(wanted, to), MIXED);
    }
}

void check_peers(void)
{
    int count = several_devices(), tried = 0;
    for (int peer = 1; peer < count; peer++) {
        int can_reach;
        TRY(hipDeviceCanAccessPeer(&can_reach, 0, peer));
        if (!can_reach)
            continue;
        step("device 0 reads and writes the memory of device %d", peer);
        TRY(hipSetDevice(peer));
        unsigned *given = noise(MIXED), *in = sent(given, MIXED_SIZE), *out = on_device(MIXED_SIZE);
        TRY(hipSetDevice(0));
        TRY(hipDeviceEnablePeerAccess(peer, 0));
        mix(NULL, out, in, peer);
        TRY(hipDeviceSynchronize());
        expect_words(out, mixed(given, peer), MIXED);
        tried++;
    }
    if (!tried)
        skip("device 0 has no peer");
}
