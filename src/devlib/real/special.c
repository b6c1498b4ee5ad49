/* The inverses of the error function, and the modified Bessel functions. Floats are computed as doubles. */
#include "devlib/real/real.h"

#define PI 0x1.921fb54442d18p+1
#define ONE_OVER_SQRT_PI 0x1.20dd750429b6dp-1
#define SQRT_HALF 0x1.6a09e667f3bcdp-1

/* Winitzki's approximation of erfinv(y), good to 0.4%, from log(1 - y^2). */
RH_INLINE double guess_inverse(double logarithm)
{
    const double a = 0.147;
    double b = 2 / (PI * a) + logarithm / 2, c = -logarithm / a, root = SQRT(FMA(b, b, c));
    return SQRT(b > 0 ? c / (root + b) : root - b);
}

/* For 0 <= y <= 1/2, by Halley's method. */
RH_INLINE double invert_erf(double y, int steps)
{
    if (y < 0x1p-30)
        return FMA(y, 0x1.c5bf891b4ef6bp-1, y * -0x1.618f13eb7ca89p-55);
    double x = guess_inverse(__ocml_log1p_f64(-y * y));
    for (int i = 0; i < steps; i++) {
        double u = (__ocml_erf_f64(x) - y) * __ocml_exp_f64(x * x) * (0.5 / ONE_OVER_SQRT_PI);
        x -= u / FMA(x, u, 1.0);
    }
    return x;
}

/* For y <= 1/2, by Halley's method on log(erfc(x)), which is nearly a parabola. */
RH_INLINE double invert_erfc(double y, int steps)
{
    double target = __ocml_log_f64(y), x = guess_inverse(target + __ocml_log_f64(2 - y));
    for (int i = 0; i < steps; i++) {
        double scaled = __ocml_erfcx_f64(x), slope = 2 * ONE_OVER_SQRT_PI / scaled;
        double u = (FMA(x, x, target) - __ocml_log_f64(scaled)) / slope;
        x -= u / FMA(u, x - slope / 2, 1.0);
    }
    return y == 0 ? INF : x;
}

/* Takes erf(x) and erfc(|x|), and uses the one that is exact. */
RH_INLINE double invert(double erf, double erfc, int steps)
{
    return COPYSIGN(erfc < 0.5 ? invert_erfc(erfc, steps) : invert_erf(ABS(erf), steps), erf);
}

RH_INLINE double erfinv(double y, int steps)
{
    return invert(y, 1 - ABS(y), steps);
}

RH_INLINE double erfcinv(double y, int steps)
{
    return invert(1 - y, y < 1 ? y : 2 - y, steps);
}

RH_INLINE double ncdfinv(double p, int steps)
{
    return 0 - 2 * SQRT_HALF * erfcinv(2 * p, steps);
}

#define INVERSE(name)                                                                                                  \
    real OCML(name)(real x)                                                                                            \
    {                                                                                                                  \
        return (real)name(x, EITHER(1, 2));                                                                            \
    }
INVERSE(erfinv)
INVERSE(erfcinv)
INVERSE(ncdfinv)

#ifdef RH_DOUBLE
/* Fits of I(x) * e^-x * sqrt(x) for x >= 8, in powers of 16 / x - 1. */
#define BESSEL_TERMS 25
static const double bessel_fits[2][BESSEL_TERMS] = {
    {0x1.9bd428ad249a5p-2,   0x1.b87969bb93bd4p-9,  0x1.1daa72b5c08e7p-13,  0x1.75e5ee6f7a27bp-17,
     0x1.8e513cf089251p-20,  0x1.3f49af89b94b2p-22, 0x1.7d0c9585f8b5bp-24,  0x1.51cb56c31a873p-25,
     0x1.72891fb0084d0p-26,  0x1.03ea68c227b77p-27, -0x1.d6bae2e77d3b0p-28, -0x1.ce2553b90235ap-27,
     -0x1.5bc6a37901381p-28, 0x1.07497778037b3p-27, 0x1.c9b2f7816b776p-28,  -0x1.fc1ed4073cdd4p-29,
     -0x1.495d78a3bf753p-28, 0x1.dd0a3f76bf0a7p-30, 0x1.540aa1a6151e1p-29,  -0x1.8dc9e24e7f05bp-31,
     -0x1.e0d8fc2dfe89bp-31, 0x1.d62bf3296a336p-33, 0x1.92588fdca35f0p-33,  -0x1.0fc524194c4bfp-35,
     -0x1.1be1298aa0051p-36},
    {0x1.8ebe783a84030p-2,   -0x1.3f796198ee63dp-7,  -0x1.cbc54df1efdcdp-13, -0x1.f89c2304f4548p-17,
     -0x1.ec8e0fffd6cf7p-20, -0x1.761382b2f51bdp-22, -0x1.ad8db8fb9c7d6p-24, -0x1.7278f4d1ed53ep-25,
     -0x1.9182d93ae9567p-26, -0x1.21af361a056b6p-27, 0x1.cdccdfad94ebdp-28,  0x1.e2a2bc6df2cb9p-27,
     0x1.9dbda4b5fa678p-28,  -0x1.07a8eb593a705p-27, -0x1.1277cd097f372p-27, 0x1.de09cf1245c9cp-29,
     0x1.b6f90b6613f7ap-28,  -0x1.9b1a6177fbc8bp-30, -0x1.0e73de1b515e3p-28, 0x1.38b2c0ae7ab36p-31,
     0x1.e72dfac4fb07dp-30,  -0x1.5627b2b53784fp-33, -0x1.16dd53d8d1c9fp-31, 0x1.748a481eb5241p-36,
     0x1.2b1acee6c0a32p-34},
};

/* The modified Bessel function of order 0 or 1, for x >= 0. Below 8 it sums the power series. */
RH_INLINE double bessel_i(int order, double x)
{
    if (x < 8) {
        double sum = 1, half = x / 2;
        for (int k = 22; k > 0; k--)
            sum = FMA(sum * half, half / (k * (k + order)), 1.0);
        return order ? sum * half : sum;
    }
    x = AT_MOST(x, 800.0);
    double u = 16 / x - 1, fit = 0, root = __ocml_exp_f64(x / 2);
    for (int i = BESSEL_TERMS - 1; i >= 0; i--)
        fit = FMA(fit, u, bessel_fits[order][i]);
    return fit / SQRT(x) * root * root;
}

double __ocml_i0_f64(double x)
{
    return bessel_i(0, ABS(x));
}

double __ocml_i1_f64(double x)
{
    return COPYSIGN(bessel_i(1, ABS(x)), x);
}
#else
#define THROUGH_DOUBLE(name)                                                                                           \
    double __ocml_##name##_f64(double x);                                                                              \
    float __ocml_##name##_f32(float x)                                                                                 \
    {                                                                                                                  \
        return (float)__ocml_##name##_f64(x);                                                                          \
    }
THROUGH_DOUBLE(i0)
THROUGH_DOUBLE(i1)
#endif
