/* Stream-ordered pools, virtual memory, and what processes share. */
#include <hip/hip_runtime_api.h>

#include "gate.h"

static uint64_t gauge(hipMemPool_t pool, hipMemPoolAttr attribute)
{
    uint64_t value = 1;
    CHECK_HIP(hipMemPoolGetAttribute(pool, attribute, &value));
    return value;
}

static int read_word(const void *device)
{
    int word = -1;
    CHECK_HIP(hipMemcpy(&word, device, sizeof word, hipMemcpyDeviceToHost));
    return word;
}

static const hipMemPoolProps pool_properties = {
    .allocType = hipMemAllocationTypePinned, .location = {hipMemLocationTypeDevice, 0}, .maxSize = 1 << 20};

TEST(a_freed_block_goes_to_its_own_stream_at_once_and_to_others_later)
{
    SKIP_UNDER_CHECKER("the checker uses no block again");
    hipMemPool_t pool;
    hipStream_t busy, other;
    void *first, *again, *elsewhere;
    REQUIRE(CHECK_HIP(hipMemPoolCreate(&pool, &pool_properties)));
    CHECK_HIP(hipStreamCreate(&busy));
    CHECK_HIP(hipStreamCreate(&other));
    struct gate gate = close_gate(busy);
    CHECK_HIP(hipMallocFromPoolAsync(&first, 1024, pool, busy));
    CHECK_HIP(hipFreeAsync(first, busy));
    CHECK_ERROR(hipFreeAsync(first, busy), hipErrorInvalidValue);
    CHECK_HIP(hipMallocFromPoolAsync(&elsewhere, 1024, pool, other));
    CHECK_HIP(hipMallocFromPoolAsync(&again, 1024, pool, busy));
    CHECK(elsewhere != first && again == first);
    CHECK_EQ(gauge(pool, hipMemPoolAttrUsedMemCurrent), 2048);
    CHECK_ERROR(hipMallocFromPoolAsync(&first, 1 << 20, pool, other), hipErrorOutOfMemory);
    open_gate(gate);

    CHECK_HIP(hipMemPoolSetAttribute(pool, hipMemPoolAttrReleaseThreshold, &(uint64_t){1024}));
    CHECK_HIP(hipFreeAsync(again, busy));
    CHECK_HIP(hipFreeAsync(elsewhere, other));
    CHECK_HIP(hipDeviceSynchronize());
    CHECK_EQ(gauge(pool, hipMemPoolAttrReservedMemCurrent), 1024);
    CHECK_HIP(hipMemPoolTrimTo(pool, 0));
    CHECK_EQ(gauge(pool, hipMemPoolAttrReservedMemCurrent), 0);
    CHECK_EQ(gauge(pool, hipMemPoolAttrUsedMemHigh), 2048);
    CHECK_HIP(hipMemPoolDestroy(pool));
    CHECK_HIP(hipStreamDestroy(busy));
    CHECK_HIP(hipStreamDestroy(other));
}

TEST(a_freed_block_goes_to_a_stream_that_waits_for_an_event_behind_it)
{
    SKIP_UNDER_CHECKER("the checker uses no block again");
    hipMemPool_t pool;
    hipStream_t busy, other;
    hipEvent_t event;
    void *first, *taken[3];
    REQUIRE(CHECK_HIP(hipMemPoolCreate(&pool, &pool_properties)));
    CHECK_HIP(hipStreamCreate(&busy));
    CHECK_HIP(hipStreamCreate(&other));
    CHECK_HIP(hipEventCreate(&event));
    CHECK_HIP(hipMallocFromPoolAsync(&first, 1024, pool, busy));
    struct gate gate = close_gate(busy);
    CHECK_HIP(hipEventRecord(event, busy));
    CHECK_HIP(hipFreeAsync(first, busy));
    for (int i = 0; i < 3; i++) { /* an event that is too early; one that must be ignored; one that counts */
        CHECK_HIP(hipMemPoolSetAttribute(pool, hipMemPoolReuseFollowEventDependencies, &(int){i != 1}));
        CHECK_HIP(hipStreamWaitEvent(other, event, 0));
        CHECK_HIP(hipMallocFromPoolAsync(&taken[i], 1024, pool, other));
        CHECK_EQ(taken[i] == first, i == 2);
        CHECK_HIP(hipEventRecord(event, busy));
    }
    open_gate(gate);
    for (int i = 0; i < 3; i++)
        CHECK_HIP(hipFreeAsync(taken[i], other));
    CHECK_HIP(hipMemPoolDestroy(pool));
    CHECK_HIP(hipEventDestroy(event));
    CHECK_HIP(hipStreamDestroy(busy));
    CHECK_HIP(hipStreamDestroy(other));
}

