/* nvcuda::wmma: a warp's lanes hold small matrices between them, and multiply them by shuffles.
 *
 * A matrix is cut into tiles of eight lines, which are a factor's rows or columns, or a sum's rows. Four neighbouring
 * lanes share each line, and each has a run of it: a word's worth of a factor, or two elements of a sum. A 16 by 16
 * sum is thus laid out as on NVIDIA's GPUs from compute capability 7.5 on. */
#ifndef ROSEHIP_CUDA_MMA_H
#define ROSEHIP_CUDA_MMA_H
#define __CUDA_MMA_H__

#include "cuda_bf16.h"

#ifdef __ROSEHIP_NVCC__
namespace nvcuda
{
namespace wmma
{
struct matrix_a;
struct matrix_b;
struct accumulator;
struct row_major;
struct col_major;
enum layout_t { mem_row_major, mem_col_major };

namespace precision
{
struct tf32;
}

namespace experimental
{
namespace precision
{
struct u4;
struct s4;
struct b1;
} // namespace precision
enum bmmaBitOp { bmmaBitOpXOR = 1, bmmaBitOpAND = 2 };
enum bmmaAccumulateOp { bmmaAccumulateOpPOPC = 1 };
} // namespace experimental
} // namespace wmma
} // namespace nvcuda

