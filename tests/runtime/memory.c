/* Allocations, copies, fills, arrays and what pointers say of themselves. */
#include <hip/hip_runtime_api.h>
#include <pthread.h>

#include "test.h"

typedef unsigned char byte;

static byte pattern(size_t i)
{
    return (byte)(i * 31 + i / 251);
}

static byte *patterned(size_t size)
{
    byte *bytes = malloc(size);
    for (size_t i = 0; i < size; i++)
        bytes[i] = pattern(i);
    return bytes;
}

static byte *device_bytes(size_t size)
{
    void *bytes = NULL;
    CHECK_HIP(hipMalloc(&bytes, size));
    CHECK_HIP(hipMemset(bytes, 0, size));
    return bytes;
}

static byte *download(const void *device, size_t size)
{
    byte *bytes = malloc(size);
    CHECK_HIP(hipMemcpy(bytes, device, size, hipMemcpyDeviceToHost));
    return bytes;
}

TEST(copies_go_round_every_kind_of_memory)
{
    static const size_t sizes[] = {1, 4097, 65537, (3 << 20) + 5};
    for (int i = 0; i < 4; i++) {
        size_t size = sizes[i];
        byte *source = patterned(size), *first = device_bytes(size), *second = device_bytes(size);
        byte *registered = calloc(1, size), *pinned, *managed;
        CHECK_EQ((uintptr_t)first % 256, 0);
        CHECK_HIP(hipHostMalloc((void **)&pinned, size, 0));
        CHECK_HIP(hipMallocManaged((void **)&managed, size, hipMemAttachGlobal));
        CHECK_HIP(hipHostRegister(registered, size, 0));
        CHECK_HIP(hipMemcpyAsync(first, source, size, hipMemcpyHostToDevice, NULL));
        memset(source, 0, size); /* a pageable source has been read by now */
        CHECK_HIP(hipMemcpyDtoD(second, first, size));
        CHECK_HIP(hipMemcpyAsync(pinned, second, size, hipMemcpyDefault, NULL));
        CHECK_HIP(hipMemcpyAsync(managed, pinned, size, hipMemcpyDefault, NULL));
        CHECK_HIP(hipMemcpy(registered, managed, size, hipMemcpyDefault));
        size_t wrong = 0;
        for (size_t j = 0; j < size; j++)
            wrong += registered[j] != pattern(j);
        CHECK_EQ(wrong, 0);
        CHECK_ERROR(hipHostRegister(registered, 1, 0), hipErrorHostMemoryAlreadyRegistered);
        CHECK_HIP(hipHostUnregister(registered));
        CHECK_ERROR(hipHostUnregister(registered), hipErrorHostMemoryNotRegistered);
        CHECK_HIP(hipFree(first));
        CHECK_HIP(hipFree(second));
        CHECK_HIP(hipFree(managed));
        CHECK_HIP(hipHostFree(pinned));
        free(source);
        free(registered);
    }
}

/* Returns NULL if the bytes came back, and their neighbours are as they were. */
static void *send_there_and_back(void *length)
{
    size_t size = (size_t)length;
    byte *source = patterned(size), *device = NULL, *back = calloc(1, size + 2);
    bool right = !hipMalloc((void **)&device, size + 2) && !hipMemsetAsync(device, 7, size + 2, hipStreamPerThread) &&
                 !hipMemcpyAsync(device + 1, source, size, hipMemcpyHostToDevice, hipStreamPerThread) &&
                 !hipMemcpyWithStream(back, device, size + 2, hipMemcpyDeviceToHost, hipStreamPerThread) &&
                 back[0] == 7 && back[size + 1] == 7 && !memcmp(back + 1, source, size) && !hipFree(device);
    free(source);
    free(back);
    return right ? NULL : length;
}

TEST(large_pageable_copies_arrive_whole_from_several_threads)
{
    static const size_t sizes[] = {2 << 20, (8 << 20) - 2, (19 << 20) + 3};
    pthread_t threads[3];
    void *wrong;
    for (int i = 0; i < 3; i++)
        CHECK_EQ(send_there_and_back((void *)sizes[i]), NULL);
    for (int i = 0; i < 3; i++)
        REQUIRE(!pthread_create(&threads[i], NULL, send_there_and_back, (void *)sizes[i]));
    for (int i = 0; i < 3; i++)
        CHECK(!pthread_join(threads[i], &wrong) && !wrong);
}

