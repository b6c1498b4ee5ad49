/* BLAKE2b with a 256-bit digest (RFC 7693): checksums and cache keys. `b2sum -l 256` prints the same. */
#ifndef RH_UTIL_HASH_H
#define RH_UTIL_HASH_H

#include <stddef.h>
#include <stdint.h>

struct rh_digest {
    uint8_t bytes[32];
};

/* Hexadecimal digits, and a zero byte. */
#define RH_DIGEST_TEXT_SIZE 65

struct rh_hash {
    uint64_t state[8];
    uint64_t total;
    size_t pending;
    uint8_t block[128];
};

void rh_hash_init(struct rh_hash *hash);
void rh_hash_add(struct rh_hash *hash, const void *bytes, size_t size);
/* Adds the final zero byte too, so that neighbouring strings cannot trade characters. NULL counts as empty. */
void rh_hash_add_string(struct rh_hash *hash, const char *text);
struct rh_digest rh_hash_finish(struct rh_hash *hash);

struct rh_digest rh_hash_bytes(const void *bytes, size_t size);
/* The digest's first eight bytes, as a little-endian number. */
uint64_t rh_hash_64(const void *bytes, size_t size);
void rh_digest_format(const struct rh_digest *digest, char text[RH_DIGEST_TEXT_SIZE]);

#endif
