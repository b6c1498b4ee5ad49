/* Integers of more than 64 bits, and long double. The host's arithmetic is the reference. */
// test-flags: -std=c++17 -Wno-bit-int-extension -Xclang -fexperimental-max-bitint-width=256
// test-cpu-env: ROSEHIP_CPU_MODE=lanes
#include <cfloat>
#include <limits>

#include "kernels.h"

typedef unsigned __int128 Bits;

enum { COUNT = 512 };

/* Of every length, and some with a long run of zeros, which makes ties. */
template <class T> T sample(unsigned i)
{
    Bits bits = (Bits)scramble(i) << 64 | scramble(i + COUNT);
    if (i % 4 == 1)
        bits = (bits >> (i % 8 == 1 ? 74 : 103) << (i % 8 == 1 ? 74 : 103)) | (i / 8 & 1) | (Bits)1 << 127;
    T value = T(bits >> (i % 4 == 1 ? 1 : i % 128));
    if constexpr (sizeof(T) > sizeof bits)
        value = T(value << i % 60);
    return i % 3 ? value : T(~value);
}

template <class T> struct Results {
    T product, quotient, remainder, by_constant, shifted;
    double as_double;
    float as_float;
    bool overflows;

    __host__ __device__ static Results of(T a, T b, unsigned i)
    {
        Results r = {};
        r.overflows = __builtin_mul_overflow(a, b, &r.product);
        r.quotient = a / b, r.remainder = a % b, r.by_constant = a / 1000003, r.shifted = a >> i % 65;
        r.as_double = double(a), r.as_float = float(a);
        return r;
    }
};

template <class T> void check_arithmetic()
{
    T *in = shared_array<T>(COUNT + 1);
    Results<T> *out = shared_array<Results<T>>(COUNT);
    for (unsigned i = 0; i <= COUNT; i++)
        in[i] = sample<T>(i * 37 % 1021) | (i % 2 ? T(0) : T(2));
    for (unsigned i = 0; i <= COUNT; i++)
        in[i] = in[i] == 0 ? T(3) : in[i];
    run(COUNT / 64, 64, [=] __device__(unsigned i) { out[i] = Results<T>::of(in[i], in[i + 1], i); });
    for (unsigned i = 0; i < COUNT; i++) {
        Results<T> want = Results<T>::of(in[i], in[i + 1], i), &got = out[i];
        CHECK_THAT(got.product == want.product && got.overflows == want.overflows, "product %u", i);
        CHECK_THAT(got.quotient == want.quotient && got.remainder == want.remainder, "quotient %u", i);
        CHECK_THAT(got.by_constant == want.by_constant && got.shifted == want.shifted, "constant %u", i);
        CHECK_THAT(got.as_double == want.as_double, "%u: %a, not %a", i, got.as_double, want.as_double);
        if constexpr (sizeof(T) == sizeof(Bits))
            CHECK_THAT(got.as_float == want.as_float, "%u: %a, not %a", i, got.as_float, want.as_float);
    }
}

TEST(arithmetic)
{
    check_arithmetic<__int128>();
    check_arithmetic<Bits>();
    check_arithmetic<_BitInt(100)>();
    check_arithmetic<unsigned _BitInt(200)>();
}

template <class T, int Digits, class Real> void check_conversion()
{
    constexpr bool is_signed = T(-1) < 0;
    constexpr T most = T((T(1) << (Digits - 1)) - 1 + (T(1) << (Digits - 1))), least = is_signed ? ~most : T(0);
    const Real limit = Real(ldexp(1.0, Digits));
    Real *in = shared_array<Real>(COUNT);
    T *out = shared_array<T>(COUNT);
    const Real edges[] = {0,        Real(0.9), Real(-0.9), limit, -limit, std::nextafter(limit, Real(0)),
                          INFINITY, -INFINITY, NAN};
    for (unsigned i = 0; i < COUNT; i++)
        in[i] = i < std::size(edges) ? edges[i] : Real(ldexp(double(int64_t(scramble(i))), int(i % 230) - 70));
    run(COUNT / 64, 64, [=] __device__(unsigned i) { out[i] = T(in[i]); });
    for (unsigned i = 0; i < COUNT; i++) {
        Real x = in[i];
        T want = x != x ? T(0) : x >= limit ? most : x <= (is_signed ? -limit : 0) ? least : T(x);
        CHECK_THAT(out[i] == want, "%a", double(x));
    }
}

