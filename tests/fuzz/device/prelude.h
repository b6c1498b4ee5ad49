// Included by every generated source: the device's side of the operations in value.h.
#ifndef __CUDACC__
#include <hip/hip_runtime.h>
#endif

#include <type_traits>

#pragma clang fp contract(off)

// A CUDA kernel leaves out a mask only where all lanes that have not returned come to the call.
#ifdef __CUDACC__
#define __ballot(...) __ballot_sync(~0u, __VA_ARGS__)
#define __any(...) __any_sync(~0u, __VA_ARGS__)
#define __all(...) __all_sync(~0u, __VA_ARGS__)
#define __shfl(...) __shfl_sync(~0u, __VA_ARGS__)
#define __shfl_up(...) __shfl_up_sync(~0u, __VA_ARGS__)
#define __shfl_down(...) __shfl_down_sync(~0u, __VA_ARGS__)
#define __shfl_xor(...) __shfl_xor_sync(~0u, __VA_ARGS__)
#endif

using u8 = unsigned char;
using i8 = signed char;
using u16 = unsigned short;
using i16 = short;
using u32 = unsigned;
using i32 = int;
using u64 = unsigned long long;
using i64 = long long;
using u128 = unsigned __int128;
using i128 = __int128;
using f32 = float;
using f64 = double;

#define THREADS ((int)(blockDim.x * blockDim.y * blockDim.z))
#define BLOCKS ((int)(gridDim.x * gridDim.y))
#define TOTAL (BLOCKS * THREADS)
#define BLOCK ((int)(blockIdx.y * gridDim.x + blockIdx.x))
#define ROW ((int)(threadIdx.z * blockDim.y + threadIdx.y))
#define RANK ((int)(ROW * blockDim.x + threadIdx.x))
#define LANE (RANK % warpSize)
#define GLOBAL (BLOCK * THREADS + RANK)
#define PIXEL ((int)((ROW * BLOCKS + BLOCK) * blockDim.x + threadIdx.x))
#define COLUMN ((int)(blockIdx.x * blockDim.x + threadIdx.x))

#define HELPER static __device__ __forceinline__

template <class T> constexpr bool is_float = std::is_floating_point<T>::value;

// The type in which T's arithmetic wraps instead of overflowing.
template <class T> using Wrapping = std::conditional_t<is_float<T>, T, std::conditional_t<sizeof(T) == 8, u64, u32>>;

template <class T> HELPER T add(T a, T b)
{
    return T(Wrapping<T>(a) + Wrapping<T>(b));
}

template <class T> HELPER T sub(T a, T b)
{
    return T(Wrapping<T>(a) - Wrapping<T>(b));
}

template <class T> HELPER T mul(T a, T b)
{
    return T(Wrapping<T>(a) * Wrapping<T>(b));
}

template <class T> HELPER T neg(T a)
{
    return T(-Wrapping<T>(a));
}

template <class T> HELPER T quotient(T a, T b)
{
    return is_float<T> || (b != 0 && b != T(-1)) ? T(a / b) : a;
}

template <class T> HELPER T rem(T a, T b)
{
    return b != 0 && b != T(-1) ? T(a % b) : a;
}

template <class T> HELPER T shl(T a, T b)
{
    return T(Wrapping<T>(a) << (b & (8 * sizeof(T) - 1)));
}

template <class T> HELPER T shr(T a, T b)
{
    return T(a >> (b & (8 * sizeof(T) - 1)));
}

template <class T> HELPER T population(T a)
{
    return T(__builtin_popcountll(std::make_unsigned_t<T>(a)));
}

template <class T> HELPER T add_dot(T a, T b, T sum)
{
    using bytes = std::conditional_t<std::is_signed_v<T>, char, u8> __attribute__((ext_vector_type(4)));
    bytes x = __builtin_bit_cast(bytes, a), y = __builtin_bit_cast(bytes, b);
    if constexpr (std::is_signed_v<T>)
        return __ockl_sdot4(x, y, sum, false);
    else
        return __ockl_udot4(x, y, sum, false);
}

template <class T> HELPER T dot(T a, T b)
{
    using shorts = i16 __attribute__((ext_vector_type(2)));
    if constexpr (std::is_signed_v<T>)
        return __ockl_sdot2(__builtin_bit_cast(shorts, a), __builtin_bit_cast(shorts, b), add_dot(a, b, a), false);
    else
        return add_dot(a, b, a);
}

template <int FORM> HELPER u32 by_parts(u32 a, u32 b)
{
    using Unsigned = std::conditional_t<FORM % 4 < 2, u8, u16>;
    using Part = std::conditional_t<FORM % 2, std::make_signed_t<Unsigned>, Unsigned>;
    using Parts = Part __attribute__((ext_vector_type(4 / sizeof(Part))));
    using Words = i32 __attribute__((ext_vector_type(4 / sizeof(Part))));
    Parts x = __builtin_bit_cast(Parts, a), y = __builtin_bit_cast(Parts, b);
    Words p = __builtin_convertvector(x, Words), q = __builtin_convertvector(y, Words);
    Parts forms[] = {__builtin_elementwise_add_sat(x, y), __builtin_elementwise_sub_sat(x, y),
                     __builtin_elementwise_max(x, y) - __builtin_elementwise_min(x, y),
                     __builtin_convertvector(x < y, Parts) & Part(Unsigned(~0u) >> FORM % 2),
                     __builtin_convertvector((p + q + 1) >> 1, Parts)};
    return __builtin_bit_cast(u32, forms[FORM / 4]);
}

