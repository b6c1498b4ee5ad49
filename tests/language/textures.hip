/* Sampling textures, and reading and writing surfaces. Texel (x, y, z) of most images here holds x + 10y + 100z. */
#include <hip/hip_fp16.h>

#include "kernels.h"

enum { WIDTH = 4, HEIGHT = 3, DEPTH = 6 };

template <class T> void upload(hipArray_t array, const T *texels, hipExtent extent)
{
    hipMemcpy3DParms copy = {};
    copy.extent = make_hipExtent(extent.width, extent.height ? extent.height : 1, extent.depth ? extent.depth : 1);
    copy.srcPtr = make_hipPitchedPtr((void *)texels, extent.width * sizeof(T), extent.width, copy.extent.height);
    copy.dstArray = array;
    copy.kind = hipMemcpyHostToDevice;
    CHECK_HIP(hipMemcpy3D(&copy));
}

template <class T> hipResourceDesc array_of(const T *texels, hipExtent extent, unsigned flags = 0)
{
    hipResourceDesc resource = {};
    hipChannelFormatDesc format = hipCreateChannelDesc<T>();
    resource.resType = hipResourceTypeArray;
    CHECK_HIP(hipMalloc3DArray(&resource.res.array.array, &format, extent, flags));
    upload(resource.res.array.array, texels, extent);
    return resource;
}

static hipResourceDesc ramp(size_t width, size_t height, size_t depth, unsigned flags = 0)
{
    float texels[256], *next = texels;
    for (size_t z = 0; z < (depth ? depth : 1); z++)
        for (size_t y = 0; y < (height ? height : 1); y++)
            for (size_t x = 0; x < width; x++)
                *next++ = float(x + 10 * y + 100 * z);
    return array_of(texels, make_hipExtent(width, height, depth), flags);
}

static hipTextureDesc sampling(hipTextureAddressMode mode, hipTextureFilterMode filter = hipFilterModePoint,
                               bool is_normalized = false)
{
    hipTextureDesc description = {};
    description.addressMode[0] = description.addressMode[1] = description.addressMode[2] = mode;
    description.filterMode = filter;
    description.normalizedCoords = is_normalized;
    return description;
}

static hipTextureObject_t texture_of(const hipResourceDesc &resource, const hipTextureDesc &description)
{
    hipTextureObject_t object = nullptr;
    if (!CHECK_HIP(hipCreateTextureObject(&object, &resource, &description, nullptr)))
        exit(EXIT_FAILURE);
    return object;
}

TEST(address_modes)
{
    /* The texels that coordinates -6 to 9 stand for; 9 is the border. */
    const char *expected[] = {"2301230123012301", "0000000123333333", "2332100123321001", "9999990123999999"};
    hipResourceDesc resource = ramp(WIDTH, 0, 0);
    float *found = shared_array<float>(32);
    for (int mode = hipAddressModeWrap; mode <= hipAddressModeBorder; mode++) {
        hipTextureDesc description = sampling(hipTextureAddressMode(mode), hipFilterModePoint, true);
        description.borderColor[0] = 9;
        hipTextureObject_t point = texture_of(resource, description);
        description.filterMode = hipFilterModeLinear;
        hipTextureObject_t linear = texture_of(resource, description);
        run(1, 32, [=] __device__(unsigned i) {
            found[i] = tex1D<float>(i < 16 ? point : linear, (int(i % 16) - 6 + 0.75f) / WIDTH);
        });
        for (int i = 0; i < 16; i++)
            CHECK_EQ(found[i], expected[mode][i] - '0');
        for (int i = 0; i < 15; i++)
            CHECK_EQ(found[16 + i], 0.75f * found[i] + 0.25f * found[i + 1]);
    }
}

