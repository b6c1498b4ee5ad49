/* Takes out of a timeline what a program did while it had paused the recording. Work counts from when it was queued. */
#include <stdlib.h>

#include "tools/rosehip/spans.h"

typedef const struct rh_stored_span *item;

static bool is_switch(item stored)
{
    return stored->kind == RH_SPAN_PAUSE || stored->kind == RH_SPAN_RESUME;
}

static int compare_to(item stored, int32_t process, int32_t thread, uint64_t time)
{
    if (stored->process != process)
        return stored->process < process ? -1 : 1;
    if (stored->span.thread != thread)
        return stored->span.thread < thread ? -1 : 1;
    return (stored->span.start > time) - (stored->span.start < time);
}

static int compare_switches(const void *first, const void *second)
{
    item a = *(const item *)first, b = *(const item *)second;
    int order = compare_to(a, b->process, b->span.thread, b->span.start);
    return order ? order : (a > b) - (a < b);
}

/* The last switch for this thread up to that time, or NULL. */
static item latest(const struct rh_spans *switches, int32_t process, int32_t thread, uint64_t time)
{
    size_t low = 0, high = switches->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (compare_to(switches->items[middle], process, thread, time) <= 0)
            low = middle + 1;
        else
            high = middle;
    }
    item found = low ? switches->items[low - 1] : NULL;
    return found && found->process == process && found->span.thread == thread ? found : NULL;
}

static bool was_paused(const struct rh_spans *switches, item stored, bool at_first)
{
    uint64_t time = stored->span.stream ? stored->span.submitted : stored->span.start;
    item own = latest(switches, stored->process, stored->span.thread, time);
    item all = latest(switches, stored->process, RH_ALL_THREADS, time);
    item last = own && (!all || own->span.start >= all->span.start) ? own : all;
    return last ? last->kind == RH_SPAN_PAUSE : at_first;
}

bool rh_spans_apply_pauses(struct rh_spans *spans, bool paused_at_first)
{
    struct rh_spans switches = {.items = calloc(spans->count + 1, sizeof(item))};
    if (!switches.items)
        return false;
    for (size_t i = 0; i < spans->count; i++)
        if (is_switch(spans->items[i]))
            switches.items[switches.count++] = spans->items[i];
    qsort(switches.items, switches.count, sizeof(item), compare_switches);
    size_t kept = 0;
    for (size_t i = 0; i < spans->count; i++) {
        item stored = spans->items[i];
        if (!is_switch(stored) && (stored->kind > RH_SPAN_CALL || !was_paused(&switches, stored, paused_at_first)))
            spans->items[kept++] = stored;
    }
    spans->count = kept;
    free(switches.items);
    return true;
}
