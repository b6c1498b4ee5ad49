/* What a program tells `rosehip trace`: marks, ranges, names, and when to pause. The checker names launches by their
 * ranges. Otherwise nothing is kept. */
#include <pthread.h>
#include <rocprofiler-sdk-roctx/roctx.h>
#include <roctracer/roctracer_ext.h>
#include <search.h>
#include <stdlib.h>
#include <unistd.h>

#include "api/api.h"
#include "core/stream/stream.h"
#include "system/timeline.h"
#include "util/clock.h"

struct range {
    roctx_range_id_t id; /* or the depth of a nested one */
    struct range *outer;
    struct rh_span span;
    char message[];
};

static _Thread_local int depth;
static pthread_key_t innermost;

static pthread_mutex_t started_lock = PTHREAD_MUTEX_INITIALIZER;
static void *started; /* a search tree of ranges */

static void add_instant(enum rh_span_kind kind, struct rh_span span, const char *text)
{
    if (!rh_timeline_is_open())
        return;
    span.start = span.end = rh_clock_now();
    rh_timeline_add(kind, &span, text ? text : "", "");
}

/* NULL without memory. */
static struct range *begin_range(roctx_range_id_t id, const char *message)
{
    size_t size = strlen(message ? message : "") + 1;
    struct range *range = malloc(sizeof *range + size);
    if (range) {
        *range = (struct range){.id = id, .span = {.start = rh_clock_now(), .thread = gettid()}};
        memcpy(range->message, message ? message : "", size);
    }
    return range;
}

static void end_range(enum rh_span_kind kind, struct range *range)
{
    range->span.end = rh_clock_now();
    rh_timeline_add(kind, &range->span, range->message, "");
    free(range);
}

static void close_nested(void *first)
{
    rh_innermost_range = NULL;
    for (struct range *range = first, *outer; range; range = outer) {
        outer = range->outer;
        end_range(RH_SPAN_NESTED_RANGE, range);
    }
}

static void lock_started(void)
{
    pthread_mutex_lock(&started_lock);
}

static void unlock_started(void)
{
    pthread_mutex_unlock(&started_lock);
}

static bool is_ready;

static void prepare(void)
{
    is_ready = (rh_timeline_is_open() || getenv("ROSEHIP_CHECK")) && !pthread_key_create(&innermost, close_nested) &&
               !pthread_atfork(lock_started, unlock_started, unlock_started);
}

static bool keeps_ranges(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, prepare);
    return is_ready;
}

void roctxMarkA(const char *message)
{
    add_instant(RH_SPAN_MARK, (struct rh_span){0}, message);
}

int roctxRangePushA(const char *message)
{
    struct range *range = keeps_ranges() ? begin_range((roctx_range_id_t)depth, message) : NULL;
    if (range) {
        range->outer = pthread_getspecific(innermost);
        if (pthread_setspecific(innermost, range))
            free(range);
        else
            rh_innermost_range = range->message;
    }
    return depth++;
}

int roctxRangePop(void)
{
    if (!depth)
        return -1;
    depth--;
    struct range *range = keeps_ranges() ? pthread_getspecific(innermost) : NULL;
    if (range && range->id == (roctx_range_id_t)depth) {
        pthread_setspecific(innermost, range->outer);
        rh_innermost_range = range->outer ? range->outer->message : NULL;
        end_range(RH_SPAN_NESTED_RANGE, range);
    }
    return depth;
}

static int compare_ranges(const void *first, const void *second)
{
    const struct range *a = first, *b = second;
    return (a->id > b->id) - (a->id < b->id);
}

roctx_range_id_t roctxRangeStartA(const char *message)
{
    static _Atomic roctx_range_id_t last;
    roctx_range_id_t id = ++last;
    struct range *range = keeps_ranges() ? begin_range(id, message) : NULL;
    if (range) {
        lock_started();
        if (!tsearch(range, &started, compare_ranges))
            free(range);
        unlock_started();
    }
    return id;
}

void roctxRangeStop(roctx_range_id_t id)
{
    if (!keeps_ranges())
        return;
    lock_started();
    struct range **found = tfind(&(struct range){.id = id}, &started, compare_ranges), *range = found ? *found : NULL;
    if (range)
        tdelete(range, &started, compare_ranges);
    unlock_started();
    if (range)
        end_range(RH_SPAN_RANGE, range);
}

uint32_t roctx_version_major(void)
{
    return ROCTX_VERSION_MAJOR;
}

uint32_t roctx_version_minor(void)
{
    return ROCTX_VERSION_MINOR;
}

int roctxGetThreadId(roctx_thread_id_t *thread)
{
    if (thread)
        *thread = (roctx_thread_id_t)gettid();
    return thread ? 0 : -1;
}

int roctxNameOsThread(const char *name)
{
    if (name)
        add_instant(RH_SPAN_THREAD_NAME, (struct rh_span){0}, name);
    return name ? 0 : -1;
}

int roctxNameHipStream(const char *name, const struct ihipStream_t *stream)
{
    struct rh_stream *named;
    if (!name || rh_stream_get((hipStream_t)stream, &named))
        return -1;
    add_instant(RH_SPAN_THREAD_NAME, (struct rh_span){.stream = named->id}, name);
    return 0;
}

int roctxNameHipDevice(const char *name, int device)
{
    (void)name;
    (void)device;
    return -1;
}

int roctxNameHsaAgent(const char *name, const struct hsa_agent_s *agent)
{
    (void)name;
    (void)agent;
    return -1;
}

static int switch_recording(enum rh_span_kind kind, roctx_thread_id_t thread)
{
    if (thread > INT32_MAX)
        return -1;
    add_instant(kind, (struct rh_span){.thread = thread ? (int32_t)thread : RH_ALL_THREADS}, NULL);
    return 0;
}

int roctxProfilerPause(roctx_thread_id_t thread)
{
    return switch_recording(RH_SPAN_PAUSE, thread);
}

int roctxProfilerResume(roctx_thread_id_t thread)
{
    return switch_recording(RH_SPAN_RESUME, thread);
}

void roctracer_start(void)
{
    roctxProfilerResume(0);
}

void roctracer_stop(void)
{
    roctxProfilerPause(0);
}

hipError_t hipProfilerStart(void)
{
    roctxProfilerResume(0);
    return rh_result(hipSuccess);
}

hipError_t hipProfilerStop(void)
{
    roctxProfilerPause(0);
    return rh_result(hipSuccess);
}
