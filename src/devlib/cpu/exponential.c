/* Exponentials, logarithms and what is built on them, as straight-line code that is inlined and vectorised. The
 * reductions are Cody and Waite's; there are no tables, since a gather costs more than a longer polynomial. Only rare
 * arguments take a branch, to SLEEF. */
#include "devlib/cpu/sleef.h"

/* Adding one rounds to an integer, and leaves that integer in the sum's low bits with twice the exponent's bias. */
#define FLOAT_ROUNDER (0x1.8p23f + 254)
#define DOUBLE_ROUNDER (0x1.8p52 + 2046)

/* p * 2^n, where `rounded` is n + FLOAT_ROUNDER. Two factors reach overflow and the denormals with one rounding. */
RH_INLINE float scale_float(float p, float rounded)
{
    float second = rounded < FLOAT_ROUNDER ? 0x1p-64f : 0x1p64f;
    return p * float_of_bits((bits_of_float(rounded) << 23) - bits_of_float(second)) * second;
}

/* e^r for |r| <= ln(2) / 2. */
RH_INLINE float exp_reduced(float r)
{
    return POLY7(r, 1.0f, 1.0f, 0x1.fffffcp-2f, 0x1.555492p-3f, 0x1.5558b4p-5f, 0x1.12399ep-7f, 0x1.6a48e6p-10f);
}

/* 2^r for |r| <= 1/2. */
RH_INLINE float exp2_reduced(float r)
{
    return POLY7(r, 1.0f, 0x1.62e430p-1f, 0x1.ebfbdcp-3f, 0x1.c6af7ap-5f, 0x1.3b2dd4p-7f, 0x1.5f0948p-10f,
                 0x1.41782ap-13f);
}

RH_INLINE float exp_remainder(float x, float rounded)
{
    float n = rounded - FLOAT_ROUNDER;
    return FMA(n, 0x1.05c610p-29f, FMA(n, -0x1.62e430p-1f, x));
}

/* For |x| < 87, where one factor is enough. */
RH_INLINE float exp_moderate(float x)
{
    float rounded = FMA(x, 0x1.715476p+0f, FLOAT_ROUNDER);
    return exp_reduced(exp_remainder(x, rounded)) * float_of_bits((bits_of_float(rounded) - 127) << 23);
}

float __ocml_exp_f32(float x)
{
    x = AT_MOST(x, 90.0f);
    x = AT_LEAST(x, -105.0f);
    float rounded = FMA(x, 0x1.715476p+0f, FLOAT_ROUNDER);
    return scale_float(exp_reduced(exp_remainder(x, rounded)), rounded);
}

float __ocml_exp2_f32(float x)
{
    x = AT_MOST(x, 130.0f);
    x = AT_LEAST(x, -152.0f);
    float rounded = x + FLOAT_ROUNDER;
    return scale_float(exp2_reduced(x - (rounded - FLOAT_ROUNDER)), rounded);
}

float __ocml_exp10_f32(float x)
{
    x = AT_MOST(x, 39.0f);
    x = AT_LEAST(x, -46.0f);
    float rounded = FMA(x, 0x1.a934f0p+1f, FLOAT_ROUNDER);
    return scale_float(exp2_reduced(FMA(x, 0x1.2f346ep-24f, FMA(x, 0x1.a934f0p+1f, FLOAT_ROUNDER - rounded))), rounded);
}

/* Like the GPUs' instruction, it gives zero for a denormal result. */
float __rh_amdgcn_exp2_f32(float x)
{
    x = AT_MOST(x, 128.0f);
    x = AT_LEAST(x, -127.0f);
    float n = __builtin_floorf(x), r = x - n;
    float p = POLY6(r, 1.0f, 0x1.62e4bap-1f, 0x1.ebdb6ap-3f, 0x1.c91c0cp-5f, 0x1.277c48p-7f, 0x1.e96826p-10f);
    return p * float_of_bits(bits_of_float(n + (FLOAT_ROUNDER - 127)) << 23);
}

/* e^(x + low), for x from -747 to 711 and a much smaller `low`. */
RH_INLINE double exp_of_sum(double x, double low)
{
    double rounded = FMA(x, 0x1.71547652b82fep+0, DOUBLE_ROUNDER), n = rounded - DOUBLE_ROUNDER;
    double r = FMA(n, -0x1.abc9e3b39803fp-56, FMA(n, -0x1.62e42fefa39efp-1, x) + low);
    double p = POLY12(r, 1.0, 1.0, 0x1.000000000000bp-1, 0x1.555555555550ep-3, 0x1.555555555021ap-5,
                      0x1.111111112291ep-7, 0x1.6c16c18555282p-10, 0x1.a01a0146beb2bp-13, 0x1.a0199746cfbb7p-16,
                      0x1.71dee544cdec7p-19, 0x1.28afc0d4d9738p-22, 0x1.ade5950da3213p-26);
    double second = n < 0 ? 0x1p-512 : 0x1p512;
    return p * double_of_bits((bits_of_double(rounded) << 52) - bits_of_double(second)) * second;
}

