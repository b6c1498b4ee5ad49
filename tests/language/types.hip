/* Vector types, 16-bit and 8-bit floating point, complex numbers and constants, on the host and in kernels. */
// test-flags: -std=c++14
#include <hip/amd_detail/amd_hip_bfloat16.h>
#include <hip/hip_complex.h>
#include <hip/hip_fp8.h>
#include <hip/hip_math_constants.h>

#include "kernels.h"

static_assert(sizeof(char3) == 3 && alignof(float3) == 4 && alignof(double4) == 32 && alignof(short2) == 4, "");
static_assert(std::is_trivial<float4>::value, "");
static_assert(std::is_trivial<__half2>::value && alignof(__half2) == 4, "");
static_assert(make_int3(1, 2, 3) * 2 + int3(1) == int3(3, 5, 7), "");
static_assert(HIP_PI == M_PI && HIP_L2E_F == float(M_LOG2E) && HIP_SQRT_HALF_HI + HIP_SQRT_HALF_LO == M_SQRT1_2, "");

/* As CUDA programs define them. */
__host__ __device__ void operator+=(uint2 &a, uint2 b)
{
    a.x += b.y;
}

/* As programs define what their ROCm lacks. */
inline __device__ __hip_bfloat162 __float2bfloat162_rn(float)
{
    return __hip_bfloat162(7, 8);
}

/* Returns the line that failed, or 0. */
#define HOLDS(...)                                                                                                     \
    if (!(__VA_ARGS__))                                                                                                \
    return __LINE__

template <class Body> void check_everywhere(Body body)
{
    int *line = shared_array<int>(1);
    CHECK_EQ(body(1), 0);
    run(1, 32, [=] __device__(unsigned) { atomicMax(line, body(opaque(1))); });
    CHECK_EQ(*line, 0);
}

TEST(vector_operators)
{
    check_everywhere([](int one) {
        float4 a = {1, 2, 3, 4.0 * one}, b(2);
        HOLDS(a + b == make_float4(3, 4, 5, 6) && a - 1 == float4(0, 1, 2, 3) && 12 / a == float4(12, 6, 4, 3));
        HOLDS(-a * b == float4(-2, -4, -6, -8) && a != b && b == 2 && a[3] == 4 && int4(a / b) == int4(0, 1, 1, 2));
        a *= 2;
        a -= b;
        HOLDS(a++ == float4(0, 2, 4, 6));
        HOLDS(--a == float4(0, 2, 4, 6));
        uchar3 c(250, 6, one);
        HOLDS(c + 10 == uchar3(4, 16, 11) && c % 4 == uchar3(2, 2, 1) && ~c == uchar3(5, 249, 254));
        HOLDS((c & 3) == uchar3(2, 2, 1) && (c ^ c) == 0 && (c >> 1 | 1) == uchar3(125, 3, 1));
        HOLDS((c <<= uchar3(1)) == uchar3(244, 12, 2) && long1(one) * 5 == make_long1(5));
        uint2 own(one, 0);
        own += uint2(10, 20);
        HOLDS(own == uint2(21, 0));
        return 0;
    });
}

template <class H, class H2> __host__ __device__ int check_arithmetic(int one, H nan, H infinity)
{
    H a = 1.5f * one, b = -4;
    HOLDS(a + b == H(-2.5) && a - b == H(5.5) && a * b == H(-6) && a / b == H(-0.375) && -b > a && b <= b);
    HOLDS(__hfma(a, b, a) == H(-4.5) && __hfma_relu(a, b, a) == H(0) && __hfma_sat(a, a, a) == H(1));
    HOLDS(__hadd_sat(a, a) == H(1) && __hsub_sat(b, a) == H(0) && __hmul_sat(nan, a) == H(0) && __habs(b) == H(4));
    HOLDS(__hmax(a, nan) == a && __hmin(nan, b) == b && __hisnan(__hmax_nan(a, nan)) && __hisnan(__hmin_nan(nan, a)));
    HOLDS(!__hne(a, nan) && __hneu(a, nan) && __hequ(a, nan) && !__hge(a, nan) && __hgeu(a, nan) && a != nan);
    HOLDS(__hisinf(infinity) && !__hisinf(nan) && !__hisnan(infinity) && __hisinf(a / H(0)));
    HOLDS(int(a++) == 1 && float(a) == 2.5f && (a *= 2) == H(5) && double(--a) == 4);
    H2 p(a, b), q = __lowhigh2highlow(p);
    HOLDS(p * q == H2(-16, -16) && __hfma2(p, p, q) == H2(12, 20) && __hlt2(p, q) == H2(0, 1) && !__hblt2(p, q));
    HOLDS(__low2float(p) == 4 && __high2float(__hneg2(p)) == 4 && __hmax2(p, q) == H2(4, 4) && p != q);
    return 0;
}

