// Arithmetic in one thread: division, conversions, rounding and maths.
// test-cpu-env: ROSEHIP_CPU_ISA=as-avx2
#include <climits>
#include <cmath>

#include "engine.h"

// Covers divisors that are varying, uniform and constant, and lanes that a guard keeps from dividing by zero.
template <class T> static BOTH void divide_all_ways(int i, int n, const T *in, T *out)
{
    T a = in[i], b = in[i + 1] >> i % (8 * sizeof(T)), uniform = T(n % 100);
    if (b != 0 && b != T(-1)) {
        out[i] = a / b;
        out[i + n] = a % b;
    }
    out[i + 2 * n] = a / uniform;
    out[i + 3 * n] = a % uniform;
    out[i + 4 * n] = a / 7;
    out[i + 5 * n] = a % 16;
}

SAME_AS_HOST(divide_signed_bytes, int8_t)
{
    divide_all_ways(i, n, in, out);
}

SAME_AS_HOST(divide_unsigned_shorts, uint16_t)
{
    divide_all_ways(i, n, in, out);
}

SAME_AS_HOST(divide_ints, int)
{
    divide_all_ways(i, n, in, out);
}

SAME_AS_HOST(divide_unsigned_ints, unsigned)
{
    divide_all_ways(i, n, in, out);
}

SAME_AS_HOST(divide_longs, int64_t)
{
    divide_all_ways(i, n, in, out);
}

SAME_AS_HOST(divide_unsigned_longs, uint64_t)
{
    divide_all_ways(i, n, in, out);
}

// Dividends on and beside a multiple, where a quotient that was estimated is most easily off by one.
template <class T> static BOTH void divide_near_multiples(int i, int n, const T *in, T *out)
{
    const uint64_t edges[] = {1, 2, 3, (1ull << 53) + 1, INT64_MAX, 1ull << 63, (1ull << 63) + 1, UINT64_MAX - 1};
    T b = i % 4 ? in[i + 1] >> i % 61 | 2 : T(edges[i / 4 % 8]),
      top = i % 5 ? in[i] >> i % 7 : T(UINT64_MAX << 63 * (i % 2));
    b = b == T(-1) ? 5 : b;
    for (int k = 0; k < 3; k++) {
        T a = T(uint64_t(top / b * b) + k - 1), near_prime = T(uint64_t(top / 998244353 * 998244353) + k - 1);
        out[i + k * n] = T(uint64_t(a / b) * 3 + a % b);
        out[i + (k + 3) * n] = T(uint64_t(near_prime / 998244353) * 3 + near_prime % 998244353);
    }
}

SAME_AS_HOST(divide_longs_near_multiples, int64_t)
{
    divide_near_multiples(i, n, in, out);
}

SAME_AS_HOST(divide_unsigned_longs_near_multiples, uint64_t)
{
    divide_near_multiples(i, n, in, out);
}

// BAD only gives each case a kernel, and so a history of arguments, of its own.
template <class T, int BAD>
__global__ void divide(const T *a, const T *b, T uniform_a, T uniform_b, T *out, T *unspecified)
{
    if (blockIdx.y > 0)
        return;
    int i = thread_index();
    out[i] = a[i] / b[i] + a[i] % b[i];
    unspecified[i] = (a[i] / uniform_b) ^ (a[i] % uniform_b) ^ (uniform_a / uniform_b) ^ (uniform_a % uniform_b);
    out[i + thread_count()] = 1;
}

// A GPU gives such a lane some value and goes on. The launches repeat so that the divisor can become a constant.
template <class T, int BAD> static void check_bad_division(T bad_a)
{
    const T bad_b = BAD;
    auto bad = [](int i) { return i % 5 == 2; };
    Buffer<T> a(96, [&](int i) { return bad(i) ? bad_a : T(1000 + i); });
    Buffer<T> b(96, [&](int i) { return bad(i) ? bad_b : T(i + 1); });
    for (int launch = 0; launch < STEADY_LAUNCHES; launch++) {
        Buffer<T> out(192), unspecified(96);
        divide<T, BAD><<<dim3(2, 1 + IDLE_ROWS), 48>>>(a, b, bad_a, bad_b, out, unspecified);
        wait_for_specialised_code();
        std::vector<T> got = out.read();
        CHECK_EACH(out, i >= 96 ? 1 : bad(i) ? got[i] : (1000 + i) / (i + 1) + (1000 + i) % (i + 1));
    }
}

TEST(division_by_zero)
{
    check_bad_division<int, 0>(5);
    check_bad_division<unsigned, 0>(5);
    check_bad_division<int64_t, 0>(5);
    check_bad_division<uint64_t, 0>(5);
}