TEST(fills_write_their_elements_and_no_more)
{
    enum { COUNT = 700001 };
    byte *device = device_bytes(4 * COUNT + 8);
    CHECK_HIP(hipMemsetD32(device + 4, 0x04030201, COUNT));
    CHECK_HIP(hipMemsetD16(device + 6, 0x0605, 1));
    CHECK_HIP(hipMemset(device + 9, 0x107, 2));
    byte *host = download(device, 4 * COUNT + 8);
    CHECK(!memcmp(host, "\0\0\0\0\1\2\5\6\1\7\7\4", 12));
    size_t wrong = 0;
    for (size_t i = 12; i < 4 * COUNT + 8; i++)
        wrong += host[i] != (i < 4 * COUNT + 4 ? i % 4 + 1 : 0);
    CHECK_EQ(wrong, 0);
    CHECK_ERROR(hipMemsetD32(device + 1, 0, 1), hipErrorInvalidValue);
    CHECK_ERROR(hipMemset(host, 0, 1), hipErrorInvalidValue);
    CHECK_HIP(hipFree(device));
    free(host);
}

TEST(boxes_are_copied_and_filled_by_their_pitches)
{
    enum { W = 301, H = 70, D = 90 };
    hipPitchedPtr device;
    byte *source = patterned(W * H * D);
    REQUIRE(CHECK_HIP(hipMalloc3D(&device, make_hipExtent(W, H, D))));
    CHECK_HIP(hipMemset3D(device, 9, make_hipExtent(device.pitch, H, D)));
    hipMemcpy3DParms copy = {.srcPos = {1, 2, 3},
                             .srcPtr = {source, W, W, H},
                             .dstPos = {4, 1, 2},
                             .dstPtr = device,
                             .extent = {W - 5, H - 3, D - 4},
                             .kind = hipMemcpyHostToDevice};
    CHECK_HIP(hipMemcpy3D(&copy));
    CHECK_HIP(hipMemset2D(device.ptr, device.pitch, 7, 3, 2));
    byte *host = download(device.ptr, device.pitch * H * D);
    size_t wrong = 0;
    for (size_t i = 0; i < device.pitch * H * D; i++) {
        size_t x = i % device.pitch, y = i / device.pitch % H, z = i / device.pitch / H;
        bool inside = x - 4 < W - 5 && y - 1 < H - 3 && z - 2 < D - 4;
        wrong += host[i] != (inside ? pattern(((z + 1) * H + y + 1) * W + x - 3) : x < 3 && y < 2 && !z ? 7 : 9);
    }
    CHECK_EQ(wrong, 0);
    copy.dstPos.z = 5;
    CHECK_ERROR(hipMemcpy3D(&copy), hipErrorInvalidValue);
    CHECK_ERROR(hipMemcpy2D(device.ptr, device.pitch, source, W - 1, W, 2, hipMemcpyDefault),
                hipErrorInvalidPitchValue);
    CHECK_ERROR(hipMemcpy2D(device.ptr, device.pitch, source, W, W, SIZE_MAX / 2, hipMemcpyDefault),
                hipErrorInvalidValue);
    CHECK_HIP(hipFree(device.ptr));
    free(source);
    free(host);
}