double __ocml_exp_f64(double x)
{
    x = AT_MOST(x, 711.0);
    return exp_of_sum(AT_LEAST(x, -747.0), -0.0);
}

float __ocml_tanh_f32(float x)
{
    float a = ABS(x), t = a * a;
    float p = POLY5(t, -0x1.555534p-2f, 0x1.110762p-3f, -0x1.b8439cp-5f, 0x1.525342p-6f, -0x1.769ea2p-8f);
    float small = FMA(p * t, a, a), large = 1 - 2 / (exp_moderate(2 * AT_MOST(a, 10.0f)) + 1);
    return COPYSIGN(a < 0.625f ? small : large, x);
}

/* Away from zero, the polynomial fits log(erfc(x)) / x + 1. */
float __ocml_erf_f32(float x)
{
    float a = ABS(x);
    a = AT_MOST(a, 4.0f);
    float t = a * a;
    float p =
        POLY6(t, 0x1.06eba6p-3f, -0x1.8126f0p-2f, 0x1.ce1c3cp-4f, -0x1.b6a5acp-6f, 0x1.47d4fep-8f, -0x1.3c8280p-11f);
    float q = POLY7(a, -0x1.076da6p-3f, -0x1.453e02p-1f, -0x1.b28d10p-4f, 0x1.8341dap-6f, -0x1.d59986p-9f,
                    0x1.430952p-12f, -0x1.475412p-17f);
    float small = FMA(p, a, a), large = 1 - exp_moderate(FMA(q, a, -a));
    return COPYSIGN(a < 0.875f ? small : large, x);
}

/* From 1 on, the polynomial fits log(erfc(x)), weighted by erfc(x). */
double __ocml_erf_f64(double x)
{
    double a = ABS(x);
    a = AT_MOST(a, 6.0);
    double p = POLY12(a * a, 0x1.06eba8214db68p-3, -0x1.812746b0379b5p-2, 0x1.ce2f21a040b00p-4, -0x1.b82ce311f6f9cp-6,
                      0x1.565bccf90683dp-8, -0x1.c02db03fa00dfp-11, 0x1.f9a2bb4320101p-14, -0x1.f4ca5b297648dp-17,
                      0x1.b98079bec8de9p-20, -0x1.5c0ba1b5ffb26p-23, 0x1.d73c8cbc3aef6p-27, -0x1.ac178f4ea3163p-31);
    double high = POLY5(a - 1, 0x1.07a7e687d7627p-27, -0x1.d9c6b4b52362cp-27, 0x1.b67d82b59e637p-29,
                        -0x1.8db1fe34a5571p-32, 0x1.315b725a790c7p-36);
    double q =
        POLY13(a - 1, -0x1.d97fbf27aa2a2p+0, -0x1.51c9b0006c1a3p+1, -0x1.afabc11a313eap-1, -0x1.5477f0918e6abp-5,
               0x1.48c9d2221f9d1p-7, -0x1.033f37751f177p-9, 0x1.f1a779f9dc2bdp-13, 0x1.b9f0ba648427fp-16,
               -0x1.c9cd0ae2b55b3p-16, 0x1.48a46fe705cffp-17, -0x1.2ee9334ba74f7p-19, 0x1.3fa68b2803cadp-22, high);
    double small = FMA(p, a, a), large = a == 6 ? 1 : 1 - exp_of_sum(q, -0.0);
    return COPYSIGN(a >= 1 ? large : small, x);
}

RH_INLINE bool is_positive_normal(float x)
{
    return bits_of_float(x) - 0x00800000 < 0x7f000000;
}

/* x = 2^exponent * (1 + fraction), where 1 + fraction is within a factor of sqrt(2) of 1. */
struct log_parts {
    float exponent, fraction;
};

RH_INLINE struct log_parts split_for_log(float x)
{
    uint32_t shifted = bits_of_float(x) - 0x3f3504f3;
    return (struct log_parts){(float)((int32_t)shifted >> 23), float_of_bits((shifted & 0x007fffff) + 0x3f3504f3) - 1};
}

