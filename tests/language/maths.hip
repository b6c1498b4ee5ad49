/* The maths API against MPFR. `maths table` takes more samples, and prints the largest errors. */
// test-flags: -Wno-unused-parameter -lmpfr
// test-timeout: 300
#include "kernels.h"
#include "reference.h"

/* Where half of the samples lie. The others are special values and random bits. */
struct Range {
    double low, high;
    bool is_all; /* nothing outside it is sampled but special values */
};

template <class T> struct Sample {
    T x, y, z, w, result;
};

static bool prints_errors;

static unsigned sample_count()
{
    return prints_errors ? 1 << 14 : TEST_SIZE(1024, 512);
}

template <class T> T sample_value(unsigned index, unsigned axis, Range range)
{
    typedef std::numeric_limits<T> limits;
    const T special[] = {
        0, 1, 2, 0.5, 3, limits::infinity(), limits::quiet_NaN(), limits::denorm_min(), limits::min(), limits::max()};
    const unsigned count = 2 * sizeof special / sizeof *special;
    if (index < count * count) {
        unsigned choice = axis == 0 ? index % count : axis == 1 ? index / count : scramble(index + axis) % count;
        T value = choice % 2 ? -special[choice / 2] : special[choice / 2];
        if (!range.is_all || !std::isnormal(value) || (value >= range.low && value <= range.high))
            return value;
    }
    unsigned long long bits = scramble(4ull * index + axis);
    T any;
    memcpy(&any, &bits, sizeof any);
    if (index % 4 == 0 && (!range.is_all || (any >= range.low && any <= range.high)))
        return any;
    T inside = range.low + (range.high - range.low) * double(bits >> 11) * 0x1p-53;
    return index % 4 == 1 && range.low <= 0 ? std::ldexp(inside, -int(bits % 12)) : inside;
}

template <class T, class Function> Sample<T> *evaluate(Range range, Function function)
{
    Sample<T> *samples = shared_array<Sample<T>>(sample_count());
    for (unsigned i = 0; i < sample_count(); i++)
        samples[i] = {sample_value<T>(i, 0, range), sample_value<T>(i, 1, range), sample_value<T>(i, 2, range),
                      sample_value<T>(i, 3, range), 0};
    run(sample_count() / 128, 128, [=] __device__(unsigned i) {
        samples[i].result = function(samples[i].x, samples[i].y, samples[i].z, samples[i].w);
    });
    return samples;
}

/* A bound counts the steps from the correctly rounded result, as HIP's do. A negative one is an absolute error. */
template <class T> void judge(const char *name, double bound, Sample<T> *samples, void (*reference)(mpfr_ptr, Real *))
{
    double worst = 0;
    Sample<T> at = {};
    for (unsigned i = 0; i < sample_count(); i++) {
        Real exact, arguments[] = {Real(samples[i].x), Real(samples[i].y), Real(samples[i].z), Real(samples[i].w)};
        reference(exact, arguments);
        double error = ulp_error(samples[i].result, exact), nearest = rounded<double>(exact);
        if (bound < 0 && std::isfinite(T(nearest)) && !std::isnan(samples[i].result))
            error = std::fabs(samples[i].result - nearest) / std::fmax(1, std::fabs(nearest));
        if (error > worst) {
            worst = error;
            at = samples[i];
        }
    }
    const char *type = sizeof(T) == sizeof(float) ? "float" : "double";
    if (prints_errors)
        printf("%-16s %-6s %.3g\n", name, type, worst);
    CHECK_THAT(worst <= (bound < 0 ? -bound : bound + 0.5), "%s %s(%a, %a, %a) is %a, an error of %g", type, name, at.x,
               at.y, at.z, at.result, worst);
    CHECK_HIP(hipHostFree(samples));
}

#define BARE(...) __VA_ARGS__
#define MEASURE(T, name, bound, range, call, reference)                                                                \
    judge<T>(name, bound, evaluate<T>(Range{BARE range}, [] __device__(T x, T y, T z, T w) -> T { return call; }),     \
             [](mpfr_ptr r, Real *a) { reference; })
