/* PoCL and Intel's runtime, each on its CPU device, building every kernel from its text with default options. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "peer.h"

/* From the OpenCL specification, so that no header is needed. */
enum {
    PLATFORM_NAME = 0x0902,
    DEVICE_TYPE_CPU = 2,
    DEVICE_NAME = 0x102b,
    DRIVER_VERSION = 0x102d,
    MEMORY_READ_WRITE = 1,
    PROGRAM_BUILD_LOG = 0x1183,
};

static struct {
    int (*platforms)(unsigned capacity, void **platforms, unsigned *count);
    int (*platform_info)(void *platform, unsigned what, size_t capacity, void *value, size_t *size);
    int (*devices)(void *platform, uint64_t type, unsigned capacity, void **devices, unsigned *count);
    int (*device_info)(void *device, unsigned what, size_t capacity, void *value, size_t *size);
    void *(*create_context)(const void *properties, unsigned count, void **devices, void *notify, void *data,
                            int *error);
    void *(*create_queue)(void *context, void *device, uint64_t properties, int *error);
    void *(*create_program)(void *context, unsigned count, char **texts, const size_t *lengths, int *error);
    int (*build)(void *program, unsigned count, void **devices, const char *options, void *notify, void *data);
    int (*build_info)(void *program, void *device, unsigned what, size_t capacity, void *value, size_t *size);
    void *(*create_kernel)(void *program, const char *name, int *error);
    void *(*create_buffer)(void *context, uint64_t flags, size_t size, void *host, int *error);
    int (*release)(void *buffer);
    int (*write)(void *queue, void *buffer, unsigned blocking, size_t offset, size_t size, const void *from, unsigned,
                 void *, void *);
    int (*read)(void *queue, void *buffer, unsigned blocking, size_t offset, size_t size, void *to, unsigned, void *,
                void *);
    int (*set_argument)(void *kernel, unsigned index, size_t size, const void *value);
    int (*launch)(void *queue, void *kernel, unsigned dimensions, const size_t *offset, const size_t *global,
                  const size_t *local, unsigned, void *, void *);
    int (*finish)(void *queue);
} cl;

static const struct peer_symbol symbols[] = {
    {"clGetPlatformIDs", &cl.platforms},
    {"clGetPlatformInfo", &cl.platform_info},
    {"clGetDeviceIDs", &cl.devices},
    {"clGetDeviceInfo", &cl.device_info},
    {"clCreateContext", &cl.create_context},
    {"clCreateCommandQueue", &cl.create_queue},
    {"clCreateProgramWithSource", &cl.create_program},
    {"clBuildProgram", &cl.build},
    {"clGetProgramBuildInfo", &cl.build_info},
    {"clCreateKernel", &cl.create_kernel},
    {"clCreateBuffer", &cl.create_buffer},
    {"clReleaseMemObject", &cl.release},
    {"clEnqueueWriteBuffer", &cl.write},
    {"clEnqueueReadBuffer", &cl.read},
    {"clSetKernelArg", &cl.set_argument},
    {"clEnqueueNDRangeKernel", &cl.launch},
    {"clFinish", &cl.finish},
    {NULL, NULL},
};

static void *device, *context, *queue, *kernel;

static bool succeeded(int error)
{
    return error == 0 || peer_fail("OpenCL error %d", error);
}

static bool find_device(const char *vendor)
{
    enum { MAX_PLATFORMS = 16 };
    void *platforms[MAX_PLATFORMS];
    unsigned count = 0;
    cl.platforms(MAX_PLATFORMS, platforms, &count);
    for (unsigned k = 0; k < count && k < MAX_PLATFORMS; k++) {
        char name[256] = "";
        cl.platform_info(platforms[k], PLATFORM_NAME, sizeof name, name, NULL);
        if (strstr(name, vendor) && cl.devices(platforms[k], DEVICE_TYPE_CPU, 1, &device, NULL) == 0)
            return true;
    }
    return peer_fail("no OpenCL platform named %s has a CPU device", vendor);
}

static bool open_device(const char *vendor, char *description, size_t capacity)
{
    char name[256] = "", version[256] = "";
    int error;
    if (!peer_import("libOpenCL.so.1", symbols) || !find_device(vendor))
        return false;
    cl.device_info(device, DEVICE_NAME, sizeof name, name, NULL);
    cl.device_info(device, DRIVER_VERSION, sizeof version, version, NULL);
    snprintf(description, capacity, "%s, version %s", name, version);
    context = cl.create_context(NULL, 1, &device, NULL, NULL, &error);
    if (context)
        queue = cl.create_queue(context, device, 0, &error);
    return succeeded(error);
}

static bool open_pocl(char *description, size_t capacity)
{
    return open_device("Portable Computing Language", description, capacity);
}

static bool open_intel(char *description, size_t capacity)
{
    return open_device("Intel", description, capacity);
}

static bool open_oclgrind(char *description, size_t capacity)
{
    return open_device("Oclgrind", description, capacity);
}

static bool build(char *texts[2], const char *name)
{
    static char log[16384];
    int error;
    void *program = cl.create_program(context, 2, texts, NULL, &error);
    if (!succeeded(error))
        return false;
    if (!succeeded(cl.build(program, 1, &device, "", NULL, NULL))) {
        cl.build_info(program, device, PROGRAM_BUILD_LOG, sizeof log, log, NULL);
        fputs(log, stderr);
        return false;
    }
    kernel = cl.create_kernel(program, name, &error);
    return succeeded(error);
}

static bool load(const struct benchmark *benchmark)
{
    char path[100];
    snprintf(path, sizeof path, "kernels/%s.inc", kernel_name(benchmark));
    char *texts[2] = {peer_read("kernels/dialect.h"), peer_read(path)};
    bool built = texts[0] && texts[1] && build(texts, kernel_name(benchmark));
    free(texts[0]);
    free(texts[1]);
    return built;
}

static bool allocate(size_t size, void **array)
{
    int error;
    *array = cl.create_buffer(context, MEMORY_READ_WRITE, size, NULL, &error);
    return succeeded(error);
}

static void release(void *array)
{
    cl.release(array);
}

static bool upload(void *array, const void *from, size_t size)
{
    return succeeded(cl.write(queue, array, true, 0, size, from, 0, NULL, NULL));
}

static bool download(void *to, void *array, size_t size)
{
    return succeeded(cl.read(queue, array, true, 0, size, to, 0, NULL, NULL));
}

static bool launch(struct problem *p)
{
    size_t global[3], local[3];
    for (int axis = 0; axis < 3; axis++) {
        local[axis] = p->block[axis];
        global[axis] = p->grid[axis] * local[axis];
    }
    for (unsigned k = 0; p->arguments[k].kind != END; k++) {
        size_t size = p->arguments[k].kind == SCALAR ? sizeof(int) : sizeof(void *);
        if (!succeeded(cl.set_argument(kernel, k, size, &p->arguments[k].value)))
            return false;
    }
    unsigned dimensions = global[2] > 1 ? 3 : global[1] > 1 ? 2 : 1;
    return succeeded(cl.launch(queue, kernel, dimensions, NULL, global, local, 0, NULL, NULL));
}

static bool finish(void)
{
    return succeeded(cl.finish(queue));
}

const struct peer pocl_peer = {"pocl", open_pocl, load, allocate, release, upload, download, launch, .wait = finish};
const struct peer intel_peer = {"intel", open_intel, load, allocate, release, upload, download, launch, .wait = finish};
const struct peer oclgrind_peer = {"oclgrind", open_oclgrind, load,   allocate,      release,
                                   upload,     download,      launch, .wait = finish};
