/* The loads and stores of AMD's assembly: 1, 2, 4, 8, 12 or 16 bytes, aligned to a word at most. One that goes past the
 * caches is how programs talk to other blocks, and they count on its being done whole where it is aligned. */
#include "devlib/amd/amd.h"

/* A wide atomic is no call on the targets. */
#pragma clang diagnostic ignored "-Watomic-alignment"

#define LOAD(T, address) (is_coherent ? __atomic_load_n((const T *)(address), __ATOMIC_RELAXED) : *(const T *)(address))
#define STORE(T, address, x)                                                                                           \
    (is_coherent ? __atomic_store_n((T *)(address), (T)(x), __ATOMIC_RELAXED) : (void)(*(T *)(address) = (T)(x)))

word4 __rh_load_whole(const word4 *address)
{
    return __builtin_bit_cast(word4, __atomic_load_n((const unsigned __int128 *)address, __ATOMIC_RELAXED));
}

void __rh_store_whole(word4 *address, word4 value)
{
    __atomic_store_n((unsigned __int128 *)address, __builtin_bit_cast(unsigned __int128, value), __ATOMIC_RELAXED);
}

RH_INLINE bool goes_whole(const char *address, uint32_t size, bool is_coherent)
{
    return is_coherent && (size == 8 || size == 16) && !((uintptr_t)address & (size - 1));
}

word4 __rh_isa_load(const char *address, uint32_t size, bool is_coherent)
{
    word4 value = 0;
    if (goes_whole(address, size, is_coherent)) {
        if (size == 16)
            return __rh_load_whole((const word4 *)address);
        value.xy = __builtin_bit_cast(word2, LOAD(uint64_t, address));
        return value;
    }
    value.x = size == 1 ? LOAD(uint8_t, address) : size == 2 ? LOAD(uint16_t, address) : LOAD(uint32_t, address);
    value.y = size > 4 ? LOAD(uint32_t, address + 4) : 0;
    value.z = size > 8 ? LOAD(uint32_t, address + 8) : 0;
    value.w = size > 12 ? LOAD(uint32_t, address + 12) : 0;
    return value;
}

void __rh_isa_store(char *address, word4 value, uint32_t size, bool is_coherent)
{
    if (goes_whole(address, size, is_coherent)) {
        if (size == 16)
            __rh_store_whole((word4 *)address, value);
        else
            STORE(uint64_t, address, __builtin_bit_cast(uint64_t, (word2)value.xy));
        return;
    }
    if (size == 1)
        STORE(uint8_t, address, value.x);
    else if (size == 2)
        STORE(uint16_t, address, value.x);
    else
        STORE(uint32_t, address, value.x);
    if (size > 4)
        STORE(uint32_t, address + 4, value.y);
    if (size > 8)
        STORE(uint32_t, address + 8, value.z);
    if (size > 12)
        STORE(uint32_t, address + 12, value.w);
}

void __ockl_atomic_add_noret_f32(float *address, float x)
{
    __scoped_atomic_fetch_add(address, x, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE);
}
