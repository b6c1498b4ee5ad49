/* Votes, shuffles, matches and reductions. A function without a mask involves the lanes that reach it together. */
#ifndef ROSEHIP_DETAIL_WARP_H
#define ROSEHIP_DETAIL_WARP_H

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

__ROSEHIP_D unsigned __lane_id()
{
    return __rh_lane_id();
}

__ROSEHIP_D unsigned long long __activemask()
{
    return __rh_active_mask();
}

__ROSEHIP_D unsigned long long __lanemask_eq()
{
    return 1ull << __rh_lane_id();
}

__ROSEHIP_D unsigned long long __lanemask_lt()
{
    return __lanemask_eq() - 1;
}

__ROSEHIP_D unsigned long long __lanemask_gt()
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

template <class Mask> __ROSEHIP_D void __syncwarp(Mask mask)
{
    __rh_warp_sync((__rosehip::lane_mask)mask);
}

__ROSEHIP_D void __syncwarp()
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

__ROSEHIP_D unsigned long long __ballot(int predicate)
{
    return __ballot_sync(__rh_active_mask(), predicate);
}

__ROSEHIP_D unsigned long long __ballot64(int predicate)
{
    return __ballot(predicate);
}

__ROSEHIP_D int __any(int predicate)
{
    return __any_sync(__rh_active_mask(), predicate);
}

__ROSEHIP_D int __all(int predicate)
{
    return __all_sync(__rh_active_mask(), predicate);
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
    __ROSEHIP_D T name(T value, Operand operand, int width = warpSize)                                                 \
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
    __rosehip::words<T> parts(value);
    __rosehip::lane_mask equal = ~0ull;
    for (unsigned part : parts.at)
        equal &= __rh_match((__rosehip::lane_mask)mask, part);
    return equal;
}

template <class Mask, class T> __ROSEHIP_D unsigned long long __match_all_sync(Mask mask, T value, int *is_uniform)
{
    __rosehip::lane_mask lanes = __rh_ballot((__rosehip::lane_mask)mask, true);
    __rosehip::words<T> parts(value);
    bool differs = false;
    for (unsigned part : parts.at)
        differs |= part != __rh_shuffle_index(lanes, part, __builtin_ctzg(lanes, 0), __rh_warp_size());
    *is_uniform = !__rh_ballot(lanes, differs);
    return *is_uniform ? lanes : 0;
}

template <class T> __ROSEHIP_D unsigned long long __match_any(T value)
{
    return __match_any_sync(__rh_active_mask(), value);
}

template <class T> __ROSEHIP_D unsigned long long __match_all(T value, int *is_uniform)
{
    return __match_all_sync(__rh_active_mask(), value, is_uniform);
}

/* Each reduction's name here and in cooperative groups, its native operations on int and unsigned, what it makes of an
 * int here, and its meaning. */
#define __ROSEHIP_EACH_REDUCTION(X)                                                                                    \
    X(add, plus, ADD, ADD, int, a + b)                                                                                 \
    X(min, less, MIN, UNSIGNED_MIN, int, b < a ? b : a)                                                                \
    X(max, greater, MAX, UNSIGNED_MAX, int, a < b ? b : a)                                                             \
    X(and, bit_and, AND, AND, __rosehip::reduced_bits, (a & b))                                                        \
    X(or, bit_or, OR, OR, __rosehip::reduced_bits, a | b)                                                              \
    X(xor, bit_xor, XOR, XOR, __rosehip::reduced_bits, a ^ b)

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
