// A program with code that was compiled ahead of time. shipping.sh also runs it where there is only the runtime.
// test-flags: --aot=native,sm_70 --aot-blocks=16x16
// test-env: ROSEHIP_JIT=0 ROSEHIP_CACHE_DIR=
// test-module: shipping/module.hip --aot=native,sm_70 --aot-blocks=none
#include <hip/hip_cooperative_groups.h>
#include <hip/hip_runtime.h>

#include "test.h"

enum { SIDE = 128, COUNT = SIDE * SIDE };

struct Views {
    const int *in;
    int *out;
};

__constant__ int offset = 1000;

// Its rows lie along x, so that it has a variant of every kind.
__global__ void add_places(Views views, int *also)
{
    unsigned x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < SIDE && y < SIDE)
        also[x * SIDE + y] = views.out[x * SIDE + y] = views.in[x * SIDE + y] + offset + int(x * SIDE + y);
}

static void check_places(const int *values, int times)
{
    int wrong = 0;
    CHECK_HIP(hipDeviceSynchronize());
    for (int i = 0; i < COUNT; i++)
        wrong += values[i] != times * (1000 + i);
    CHECK_EQ(wrong, 0);
}

static int *zeros(size_t count)
{
    int *values = nullptr;
    if (!CHECK_HIP(hipMallocManaged(&values, count * sizeof *values)))
        exit(1);
    return static_cast<int *>(memset(values, 0, count * sizeof *values));
}

TEST(any_launch_finds_a_variant)
{
    int *a = zeros(COUNT + 1), *b = zeros(COUNT), *c = zeros(COUNT), times = 0;
    for (dim3 block : {dim3(16, 16), dim3(16, 16), dim3(7, 9), dim3(64)}) {
        dim3 grid((SIDE + block.x - 1) / block.x, (SIDE + block.y - 1) / block.y);
        add_places<<<grid, block>>>({a + 1, b}, c);
        check_places(c, ++times);
        add_places<<<grid, block>>>({b, a + 1}, a + 1); // neither aligned nor distinct
        check_places(a + 1, ++times);
    }
    add_places<<<dim3(1, 70000), SIDE>>>({a + 1, b}, c); // a grid that NVIDIA's GPUs take only when it is flat
    check_places(c, ++times);
    for (int *values : {a, b, c})
        CHECK_HIP(hipFree(values));
}

TEST(graphs_run)
{
    int *a = zeros(COUNT);
    hipStream_t stream;
    hipGraph_t graph;
    hipGraphExec_t executable;
    REQUIRE(CHECK_HIP(hipStreamCreate(&stream)) &&
            CHECK_HIP(hipStreamBeginCapture(stream, hipStreamCaptureModeGlobal)));
    add_places<<<dim3(SIDE / 16, SIDE / 16), dim3(16, 16), 0, stream>>>({a, a}, a);
    REQUIRE(CHECK_HIP(hipStreamEndCapture(stream, &graph)) &&
            CHECK_HIP(hipGraphInstantiateWithFlags(&executable, graph, 0)));
    for (int i = 0; i < 3; i++)
        CHECK_HIP(hipGraphLaunch(executable, stream));
    check_places(a, 3);
    CHECK_HIP(hipGraphExecDestroy(executable));
    CHECK_HIP(hipGraphDestroy(graph));
    CHECK_HIP(hipStreamDestroy(stream));
    CHECK_HIP(hipFree(a));
}

__global__ void __launch_bounds__(64) count_together(int *counts)
{
    __shared__ int votes[64];
    votes[threadIdx.x] = 1;
    __syncthreads();
    atomicAdd(counts, votes[63 - threadIdx.x]);
    cooperative_groups::this_grid().sync();
    if (!threadIdx.x && blockIdx.x == gridDim.x - 1)
        counts[1] = atomicAdd(counts, 0);
}

TEST(queries_answer_and_a_cooperative_launch_fills_the_device)
{
    hipFuncAttributes attributes;
    int blocks = 0, processors = 0, *counts = zeros(2);
    REQUIRE(CHECK_HIP(hipFuncGetAttributes(&attributes, reinterpret_cast<const void *>(count_together))));
    CHECK_EQ(attributes.sharedSizeBytes, 64 * sizeof(int));
    CHECK_EQ(attributes.maxThreadsPerBlock, 64);
    CHECK_HIP(hipOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, count_together, 64, 0));
    CHECK_HIP(hipDeviceGetAttribute(&processors, hipDeviceAttributeMultiprocessorCount, 0));
    REQUIRE(blocks > 0);
    void *arguments[] = {&counts};
    CHECK_HIP(hipLaunchCooperativeKernel(count_together, dim3(blocks * processors), dim3(64), arguments, 0, nullptr));
    CHECK_HIP(hipDeviceSynchronize());
    CHECK_EQ(counts[1], 64 * blocks * processors);
    CHECK_HIP(hipFree(counts));
}

__global__ void __launch_bounds__(1) talk(int value)
{
    auto *kept = static_cast<volatile int *>(malloc(sizeof value));
    *kept = value;
    printf("%s %d\n", "shipped", *kept);
    free(const_cast<int *>(kept));
}

TEST_CHILD(run_talk)
{
    for (int value = 1; value <= 2; value++) {
        talk<<<1, 1>>>(value);
        CHECK_HIP(hipDeviceReset());
    }
}

TEST(kernels_print_and_allocate_before_and_after_a_reset)
{
    char output[1000];
    CHECK_EQ(test_child("run_talk", nullptr, output, sizeof output), 0);
    CHECK_STR(output, "shipped 1\nshipped 2\n");
}

TEST(modules_load)
{
    hipModule_t module;
    hipFunction_t kernel;
    int *out = zeros(1), depth = 10;
    void *arguments[] = {&out, &depth};
    REQUIRE(CHECK_HIP(hipModuleLoad(&module, TEST_BINARY_DIR "/module.co")));
    REQUIRE(CHECK_HIP(hipModuleGetFunction(&kernel, module, "recurse")));
    CHECK_HIP(hipModuleLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, nullptr, arguments, nullptr));
    CHECK_HIP(hipDeviceSynchronize());
    CHECK_EQ(*out, 55);
    CHECK_HIP(hipModuleUnload(module));
    CHECK_HIP(hipFree(out));
}

// It needs SLEEF on the CPU, and libdevice to be compiled for a GPU.
#ifdef WITH_MATHS
__global__ void __launch_bounds__(1) factorial(int *value)
{
    *value = int(rintf(tgammaf(float(*value + 1))));
}

TEST(maths_is_found)
{
    int *value = zeros(1);
    *value = 5;
    factorial<<<1, 1>>>(value);
    CHECK_HIP(hipDeviceSynchronize());
    CHECK_EQ(*value, 120);
    CHECK_HIP(hipFree(value));
}
#endif
