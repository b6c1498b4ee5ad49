// Conditional nodes of graphs.
#include <unistd.h>

#include <initializer_list>

#include "test.h"

__global__ void set(cudaGraphConditionalHandle handle, const int *value)
{
    cudaGraphSetConditional(handle, *value);
}

__global__ void append(int *digits, int digit)
{
    *digits = 10 * *digits + digit;
}

__global__ void count_down(cudaGraphConditionalHandle handle, int *left)
{
    cudaGraphSetConditional(handle, --*left > 0);
}

// Captures work into a graph, one node after another.
struct Builder {
    cudaGraph_t graph;
    cudaStream_t stream;

    explicit Builder(cudaGraph_t into = nullptr) : graph(into)
    {
        if (!graph)
            CHECK_CUDA(cudaGraphCreate(&graph, 0));
        CHECK_CUDA(cudaStreamCreate(&stream));
        CHECK_CUDA(cudaStreamBeginCaptureToGraph(stream, graph, nullptr, nullptr, 0, cudaStreamCaptureModeRelaxed));
    }

    cudaGraphConditionalHandle handle(unsigned initial = 0) const
    {
        cudaGraphConditionalHandle made = 0;
        CHECK_CUDA(cudaGraphConditionalHandleCreate(&made, graph, initial, initial ? cudaGraphCondAssignDefault : 0));
        return made;
    }

    cudaGraph_t *choose(cudaGraphConditionalHandle handle, cudaGraphConditionalNodeType type, unsigned size) const
    {
        cudaStreamCaptureStatus status;
        const cudaGraphNode_t *before;
        size_t count;
        cudaGraphNode_t node;
        cudaGraphNodeType found;
        cudaGraphNodeParams params = {};
        params.type = cudaGraphNodeTypeConditional;
        params.conditional = {handle, type, size, nullptr};
        CHECK_CUDA(cudaStreamGetCaptureInfo(stream, &status, nullptr, nullptr, &before, &count));
        CHECK_CUDA(cudaGraphAddNode(&node, graph, before, count, &params));
        CHECK_CUDA(cudaGraphNodeGetType(node, &found));
        CHECK_EQ(found, cudaGraphNodeTypeConditional);
        CHECK_CUDA(cudaStreamUpdateCaptureDependencies(stream, &node, 1, cudaStreamSetCaptureDependencies));
        return params.conditional.phGraph_out;
    }

    cudaGraph_t end()
    {
        CHECK_CUDA(cudaStreamEndCapture(stream, &graph));
        CHECK_CUDA(cudaStreamDestroy(stream));
        return graph;
    }
};

struct Words {
    int *input, *digits;

    Words()
    {
        CHECK_CUDA(cudaMallocManaged(&input, 2 * sizeof(int)));
        digits = input + 1;
    }
    ~Words() { CHECK_CUDA(cudaFree(input)); }

    int after(cudaGraphExec_t exec, int value) const
    {
        *input = value;
        *digits = 0;
        CHECK_CUDA(cudaGraphLaunch(exec, nullptr));
        CHECK_CUDA(cudaStreamSynchronize(nullptr));
        return *digits;
    }
};

// Body i appends first + i, and a node that follows appends 9.
static cudaGraph_t branches(const Words &words, cudaGraphConditionalNodeType type, unsigned size, int first = 1,
                            cudaGraphNode_t *first_kernel = nullptr)
{
    Builder outer;
    auto handle = outer.handle();
    set<<<1, 1, 0, outer.stream>>>(handle, words.input);
    cudaGraph_t *bodies = outer.choose(handle, type, size);
    append<<<1, 1, 0, outer.stream>>>(words.digits, 9);
    for (unsigned i = 0; i < size; i++) {
        Builder body(bodies[i]);
        append<<<1, 1, 0, body.stream>>>(words.digits, first + i);
        body.end();
    }
    size_t count = 1;
    if (first_kernel)
        CHECK_CUDA(cudaGraphGetNodes(bodies[0], first_kernel, &count));
    return outer.end();
}

static cudaGraphExec_t consume(cudaGraph_t graph)
{
    cudaGraphExec_t exec = nullptr;
    CHECK_CUDA(cudaGraphInstantiate(&exec, graph));
    CHECK_CUDA(cudaGraphDestroy(graph));
    return exec;
}

TEST(if_else_and_switch)
{
    const struct {
        cudaGraphConditionalNodeType type;
        unsigned size;
        int digits[4];
    } cases[] = {{cudaGraphCondTypeIf, 1, {9, 19, 19, 19}},
                 {cudaGraphCondTypeIf, 2, {29, 19, 19, 19}},
                 {cudaGraphCondTypeSwitch, 3, {19, 29, 39, 9}}};
    Words words;
    for (const auto &each : cases) {
        cudaGraphExec_t exec = consume(branches(words, each.type, each.size));
        for (int value : {0, 1, 2, 3})
            CHECK_EQ(words.after(exec, value), each.digits[value]);
        CHECK_CUDA(cudaGraphExecDestroy(exec));
    }
}

