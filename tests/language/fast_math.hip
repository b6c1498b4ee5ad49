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
