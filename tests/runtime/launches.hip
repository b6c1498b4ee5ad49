/* Kernels and variables that are compiled into the program: every form of launch, symbols, faults and exits. */
// test-cpu-env: ROSEHIP_CPU_DEVICES=2
// test-env: ROSEHIP_DEVICE=all
#include <hip/hip_cooperative_groups.h>
#include <hip/hip_ext.h>
#include <hip/hip_runtime.h>

#include "gate.h"

__device__ int numbers[4] = {1, 2, 3, 4};
__managed__ long total = 100;

struct alignas(64) wide {
    char tag;
    int values[300];
};

__global__ void add(char a, long b)
{
    total += a + b;
}

__global__ void take_wide(short a, wide b)
{
    total = a + b.tag + b.values[299];
}

template <typename T> __global__ void read_number(T *out, int index)
{
    *out = numbers[index];
}

__global__ void store(int *where, int value)
{
    *(volatile int *)where = value;
    __threadfence_system();
}

__global__ void spin_until_set(const volatile int *flag)
{
    while (!*flag)
        continue;
}

static long total_after(hipError_t launched)
{
    CHECK_HIP(launched);
    CHECK_HIP(hipDeviceSynchronize());
    return total;
}

static long launch_and_return(long value)
{
    add<<<1, 1>>>(0, 1000);
    return value;
}

TEST(every_form_of_launch_passes_its_arguments)
{
    char a = 1;
    long b = 2;
    void *arguments[] = {&a, &b};
    CHECK_EQ(total, 100);
    add<<<1, 1>>>(1, launch_and_return(2));
    CHECK_EQ(total_after(hipGetLastError()), 1103);
    total = 0;
    hipLaunchKernelGGL(add, 1, 1, 0, nullptr, a, b);
    CHECK_EQ(total_after(hipLaunchKernel((const void *)add, 1, 1, arguments)), 6);
    CHECK_EQ(total_after(hipLaunchCooperativeKernel(add, 1, 1, arguments, 0, nullptr)), 9);
    hipLaunchConfig_t config = {1, 1, 0, hipStreamPerThread, nullptr, 0};
    CHECK_EQ(total_after(hipLaunchKernelEx(&config, add, 1, 2)), 12);
    CHECK_HIP(hipConfigureCall(1, 1));
    CHECK_HIP(hipSetupArgument(&a, 1, 0));
    CHECK_HIP(hipSetupArgument(&b, 8, 8));
    CHECK_EQ(total_after(hipLaunchByPtr((const void *)add)), 15);
    CHECK_ERROR(hipLaunchByPtr((const void *)add), hipErrorMissingConfiguration);

    hipEvent_t start, stop;
    hipFunction_t function;
    float milliseconds;
    CHECK_HIP(hipEventCreate(&start));
    CHECK_HIP(hipEventCreate(&stop));
    CHECK_HIP(hipGetFuncBySymbol(&function, (const void *)add));
    hipExtLaunchKernelGGL(add, 1, 1, 0, nullptr, start, stop, 0, 1, 2);
    CHECK_EQ(total_after(hipExtModuleLaunchKernel(function, 1, 1, 1, 64, 1, 1, 0, nullptr, arguments, nullptr)), 21);
    CHECK_HIP(hipEventElapsedTime(&milliseconds, start, stop));
    CHECK_ERROR(hipExtModuleLaunchKernel(function, 1, 1, 1, 11, 11, 11, 0, nullptr, arguments, nullptr),
                hipErrorInvalidValue);
    CHECK_HIP(hipEventDestroy(start));
    CHECK_HIP(hipEventDestroy(stop));

    wide large = {3, {}};
    large.values[299] = 40;
    struct gate gate = close_gate(nullptr);
    take_wide<<<1, 1>>>(500, large);
    large.values[299] = 0;
    open_gate(gate);
    CHECK_EQ(total_after(hipSuccess), 543);
}

