/* Errors, the choice of devices, their properties, contexts, peers, resets and forks. */
// test-cpu-env: ROSEHIP_CPU_DEVICES=3
// test-env: ROSEHIP_DEVICE=all
#include <dlfcn.h>
#include <pthread.h>

#include <hip/hip_deprecated.h>
#include <hip/hip_runtime_api.h>

#include "test.h"

static int device_count(void)
{
    int count = 0;
    CHECK_HIP(hipGetDeviceCount(&count));
    return count;
}

static void *read_last_error(void *result)
{
    *(hipError_t *)result = hipGetLastError();
    return NULL;
}

TEST(the_last_error_outlives_successes_and_belongs_to_its_thread)
{
    CHECK_ERROR(hipMalloc(NULL, 1), hipErrorInvalidValue);
    CHECK_HIP(hipDeviceSynchronize());
    CHECK_HIP(hipExtGetLastError());
    hipError_t elsewhere = hipErrorUnknown;
    pthread_t thread;
    REQUIRE(!pthread_create(&thread, NULL, read_last_error, &elsewhere));
    pthread_join(thread, NULL);
    CHECK_HIP(elsewhere);
    CHECK_ERROR(hipPeekAtLastError(), hipErrorInvalidValue);
    CHECK_ERROR(hipGetLastError(), hipErrorInvalidValue);
    CHECK_HIP(hipGetLastError());
}

TEST(errors_have_names)
{
    const char *text;
    CHECK_STR(hipGetErrorName(hipErrorMemoryAllocation), "hipErrorOutOfMemory");
    CHECK_STR(hipGetErrorString(hipErrorInvalidValue), "invalid argument");
    CHECK_STR(hipGetErrorName((hipError_t)11), "hipErrorUnknown");
    CHECK_ERROR(hipDrvGetErrorName((hipError_t)11, &text), hipErrorInvalidValue);
}

TEST(properties_agree_with_attributes_and_older_forms)
{
    hipDeviceProp_t properties;
    hipDeviceProp_tR0000 old;
    int value, found;
    char text[32];
    int last = device_count() - 1;
    CHECK_HIP(hipGetDeviceProperties(&properties, last));
    CHECK_CONTAINS(properties.name, test_on_nvidia() ? "NVIDIA" : test_on_amd() ? "AMD" : "CPU");
    CHECK(!strncmp(properties.gcnArchName, "gfx", 3));
    CHECK(properties.multiProcessorCount > 0 && properties.totalGlobalMem > 0);
    CHECK_HIP(hipDeviceGetAttribute(&value, hipDeviceAttributeMaxSharedMemoryPerBlock, last));
    CHECK_EQ(value, properties.sharedMemPerBlock);
    CHECK_HIP(hipDeviceGetAttribute(&value, hipDeviceAttributeWarpSize, last));
    CHECK_EQ(value, test_on_amd() && properties.major == 9 ? 64 : 32); /* with no kernels, it answers as itself */
    __typeof__(hipGetDevicePropertiesR0000) *by_plain_name = dlsym(RTLD_DEFAULT, "hipGetDeviceProperties");
    REQUIRE(by_plain_name && dlsym(RTLD_DEFAULT, "hipChooseDevice"));
    CHECK_HIP(by_plain_name(&old, last));
    CHECK_STR(old.name, properties.name);
    CHECK_EQ(old.maxGridSize[2], properties.maxGridSize[2]);
    CHECK_HIP(hipDeviceGetPCIBusId(text, sizeof text, last));
    CHECK_HIP(hipDeviceGetByPCIBusId(&found, text));
    CHECK_EQ(found, last);
    CHECK_HIP(hipDeviceGetName(text, 4, last));
    CHECK_EQ(strlen(text), 3);

    CHECK_ERROR(hipGetDeviceProperties(&properties, last + 1), hipErrorInvalidDevice);
    CHECK_ERROR(hipGetDeviceProperties(NULL, 0), hipErrorInvalidValue);
    CHECK_ERROR(hipDeviceGetAttribute(&value, hipDeviceAttributeUnused1, 0), hipErrorInvalidValue);
    CHECK_ERROR(hipSetDevice(-1), hipErrorInvalidDevice);
}