// Is wrong unless a sine and a cosine that are found together equal those that are found apart.
template <class T> HELPER T floor_after_sines(T a)
{
    T angle = fabs(a) < T(1e30) ? a : T(1), sine = sin(angle), cosine = cos(angle);
    volatile T first = angle, second = angle;
    return floor(a) + T(sine == sin(first) && cosine == cos(second) ? -0.0 : 1.0);
}

template <class T> HELPER T least(T a, T b)
{
    return a < b ? a : b;
}

template <class T> HELPER T most(T a, T b)
{
    return b < a ? a : b;
}

template <class T, class From> HELPER T to(From a)
{
    if constexpr (is_float<From> && !is_float<T>)
        return fabs(a) < From(2e9) ? T(i32(a)) : T(0);
    else
        return T(a);
}

// The operands of these are parameters, so that clang cannot fold two literals to an undefined value.
template <class T> HELPER T raw_shl(T a, T b)
{
    return T(a << b);
}

template <class T> HELPER T raw_shr(T a, T b)
{
    return T(a >> b);
}

template <class T> HELPER T raw_quotient(T a, T b)
{
    return T(a / b);
}

template <class T> HELPER T raw_rem(T a, T b)
{
    return T(a % b);
}

template <class T, class From> HELPER T raw_to(From a)
{
    return T(a);
}

template <class T> HELPER T leading_zeros(T a)
{
    return sizeof(T) == 8 ? __builtin_clzll(a) : __builtin_clz(a);
}

template <class T> HELPER T trailing_zeros(T a)
{
    return sizeof(T) == 8 ? __builtin_ctzll(a) : __builtin_ctz(a);
}

template <class T> HELPER i64 lowest_bit(T a)
{
    if constexpr (sizeof(T) == 8)
        return __ffsll(a) - 1;
    else
        return __ffs(a) - 1;
}

template <class T> HELPER u64 digest(T member)
{
    return u64(member) + u64(u128(member) >> 64) * 0x10001;
}

// HOW is an `enum update` of record.h.
template <int HOW, int BITS, class T> HELPER T update(T a, u64 high, u64 low)
{
    T b = T(u128(high) << 64 | low);
    if constexpr (HOW == 0)
        return b;
    else if constexpr (HOW == 1)
        return T(u128(a) + u128(b));
    else if constexpr (HOW == 2)
        return T(u128(a) - u128(b));
    else if constexpr (HOW == 3)
        return T(u128(a) * u128(b));
    else if constexpr (HOW == 4)
        return T(a / b);
    else if constexpr (HOW == 5)
        return T(a % b);
    else if constexpr (HOW == 6)
        return T(u128(a) << u32(low) % BITS);
    else if constexpr (HOW == 7)
        return T(a >> u32(low) % BITS);
    else if constexpr (HOW == 8)
        return a < b ? a : b;
    else if constexpr (HOW == 9)
        return T(f64(a) * 0.75);
    else
        return T(f32(a >> 1));
}

template <class T> HELPER const T *among(int k, const T *a, const T *b, const T *c)
{
    return k == 0 ? a : k == 1 ? b : c;
}

// The distance is always zero.
template <class T> HELPER T *moved(T *pointer, void *distance)
{
    return (T *)((u64)pointer + (u64)distance);
}

template <class T> HELPER T load_as_half(const T *pointer)
{
    typedef _Float16 __attribute__((may_alias)) Half;
    return __builtin_bit_cast(T, __builtin_nontemporal_load((const Half *)pointer));
}

template <int WORDS> static __device__ u32 scratch(int at, u32 seed)
{
    u32 words[WORDS];
    for (int k = 0; k < WORDS; k++)
        words[k] = 3 * k + seed;
    return words[at];
}

template <class T> HELPER u32 mix(T a, u32 checksum)
{
    u64 bits;
    if constexpr (is_float<T>)
        bits = a != a ? 0x7ff8000000000000 : __builtin_bit_cast(u64, f64(a));
    else
        bits = u64(a);
    return (checksum ^ u32(bits)) * 0x01000193 + u32(bits >> 32);
}

template <class T> HELPER void fill(T *array, int first, int step, int size, int bias)
{
    for (int k = first; k < size; k += step)
        array[k] = T(k + bias);
}

// A shuffle from a lane that is not `present` is unspecified, so each of these then keeps the lane's own value.
template <bool MASKED, class T> HELPER T shuffle(u64 present, T value, u32 k, int width)
{
    k %= width;
    T got = MASKED ? __shfl_sync(present, value, k, width) : __shfl(value, k, width);
    return present >> ((LANE & -width) + k) & 1 ? got : value;
}

template <bool MASKED, class T> HELPER T shuffle_up(u64 present, T value, u32 k, int width)
{
    k %= width;
    T got = MASKED ? __shfl_up_sync(present, value, k, width) : __shfl_up(value, k, width);
    return u32(LANE % width) < k || present >> (LANE - k) & 1 ? got : value;
}

template <bool MASKED, class T> HELPER T shuffle_down(u64 present, T value, u32 k, int width)
{
    k %= width;
    T got = MASKED ? __shfl_down_sync(present, value, k, width) : __shfl_down(value, k, width);
    return LANE % width + k >= u32(width) || present >> (LANE + k) & 1 ? got : value;
}

template <bool MASKED, class T> HELPER T shuffle_xor(u64 present, T value, u32 k, int width)
{
    k %= width;
    T got = MASKED ? __shfl_xor_sync(present, value, k, width) : __shfl_xor(value, k, width);
    return present >> (LANE ^ k) & 1 ? got : value;
}

#include "lockstep.h"
#include "swaps.h"
#ifdef __CUDACC__
#include "independent.h"
#endif