TEST(bad_launches_are_refused_and_the_next_works)
{
    char a = 0;
    long b = 1;
    void *arguments[] = {&a, &b};
    const void *kernel = (const void *)add;
    total = 0;
    CHECK_ERROR(hipLaunchKernel(kernel, 0, 1, arguments), hipErrorInvalidConfiguration);
    CHECK_ERROR(hipLaunchKernel(kernel, 1, dim3(32, 33), arguments), hipErrorInvalidConfiguration);
    CHECK_ERROR(hipLaunchKernel(kernel, 1u << 31, 1, arguments), hipErrorInvalidConfiguration);
    CHECK_ERROR(hipLaunchKernel(kernel, 1, 1, arguments, (size_t)1 << 32), hipErrorInvalidValue);
    CHECK_ERROR(hipLaunchKernel(kernel, 1, 1, nullptr), hipErrorInvalidValue);
    CHECK_ERROR(hipLaunchKernel((const void *)total_after, 1, 1, arguments), hipErrorInvalidDeviceFunction);
    CHECK_ERROR(hipLaunchKernel((const void *)numbers, 1, 1, arguments), hipErrorInvalidDeviceFunction);
    add<<<1, 2048>>>(a, b);
    CHECK_ERROR(hipGetLastError(), hipErrorInvalidConfiguration);
    CHECK_EQ(total_after(hipLaunchKernel(kernel, 1, 1, arguments)), 1);
}

TEST(each_device_has_its_own_copy_of_a_variable)
{
    int count, value;
    size_t size;
    void *address;
    float *out;
    CHECK_HIP(hipGetDeviceCount(&count));
    CHECK_HIP(hipHostMalloc(&out, sizeof *out));
    for (int device = count; device--;) {
        CHECK_HIP(hipSetDevice(device));
        CHECK_HIP(hipMemcpyFromSymbol(&value, numbers, sizeof value, 8));
        CHECK_EQ(value, 3);
        value = 50 + device;
        CHECK_HIP(hipMemcpyToSymbol(HIP_SYMBOL(numbers), &value, sizeof value, 8));
        read_number<<<1, 1>>>(out, 2);
        CHECK_HIP(hipDeviceSynchronize());
        CHECK_EQ(*out, 50 + device);
    }
    CHECK_HIP(hipGetSymbolSize(&size, numbers));
    CHECK_EQ(size, sizeof numbers);
    CHECK_HIP(hipGetSymbolAddress(&address, total));
    CHECK_EQ(address, &total);
    CHECK_ERROR(hipMemcpyToSymbol(numbers, &value, sizeof value, 13), hipErrorInvalidValue);
    CHECK_ERROR(hipMemcpyToSymbol(value, &value, sizeof value), hipErrorInvalidSymbol);
    CHECK_HIP(hipHostFree(out));
}

/* Each thread passes a number on to the thread that is `step` ahead of it, three times. */
__global__ void pass_on(unsigned *ring, unsigned step, unsigned deserter)
{
    cooperative_groups::multi_grid_group all = cooperative_groups::this_multi_grid();
    if (all.grid_rank() == deserter)
        return;
    unsigned value = all.thread_rank() + 1000 * all.num_grids();
    for (int round = 0; round < 3; round++) {
        ring[(all.thread_rank() + step) % all.size()] = value;
        all.sync();
        value = ring[all.thread_rank()];
        cooperative_groups::sync(static_cast<cooperative_groups::thread_group>(all));
    }
}

static hipError_t pass_on_everywhere(int count, unsigned *ring, unsigned deserter, hipLaunchParams *launches)
{
    static unsigned step = 100;
    void *arguments[] = {&ring, &step, &deserter};
    for (int i = 0; i < count; i++) {
        launches[i] = {(void *)pass_on, 3, 64, arguments, 0, nullptr};
        CHECK_HIP(hipSetDevice(i));
        CHECK_HIP(hipStreamCreate(&launches[i].stream));
    }
    CHECK_HIP(hipSetDevice(0));
    return hipLaunchCooperativeKernelMultiDevice(launches, count, 0);
}

TEST_CHILD(desert_a_barrier_over_devices)
{
    unsigned *ring;
    hipLaunchParams launches[2];
    REQUIRE(CHECK_HIP(hipMallocManaged(&ring, 2 * 192 * sizeof *ring)));
    CHECK_ERROR(pass_on_everywhere(2, ring, 1, launches), hipErrorLaunchFailure);
}

