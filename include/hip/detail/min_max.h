/* The host's min and max of numbers that an int cannot hold. Clang's own take two ints there, and would narrow any
 * other pair. A pack is the least special of templates, so std's and a program's own are preferred. */
#ifndef ROSEHIP_DETAIL_MIN_MAX_H
#define ROSEHIP_DETAIL_MIN_MAX_H

#if !defined(__HIPCC_RTC__) && !defined(__HIP_NO_HOST_MIN_MAX_IN_GLOBAL_NAMESPACE__)
#include <type_traits>

namespace __rosehip
{
/* The type of a sum, but one that holds both an int and an unsigned. There is none if that is an int. */
template <class... T> struct operands;
template <class A, class B, class Sum = decltype(A() + B()), bool Differ = !__is_same(decltype(+A()), decltype(+B()))>
std::enable_if<!__is_class(A) && !__is_class(B) && __is_arithmetic(Sum) && !__is_same(Sum, int),
               typename std::conditional<__is_same(Sum, unsigned) && Differ, long long, Sum>::type>
widest_of(operands<A, B> *);
template <class... T> using widest = typename decltype(widest_of((operands<T...> *)nullptr))::type;

/* As with fmin and fmax, a NaN gives way to a number. */
template <class T, bool = __is_floating_point(T)> struct extremes {
    static T least(T a, T b) { return __builtin_elementwise_minnum(a, b); }
    static T most(T a, T b) { return __builtin_elementwise_maxnum(a, b); }
};

/* A negative number is below any unsigned one, as it is in a kernel. */
template <class T> struct extremes<T, false> {
    template <class A, class B> static bool is_less(A a, B b) { return (+a < 0) != (+b < 0) ? +a < 0 : T(a) < T(b); }
    template <class A, class B> static T least(A a, B b) { return is_less(a, b) ? T(a) : T(b); }
    template <class A, class B> static T most(A a, B b) { return is_less(a, b) ? T(b) : T(a); }
};
} // namespace __rosehip

template <class... T> inline __rosehip::widest<T...> min(T... pair)
{
    return __rosehip::extremes<__rosehip::widest<T...>>::least(pair...);
}

template <class... T> inline __rosehip::widest<T...> max(T... pair)
{
    return __rosehip::extremes<__rosehip::widest<T...>>::most(pair...);
}
#endif

#endif
