/* Integer and bit intrinsics. */
#ifndef ROSEHIP_DETAIL_INTEGER_H
#define ROSEHIP_DETAIL_INTEGER_H
#define HIP_INCLUDE_HIP_AMD_DETAIL_DEVICE_FUNCTIONS_H

#include <hip/detail/native.h>
#include <hip/hip_vector_types.h>

__ROSEHIP_D __ROSEHIP_HIP_OR_CUDA(unsigned, int) __popc(unsigned x)
{
    return __builtin_popcount(x);
}

__ROSEHIP_D __ROSEHIP_HIP_OR_CUDA(unsigned, int) __popcll(unsigned long long x)
{
    return __builtin_popcountll(x);
}

__ROSEHIP_D int __clz(int x)
{
    return __builtin_clzg((unsigned)x, 32);
}

__ROSEHIP_D int __clzll(long long x)
{
    return __builtin_clzg((unsigned long long)x, 64);
}

/* The template takes the types that would fit both overloads equally, such as uint64_t. */
#define __ROSEHIP_FIRST_SET(name, builtin, T)                                                                          \
    __ROSEHIP_D int name(T x)                                                                                          \
    {                                                                                                                  \
        return builtin(x);                                                                                             \
    }                                                                                                                  \
    __ROSEHIP_D int name(unsigned T x)                                                                                 \
    {                                                                                                                  \
        return builtin((T)x);                                                                                          \
    }                                                                                                                  \
    template <class Other, __rosehip::if_converts<T, Other> = 0> __ROSEHIP_D int name(Other x)                         \
    {                                                                                                                  \
        return builtin((T)x);                                                                                          \
    }
__ROSEHIP_FIRST_SET(__ffs, __builtin_ffs, int)
__ROSEHIP_FIRST_SET(__ffsll, __builtin_ffsll, long long)
#undef __ROSEHIP_FIRST_SET

__ROSEHIP_D unsigned __lastbit_u32_u64(unsigned long long x)
{
    return unsigned(__ffsll(x) - 1);
}

__ROSEHIP_D unsigned __brev(unsigned x)
{
    return __builtin_bitreverse32(x);
}

__ROSEHIP_D unsigned long long __brevll(unsigned long long x)
{
    return __builtin_bitreverse64(x);
}

/* The place of the offset-th set bit, counting up from `base` or, for a negative offset, down; -1 if there is none. */
__ROSEHIP_D int __fns64(unsigned long long mask, unsigned base, int offset)
{
    if (offset == 0)
        return mask >> base & 1 ? (int)base : -1;
    mask = offset > 0 ? mask >> base : __brevll(mask) >> (63 - base);
    for (int left = offset > 0 ? offset : -offset; left > 1 && mask; left--)
        mask &= mask - 1;
    return !mask ? -1 : offset > 0 ? (int)base + __builtin_ctzll(mask) : (int)base - __builtin_ctzll(mask);
}

__ROSEHIP_D int __fns32(unsigned long long mask, unsigned base, int offset)
{
    return __fns64((unsigned)mask, base, offset);
}

__ROSEHIP_D __ROSEHIP_HIP_OR_CUDA(int, unsigned) __fns(unsigned mask, unsigned base, int offset)
{
    return __fns32(mask, base, offset);
}

/* A field that runs past the top gives what the same two shifts give on AMD's GPUs. */
__ROSEHIP_D unsigned __bitextract_u32(unsigned x, unsigned offset, unsigned width)
{
    return width & 31 ? x << (-(offset + width) & 31) >> (-width & 31) : 0;
}

__ROSEHIP_D unsigned __bitinsert_u32(unsigned x, unsigned field, unsigned offset, unsigned width)
{
    unsigned mask = ((1u << (width & 31)) - 1) << (offset & 31);
    return (x & ~mask) | (field << (offset & 31) & mask);
}

__ROSEHIP_D unsigned long long __bitextract_u64(unsigned long long x, unsigned offset, unsigned width)
{
    return width & 63 ? x << (-(offset + width) & 63) >> (-width & 63) : 0;
}

__ROSEHIP_D unsigned long long __bitinsert_u64(unsigned long long x, unsigned long long field, unsigned offset,
                                               unsigned width)
{
    unsigned long long mask = ((1ull << (width & 63)) - 1) << (offset & 63);
    return (x & ~mask) | (field << (offset & 63) & mask);
}

__ROSEHIP_D unsigned __funnelshift_l(unsigned low, unsigned high, unsigned shift)
{
    return __builtin_elementwise_fshl(high, low, shift);
}

__ROSEHIP_D unsigned __funnelshift_lc(unsigned low, unsigned high, unsigned shift)
{
    return shift < 32 ? __funnelshift_l(low, high, shift) : low;
}

__ROSEHIP_D unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift)
{
    return __builtin_elementwise_fshr(high, low, shift);
}

__ROSEHIP_D unsigned __funnelshift_rc(unsigned low, unsigned high, unsigned shift)
{
    return shift < 32 ? __funnelshift_r(low, high, shift) : high;
}

__ROSEHIP_D unsigned __byte_perm(unsigned low, unsigned high, unsigned selectors)
{
    unsigned spread = (selectors & 7) | (selectors & 0x70) << 4 | (selectors & 0x700) << 8 | (selectors & 0x7000) << 12;
    return __ROSEHIP_NATIVE(unsigned, __RH_PERMUTE_BYTES, low, high, selectors,
                            __builtin_amdgcn_perm(high, low, spread));
}

