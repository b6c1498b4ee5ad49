/* Long runs and large graphs. `scale graph_times` prints how the cost of a graph grows. */
#include <hip/hip_runtime.h>

#include <ctime>
#include <initializer_list>

#include "test.h"

__global__ void count(unsigned *total)
{
    atomicAdd(total, 1);
}

static long resident_kilobytes()
{
    char line[200];
    long size = 0;
    FILE *status = fopen("/proc/self/status", "r");
    while (status && fgets(line, sizeof line, status))
        if (!strncmp(line, "RssAnon:", 8))
            size = strtol(line + 8, nullptr, 10);
    if (status)
        fclose(status);
    return size;
}

static bool is_gpu()
{
    hipDeviceProp_t device;
    return CHECK_HIP(hipGetDeviceProperties(&device, 0)) && strncmp(device.name, "CPU", 3) != 0;
}

static int million()
{
    return TEST_SIZE(1000000, 20000);
}

/* The first tenth may fill caches. A leak of 16 bytes a step would then add 14 MB to a million. */
template <typename Step> static void check_flat(int steps, Step step)
{
    SKIP_UNDER_CHECKER("the checker remembers what has been freed and run");
    long before = 0;
    for (int i = 0; i < steps && step(i); i++) {
        if (i % 4096 == 0) /* so that the backlog is the same in every run */
            CHECK_HIP(hipDeviceSynchronize());
        if (i == steps / 10)
            before = resident_kilobytes();
    }
    CHECK_HIP(hipDeviceSynchronize());
    long growth = resident_kilobytes() - before;
    CHECK_THAT(before && growth < 6000, "memory grew by %ld kB", growth);
    printf("%+ld kB ", growth);
}

static void allocate_often(int times)
{
    void *held[16] = {};
    check_flat(times, [&](int i) {
        return CHECK_HIP(hipFree(held[i % 16])) && CHECK_HIP(hipMalloc(&held[i % 16], 1 + i % 997 * 61));
    });
    for (void *memory : held)
        CHECK_HIP(hipFree(memory));
}

TEST(many_allocations)
{
    allocate_often(is_gpu() ? TEST_SIZE(20000, 2000) : 1000000); /* a GPU's driver takes far longer over each */
}

TEST_CHILD(a_million_allocations)
{
    allocate_often(1000000);
}

TEST(a_million_allocations_in_a_stream)
{
    check_flat(million(), [](int i) {
        void *memory;
        return CHECK_HIP(hipMallocAsync(&memory, 1 + i % 997 * 61, nullptr)) &&
               CHECK_HIP(hipFreeAsync(memory, nullptr));
    });
}

TEST(a_million_events)
{
    check_flat(million(), [](int) {
        hipEvent_t event;
        return CHECK_HIP(hipEventCreate(&event)) && CHECK_HIP(hipEventRecord(event)) &&
               CHECK_HIP(hipEventDestroy(event));
    });
}

TEST(a_million_launches)
{
    SKIP_UNDER_CHECKER("the checker remembers what has been run");
    unsigned *total;
    REQUIRE(CHECK_HIP(hipMallocManaged(&total, sizeof *total)));
    *total = 0;
    check_flat(million(), [&](int) {
        count<<<1, 1>>>(total);
        return CHECK_HIP(hipGetLastError());
    });
    CHECK_EQ(*total, million());
    CHECK_HIP(hipFree(total));
}

enum shape { CAPTURED_CHAIN, FAN, LADDER };

/* A fan has one node before and one after all the rest. In a ladder each follows the two before it, by later edges. */
static void add_nodes(hipGraph_t graph, shape form, int size, unsigned *total)
{
    void *arguments[] = {&total};
    hipKernelNodeParams launch = {};
    launch.func = (void *)count;
    launch.gridDim = launch.blockDim = 1;
    launch.kernelParams = arguments;
    hipGraphNode_t *nodes = new hipGraphNode_t[size];
    for (int i = 0; i < size; i++) {
        int before = form == LADDER || !i ? 0 : i < size - 1 ? 1 : i;
        CHECK_HIP(hipGraphAddKernelNode(&nodes[i], graph, before ? nodes : nullptr, before, &launch));
        for (int back = 1; form == LADDER && back <= 2 && back <= i; back++)
            CHECK_HIP(hipGraphAddDependencies(graph, &nodes[i - back], &nodes[i], 1));
    }
    delete[] nodes;
}

/* Builds, clones, instantiates, updates, runs twice, and destroys. */
static void run_graph(shape form, int size)
{
    unsigned *total;
    hipGraph_t graph, clone;
    hipGraphExec_t executable;
    hipGraphExecUpdateResult result;
    hipGraphNode_t culprit;
    REQUIRE(CHECK_HIP(hipMallocManaged(&total, sizeof *total)));
    *total = 0;
    if (form == CAPTURED_CHAIN) {
        CHECK_HIP(hipStreamBeginCapture(hipStreamPerThread, hipStreamCaptureModeGlobal));
        for (int i = 0; i < size; i++)
            count<<<1, 1, 0, hipStreamPerThread>>>(total);
        REQUIRE(CHECK_HIP(hipStreamEndCapture(hipStreamPerThread, &graph)));
    } else {
        REQUIRE(CHECK_HIP(hipGraphCreate(&graph, 0)));
        add_nodes(graph, form, size, total);
    }
    REQUIRE(CHECK_HIP(hipGraphClone(&clone, graph)) && CHECK_HIP(hipGraphInstantiateWithFlags(&executable, graph, 0)));
    CHECK_HIP(hipGraphExecUpdate(executable, clone, &culprit, &result));
    CHECK_HIP(hipGraphLaunch(executable, nullptr));
    CHECK_HIP(hipGraphLaunch(executable, nullptr));
    CHECK_HIP(hipDeviceSynchronize());
    CHECK_EQ(*total, 2 * size);
    CHECK_HIP(hipGraphExecDestroy(executable));
    CHECK_HIP(hipGraphDestroy(graph));
    CHECK_HIP(hipGraphDestroy(clone));
    CHECK_HIP(hipFree(total));
}

TEST(graphs_of_100000_nodes)
{
    for (shape form : {CAPTURED_CHAIN, FAN, LADDER})
        run_graph(form, TEST_SIZE(100000, 3000));
}

TEST_CHILD(graph_times)
{
    static const char *const names[] = {"captured chain", "fan", "ladder"};
    run_graph(FAN, 10);
    for (shape form : {CAPTURED_CHAIN, FAN, LADDER})
        for (int size : {10000, 30000, 100000}) {
            clock_t start = clock();
            run_graph(form, size);
            printf("%s of %d: %.2f us of processor time a node\n", names[form], size,
                   (double)(clock() - start) / CLOCKS_PER_SEC * 1e6 / size);
            fflush(stdout);
        }
}