TEST(grids_on_several_devices_meet)
{
    int count, supported;
    unsigned *ring;
    hipLaunchParams launches[2];
    CHECK_HIP(hipGetDeviceCount(&count));
    count = count > 1 ? 2 : 1;
    CHECK_HIP(hipDeviceGetAttribute(&supported, hipDeviceAttributeCooperativeMultiDeviceLaunch, 0));
    supported |= count == 1;
    REQUIRE(CHECK_HIP(hipMallocManaged(&ring, 2 * 192 * sizeof *ring)));
    CHECK_ERROR(pass_on_everywhere(count, ring, ~0u, launches), supported ? hipSuccess : hipErrorNotSupported);
    for (int i = 0; supported && i < count * 192; i++)
        CHECK_EQ(ring[(i + 300) % (count * 192)], i + 1000 * count);
    CHECK_ERROR(hipLaunchCooperativeKernelMultiDevice(launches, count, 4), hipErrorInvalidValue);
    for (int i = 0; i < count; i++)
        CHECK_HIP(hipStreamDestroy(launches[i].stream));
    CHECK_HIP(hipFree(ring));
    char said[1000];
    if (supported && count == 2)
        CHECK_EQ(test_child("desert_a_barrier_over_devices", nullptr, said, sizeof said), 0);
}

__device__ void mirror_ranks(unsigned *ranks, unsigned mark)
{
    cooperative_groups::multi_grid_group all = cooperative_groups::this_multi_grid();
    ranks[all.thread_rank()] = all.thread_rank() + mark;
    all.sync();
    unsigned opposite = ranks[all.size() - 1 - all.thread_rank()];
    all.sync();
    ranks[all.thread_rank()] = opposite;
}

__global__ void mirror_plainly(unsigned *ranks)
{
    mirror_ranks(ranks, 0);
}

__global__ void mirror_with_mark(unsigned *ranks, unsigned mark)
{
    mirror_ranks(ranks, mark);
}

/* What this_multi_grid() calls in code objects that took all grids to be of one size. */
extern "C" __device__ unsigned __rh_grid_count(), __rh_grid_rank();

__global__ void count_equal_grids(unsigned *counts)
{
    if (threadIdx.x + blockIdx.x == 0)
        counts[__rh_grid_rank()] = __rh_grid_count();
}

static hipError_t launch_pair(hipLaunchParams first, hipLaunchParams second)
{
    hipLaunchParams launches[] = {first, second};
    for (int i : {1, 0}) {
        CHECK_HIP(hipSetDevice(i));
        CHECK_HIP(hipStreamCreate(&launches[i].stream));
    }
    hipError_t err = hipLaunchCooperativeKernelMultiDevice(launches, 2, 0);
    for (int i = 0; i < 2 && !err; i++)
        CHECK_HIP(hipStreamDestroy(launches[i].stream));
    return err;
}

TEST_CHILD(older_code_needs_equal_grids)
{
    unsigned *counts;
    void *kernel = (void *)count_equal_grids, *arguments[] = {&counts};
    REQUIRE(CHECK_HIP(hipMallocManaged(&counts, 2 * sizeof *counts)));
    CHECK_HIP(launch_pair({kernel, 2, 32, arguments, 0, nullptr}, {kernel, 2, 32, arguments, 0, nullptr}));
    CHECK(counts[0] == 2 && counts[1] == 2);
    CHECK_ERROR(launch_pair({kernel, 2, 32, arguments, 0, nullptr}, {kernel, 3, 32, arguments, 0, nullptr}),
                hipErrorLaunchFailure);
}

TEST(grids_on_several_devices_may_differ)
{
    hipDeviceProp_t device;
    CHECK_HIP(hipGetDeviceProperties(&device, 0));
    for (int allowed :
         {device.cooperativeMultiDeviceUnmatchedFunc, device.cooperativeMultiDeviceUnmatchedGridDim,
          device.cooperativeMultiDeviceUnmatchedBlockDim, device.cooperativeMultiDeviceUnmatchedSharedMem})
        CHECK_EQ(allowed, device.cooperativeMultiDeviceLaunch);
    int count;
    CHECK_HIP(hipGetDeviceCount(&count));
    if (count < 2 || !device.cooperativeMultiDeviceLaunch)
        return;
    const unsigned first = 3 * 33, all = first + 4 * 70;
    unsigned *ranks, mark = 1000;
    void *arguments[] = {&ranks, &mark};
    REQUIRE(CHECK_HIP(hipMallocManaged(&ranks, all * sizeof *ranks)));
    CHECK_HIP(launch_pair({(void *)mirror_plainly, 3, 33, arguments, 0, nullptr},
                          {(void *)mirror_with_mark, dim3(2, 1, 2), dim3(7, 5, 2), arguments, 256, nullptr}));
    for (unsigned i = 0; i < all; i++)
        CHECK_EQ(ranks[all - 1 - i], i < first ? i : i + mark);
    CHECK_HIP(hipFree(ranks));
    char said[1000];
    CHECK_EQ(test_child("older_code_needs_equal_grids", nullptr, said, sizeof said), 0);
}

