/* The names of the kinds of fault. */
#ifndef RH_CHECK_KINDS_H
#define RH_CHECK_KINDS_H

#include <stddef.h>

#include "abi/check.h"

#define RH_CHECK_KIND_LIST                                                                                             \
    "out-of-bounds, use-after-free, misaligned, uninitialized (those four are 'memory'), race, lane-race, "            \
    "barrier-divergence, deadlock, host-access and leak, or 'all'"

/* A sentence for each. */
extern const char *const rh_check_meanings[RH_CHECK_KINDS];

/* A bit for each kind that the word stands for, or 0. A lane race is a race too. */
uint32_t rh_check_kinds_named(const char *word, size_t length);

#endif
