/* What the kernels of a timeline are called. */
#ifndef RH_TOOLS_ROSEHIP_TITLES_H
#define RH_TOOLS_ROSEHIP_TITLES_H

#include "tools/rosehip/spans.h"

/* NULL if memory ran out. */
struct rh_titles *rh_titles_create(const struct rh_spans *spans);
/* Takes NULL. */
void rh_titles_destroy(struct rh_titles *titles);
/* For what is neither a kernel nor its compile, the span's own text. */
const char *rh_title_of(const struct rh_titles *titles, const struct rh_stored_span *stored);

#endif
