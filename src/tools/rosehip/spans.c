#include "tools/rosehip/spans.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "tools/rosehip/titles.h"
#include "util/demangle.h"
#include "util/json.h"

/* A stream is shown as a thread, with a number above any real one's. */
#define FIRST_STREAM_THREAD (UINT64_C(1) << 23)

static const char *const categories[RH_SPAN_KINDS] = {
    [RH_SPAN_KERNEL] = "kernel",      [RH_SPAN_COPY] = "copy",       [RH_SPAN_FILL] = "fill",
    [RH_SPAN_OTHER_WORK] = "stream",  [RH_SPAN_COMPILE] = "compile", [RH_SPAN_CALL] = "api",
    [RH_SPAN_NESTED_RANGE] = "range", [RH_SPAN_RANGE] = "range",     [RH_SPAN_MARK] = "mark",
};

static void write_string(const char *text, FILE *file)
{
    struct rh_buffer json = {0};
    rh_json_add_string(&json, text);
    fputs(json.failed ? "\"?\"" : json.bytes, file);
    rh_buffer_finish(&json);
}

static void write_name(const struct rh_spans *spans, const struct rh_stored_span *stored, FILE *file)
{
    const char *title = rh_title_of(spans->titles, stored);
    char *titled = stored->kind == RH_SPAN_COMPILE ? rh_format("compile %s", title) : NULL;
    write_string(titled ? titled : title, file);
    free(titled);
}

static void write_details(const struct rh_spans *spans, const struct rh_stored_span *stored, FILE *file)
{
    const char *detail = stored->text + strlen(stored->text) + 1, *title = rh_title_of(spans->titles, stored);
    char *whole = title != stored->text ? rh_demangle(stored->text) : NULL;
    bool is_cut = whole && strcmp(whole, title) != 0;
    if (stored->span.bytes) {
        fprintf(file, ",\"args\":{\"bytes\":%" PRIu64 "}", stored->span.bytes);
    } else if (*detail || is_cut) {
        fputs(",\"args\":{\"detail\":", file);
        write_string(detail, file);
        if (is_cut) {
            fputs(",\"kernel\":", file);
            write_string(whole, file);
        }
        fputc('}', file);
    }
    free(whole);
}

static void open_event(const char *phase, int32_t process, uint64_t thread, FILE *file)
{
    fprintf(file, "\n{\"ph\":\"%s\",\"pid\":%d,\"tid\":%" PRIu64, phase, process, thread);
}

static void write_time(const char *key, uint64_t nanoseconds, FILE *file)
{
    fprintf(file, ",\"%s\":%" PRIu64 ".%03" PRIu64, key, nanoseconds / 1000, nanoseconds % 1000);
}

/* One end of the arrow from a call to the work that it queued. */
static void write_arrow(const char *phase, int32_t process, uint64_t thread, uint64_t time, size_t id, FILE *file)
{
    fputc(',', file);
    open_event(phase, process, thread, file);
    write_time("ts", time, file);
    fprintf(file, ",\"cat\":\"submit\",\"name\":\"submit\",\"id\":%zu,\"bp\":\"e\"}", id);
}

static int compare_threads(const struct rh_stored_span *a, const struct rh_stored_span *b)
{
    if (a->process != b->process)
        return a->process < b->process ? -1 : 1;
    return (a->span.thread > b->span.thread) - (a->span.thread < b->span.thread);
}

/* Puts the calls first, each thread's together and in order. The program's names come last, to replace ours. */
static int compare_calls(const void *first, const void *second)
{
    const struct rh_stored_span *a = *(const struct rh_stored_span *const *)first;
    const struct rh_stored_span *b = *(const struct rh_stored_span *const *)second;
    if ((a->kind == RH_SPAN_THREAD_NAME) != (b->kind == RH_SPAN_THREAD_NAME))
        return a->kind == RH_SPAN_THREAD_NAME ? 1 : -1;
    if (a->kind != RH_SPAN_CALL || b->kind != RH_SPAN_CALL)
        return a->kind == RH_SPAN_CALL ? -1 : b->kind == RH_SPAN_CALL ? 1 : (a > b) - (a < b);
    int order = compare_threads(a, b);
    return order ? order : (a->span.start > b->span.start) - (a->span.start < b->span.start);
}

static int compare_work_to_call(const void *key, const void *item)
{
    const struct rh_stored_span *work = key, *call = *(const struct rh_stored_span *const *)item;
    int order = call->kind == RH_SPAN_CALL ? compare_threads(work, call) : -1;
    return order ? order : (work->span.submitted > call->span.end) - (work->span.submitted < call->span.start);
}

/* One end of a range that need not nest, which gets a track of its own. */
static void write_range_end(const struct rh_spans *spans, size_t index, const char *phase, uint64_t time, FILE *file)
{
    const struct rh_stored_span *stored = spans->items[index];
    open_event(phase, stored->process, (uint64_t)stored->span.thread, file);
    write_time("ts", time - spans->origin, file);
    fprintf(file, ",\"cat\":\"range\",\"id\":%zu,\"name\":", index);
    write_name(spans, stored, file);
    fputc('}', file);
}

