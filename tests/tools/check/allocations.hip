// Faults in managed, pinned and graph memory, and unwritten bytes that copies move.
#include "cases.h"

#include <fcntl.h>
#include <unistd.h>

__global__ void accumulate(const int *in, int *out)
{
    int value = in[global_id()]; // managed: uninitialized, pinned_tail: uninitialized, staged: uninitialized
    out[global_id()] += value;
}

CASE(managed)
{
    array<int> out(256);
    int *in;
    HIP(hipMallocManaged(&in, 256 * sizeof(int)));
    for (int i = 0; fixed && i < 256; i++)
        in[i] = 0;
    accumulate<<<1, 256>>>(in, out);
    HIP(hipFree(in));
}

// The system writes it, and all with zeros.
CASE(pinned_tail)
{
    int count = getpagesize(), zeros = open("/dev/zero", O_RDONLY), *in;
    ssize_t size = fixed ? count * sizeof(int) : count;
    array<int> out(count);
    HIP(hipHostMalloc(&in, count * sizeof(int)));
    MUST(read(zeros, in, size) == size && !close(zeros));
    accumulate<<<count / 256, 256>>>(in, out);
    HIP(hipHostFree(in));
}

CASE(staged)
{
    array<int> in(256, UNWRITTEN), out(256);
    int *staged;
    HIP(hipHostMalloc(&staged, 256 * sizeof(int)));
    if (fixed)
        memset(staged, 0, 256 * sizeof(int));
    HIP(hipMemcpy(in, staged, 256 * sizeof(int), hipMemcpyHostToDevice));
    accumulate<<<1, 256>>>(in, out);
    HIP(hipHostFree(staged));
}

__global__ void add_one(int *data)
{
    data[global_id()]++; // copied_over: uninitialized, graph_unwritten: uninitialized, no_peer_access: out-of-bounds
}

CASE(copied_over)
{
    array<int> data(4096), junk(256, UNWRITTEN);
    HIP(hipMemcpy(data + 2048, junk, 256 * sizeof(int), hipMemcpyDeviceToDevice));
    add_one<<<8, 256>>>(data);
    add_one<<<7, 256>>>(data + (fixed ? 2304 : 2048));
}

__global__ void fetch(hipTextureObject_t texture, float *out)
{
    out[threadIdx.x] = tex1D<float>(texture, threadIdx.x + 0.5f) + 1; // empty_array: uninitialized
}

// The filter reaches past the part that is filled.
CASE(empty_array)
{
    array<float> texels(32, ZEROS);
    hipChannelFormatDesc format = hipCreateChannelDesc<float>();
    hipResourceDesc resource = {};
    hipTextureDesc sampling = {};
    hipTextureObject_t texture;
    resource.resType = hipResourceTypeArray;
    sampling.filterMode = hipFilterModeLinear;
    HIP(hipMallocArray(&resource.res.array.array, &format, 64));
    if (fixed)
        HIP(hipMemcpy2DToArray(resource.res.array.array, 0, 0, texels, 128, 128, 1, hipMemcpyDeviceToDevice));
    HIP(hipCreateTextureObject(&texture, &resource, &sampling, nullptr));
    fetch<<<1, 32>>>(texture, texels);
    HIP(hipDestroyTextureObject(texture));
    HIP(hipFreeArray(resource.res.array.array));
}

struct padded {
    double value;
    char tag;
};

__global__ void fill_rows(padded *rows, int pitch, int count)
{
    if (global_id() < count) {
        rows[blockIdx.x * pitch + threadIdx.x].value = 1;
        rows[blockIdx.x * pitch + threadIdx.x].tag = 2;
    }
}

// These two give notes.
CASE(short_results)
{
    static padded results[4 * 40];
    array<padded> rows(4 * 40, UNWRITTEN);
    fill_rows<<<4, 32>>>(rows, 40, fixed ? 128 : 127);
    HIP(hipMemcpy(results, rows, sizeof results, hipMemcpyDeviceToHost)); // short_results: uninitialized
    MUST(rows.at(0).tag == 2);
}

CASE(pinned_leak)
{
    void *data;
    HIP(hipHostMalloc(&data, 100)); // pinned_leak: note
    if (fixed)
        HIP(hipHostFree(data));
}

__device__ int *far_table[100];

__global__ void follow_table(int *sum, int count)
{
    for (int i = 0; i < count; i++)
        *sum += *far_table[i];
}

