#include "backend/cpu/engine/shuffle.h"

#include <pthread.h>
#include <stdlib.h>

#include "util/log.h"

enum { ROUNDS = 4 };

static bool is_on;
static uint64_t seed;

static void read_seed(void)
{
    const char *text = getenv("ROSEHIP_SHUFFLE");
    char *end = NULL;
    if (!text || !*text)
        return;
    seed = strtoull(text, &end, 10);
    is_on = !*end;
    if (!is_on)
        rh_log_error("ROSEHIP_SHUFFLE is '%s', not a number; keeping the usual order", text);
}

bool rh_shuffle_is_on(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_seed);
    return is_on;
}

/* Steele, Lea and Flood's SplitMix64. */
static uint64_t mix(uint64_t state, uint64_t input)
{
    uint64_t x = state + (input + 1) * 0x9e3779b97f4a7c15;
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
    x = (x ^ x >> 27) * 0x94d049bb133111eb;
    return x ^ x >> 31;
}

/* A Feistel network permutes numbers of an even count of bits, and is applied until the result is small enough. */
static uint64_t permute(uint64_t key, uint64_t number, uint64_t count)
{
    unsigned half = (65 - __builtin_clzll(count)) / 2;
    uint64_t mask = (UINT64_C(1) << half) - 1;
    do {
        for (int round = 0; round < ROUNDS; round++)
            number = (number & mask) << half | ((number >> half ^ mix(mix(key, round), number & mask)) & mask);
    } while (number >= count);
    return number;
}

uint64_t rh_shuffle_block(uint64_t turn, uint64_t count)
{
    return permute(seed, turn, count);
}

void rh_shuffle_warps(struct rh_cpu_block *block, unsigned warp_size)
{
    uint64_t key = mix(mix(mix(seed, block->block_id[0]), block->block_id[1]), block->block_id[2]);
    unsigned count = rh_divide_up(block->threads, warp_size);
    for (unsigned turn = 0; turn < count; turn++)
        block->warp_order[turn] = permute(key, turn, count);
}