static void write_span(const struct rh_spans *spans, size_t index, FILE *file)
{
    const struct rh_stored_span *stored = spans->items[index];
    const struct rh_span *span = &stored->span;
    uint64_t thread = span->stream ? FIRST_STREAM_THREAD + span->stream : (uint64_t)span->thread;
    if (!categories[stored->kind]) {
        open_event("M", stored->process, thread, file);
        fprintf(file, ",\"name\":\"%s_name\",\"args\":{\"name\":",
                stored->kind == RH_SPAN_PROCESS_NAME ? "process" : "thread");
        write_name(spans, stored, file);
        fputs("}}", file);
        return;
    }
    if (stored->kind == RH_SPAN_RANGE) {
        write_range_end(spans, index, "b", span->start, file);
        fputc(',', file);
        write_range_end(spans, index, "e", span->end, file);
        return;
    }
    open_event(stored->kind == RH_SPAN_MARK ? "i" : "X", stored->process, thread, file);
    write_time("ts", span->start - spans->origin, file);
    if (stored->kind != RH_SPAN_MARK)
        write_time("dur", span->end - span->start, file);
    fprintf(file, ",\"cat\":\"%s\",\"name\":", categories[stored->kind]);
    write_name(spans, stored, file);
    write_details(spans, stored, file);
    fputc('}', file);
    const struct rh_stored_span *const *call =
        span->stream
            ? bsearch(stored, spans->items, spans->count, sizeof(const struct rh_stored_span *), compare_work_to_call)
            : NULL;
    if (call) {
        /* Perfetto ties an arrow to the thread's latest span, even to a compile that has ended. */
        write_arrow("s", stored->process, span->thread, (*call)->span.start - spans->origin, index, file);
        write_arrow("f", stored->process, thread, span->start - spans->origin, index, file);
    }
}

void rh_spans_write(struct rh_spans *spans, FILE *file)
{
    if (spans->count)
        qsort(spans->items, spans->count, sizeof(const struct rh_stored_span *), compare_calls);
    fputs("{\"displayTimeUnit\":\"ns\",\"otherData\":{\"version\":\"Rosehip " RH_VERSION "\"},\"traceEvents\":[", file);
    for (size_t i = 0; i < spans->count; i++) {
        fputs(i ? "," : "", file);
        write_span(spans, i, file);
    }
    fputs("\n]}\n", file);
}

struct total {
    const struct rh_stored_span *example;
    uint64_t count, time, least, most, bytes;
};

static int compare_names(const void *first, const void *second)
{
    const struct rh_stored_span *a = *(const struct rh_stored_span *const *)first;
    const struct rh_stored_span *b = *(const struct rh_stored_span *const *)second;
    if (a->kind != b->kind)
        return a->kind < b->kind ? -1 : 1;
    return a->kind == RH_SPAN_COMPILE ? 0 : strcmp(a->text, b->text);
}

static int compare_totals(const void *first, const void *second)
{
    const struct total *a = first, *b = second;
    if (a->example->kind != b->example->kind)
        return a->example->kind < b->example->kind ? -1 : 1;
    return (a->time < b->time) - (a->time > b->time);
}

static void print_total(const struct rh_spans *spans, const struct total *total, FILE *file)
{
    fprintf(file, "%9" PRIu64 " %11.3f %11.1f %11.1f %11.1f  %s%s", total->count, (double)total->time / 1e6,
            (double)total->time / 1e3 / (double)total->count, (double)total->least / 1e3, (double)total->most / 1e3,
            total->example->kind > RH_SPAN_COMPILE ? "range: " : "",
            total->example->kind == RH_SPAN_COMPILE ? "compile, or read from the cache"
                                                    : rh_title_of(spans->titles, total->example));
    if (total->bytes)
        fprintf(file, ", %" PRIu64 " bytes", total->bytes);
    fputc('\n', file);
}

static void add_to_total(struct total *total, const struct rh_span *span)
{
    uint64_t time = span->end - span->start;
    total->least = total->count++ && total->least < time ? total->least : time;
    total->most = total->most > time ? total->most : time;
    total->time += time;
    total->bytes += span->bytes;
}

void rh_spans_summarize(struct rh_spans *spans, FILE *file)
{
    struct total *totals = calloc(spans->count + 1, sizeof *totals);
    size_t count = 0;
    if (!totals)
        return;
    qsort(spans->items, spans->count, sizeof(const struct rh_stored_span *), compare_names);
    for (size_t i = 0; i < spans->count && spans->items[i]->kind < RH_SPAN_MARK; i++) {
        if (!i || compare_names(&spans->items[i - 1], &spans->items[i]))
            totals[count++].example = spans->items[i];
        add_to_total(&totals[count - 1], &spans->items[i]->span);
    }
    qsort(totals, count, sizeof *totals, compare_totals);
    if (count)
        fprintf(file, "%9s %11s %11s %11s %11s\n", "count", "total ms", "mean us", "least us", "most us");
    else
        fputs("rosehip: the program gave no work to a device\n", file);
    for (size_t i = 0; i < count; i++)
        print_total(spans, &totals[i], file);
    free(totals);
}
