/* A random program of streams, events, host functions, first launches, pools and graphs, checked against a model.
 * TRAFFIC_SEED and TRAFFIC_SECONDS choose which and how long; without the second it takes a fixed number of steps.
 *
 * Each stream owns a number on the device, which its work keeps changing. A gate holds a stream until the program
 * opens it. The model knows which closed gates each stream depends on, and never waits for such a stream, so any hang
 * is the runtime's. Two threads do this side by side, and the first also uses the null stream and blocking ones. */
// test-cpu-env: ROSEHIP_CPU_DEVICES=2
// test-module: modules/turns.hip
#include <hip/hip_runtime.h>

#include <array>
#include <ctime>
#include <random>
#include <thread>
#include <utility>
#include <vector>

#include "test.h"

enum { LANES = 4, GATES = 32, SLOTS = 512, KERNELS = 24, STEPS_PER_ROUND = 200, ROUNDS = 8, PATIENCE_SECONDS = 100 };

__host__ __device__ static unsigned mix(unsigned value, unsigned salt, int times)
{
    for (int i = 0; i < times; i++)
        value = value * 2654435761u + salt + (value >> 15);
    return value;
}

template <int N> __global__ void stir(unsigned *value, int times)
{
    if (!(blockIdx.x | blockIdx.y | threadIdx.x | threadIdx.y))
        *value = mix(*value, N, times);
}

__global__ void absorb(unsigned *value, const unsigned *other)
{
    *value = mix(*value, *other, 1);
}

__global__ void spin(volatile unsigned *flag)
{
    while (!*flag)
        continue;
}

__global__ void set(volatile unsigned *flag)
{
    *flag = 1;
}

using Kernel = void (*)(unsigned *, int);

template <int... N> static std::array<Kernel, KERNELS> list_kernels(std::integer_sequence<int, N...>) noexcept
{
    return {stir<N>...};
}

static const std::array<Kernel, KERNELS> kernels = list_kernels(std::make_integer_sequence<int, KERNELS>());

struct Lane {
    hipStream_t stream;
    unsigned *value, expected;
    uint32_t gates; /* closed ones that its work comes after */
    bool blocks;    /* it is the null stream, or ordered with that */
};

class Traffic
{
    std::mt19937 random;
    std::array<Lane, LANES> lanes;
    hipStream_t recorder;
    hipEvent_t events[2];
    hipModule_t module = nullptr;
    /* Words that a round uses once each, and which start at 0. */
    unsigned *pinned, *device;
    int slots = 0, gate_count = 0;
    uint32_t closed = 0;
    unsigned *gate_words[GATES];
    bool gate_is_pinned[GATES];
    std::vector<std::pair<unsigned *, unsigned>> promises;

    unsigned below(unsigned bound) { return random() % bound; }

    /* Comes before work is given to a stream. */
    hipStream_t enter(Lane &lane)
    {
        for (Lane &other : lanes)
            if (lane.blocks && other.blocks && (!lane.stream || !other.stream))
                lane.gates |= other.gates;
        return lane.stream;
    }

    bool is_free(Lane &lane)
    {
        enter(lane);
        return !(lane.gates & closed);
    }

    void launch(Lane &lane, hipStream_t stream)
    {
        unsigned which = below(KERNELS);
        int times = below(8) ? 2 : 1 + (int)below(5);
        dim3 grid = below(2) ? dim3(1) : dim3(64, 1 + below(2)), block = below(8) ? dim3(256) : dim3(32, 1 + below(3));
        kernels[which]<<<grid, block, 0, stream>>>(lane.value, times);
        lane.expected = mix(lane.expected, which, times);
    }

