/* Checks a matrix instruction against a whole product, whose elements are found in the registers by AMD's layouts. */
#ifndef RH_TESTS_LANGUAGE_BUILTINS_MATRICES_H
#define RH_TESTS_LANGUAGE_BUILTINS_MATRICES_H

#include "reference.h"

enum element { F64, F32, F16, BF16, FP8, BF8, FP8_FNUZ, BF8_FNUZ, I32, I8, U8, I4, U4 };
enum family { MFMA, GFX11, GFX12 };

struct instruction {
    family kind;
    int size, k, blocks;
    element a, b, d;
    int cbsz = 0, abid = 0, blgp = 0;
    bool uses_high_half = false, clamps = false;
};

struct registers {
    alignas(128) unsigned char bytes[128];
};

struct place {
    int lane, index;
};

inline int bits_of(element type)
{
    return type == F64 ? 64 : type == F32 || type == I32 ? 32 : type == F16 || type == BF16 ? 16 : type >= I4 ? 4 : 8;
}

inline double element_at(const registers *warp, place at, element type)
{
    const format formats[] = {HALF, BFLOAT, E4M3, E5M2, E4M3_FNUZ, E5M2_FNUZ};
    int bits = bits_of(type);
    u64 word;
    memcpy(&word, warp[at.lane].bytes + at.index * bits / 64 * 8, sizeof word);
    if (type == F64)
        return as<double>(word);
    long long code = field(word, at.index % (64 / bits), bits, type == I32 || type == I8 || type == I4);
    return type >= I32 ? (double)code : type == F32 ? as<float>(code) : decode(formats[type - F16], code);
}

/* Floats get three significant bits and few exponents, so that sums are exact. */
inline void fill(registers *warp, element type, u64 seed, int copy_lanes)
{
    static const unsigned ones[] = {0, 0x3f800000, 0x3c00, 0x3f80, 0x38, 0x3c, 0x40, 0x40};
    static const int fractions[] = {52, 23, 10, 7, 3, 2, 3, 2};
    int bytes = type >= I32 ? 4 : bits_of(type) / 8;
    for (int lane = 0; lane < LANES; lane++)
        for (int at = 0; at < 128; at += bytes) {
            u64 bits = scramble(seed + lane % copy_lanes * 128 + at);
            if (type >= I32)
                bits = type == I32 ? sample_word(bits) : bits;
            else
                bits = ((type == F64 ? as<u64>(1.0) : ones[type]) + (bits % 8 << (fractions[type] - 2))) |
                       bits >> 63 << (8 * bytes - 1);
            memcpy(warp[lane].bytes + at, &bits, bytes);
        }
}

/* Of A[i][k], or of B[k][i]. */
inline place input_place(const instruction &in, int block, int i, int k)
{
    if (in.kind == GFX11)
        return {i, k};
    if (in.kind == GFX12 && bits_of(in.a) == 16)
        return LANES == 32 ? place{k / 4 % 2 * 16 + i, k / 8 * 4 + k % 4} : place{k / 4 * 16 + i, k % 4};
    if (in.kind == GFX12) {
        int half = in.k / 2, each = LANES == 32 || (bits_of(in.a) == 4 && in.k == 16) ? half : half / 2;
        return {k / half * 16 + k % half / each * 32 + i, k % each};
    }
    if (in.a == F64 && in.size == 4)
        return {16 * k + 4 * block + i, 0};
    int each = in.k * in.size * in.blocks / 64;
    return {(block + k / each * in.blocks) * in.size + i, k % each};
}

inline place output_place(const instruction &in, int block, int i, int j)
{
    int rows = LANES / 16;
    if (in.kind == GFX11)
        return {i % rows * 16 + j, bits_of(in.d) == 16 ? i / rows * 2 + in.uses_high_half : i / rows};
    if (in.kind == GFX12)
        return LANES == 32 ? place{i / 8 * 16 + j, i % 8} : place{i / 4 % 2 * 32 + i / 8 * 16 + j, i % 4};
    if (in.a == F64)
        return {i % 4 * 16 + 4 * block + j, i / 4};
    if (in.size == 4)
        return {4 * block + j, i};
    return in.size == 16 ? place{i / 4 * 16 + j, 4 * block + i % 4}
                         : place{i / 4 % 2 * 32 + j, 16 * block + i / 8 * 4 + i % 4};
}

