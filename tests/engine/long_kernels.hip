// Kernels so long that the CPU's compiler treats them in ways of their own.
#include "engine.h"

enum { THREADS = 128, STEPS = 640 };

// Unrolled by the front end, so that no pass is needed for it.
#define STEPS_4(step, n) step(n) step((n) + 1) step((n) + 2) step((n) + 3)
#define STEPS_16(step, n) STEPS_4(step, n) STEPS_4(step, (n) + 4) STEPS_4(step, (n) + 8) STEPS_4(step, (n) + 12)
#define STEPS_64(step, n) STEPS_16(step, n) STEPS_16(step, (n) + 16) STEPS_16(step, (n) + 32) STEPS_16(step, (n) + 48)
#define STEPS_320(step, n)                                                                                             \
    STEPS_64(step, n)                                                                                                  \
    STEPS_64(step, (n) + 64) STEPS_64(step, (n) + 128) STEPS_64(step, (n) + 192) STEPS_64(step, (n) + 256)

// Lanes part at every step, and leave the loop from the middle of it.
#define STEP(n)                                                                                                        \
    x = (x ^ x >> 7) * 0x9e3779b1u + (n);                                                                              \
    if (x >> 30 == 1)                                                                                                  \
        *out += x;                                                                                                     \
    if ((n) % 300 == 299 && x % 4 == 0)                                                                                \
        break;

static BOTH __forceinline__ unsigned wander(unsigned x, unsigned *out) // NOLINT(readability-function-size)
{
    for (unsigned trips = x % 4; trips; trips--) {
        STEPS_320(STEP, 0)
        STEPS_320(STEP, STEPS / 2)
    }
    return x;
}

static __global__ void wander_twice_round_a_barrier(unsigned *out)
{
    __shared__ unsigned passed[THREADS];
    unsigned t = threadIdx.x, x = t;
#pragma nounroll
    for (int round = 0; round < 2; round++) {
        passed[t] = wander(x, &out[t]);
        __syncthreads();
        x += passed[THREADS - 1 - t];
        __syncthreads();
    }
    out[THREADS + t] = x;
}

TEST(hundreds_of_branches_in_a_divergent_loop)
{
    std::vector<unsigned> expected(2 * THREADS), passed(THREADS), got(2 * THREADS);
    for (unsigned t = 0; t < THREADS; t++)
        expected[THREADS + t] = t;
    for (int round = 0; round < 2; round++) {
        for (int t = 0; t < THREADS; t++)
            passed[t] = wander(expected[THREADS + t], &expected[t]);
        for (int t = 0; t < THREADS; t++)
            expected[THREADS + t] += passed[THREADS - 1 - t];
    }
    unsigned *out;
    size_t size = got.size() * sizeof *out;
    REQUIRE(CHECK_HIP(hipMalloc(&out, size)));
    CHECK_HIP(hipMemset(out, 0, size));
    wander_twice_round_a_barrier<<<1, THREADS>>>(out);
    CHECK_HIP(hipMemcpy(got.data(), out, size, hipMemcpyDeviceToHost));
    CHECK(got == expected);
    CHECK_HIP(hipFree(out));
}
