// test-flags: -std=c++17
/* AMD's builtins and library on the default chip. */
#include "builtins/lanes.h"
#include "builtins/reference.h"

inline unsigned permlane(const thread &t, int flip, unsigned otherwise)
{
    return word_of(t, (t.lane / 16 ^ flip) * 16 + (int)field(t.warp->big, t.lane % 16, 4), otherwise);
}

AGREEMENTS(permutations_within_rows, any_warps)
{
    AGREE(__builtin_amdgcn_permlane16(t.b, t.a, t.warp->big, t.warp->big >> 32, false, false), permlane(t, 0, t.b));
    AGREE(__builtin_amdgcn_permlane16(t.b, t.a, t.warp->big, t.warp->big >> 32, false, true), permlane(t, 0, 0));
    AGREE(__builtin_amdgcn_permlanex16(t.b, t.a, t.warp->big, t.warp->big >> 32, false, false), permlane(t, 1, t.b));
    AGREE(__builtin_amdgcn_permlanex16(t.b, t.a, 0x76543210, 0xfedcba98, false, true), word_of(t, t.lane ^ 16, 0));
    AGREE(__builtin_amdgcn_mov_dpp8(t.a, 013572460),
          word_of(t, t.lane / 8 * 8 + (int)field(013572460, t.lane % 8, 3), 0));
}

inline unsigned bit_field(unsigned word, unsigned offset, unsigned width, bool is_signed)
{
    return width % 32 ? field(field(word, 0, 32, is_signed) >> offset % 32, 0, width % 32, is_signed) : 0;
}

inline unsigned distances(u64 a, unsigned b, int bits, bool masks)
{
    unsigned sum = 0;
    for (int i = 0; i < 32 / bits; i++)
        sum += masks && !field(b, i, bits) ? 0 : std::abs(field(a, i, bits) - field(b, i, bits));
    return sum;
}

template <class Part> u64 joined(int count, int bits, Part part)
{
    u64 word = 0;
    for (int i = 0; i < count; i++)
        word |= (u64)field(part(i), 0, bits) << i * bits;
    return word;
}
#define JOINED(count, bits, ...) joined(count, bits, [&](int i) { return __VA_ARGS__; })

inline unsigned permuted(const thread &t, unsigned selectors)
{
    u64 both = (u64)t.a << 32 | t.b;
    return JOINED(4, 8, [&](long long s) {
        return s < 8 ? field(both, s, 8) : s < 12 ? field(both, 16 * (s - 8) + 15, 1, true) : -(s > 12);
    }(field(selectors, i, 8)));
}

AGREEMENTS(bits_and_bytes, whole_warps)
{
    AGREE(__builtin_amdgcn_ubfe(t.a, t.b, t.c), bit_field(t.a, t.b, t.c, false));
    AGREE(__builtin_amdgcn_sbfe(t.a, t.b, t.c), bit_field(t.a, t.b, t.c, true));
    AGREE(__builtin_amdgcn_alignbit(t.a, t.b, t.c), ((u64)t.a << 32 | t.b) >> t.c % 32);
    AGREE(__builtin_amdgcn_alignbyte(t.a, t.b, t.c), ((u64)t.a << 32 | t.b) >> t.c % 4 * 8);
    AGREE(__builtin_amdgcn_perm(t.a, t.b, t.c & 0x07070707), permuted(t, t.c & 0x07070707));
    AGREE(__builtin_amdgcn_perm(t.a, t.b, t.c & 0x0f8f0f0f), permuted(t, t.c & 0x0f8f0f0f));
    AGREE(__builtin_amdgcn_lerp(t.a, t.b, t.c),
          JOINED(4, 8, (field(t.a, i, 8) + field(t.b, i, 8) + field(t.c, i, 8) % 2) / 2));
    AGREE(__builtin_amdgcn_sad_u8(t.a, t.b, t.c), distances(t.a, t.b, 8, false) + t.c);
    AGREE(__builtin_amdgcn_msad_u8(t.a, t.b, t.c), distances(t.a, t.b, 8, true) + t.c);
    AGREE(__builtin_amdgcn_sad_hi_u8(t.a, t.b, t.c), distances(t.a, t.b, 8, false) * 65536 + t.c);
    AGREE(__builtin_amdgcn_sad_u16(t.a, t.b, t.c), distances(t.a, t.b, 16, false) + t.c);
    AGREE(__builtin_amdgcn_qsad_pk_u16_u8(t.big, t.b, ~t.big),
          JOINED(4, 16, distances(t.big >> 8 * i, t.b, 8, false) + field(~t.big, i, 16)));
    AGREE(__builtin_amdgcn_mqsad_pk_u16_u8(t.big, t.b, t.c),
          JOINED(4, 16, distances(t.big >> 8 * i, t.b, 8, true) + field(t.c, i, 16)));
    AGREE(__builtin_amdgcn_mqsad_u32_u8(t.big, t.b, (vec<unsigned, 4>)t.c)[3],
          distances(t.big >> 24, t.b, 8, true) + t.c);
}

