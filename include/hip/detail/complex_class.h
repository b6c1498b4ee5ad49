/* The class of complex numbers that rocBLAS and rocSPARSE give to programs in HIP. */
#ifndef HIP_DETAIL_COMPLEX_CLASS_H
#define HIP_DETAIL_COMPLEX_CLASS_H

#include <complex>
#include <hip/hip_runtime.h>
#include <ostream>

#define __ROSEHIP_COMPLEX_ARITHMETIC(Z, op)                                                                            \
    friend __host__ __device__ Z operator op(Z left, const Z &right)                                                   \
    {                                                                                                                  \
        return left op## = right;                                                                                      \
    }

/* Each library's class is a type of its own. Division is Smith's, which does not overflow in between. */
#define __ROSEHIP_COMPLEX_CLASS(Z)                                                                                     \
    template <class T> class Z                                                                                         \
    {                                                                                                                  \
        T x, y;                                                                                                        \
                                                                                                                       \
    public:                                                                                                            \
        using value_type = T;                                                                                          \
        Z() = default;                                                                                                 \
        __host__ __device__ constexpr Z(T re, T im = 0) : x(re), y(im) {}                                              \
        __host__ __device__ constexpr Z(const std::complex<T> &z) : x(z.real()), y(z.imag()) {}                        \
        template <class U> __host__ __device__ explicit constexpr Z(const Z<U> &z) : x(z.real()), y(z.imag()) {}       \
        __host__ __device__ constexpr operator std::complex<T>() const { return {x, y}; }                              \
        __host__ __device__ explicit constexpr operator bool() const { return x != 0 || y != 0; }                      \
        __host__ __device__ constexpr T real() const { return x; }                                                     \
        __host__ __device__ constexpr T imag() const { return y; }                                                     \
        __host__ __device__ void real(T re) { x = re; }                                                                \
        __host__ __device__ void imag(T im) { y = im; }                                                                \
        __host__ __device__ Z operator+() const { return *this; }                                                      \
        __host__ __device__ Z operator-() const { return {-x, -y}; }                                                   \
        __host__ __device__ Z &operator+=(const Z &z) { return *this = {x + z.x, y + z.y}; }                           \
        __host__ __device__ Z &operator-=(const Z &z) { return *this = {x - z.x, y - z.y}; }                           \
        __host__ __device__ Z &operator*=(const Z &z) { return *this = {x * z.x - y * z.y, x * z.y + y * z.x}; }       \
        __host__ __device__ Z &operator/=(const Z &z)                                                                  \
        {                                                                                                              \
            bool turns = ::fabs(z.x) < ::fabs(z.y);                                                                    \
            Z top = turns ? Z(y, -x) : *this, bottom = turns ? Z(z.y, -z.x) : z;                                       \
            T ratio = bottom.y / bottom.x, scale = bottom.x + bottom.y * ratio;                                        \
            return *this = {(top.x + top.y * ratio) / scale, (top.y - top.x * ratio) / scale};                         \
        }                                                                                                              \
        __ROSEHIP_COMPLEX_ARITHMETIC(Z, +)                                                                             \
        __ROSEHIP_COMPLEX_ARITHMETIC(Z, -)                                                                             \
        __ROSEHIP_COMPLEX_ARITHMETIC(Z, *)                                                                             \
        __ROSEHIP_COMPLEX_ARITHMETIC(Z, /)                                                                             \
        friend __host__ __device__ constexpr bool operator==(const Z &a, const Z &b)                                   \
        {                                                                                                              \
            return a.x == b.x && a.y == b.y;                                                                           \
        }                                                                                                              \
        friend __host__ __device__ constexpr bool operator!=(const Z &a, const Z &b) { return !(a == b); }             \
        friend __host__ __device__ T asum(const Z &z) { return ::fabs(z.x) + ::fabs(z.y); }                            \
        friend std::ostream &operator<<(std::ostream &out, const Z &z)                                                 \
        {                                                                                                              \
            return out << '(' << z.x << ',' << z.y << ')';                                                             \
        }                                                                                                              \
    };                                                                                                                 \
    namespace std                                                                                                      \
    {                                                                                                                  \
    template <class T> __host__ __device__ constexpr T real(const Z<T> &z)                                             \
    {                                                                                                                  \
        return z.real();                                                                                               \
    }                                                                                                                  \
    template <class T> __host__ __device__ constexpr T imag(const Z<T> &z)                                             \
    {                                                                                                                  \
        return z.imag();                                                                                               \
    }                                                                                                                  \
    template <class T> __host__ __device__ constexpr Z<T> conj(const Z<T> &z)                                          \
    {                                                                                                                  \
        return {z.real(), -z.imag()};                                                                                  \
    }                                                                                                                  \
    template <class T> __host__ __device__ constexpr T norm(const Z<T> &z)                                             \
    {                                                                                                                  \
        return z.real() * z.real() + z.imag() * z.imag();                                                              \
    }                                                                                                                  \
    template <class T> __host__ __device__ T abs(const Z<T> &z)                                                        \
    {                                                                                                                  \
        return ::hypot(z.real(), z.imag());                                                                            \
    }                                                                                                                  \
    }

#endif
