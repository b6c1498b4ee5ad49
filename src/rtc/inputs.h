/* The files on which a run of clang depended: those that it read, and those that it would have read had they been
 * there. */
#ifndef RH_RTC_INPUTS_H
#define RH_RTC_INPUTS_H

#include <time.h>

#include "util/buffer.h"
#include "util/words.h"

struct rh_rtc_run {
    const char *scratch;                 /* a folder whose name differs from run to run */
    const struct rh_words *command;      /* of clang's front end, as its driver prints it */
    const struct rh_words *read;         /* the files that clang says it read */
    const struct rh_words *header_names; /* of the headers that are not on the disk under their names */
    struct timespec start;               /* by the clock that stamps files */
};

/* Appends the present state of those files. Returns NULL, or why the same files may not give the same result. */
const char *rh_rtc_record_inputs(const struct rh_rtc_run *run, struct rh_buffer *record);
/* Whether all is still as it was recorded. */
bool rh_rtc_inputs_hold(const char *record, size_t size, const char *scratch);

#endif
