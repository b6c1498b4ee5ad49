/* What Rosehip makes of AMD's runtime, and what it gives the GPU. A mock plays the runtime, except in the first case.
 */
#include <dlfcn.h>

#include "rocr_kernels.h"
#include "util/macros.h"
#include "work.h"

#define LIBRARY "libhsa-runtime64.so.1"

static void use_mock(const char *release, const char *chip)
{
    char folder[sizeof TEST_BINARY_DIR + 32];
    snprintf(folder, sizeof folder, TEST_BINARY_DIR "/mock/%s", release);
    setenv("LD_LIBRARY_PATH", folder, 1);
    setenv("ROSEHIP_DEVICE", "amd", 1);
    setenv("MOCK_CHIP", chip, 1);
    setenv("MOCK_COUNT", "2", 1);
}

TEST_CHILD(name_devices)
{
    int count = 0;
    hipError_t err = hipGetDeviceCount(&count);
    printf("[%s", err ? hipGetErrorName(err) : "");
    hipDeviceProp_t properties;
    for (int i = 0; i < count && CHECK_HIP(hipGetDeviceProperties(&properties, i)); i++)
        printf("%.3s%d", properties.name, strncmp(properties.name, "AMD", 3) ? 0 : properties.pciBusID);
    printf("]%s", dlopen(LIBRARY, RTLD_LAZY | RTLD_NOLOAD) ? " with ROCr" : "");
}

TEST_CHILD(run_a_kernel)
{
    check_that_a_kernel_runs();
}

TEST_CHILD(run_tool)
{
    char path[sizeof TREE + 64];
    const char *tool = getenv("TEST_TOOL");
    REQUIRE(tool);
    snprintf(path, sizeof path, TREE "/bin/%s", tool);
    CHECK(!execl(path, tool, strcmp(tool, "rosehip") ? NULL : "info", (char *)NULL));
}

static void check_that_it_is_left_alone(void)
{
    static const char *const choices[] = {"ROSEHIP_DEVICE=", "ROSEHIP_DEVICE=all", "ROSEHIP_DEVICE=cpu"};
    setenv("CUDA_VISIBLE_DEVICES", "", 1);
    for (size_t i = 0; i < RH_COUNT(choices); i++)
        CHECK_STR(output_of("name_devices", choices[i]), "[CPU0]");
    CHECK_STR(output_of("run_a_kernel", *choices), "");
    unsetenv("CUDA_VISIBLE_DEVICES");
}

TEST(a_machine_with_the_real_runtime_and_no_gpu_uses_its_cpu)
{
    if (!access("/dev/kfd", F_OK))
        SKIP("this machine has AMD's driver");
    const char *output = output_of("name_devices", "ROSEHIP_DEVICE=amd");
    CHECK_CONTAINS(output, "[hipErrorNoDevice]");
    if (CHECK_CONTAINS(output, "ROSEHIP_DEVICE asks for amd, but AMD's runtime ") && strstr(output, "was not found"))
        SKIP("ROCr is not installed");
    CHECK_CONTAINS(output, "sees no GPU, since there is no /dev/kfd");
    CHECK_CONTAINS(output_of("run_tool", "TEST_TOOL=rosehip"), "no amd device: AMD's runtime sees no GPU");
    check_that_it_is_left_alone();
}

TEST(a_gpu_is_shown_but_used_only_on_request)
{
    use_mock("recent", "gfx942");
    check_that_it_is_left_alone();
    CHECK_STR(output_of("name_devices", NULL), "[AMD2AMD3] with ROCr");
    CHECK_STR(output_of("name_devices", "HIP_VISIBLE_DEVICES=1"), "[AMD3] with ROCr");
    CHECK_STR(output_of("name_devices", "CUDA_VISIBLE_DEVICES=1,0"), "[AMD3AMD2] with ROCr");
    /* ROCr has left only these two. */
    CHECK_STR(output_of("name_devices", "ROCR_VISIBLE_DEVICES=4,5"), "[AMD2AMD3] with ROCr");
    CHECK_STR(output_of("run_tool", "TEST_TOOL=amdgpu-arch"), "gfx942\n");
    CHECK_CONTAINS(output_of("run_tool", "TEST_TOOL=rosehip"), "has run only on an emulator");
    unsetenv("ROSEHIP_DEVICE");
    const char *output = output_of("run_tool", "TEST_TOOL=rosehip");
    CHECK_CONTAINS(output, "not in use: AMD Mock (amd, gfx942)");
    CHECK_CONTAINS(output, "only on an emulator, so only ROSEHIP_DEVICE=amd selects it");
}

