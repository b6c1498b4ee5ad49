#include "system/timeline.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "util/log.h"
#include "util/macros.h"

static struct rh_timeline *timeline;
_Thread_local const char *rh_innermost_range;

static void append(enum rh_span_kind kind, const struct rh_span *span, const char *name, const char *detail)
{
    size_t name_size = strlen(name) + 1, detail_size = strlen(detail) + 1;
    uint64_t size = rh_align_up(sizeof(struct rh_stored_span) + name_size + detail_size, 8);
    uint64_t offset = atomic_fetch_add(&timeline->used, size);
    if (offset + size > RH_TIMELINE_SIZE - sizeof *timeline)
        return;
    struct rh_stored_span *stored = (struct rh_stored_span *)((char *)(timeline + 1) + offset);
    stored->size = (uint32_t)size;
    stored->process = getpid();
    stored->span = *span;
    stored->span.thread = span->thread ? span->thread : gettid();
    memcpy(stored->text, name, name_size);
    memcpy(stored->text + name_size, detail, detail_size);
    stored->kind = kind;
}

static void open_timeline(void)
{
    char *text = getenv(RH_TIMELINE_VARIABLE);
    if (!text || !*text)
        return;
    uint64_t numbers[4];
    for (size_t i = 0; i < RH_COUNT(numbers); i++)
        numbers[i] = strtoull(text + (*text == ':'), &text, 10);
    struct rh_shared_file_name name = {(int32_t)numbers[0], (int32_t)numbers[1], numbers[2], numbers[3]};
    int file = rh_shared_file_open(&name, RH_TIMELINE_SIZE);
    void *memory = file < 0 ? MAP_FAILED : mmap(NULL, RH_TIMELINE_SIZE, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (file >= 0)
        close(file);
    if (memory == MAP_FAILED) {
        rh_log_error("this process cannot reach the timeline of `rosehip trace`, and is left out of it");
        return;
    }
    timeline = memory;
    append(RH_SPAN_PROCESS_NAME, &(struct rh_span){0}, program_invocation_short_name, "");
}

bool rh_timeline_is_open(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, open_timeline);
    return timeline != NULL;
}

void rh_timeline_add(enum rh_span_kind kind, const struct rh_span *span, const char *name, const char *detail)
{
    if (rh_timeline_is_open())
        append(kind, span, name, detail);
}