TEST(shapes_and_filters)
{
    hipTextureDesc point = sampling(hipAddressModeClamp), linear = sampling(hipAddressModeClamp, hipFilterModeLinear);
    hipTextureObject_t plane = texture_of(ramp(WIDTH, HEIGHT, 0), linear),
                       volume = texture_of(ramp(WIDTH, HEIGHT, DEPTH), linear),
                       rows = texture_of(ramp(WIDTH, 0, DEPTH, hipArrayLayered), point),
                       planes = texture_of(ramp(WIDTH, HEIGHT, DEPTH, hipArrayLayered), linear),
                       gathered = texture_of(ramp(WIDTH, HEIGHT, 0, hipArrayTextureGather), point);
    run(1, 32, [=] __device__(unsigned i) {
        float t = i / 16.0f, result;
        EXPECT(tex2D<float>(plane, 0.5f + t, 2.5f - t) == t + 10 * (2 - t));
        EXPECT(tex2D<float>(plane, -5, 1e30f) == 20 && tex2D<float>(plane, 0.5f + 1 / 3.0f, 0) == 85 / 256.0f);
        tex3D(&result, volume, 1.5f + t, 0.5f + t, 3.5f + t);
        EXPECT(result == 301 + 111 * t);
        EXPECT(tex1DLayered<float>(rows, 2 * t, int(i)) == int(2 * t) + 100 * min(i, 5u));
        EXPECT(tex2DLayered<float>(planes, 0.5f + t, 1, 4) == 405 + t);
        EXPECT(tex2Dgather<float4>(gathered, 2, 1) == float4(11, 12, 2, 1));
    });
}

TEST(cubemaps)
{
    hipTextureDesc description = sampling(hipAddressModeClamp, hipFilterModePoint, true);
    hipTextureObject_t cube = texture_of(ramp(2, 2, 6, hipArrayCubemap), description),
                       cubes = texture_of(ramp(2, 2, 12, hipArrayCubemap | hipArrayLayered), description);
    run(1, 6, [=] __device__(unsigned face) {
        const float expected[] = {0, 101, 211, 301, 401, 500};
        float3 direction(1);
        direction[face / 2] = face % 2 ? -2 : 2;
        EXPECT(texCubemap<float>(cube, direction.x, direction.y, direction.z) == expected[face]);
        EXPECT(texCubemapLayered<float>(cubes, direction.x, direction.y, direction.z, 1) == expected[face] + 600);
    });
}

TEST(formats)
{
    const char4 bytes[] = {{-128, -127, 0, 127}};
    const ushort2 shorts[] = {{0, 65535}, {65535, 0}};
    const uchar4 colours[] = {{0, 188, 255, 51}};
    const uint2 words[] = {{0xffffffff, 0x7fc00001}};
    hipTextureDesc plain = sampling(hipAddressModeClamp), unit = sampling(hipAddressModeClamp, hipFilterModeLinear);
    unit.readMode = hipReadModeNormalizedFloat;
    hipTextureDesc srgb = unit;
    srgb.sRGB = 1;
    hipResourceDesc signed_bytes = array_of(bytes, {1, 0, 0});
    hipTextureObject_t as_bytes = texture_of(signed_bytes, plain), as_units = texture_of(signed_bytes, unit),
                       blended = texture_of(array_of(shorts, {2, 0, 0}), unit),
                       coloured = texture_of(array_of(colours, {1, 0, 0}), srgb),
                       wide = texture_of(array_of(words, {1, 0, 0}), plain);
    run(1, 32, [=] __device__(unsigned) {
        EXPECT(tex1D<char4>(as_bytes, 0) == char4(-128, -127, 0, 127));
        EXPECT(tex1D<float4>(as_units, 0) == float4(-1, -1, 0, 1));
        EXPECT(tex1D<float2>(blended, 0.75f) == float2(0.25, 0.75) && tex1D<uint2>(wide, 0) == uint2(~0u, 0x7fc00001));
        float4 colour = tex1D<float4>(coloured, 0);
        EXPECT(colour.x == 0 && fabsf(colour.y - 0.50289f) < 1e-4f && fabsf(colour.z - 1) < 1e-6f && colour.w == 0.2f);
    });
}

texture<int, 1, hipReadModeElementType> reference; // NOLINT(bugprone-throwing-static-initialization)

