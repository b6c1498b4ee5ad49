/* A *choice* runs a conditional node. It is a host call, which reads the condition, launches a body into a stream of
 * its own, and waits for that. It has its own copy of the bodies, so a queued launch sees no later change to the graph.
 */
#ifndef RH_CORE_GRAPH_CHOICE_H
#define RH_CORE_GRAPH_CHOICE_H

#include "core/graph/exec.h"

/* For a conditional node's step. These need the executable graph's lock alone. */
hipError_t rh_choice_create(const struct rh_plan *plan, const struct rh_step *step, struct rh_choice **result);
hipError_t rh_choice_submit(struct rh_choice *choice, struct rh_stream *stream);
/* Accepts NULL. */
void rh_choice_release(struct rh_choice *choice);

/* What starts a launch: conditions get their initial values. */
hipError_t rh_choices_begin(const struct rh_plan *plan, struct rh_stream *stream);

#endif
