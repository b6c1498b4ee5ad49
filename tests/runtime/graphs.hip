// Graphs and stream capture. Kernels append digits to a number, so that the result spells out the order of the nodes.
// test-cpu-env: ROSEHIP_CPU_DEVICES=2
#include <hip/hip_runtime.h>

#include <algorithm>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "gate.h"
#include "test.h"

using Nodes = std::vector<hipGraphNode_t>;

__device__ int variable[4];

static __global__ void append(int *number, int digit)
{
    *number = 10 * *number + digit;
}

static __global__ void add(int *sum, int term)
{
    atomicAdd(sum, term);
}

// A graph, a stream, and some words that both the host and the device reach.
struct Bench {
    hipGraph_t graph = nullptr;
    hipGraphExec_t exec = nullptr;
    hipStream_t stream = nullptr;
    int *words = nullptr, *device = nullptr;

    Bench()
    {
        CHECK_HIP(hipGraphCreate(&graph, 0));
        CHECK_HIP(hipStreamCreate(&stream));
        CHECK_HIP(hipHostMalloc(&words, 64 * sizeof(int)));
        CHECK_HIP(hipMalloc(&device, 64 * sizeof(int)));
        std::fill_n(words, 64, 0);
        CHECK_HIP(hipMemcpy(device, words, 64 * sizeof(int), hipMemcpyDefault));
    }

    ~Bench()
    {
        if (exec)
            CHECK_HIP(hipGraphExecDestroy(exec));
        if (graph)
            CHECK_HIP(hipGraphDestroy(graph));
        CHECK_HIP(hipStreamDestroy(stream));
        CHECK_HIP(hipHostFree(words));
        CHECK_HIP(hipFree(device));
    }

    void instantiate(unsigned long long flags = 0) { CHECK_HIP(hipGraphInstantiateWithFlags(&exec, graph, flags)); }

    // Returns the first word, and clears it for the next run.
    int run()
    {
        if (!exec)
            instantiate();
        CHECK_HIP(hipGraphLaunch(exec, stream));
        CHECK_HIP(hipStreamSynchronize(stream));
        return std::exchange(words[0], 0);
    }

    void begin(hipStreamCaptureMode mode = hipStreamCaptureModeGlobal)
    {
        CHECK_HIP(hipStreamBeginCapture(stream, mode));
    }

    hipError_t end()
    {
        if (graph)
            CHECK_HIP(hipGraphDestroy(graph));
        graph = nullptr;
        return hipStreamEndCapture(stream, &graph);
    }
};

struct Call {
    int *word, value;
    void *arguments[2] = {&word, &value};
    hipKernelNodeParams params = {};

    Call(void (*kernel)(int *, int), int *word, int value) : word(word), value(value)
    {
        params.func = (void *)kernel;
        params.gridDim = params.blockDim = dim3(1);
        params.kernelParams = arguments;
    }

    const hipKernelNodeParams *get() const { return &params; }
};

static hipGraphNode_t add_call(hipGraph_t graph, const Nodes &before, const Call &call)
{
    hipGraphNode_t node = nullptr;
    CHECK_HIP(hipGraphAddKernelNode(&node, graph, before.data(), before.size(), call.get()));
    return node;
}

static size_t count_nodes(hipGraph_t graph)
{
    size_t count = 0;
    CHECK_HIP(hipGraphGetNodes(graph, nullptr, &count));
    return count;
}

static size_t count_edges(hipGraph_t graph)
{
    size_t count = 0;
    CHECK_HIP(hipGraphGetEdges(graph, nullptr, nullptr, &count));
    return count;
}

static void append_nine(void *number)
{
    *(int *)number = 10 * *(int *)number + 9;
}

