/* Bytes and halfwords side by side in a word: arithmetic, comparisons, dot products, and the DPX functions. */
#ifndef ROSEHIP_CUDA_DETAIL_SIMD_H
#define ROSEHIP_CUDA_DETAIL_SIMD_H

#include <hip/hip_vector_types.h>

namespace __rosehip
{
/* All parts of `Bits` bits at once, in plain words, which every device is quick at. No carry leaves its part. */
template <int Bits> struct packed {
    static constexpr unsigned part = (1u << Bits) - 1, ones = ~0u / part, tops = ones << (Bits - 1);

    /* Fills each part with its top bit. */
    static __ROSEHIP_HD unsigned spread(unsigned a) { return ((a & tops) >> (Bits - 1)) * part; }
    static __ROSEHIP_HD unsigned choose(unsigned mask, unsigned a, unsigned b) { return (a & mask) | (b & ~mask); }
    static __ROSEHIP_HD unsigned add(unsigned a, unsigned b) { return ((a & ~tops) + (b & ~tops)) ^ ((a ^ b) & tops); }
    static __ROSEHIP_HD unsigned sub(unsigned a, unsigned b) { return ((a | tops) - (b & ~tops)) ^ (~(a ^ b) & tops); }
    static __ROSEHIP_HD unsigned mean_down(unsigned a, unsigned b) { return (a & b) + ((a ^ b) >> 1 & ~tops); }
    static __ROSEHIP_HD unsigned mean_up(unsigned a, unsigned b) { return (a | b) - ((a ^ b) >> 1 & ~tops); }

    /* A comparison's answers are in the top bits. */
    static __ROSEHIP_HD unsigned ne(unsigned a, unsigned b) { return (((a ^ b) & ~tops) + ~tops) | (a ^ b); }
    static __ROSEHIP_HD unsigned ltu(unsigned a, unsigned b) { return mean_down(~a, b); }
    static __ROSEHIP_HD unsigned lts(unsigned a, unsigned b) { return ltu(a ^ tops, b ^ tops); }

    static __ROSEHIP_HD unsigned minu(unsigned a, unsigned b) { return choose(spread(ltu(a, b)), a, b); }
    static __ROSEHIP_HD unsigned maxu(unsigned a, unsigned b) { return choose(spread(ltu(a, b)), b, a); }
    static __ROSEHIP_HD unsigned mins(unsigned a, unsigned b) { return choose(spread(lts(a, b)), a, b); }
    static __ROSEHIP_HD unsigned maxs(unsigned a, unsigned b) { return choose(spread(lts(a, b)), b, a); }

    /* An overflow goes in the direction of the first operand's sign. */
    static __ROSEHIP_HD unsigned limit(unsigned overflows, unsigned a, unsigned result)
    {
        return choose(spread(overflows), spread(a) ^ ~tops, result);
    }
    static __ROSEHIP_HD unsigned addss(unsigned a, unsigned b)
    {
        return limit(~(a ^ b) & (a ^ add(a, b)), a, add(a, b));
    }
    static __ROSEHIP_HD unsigned subss(unsigned a, unsigned b)
    {
        return limit((a ^ b) & (a ^ sub(a, b)), a, sub(a, b));
    }

    /* Halves round away from zero. */
    static __ROSEHIP_HD unsigned avgs(unsigned a, unsigned b)
    {
        unsigned down = mean_down(a ^ tops, b ^ tops) ^ tops;
        return down + ((a ^ b) & ones & ~spread(down));
    }

    static __ROSEHIP_HD unsigned absdiffu(unsigned a, unsigned b) { return maxu(a, b) - minu(a, b); }
    static __ROSEHIP_HD unsigned absdiffs(unsigned a, unsigned b) { return absdiffu(a ^ tops, b ^ tops); }
    static __ROSEHIP_HD unsigned total(unsigned a)
    {
        a = Bits == 8 ? (a & 0xff00ff) + (a >> 8 & 0xff00ff) : a;
        return (a & 0xffff) + (a >> 16);
    }
};
} // namespace __rosehip

#define __ROSEHIP_SIMD(name, parameters, ...)                                                                          \
    __ROSEHIP_YIELDS __ROSEHIP_D unsigned __v##name##2 parameters                                                      \
    {                                                                                                                  \
        typedef __rosehip::packed<16> P;                                                                               \
        return __VA_ARGS__;                                                                                            \
    }                                                                                                                  \
    __ROSEHIP_YIELDS __ROSEHIP_D unsigned __v##name##4 parameters                                                      \
    {                                                                                                                  \
        typedef __rosehip::packed<8> P;                                                                                \
        return __VA_ARGS__;                                                                                            \
    }
