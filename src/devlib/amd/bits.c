/* AMD's builtins and library functions on the bits and bytes of integers. */
#include "devlib/amd/amd.h"

uint32_t __rh_amdgcn_ubfe_i32(uint32_t x, uint32_t offset, uint32_t width)
{
    return x >> (offset & 31) & ((1u << (width & 31)) - 1);
}

int32_t __rh_amdgcn_sbfe_i32(int32_t x, uint32_t offset, uint32_t width)
{
    uint32_t rest = -width & 31;
    return rest ? (int32_t)((uint32_t)(x >> (offset & 31)) << rest) >> rest : 0;
}

uint32_t __ockl_bitalign_u32(uint32_t high, uint32_t low, uint32_t count)
{
    return __builtin_elementwise_fshr(high, low, count);
}

uint32_t __rh_amdgcn_alignbyte(uint32_t high, uint32_t low, uint32_t count)
{
    return __ockl_bitalign_u32(high, low, 8 * count);
}

RH_INLINE uint32_t pick_byte(uint32_t high, uint32_t low, uint32_t selectors, int place)
{
    uint32_t selector = selectors >> place & 0xff;
    uint32_t byte = (selector & 4 ? high : low) >> 8 * (selector & 3);
    uint32_t sign = -((selector & 2 ? high : low) >> (16 * (selector & 1) + 15) & 1);
    return ((selector < 8 ? byte : selector < 12 ? sign : selector == 12 ? 0 : 0xff) & 0xff) << place;
}

uint32_t __rh_amdgcn_perm(uint32_t high, uint32_t low, uint32_t selectors)
{
    if (!(selectors & 0xf8f8f8f8))
        return __rh_pick_bytes(high, low, selectors);
    return pick_byte(high, low, selectors, 0) | pick_byte(high, low, selectors, 8) |
           pick_byte(high, low, selectors, 16) | pick_byte(high, low, selectors, 24);
}

/* The mean of each pair of bytes, rounded up where the same byte of `roundings` is odd. */
uint32_t __rh_amdgcn_lerp(uint32_t a, uint32_t b, uint32_t roundings)
{
    return (a & b) + ((a ^ b) >> 1 & 0x7f7f7f7f) + ((a ^ b) & roundings & 0x01010101);
}

RH_INLINE uint32_t distance(uint32_t a, uint32_t b)
{
    return MAX(a, b) - MIN(a, b);
}

/* If `masks`, a byte of `b` that is zero does not count. */
RH_INLINE uint32_t byte_distance(uint32_t a, uint32_t b, int place, bool masks)
{
    a = a >> place & 0xff;
    b = b >> place & 0xff;
    return masks && !b ? 0 : distance(a, b);
}

RH_INLINE uint32_t byte_distances(uint32_t a, uint32_t b, bool masks)
{
    return byte_distance(a, b, 0, masks) + byte_distance(a, b, 8, masks) + byte_distance(a, b, 16, masks) +
           byte_distance(a, b, 24, masks);
}

uint32_t __rh_amdgcn_sad_u8(uint32_t a, uint32_t b, uint32_t sum)
{
    return sum + byte_distances(a, b, false);
}

uint32_t __rh_amdgcn_msad_u8(uint32_t a, uint32_t b, uint32_t sum)
{
    return sum + byte_distances(a, b, true);
}

uint32_t __rh_amdgcn_sad_hi_u8(uint32_t a, uint32_t b, uint32_t sum)
{
    return sum + (byte_distances(a, b, false) << 16);
}

uint32_t __rh_amdgcn_sad_u16(uint32_t a, uint32_t b, uint32_t sum)
{
    return sum + distance(a & 0xffff, b & 0xffff) + distance(a >> 16, b >> 16);
}

/* Of `b` from the four words that start in the low bytes of `a`. */
RH_INLINE word4 sliding_distances(uint64_t a, uint32_t b, bool masks)
{
    return (word4){byte_distances(a, b, masks), byte_distances(a >> 8, b, masks), byte_distances(a >> 16, b, masks),
                   byte_distances(a >> 24, b, masks)};
}

RH_INLINE uint64_t add_shorts(uint64_t sums, word4 terms)
{
    typedef uint16_t ushort4 RH_VECTOR(4);
    return __builtin_bit_cast(uint64_t, __builtin_bit_cast(ushort4, sums) + __builtin_convertvector(terms, ushort4));
}

uint64_t __rh_amdgcn_qsad_pk_u16_u8(uint64_t a, uint32_t b, uint64_t sums)
{
    return add_shorts(sums, sliding_distances(a, b, false));
}

uint64_t __rh_amdgcn_mqsad_pk_u16_u8(uint64_t a, uint32_t b, uint64_t sums)
{
    return add_shorts(sums, sliding_distances(a, b, true));
}

word4 __rh_amdgcn_mqsad_u32_u8(uint64_t a, uint32_t b, word4 sums)
{
    return sums + sliding_distances(a, b, true);
}

