/* The accesses that LLVM has no one instruction for. */
#include "devlib/ptx/ptx.h"

typedef uint32_t four_words __attribute__((ext_vector_type(4)));

bool __rh_try_atomic_add_16(void *address, uint32_t *bits, bool is_pair, bool is_bfloat);

/* What is not read becomes zero. */
void __rh_ptx_copy(void *to, const void *from, uint32_t size, uint32_t read)
{
    four_words words = 0;
    if (read >= size) {
        if (size == 16)
            words = *(const four_words *)from;
        for (uint32_t i = 0; size < 16 && i < size / 4; i++)
            words[i] = ((const uint32_t *)from)[i];
    }
    if (size == 16)
        *(four_words *)to = words;
    for (uint32_t i = 0; size < 16 && i < size / 4; i++)
        ((uint32_t *)to)[i] = words[i];
    if (RH_RARELY(read < size))
#pragma clang loop unroll(disable)
        for (uint32_t i = 0; i < read; i++)
            ((uint8_t *)to)[i] = ((const uint8_t *)from)[i];
}

RH_INLINE uint32_t add_16(uint16_t a, uint16_t b, bool is_bfloat)
{
    if (is_bfloat)
        return __rh_ptx_to_bf16(float_of_bits((uint32_t)a << 16) + float_of_bits((uint32_t)b << 16), NEAREST);
    return __rh_ptx_to_f16((float)__builtin_bit_cast(_Float16, a) + (float)__builtin_bit_cast(_Float16, b), NEAREST);
}

#define UPDATE(T, expression)                                                                                          \
    T old = __atomic_load_n((T *)address, __ATOMIC_RELAXED);                                                           \
    while (!__atomic_compare_exchange_n((T *)address, &old, expression, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED))    \
        continue;                                                                                                      \
    return old

uint32_t __rh_ptx_atomic_add_16(void *address, uint32_t bits, bool is_pair, bool is_bfloat)
{
    if (__rh_try_atomic_add_16(address, &bits, is_pair, is_bfloat))
        return bits;
    if (is_pair) {
        UPDATE(uint32_t, add_16(old, bits, is_bfloat) | add_16(old >> 16, bits >> 16, is_bfloat) << 16);
    }
    UPDATE(uint16_t, add_16(old, bits, is_bfloat));
}
