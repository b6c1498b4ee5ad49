/* Walks the members of a static library, in the GNU, BSD or thin form. Any bytes are safe to pass. */
#ifndef RH_FORMAT_ARCHIVE_H
#define RH_FORMAT_ARCHIVE_H

#include <stdbool.h>
#include <stddef.h>

struct rh_archive {
    const char *bytes;
    size_t size, position;
    const char *long_names;
    size_t long_names_size;
    bool thin, damaged;
};

struct rh_member {
    const char *bytes; /* NULL in a thin archive */
    size_t size;
    const char *name; /* only in a thin archive: the member's path, with no zero byte after it */
    size_t name_size;
};

/* False if the bytes are no archive. */
bool rh_archive_open(const void *bytes, size_t size, struct rh_archive *archive);
/* False at the end, or with `damaged` set. */
bool rh_archive_next(struct rh_archive *archive, struct rh_member *member);

#endif
