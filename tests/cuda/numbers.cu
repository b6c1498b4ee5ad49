// CUDA's narrow floats, where they differ from HIP's, and a warp's matrices.
// test-flags: -arch=sm_80
#include <cuda_bf16.h>
#include <cuda_fp4.h>
#include <cuda_fp8.h>
#include <mma.h>

#include "test.h"

using namespace nvcuda;

struct __nv_bfloat16;
static_assert(sizeof(nv_bfloat162) == 4 && alignof(half2) == 4 && sizeof(__half2_raw::x) == 2, "");

enum { CONVERSIONS = 19 };

static __host__ __device__ void convert(float one, long long *got)
{
    half2 a = __floats2half2_rn(one, -2 * one), b = __floats2half2_rn(3 * one, -4 * one);
    nv_bfloat162 c = __floats2bfloat162_rn(one, 300 * one);
    volatile half stored = a.y;
    half copy;
    copy = stored;
    float infinity = INFINITY * one;
    __nv_fp4x4_e2m1 four(make_float4(one, -6 * one, 9 * one, 0.3f * one));
    long long values[CONVERSIONS] = {__hgt2_mask(a, b),
                                     __hlt2_mask(c, __lowhigh2highlow(c)),
                                     __hisinf(__float2half(-infinity)),
                                     __hisinf(__float2bfloat16(-infinity)),
                                     __bfloat162uchar_rz(c.y),
                                     __half2_raw(a * b).y,
                                     __nv_fp8_e4m3(-infinity).__x,
                                     __nv_fp8_e5m2(a.y).__x,
                                     __nv_cvt_float_to_fp8(1e6f * one, __NV_NOSAT, __NV_E5M2),
                                     __nv_fp8x2_e4m3(c).__x,
                                     (int)__nv_fp8_e4m3(int(-19 * one)),
                                     __nv_cvt_float_to_e8m0(3 * one, __NV_SATFINITE, cudaRoundZero),
                                     __nv_cvt_e8m0_to_bf16raw(__nv_fp8_e8m0(4 * one).__x).x,
                                     four.__x,
                                     (long long)float4(four).y,
                                     __nv_cvt_float_to_fp6(1.1f * one, __NV_E2M3, cudaRoundZero),
                                     (unsigned)copy,
                                     __half2ll_rz(NAN * one),
                                     __nv_cvt_float_to_fp8(-1e6f * one, __NV_NOSAT, __NV_E4M3)};
    memcpy(got, values, sizeof values);
}

__managed__ long long converted[CONVERSIONS];
__managed__ half2 total;

__global__ void convert_there(float one)
{
    if (threadIdx.x == 0)
        convert(one, converted);
    half2 own = __floats2half2_rn((float)threadIdx.x, one), i = __floats2half2_rn(0, one);
    atomicAdd(&total, __hcmadd(__shfl_xor_sync(~0u, own, 1), i, h2tanh(__float2half2_rn(20))));
}

TEST(narrow_floats_on_both_sides)
{
    const long long wanted[CONVERSIONS] = {0xffff0000, 0xffff, -1,     -1,        255, 0x4800, 0xfe,
                                           0xc0,       0x7c,   0x7938, -20,       128, 0x4080, 0x17f2,
                                           -6,         8,      0,      LLONG_MIN, 0xff};
    long long here[CONVERSIONS];
    convert(1, here);
    convert_there<<<1, 32>>>(1);
    CHECK_EQ(cudaDeviceSynchronize(), cudaSuccess);
    for (int i = 0; i < CONVERSIONS; i++)
        CHECK_THAT(here[i] == wanted[i] && converted[i] == wanted[i], "value %d is %llx, and in a kernel %llx", i,
                   here[i], converted[i]);
    CHECK_EQ(__low2float(total), 0);
    CHECK_EQ(__high2float(total), 528);
}

// Every matrix has lines of this many elements. Those of parts of bytes have four times as many.
enum { STRIDE = 32, SIZE = STRIDE * STRIDE };
__managed__ __align__(32) char left[8 * SIZE], right[8 * SIZE], sums[8 * SIZE];