    /* A new module's kernels are all first launches, however long the program has run. */
    void launch_from_module(Lane &lane)
    {
        hipFunction_t function;
        char name[] = "turn0";
        name[4] = char('0' + below(8));
        void *arguments[] = {&lane.value};
        if (!module)
            CHECK_HIP(hipModuleLoad(&module, TEST_BINARY_DIR "/turns.co"));
        CHECK_HIP(hipModuleGetFunction(&function, module, name));
        CHECK_HIP(hipModuleLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, enter(lane), arguments, nullptr));
        lane.expected = lane.expected * 3 + name[4] - '0';
    }

    void visit_host(Lane &lane, hipStream_t stream)
    {
        unsigned *word = pinned + slots++;
        CHECK_HIP(hipMemcpyAsync(word, lane.value, sizeof *word, hipMemcpyDefault, stream));
        CHECK_HIP(hipLaunchHostFunc(stream, [](void *word) { *(unsigned *)word = ~*(unsigned *)word; }, word));
        CHECK_HIP(hipMemcpyAsync(lane.value, word, sizeof *word, hipMemcpyDefault, stream));
        promises.emplace_back(word, lane.expected = ~lane.expected);
    }

    void visit_pool(Lane &lane, hipStream_t stream)
    {
        size_t count = (size_t(1) << below(20)) + below(100);
        unsigned *block = nullptr, salt = random();
        REQUIRE(CHECK_HIP(hipMallocAsync((void **)&block, count * sizeof *block, stream)));
        CHECK_HIP(hipMemsetD32Async(block, (int)salt, count, stream));
        absorb<<<1, 1, 0, stream>>>(lane.value, block + below(count));
        CHECK_HIP(hipFreeAsync(block, stream));
        lane.expected = mix(lane.expected, salt, 1);
    }

    void pass_on(Lane &from, Lane &to)
    {
        unsigned *word = device + slots++;
        hipEvent_t event = events[below(2)];
        CHECK_HIP(hipMemcpyAsync(word, from.value, sizeof *word, hipMemcpyDefault, enter(from)));
        CHECK_HIP(hipEventRecord(event, from.stream));
        CHECK_HIP(hipStreamWaitEvent(enter(to), event, 0));
        absorb<<<1, 1, 0, to.stream>>>(to.value, word);
        to.expected = mix(to.expected, from.expected, 1);
        to.gates |= from.gates;
    }

    void run_graph(Lane &lane)
    {
        hipGraph_t graph;
        hipGraphExec_t exec;
        CHECK_HIP(hipStreamBeginCapture(recorder, hipStreamCaptureModeRelaxed));
        for (unsigned i = below(4) + 1; i--;) {
            unsigned kind = below(6);
            kind == 0 ? visit_host(lane, recorder) : kind == 1 ? visit_pool(lane, recorder) : launch(lane, recorder);
        }
        CHECK_HIP(hipStreamEndCapture(recorder, &graph));
        CHECK_HIP(hipGraphInstantiate(&exec, graph, nullptr, nullptr, 0));
        CHECK_HIP(hipGraphLaunch(exec, enter(lane)));
        CHECK_HIP(hipGraphExecDestroy(exec));
        CHECK_HIP(hipGraphDestroy(graph));
    }

    static void await_word(void *word)
    {
        while (!__atomic_load_n((unsigned *)word, __ATOMIC_ACQUIRE))
            usleep(50);
    }

    void close_gate(Lane &lane)
    {
        if (gate_count == GATES)
            return;
        unsigned kind = below(16);
        unsigned *word = gate_words[gate_count] =
            ((gate_is_pinned[gate_count] = kind < 12) ? pinned : device) + slots++;
        if (kind == 0)
            spin<<<1, 1, 0, enter(lane)>>>(word);
        else if (kind < 6)
            CHECK_HIP(hipLaunchHostFunc(enter(lane), await_word, word));
        else
            CHECK_HIP(hipStreamWaitValue32(enter(lane), word, 1, hipStreamWaitValueEq, ~0u));
        lane.gates |= 1u << gate_count;
        closed |= 1u << gate_count++;
    }

    void open_gate(int gate, hipStream_t stream)
    {
        unsigned kind = below(3), *word = gate_words[gate];
        if (kind == 0 && gate_is_pinned[gate])
            __atomic_store_n(word, 1, __ATOMIC_RELEASE);
        else if (kind == 1)
            CHECK_HIP(hipStreamWriteValue32(stream, word, 1, 0));
        else
            set<<<1, 1, 0, stream>>>(word);
        closed &= ~(1u << gate);
    }

    void look(Lane &lane)
    {
        unsigned value = 0, kind = below(4);
        if (kind == 0)
            CHECK_HIP(hipStreamSynchronize(lane.stream));
        while (kind == 1 && hipStreamQuery(lane.stream) == hipErrorNotReady)
            usleep(20);
        if (kind == 2 && CHECK_HIP(hipEventRecord(events[0], lane.stream)))
            CHECK_HIP(hipEventSynchronize(events[0]));
        CHECK_HIP(
            hipMemcpyAsync(&value, lane.value, sizeof value, hipMemcpyDefault, kind < 3 ? recorder : lane.stream));
        CHECK_EQ(value, lane.expected);
    }

    void replace_stream(Lane &lane)
    {
        hipStream_t old = lane.stream;
        CHECK_HIP(hipEventRecord(events[0], enter(lane)));
        CHECK_HIP(hipStreamCreateWithFlags(&lane.stream, lane.blocks ? hipStreamDefault : hipStreamNonBlocking));
        CHECK_HIP(hipStreamWaitEvent(enter(lane), events[0], 0));
        CHECK_HIP(hipStreamDestroy(old));
    }

    void step()
    {
        Lane &lane = lanes[below(LANES)];
        unsigned kind = below(32), value = random();
        void *memory;
        if (kind < 8)
            launch(lane, enter(lane));
        else if (kind < 10)
            launch_from_module(lane);
        else if (kind < 13)
            visit_host(lane, enter(lane));
        else if (kind < 16)
            visit_pool(lane, enter(lane));
        else if (kind < 19)
            pass_on(lane, lanes[below(LANES)]);
        else if (kind < 21)
            run_graph(lane);
        else if (kind < 23)
            close_gate(lane);
        else if (kind < 26 && closed)
            open_gate(below(2) ? __builtin_ctz(closed) : 31 - __builtin_clz(closed),
                      is_free(lane) ? lane.stream : recorder);
        else if (kind < 29 && is_free(lane))
            look(lane);
        else if (kind == 29 && !below(4) && lane.stream)
            replace_stream(lane);
        else if (kind == 30 && !closed && CHECK_HIP(hipMalloc(&memory, 1 + below(1 << 22))))
            CHECK_HIP(hipFree(memory));
        else if (kind == 31 && !below(8) && is_free(lane) && (look(lane), true))
            CHECK_HIP(
                hipMemcpyAsync(lane.value, &(lane.expected = value), sizeof value, hipMemcpyDefault, lane.stream));
        CHECK_HIP(hipGetLastError());
    }

