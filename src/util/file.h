/* Whole files. Each function returns false with errno set when it fails. */
#ifndef RH_UTIL_FILE_H
#define RH_UTIL_FILE_H

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

#include "util/buffer.h"

/* Appends the file to `contents`, which the caller finishes either way. Fails with EFBIG past `limit` bytes. */
bool rh_file_read(const char *path, size_t limit, struct rh_buffer *contents);
bool rh_file_read_descriptor(int descriptor, size_t limit, struct rh_buffer *contents);

/* Writes "<path>.tmp-*" and renames it, so that readers see the old file or the whole new one. The umask applies to
 * `mode`. */
bool rh_file_replace(const char *path, const void *bytes, size_t size, mode_t mode);
/* The same, but what is not a plain file (/dev/null, a pipe) is written in place. */
bool rh_file_write(const char *path, const void *bytes, size_t size, mode_t mode);

/* Makes a folder and its missing parents. */
bool rh_file_make_folders(const char *path, mode_t mode);

/* Whether the process may have a file of that size. Going past its limit would raise a signal that kills it. */
bool rh_file_may_grow_to(size_t size);

#endif
