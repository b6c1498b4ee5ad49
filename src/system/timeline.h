/* The memory that `rosehip trace` shares with the processes that it runs. They append spans to it, so nothing has to
 * be flushed, and a crash loses nothing that had ended. */
#ifndef RH_UTIL_TIMELINE_H
#define RH_UTIL_TIMELINE_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

#include "system/shared_file.h"

/* Holds a struct rh_shared_file_name, as its four numbers with a colon between each two. */
#define RH_TIMELINE_VARIABLE "ROSEHIP_TIMELINE"
#define RH_TIMELINE_SIZE (UINT64_C(1) << 30)

enum rh_span_kind {
    RH_SPAN_UNFINISHED,
    RH_SPAN_KERNEL, /* the name is mangled */
    RH_SPAN_COPY,
    RH_SPAN_FILL,
    RH_SPAN_OTHER_WORK,   /* of a stream */
    RH_SPAN_COMPILE,      /* the name is the kernel's */
    RH_SPAN_NESTED_RANGE, /* these three are the program's own */
    RH_SPAN_RANGE,
    RH_SPAN_MARK,
    RH_SPAN_CALL,
    RH_SPAN_PROCESS_NAME, /* from here on they take no time */
    RH_SPAN_STREAM_NAME,
    RH_SPAN_THREAD_NAME, /* the program's name for a thread or a stream */
    RH_SPAN_PAUSE,       /* of the recording, for a thread or for RH_ALL_THREADS */
    RH_SPAN_RESUME,
    RH_SPAN_KINDS
};

enum { RH_ALL_THREADS = -1 };

/* Times are rh_clock_now()'s. */
struct rh_span {
    uint64_t start, end;
    uint64_t stream;    /* its id; 0 for what a thread does itself */
    uint64_t submitted; /* when `thread` gave the work to the stream */
    uint64_t bytes;     /* copied or filled */
    int32_t thread;     /* 0 for the caller */
};

struct rh_stored_span {
    uint32_t size;         /* with its text; a multiple of 8 */
    _Atomic uint32_t kind; /* written last */
    int32_t process;
    struct rh_span span;
    char text[]; /* a name, and then a detail, each with a final zero byte */
};

struct rh_timeline {
    _Atomic uint64_t used; /* bytes of spans, which follow; it goes on counting those that did not fit */
};

/* The message of the calling thread's innermost roctx range, if it is traced or checked; otherwise NULL. */
extern _Thread_local const char *rh_innermost_range;

/* Whether this process runs under `rosehip trace`. */
bool rh_timeline_is_open(void);
/* Does nothing unless it does. Any thread may call. */
void rh_timeline_add(enum rh_span_kind kind, const struct rh_span *span, const char *name, const char *detail);

#endif
