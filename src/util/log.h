/* Messages on standard error, each one line that starts with "rosehip:". A long mangled name in one is shortened. */
#ifndef RH_UTIL_LOG_H
#define RH_UTIL_LOG_H

#include <stdbool.h>

#include "util/macros.h"

/* Always printed: for failures whose cause an error code alone would hide. */
void rh_log_error(const char *format, ...) RH_PRINTF(1, 2);

/* Always printed too, for a caller that has found the topic asked for. */
void rh_log_line(const char *topic, const char *format, ...) RH_PRINTF(2, 3);

/* Whether ROSEHIP_LOG, a list separated by commas, names `topic` or "all". */
bool rh_log_enabled(const char *topic);

/* Printed only when `topic` is enabled. */
void rh_log(const char *topic, const char *format, ...) RH_PRINTF(2, 3);

#endif