TEST(division_that_overflows)
{
    check_bad_division<int, -1>(INT_MIN);
    check_bad_division<int64_t, -1>(INT64_MIN);
}

SAME_AS_HOST(bit_operations, uint64_t)
{
    uint64_t x = in[i] >> i % 64 | 1;
    out[i] = __builtin_popcountll(x) + 64 * __builtin_clzll(x) + 4096 * __builtin_ctz((unsigned)(x << i % 32));
    out[i + n] = __builtin_bswap64(x) ^ __builtin_bitreverse32((unsigned)x) ^ __builtin_rotateleft64(x, i);
    out[i + 2 * n] = (uint64_t)((unsigned __int128)x * in[i + 1] >> 64);
    unsigned sum, product;
    out[i + 3 * n] = __builtin_add_overflow((unsigned)x, (unsigned)in[i + 1], &sum) ? sum : 1;
    out[i + 4 * n] = __builtin_mul_overflow((unsigned)x, 1000u, &product) ? 2 : product;
}

// Integers of every length on and beside a tie, where rounding twice would show; and reals of every size.
template <class Real, class Long> static BOTH void convert_longs(int i, int n, const Real *in, Real *out)
{
    constexpr int digits = std::numeric_limits<Real>::digits, top = std::numeric_limits<Long>::digits - 1;
    uint64_t bits = (uint64_t)scramble(i) << 32 | scramble(~i), half = uint64_t(1) << (top - digits);
    uint64_t tie = ((bits >> (63 - top) | uint64_t(1) << top) & -half) | half;
    Long sign = std::is_signed<Long>::value && i % 2 ? -1 : 1;
    for (int k = 0; k < 3; k++) {
        out[i + k * n] = Real(Long((tie >> i % 13) + k - 1) * sign);
        out[i + (k + 3) * n] = Real(Long((tie >> i % 64) + k - 1) * sign);
    }
    const uint64_t edges[] = {0, 1ull << 52, 1ull << 53, 1ull << 63, 0 - (1ull << 52), 0 - (1ull << 53)};
    out[i + 6 * n] = Real(Long(edges[i % 6] + i / 6 % 5 - 2));
    Long whole = Long(std::ldexp(std::fabs(in[i]), i % 72 + top - 77) * sign);
    for (int k = 0; k < 4; k++)
        out[i + (k + 7) * n] = uint16_t(whole >> 16 * k);
}

SAME_AS_HOST(convert_longs_and_floats, float)
{
    convert_longs<float, int64_t>(i, n, in, out);
    convert_longs<float, uint64_t>(i, n, in, out + 11 * n);
}

SAME_AS_HOST(convert_longs_and_doubles, double)
{
    convert_longs<double, int64_t>(i, n, in, out);
    convert_longs<double, uint64_t>(i, n, in, out + 11 * n);
}

// From the least denormal to infinity, and scaled to and beyond both ends.
template <class T> static BOTH void move_exponents(int i, int n, const T *in, T *out)
{
    using Limits = std::numeric_limits<T>;
    const int bottom = Limits::min_exponent - Limits::digits, span = Limits::max_exponent - bottom;
    const T edges[] = {0, -T(0), Limits::denorm_min(), Limits::min(), -Limits::max(), Limits::infinity()};
    const int far[] = {INT_MIN, INT_MAX, span, -span, span - 1, 1 - span, 0};
    int up = int(scramble(i) % span) + bottom - 7, exponent;
    T x = i % 5 ? std::ldexp(in[i], up) : edges[i / 5 % 6];
    out[i] = x;
    out[i + n] = std::frexp(x, &exponent);
    out[i + 2 * n] = std::isfinite(x) ? exponent : 0;
    out[i + 3 * n] = std::copysign(T(1), out[i + n]);
    out[i + 4 * n] = std::ldexp(x, bottom - up + i % 40 - 10);
    out[i + 5 * n] = std::ldexp(x, Limits::max_exponent - up - i % 10);
    out[i + 6 * n] = std::ldexp(x, far[i % 7]);
    out[i + 7 * n] = std::logb(x);
    out[i + 8 * n] = std::frexp(std::ldexp(in[i], bottom + i % 60), &exponent) + exponent;
}

SAME_AS_HOST(exponents_of_floats, float)
{
    move_exponents(i, n, in, out);
}

SAME_AS_HOST(exponents_of_doubles, double)
{
    move_exponents(i, n, in, out);
}