#define DOTS(clamps)                                                                                                   \
    AGREE(__builtin_amdgcn_sdot2((as<vec<short, 2>>(t.a)), (as<vec<short, 2>>(t.b)), t.c, clamps),                     \
          dot(t, 16, 1, 1, 1, clamps));                                                                                \
    AGREE(__builtin_amdgcn_udot2((as<vec<ushort, 2>>(t.a)), (as<vec<ushort, 2>>(t.b)), t.c, clamps),                   \
          dot(t, 16, 0, 0, 0, clamps));                                                                                \
    AGREE(__builtin_amdgcn_sdot4(t.a, t.b, t.c, clamps), dot(t, 8, 1, 1, 1, clamps));                                  \
    AGREE(__builtin_amdgcn_udot4(t.a, t.b, t.c, clamps), dot(t, 8, 0, 0, 0, clamps));                                  \
    AGREE(__builtin_amdgcn_sdot8(t.a, t.b, t.c, clamps), dot(t, 4, 1, 1, 1, clamps));                                  \
    AGREE(__builtin_amdgcn_udot8(t.a, t.b, t.c, clamps), dot(t, 4, 0, 0, 0, clamps))

AGREEMENTS(dot_products, whole_warps)
{
    DOTS(false);
    DOTS(true);
    AGREE(__builtin_amdgcn_sdot4(t.warp->a, t.warp->b, t.warp->c, false),
          dot({*t.warp, 0, 0, nullptr, nullptr}, 8, 1, 1, 1, false));
    AGREE(__builtin_amdgcn_fdot2(halves(t.a), halves(t.b), small(t.c, 0), false), small_dot(t));
    AGREE(__builtin_amdgcn_fdot2(halves(t.a), halves(t.b), small(t.c, 0), true), std::clamp(small_dot(t), 0.0f, 1.0f));
    AGREE(__ockl_sdot2(as<vec<short, 2>>(t.a), as<vec<short, 2>>(t.b), t.c, t.lane % 2),
          dot(t, 16, 1, 1, 1, t.lane % 2));
    AGREE(__ockl_udot2(as<vec<ushort, 2>>(t.a), as<vec<ushort, 2>>(t.b), t.c, true), dot(t, 16, 0, 0, 0, true));
    AGREE(__ockl_sdot4(as<vec<char, 4>>(t.a), as<vec<char, 4>>(t.b), t.c, false), dot(t, 8, 1, 1, 1, false));
    AGREE(__ockl_udot4(as<vec<uchar, 4>>(t.a), as<vec<uchar, 4>>(t.b), t.c, true), dot(t, 8, 0, 0, 0, true));
    AGREE(__ockl_sdot8(t.a, t.b, t.c, true), dot(t, 4, 1, 1, 1, true));
    AGREE(__ockl_udot8(t.a, t.b, t.c, false), dot(t, 4, 0, 0, 0, false));
}

inline long long nearest(double x, double least, double most)
{
    return std::isnan(x) ? 0 : std::llrint(std::clamp(x, least, most));
}

inline double toward_zero(float x)
{
    return std::isinf(x) ? x : rounded(HALF, std::clamp(x, -65504.0f, 65504.0f), 0);
}

