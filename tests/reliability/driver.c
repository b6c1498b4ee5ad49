/* What Rosehip makes of NVIDIA's driver when it is missing, old or failing. A mock plays the driver. */
#include <glob.h>
#include <pthread.h>

#include "util/macros.h"
#include "work.h"

/* Rosehip calls this one, and so finds no CUDA toolkit on the machine. */
RH_EXPORT int glob(const char *pattern, int flags, int (*on_error)(const char *, int), glob_t *matches) // NOLINT
{
    (void)pattern, (void)flags, (void)on_error, (void)matches;
    return GLOB_NOMATCH;
}

static void use_mock(const char *folder, const char *device, const char *version, const char *sm)
{
    static const char *const unwanted[] = {"CUDA_HOME", "CUDA_PATH", "CONDA_PREFIX", "ROSEHIP_LIBDEVICE"};
    for (size_t i = 0; i < RH_COUNT(unwanted); i++)
        unsetenv(unwanted[i]);
    setenv("LD_LIBRARY_PATH", folder, 1);
    setenv("ROSEHIP_CACHE_DIR", "", 1);
    setenv("ROSEHIP_DEVICE", device, 1);
    setenv("MOCK_VERSION", version, 1);
    setenv("MOCK_SM", sm, 1);
}

#define MOCK TEST_BINARY_DIR "/mock"

static void use_sound_mock(void)
{
    use_mock(MOCK, "nvidia", "13000", "90");
}

TEST_CHILD(name_device)
{
    hipDeviceProp_t properties;
    hipError_t err = hipGetDeviceProperties(&properties, 0);
    printf("[%.3s%s]", err ? "" : properties.name, err ? hipGetErrorName(err) : "");
}

TEST(a_driver_that_cannot_be_used_says_what_to_do)
{
    static const struct {
        const char *folder, *version, *sm, *failure, *message;
        bool is_news; /* to one who did not ask for the GPU */
    } cases[] = {
        {MOCK "/broken", "13000", "90", NULL, "to use a GPU, install NVIDIA's driver, release 525 or later", false},
        {MOCK, "11080", "90", NULL, "too old (CUDA 11.8); install NVIDIA's driver, release 525 or later", true},
        {MOCK, "13000", "61", NULL, "older than compute capability 7.0", true},
        {MOCK, "13000", "90", "MOCK_FAIL=cuDriverGetVersion:34", "stub; take it off the library path", false},
        {MOCK, "13000", "90", "MOCK_FAIL=cuInit:100", "sees no GPU", false},
        {MOCK, "13000", "90", "MOCK_FAIL=cuInit:803", "does not match NVIDIA's kernel module; restart", true},
        {MOCK, "13000", "90", "MOCK_FAIL=cuInit:999", "did not start: a mock error", true},
    };
    for (size_t i = 0; i < RH_COUNT(cases); i++) {
        use_mock(cases[i].folder, "nvidia", cases[i].version, cases[i].sm);
        const char *output = output_of("name_device", cases[i].failure);
        CHECK_CONTAINS(output, cases[i].message);
        CHECK_CONTAINS(output, "[hipErrorNoDevice]");
        unsetenv("ROSEHIP_DEVICE");
        output = output_of("name_device", cases[i].failure);
        CHECK_CONTAINS(output, "[CPU]");
        CHECK_THAT(!strstr(output, cases[i].message) == !cases[i].is_news, "case %zu printed %s", i, output);
    }
    use_mock(MOCK, "", "12000", "70");
    CHECK_STR(output_of("name_device", NULL), "[Moc]");
}

static hipError_t run_on_gpu(const char *kernel)
{
    hipModule_t module;
    void *memory = NULL;
    size_t stride = 1;
    CHECK_HIP(hipModuleLoad(&module, WORK_PATH));
    CHECK_HIP(hipMalloc(&memory, 256));
    hipError_t err = launch(find_kernel(module, kernel), BLOCK, NULL, (void *[]){&memory, &stride});
    return err ? err : hipDeviceSynchronize();
}

