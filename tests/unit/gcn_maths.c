/* The maths of AMD's device library, compiled for the host and compared with long doubles. Functions here stand in for
 * the GPU's instructions, and the approximate ones are as far off as AMD's manuals allow, up or down at random.
 * `gcn_maths table` takes more samples, and prints the largest errors. */
#include <float.h>
#include <llvm-c/BitReader.h>
#include <llvm-c/Core.h>
#include <llvm-c/ExecutionEngine.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <math.h>
#include <stdint.h>

#include "test.h"

extern const unsigned char rh_devlib_gcn[];
extern const size_t rh_devlib_gcn_size;

#define COUNT(array) (sizeof(array) / sizeof *(array))

static uint64_t random_bits(void)
{
    static uint64_t state = 1;
    state = state * 6364136223846793005u + 1442695040888963407u;
    return (state ^ state >> 32) * 0xd6e8feb86659fd93u;
}

static double flushed(float x)
{
    return fabsf(x) < FLT_MIN ? copysignf(0, x) : x;
}

static float either_neighbour(double exact)
{
    float nearest = (float)exact;
    bool stays = nearest == exact || isinf(nearest) || random_bits() >> 63;
    return (float)flushed(stays ? nearest : nextafterf(nearest, exact > nearest ? INFINITY : -INFINITY));
}

static double roughly(double exact)
{
    return exact * (random_bits() >> 63 ? 1 + 0x1p-23 : 1 - 0x1p-23);
}

static int32_t exponent_of(double x)
{
    return x != 0 && isfinite(x) ? ilogb(x) + 1 : 0;
}

static double trig_preop(double x, int32_t segment)
{
    static const uint64_t two_over_pi[] = {
        0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041, 0xfe5163abdebbc561, 0xb7246e3a424dd2e0,
        0x06492eea09d1921c, 0xfe1deb1cb129a73e, 0xe88235f52ebb4484, 0xe99c7026b45f7e41, 0x3991d639835339f4,
        0x9c845f8bbdf9283b, 0x1ff897ffde05980f, 0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7, 0x4f463f669e5fea2d,
        0x7527bac7ebe5f17b, 0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b6bab};
    int biased = isfinite(x) ? exponent_of(x) + 1022 : 2047, first = 53 * segment + (biased > 1077 ? biased - 1077 : 0);
    uint64_t bits = 0;
    for (int i = first; i < first + 53; i++)
        bits = bits << 1 | (two_over_pi[i / 64] >> (63 - i % 64) & 1);
    return ldexp((double)bits, (biased >= 1968 ? 128 : 0) - 53 - first);
}

#define INSTRUCTIONS(X)                                                                                                \
    X(exp2_f32, "exp2.f32", float, float, either_neighbour(exp2(flushed(x))))                                          \
    X(log_f32, "log.f32", float, float, either_neighbour(log2(flushed(x))))                                            \
    X(rcp_f32, "rcp.f32", float, float, either_neighbour(1 / flushed(x)))                                              \
    X(rsq_f32, "rsq.f32", float, float, either_neighbour(1 / sqrt(flushed(x))))                                        \
    X(sqrt_f32, "sqrt.f32", float, float, either_neighbour(sqrt(flushed(x))))                                          \
    X(rcp_f64, "rcp.f64", double, double, roughly(1 / x))                                                              \
    X(rsq_f64, "rsq.f64", double, double, roughly(1 / sqrt(x)))                                                        \
    X(mant_f32, "frexp.mant.f32", float, float, frexpf(x, &(int){0}))                                                  \
    X(mant_f64, "frexp.mant.f64", double, double, frexp(x, &(int){0}))                                                 \
    X(exp_f32, "frexp.exp.i32.f32", int32_t, float, exponent_of(x))                                                    \
    X(exp_f64, "frexp.exp.i32.f64", int32_t, double, exponent_of(x))
#define DEFINE(name, intrinsic, Result, T, expression)                                                                 \
    static Result name(T x)                                                                                            \
    {                                                                                                                  \
        return expression;                                                                                             \
    }
