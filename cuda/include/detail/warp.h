/* The warp functions that take a mask, with CUDA's types. Programs define them for older releases, so they give way. */
#ifndef ROSEHIP_CUDA_DETAIL_WARP_H
#define ROSEHIP_CUDA_DETAIL_WARP_H

#include <hip/detail/warp.h>

__ROSEHIP_YIELDS __ROSEHIP_D unsigned __activemask()
{
    return (unsigned)__rh_active_mask();
}

__ROSEHIP_YIELDS __ROSEHIP_D void __syncwarp(unsigned mask = 0xffffffff)
{
    __rh_warp_sync(mask);
}

__ROSEHIP_YIELDS __ROSEHIP_D unsigned __ballot_sync(unsigned mask, int predicate)
{
    return (unsigned)__rh_ballot(mask, predicate != 0);
}

__ROSEHIP_YIELDS __ROSEHIP_D int __any_sync(unsigned mask, int predicate)
{
    return __rh_ballot(mask, predicate != 0) != 0;
}

__ROSEHIP_YIELDS __ROSEHIP_D int __all_sync(unsigned mask, int predicate)
{
    return __rh_ballot(mask, predicate == 0) == 0;
}

__ROSEHIP_YIELDS __ROSEHIP_D int __uni_sync(unsigned mask, int predicate)
{
    return !__any_sync(mask, predicate) | __all_sync(mask, predicate);
}

#define __ROSEHIP_MASKED_SHUFFLE(name, Operand, move, T)                                                               \
    __ROSEHIP_YIELDS __ROSEHIP_D T name(unsigned mask, T value, Operand operand, int width = 32)                       \
    {                                                                                                                  \
        return __rosehip::shuffle<move>(mask, value, (unsigned)operand, width);                                        \
    }
#define __ROSEHIP_MASKED_SHUFFLES(T)                                                                                   \
    __ROSEHIP_MASKED_SHUFFLE(__shfl_sync, int, __rh_shuffle_index, T)                                                  \
    __ROSEHIP_MASKED_SHUFFLE(__shfl_up_sync, unsigned, __rh_shuffle_up, T)                                             \
    __ROSEHIP_MASKED_SHUFFLE(__shfl_down_sync, unsigned, __rh_shuffle_down, T)                                         \
    __ROSEHIP_MASKED_SHUFFLE(__shfl_xor_sync, int, __rh_shuffle_xor, T)

#define __ROSEHIP_EXCHANGES(T)                                                                                         \
    __ROSEHIP_MASKED_SHUFFLES(T)                                                                                       \
    __ROSEHIP_YIELDS __ROSEHIP_D unsigned __match_any_sync(unsigned mask, T value)                                     \
    {                                                                                                                  \
        return (unsigned)__rosehip::match_any(mask, value);                                                            \
    }                                                                                                                  \
    __ROSEHIP_YIELDS __ROSEHIP_D unsigned __match_all_sync(unsigned mask, T value, int *is_uniform)                    \
    {                                                                                                                  \
        return __rosehip::match_all(mask, value, is_uniform) ? mask : 0;                                               \
    }
__ROSEHIP_EXCHANGES(int)
__ROSEHIP_EXCHANGES(unsigned)
__ROSEHIP_EXCHANGES(long)
__ROSEHIP_EXCHANGES(unsigned long)
__ROSEHIP_EXCHANGES(long long)
__ROSEHIP_EXCHANGES(unsigned long long)
__ROSEHIP_EXCHANGES(float)
__ROSEHIP_EXCHANGES(double)
#undef __ROSEHIP_EXCHANGES

#define __ROSEHIP_REDUCTION_OF(T, name, op, unsigned_op, expression)                                                   \
    __ROSEHIP_YIELDS __ROSEHIP_D T __reduce_##name##_sync(unsigned mask, T value)                                      \
    {                                                                                                                  \
        return __rosehip::reduce_natively<__RH_REDUCE_##op, __RH_REDUCE_##unsigned_op>(                                \
            mask, value, [](T a, T b) -> T { return expression; });                                                    \
    }
#define __ROSEHIP_REDUCTION(name, functor, op, unsigned_op, Int, expression)                                           \
    __ROSEHIP_REDUCTION_OF(unsigned, name, op, unsigned_op, expression)
__ROSEHIP_EACH_REDUCTION(__ROSEHIP_REDUCTION)
__ROSEHIP_REDUCTION_OF(int, add, ADD, ADD, a + b)
__ROSEHIP_REDUCTION_OF(int, min, MIN, UNSIGNED_MIN, b < a ? b : a)
__ROSEHIP_REDUCTION_OF(int, max, MAX, UNSIGNED_MAX, a < b ? b : a)
#undef __ROSEHIP_REDUCTION
#undef __ROSEHIP_REDUCTION_OF

#endif
