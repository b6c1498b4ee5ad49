/* What the runtime says of its limits is true, and what it is asked to do takes effect. */
// test-cpu-env: ROSEHIP_CPU_DEVICES=2
// test-chip: gfx90a
#include <hip/hip_runtime.h>
#include <sys/mman.h>

#include <cassert>
#include <cfenv>
#include <ctime>
#include <vector>

#include "gate.h"

template <typename T> static T *zeroed(size_t count = 1)
{
    T *values = nullptr;
    CHECK_HIP(hipMallocManaged(&values, count * sizeof(T)));
    return (T *)memset(values, 0, count * sizeof(T));
}

static hipDeviceProp_t properties()
{
    hipDeviceProp_t properties = {};
    CHECK_HIP(hipGetDeviceProperties(&properties, 0));
    return properties;
}

__host__ __device__ static unsigned long long digest(dim3 thread, dim3 block, dim3 threads, dim3 blocks)
{
    unsigned long long sum = 0;
    for (dim3 each : {thread, block, threads, blocks})
        sum = ((sum * 1000003 + each.x) * 1000003 + each.y) * 1000003 + each.z;
    return sum * (sum >> 17 | 1);
}

/* Recursion keeps it from being inlined. */
__device__ __noinline__ static unsigned long long own_digest(int depth)
{
    return depth ? own_digest(depth - 1) ^ own_digest(0) ^ own_digest(0) * depth
                 : digest(threadIdx, blockIdx, blockDim, gridDim);
}

__global__ void add_places(unsigned long long *sum, int depth)
{
    unsigned thread = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
    assert(__lane_id() == thread % warpSize);
    atomicAdd(sum, own_digest(depth) + digest(threadIdx, blockIdx, blockDim, gridDim));
}

static dim3 place_in(dim3 shape, size_t number)
{
    return dim3(number % shape.x, number / shape.x % shape.y, number / shape.x / shape.y);
}

TEST(tall_grids_and_deep_blocks_run)
{
    const dim3 shapes[][2] = {{{1, 70000, 1}, 1}, {{2, 1, 65536}, {1, 3}}, {{3, 2, 2}, {1, 1, 1024}},
                              {1, {3, 2, 70}},    {{1, 65535, 2}, 1},      {2, {2, 1, 64}}};
    auto *sum = zeroed<unsigned long long>();
    for (auto [grid, block] : shapes) {
        if (test_is_small() && grid.y * grid.z > 70000)
            continue;
        unsigned long long expected = *sum;
        for (size_t b = 0; b < size_t(grid.x) * grid.y * grid.z; b++)
            for (size_t t = 0; t < size_t(block.x) * block.y * block.z; t++)
                expected += 2 * digest(place_in(block, t), place_in(grid, b), block, grid);
        add_places<<<grid, block>>>(sum, 0);
        CHECK_HIP(hipGetLastError());
        CHECK_HIP(hipDeviceSynchronize());
        CHECK_EQ(*sum, expected);
    }
}

__global__ void count_corners(unsigned *count)
{
    if (blockIdx.y % (gridDim.y - 1) == 0 && blockIdx.x % (gridDim.x - 1) == 0)
        atomicAdd(count, 1 + blockIdx.z);
}

TEST(a_tall_grid_may_have_more_blocks_than_one_axis_holds)
{
    if (!test_on_nvidia())
        SKIP("only NVIDIA's GPUs need such a grid reshaped");
    auto *count = zeroed<unsigned>();
    count_corners<<<dim3(32771, 65537), 1>>>(count);
    CHECK_HIP(hipDeviceSynchronize());
    CHECK_EQ(*count, 4);
}

__device__ int offset = 5;

__device__ __noinline__ static int with_offset(int value, int depth)
{
    return depth ? with_offset(value, depth - 1) * depth : value + offset;
}

__global__ void use_all_shared(int *out, int last)
{
    extern __shared__ int words[];
    assert(last > 0);
    words[last - threadIdx.x] = __shfl_xor(int(threadIdx.x), warpSize / 2);
    __syncthreads();
    if (threadIdx.x == 1)
        *out = with_offset(words[last], *out);
}

TEST(a_kernel_may_have_all_the_shared_memory)
{
    int size = (int)properties().sharedMemPerBlockOptin, *out = zeroed<int>();
    hipFuncAttributes attributes;
    CHECK_HIP(hipFuncGetAttributes(&attributes, (const void *)use_all_shared));
    CHECK_EQ(attributes.sharedSizeBytes, 0);
    CHECK(attributes.binaryVersion > 0 && attributes.ptxVersion > 0);
    CHECK_HIP(hipFuncSetAttribute((const void *)use_all_shared, hipFuncAttributeMaxDynamicSharedMemorySize, size));
    use_all_shared<<<1, 1024, size>>>(out, size / 4 - 1);
    CHECK_HIP(hipGetLastError());
    CHECK_HIP(hipDeviceSynchronize());
    CHECK_EQ(*out, properties().warpSize / 2 + 5);
    use_all_shared<<<1, 1024, size + 1>>>(out, 0);
    CHECK_ERROR(hipGetLastError(), hipErrorInvalidValue);
}

