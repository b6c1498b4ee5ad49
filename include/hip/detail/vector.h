/* The class behind the vector types. Every operator is a free template, so that a program's own operator for a
 * vector type, as CUDA programs define them, is preferred rather than ambiguous. */
#ifndef ROSEHIP_DETAIL_VECTOR_H
#define ROSEHIP_DETAIL_VECTOR_H

#include <hip/detail/traits.h>

extern "C++" {
template <class T, unsigned N> struct HIP_vector_base;
template <class T> struct HIP_vector_base<T, 1> {
    T x;
    HIP_vector_base() = default;
    __ROSEHIP_HD constexpr HIP_vector_base(T a, T = T(), T = T(), T = T()) : x(a) {}
    __ROSEHIP_HD constexpr T __at(unsigned) const { return x; }
};
template <class T> struct alignas(2 * sizeof(T)) HIP_vector_base<T, 2> {
    T x, y;
    HIP_vector_base() = default;
    __ROSEHIP_HD constexpr HIP_vector_base(T a, T b, T = T(), T = T()) : x(a), y(b) {}
    __ROSEHIP_HD constexpr T __at(unsigned i) const { return i == 0 ? x : y; }
};
template <class T> struct HIP_vector_base<T, 3> {
    T x, y, z;
    HIP_vector_base() = default;
    __ROSEHIP_HD constexpr HIP_vector_base(T a, T b, T c, T = T()) : x(a), y(b), z(c) {}
    __ROSEHIP_HD constexpr T __at(unsigned i) const { return i == 0 ? x : i == 1 ? y : z; }
};
template <class T> struct alignas(4 * sizeof(T)) HIP_vector_base<T, 4> {
    T x, y, z, w;
    HIP_vector_base() = default;
    __ROSEHIP_HD constexpr HIP_vector_base(T a, T b, T c, T d) : x(a), y(b), z(c), w(d) {}
    __ROSEHIP_HD constexpr T __at(unsigned i) const { return i == 0 ? x : i == 1 ? y : i == 2 ? z : w; }
};

template <class T, unsigned N> struct HIP_vector_type : HIP_vector_base<T, N> {
    typedef T value_type;

    HIP_vector_type() = default;

    template <class X, class... U, __rosehip::enable_if<sizeof...(U) + 1 == N> = 0,
              __rosehip::if_converts<T, X, U...> = 0>
    __ROSEHIP_HD constexpr HIP_vector_type(X first, U... others) noexcept
        : HIP_vector_base<T, N>(static_cast<T>(first), static_cast<T>(others)...)
    {
    }

    template <class U, __rosehip::enable_if<(N > 1 && sizeof(U))> = 0, __rosehip::if_converts<T, U> = 0>
    __ROSEHIP_HD constexpr explicit HIP_vector_type(U all) noexcept
        : HIP_vector_base<T, N>(static_cast<T>(all), static_cast<T>(all), static_cast<T>(all), static_cast<T>(all))
    {
    }

    template <class U>
    __ROSEHIP_HD constexpr explicit HIP_vector_type(const HIP_vector_type<U, N> &other) noexcept
        : HIP_vector_base<T, N>(static_cast<T>(other.__at(0)), static_cast<T>(other.__at(1)),
                                static_cast<T>(other.__at(2)), static_cast<T>(other.__at(3)))
    {
    }

    __ROSEHIP_HD T &operator[](__SIZE_TYPE__ i) noexcept { return reinterpret_cast<T *>(this)[i]; }
    __ROSEHIP_HD const T &operator[](__SIZE_TYPE__ i) const noexcept { return reinterpret_cast<const T *>(this)[i]; }

    /* Takes four values whatever N is, so that the operators are written once. */
    template <class U> static __ROSEHIP_HD constexpr HIP_vector_type __of(U a, U b, U c, U d)
    {
        return HIP_vector_type(HIP_vector_base<T, N>(T(a), T(b), T(c), T(d)), nullptr);
    }

private:
    __ROSEHIP_HD constexpr HIP_vector_type(const HIP_vector_base<T, N> &base, decltype(nullptr))
        : HIP_vector_base<T, N>(base)
    {
    }
};

#define __ROSEHIP_V HIP_vector_type<T, N>

#define __ROSEHIP_BINARY(op, assign)                                                                                   \
    template <class T, unsigned N, class = decltype(T() op T(1))>                                                      \
    __ROSEHIP_HD constexpr __ROSEHIP_V operator op(const __ROSEHIP_V &a, const __ROSEHIP_V &b) noexcept                \
    {                                                                                                                  \
        return __ROSEHIP_V::__of(a.__at(0) op b.__at(0), a.__at(1) op b.__at(1), a.__at(2) op b.__at(2),               \
                                 a.__at(3) op b.__at(3));                                                              \
    }                                                                                                                  \
    template <class T, unsigned N, class U, __rosehip::if_converts<T, U> = 0, class = decltype(T() op T(1))>           \
    __ROSEHIP_HD constexpr __ROSEHIP_V operator op(const __ROSEHIP_V &a, U b) noexcept                                 \
    {                                                                                                                  \
        return a op __ROSEHIP_V(b);                                                                                    \
    }                                                                                                                  \
    template <class T, unsigned N, class U, __rosehip::if_converts<T, U> = 0, class = decltype(T() op T(1))>           \
    __ROSEHIP_HD constexpr __ROSEHIP_V operator op(U a, const __ROSEHIP_V &b) noexcept                                 \
    {                                                                                                                  \
        return __ROSEHIP_V(a) op b;                                                                                    \
    }                                                                                                                  \
    template <class T, unsigned N, class = decltype(T() op T(1))>                                                      \
    __ROSEHIP_HD __ROSEHIP_V &operator assign(__ROSEHIP_V &a, const __ROSEHIP_V &b) noexcept                           \
    {                                                                                                                  \
        return a = a op b;                                                                                             \
    }

#define __ROSEHIP_ARITHMETIC(op, assign)                                                                               \
    __ROSEHIP_BINARY(op, assign)                                                                                       \
    template <class T, unsigned N, class U, __rosehip::if_converts<T, U> = 0>                                          \
    __ROSEHIP_HD __ROSEHIP_V &operator assign(__ROSEHIP_V &a, U b) noexcept                                            \
    {                                                                                                                  \
        return a = a op __ROSEHIP_V(b);                                                                                \
    }

#define __ROSEHIP_STEP(op, amount)                                                                                     \
    template <class T, unsigned N> __ROSEHIP_HD __ROSEHIP_V &operator op(__ROSEHIP_V &a) noexcept                      \
    {                                                                                                                  \
        return a = a + __ROSEHIP_V(amount);                                                                            \
    }                                                                                                                  \
    template <class T, unsigned N> __ROSEHIP_HD __ROSEHIP_V operator op(__ROSEHIP_V &a, int) noexcept                  \
    {                                                                                                                  \
        __ROSEHIP_V before = a;                                                                                        \
        op a;                                                                                                          \
        return before;                                                                                                 \
    }

#define __ROSEHIP_COMPARISON(op, join)                                                                                 \
    template <class T, unsigned N>                                                                                     \
    __ROSEHIP_HD constexpr bool operator op(const __ROSEHIP_V &a, const __ROSEHIP_V &b) noexcept                       \
    {                                                                                                                  \
        return a.__at(0) op b.__at(0) join a.__at(1) op b.__at(1) join a.__at(2) op b.__at(2) join a.__at(3)           \
            op b.__at(3);                                                                                              \
    }                                                                                                                  \
    template <class T, unsigned N, class U, __rosehip::if_converts<T, U> = 0>                                          \
    __ROSEHIP_HD constexpr bool operator op(const __ROSEHIP_V &a, U b) noexcept                                        \
    {                                                                                                                  \
        return a op __ROSEHIP_V(b);                                                                                    \
    }                                                                                                                  \
    template <class T, unsigned N, class U, __rosehip::if_converts<T, U> = 0>                                          \
    __ROSEHIP_HD constexpr bool operator op(U a, const __ROSEHIP_V &b) noexcept                                        \
    {                                                                                                                  \
        return __ROSEHIP_V(a) op b;                                                                                    \
    }

__ROSEHIP_ARITHMETIC(+, +=)
__ROSEHIP_ARITHMETIC(-, -=)
__ROSEHIP_ARITHMETIC(*, *=)
__ROSEHIP_ARITHMETIC(/, /=)
__ROSEHIP_BINARY(%, %=)
__ROSEHIP_BINARY(&, &=)
__ROSEHIP_BINARY(|, |=)
__ROSEHIP_BINARY(^, ^=)
__ROSEHIP_BINARY(<<, <<=)
__ROSEHIP_BINARY(>>, >>=)
__ROSEHIP_STEP(++, 1)
__ROSEHIP_STEP(--, -1)
__ROSEHIP_COMPARISON(==, &&)
__ROSEHIP_COMPARISON(!=, ||)

template <class T, unsigned N, __rosehip::enable_if<(T(-1) < T(1))> = 0>
__ROSEHIP_HD constexpr __ROSEHIP_V operator-(const __ROSEHIP_V &a) noexcept
{
    return __ROSEHIP_V::__of(-a.__at(0), -a.__at(1), -a.__at(2), -a.__at(3));
}

template <class T, unsigned N, class = decltype(~T())>
__ROSEHIP_HD constexpr __ROSEHIP_V operator~(const __ROSEHIP_V &a) noexcept
{
    return __ROSEHIP_V::__of(~a.__at(0), ~a.__at(1), ~a.__at(2), ~a.__at(3));
}

#undef __ROSEHIP_COMPARISON
#undef __ROSEHIP_STEP
#undef __ROSEHIP_ARITHMETIC
#undef __ROSEHIP_BINARY
#undef __ROSEHIP_V
}

#endif