TEST(linear_and_pitched_memory)
{
    half *halves = shared_array<half>(1024);
    int *integers = shared_array<int>(20);
    for (int i = 0; i < 1024; i++)
        halves[i] = i / 4.0f;
    for (int i = 0; i < 20; i++)
        integers[i] = -i;
    hipResourceDesc linear = {}, pitched = {};
    linear.resType = hipResourceTypeLinear;
    linear.res.linear = {halves, hipCreateChannelDescHalf2(), 40 * sizeof(half)};
    pitched.resType = hipResourceTypePitch2D;
    pitched.res.pitch2D = {halves, hipCreateChannelDescHalf(), 5, 4, 256 * sizeof(half)};
    hipTextureObject_t row = texture_of(linear, sampling(hipAddressModeClamp)),
                       plane = texture_of(pitched, sampling(hipAddressModeBorder));
    CHECK_HIP(hipBindTexture(nullptr, reference, integers, hipCreateChannelDesc<int>(), 20 * sizeof(int)));
    run(1, 32, [=] __device__(unsigned i) {
        EXPECT(tex1Dfetch<float2>(row, int(i)) == (i < 20 ? float2(i / 2.0f, i / 2.0f + 0.25f) : float2(0)));
        unsigned x = i % 8, y = i / 8;
        EXPECT(tex2D<half>(plane, x, y) == half(x < 5 ? 64 * y + x / 4.0f : 0));
        EXPECT(tex1Dfetch(reference, int(i)) == (i < 20 ? -int(i) : 0));
    });
}

TEST(mipmaps)
{
    hipResourceDesc resource = {};
    hipChannelFormatDesc format = hipCreateChannelDesc<float>();
    resource.resType = hipResourceTypeMipmappedArray;
    CHECK_HIP(hipMallocMipmappedArray(&resource.res.mipmap.mipmap, &format, {4, 4, 0}, 3));
    for (unsigned level = 0; level < 3; level++) {
        float texels[16];
        hipArray_t array = nullptr;
        for (float &texel : texels)
            texel = 8.0f * level;
        CHECK_HIP(hipGetMipmappedArrayLevel(&array, resource.res.mipmap.mipmap, level));
        upload(array, texels, {4u >> level, 4u >> level, 0});
    }
    hipTextureDesc description = sampling(hipAddressModeClamp, hipFilterModePoint, true);
    description.maxMipmapLevelClamp = 2;
    hipTextureObject_t nearest = texture_of(resource, description);
    description.mipmapFilterMode = hipFilterModeLinear;
    hipTextureObject_t blended = texture_of(resource, description);
    run(1, 32, [=] __device__(unsigned i) {
        float level = i / 8.0f - 1, held = fminf(fmaxf(level, 0), 2);
        EXPECT(tex2DLod<float>(blended, 0.3f, 0.6f, level) == 8 * held);
        EXPECT(tex2DLod<float>(nearest, 0.3f, 0.6f, level) == 8 * floorf(held + 0.5f));
        EXPECT(tex2DGrad<float>(nearest, 0.3f, 0.6f, float2(0.5, 0), float2(0, 0.25)) == 8);
    });
}

TEST(surfaces)
{
    hipResourceDesc resource = ramp(WIDTH, HEIGHT, DEPTH, hipArraySurfaceLoadStore),
                    layered = ramp(WIDTH, 0, DEPTH, hipArraySurfaceLoadStore | hipArrayLayered);
    hipSurfaceObject_t volume = nullptr, rows = nullptr;
    REQUIRE(CHECK_HIP(hipCreateSurfaceObject(&volume, &resource)) &&
            CHECK_HIP(hipCreateSurfaceObject(&rows, &layered)));
    run(1, dim3(WIDTH + 1, HEIGHT + 1, DEPTH), [=] __device__(unsigned) {
        int x = int(threadIdx.x), y = int(threadIdx.y), z = int(threadIdx.z);
        float value = -1;
        surf3Dread(&value, volume, 4 * x, y, z);
        EXPECT(value == (x < WIDTH && y < HEIGHT ? x + 10 * y + 100 * z : 0));
        surf3Dwrite(-value, volume, 4 * x, y, z);
        EXPECT(surf1DLayeredread<float>(rows, 4 * (x - y), z, hipBoundaryModeClamp) == min(max(x - y, 0), 3) + 100 * z);
    });
    hipTextureObject_t written = texture_of(resource, sampling(hipAddressModeClamp));
    run(1, dim3(WIDTH, HEIGHT, DEPTH), [=] __device__(unsigned) {
        float x = threadIdx.x, y = threadIdx.y, z = threadIdx.z;
        EXPECT(tex3D<float>(written, x, y, z) == -(x + 10 * y + 100 * z));
    });
}
