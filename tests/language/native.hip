/* What a device may have an instruction for (hip/detail/native_ops.h), against the host's arithmetic. */
#include <hip/hip_fp8.h>

#include "kernels.h"

enum { CASES = 1 << 18, BLOCK = 256 };

using __rosehip::bit_cast;

/* Calls body(a, b, c) on both sides. The upper half of `a` runs through all its values, and so a float or a 16-bit
 * number through every exponent. The lower half is in turn zero, half way, and random twice. */
template <class Body> static void compare(Body body, const char *what)
{
    auto of_case = [=] __host__ __device__(unsigned i) {
        unsigned long long bits = scramble(i);
        unsigned a = i << 16 | (i >> 17 ? bits & 0xffff : i >> 16 << 15);
        /* Operands of like size, so that sums round and cancel. */
        return body(a, i & 1 ? a ^ (bits >> 16 & 0x83ff83ff) : unsigned(bits >> 32), unsigned(scramble(bits)));
    };
    static unsigned *results = shared_array<unsigned>(CASES);
    unsigned *out = results, wrong = 0;
    unsigned step = TEST_SIZE(1, 13);
    run((CASES / BLOCK + step - 1) / step, BLOCK, [=] __device__(unsigned i) {
        if (i * step < CASES)
            out[i * step] = of_case(i * step);
    });
    while (wrong < CASES && out[wrong] == of_case(wrong))
        wrong += step;
    if (!CHECK(wrong >= CASES))
        printf("%s: case %#x gives %#x, not %#x\n", what, wrong, out[wrong], of_case(wrong));
}