AGREEMENTS(packed_conversions, whole_warps)
{
    AGREE(as<_Float16>(__builtin_amdgcn_cvt_pkrtz(t.x, t.y)), toward_zero(t.x));
    AGREE(as<_Float16>(as<unsigned>(__builtin_amdgcn_cvt_pkrtz(t.x, t.y)) >> 16), toward_zero(t.y));
    AGREE(as<unsigned>(__builtin_amdgcn_cvt_pknorm_i16(t.x, t.y)),
          JOINED(2, 16, nearest((i ? t.y : t.x) * 32767, -32767, 32767)));
    AGREE(as<unsigned>(__builtin_amdgcn_cvt_pknorm_u16(t.x, t.y)),
          JOINED(2, 16, nearest((i ? t.y : t.x) * 65535, 0, 65535)));
    AGREE(as<unsigned>(__builtin_amdgcn_cvt_pk_i16((int)t.a >> 15, t.b)),
          JOINED(2, 16, nearest(i ? (int)t.b : (int)t.a >> 15, -32768, 32767)));
    AGREE(as<unsigned>(__builtin_amdgcn_cvt_pk_u16(t.a >> 15, t.b)),
          JOINED(2, 16, nearest(i ? t.b : t.a >> 15, 0, 65535)));
    AGREE(__builtin_amdgcn_cvt_pk_u8_f32(t.x, t.b, t.c),
          JOINED(4, 8, i == (int)(t.b % 4) ? nearest(t.x, 0, 255) : field(t.c, i, 8)));
    AGREE(__builtin_amdgcn_cvt_off_f32_i4(t.a), field(t.a, 0, 4, true) * 0.0625);
}

inline double median(double a, double b, double c)
{
    double sorted[] = {a, b, c};
    if (std::isnan(a) || std::isnan(b) || std::isnan(c))
        return std::fmin(std::fmin(a, b), c);
    std::sort(sorted, sorted + 3);
    return sorted[1];
}

template <class T> T fraction(T x, T below_one)
{
    return std::isfinite(x) ? std::min<T>(x - std::floor(x), below_one) : NAN;
}

inline double mantissa(double x)
{
    int unused;
    return std::frexp(x, &unused);
}

inline int exponent(double x)
{
    return std::isfinite(x) && x != 0 ? std::ilogb(x) + 1 : 0;
}

inline int class_of(double x, double least_normal, bool is_quiet)
{
    double size = std::fabs(x);
    if (std::isnan(x))
        return is_quiet;
    if (std::signbit(x))
        return std::isinf(x) ? 2 : size >= least_normal ? 3 : size > 0 ? 4 : 5;
    return std::isinf(x) ? 9 : size >= least_normal ? 8 : size > 0 ? 7 : 6;
}

/* The face, the two coordinates, and the major axis twice. */
inline float cube(const thread &t, int part)
{
    const float x = t.x, y = t.y, z = t.z;
    const float faces[6][4] = {{0, -z, -y, 2 * x}, {1, z, -y, 2 * x}, {2, x, z, 2 * y},
                               {3, x, -z, 2 * y},  {4, x, -y, 2 * z}, {5, -x, -y, 2 * z}};
    if (std::fabs(z) >= std::fabs(x) && std::fabs(z) >= std::fabs(y))
        return faces[4 + (z < 0)][part];
    return faces[std::fabs(y) >= std::fabs(x) ? 2 + (y < 0) : x < 0][part];
}

inline double fixed_up(double quotient, double divisor, double dividend)
{
    return std::isnormal(divisor) && std::isnormal(dividend) ? std::copysign(quotient, dividend / divisor)
                                                             : dividend / divisor;
}