TEST(a_programs_own_conversions_win)
{
    run(1, 1, [] __device__(unsigned) {
        EXPECT(__float2bfloat162_rn(1) == __hip_bfloat162(7, 8));
        EXPECT(__floats2bfloat162_rn(1, 2) == __hip_bfloat162(1, 2));
    });
    auto *convert = __float2half_rn; /* what ROCm has is no template */
    CHECK(convert(2) == half(2));
}

TEST(hinted_loads)
{
    half2 *pairs = shared_array<half2>(1);
    *pairs = half2(3, 4);
    run(1, 1, [=] __device__(unsigned) { EXPECT(__ldca(pairs) == half2(__ldcg(&pairs->x), __ldcs(&pairs->y))); });
}

TEST(half_arithmetic)
{
    check_everywhere([](int one) { return check_arithmetic<half, half2>(one, HIPRT_NAN_FP16, HIPRT_INF_FP16); });
    check_everywhere(
        [](int one) { return check_arithmetic<__hip_bfloat16, __hip_bfloat162>(one, HIPRT_NAN_BF16, HIPRT_INF_BF16); });
    check_everywhere([](int one) {
        /* The product lies half way between two halves, and only a fused sum lets the tiny addend decide. */
        HOLDS(__hfma(half(0x1.8p0 * one), half(0x1.00cp0), HIPRT_MIN_DENORM_FP16) == half(0x1.814p0));
        HOLDS(__half2int_rn(half(2.5 * one)) == 2 && __half2int_rd(half(-0.5 * one)) == -1);
        HOLDS(__half2short_rz(half(6e4 * one)) == SHRT_MAX && __half2uint_ru(half(-3 * one)) == 0);
        HOLDS(__int2half_ru(2049 * one) == half(2050) && __ll2half_rz(1ll << 40 * one) == HIPRT_MAX_NORMAL_FP16);
        HOLDS(__double2half(1 + 0x1p-11 + 0x1p-40 * one) == half(1 + 0x1p-10));
        half2 pair(one, 2);
        pair.data.y = 3;
        pair.data *= pair.data;
        HOLDS(pair == half2(1, 9));
        hip_bfloat16 old(3.0f * one);
        HOLDS(float(old * old - hip_bfloat16(1.0f)) == 8 && !std::isnan(old));
        HOLDS(hip_bfloat16(1.999f * one, hip_bfloat16::truncate).data == 0x3fff);
        return 0;
    });
}

template <class To, class From> __device__ To with_bits(From from)
{
    To to;
    memcpy(&to, &from, sizeof to);
    return to;
}

template <class A, class B> __device__ bool same_number(A a, B b)
{
    return float(a) != float(a) ? float(b) != float(b) : with_bits<uint16_t>(a) == with_bits<uint16_t>(b);
}

/* The compiler's own narrow types, against the headers' conversions from a double that holds the exact result. Few
 * bits in `b` make ties common. */
