/* The host's side of the ring that GPUs print through, with this program standing in for the device. */
#include <sched.h>

#include "devlib/services.h"
#include "test.h"

static struct rh_services services;

static uint64_t send(uint64_t chain, uint32_t flags, const void *bytes, uint32_t size)
{
    uint64_t start = services.taken, words = RH_PIECE_HEADER_WORDS + (size + 7) / 8;
    __atomic_store_n(&services.taken, start + words, __ATOMIC_RELEASE);
    while (start + words - __atomic_load_n(&services.freed, __ATOMIC_ACQUIRE) > RH_RING_WORDS)
        sched_yield();
    services.ring[(start + 1) % RH_RING_WORDS] = chain;
    for (uint32_t i = 0; i < size; i += 8)
        memcpy(&services.ring[(start + RH_PIECE_HEADER_WORDS + i / 8) % RH_RING_WORDS], (const char *)bytes + i,
               size - i < 8 ? size - i : 8);
    __atomic_store_n(&services.ring[start % RH_RING_WORDS], rh_piece_stamp(start) | size << RH_PIECE_SIZE_SHIFT | flags,
                     __ATOMIC_RELEASE);
    return chain < RH_MESSAGE_KINDS ? start + RH_MESSAGE_KINDS : chain;
}

static uint64_t begin(enum rh_message_kind kind, const char *format)
{
    return send(kind, RH_PIECE_STRING, format, strlen(format) + 1);
}

static void end(uint64_t chain, uint64_t word)
{
    send(chain, RH_PIECE_LAST, &word, sizeof word);
}

enum { PAIRS = 100000 };

/* Two messages at a time, through several laps of the ring. */
TEST_CHILD(interleave)
{
    REQUIRE(rh_services_init(&services, true));
    for (int i = 0; i < PAIRS; i++) {
        uint64_t first = begin(RH_MESSAGE_OUTPUT, "%d"), second = begin(RH_MESSAGE_OUTPUT, "%c");
        end(second, 'a' + i % 26);
        end(first, i % 10);
    }
    CHECK(services.taken > 2 * (uint64_t)RH_RING_WORDS && !rh_services_drain(&services));
    rh_services_finish(&services);
}

TEST(loses_nothing)
{
    static char output[2 * PAIRS + 100];
    CHECK_EQ(test_child("interleave", NULL, output, sizeof output), 0);
    REQUIRE(CHECK_EQ(strlen(output), 2 * PAIRS));
    for (int i = 0; i < PAIRS; i++)
        REQUIRE(output[2 * i] == 'a' + i % 26 && output[2 * i + 1] == '0' + i % 10);
}

TEST_CHILD(ask)
{
    REQUIRE(rh_services_init(&services, true));
    uint64_t value = 1234, index = RH_ANSWERS - 1;
    uint64_t chain = send(begin(RH_MESSAGE_OUTPUT, "%d %d"), 0, &value, sizeof value);
    send(chain, RH_PIECE_QUESTION | RH_PIECE_LAST, &index, sizeof index);
    while (__atomic_load_n(&services.freed, __ATOMIC_ACQUIRE) < services.taken)
        sched_yield();
    CHECK_EQ(services.answers[index].result, 7);
    rh_services_finish(&services);
}

TEST(answers_without_a_drain)
{
    char output[100];
    CHECK_EQ(test_child("ask", NULL, output, sizeof output), 0);
    CHECK_STR(output, "1234 %d");
}

/* One thread's trap stops the others wherever they are. */
TEST_CHILD(trap_midway)
{
    REQUIRE(rh_services_init(&services, true));
    begin(RH_MESSAGE_ASSERTION, "unfinished %d\n");
    __atomic_fetch_add(&services.taken, 5, __ATOMIC_RELEASE);
    end(begin(RH_MESSAGE_ASSERTION, "finished %d\n"), 7);
    CHECK(rh_services_drain(&services));
    CHECK(!rh_services_drain(&services));
    rh_services_finish(&services);
}

TEST(steps_over_unwritten_pieces)
{
    char output[100];
    CHECK_EQ(test_child("trap_midway", NULL, output, sizeof output), 0);
    CHECK_STR(output, "finished 7\n");
}
