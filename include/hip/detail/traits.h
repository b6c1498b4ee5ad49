/* The little of <type_traits> that these headers need: hiprtc has no standard library. */
#ifndef ROSEHIP_DETAIL_TRAITS_H
#define ROSEHIP_DETAIL_TRAITS_H

#include <hip/detail/qualifiers.h>

extern "C++" {
namespace __rosehip
{
template <bool Condition, class T = int> struct enable {
};
template <class T> struct enable<true, T> {
    typedef T type;
};
template <bool Condition, class T = int> using enable_if = typename enable<Condition, T>::type;

/* Keeps a parameter out of deduction. */
template <class T> using same_as = enable_if<true, T>;

template <class T> __host__ __device__ T &&value_of();
template <class... T> __host__ __device__ int accept(T...);
/* `int`, if every From converts to To. */
template <class To, class... From>
using if_converts = decltype(accept<enable_if<sizeof(From) != 0, To>...>(value_of<From>()...));

template <class To, class From> __ROSEHIP_HD To bit_cast(const From &from)
{
    static_assert(sizeof(To) == sizeof(From), "the sizes differ");
    To to;
    __builtin_memcpy((void *)&to, (const void *)&from, sizeof to);
    return to;
}
} // namespace __rosehip
}

#endif