TEST_CHILD(run_poke)
{
    printf("[%s]", hipGetErrorName(run_on_gpu("poke")));
}

TEST(the_target_is_one_that_llvm_and_the_driver_both_know)
{
    static const char *const cases[][3] = {
        {"12000", "70", ".version 8.0;.target sm_70;"},
        {"12040", "87", ".version 8.4;.target sm_86;"},
        {"12040", "120", ".version 8.4;.target sm_90;"}, /* a GPU newer than its driver's PTX */
        {"12080", "120", ".version 8.7;.target sm_120;"},
        {"15020", "150", ".version 9.0;.target sm_120;"}, /* both newer than LLVM */
    };
    for (size_t i = 0; i < RH_COUNT(cases); i++) {
        use_mock(MOCK, "nvidia", cases[i][0], cases[i][1]);
        const char *output = output_of("run_poke", NULL);
        CHECK_CONTAINS(output, cases[i][2]);
        CHECK_CONTAINS(output, "[hipSuccess]");
    }
}

TEST_CHILD(run_ratios)
{
    printf("[%s]", hipGetErrorName(run_on_gpu("ratios")));
}

TEST(a_kernel_that_divides_is_compiled_whole_and_again_if_it_spills)
{
    use_sound_mock();
    CHECK_STR(output_of("run_ratios", NULL), "whole and bounded;[hipSuccess]");
    CHECK_STR(output_of("run_ratios", "MOCK_LOCALS=8"), "whole and bounded;whole;[hipSuccess]");
    CHECK_CONTAINS(output_of("run_ratios", "MOCK_FAIL=cuLibraryLoadData:222"), "[hipErrorInvalidKernelFile]");
}

TEST_CHILD(run_root_and_then_poke)
{
    CHECK_ERROR(run_on_gpu("root"), hipErrorNoBinaryForGpu);
    CHECK_HIP(run_on_gpu("poke"));
}

TEST(only_maths_needs_libdevice)
{
    use_sound_mock();
    const char *advice = "which was not found: install the CUDA toolkit's nvvm package, or set ROSEHIP_LIBDEVICE";
    CHECK_CONTAINS(output_of("run_root_and_then_poke", NULL), advice);
    CHECK_CONTAINS(output_of("run_root_and_then_poke", "ROSEHIP_LIBDEVICE=" MOCK "/absent.bc"), advice);
    CHECK_CONTAINS(output_of("run_root_and_then_poke", "ROSEHIP_LIBDEVICE=" WORK_PATH), "kernel root");
}

TEST_CHILD(run_what_llvm_cannot_select)
{
    unsetenv("ROSEHIP_LOG"); /* the verifier would refuse the kernel first */
    CHECK_ERROR(run_on_gpu("thread_pointer"), hipErrorNoBinaryForGpu);
    CHECK_HIP(run_on_gpu("poke"));
}

TEST(a_fatal_error_in_llvm_fails_one_launch)
{
    use_sound_mock();
    CHECK_CONTAINS(output_of("run_what_llvm_cannot_select", NULL),
                   "cannot compile the kernel thread_pointer: Cannot select");
}

TEST_CHILD(meet_errors)
{
    static const struct {
        const char *failure;
        hipError_t expected;
    } cases[] = {
        {"cuStreamSynchronize:700", hipErrorIllegalAddress},
        {"cuStreamSynchronize:702", hipErrorLaunchTimeOut},
        {"cuStreamSynchronize:710", hipErrorAssert},
        {"cuStreamSynchronize:714", hipErrorIllegalAddress},
        {"cuStreamSynchronize:715", hipErrorLaunchFailure},
        {"cuStreamSynchronize:716", hipErrorIllegalAddress},
        {"cuStreamSynchronize:214", hipErrorECCNotCorrectable},
        {"cuStreamSynchronize:12345", hipErrorUnknown},
        {"cuLaunchKernelEx:701", hipErrorLaunchOutOfResources},
        {"cuLinkAddData_v2:222", hipErrorInvalidKernelFile},
        {"cuLinkComplete:2", hipErrorOutOfMemory},
        {"cuModuleLoadData:209", hipErrorNoBinaryForGpu},
        {"", hipSuccess},
    };
    void *memory;
    setenv("MOCK_FAIL", "cuDevicePrimaryCtxRetain:46", 1);
    CHECK_ERROR(hipMalloc(&memory, 1), hipErrorContextAlreadyInUse);
    setenv("MOCK_FAIL", "cuMemAlloc_v2:2", 1);
    CHECK_ERROR(hipMalloc(&memory, 1), hipErrorOutOfMemory);
    for (size_t i = 0; i < RH_COUNT(cases); i++) {
        setenv("MOCK_FAIL", cases[i].failure, 1);
        CHECK_ERROR(run_on_gpu("poke"), cases[i].expected);
    }
}