template <int M, int N, int K, class T, class Stored, class Sum, class A, class B>
__global__ void multiply(wmma::layout_t layout, unsigned stride)
{
    wmma::fragment<wmma::matrix_a, M, N, K, T, A> a;
    wmma::fragment<wmma::matrix_b, M, N, K, T, B> b;
    wmma::fragment<wmma::accumulator, M, N, K, Sum> c, d;
    wmma::load_matrix_sync(a, (Stored *)left, stride);
    wmma::load_matrix_sync(b, (Stored *)right, stride);
    wmma::load_matrix_sync(c, (Sum *)sums, STRIDE, layout);
    wmma::fill_fragment(d, 1);
    if constexpr (K == 128)
        wmma::bmma_sync(d, a, b, d);
    else
        wmma::mma_sync(d, a, b, d);
    for (int i = 0; i < d.num_elements; i++)
        d.x[i] += c.x[i];
    wmma::store_matrix_sync((Sum *)sums, d, STRIDE, layout);
}

// `Bits` is an element's size, if that is less than a byte.
template <int M, int N, int K, class T, class Stored, class Sum, class A, class B, int Bits = 0>
static void check_product(wmma::layout_t layout)
{
    const int stride = Bits ? 4 * STRIDE : STRIDE;
    auto value = [](int i, int seed) { return (i * i / 7 + i * seed) % (Bits == 1 ? 2 : 11) - (Bits == 1 ? 0 : 5); };
    memset(left, 0, sizeof left);
    memset(right, 0, sizeof right);
    for (int i = 0; i < SIZE; i++) {
        if constexpr (Bits) {
            left[i * Bits / 8] |= char((value(i, 3) & ((1 << Bits) - 1)) << i * Bits % 8);
            right[i * Bits / 8] |= char((value(i, 4) & ((1 << Bits) - 1)) << i * Bits % 8);
        } else {
            ((Stored *)left)[i] = Stored(value(i, 3));
            ((Stored *)right)[i] = Stored(value(i, 4));
        }
        ((Sum *)sums)[i] = Sum(value(i, 5));
    }
    multiply<M, N, K, T, Stored, Sum, A, B><<<1, 32>>>(layout, stride);
    CHECK_EQ(cudaDeviceSynchronize(), cudaSuccess);
    for (int i = 0; i < SIZE; i++) {
        int m = layout == wmma::mem_row_major ? i / STRIDE : i % STRIDE, n = i / STRIDE + i % STRIDE - m;
        int wanted = value(i, 5) + (m < M && n < N);
        for (int k = 0; k < K && m < M && n < N; k++) {
            int a = value(std::is_same<A, wmma::row_major>::value ? m * stride + k : k * stride + m, 3);
            int b = value(std::is_same<B, wmma::col_major>::value ? n * stride + k : k * stride + n, 4);
            wanted += Bits == 1 ? a ^ b : a * b;
        }
        CHECK_THAT((double)((Sum *)sums)[i] == wanted, "%s is wrong at %d, %d", __PRETTY_FUNCTION__, m, n);
    }
}

TEST(a_warp_multiplies_matrices)
{
    using namespace wmma;
    static_assert(fragment<matrix_b, 32, 8, 16, half, row_major>::num_elements == 16, "");
    static_assert(fragment<matrix_b, 32, 8, 16, nv_bfloat16, row_major>::num_elements == 4, "");
    check_product<16, 16, 16, half, half, float, row_major, col_major>(mem_row_major);
    check_product<32, 8, 16, half, half, half, col_major, row_major>(mem_col_major);
    check_product<8, 32, 16, nv_bfloat16, nv_bfloat16, float, row_major, row_major>(mem_row_major);
    check_product<16, 16, 16, signed char, signed char, int, col_major, col_major>(mem_col_major);
    check_product<16, 16, 8, precision::tf32, float, float, row_major, row_major>(mem_row_major);
    check_product<8, 8, 4, double, double, double, col_major, col_major>(mem_row_major);
    check_product<8, 8, 32, experimental::precision::s4, char, int, row_major, col_major, 4>(mem_row_major);
    check_product<8, 8, 128, experimental::precision::b1, char, int, row_major, col_major, 1>(mem_row_major);
}