INSTRUCTIONS(DEFINE)

typedef void (*function)(void);

static const struct {
    const char *intrinsic, *name;
    function stand_in;
} instructions[] = {
#define ROW(name, intrinsic, ...) {"llvm.amdgcn." intrinsic, #name, (function)name},
    INSTRUCTIONS(ROW) ROW(trig_preop, "trig.preop.f64", )};

/* The x with erf(x) = y and erfc(|x|) = complement, by Newton's method on whichever is exact. */
static long double inverse(long double y, long double complement)
{
    if (!(complement > 0))
        return complement == 0 ? copysignl(INFINITY, y) : NAN;
    long double x = complement < 0.5 ? sqrtl(-logl(complement)) : fabsl(y);
    for (int i = 0; i < 6; i++) {
        long double slope = M_2_SQRTPI * expl(-x * x), tail = erfcl(x);
        x += (complement < 0.5 ? logl(tail / complement) * tail : fabsl(y) - erfl(x)) / slope;
    }
    return copysignl(x, y);
}

static long double erfcinv(long double y)
{
    return inverse(1 - y, y < 1 ? y : 2 - y);
}

#define REFERENCE(name, expression)                                                                                    \
    static long double exact_##name(long double x, long double y)                                                      \
    {                                                                                                                  \
        (void)y;                                                                                                       \
        return expression;                                                                                             \
    }

/* The name, the exact value, the bounds for floats and doubles, and where most samples lie. A bound is in ULP, and 0
 * where the type has no such function. A negative one is an absolute error, or that fraction of a result above 1. */
