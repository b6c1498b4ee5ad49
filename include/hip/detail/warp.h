/* Votes and shuffles among the lanes that reach them together, and what all warp functions are made of. */
#ifndef ROSEHIP_DETAIL_WARP_H
#define ROSEHIP_DETAIL_WARP_H
#define HIP_INCLUDE_HIP_AMD_DETAIL_WARP_FUNCTIONS_H

#include <hip/detail/native.h>
#include <hip/detail/thread.h>

namespace __rosehip
{
/* Any value as the 32-bit words that lanes exchange. */
template <class T> struct words {
    static constexpr unsigned count = (sizeof(T) + 3) / 4;
    unsigned at[count];
    __ROSEHIP_D explicit words(const T &value) : at()
    {
        __builtin_memcpy(at, (const void *)__builtin_addressof(value), sizeof(T));
    }
};

/* A pack, not a loop, so that the words are registers from the start. */
template <class T, T... I> struct indices {
};

template <unsigned (&move)(lane_mask, unsigned, unsigned, unsigned), class T, unsigned... I>
__ROSEHIP_D T shuffle_words(lane_mask mask, T value, unsigned operand, unsigned width, indices<unsigned, I...>)
{
    words<T> parts(value);
    unsigned moved[] = {move(mask, parts.at[I], operand, width)...};
    __builtin_memcpy((void *)__builtin_addressof(value), moved, sizeof(T));
    return value;
}

template <unsigned (&move)(lane_mask, unsigned, unsigned, unsigned), class T>
__ROSEHIP_D T shuffle(lane_mask mask, T value, unsigned operand, int width)
{
    return shuffle_words<move>(mask, value, operand, (unsigned)width,
                               __make_integer_seq<indices, unsigned, words<T>::count>());
}

/* The aligned run of `width` lanes that this one is in. */
__ROSEHIP_D lane_mask own_run(unsigned width)
{
    return ~0ull >> (64 - width) << (__rh_lane_id() & -width);
}

/* The lower half goes first. */
template <class T, class Combine> __ROSEHIP_D T combine_halves(unsigned half, T own, T other, Combine &combine)
{
    bool upper = __rh_lane_id() & half;
    T first = upper ? other : own, second = upper ? own : other;
    return combine(first, second);
}

template <class T, class Combine> __ROSEHIP_D T reduce_run(unsigned width, T value, Combine combine)
{
#pragma unroll
    for (unsigned half = 1; half < 64; half *= 2)
        if (half < width) {
            T other = shuffle<__rh_shuffle_xor>(own_run(width), value, half, (int)__rh_warp_size());
            value = combine_halves(half, value, other, combine);
        }
    return value;
}

/* Combines the values of the lanes in `mask`, in the same order for each of them. They lie in own_run(width). */
template <class T, class Combine> __ROSEHIP_D T reduce(lane_mask mask, unsigned width, T value, Combine combine)
{
    mask = __rh_ballot(mask, true);
    if (mask == own_run(width))
        return reduce_run(width, value, combine);
    unsigned lane = __rh_lane_id(), size = __rh_warp_size();
    for (unsigned half = 1; half < width; half *= 2) {
        /* Each lane holds the result of its aligned run of `half` lanes, so any member of the other run will do. */
        unsigned start = (lane ^ half) & -half;
        lane_mask others = mask >> start & ((1ull << half) - 1);
        T other = shuffle<__rh_shuffle_index>(mask, value, start + __builtin_ctzg((unsigned)others, 0), (int)size);
        if (others)
            value = combine_halves(half, value, other, combine);
    }
    return value;
}

/* `Op` and `Unsigned` are the same operation on int and on unsigned. */
template <unsigned Op, unsigned Unsigned, class T, class Combine>
__ROSEHIP_D T reduce_natively(lane_mask mask, T value, Combine combine)
{
    return reduce(mask, __rh_warp_size(), value, combine);
}

template <unsigned Op, unsigned Unsigned, class Combine>
__ROSEHIP_D int reduce_natively(lane_mask mask, int value, Combine combine)
{
    return __ROSEHIP_NATIVE(int, Op, value, __rh_ballot(mask, true), 0, reduce(mask, __rh_warp_size(), value, combine));
}

template <unsigned Op, unsigned Unsigned, class Combine>
__ROSEHIP_D unsigned reduce_natively(lane_mask mask, unsigned value, Combine combine)
{
    return __ROSEHIP_NATIVE(unsigned, Unsigned, value, __rh_ballot(mask, true), 0,
                            reduce(mask, __rh_warp_size(), value, combine));
}

template <class T> __ROSEHIP_D lane_mask match_any(lane_mask mask, T value)
{
    words<T> parts(value);
    lane_mask equal = __rh_match(mask, parts.at[0]);
    for (unsigned i = 1; i < parts.count; i++)
        equal &= __rh_match(mask, parts.at[i]);
    return equal;
}

template <class T> __ROSEHIP_D lane_mask match_all(lane_mask mask, T value, int *is_uniform)
{
    lane_mask lanes = __rh_ballot(mask, true);
    words<T> parts(value);
    bool differs = false;
    for (unsigned part : parts.at)
        differs |= part != __rh_shuffle_index(lanes, part, __builtin_ctzg(lanes, 0), __rh_warp_size());
    *is_uniform = !__rh_ballot(lanes, differs);
    return *is_uniform ? lanes : 0;
}
} // namespace __rosehip

