/* The memory at __rh_services(), which the runtime shares with kernels that print, assert or allocate.
 *
 * A message is a chain of pieces: the format, then one piece for each argument, a string or a word.
 * The host joins and formats them. A kernel on the CPU hands each piece over in a call; any other writes it to the
 * ring, which a host thread empties, so output is neither lost nor bounded.
 *
 * A printf whose result is read ends with a question, a piece that is no argument. In the ring its word names the
 * answer that the host fills in, which it has done by the time that it frees the piece. */
#ifndef RH_DEVLIB_SERVICES_H
#define RH_DEVLIB_SERVICES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define RH_RING_WORDS (1u << 19)
#define RH_ANSWERS (1u << 14)
/* Longer strings are cut. */
#define RH_PIECE_MAX_SIZE (1u << 20)
/* The bytes at the start of the heap that must be zero before its first use. */
#define RH_HEAP_HEADER_SIZE (1u << 16)
/* The bytes that must follow a heap of that size: a bit for each 16, and one more word. */
#define RH_HEAP_MAP_SIZE(heap_size) ((heap_size) / 128 + 8)

/* What names the chain in a message's first piece. Every other piece passes what the one before it returned. */
enum rh_message_kind {
    RH_MESSAGE_OUTPUT,    /* to standard output */
    RH_MESSAGE_ERROR,     /* to standard error */
    RH_MESSAGE_ASSERTION, /* to standard error, and the launch fails with hipErrorAssert */
    RH_MESSAGE_KINDS
};

/* A piece's tag is its size in bytes, shifted past these flags. */
enum rh_piece_flag { RH_PIECE_STRING = 1, RH_PIECE_LAST = 2, RH_PIECE_QUESTION = 4 };
#define RH_PIECE_SIZE_SHIFT 3

/* In the ring a piece is its tag and stamp (one word, written last), its chain, then its bytes, padded to whole
 * words. The stamp tells the start of a finished piece from anything else that may lie at that place. */
#define RH_PIECE_HEADER_WORDS 2

static inline __attribute__((always_inline)) uint64_t rh_piece_stamp(uint64_t place)
{
    return (uint64_t)((uint32_t)place * 0x9e3779b1u ^ 0x5bd1e995u) << 32 | 1ull << 63;
}

struct rh_console;

/* Question n has answer n % RH_ANSWERS to itself while that answer's turn is n / RH_ANSWERS. */
struct rh_answer {
    uint32_t turn; /* only the device writes it */
    int32_t result;
};

/* Must lie in zeroed memory that the host and the device both reach, even after a kernel has trapped. */
struct rh_services {
    void *heap; /* device memory, a multiple of 16; NULL makes every malloc fail */
    uint64_t heap_size;
    struct rh_console *console;   /* the host's */
    _Alignas(128) uint64_t taken; /* words of the ring ever reserved; only the device writes it */
    _Alignas(128) uint64_t freed; /* words ever read; only the host writes it */
    _Alignas(128) uint64_t ring[RH_RING_WORDS];
    _Alignas(128) uint64_t questions; /* ever begun; only the device writes it */
    _Alignas(128) struct rh_answer answers[RH_ANSWERS];
};

/* The rest runs on the host. `uses_ring` is false for the CPU device and true for any other. The caller sets `heap`
 * and `heap_size`, and may change them while no kernel runs. Returns false if memory or threads ran out. */
bool rh_services_init(struct rh_services *services, bool uses_ring);
/* Drains first. Accepts services that are still zero. */
void rh_services_finish(struct rh_services *services);

/* Any thread, even while kernels run. Prints and flushes the messages of every kernel that has ended. Returns whether
 * an assertion has failed since the last call. */
bool rh_services_drain(struct rh_services *services);

/* What a kernel on the CPU calls, once for each lane. Sending returns the chain, or after the last piece printf's
 * result. */
uint64_t rh_services_send(struct rh_services *services, uint64_t chain, uint32_t tag, const void *string,
                          uint64_t word);
uint64_t rh_services_allocate(const struct rh_services *services, uint64_t size, uint32_t block);
void rh_services_free(const struct rh_services *services, uint64_t address, uint32_t block);

#endif