#define FUNCTIONS(X)                                                                                                   \
    X(exp, "ocml_exp", expl(x), 1.6, 1.3, -110, 95)                                                                    \
    X(far_exp, "ocml_exp", expl(x), 0, 1.3, -750, 712)                                                                 \
    X(exp2, "ocml_exp2", exp2l(x), 1.1, 1.3, -155, 135)                                                                \
    X(exp10, "ocml_exp10", exp10l(x), 1.6, 1.3, -48, 40)                                                               \
    X(expm1, "ocml_expm1", expm1l(x), 1.5, 1.5, -20, 90)                                                               \
    X(log, "ocml_log", logl(x), 2, 1.1, 0, 5)                                                                          \
    X(log2, "ocml_log2", log2l(x), 1.1, 1.1, 0, 5)                                                                     \
    X(log10, "ocml_log10", log10l(x), 1.8, 1.1, 0, 5)                                                                  \
    X(log1p, "ocml_log1p", log1pl(x), 1.5, 1.5, -1, 3)                                                                 \
    X(pow, "rh_pow", powl(x, y), 1.5, 1.5, -10, 40)                                                                    \
    X(steep_pow, "rh_pow", powl(x, y), 1.5, 1.5, 0, 250)                                                               \
    X(sin, "ocml_sin", sinl(x), 1.7, 1.7, -2e5, 2e5)                                                                   \
    X(cos, "ocml_cos", cosl(x), 1.7, 1.7, -2e9, 2e9)                                                                   \
    X(tan, "ocml_tan", tanl(x), 1.5, 1.5, -200, 200)                                                                   \
    X(asin, "ocml_asin", asinl(x), 2, 2, -1, 1)                                                                        \
    X(acos, "ocml_acos", acosl(x), 2, 2, -1, 1)                                                                        \
    X(atan, "ocml_atan", atanl(x), 2, 2, -10, 10)                                                                      \
    X(atan2, "ocml_atan2", atan2l(x, y), 2, 2, -10, 10)                                                                \
    X(sinh, "ocml_sinh", sinhl(x), 1.5, 1.5, -90, 90)                                                                  \
    X(cosh, "ocml_cosh", coshl(x), 1.5, 1.5, -90, 90)                                                                  \
    X(tanh, "ocml_tanh", tanhl(x), 2, 1.5, -4, 4)                                                                      \
    X(asinh, "ocml_asinh", asinhl(x), 1.5, 1.5, -10, 10)                                                               \
    X(acosh, "ocml_acosh", acoshl(x), 1.5, 1.5, 1, 10)                                                                 \
    X(atanh, "ocml_atanh", atanhl(x), 1.5, 1.5, -1, 1)                                                                 \
    X(rsqrt, "ocml_rsqrt", 1 / sqrtl(x), 1.1, 1.1, 0, 10)                                                              \
    X(cbrt, "ocml_cbrt", cbrtl(x), 1.1, 1.1, -10, 10)                                                                  \
    X(hypot, "ocml_hypot", hypotl(x, y), 2, 1.5, -10, 10)                                                              \
    X(rhypot, "ocml_rhypot", 1 / hypotl(x, y), 2, 1.1, -10, 10)                                                        \
    X(fmod, "ocml_fmod", fmodl(x, y), 1e-9, 1e-9, -40, 40)                                                             \
    X(remainder, "ocml_remainder", remainderl(x, y), 1e-9, 1e-9, -40, 40)                                              \
    X(logb, "ocml_logb", logbl(x), 1e-9, 1e-9, -40, 40)                                                                \
    X(erf, "ocml_erf", erfl(x), 1.5, 1.5, -5, 5)                                                                       \
    X(erfc, "ocml_erfc", erfcl(x), 3, 3, -4, 28)                                                                       \
    X(erfinv, "ocml_erfinv", inverse(x, 1 - fabsl(x)), 2.5, 4, -1, 1)                                                  \
    X(erfcinv, "ocml_erfcinv", erfcinv(x), 3.5, 4, 0, 2)                                                               \
    X(ncdfinv, "ocml_ncdfinv", 0 - sqrtl(2) * erfcinv(2 * x), 4.5, 5, 0, 1)                                            \
    X(tgamma, "ocml_tgamma", tgammal(x), 4.5, 4.5, -45, 40)                                                            \
    X(far_tgamma, "ocml_tgamma", tgammal(x), 0, 4.5, -190, 175)                                                        \
    X(lgamma, "ocml_lgamma", lgammal(x), 3.5, 3.5, 0, 6)                                                               \
    X(negative_lgamma, "ocml_lgamma", lgammal(x), -4e-7, -1e-15, -20, 0)                                               \
    X(j0, "ocml_j0", j0l(x), -5e-7, -1e-15, -40, 40)                                                                   \
    X(j1, "ocml_j1", j1l(x), -5e-7, -1e-15, -40, 40)                                                                   \
    X(y0, "ocml_y0", y0l(x), -5e-7, -1e-15, -1, 40)                                                                    \
    X(y1, "ocml_y1", y1l(x), -5e-7, -1e-15, -1, 40)                                                                    \
    X(loose_divide, "rh_fast_loose_divide", x / y, 2.5, 0, -10, 10)                                                    \
    X(loose_sqrt, "rh_fast_loose_sqrt", sqrtl(x), 1.1, 0, 0, 10)
#define EXACT(name, stem, expression, ...) REFERENCE(name, expression)
FUNCTIONS(EXACT)

