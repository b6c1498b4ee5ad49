// What a CUDA source has with no #include, and the names that it may define for itself.
// test-flags: -arch=sm_90
#include <cuComplex.h>
#include <device_launch_parameters.h>
#include <math_constants.h>

#include <algorithm>
#include <type_traits>

#include "test.h"

#define SAME(expression, T) static_assert(std::is_same<decltype(expression), T>::value, #expression)

static_assert(std::is_aggregate<float4>::value, "");
static_assert(std::is_trivial<struct int3>::value, "");
static_assert(alignof(double4) == 16, "");
static_assert(alignof(float3) == 4, "");
static_assert(alignof(short4) == 8, "");
SAME(char4::x, signed char);

// Names that only HIP has.
typedef char uchar;
static const int texture = 3, powi = 4;

static __host__ __device__ float2 operator+(float2 a, float2 b)
{
    return {a.x - b.x, a.y - b.y};
}

template <class T> __device__ T min(T a, T)
{
    return a;
}

template <class T> __device__ T __ldg(const T *address)
{
    return {__ldg(&address->x) + 1};
}

static __device__ float atomicMax(float *, float)
{
    return 5;
}

static __device__ unsigned __lanemask_lt()
{
    return 6;
}

static void finish()
{
    CHECK_EQ(cudaDeviceSynchronize(), cudaSuccess);
}

__managed__ long long seen[32][24];

// Compares what each of a warp's lanes saw with the values that the host works out.
static void expect(int lane, std::initializer_list<long long> values)
{
    int i = 0;
    for (long long value : values) {
        CHECK_THAT(seen[lane][i] == value, "value %d of lane %d is %lld, not %lld", i, lane, seen[lane][i], value);
        i++;
    }
}

template <class... T> __device__ void note(T... values)
{
    long long *next = seen[threadIdx.x];
    ((*next++ = (long long)values), ...);
}

__global__ void __launch_bounds__(32, 2, 1) own(const __grid_constant__ int2 given)
{
    dim3 place(threadIdx), copy = threadIdx;
    uint3 size = blockDim, converted = place;
    float none = 0;
    note((make_float2(9, 0) + make_float2(2, 0)).x, min((short)8, (short)1), atomicMax(&none, 1), __lanemask_lt(),
         min(-1, 2u), max(1.5f, 2.0), ullmin(3, 4), converted.x + copy.x + size.x, given.y, texture + powi + uchar(-1),
         __ldg((const int1 *)&given).x);
}

TEST(a_program_keeps_its_own_names)
{
    own<<<1, 32>>>({1, 2});
    finish();
    expect(5, {7, 8, 5, 6, 2, 2, 3, 42, 2, 7 + char(-1), 2});
}

__global__ void exchange()
{
    SAME(__ballot_sync(1, 1), unsigned);
    SAME(__activemask(), unsigned);
    SAME(__popc(1), int);
    SAME(max(short(), short()), int);
    SAME(min(char(), 1), int);
    SAME(min(1.0f, 0), float);
    SAME(max(1ul, 1), unsigned long);
    SAME(__umul24(1, 1), unsigned);
    SAME(__shfl_sync(1, short(), 0), int);
    SAME(__reduce_or_sync(1, 1), unsigned);
    int lane = (int)threadIdx.x, is_uniform;
    unsigned all = __match_all_sync(~0u, 1.0, &is_uniform);
    __syncwarp();
    note(~__ballot_sync(~0u, lane & 1), __shfl_xor_sync(~0u, lane * 0x1p40, 1), __shfl_down_sync(~0u, lane, 1, 8),
         __match_any_sync(~0u, lane / 8), all, is_uniform, __uni_sync(~0u, lane), __uni_sync(~0u, 0),
         __reduce_min_sync(~0u, lane - 3), __reduce_max_sync(~0u, lane - 3u), __reduce_add_sync(~0u, lane));
}