TEST(edges_give_the_order)
{
    Bench b;
    hipGraphNode_t last = add_call(b.graph, {}, {append, b.words, 3}),
                   first = add_call(b.graph, {}, {append, b.words, 1});
    hipGraphNode_t join, host, left = add_call(b.graph, {first}, {add, b.words, 2}),
                               right = add_call(b.graph, {first}, {add, b.words, 4});
    CHECK_HIP(hipGraphAddEmptyNode(&join, b.graph, Nodes{left, right}.data(), 2));
    CHECK_HIP(hipGraphAddDependencies(b.graph, &join, &last, 1));
    hipHostNodeParams call = {append_nine, b.words};
    CHECK_HIP(hipGraphAddHostNode(&host, b.graph, &last, 1, &call));
    CHECK_EQ(b.run(), 739);
    CHECK_EQ(b.run(), 739);

    Nodes found(3, first);
    size_t count = found.size();
    CHECK_HIP(hipGraphNodeGetDependencies(join, found.data(), &count));
    CHECK(count == 2 && found == (Nodes{left, right, nullptr}));
    CHECK_HIP(hipGraphGetRootNodes(b.graph, found.data(), &count));
    CHECK(count == 1 && found[0] == first);
    CHECK_EQ(count_edges(b.graph), 6);
    CHECK_HIP(hipGraphDestroyNode(join));
    CHECK_EQ(count_edges(b.graph), 3);
    CHECK_EQ(b.run(), 739); // an executable graph is a copy
}

TEST(an_empty_graph_runs)
{
    Bench b;
    CHECK_EQ(b.run(), 0);
}

TEST(bad_edges_change_nothing)
{
    Bench b, other;
    hipGraphNode_t x = add_call(b.graph, {}, {add, b.words, 1}), y = add_call(b.graph, {x}, {add, b.words, 1});
    hipGraphNode_t z = add_call(b.graph, {}, {add, b.words, 1}), foreign = add_call(other.graph, {}, {add, b.words, 1}),
                   node;
    CHECK_ERROR(hipGraphAddDependencies(b.graph, Nodes{y, x}.data(), Nodes{z, y}.data(), 2), hipErrorInvalidValue);
    CHECK_ERROR(hipGraphAddDependencies(b.graph, &x, &x, 1), hipErrorInvalidValue);
    CHECK_ERROR(hipGraphAddDependencies(b.graph, &x, &foreign, 1), hipErrorInvalidValue);
    CHECK_ERROR(hipGraphRemoveDependencies(b.graph, Nodes{x, x}.data(), Nodes{y, z}.data(), 2), hipErrorInvalidValue);
    CHECK_ERROR(hipGraphAddEmptyNode(&node, b.graph, Nodes{x, x}.data(), 2), hipErrorInvalidValue);
    CHECK(count_edges(b.graph) == 1 && count_nodes(b.graph) == 3);

    CHECK_HIP(hipGraphAddDependencies(b.graph, &y, &x, 1));
    CHECK_ERROR(hipGraphInstantiate(&b.exec, b.graph, &node, nullptr, 0), hipErrorInvalidValue);
    CHECK(node == x || node == y);
    CHECK_HIP(hipGraphRemoveDependencies(b.graph, &y, &x, 1));
    CHECK_EQ(b.run(), 3);

    hipGraphNodeType type;
    CHECK_HIP(hipGraphDestroyNode(z));
    CHECK_ERROR(hipGraphNodeGetType(z, &type), hipErrorInvalidValue);
    CHECK_ERROR(hipGraphLaunch((hipGraphExec_t)b.graph, b.stream), hipErrorInvalidValue);
}