template <int SIZE> struct Load {
    int *out;
    int words[(SIZE - 16) / 4];
};

template <int SIZE> __global__ void add_load(char tag, int index, Load<SIZE> load)
{
    *load.out += tag + load.words[index] + load.words[0] + offset;
}

template <int SIZE> static void check_arguments()
{
    static Load<SIZE> load;
    const int last = sizeof load.words / 4 - 1;
    load.out = zeroed<int>();
    load.words[0] = 20;
    load.words[last] = 300;
    hipGraph_t graph;
    hipGraphExec_t exec;
    add_load<<<1, 1, 0, hipStreamPerThread>>>(1, last, load);
    CHECK_HIP(hipStreamBeginCapture(hipStreamPerThread, hipStreamCaptureModeGlobal));
    add_load<<<1, 1, 0, hipStreamPerThread>>>(2, last, load);
    CHECK_HIP(hipStreamEndCapture(hipStreamPerThread, &graph));
    CHECK_HIP(hipGraphInstantiate(&exec, graph, nullptr, nullptr, 0));
    CHECK_HIP(hipGraphLaunch(exec, hipStreamPerThread));
    CHECK_HIP(hipDeviceSynchronize());
    CHECK_EQ(*load.out, 326 + 327);
    CHECK_HIP(hipGraphExecDestroy(exec));
    CHECK_HIP(hipGraphDestroy(graph));
}

TEST(arguments_may_fill_what_a_gpu_allows_and_more)
{
    check_arguments<4096>();
    check_arguments<32696>();
    check_arguments<32760>();
    check_arguments<100000>();
}

__global__ void add_and_meet(const float4 *a, const float4 *b, float *out, int size, unsigned *count)
{
    float sum = 0;
    int thread = blockIdx.x * blockDim.x + threadIdx.x;
    for (int i = thread; i < size; i += gridDim.x * blockDim.x)
        sum += a[i].x * b[i].x + a[i].y * b[i].y + a[i].z * b[i].z + a[i].w * b[i].w;
    out[thread] = sum;
    __syncthreads();
    if (!threadIdx.x)
        for (atomicAdd(count, 1); atomicAdd(count, 0) % gridDim.x;)
            continue;
}

TEST(as_many_blocks_are_resident_as_was_said)
{
    int blocks, size = TEST_SIZE(1 << 20, 1 << 15);
    auto *a = zeroed<float4>(size), *b = zeroed<float4>(size);
    auto *count = zeroed<unsigned>();
    CHECK_HIP(hipOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, add_and_meet, 256, 0));
    blocks *= properties().multiProcessorCount;
    auto *out = zeroed<float>(size_t(blocks) * 256);
    alarm(100);
    for (int i = 0; i < 8; i++)
        add_and_meet<<<blocks, 256>>>(a, b, out, size, count);
    CHECK_HIP(hipDeviceSynchronize());
    CHECK_EQ(*count, 8 * blocks);
}

__device__ __noinline__ static int descend(const int *values, int depth)
{
    return depth ? descend(values, depth - 1) * 3 ^ values[depth % 8] : values[0];
}

__global__ void recurse(int *values, int depth)
{
    values[8] = descend(values, depth) + 1;
}

TEST(the_stack_limit_is_the_one_in_force)
{
    CHECK_HIP(hipDeviceReset()); /* twice the stack that earlier cases needed may not fit */
    int *values = zeroed<int>(9);
    size_t size, doubled;
    recurse<<<1, 1>>>(values, 90);
    CHECK_HIP(hipDeviceGetLimit(&size, hipLimitStackSize));
    CHECK_HIP(hipDeviceSetLimit(hipLimitStackSize, 2 * size));
    recurse<<<1, 1>>>(values, 180);
    CHECK_HIP(hipDeviceSynchronize());
    CHECK_HIP(hipDeviceGetLimit(&doubled, hipLimitStackSize));
    CHECK(doubled == 2 * size && values[8] == 1);
    CHECK_HIP(hipDeviceReset());
    CHECK_HIP(hipDeviceGetLimit(&size, hipLimitStackSize));
    CHECK_EQ(size, 1024);
}

/* It computes for that long, on any device. */
__global__ void dawdle(long long ticks)
{
    for (long long end = wall_clock64() + ticks; wall_clock64() < end;)
        continue;
}

static double own_time()
{
    timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return double(time.tv_sec) + double(time.tv_nsec) / 1e9;
}

