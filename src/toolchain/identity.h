/* Tells one build of a tool from another, for the keys of the cache. */
#ifndef RH_TOOLCHAIN_IDENTITY_H
#define RH_TOOLCHAIN_IDENTITY_H

#include "util/hash.h"

/* The size and the time of a file that is too large to read. Takes NULL, and a path that names nothing. */
void rh_hash_add_file_status(struct rh_hash *hash, const char *path);
/* Rosehip's compiler and LLVM's library. */
void rh_hash_add_compiler(struct rh_hash *hash);

#endif
