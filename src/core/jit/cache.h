/* Compiled kernels on disk. Every failure is a miss: the cache can cost time, but never a result.
 * It needs only src/util, so that the `rosehip` tool links it too (rh_cache). */
#ifndef RH_CORE_JIT_CACHE_H
#define RH_CORE_JIT_CACHE_H

#include "abi/request.h"
#include "util/hash.h"

#define RH_CACHE_LIMIT (UINT64_C(512) << 20)

/* The caller frees code->bytes. */
bool rh_cache_load(const struct rh_digest *key, struct rh_code *code);
void rh_cache_store(const struct rh_digest *key, const struct rh_code *code);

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