TEST(copies_and_fills_read_memory_when_they_run)
{
    Bench b;
    int source[4] = {}, result[16] = {}, back[2] = {};
    hipGraphNode_t fill, in, out, to_symbol, from_symbol;
    hipMemsetParams rows = {b.device, sizeof(int), 4, 4 * sizeof(int), 7, 3};
    CHECK_HIP(hipGraphAddMemsetNode(&fill, b.graph, nullptr, 0, &rows));
    hipMemcpy3DParms square = {};
    square.srcPtr = make_hipPitchedPtr(source, 2 * sizeof(int), 2, 2);
    square.dstPtr = make_hipPitchedPtr(b.device, 4 * sizeof(int), 4, 4);
    square.dstPos = make_hipPos(sizeof(int), 1, 0);
    square.extent = make_hipExtent(2 * sizeof(int), 2, 1);
    square.kind = hipMemcpyHostToDevice;
    CHECK_HIP(hipGraphAddMemcpyNode(&in, b.graph, &fill, 1, &square));
    CHECK_HIP(hipGraphAddMemcpyNode1D(&out, b.graph, &in, 1, result, b.device, sizeof result, hipMemcpyDeviceToHost));
    CHECK_HIP(hipGraphAddMemcpyNodeToSymbol(&to_symbol, b.graph, nullptr, 0, variable, source, sizeof source, 0,
                                            hipMemcpyHostToDevice));
    CHECK_HIP(hipGraphAddMemcpyNodeFromSymbol(&from_symbol, b.graph, &to_symbol, 1, back, variable, sizeof back, 8,
                                              hipMemcpyDeviceToHost));
    for (int round = 1; round <= 2; round++) {
        for (int i = 0; i < 4; i++)
            source[i] = 10 * round + i;
        b.run();
        const int *s = source, expected[16] = {7, 7, 7, 0, 7, s[0], s[1], 0, 7, s[2], s[3], 0, 7, 7, 7, 0};
        CHECK(std::equal(result, result + 16, expected));
        CHECK(back[0] == s[2] && back[1] == s[3]);
    }

    HIP_MEMCPY3D described;
    CHECK_HIP(hipDrvGraphMemcpyNodeGetParams(in, &described));
    CHECK(described.srcHost == source && described.dstDevice == b.device && described.dstY == 1);
    CHECK_ERROR(hipGraphMemsetNodeGetParams(in, &rows), hipErrorInvalidValue);
    CHECK_ERROR(hipGraphMemcpyNodeSetParams1D(out, result, b.device, 1000, hipMemcpyDefault), hipErrorInvalidValue);
    CHECK_ERROR(hipGraphExecMemcpyNodeSetParams1D(b.exec, out, b.device, result, 4, hipMemcpyDefault),
                hipErrorInvalidValue);
    CHECK_ERROR(hipGraphExecMemcpyNodeSetParams1D(b.exec, out, result, b.device, 4, hipMemcpyDefault),
                hipErrorInvalidValue);
    CHECK_HIP(hipGraphExecMemcpyNodeSetParams1D(b.exec, out, result, b.device, 4, hipMemcpyDeviceToHost));
}

TEST(clones_and_children_are_copies)
{
    Bench b, inner, clone;
    hipGraphNode_t two = add_call(inner.graph, {}, {append, b.words, 2}),
                   one = add_call(b.graph, {}, {append, b.words, 1}), child, twin;
    add_call(inner.graph, {two}, {append, b.words, 3});
    CHECK_HIP(hipGraphAddChildGraphNode(&child, b.graph, &one, 1, inner.graph));
    add_call(b.graph, {child}, {append, b.words, 4});
    CHECK_HIP(hipGraphKernelNodeSetParams(two, Call(append, b.words, 7).get()));
    CHECK_EQ(b.run(), 1234);
    CHECK_HIP(hipGraphExecChildGraphNodeSetParams(b.exec, child, inner.graph));
    CHECK_EQ(b.run(), 1734);

    CHECK_HIP(hipGraphDestroy(clone.graph));
    CHECK_HIP(hipGraphClone(&clone.graph, b.graph));
    CHECK_HIP(hipGraphNodeFindInClone(&twin, child, clone.graph));
    hipGraph_t embedded;
    CHECK_HIP(hipGraphChildGraphNodeGetGraph(twin, &embedded));
    CHECK_ERROR(hipGraphDestroy(embedded), hipErrorInvalidValue);
    CHECK_ERROR(hipGraphAddChildGraphNode(&twin, embedded, nullptr, 0, clone.graph), hipErrorInvalidValue);
    size_t count = 1;
    CHECK_HIP(hipGraphGetRootNodes(embedded, &two, &count));
    CHECK_HIP(hipGraphDestroyNode(two));
    clone.run();
    CHECK_EQ(b.words[0], 134);
    CHECK_ERROR(hipGraphExecChildGraphNodeSetParams(b.exec, child, embedded), hipErrorInvalidValue);
}

