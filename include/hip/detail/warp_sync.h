/* The warp functions that HIP_DISABLE_WARP_SYNC_BUILTINS leaves out. Programs define these names for themselves, so
 * each is a template, which gives way to a plain function, and no other header calls them. */
#ifndef ROSEHIP_DETAIL_WARP_SYNC_H
#define ROSEHIP_DETAIL_WARP_SYNC_H

#include <hip/detail/warp.h>

namespace __rosehip
{
/* The type that __reduce_*_sync works in: T, but `Int` for what C promotes to an int. */
template <class T, class Int, bool = __is_class(T)> struct reduced {
    typedef T type;
};
template <class T, class Int> struct reduced<T, Int, false> {
    static __device__ Int of(int);
    template <class Other> static __device__ Other of(Other);
    typedef decltype(of(+value_of<T>())) type;
};

/* ROCm's bitwise reductions have a form for int only when a program asks for it. */
#ifdef HIP_ENABLE_EXTRA_WARP_SYNC_TYPES
typedef int reduced_bits;
#else
typedef unsigned reduced_bits;
#endif
} // namespace __rosehip

template <int = 0> __ROSEHIP_D unsigned long long __activemask()
{
    return __rh_active_mask();
}

template <class Mask> __ROSEHIP_D void __syncwarp(Mask mask)
{
    __rh_warp_sync((__rosehip::lane_mask)mask);
}

template <int = 0> __ROSEHIP_D void __syncwarp()
{
    __rh_warp_sync(__rh_active_mask());
}

template <class Mask> __ROSEHIP_D unsigned long long __ballot_sync(Mask mask, int predicate)
{
    return __rh_ballot((__rosehip::lane_mask)mask, predicate != 0);
}

template <class Mask> __ROSEHIP_D int __any_sync(Mask mask, int predicate)
{
    return __rh_ballot((__rosehip::lane_mask)mask, predicate != 0) != 0;
}

template <class Mask> __ROSEHIP_D int __all_sync(Mask mask, int predicate)
{
    return __rh_ballot((__rosehip::lane_mask)mask, predicate == 0) == 0;
}

#define __ROSEHIP_MASKED_SHUFFLE(name, Operand, move)                                                                  \
    template <class Mask, class T> __ROSEHIP_D T name(Mask mask, T value, Operand operand, int width = warpSize)       \
    {                                                                                                                  \
        return __rosehip::shuffle<move>((__rosehip::lane_mask)mask, value, (unsigned)operand, width);                  \
    }
__ROSEHIP_MASKED_SHUFFLE(__shfl_sync, int, __rh_shuffle_index)
__ROSEHIP_MASKED_SHUFFLE(__shfl_up_sync, unsigned, __rh_shuffle_up)
__ROSEHIP_MASKED_SHUFFLE(__shfl_down_sync, unsigned, __rh_shuffle_down)
__ROSEHIP_MASKED_SHUFFLE(__shfl_xor_sync, int, __rh_shuffle_xor)
#undef __ROSEHIP_MASKED_SHUFFLE

template <class Mask, class T> __ROSEHIP_D unsigned long long __match_any_sync(Mask mask, T value)
{
    return __rosehip::match_any((__rosehip::lane_mask)mask, value);
}

template <class Mask, class T> __ROSEHIP_D unsigned long long __match_all_sync(Mask mask, T value, int *is_uniform)
{
    return __rosehip::match_all((__rosehip::lane_mask)mask, value, is_uniform);
}

template <class T> __ROSEHIP_D unsigned long long __match_any(T value)
{
    return __rosehip::match_any(__rh_active_mask(), value);
}

template <class T> __ROSEHIP_D unsigned long long __match_all(T value, int *is_uniform)
{
    return __rosehip::match_all(__rh_active_mask(), value, is_uniform);
}

#define __ROSEHIP_REDUCTION(name, functor, op, unsigned_op, Int, expression)                                           \
    template <class Mask, class Value, class T = typename __rosehip::reduced<Value, Int>::type>                        \
    __ROSEHIP_D T __reduce_##name##_sync(Mask mask, Value value)                                                       \
    {                                                                                                                  \
        return __rosehip::reduce_natively<__RH_REDUCE_##op, __RH_REDUCE_##unsigned_op>(                                \
            (__rosehip::lane_mask)mask, (T)value, [](T a, T b) -> T { return expression; });                           \
    }
__ROSEHIP_EACH_REDUCTION(__ROSEHIP_REDUCTION)
#undef __ROSEHIP_REDUCTION

#endif
