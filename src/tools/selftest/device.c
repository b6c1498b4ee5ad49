/* Memory and launches for the checks. */
#include <stdlib.h>
#include <string.h>

#include "tools/selftest/selftest.h"

enum { MOST_DEVICES = 32, MIX_BLOCK = 64 };

static const char *code_object;

void use_code_object(const char *path)
{
    code_object = path;
}

hipModule_t module(void)
{
    static hipModule_t modules[MOST_DEVICES];
    int device;
    TRY(hipGetDevice(&device));
    if (!modules[device])
        TRY(hipModuleLoad(&modules[device], code_object));
    return modules[device];
}

hipFunction_t kernel(const char *name)
{
    hipFunction_t function;
    TRY(hipModuleGetFunction(&function, module(), name));
    return function;
}

int attribute(hipDeviceAttribute_t which)
{
    int device, value;
    TRY(hipGetDevice(&device));
    TRY(hipDeviceGetAttribute(&value, which, device));
    return value;
}

void launch(const char *name, dim3 grid, dim3 block, unsigned shared, hipStream_t stream, void **arguments)
{
    hipError_t err = hipModuleLaunchKernel(kernel(name), grid.x, grid.y, grid.z, block.x, block.y, block.z, shared,
                                           stream, arguments, NULL);
    if (err)
        fail("the launch of %s gave %s", name, hipGetErrorName(err));
}

void *on_host(size_t size)
{
    void *memory = calloc(1, size);
    if (!memory)
        fail("the host has no memory left");
    return memory;
}

void *on_device(size_t size)
{
    return sent(on_host(size), size);
}

void *pinned(size_t size)
{
    void *memory;
    TRY(hipHostMalloc(&memory, size, hipHostMallocDefault));
    return memset(memory, 0, size);
}

void *sent(const void *bytes, size_t size)
{
    void *memory;
    TRY(hipMalloc(&memory, size));
    TRY(hipMemcpy(memory, bytes, size, hipMemcpyHostToDevice));
    return memory;
}

void *fetched(const void *bytes, size_t size)
{
    void *memory = on_host(size);
    TRY(hipMemcpy(memory, bytes, size, hipMemcpyDefault));
    return memory;
}

unsigned *noise(size_t count)
{
    static uint64_t state = 1;
    unsigned *words = on_host(count * sizeof *words);
    for (size_t i = 0; i < count; i++) {
        state = state * 6364136223846793005u + 1442695040888963407u;
        words[i] = (unsigned)(state >> 32);
    }
    return words;
}

hipStream_t new_stream(void)
{
    hipStream_t stream;
    TRY(hipStreamCreateWithFlags(&stream, hipStreamNonBlocking));
    return stream;
}

void mix(hipStream_t stream, unsigned *out, const unsigned *in, unsigned salt)
{
    LAUNCH("mix", rh_divide_up(MIXED, MIX_BLOCK), MIX_BLOCK, stream, &out, &in, &(unsigned){MIXED}, &salt);
}

unsigned *mixed(const unsigned *in, unsigned salt)
{
    unsigned *out = on_host(MIXED_SIZE);
    for (size_t i = 0; i < MIXED; i++)
        out[i] = in[MIXED - 1 - i] * 3 + in[0] + salt;
    return out;
}