RH_INLINE uint32_t choose(uint32_t chooser, uint32_t if_set, uint32_t if_clear)
{
    return (chooser & if_set) | (~chooser & if_clear);
}

RH_INLINE uint32_t look_up_two(uint32_t b, uint32_t c, uint32_t table)
{
    return choose(b, choose(c, -(table >> 3 & 1), -(table >> 2 & 1)), choose(c, -(table >> 1 & 1), -(table & 1)));
}

uint32_t __rh_amdgcn_bitop3_i32(uint32_t a, uint32_t b, uint32_t c, uint32_t table)
{
    return choose(a, look_up_two(b, c, table >> 4), look_up_two(b, c, table));
}

uint16_t __rh_amdgcn_bitop3_i16(uint16_t a, uint16_t b, uint16_t c, uint32_t table)
{
    return __rh_amdgcn_bitop3_i32(a, b, c, table);
}

uint32_t __rh_amdgcn_prng_b32(uint32_t x)
{
    return x << 1 ^ (x >> 31 ? 197 : 0);
}

/* The library's */

#define FUNCTION(T, name, parameters, expression)                                                                      \
    T __ockl_##name parameters                                                                                         \
    {                                                                                                                  \
        return expression;                                                                                             \
    }
#define UNARY(T, name, expression) FUNCTION(T, name, (T a), expression)
#define BINARY(T, name, expression) FUNCTION(T, name, (T a, T b), expression)
#define TERNARY(T, name, expression) FUNCTION(T, name, (T a, T b, T c), expression)

#define COUNTS(bits)                                                                                                   \
    UNARY(uint##bits##_t, clz_u##bits, __builtin_clzg(a, bits))                                                        \
    UNARY(uint##bits##_t, ctz_u##bits, __builtin_ctzg(a, bits))
COUNTS(8)
COUNTS(16)
COUNTS(32)
COUNTS(64)
UNARY(uint32_t, popcount_u32, __builtin_popcountg(a))
UNARY(uint64_t, popcount_u64, __builtin_popcountg(a))

#define ARITHMETIC(T, suffix, Wide)                                                                                    \
    BINARY(T, add_sat_##suffix, __builtin_elementwise_add_sat(a, b))                                                   \
    BINARY(T, sub_sat_##suffix, __builtin_elementwise_sub_sat(a, b))                                                   \
    BINARY(T, mul_hi_##suffix, (T)((Wide)a * b >> 8 * sizeof(T)))
ARITHMETIC(int32_t, i32, int64_t)
ARITHMETIC(uint32_t, u32, uint64_t)
ARITHMETIC(int64_t, i64, __int128)
ARITHMETIC(uint64_t, u64, unsigned __int128)
BINARY(uint32_t, mul24_i32, (uint32_t)signed_24(a) * signed_24(b))
BINARY(uint32_t, mul24_u32, (a & 0xffffff) * (b & 0xffffff))

#define CHOICES(T, suffix, median)                                                                                     \
    TERNARY(T, max3_##suffix, MAX(MAX(a, b), c))                                                                       \
    TERNARY(T, min3_##suffix, MIN(MIN(a, b), c))                                                                       \
    TERNARY(T, median3_##suffix, median(a, b, c))
CHOICES(int32_t, i32, MEDIAN)
CHOICES(uint32_t, u32, MEDIAN)
CHOICES(float, f32, __rh_amdgcn_fmed3_f32)

BINARY(uint32_t, bfm_u32, ((1u << (a & 31)) - 1) << (b & 31))
TERNARY(int32_t, bfe_i32, __rh_amdgcn_sbfe_i32(a, b, c))
TERNARY(uint32_t, bfe_u32, __rh_amdgcn_ubfe_i32(a, b, c))
TERNARY(uint32_t, bytealign_u32, __rh_amdgcn_alignbyte(a, b, c))
TERNARY(uint32_t, lerp_u32, __rh_amdgcn_lerp(a, b, c))
TERNARY(uint32_t, sad_u32, __rh_amdgcn_sad_u8(a, b, c))
TERNARY(uint32_t, sadd_u32, distance(a, b) + c)
TERNARY(uint32_t, sadhi_u32, __rh_amdgcn_sad_hi_u8(a, b, c))
TERNARY(uint32_t, sadw_u32, __rh_amdgcn_sad_u16(a, b, c))
TERNARY(uint32_t, msad_u32, __rh_amdgcn_msad_u8(a, b, c))
FUNCTION(uint64_t, qsad_u64, (uint64_t a, uint32_t b, uint64_t c), __rh_amdgcn_qsad_pk_u16_u8(a, b, c))
FUNCTION(uint64_t, mqsad_u64, (uint64_t a, uint32_t b, uint64_t c), __rh_amdgcn_mqsad_pk_u16_u8(a, b, c))
