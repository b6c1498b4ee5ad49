/* A kernel has its short name. A lambda has no name of its own, so the range around all its launches comes first. */
#include "tools/rosehip/titles.h"

#include <stdlib.h>
#include <string.h>

#include "util/buffer.h"
#include "util/short_name.h"

struct rh_titles {
    const char **symbols; /* sorted */
    char **titles;
    size_t count;
};

static bool names_kernel(const struct rh_stored_span *stored)
{
    return stored->kind == RH_SPAN_KERNEL || stored->kind == RH_SPAN_COMPILE;
}

static int compare_symbols(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static size_t index_of(const struct rh_titles *titles, const struct rh_stored_span *stored)
{
    const char *text = stored->text;
    const char **found = bsearch(&text, titles->symbols, titles->count, sizeof text, compare_symbols);
    return found ? (size_t)(found - titles->symbols) : titles->count;
}

static uint64_t time_of(const struct rh_stored_span *stored)
{
    return stored->kind == RH_SPAN_KERNEL ? stored->span.submitted : stored->span.start;
}

static bool is_same_thread(const struct rh_stored_span *a, const struct rh_stored_span *b)
{
    return a->process == b->process && a->span.thread == b->span.thread;
}

static int compare_times(const void *first, const void *second)
{
    const struct rh_stored_span *a = *(const struct rh_stored_span *const *)first;
    const struct rh_stored_span *b = *(const struct rh_stored_span *const *)second;
    if (!is_same_thread(a, b))
        return (a->process != b->process ? a->process < b->process : a->span.thread < b->span.thread) ? -1 : 1;
    return (time_of(a) > time_of(b)) - (time_of(a) < time_of(b));
}

/* Gives each kernel the innermost range around its launches, or "" unless all have the same. `order` has room for all
 * the spans, and the part of it that has been read holds the ranges that are open. */
static void find_ranges(const struct rh_titles *titles, const struct rh_spans *spans,
                        const struct rh_stored_span **order, const char **ranges)
{
    size_t count = 0, open = 0;
    for (size_t i = 0; i < spans->count; i++)
        if (spans->items[i]->kind == RH_SPAN_KERNEL || spans->items[i]->kind == RH_SPAN_NESTED_RANGE)
            order[count++] = spans->items[i];
    qsort(order, count, sizeof(const struct rh_stored_span *), compare_times);
    for (size_t i = 0; i < count; i++) {
        const struct rh_stored_span *stored = order[i];
        while (open && (!is_same_thread(order[open - 1], stored) || order[open - 1]->span.end < time_of(stored)))
            open--;
        if (stored->kind == RH_SPAN_NESTED_RANGE) {
            order[open++] = stored;
            continue;
        }
        const char *range = open ? order[open - 1]->text : "", **known = &ranges[index_of(titles, stored)];
        *known = !*known || !strcmp(*known, range) ? range : "";
    }
}

static bool name_lambdas(struct rh_titles *titles, const struct rh_spans *spans)
{
    const struct rh_stored_span **order = calloc(spans->count + 1, sizeof(const struct rh_stored_span *));
    const char **ranges = calloc(titles->count + 1, sizeof *ranges);
    bool complete = order && ranges;
    if (complete)
        find_ranges(titles, spans, order, ranges);
    for (size_t i = 0; complete && i < titles->count; i++) {
        char *name = titles->titles[i];
        if (!ranges[i] || !*ranges[i] || !rh_name_has_lambda(titles->symbols[i]))
            continue;
        complete = (titles->titles[i] = rh_format("\"%s\": %s", ranges[i], name)) != NULL;
        free(name);
    }
    free(ranges);
    free(order);
    return complete;
}

static bool fill(struct rh_titles *titles, const struct rh_spans *spans)
{
    size_t count = 0;
    if (!(titles->symbols = calloc(spans->count + 1, sizeof *titles->symbols)))
        return false;
    for (size_t i = 0; i < spans->count; i++)
        if (names_kernel(spans->items[i]))
            titles->symbols[count++] = spans->items[i]->text;
    qsort(titles->symbols, count, sizeof *titles->symbols, compare_symbols);
    for (size_t i = 0; i < count; i++)
        if (!titles->count || strcmp(titles->symbols[i], titles->symbols[titles->count - 1]) != 0)
            titles->symbols[titles->count++] = titles->symbols[i];
    bool complete = (titles->titles = calloc(titles->count + 1, sizeof *titles->titles)) &&
                    rh_short_names(titles->symbols, titles->count, titles->titles);
    return complete && name_lambdas(titles, spans);
}

struct rh_titles *rh_titles_create(const struct rh_spans *spans)
{
    struct rh_titles *titles = calloc(1, sizeof *titles);
    if (titles && fill(titles, spans))
        return titles;
    rh_titles_destroy(titles);
    return NULL;
}

void rh_titles_destroy(struct rh_titles *titles)
{
    if (!titles)
        return;
    for (size_t i = 0; titles->titles && i < titles->count; i++)
        free(titles->titles[i]);
    free(titles->titles);
    free(titles->symbols);
    free(titles);
}

const char *rh_title_of(const struct rh_titles *titles, const struct rh_stored_span *stored)
{
    size_t index = names_kernel(stored) ? index_of(titles, stored) : titles->count;
    return index < titles->count ? titles->titles[index] : stored->text;
}