/* Counts the blocks that find another under way. */
__global__ void overlap(int *running, int *found)
{
    if (atomicAdd(running, 1))
        atomicAdd(found, 1);
    for (int i = 0; i < 1000; i++)
        atomicAdd(running + 1, 1);
    atomicSub(running, 1);
}

TEST(a_mask_keeps_a_stream_to_its_multiprocessors)
{
    hipDeviceProp_t device;
    hipStream_t stream;
    uint32_t mask[128] = {1}, kept[128];
    int *counts;
    CHECK_HIP(hipGetDeviceProperties(&device, 0));
    if (!test_on_amd() && strncmp(device.name, "CPU", 3) != 0) {
        CHECK_ERROR(hipExtStreamCreateWithCUMask(&stream, 1, mask), hipErrorNotSupported);
        return;
    }
    CHECK_ERROR(hipExtStreamCreateWithCUMask(&stream, 0, mask), hipErrorInvalidValue);
    REQUIRE(CHECK_HIP(hipExtStreamCreateWithCUMask(&stream, 1, mask)));
    CHECK_HIP(hipExtStreamGetCUMask(stream, 128, kept));
    CHECK(!memcmp(mask, kept, sizeof mask));
    REQUIRE(CHECK_HIP(hipMallocManaged(&counts, 3 * sizeof *counts)));
    CHECK_HIP(hipMemset(counts, 0, 3 * sizeof *counts));
    int blocks = TEST_SIZE(2000, 20);
    overlap<<<blocks, 1, 0, stream>>>(counts, counts + 2);
    CHECK_HIP(hipStreamSynchronize(stream));
    CHECK_EQ(counts[1], blocks * 1000);
    CHECK(counts[2] == 0 || test_on_amd()); /* whose multiprocessors each run many blocks */
    CHECK_HIP(hipFree(counts));
    CHECK_HIP(hipStreamDestroy(stream));
}

TEST(a_spinning_kernel_holds_up_no_other_stream)
{
    hipStream_t spinner, setter;
    int *flags, one = 1;
    CHECK_HIP(hipStreamCreate(&spinner));
    CHECK_HIP(hipStreamCreate(&setter));
    CHECK_HIP(hipMalloc(&flags, 2 * sizeof one));
    store<<<1, 1>>>(flags, 0); /* a GPU's driver may wait for the device to load a kernel */
    store<<<1, 1>>>(flags + 1, 0);
    spin_until_set<<<TEST_SIZE(64, 8), 64, 0, spinner>>>(flags);
    CHECK_ERROR(hipStreamQuery(spinner), hipErrorNotReady);
    store<<<1, 1, 0, setter>>>(flags, 1);
    CHECK_HIP(hipStreamSynchronize(spinner));
    CHECK_HIP(hipStreamSynchronize(setter));
    spin_until_set<<<TEST_SIZE(64, 8), 64, 0, spinner>>>(flags + 1);
    CHECK_HIP(hipMemcpyAsync(flags + 1, &one, sizeof one, hipMemcpyHostToDevice, setter));
    CHECK_HIP(hipStreamSynchronize(spinner));
    CHECK_HIP(hipFree(flags));
    CHECK_HIP(hipStreamDestroy(spinner));
    CHECK_HIP(hipStreamDestroy(setter));
}

texture<float, hipTextureType1D> reference;

__global__ void sample(hipTextureObject_t object, float *out)
{
    out[0] = tex1D<float>(object, 1.0f);
    out[1] = tex1Dfetch(reference, 2);
}

