/* Sines and cosines as straight-line code. The argument is reduced by multiples of pi/2 held in three parts, after
 * Cody and Waite; SLEEF takes the rare ones that are too large for that. A sine and a cosine of one argument share all
 * but their last step. */
#include "devlib/cpu/sleef.h"

#define FLOAT_ROUNDER 0x1.8p23f
#define DOUBLE_ROUNDER 0x1.8p52
#define FLOAT_LIMIT 0x1p17f
#define DOUBLE_LIMIT 0x1p30

/* sin(x + quarters * pi/2). */
RH_INLINE float sine_float(float x, uint32_t quarters)
{
    float rounded = FMA(x, 0x1.45f306p-1f, FLOAT_ROUNDER), n = rounded - FLOAT_ROUNDER;
    float r = FMA(n, 0x1.ee59dap-50f, FMA(n, 0x1.777a5cp-25f, FMA(n, -0x1.921fb6p+0f, x))), t = r * r;
    float sine = FMA(POLY3(t, -0x1.555544p-3f, 0x1.1106b4p-7f, -0x1.99122ep-13f) * t, r, r);
    float cosine = POLY5(t, 1.0f, -0.5f, 0x1.55554ap-5f, -0x1.6c0c08p-10f, 0x1.99d83ep-16f);
    quarters += bits_of_float(rounded);
    return float_of_bits(bits_of_float(quarters & 1 ? cosine : sine) ^ (quarters & 2) << 30);
}

RH_INLINE double sine_double(double x, uint64_t quarters)
{
    double rounded = FMA(x, 0x1.45f306dc9c883p-1, DOUBLE_ROUNDER), n = rounded - DOUBLE_ROUNDER;
    double r = FMA(n, 0x1.f1976b7ed8fbcp-110, FMA(n, -0x1.1a62633145c07p-54, FMA(n, -0x1.921fb54442d18p+0, x)));
    double t = r * r;
    double p = POLY6(t, -0x1.5555555555548p-3, 0x1.111111110f74bp-7, -0x1.a01a019bedfc8p-13, 0x1.71de3559f9ec3p-19,
                     -0x1.ae5e4f7c165d9p-26, 0x1.5d8c813a08321p-33);
    double sine = FMA(p * t, r, r);
    double cosine = POLY8(t, 1.0, -0.5, 0x1.555555555554bp-5, -0x1.6c16c16c15025p-10, 0x1.a01a019c91152p-16,
                          -0x1.27e4f7f2d00acp-22, 0x1.1ee9dc663521dp-29, -0x1.8fa6a65a41f43p-37);
    quarters += bits_of_double(rounded);
    return double_of_bits(bits_of_double(quarters & 1 ? cosine : sine) ^ (quarters & 2) << 62);
}

/* Working on |x| keeps the sign of a zero. */
float __ocml_sin_f32(float x)
{
    float result = float_of_bits(bits_of_float(sine_float(ABS(x), 0)) ^ (bits_of_float(x) & 1u << 31));
    if (RH_RARELY(ABS(x) > FLOAT_LIMIT))
        result = Sleef_sinf_u10(x);
    return result;
}

float __ocml_cos_f32(float x)
{
    float result = sine_float(ABS(x), 1);
    if (RH_RARELY(ABS(x) > FLOAT_LIMIT))
        result = Sleef_cosf_u10(x);
    return result;
}

double __ocml_sin_f64(double x)
{
    double result = double_of_bits(bits_of_double(sine_double(ABS(x), 0)) ^ (bits_of_double(x) & 1ull << 63));
    if (RH_RARELY(ABS(x) > DOUBLE_LIMIT))
        result = Sleef_sin_u10(x);
    return result;
}

double __ocml_cos_f64(double x)
{
    double result = sine_double(ABS(x), 1);
    if (RH_RARELY(ABS(x) > DOUBLE_LIMIT))
        result = Sleef_cos_u10(x);
    return result;
}

/* sin(x - n * pi), negated if `rounded` is odd. Only the absolute error is small, as on a GPU. The bound keeps the
 * result within [-1, 1] where x is too large to reduce. */
RH_INLINE float native_sine(float x, float n, float rounded)
{
    float r = FMA(n, 0x1.777a5cp-24f, FMA(n, -0x1.921fb6p+1f, x)), t = r * r;
    float sine = FMA(POLY4(t, -0x1.55554cp-3f, 0x1.110edap-7f, -0x1.9f70bap-13f, 0x1.5dc236p-19f) * t, r, r);
    sine = AT_MOST(sine, 1.0f);
    sine = AT_LEAST(sine, -1.0f);
    return float_of_bits(bits_of_float(sine) ^ bits_of_float(rounded) << 31);
}

float __ocml_native_sin_f32(float x)
{
    float rounded = FMA(x, 0x1.45f306p-2f, FLOAT_ROUNDER);
    return native_sine(x, rounded - FLOAT_ROUNDER, rounded);
}

float __ocml_native_cos_f32(float x)
{
    float rounded = FMA(x, 0x1.45f306p-2f, 0.5f) + FLOAT_ROUNDER;
    return native_sine(x, rounded - FLOAT_ROUNDER - 0.5f, rounded);
}

/* SLEEF's range is limited, but taking out whole turns is exact. */
#define HALF_TURNS(T, suffix, f)                                                                                       \
    T __ocml_sinpi_##suffix(T x)                                                                                       \
    {                                                                                                                  \
        T r = x - 2 * RINT(x / 2);                                                                                     \
        return RINT(r) == r ? COPYSIGN((T)0, x) : Sleef_sinpi##f##_u05(r);                                             \
    }                                                                                                                  \
    T __ocml_cospi_##suffix(T x)                                                                                       \
    {                                                                                                                  \
        return Sleef_cospi##f##_u05(x - 2 * RINT(x / 2)) + (T)0;                                                       \
    }                                                                                                                  \
    T __ocml_sincos_##suffix(T x, RH_PRIVATE T *cosine)                                                                \
    {                                                                                                                  \
        *cosine = __ocml_cos_##suffix(x);                                                                              \
        return __ocml_sin_##suffix(x);                                                                                 \
    }                                                                                                                  \
    T __ocml_sincospi_##suffix(T x, RH_PRIVATE T *cosine)                                                              \
    {                                                                                                                  \
        *cosine = __ocml_cospi_##suffix(x);                                                                            \
        return __ocml_sinpi_##suffix(x);                                                                               \
    }
HALF_TURNS(float, f32, f)
HALF_TURNS(double, f64, )