TEST(contexts_select_devices)
{
    hipCtx_t context, popped;
    int last = device_count() - 1, current;
    CHECK_HIP(hipCtxCreate(&context, 0, last));
    CHECK_HIP(hipGetDevice(&current));
    CHECK_EQ(current, last);
    CHECK_HIP(hipCtxPopCurrent(&popped));
    CHECK(popped == context);
    CHECK_HIP(hipCtxGetDevice(&current));
    CHECK_EQ(current, 0);
    CHECK_ERROR(hipCtxPopCurrent(&popped), hipErrorInvalidContext);
    CHECK_ERROR(hipCtxPushCurrent((hipCtx_t)&current), hipErrorInvalidContext);
    CHECK_HIP(hipCtxDestroy(context));
}

static void dawdle(void *unused)
{
    (void)unused;
    usleep(100000);
}

TEST(a_copy_waits_for_the_device_that_owns_the_memory)
{
    if (device_count() < 2)
        SKIP("there is one device");
    int *memory, value = 0;
    hipStream_t stream;
    CHECK_HIP(hipMalloc((void **)&memory, sizeof value));
    CHECK_HIP(hipMemset(memory, 0, sizeof value));
    CHECK_HIP(hipStreamCreate(&stream));
    CHECK_HIP(hipLaunchHostFunc(stream, dawdle, NULL));
    CHECK_HIP(hipMemsetD32Async(memory, 77, 1, stream));
    CHECK_HIP(hipSetDevice(1));
    CHECK_HIP(hipMemcpy(&value, memory, sizeof value, hipMemcpyDeviceToHost));
    CHECK_EQ(value, 77);
    CHECK_HIP(hipSetDevice(0));
    CHECK_HIP(hipStreamDestroy(stream));
    CHECK_HIP(hipFree(memory));
}

TEST(an_imported_pool_keeps_its_access)
{
    int reachable = 0, descriptor;
    if (device_count() < 2 || !CHECK_HIP(hipDeviceCanAccessPeer(&reachable, 1, 0)) || !reachable)
        SKIP("there is no peer");
    hipMemPool_t pool, imported;
    hipMemAccessFlags access;
    hipMemAccessDesc grant = {{hipMemLocationTypeDevice, 1}, hipMemAccessFlagsProtReadWrite};
    hipMemPoolProps properties = {hipMemAllocationTypePinned, hipMemHandleTypePosixFileDescriptor,
                                  .location = {hipMemLocationTypeDevice, 0}};
    REQUIRE(CHECK_HIP(hipMemPoolCreate(&pool, &properties)) && CHECK_HIP(hipMemPoolSetAccess(pool, &grant, 1)));
    REQUIRE(CHECK_HIP(hipMemPoolExportToShareableHandle(&descriptor, pool, properties.handleTypes, 0)));
    CHECK_HIP(hipMemPoolImportFromShareableHandle(&imported, (void *)(intptr_t)descriptor, properties.handleTypes, 0));
    CHECK_HIP(hipMemPoolGetAccess(&access, imported, &grant.location));
    CHECK_EQ(access, hipMemAccessFlagsProtReadWrite);
    CHECK_HIP(hipMemPoolDestroy(imported));
    CHECK_HIP(hipMemPoolDestroy(pool));
    close(descriptor);
}