// Conditions on data of different widths, joined and then used in each way: to select, to count and to branch.
SAME_AS_HOST(conditions_of_mixed_widths, int64_t)
{
    int64_t x = in[i], y = in[i + 1];
    bool bytes = int8_t(x)<int8_t(y), shorts = uint16_t(x >> 8) < uint16_t(y), words = int(x >> 24)> int(y);
    bool longs = x < y, reals = float(int(x)) * 2 < float(int(y)), uniform = in[n] & 1, bit = x & 1 << 20;
    out[i] = bytes && longs ? x : y;
    out[i + n] = (shorts != reals) + 2 * (words || uniform) + 4 * (bit ? bytes : longs) - 8 * (!bit && shorts);
    out[i + 2 * n] = uint8_t(longs || (bit && !uniform) ? x : y);
    for (int k = 0; k < 9 && (bytes != bool(y >> k & 1) || words); k++)
        out[i + 3 * n] += k;
}

template <class T> static BOTH void round_exactly(int i, int n, const T *in, T *out)
{
#pragma clang fp contract(off)
    T a = in[i], b = in[i + 1], c = in[i + 2];
    out[i] = a * b + c;
    out[i + n] = std::fma(a, b, c);
    out[i + 2 * n] = a > 0 ? std::sqrt(a) : c / (b * b + 1);
    out[i + 3 * n] = std::floor(a) + std::ceil(b) * 256 + std::rint(c) * 65536 + std::trunc(a * b);
    out[i + 4 * n] = std::fmin(a, b) - std::fmax(b, c) * std::copysign(a, c);
    out[i + 5 * n] = T((int)a) + T((unsigned)std::fabs(b)) + T((int64_t)(c * T(1e12)));
    out[i + 6 * n] = a * std::numeric_limits<T>::min() / 1024;
}

SAME_AS_HOST(exactly_rounded_floats, float)
{
    round_exactly(i, n, in, out);
}

SAME_AS_HOST(exactly_rounded_doubles, double)
{
    round_exactly(i, n, in, out);
}

enum { MATHS_FUNCTIONS = 10 };

template <class T> static BOTH T maths(int function, T x)
{
    switch (function) {
    case 0:
        return std::sin(x);
    case 1:
        return std::cos(x);
    case 2:
        return std::exp(x / 16);
    case 3:
        return std::log(std::fabs(x) + 2);
    case 4:
        return std::pow(std::fabs(x), T(1.25));
    case 5:
        return std::tanh(x / 64);
    case 6:
        return std::atan2(x, T(3));
    case 7:
        return std::erf(x / 64);
    case 8:
        return std::fmod(x, T(2.5));
    default:
        return std::cbrt(x);
    }
}

// Every thread calls every function: first all together, then each at a turn of its own.
template <class T> __global__ void apply_maths(const T *in, T *together, T *apart)
{
    int i = thread_index();
    for (int f = 0; f < MATHS_FUNCTIONS; f++) {
        int own = (f + i) % MATHS_FUNCTIONS;
        together[i * MATHS_FUNCTIONS + f] = maths(f, in[i]);
        apart[i * MATHS_FUNCTIONS + own] = maths(own, in[i]);
    }
}

template <class T> static void check_maths()
{
    Buffer<T> in(150, sample<T>), together(150 * MATHS_FUNCTIONS), apart(150 * MATHS_FUNCTIONS);
    apply_maths<T><<<2, 75>>>(in, together, apart);
    std::vector<T> got = together.read();
    CHECK_EACH(apart, got[i]);
    for (size_t k = 0; k < got.size(); k++) {
        T expected = maths(k % MATHS_FUNCTIONS, sample<T>(k / MATHS_FUNCTIONS));
        CHECK(std::fabs(got[k] - expected) <= 8 * std::numeric_limits<T>::epsilon() * std::fabs(expected));
    }
}

TEST(float_maths)
{
    check_maths<float>();
}

TEST(double_maths)
{
    check_maths<double>();
}

__global__ void add_halves(const float *in, _Float16 *stored, float *out)
{
    using Halves = _Float16 __attribute__((ext_vector_type(2)));
    int i = thread_index();
    auto x = (_Float16)in[i];
    if (i % 3 != 0)
        x += 2048;
    stored[i] = x;
    Halves pair = Halves{_Float16(i % 32), 3} * Halves{2, _Float16(i % 16)} + Halves{1, 0.5};
    out[i] = (float)x + 4096 * (float)pair.x + (float)pair.y;
}

__global__ void widen_halves(const _Float16 *stored, float *out)
{
    out[thread_index()] = stored[thread_index()];
}

