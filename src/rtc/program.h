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

/* NULL if the handle is not a program's. */
struct rh_rtc_program *rh_rtc_lock(hiprtcProgram handle);
/* Passes the result on. */
hiprtcResult rh_rtc_unlock(struct rh_rtc_program *program, hiprtcResult result);
bool rh_rtc_is_list(const char *const *strings, int count);

/* The caller holds the lock. The source is CUDA if it has an architecture (format/cuda.h), and HIP if that is 0. */
hiprtcResult rh_rtc_compile(struct rh_rtc_program *program, const char *const *options, size_t count,
                            unsigned architecture);
/* The same, with NVRTC's options. */
hiprtcResult rh_rtc_compile_cuda(struct rh_rtc_program *program, const char *const *options, size_t count);

#endif