/* log(1 + f) / f - 1. */
RH_INLINE float log_tail(float f)
{
    return f * POLY9(f, -0x1.fffff8p-2f, 0x1.555550p-2f, -0x1.000432p-2f, 0x1.99a414p-3f, -0x1.5425d8p-3f,
                     0x1.226e9ap-3f, -0x1.0f3faep-3f, 0x1.085c5cp-3f, -0x1.383b56p-4f);
}

float __ocml_log_f32(float x)
{
    struct log_parts parts = split_for_log(x);
    float f = parts.fraction, result = FMA(parts.exponent, 0x1.62e430p-1f, FMA(log_tail(f), f, f));
    if (RH_RARELY(!is_positive_normal(x)))
        result = Sleef_logf_u10(x);
    return result;
}

float __ocml_log2_f32(float x)
{
    struct log_parts parts = split_for_log(x);
    float f = parts.fraction;
    float tail = POLY10(f, 0x1.4ae0c0p-26f, -0x1.715470p-1f, 0x1.ec7094p-2f, -0x1.715ad6p-2f, 0x1.277f18p-2f,
                        -0x1.eaae4ap-3f, 0x1.a2dd1ep-3f, -0x1.878ca0p-3f, 0x1.7e574ap-3f, -0x1.c3cc7ap-4f);
    float result = FMA(f, 0x1.715476p+0f, f * tail) + parts.exponent;
    if (RH_RARELY(!is_positive_normal(x)))
        result = Sleef_log2f_u10(x);
    return result;
}

float __ocml_log10_f32(float x)
{
    struct log_parts parts = split_for_log(x);
    float f = parts.fraction, tail = f * FMA(log_tail(f), 0x1.bcb7b2p-2f, -0x1.5b235ep-27f);
    float low = FMA(f, 0x1.bcb7b2p-2f, FMA(parts.exponent, -0x1.ec10c0p-27f, tail));
    float result = FMA(parts.exponent, 0x1.344136p-2f, low);
    if (RH_RARELY(!is_positive_normal(x)))
        result = Sleef_log10f_u10(x);
    return result;
}

struct wide_log_parts {
    double exponent, fraction;
};

RH_INLINE struct wide_log_parts split_double_for_log(double x)
{
    uint64_t shifted = bits_of_double(x) - 0x3fe6a09e667f3bcd;
    return (struct wide_log_parts){double_of_bits(((shifted ^ 1ull << 63) >> 52) | bits_of_double(0x1p52)) -
                                       (0x1p52 + 2048),
                                   double_of_bits((shifted & 0x000fffffffffffff) + 0x3fe6a09e667f3bcd) - 1};
}

/* log(1 + f) = 2 atanh(s) with s = f / (2 + f), arranged so that f, the largest term, is exact. */
double __ocml_log_f64(double x)
{
    struct wide_log_parts parts = split_double_for_log(x);
    double n = parts.exponent, f = parts.fraction, s = f / (2 + f), t = s * s, half_square = 0.5 * f * f;
    double p = POLY7(t, 0x1.5555555555593p-1, 0x1.999999997fad6p-2, 0x1.2492494215c5dp-2, 0x1.c71c51ed993ebp-3,
                     0x1.74664457fa445p-3, 0x1.39a132e3ae3c4p-3, 0x1.2f0a9e47d8b62p-3);
    double low = FMA(s, FMA(p, t, half_square), n * 0x1.abc9e3b39803fp-56) - half_square;
    double result = FMA(n, 0x1.62e42fefa39efp-1, f + low);
    if (RH_RARELY(!(x >= 0x1p-1022 && x < INF)))
        result = Sleef_log_u10(x);
    return result;
}

/* a^y for a that is zero or normal. The product y * log2(a) needs a double's precision. */
RH_INLINE float power_of_magnitude(float a, float y)
{
    struct log_parts parts = split_for_log(a);
    double f = parts.fraction;
    double p = POLY13(f, 0x1.71547652a2accp+0, -0x1.71547656ac584p-1, 0x1.ec709eb4e73d6p-2, -0x1.7154701ab8fc6p-2,
                      0x1.277654200ff51p-2, -0x1.ec72eef24b727p-3, 0x1.a63edcc79ff4ap-3, -0x1.713be3f0a12eep-3,
                      0x1.452acadb8a57ep-3, -0x1.256cdcb1e7fc7p-3, 0x1.289b89044e2d7p-3, -0x1.238ba75ee744dp-3,
                      0x1.3a3f7162876ffp-4);
    double t = y * FMA(p, f, (double)(a == 0 ? -0x1p127f : parts.exponent));
    t = AT_MOST(t, 130.0);
    t = AT_LEAST(t, -152.0);
    double n = RINT(t);
    return scale_float(exp2_reduced((float)(t - n)), (float)n + FLOAT_ROUNDER);
}