TEST(halves)
{
    // From 2048 on, halves are two apart, and a tie goes to the multiple of four.
    auto sum = [](int i) { return i % 3 == 0 ? i : 2048 + (i % 2 == 0 ? i : (i + 1) / 4 * 4); };
    Buffer<float> in(150, [](int i) { return i; }), out(150), widened(150);
    Buffer<_Float16> stored(150);
    add_halves<<<2, 75>>>(in, stored, out);
    widen_halves<<<3, 50>>>(stored, widened);
    CHECK_EACH(widened, sum(i));
    CHECK_EACH(out, sum(i) + 4096 * (i % 32 * 2 + 1) + 3 * (i % 16) + 0.5f);
}

// On a large grid of small blocks, one vector holds blocks that divide and blocks that do not.
__global__ void divide_by_blocks(const unsigned *divisors, unsigned *out)
{
    unsigned divisor = divisors[blockIdx.x] & 255, i = thread_index();
    out[i] = divisor ? divisors[i / divisor % gridDim.x] : 7;
}

TEST(idle_lanes_do_not_divide_by_zero)
{
    enum { BLOCKS = 512 };
    auto divisor = [](int block) { return scramble(block) % 3 * 50; };
    Buffer<unsigned> divisors(BLOCKS, divisor);
    for (int threads : {8, 16, 32}) {
        Buffer<unsigned> out(BLOCKS * threads);
        divide_by_blocks<<<BLOCKS, threads>>>(divisors, out);
        CHECK_EACH(out, divisor(i / threads) ? divisor(i / divisor(i / threads) % BLOCKS) : 7);
    }
}

template <class Byte> static BOTH unsigned add_dot(unsigned a, unsigned b, unsigned sum)
{
    using Bytes = Byte __attribute__((ext_vector_type(4)));
    Bytes x = __builtin_bit_cast(Bytes, a), y = __builtin_bit_cast(Bytes, b);
#ifdef __HIP_DEVICE_COMPILE__
    if constexpr (std::is_same<Byte, char>::value)
        return __ockl_sdot4(x, y, sum, false);
    else
        return __ockl_udot4(x, y, sum, false);
#else
    for (int k = 0; k < 4; k++)
        sum += std::is_same<Byte, char>::value ? (int8_t)x[k] * (int8_t)y[k] : x[k] * y[k];
    return sum;
#endif
}

// Five products of the greatest bytes that a mask leaves, less a bias, with the greatest of all.
template <class Byte, unsigned MASK, int BIAS> static BOTH unsigned extreme_dots(const unsigned *in)
{
    using Bytes = signed char __attribute__((ext_vector_type(4)));
    unsigned sum = 0;
#pragma unroll
    for (int k = 0; k < 5; k++) {
        Bytes small = __builtin_bit_cast(Bytes, (in[k] % 8 ? ~in[k + 8] | ~(in[k] >> 30) << 1 : 0) & MASK * 0x01010101);
        unsigned large = in[k] & 0x1c0 ? (in[0] & 0x200 ? 0x80808080 : 0x7f7f7f7f) : ~0u;
        small = __builtin_elementwise_sub_sat(small, Bytes(BIAS));
        sum = add_dot<Byte>(__builtin_bit_cast(unsigned, small),
                            std::is_same<Byte, char>::value ? large : ~0u - (large & 1), sum);
    }
    return sum;
}

SAME_AS_HOST(dot_products_that_do_not_fit_shorts, unsigned)
{
    in += i;
    const unsigned sums[] = {
        extreme_dots<char, 0x1f, 0>(in),  extreme_dots<char, 0x7f, 0>(in),    extreme_dots<char, 0xff, 0>(in),
        extreme_dots<char, 0x3f, 32>(in), extreme_dots<char, 0x7f, 127>(in),  extreme_dots<char, 0x0f, -128>(in),
        extreme_dots<char, 0x8f, 1>(in),  extreme_dots<uint8_t, 0x40, 0>(in), extreme_dots<uint8_t, 0x41, 0>(in)};
    for (int k = 0; k < 9; k++)
        out[k * n + i] = sums[k];
}

SAME_AS_HOST(unions_with_a_half_of_ones, uint64_t)
{
    uint64_t a = in[i], b = in[n + i];
    out[i] = a | (b % 2 ? 0xffffffff55555555 : 0xffffffffaaaaaaaa);
    out[n + i] = a | (b % 4 ? 0x55555555ffffffff : 0xaaaaaaaaffffffff);
    out[2 * n + i] = a | ~(b >> 32);
    out[3 * n + i] = a | ~(b << 32);
}
