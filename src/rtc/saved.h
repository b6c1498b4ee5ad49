/* hiprtc's results in the disk cache: what clang made of a program, and what the linker made of bitcode. */
#ifndef RH_RTC_SAVED_H
#define RH_RTC_SAVED_H

#include <time.h>

#include "rtc/program.h"
#include "toolchain/relocatable.h"
#include "util/hash.h"

/* One program's place in the cache. Starts as {0}. */
struct rh_rtc_entry {
    const char *scratch;     /* the folder that holds the program's files */
    struct rh_words command; /* of clang's front end; empty if the program is not to be cached */
    struct rh_digest key;
    struct timespec start;
};

/* Whether all that clang reads and writes under an option is known. */
bool rh_rtc_may_save(const char *flag);

/* `plan` is what clang's driver prints for -###. */
void rh_rtc_entry_init(struct rh_rtc_entry *entry, const struct rh_rtc_program *program, const char *scratch,
                       const char *plan);
void rh_rtc_entry_finish(struct rh_rtc_entry *entry);

/* Sets the program's log and lowered names too. */
bool rh_rtc_load(const struct rh_rtc_entry *entry, struct rh_rtc_program *program, struct rh_buffer *bitcode);
/* `read` lists the files that were compiled. */
void rh_rtc_save(const struct rh_rtc_entry *entry, const struct rh_rtc_program *program, const struct rh_words *read,
                 const struct rh_buffer *bitcode);

/* As rh_device_link_pack. */
bool rh_rtc_pack(const struct rh_device_link *link, struct rh_bitcode *object, char **error);

#endif