#define BOTH(name, float_bound, double_bound, range, arguments, reference)                                             \
    MEASURE(float, #name, float_bound, range, name##f arguments, reference);                                           \
    MEASURE(double, #name, double_bound, range, name arguments, reference)
#define UNARY(name, float_bound, double_bound, range, function)                                                        \
    BOTH(name, float_bound, double_bound, range, (x), function(r, a[0], MPFR_RNDN))
#define BINARY(name, float_bound, double_bound, range, function)                                                       \
    BOTH(name, float_bound, double_bound, range, (x, y), function(r, a[0], a[1], MPFR_RNDN))
#define AROUND(low, high) (low, high, false)
#define WITHIN(low, high) (low, high, true)

#define SPELT_POWER(exponent)                                                                                          \
    BOTH(pow, 1, 1, AROUND(-1000, 1000), (x, exponent),                                                                \
         (mpfr_set_d(a[1], exponent, MPFR_RNDN), mpfr_pow(r, a[0], a[1], MPFR_RNDN)))

TEST(powers_that_the_source_spells_out)
{
    SPELT_POWER(-1.0f);
    SPELT_POWER(0.5f);
    SPELT_POWER(2.0f);
    SPELT_POWER(3.0f);
    SPELT_POWER(4.0f);
    BOTH(powi, 1, 1, AROUND(-1000, 1000), (x, 3), mpfr_pow_si(r, a[0], 3, MPFR_RNDN));
}

__host__ __device__ int small_integer(double x)
{
    return x > -50 && x < 50 ? int(x) : 0;
}

TEST(exponentials)
{
    UNARY(exp, 2, 1, AROUND(-110, 95), mpfr_exp);
    UNARY(exp2, 2, 1, AROUND(-155, 135), mpfr_exp2);
    UNARY(exp10, 2, 1, AROUND(-48, 40), mpfr_exp10);
    UNARY(expm1, 1, 1, AROUND(-20, 90), mpfr_expm1);
    MEASURE(double, "exp", 1, AROUND(-750, 712), exp(x), mpfr_exp(r, a[0], MPFR_RNDN));
    MEASURE(double, "exp2", 1, AROUND(-1080, 1030), exp2(x), mpfr_exp2(r, a[0], MPFR_RNDN));
    MEASURE(double, "exp10", 1, AROUND(-326, 310), exp10(x), mpfr_exp10(r, a[0], MPFR_RNDN));
    MEASURE(double, "expm1", 1, AROUND(695, 712), expm1(x), mpfr_expm1(r, a[0], MPFR_RNDN));
    const double of_logf = test_on_amd() ? 2 : 1; /* the instruction's base 2 costs a step, as in ROCm */
    MEASURE(float, "log", of_logf, WITHIN(0, 2e-38), logf(x), mpfr_log(r, a[0], MPFR_RNDN));
    MEASURE(double, "log", 1, WITHIN(0, 3e-308), log(x), mpfr_log(r, a[0], MPFR_RNDN));
    UNARY(log, of_logf, 1, AROUND(0, 3), mpfr_log);
    UNARY(log2, 1, 1, AROUND(0, 3), mpfr_log2);
    UNARY(log10, 2, 1, AROUND(0, 3), mpfr_log10);
    UNARY(log1p, 1, 1, AROUND(-1, 3), mpfr_log1p);
    BINARY(pow, 4, 2, AROUND(-10, 40), mpfr_pow);
    MEASURE(float, "pow", 4, AROUND(-20, 20), powf(x, rintf(y)),
            (mpfr_rint(a[1], a[1], MPFR_RNDN), mpfr_pow(r, a[0], a[1], MPFR_RNDN)));
    MEASURE(double, "pow", 2, AROUND(0.6, 1.5), pow(x, 1024 * y),
            (mpfr_set_d(a[1], 1024 * rounded<double>(a[1]), MPFR_RNDN), mpfr_pow(r, a[0], a[1], MPFR_RNDN)));
    MEASURE(float, "pow", 4, AROUND(0.6, 1.5), powf(x, 256 * y),
            (mpfr_set_flt(a[1], 256 * rounded<float>(a[1]), MPFR_RNDN), mpfr_pow(r, a[0], a[1], MPFR_RNDN)));
    BOTH(powi, 4, 2, AROUND(-20, 20), (x, small_integer(y)),
         mpfr_pow_si(r, a[0], small_integer(rounded<double>(a[1])), MPFR_RNDN));
}

TEST(trigonometry)
{
    UNARY(sin, 2, 2, AROUND(-200, 200), mpfr_sin);
    UNARY(cos, 2, 2, AROUND(-200, 200), mpfr_cos);
    UNARY(tan, 4, 2, AROUND(-200, 200), mpfr_tan);
    UNARY(sinpi, 2, 2, AROUND(-20, 20), exact::sinpi);
    UNARY(cospi, 2, 2, AROUND(-20, 20), exact::cospi);
    UNARY(asin, 2, 2, AROUND(-1, 1), mpfr_asin);
    UNARY(acos, 2, 2, AROUND(-1, 1), mpfr_acos);
    UNARY(atan, 2, 2, AROUND(-10, 10), mpfr_atan);
    BINARY(atan2, 3, 2, AROUND(-10, 10), mpfr_atan2);
    MEASURE(float, "sincos", 2, AROUND(-2e5, 2e5), (sincosf(x, &y, &z), y), mpfr_sin(r, a[0], MPFR_RNDN));
    MEASURE(double, "sincos", 2, AROUND(-2e9, 2e9), (sincos(x, &y, &z), z), mpfr_cos(r, a[0], MPFR_RNDN));
    MEASURE(float, "sincospi", 2, AROUND(-2e7, 2e7), (sincospif(x, &y, &z), z), exact::cospi(r, a[0], MPFR_RNDN));
    MEASURE(double, "sincospi", 2, AROUND(-2e12, 2e12), (sincospi(x, &y, &z), y), exact::sinpi(r, a[0], MPFR_RNDN));
}

TEST(hyperbolic)
{
    UNARY(sinh, 3, 2, AROUND(-90, 90), mpfr_sinh);
    UNARY(cosh, 2, 1, AROUND(-90, 90), mpfr_cosh);
    MEASURE(double, "cosh", 1, AROUND(695, 712), cosh(x), mpfr_cosh(r, a[0], MPFR_RNDN));
    MEASURE(double, "sinh", 2, AROUND(-712, -695), sinh(x), mpfr_sinh(r, a[0], MPFR_RNDN));
    UNARY(tanh, 2, 1, AROUND(-10, 10), mpfr_tanh);
    UNARY(asinh, 3, 2, AROUND(-10, 10), mpfr_asinh);
    UNARY(acosh, 4, 2, AROUND(1, 10), mpfr_acosh);
    UNARY(atanh, 3, 2, AROUND(-1, 1), mpfr_atanh);
}

TEST(roots)
{
    UNARY(sqrt, 0, 0, AROUND(0, 10), mpfr_sqrt);
    UNARY(rsqrt, 2, 1, AROUND(0, 10), exact::rsqrt);
    UNARY(cbrt, 1, 1, AROUND(-10, 10), mpfr_cbrt);
    UNARY(rcbrt, 1, 1, AROUND(-10, 10), exact::rcbrt);
    BOTH(hypot, 3, 2, AROUND(-10, 10), (x, y), (exact::length<2, false>(r, a)));
    MEASURE(float, "hypot", 3, WITHIN(0, 1e-18), hypotf(x, y), (exact::length<2, false>(r, a)));
    MEASURE(double, "hypot", 2, WITHIN(0, 1e-153), hypot(x, y), (exact::length<2, false>(r, a)));
    BOTH(rhypot, 2, 1, AROUND(-10, 10), (x, y), (exact::length<2, true>(r, a)));
    BOTH(norm3d, 3, 2, AROUND(-10, 10), (x, y, z), (exact::length<3, false>(r, a)));
    BOTH(rnorm3d, 2, 1, AROUND(-10, 10), (x, y, z), (exact::length<3, true>(r, a)));
    BOTH(norm4d, 3, 2, AROUND(-10, 10), (x, y, z, w), (exact::length<4, false>(r, a)));
    BOTH(rnorm4d, 2, 1, AROUND(-10, 10), (x, y, z, w), (exact::length<4, true>(r, a)));
}

/* Near the zeros of a Bessel function, and of lgamma below 0, only the absolute error is bounded. */
TEST(special_functions)
{
    UNARY(erf, 2, 2, AROUND(-5, 5), mpfr_erf);
    UNARY(erfc, 4, 5, AROUND(-4, 28), mpfr_erfc);
    UNARY(erfcx, 4, 4, AROUND(-27, 40), exact::erfcx);
    MEASURE(float, "erfcx", 4, WITHIN(-9.38243, -9.3824), erfcxf(x), exact::erfcx(r, a[0], MPFR_RNDN)); /* overflows */
    UNARY(erfinv, 2, 5, AROUND(-1, 1), exact::erfinv);
    UNARY(erfcinv, 4, 6, AROUND(0, 2), exact::erfcinv);
    UNARY(normcdf, 5, 5, AROUND(-39, 8), exact::normcdf);
    UNARY(normcdfinv, 5, 8, AROUND(0, 1), exact::normcdfinv);
    UNARY(tgamma, 5, 10, AROUND(-40, 175), mpfr_gamma);
    MEASURE(float, "tgamma", 5, AROUND(-45, -30), tgammaf(x), mpfr_gamma(r, a[0], MPFR_RNDN));
    MEASURE(double, "tgamma", 10, AROUND(-190, -150), tgamma(x), mpfr_gamma(r, a[0], MPFR_RNDN));
    UNARY(lgamma, 6, 4, WITHIN(0, 100), exact::lgamma);
    UNARY(lgamma, -1e-6, -2e-15, AROUND(-20, 0), exact::lgamma);
    UNARY(cyl_bessel_i0, 6, 6, AROUND(-40, 40), exact::bessel_i<0>);
    UNARY(cyl_bessel_i1, 6, 6, AROUND(-40, 40), exact::bessel_i<1>);
    UNARY(j0, -2.2e-6, -5e-12, WITHIN(-40, 40), mpfr_j0);
    UNARY(j1, -2.2e-6, -5e-12, WITHIN(-40, 40), mpfr_j1);
    UNARY(y0, -2.2e-6, -5e-12, WITHIN(-1, 40), mpfr_y0);
    UNARY(y1, -2.2e-6, -5e-12, WITHIN(-1, 40), mpfr_y1);
    BOTH(jn, -2.2e-6, -5e-12, WITHIN(-20, 20), (7, x), mpfr_jn(r, 7, a[0], MPFR_RNDN));
    BOTH(yn, -2.2e-6, -5e-12, WITHIN(-1, 20), (3, x), mpfr_yn(r, 3, a[0], MPFR_RNDN));
}

/* AMD's takes a denormal for zero. */
static void log2_instruction(mpfr_ptr y, mpfr_ptr x)
{
    if (test_on_amd() && std::fpclassify(rounded<float>(x)) == FP_SUBNORMAL)
        mpfr_set_zero(x, 1);
    mpfr_log2(y, x, MPFR_RNDN);
}

TEST(intrinsics)
{
    MEASURE(float, "__expf", -1e-6, WITHIN(-100, 5), __expf(x), mpfr_exp(r, a[0], MPFR_RNDN));
    MEASURE(float, "__exp10f", -1e-6, WITHIN(-40, 2), __exp10f(x), mpfr_exp10(r, a[0], MPFR_RNDN));
    MEASURE(float, "__logf", -4e-7, WITHIN(0, 100), __logf(x), mpfr_log(r, a[0], MPFR_RNDN));
    MEASURE(float, "__log2f", -4e-7, WITHIN(0, 100), __log2f(x), log2_instruction(r, a[0]));
    MEASURE(float, "__sinf", -5e-7, WITHIN(-M_PI, M_PI), __sinf(x), mpfr_sin(r, a[0], MPFR_RNDN));
    MEASURE(float, "__cosf", -5e-7, WITHIN(-M_PI, M_PI), __cosf(x), mpfr_cos(r, a[0], MPFR_RNDN));
    MEASURE(float, "__tanf", -1e-6, WITHIN(-1, 1), __tanf(x), mpfr_tan(r, a[0], MPFR_RNDN));
}

/* The C library's results are exact, so they serve as the reference. */
#define AS_IN_C(expression)                                                                                            \
    compare<float>(#expression, [](float x, float y, float z, float) -> float { return expression; });                 \
    compare<double>(#expression, [](double x, double y, double z, double) -> double { return expression; })

template <class T, class Function> void compare(const char *name, Function function)
{
    Sample<T> *samples = evaluate<T>({-40, 40, false}, function);
    for (unsigned i = 0; i < sample_count(); i++) {
        Sample<T> s = samples[i];
        T expected = function(s.x, s.y, s.z, s.w);
        bool agrees = std::isnan(expected) ? std::isnan(s.result)
                                           : s.result == expected && std::signbit(s.result) == std::signbit(expected);
        if (!CHECK_THAT(agrees, "%s of %a, %a, %a is %a, not %a", name, s.x, s.y, s.z, s.result, expected))
            break;
    }
    CHECK_HIP(hipHostFree(samples));
}

template <class T> __host__ __device__ T exponent_part(T x)
{
    int exponent = 0;
    T fraction = std::frexp(x, &exponent);
    return std::isfinite(x) ? fraction + 2 * exponent : fraction;
}

template <class T> __host__ __device__ T quotient_bits(T x, T y)
{
    int quotient = 0;
    T rest = std::remquo(x, y, &quotient);
    return std::isnan(rest) ? rest : quotient % 8;
}

TEST(exact_functions)
{
    AS_IN_C(std::floor(x) + std::ceil(y));
    AS_IN_C(std::round(x / 2));
    AS_IN_C(std::rint(x / 2) + std::trunc(y) + std::nearbyint(z));
    AS_IN_C(std::fma(x, y, z));
    AS_IN_C(x / y);
    AS_IN_C(std::fmod(x, y));
    AS_IN_C(std::remainder(x, y) + 0);
    AS_IN_C(std::fmod(std::rint(x) * y, y));
    AS_IN_C(std::remainder(std::rint(x) * y / 2, y) + 0);
    AS_IN_C(quotient_bits(x, y));
    AS_IN_C(std::fdim(x, y));
    AS_IN_C(std::fmax(x, y) + 0);
    AS_IN_C(std::fmin(x, y) + 0);
    AS_IN_C(std::nextafter(x, y));
    AS_IN_C(std::copysign(std::modf(x, &z), y));
    AS_IN_C(exponent_part(x));
    AS_IN_C(std::logb(x));
    AS_IN_C(std::isnan(x) ? 0 : std::ilogb(x) / 2);
    AS_IN_C(std::ldexp(x, std::fabs(y) < 100 ? int(y * y * y / 16) : -1100));
    AS_IN_C(std::isnan(x) + 2 * std::isinf(x) + 4 * std::isnormal(x) + 8 * std::signbit(x));
}

static bool is_cpu()
{
    hipDeviceProp_t device;
    return CHECK_HIP(hipGetDeviceProperties(&device, 0)) && !strncmp(device.name, "CPU", 3);
}

template <class T> __device__ void expect_exact_powers(T base)
{
    T power = base;
    for (int count = 1; power < 1 / std::numeric_limits<T>::epsilon(); count++) {
        T n = count;
        EXPECT(std::pow(base, n) == power && std::pow(-base, n) == (count % 2 ? -power : power));
        EXPECT(n != 2 || std::pow(power, T(0.5)) == base);
        EXPECT(n != 3 || std::cbrt(power) == base);
        EXPECT(base != 10 || std::log10(power) == n);
        power *= base;
    }
}

TEST(whole_powers_are_exact_on_the_cpu)
{
    if (!is_cpu())
        return;
    run(4, 256, [] __device__(unsigned i) {
        expect_exact_powers<float>(i + 2);
        expect_exact_powers<double>(i + 2);
    });
}

/* Of the bits of every function that the CPU computes without SLEEF. */
template <class T> unsigned long long fingerprint()
{
    Sample<T> *samples = evaluate<T>({-4, 4, true}, [] __device__(T x, T y, T, T) -> T {
        T a = std::fabs(x), turns = sizeof x == sizeof(float) ? sinpif(x) : sinpi(x);
        unsigned long long mixed = 0;
        for (double value :
             {std::exp(x),      std::exp2(x),      std::expm1(x),     std::log(a),  std::log2(a),     std::log10(a),
              std::log1p(a),    std::pow(a, y),    std::sin(x),       std::cos(x),  std::tan(x),      turns,
              std::asin(x / 4), std::acos(x / 4),  std::atan2(y, x),  std::sinh(x), std::cosh(x),     std::tanh(x),
              std::asinh(x),    std::acosh(a + 1), std::atanh(x / 4), std::cbrt(x), std::hypot(x, y), std::erf(x),
              std::erfc(x),     T(rsqrt(a))})
            mixed = scramble(mixed ^ (std::isnan(value) ? 0 : __double_as_longlong(value)));
        return T(mixed >> 40);
    });
    unsigned long long all = 0;
    for (unsigned i = 0; i < sample_count(); i++)
        all = scramble(all + (unsigned)samples[i].result);
    CHECK_HIP(hipHostFree(samples));
    return all;
}

TEST_CHILD(print_fingerprint)
{
    printf("%llx\n", fingerprint<float>() ^ fingerprint<double>());
}

TEST(instruction_sets_agree)
{
#ifdef __x86_64__
    const char *baseline = "ROSEHIP_CPU_ISA=x86-64";
#else
    const char *baseline = "ROSEHIP_CPU_ISA=armv8-a";
#endif
    if (!is_cpu())
        return;
    char own[32], said[200];
    snprintf(own, sizeof own, "%llx\n", fingerprint<float>() ^ fingerprint<double>());
    CHECK_EQ(test_child("print_fingerprint", baseline, said, sizeof said), 0);
    CHECK_THAT(strstr(said, own), "%s is not in %s", own, said);
}

#define DIRECTED(name, arguments, function, ...)                                                                       \
    for (mpfr_rnd_t mode : {MPFR_RNDD, MPFR_RNDU, MPFR_RNDZ, MPFR_RNDN})                                               \
    directed<T>(                                                                                                       \
        #name, mode,                                                                                                   \
        [=] __device__(T x, T y, T z, T) -> T {                                                                        \
            return mode == MPFR_RNDD   ? name##_rd arguments                                                           \
                   : mode == MPFR_RNDU ? name##_ru arguments                                                           \
                   : mode == MPFR_RNDZ ? name##_rz arguments                                                           \
                                       : name##_rn arguments;                                                          \
        },                                                                                                             \
        [](mpfr_ptr r, Real *a, mpfr_rnd_t how) { function(r, __VA_ARGS__, how); })

template <class T, class Function>
void directed(const char *name, mpfr_rnd_t mode, Function function, void (*reference)(mpfr_ptr, Real *, mpfr_rnd_t))
{
    Sample<T> *samples = evaluate<T>({-4, 4, false}, function);
    for (unsigned i = 0; i < sample_count(); i++) {
        Sample<T> s = samples[i];
        Real exact(0, mode == MPFR_RNDN ? 4400 : 128), arguments[] = {Real(s.x), Real(s.y), Real(s.z)};
        reference(exact, arguments, mode);
        T expected = rounded<T>(exact, mode);
        bool agrees = std::isnan(expected) ? std::isnan(s.result)
                                           : s.result == expected && std::signbit(s.result) == std::signbit(expected);
        if (!CHECK_THAT(agrees, "%s %s of %a, %a, %a is %a, not %a", name, mpfr_print_rnd_mode(mode), s.x, s.y, s.z,
                        s.result, expected))
            break;
    }
    CHECK_HIP(hipHostFree(samples));
}

TEST(directed_floats)
{
    typedef float T;
    DIRECTED(__fadd, (x, y), mpfr_add, a[0], a[1]);
    DIRECTED(__fsub, (x, y), mpfr_sub, a[0], a[1]);
    DIRECTED(__fmul, (x, y), mpfr_mul, a[0], a[1]);
    DIRECTED(__fdiv, (x, y), mpfr_div, a[0], a[1]);
    DIRECTED(__frcp, (x), mpfr_si_div, 1, a[0]);
    DIRECTED(__fsqrt, (x), mpfr_sqrt, a[0]);
    DIRECTED(__fmaf, (x, y, z), mpfr_fma, a[0], a[1], a[2]);
}

TEST(directed_doubles)
{
    typedef double T;
    DIRECTED(__dadd, (x, y), mpfr_add, a[0], a[1]);
    DIRECTED(__dsub, (x, y), mpfr_sub, a[0], a[1]);
    DIRECTED(__dmul, (x, y), mpfr_mul, a[0], a[1]);
    DIRECTED(__ddiv, (x, y), mpfr_div, a[0], a[1]);
    DIRECTED(__drcp, (x), mpfr_si_div, 1, a[0]);
    DIRECTED(__dsqrt, (x), mpfr_sqrt, a[0]);
    DIRECTED(__fma, (x, y, z), mpfr_fma, a[0], a[1], a[2]);
}

TEST_CHILD(table)
{
    prints_errors = true;
    setlinebuf(stdout);
    putchar('\n');
    test_case_exponentials();
    test_case_trigonometry();
    test_case_hyperbolic();
    test_case_roots();
    test_case_special_functions();
    test_case_intrinsics();
}
