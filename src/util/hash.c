#include "util/hash.h"

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#include "util/macros.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "words are read and written in the machine's order");

static const uint64_t initial[8] = {
    0x6a09e667f3bcc908, 0xbb67ae8584caa73b, 0x3c6ef372fe94f82b, 0xa54ff53a5f1d36f1,
    0x510e527fade682d1, 0x9b05688c2b3e6c1f, 0x1f83d9abfb41bd6b, 0x5be0cd19137e2179,
};

static const uint8_t schedule[10][16] = {
    {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15}, {14, 10, 4, 8, 9, 15, 13, 6, 1, 12, 0, 2, 11, 7, 5, 3},
    {11, 8, 12, 0, 5, 2, 15, 13, 10, 14, 3, 6, 7, 1, 9, 4}, {7, 9, 3, 1, 13, 12, 11, 14, 2, 6, 5, 10, 4, 0, 15, 8},
    {9, 0, 5, 7, 2, 4, 10, 15, 14, 1, 11, 12, 6, 8, 3, 13}, {2, 12, 6, 10, 0, 11, 8, 3, 4, 13, 7, 5, 15, 14, 1, 9},
    {12, 5, 1, 15, 14, 13, 4, 10, 0, 7, 6, 3, 9, 2, 8, 11}, {13, 11, 7, 14, 12, 1, 3, 9, 5, 0, 15, 4, 8, 6, 2, 10},
    {6, 15, 14, 9, 11, 3, 0, 8, 12, 2, 13, 7, 1, 4, 10, 5}, {10, 2, 8, 4, 7, 6, 1, 5, 15, 11, 9, 14, 3, 12, 13, 0},
};

static inline uint64_t rotate(uint64_t value, unsigned bits)
{
    return value >> bits | value << (64 - bits);
}

static inline void mix(uint64_t *v, int a, int b, int c, int d, uint64_t x, uint64_t y)
{
    v[a] += v[b] + x;
    v[d] = rotate(v[d] ^ v[a], 32);
    v[c] += v[d];
    v[b] = rotate(v[b] ^ v[c], 24);
    v[a] += v[b] + y;
    v[d] = rotate(v[d] ^ v[a], 16);
    v[c] += v[d];
    v[b] = rotate(v[b] ^ v[c], 63);
}

static void compress(struct rh_hash *hash, bool last)
{
    uint64_t words[16], v[16];
    memcpy(words, hash->block, sizeof words);
    memcpy(v, hash->state, sizeof hash->state);
    memcpy(v + 8, initial, sizeof initial);
    hash->total += hash->pending;
    hash->pending = 0;
    v[12] ^= hash->total;
    if (last)
        v[14] = ~v[14];
    for (int round = 0; round < 12; round++) {
        const uint8_t *order = schedule[round % 10];
        mix(v, 0, 4, 8, 12, words[order[0]], words[order[1]]);
        mix(v, 1, 5, 9, 13, words[order[2]], words[order[3]]);
        mix(v, 2, 6, 10, 14, words[order[4]], words[order[5]]);
        mix(v, 3, 7, 11, 15, words[order[6]], words[order[7]]);
        mix(v, 0, 5, 10, 15, words[order[8]], words[order[9]]);
        mix(v, 1, 6, 11, 12, words[order[10]], words[order[11]]);
        mix(v, 2, 7, 8, 13, words[order[12]], words[order[13]]);
        mix(v, 3, 4, 9, 14, words[order[14]], words[order[15]]);
    }
    for (int i = 0; i < 8; i++)
        hash->state[i] ^= v[i] ^ v[i + 8];
}

void rh_hash_init(struct rh_hash *hash)
{
    *hash = (struct rh_hash){0};
    memcpy(hash->state, initial, sizeof initial);
    hash->state[0] ^= 0x01010000 | sizeof(struct rh_digest); /* sequential, with no key */
}

void rh_hash_add(struct rh_hash *hash, const void *bytes, size_t size)
{
    for (const uint8_t *next = bytes; size;) {
        /* A full block waits for more input, since the last one is compressed differently. */
        if (hash->pending == sizeof hash->block)
            compress(hash, false);
        size_t taken = RH_MIN(size, sizeof hash->block - hash->pending);
        memcpy(hash->block + hash->pending, next, taken);
        hash->pending += taken;
        next += taken;
        size -= taken;
    }
}

void rh_hash_add_string(struct rh_hash *hash, const char *text)
{
    rh_hash_add(hash, text ? text : "", text ? strlen(text) + 1 : 1);
}

struct rh_digest rh_hash_finish(struct rh_hash *hash)
{
    struct rh_digest digest;
    memset(hash->block + hash->pending, 0, sizeof hash->block - hash->pending);
    compress(hash, true);
    memcpy(digest.bytes, hash->state, sizeof digest.bytes);
    return digest;
}

struct rh_digest rh_hash_bytes(const void *bytes, size_t size)
{
    struct rh_hash hash;
    rh_hash_init(&hash);
    rh_hash_add(&hash, bytes, size);
    return rh_hash_finish(&hash);
}

uint64_t rh_hash_64(const void *bytes, size_t size)
{
    struct rh_digest digest = rh_hash_bytes(bytes, size);
    uint64_t value;
    memcpy(&value, digest.bytes, sizeof value);
    return value;
}

void rh_digest_format(const struct rh_digest *digest, char text[RH_DIGEST_TEXT_SIZE])
{
    for (size_t i = 0; i < sizeof digest->bytes; i++)
        snprintf(text + 2 * i, 3, "%02x", digest->bytes[i]);
}
