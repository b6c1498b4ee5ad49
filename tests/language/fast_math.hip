/* Kernels built with -ffast-math, in the oldest C++ that HIP accepts. */
// test-flags: -std=c++11 -ffast-math -Wno-nan-infinity-disabled
#include <hip/hip_fp16.h>

#include "kernels.h"

TEST(takes_the_fast_forms)
{
    run(4, 256, [] __device__(unsigned i) {
        float x = opaque(0.003f * (i + 1));
        EXPECT(sinf(x) == __sinf(x) && cosf(x) == __cosf(x) && log2f(x) == __log2f(x));
    });
}

/* The library's rounding tricks must survive in a kernel that allows reassociation. */
TEST(stays_close)
{
    const unsigned count = 1024;
    struct Results {
        float exp, log, sin, pow, tanh, root;
        double exp_double, cos_double;
        half narrowed;
    } *results = shared_array<Results>(count);
    run(4, count / 4, [=] __device__(unsigned i) {
        float x = 0.01f * (i + 1);
        results[i] = {expf(x),         logf(x),        sinf(x), powf(x, 1.7f), tanhf(x), 1 / sqrtf(x),
                      exp(-(double)x), cos((double)x), x};
    });
    for (unsigned i = 0; i < count; i++) {
        double x = 0.01f * (i + 1);
        CHECK_NEAR(results[i].exp / exp(x), 1, 4e-6);
        CHECK_NEAR(results[i].log, log(x), 2e-6);
        CHECK_NEAR(results[i].sin, sin(x), 4e-6);
        CHECK_NEAR(results[i].pow / pow(x, 1.7f), 1, 4e-6);
        CHECK_NEAR(results[i].tanh, tanh(x), 1e-5);
        CHECK_NEAR(results[i].root * sqrt(x), 1, 1e-6);
        CHECK_NEAR(results[i].exp_double * exp(x), 1, 2e-6);
        CHECK_NEAR(results[i].cos_double, cos(x), 2e-6);
        CHECK_NEAR(float(results[i].narrowed) / x, 1, 5e-4);
    }
}

/* The flag says that a program has no infinities, but a sigmoid makes one on its way to 0. */
TEST(reciprocals_reach_zero_and_infinity)
{
    const float inputs[] = {200, -200, 0, 4};
    struct Results {
        float sigmoid, quotient, inverse_root, root;
    } *results = shared_array<Results>(64);
    run(1, 64, [=] __device__(unsigned i) {
        float x = opaque(inputs[i % 4]), power = expf(x);
        results[i] = {1 / (1 + power), 3 / power, rsqrtf(power), sqrtf(power)};
    });
    const unsigned infinity = 0x7f800000;
    for (const Results *four = results; four < results + 64; four += 4) {
        unsigned large[4], small[4];
        memcpy(large, &four[0], sizeof large);
        memcpy(small, &four[1], sizeof small);
        CHECK(large[0] == 0 && large[1] == 0 && large[2] == 0 && large[3] == infinity);
        CHECK(small[0] == 0x3f800000 && small[1] == infinity && small[2] == infinity && small[3] == 0);
        CHECK_NEAR(four[2].sigmoid, 0.5, 2e-7);
        CHECK_NEAR(four[3].inverse_root * exp(2.0), 1, 1e-6);
    }
}

/* Each of these operations carries the flag's promise, which must not undo the care for infinity that follows it. */
TEST(inverse_roots_of_what_has_overflowed)
{
    const unsigned forms = 4;
    float *results = shared_array<float>(forms * 64);
    run(1, 64, [=] __device__(unsigned i) {
        float x = opaque(200.0f + i), large = opaque(1e30f), *own = results + forms * i;
        own[0] = rsqrtf(1 + exp2f(x));
        own[1] = 1 / sqrtf(1 + expf(x));
        own[2] = x / sqrtf(x * x + large * large);
        own[3] = rsqrtf(fabsf(large * opaque(-1e30f)));
    });
    for (unsigned i = 0; i < forms * 64; i++) {
        unsigned bits;
        memcpy(&bits, &results[i], sizeof bits);
        CHECK(bits == 0);
    }
}

TEST(powers_keep_signs_and_zeros)
{
    const float bases[] = {-2.5f, -1, 0, 0.75f, 1, 3, -0.5f, 7}, exponents[] = {0, 1, 2, 3, -1, -2, 17, 0.5f};
    struct Results {
        float variable, whole, square, cube, inverse;
    } *results = shared_array<Results>(64);
    run(1, 64, [=] __device__(unsigned i) {
        float x = opaque(bases[i % 8]), y = opaque(exponents[i / 8]);
        results[i] = {powf(x, y), powif(x, (int)y), powf(x, 2), powf(x, 3), powf(x, -5)};
    });
    auto is_close = [](float value, double right) { return fabs(value - right) <= 1e-5 * fabs(right); };
    for (unsigned i = 0; i < 64; i++) {
        double x = bases[i % 8], y = exponents[i / 8];
        CHECK(is_close(results[i].square, x * x) && is_close(results[i].cube, x * x * x));
        CHECK(x == 0 || is_close(results[i].inverse, pow(x, -5)));
        if (x != 0 || y >= 0) {
            CHECK(is_close(results[i].whole, pow(x, (int)y)));
            CHECK((x < 0 && y == 0.5) || is_close(results[i].variable, pow(x, y)));
        }
    }
}

TEST(doubles_keep_their_precision)
{
    double *results = shared_array<double>(3 * 64);
    run(1, 64, [=] __device__(unsigned i) {
        double x = opaque(i + 1.5);
        results[3 * i] = sqrt(x), results[3 * i + 1] = 1 / sqrt(x), results[3 * i + 2] = 7 / x;
    });
    for (unsigned i = 0; i < 64; i++) {
        CHECK_NEAR(results[3 * i] / sqrt(i + 1.5), 1, 1e-15);
        CHECK_NEAR(results[3 * i + 1] * sqrt(i + 1.5), 1, 1e-15);
        CHECK_NEAR(results[3 * i + 2] * (i + 1.5), 7, 1e-14);
    }
}