TEST(textures_reach_kernels_as_objects_and_as_references)
{
    const float texels[] = {10, 20, 30, 40};
    hipChannelFormatDesc format = hipCreateChannelDesc<float>();
    hipResourceDesc resource = {};
    hipTextureDesc sampling = {};
    hipTextureObject_t object;
    HIP_TEXTURE_DESC driver_form;
    float *linear, *out;
    CHECK(hipCreateChannelDesc<ushort2>().y == 16 && hipCreateChannelDesc<char>().f == hipChannelFormatKindSigned);
    CHECK_HIP(hipMalloc(&linear, sizeof texels));
    CHECK_HIP(hipMallocManaged(&out, 2 * sizeof *out));
    CHECK_HIP(hipMallocArray(&resource.res.array.array, &format, 4));
    CHECK_HIP(hipMemcpyHtoD(linear, texels, sizeof texels));
    CHECK_HIP(hipMemcpyHtoA(resource.res.array.array, 0, texels, sizeof texels));
    sampling.filterMode = hipFilterModeLinear;
    REQUIRE(CHECK_HIP(hipCreateTextureObject(&object, &resource, &sampling, nullptr)));
    REQUIRE(CHECK_HIP(hipBindTexture(nullptr, reference, linear)));
    sample<<<1, 1>>>(object, out);
    CHECK_HIP(hipDeviceSynchronize());
    CHECK_EQ(out[0], 15);
    CHECK_EQ(out[1], 30);
    CHECK_HIP(hipTexObjectGetTextureDesc(&driver_form, object));
    CHECK_EQ(driver_form.filterMode, HIP_TR_FILTER_MODE_LINEAR);
    CHECK_HIP(hipUnbindTexture(reference));
    CHECK_HIP(hipDestroyTextureObject(object));
    CHECK_ERROR(hipDestroyTextureObject(object), hipErrorInvalidValue);
    CHECK_HIP(hipFreeArray(resource.res.array.array));
    CHECK_HIP(hipFree(linear));
    CHECK_HIP(hipFree(out));
}

__global__ void complain(int value)
{
    printf("the value is %d\n", value);
    assert(value < 10);
}

/* NVIDIA's driver gives a process no second chance after any fault, nor AMD's after a bad address, and the reset must
 * say so. */
static void check_recovery(hipError_t fault)
{
    hipDeviceProp_t properties;
    REQUIRE(CHECK_HIP(hipGetDeviceProperties(&properties, 0)));
    if (test_on_amd() ? fault == hipErrorIllegalAddress : strncmp(properties.name, "CPU", 3) != 0) {
        CHECK(hipDeviceReset() != hipSuccess);
        return;
    }
    CHECK_HIP(hipDeviceReset());
    total = 5;
    add<<<1, 1>>>(1, 1);
    CHECK_EQ(total_after(hipSuccess), 7);
}

TEST_CHILD(fault_and_recover)
{
    void *memory;
    CHECK_HIP(hipMalloc(&memory, 4));
    hipError_t told = hipSuccess;
    struct gate gate = close_gate(nullptr);
    store<<<1, 1>>>((int *)16, 1);
    auto note = [](hipStream_t, hipError_t status, void *told) { *(hipError_t *)told = status; };
    CHECK_HIP(hipStreamAddCallback(nullptr, note, &told, 0));
    open_gate(gate);
    CHECK_ERROR(hipDeviceSynchronize(), hipErrorIllegalAddress);
    CHECK_ERROR(told, hipErrorIllegalAddress);
    CHECK_ERROR(hipMemset(memory, 0, 4), hipErrorIllegalAddress);
    check_recovery(hipErrorIllegalAddress);
}

TEST_CHILD(fail_an_assertion_and_recover)
{
    complain<<<1, 1>>>(11);
    CHECK_ERROR(hipDeviceSynchronize(), hipErrorAssert);
    check_recovery(hipErrorAssert);
}

TEST(a_fault_lasts_until_a_reset)
{
    SKIP_UNDER_CHECKER("it has a fault on purpose");
    char output[4096];
    CHECK_THAT(!test_child("fault_and_recover", nullptr, output, sizeof output), "%s", output);
    CHECK_THAT(!test_child("fail_an_assertion_and_recover", nullptr, output, sizeof output), "%s", output);
    CHECK_CONTAINS(output, "value < 10");
}

static struct launch_at_exit {
    bool armed;
    ~launch_at_exit()
    {
        if (armed)
            complain<<<1, 1>>>(2);
    }
} last_words;

TEST_CHILD(exit_with_work_in_flight)
{
    CHECK_HIP(hipLaunchHostFunc(nullptr, [](void *) { usleep(1200000); }, nullptr));
    complain<<<1, 1>>>(1);
    last_words.armed = true;
}

TEST_CHILD(exit_from_a_host_function)
{
    CHECK_HIP(hipLaunchHostFunc(nullptr, [](void *) { exit(5); }, nullptr));
    pause();
}

/* NVIDIA's driver has shut down by the time of the last words. */
TEST(an_exit_waits_for_all_work)
{
    char output[1024];
    CHECK_EQ(test_child("exit_with_work_in_flight", nullptr, output, sizeof output), 0);
    CHECK_CONTAINS(output, test_on_nvidia() ? "the value is 1\n" : "the value is 1\nthe value is 2\n");
    CHECK_EQ(test_child("exit_from_a_host_function", nullptr, output, sizeof output), 5);
}