TEST(native_narrow_types_round_once)
{
    run(256, 256, [] __device__(unsigned i) {
        unsigned noise = unsigned(scramble(i));
        uint16_t a = uint16_t(i), b = uint16_t(noise >> 16 & (i & 1 ? 0xffff : 0xff40)), c = uint16_t(noise >> 3);
        _Float16 x = with_bits<_Float16>(a), y = with_bits<_Float16>(b), z = with_bits<_Float16>(c);
        double exact = fma(double(x), double(y), double(z));
        EXPECT(same_number(__builtin_elementwise_fma(x, y, z), __double2half(exact)));
        EXPECT(same_number(_Float16(exact), __double2half(exact)));

        __bf16 p = with_bits<__bf16>(a), q = with_bits<__bf16>(b), r = with_bits<__bf16>(c);
        double near_tie = double(p) * double(q) * (1 + (int(i % 3) - 1) * 0x1p-40);
        EXPECT(same_number(__bf16(near_tie), __double2bfloat16(near_tie)));
        EXPECT(same_number(__bf16(p * q), __double2bfloat16(double(p) * double(q))));
        EXPECT(same_number(__bf16(with_bits<float>(noise)), __float2bfloat16(with_bits<float>(noise))));
        double product = double(p) * double(q), sum = product + double(r);
        if (sum - product == double(r) && sum - double(r) == product)
            EXPECT(same_number(__builtin_elementwise_fma(p, q, r), __double2bfloat16(sum)));
        /* Half way between two values, but for an addend that no double would notice. */
        __bf16 tipped = __builtin_elementwise_fma(__bf16(opaque(0x1.8p0f)), __bf16(0x1.06p0f), __bf16(0x1p-100f));
        EXPECT(float(tipped) == 0x1.8ap0f);
    });
}

/* The value of a format's magnitude, from the definition. */
__host__ __device__ double value_of(unsigned bits, int fraction, int bias)
{
    int exponent = int(bits >> fraction), digits = int(bits & ((1 << fraction) - 1));
    return ldexp(double(exponent ? digits + (1 << fraction) : digits), (exponent ? exponent : 1) - bias - fraction);
}