TEST(the_drivers_errors_become_hips)
{
    use_sound_mock();
    CHECK_CONTAINS(output_of("meet_errors", NULL), "cuStreamSynchronize: a mock error (error 12345");
}

static void *finish_elsewhere(void *stream)
{
    CHECK_HIP(hipStreamSynchronize(stream));
    return NULL;
}

static void *launch_elsewhere(void *unused)
{
    CHECK_HIP(run_on_gpu("poke"));
    return unused;
}

/* The mock refuses a thread that has no context. */
TEST_CHILD(call_from_new_threads)
{
    hipStream_t stream;
    pthread_t thread;
    CHECK_HIP(hipStreamCreate(&stream));
    CHECK(!pthread_create(&thread, NULL, finish_elsewhere, stream) && !pthread_join(thread, NULL));
    CHECK(!pthread_create(&thread, NULL, launch_elsewhere, NULL) && !pthread_join(thread, NULL));
}

TEST_CHILD(copy_slices_far_apart)
{
    size_t width = 1 << 16, height = 1 << 15;
    char *device, host[] = "ab";
    REQUIRE(CHECK_HIP(hipMalloc((void **)&device, 2 * width * height)));
    hipMemcpy3DParms copy = {.srcPtr = {host, 1, 1, 1},
                             .dstPtr = {device, width, width, height},
                             .extent = {1, 1, 2},
                             .kind = hipMemcpyHostToDevice};
    CHECK(CHECK_HIP(hipMemcpy3D(&copy)) && device[0] == 'a' && device[width * height] == 'b');
    CHECK_HIP(hipFree(device));
}

TEST_CHILD(copy_much)
{
    enum { WORDS = (5 << 20) + 1, SIZE = WORDS * sizeof(int) };
    int *device, *host = malloc(SIZE), wrong = 0;
    REQUIRE(CHECK_HIP(hipMalloc((void **)&device, SIZE)));
    for (int i = 0; i < WORDS; i++)
        host[i] = i;
    CHECK_HIP(hipMemcpy(device, host, SIZE, hipMemcpyHostToDevice));
    for (int i = 0; i < WORDS; i++)
        device[i] *= 3;
    CHECK_HIP(hipMemcpy(host, device, SIZE, hipMemcpyDeviceToHost));
    for (int i = 0; i < WORDS; i++)
        wrong += host[i] != 3 * i;
    CHECK_EQ(wrong, 0);
    CHECK_HIP(hipFree(device));
    free(host);
}

/* The driver's query fails for memory that it does not know, which is the kind that is staged. */
TEST(staged_copies_arrive_whole)
{
    use_sound_mock();
    setenv("ROSEHIP_THREADS", "4", 1);
    setenv("MOCK_FAIL", "cuPointerGetAttribute:1", 1);
    output_of("copy_much", NULL);
    unsetenv("MOCK_FAIL");
    unsetenv("ROSEHIP_THREADS");
}

TEST(calls_keep_to_the_drivers_rules)
{
    use_sound_mock();
    output_of("call_from_new_threads", NULL);
    output_of("copy_slices_far_apart", NULL);
}