TEST(conversions_saturate)
{
    check_conversion<__int128, 127, double>();
    check_conversion<__int128, 127, float>();
    check_conversion<Bits, 128, double>();
    check_conversion<Bits, 128, float>();
    check_conversion<_BitInt(70), 69, double>();
    check_conversion<unsigned _BitInt(200), 200, double>();
}

TEST(conversions_with_16_bits)
{
    run(1, 32, [] __device__(unsigned i) {
        EXPECT(_Float16(opaque(__int128(2049 + 4 * i))) == _Float16(2048 + 4 * i));
        EXPECT(_Float16(opaque(-(__int128(1) << 90))) == _Float16(-INFINITY));
        EXPECT(float(__bf16(opaque((Bits(257) << 100) + 1))) == 0x102p100f);
        EXPECT(__int128(opaque(_Float16(-3.5f))) == -3 && Bits(opaque(__bf16(0x1p100f))) == Bits(1) << 100);
    });
}

TEST(division_by_zero_goes_on)
{
    run(1, 32, [] __device__(unsigned i) {
        __int128 big = (__int128(5) << 100) + i;
        EXPECT(big / opaque(__int128(0)) == big && Bits(big) / opaque(Bits(0)) == Bits(big));
    });
}

/* long double */

struct Pair {
    long double low, high;
};

__device__ Pair spread(long double x, int depth)
{
    if (!depth)
        return {x, x};
    Pair pair = spread(x, depth - 1);
    return {pair.low - 0.5L, pair.high > 0 ? pair.high * 2 : -pair.high};
}

TEST(long_double_computes_as_double)
{
    run(1, 32, [] __device__(unsigned i) {
        long double x = opaque(2.0) + i, sum = 0;
        for (unsigned k = 0; k < i; k++)
            sum += x * 1.5L + 0.25L;
        EXPECT(sum == i * (3.25 + 1.5 * i) && int(x) == int(i) + 2 && __int128(x * 0x1p80L) == __int128(i + 2) << 80);
        EXPECT(__builtin_sqrtl(x * x) == x && __builtin_fabsl(-x) == x && __builtin_floorl(x + 0.5L) == x);
        EXPECT(__builtin_fmal(x, 2, 1) == 2 * i + 5 && __builtin_fmodl(x, 2) == i % 2 &&
               __builtin_ldexpl(x, 2) == 4 * x);
        EXPECT(__builtin_fabsl(__builtin_sinl(x) - sin(double(x))) < 1e-15);
        EXPECT(__builtin_signbit(-x) && !__builtin_signbit(x) && __builtin_isinf(x / opaque(0.0L)));
        EXPECT(opaque(1.0L) + std::numeric_limits<long double>::epsilon() > 1 && __builtin_isfinite(opaque(LDBL_MAX)));
        Pair pair = spread(x, opaque(3));
        EXPECT(pair.low == x - 1.5L && pair.high == 8 * x);
        _Complex long double z = {x, 1};
        z += z;
        EXPECT(__real__ z == 2 * x && __imag__ z == 2);
    });
}

TEST(long_double_is_read_and_written_as_on_the_host)
{
    long double *in = shared_array<long double>(COUNT), *out = shared_array<long double>(COUNT);
    const long double edges[] = {0,
                                 -0.0L,
                                 INFINITY,
                                 -INFINITY,
                                 NAN,
                                 LDBL_MAX,
                                 LDBL_MIN,
                                 DBL_MAX,
                                 DBL_MIN,
                                 0x1p-1074L,
                                 0x1p-1075L,
                                 0x3p-1075L,
                                 0x1.00000000000008p0L,
                                 0x1.00000000000018p0L,
                                 0x1.fffffffffffff8p1023L};
    for (unsigned i = 0; i < COUNT; i++)
        in[i] = i < std::size(edges) ? edges[i]
                                     : ldexpl(int64_t(scramble(i)), i % 2 ? int(i % 80) - 1150 : int(i) * 4 - 1000);
    run(COUNT / 64, 64, [=] __device__(unsigned i) { out[i] = -in[i]; });
    for (unsigned i = 0; i < COUNT; i++) {
        long double want = -double(in[i]);
        CHECK_THAT(want != want ? out[i] != out[i] : out[i] == want && std::signbit(out[i]) == std::signbit(want),
                   "%La, not %La", out[i], want);
    }
}