TEST(executable_graphs_change_in_place)
{
    Bench b, next;
    hipGraphNode_t one = add_call(b.graph, {}, {append, b.words, 1}),
                   two = add_call(b.graph, {one}, {append, b.words, 2}), culprit;
    CHECK_EQ(b.run(), 12);
    CHECK_HIP(hipGraphExecKernelNodeSetParams(b.exec, two, Call(add, b.words, 5).get()));
    CHECK_EQ(b.run(), 6);
    CHECK_HIP(hipGraphNodeSetEnabled(b.exec, one, 0));
    CHECK_EQ(b.run(), 5);
    CHECK_HIP(hipGraphNodeSetEnabled(b.exec, two, 0));
    CHECK_EQ(b.run(), 0);
    for (hipGraphNode_t node : {one, two})
        CHECK_HIP(hipGraphNodeSetEnabled(b.exec, node, 1));

    hipGraphExecUpdateResult result;
    one = add_call(next.graph, {}, {append, b.words, 8});
    two = add_call(next.graph, {}, {append, b.words, 9});
    CHECK_ERROR(hipGraphExecUpdate(b.exec, next.graph, &culprit, &result), hipErrorGraphExecUpdateFailure);
    CHECK(result == hipGraphExecUpdateErrorTopologyChanged && culprit == two);
    CHECK_EQ(b.run(), 6);
    CHECK_HIP(hipGraphAddDependencies(next.graph, &one, &two, 1));
    CHECK_HIP(hipGraphExecUpdate(b.exec, next.graph, &culprit, &result));
    CHECK_EQ(b.run(), 89);
    CHECK_HIP(hipGraphDestroyNode(two));
    CHECK_HIP(hipGraphAddEmptyNode(&two, next.graph, &one, 1));
    CHECK_ERROR(hipGraphExecUpdate(b.exec, next.graph, &culprit, &result), hipErrorGraphExecUpdateFailure);
    CHECK_EQ(result, hipGraphExecUpdateErrorNodeTypeChanged);
}

TEST(a_change_spares_queued_launches_and_launches_keep_their_order)
{
    Bench b, other;
    hipGraphNode_t node = add_call(b.graph, {}, {append, b.words, 1});
    CHECK_EQ(b.run(), 1);
    gate held = close_gate(b.stream);
    CHECK_HIP(hipGraphLaunch(b.exec, b.stream));
    CHECK_HIP(hipGraphExecKernelNodeSetParams(b.exec, node, Call(append, b.words, 2).get()));
    CHECK_HIP(hipGraphLaunch(b.exec, other.stream));
    CHECK_HIP(hipGraphExecDestroy(std::exchange(b.exec, nullptr)));
    open_gate(held);
    CHECK_HIP(hipDeviceSynchronize());
    CHECK_EQ(b.words[0], 12);
}

