/* What the libraries' kernels share. They use nothing that depends on the chip or on the size of a warp. */
#ifndef RH_LIBRARIES_COMMON_KERNEL_H
#define RH_LIBRARIES_COMMON_KERNEL_H

#include <hip/hip_runtime.h>

#include "libraries/common/view.h"

#define RH_DEVICE static __device__ inline

/* Go over what rh_job_launch() was given. */
#define RH_EACH_X(i, count)                                                                                            \
    for (int64_t i = (int64_t)blockIdx.x * blockDim.x + threadIdx.x; i < (count); i += (int64_t)gridDim.x * blockDim.x)
#define RH_EACH_Y(i, count)                                                                                            \
    for (int64_t i = (int64_t)blockIdx.y * blockDim.y + threadIdx.y; i < (count); i += (int64_t)gridDim.y * blockDim.y)

constexpr int block_size = 256;

template <class R> struct Complex {
    R re, im;

    Complex() = default;
    __device__ Complex(R real, R imaginary = 0) : re(real), im(imaginary) {}
    __device__ Complex operator-() const { return {-re, -im}; }
    __device__ friend Complex operator+(Complex a, Complex b) { return {a.re + b.re, a.im + b.im}; }
    __device__ friend Complex operator-(Complex a, Complex b) { return {a.re - b.re, a.im - b.im}; }
    __device__ friend bool operator==(Complex a, Complex b) { return a.re == b.re && a.im == b.im; }
    __device__ friend bool operator!=(Complex a, Complex b) { return !(a == b); }
    __device__ friend Complex operator*(Complex a, Complex b)
    {
        return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
    }
    /* Smith's way, which does not overflow in between. */
    __device__ friend Complex operator/(Complex a, Complex b)
    {
        if (fabs(b.re) < fabs(b.im)) {
            a = {a.im, -a.re};
            b = {b.im, -b.re};
        }
        R ratio = b.im / b.re, scale = b.re + b.im * ratio;
        return {(a.re + a.im * ratio) / scale, (a.im - a.re * ratio) / scale};
    }
};

using f32 = float;
using f64 = double;
using c32 = Complex<float>;
using c64 = Complex<double>;
using i64 = int64_t;

template <class T> RH_DEVICE T real_part(T x)
{
    return x;
}

template <class R> RH_DEVICE R real_part(Complex<R> z)
{
    return z.re;
}

template <class T> RH_DEVICE T imaginary_part(T)
{
    return 0;
}

template <class R> RH_DEVICE R imaginary_part(Complex<R> z)
{
    return z.im;
}

template <class T> using Real = decltype(real_part(T()));
template <class T> constexpr bool is_complex = sizeof(T) != sizeof(Real<T>);

template <class T> RH_DEVICE T make(double re, double im)
{
    if constexpr (is_complex<T>)
        return T((Real<T>)re, (Real<T>)im);
    else
        return (T)re;
}

template <class T> RH_DEVICE T conjugated(T x, bool is_wanted = true)
{
    if constexpr (is_complex<T>)
        x.im = is_wanted ? -x.im : x.im;
    return x;
}

template <class T> RH_DEVICE Real<T> magnitude(T x)
{
    if constexpr (is_complex<T>)
        return hypot(x.re, x.im);
    else
        return fabs(x);
}

template <class R> RH_DEVICE R load_real(const void *array, int64_t i, rh_number type)
{
    if constexpr (__is_same(R, i64))
        return type == RH_I8    ? ((const int8_t *)array)[i]
               : type == RH_I32 ? ((const int32_t *)array)[i]
                                : ((const i64 *)array)[i];
    else if (type == RH_F32)
        return ((const float *)array)[i];
    else if (type == RH_F64 && sizeof(R) == sizeof(double))
        return (R)((const double *)array)[i];
    else
        return type == RH_F16 ? (float)((const _Float16 *)array)[i] : (float)((const __bf16 *)array)[i];
}

/* The array's type is T or a narrower one. */
template <class T> RH_DEVICE T load(const void *array, int64_t i, rh_number type)
{
    if constexpr (is_complex<T>)
        if (rh_is_complex(type))
            return {load_real<Real<T>>(array, 2 * i, rh_real_of(type)),
                    load_real<Real<T>>(array, 2 * i + 1, rh_real_of(type))};
    return load_real<Real<T>>(array, i, type);
}

template <class R> RH_DEVICE void store_real(void *array, int64_t i, rh_number type, R value)
{
    if constexpr (__is_same(R, i64)) {
        if (type == RH_I32)
            ((int32_t *)array)[i] = (int32_t)value;
        else
            ((i64 *)array)[i] = value;
    } else if (type == RH_F32) {
        ((float *)array)[i] = (float)value;
    } else if (type == RH_F64) {
        ((double *)array)[i] = value;
    } else if (type == RH_F16) {
        ((_Float16 *)array)[i] = (_Float16)(float)value;
    } else {
        ((__bf16 *)array)[i] = (__bf16)(float)value;
    }
}

template <class T> RH_DEVICE void store(void *array, int64_t i, rh_number type, T value)
{
    bool has_parts = is_complex<T> && rh_is_complex(type);
    store_real(array, has_parts ? 2 * i : i, rh_real_of(type), real_part(value));
    if (has_parts)
        store_real(array, 2 * i + 1, rh_real_of(type), imaginary_part(value));
}

template <class T> RH_DEVICE T value_of(const rh_scalar &scalar)
{
    return scalar.address ? load<T>(scalar.address, 0, scalar.type) : make<T>(scalar.re, scalar.im);
}

/* A factor of one leaves infinities alone. */
template <class T> RH_DEVICE T times(T factor, T x)
{
    return is_complex<T> && factor == T(1) ? x : factor * x;
}

/* Defines a kernel for each type, from a template of the same name. */
#define RH_KERNEL(name, T, Argument)                                                                                   \
    extern "C" __global__ void __launch_bounds__(block_size) name##_##T(const Argument argument)                       \
    {                                                                                                                  \
        name<T>(argument);                                                                                             \
    }
#define RH_CLASSIC_KERNELS(name, Argument)                                                                             \
    RH_KERNEL(name, f32, Argument)                                                                                     \
    RH_KERNEL(name, f64, Argument) RH_KERNEL(name, c32, Argument) RH_KERNEL(name, c64, Argument)
#define RH_PLAIN_KERNEL extern "C" __global__ void __launch_bounds__(block_size)

#endif