TEST(peers_copy_and_wait_for_one_another)
{
    if (device_count() < 2)
        SKIP("there is one device");
    int *here, *there, value = 0, reachable;
    hipEvent_t filled;
    hipPointerAttribute_t attributes;
    CHECK_HIP(hipMalloc((void **)&here, sizeof value));
    CHECK_HIP(hipEventCreate(&filled));
    CHECK_HIP(hipMemsetD32Async(here, 77, 1, NULL));
    CHECK_HIP(hipEventRecord(filled, NULL));
    CHECK_HIP(hipSetDevice(1));
    CHECK_ERROR(hipEventRecord(filled, NULL), hipErrorInvalidHandle);
    CHECK_HIP(hipMalloc((void **)&there, sizeof value));
    CHECK_HIP(hipPointerGetAttributes(&attributes, there));
    CHECK_EQ(attributes.device, 1);
    CHECK_HIP(hipStreamWaitEvent(NULL, filled, 0));
    CHECK_HIP(hipMemcpyPeerAsync(there, 1, here, 0, sizeof value, NULL));
    CHECK_HIP(hipMemcpy(&value, there, sizeof value, hipMemcpyDeviceToHost));
    CHECK_EQ(value, 77);
    CHECK_HIP(hipMemsetD32Async(there, 78, 1, NULL));
    CHECK_HIP(hipSetDevice(0));
    CHECK_HIP(hipMemcpyPeer(here, 0, there, 1, sizeof value));
    CHECK_HIP(hipMemcpy(&value, here, sizeof value, hipMemcpyDeviceToHost));
    CHECK_EQ(value, 78);
    CHECK_HIP(hipSetDevice(1));
    CHECK_HIP(hipDeviceCanAccessPeer(&reachable, 1, 0));
    CHECK_ERROR(hipDeviceEnablePeerAccess(0, 0), reachable ? hipSuccess : hipErrorInvalidDevice);
    if (reachable) {
        CHECK_ERROR(hipDeviceEnablePeerAccess(0, 0), hipErrorPeerAccessAlreadyEnabled);
        CHECK_HIP(hipDeviceDisablePeerAccess(0));
        CHECK_ERROR(hipDeviceDisablePeerAccess(0), hipErrorPeerAccessNotEnabled);
    }
    CHECK_HIP(hipDeviceReset());
    CHECK_ERROR(hipFree(there), hipErrorInvalidValue);
    CHECK_HIP(hipSetDevice(0));
    CHECK_HIP(hipFree(here));
    CHECK_HIP(hipEventDestroy(filled));
}

TEST(a_reset_takes_memory_and_streams_and_restores_settings)
{
    void *memory, *pooled;
    hipStream_t stream;
    hipArray_t array;
    size_t before, after;
    hipChannelFormatDesc format = hipCreateChannelDesc(8, 0, 0, 0, hipChannelFormatKindSigned);
    CHECK_HIP(hipDeviceGetLimit(&before, hipLimitStackSize));
    CHECK_HIP(hipDeviceSetLimit(hipLimitStackSize, before * 2));
    CHECK_HIP(hipMalloc(&memory, 100));
    CHECK_HIP(hipStreamCreate(&stream));
    CHECK_HIP(hipMallocAsync(&pooled, 100, stream));
    CHECK_HIP(hipMallocArray(&array, &format, 8, 8, 0));
    CHECK_HIP(hipMemsetAsync(memory, 0, 100, hipStreamPerThread));
    CHECK_HIP(hipDeviceReset());
    CHECK_ERROR(hipFree(memory), hipErrorInvalidValue);
    CHECK_ERROR(hipFree(pooled), hipErrorInvalidValue);
    CHECK_ERROR(hipFreeArray(array), hipErrorContextIsDestroyed);
    CHECK_ERROR(hipStreamQuery(stream), hipErrorContextIsDestroyed);
    CHECK_HIP(hipStreamSynchronize(hipStreamPerThread));
    CHECK_HIP(hipDeviceGetLimit(&after, hipLimitStackSize));
    CHECK_EQ(after, before);
}

