/* The kernels of work.hip, for the tests in this folder. */
#ifndef RH_TESTS_RELIABILITY_WORK_H
#define RH_TESTS_RELIABILITY_WORK_H

#include <hip/hip_runtime_api.h>

#include "test.h"

#define WORK_PATH TEST_BINARY_DIR "/work.co"

enum { BLOCK = 64, BIAS = 5 };

static inline hipFunction_t find_kernel(hipModule_t module, const char *name)
{
    hipFunction_t function = NULL;
    CHECK_HIP(hipModuleGetFunction(&function, module, name));
    return function;
}

static inline hipError_t launch(hipFunction_t function, int threads, hipStream_t stream, void **arguments)
{
    unsigned block = threads < BLOCK ? threads : BLOCK;
    return hipModuleLaunchKernel(function, (threads + block - 1) / block, 1, 1, block, 1, 1, 0, stream, arguments,
                                 NULL);
}

/* Loads the module, and checks the results of one launch. */
static inline void check_that_a_kernel_runs(void)
{
    hipModule_t module;
    int *values, factor = 3, count = 200;
    REQUIRE(CHECK_HIP(hipModuleLoad(&module, WORK_PATH)) && CHECK_HIP(hipHostMalloc((void **)&values, 800, 0)));
    for (int i = 0; i < count; i++)
        values[i] = i;
    CHECK_HIP(launch(find_kernel(module, "scale"), count, NULL, (void *[]){&values, &values, &factor, &count}));
    CHECK_HIP(hipDeviceSynchronize());
    for (int i = 0; i < count; i++)
        CHECK_EQ(values[i], i * factor + BIAS);
    CHECK_HIP(hipHostFree(values));
    CHECK_HIP(hipModuleUnload(module));
}

/* Runs a TEST_CHILD that must pass, and returns what it printed. */
static inline const char *output_of(const char *child, const char *variable)
{
    static char output[1 << 15];
    int status = test_child(child, variable, output, sizeof output);
    CHECK_THAT(!status, "%s ended with %d: %s", child, status, output);
    return output;
}

/* A line of /proc/self/status that starts with `key`, such as "VmRSS:" in KiB. */
static inline long process_status(const char *key)
{
    char line[256];
    long value = -1;
    FILE *file = fopen("/proc/self/status", "r");
    while (file && fgets(line, sizeof line, file))
        if (!strncmp(line, key, strlen(key)))
            value = strtol(line + strlen(key), NULL, 10);
    if (file)
        fclose(file);
    return value;
}

#endif