TEST(a_blocking_event_is_slept_on)
{
    hipEvent_t event;
    CHECK_HIP(hipEventCreateWithFlags(&event, hipEventBlockingSync));
    int kilohertz;
    CHECK_HIP(hipDeviceGetAttribute(&kilohertz, hipDeviceAttributeWallClockRate, 0));
    dawdle<<<1, 1>>>(500ll * kilohertz);
    CHECK_HIP(hipEventRecord(event, nullptr));
    double start = own_time();
    CHECK_HIP(hipEventSynchronize(event));
    CHECK(own_time() - start < 0.2);
    CHECK_HIP(hipEventDestroy(event));
}

__global__ void take_roots(float *values, int count)
{
    values[0] = sqrtf((float)blockDim.x);
    values[1] = values[1] > (float)count ? (float)sqrt(blockDim.x - 64.0) : 1 / (float)blockDim.x;
}

TEST_CHILD(compile_in_odd_modes)
{
    auto *bits = zeroed<unsigned>(2);
    setenv("ROSEHIP_CACHE_DIR", "", 1);
    fesetround(FE_DOWNWARD);
    feenableexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW);
    take_roots<<<1, 5>>>((float *)bits, 8);
    CHECK_HIP(hipDeviceSynchronize());
    CHECK(bits[0] == 0x400f1bbd && bits[1] == 0x3e4ccccd); /* both are rounded up to the nearest */
    CHECK(fegetround() == FE_DOWNWARD && fegetexcept() == (FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW));
}

TEST(the_programs_floating_point_modes_reach_no_compiler)
{
    SKIP_UNDER_CHECKER("every thread stores the same values");
    char output[1024];
    CHECK_THAT(!test_child("compile_in_odd_modes", "CUDA_CACHE_DISABLE=1", output, sizeof output), "%s", output);
}

__global__ void copy_word(int *to, const int *from)
{
    *to = *from;
}

TEST(memory_that_cannot_be_written_is_registered)
{
    enum { SIZE = 1 << 20 };
    int *host = (int *)mmap(nullptr, SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), *mapped;
    int *out = zeroed<int>();
    *host = 9;
    mprotect(host, SIZE, PROT_READ);
    REQUIRE(CHECK_HIP(hipHostRegister(host, SIZE, hipHostRegisterReadOnly)));
    CHECK_HIP(hipHostGetDevicePointer((void **)&mapped, host, 0));
    copy_word<<<1, 1>>>(out, mapped);
    CHECK_HIP(hipHostUnregister(host));
    CHECK_EQ(*out, 9);
    munmap(host, SIZE);
}

static void keep_busy()
{
    CHECK_HIP(hipLaunchHostFunc(nullptr, [](void *) { usleep(50000); }, nullptr));
}

TEST(fills_and_copies_return_when_rocms_do)
{
    char *plain, *fine, *peer;
    int count;
    CHECK_HIP(hipMalloc(&plain, 1024));
    CHECK_HIP(hipExtMallocWithFlags((void **)&fine, 256, hipDeviceMallocFinegrained));
    struct gate gate = close_gate(nullptr);
    CHECK_HIP(hipMemset(plain, 0, 1024));
    CHECK_HIP(hipMemcpy(plain + 8, plain, 8, hipMemcpyDeviceToDevice));
    open_gate(gate);
    for (char *start : {plain + 256, fine}) {
        keep_busy();
        CHECK_HIP(hipMemset(start, 1, 4));
        CHECK_HIP(hipStreamQuery(nullptr));
        keep_busy();
        CHECK_HIP(hipMemset2D(start, 16, 1, 4, 4));
        CHECK_HIP(hipStreamQuery(nullptr));
    }
    CHECK_HIP(hipGetDeviceCount(&count));
    if (count < 2)
        return;
    CHECK_HIP(hipSetDevice(1));
    CHECK_HIP(hipMalloc(&peer, 256));
    CHECK_HIP(hipSetDevice(0));
    keep_busy();
    CHECK_HIP(hipMemcpy(peer, plain, 4, hipMemcpyDeviceToDevice));
    CHECK_HIP(hipStreamQuery(nullptr));
}

__global__ void watch_clocks(int *moved)
{
    long long cycles = clock64(), ticks = wall_clock64();
    for (int i = 0; i < 1 << 24 && (clock64() == cycles || wall_clock64() == ticks); i++)
        continue;
    *moved = (clock64() > cycles) + (wall_clock64() > ticks);
}

TEST(both_clocks_advance)
{
    int *moved = zeroed<int>();
    watch_clocks<<<1, 1>>>(moved);
    CHECK_HIP(hipDeviceSynchronize());
    CHECK_EQ(*moved, 2);
    CHECK_HIP(hipFree(moved));
}