/* Every finite number survives a round trip, and points between neighbours go the right way. */
#define CHECK_ROUNDING(name, fraction, bias, infinity)                                                                 \
    check_everywhere([stride = TEST_SIZE(1, 37)](int one) {                                                            \
        for (unsigned bits = 0; bits < (infinity); bits += stride * one) {                                             \
            double low = value_of(bits, fraction, bias), step = value_of(bits + 1, fraction, bias) - low;              \
            float below = low + step / 4, tie = low + step / 2;                                                        \
            HOLDS(__##name##2float(__ushort_as_##name(bits | 0x8000)) == -low);                                        \
            HOLDS(__##name##_as_ushort(__float2##name(below)) == bits);                                                \
            HOLDS(__##name##_as_ushort(__float2##name(tie)) == bits + bits % 2);                                       \
            HOLDS(__##name##_as_ushort(__double2##name(tie + step * 0x1p-30)) == bits + 1);                            \
            HOLDS(__##name##_as_ushort(__float2##name##_ru(below)) == bits + 1);                                       \
            HOLDS(__##name##_as_ushort(__float2##name##_rd(-below)) == 0x8001 + bits);                                 \
            HOLDS(__##name##_as_ushort(__float2##name##_rz(tie)) == bits);                                             \
        }                                                                                                              \
        HOLDS(__hisnan(__float2##name(NAN * one)) && __hisinf(__double2##name(1e300 * one)));                          \
        return 0;                                                                                                      \
    })

TEST(half_rounding)
{
    CHECK_ROUNDING(half, 10, 15, 0x7c00);
    CHECK_ROUNDING(bfloat16, 7, 127, 0x7f80);
}

TEST(half_in_kernels)
{
    half2 *sums = shared_array<half2>(2);
    __hip_bfloat16 *count = shared_array<__hip_bfloat16>(2);
    __hip_bfloat162 *pair = shared_array<__hip_bfloat162>(1);
    int *tickets = shared_array<int>(2);
    run(2, 64, [=] __device__(unsigned i) {
        half x = (i + 1) / 16.0f;
        auto is_near = [](half a, float b) { return fabsf(float(a) - b) <= fabsf(b) / 1024; };
        EXPECT(is_near(hexp(x), expf(x)) && is_near(hlog2(x), log2f(x)) && is_near(hsin(x), sinf(x)));
        EXPECT(is_near(h2rsqrt(half2(x, x)).y, rsqrtf(x)) && is_near(hrcp(x), 1 / float(x)));
        EXPECT(hfloor(x) == half((i + 1) / 16) && __shfl_xor(half2(i, 1), 1) == half2(i ^ 1, 1));
        atomicAdd(sums, half2(1, -2));
        unsafeAtomicAdd(&sums[1].y, half(0.5));
        atomicAdd(tickets, int(float(atomicAdd(count + 1, __hip_bfloat16(1)))));
        atomicAdd(tickets + 1, int(float(atomicAdd(pair, __hip_bfloat162(2, 1)).y)));
    });
    CHECK(*pair == __hip_bfloat162(256, 128) && tickets[0] == 127 * 64 && tickets[1] == 127 * 64);
    CHECK(sums[0] == half2(128, -256) && sums[1] == half2(0, 64) && float(count[0]) == 0 && float(count[1]) == 128);
}

template <class Fp8> __host__ __device__ int check_fp8(int one, int fraction, int bias, unsigned largest, unsigned nan)
{
    const __hip_fp8_interpretation_t kind = Fp8::__default_interpret;
    for (unsigned bits = 0; bits < largest; bits += one) {
        double low = value_of(bits, fraction, bias), high = value_of(bits + 1, fraction, bias);
        HOLDS(Fp8(low).__x == bits && float(Fp8(-high)) == -high && Fp8(float(low + high) / 2).__x == bits + bits % 2);
        HOLDS(half(__hip_cvt_fp8_to_halfraw(bits, kind)) == half(low));
    }
    HOLDS(Fp8(1e9f * one).__x == largest && __hip_cvt_float_to_fp8(1e9f * one, __HIP_NOSAT, kind) == largest + 1);
    HOLDS(Fp8(NAN * one).__x == nan && std::isnan(float(Fp8(NAN * one))));
    HOLDS(Fp8(-1e-9 * one).__x == (nan == 0x80 ? 0 : 0x80));
    return 0;
}

TEST(eight_bits)
{
    check_everywhere([](int one) { return check_fp8<__hip_fp8_e4m3>(one, 3, 7, 0x7e, 0x7f); });
    check_everywhere([](int one) { return check_fp8<__hip_fp8_e5m2>(one, 2, 15, 0x7b, 0x7f); });
    check_everywhere([](int one) { return check_fp8<__hip_fp8_e4m3_fnuz>(one, 3, 8, 0x7f, 0x80); });
    check_everywhere([](int one) { return check_fp8<__hip_fp8_e5m2_fnuz>(one, 2, 16, 0x7f, 0x80); });
    check_everywhere([](int one) {
        float4 four(1, -2, 0.5, 448 * one);
        float4 back = __hip_fp8x4_e4m3(four);
        half2 pair = __hip_fp8x2_e5m2(half2(one, -3));
        half single = __hip_fp8_e4m3(half(3 * one));
        HOLDS(back == four && __hip_fp8x4_e4m3(four).__x == 0x7e30c038 && pair == half2(1, -3) && single == half(3));
        return 0;
    });
}

TEST(complex_numbers)
{
    check_everywhere([](int one) {
        hipFloatComplex p = make_hipFloatComplex(3 * one, 4), q = make_hipComplex(1, -2);
        HOLDS(hipCmulf(p, q) == float2(11, -2) && hipCdivf(p, q) == float2(-1, 2) && hipCabsf(p) == 5);
        HOLDS(hipCfmaf(p, q, p) == float2(14, 2) && hipCsubf(p, hipConjf(p)) == float2(0, 8));
        hipDoubleComplex z = hipCadd(hipComplexFloatToDouble(p), make_hipDoubleComplex(2, 8));
        HOLDS(hipCreal(z) == 5 && hipCimag(z) == 12 && hipCabs(z) == 13 && hipCsqabs(z) == 169);
        return 0;
    });
}