// Each trip appends 1 unless it is the last, and then 2.
static cudaGraphExec_t loop(const Words &words)
{
    Builder outer;
    auto again = outer.handle(1);
    Builder trip(*outer.choose(again, cudaGraphCondTypeWhile, 1));
    auto more = trip.handle();
    count_down<<<1, 1, 0, trip.stream>>>(again, words.input);
    set<<<1, 1, 0, trip.stream>>>(more, words.input);
    Builder inner(*trip.choose(more, cudaGraphCondTypeIf, 1));
    append<<<1, 1, 0, inner.stream>>>(words.digits, 1);
    append<<<1, 1, 0, trip.stream>>>(words.digits, 2);
    inner.end();
    trip.end();
    return consume(outer.end());
}

TEST(a_loop_with_a_branch_starts_afresh_at_each_launch)
{
    Words words;
    cudaGraphExec_t exec = loop(words);
    CHECK_EQ(words.after(exec, 3), 12122);
    CHECK_EQ(words.after(exec, 1), 2);
    CHECK_EQ(words.after(exec, 2), 122);
    CHECK_CUDA(cudaGraphExecDestroy(exec));
}

static void hold(void *is_open)
{
    while (!__atomic_load_n((bool *)is_open, __ATOMIC_ACQUIRE))
        usleep(100);
}

TEST(a_launch_does_not_wait_and_outlives_its_graph)
{
    Words words;
    cudaGraphExec_t exec = loop(words);
    *words.input = 2;
    *words.digits = 0;
    bool is_open = false;
    CHECK_CUDA(cudaLaunchHostFunc(nullptr, hold, &is_open));
    CHECK_CUDA(cudaGraphLaunch(exec, nullptr));
    CHECK_CUDA(cudaGraphExecDestroy(exec));
    __atomic_store_n(&is_open, true, __ATOMIC_RELEASE);
    CHECK_CUDA(cudaDeviceSynchronize());
    CHECK_EQ(*words.digits, 122);
}

TEST(bodies_can_be_changed)
{
    Words words;
    cudaGraphNode_t kernel;
    cudaGraph_t graph = branches(words, cudaGraphCondTypeIf, 2, 1, &kernel);
    cudaGraph_t other = branches(words, cudaGraphCondTypeIf, 2, 5),
                unlike = branches(words, cudaGraphCondTypeSwitch, 2);
    cudaGraphExec_t exec;
    cudaGraphExecUpdateResultInfo outcome;
    REQUIRE(!cudaGraphInstantiate(&exec, graph));
    CHECK_EQ(words.after(exec, 1), 19);
    CHECK_CUDA(cudaGraphNodeSetEnabled(exec, kernel, 0));
    CHECK_EQ(words.after(exec, 1), 9);
    CHECK_CUDA_ERROR(cudaGraphExecUpdate(exec, unlike, &outcome), cudaErrorGraphExecUpdateFailure);
    CHECK_CUDA(cudaGraphExecUpdate(exec, other, &outcome));
    for (cudaGraph_t each : {graph, other, unlike})
        CHECK_CUDA(cudaGraphDestroy(each));
    CHECK_EQ(words.after(exec, 0), 69);
    CHECK_CUDA(cudaGraphExecDestroy(exec));
}

TEST(what_would_share_a_condition_is_refused)
{
    cudaGraph_t graph, clone;
    cudaGraphNode_t node;
    cudaGraphExec_t exec, second;
    cudaGraphNodeParams params = {};
    params.type = cudaGraphNodeTypeConditional;
    params.conditional = {0, cudaGraphCondTypeWhile, 1, nullptr};
    CHECK_CUDA(cudaGraphCreate(&graph, 0));
    CHECK_CUDA_ERROR(cudaGraphAddNode(&node, graph, nullptr, 0, &params), cudaErrorInvalidValue);
    CHECK_CUDA(cudaGraphConditionalHandleCreate(&params.conditional.handle, graph));
    params.conditional.size = 2;
    CHECK_CUDA_ERROR(cudaGraphAddNode(&node, graph, nullptr, 0, &params), cudaErrorInvalidValue);
    params.conditional.size = 1;
    REQUIRE(!cudaGraphAddNode(&node, graph, nullptr, 0, &params));
    CHECK_CUDA_ERROR(cudaGraphChildGraphNodeGetGraph(node, &clone), cudaErrorInvalidValue);
    CHECK_CUDA_ERROR(cudaGraphAddNode(&node, graph, nullptr, 0, &params), cudaErrorInvalidValue);
    CHECK_CUDA_ERROR(cudaGraphClone(&clone, graph), cudaErrorNotSupported);
    CHECK_CUDA(cudaGraphInstantiate(&exec, graph));
    CHECK_CUDA_ERROR(cudaGraphInstantiate(&second, graph), cudaErrorNotSupported);
    CHECK_CUDA(cudaGraphExecDestroy(exec));

    cudaEvent_t event;
    CHECK_CUDA(cudaEventCreate(&event));
    CHECK_CUDA(cudaGraphAddEventRecordNode(&node, *params.conditional.phGraph_out, nullptr, 0, event));
    CHECK_CUDA_ERROR(cudaGraphInstantiate(&exec, graph), cudaErrorNotSupported);
    CHECK_CUDA(cudaEventDestroy(event));
    CHECK_CUDA(cudaGraphDestroy(graph));
}