AGREEMENTS(arithmetic, whole_warps)
{
    [[maybe_unused]] _Float16 half = as<_Float16>(t.a);
    AGREE(__builtin_amdgcn_fractf(t.x), fraction(t.x, 0x1.fffffep-1f));
    AGREE(__builtin_amdgcn_fract(t.real * 0x1p-30), fraction(t.real * 0x1p-30, 0x1.fffffffffffffp-1));
    AGREE(__builtin_amdgcn_fracth(half), rounded(HALF, fraction(decode(HALF, t.a), 0x1.ffcp-1)));
    CLOSE(__builtin_amdgcn_fmed3f(t.x, t.y, t.z), 1e-30, median(t.x, t.y, t.z));
    /* The instructions treat a signalling NaN here, and a quotient that is no number, in ways of their own. */
    [[maybe_unused]] unsigned quiet = t.a | 0x200;
    CLOSE(__builtin_amdgcn_fmed3h(as<_Float16>(quiet), -1, 2), 1e-30, median(decode(HALF, quiet), -1, 2));
    [[maybe_unused]] float single = __builtin_isnan(t.x) ? 1 : t.x;
    [[maybe_unused]] double real = __builtin_isnan(t.real) ? 1 : t.real;
    AGREE(__builtin_amdgcn_div_fixupf(single, t.y, t.z), fixed_up(single, t.y, t.z));
    AGREE(__builtin_amdgcn_div_fixup(real, t.y, t.z), fixed_up(real, t.y, t.z));
    AGREE(__builtin_amdgcn_frexp_mantf(as<float>(t.a)), mantissa(as<float>(t.a)));
    AGREE(__builtin_amdgcn_frexp_mant(as<double>(t.big)), mantissa(as<double>(t.big)));
    AGREE(__builtin_amdgcn_frexp_manth(half), mantissa(decode(HALF, t.a)));
    AGREE(__builtin_amdgcn_frexp_expf(as<float>(t.a)), exponent(as<float>(t.a)));
    AGREE(__builtin_amdgcn_frexp_exp(as<double>(t.big)), exponent(as<double>(t.big)));
    AGREE(__builtin_amdgcn_frexp_exph(half), exponent(decode(HALF, t.a)));
    AGREE(__builtin_amdgcn_ldexpf(t.x, (signed char)t.b), std::ldexp(t.x, (signed char)t.b));
    AGREE(__builtin_amdgcn_ldexp(t.real, (int)t.b >> 20), std::ldexp(t.real, (int)t.b >> 20));
    AGREE(__builtin_amdgcn_ldexph(half, (int)t.b >> 26), rounded(HALF, std::ldexp(decode(HALF, t.a), (int)t.b >> 26)));
    AGREE(__builtin_amdgcn_classf(as<float>(t.a), t.b), t.b >> class_of(as<float>(t.a), 0x1p-126, t.a >> 22 & 1) & 1);
    AGREE(__builtin_amdgcn_classf(t.x, t.b), t.b >> class_of(t.x, 0x1p-126, true) & 1);
    AGREE(__builtin_amdgcn_class(as<double>(t.big), t.b),
          t.b >> class_of(as<double>(t.big), 0x1p-1022, t.big >> 51 & 1) & 1);
    AGREE(__builtin_amdgcn_classh(half, t.b), t.b >> class_of(decode(HALF, t.a), 0x1p-14, t.a >> 9 & 1) & 1);
    AGREE(__builtin_amdgcn_cubeid(t.x, t.y, t.z), cube(t, 0));
    AGREE(__builtin_amdgcn_cubesc(t.x, t.y, t.z), cube(t, 1));
    AGREE(__builtin_amdgcn_cubetc(t.x, t.y, t.z), cube(t, 2));
    AGREE(__builtin_amdgcn_cubema(t.x, t.y, t.z), cube(t, 3));
    AGREE(__builtin_amdgcn_div_fixuph(3, small(t.a, 0), small(t.b, 0)), fixed_up(3, small(t.a, 0), small(t.b, 0)));
}

extern "C" {
__device__ _Float16 __ocml_tanh_f16(_Float16), __ocml_pow_f16(_Float16, _Float16), __ocml_ldexp_f16(_Float16, int);
__device__ vec<_Float16, 2> __ocml_erf_2f16(vec<_Float16, 2>), __ocml_fmax_2f16(vec<_Float16, 2>, vec<_Float16, 2>);
__device__ float __ocml_native_recip_f32(float), __ocml_native_rsqrt_f32(float);
}

