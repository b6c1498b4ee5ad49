/* The exact values of the maths API, from MPFR, and errors measured against them. */
#ifndef RH_TESTS_LANGUAGE_REFERENCE_H
#define RH_TESTS_LANGUAGE_REFERENCE_H

#include <cmath>
#include <limits>

#include <mpfr.h>

struct Real {
    mpfr_t value;

    explicit Real(double x = 0, int precision = 128)
    {
        mpfr_init2(value, precision);
        mpfr_set_d(value, x, MPFR_RNDN);
    }
    Real(const Real &) = delete;
    ~Real() { mpfr_clear(value); }
    operator mpfr_ptr() { return value; }
};

template <class T> T rounded(mpfr_srcptr x, mpfr_rnd_t mode = MPFR_RNDN)
{
    return sizeof(T) == sizeof(float) ? mpfr_get_flt(x, mode) : mpfr_get_d(x, mode);
}

/* In units of the last place. A wrong NaN, infinity or sign of an exact zero is an infinite error. */
template <class T> double ulp_error(T actual, mpfr_ptr exact)
{
    typedef std::numeric_limits<T> limits;
    T nearest = rounded<T>(exact);
    if (std::isnan(nearest) || std::isnan(actual))
        return std::isnan(nearest) && std::isnan(actual) ? 0 : INFINITY;
    if (std::isinf(nearest) || std::isinf(actual))
        return nearest == actual ? 0 : INFINITY;
    if (mpfr_zero_p(exact) && actual == 0)
        return std::signbit(nearest) == std::signbit(actual) ? 0 : INFINITY;
    long exponent =
        mpfr_zero_p(exact) ? limits::min_exponent : std::max<long>(mpfr_get_exp(exact), limits::min_exponent);
    Real error;
    mpfr_sub_d(error, exact, actual, MPFR_RNDN);
    mpfr_mul_2si(error, error, limits::digits - exponent, MPFR_RNDN);
    return std::fabs(rounded<double>(error));
}

