/* What `nvcc -O3` made of the kernels, run through the CUDA driver. */
#include "peer.h"

static struct {
    int (*init)(unsigned flags);
    int (*error_name)(int error, const char **name);
    int (*device_name)(char *name, int capacity, int device);
    int (*retain_context)(void **context, int device);
    int (*set_context)(void *context);
    int (*load_module)(void **module, const void *image);
    int (*get_function)(void **function, void *module, const char *name);
    int (*allocate)(void **array, size_t size);
    int (*release)(void *array);
    int (*upload)(void *array, const void *from, size_t size);
    int (*download)(void *to, void *array, size_t size);
    int (*launch)(void *function, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned shared,
                  void *stream, void **arguments, void **extra);
    int (*wait)(void);
    int (*create_stream)(void **stream, unsigned flags);
    int (*begin_capture)(void *stream, int mode);
    int (*end_capture)(void *stream, void **graph);
    int (*instantiate)(void **executable, void *graph, unsigned long long flags);
    int (*destroy_graph)(void *graph);
    int (*launch_graph)(void *executable, void *stream);
} cuda;

static const struct peer_symbol symbols[] = {
    {"cuInit", &cuda.init},
    {"cuGetErrorName", &cuda.error_name},
    {"cuDeviceGetName", &cuda.device_name},
    {"cuDevicePrimaryCtxRetain", &cuda.retain_context},
    {"cuCtxSetCurrent", &cuda.set_context},
    {"cuModuleLoadData", &cuda.load_module},
    {"cuModuleGetFunction", &cuda.get_function},
    {"cuMemAlloc_v2", &cuda.allocate},
    {"cuMemFree_v2", &cuda.release},
    {"cuMemcpyHtoD_v2", &cuda.upload},
    {"cuMemcpyDtoH_v2", &cuda.download},
    {"cuLaunchKernel", &cuda.launch},
    {"cuCtxSynchronize", &cuda.wait},
    {"cuStreamCreate", &cuda.create_stream},
    {"cuStreamBeginCapture_v2", &cuda.begin_capture},
    {"cuStreamEndCapture", &cuda.end_capture},
    {"cuGraphInstantiateWithFlags", &cuda.instantiate},
    {"cuGraphDestroy", &cuda.destroy_graph},
    {"cuGraphLaunch", &cuda.launch_graph},
    {NULL, NULL},
};

static char *image;
static void *module, *kernel, *graph_stream, *executable;

static bool succeeded(int error)
{
    const char *name = NULL;
    return error == 0 || peer_fail("%s", cuda.error_name(error, &name) == 0 ? name : "an unknown CUDA error");
}

static bool open_device(char *description, size_t capacity)
{
    void *context;
    return peer_import("libcuda.so.1", symbols) && succeeded(cuda.init(0)) && (image = peer_read("kernels.fatbin")) &&
           succeeded(cuda.device_name(description, (int)capacity, 0)) && succeeded(cuda.retain_context(&context, 0)) &&
           succeeded(cuda.set_context(context));
}

static bool load(const struct benchmark *benchmark)
{
    return (module || succeeded(cuda.load_module(&module, image))) &&
           succeeded(cuda.get_function(&kernel, module, kernel_name(benchmark)));
}

static bool allocate(size_t size, void **array)
{
    return succeeded(cuda.allocate(array, size));
}

static void release(void *array)
{
    succeeded(cuda.release(array));
}

static bool wait_for_device(void)
{
    return succeeded(cuda.wait());
}

static bool upload(void *array, const void *from, size_t size)
{
    return succeeded(cuda.upload(array, from, size)) && wait_for_device();
}

static bool download(void *to, void *array, size_t size)
{
    return succeeded(cuda.download(to, array, size));
}

static bool launch_in(void *stream, struct problem *p)
{
    void *addresses[MAX_ARGUMENTS];
    peer_addresses(p, addresses);
    return succeeded(cuda.launch(kernel, p->grid[0], p->grid[1], p->grid[2], p->block[0], p->block[1], p->block[2], 0,
                                 stream, addresses, NULL));
}

static bool launch(struct problem *problem)
{
    return launch_in(NULL, problem);
}

static bool capture(struct problem *problem, int launches)
{
    enum { NON_BLOCKING = 1, GLOBAL_MODE = 0 };
    void *graph;
    bool ok = succeeded(cuda.create_stream(&graph_stream, NON_BLOCKING)) &&
              succeeded(cuda.begin_capture(graph_stream, GLOBAL_MODE));
    for (int k = 0; ok && k < launches; k++)
        ok = launch_in(graph_stream, problem);
    return ok && succeeded(cuda.end_capture(graph_stream, &graph)) &&
           succeeded(cuda.instantiate(&executable, graph, 0)) && succeeded(cuda.destroy_graph(graph));
}

static bool replay(void)
{
    return succeeded(cuda.launch_graph(executable, graph_stream));
}

const struct peer nvcc_peer = {"nvcc", open_device,     load,    allocate, release, upload, download,
                               launch, wait_for_device, capture, replay};