AGREEMENTS(approximations, whole_warps)
{
    [[maybe_unused]] _Float16 half = as<_Float16>(t.a);
    CLOSE(__builtin_amdgcn_rcpf(t.x), 2e-7, 1.0 / t.x);
    CLOSE(__builtin_amdgcn_rcp(t.real), 1e-15, 1 / t.real);
    CLOSE(__builtin_amdgcn_rcph(half), 1e-3, rounded(HALF, 1 / decode(HALF, t.a)));
    CLOSE(__builtin_amdgcn_sqrtf(t.x), 2e-7, std::sqrt((double)t.x));
    CLOSE(__builtin_amdgcn_sqrt(t.real), 1e-15, std::sqrt(t.real));
    CLOSE(__builtin_amdgcn_sqrth(half), 1e-3, std::sqrt(decode(HALF, t.a)));
    CLOSE(__builtin_amdgcn_rsqf(t.x), 3e-7, 1 / std::sqrt((double)t.x));
    CLOSE(__builtin_amdgcn_rsq(t.real), 1e-15, 1 / std::sqrt(t.real));
    CLOSE(__builtin_amdgcn_rsqh(half), 1e-3, 1 / std::sqrt(decode(HALF, t.a)));
    CLOSE(__builtin_amdgcn_rsq_clampf(t.x), 3e-7,
          t.x == 0 ? std::copysign(__FLT_MAX__, t.x) : 1 / std::sqrt((double)t.x));
    CLOSE(__builtin_amdgcn_rsq_clamp(t.real), 1e-15,
          t.real == 0 ? std::copysign(__DBL_MAX__, t.real) : 1 / std::sqrt(t.real));
    CLOSE(__builtin_amdgcn_sinf(t.x), 1e-6, std::sin(2 * M_PI * std::fmod(t.x, 1)));
    CLOSE(__builtin_amdgcn_cosf(t.x), 1e-6, std::cos(2 * M_PI * std::fmod(t.x, 1)));
    CLOSE(__builtin_amdgcn_sinh(half), 1e-3, std::sin(2 * M_PI * decode(HALF, t.a)));
    CLOSE(__builtin_amdgcn_cosh(half), 1e-3, std::cos(2 * M_PI * decode(HALF, t.a)));
    CLOSE(__builtin_amdgcn_exp2f(small(t.a, 0) / 3), 5e-7, std::exp2(small(t.a, 0) / 3));
    CLOSE(__builtin_amdgcn_logf(t.x), 5e-7, std::log2((double)t.x));
    CLOSE(__ocml_native_recip_f32(t.x), 2e-7, 1.0 / t.x);
    CLOSE(__ocml_native_rsqrt_f32(t.x), 3e-7, 1 / std::sqrt((double)t.x));
    CLOSE(__ocml_tanh_f16(half), 1e-3, std::tanh(decode(HALF, t.a)));
    CLOSE(__ocml_pow_f16(1.5, small(t.b, 0)), 1e-3, std::pow(1.5, small(t.b, 0)));
    AGREE(__ocml_ldexp_f16(half, 3), rounded(HALF, 8 * decode(HALF, t.a)));
    CLOSE(__ocml_erf_2f16(as<vec<_Float16, 2>>(t.a)).y, 1e-3, std::erf(decode(HALF, t.a >> 16)));
    AGREE(__ocml_fmax_2f16(halves(t.a), halves(t.b)).y, std::fmax(small(t.a, 1), small(t.b, 1)));
}

extern "C" {
__device__ unsigned __ockl_ctz_u32(unsigned), __ockl_popcount_u32(unsigned), __ockl_bfm_u32(unsigned, unsigned);
__device__ unsigned __ockl_sub_sat_u32(unsigned, unsigned), __ockl_sadw_u32(unsigned, unsigned, unsigned);
__device__ int __ockl_add_sat_i32(int, int), __ockl_median3_i32(int, int, int), __ockl_bfe_i32(int, unsigned, unsigned);
__device__ u64 __ockl_mul_hi_u64(u64, u64);
__device__ unsigned __ockl_pack_u32(vec<float, 4>);
__device__ float __ockl_unpack2_f32(unsigned), __ockl_max3_f32(float, float, float);
}

inline int leading_zeros(u64 x, int bits)
{
    return x ? leading_zeros(x / 2, bits - 1) : bits;
}