TEST(event_and_value_nodes_reach_outside)
{
    Bench b, other;
    hipEvent_t before, after;
    hipGraphNode_t wait, record, batch;
    CHECK_HIP(hipEventCreate(&before));
    CHECK_HIP(hipEventCreate(&after));
    CHECK_HIP(hipGraphAddEventWaitNode(&wait, b.graph, nullptr, 0, before));
    hipGraphNode_t kernel = add_call(b.graph, {wait}, {append, b.words, 2});
    hipStreamBatchMemOpParams write = {};
    write.writeValue.operation = hipStreamMemOpWriteValue32;
    write.writeValue.address = b.words + 1;
    write.writeValue.value = 77;
    hipBatchMemOpNodeParams params = {nullptr, 1, &write, 0};
    CHECK_HIP(hipGraphAddBatchMemOpNode(&batch, b.graph, &kernel, 1, &params));
    CHECK_HIP(hipGraphAddEventRecordNode(&record, b.graph, &batch, 1, after));
    b.instantiate();

    gate held = close_gate(other.stream);
    CHECK_HIP(hipLaunchHostFunc(other.stream, append_nine, b.words));
    CHECK_HIP(hipEventRecord(before, other.stream));
    CHECK_HIP(hipGraphLaunch(b.exec, b.stream));
    CHECK_ERROR(hipEventQuery(after), hipErrorNotReady);
    open_gate(held);
    CHECK_HIP(hipEventSynchronize(after));
    CHECK(b.words[0] == 92 && b.words[1] == 77);
    CHECK_HIP(hipEventDestroy(before));
    CHECK_HIP(hipEventDestroy(after));
}

TEST(capture_follows_forks_and_joins)
{
    for (auto mode : {hipStreamCaptureModeGlobal, hipStreamCaptureModeThreadLocal, hipStreamCaptureModeRelaxed}) {
        Bench b, side;
        hipEvent_t event;
        hipStreamCaptureStatus status;
        CHECK_HIP(hipEventCreate(&event));
        b.begin(mode);
        CHECK_HIP(hipMemsetD32Async(b.device, 1, 1, b.stream));
        CHECK_HIP(hipEventRecord(event, b.stream));
        CHECK_HIP(hipStreamWaitEvent(side.stream, event, 0));
        add<<<1, 2, 0, side.stream>>>(b.device, 1);
        add<<<1, 1, 0, b.stream>>>(b.device, 4);
        CHECK_HIP(hipEventRecord(event, side.stream));
        CHECK_HIP(hipStreamWaitEvent(b.stream, event, 0));
        CHECK_HIP(hipMemcpyAsync(b.words, b.device, sizeof(int), hipMemcpyDeviceToHost, b.stream));
        CHECK_HIP(hipLaunchHostFunc(b.stream, append_nine, b.words));
        CHECK_HIP(hipStreamIsCapturing(side.stream, &status));
        CHECK_EQ(status, hipStreamCaptureStatusActive);
        CHECK_HIP(b.end());
        CHECK_HIP(hipStreamIsCapturing(side.stream, &status));
        CHECK_EQ(status, hipStreamCaptureStatusNone);
        CHECK(count_nodes(b.graph) == 5 && count_edges(b.graph) == 5 && b.words[0] == 0);
        CHECK_EQ(b.run(), 79);
        CHECK_EQ(b.run(), 79);
        CHECK_HIP(hipEventDestroy(event));
    }
}

TEST(capture_mixes_with_nodes_made_by_hand)
{
    Bench b;
    hipGraphNode_t first = add_call(b.graph, {}, {append, b.words, 1});
    CHECK_HIP(hipStreamBeginCaptureToGraph(b.stream, b.graph, &first, nullptr, 1, hipStreamCaptureModeGlobal));
    append<<<1, 1, 0, b.stream>>>(b.words, 2);
    hipStreamCaptureStatus status;
    hipGraph_t graph;
    const hipGraphNode_t *tail;
    size_t count;
    CHECK_HIP(hipStreamGetCaptureInfo_v2(b.stream, &status, nullptr, &graph, &tail, &count));
    REQUIRE(graph == b.graph && count == 1);
    hipKernelNodeParams params;
    CHECK_HIP(hipGraphKernelNodeGetParams(tail[0], &params));
    CHECK(params.func == (void *)append && *(int *)params.kernelParams[1] == 2);
    hipGraphNode_t third = add_call(graph, {tail[0]}, {append, b.words, 3});
    CHECK_HIP(hipStreamUpdateCaptureDependencies(b.stream, &third, 1, hipStreamSetCaptureDependencies));
    append<<<1, 1, 0, b.stream>>>(b.words, 4);
    CHECK_HIP(hipStreamEndCapture(b.stream, &graph));
    CHECK_EQ(b.run(), 1234);
}