TEST(an_allocation_outlives_its_pool)
{
    hipMemPool_t pool, current, by_default;
    void *memory;
    REQUIRE(CHECK_HIP(hipMemPoolCreate(&pool, &pool_properties)));
    CHECK_HIP(hipDeviceSetMemPool(0, pool));
    CHECK_HIP(hipMallocAsync(&memory, 4, NULL));
    CHECK_EQ(gauge(pool, hipMemPoolAttrUsedMemCurrent), 4);
    CHECK_HIP(hipMemPoolDestroy(pool));
    CHECK_ERROR(hipMemPoolDestroy(pool), hipErrorInvalidValue);
    CHECK_HIP(hipMemsetD32(memory, 5, 1));
    CHECK_EQ(read_word(memory), 5);
    CHECK_HIP(hipFree(memory));
    CHECK_HIP(hipDeviceGetMemPool(&current, 0));
    CHECK_HIP(hipDeviceGetDefaultMemPool(&by_default, 0));
    CHECK_EQ(current, by_default);
    CHECK_ERROR(hipMemPoolDestroy(by_default), hipErrorInvalidValue);
}

TEST(the_same_pages_appear_at_two_addresses)
{
    hipMemAllocationProp properties = {.type = hipMemAllocationTypePinned,
                                       .requestedHandleType = hipMemHandleTypePosixFileDescriptor,
                                       .location = {hipMemLocationTypeDevice, 0}};
    hipMemAccessDesc access = {properties.location, hipMemAccessFlagsProtReadWrite};
    hipMemGenericAllocationHandle_t pages, imported, retained;
    size_t page;
    char *range;
    int descriptor;
    REQUIRE(CHECK_HIP(hipMemGetAllocationGranularity(&page, &properties, hipMemAllocationGranularityMinimum)));
    REQUIRE(CHECK_HIP(hipMemAddressReserve((void **)&range, 3 * page, 4 * page, NULL, 0)));
    CHECK_EQ((uintptr_t)range % (4 * page), 0);
    CHECK_HIP(hipMemCreate(&pages, page, &properties, 0));
    CHECK_HIP(hipMemExportToShareableHandle(&descriptor, pages, hipMemHandleTypePosixFileDescriptor, 0));
    CHECK_HIP(
        hipMemImportFromShareableHandle(&imported, (void *)(intptr_t)descriptor, hipMemHandleTypePosixFileDescriptor));
    close(descriptor);
    CHECK_HIP(hipMemMap(range, page, 0, pages, 0));
    CHECK_HIP(hipMemMap(range + page, page, 0, imported, 0));
    CHECK_ERROR(hipMemMap(range, page, 0, pages, 0), hipErrorInvalidValue);
    CHECK_HIP(hipMemRelease(pages));
    CHECK_HIP(hipMemRelease(imported));
    CHECK_ERROR(hipMemset(range, 0, 4), hipErrorInvalidValue);
    CHECK_ERROR(hipMemSetAccess(range, 3 * page, &access, 1), hipErrorInvalidValue);
    CHECK_HIP(hipMemSetAccess(range, 2 * page, &access, 1));

    CHECK_HIP(hipMemsetD32(range + page - 4, 42, 2));
    CHECK_EQ(read_word(range), 42);
    CHECK_EQ(read_word(range + 2 * page - 4), 42);
    CHECK_ERROR(hipMemset(range + page, 0, page + 1), hipErrorInvalidValue);
    CHECK_HIP(hipMemRetainAllocationHandle(&retained, range + 8));
    CHECK_EQ(retained, pages);
    CHECK_HIP(hipMemRelease(retained));
    CHECK_ERROR(hipMemAddressFree(range, 3 * page), hipErrorInvalidValue);
    CHECK_HIP(hipMemUnmap(range, 2 * page));
    CHECK_HIP(hipMemAddressFree(range, 3 * page));
    CHECK_ERROR(hipMemRelease(pages), hipErrorInvalidValue);
}