__ROSEHIP_D int __hadd(int x, int y)
{
    return (x & y) + ((x ^ y) >> 1);
}

__ROSEHIP_D int __rhadd(int x, int y)
{
    return (x | y) - ((x ^ y) >> 1);
}

__ROSEHIP_D unsigned __uhadd(unsigned x, unsigned y)
{
    return (x & y) + ((x ^ y) >> 1);
}

__ROSEHIP_D unsigned __urhadd(unsigned x, unsigned y)
{
    return (x | y) - ((x ^ y) >> 1);
}

__ROSEHIP_D int __mul24(int x, int y)
{
    return int(unsigned(int((unsigned)x << 8) >> 8) * unsigned(int((unsigned)y << 8) >> 8));
}

__ROSEHIP_D __ROSEHIP_HIP_OR_CUDA(int, unsigned) __umul24(unsigned x, unsigned y)
{
    return (x & 0xffffff) * (y & 0xffffff);
}

__ROSEHIP_D int __mulhi(int x, int y)
{
    return int((long long)x * y >> 32);
}

__ROSEHIP_D unsigned __umulhi(unsigned x, unsigned y)
{
    return unsigned((unsigned long long)x * y >> 32);
}

/* In halves, since no vector unit has a 128-bit product. */
__ROSEHIP_D unsigned long long __umul64hi(unsigned long long x, unsigned long long y)
{
    unsigned long long a = x >> 32, b = (unsigned)x, c = y >> 32, d = (unsigned)y;
    unsigned long long middle = a * d + (b * d >> 32);
    return a * c + (middle >> 32) + ((b * c + (unsigned)middle) >> 32);
}

__ROSEHIP_D long long __mul64hi(long long x, long long y)
{
    unsigned long long a = (unsigned long long)x, b = (unsigned long long)y;
    return (long long)(__umul64hi(a, b) - (x < 0 ? b : 0) - (y < 0 ? a : 0));
}

__ROSEHIP_D unsigned __sad(int x, int y, unsigned sum)
{
    return sum + (x > y ? (unsigned)x - (unsigned)y : (unsigned)y - (unsigned)x);
}

__ROSEHIP_D unsigned __usad(unsigned x, unsigned y, unsigned sum)
{
    return sum + (x > y ? x - y : y - x);
}

#ifndef __ROSEHIP_CUDA
namespace __rosehip
{
template <class T, unsigned N> __ROSEHIP_D long long dot(HIP_vector_type<T, N> a, HIP_vector_type<T, N> b)
{
    long long sum = (long long)a.x * b.x + (long long)a.y * b.y;
    return N == 2 ? sum : sum + (long long)a.__at(2) * b.__at(2) + (long long)a.__at(3) * b.__at(3);
}

/* The low nibble of each byte. */
template <class T> __ROSEHIP_D HIP_vector_type<T, 4> nibbles(unsigned x)
{
    return HIP_vector_type<T, 4>(T(x << 4) >> 4, T(x >> 8 << 4) >> 4, T(x >> 16 << 4) >> 4, T(x >> 24 << 4) >> 4);
}

template <class T> __ROSEHIP_D long long nibble_dot(unsigned a, unsigned b)
{
    return dot(nibbles<T>(a), nibbles<T>(b)) + dot(nibbles<T>(a >> 4), nibbles<T>(b >> 4));
}

template <class Sum> __ROSEHIP_D Sum accumulate(Sum sum, long long product, bool saturates)
{
    constexpr long long least = Sum(-1) < 0 ? -0x80000000ll : 0, largest = least + 0xffffffff;
    long long total = sum + product;
    return Sum(!saturates ? total : total < least ? least : total > largest ? largest : total);
}
} // namespace __rosehip

__ROSEHIP_D int amd_mixed_dot(short2 a, short2 b, int sum, bool saturates)
{
    return __rosehip::accumulate(sum, __rosehip::dot(a, b), saturates);
}

__ROSEHIP_D unsigned amd_mixed_dot(ushort2 a, ushort2 b, unsigned sum, bool saturates)
{
    return __rosehip::accumulate(sum, __rosehip::dot(a, b), saturates);
}

__ROSEHIP_D int amd_mixed_dot(char4 a, char4 b, int sum, bool saturates)
{
    return __rosehip::accumulate(sum, __rosehip::dot(a, b), saturates);
}

__ROSEHIP_D unsigned amd_mixed_dot(uchar4 a, uchar4 b, unsigned sum, bool saturates)
{
    return __rosehip::accumulate(sum, __rosehip::dot(a, b), saturates);
}

__ROSEHIP_D int amd_mixed_dot(int a, int b, int sum, bool saturates)
{
    return __rosehip::accumulate(sum, __rosehip::nibble_dot<signed char>((unsigned)a, (unsigned)b), saturates);
}

__ROSEHIP_D unsigned amd_mixed_dot(unsigned a, unsigned b, unsigned sum, bool saturates)
{
    return __rosehip::accumulate(sum, __rosehip::nibble_dot<unsigned char>(a, b), saturates);
}
#endif

#endif
