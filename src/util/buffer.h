/* Bytes or text that grow. Starts as {0}. */
#ifndef RH_UTIL_BUFFER_H
#define RH_UTIL_BUFFER_H

#include <stdbool.h>
#include <stddef.h>

#include "util/macros.h"

struct rh_buffer {
    char *bytes; /* from malloc; NULL until the first append, and then always followed by a zero byte */
    size_t size, capacity;
    bool failed; /* memory ran out, and appends now do nothing: a run of them needs one check, at its end */
};

/* Appends `size` zero bytes and returns their address, which holds until the next append. NULL on failure. */
void *rh_buffer_extend(struct rh_buffer *buffer, size_t size);
bool rh_buffer_append(struct rh_buffer *buffer, const void *bytes, size_t size);
bool rh_buffer_printf(struct rh_buffer *buffer, const char *format, ...) RH_PRINTF(2, 3);
/* Pads with zero bytes to a multiple of `alignment`, a power of two. */
bool rh_buffer_align(struct rh_buffer *buffer, size_t alignment);
/* Frees the bytes, and leaves an empty buffer. */
void rh_buffer_finish(struct rh_buffer *buffer);

/* A new string, which the caller frees; NULL if memory ran out. */
char *rh_format(const char *format, ...) RH_PRINTF(1, 2);

#endif