struct invitation {
    hipIpcMemHandle_t memory;
    hipIpcEventHandle_t event;
};

#define INVITATION TEST_BINARY_DIR "/invitation"

TEST_CHILD(answer_invitation)
{
    struct invitation invitation;
    FILE *file = fopen(getenv("INVITATION"), "rb");
    REQUIRE(file && fread(&invitation, sizeof invitation, 1, file) == 1);
    fclose(file);
    int *memory, *again;
    hipEvent_t event;
    REQUIRE(CHECK_HIP(hipIpcOpenMemHandle((void **)&memory, invitation.memory, hipIpcMemLazyEnablePeerAccess)));
    CHECK_HIP(hipIpcOpenMemHandle((void **)&again, invitation.memory, hipIpcMemLazyEnablePeerAccess));
    CHECK_EQ(again, memory);
    CHECK_HIP(hipIpcCloseMemHandle(again));
    CHECK_HIP(hipIpcOpenEventHandle(&event, invitation.event));
    CHECK_HIP(hipStreamWaitEvent(NULL, event, 0));
    CHECK_HIP(hipMemcpy(memory + 2, memory, 2 * sizeof *memory, hipMemcpyDeviceToDevice));
    CHECK_HIP(hipIpcCloseMemHandle(memory));
    CHECK_HIP(hipEventDestroy(event));
}

static void dawdle(void *unused)
{
    (void)unused;
    usleep(300000);
}

TEST(another_process_sees_memory_once_the_event_has_happened)
{
    struct invitation invitation;
    int *memory;
    void *own;
    hipEvent_t event;
    char output[1024], variable[] = "INVITATION=" INVITATION "-XXXXXX", *path = strchr(variable, '=') + 1;
    CHECK_HIP(hipMalloc((void **)&memory, 3 << 20));
    CHECK_HIP(hipMemsetD32(memory, 11, 4));
    CHECK_HIP(hipIpcGetMemHandle(&invitation.memory, memory));
    CHECK_ERROR(hipIpcOpenMemHandle(&own, invitation.memory, 0), hipErrorInvalidContext);
    CHECK_HIP(hipEventCreateWithFlags(&event, hipEventInterprocess | hipEventDisableTiming));
    CHECK_HIP(hipIpcGetEventHandle(&invitation.event, event));
    int file = mkstemp(path);
    REQUIRE(write(file, &invitation, sizeof invitation) == sizeof invitation);
    close(file);
    CHECK_HIP(hipLaunchHostFunc(NULL, dawdle, NULL));
    CHECK_HIP(hipMemsetD32Async(memory + 1, 22, 1, NULL));
    CHECK_HIP(hipEventRecord(event, NULL));
    CHECK_THAT(!test_child("answer_invitation", variable, output, sizeof output), "%s", output);
    unlink(path);
    CHECK_EQ(read_word(memory + 2), 11);
    CHECK_EQ(read_word(memory + 3), 22);
    CHECK_HIP(hipFree(memory));
    CHECK_HIP(hipEventDestroy(event));
    memset(&invitation, 0, sizeof invitation);
    CHECK(hipIpcOpenMemHandle(&own, invitation.memory, 0) != hipSuccess);
}

TEST_CHILD(open_inner_addresses)
{
    hipIpcMemHandle_t handles[2];
    int *words[2];
    FILE *file = fopen(getenv("INVITATION"), "rb");
    REQUIRE(file && fread(handles, sizeof handles, 1, file) == 1);
    fclose(file);
    for (int i = 0; i < 2; i++) {
        REQUIRE(CHECK_HIP(hipIpcOpenMemHandle((void **)&words[i], handles[i], hipIpcMemLazyEnablePeerAccess)));
        CHECK_EQ(read_word(words[i]), i + 1);
    }
    CHECK_EQ(words[1] - words[0], 5000);
    for (int i = 0; i < 2; i++)
        CHECK_HIP(hipIpcCloseMemHandle(words[i]));
}