float __ocml_pow_f32(float x, float y)
{
    if (y == 2)
        return x * x;
    float a = ABS(x), result = power_of_magnitude(a, y);
    bool is_integer = RINT(y) == y, is_odd = is_integer & (RINT(0.5f * y) != 0.5f * y);
    result = is_odd ? COPYSIGN(result, x) : result;
    result = x < 0 && !is_integer ? NOT_A_NUMBER : result;
    bool is_usual = (is_positive_normal(a) | (a == 0)) & (ABS(y) < INF) & ((ABS(y) > 0x1p-100f) | (y == 0));
    if (RH_RARELY(!is_usual))
        result = Sleef_powf_u10(x, y);
    return result;
}

struct pair {
    double high, low;
};

/* log(a) to about 64 bits, for a normal `a`: the series of __ocml_log_f64, with the rounding error of each large term.
 */
RH_INLINE struct pair long_log(double a)
{
    struct wide_log_parts parts = split_double_for_log(a);
    double f = parts.fraction, sum = 2 + f, inverse = 1 / sum, s = f * inverse;
    double s_low = FMA(-s, f - (sum - 2), FMA(-s, sum, f)) * inverse;
    double t = s * s, cube = t * s, cube_low = FMA(3 * t, s_low, FMA(FMA(s, s, -t), s, FMA(t, s, -cube)));
    double p = POLY7(t, 0x1.9999999999b32p-2, 0x1.2492492457a2fp-2, 0x1.c71c722da53c3p-3, 0x1.745ce9cfe1decp-3,
                     0x1.3b1eef454a70ep-3, 0x1.0f7fa38b918d7p-3, 0x1.0e45100f3f391p-3);
    double q = FMA(t, p, 2.0 / 3), q_low = FMA(t, p, 2.0 / 3 - q) + 0x1.5555555555555p-55;
    double series = FMA(cube, q, 2 * s);
    double series_low = FMA(cube, q, 2 * s - series) + FMA(cube, q_low, FMA(cube_low, q, 2 * s_low));
    double whole = parts.exponent * 0x1.62e42fefa38p-1, high = whole + series;
    return (struct pair){high, whole - high + series + FMA(parts.exponent, 0x1.ef35793c7673p-45, series_low)};
}

RH_INLINE double unusual_power(double x, double y)
{
    double result = Sleef_pow_u10(x, y);
    /* SLEEF overflows a little early. */
    if (ABS(result) == INF) {
        double root = Sleef_pow_u10(ABS(x), y / 2);
        result = root > 1 ? COPYSIGN(root * root, result) : result;
    }
    return result;
}

double __ocml_pow_f64(double x, double y)
{
    if (y == 1 || y == 2)
        return y == 1 ? x : x * x;
    double a = ABS(x);
    struct pair log = long_log(a);
    double product = y * log.high, result = exp_of_sum(product, FMA(y, log.low, FMA(y, log.high, -product)));
    bool is_integer = RINT(y) == y, is_odd = is_integer & (RINT(0.5 * y) != 0.5 * y);
    result = is_odd ? COPYSIGN(result, x) : result;
    if (RH_RARELY(!((a >= 0x1p-1022) & (a < INF) & (ABS(product) < 700) & ((x > 0) | is_integer))))
        result = unusual_power(x, y);
    return result;
}

/* Repeated squaring, whose errors a double hides. */
float __ocml_pown_f32(float x, int32_t n)
{
    if (n == 2)
        return x * x;
    double result = 1, square = x;
    for (uint32_t left = n < 0 ? -(uint32_t)n : (uint32_t)n; left; left >>= 1, square *= square)
        result *= left & 1 ? square : 1;
    return (float)(n < 0 ? 1 / result : result);
}

double __ocml_pown_f64(double x, int32_t n)
{
    return __ocml_pow_f64(x, n);
}

float __ocml_native_exp_f32(float x)
{
    return __rh_amdgcn_exp2_f32(x * 0x1.715476p+0f);
}

float __ocml_native_exp10_f32(float x)
{
    return __rh_amdgcn_exp2_f32(x * 0x1.a934f0p+1f);
}

float __ocml_native_log_f32(float x)
{
    return __ocml_log_f32(x);
}

float __ocml_native_log2_f32(float x)
{
    return __ocml_log2_f32(x);
}

float __ocml_native_log10_f32(float x)
{
    return __ocml_log10_f32(x);
}