static void print_mark(void *text)
{
    fputs(text, stdout);
}

TEST_CHILD(load_beside_a_waiting_kernel)
{
    hipModule_t module;
    hipStream_t held, other;
    void *memory, *block;
    size_t stride = 1;
    CHECK_HIP(hipModuleLoad(&module, WORK_PATH));
    CHECK_HIP(hipMalloc(&memory, 256));
    CHECK_HIP(hipStreamCreateWithFlags(&held, hipStreamNonBlocking));
    CHECK_HIP(hipStreamCreateWithFlags(&other, hipStreamNonBlocking));
    CHECK_HIP(hipMallocAsync(&block, 1 << 30, other));
    CHECK_HIP(launch(find_kernel(module, "spin"), 1, held, (void *[]){&memory, &memory}));
    setenv("MOCK_BUSY", "1", 1);
    CHECK_HIP(launch(find_kernel(module, "poke"), BLOCK, other, (void *[]){&memory, &stride}));
    CHECK_HIP(hipLaunchHostFunc(other, print_mark, "ran;"));
    CHECK_HIP(hipFreeAsync(block, other));
    CHECK_HIP(hipStreamSynchronize(other));
    unsetenv("MOCK_BUSY");
    CHECK_HIP(hipDeviceSynchronize());
    CHECK_HIP(launch(find_kernel(module, "poke"), BLOCK, other, (void *[]){&memory, &stride}));
}

TEST(nothing_waits_for_the_gpu_while_a_kernel_may_be_waiting)
{
    use_sound_mock();
    CHECK_CONTAINS(output_of("load_beside_a_waiting_kernel", NULL), "new context;launch there;ran;context gone;");
}

TEST_CHILD(count_gpus)
{
    int count = 0, bus;
    (void)hipGetDeviceCount(&count);
    for (int i = 0; i < count && CHECK_HIP(hipDeviceGetAttribute(&bus, hipDeviceAttributePciBusId, i)); i++)
        printf("%d", bus);
}

/* The driver shows the three that CUDA's variable names, and they have buses 0 to 2. */
TEST(gpus_are_chosen_among_those_that_the_driver_shows)
{
    use_sound_mock();
    setenv("MOCK_COUNT", "3", 1);
    setenv("CUDA_VISIBLE_DEVICES", "4,5,7", 1);
    CHECK_STR(output_of("count_gpus", NULL), "012");
    CHECK_STR(output_of("count_gpus", "ROCR_VISIBLE_DEVICES=4,5,7"), "012");
    CHECK_STR(output_of("count_gpus", "HIP_VISIBLE_DEVICES=7,4"), "20");
    CHECK_STR(output_of("count_gpus", "HIP_VISIBLE_DEVICES=1"), "1");
    setenv("ROCR_VISIBLE_DEVICES", "5,7", 1);
    CHECK_STR(output_of("count_gpus", "HIP_VISIBLE_DEVICES=1"), "2");
    unsetenv("ROCR_VISIBLE_DEVICES");
    unsetenv("CUDA_VISIBLE_DEVICES");
    unsetenv("MOCK_COUNT");
}

TEST_CHILD(disable_peer_access)
{
    hipMemPool_t pool;
    hipMemAccessDesc grant = {{hipMemLocationTypeDevice, 0}, hipMemAccessFlagsProtReadWrite};
    CHECK_HIP(hipDeviceEnablePeerAccess(1, 0));
    CHECK_HIP(hipDeviceDisablePeerAccess(1));
    CHECK_HIP(hipDeviceGetDefaultMemPool(&pool, 1));
    CHECK_HIP(hipMemPoolSetAccess(pool, &grant, 1));
    CHECK_HIP(hipDeviceEnablePeerAccess(1, 0));
    CHECK_HIP(hipDeviceDisablePeerAccess(1));
}

TEST(disabling_peer_access_leaves_a_pools_grant_alone)
{
    use_sound_mock();
    CHECK_STR(output_of("disable_peer_access", "MOCK_COUNT=2"), "peer closed;");
}