TEST(an_address_inside_an_allocation_is_shared)
{
    hipIpcMemHandle_t handles[2];
    int *memory;
    char output[1024], variable[] = "INVITATION=" INVITATION "-XXXXXX", *path = strchr(variable, '=') + 1;
    CHECK_HIP(hipMalloc((void **)&memory, 1 << 20));
    for (int i = 0; i < 2; i++) {
        CHECK_HIP(hipMemsetD32(memory + 3 + i * 5000L, i + 1, 1));
        CHECK_HIP(hipIpcGetMemHandle(&handles[i], memory + 3 + i * 5000L));
    }
    CHECK_ERROR(hipIpcOpenMemHandle(&(void *){NULL}, handles[1], 0), hipErrorInvalidContext);
    int file = mkstemp(path);
    REQUIRE(write(file, handles, sizeof handles) == sizeof handles);
    close(file);
    CHECK_THAT(!test_child("open_inner_addresses", variable, output, sizeof output), "%s", output);
    unlink(path);
    CHECK_HIP(hipFree(memory));
}

TEST(what_a_stream_has_freed_serves_requests_of_any_size)
{
    SKIP_UNDER_CHECKER("the checker uses no block again");
    enum { WHOLE = 1 << 20, PIECES = 64 };
    hipMemPool_t pool;
    hipStream_t stream, other;
    char *whole, *pieces[PIECES], *again;
    REQUIRE(CHECK_HIP(hipMemPoolCreate(&pool, &pool_properties)));
    CHECK_HIP(hipStreamCreate(&stream));
    CHECK_HIP(hipStreamCreate(&other));
    struct gate gate = close_gate(stream);
    CHECK_HIP(hipMallocFromPoolAsync((void **)&whole, WHOLE, pool, stream));
    CHECK_HIP(hipFreeAsync(whole, stream));
    for (int i = 0; i < PIECES; i++) {
        CHECK_HIP(hipMallocFromPoolAsync((void **)&pieces[i], WHOLE / PIECES, pool, stream));
        CHECK_EQ(pieces[i], whole + i * (size_t)WHOLE / PIECES);
    }
    for (int i = 0; i < PIECES; i++)
        CHECK_HIP(hipFreeAsync(pieces[i * 7 % PIECES], stream));
    CHECK_HIP(hipMallocFromPoolAsync((void **)&again, WHOLE, pool, other));
    CHECK_EQ(again, whole);
    CHECK_ERROR(hipStreamQuery(other), hipErrorNotReady);
    open_gate(gate);
    CHECK_HIP(hipFreeAsync(again, other));
    CHECK_HIP(hipDeviceSynchronize());
    CHECK_EQ(gauge(pool, hipMemPoolAttrReservedMemCurrent), 0);
    CHECK_HIP(hipMemPoolDestroy(pool));
    CHECK_HIP(hipStreamDestroy(stream));
    CHECK_HIP(hipStreamDestroy(other));
}

/* No page is touched. */
TEST(frees_that_are_under_way_make_room_for_a_larger_allocation)
{
    SKIP_UNDER_CHECKER("the checker touches every page");
    if (test_on_gpu())
        SKIP("other tests use the GPU's memory meanwhile");
    size_t room;
    void *parts[3], *large;
    CHECK_HIP(hipMemGetInfo(&room, NULL));
    for (int is_pooled = 0; is_pooled < 2; is_pooled++) {
        for (int i = 0; i < 3; i++)
            CHECK_HIP(hipMallocAsync(&parts[i], room / 4, NULL));
        CHECK_HIP(hipLaunchHostFunc(NULL, dawdle, NULL));
        for (int i = 0; i < 3; i++)
            CHECK_HIP(hipFreeAsync(parts[i], NULL));
        REQUIRE(CHECK_HIP(is_pooled ? hipMallocAsync(&large, room / 3 * 2, NULL) : hipMalloc(&large, room / 3 * 2)));
        CHECK_HIP(hipFree(large));
    }
}