TEST_CHILD(say_if_integrated)
{
    int is_integrated = -1;
    CHECK_HIP(hipDeviceGetAttribute(&is_integrated, hipDeviceAttributeIntegrated, 0));
    printf("%d", is_integrated);
}

TEST(an_apu_is_integrated)
{
    use_mock("recent", "gfx1100");
    CHECK_STR(output_of("say_if_integrated", NULL), "0");
    use_mock("recent", "gfx1151");
    CHECK_STR(output_of("say_if_integrated", NULL), "1");
}

TEST(a_gpu_that_cannot_be_used_says_why)
{
    static const char *const cases[][4] = {
        {"old", "gfx942", NULL, "is too old; install"},
        {"old", "gfx942", "MOCK_COUNT=0", "sees no GPU"},
        {"recent", "gfx803", NULL, "cannot compile for the GPU's chip, gfx803"},
        {"recent", "gfx940", NULL, "cannot compile for the GPU's chip, gfx940"},
        {"recent", "gfx1300", NULL, "cannot compile for the GPU's chip, gfx1300"},
    };
    for (size_t i = 0; i < RH_COUNT(cases); i++) {
        use_mock(cases[i][0], cases[i][1]);
        const char *output = output_of("name_devices", cases[i][2]);
        CHECK_CONTAINS(output, cases[i][3]);
        CHECK_CONTAINS(output, "[hipErrorNoDevice]");
    }
}

static hipModule_t module;

/* Loads the module, and returns zeroed memory. A case that hangs ends at its alarm. */
static void *begin(void)
{
    enum { SIZE = 1 << 16 };
    void *memory = NULL;
    alarm(300);
    CHECK_HIP(hipModuleLoad(&module, TEST_BINARY_DIR "/rocr.co"));
    return CHECK_HIP(hipHostMalloc(&memory, SIZE, 0)) ? memset(memory, 0, SIZE) : NULL;
}

static hipError_t run(const char *kernel, hipStream_t stream, void *pointer, unsigned number)
{
    return launch(find_kernel(module, kernel), 1, stream, (void *[]){&pointer, &number});
}

static hipStream_t new_stream(void)
{
    hipStream_t stream = NULL;
    CHECK_HIP(hipStreamCreateWithFlags(&stream, hipStreamNonBlocking));
    return stream;
}