/* Those that MPFR lacks, or lacked before version 4.2, in the shape of its own. */
namespace exact
{
inline int rint(mpfr_ptr y, mpfr_ptr x, mpfr_rnd_t)
{
    return mpfr_rint(y, x, MPFR_RNDN);
}

inline int rsqrt(mpfr_ptr y, mpfr_ptr x, mpfr_rnd_t mode)
{
    mpfr_sqrt(y, x, mode);
    return mpfr_si_div(y, 1, y, mode);
}

inline int rcbrt(mpfr_ptr y, mpfr_ptr x, mpfr_rnd_t mode)
{
    mpfr_cbrt(y, x, mode);
    return mpfr_si_div(y, 1, y, mode);
}

inline int lgamma(mpfr_ptr y, mpfr_ptr x, mpfr_rnd_t mode)
{
    int sign;
    return mpfr_lgamma(y, &sign, x, mode);
}

inline int sinpi(mpfr_ptr y, mpfr_ptr x, mpfr_rnd_t mode)
{
    if (mpfr_integer_p(x))
        return mpfr_set_d(y, mpfr_signbit(x) ? -0.0 : 0.0, mode);
    Real angle(0, 256);
    mpfr_const_pi(angle, mode);
    mpfr_mul(angle, angle, x, mode);
    return mpfr_sin(y, angle, mode);
}

inline int cospi(mpfr_ptr y, mpfr_ptr x, mpfr_rnd_t mode)
{
    Real shifted(0, 2200);
    mpfr_fmod(shifted, x, Real(2), mode);
    mpfr_abs(shifted, shifted, mode);
    mpfr_add_d(shifted, shifted, 0.5, mode);
    return sinpi(y, shifted, mode);
}

inline int erfcx(mpfr_ptr y, mpfr_ptr x, mpfr_rnd_t mode)
{
    Real t;
    if (mpfr_cmp_d(x, 1e4) > 0) {
        double u = 0.5 / rounded<double>(x) / rounded<double>(x);
        mpfr_const_pi(t, mode);
        mpfr_sqrt(t, t, mode);
        mpfr_mul(t, t, x, mode);
        mpfr_add_d(y, Real(1), u * (3 * u - 1), mode);
        return mpfr_div(y, y, t, mode);
    }
    mpfr_sqr(t, x, mode);
    mpfr_exp(t, t, mode);
    mpfr_erfc(y, x, mode);
    return mpfr_mul(y, y, t, mode);
}

inline int normcdf(mpfr_ptr y, mpfr_ptr x, mpfr_rnd_t mode)
{
    mpfr_sqrt(y, Real(2), mode);
    mpfr_div(y, x, y, mode);
    mpfr_neg(y, y, mode);
    mpfr_erfc(y, y, mode);
    return mpfr_div_ui(y, y, 2, mode);
}

/* Solves f(y) = x, where f is erf or erfc, by bisecting in long doubles. Their 11 spare bits are enough. */
inline int solve(mpfr_ptr y, long double (*f)(long double), long double x, bool rises)
{
    long double low = rises ? 0.8L * x : 0.4L, high = rises ? x : 30;
    for (int i = 0; i < 72; i++)
        ((f((low + high) / 2) < x) == rises ? low : high) = (low + high) / 2;
    return mpfr_set_ld(y, low, MPFR_RNDN);
}

/* Given erf(y) and erfc(|y|), of which the one at most a half is exact. */
inline int invert(mpfr_ptr y, double erf, double erfc)
{
    if (!(erfc > 0))
        return mpfr_set_d(y, erfc == 0 ? std::copysign(INFINITY, erf) : NAN, MPFR_RNDN);
    erfc < 0.5 ? solve(y, erfcl, erfc, false) : solve(y, erfl, std::fabs(erf), true);
    return mpfr_setsign(y, y, std::signbit(erf), MPFR_RNDN);
}

inline int erfinv(mpfr_ptr y, mpfr_ptr x, mpfr_rnd_t)
{
    return invert(y, rounded<double>(x), 1 - std::fabs(rounded<double>(x)));
}

inline int erfcinv(mpfr_ptr y, mpfr_ptr x, mpfr_rnd_t)
{
    double c = rounded<double>(x);
    return invert(y, 1 - c, c < 1 ? c : 2 - c);
}

inline int normcdfinv(mpfr_ptr y, mpfr_ptr x, mpfr_rnd_t mode)
{
    Real root;
    erfcinv(y, Real(2 * rounded<double>(x)), mode);
    mpfr_sqrt(root, Real(2), mode);
    mpfr_mul(y, y, root, mode);
    return mpfr_sub(y, Real(0), y, mode);
}

template <unsigned long Order> int bessel_i(mpfr_ptr y, mpfr_ptr x, mpfr_rnd_t mode)
{
    double near = rounded<double>(x);
    if (!(std::fabs(near) < 720))
        return mpfr_set_d(y, (Order ? near : std::fabs(near)) * INFINITY, mode);
    Real square;
    mpfr_sqr(square, x, mode);
    mpfr_set_ui(y, 1, mode);
    for (unsigned long k = 40 + (unsigned long)std::fabs(near); k > 0; k--) {
        mpfr_mul(y, y, square, mode);
        mpfr_div_ui(y, y, 4 * k * (k + Order), mode);
        mpfr_add_ui(y, y, 1, mode);
    }
    if (Order)
        mpfr_mul(y, y, x, mode);
    return mpfr_div_2ui(y, y, Order, mode);
}

template <int Count, bool Reciprocal> int length(mpfr_ptr y, Real *x)
{
    mpfr_set_ui(y, 0, MPFR_RNDN);
    for (int i = 0; i < Count; i++)
        mpfr_hypot(y, y, x[i], MPFR_RNDN);
    return Reciprocal ? mpfr_si_div(y, 1, y, MPFR_RNDN) : 0;
}
} // namespace exact

#endif