#define __ROSEHIP_UNARY(name, ...) __ROSEHIP_SIMD(name, (unsigned a), __VA_ARGS__)
#define __ROSEHIP_BINARY(name, ...) __ROSEHIP_SIMD(name, (unsigned a, unsigned b), __VA_ARGS__)
#define __ROSEHIP_COMPARISON(name, ...)                                                                                \
    __ROSEHIP_BINARY(cmp##name, P::spread(__VA_ARGS__))                                                                \
    __ROSEHIP_BINARY(set##name, P::spread(__VA_ARGS__) & P::ones)
#define __ROSEHIP_EITHER_SIGN(s)                                                                                       \
    __ROSEHIP_BINARY(min##s, P::min##s(a, b))                                                                          \
    __ROSEHIP_BINARY(max##s, P::max##s(a, b))                                                                          \
    __ROSEHIP_BINARY(absdiff##s, P::absdiff##s(a, b))                                                                  \
    __ROSEHIP_BINARY(sad##s, P::total(P::absdiff##s(a, b)))                                                            \
    __ROSEHIP_COMPARISON(lt##s, P::lt##s(a, b))                                                                        \
    __ROSEHIP_COMPARISON(gt##s, P::lt##s(b, a))                                                                        \
    __ROSEHIP_COMPARISON(ge##s, ~P::lt##s(a, b))                                                                       \
    __ROSEHIP_COMPARISON(le##s, ~P::lt##s(b, a))
__ROSEHIP_UNARY(neg, P::sub(0, a))
__ROSEHIP_UNARY(negss, P::subss(0, a))
__ROSEHIP_UNARY(abs, P::choose(P::spread(a), P::sub(0, a), a))
__ROSEHIP_UNARY(absss, P::choose(P::spread(a), P::subss(0, a), a))
__ROSEHIP_BINARY(add, P::add(a, b))
__ROSEHIP_BINARY(sub, P::sub(a, b))
__ROSEHIP_BINARY(addss, P::addss(a, b))
__ROSEHIP_BINARY(subss, P::subss(a, b))
__ROSEHIP_BINARY(addus, P::add(a, b) | P::spread(P::mean_down(a, b)))
__ROSEHIP_BINARY(subus, P::sub(a, b) & ~P::spread(P::ltu(a, b)))
__ROSEHIP_BINARY(avgs, P::avgs(a, b))
__ROSEHIP_BINARY(avgu, P::mean_up(a, b))
__ROSEHIP_BINARY(haddu, P::mean_down(a, b))
__ROSEHIP_COMPARISON(ne, P::ne(a, b))
__ROSEHIP_COMPARISON(eq, ~P::ne(a, b))
__ROSEHIP_EITHER_SIGN(s)
__ROSEHIP_EITHER_SIGN(u)
#undef __ROSEHIP_EITHER_SIGN
#undef __ROSEHIP_COMPARISON
#undef __ROSEHIP_BINARY
#undef __ROSEHIP_UNARY
#undef __ROSEHIP_SIMD

namespace __rosehip
{
/* What the DPX functions need of a word, and of a pair of halfwords. */
template <class T> struct dpx {
    typedef T word;
    static __ROSEHIP_HD T add(T a, T b) { return T((unsigned)a + (unsigned)b); }
    static __ROSEHIP_HD T min(T a, T b) { return a < b ? a : b; }
    static __ROSEHIP_HD T max(T a, T b) { return a < b ? b : a; }
};
template <> struct dpx<short> : packed<16> {
    typedef unsigned word;
    static __ROSEHIP_HD unsigned min(unsigned a, unsigned b) { return mins(a, b); }
    static __ROSEHIP_HD unsigned max(unsigned a, unsigned b) { return maxs(a, b); }
};
template <> struct dpx<unsigned short> : packed<16> {
    typedef unsigned word;
    static __ROSEHIP_HD unsigned min(unsigned a, unsigned b) { return minu(a, b); }
    static __ROSEHIP_HD unsigned max(unsigned a, unsigned b) { return maxu(a, b); }
};
} // namespace __rosehip

#define __ROSEHIP_DPX(W, T, name, parameters, ...)                                                                     \
    __ROSEHIP_YIELDS __ROSEHIP_HD W __vi##name parameters                                                              \
    {                                                                                                                  \
        typedef __rosehip::dpx<T> P;                                                                                   \
        return __VA_ARGS__;                                                                                            \
    }
#define __ROSEHIP_DPX_OF_THREE(W, T, op, type)                                                                         \
    __ROSEHIP_DPX(W, T, op##3_##type, (W a, W b, W c), P::op(P::op(a, b), c))                                          \
    __ROSEHIP_DPX(W, T, add##op##_##type, (W a, W b, W c), P::op(P::add(a, b), c))
#define __ROSEHIP_DPX_RELU(W, T, op, type)                                                                             \
    __ROSEHIP_DPX(W, T, op##_##type##_relu, (W a, W b), P::max(P::op(a, b), 0))                                        \
    __ROSEHIP_DPX(W, T, op##3_##type##_relu, (W a, W b, W c), P::max(P::op(P::op(a, b), c), 0))                        \
    __ROSEHIP_DPX(W, T, add##op##_##type##_relu, (W a, W b, W c), P::max(P::op(P::add(a, b), c), 0))
#define __ROSEHIP_DPX_SIGN(W, T, op, relation, s)                                                                      \
    __ROSEHIP_DPX_OF_THREE(W, W, op, s##32)                                                                            \
    __ROSEHIP_DPX_OF_THREE(unsigned, T, op, s##16x2)                                                                   \
    __ROSEHIP_DPX(W, W, b##op##_##s##32, (W a, W b, bool *is_first), (*is_first = a relation b, P::op(a, b)))          \
    __ROSEHIP_DPX(unsigned, T, b##op##_##s##16x2, (unsigned a, unsigned b, bool *high, bool *low),                     \
                  (*high = (T)(a >> 16) relation(T)(b >> 16), *low = (T)a relation(T) b, P::op(a, b)))
#define __ROSEHIP_DPX_ALL(op, relation)                                                                                \
    __ROSEHIP_DPX_SIGN(int, short, op, relation, s)                                                                    \
    __ROSEHIP_DPX_SIGN(unsigned, unsigned short, op, relation, u)                                                      \
    __ROSEHIP_DPX_RELU(int, int, op, s32)                                                                              \
    __ROSEHIP_DPX_RELU(unsigned, short, op, s16x2)
__ROSEHIP_DPX_ALL(min, <=)
__ROSEHIP_DPX_ALL(max, >=)
#undef __ROSEHIP_DPX_ALL
#undef __ROSEHIP_DPX_SIGN
#undef __ROSEHIP_DPX_RELU
#undef __ROSEHIP_DPX_OF_THREE
#undef __ROSEHIP_DPX

/* __dp2a widens two of the second operand's bytes to halfwords. */
#define __ROSEHIP_DOT_OF_TWO(T, Half, Halves, Bytes, part, shift, builtin)                                             \
    __ROSEHIP_YIELDS __ROSEHIP_D T __dp2a_##part(T a, T b, T sum)                                                      \
    {                                                                                                                  \
        typedef Half __attribute__((ext_vector_type(2))) pair;                                                         \
        typedef decltype(Bytes::x) byte;                                                                               \
        return builtin(__builtin_bit_cast(pair, a), pair{byte(b >> shift), byte(b >> (shift + 8))}, sum, false);       \
    }                                                                                                                  \
    __ROSEHIP_YIELDS __ROSEHIP_D T __dp2a_##part(Halves a, Bytes b, T sum)                                             \
    {                                                                                                                  \
        return __dp2a_##part(__builtin_bit_cast(T, a), __builtin_bit_cast(T, b), sum);                                 \
    }
#define __ROSEHIP_DOTS(T, Half, Halves, Bytes, s)                                                                      \
    __ROSEHIP_YIELDS __ROSEHIP_D T __dp4a(T a, T b, T sum)                                                             \
    {                                                                                                                  \
        return __builtin_amdgcn_##s##dot4(a, b, sum, false);                                                           \
    }                                                                                                                  \
    __ROSEHIP_YIELDS __ROSEHIP_D T __dp4a(Bytes a, Bytes b, T sum)                                                     \
    {                                                                                                                  \
        return __dp4a(__builtin_bit_cast(T, a), __builtin_bit_cast(T, b), sum);                                        \
    }                                                                                                                  \
    __ROSEHIP_DOT_OF_TWO(T, Half, Halves, Bytes, lo, 0, __builtin_amdgcn_##s##dot2)                                    \
    __ROSEHIP_DOT_OF_TWO(T, Half, Halves, Bytes, hi, 16, __builtin_amdgcn_##s##dot2)
__ROSEHIP_DOTS(int, short, short2, char4, s)
__ROSEHIP_DOTS(unsigned, unsigned short, ushort2, uchar4, u)
#undef __ROSEHIP_DOTS
#undef __ROSEHIP_DOT_OF_TWO

#endif
