/* Suppression files: a line "KIND:PATTERN" for each entry, as the sanitizers have them. */
#ifndef RH_CHECK_SUPPRESSIONS_H
#define RH_CHECK_SUPPRESSIONS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "util/hash.h"

/* "KIND:id=" and so many hexadecimal digits name one fault. */
#define RH_CHECK_ID_PREFIX "id="
#define RH_CHECK_ID_DIGITS 16

struct rh_check_suppression {
    char *text;          /* "FILE:LINE: KIND:PATTERN" */
    const char *pattern; /* the end of that; of an id, its digits */
    uint32_t kinds;
    bool is_id;
    bool is_top; /* only the innermost function of a stack counts */
    bool is_used;
    struct rh_digest user; /* of an id that is used: the one fault that it stands for */
};

/* Starts as {0}. */
struct rh_check_suppressions {
    struct rh_check_suppression *entries;
    size_t count;
};

/* Both add a file's entries, or log what is wrong with it. */
bool rh_check_suppressions_parse(struct rh_check_suppressions *list, const char *path, const char *text, size_t size);
bool rh_check_suppressions_read(struct rh_check_suppressions *list, const char *path);
void rh_check_suppressions_finish(struct rh_check_suppressions *list);

#endif