TEST(what_spoils_a_capture)
{
    Bench b, side;
    hipEvent_t event;
    CHECK_HIP(hipEventCreate(&event));
    CHECK_ERROR(hipStreamBeginCapture(nullptr, hipStreamCaptureModeGlobal), hipErrorStreamCaptureUnsupported);
    CHECK_ERROR(b.end(), hipErrorIllegalState);
    auto spoils = [&](hipError_t expected, auto call) {
        b.begin();
        CHECK_HIP(hipEventRecord(event, b.stream));
        CHECK_ERROR(call(), expected);
        CHECK_ERROR(hipMemsetAsync(b.device, 0, 4, b.stream), hipErrorStreamCaptureInvalidated);
        CHECK_ERROR(b.end(), hipErrorStreamCaptureInvalidated);
    };
    spoils(hipErrorStreamCaptureUnsupported, [&] { return hipStreamSynchronize(b.stream); });
    spoils(hipErrorStreamCaptureUnsupported, [&] { return hipDeviceSynchronize(); });
    spoils(hipErrorStreamCaptureUnsupported, [&] { return hipFree(side.device); });
    spoils(hipErrorStreamCaptureImplicit, [&] { return hipMemset(b.device, 0, 4); });
    spoils(hipErrorCapturedEvent, [&] { return hipEventQuery(event); });

    b.begin();
    CHECK_HIP(hipEventRecord(event, b.stream));
    CHECK_HIP(hipStreamWaitEvent(side.stream, event, 0));
    add<<<1, 1, 0, side.stream>>>(b.words, 1);
    CHECK_ERROR(b.end(), hipErrorStreamCaptureUnjoined);
    add<<<1, 1, 0, side.stream>>>(b.words, 2);
    CHECK_HIP(hipStreamSynchronize(side.stream));
    CHECK_EQ(b.words[0], 2);
    CHECK_HIP(hipEventDestroy(event));
}

TEST(modes_say_whom_a_capture_restricts)
{
    const hipError_t refused = hipErrorStreamCaptureUnsupported;
    const struct {
        hipStreamCaptureMode mode;
        hipError_t here, elsewhere;
    } cases[] = {
        {hipStreamCaptureModeGlobal, refused, refused},
        {hipStreamCaptureModeThreadLocal, refused, hipSuccess},
        {hipStreamCaptureModeRelaxed, hipSuccess, hipSuccess},
    };
    for (auto c : cases) {
        Bench b;
        void *memory[3] = {};
        b.begin(c.mode);
        hipStreamCaptureMode own = hipStreamCaptureModeRelaxed;
        CHECK_HIP(hipThreadExchangeStreamCaptureMode(&own));
        CHECK_HIP(hipMalloc(&memory[0], 4));
        CHECK_HIP(hipThreadExchangeStreamCaptureMode(&own));
        std::thread([&] { CHECK_ERROR(hipMalloc(&memory[1], 4), c.elsewhere); }).join();
        CHECK_ERROR(hipMalloc(&memory[2], 4), c.here);
        if (c.here)
            std::thread([&] { CHECK_ERROR(b.end(), hipErrorStreamCaptureWrongThread); }).join();
        CHECK_ERROR(b.end(), c.here ? hipErrorStreamCaptureInvalidated : hipSuccess);
        for (void *block : memory)
            CHECK_HIP(hipFree(block));
    }
}

