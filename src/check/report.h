/* Collects faults, one report for each that a user would tell apart, and prints them. */
#ifndef RH_CHECK_REPORT_H
#define RH_CHECK_REPORT_H

#include "abi/check.h"
#include "check/place.h"
#include "util/buffer.h"

/* Every string here lasts as long as the process. A name of HIP's in one becomes CUDA's in a CUDA program. */

/* Who did something, and where. */
struct rh_check_party {
    const char *action; /* "read"; NULL if there is no such party */
    const char *agent;  /* "a copy", "the host"; NULL for a kernel's thread */
    const char *kernel; /* demangled */
    const char *title;  /* its name in its debug information; may be NULL */
    uint32_t block[3], thread[3];
    bool has_no_thread; /* a kernel's, but which is not known */
    struct rh_check_place *place;
    struct rh_check_place *launch; /* of the kernel; may be NULL */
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
    bool is_note; /* correct programs do it too */
    struct rh_check_party party, other;
    struct rh_check_memory memory;
};

/* report.c. Any thread may call these. */

/* Does nothing if the kind is not looked for. Returns about how often this thread has seen it there. */
uint64_t rh_check_record(const struct rh_check_fault *fault);
/* Prints what has been recorded and not yet printed. */
void rh_check_flush(void);

/* outcome.c. Likewise. */

/* Says that a launch has failed, after which a program cannot free its memory. */
void rh_check_note_failure(void);
/* Says that this process, which may have been forked, has something of its own to answer for. */
void rh_check_note_use(void);

/* host.c: closes device memory to the host, and reports the faults that follow. */
void rh_check_watch_host(void);

#endif
