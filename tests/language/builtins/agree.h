/* Compares a builtin with a reference. One function is compiled twice: on the device each AGREE records its first
 * expression, and on the host it checks the record against its second. */
#ifndef RH_TESTS_LANGUAGE_BUILTINS_AGREE_H
#define RH_TESTS_LANGUAGE_BUILTINS_AGREE_H

#include <cmath>
#include <type_traits>
#include <vector>

#include "../kernels.h"

typedef unsigned long long u64;
template <class T, int N> using vec = T __attribute__((ext_vector_type(N)));

constexpr int LANES = __AMDGCN_WAVEFRONT_SIZE__, MOST_RECORDS = 512;
constexpr u64 ALL_LANES = ~0ull >> (64 - LANES);

template <class To, class From> __host__ __device__ To as(From from)
{
    To to{};
    __builtin_memcpy(&to, &from, sizeof to < sizeof from ? sizeof to : sizeof from);
    return to;
}

struct inputs {
    unsigned a, b, c;
    float x, y, z;
    u64 big;
    double real;
};

struct record {
    u64 bits;
    int size; /* zero for floating point, which is kept as a double */
};

struct thread : inputs {
    int lane;
    u64 active;
    const inputs *warp;
    record *next;

    bool has(int other) const { return other >= 0 && other < LANES && active >> other & 1; }

    template <class T> __device__ void keep(T value)
    {
        if constexpr (std::is_integral_v<T>)
            *next++ = {(u64)value, sizeof value};
        else
            *next++ = {as<u64>((double)value), 0};
    }

    template <class T> void compare(T wanted, double tolerance, const char *text, const char *file, int line)
    {
        record got = *next++;
        double seen = as<double>(got.bits), exact = (double)wanted;
        if (got.size)
            test_check(!((got.bits ^ (u64)wanted) << (64 - 8 * got.size)), file, line,
                       "%s is %#llx, not %#llx (lane %d of %#llx; %#x %#x %#x; %a %a)", text, got.bits, (u64)wanted,
                       lane, active, a, b, c, x, y);
        else
            test_check(got.bits == as<u64>(exact) || (std::isnan(seen) && std::isnan(exact)) ||
                           (tolerance && std::fabs(seen - exact) <= tolerance * std::fmax(1, std::fabs(exact))),
                       file, line, "%s is %a, not %a (lane %d; %#x %#x; %a %a %a; %a)", text, seen, exact, lane, a, b,
                       x, y, z, real);
    }
};

/* The tolerance is absolute below 1, and relative above. */
#ifdef __HIP_DEVICE_COMPILE__
#define CLOSE(device, tolerance, ...) t.keep(device)
#else
#define CLOSE(device, tolerance, ...) t.compare(__VA_ARGS__, tolerance, #device, __FILE__, __LINE__)
#endif
#define AGREE(device, ...) CLOSE(device, 0, __VA_ARGS__)

inline unsigned sample_word(u64 seed)
{
    static const unsigned edges[] = {0,          1,          31,         32,         0x7fffffff, 0x80000000,
                                     0xffffffff, 0x80808080, 0x7f7f7f7f, 0x80008000, 0x7fffff00, 0x800000ff,
                                     0xffffff00, 0x00ff00ff, 0x8000,     0x88888888};
    u64 bits = scramble(seed);
    return bits >> 62 ? (unsigned)bits : edges[bits % 16];
}

/* With few bits, so that many lie halfway between two numbers of a narrower type. None is denormal. */
inline float sample_real(u64 seed)
{
    static const float edges[] = {0,   -0.0f, 1,     -1,    0.5f, -0x1p-30f, 448,       464,
                                  240, 248,   57344, 61440, 1e9f, INFINITY,  -INFINITY, NAN};
    u64 bits = scramble(seed);
    if (!(bits >> 61))
        return edges[bits % 16];
    int digits = bits >> 60 & 1 ? 6 : 24;
    return std::ldexp((float)((int)bits >> (32 - digits)), (int)(bits >> 32 & 0xffff) % 36 - 18 - digits);
}

/* Runs a warp for each mask, with the lanes that it names. */
template <void body(thread &)> void check_warps(const std::vector<u64> &masks)
{
    size_t count = masks.size() * LANES;
    inputs *in = shared_array<inputs>(count);
    record *records = shared_array<record>(count * MOST_RECORDS);
    u64 *active = shared_array<u64>(masks.size());
    std::copy(masks.begin(), masks.end(), active);
    for (size_t i = 0, seed = 0; i < count; i++, seed += 8)
        in[i] = {sample_word(seed),
                 sample_word(seed + 1),
                 sample_word(seed + 2),
                 sample_real(seed + 3),
                 sample_real(seed + 4),
                 sample_real(seed + 5),
                 (u64)sample_word(seed + 6) << 32 | sample_word(seed + 7),
                 sample_real(seed + 6) * 1.1};
    auto visit = [=] __host__ __device__(unsigned i) {
        thread t = {in[i], (int)(i % LANES), active[i / LANES], in + i / LANES * LANES, records + i * MOST_RECORDS};
        if (t.active >> t.lane & 1)
            body(t);
    };
    REQUIRE(run(masks.size(), LANES, visit));
    for (size_t i = 0; i < count; i++)
        visit(i);
}

#define AGREEMENTS(name, masks)                                                                                        \
    __host__ __device__ inline void agree_##name(thread &t);                                                           \
    TEST(name)                                                                                                         \
    {                                                                                                                  \
        check_warps<agree_##name>(masks());                                                                            \
    }                                                                                                                  \
    __host__ __device__ inline void agree_##name(thread &t)

inline std::vector<u64> whole_warps()
{
    return std::vector<u64>(16, ALL_LANES);
}

inline std::vector<u64> any_warps()
{
    u64 half = scramble(1) & ALL_LANES, quarter = scramble(2) & scramble(3) & ALL_LANES;
    return {ALL_LANES,      ALL_LANES,
            half,           quarter,
            ALL_LANES >> 5, ALL_LANES >> 17 << 17,
            1 << 9,         0xf0000003f00f0000 & ALL_LANES};
}

#endif
