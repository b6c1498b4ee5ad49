/* What `rosehip trace` makes of a timeline. */
#ifndef RH_TOOLS_ROSEHIP_SPANS_H
#define RH_TOOLS_ROSEHIP_SPANS_H

#include <stdio.h>

#include "system/timeline.h"

struct rh_spans {
    const struct rh_stored_span **items;
    size_t count;
    uint64_t origin; /* when the program started */
    struct rh_titles *titles;
};

/* Drops the pauses, and what happened in them. Comes before the others. Fails without memory. */
bool rh_spans_apply_pauses(struct rh_spans *spans, bool paused_at_first);
/* In the Trace Event Format, as JSON. Reorders the spans. */
void rh_spans_write(struct rh_spans *spans, FILE *file);
/* Prints a table of totals. Reorders the spans. */
void rh_spans_summarize(struct rh_spans *spans, FILE *file);

#endif
