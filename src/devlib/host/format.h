/* Formats a kernel's printf on the host. */
#ifndef RH_DEVLIB_HOST_FORMAT_H
#define RH_DEVLIB_HOST_FORMAT_H

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

/* `words` holds the message's pieces, each a tag (services.h) and then its bytes, padded to whole words with at least
 * one zero byte after a string. Any format is safe: a conversion that is unknown, is %n, or has no argument of its
 * kind is printed as it stands. Returns the number of characters, or -1 if the format is a null pointer. */
int rh_format_message(const uint64_t *words, size_t count, FILE *stream);

/* The words that follow a tag there. */
size_t rh_format_piece_words(uint32_t tag);

#endif