TEST(arrays_count_texels_or_bytes_as_each_function_does)
{
    int source[4][8], row[3];
    for (int i = 0; i < 32; i++)
        source[i / 8][i % 8] = i;
    hipChannelFormatDesc format = hipCreateChannelDesc(32, 0, 0, 0, hipChannelFormatKindSigned);
    hipArray_t array;
    HIP_ARRAY_DESCRIPTOR descriptor;
    REQUIRE(CHECK_HIP(hipMallocArray(&array, &format, 8, 4, 0)));
    CHECK_HIP(hipArrayGetDescriptor(&descriptor, array));
    CHECK(descriptor.Width == 8 && descriptor.Height == 4 && descriptor.Format == HIP_AD_FORMAT_SIGNED_INT32);
    CHECK_HIP(hipMemcpy2DToArray(array, 0, 0, source, sizeof *source, sizeof *source, 4, hipMemcpyHostToDevice));
    CHECK_HIP(hipMemcpy3D(&(hipMemcpy3DParms){.srcArray = array,
                                              .srcPos = {2, 1, 0},
                                              .dstPtr = {row, sizeof row, 3, 1},
                                              .extent = {3, 1, 1},
                                              .kind = hipMemcpyDeviceToHost}));
    CHECK(row[0] == 10 && row[2] == 12);
    CHECK_HIP(hipMemcpyFromArray(row, array, 7 * sizeof(int), 2, sizeof row, hipMemcpyDeviceToHost));
    CHECK(row[0] == 23 && row[2] == 25);
    CHECK_HIP(hipMemcpyParam2D(&(hip_Memcpy2D){.srcXInBytes = 4,
                                               .srcY = 1,
                                               .srcMemoryType = hipMemoryTypeArray,
                                               .srcArray = array,
                                               .dstMemoryType = hipMemoryTypeHost,
                                               .dstHost = row,
                                               .dstPitch = 4,
                                               .WidthInBytes = 4,
                                               .Height = 3}));
    CHECK(row[0] == 9 && row[2] == 25);
    CHECK_ERROR(hipMemcpy2DToArray(array, 4, 0, source, sizeof *source, sizeof *source, 1, hipMemcpyDefault),
                hipErrorInvalidValue);
    CHECK_HIP(hipFreeArray(array));
    CHECK_ERROR(hipArrayGetDescriptor(&descriptor, array), hipErrorInvalidHandle);
    format.y = 16;
    CHECK_ERROR(hipMallocArray(&array, &format, 8, 4, 0), hipErrorInvalidValue);
}

TEST(mipmaps_halve_all_but_their_layers)
{
    hipChannelFormatDesc format = hipCreateChannelDesc(8, 8, 0, 0, hipChannelFormatKindUnsigned);
    hipMipmappedArray_t mipmap;
    hipArray_t level;
    hipExtent extent;
    REQUIRE(CHECK_HIP(hipMallocMipmappedArray(&mipmap, &format, make_hipExtent(9, 2, 5), 4, hipArrayLayered)));
    CHECK_HIP(hipGetMipmappedArrayLevel(&level, mipmap, 2));
    CHECK_HIP(hipArrayGetInfo(NULL, &extent, NULL, level));
    CHECK(extent.width == 2 && extent.height == 1 && extent.depth == 5);
    CHECK_ERROR(hipGetMipmappedArrayLevel(&level, mipmap, 4), hipErrorInvalidValue);
    CHECK_HIP(hipFreeArray(level));
    CHECK_HIP(hipFreeMipmappedArray(mipmap));
    CHECK_ERROR(hipFreeMipmappedArray(mipmap), hipErrorContextIsDestroyed);
    CHECK_ERROR(hipMallocMipmappedArray(&mipmap, &format, make_hipExtent(9, 2, 5), 5, hipArrayLayered),
                hipErrorInvalidValue);
}

TEST(a_batch_with_a_bad_copy_does_nothing)
{
    byte *device = device_bytes(8);
    void *dsts[] = {device, device + 6}, *srcs[] = {"abc", "def"};
    size_t sizes[] = {3, 3}, failed;
    CHECK_ERROR(hipMemcpyBatchAsync(dsts, srcs, sizes, 2, NULL, NULL, 0, &failed, NULL), hipErrorInvalidValue);
    CHECK_EQ(failed, 1);
    sizes[0] = sizes[1] = 2;
    CHECK_HIP(hipMemcpyBatchAsync(dsts, srcs, sizes, 2, NULL, NULL, 0, &failed, NULL));
    byte *host = download(device, 8);
    CHECK(!memcmp(host, "ab\0\0\0\0de", 8));
    CHECK_HIP(hipFree(device));
    free(host);
}

