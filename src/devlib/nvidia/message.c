/* Writes pieces to the ring of services.h. Each thread runs on its own here, so one that waits for room holds up
 * none that has it. */
#include "devlib/message.h"

RH_INLINE uint64_t string_word(const char *string, uint32_t start, uint32_t size)
{
    uint64_t word = 0;
    for (uint32_t i = 0; i < 8 && start + i < size; i++)
        word |= (uint64_t)(uint8_t)string[start + i] << 8 * i;
    return word;
}

__attribute__((noinline)) uint64_t __rh_send_piece(uint64_t chain, uint32_t tag, const char *string, uint64_t word)
{
    struct rh_services *services = __rh_services();
    uint32_t size = tag >> RH_PIECE_SIZE_SHIFT, words = RH_PIECE_HEADER_WORDS + (size + 7) / 8;
    uint64_t start = __scoped_atomic_fetch_add(&services->taken, words, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE);
    while (start + words - __atomic_load_n(&services->freed, __ATOMIC_ACQUIRE) > RH_RING_WORDS)
        __rh_yield();

    uint64_t *ring = services->ring;
    ring[(start + 1) % RH_RING_WORDS] = chain;
    for (uint32_t i = 0; i < size; i += 8)
        ring[(start + RH_PIECE_HEADER_WORDS + i / 8) % RH_RING_WORDS] =
            tag & RH_PIECE_STRING ? string_word(string, i, size) : word;
    __atomic_store_n(&ring[start % RH_RING_WORDS], rh_piece_stamp(start) | tag, __ATOMIC_RELEASE);
    if (tag & RH_PIECE_LAST)
        return 0;
    return chain < RH_MESSAGE_KINDS ? start + RH_MESSAGE_KINDS : chain;
}
