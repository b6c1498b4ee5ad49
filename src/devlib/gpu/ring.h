/* Writes pieces to the ring of services.h, for a GPU's message.c. */
#ifndef RH_DEVLIB_GPU_RING_H
#define RH_DEVLIB_GPU_RING_H

#include "devlib/message.h"

/* The includer's. The ring lies across the bus, which a grid's worth of eager readers would fill, so the first waits
 * ever longer. The second says whether this thread, or any that it cannot leave behind, still has to write. */
RH_INLINE void pause(uint32_t tries);
RH_INLINE bool any_waits(bool waits);

RH_INLINE uint64_t string_word(const char *string, uint32_t start, uint32_t size)
{
    uint64_t word = 0;
    for (uint32_t i = 0; i < 8 && start + i < size; i++)
        word |= (uint64_t)(uint8_t)string[start + i] << 8 * i;
    return word;
}

RH_INLINE void fill_piece(uint64_t *ring, uint64_t start, uint64_t chain, uint32_t tag, const char *string,
                          uint64_t word)
{
    uint32_t size = tag >> RH_PIECE_SIZE_SHIFT;
    ring[(start + 1) % RH_RING_WORDS] = chain;
    for (uint32_t i = 0; i < size; i += 8)
        ring[(start + RH_PIECE_HEADER_WORDS + i / 8) % RH_RING_WORDS] =
            tag & RH_PIECE_STRING ? string_word(string, i, size) : word;
    __atomic_store_n(&ring[start % RH_RING_WORDS], rh_piece_stamp(start) | tag, __ATOMIC_RELEASE);
}

/* Returns the piece's place. A thread that has room writes at once, since the host frees pieces in order. */
RH_INLINE uint64_t write_piece(uint64_t chain, uint32_t tag, const char *string, uint64_t word)
{
    struct rh_services *services = __rh_services();
    uint32_t words = RH_PIECE_HEADER_WORDS + ((tag >> RH_PIECE_SIZE_SHIFT) + 7) / 8;
    uint64_t start = __scoped_atomic_fetch_add(&services->taken, words, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE);
    bool waits = true;
    for (uint32_t tries = 0;; tries++) {
        if (waits && start + words <= RH_RING_WORDS + __atomic_load_n(&services->freed, __ATOMIC_ACQUIRE)) {
            fill_piece(services->ring, start, chain, tag, string, word);
            waits = false;
        }
        if (!any_waits(waits))
            return start;
        pause(tries);
    }
}

__attribute__((noinline)) uint64_t __rh_send_piece(uint64_t chain, uint32_t tag, const char *string, uint64_t word)
{
    uint64_t place = write_piece(chain, tag, string, word);
    return chain < RH_MESSAGE_KINDS ? place + RH_MESSAGE_KINDS : chain;
}

/* Waits for other threads, so the thread must run on its own. */
RH_INLINE uint64_t ask_for_result(uint64_t chain)
{
    struct rh_services *services = __rh_services();
    uint64_t question = __scoped_atomic_fetch_add(&services->questions, 1, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE);
    uint32_t index = question % RH_ANSWERS, turn = question / RH_ANSWERS;
    struct rh_answer *answer = &services->answers[index];
    for (uint32_t tries = 0; __atomic_load_n(&answer->turn, __ATOMIC_ACQUIRE) != turn; tries++)
        pause(tries);

    __atomic_store_n(&answer->result, -1, __ATOMIC_RELAXED); /* which stays if the message is lost */
    uint32_t tag = sizeof(uint64_t) << RH_PIECE_SIZE_SHIFT | RH_PIECE_QUESTION | RH_PIECE_LAST;
    uint64_t place = write_piece(chain, tag, NULL, index);
    for (uint32_t tries = 0; __atomic_load_n(&services->freed, __ATOMIC_ACQUIRE) <= place; tries++)
        pause(tries);
    int32_t result = __atomic_load_n(&answer->result, __ATOMIC_RELAXED);
    __atomic_store_n(&answer->turn, turn + 1, __ATOMIC_RELEASE);
    return result;
}

#endif