AGREEMENTS(library, whole_warps)
{
    AGREE(__ockl_clz_u8(t.a), leading_zeros(t.a % 256, 8));
    AGREE(__ockl_clz_u16(t.a), leading_zeros(t.a % 65536, 16));
    AGREE(__ockl_clz_u32(t.a), leading_zeros(t.a, 32));
    AGREE(__ockl_clz_u64(t.big), leading_zeros(t.big, 64));
    AGREE(__ockl_ctz_u32(t.a), t.a ? ffs(t.a) - 1 : 32);
    AGREE(__ockl_popcount_u32(t.a), __builtin_popcount(t.a));
    AGREE(__ockl_bfm_u32(t.a, t.b), field(~0ull, 0, t.a % 32) << t.b % 32);
    AGREE(__ockl_bfe_i32(t.a, t.b, t.c), bit_field(t.a, t.b, t.c, true));
    AGREE(__ockl_mul24_i32(t.a, t.b), field(t.a, 0, 24, true) * field(t.b, 0, 24, true));
    AGREE(__ockl_mul24_u32(t.a, t.b), field(t.a, 0, 24) * field(t.b, 0, 24));
    AGREE(__ockl_mul_hi_i32(t.a, t.b), field(t.a, 0, 32, true) * (int)t.b >> 32);
    AGREE(__ockl_mul_hi_u32(t.a, t.b), (u64)t.a * t.b >> 32);
    AGREE(__ockl_mul_hi_u64(t.big, ~t.big), (u64)((unsigned __int128)t.big * ~t.big >> 64));
    AGREE(__ockl_add_sat_i32(t.a, t.b), std::clamp<long long>(field(t.a, 0, 32, true) + (int)t.b, INT_MIN, INT_MAX));
    AGREE(__ockl_sub_sat_u32(t.a, t.b), t.a > t.b ? t.a - t.b : 0);
    AGREE(__ockl_sadd_u32(t.a, t.b, t.c), distances(t.a, t.b, 32, false) + t.c);
    AGREE(__ockl_sadw_u32(t.a, t.b, t.c), distances(t.a, t.b, 16, false) + t.c);
    AGREE(__ockl_median3_i32(t.a, t.b, t.c), std::clamp<int>(t.a, std::min<int>(t.b, t.c), std::max<int>(t.b, t.c)));
    CLOSE(__ockl_max3_f32(t.x, t.y, t.z), 1e-30, std::fmax(t.x, std::fmax(t.y, t.z)));
    AGREE(__ockl_pack_u32((vec<float, 4>{t.x, t.y, t.x, t.y})), JOINED(4, 8, nearest(i % 2 ? t.y : t.x, 0, 255)));
    AGREE(__ockl_unpack2_f32(t.a), field(t.a, 2, 8));
    AGREE(__ocml_cvtrtz_f32_u32(t.a), t.a >> std::max(8 - leading_zeros(t.a, 32), 0)
                                                 << std::max(8 - leading_zeros(t.a, 32), 0));
    AGREE(__ocml_cvtrtn_f32_s32(-0x1000001), -0x1000002);
    AGREE(__ocml_cvtrtp_f32_s32(0x1000001), 0x1000002);
}

extern "C" {
__device__ size_t __ockl_get_global_id(unsigned), __ockl_get_global_size(unsigned), __ockl_get_local_linear_id();
__device__ u64 __ockl_steadyctr_u64();
__device__ bool __ockl_is_local_addr(const void *), __ockl_is_global_addr(const void *);
}

__global__ void know_the_launch()
{
    __shared__ int tile;
    EXPECT(__builtin_amdgcn_workgroup_size_x() == 8 && __builtin_amdgcn_workgroup_size_y() == 5 &&
           __builtin_amdgcn_workgroup_size_z() == 2);
    EXPECT(__builtin_amdgcn_grid_size_x() == 24 && __builtin_amdgcn_grid_size_y() == 10 &&
           __builtin_amdgcn_grid_size_z() == 8);
    EXPECT(__builtin_amdgcn_workitem_id_y() == threadIdx.y && __builtin_amdgcn_workgroup_id_z() == blockIdx.z);
    EXPECT(__ockl_get_local_id(opaque(1)) == threadIdx.y && __ockl_get_group_id(2) == blockIdx.z &&
           __ockl_get_local_id(3) == 0);
    EXPECT(__ockl_get_local_size(0) == 8 && __ockl_get_num_groups(2) == 4 && __ockl_get_global_size(1) == 10);
    EXPECT(__ockl_get_global_id(1) == blockIdx.y * 5 + threadIdx.y);
    int rank = (threadIdx.z * 5 + threadIdx.y) * 8 + threadIdx.x;
    EXPECT(__ockl_get_local_linear_id() == (size_t)rank && !__ockl_grid_is_valid());
    EXPECT(__ockl_multi_grid_thread_rank() == ((blockIdx.z * 2 + blockIdx.y) * 3 + blockIdx.x) * 80 + rank);
    EXPECT(__ockl_multi_grid_size() == 24 * 80 && __ockl_multi_grid_num_grids() == 1 &&
           __ockl_multi_grid_grid_rank() == 0);
    EXPECT(__ockl_is_local_addr(&tile) && !__ockl_is_global_addr(&tile) && __ockl_is_global_addr(&failed_line));
    EXPECT(__ockl_wgred_add_i32(rank - 50) == 79 * 40 - 80 * 50);
    EXPECT(__ockl_wgred_or_i32(rank << 4) == 127 << 4);
    EXPECT(__ockl_wgred_and_i32(rank | 0x105) == 0x105);
}