static size_t graph_memory()
{
    size_t bytes = 0;
    CHECK_HIP(hipDeviceGetGraphMemAttribute(0, hipGraphMemAttrReservedMemCurrent, &bytes));
    return bytes;
}

TEST(memory_nodes_reuse_what_was_freed)
{
    SKIP_UNDER_CHECKER("the checker uses no block again");
    const size_t size = 4 << 20;
    Bench b;
    int *blocks[3];
    b.begin();
    for (int *&block : blocks) {
        CHECK_HIP(hipMallocAsync(&block, size, b.stream));
        CHECK_HIP(hipMemcpyAsync(block, b.words, sizeof(int), hipMemcpyDefault, b.stream));
        append<<<1, 1, 0, b.stream>>>(block, 5);
        CHECK_HIP(hipMemcpyAsync(b.words, block, sizeof(int), hipMemcpyDefault, b.stream));
        CHECK_HIP(hipFreeAsync(block, b.stream));
    }
    CHECK_HIP(b.end());
    CHECK_EQ(graph_memory(), 0);
    for (int round = 0; round < 2; round++) {
        CHECK_EQ(b.run(), 555);
        CHECK_EQ(graph_memory(), size);
        CHECK_HIP(hipDeviceGraphMemTrim(0));
        CHECK_EQ(graph_memory(), 0);
    }
    hipGraphExec_t second;
    CHECK_ERROR(hipGraphInstantiateWithFlags(&second, b.graph, 0), hipErrorNotSupported);
}

TEST(memory_can_outlive_its_graph)
{
    for (bool frees_itself : {false, true}) {
        int *block, value = 0;
        {
            Bench b;
            b.begin();
            CHECK_HIP(hipMallocAsync(&block, 4096, b.stream));
            CHECK_HIP(hipMemsetD32Async(block, 42, 1, b.stream));
            CHECK_HIP(b.end());
            CHECK_ERROR(hipFree(block), hipErrorInvalidValue);
            b.instantiate(frees_itself ? hipGraphInstantiateFlagAutoFreeOnLaunch : 0);
            b.run();
            CHECK_ERROR(hipGraphLaunch(b.exec, b.stream), frees_itself ? hipSuccess : hipErrorInvalidValue);
            CHECK_HIP(hipFreeAsync(block, b.stream));
            b.run();
        }
        CHECK_HIP(hipDeviceGraphMemTrim(0));
        CHECK_HIP(hipMemcpy(&value, block, sizeof value, hipMemcpyDeviceToHost));
        CHECK_EQ(value, 42);
        CHECK_HIP(hipFree(block));
        CHECK_EQ(graph_memory(), 0);
    }
}

TEST(a_user_object_outlives_graphs_and_launches)
{
    Bench b;
    hipUserObject_t object;
    hipGraph_t clone;
    CHECK_HIP(hipUserObjectCreate(&object, b.words, append_nine, 1, hipUserObjectNoDestructorSync));
    CHECK_HIP(hipGraphRetainUserObject(b.graph, object, 1, hipGraphUserObjectMove));
    add_call(b.graph, {}, {append, b.words, 1});
    CHECK_HIP(hipGraphClone(&clone, b.graph));
    CHECK_HIP(hipGraphDestroy(std::exchange(b.graph, clone)));
    b.instantiate();
    CHECK_HIP(hipGraphReleaseUserObject(b.graph, object, 1));
    struct gate gate = close_gate(b.stream);
    CHECK_HIP(hipGraphLaunch(b.exec, b.stream));
    CHECK_HIP(hipGraphExecDestroy(std::exchange(b.exec, nullptr)));
    CHECK_EQ(b.words[0], 0);
    open_gate(gate);
    CHECK_HIP(hipDeviceSynchronize());
    CHECK_EQ(b.words[0], 19);
    CHECK_ERROR(hipUserObjectRetain(object, 1), hipErrorInvalidValue);
}