TEST(bad_arguments_are_refused_and_the_next_call_works)
{
    byte *device = device_bytes(100), host[200] = {0};
    void *none = host;
    size_t available, total;
    CHECK_HIP(hipMalloc(&none, 0));
    CHECK(!none);
    CHECK_HIP(hipMemGetInfo(&available, &total));
    CHECK_ERROR(hipMalloc(&none, total + 4096), hipErrorOutOfMemory);
    CHECK_ERROR(hipMalloc(&none, SIZE_MAX), hipErrorOutOfMemory);
    CHECK_ERROR(hipMallocPitch(&none, &total, 1 << 20, SIZE_MAX >> 10), hipErrorOutOfMemory);
    CHECK_ERROR(hipMemcpy(device + 1, host, 100, hipMemcpyHostToDevice), hipErrorInvalidValue);
    CHECK_ERROR(hipMemcpy(host, device, SIZE_MAX, hipMemcpyDeviceToHost), hipErrorInvalidValue);
    CHECK_ERROR(hipMemcpy(NULL, device, 1, hipMemcpyDeviceToHost), hipErrorInvalidValue);
    CHECK_ERROR(hipMemcpy(host, device, 1, (hipMemcpyKind)9), hipErrorInvalidMemcpyDirection);
    CHECK_ERROR(hipMemset(device, 0, 101), hipErrorInvalidValue);
    CHECK_ERROR(hipFree(device + 1), hipErrorInvalidValue);
    CHECK_ERROR(hipFree(host), hipErrorInvalidValue);
    CHECK_HIP(hipMemcpy(NULL, NULL, 0, hipMemcpyDefault));
    CHECK_HIP(hipFree(device));
    CHECK_ERROR(hipFree(device), hipErrorInvalidValue);
    CHECK_ERROR(hipMemcpy(device, host, 1, hipMemcpyHostToDevice), hipErrorInvalidValue);
}

TEST(pointers_describe_their_allocations)
{
    byte *device = device_bytes(100), *pinned;
    void *base;
    size_t size;
    unsigned flags;
    hipPointerAttribute_t attributes;
    CHECK_HIP(hipHostMalloc((void **)&pinned, 10, hipHostMallocMapped));
    CHECK_HIP(hipMemGetAddressRange(&base, &size, device + 99));
    CHECK(base == device && size == 100);
    CHECK_ERROR(hipMemGetAddressRange(&base, &size, device + 100), hipErrorNotFound);
    CHECK_HIP(hipPointerGetAttributes(&attributes, pinned + 3));
    CHECK(attributes.type == hipMemoryTypeHost && attributes.hostPointer == pinned + 3);
    CHECK_HIP(hipPointerGetAttributes(&attributes, &size));
    CHECK_EQ(attributes.type, hipMemoryTypeUnregistered);
    CHECK_HIP(hipPointerGetAttribute(&flags, HIP_POINTER_ATTRIBUTE_MEMORY_TYPE, device));
    CHECK_EQ(flags, hipMemoryTypeDevice);
    hipPointer_attribute host_pointer = HIP_POINTER_ATTRIBUTE_HOST_POINTER;
    CHECK_ERROR(hipPointerGetAttribute(&base, host_pointer, device), hipErrorInvalidValue);
    CHECK_HIP(hipDrvPointerGetAttributes(1, &host_pointer, (void *[]){&base}, device));
    CHECK(!base);
    uint32_t words[2] = {0, 7};
    CHECK_HIP(hipPointerGetAttribute(words, HIP_POINTER_ATTRIBUTE_RANGE_SIZE, device));
    CHECK(words[0] == size && words[1] == 7);
    CHECK_HIP(hipHostGetFlags(&flags, pinned));
    CHECK_EQ(flags, hipHostMallocMapped);
    CHECK_ERROR(hipHostGetDevicePointer(&base, device, 0), hipErrorInvalidValue);
    CHECK_HIP(hipFree(device));
    CHECK_HIP(hipHostFree(pinned));
}

static int range_attribute(hipMemRangeAttribute attribute, const void *start, size_t size)
{
    int value = 99;
    CHECK_HIP(hipMemRangeGetAttribute(&value, sizeof value, attribute, start, size));
    return value;
}