static const struct row {
    const char *name, *symbols[2];
    long double (*exact)(long double x, long double y);
    double bounds[2], low, high;
} rows[] = {
#define FUNCTION(name, stem, expression, of_float, of_double, low, high)                                               \
    {#name, {"__" stem "_f32", "__" stem "_f64"}, exact_##name, {of_float, of_double}, low, high},
    FUNCTIONS(FUNCTION)};

static void keep(LLVMModuleRef module, const char *name)
{
    LLVMSetLinkage(LLVMGetNamedFunction(module, name), LLVMExternalLinkage);
}

static LLVMContextRef context;
static LLVMExecutionEngineRef engine;

static void compile(void)
{
    LLVMModuleRef module;
    LLVMMemoryBufferRef bitcode =
        LLVMCreateMemoryBufferWithMemoryRange((const char *)rh_devlib_gcn, rh_devlib_gcn_size, "", false);
    context = LLVMContextCreate();
    if (LLVMParseBitcodeInContext2(context, bitcode, &module))
        abort();
    LLVMDisposeMemoryBuffer(bitcode);
    for (size_t i = 0; i < COUNT(rows); i++)
        for (int is_double = 0; is_double < 2; is_double++)
            if (rows[i].bounds[is_double] != 0)
                keep(module, rows[i].symbols[is_double]);
    keep(module, "__rh_jn");
    keep(module, "__rh_yn");
    LLVMSetTarget(module, LLVM_HOST_TRIPLE);
    LLVMSetDataLayout(module, "");
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    if (LLVMRunPasses(module, "globaldce,function(lower-constant-intrinsics)", NULL, options))
        abort();
    LLVMDisposePassBuilderOptions(options);

    char *error;
    LLVMInitializeNativeTarget();
    LLVMInitializeNativeAsmPrinter();
    LLVMLinkInMCJIT();
    if (LLVMCreateJITCompilerForModule(&engine, module, 0, &error))
        abort();
    for (size_t i = 0; i < COUNT(instructions); i++) {
        LLVMValueRef declaration = LLVMGetNamedFunction(module, instructions[i].intrinsic);
        if (!declaration)
            continue;
        LLVMSetValueName2(declaration, instructions[i].name, strlen(instructions[i].name));
        LLVMAddGlobalMapping(engine, declaration, __extension__(void *) instructions[i].stand_in);
    }
}

__attribute__((destructor)) static void discard(void)
{
    if (engine) {
        LLVMDisposeExecutionEngine(engine);
        LLVMContextDispose(context);
    }
}

static function find(const char *name)
{
    if (!engine)
        compile();
    return (function)(uintptr_t)LLVMGetFunctionAddress(engine, name);
}

/* A function of one argument ignores the second. */
static double call(function compiled, bool is_double, double x, double y)
{
    return is_double ? ((double (*)(double, double))compiled)(x, y)
                     : ((float (*)(float, float))compiled)((float)x, (float)y);
}

/* A wrong NaN, infinity or sign of an exact zero is an infinite error. */
static double error_of(double actual, long double exact, bool is_double, bool is_absolute)
{
    double nearest = is_double ? (double)exact : (float)exact;
    if (!isfinite(nearest) || !isfinite(actual))
        return nearest == actual || (isnan(nearest) && isnan(actual)) ? 0 : INFINITY;
    if (is_absolute)
        return (double)(fabsl(actual - exact) / fmaxl(1, fabsl(exact)));
    if (exact == 0)
        return actual == 0 && !signbit(actual) == !signbit(nearest) ? 0 : INFINITY;
    int exponent = ilogbl(fmaxl(fabsl(exact), is_double ? DBL_MIN : FLT_MIN));
    return (double)ldexpl(fabsl(actual - exact), (is_double ? 52 : 23) - exponent);
}

/* Pairs of special values first, and then random bits and the row's range by turns. */
static double sample(const struct row *row, bool is_double, unsigned index, bool is_second)
{
    const double special[] = {0,
                              1,
                              2,
                              0.5,
                              3,
                              INFINITY,
                              NAN,
                              is_double ? DBL_TRUE_MIN : FLT_TRUE_MIN,
                              is_double ? DBL_MIN : FLT_MIN,
                              is_double ? DBL_MAX : FLT_MAX};
    const unsigned count = 2 * COUNT(special), choice = is_second ? index / count : index % count;
    union {
        uint64_t bits;
        double as_double;
        float as_float;
    } any = {random_bits()};
    double x = row->low + (row->high - row->low) * (double)(any.bits >> 11) * 0x1p-53;
    if (index < count * count)
        x = choice % 2 ? -special[choice / 2] : special[choice / 2];
    else if (index % 4 == 0)
        x = is_double ? any.as_double : any.as_float;
    else if (index % 4 == 1)
        x = ldexp(x, -(int)(random_bits() >> 61));
    if (row->exact == exact_lgamma) /* below 0 it has zeros */
        x = fabs(x);
    return is_double ? x : (float)x;
}

static void measure(const struct row *row, bool is_double, unsigned samples, bool prints)
{
    function compiled = find(row->symbols[is_double]);
    double bound = row->bounds[is_double], worst = 0, at_x = 0, at_y = 0;
    for (unsigned i = 0; i < samples; i++) {
        double x = sample(row, is_double, i, false), y = sample(row, is_double, i, true);
        double error = error_of(call(compiled, is_double, x, y), row->exact(x, y), is_double, bound < 0);
        if (error > worst)
            worst = error, at_x = x, at_y = y;
    }
    const char *type = is_double ? "double" : "float";
    if (prints)
        printf("%-16s %-6s %.3g\n", row->name, type, worst);
    CHECK_THAT(worst <= fabs(bound), "%s %s(%a, %a) has an error of %g", type, row->name, at_x, at_y, worst);
}

static void measure_all(unsigned samples, bool prints)
{
    for (size_t i = 0; i < COUNT(rows); i++)
        for (int is_double = 0; is_double < 2; is_double++)
            if (rows[i].bounds[is_double] != 0)
                measure(&rows[i], is_double, samples, prints);
}

TEST(errors_are_within_their_bounds)
{
    measure_all(1 << 13, false);
}

TEST_CHILD(table)
{
    measure_all(1 << 18, true);
}

/* The float and the double that are nearest to a multiple of pi/2. */
TEST(the_hardest_angles)
{
    const double narrow = 0x1.f37c8ap+95, wide = 0x1.6ac5b262ca1ffp+849;
    CHECK(fabsl(cosl(narrow)) < 2e-9 && fabsl(cosl(wide)) < 5e-19);
    CHECK(error_of(call(find("__ocml_cos_f32"), false, narrow, 0), cosl(narrow), false, false) < 1);
    CHECK(error_of(call(find("__ocml_tan_f32"), false, narrow, 0), tanl(narrow), false, false) < 1);
    CHECK(error_of(call(find("__ocml_cos_f64"), true, wide, 0), cosl(wide), true, false) < 1);
    CHECK(error_of(call(find("__ocml_tan_f64"), true, wide, 0), tanl(wide), true, false) < 1);
}

TEST(factorials_are_exact)
{
    double factorial = 1;
    for (int n = 1; n <= 18; factorial *= n++) {
        CHECK_EQ(call(find("__ocml_tgamma_f64"), true, n, 0), factorial);
        CHECK(n > 11 || call(find("__ocml_tgamma_f32"), false, n, 0) == factorial);
    }
}

TEST(bessel_functions_of_any_order)
{
    double (*first)(int32_t, double) = (double (*)(int32_t, double))find("__rh_jn");
    double (*second)(int32_t, double) = (double (*)(int32_t, double))find("__rh_yn");
    const int orders[] = {0, 1, -1, 2, 3, -4, 7, -19, 50, 200, 1000};
    for (size_t i = 0; i < COUNT(orders); i++) {
        int n = orders[i];
        struct row range = {.low = -3 - abs(n), .high = 20 + 2 * abs(n)};
        for (unsigned k = 0; k < 1000; k++) {
            double x = sample(&range, true, k, false);
            /* J has no zero below its order, and Y grows there with each step of the recurrence. */
            double of_first = error_of(first(n, x), jnl(n, x), true, fabs(x) >= abs(n));
            double of_second = error_of(second(n, x), ynl(n, x), true, true);
            CHECK_THAT(of_first <= (fabs(x) >= abs(n) ? 1e-15 : 20 + abs(n)), "jn(%d, %a): %g", n, x, of_first);
            CHECK_THAT(of_second <= 1e-15 * (1 + abs(n)), "yn(%d, %a): %g", n, x, of_second);
        }
    }
}
