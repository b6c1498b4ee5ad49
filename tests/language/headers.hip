/* min and max, __hip_internal, memcpy_async, and the four- and six-bit floats. */
#include <hip/cooperative_groups/memcpy_async.h>
#include <hip/hip_fp4.h>
#include <hip/hip_fp6.h>
#include <vector>

#include "kernels.h"

namespace cg = cooperative_groups;
namespace internal = __hip_internal;

static_assert(std::is_same_v<internal::int64_t, long long> && std::is_same_v<__hip_uint8_t, unsigned char>);
static_assert(internal::is_integral<const short>::value && !internal::is_integral<float>::value);
static_assert(internal::is_signed<float>::value && !internal::is_signed<bool>::value && !internal::is_signed<int *>());
static_assert(internal::is_same<internal::conditional<false, int, char>::type, char>::value);
static_assert(std::is_same_v<internal::make_index_sequence<3>, internal::index_sequence<0, 1, 2>>);
static_assert(std::is_same_v<internal::remove_cvref<const int &>::type, int>);

/* Returns the line that failed, or 0. */
#define HOLDS(...)                                                                                                     \
    if (!(__VA_ARGS__))                                                                                                \
    return __LINE__

__host__ __device__ int extremes(size_t big, long negative, float half, int three, double nan)
{
    HOLDS(max(big, size_t(1)) == big && max(big, three) == big && min(three, big) == 3);
    HOLDS(min(negative, 1L) == negative && min(three, negative) == negative && max(negative, 1ll) == 1);
    HOLDS(max(half, 0.25f) == 0.5f && min(half, 0.125) == 0.125 && min(three, half) == 0.5f);
    HOLDS(max(nan, half) == 0.5 && min(0.5, nan) == 0.5 && max(4000000000u, unsigned(three)) == 4000000000u);
    HOLDS(max(size_t(three), -1) == 3 && max(three, 4000000000u) == 4000000000u && min(-three, 1u) == -3);
    return 0;
}

TEST(min_and_max_keep_their_types)
{
    static_assert(std::is_same_v<decltype(min(1.0f, 1)), float> && std::is_same_v<decltype(min(1ul, 1)), size_t>);
    static_assert(std::is_same_v<decltype(min('a', 1)), int> && std::is_same_v<decltype(max(1u, 1u)), unsigned>);
    CHECK_EQ(extremes(5000000000, -6000000000, 0.5f, 3, NAN), 0);
    run(1, 1, [](unsigned) { EXPECT(!extremes(opaque(5000000000), opaque(-6000000000), 0.5f, opaque(3), NAN)); });
}

/* As programs define them. */
template <class A, class B> int max(A, B *)
{
    return -1;
}

static double min(double, long double)
{
    return -2;
}

TEST(other_min_and_max_are_preferred)
{
    using namespace std;
    long one = 1, two = 2;
    CHECK_EQ(&max(one, two), &two);
    CHECK_EQ(max(one, &two), -1);
    CHECK_EQ(min(1.0, 2.0L), -2);
}

TEST(memcpy_async_copies_exactly_its_bytes)
{
    char *from = shared_array<char>(256);
    for (int i = 0; i < 256; i++)
        from[i] = char(i % 100 + 1);
    run(32, 24, [=](unsigned) {
        __shared__ __align__(4) char tile[256];
        cg::thread_block block = cg::this_thread_block();
        unsigned offset = blockIdx.x % 4 / 2, start = blockIdx.x % 2 * 2, count = blockIdx.x / 4 * 29;
        for (unsigned i = threadIdx.x; i < 256; i += blockDim.x)
            tile[i] = 0;
        block.sync();
        if (count % 2)
            cg::memcpy_async(block, tile + start, from + offset, count);
        else
            cg::memcpy_async(block, tile + start, count + 9, from + offset, count);
        cg::wait(block);
        for (unsigned i = 0; i < 256; i++)
            EXPECT(tile[i] == (i - start < count ? from[i - start + offset] : 0));
    });
}

/* The reference: the format's numbers from its definition, and a search among them. */
struct format {
    int exponent, fraction, kind; /* a negative kind is fp4 */

    int count() const { return 1 << (exponent + fraction); }
    double value(int bits) const
    {
        int field = bits % count() >> fraction, bias = (1 << (exponent - 1)) - 1, digits = bits % (1 << fraction);
        double size = ldexp(digits + (field ? 1 << fraction : 0), (field ? field : 1) - bias - fraction);
        return bits < count() ? size : -size;
    }
    int round(double x, int mode) const
    {
        if (std::isnan(x))
            return count() - 1;
        int below = 0, sign = std::signbit(x) ? count() : 0;
        while (below + 1 < count() && value(below + 1) <= fabs(x))
            below++;
        if (below + 1 == count() || value(below) == fabs(x))
            return sign + below;
        double middle = (value(below) + value(below + 1)) / 2;
        bool grows = mode == hipRoundNearest ? fabs(x) > middle || (fabs(x) == middle && below % 2)
                                             : mode == (sign ? hipRoundMinInf : hipRoundPosInf);
        return sign + below + grows;
    }
};

