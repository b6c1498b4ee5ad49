/* Graphs as programs build them: nodes, edges, child graphs and user objects.
 *
 * One lock guards every graph, capture and buffer of graph memory. All functions here need it. */
#ifndef RH_CORE_GRAPH_GRAPH_H
#define RH_CORE_GRAPH_GRAPH_H

#include <stdio.h>

#include "core/graph/user_object.h"
#include "core/graph/work.h"

/* Far above real use. The functions that follow child graphs recurse. */
#define RH_GRAPH_MAX_DEPTH 1000

/* Holds the lock to the end of the enclosing scope. A thread may take it again. */
#define RH_GRAPH_LOCK() __attribute__((cleanup(rh_graph_unlock))) int graph_lock = rh_graph_lock()
int rh_graph_lock(void);
void rh_graph_unlock(const int *guard);

struct rh_nodes {
    struct rh_node **items;
    size_t count, capacity;
};

struct rh_node {
    hipGraphNode_t handle;
    hipGraphNode_t original; /* what it is a clone of */
    struct rh_graph *graph;
    struct rh_work *work;
    struct rh_graph *child;
    struct rh_nodes before, after;   /* its dependencies and dependents */
    struct rh_node *previous, *next; /* in the order of their making */

    /* For whoever walks the graph. A node has been seen if its mark is the walk's. */
    uint64_t mark;
    size_t number;
    struct rh_node *partner;
};

struct rh_graph {
    hipGraph_t handle;
    struct rh_node *first, *last;
    size_t node_count;
    struct rh_node *parent; /* the node that owns this graph, if any */
    struct rh_node *found;  /* where the last search for a clone ended */
    hipGraphExec_t exec;    /* the latest made from it */
    struct rh_holdings holdings;
};

hipError_t rh_graph_create(struct rh_graph **result);
/* Accepts NULL. */
void rh_graph_destroy(struct rh_graph *graph);
hipError_t rh_graph_clone(const struct rh_graph *graph, struct rh_graph **clone);
struct rh_node *rh_graph_find_clone(struct rh_graph *clone, hipGraphNode_t original);

/* NULL for a handle that is not alive. */
struct rh_graph *rh_graph_get(hipGraph_t handle);
struct rh_node *rh_node_get(hipGraphNode_t handle);

/* A mark that no node has yet. */
uint64_t rh_graph_new_mark(void);

/* Whether the handles name different nodes of the graph. */
bool rh_graph_has_nodes(const struct rh_graph *graph, const hipGraphNode_t *handles, size_t count);
/* Takes over `work`, even if it fails. For a child graph's node, clones the graph that the work names. */
hipError_t rh_graph_add(struct rh_graph *graph, const hipGraphNode_t *before, size_t count, struct rh_work *work,
                        hipGraphNode_t *handle);
/* The same for a node that is there already, which keeps its type. */
hipError_t rh_node_set(struct rh_node *node, struct rh_work *work);
void rh_node_destroy(struct rh_node *node);

/* Edges from from[i] to to[i]: all, or none. */
hipError_t rh_graph_link(struct rh_graph *graph, const hipGraphNode_t *from, const hipGraphNode_t *to, size_t count);
hipError_t rh_graph_unlink(struct rh_graph *graph, const hipGraphNode_t *from, const hipGraphNode_t *to, size_t count);

/* Writes Graphviz text, with the details that hipGraphDebugDotFlags ask for. */
void rh_graph_print(const struct rh_graph *graph, unsigned flags, FILE *file);

#endif