#define COMPARE(...)                                                                                                   \
    compare([] __host__                                                                                                \
            __device__(unsigned a, unsigned b, unsigned c) -> unsigned { return (void)b, (void)c, __VA_ARGS__; },      \
            #__VA_ARGS__)

/* Any NaN will do. */
template <class H> __host__ __device__ static unsigned one(H x)
{
    return __hisnan(x) ? 0x7fff : bit_cast<unsigned short>(x);
}

template <class H2> __host__ __device__ static unsigned two(H2 pair)
{
    return one(pair.x) | one(pair.y) << 16;
}

#define REAL(bits) bit_cast<float>(bits)
#define PAIR(bits) bit_cast<H2>(bits)

template <class H, class H2> static void check_pairs()
{
    COMPARE(two(__hadd2(PAIR(a), PAIR(b))));
    COMPARE(two(__hsub2_rn(PAIR(a), PAIR(b))));
    COMPARE(two(__hmul2(PAIR(a), PAIR(b))));
    COMPARE(two(__hfma2(PAIR(a), PAIR(b), PAIR(c))));
    /* A product that lies half way between two numbers, and an addend that is too small to show in a float's sum. */
    COMPARE(two(__hfma2(PAIR(a & 0xffe0ffe0), PAIR((b & 0xfff0fff0) | 0x40104010), PAIR(c & 0x80038003))));
    COMPARE(one(__hfma(PAIR(a & 0xffe0ffe0).y, PAIR((b & 0xfff0fff0) | 0x40104010).y, PAIR(c & 0x80038003).y)));
    COMPARE(two(__hmax2(PAIR(a), PAIR(b))));
    COMPARE(two(__hmin2(PAIR(a), __hneg2(PAIR(a)))));
    COMPARE(two(PAIR(a) * PAIR(b) + PAIR(c) - PAIR(a) / PAIR(b)));
    COMPARE(one(__hadd(__hmul(PAIR(a).y, PAIR(b).y), PAIR(c).x)));
    COMPARE(one(__hmax(PAIR(a).y, PAIR(b).y)) | one(__hmin(PAIR(a).y, PAIR(b).y)) << 16);
    COMPARE(one(H(REAL(a))));
    COMPARE(one(H(REAL(a) * (1 + (int(b % 3) - 1) * 0x1p-40))));
}

TEST(halves)
{
    check_pairs<half, half2>();
    COMPARE(two(__floats2half2_rn(REAL(a), REAL(b))));
}

/* Rounded first to a float, each would be a tie, and go the wrong way. No other lane is near one. */
TEST(lone_ties)
{
    static const unsigned short cases[][4] = {{0x3c01, 0x3e00, 0x8001, 0x3e01}, {0x0c01, 0x07fe, 0x0201, 0x0201}};
    unsigned *words = shared_array<unsigned>(3 * BLOCK);
    for (const auto &numbers : cases)
        for (unsigned place = 0; place < 2 * BLOCK; place += 37) {
            for (unsigned i = 0; i < 3 * BLOCK; i++)
                words[i] = i % BLOCK == place / 2 ? unsigned(numbers[i / BLOCK]) << place % 2 * 16 : 0;
            run(1, BLOCK, [=] __device__(unsigned i) {
                using H2 = half2;
                words[i] = two(__hfma2(PAIR(words[i]), PAIR(words[BLOCK + i]), PAIR(words[2 * BLOCK + i])));
            });
            CHECK(words[place / 2] == unsigned(numbers[3]) << place % 2 * 16);
        }
}

/* So many are written out in another way. */
TEST(long_chains_of_pairs)
{
    run(1, BLOCK, [] __device__(unsigned i) {
        half2 factor = __floats2half2_rn(0.5f + 0.001f * i, -0.75f), sum = factor;
        half low = factor.x, high = factor.y;
#pragma unroll
        for (int step = 0; step < 70; step++)
            sum = __hfma2(sum, factor, __float2half2_rn(step));
#pragma nounroll
        for (int step = 0; step < 70; step++)
            low = __hfma(low, factor.x, __float2half(step)), high = __hfma(high, factor.y, __float2half(step));
        EXPECT(sum.x == low && sum.y == high);
    });
}

TEST(bfloats)
{
    check_pairs<__hip_bfloat16, __hip_bfloat162>();
    COMPARE(two(__floats2bfloat162_rn(REAL(a), REAL(b))));
}

TEST(eight_bit_floats)
{
    COMPARE(__hip_cvt_float_to_fp8(REAL(a), __HIP_SATFINITE, __HIP_E4M3));
    COMPARE(__hip_cvt_float_to_fp8(REAL(a), __HIP_SATFINITE, __HIP_E5M2));
    COMPARE(__hip_cvt_float_to_fp8(REAL(a), __hip_saturation_t(b & 1), __hip_fp8_interpretation_t(c & 3)));
    COMPARE(two(half2(__hip_cvt_fp8x2_to_halfraw2(a >> 16, __HIP_E4M3))));
    COMPARE(one(half(__hip_cvt_fp8_to_halfraw(a >> 16, __hip_fp8_interpretation_t(c & 3)))));
}

TEST(rounding_to_integers)
{
    using __rosehip::rounding;
    using __rosehip::to_integer;
    COMPARE(to_integer<int>(REAL(a), rounding(c & 3)));
    COMPARE(to_integer<unsigned>(REAL(a), rounding(c & 3)));
    /* Halves, and the floats just below them. */
    COMPARE(isnan(REAL(a)) ? 0 : bit_cast<unsigned>(roundf(REAL(a))));
    COMPARE(isnan(REAL(a - 1)) ? 0 : bit_cast<unsigned>(roundf(REAL(a - 1))));
}

TEST(bytes)
{
    run(CASES / BLOCK, BLOCK, [] __device__(unsigned i) {
        unsigned long long bytes = scramble(i);
        unsigned expected = 0;
        for (int place = 0; place < 4; place++)
            expected |= (bytes >> 8 * (i >> 4 * place & 7) & 0xff) << 8 * place;
        EXPECT(__byte_perm(bytes, bytes >> 32, i) == expected);
    });
}

template <class T> __device__ static void check_reductions(unsigned warp)
{
    unsigned long long all = ~0ull >> (64 - warpSize), mask = warp % 2 ? all : scramble(warp) & all;
    if (!(mask >> __lane_id() & 1))
        return;
    auto value_of = [=](unsigned lane) { return T(int(scramble(64 * warp + lane)) / 64); };
    T own = value_of(__lane_id()), sum = 0, least = own, most = own, both = own, either = 0, odd = 0;
    for (int lane = 0; lane < warpSize; lane++)
        if (mask >> lane & 1) {
            T value = value_of(lane);
            sum += value, least = min(least, value), most = max(most, value);
            both &= value, either |= value, odd ^= value;
        }
    EXPECT(__reduce_add_sync(mask, own) == sum);
    EXPECT(__reduce_min_sync(mask, own) == least);
    EXPECT(__reduce_max_sync(mask, own) == most);
    EXPECT(__reduce_and_sync(mask, own) == unsigned(both));
    EXPECT(__reduce_or_sync(mask, own) == unsigned(either));
    EXPECT(__reduce_xor_sync(mask, own) == unsigned(odd));
}

TEST(reductions)
{
    run(8, BLOCK, [] __device__(unsigned i) { check_reductions<int>(i / warpSize); });
    run(8, BLOCK, [] __device__(unsigned i) { check_reductions<unsigned>(i / warpSize); });
}
