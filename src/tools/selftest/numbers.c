/* Checks of arithmetic. */
#include <float.h>
#include <hipblas/hipblas.h>
#include <tgmath.h>

#include "tools/selftest/selftest.h"

enum { THREADS = 64, INPUTS = 2 * THREADS };

void check_integers(void)
{
    step("integers of 32 and 64 bits");
    unsigned *given = noise(INPUTS), *in = sent(given, INPUTS * sizeof *in);
    struct quotients *out = on_device(THREADS * sizeof *out);
    RUN("divide", 1, THREADS, &out, &in);
    out = fetched(out, THREADS * sizeof *out);
    for (size_t i = 0; i < THREADS; i++) {
        unsigned a = given[2 * i], b = given[2 * i + 1] >> i % 31 | 2;
        uint64_t x = (uint64_t)a << 32 | b, y = (uint64_t)b << i % 32;
        expect("the 64-bit quotient of thread", i, out[i].wide, x / y);
        expect("the 64-bit remainder of thread", i, out[i].wide_rest, x % y);
        expect("__umul64hi in thread", i, out[i].high, (uint64_t)((unsigned __int128)x * y >> 64));
        expect("the quotient of thread", i, out[i].narrow, (int)a / (int)b);
        expect("the remainder of thread", i, out[i].narrow_rest, (int)a % (int)b);
        expect("__popc in thread", i, out[i].ones, __builtin_popcount(a));
        expect("__clz in thread", i, out[i].leading_zeros, __builtin_clz(b));
    }
}

/* Pairs whose first is between -8 and 8, and whose second is between 1/8 and 8. */
static double sample(const unsigned *words, size_t i)
{
    return i % 2 ? exp2(words[i] * 0x1p-32 * 6 - 3) : words[i] * 0x1p-28 / 1.01 - 7.9;
}

static void expect_formula(const char *name, double x, double y, double got, double wanted, double tolerance)
{
    if (got != wanted && !(fabs(got - wanted) <= tolerance))
        fail("%s is %.17g, not %.17g, for x = %.17g and y = %.17g", name, got, wanted, x, y);
}

#define COUNT_FORMULA(...) +1 // NOLINT(bugprone-macro-parentheses)
#define EXPECT_FORMULA(name, formula, error)                                                                           \
    expect_formula(name, x, y, *got, formula, (error) * fmax(fabs(formula) * epsilon, least));                         \
    got += THREADS;

/* The first pair is denormal, and the second gives cos a large argument. */
#define TRY_FORMULAS(Real, name, EPSILON, LEAST)                                                                       \
    static void try_##name(void)                                                                                       \
    {                                                                                                                  \
        step(#name);                                                                                                   \
        const unsigned *words = noise(INPUTS);                                                                         \
        const double epsilon = EPSILON, least = LEAST;                                                                 \
        Real given[INPUTS] = {(LEAST) * 3000, (LEAST) * 700, 0.5, 1e6};                                                \
        for (size_t i = 4; i < INPUTS; i++)                                                                            \
            given[i] = (Real)sample(words, i);                                                                         \
        size_t size = sizeof(Real) * THREADS * (0 EACH_FORMULA(COUNT_FORMULA));                                        \
        void *in = sent(given, sizeof given), *out = on_device(size);                                                  \
        RUN("evaluate_" #name, 1, THREADS, &out, &in);                                                                 \
        out = fetched(out, size);                                                                                      \
        for (size_t i = 0; i < THREADS; i++) {                                                                         \
            const Real x = given[2 * i], y = given[2 * i + 1], *got = (const Real *)out + i;                           \
            EACH_FORMULA(EXPECT_FORMULA)                                                                               \
        }                                                                                                              \
    }

TRY_FORMULAS(float, floats, FLT_EPSILON, FLT_TRUE_MIN)
TRY_FORMULAS(double, doubles, DBL_EPSILON, DBL_TRUE_MIN)

void check_maths(void)
{
    try_floats();
    try_doubles();
}

/* To so many binary digits, none of them below that of a half's least denormal. */
static double rounded(double value, int digits)
{
    int exponent;
    frexp(value, &exponent);
    exponent = RH_MAX(exponent - digits, -24);
    return ldexp(rint(ldexp(value, -exponent)), exponent);
}

void check_halves(void)
{
    enum { HALF = 11, BFLOAT = 8 };
    step("conversions and arithmetic");
    const unsigned *words = noise(INPUTS);
    float given[INPUTS];
    for (size_t i = 0; i < INPUTS; i++)
        given[i] = (float)sample(words, i);
    float *in = sent(given, sizeof given);
    struct narrow_results *out = on_device(THREADS * sizeof *out);
    RUN("narrow", 1, THREADS, &out, &in);
    out = fetched(out, THREADS * sizeof *out);
    for (size_t i = 0; i < THREADS; i++) {
        double a = rounded(given[2 * i], HALF), b = rounded(given[2 * i + 1], HALF);
        expect_near("__float2half in thread", i, out[i].rounded, a, 0);
        expect_near("__hadd in thread", i, out[i].sum, rounded(a + b, HALF), 0);
        expect_near("__hmul in thread", i, out[i].product, rounded(a * a, HALF), 0);
        expect_near("the low half of __hmul2 in thread", i, out[i].low, rounded(a * b, HALF), 0);
        expect_near("the high half of __hmul2 in thread", i, out[i].high, rounded(b * b, HALF), 0);
        expect_near("__float2bfloat16 in thread", i, out[i].bfloat, rounded(given[2 * i], BFLOAT), 0);
    }
}

#define TRY_BLAS(call) expect_blas(#call, call)

static void expect_blas(const char *call, hipblasStatus_t status)
{
    if (status)
        fail("%s gave %s", call, hipblasStatusToString(status));
}

/* The numbers are small integers, so the sums are exact in any order. */
void check_blas(void)
{
    enum { N = 20, COUNT = N * N };
    step("making a handle");
    hipblasHandle_t handle;
    hipblasStatus_t status = hipblasCreate(&handle);
    if (status == HIPBLAS_STATUS_NOT_INITIALIZED)
        skip("the library that does BLAS on this device is not installed");
    expect_blas("hipblasCreate", status);
    const unsigned *words = noise(COUNT);
    float given[COUNT], dot = 0, squares = 0;
    for (size_t i = 0; i < COUNT; i++) {
        given[i] = (float)(words[i] % 17) - 8;
        squares += given[i] * given[i];
    }
    float *a = sent(given, sizeof given), *c = on_device(sizeof given);

    step("sgemm");
    TRY_BLAS(hipblasSgemm(handle, HIPBLAS_OP_N, HIPBLAS_OP_N, N, N, N, &(float){2}, a, N, a, N, &(float){0}, c, N));
    c = fetched(c, sizeof given);
    for (size_t i = 0; i < COUNT; i++) {
        float sum = 0;
        for (size_t k = 0; k < N; k++)
            sum += given[i % N + k * N] * given[k + i / N * N];
        expect_near("element", i, c[i], 2 * sum, 0);
    }
    step("sdot");
    TRY_BLAS(hipblasSdot(handle, COUNT, a, 1, a, 1, &dot));
    expect_near("the product of length", COUNT, dot, squares, 0);
    TRY_BLAS(hipblasDestroy(handle));
}
