/* A program of hiprtc: source in, a code object or bitcode out. */
#ifndef RH_RTC_PROGRAM_H
#define RH_RTC_PROGRAM_H

#include <hip/hiprtc.h>
#include <pthread.h>

#include "util/buffer.h"
#include "util/words.h"

struct rh_rtc_program {
    pthread_mutex_t lock;
    char *source, *name;
    struct rh_words headers, header_names;
    struct rh_words expressions;

    /* The outcome of the last compile. */
    bool compiled, relocatable;
    struct rh_buffer log, code;    /* `code` is bitcode if it is relocatable */
    struct rh_words lowered_names; /* one for each expression; empty where that names no kernel or variable */
};

/* The caller holds the lock. */
hiprtcResult rh_rtc_compile(struct rh_rtc_program *program, const char *const *options, size_t count);

#endif
