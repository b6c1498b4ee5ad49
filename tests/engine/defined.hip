// Arithmetic that C++ leaves undefined has one result: on data, on constants, and on an argument that became one.
// test-env: ROSEHIP_SPECIALIZE=wait
// test-cpu-env: ROSEHIP_CPU_ISA=as-avx2
// test-cpu-env: ROSEHIP_CPU_MODE=lanes
#include <climits>
#include <cmath>

#include "engine.h"

enum { THREADS = 64, WAYS = 3 };

// Whether the argument is specialised on depends on how it is used, so it bounds a loop too.
template <class Case> __global__ void compute(const int *data, int argument, long long *out)
{
    if (blockIdx.y)
        return;
    int i = threadIdx.x;
    out[i] = Case::of(data[i]);
    out[i + THREADS] = Case::of(Case::OPERAND);
    out[i + 2 * THREADS] = Case::of(argument);
    for (int k = i; k < argument % 8; k += THREADS)
        out[k + WAYS * THREADS] = k / argument;
}

template <class Case> static void check_case(long long expected, int line)
{
    Buffer<int> data(THREADS, [](int) { return Case::OPERAND; });
    for (int launch = 0; launch < STEADY_LAUNCHES; launch++) {
        Buffer<long long> out((WAYS + 1) * THREADS, [](int) { return 0x5555; });
        compute<Case><<<dim3(1, 1 + IDLE_ROWS), THREADS>>>(data, Case::OPERAND, out);
        std::vector<long long> got = out.read();
        got.resize(WAYS * THREADS);
        if (!check_each(got, [&](int) { return expected; }, __FILE__, line, "out"))
            return;
    }
}

// With `n` as the operand, the expression gives that.
#define GIVES(operand, expected, ...)                                                                                  \
    do {                                                                                                               \
        struct Case {                                                                                                  \
            enum : int { OPERAND = (operand) };                                                                        \
            static __device__ long long of(int n) { return __VA_ARGS__; }                                              \
        };                                                                                                             \
        check_case<Case>(expected, __LINE__);                                                                          \
    } while (0)

TEST(shifts_count_modulo_the_width)
{
    GIVES(32, 0, (1u << n) - 1);
    GIVES(35, 0x1fffffff, ~0u >> n);
    GIVES(-1, -1, INT_MIN >> n);
    GIVES(0, 0xf0f, 0xf0fu << n | 0xf0fu >> (32 - n));
    GIVES(65, 6, 3ll << n);
    GIVES(130, 12, (long long)(__int128(3) << n));
}

TEST(divisions_go_on)
{
    GIVES(0, 77, 77 / n);
    GIVES(0, 0, 77 % n);
    GIVES(0, 77, 77ull / unsigned(n));
    GIVES(-1, INT_MIN, INT_MIN / n);
    GIVES(-1, 0, INT_MIN % n);
    GIVES(-1, LLONG_MIN, LLONG_MIN / n);
}

TEST(conversions_saturate)
{
    GIVES(5, INT_MAX, int(n * 1e9f));
    GIVES(-5, INT_MIN, int(n * 1e9));
    GIVES(-5, 0, unsigned(float(n)));
    GIVES(5, UINT_MAX, unsigned(n * 1e9));
    GIVES(0, 0, int(n * INFINITY));
    GIVES(0, 0, (long long)(n * double(INFINITY)));
    GIVES(5, LLONG_MAX, (long long)(n * 1e30f));
    GIVES(-5, 0, (unsigned long long)(n * 1e30));
    GIVES(300, 44, (unsigned char)float(n));
    GIVES(5, LLONG_MAX, llround(n * 1e30));
}

TEST(bits_of_zero_are_counted)
{
    GIVES(0, 32, __builtin_clz(n));
    GIVES(0, 64, __builtin_ctzll(n));
    GIVES(INT_MIN, INT_MIN, abs(n));
}