TEST(advice_holds_for_the_pages_it_named)
{
    enum { HALF = 1 << 16 };
    byte *managed;
    REQUIRE(CHECK_HIP(hipMallocManaged((void **)&managed, 2 * HALF, hipMemAttachGlobal)));
    CHECK_HIP(hipMemAdvise(managed, HALF, hipMemAdviseSetReadMostly, 0));
    CHECK_HIP(hipMemAdvise(managed, 2 * HALF, hipMemAdviseSetAccessedBy, 0));
    CHECK_HIP(hipMemPrefetchAsync(managed + HALF, HALF, hipCpuDeviceId, NULL));
    CHECK_EQ(range_attribute(hipMemRangeAttributeReadMostly, managed, HALF), 1);
    CHECK_EQ(range_attribute(hipMemRangeAttributeReadMostly, managed, 2 * HALF), 0);
    CHECK_EQ(range_attribute(hipMemRangeAttributeAccessedBy, managed, 2 * HALF), 0);
    CHECK_EQ(range_attribute(hipMemRangeAttributeLastPrefetchLocation, managed + HALF, HALF), hipCpuDeviceId);
    CHECK_EQ(range_attribute(hipMemRangeAttributeLastPrefetchLocation, managed, 2 * HALF), hipInvalidDeviceId);
    CHECK_ERROR(hipMemAdvise(managed, 2 * HALF + 1, hipMemAdviseSetReadMostly, 0), hipErrorInvalidValue);
    CHECK_HIP(hipFree(managed));
}

static int device_attribute(hipDeviceAttribute_t attribute)
{
    int value = -1;
    CHECK_HIP(hipDeviceGetAttribute(&value, attribute, 0));
    return value;
}

TEST(with_a_large_bar_the_host_reaches_device_memory)
{
    if (!device_attribute(hipDeviceAttributeIsLargeBar))
        SKIP("the host does not reach the device's memory");
    bool has_fine_grain = device_attribute(hipDeviceAttributeFineGrainSupport);
    CHECK(has_fine_grain || test_on_gpu());
    for (int is_fine = 0; is_fine <= has_fine_grain; is_fine++) {
        byte *bytes, seen[2];
        REQUIRE(CHECK_HIP(hipExtMallocWithFlags((void **)&bytes, sizeof seen,
                                                is_fine ? hipDeviceMallocFinegrained : hipDeviceMallocDefault)));
        CHECK_HIP(hipMemset(bytes, 7, sizeof seen));
        CHECK_HIP(hipDeviceSynchronize());
        bytes[1] = bytes[0] + 1;
        CHECK_HIP(hipMemcpy(seen, bytes, sizeof seen, hipMemcpyDeviceToHost));
        CHECK(seen[0] == 7 && seen[1] == 8);
        CHECK_HIP(hipFree(bytes));
    }
}

TEST(many_live_allocations_stay_apart_and_are_all_returned)
{
    enum { COUNT = 3000 };
    static byte *blocks[COUNT];
    static size_t sizes[COUNT];
    size_t before, after;
    int count = TEST_SIZE(COUNT, 500);
    CHECK_HIP(hipMemGetInfo(&before, NULL));
    for (int round = 0; round < 2; round++) {
        for (int i = 0; i < count; i++) {
            sizes[i] = 2 + (size_t)(i * 7919 + round) % (i % 100 ? 20000 : 5000000);
            REQUIRE(CHECK_HIP(hipMalloc((void **)&blocks[i], sizes[i])));
            CHECK_HIP(hipMemsetAsync(blocks[i], i, sizes[i], NULL));
        }
        for (int i = 0; i < count; i++) {
            byte ends[2];
            CHECK_HIP(hipMemcpy2D(ends, 1, blocks[i], sizes[i] - 1, 1, 2, hipMemcpyDeviceToHost));
            CHECK(ends[0] == (byte)i && ends[1] == (byte)i);
            CHECK_HIP(hipFree(blocks[i]));
        }
    }
    CHECK_HIP(hipMemGetInfo(&after, NULL));
    CHECK(test_on_gpu() || after == before); /* other processes may use a GPU */
}
