/* The functions beyond C's that nvcc gives the host too. They work in long double, and give way to the C library's. */
#ifndef ROSEHIP_CUDA_DETAIL_HOST_MATHS_H
#define ROSEHIP_CUDA_DETAIL_HOST_MATHS_H

#include <hip/detail/qualifiers.h>

namespace __rosehip
{
struct on_host {
    typedef long double real;
    static constexpr real pi = 3.14159265358979323846264338327950288L, root_pi = 1.77245385090551602729816748334114518L,
                          root_2 = 1.41421356237309504880168872420969808L;

    static real sinpi(real x)
    {
        real whole = __builtin_roundl(x), sine = __builtin_sinl(pi * (x - whole));
        return x == whole && sine == 0 ? __builtin_copysignl(0, x) : __builtin_fmodl(whole, 2) != 0 ? -sine : sine;
    }

    static real cospi(real x) { return sinpi(0.5L - __builtin_fabsl(__builtin_remainderl(x, 2))); }

    /* Laplace's continued fraction takes over where the product would lose digits. */
    static real erfcx(real x)
    {
        if (!(x > 10))
            return __builtin_expl(x * x) * __builtin_erfcl(x);
        real tail = x;
        for (int n = 24; n > 0; n--)
            tail = x + 0.5L * n / tail;
        return 1 / (root_pi * tail);
    }

    /* Newton's method, on functions that are concave, so that it approaches from one side. */
    static real erfinv(real y)
    {
        if (!(__builtin_fabsl(y) <= 0.5L))
            return __builtin_copysignl(erfcinv(1 - __builtin_fabsl(y)), y);
        real x = y * root_pi / 2;
        for (int i = 0; i < 6 && y != 0; i++)
            x -= (__builtin_erfl(x) - y) * root_pi / 2 * __builtin_expl(x * x);
        return x;
    }

    static real erfcinv(real y)
    {
        if (!(y > 0))
            return y == 0 ? __builtin_infl() : __builtin_nanl("");
        if (y >= 0.5L)
            return y <= 1.5L ? erfinv(1 - y) : -erfcinv(2 - y);
        real x = __builtin_sqrtl(-__builtin_logl(y));
        for (int i = 0; i < 8; i++)
            x += __builtin_logl(__builtin_erfcl(x) / y) * root_pi / 2 * erfcx(x);
        return x;
    }
};
} // namespace __rosehip

#define __ROSEHIP_ON_HOST_FOR(T, name, ...)                                                                            \
    __ROSEHIP_YIELDS inline T name(T argument)                                                                         \
    {                                                                                                                  \
        struct local : __rosehip::on_host {                                                                            \
            static real of(real x) { return __VA_ARGS__; }                                                             \
        };                                                                                                             \
        return (T)local::of(argument);                                                                                 \
    }
#define __ROSEHIP_ON_HOST(name, ...)                                                                                   \
    __ROSEHIP_ON_HOST_FOR(double, name, __VA_ARGS__) __ROSEHIP_ON_HOST_FOR(float, name##f, __VA_ARGS__)
__ROSEHIP_ON_HOST(rsqrt, 1 / __builtin_sqrtl(x))
__ROSEHIP_ON_HOST(rcbrt, 1 / __builtin_cbrtl(x))
__ROSEHIP_ON_HOST(sinpi, sinpi(x))
__ROSEHIP_ON_HOST(cospi, cospi(x))
__ROSEHIP_ON_HOST(erfcx, erfcx(x))
__ROSEHIP_ON_HOST(erfinv, erfinv(x))
__ROSEHIP_ON_HOST(erfcinv, erfcinv(x))
__ROSEHIP_ON_HOST(normcdf, __builtin_erfcl(-x / root_2) / 2)
__ROSEHIP_ON_HOST(normcdfinv, 0 - root_2 * erfcinv(2 * x))
#undef __ROSEHIP_ON_HOST
#undef __ROSEHIP_ON_HOST_FOR

__ROSEHIP_YIELDS inline void sincospi(double x, double *sine, double *cosine)
{
    *sine = sinpi(x);
    *cosine = cospi(x);
}

__ROSEHIP_YIELDS inline void sincospif(float x, float *sine, float *cosine)
{
    *sine = sinpif(x);
    *cosine = cospif(x);
}

#endif
