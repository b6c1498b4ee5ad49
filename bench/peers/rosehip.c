/* Rosehip, on the device that ROSEHIP_DEVICE names, running what `hipcc --genco` made of the kernels. The peer
 * `shipped` runs what `--aot` added to that, with no compiler. */
#include <hip/hip_runtime_api.h>
#include <stdio.h>
#include <stdlib.h>

#include "peer.h"

static const char *file = "kernels.co";
static hipModule_t module;
static hipFunction_t kernel;
static hipStream_t graph_stream;
static hipGraphExec_t executable;

static bool succeeded(hipError_t error)
{
    return error == hipSuccess || peer_fail("%s", hipGetErrorName(error));
}

static bool open_device(char *description, size_t capacity)
{
    hipDeviceProp_t properties;
    if (!succeeded(hipGetDeviceProperties(&properties, 0)) || !succeeded(hipFree(NULL)))
        return false;
    snprintf(description, capacity, "%s, %d multiprocessors", properties.name, properties.multiProcessorCount);
    return true;
}

static bool open_without_compiler(char *description, size_t capacity)
{
    file = "shipped.co";
    setenv("ROSEHIP_JIT", "0", 1);
    setenv("ROSEHIP_CACHE_DIR", "", 1);
    return open_device(description, capacity);
}

static bool load(const struct benchmark *benchmark)
{
    static char *image;
    if (!image && !(image = peer_read(file)))
        return false;
    return (module || succeeded(hipModuleLoadData(&module, image))) &&
           succeeded(hipModuleGetFunction(&kernel, module, kernel_name(benchmark)));
}

static bool allocate(size_t size, void **array)
{
    return succeeded(hipMalloc(array, size));
}

static void release(void *array)
{
    succeeded(hipFree(array));
}

static bool wait_for_device(void)
{
    return succeeded(hipDeviceSynchronize());
}

static bool upload(void *array, const void *from, size_t size)
{
    return succeeded(hipMemcpy(array, from, size, hipMemcpyHostToDevice)) && wait_for_device();
}

static bool download(void *to, void *array, size_t size)
{
    return succeeded(hipMemcpy(to, array, size, hipMemcpyDeviceToHost));
}

static bool launch_in(hipStream_t stream, struct problem *p)
{
    void *addresses[MAX_ARGUMENTS];
    peer_addresses(p, addresses);
    return succeeded(hipModuleLaunchKernel(kernel, p->grid[0], p->grid[1], p->grid[2], p->block[0], p->block[1],
                                           p->block[2], 0, stream, addresses, NULL));
}

static bool launch(struct problem *problem)
{
    return launch_in(NULL, problem);
}

static bool capture(struct problem *problem, int launches)
{
    hipGraph_t graph;
    bool ok = succeeded(hipStreamCreateWithFlags(&graph_stream, hipStreamNonBlocking)) &&
              succeeded(hipStreamBeginCapture(graph_stream, hipStreamCaptureModeGlobal));
    for (int k = 0; ok && k < launches; k++)
        ok = launch_in(graph_stream, problem);
    return ok && succeeded(hipStreamEndCapture(graph_stream, &graph)) &&
           succeeded(hipGraphInstantiateWithFlags(&executable, graph, 0)) && succeeded(hipGraphDestroy(graph));
}

static bool replay(void)
{
    return succeeded(hipGraphLaunch(executable, graph_stream));
}

const struct peer rosehip_peer = {"rosehip", open_device,     load,    allocate, release, upload, download,
                                  launch,    wait_for_device, capture, replay};
const struct peer shipped_peer = {"shipped", open_without_compiler, load,    allocate, release, upload, download,
                                  launch,    wait_for_device,       capture, replay};