TEST_CHILD(print_devices)
{
    int count = -1;
    hipError_t status = hipGetDeviceCount(&count);
    printf("%s, %d:", hipGetErrorName(status), count);
    for (int i = 0; i < count; i++) {
        hipDeviceProp_t properties;
        CHECK_HIP(hipGetDeviceProperties(&properties, i));
        printf(" %d", properties.pciBusID);
    }
    puts(".");
}

static const char *devices_under(const char *variable)
{
    static char output[1024];
    CHECK_EQ(test_child("print_devices", variable, output, sizeof output), 0);
    return output;
}

TEST(the_environment_chooses_devices)
{
    SKIP_UNDER_CHECKER("the checker has only the CPU");
    CHECK_CONTAINS(devices_under("ROSEHIP_DEVICE=all"), "hipSuccess");
    CHECK_CONTAINS(devices_under("ROSEHIP_DEVICE=intel"), "not cpu, nvidia, amd or all\nhipErrorNoDevice, 0:");
    CHECK_CONTAINS(devices_under("HIP_VISIBLE_DEVICES=-1"), "hides every device");
    if (test_on_gpu() || device_count() != 3)
        return;
    CHECK_STR(devices_under("HIP_VISIBLE_DEVICES=2,0"), "hipSuccess, 2: 2 0.\n");
    CHECK_STR(devices_under("HIP_VISIBLE_DEVICES=1,7,0"), "hipSuccess, 1: 1.\n");
    CHECK_STR(devices_under("CUDA_VISIBLE_DEVICES=1"), "hipSuccess, 1: 1.\n");
    CHECK_STR(devices_under("ROCR_VISIBLE_DEVICES=GPU-rosehip-cpu-0002,0"), "hipSuccess, 2: 2 0.\n");
    setenv("ROCR_VISIBLE_DEVICES", "2,1", 1);
    CHECK_STR(devices_under(NULL), "hipSuccess, 2: 2 1.\n");
    CHECK_STR(devices_under("CUDA_VISIBLE_DEVICES=1"), "hipSuccess, 1: 1.\n");
    setenv("HIP_VISIBLE_DEVICES", "0", 1);
    CHECK_STR(devices_under("CUDA_VISIBLE_DEVICES=1"), "hipSuccess, 1: 2.\n");
    CHECK_CONTAINS(devices_under("HIP_VISIBLE_DEVICES=2"), "hides every device");
    unsetenv("ROCR_VISIBLE_DEVICES");
    unsetenv("HIP_VISIBLE_DEVICES");
    CHECK_CONTAINS(devices_under("ROSEHIP_CPU_DEVICES=many"), "not a number from 1 to 16");
}

TEST(asking_for_an_absent_gpu_is_an_error)
{
    SKIP_UNDER_CHECKER("the checker has only the CPU");
    const char *output = devices_under("ROSEHIP_DEVICE=nvidia");
    if (strstr(output, "hipSuccess"))
        SKIP("there is a GPU");
    CHECK_CONTAINS(output, "ROSEHIP_DEVICE asks for nvidia, but ");
    CHECK_CONTAINS(output, "hipErrorNoDevice");
}

static hipError_t use_device(void)
{
    void *memory;
    hipError_t err = hipMalloc(&memory, 64);
    if (!err && !(err = hipMemset(memory, 1, 64)))
        err = hipFree(memory);
    return err;
}

static int status_in_fork(void)
{
    int status = -1;
    pid_t child = fork();
    if (!child)
        exit((int)use_device());
    waitpid(child, &status, 0);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

TEST_CHILD(fork_twice)
{
    CHECK_EQ(status_in_fork(), hipSuccess);
    CHECK_HIP(use_device());
    CHECK_EQ(status_in_fork(), hipErrorNotInitialized);
    CHECK_HIP(use_device());
}

TEST(a_fork_works_before_the_first_use_and_fails_cleanly_after)
{
    char output[1024];
    CHECK_EQ(test_child("fork_twice", NULL, output, sizeof output), 0);
    CHECK_CONTAINS(output, "was forked after");
}