inline int pattern_lane(int lane, int blgp)
{
    const int lanes[] = {lane, lane % 32, lane % 32 + 32, (lane + 16) % 64};
    return blgp < 4 ? lanes[blgp] : lane % 16 + (blgp - 4) * 16;
}

inline double product_at(const instruction &in, const registers *r, int block, int i, int j)
{
    int negations = in.a == F64 ? in.blgp : 0;
    double sum = element_at(r + 2 * LANES, output_place(in, block, i, j), in.d) * (negations & 4 ? -1 : 1);
    for (int k = 0; k < in.k; k++) {
        place of_b = input_place(in, block, j, k);
        of_b.lane = pattern_lane(of_b.lane, in.blgp - negations);
        sum += element_at(r, input_place(in, (block >> in.cbsz << in.cbsz) + in.abid, i, k), in.a) *
               element_at(r + LANES, of_b, in.b) * (negations % 4 == 1 || negations % 4 == 2 ? -1 : 1);
    }
    if (in.d == I32)
        return in.clamps ? std::clamp<double>(sum, INT_MIN, INT_MAX) : (int)(long long)sum;
    return in.d == F16 ? rounded(HALF, sum) : in.d == BF16 ? rounded(BFLOAT, sum) : sum;
}

template <class T> __device__ T taken(const registers &r)
{
    return *reinterpret_cast<const T *>(r.bytes);
}

template <class Body> void check_matrix(const instruction &in, Body body, const char *name)
{
    registers *r = shared_array<registers>(4 * LANES);
    fill(r, in.a, 1 << 20, in.kind == GFX11 ? 16 : LANES);
    fill(r + LANES, in.b, 2 << 20, in.kind == GFX11 ? 16 : LANES);
    fill(r + 2 * LANES, in.d, 3 << 20, LANES);
    REQUIRE(run(1, LANES, [=] __device__(unsigned lane) {
        body(r[lane], r[LANES + lane], r[2 * LANES + lane], r[3 * LANES + lane]);
    }));
    for (int block = 0; block < in.blocks; block++)
        for (int i = 0; i < in.size; i++)
            for (int j = 0; j < in.size; j++) {
                place at = output_place(in, block, i, j), beside = {at.lane, at.index ^ 1};
                double got = element_at(r + 3 * LANES, at, in.d), wanted = product_at(in, r, block, i, j);
                CHECK_THAT(got == wanted, "%s: D[%d][%d] of block %d is %g, not %g", name, i, j, block, got, wanted);
                if (strstr(name, "tied"))
                    CHECK_EQ(element_at(r + 3 * LANES, beside, in.d), element_at(r + 2 * LANES, beside, in.d));
            }
}

typedef vec<_Float16, 4> h4;
typedef vec<_Float16, 8> h8;
typedef vec<_Float16, 16> h16;
typedef vec<short, 2> s2;
typedef vec<short, 4> s4;
typedef vec<short, 8> s8;
typedef vec<short, 16> s16;
typedef vec<int, 2> i2;
typedef vec<int, 4> i4;
typedef vec<int, 8> i8;
typedef vec<int, 16> i16;
typedef vec<float, 2> f2;
typedef vec<float, 4> f4;
typedef vec<float, 8> f8;
typedef vec<float, 16> f16;
typedef vec<float, 32> f32;

#ifdef __HIP_DEVICE_COMPILE__
#define MULTIPLY(name, In, Out, arguments)                                                                             \
    In a = taken<In>(first), b = taken<In>(second);                                                                    \
    Out c = taken<Out>(third);                                                                                         \
    *reinterpret_cast<Out *>(result.bytes) = __builtin_amdgcn_##name arguments
#else
#define MULTIPLY(...) (void)first, (void)second, (void)third, (void)result
#endif

/* The arguments name a, b and c. What follows them is an `instruction`. */
#define MATRIX(name, In, Out, arguments, ...)                                                                          \
    check_matrix(                                                                                                      \
        {__VA_ARGS__},                                                                                                 \
        [] __device__(const registers &first, const registers &second, const registers &third, registers &result) {    \
            MULTIPLY(name, In, Out, arguments);                                                                        \
        },                                                                                                             \
        #name)
#define MFMA(name, In, Out, size, k, blocks, A, B, D, cbsz, abid, blgp)                                                \
    MATRIX(mfma_##name, In, Out, (a, b, c, cbsz, abid, blgp), MFMA, size, k, blocks, A, B, D, cbsz, abid, blgp)

#endif