TEST(sizes_and_blocks)
{
    know_the_launch<<<dim3(3, 2, 4), dim3(8, 5, 2)>>>();
    finish_launch(__FILE__, __LINE__);
}

__global__ void meet_as_a_grid(unsigned *arrived)
{
    atomicAdd(arrived, 1);
    __ockl_grid_sync();
    EXPECT(__ockl_grid_is_valid() && *arrived == 64);
    __ockl_multi_grid_sync();
    atomicAdd(arrived, 1);
}

TEST(grids)
{
    unsigned *arrived = shared_array<unsigned>(1);
    void *arguments[] = {&arrived};
    CHECK_HIP(hipLaunchCooperativeKernel((const void *)meet_as_a_grid, 2, 32, arguments, 0, nullptr));
    finish_launch(__FILE__, __LINE__);
    CHECK_EQ(*arrived, 128);
}

TEST_CHILD(complain)
{
    run(1, 1, [] __device__(unsigned) {
        u64 message = __ockl_fprintf_append_string_n(__ockl_fprintf_stderr_begin(), "%d and %d\n", 11, false);
        __ockl_fprintf_append_args(message, 2, 7, 9, 0, 0, 0, 0, 0, true);
    });
}

TEST(messages)
{
    char output[4096];
    CHECK_EQ(test_child("complain", nullptr, output, sizeof output), 0);
    CHECK_CONTAINS(output, "7 and 9\n");
}

TEST(clocks_and_hints)
{
    run(2, 64, [] __device__(unsigned) {
        u64 ticks = clock64(), time = wall_clock64();
        u64 later_ticks = __builtin_amdgcn_s_memtime(), later_time = __builtin_amdgcn_s_memrealtime();
        unsigned cycles = __builtin_amdgcn_s_getreg(29 | 19 << 11);
        __builtin_amdgcn_sched_barrier(0);
        __builtin_amdgcn_sched_group_barrier(8, 1, 0);
        __builtin_amdgcn_iglp_opt(0);
        __builtin_amdgcn_s_setprio(1);
        __builtin_amdgcn_s_dcache_inv();
        u64 last_ticks = clock64();
        EXPECT(ticks <= later_ticks && later_ticks <= last_ticks && time <= later_time &&
               later_time <= __ockl_steadyctr_u64());
        EXPECT(cycles < 1 << 20 && (cycles - ticks) % (1 << 20) <= last_ticks - ticks);
        EXPECT(__builtin_amdgcn_s_getreg(23 | 10 << 6 | 3 << 11) == __smid() % 16);
    });
}

#define SHARED(pointer) ((__attribute__((address_space(3))) std::remove_pointer_t<decltype(pointer)> *)(pointer))

TEST(counters)
{
    struct totals {
        unsigned long up, down;
        float sum;
    } *all = shared_array<totals>(1);
    run(1, 64, [=] __device__(unsigned i) {
        __shared__ int taken;
        __shared__ float sum, least, most;
        if (!i)
            taken = 100, sum = least = most = 0;
        __syncthreads();
        __builtin_amdgcn_atomic_inc64(&all->up, 9, __ATOMIC_RELAXED, "agent");
        __builtin_amdgcn_atomic_dec64(&all->down, 9, __ATOMIC_RELAXED, "");
        __ockl_atomic_add_noret_f32(&all->sum, 0.5f);
        __builtin_amdgcn_ds_faddf(SHARED(&sum), i, 0, 0, false);
        __builtin_amdgcn_ds_fminf(SHARED(&least), 9.0f - i, 0, 0, false);
        __builtin_amdgcn_ds_fmaxf(SHARED(&most), i, 0, 0, false);
        if (i % 4 == 1) {
            int before = __builtin_amdgcn_ds_append(SHARED(&taken));
            EXPECT((before == 100 || before == 108) && before == __builtin_amdgcn_readfirstlane(before));
        }
        __syncthreads();
        if (i < 5)
            EXPECT(__builtin_amdgcn_ds_consume(SHARED(&taken)) == 116);
        __syncthreads();
        EXPECT(taken == 111 && sum == 63 * 32 && least == -54 && most == 63);
    });
    CHECK(all->up == 4 && all->down == 6 && all->sum == 32);
}