__ROSEHIP_YIELDS_IN_CUDA __ROSEHIP_D unsigned __lane_id()
{
    return __rh_lane_id();
}

__ROSEHIP_YIELDS_IN_CUDA __ROSEHIP_D unsigned long long __lanemask_eq()
{
    return 1ull << __rh_lane_id();
}

__ROSEHIP_YIELDS_IN_CUDA __ROSEHIP_D unsigned long long __lanemask_lt()
{
    return __lanemask_eq() - 1;
}

__ROSEHIP_YIELDS_IN_CUDA __ROSEHIP_D unsigned long long __lanemask_gt()
{
    return ~1ull << __rh_lane_id() & ~0ull >> (64 - __rh_warp_size());
}

__ROSEHIP_D unsigned __mbcnt_lo(unsigned mask, unsigned base)
{
    return __builtin_amdgcn_mbcnt_lo(mask, base);
}

__ROSEHIP_D unsigned __mbcnt_hi(unsigned mask, unsigned base)
{
    return __builtin_amdgcn_mbcnt_hi(mask, base);
}

__ROSEHIP_YIELDS_IN_CUDA __ROSEHIP_D __ROSEHIP_HIP_OR_CUDA(unsigned long long, unsigned) __ballot(int predicate)
{
    return __rh_ballot(__rh_active_mask(), predicate != 0);
}

__ROSEHIP_D unsigned long long __ballot64(int predicate)
{
    return __ballot(predicate);
}

__ROSEHIP_YIELDS_IN_CUDA __ROSEHIP_D int __any(int predicate)
{
    return __rh_ballot(__rh_active_mask(), predicate != 0) != 0;
}

__ROSEHIP_YIELDS_IN_CUDA __ROSEHIP_D int __all(int predicate)
{
    return __rh_ballot(__rh_active_mask(), predicate == 0) == 0;
}

__ROSEHIP_D unsigned __hip_ds_bpermute(int address, unsigned value)
{
    return (unsigned)__builtin_amdgcn_ds_bpermute(address, (int)value);
}

__ROSEHIP_D float __hip_ds_bpermutef(int address, float value)
{
    return __builtin_bit_cast(float, __hip_ds_bpermute(address, __builtin_bit_cast(unsigned, value)));
}

__ROSEHIP_D unsigned __hip_ds_permute(int address, unsigned value)
{
    return (unsigned)__builtin_amdgcn_ds_permute(address, (int)value);
}

__ROSEHIP_D float __hip_ds_permutef(int address, float value)
{
    return __builtin_bit_cast(float, __hip_ds_permute(address, __builtin_bit_cast(unsigned, value)));
}

#define __hip_ds_swizzle(value, pattern) ((unsigned)__builtin_amdgcn_ds_swizzle((int)(value), pattern))
#define __hip_ds_swizzlef(value, pattern) __uint_as_float(__hip_ds_swizzle(__float_as_uint(value), pattern))

/* The plain forms are overloads, as programs add their own and rely on promotions. */
#define __ROSEHIP_PLAIN_SHUFFLE(name, Operand, move, T)                                                                \
    __ROSEHIP_YIELDS_IN_CUDA __ROSEHIP_D T name(T value, Operand operand, int width = warpSize)                        \
    {                                                                                                                  \
        return __rosehip::shuffle<move>(__rh_active_mask(), value, (unsigned)operand, width);                          \
    }
#define __ROSEHIP_PLAIN_SHUFFLES(T)                                                                                    \
    __ROSEHIP_PLAIN_SHUFFLE(__shfl, int, __rh_shuffle_index, T)                                                        \
    __ROSEHIP_PLAIN_SHUFFLE(__shfl_up, unsigned, __rh_shuffle_up, T)                                                   \
    __ROSEHIP_PLAIN_SHUFFLE(__shfl_down, unsigned, __rh_shuffle_down, T)                                               \
    __ROSEHIP_PLAIN_SHUFFLE(__shfl_xor, int, __rh_shuffle_xor, T)
__ROSEHIP_PLAIN_SHUFFLES(int)
__ROSEHIP_PLAIN_SHUFFLES(unsigned)
__ROSEHIP_PLAIN_SHUFFLES(float)
__ROSEHIP_PLAIN_SHUFFLES(long)
__ROSEHIP_PLAIN_SHUFFLES(unsigned long)
__ROSEHIP_PLAIN_SHUFFLES(long long)
__ROSEHIP_PLAIN_SHUFFLES(unsigned long long)
__ROSEHIP_PLAIN_SHUFFLES(double)

/* Each reduction's name in warp_sync.h and in cooperative groups, its native operations on int and unsigned, what it
 * makes of an int in warp_sync.h, and its meaning. */
#define __ROSEHIP_EACH_REDUCTION(X)                                                                                    \
    X(add, plus, ADD, ADD, int, a + b)                                                                                 \
    X(min, less, MIN, UNSIGNED_MIN, int, b < a ? b : a)                                                                \
    X(max, greater, MAX, UNSIGNED_MAX, int, a < b ? b : a)                                                             \
    X(and, bit_and, AND, AND, __rosehip::reduced_bits, (a & b))                                                        \
    X(or, bit_or, OR, OR, __rosehip::reduced_bits, a | b)                                                              \
    X(xor, bit_xor, XOR, XOR, __rosehip::reduced_bits, a ^ b)

#endif