/* The case runs as a child, on two mock GPUs. */
#define MOCK_TEST(name, variable, message)                                                                             \
    TEST(name)                                                                                                         \
    {                                                                                                                  \
        use_mock("recent", "gfx1100");                                                                                 \
        CHECK_CONTAINS(output_of(#name "_child", variable), message);                                                  \
    }                                                                                                                  \
    TEST_CHILD(name##_child)

MOCK_TEST(a_packet_describes_its_launch, NULL, "share needs 4294967296 work-items along y")
{
    struct sighting *seen = begin();
    void *arguments[] = {&seen, &(unsigned){0}};
    hipFunction_t share = find_kernel(module, "share");
    CHECK_HIP(hipModuleLaunchKernel(share, 5, 6, 7, 2, 3, 4, 100, NULL, arguments, NULL));
    REQUIRE(CHECK_HIP(hipDeviceSynchronize()));
    for (int axis = 0; axis < 3; axis++) {
        CHECK(seen->dispatch.workgroup[axis] == 2 + axis && seen->hidden.block[axis] == 2 + axis);
        CHECK_EQ(seen->dispatch.work_items[axis], (5 + axis) * (2 + axis));
        CHECK_EQ(seen->hidden.grid[axis], 5 + axis);
    }
    CHECK(seen->dispatch.shared_size == 1024 + 100 && seen->hidden.dynamic_shared == 100);
    CHECK(!seen->dispatch.private_size && !seen->hidden.grid_state && !seen->hidden.services && seen->hidden.trapped);
    CHECK_ERROR(hipModuleLaunchKernel(share, 1, 1 << 30, 1, 1, 4, 1, 0, NULL, arguments, NULL), hipErrorInvalidValue);

    CHECK_HIP(hipDeviceSetLimit(hipLimitStackSize, 10000));
    CHECK_HIP(run("recurse", NULL, seen, 0));
    CHECK_HIP(hipDeviceSynchronize());
    CHECK(seen->dispatch.private_size >= 10000 && seen->dispatch.private_size < 11000);
    CHECK_ERROR(hipDeviceSetLimit(hipLimitStackSize, 1 << 20), hipErrorInvalidValue);
}

MOCK_TEST(priorities_and_masks_reach_the_hardware, NULL, "")
{
    struct sighting *seen = begin();
    hipStream_t stream, urgent;
    CHECK_HIP(hipStreamCreateWithPriority(&urgent, 0, -1));
    for (int priority = -1; priority <= 1; priority++) {
        CHECK_HIP(hipStreamCreateWithPriority(&stream, 0, priority));
        CHECK_HIP(run("share", stream, seen, 0));
        CHECK_HIP(hipDeviceSynchronize());
        CHECK(seen->priority == 1 - priority && !seen->mask);
    }
    /* Each of this chip's four multiprocessors is a pair of compute units. */
    for (uint32_t mask = 1; mask < 15; mask++) {
        CHECK_HIP(hipExtStreamCreateWithCUMask(&stream, 1, &mask));
        CHECK_HIP(run("share", stream, seen, 0));
        CHECK_HIP(hipDeviceSynchronize());
        CHECK_EQ(seen->priority, 1);
        CHECK_EQ(seen->mask, 3 * ((mask & 1) | (mask & 2) << 1 | (mask & 4) << 2 | (mask & 8) << 3));
    }
    /* By now there are so many rings that an idle one is taken over. */
    CHECK_HIP(run("share", urgent, seen, 0));
    CHECK_HIP(hipDeviceSynchronize());
    CHECK(seen->priority == 2 && !seen->mask);
    /* A cooperative grid is sized for all of them, and each holds 64 waves. */
    hipFunction_t share = find_kernel(module, "share");
    void *arguments[] = {&seen, &(unsigned){0}};
    CHECK_ERROR(hipModuleLaunchCooperativeKernel(share, 33, 1, 1, 256, 1, 1, 0, stream, arguments),
                hipErrorCooperativeLaunchTooLarge);
    CHECK_HIP(hipModuleLaunchCooperativeKernel(share, 32, 1, 1, 256, 1, 1, 0, stream, arguments));
    CHECK_HIP(hipDeviceSynchronize());
    CHECK(seen->hidden.grid_state && !seen->mask);
}

MOCK_TEST(a_launch_that_the_gpu_could_not_serve_is_refused, NULL, "MiB for its threads' stacks")
{
    void *seen = begin(), *arguments[] = {&seen, &(unsigned){0}};
    hipFunction_t tally = find_kernel(module, "tally"), recurse = find_kernel(module, "recurse");
    CHECK_ERROR(hipModuleLaunchKernel(tally, 1, 1, 1, 256, 1, 1, 64 << 10, NULL, arguments, NULL),
                hipErrorInvalidValue);
    CHECK_HIP(hipModuleLaunchKernel(tally, 1, 1, 1, 256, 1, 1, 63 << 10, NULL, arguments, NULL));
    CHECK_HIP(hipMalloc(&(void *){NULL}, 768 << 20)); /* which leaves a quarter */
    CHECK_HIP(hipDeviceSetLimit(hipLimitStackSize, 100000));
    CHECK_ERROR(hipModuleLaunchCooperativeKernel(recurse, 20, 1, 1, 256, 1, 1, 0, NULL, arguments),
                hipErrorLaunchOutOfResources);
    CHECK_HIP(hipModuleLaunchCooperativeKernel(recurse, 5, 1, 1, 256, 1, 1, 0, NULL, arguments));
    CHECK_HIP(hipDeviceSynchronize());
}

static unsigned appended(unsigned count)
{
    unsigned word = 0;
    for (unsigned i = 0; i < count; i++)
        word = word * 31 + i;
    return word;
}

MOCK_TEST(more_launches_than_a_ring_holds_wait_behind_a_kernel, NULL, "")
{
    enum { COUNT = 5000 };
    unsigned *words = begin();
    CHECK_HIP(run("spin", NULL, words, 1));
    for (unsigned i = 0; i < COUNT; i++)
        CHECK_HIP(run("append", NULL, words + 1, i));
    __atomic_store_n(words, 1, __ATOMIC_RELEASE);
    CHECK_HIP(hipDeviceSynchronize());
    CHECK_EQ(words[1], appended(COUNT));
}

MOCK_TEST(order_holds_across_rings_and_copies, NULL, "")
{
    enum { STREAMS = 50, COUNT = 1000 };
    unsigned *words = begin(), *device;
    hipStream_t streams[STREAMS];
    hipEvent_t event;
    CHECK_HIP(hipMalloc((void **)&device, 2 * sizeof *device));
    CHECK_HIP(hipMemcpy(device, words, sizeof *device, hipMemcpyDefault));
    CHECK_HIP(hipEventCreateWithFlags(&event, hipEventDisableTiming));
    for (unsigned i = 0; i < STREAMS; i++)
        streams[i] = new_stream();
    for (unsigned i = 0; i < COUNT; i++) {
        hipStream_t stream = streams[i * 7 % STREAMS];
        CHECK_HIP(hipStreamWaitEvent(stream, event, 0));
        CHECK_HIP(hipMemcpyAsync(device + 1 - i % 2, device + i % 2, sizeof *device, hipMemcpyDefault, stream));
        CHECK_HIP(run("append", stream, device + 1 - i % 2, i));
        CHECK_HIP(hipEventRecord(event, stream));
    }
    CHECK_HIP(hipEventSynchronize(event));
    CHECK_HIP(hipMemcpy(words, device, sizeof *device, hipMemcpyDefault));
    CHECK_EQ(*words, appended(COUNT));
}

/* The mock has 24 queues and one copy engine. */
MOCK_TEST(kernels_that_wait_hold_up_no_other_stream, NULL, "")
{
    enum { SPINNERS = 12, OTHERS = 1000 };
    unsigned *words = begin(), *flag, one = 1;
    CHECK_HIP(hipMalloc((void **)&flag, sizeof *flag));
    CHECK_HIP(hipMemcpy(flag, words, sizeof *flag, hipMemcpyDefault));
    for (int i = 0; i < SPINNERS; i++) {
        hipStream_t stream = new_stream();
        CHECK_HIP(run("spin", stream, flag, 1));
        CHECK_HIP(hipMemcpyAsync(words + i, flag, sizeof *flag, hipMemcpyDefault, stream));
    }
    hipStream_t streams[OTHERS];
    for (int i = 0; i < OTHERS; i++)
        CHECK_HIP(run("append", streams[i] = new_stream(), words + SPINNERS + i, 1));
    for (int i = 0; i < OTHERS; i++)
        CHECK_HIP(hipStreamSynchronize(streams[i]));
    CHECK_HIP(hipMemcpyAsync(flag, &one, sizeof one, hipMemcpyDefault, *streams));
    CHECK_HIP(hipDeviceSynchronize());
    for (int i = 0; i < SPINNERS + OTHERS; i++)
        CHECK_EQ(words[i], 1);
}

MOCK_TEST(a_trap_ends_all_work_until_a_reset, NULL, "")
{
    for (unsigned how = TRAP_BY_WORD; how <= TRAP_BY_CALLBACK; how++) {
        unsigned *words = begin(), *device;
        hipStream_t spinner = new_stream(), waiter = new_stream();
        CHECK_HIP(hipMalloc((void **)&device, sizeof *device));
        CHECK_HIP(run("append", NULL, words + 1, 7));
        CHECK_HIP(hipDeviceSynchronize());
        CHECK_HIP(run("spin", spinner, words, 1));
        CHECK_HIP(hipStreamWaitValue32(waiter, words, 1, hipStreamWaitValueEq, ~0u));
        CHECK_HIP(run("trap", NULL, words, how));
        hipError_t err = hipMemsetAsync(device, 0, sizeof *device, NULL); /* the engine may be left waiting for it */
        CHECK(err == hipSuccess || err == hipErrorLaunchFailure);
        CHECK_ERROR(hipStreamSynchronize(spinner), hipErrorLaunchFailure);
        CHECK_ERROR(hipDeviceSynchronize(), hipErrorLaunchFailure);
        CHECK_ERROR(run("append", NULL, words + 1, 0), hipErrorLaunchFailure);
        CHECK_EQ(words[1], 7);
        CHECK_HIP(hipDeviceReset());
    }
    CHECK_HIP(run("append", NULL, begin(), 0));
    CHECK_HIP(hipDeviceSynchronize());
}

MOCK_TEST(a_trap_frees_a_thread_that_waits_inside_the_runtime, "ROSEHIP_SPECIALIZE=0", "")
{
    unsigned *words = begin(), *device;
    hipStream_t stream = new_stream(), other = new_stream();
    CHECK_HIP(hipMalloc((void **)&device, sizeof *device));
    CHECK_HIP(run("trap", stream, words, TRAP_DURING_LOAD));
    for (int i = 0; i < 200; i++) /* more than ROCr has room for */
        CHECK_HIP(hipMemsetAsync(device, 0, sizeof *device, stream));
    CHECK_ERROR(hipStreamQuery(stream), hipErrorNotReady);
    hipError_t err = run("append", other, words, 0);
    CHECK(err == hipSuccess || err == hipErrorLaunchFailure);
    CHECK_ERROR(hipDeviceSynchronize(), hipErrorLaunchFailure);
    CHECK_HIP(hipDeviceReset());
    CHECK_HIP(run("append", NULL, begin(), 0));
    CHECK_HIP(hipDeviceSynchronize());
}

static unsigned *stray_unreported(unsigned how)
{
    unsigned *word = begin();
    CHECK_HIP(run("stray", NULL, word, how));
    while (!__atomic_load_n(word, __ATOMIC_ACQUIRE))
        usleep(100);
    return word;
}

MOCK_TEST(a_load_does_not_wait_for_a_lost_gpu, "ROSEHIP_SPECIALIZE=0", "may not use the address")
{
    CHECK_ERROR(run("append", NULL, stray_unreported(STRAY_LATE), 0), hipErrorIllegalAddress);
    CHECK_ERROR(hipDeviceReset(), hipErrorIllegalAddress);
}

MOCK_TEST(a_trap_does_not_wait_for_a_lost_gpu, "ROSEHIP_SPECIALIZE=0", "may not use the address")
{
    stray_unreported(STRAY_LATE_AND_TRAP);
    CHECK_ERROR(hipDeviceSynchronize(), hipErrorLaunchFailure);
    CHECK_ERROR(hipDeviceReset(), hipErrorIllegalAddress);
}

MOCK_TEST(a_bad_address_is_an_error_for_good, NULL, "may not use the address 0x10")
{
    begin();
    CHECK_HIP(run("stray", NULL, (void *)16, STRAY_AT_ONCE));
    CHECK_ERROR(hipDeviceSynchronize(), hipErrorIllegalAddress);
    CHECK_ERROR(hipDeviceReset(), hipErrorIllegalAddress);
    void *memory;
    CHECK_HIP(hipHostMalloc(&memory, 4, 0));
    CHECK_ERROR(hipMemset(memory, 0, 4), hipErrorIllegalAddress);
}

/* From pageable memory to one GPU, to the other, to registered memory. The boxes are larger than a staging slot. */
static void check_boxes(size_t width, size_t height, size_t depth, size_t pitch)
{
    size_t size = pitch * (height + 1) * depth;
    char *memory[] = {malloc(size), NULL, NULL, calloc(1, size)}, *alias;
    for (size_t i = 0; memory[0] && i < size; i++)
        memory[0][i] = (char)(i % 251 + 1);
    CHECK_HIP(hipHostRegister(memory[3], size, 0));
    for (int i = 2; i > 0; i--) {
        CHECK_HIP(hipSetDevice(i - 1));
        CHECK_HIP(hipMalloc((void **)&memory[i], size));
    }
    for (int i = 0; i < 3; i++)
        CHECK_HIP(hipMemcpy3D(&(hipMemcpy3DParms){.srcPtr = {memory[i], pitch, pitch, height + 1},
                                                  .srcPos = {1, 1, 0},
                                                  .dstPtr = {memory[i + 1], pitch, pitch, height + 1},
                                                  .dstPos = {1, 1, 0},
                                                  .extent = {width, height, depth},
                                                  .kind = hipMemcpyDefault}));
    size_t wrong = 0;
    for (size_t i = 0; memory[0] && memory[3] && i < size; i++) {
        bool is_inside = i % pitch >= 1 && i % pitch <= width && i / pitch % (height + 1);
        wrong += memory[3][i] != (is_inside ? memory[0][i] : 0);
    }
    CHECK_THAT(!wrong, "%zu bytes are wrong in a box of %zu by %zu by %zu", wrong, width, height, depth);
    CHECK_HIP(hipHostGetDevicePointer((void **)&alias, memory[3], 0));
    CHECK_HIP(hipMemcpy(memory[1], alias, size, hipMemcpyDefault));
    CHECK_HIP(hipMemcpy(memory[0], memory[1], size, hipMemcpyDefault));
    CHECK(memory[0] && memory[3] && !memcmp(memory[0], memory[3], size));
    CHECK(!hipFree(memory[1]) && !hipFree(memory[2]) && !hipHostUnregister(memory[3]));
    free(memory[0]);
    free(memory[3]);
}

TEST_CHILD(copy_boxes)
{
    check_boxes(4001, 300, 7, 4004);
    check_boxes(10001, 700, 1, 10003);
    check_boxes(7000001, 1, 2, 7000004);
}

TEST(boxes_arrive_by_whatever_way_is_open)
{
    use_mock("recent", "gfx1100");
    output_of("copy_boxes", NULL);
    output_of("copy_boxes", "MOCK_STRANGERS=1");
    output_of("copy_boxes", "MOCK_NO_BOXES=1");
}

MOCK_TEST(peer_access_opens_old_and_new_memory, NULL, "")
{
    unsigned *memory[2], word;
    begin();
    for (int i = 0; i < 2; i++) {
        CHECK_HIP(hipSetDevice(1));
        CHECK_HIP(hipMalloc((void **)&memory[i], sizeof word));
        CHECK_HIP(hipMemcpy(memory[i], &(unsigned){0}, sizeof word, hipMemcpyDefault));
        CHECK_HIP(hipSetDevice(0));
        CHECK_HIP(i ? hipSuccess : hipDeviceEnablePeerAccess(1, 0));
        CHECK_HIP(run("append", NULL, memory[i], 9));
        CHECK_HIP(hipMemcpy(&word, memory[i], sizeof word, hipMemcpyDefault));
        CHECK_EQ(word, 9);
    }
}
