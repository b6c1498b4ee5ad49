/* The GPU's instructions for the operations of hip/detail/native_ops.h. */
#include <hip/detail/native_ops.h>

#include "devlib/devlib.h"

typedef _Float16 half2 __attribute__((ext_vector_type(2)));
typedef __bf16 bfloat2 __attribute__((ext_vector_type(2)));
typedef float float2 __attribute__((ext_vector_type(2)));

#define WORD(x) __builtin_bit_cast(uint32_t, x)

RH_CONST half2 larger_half2(half2 a, half2 b) __asm("llvm.nvvm.fmax.f16x2");
RH_CONST half2 smaller_half2(half2 a, half2 b) __asm("llvm.nvvm.fmin.f16x2");
RH_CONST bfloat2 larger_bfloat2(bfloat2 a, bfloat2 b) __asm("llvm.nvvm.fmax.bf16x2");
RH_CONST bfloat2 smaller_bfloat2(bfloat2 a, bfloat2 b) __asm("llvm.nvvm.fmin.bf16x2");

RH_INLINE half2 fma_half2(half2 a, half2 b, half2 c)
{
    return __builtin_elementwise_fma(a, b, c);
}

RH_INLINE float2 widen(bfloat2 x)
{
    return __builtin_convertvector(x, float2);
}

/* Through floats, as on AMD's GPUs. NVIDIA's instruction rounds only once, and now and then gives a neighbour. */
RH_INLINE bfloat2 fma_bfloat2(bfloat2 a, bfloat2 b, bfloat2 c)
{
    return __builtin_convertvector(__builtin_elementwise_fma(widen(a), widen(b), widen(c)), bfloat2);
}