TEST(a_graph_is_drawn)
{
    Bench b;
    hipGraphNode_t kernel = add_call(b.graph, {}, {append, b.words, 1}), copy;
    CHECK_HIP(hipGraphAddMemcpyNode1D(&copy, b.graph, &kernel, 1, b.device, b.words, 12, hipMemcpyDefault));
    std::string path = "graph-" + std::to_string(getpid()) + ".dot";
    REQUIRE(CHECK_HIP(hipGraphDebugDotPrint(b.graph, path.c_str(), hipGraphDebugDotFlagsKernelNodeParams)));
    char text[1024] = "";
    FILE *file = fopen(path.c_str(), "r");
    REQUIRE(file);
    CHECK(fread(text, 1, sizeof text - 1, file));
    fclose(file);
    remove(path.c_str());
    for (const char *part : {"digraph", "append", "<<<(1,1,1), (1,1,1), 0>>>", "HtoD, 12 bytes", "n1 -> n2;"})
        CHECK_CONTAINS(text, part);
}

TEST(nodes_stay_on_their_devices)
{
    int count = 0;
    CHECK_HIP(hipGetDeviceCount(&count));
    if (count < 2)
        SKIP("it needs two devices");
    Bench b;
    int values[2] = {};
    Nodes before;
    for (int device : {1, 0}) {
        void *address;
        CHECK_HIP(hipSetDevice(device));
        CHECK_HIP(hipGetSymbolAddress(&address, variable));
        CHECK_HIP(hipMemset(address, 0, sizeof variable));
        CHECK_HIP(hipDeviceSynchronize());
        before = {add_call(b.graph, before, {append, b.words, 1 + device})};
        before = {add_call(b.graph, before, {append, (int *)address, 3 + device})};
        CHECK_HIP(hipGraphAddMemcpyNodeFromSymbol(&before[0], b.graph, before.data(), 1, &values[device], variable,
                                                  sizeof(int), 0, hipMemcpyDefault));
    }
    CHECK_EQ(b.run(), 21);
    CHECK(values[0] == 3 && values[1] == 4);
}

// Anything quadratic or recursive in the size of a graph would not end, or would overflow the stack.
TEST(a_long_and_wide_graph)
{
    const int size = 50000;
    Bench b;
    hipGraphNode_t root = add_call(b.graph, {}, {add, b.words, 1}), node;
    Nodes chain(size), fan(size);
    for (int i = 0; i < size; i++) {
        CHECK_HIP(hipGraphAddEmptyNode(&chain[i], b.graph, nullptr, 0));
        CHECK_HIP(hipGraphAddEmptyNode(&fan[i], b.graph, &root, 1));
    }
    CHECK_HIP(hipGraphAddDependencies(b.graph, &chain[1], &chain[0], size - 1));
    node = add_call(b.graph, fan, {append, b.words, 2});
    CHECK_HIP(hipGraphAddDependencies(b.graph, &node, &chain.back(), 1));
    add_call(b.graph, {chain[0]}, {append, b.words, 3});
    CHECK_EQ(b.run(), 123);
}

TEST(a_reset_ends_a_graph_s_life)
{
    hipGraph_t graph;
    hipGraphExec_t exec;
    int *word;
    CHECK_HIP(hipMalloc(&word, sizeof *word));
    CHECK_HIP(hipMemset(word, 0, sizeof *word));
    CHECK_HIP(hipGraphCreate(&graph, 0));
    add_call(graph, {}, {add, word, 1});
    CHECK_HIP(hipGraphInstantiateWithFlags(&exec, graph, 0));
    CHECK_HIP(hipGraphLaunch(exec, nullptr));
    CHECK_HIP(hipDeviceReset());
    CHECK_ERROR(hipGraphLaunch(exec, nullptr), hipErrorContextIsDestroyed);
    CHECK_HIP(hipGraphExecDestroy(exec));
    CHECK_HIP(hipGraphDestroy(graph));
}