namespace __rosehip
{
namespace wmma
{
using namespace nvcuda::wmma;

/* A factor's type: what memory and a fragment hold, what a lane's run is moved as, how many elements that has, the
 * depth of a product, and how to add the products of two runs to a sum. */
template <class Stored, class Word, class Sum, int Run, int Depth> struct factor_of {
    typedef Stored stored;
    typedef Word word;
    typedef Sum sum;
    enum { run = Run, depth = Depth, is_packed = Run > 4 };
};
template <class T> struct factor;

template <class H> struct halves : factor_of<H, unsigned, float, 2, 16> {
    static __ROSEHIP_D float part(unsigned bits) { return H::__of((unsigned short)bits).__value(); }
    static __ROSEHIP_D float dot(unsigned a, unsigned b, float sum)
    {
        return __builtin_fmaf(part(a >> 16), part(b >> 16), __builtin_fmaf(part(a), part(b), sum));
    }
};
template <> struct factor<__half> : halves<__half> {
};
template <> struct factor<__nv_bfloat16> : halves<__nv_bfloat16> {
};
template <> struct factor<precision::tf32> : factor_of<float, unsigned, float, 1, 8> {
    static __ROSEHIP_D float dot(unsigned a, unsigned b, float sum)
    {
        return __builtin_fmaf(__uint_as_float(a & 0xffffe000), __uint_as_float(b & 0xffffe000), sum);
    }
};
template <> struct factor<double> : factor_of<double, double, double, 1, 4> {
    static __ROSEHIP_D double dot(double a, double b, double sum) { return __builtin_fma(a, b, sum); }
};

#define __ROSEHIP_INTEGER_FACTOR(T, Stored, Word, run, depth, ...)                                                     \
    template <> struct factor<T> : factor_of<Stored, Word, int, run, depth> {                                          \
        static __ROSEHIP_D int dot(Word a, Word b, int sum) { return (int)(__VA_ARGS__); }                             \
    };
__ROSEHIP_INTEGER_FACTOR(signed char, signed char, int, 4, 16, __builtin_amdgcn_sdot4(a, b, sum, false))
__ROSEHIP_INTEGER_FACTOR(unsigned char, unsigned char, unsigned, 4, 16, __builtin_amdgcn_udot4(a, b, sum, false))
__ROSEHIP_INTEGER_FACTOR(experimental::precision::s4, int, int, 8, 32, __builtin_amdgcn_sdot8(a, b, sum, false))
__ROSEHIP_INTEGER_FACTOR(experimental::precision::u4, unsigned, unsigned, 8, 32,
                         __builtin_amdgcn_udot8(a, b, sum, false))
__ROSEHIP_INTEGER_FACTOR(experimental::precision::b1, unsigned, unsigned, 32, 128, sum + __popc(a ^ b))
#undef __ROSEHIP_INTEGER_FACTOR

struct common_bits : factor<experimental::precision::b1> {
    static __ROSEHIP_D int dot(unsigned a, unsigned b, int sum) { return sum + __popc(a & b); }
};

constexpr bool is_shape(int m, int n, int k)
{
    return k == 16 ? m * n == 256 && m >= 8 && n >= 8 : m == n && m == (k == 8 ? 16 : 8);
}

/* The first element of this lane's run in tile `tile`, of a matrix with `Lines` lines. */
template <int Lines, int Run> struct place {
    unsigned line, along;
    __ROSEHIP_D explicit place(int tile)
        : line(tile % (Lines / 8) * 8 + __rh_lane_id() / 4), along((tile / (Lines / 8) * 4 + __rh_lane_id() % 4) * Run)
    {
    }
    __ROSEHIP_D __SIZE_TYPE__ offset(int i, unsigned stride, bool is_by_lines) const
    {
        return is_by_lines ? (__SIZE_TYPE__)line * stride + along + i : (__SIZE_TYPE__)(along + i) * stride + line;
    }
};

template <class T, int Lines, int K, bool IsByLines> struct __align__(8) factor_fragment {
    typedef factor<T> __factor;
    typedef typename __factor::word __word;
    typedef typename __factor::stored storage_element_type;
    typedef typename __hip_internal::conditional<__factor::is_packed || __is_same(T, precision::tf32), T,
                                                 storage_element_type>::type element_type;
    static_assert(K == __factor::depth, "wmma has no such shape for this type");
    static_assert(IsByLines || !__factor::is_packed,
                  "parts of bytes need a row_major matrix_a and a col_major matrix_b");

    /* A fragment of halves always has 16, and so may repeat itself. */
    enum { __words = Lines * K / 32 / __factor::run };
    enum { num_elements = __is_same(T, __half) ? 16 : Lines * K / 32 };
    enum { num_storage_elements = __factor::is_packed ? (int)__words : (int)num_elements };
    storage_element_type x[num_storage_elements];

    __ROSEHIP_D __word __at(int tile) const
    {
        __word word;
        __builtin_memcpy(&word, (const char *)x + tile * sizeof word, sizeof word);
        return word;
    }

    __ROSEHIP_D void __load(const storage_element_type *from, unsigned stride)
    {
        constexpr int count = __factor::is_packed ? 1 : __factor::run;
#pragma unroll
        for (int tile = 0; tile < num_storage_elements / count; tile++) {
            place<Lines, __factor::run> at(tile % __words);
            if (IsByLines) {
                const void *run = from + at.offset(0, stride, true) / (__factor::run / count);
                __builtin_memcpy((void *)(x + tile * count), __builtin_assume_aligned(run, sizeof(__word)),
                                 sizeof(__word));
            }
#pragma unroll
            for (int i = 0; i < (IsByLines ? 0 : count); i++)
                x[tile * count + i] = from[at.offset(i, stride, false)];
        }
    }
};

template <class T> __ROSEHIP_D T value(T x)
{
    return x;
}

__ROSEHIP_D float value(__half x)
{
    return x.__value();
}

/* What holds `x` in each element. */
template <class Stored> __ROSEHIP_D Stored repeated(Stored x, void *)
{
    return x;
}

template <class Stored, class T, enable_if<!__is_same(T, Stored) && !__is_same(Stored, float)> = 0>
__ROSEHIP_D Stored repeated(Stored x, T *)
{
    constexpr unsigned part = (1u << 32 / factor<T>::run) - 1;
    return Stored((x & part) * (~0u / part));
}

/* Ends a sum. Integers start from zero, and take the addend last, so that only the whole saturates. */
__ROSEHIP_D void settle(int &result, int products, int addend, bool saturates)
{
    result = saturates ? __builtin_elementwise_add_sat(products, addend) : int((unsigned)products + (unsigned)addend);
}

template <class Real> __ROSEHIP_D void settle(Real &result, Real sum, Real, bool saturates)
{
    constexpr Real most = sizeof sum == 4 ? __FLT_MAX__ : __DBL_MAX__;
    result = !saturates ? sum : is_nan(sum) ? 0 : sum > most ? most : sum < -most ? -most : sum;
}

__ROSEHIP_D void settle(__half &result, float sum, float, bool saturates)
{
    result = __half::__round(!saturates ? sum : is_nan(sum) ? 0 : min(max(sum, -65504.0f), 65504.0f));
}

template <class Factor, int M, int N, class D, class A, class B, class C>
__ROSEHIP_D void multiply(D &d, const A &a, const B &b, const C &c, bool saturates)
{
    typedef typename Factor::sum Sum;
    constexpr int count = D::num_elements, rows = M / 8, columns = N / 8;
    unsigned lane = __rh_lane_id();
    Sum sums[count];
#pragma unroll
    for (int i = 0; i < count; i++)
        sums[i] = __is_same(Sum, int) ? 0 : value(c.x[i]);
#pragma unroll
    for (int step = 0; step < A::__words / rows; step++)
        for (unsigned run = 0; run < 4; run++) {
            typename Factor::word left[rows];
#pragma unroll
            for (int row = 0; row < rows; row++)
                left[row] = shuffle<__rh_shuffle_index>(0xffffffff, a.__at(step * rows + row), lane / 4 * 4 + run, 32);
#pragma unroll
            for (int column = 0; column < 2 * columns; column++) {
                auto right = shuffle<__rh_shuffle_index>(0xffffffff, b.__at(step * columns + column / 2),
                                                         lane % 4 * 8 + column % 2 * 4 + run, 32);
#pragma unroll
                for (int row = 0; row < rows; row++) {
                    Sum &sum = sums[(column / 2 * rows + row) * 2 + column % 2];
                    sum = Factor::dot(left[row], right, sum);
                }
            }
        }
#pragma unroll
    for (int i = 0; i < count; i++)
        settle(d.x[i], sums[i], value(c.x[i]), saturates);
}
} // namespace wmma
} // namespace __rosehip

