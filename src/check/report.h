/* Collects faults, one report for each place in the source, and prints them. */
#ifndef RH_CHECK_REPORT_H
#define RH_CHECK_REPORT_H

#include "abi/check.h"
#include "check/place.h"
#include "util/buffer.h"

/* Every string here lasts as long as the process. */

/* Who did something, and where. */
struct rh_check_party {
    const char *action; /* "read"; NULL if there is no such party */
    const char *agent;  /* "a copy", "the host"; NULL for a kernel's thread */
    const char *kernel;
    uint32_t block[3], thread[3];
    struct rh_check_place *place;
};

/* For an offset that is not known. */
#define RH_CHECK_NO_OFFSET INT64_MIN

/* The allocation or variable that a fault concerns. */
struct rh_check_memory {
    const char *sort; /* "device memory"; NULL if there is none */
    const char *name; /* a variable's, as it is mangled */
    uint64_t size;
    int64_t offset;
    struct rh_check_place *made, *freed;
};

struct rh_check_fault {
    enum rh_check_kind kind;
    const char *problem; /* follows the action and its size: "out of bounds" */
    uint64_t size;       /* of the access, or of what leaked; 0 if unknown */
    uint64_t lanes;      /* a mask that the problem speaks of */
    uintptr_t address;
    struct rh_check_party party, other;
    struct rh_check_memory memory;
};

struct rh_check_report {
    struct rh_check_fault fault; /* the first */
    uint64_t count;
    bool printed;
    struct rh_check_report *joined; /* the report that counts it instead, since their lines turned out the same */
    struct rh_check_report *next, *next_in_bucket;
};

/* report.c. Any thread may call these. */

/* Does nothing if the kind is not looked for. Returns how often it has been seen there. */
uint64_t rh_check_record(const struct rh_check_fault *fault);
/* Prints what has been recorded and not yet printed. */
void rh_check_flush(void);
/* Says that a launch has failed, after which a program cannot free its memory. */
void rh_check_note_failure(void);
/* Says that this process, which may have been forked, has something of its own to answer for. */
void rh_check_note_use(void);
/* Opens ROSEHIP_CHECK_JSON, and readies what happens when the process ends. */
bool rh_check_outcome_init(void);

/* format.c: these need resolved places. */
void rh_check_format_text(struct rh_buffer *text, const struct rh_check_report *report);
void rh_check_format_summary(struct rh_buffer *text, const struct rh_check_report *report);
void rh_check_format_json(struct rh_buffer *text, const struct rh_check_report *report);

/* host.c: closes device memory to the host, and reports the faults that follow. */
void rh_check_watch_host(void);

#endif
