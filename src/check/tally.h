/* What was found, in numbers: by one process, or by all that `rosehip check` started. */
#ifndef RH_CHECK_TALLY_H
#define RH_CHECK_TALLY_H

#include "util/buffer.h"

/* A line of the processes' file is one of these letters, and then a key. */
enum rh_check_mark {
    RH_TALLY_FAULT = 'f',
    RH_TALLY_NOTE = 'n',
    RH_TALLY_SUPPRESSED = 's',
    RH_TALLY_USED = 'u', /* a suppression's text */
    RH_TALLY_CHECKED = 'c',
    RH_TALLY_UNCHECKED = 'k',
    RH_TALLY_TROUBLE = 't',
};

struct rh_check_tally {
    size_t faults, notes, suppressed;
    size_t unused;    /* suppressions */
    size_t unchecked; /* kernels */
};

/* Appends "2 faults found, 1 note, 3 suppressed", and so on, without a newline. */
void rh_check_format_tally(struct rh_buffer *text, const struct rh_check_tally *tally);

#endif
