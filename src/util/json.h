#ifndef RH_UTIL_JSON_H
#define RH_UTIL_JSON_H

#include "util/buffer.h"

/* Appends the text as a JSON string, in its quotes. Bytes that are not UTF-8 are taken as Latin-1, since a source file
 * or a program's name may be in any encoding. */
void rh_json_add_string(struct rh_buffer *json, const char *text);

#endif
