// Where a kernel meets the process that it runs in: faults, limits, floating-point modes, and what the log says.
// test-flags: -g
// test-module: refused/hoard.hip
#include <cfenv>
#include <climits>
#include <csignal>
#include <cstring>

#include "engine.h"

static char output[8192];

static int child(const char *name, const char *variable = nullptr)
{
    return test_child(name, variable, output, sizeof output);
}

__global__ void mark(int *out)
{
    out[thread_index()] = 1;
}

static void check_that_launches_work()
{
    Buffer<int> out(4096);
    mark<<<64, 64>>>(out);
    CHECK_EACH(out, 1);
}

TEST_CHILD(launch_hoard)
{
    hipModule_t module;
    hipFunction_t hoard;
    int *out = nullptr, at = 0;
    void *arguments[] = {&out, &at};
    REQUIRE(CHECK_HIP(hipModuleLoad(&module, TEST_BINARY_DIR "/hoard.co")));
    REQUIRE(CHECK_HIP(hipModuleGetFunction(&hoard, module, "hoard")));
    CHECK_ERROR(hipModuleLaunchKernel(hoard, 1, 1, 1, 1, 1, 1, 0, nullptr, arguments, nullptr), hipErrorNoBinaryForGpu);
    CHECK_ERROR(hipGetLastError(), hipErrorNoBinaryForGpu);
    check_that_launches_work();
}

TEST(a_kernel_that_cannot_be_compiled_fails_its_launch_by_name)
{
    CHECK_THAT(child("launch_hoard") == 0, "%s", output);
    CHECK_CONTAINS(output, "hoard");
    CHECK_CONTAINS(output, "local variables of more than 524288 bytes");
}

static __device__ int descend(volatile int *above, int depth)
{
    int here[64];
    here[depth % 64] = depth < 0 ? 0 : descend(here, depth + 1);
    *above = here[depth % 64];
    return here[depth % 64] + 1;
}

extern "C" __global__ void overflow(int *out)
{
    descend(out, *out);
}

extern "C" __global__ void stray(int *out)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    *(i == 37 * 128 + 5 ? (int *)64 : &out[i]) = 1;
}

TEST_CHILD(launch_faults)
{
    int *out;
    CHECK_HIP(hipMalloc(&out, 8192 * sizeof *out));
    stray<<<64, 128>>>(out);
    CHECK_ERROR(hipDeviceSynchronize(), hipErrorIllegalAddress);
    CHECK_HIP(hipDeviceReset());
    CHECK_HIP(hipMalloc(&out, sizeof *out));
    CHECK_HIP(hipMemset(out, 0, sizeof *out));
    overflow<<<1, 1>>>(out);
    CHECK_ERROR(hipDeviceSynchronize(), hipErrorIllegalAddress);
    CHECK_HIP(hipDeviceReset());
    (void)hipGetLastError();
    check_that_launches_work();
}

TEST(faults_name_their_place_and_the_program_goes_on)
{
    SKIP_UNDER_CHECKER("it has faults on purpose");
    if (test_on_gpu())
        SKIP("a GPU's driver does not let a process use a GPU after a fault");
    for (const char *mode : {"ROSEHIP_CPU_MODE=vector", "ROSEHIP_CPU_MODE=lanes"}) {
        CHECK_THAT(child("launch_faults", mode) == 0, "%s", output);
        CHECK_CONTAINS(output, "stray, block (37, 0, 0): illegal access to address 0x40");
        CHECK_CONTAINS(output, "overflow, block (0, 0, 0)");
    }
}

static void crash_after_a_launch()
{
    static int *volatile nowhere;
    check_that_launches_work();
    *nowhere = 1;
}

TEST_CHILD(crash)
{
    crash_after_a_launch();
}

TEST_CHILD(crash_with_a_handler)
{
    signal(SIGSEGV, [](int) { _exit(42); });
    crash_after_a_launch();
}

TEST(the_hosts_own_faults_go_where_they_did)
{
    CHECK_EQ(child("crash"), 128 + SIGSEGV);
    CHECK_EQ(child("crash_with_a_handler"), 42);
}

__global__ void add_floats(float a, float b, float *out)
{
    out[thread_index()] = a + b;
}

TEST(the_hosts_rounding_mode_is_not_the_kernels)
{
    Buffer<float> out(1);
    fesetround(FE_UPWARD);
    add_floats<<<1, 1>>>(1, 0x1p-30f, out);
    CHECK_HIP(hipDeviceSynchronize());
    CHECK_EQ(fegetround(), FE_UPWARD);
    fesetround(FE_TONEAREST);
    CHECK_EACH(out, 1);
}

__global__ void wait_for_all(unsigned *arrived, unsigned *seen)
{
    if (threadIdx.x == 0) {
        atomicAdd(arrived, 1);
        while (atomicAdd(arrived, 0) < gridDim.x)
            ;
    }
    __syncthreads();
    seen[thread_index()] = *(volatile unsigned *)arrived;
}

TEST(blocks_that_a_gpu_would_hold_at_once_can_wait_for_one_another)
{
    int blocks = 9728, processors = 0, each = 0; // those of an MI300X
    if (test_on_gpu()) {
        CHECK_HIP(hipDeviceGetAttribute(&processors, hipDeviceAttributeMultiprocessorCount, 0));
        CHECK_HIP(hipOccupancyMaxActiveBlocksPerMultiprocessor(&each, wait_for_all, 64, 0));
        blocks = test_on_amd() ? processors * each : 100;
    }
    Buffer<unsigned> arrived(1), seen(blocks * 64);
    wait_for_all<<<blocks, 64>>>(arrived, seen);
    CHECK_EACH(seen, blocks);
}

// Both loops use the row's start, which the first must not make look different in each lane.
extern "C" __global__ void normalise(int columns, const int *order, float *data)
{
    int first = blockIdx.x * 2000;
    float sum = 0;
    for (int k = threadIdx.x; k < columns; k += blockDim.x)
        sum += data[first + k];
    for (int k = threadIdx.x; k < columns; k += blockDim.x)
        data[first + k] /= sum;
    data[first + order[threadIdx.x]] = sum;
}
enum { LINE_OF_THE_SCATTER = __LINE__ - 2 };

TEST_CHILD(launch_normalise)
{
    Buffer<float> data(4000, [](int) { return 1; });
    Buffer<int> order(250, [](int k) { return k; });
    setenv("ROSEHIP_LOG", "verify,jit", true);
    normalise<<<2, 250>>>(2000, order, data);
    CHECK_EACH(data, i % 2000 < 250 ? 8 : 0.125f);
}

TEST(the_log_names_gathers_and_no_other_access)
{
    if (test_on_gpu())
        SKIP("a GPU has no gathers to report");
    SKIP_WITHOUT_PASSES("every access is a gather or a scatter without vector-accesses");
    CHECK_THAT(child("launch_normalise", "ROSEHIP_CACHE_DIR=") == 0, "%s", output);
    char expected[64];
    snprintf(expected, sizeof expected, "limits.hip:%d: a scatter", LINE_OF_THE_SCATTER);
    CHECK_CONTAINS(output, expected);
    CHECK_CONTAINS(output, "normalise: vector code");
    CHECK_THAT(!strstr(output, "gather"), "%s", output);
}
