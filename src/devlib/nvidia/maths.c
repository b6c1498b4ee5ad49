/* The maths that NVIDIA's libdevice has, and the approximations that the hardware has. */
#include "devlib/devlib.h"

#define FORWARD(type, ours, theirs, parameters, arguments)                                                             \
    RH_CONST type theirs parameters;                                                                                   \
    type ours parameters                                                                                               \
    {                                                                                                                  \
        return theirs arguments;                                                                                       \
    }
#define RENAMED(ours, theirs)                                                                                          \
    FORWARD(float, __ocml_##ours##_f32, __nv_##theirs##f, (float x), (x))                                              \
    FORWARD(double, __ocml_##ours##_f64, __nv_##theirs, (double x), (x))
#define UNARY(name) RENAMED(name, name)
#define BINARY(name)                                                                                                   \
    FORWARD(float, __ocml_##name##_f32, __nv_##name##f, (float x, float y), (x, y))                                    \
    FORWARD(double, __ocml_##name##_f64, __nv_##name, (double x, double y), (x, y))

UNARY(acos)
UNARY(acosh)
UNARY(asin)
UNARY(asinh)
UNARY(atan)
UNARY(atanh)
UNARY(cbrt)
UNARY(cos)
UNARY(cosh)
UNARY(cospi)
UNARY(erf)
UNARY(erfc)
UNARY(erfcinv)
UNARY(erfcx)
UNARY(erfinv)
UNARY(exp)
UNARY(exp10)
UNARY(exp2)
UNARY(expm1)
UNARY(j0)
UNARY(j1)
UNARY(lgamma)
UNARY(log)
UNARY(log10)
UNARY(log1p)
UNARY(log2)
UNARY(rcbrt)
UNARY(rsqrt)
UNARY(sin)
UNARY(sinh)
UNARY(sinpi)
UNARY(tan)
UNARY(tanh)
UNARY(tgamma)
UNARY(y0)
UNARY(y1)
RENAMED(i0, cyl_bessel_i0)
RENAMED(i1, cyl_bessel_i1)
RENAMED(ncdf, normcdf)
RENAMED(ncdfinv, normcdfinv)
BINARY(atan2)
BINARY(fmod)
FORWARD(float, __rh_pow_f32, __nv_powf, (float x, float y), (x, y))
FORWARD(double, __rh_pow_f64, __nv_pow, (double x, double y), (x, y))
BINARY(remainder)
BINARY(rhypot)
/* The double one overflows beside the largest number, where the shared one does not. */
FORWARD(float, __ocml_hypot_f32, __nv_hypotf, (float x, float y), (x, y))

RH_CONST double __nv_jn(int32_t order, double x), __nv_yn(int32_t order, double x);

/* Of the series for J_n(x), (x / 2)^n / n!. */
RH_INLINE double first_term(int32_t n, double x)
{
    double term = 1;
    for (int32_t k = 1; k <= n && term != 0; k++)
        term *= x / 2 / k;
    return term;
}

/* libdevice takes no negative order, and overflows at and near zero. */
double __rh_jn(int32_t order, double x)
{
    int32_t n = order < 0 ? -order : order;
    bool tiny = __builtin_fabs(x) < 0x1p-30;
    double value = tiny ? first_term(n, x) : __nv_jn(n, x);
    return order < 0 && order & 1 ? -value : value;
}

double __rh_yn(int32_t order, double x)
{
    double value = x == 0 ? -__builtin_inf() : __nv_yn(order < 0 ? -order : order, x);
    return order < 0 && order & 1 ? -value : value;
}

/* libdevice's powi multiplies in the argument's own precision, and its error grows with the power. */
float __rh_pown_f32(float x, int32_t n)
{
    return n == (int16_t)n ? __nv_powf(x, (float)n) : (float)__nv_pow(x, n);
}

double __rh_pown_f64(double x, int32_t n)
{
    return __nv_pow(x, n);
}

#define SINE_AND_COSINE(type, ours, theirs)                                                                            \
    void theirs(type x, type *sine, type *cosine);                                                                     \
    type ours(type x, RH_PRIVATE type *cosine)                                                                         \
    {                                                                                                                  \
        type sine;                                                                                                     \
        theirs(x, &sine, (type *)cosine);                                                                              \
        return sine;                                                                                                   \
    }
SINE_AND_COSINE(float, __ocml_sincos_f32, __nv_sincosf)
SINE_AND_COSINE(double, __ocml_sincos_f64, __nv_sincos)
SINE_AND_COSINE(float, __ocml_sincospi_f32, __nv_sincospif)
SINE_AND_COSINE(double, __ocml_sincospi_f64, __nv_sincospi)

/* These need no libdevice. AMD's own instructions flush denormals too. */
RH_CONST float approximate_sin(float x) __asm("llvm.nvvm.sin.approx.f");
RH_CONST float approximate_cos(float x) __asm("llvm.nvvm.cos.approx.f");
RH_CONST float approximate_exp2(float x) __asm("llvm.nvvm.ex2.approx.ftz.f32");
RH_CONST float approximate_log2(float x) __asm("llvm.nvvm.lg2.approx.f");
RH_CONST float approximate_rcp(float x) __asm("llvm.nvvm.rcp.approx.ftz.f");
RH_CONST float approximate_sqrt(float x) __asm("llvm.nvvm.sqrt.approx.f");
RH_CONST float approximate_divide(float x, float y) __asm("llvm.nvvm.div.full");

float __rh_fast_loose_divide_f32(float x, float y)
{
    return approximate_divide(x, y);
}

#define APPROXIMATE(name, expression)                                                                                  \
    float name(float x)                                                                                                \
    {                                                                                                                  \
        return expression;                                                                                             \
    }
APPROXIMATE(__ocml_native_sin_f32, approximate_sin(x))
APPROXIMATE(__ocml_native_cos_f32, approximate_cos(x))
APPROXIMATE(__ocml_native_exp_f32, approximate_exp2(x * 0x1.715476p+0f))
APPROXIMATE(__ocml_native_exp10_f32, approximate_exp2(x * 0x1.a934f0p+1f))
APPROXIMATE(__ocml_native_log2_f32, approximate_log2(x))
APPROXIMATE(__ocml_native_log_f32, approximate_log2(x) * 0x1.62e430p-1f)
APPROXIMATE(__ocml_native_log10_f32, approximate_log2(x) * 0x1.344136p-2f)
APPROXIMATE(__rh_amdgcn_exp2_f32, approximate_exp2(x))
APPROXIMATE(__rh_amdgcn_log_f32, approximate_log2(x))
APPROXIMATE(__rh_amdgcn_rcp_f32, approximate_rcp(x))
APPROXIMATE(__rh_fast_loose_sqrt_f32, approximate_sqrt(x))