__host__ __device__ void convert(int kind, double x, unsigned char *bits)
{
    auto six = __hip_fp6_interpretation_t(kind > 0);
    for (int i = 0; i < 4; i++) {
        auto mode = hipRoundMode(i);
        bits[i] = kind < 0 ? __hip_cvt_double_to_fp4(x, __HIP_E2M1, mode) : __hip_cvt_double_to_fp6(x, six, mode);
        bits[i + 4] =
            kind < 0 ? __hip_cvt_float_to_fp4(float(x), __HIP_E2M1, mode) : __hip_cvt_float_to_fp6(float(x), six, mode);
    }
}

TEST(small_floats_round_rightly)
{
    for (format format : {(struct format){2, 1, -1}, {3, 2, __HIP_E3M2}, {2, 3, __HIP_E2M3}}) {
        std::vector<double> inputs = {NAN, -NAN, INFINITY, -INFINITY, 1e30, -1e30, 1e300, 1e-310, -1e-40, 100};
        for (int bits = 0; bits < 2 * format.count(); bits++) {
            double x = format.value(bits), next = (bits + 1) % format.count() ? format.value(bits + 1) : x * 1.25;
            for (double point : {x, (x + next) / 2})
                inputs.insert(inputs.end(), {point, nextafter(point, 99.0), nextafter(point, -99.0),
                                             nextafterf(float(point), 99), nextafterf(float(point), -99)});
            __half half = format.kind < 0 ? __hip_cvt_fp4_to_halfraw(bits, __HIP_E2M1)
                                          : __hip_cvt_fp6_to_halfraw(bits, __hip_fp6_interpretation_t(format.kind));
            CHECK(float(half) == x && std::signbit(float(half)) == std::signbit(x));
        }
        double *in = shared_array<double>(inputs.size());
        unsigned char *out = shared_array<unsigned char>(8 * inputs.size()), on_host[8];
        std::copy(inputs.begin(), inputs.end(), in);
        REQUIRE(run(inputs.size() / 10, 10, [=](unsigned i) { convert(format.kind, in[i], out + 8 * i); }));
        for (size_t i = 0; i < inputs.size(); i++) {
            convert(format.kind, in[i], on_host);
            for (int j = 0; j < 8; j++) {
                int wanted = format.round(j < 4 ? in[i] : float(in[i]), j % 4);
                REQUIRE(CHECK_THAT(out[8 * i + j] == wanted && on_host[j] == wanted, "%a, way %d: %d and %d, not %d",
                                   in[i], j, out[8 * i + j], on_host[j], wanted));
            }
        }
    }
}

__host__ __device__ int small_types(float one)
{
    HOLDS(__hip_fp4_e2m1(2.5f * one).__x == 4 && float(__hip_fp4_e2m1(-5)) == -4 && double(__hip_fp4_e2m1(9u)) == 6);
    HOLDS(__hip_fp4_e2m1(__half(one)).__x == 2 && __hip_fp6_e3m2(__hip_bfloat16(-one)).__x == 0x2c);
    HOLDS(__hip_bfloat16_raw(__hip_fp6_e2m3(1.0)).x == 0x3f80 && __half_raw(__hip_fp6_e3m2(28)).x == 0x4f00);
    HOLDS(__hip_fp4x2_e2m1(float2(one, -6)).__x == 0xf2 && __hip_fp6x2_e2m3(double2(one, -7.5)).__x == 0x3f08);
    HOLDS(float2(__hip_fp4x2_e2m1(__floats2half2_rn(one, -3))) == float2(1, -3));
    HOLDS(__half2(__hip_cvt_fp6x2_to_halfraw2(0x3f08, __HIP_E2M3)) == __floats2half2_rn(1, -7.5f));
    HOLDS(__hip_fp4x4_e2m1(float4(one, 2, 3, -4)).__x == 0xe542);
    HOLDS(float4(__hip_fp4x4_e2m1(double4(one, 2, 3, -4))) == float4(1, 2, 3, -4));
    __hip_fp6x4_e3m2 four(__floats2bfloat162_rn(one, 2), __floats2bfloat162_rn(3, -28));
    HOLDS(four.__x == 0x3f12100c && double4(four) == double4(1, 2, 3, -28));
    return 0;
}

TEST(small_float_types)
{
    CHECK_EQ(small_types(1), 0);
    run(1, 1, [](unsigned) { EXPECT(!small_types(opaque(1.0f))); });
}
