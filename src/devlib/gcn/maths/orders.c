/* The Bessel functions of any order, from those of orders 0 and 1 by f(k + 1) = 2 k f(k) / x - f(k - 1). */
#include "devlib/math/math.h"

double __ocml_j0_f64(double x), __ocml_j1_f64(double x), __ocml_y0_f64(double x), __ocml_y1_f64(double x);

/* Stable for the second kind, and for the first while the order is at most x. An infinity would turn into a NaN. */
RH_INLINE double upwards(double x, uint32_t order, double zeroth, double first)
{
    double before = zeroth, value = order ? first : zeroth;
    for (uint32_t k = 1; k < order && ABS(value) < INF; k++) {
        double next = FMA(2.0 * k / x, value, -before);
        before = value;
        value = next;
    }
    return value;
}

/* J(order) / J(lower), for orders above x. Each ratio of neighbours is a continued fraction, which has forgotten its
 * start by the time it comes down to `order`. */
RH_INLINE double ratio(double x, uint32_t order, uint32_t lower)
{
    double step = 0, product = 1;
    for (uint32_t k = order + 20 + 3 * (uint32_t)SQRT((float)order); k > lower && product != 0; k--) {
        step = x / FMA(-x, step, 2.0 * k);
        product *= k <= order ? step : 1;
    }
    return product;
}

RH_INLINE uint32_t size_of(int32_t order)
{
    return order < 0 ? -(uint32_t)order : (uint32_t)order;
}

double __rh_jn(int32_t order, double x)
{
    double a = ABS(x);
    uint32_t n = size_of(order), lower = a < n ? (uint32_t)a : n;
    double value = upwards(a, lower, __ocml_j0_f64(a), __ocml_j1_f64(a));
    if (lower < n)
        value *= ratio(a, n, lower);
    return n & 1 && (order < 0) != (__builtin_signbit(x) != 0) ? -value : value;
}

double __rh_yn(int32_t order, double x)
{
    double value = upwards(x, size_of(order), __ocml_y0_f64(x), __ocml_y1_f64(x));
    return order < 0 && order & 1 ? -value : value;
}
