/* What an earlier release made must load and run: code objects, and host objects with relocatable device code. */
// test-flags: stored/format1.o stored/format2.o stored/format3.o stored/format4.o
// test-processor: x86_64
#include <hip/hip_runtime_api.h>

#include "test.h"

void launch_stored(int *out), launch_stored_for_chips(int *out), launch_shipped(int *out), launch_cuda(int *out);

static void check_output(int *out)
{
    int values[64];
    REQUIRE(CHECK_HIP(hipMemcpy(values, out, sizeof values, hipMemcpyDeviceToHost)));
    for (int lane = 0; lane < 64; lane++) {
        int other = 63 - lane;
        CHECK_EQ(values[lane], (other % 2 ? -other : 2 * other) + 3 + 100 + 7 + 7 + (lane ^ 1));
    }
    CHECK_HIP(hipFree(out));
}

TEST_CHILD(run_code_object)
{
    hipModule_t module;
    hipFunction_t kernel;
    int *out, bound = 0, launches = 0;
    struct {
        char tag;
        double weight;
    } pair = {7, 2};
    bool talk = true;
    void *arguments[] = {&out, &pair, &talk};
    hipDeviceptr_t address;
    size_t size = 0;
    REQUIRE(CHECK_HIP(hipModuleLoad(&module, TEST_SOURCE_DIR "/stored/format1.co")));
    REQUIRE(CHECK_HIP(hipModuleGetFunction(&kernel, module, "stored")));
    CHECK_HIP(hipFuncGetAttribute(&bound, HIP_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, kernel));
    CHECK_EQ(bound, 64);
    REQUIRE(CHECK_HIP(hipMalloc((void **)&out, 64 * sizeof *out)));
    CHECK_HIP(hipModuleLaunchKernel(kernel, 1, 1, 1, 64, 1, 1, 0, NULL, arguments, NULL));
    check_output(out);
    REQUIRE(CHECK_HIP(hipModuleGetGlobal(&address, &size, module, "launches")));
    CHECK_EQ(size, sizeof launches);
    CHECK_HIP(hipMemcpy(&launches, address, sizeof launches, hipMemcpyDefault));
    CHECK_EQ(launches, 6);
    CHECK_HIP(hipModuleUnload(module));
}

TEST(code_object_of_format_1)
{
    char output[1000];
    CHECK_EQ(test_child("run_code_object", NULL, output, sizeof output), 0);
    CHECK_STR(output, "stored 100\n");
}

TEST(relocatable_object_of_format_1)
{
    int *out;
    REQUIRE(CHECK_HIP(hipMalloc((void **)&out, 64 * sizeof *out)));
    launch_stored(out);
    CHECK_HIP(hipGetLastError());
    check_output(out);
}

static void check_sums(int *out, int expected)
{
    int values[64];
    REQUIRE(CHECK_HIP(hipMemcpy(values, out, sizeof values, hipMemcpyDeviceToHost)));
    for (int lane = 0; lane < 64; lane++)
        CHECK_EQ(values[lane], expected);
    CHECK_HIP(hipFree(out));
}

TEST_CHILD(run_code_object_for_chips)
{
    hipModule_t module;
    hipFunction_t kernel;
    int *out;
    REQUIRE(CHECK_HIP(hipModuleLoad(&module, TEST_SOURCE_DIR "/stored/format2.co")));
    REQUIRE(CHECK_HIP(hipModuleGetFunction(&kernel, module, "stored_for_chips")));
    REQUIRE(CHECK_HIP(hipMalloc((void **)&out, 64 * sizeof *out)));
    CHECK_HIP(hipModuleLaunchKernel(kernel, 1, 1, 1, 64, 1, 1, 0, NULL, (void *[]){&out}, NULL));
    check_sums(out, getenv("ROSEHIP_CHIP") ? 2016 + 10 + 10000 : 496 + 10);
}

TEST(code_object_of_format_2)
{
    char output[1000];
    CHECK_THAT(!test_child("run_code_object_for_chips", NULL, output, sizeof output), "%s", output);
    CHECK_THAT(!test_child("run_code_object_for_chips", "ROSEHIP_CHIP=gfx90a", output, sizeof output), "%s", output);
}

TEST(relocatable_object_of_format_2)
{
    int *out;
    REQUIRE(CHECK_HIP(hipMalloc((void **)&out, 64 * sizeof *out)));
    launch_stored_for_chips(out);
    CHECK_HIP(hipGetLastError());
    check_sums(out, 496 + 10);
}

static int *zeros(size_t count)
{
    int *values = NULL;
    if (!CHECK_HIP(hipMalloc((void **)&values, count * sizeof *values)))
        exit(1);
    CHECK_HIP(hipMemset(values, 0, count * sizeof *values));
    return values;
}

static int value_at(const int *address)
{
    int value = 0;
    CHECK_HIP(hipMemcpy(&value, address, sizeof value, hipMemcpyDeviceToHost));
    return value;
}

