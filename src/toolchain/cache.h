/* What compilers have made, on disk. Every failure is a miss: the cache can cost time, but never a result. */
#ifndef RH_TOOLCHAIN_CACHE_H
#define RH_TOOLCHAIN_CACHE_H

#include <stdbool.h>

#include "util/hash.h"

#define RH_CACHE_LIMIT (UINT64_C(512) << 20)

/* An entry is any number of bytes, which the caller of a load frees, and a label whose size the key implies. */
bool rh_cache_load(const struct rh_digest *key, void *label, size_t label_size, void **bytes, size_t *size);
void rh_cache_store(const struct rh_digest *key, const void *label, size_t label_size, const void *bytes, size_t size);

/* Whether a store may succeed. */
bool rh_cache_is_writable(void);

struct rh_cache_status {
    const char *folder;  /* NULL if there is none */
    const char *problem; /* why it is not used, or NULL; a folder that is yet to be made has none */
    size_t entries;
    uint64_t bytes;
};

struct rh_cache_status rh_cache_inspect(void);
/* Removes the entries and nothing else. Returns false if some remain. */
bool rh_cache_clear(void);

#endif