public:
    Traffic(unsigned seed, bool uses_null) : random(seed)
    {
        CHECK_HIP(hipHostMalloc(&pinned, SLOTS * sizeof *pinned));
        CHECK_HIP(hipMalloc(&device, (SLOTS + LANES) * sizeof *device));
        CHECK_HIP(hipStreamCreateWithFlags(&recorder, hipStreamNonBlocking));
        CHECK_HIP(hipEventCreateWithFlags(&events[0], below(2) ? hipEventBlockingSync : hipEventDefault));
        CHECK_HIP(hipEventCreateWithFlags(&events[1], hipEventDisableTiming));
        memset(pinned, 0, SLOTS * sizeof *pinned);
        CHECK_HIP(hipMemsetAsync(device, 0, (SLOTS + LANES) * sizeof *device, recorder));
        CHECK_HIP(hipStreamSynchronize(recorder));
        for (int i = 0; i < LANES; i++) {
            lanes[i] = {nullptr, device + SLOTS + i, 0, 0, uses_null && i < 3};
            if (i || !uses_null)
                CHECK_HIP(hipStreamCreateWithFlags(&lanes[i].stream, lanes[i].blocks ? 0 : hipStreamNonBlocking));
        }
    }

    void run()
    {
        for (int i = 0; i < STEPS_PER_ROUND && slots < SLOTS - 8; i++)
            step();
        while (closed)
            open_gate(__builtin_ctz(closed), recorder);
        for (Lane &lane : lanes)
            look(lane);
        for (auto [word, value] : promises)
            CHECK_EQ(*word, value);
    }

    ~Traffic()
    {
        for (Lane &lane : lanes)
            if (lane.stream)
                CHECK_HIP(hipStreamDestroy(lane.stream));
        CHECK_HIP(hipStreamDestroy(recorder));
        for (hipEvent_t event : events)
            CHECK_HIP(hipEventDestroy(event));
        if (module)
            CHECK_HIP(hipModuleUnload(module));
        CHECK_HIP(hipFree(device));
        CHECK_HIP(hipHostFree(pinned));
    }
};

static long setting(const char *name, long usual)
{
    return getenv(name) ? strtol(getenv(name), nullptr, 10) : usual;
}

TEST(random_traffic_ends_with_the_right_values)
{
    SKIP_UNDER_CHECKER("the checker waits before it frees a graph's memory");
    /* Streams that share a channel of NVIDIA's driver wait for one another's kernels, under CUDA too. */
    setenv("CUDA_DEVICE_MAX_CONNECTIONS", "32", 0);
    long seconds = setting("TRAFFIC_SECONDS", 0), first = setting("TRAFFIC_SEED", 1), rounds[2] = {};
    time_t end = time(nullptr) + seconds;
    int devices = 1;
    CHECK_HIP(hipGetDeviceCount(&devices));
    auto drive = [&](int thread) {
        CHECK_HIP(hipSetDevice(thread % devices));
        for (long &round = rounds[thread]; seconds ? time(nullptr) < end : round < TEST_SIZE(ROUNDS, 4); round++) {
            unsigned seed = first + 2 * round + thread;
            alarm(PATIENCE_SECONDS);
            Traffic(seed, !thread).run();
            REQUIRE(CHECK_THAT(!__atomic_load_n(&test_state.failures, __ATOMIC_RELAXED), "at seed %u", seed));
        }
    };
    std::thread second(drive, 1);
    drive(0);
    second.join();
    printf("%ld rounds of %d steps ", rounds[0] + rounds[1], STEPS_PER_ROUND);
}
