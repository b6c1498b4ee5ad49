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
    {NULL, NULL},
};

static char *image;
static void *module, *kernel;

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

static bool launch(struct problem *p)
{
    void *addresses[MAX_ARGUMENTS];
    peer_addresses(p, addresses);
    return succeeded(cuda.launch(kernel, p->grid[0], p->grid[1], p->grid[2], p->block[0], p->block[1], p->block[2], 0,
                                 NULL, addresses, NULL));
}

const struct peer nvcc_peer = {"nvcc", open_device, load, allocate, release, upload, download, launch, wait_for_device};