static hipFunction_t kernel_named(hipModule_t module, const char *name)
{
    hipFunction_t kernel = NULL;
    CHECK_HIP(hipModuleGetFunction(&kernel, module, name));
    return kernel;
}

/* Leaves three times its index in each element. The launches take different variants. */
static void run_tally(hipModule_t module, int *out, int side)
{
    struct {
        int start, side;
    } shape = {0, side};
    int *counts = zeros(4);
    for (unsigned block = 16; block >= 8; block /= 2) {
        CHECK_HIP(hipMemset(out, 0, (size_t)side * side * sizeof *out));
        CHECK_HIP(hipModuleLaunchKernel(kernel_named(module, "tally"), side / block, side / block, 1, block, block, 1,
                                        0, NULL, (void *[]){&shape, &out, &counts}, NULL));
        for (int i = 1; i < side * side; i += 381)
            CHECK_EQ(value_at(out + i), 3 * i);
    }
    CHECK_EQ(value_at(counts + 3), 2 * side * side / 4);
    CHECK_HIP(hipFree(counts));
}

static void run_gather(hipModule_t module, int *in)
{
    int *out = zeros(4);
    hipTextureObject_t texture;
    hipResourceDesc resource = {.resType = hipResourceTypeLinear,
                                .res.linear = {in, {32, 0, 0, 0, hipChannelFormatKindSigned}, 64 * sizeof *in}};
    REQUIRE(CHECK_HIP(hipCreateTextureObject(&texture, &resource, &(hipTextureDesc){0}, NULL)));
    CHECK_HIP(hipModuleLaunchCooperativeKernel(kernel_named(module, "gather"), 3, 1, 1, 64, 1, 1, 64 * sizeof(int),
                                               NULL, (void *[]){&out, &texture}));
    for (int block = 0; block < 3; block++)
        CHECK_EQ(value_at(out + 1 + block), 3 * (3 * 2016 + 64) + 32);
    CHECK_HIP(hipDestroyTextureObject(texture));
    CHECK_HIP(hipFree(out));
}

TEST_CHILD(run_shipped_code)
{
    enum { SIDE = 128 };
    hipModule_t module;
    int *out = zeros((size_t)SIDE * SIDE), n = 10;
    REQUIRE(CHECK_HIP(hipModuleLoad(&module, TEST_SOURCE_DIR "/stored/format3.co")));
    run_tally(module, out, SIDE);
    run_gather(module, out);
    CHECK_HIP(hipModuleLaunchKernel(kernel_named(module, "recurse"), 1, 1, 1, 2, 1, 1, 0, NULL, (void *[]){&n}, NULL));
    launch_shipped(out);
    CHECK_HIP(hipGetLastError());
    check_sums(out, 42);
}

TEST(both_objects_of_format_3_with_and_without_a_compiler)
{
    char output[2000];
    for (int jit = 0; jit < 2; jit++) {
        int status = test_child("run_shipped_code", jit ? NULL : "ROSEHIP_JIT=0", output, sizeof output);
        if (!jit && test_on_amd()) { /* they hold no code for it */
            CHECK_EQ(status, 1);
            CHECK_CONTAINS(output, "tally: ROSEHIP_JIT=0 allows no compiler");
        } else {
            CHECK_EQ(status, 0);
            CHECK_STR(output, "stored 89\n");
        }
    }
}

TEST_CHILD(run_cuda_code)
{
    hipModule_t module;
    int *out = zeros(65), n = 10;
    REQUIRE(CHECK_HIP(hipModuleLoad(&module, TEST_SOURCE_DIR "/stored/format4.co")));
    CHECK_HIP(hipModuleLaunchKernel(kernel_named(module, "take_turns"), 1, 1, 1, 64, 1, 1, 64 * sizeof(int), NULL,
                                    (void *[]){&out}, NULL));
    CHECK_EQ(value_at(out), 64);
    CHECK_EQ(value_at(out + 1 + 3), 61);
    CHECK_HIP(hipModuleLaunchKernel(kernel_named(module, "speak"), 1, 1, 1, 2, 1, 1, 0, NULL, (void *[]){&n}, NULL));
    CHECK_HIP(hipFree(out));
}

TEST(code_object_of_format_4)
{
    char output[2000];
    CHECK_EQ(test_child("run_cuda_code", NULL, output, sizeof output), 0);
    CHECK_STR(output, "stored 11\n");
}

TEST(shipped_code_for_amd_of_format_4)
{
    char output[2000];
    if (!test_on_amd())
        SKIP("it holds finished code only for gfx942 and gfx1100");
    CHECK_EQ(test_child("run_cuda_code", "ROSEHIP_JIT=0", output, sizeof output), 0);
    CHECK_STR(output, "stored 11\n");
}

TEST(relocatable_object_of_format_4)
{
    int *out = zeros(64);
    launch_cuda(out);
    CHECK_HIP(hipGetLastError());
    check_sums(out, 800);
}