// With so much allocated, a kernel is let into what its arguments do not name only when it comes to it.
CASE(much_allocated)
{
    array<int> sum(1, ZEROS);
    int *table[100];
    for (int *&entry : table) {
        HIP(hipMalloc(&entry, 1 << 16));
        HIP(hipMemsetD32(entry, 1, 1));
    }
    HIP(hipMemcpyToSymbol(far_table, table, sizeof table));
    for (int count : {1, 100, 2})
        follow_table<<<1, 1>>>(sum, count);
    MUST(sum.at(0) == 103);
    MUST(fixed || *table[1] == 1); // much_allocated: host-access
    for (int *entry : table)
        HIP(hipFree(entry));
}

CASE(no_peer_access)
{
    array<int> data(64);
    if (hipSetDevice(1) != hipSuccess)
        return;
    if (fixed)
        HIP(hipDeviceEnablePeerAccess(0, 0));
    add_one<<<1, 64>>>(data);
    HIP(hipDeviceSynchronize());
    HIP(hipSetDevice(0));
}

// What is given to `work` while this lasts becomes a graph, which is then launched.
struct capture {
    stream work;
    hipGraphExec_t exec = nullptr;
    capture() { HIP(hipStreamBeginCapture(work, hipStreamCaptureModeGlobal)); }
    capture(const capture &) = delete;
    ~capture() { (void)hipGraphExecDestroy(exec); }
    void launch()
    {
        hipGraph_t graph;
        if (!exec) {
            HIP(hipStreamEndCapture(work, &graph));
            HIP(hipGraphInstantiate(&exec, graph, nullptr, nullptr, 0));
            HIP(hipGraphDestroy(graph));
        }
        HIP(hipGraphLaunch(exec, work));
    }
};

__global__ void clear(int *data) // clang-format off
{
    data[global_id()] = 0; // graph_overrun: out-of-bounds, after_free_node: use-after-free, after_graph: use-after-free, beside_free_node: use-after-free
} // clang-format on

CASE(graph_overrun)
{
    capture graph;
    int *data;
    HIP(hipMallocAsync(&data, 1000 * sizeof(int), graph.work));
    clear<<<fixed ? 3 : 4, 256, 0, graph.work>>>(data);
    HIP(hipFreeAsync(data, graph.work));
    graph.launch();
}

CASE(after_free_node)
{
    capture graph;
    int *old, *fresh;
    HIP(hipMallocAsync(&old, 256, graph.work));
    HIP(hipFreeAsync(old, graph.work));
    HIP(hipMallocAsync(&fresh, 256, graph.work));
    clear<<<1, 64, 0, graph.work>>>(fixed ? fresh : old);
    HIP(hipFreeAsync(fresh, graph.work));
    graph.launch();
    graph.launch();
}

CASE(after_graph)
{
    capture graph;
    int *data;
    HIP(hipMallocAsync(&data, 256, graph.work));
    graph.launch();
    clear<<<1, 64, 0, graph.work>>>(data);
    HIP(hipFreeAsync(data, graph.work));
    if (fixed)
        graph.launch();
    clear<<<1, 64, 0, graph.work>>>(data);
    if (fixed)
        HIP(hipFree(data));
}

CASE(beside_free_node)
{
    capture graph;
    stream side;
    hipEvent_t event;
    int *data;
    HIP(hipEventCreate(&event));
    HIP(hipMallocAsync(&data, 256, graph.work));
    HIP(hipEventRecord(event, graph.work));
    HIP(hipStreamWaitEvent(side, event, 0));
    clear<<<1, 64, 0, side>>>(data);
    HIP(hipEventRecord(event, side));
    if (!fixed)
        HIP(hipFreeAsync(data, graph.work)); // beside_free_node: use-after-free
    HIP(hipStreamWaitEvent(graph.work, event, 0));
    if (fixed)
        HIP(hipFreeAsync(data, graph.work));
    graph.launch();
    HIP(hipEventDestroy(event));
}

// What one launch wrote is not there for the next.
CASE(graph_unwritten)
{
    capture graph;
    int *data;
    HIP(hipMallocAsync(&data, 256, graph.work));
    for (int round = 0; round < 2; round++) {
        graph.launch();
        if (fixed || !round)
            HIP(hipMemsetAsync(data, 0, 256, graph.work));
        add_one<<<1, 64, 0, graph.work>>>(data);
        HIP(hipFreeAsync(data, graph.work));
    }
}

CASE(graph_leak)
{
    capture graph;
    void *data;
    HIP(hipMallocAsync(&data, 256, graph.work)); // graph_leak: leak
    graph.launch();
    if (fixed)
        HIP(hipFree(data));
}
