/* -fgpu-flush-denormals-to-zero flushes the operands and results of arithmetic on floats, and nothing else. */
// test-flags: -fgpu-flush-denormals-to-zero -lhiprtc
// test-module: modules/keeping.hip
// test-env: ROSEHIP_SPECIALIZE=0
// test-cpu-env: ROSEHIP_CPU_MODE=lanes
#include <hip/hiprtc.h>

#include <cfloat>
#include <vector>

#include "kernels.h"

typedef float Floats __attribute__((ext_vector_type(3)));

enum : unsigned { PLUS_ZERO = 0, MINUS_ZERO = 0x80000000 };
constexpr float TINY = 0x1p-130f;

__host__ __device__ unsigned bits(float x)
{
    return __builtin_bit_cast(unsigned, x);
}

/* `hide` either keeps a value from the compiler or shows it, so that the device computes or the compiler does. */
template <class Hide> __device__ void check_operations(Hide hide)
{
    float tiny = hide(TINY), least = hide(FLT_MIN), one = hide(1.0f);
    EXPECT(bits(tiny * one) == PLUS_ZERO && bits(-tiny * one) == MINUS_ZERO && bits(tiny * 0x1p30f) == PLUS_ZERO);
    EXPECT(bits(least * 0.5f) == PLUS_ZERO && bits(least * -0.5f) == MINUS_ZERO && bits(least * one) == bits(FLT_MIN));
    EXPECT(bits(tiny + least) == bits(FLT_MIN) && bits(least - 1.5f * least) == MINUS_ZERO);
    EXPECT(bits(tiny / one) == PLUS_ZERO && bits(-least / hide(4.0f)) == MINUS_ZERO && isinf(hide(0x1p-20f) / tiny));
    EXPECT(bits(fmaf(tiny, 0x1p30f, least)) == bits(FLT_MIN) && bits(fmaf(least, -0.25f, -tiny)) == MINUS_ZERO);
    EXPECT(tiny == 0 && !(tiny > 0) && tiny == -tiny && least > 0);
    EXPECT(double(tiny) == 0 && bits(float(hide(-0x1p-130))) == MINUS_ZERO);
    EXPECT(bits(sqrtf(tiny)) == PLUS_ZERO && bits(ceilf(tiny)) == PLUS_ZERO && bits(fmaxf(tiny, -one)) == PLUS_ZERO);
    EXPECT(bits(ldexpf(one, -140)) == PLUS_ZERO && bits(__fmul_ru(least, 0.5f)) == PLUS_ZERO);
    EXPECT(bits(expf(hide(-95.0f))) == PLUS_ZERO && logf(tiny) == -INFINITY && bits(sinf(-tiny)) == MINUS_ZERO);
    Floats vector = Floats{tiny, least, one} * Floats{one, -0.5f, 2} + Floats{0, -0.0f, tiny};
    EXPECT(bits(vector.x) == PLUS_ZERO && bits(vector.y) == MINUS_ZERO && vector.z == 2);

    EXPECT(bits(-tiny) == bits(-TINY) && bits(fabsf(-tiny)) == bits(TINY) && bits(copysignf(tiny, -1)) == bits(-TINY));
    EXPECT(bits(__shfl(tiny, 0)) == bits(TINY));
    EXPECT(hide(DBL_MIN) * 0.5 == 0x1p-1023 && hide(0x1p-1040) > 0);
    EXPECT(float(hide(_Float16(0x1p-14)) * _Float16(0.25)) == 0x1p-16f);
}

TEST(when_the_device_computes)
{
    run(1, 64, [] __device__(unsigned) { check_operations([](auto value) { return opaque(value); }); });
}

TEST(when_each_lane_computes)
{
    run(1, 64, [] __device__(unsigned i) {
        check_operations([=](auto value) { return i == opaque(100u) ? decltype(value)(1) : value; });
    });
}

TEST(when_the_compiler_computes)
{
    run(1, 64, [] __device__(unsigned) { check_operations([](auto value) { return value; }); });
}

TEST(products_still_fuse)
{
    run(1, 32, [] __device__(unsigned) {
        float x = opaque(0x1.001p0f);
        EXPECT(x * x - opaque(0x1.002p0f) == 0x1p-24f);
    });
}

__global__ void repeat(float *values, int times)
{
    float value = values[threadIdx.x];
    for (int i = 0; i < times; i++)
        value *= float(times);
    values[threadIdx.x] = value;
}

/* Once `times` is the constant 1, the multiplication is by 1. */
TEST(in_every_variant)
{
    float *values = shared_array<float>(32);
    for (int launch = 0; launch < 200; launch++, usleep(1000)) {
        values[5] = -TINY;
        repeat<<<1, 32>>>(values, 1);
        REQUIRE(CHECK_HIP(hipDeviceSynchronize()) && CHECK_EQ(bits(values[5]), MINUS_ZERO));
    }
}

static unsigned half_of_the_least(hipModule_t module)
{
    float *values = shared_array<float>(32);
    hipFunction_t halve;
    void *parameters[] = {&values};
    values[3] = FLT_MIN;
    CHECK_HIP(hipModuleGetFunction(&halve, module, "halve"));
    CHECK_HIP(hipModuleLaunchKernel(halve, 1, 1, 1, 32, 1, 1, 0, nullptr, parameters, nullptr));
    CHECK_HIP(hipDeviceSynchronize());
    CHECK_HIP(hipModuleUnload(module));
    return bits(values[3]);
}

TEST(other_files_keep_theirs)
{
    hipModule_t module;
    run(1, 32, [] __device__(unsigned) { EXPECT(bits(opaque(FLT_MIN) * 0.5f) == PLUS_ZERO); });
    REQUIRE(CHECK_HIP(hipModuleLoad(&module, TEST_BINARY_DIR "/keeping.co")));
    CHECK_EQ(half_of_the_least(module), bits(FLT_MIN) / 2);
}

TEST(in_hiprtc)
{
    const char *source = "extern \"C\" __global__ void halve(float *values) { values[threadIdx.x] *= 0.5f; }";
    const char *option = "-fgpu-flush-denormals-to-zero";
    hiprtcProgram program;
    hipModule_t module;
    size_t size;
    REQUIRE(CHECK(!hiprtcCreateProgram(&program, source, "halve.hip", 0, nullptr, nullptr) &&
                  !hiprtcCompileProgram(program, 1, &option) && !hiprtcGetCodeSize(program, &size)));
    std::vector<char> code(size);
    REQUIRE(CHECK(!hiprtcGetCode(program, code.data()) && !hiprtcDestroyProgram(&program)));
    REQUIRE(CHECK_HIP(hipModuleLoadData(&module, code.data())));
    CHECK_EQ(half_of_the_least(module), PLUS_ZERO);
}
