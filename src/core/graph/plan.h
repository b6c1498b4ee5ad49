/* A graph as it stood at one moment, with its child graphs spliced in, in an order that respects its edges. Two
 * graphs that were built alike have plans that match step by step. All functions need the graph lock. */
#ifndef RH_CORE_GRAPH_PLAN_H
#define RH_CORE_GRAPH_PLAN_H

#include "core/graph/graph.h"

/* A child graph is a step that opens it, its own steps, and a step that closes it and stands for its node. */
struct rh_step {
    hipGraphNode_t node; /* NULL if it opens a child graph */
    struct rh_work *work;
    size_t first_edge, edge_count; /* the earlier steps that it waits for, in ascending order */
    size_t opener;                 /* if it closes a child graph */
    unsigned depth;                /* how many conditional nodes it lies within. Their choices run it */
    struct rh_choice *choice;      /* a conditional node's at depth 0, once the executable graph is surveyed */
    bool disabled;
};

/* Starts as {0}. */
struct rh_plan {
    struct rh_step *steps;
    size_t *edges;
    size_t step_count, edge_count;
    struct rh_holdings holdings;
};

/* The plan is the graph as a child: its first step opens, and its last closes. A cycle gives hipErrorInvalidValue and
 * sets *culprit. The caller finishes the plan either way. */
hipError_t rh_plan_init(struct rh_plan *plan, struct rh_graph *graph, hipGraphNode_t *culprit);
/* Copies the body of a conditional node, given the step that closes it. Needs no lock, and nor does finishing it. */
hipError_t rh_plan_init_body(struct rh_plan *plan, const struct rh_plan *whole, size_t last);
void rh_plan_finish(struct rh_plan *plan);

/* Whether `work` may take the place of `old` in an executable graph. */
hipGraphExecUpdateResult rh_work_compare(const struct rh_work *old, const struct rh_work *work);
/* Whether `update` may take the place of the steps from `first` to `last` of `plan`. If not, *culprit is its node that
 * differs, or NULL. */
hipGraphExecUpdateResult rh_plan_compare(const struct rh_plan *plan, size_t first, size_t last,
                                         const struct rh_plan *update, hipGraphNode_t *culprit);

#endif