#define PAIRS(Pair, One)                                                                                               \
    RH_INLINE uint32_t of_##Pair(uint32_t op, uint32_t a, uint32_t b, uint32_t c)                                      \
    {                                                                                                                  \
        Pair x = __builtin_bit_cast(Pair, a), y = __builtin_bit_cast(Pair, b);                                         \
        switch (op) {                                                                                                  \
        case __RH_PAIR_ADD:                                                                                            \
            return WORD(x + y);                                                                                        \
        case __RH_PAIR_SUB:                                                                                            \
            return WORD(x - y);                                                                                        \
        case __RH_PAIR_MUL:                                                                                            \
            return WORD((x * y));                                                                                      \
        case __RH_PAIR_FMA:                                                                                            \
            return WORD(fma_##Pair(x, y, __builtin_bit_cast(Pair, c)));                                                \
        case __RH_PAIR_MAX:                                                                                            \
            return WORD(larger_##Pair(x, y));                                                                          \
        case __RH_PAIR_MIN:                                                                                            \
            return WORD(smaller_##Pair(x, y));                                                                         \
        case __RH_PAIR_OF_FLOATS:                                                                                      \
            return WORD(__builtin_convertvector(((float2){float_of_bits(a), float_of_bits(b)}), Pair));                \
        default:                                                                                                       \
            return __builtin_bit_cast(uint16_t, (One)double_of_bits(a | (uint64_t)b << 32));                           \
        }                                                                                                              \
    }
PAIRS(half2, _Float16)
PAIRS(bfloat2, __bf16)

/* The modes are in the order of __rosehip::rounding. */
#define ROUNDINGS(name)                                                                                                \
    RH_CONST uint32_t name##_rn(float x) __asm("llvm.nvvm." #name ".rn");                                              \
    RH_CONST uint32_t name##_rm(float x) __asm("llvm.nvvm." #name ".rm");                                              \
    RH_CONST uint32_t name##_rp(float x) __asm("llvm.nvvm." #name ".rp");                                              \
    RH_CONST uint32_t name##_rz(float x) __asm("llvm.nvvm." #name ".rz");                                              \
    RH_INLINE uint32_t name(float x, uint32_t mode)                                                                    \
    {                                                                                                                  \
        return mode == 0 ? name##_rn(x) : mode == 1 ? name##_rm(x) : mode == 2 ? name##_rp(x) : name##_rz(x);          \
    }
ROUNDINGS(f2i)
ROUNDINGS(f2ui)

RH_CONST uint16_t to_e4m3(float high, float low) __asm("llvm.nvvm.ff.to.e4m3x2.rn");
RH_CONST uint16_t to_e5m2(float high, float low) __asm("llvm.nvvm.ff.to.e5m2x2.rn");
RH_CONST half2 of_e4m3(uint16_t pair) __asm("llvm.nvvm.e4m3x2.to.f16x2.rn");
RH_CONST uint32_t permute(uint32_t low, uint32_t high, uint32_t selectors) __asm("llvm.nvvm.prmt");

/* The instructions saturate infinity too, which belongs one code further, and drop the sign of a NaN. */
RH_INLINE uint32_t mend_fp8(uint32_t code, uint32_t bits)
{
    return (code + (__builtin_fabsf(float_of_bits(bits)) == __builtin_inff())) | (bits >> 24 & 0x80);
}

#define REDUCTIONS(X)                                                                                                  \
    X(ADD, add) X(AND, and) X(OR, or) X(XOR, xor) X(MIN, min) X(MAX, max) X(UNSIGNED_MIN, umin) X(UNSIGNED_MAX, umax)
#define DECLARE(op, name) uint32_t reduce_##name(uint32_t value, uint32_t mask) __asm("llvm.nvvm.redux.sync." #name);
REDUCTIONS(DECLARE)

bool __rh_has_native(uint32_t op)
{
    switch (op) {
    case __RH_NOT_NATIVE:
    case __RH_NOT_NATIVE + __RH_BFLOAT:
        return false;
    case __RH_PAIR_ADD:
    case __RH_PAIR_SUB:
    case __RH_PAIR_MUL:
    case __RH_PAIR_FMA:
    case __RH_NARROW_DOUBLE:
    case __RH_FLOAT_TO_INT:
    case __RH_FLOAT_TO_UNSIGNED:
    case __RH_PERMUTE_BYTES:
        return true;
#define REDUCES(op, name) case __RH_REDUCE_##op:
        REDUCTIONS(REDUCES)
        return __rh_compute_capability() >= 80 && __rh_warp_size() == 32;
    case __RH_NARROW_DOUBLE + __RH_BFLOAT:
    case __RH_FLOAT_TO_E4M3:
    case __RH_FLOAT_TO_E5M2:
    case __RH_E4M3_TO_HALF:
        return __rh_compute_capability() >= 90;
    default:
        return __rh_compute_capability() >= 80;
    }
}

uint32_t __rh_native(uint32_t op, uint32_t a, uint32_t b, uint32_t c)
{
    switch (op) {
    case __RH_FLOAT_TO_INT:
        return f2i(float_of_bits(a), b);
    case __RH_FLOAT_TO_UNSIGNED:
        return f2ui(float_of_bits(a), b);
    case __RH_FLOAT_TO_E4M3:
        return mend_fp8(to_e4m3(0, float_of_bits(a)), a);
    case __RH_FLOAT_TO_E5M2:
        return mend_fp8(to_e5m2(0, float_of_bits(a)), a);
    case __RH_E4M3_TO_HALF:
        return WORD(of_e4m3((uint16_t)a));
    case __RH_PERMUTE_BYTES:
        return permute(a, b, c & 0x7777); /* the fourth bit would spread a sign */
#define CASE(op, name)                                                                                                 \
    case __RH_REDUCE_##op:                                                                                             \
        return reduce_##name(a, b);
        REDUCTIONS(CASE)
    default:
        return op < __RH_BFLOAT ? of_half2(op, a, b, c) : of_bfloat2(op - __RH_BFLOAT, a, b, c);
    }
}

uint32_t __rh_pick_bytes(uint32_t high, uint32_t low, uint32_t selectors)
{
    uint32_t pairs = selectors | selectors >> 4;
    return __rh_native(__RH_PERMUTE_BYTES, low, high, (pairs & 0xff) | (pairs >> 8 & 0xff00));
}
