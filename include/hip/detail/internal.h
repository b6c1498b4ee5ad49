/* __hip_internal: ROCm's stand-ins for <cstdint>, <type_traits> and <utility>, which hiprtc lacks. */
#ifndef ROSEHIP_DETAIL_INTERNAL_H
#define ROSEHIP_DETAIL_INTERNAL_H

#include <hip/hip_common.h>

#define __ROSEHIP_EXACT(bits, T)                                                                                       \
    typedef signed T __hip_int##bits##_t;                                                                              \
    typedef unsigned T __hip_uint##bits##_t;                                                                           \
    namespace __hip_internal                                                                                           \
    {                                                                                                                  \
    typedef signed T int##bits##_t;                                                                                    \
    typedef unsigned T uint##bits##_t;                                                                                 \
    }
__ROSEHIP_EXACT(8, char)
__ROSEHIP_EXACT(16, short)
__ROSEHIP_EXACT(32, int)
__ROSEHIP_EXACT(64, long long)
#undef __ROSEHIP_EXACT

extern "C++" {
namespace __hip_internal
{
typedef __SIZE_TYPE__ size_t;

template <class T, T Value> struct integral_constant {
    typedef T value_type;
    typedef integral_constant type;
    static constexpr T value = Value;
    __ROSEHIP_HOST_DEVICE constexpr operator T() const { return Value; }
    __ROSEHIP_HOST_DEVICE constexpr T operator()() const { return Value; }
};
#if __cplusplus < 201703L
template <class T, T Value> constexpr T integral_constant<T, Value>::value;
#endif
template <bool Value> using bool_constant = integral_constant<bool, Value>;
template <bool Value> using true_or_false_type = bool_constant<Value>;
typedef bool_constant<true> true_type;
typedef bool_constant<false> false_type;

template <class T> struct type_identity {
    typedef T type;
};
template <bool Condition, class T = void> struct enable_if {
};
template <class T> struct enable_if<true, T> : type_identity<T> {
};
template <bool Condition, class Yes, class No> struct conditional : type_identity<Yes> {
};
template <class Yes, class No> struct conditional<false, Yes, No> : type_identity<No> {
};

template <class T> struct remove_reference : type_identity<T> {
};
template <class T> struct remove_reference<T &> : type_identity<T> {
};
template <class T> struct remove_reference<T &&> : type_identity<T> {
};
template <class T> struct remove_cv : type_identity<T> {
};
template <class T> struct remove_cv<const T> : type_identity<T> {
};
template <class T> struct remove_cv<volatile T> : type_identity<T> {
};
template <class T> struct remove_cv<const volatile T> : type_identity<T> {
};
template <class T> struct remove_cvref : remove_cv<typename remove_reference<T>::type> {
};

template <class A, class B> struct is_same : false_type {
};
template <class T> struct is_same<T, T> : true_type {
};

template <class T, class... Others> struct __is_among : false_type {
};
template <class T, class First, class... Others>
struct __is_among<T, First, Others...>
    : bool_constant<is_same<typename remove_cv<T>::type, First>::value || __is_among<T, Others...>::value> {
};

template <class T> struct is_void : __is_among<T, void>::type {
};
template <class T>
struct is_integral
    : __is_among<T, int, unsigned, long, unsigned long, long long, unsigned long long, short, unsigned short, char,
                 signed char, unsigned char, bool, wchar_t, char16_t, char32_t>::type {
};
template <class T> struct is_floating_point : __is_among<T, float, double, long double>::type {
};
template <class T> struct is_arithmetic : bool_constant<is_integral<T>::value || is_floating_point<T>::value> {
};
template <class T, bool = is_arithmetic<T>::value> struct is_signed : false_type {
};
template <class T> struct is_signed<T, true> : bool_constant<(T(-1) < T(1))> {
};
template <class T> struct is_standard_layout : bool_constant<__is_standard_layout(T)> {
};
template <class T> struct is_trivial : bool_constant<__is_trivial(T)> {
};
template <class T> struct alignment_of : integral_constant<size_t, alignof(T)> {
};

template <class T, T... I> struct integer_sequence {
    typedef T value_type;
    static __ROSEHIP_HOST_DEVICE constexpr size_t size() { return sizeof...(I); }
};
template <size_t... I> using index_sequence = integer_sequence<size_t, I...>;
template <size_t N, size_t... I> struct __count_up : __count_up<N - 1, N - 1, I...> {
};
template <size_t... I> struct __count_up<0, I...> : type_identity<index_sequence<I...>> {
};
template <size_t N> using make_index_sequence = typename __count_up<N>::type;
} // namespace __hip_internal
}

#endif
