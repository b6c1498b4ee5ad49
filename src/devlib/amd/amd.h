/* AMD's builtins and libraries, as the references of its instruction sets describe them. A call of llvm.amdgcn.a.b
 * becomes one of __rh_amdgcn_a_b, unless compiler/dialect/builtins.c has a rule for it. */
#ifndef RH_DEVLIB_AMD_AMD_H
#define RH_DEVLIB_AMD_AMD_H

#include "devlib/amd/encodings.h"
#include "devlib/math/math.h"

#define RH_SHARED __attribute__((address_space(3)))
#define RH_VECTOR(count) __attribute__((ext_vector_type(count)))
#define MAX __builtin_elementwise_max
#define MIN __builtin_elementwise_min
#define WORD(x) __builtin_bit_cast(uint32_t, x)

typedef _Float16 half2 RH_VECTOR(2);
typedef __bf16 bfloat2 RH_VECTOR(2);
typedef float float2 RH_VECTOR(2);
typedef float float4 RH_VECTOR(4);
typedef int8_t char4 RH_VECTOR(4);
typedef int16_t short2 RH_VECTOR(2);
typedef uint16_t ushort2 RH_VECTOR(2);
typedef uint32_t word2 RH_VECTOR(2);
typedef uint32_t word4 RH_VECTOR(4);

RH_INLINE uint64_t whole_warp(void)
{
    return UINT64_MAX >> (64 - __rh_warp_size());
}

/* A NaN becomes zero. */
RH_INLINE float unit_clamp(float x)
{
    return __builtin_fminf(__builtin_fmaxf(x, 0), 1);
}

RH_INLINE int32_t signed_24(uint32_t x)
{
    return (int32_t)(x << 8) >> 8;
}

#define MEDIAN(a, b, c) MAX(MIN(a, b), MIN(MAX(a, b), c))

uint32_t __rh_shuffle_index(uint64_t mask, uint32_t value, uint32_t lane, uint32_t width);
bool __rh_has_native(uint32_t op);
uint32_t __rh_native(uint32_t op, uint32_t a, uint32_t b, uint32_t c);

/* Each target defines these. They add to `sum` the products of the bytes, or of the signed halves, and wrap. */
uint32_t __rh_dot4(uint32_t a, uint32_t b, uint32_t sum, bool a_is_signed, bool b_is_signed);
uint32_t __rh_dot2(uint32_t a, uint32_t b, uint32_t sum);
/* And this, which gives the bytes of `low` and `high` that those of `selectors` number. Each is below 8. */
uint32_t __rh_pick_bytes(uint32_t high, uint32_t low, uint32_t selectors);

/* Those that other files here are built on. */
word4 __rh_isa_load(const char *address, uint32_t size, bool is_coherent);
void __rh_isa_store(char *address, word4 value, uint32_t size, bool is_coherent);
uint64_t __rh_amdgcn_ballot_i64(bool predicate);
uint32_t __rh_amdgcn_readlane_i32(uint32_t value, uint32_t lane), __rh_amdgcn_readfirstlane_i32(uint32_t value);
uint32_t __rh_amdgcn_mbcnt_lo(uint32_t mask, uint32_t base), __rh_amdgcn_mbcnt_hi(uint32_t mask, uint32_t base);
uint32_t __rh_amdgcn_ubfe_i32(uint32_t x, uint32_t offset, uint32_t width);
int32_t __rh_amdgcn_sbfe_i32(int32_t x, uint32_t offset, uint32_t width);
uint32_t __rh_amdgcn_alignbyte(uint32_t high, uint32_t low, uint32_t count);
uint32_t __rh_amdgcn_perm(uint32_t high, uint32_t low, uint32_t selectors);
uint32_t __rh_amdgcn_lerp(uint32_t a, uint32_t b, uint32_t roundings);
uint32_t __rh_amdgcn_sad_u8(uint32_t a, uint32_t b, uint32_t sum);
int32_t __rh_amdgcn_sdot2(short2 a, short2 b, int32_t sum, bool clamps);
uint32_t __rh_amdgcn_udot2(ushort2 a, ushort2 b, uint32_t sum, bool clamps);
int32_t __rh_amdgcn_sdot4(uint32_t a, uint32_t b, int32_t sum, bool clamps);
uint32_t __rh_amdgcn_udot4(uint32_t a, uint32_t b, uint32_t sum, bool clamps);
int32_t __rh_amdgcn_sdot8(uint32_t a, uint32_t b, int32_t sum, bool clamps);
uint32_t __rh_amdgcn_udot8(uint32_t a, uint32_t b, uint32_t sum, bool clamps);
float __rh_amdgcn_fdot2(half2 a, half2 b, float sum, bool clamps);
float __rh_amdgcn_fdot2_f32_bf16(bfloat2 a, bfloat2 b, float sum, bool clamps);
float __rh_amdgcn_fmed3_f32(float a, float b, float c), __rh_amdgcn_fract_f32(float x);
float __rh_amdgcn_rcp_f32(float x), __rh_amdgcn_exp2_f32(float x), __rh_amdgcn_log_f32(float x);
half2 __rh_amdgcn_cvt_pkrtz(float low, float high);

#endif
