/* Patterns as the sanitizers have them. One matches any part of a text, unless ^ ties it to the start or $ to the end,
 * and * stands for any characters. */
#ifndef RH_UTIL_PATTERN_H
#define RH_UTIL_PATTERN_H

#include <stdbool.h>

/* No pattern matches a text that is NULL or empty. */
bool rh_pattern_matches(const char *pattern, const char *text);

#endif