namespace nvcuda
{
namespace wmma
{
template <class Use, int M, int N, int K, class T, class Layout = void> class fragment;

template <int M, int N, int K, class T, class Layout>
class fragment<matrix_a, M, N, K, T, Layout>
    : public __rosehip::wmma::factor_fragment<T, M, K, __is_same(Layout, row_major)>
{
    static_assert(__rosehip::wmma::is_shape(M, N, K) && !__is_same(Layout, void), "wmma has no such matrix_a");
};

template <int M, int N, int K, class T, class Layout>
class fragment<matrix_b, M, N, K, T, Layout>
    : public __rosehip::wmma::factor_fragment<T, N, K, __is_same(Layout, col_major)>
{
    static_assert(__rosehip::wmma::is_shape(M, N, K) && !__is_same(Layout, void), "wmma has no such matrix_b");
};

template <int M, int N, int K, class T> class __align__(8) fragment<accumulator, M, N, K, T, void>
{
    static_assert(__rosehip::wmma::is_shape(M, N, K), "wmma has no such accumulator");

public:
    typedef T element_type, storage_element_type;
    enum { num_elements = M * N / 32, num_storage_elements = num_elements };
    T x[num_elements];
};

template <class Use, int M, int N, int K, class T, class Layout>
__ROSEHIP_D void fill_fragment(fragment<Use, M, N, K, T, Layout> &matrix,
                               const typename fragment<Use, M, N, K, T, Layout>::storage_element_type &value)
{
#pragma unroll
    for (auto &element : matrix.x)
        element = __rosehip::wmma::repeated(value, (T *)nullptr);
}

/* A lane reads and writes what other lanes wrote and will read, so each access lies between two meetings. */
template <class T, int Lines, int K, bool IsByLines>
__ROSEHIP_D void
load_matrix_sync(__rosehip::wmma::factor_fragment<T, Lines, K, IsByLines> &matrix,
                 const typename __hip_internal::conditional<__rosehip::wmma::factor<T>::is_packed, void,
                                                            typename __rosehip::wmma::factor<T>::stored>::type *from,
                 unsigned stride)
{
    __rh_warp_sync(0xffffffff);
    matrix.__load((const typename __rosehip::wmma::factor<T>::stored *)from, stride);
    __rh_warp_sync(0xffffffff);
}

template <int M, int N, int K, class T>
__ROSEHIP_D void load_matrix_sync(fragment<accumulator, M, N, K, T> &matrix, const __rosehip::same_as<T> *from,
                                  unsigned stride, layout_t layout)
{
    __rh_warp_sync(0xffffffff);
#pragma unroll
    for (int i = 0; i < M * N / 32; i++)
        matrix.x[i] = from[__rosehip::wmma::place<M, 2>(i / 2).offset(i % 2, stride, layout == mem_row_major)];
    __rh_warp_sync(0xffffffff);
}

template <int M, int N, int K, class T>
__ROSEHIP_D void store_matrix_sync(__rosehip::same_as<T> *to, const fragment<accumulator, M, N, K, T> &matrix,
                                   unsigned stride, layout_t layout)
{
    __rh_warp_sync(0xffffffff);
#pragma unroll
    for (int i = 0; i < M * N / 32; i++)
        to[__rosehip::wmma::place<M, 2>(i / 2).offset(i % 2, stride, layout == mem_row_major)] = matrix.x[i];
    __rh_warp_sync(0xffffffff);
}

template <int M, int N, int K, class D, class T, class LayoutA, class LayoutB, class C>
__ROSEHIP_D void mma_sync(fragment<accumulator, M, N, K, D> &d, const fragment<matrix_a, M, N, K, T, LayoutA> &a,
                          const fragment<matrix_b, M, N, K, T, LayoutB> &b, const fragment<accumulator, M, N, K, C> &c,
                          bool saturates = false)
{
    __rosehip::wmma::multiply<__rosehip::wmma::factor<T>, M, N>(d, a, b, c, saturates);
}

__ROSEHIP_YIELDS __ROSEHIP_D void
bmma_sync(fragment<accumulator, 8, 8, 128, int> &d,
          const fragment<matrix_a, 8, 8, 128, experimental::precision::b1, row_major> &a,
          const fragment<matrix_b, 8, 8, 128, experimental::precision::b1, col_major> &b,
          const fragment<accumulator, 8, 8, 128, int> &c, experimental::bmmaBitOp op = experimental::bmmaBitOpXOR,
          experimental::bmmaAccumulateOp = experimental::bmmaAccumulateOpPOPC)
{
    if (op == experimental::bmmaBitOpAND)
        __rosehip::wmma::multiply<__rosehip::wmma::common_bits, 8, 8>(d, a, b, c, false);
    else
        __rosehip::wmma::multiply<__rosehip::wmma::factor<experimental::precision::b1>, 8, 8>(d, a, b, c, false);
}

/* To nearest, with ties away from zero. */
__ROSEHIP_D float __float_to_tf32(float x)
{
    return __rosehip::is_nan(x) ? __uint_as_float(0x7fffe000)
                                : __uint_as_float((__float_as_uint(x) + 0x1000) & 0xffffe000);
}
} // namespace wmma
} // namespace nvcuda
#endif

#endif