TEST(warp_functions_have_cudas_types)
{
    exchange<<<1, 32>>>();
    finish();
    for (int i = 0; i < 32; i++)
        expect(i, {0x55555555, (i ^ 1ll) << 40, i + (i % 8 < 7), 0xffll << (i & 24), ~0u, 1, 0, 1, -3, ~0u, 496});
}

// Each function on parts, the signedness of those, and its meaning. `least` and `most` are their limits.
// clang-format off
#define COMPARISON(X, name, is_signed, relation) X(cmp##name, is_signed, -(relation)) X(set##name, is_signed, relation)
#define EITHER_SIGN(X, sign, is_signed) \
    X(min##sign, is_signed, min(a, b)) X(max##sign, is_signed, max(a, b)) X(absdiff##sign, is_signed, abs(a - b)) \
    X(add##sign##s, is_signed, std::clamp(a + b, least, most)) \
    X(sub##sign##s, is_signed, std::clamp(a - b, least, most)) \
    X(avg##sign, is_signed, (a + b + (a + b < 0 ? -1 : 1)) / 2) \
    COMPARISON(X, lt##sign, is_signed, a < b) COMPARISON(X, le##sign, is_signed, a <= b) \
    COMPARISON(X, gt##sign, is_signed, a > b) COMPARISON(X, ge##sign, is_signed, a >= b)
#define EACH_BINARY(X) \
    X(add, false, a + b) X(sub, false, a - b) X(haddu, false, (a + b) / 2) \
    COMPARISON(X, eq, false, a == b) COMPARISON(X, ne, false, a != b) EITHER_SIGN(X, s, true) EITHER_SIGN(X, u, false)
#define EACH_UNARY(X) \
    X(neg, true, -a) X(negss, true, min(-a, most)) X(abs, true, abs(a)) X(absss, true, min(abs(a), most))
// clang-format on

enum { PAIRS = 2048 };
__managed__ unsigned operands[PAIRS][3], results[PAIRS][104];

__global__ void side_by_side()
{
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x, *next = results[i];
    unsigned a = operands[i][0], b = operands[i][1], c = operands[i][2];
#define BINARY(name, ...) *next++ = __v##name##2(a, b), *next++ = __v##name##4(a, b);
#define UNARY(name, ...) *next++ = __v##name##2(a), *next++ = __v##name##4(a);
    EACH_BINARY(BINARY)
    EACH_UNARY(UNARY)
    bool high, low;
    unsigned larger = __vibmax_s16x2(a, b, &high, &low);
    for (unsigned value :
         {__vsads2(a, b), __vsadu4(a, b), (unsigned)__dp4a((int)a, (int)b, (int)c), __dp4a(a, b, c),
          (unsigned)__dp2a_lo((int)a, (int)b, (int)c), __dp2a_hi(a, b, c), __viaddmin_s16x2_relu(a, b, c),
          __vimax3_u16x2(a, b, c), (unsigned)__vimin3_s32((int)a, (int)b, (int)c), larger, 2u * high + low})
        *next++ = value;
}

static int part(unsigned word, int bits, bool is_signed, int i)
{
    word <<= 32 - bits * (i + 1);
    return is_signed ? (int)word >> (32 - bits) : int(word >> (32 - bits));
}

// The word of f's results on each part, or their sum.
static unsigned by_parts(const unsigned *words, int bits, bool is_signed, bool sums, int f(int, int, int, int, int))
{
    unsigned result = 0;
    int least = is_signed ? -(1 << (bits - 1)) : 0;
    for (int i = 0; i < 32 / bits; i++) {
        unsigned value = f(part(words[0], bits, is_signed, i), part(words[1], bits, is_signed, i),
                           part(words[2], bits, is_signed, i), least, least + (1 << bits) - 1);
        result += sums ? value : (value & ((1u << bits) - 1)) << bits * i;
    }
    return result;
}

#define PARTS(bits, is_signed, sums, ...)                                                                              \
    by_parts(words, bits, is_signed, sums,                                                                             \
             []([[maybe_unused]] int a, [[maybe_unused]] int b, [[maybe_unused]] int c, [[maybe_unused]] int least,    \
                [[maybe_unused]] int most) -> int { return __VA_ARGS__; })

static void check_parts(const unsigned *words, const unsigned *got)
{
    unsigned a = words[0], b = words[1], c = words[2],
             wanted[] = {
#define BOTH(name, is_signed, ...) PARTS(16, is_signed, false, __VA_ARGS__), PARTS(8, is_signed, false, __VA_ARGS__),
                 EACH_BINARY(BOTH) EACH_UNARY(BOTH) PARTS(16, true, true, abs(a - b)),
                 PARTS(8, false, true, abs(a - b)),
                 c + PARTS(8, true, true, a * b),
                 c + PARTS(8, false, true, a * b),
                 c + (short)a * part(b, 8, true, 0) + (short)(a >> 16) * part(b, 8, true, 1),
                 c + (a & 0xffff) * (b >> 16 & 0xff) + (a >> 16) * (b >> 24),
                 PARTS(16, true, false, max(min((int)short(a + b), c), 0)),
                 PARTS(16, false, false, max(max(a, b), c)),
                 (unsigned)min(min((int)a, (int)b), (int)c),
                 PARTS(16, true, false, max(a, b)),
                 2u * (short(a >> 16) >= short(b >> 16)) + (short(a) >= short(b))};
    static_assert(sizeof wanted <= sizeof results[0], "");
    for (size_t i = 0; i < sizeof wanted / sizeof *wanted; i++)
        CHECK_THAT(got[i] == wanted[i], "function %zu of %x, %x gives %x, not %x", i, a, b, got[i], wanted[i]);
}

TEST(bytes_and_halfwords_side_by_side)
{
    const unsigned char edges[] = {0, 0, 1, 0x7f, 0x80, 0x81, 0xff, 0xff};
    unsigned state = 1;
    for (size_t i = 0; i < sizeof operands; i++) {
        state = state * 1664525 + 1013904223;
        ((unsigned char *)operands)[i] = state >> 30 ? edges[state >> 16 & 7] : state >> 20;
    }
    side_by_side<<<PAIRS / 64, 64>>>();
    finish();
    for (int i = 0; i < PAIRS; i++)
        check_parts(operands[i], results[i]);
}

__managed__ struct {
    float4 sum, sent;
    long long bits;
    unsigned flag, wrapped;
    float counted;
} memory;

__global__ void share()
{
    __shared__ unsigned count[2];
    count[1] = 0;
    __syncthreads();
    atomicAdd_block(&count[1], 2);
    atomicInc_system(&memory.wrapped, 9);
    atomicAdd(&memory.sum, make_float4(1, 2, 3, 4));
    atomicOr(&memory.bits, 1ll << (32 + threadIdx.x));
    __nv_atomic_fetch_sub(&memory.counted, 0.5f, __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_DEVICE);
    __syncthreads();
    if (blockIdx.x == 0 && threadIdx.x == 0) {
        __stcs(&memory.sent, make_float4(5, 6, 7, 8));
        __threadfence();
        __stcg(&memory.flag, 1);
    }
    while (blockIdx.x == 1 && !__ldcv(&memory.flag))
        __nanosleep(100);
    __threadfence();
    auto offset = (unsigned)__cvta_generic_to_shared(count);
    if (blockIdx.x == 1)
        note(__ldcg(&memory.sent).w, *(unsigned *)__cvta_shared_to_generic(offset + 4), __isShared(count),
             __isGlobal(count), __isGlobal(&memory), __isLocal(&memory));
}

TEST(scoped_atomics_and_cache_hints)
{
    share<<<2, 32>>>();
    finish();
    expect(31, {8, 64, 1, 0, 1, 0});
    CHECK(memory.sum.x == 64 && memory.sum.w == 256 && memory.wrapped == 4 && memory.counted == -32);
    CHECK_EQ(memory.bits, -(1ll << 32));
}

__global__ void sample(cudaTextureObject_t image, cudaSurfaceObject_t surface)
{
    uchar2 beyond;
    surf2Dread(&beyond, surface, 100, 0, cudaBoundaryModeClamp);
    note(tex2D<uchar2>(image, 0.5f, 1.5f).y, beyond.x, surf2Dread<uchar2>(surface, 100, 0, cudaBoundaryModeZero).x);
}

TEST(textures_and_surfaces_are_integers)
{
    const uchar2 pixels[] = {{1, 2}, {3, 4}, {5, 6}, {7, 8}};
    cudaChannelFormatDesc format = cudaCreateChannelDesc<uchar2>();
    cudaResourceDesc resource = {};
    cudaTextureDesc sampling = {};
    cudaTextureObject_t image = 0;
    cudaSurfaceObject_t surface = 0;
    cudaArray_t &array = resource.res.array.array;
    REQUIRE(!cudaMallocArray(&array, &format, 2, 2, cudaArraySurfaceLoadStore) &&
            !cudaMemcpy2DToArray(array, 0, 0, pixels, 4, 4, 2, cudaMemcpyHostToDevice) &&
            !cudaCreateTextureObject(&image, &resource, &sampling, nullptr) &&
            !cudaCreateSurfaceObject(&surface, &resource));
    sample<<<1, 1>>>(image, surface);
    finish();
    expect(0, {6, 3, 0});
    CHECK(!cudaDestroyTextureObject(image) && !cudaDestroySurfaceObject(surface) && !cudaFreeArray(array));
}

__global__ void calculate(float near_one, float nan)
{
    SAME(rsqrt(1.0f), float);
    SAME(clock(), clock_t);
    cuComplex huge = make_cuComplex(0x3p100f * near_one, 0x4p100f * near_one);
    note(__float_as_int(__fadd_rn(__fmul_rn(near_one, near_one), -1)), __float_as_int(__saturatef(nan)),
         __float_as_int(__fsqrt_rn(near_one)), __float_as_int(__frsqrt_rn(near_one)), roundf(cuCabsf(huge) / 0x1p100f),
         roundf(cuCrealf(cuCdivf(huge, huge))), CUDART_PI_F * 100);
}

TEST(maths_on_both_sides)
{
    const float near_one = 1 + 0x1p-12f;
    calculate<<<1, 1>>>(near_one, NAN);
    finish();
    auto bits = [](double x) { return (long long)__builtin_bit_cast(int, (float)x); };
    expect(0, {bits(0x1p-11), 0, bits(sqrt((double)near_one)), bits(1 / sqrt((double)near_one)), 5, 1, 314});
    for (double x : {1e-9, 0.3, 0.6, 1.5}) {
        CHECK_NEAR(erfinv(erf(-x)), -x, 1e-14 * x);
        CHECK_NEAR(erfcinv(erfc(9 * x)), 9 * x, 1e-14);
        CHECK_NEAR(normcdfinv(normcdf(-x)), -x, 1e-14);
        CHECK_NEAR(erfcx(9 * x), expl(81.0L * x * x) * erfcl(9.0L * x), 1e-14);
        CHECK_NEAR(sinpi(x + 3), sin(M_PI * (x + 3)), 1e-14);
        CHECK_NEAR(cospi(-x), cos(M_PI * x), 1e-14);
    }
    CHECK(max(short(3), short(1)) / 2 == 1 && min(0.5f, 1) == 0.5f);
    CHECK(rsqrtf(4) == 0.5f && rcbrt(8.0) == 0.5 && max(3ul, 1ul << 40) == 1ul << 40 && min(NAN, 2.0f) == 2);
}
