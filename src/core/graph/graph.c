#include "core/graph/graph.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/fork.h"
#include "core/base/handle.h"
#include "util/macros.h"

static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
RH_FORGET_AT_FORK(lock);

int rh_graph_lock(void)
{
    return pthread_mutex_lock(&lock);
}

void rh_graph_unlock(const int *guard)
{
    (void)guard;
    pthread_mutex_unlock(&lock);
}

uint64_t rh_graph_new_mark(void)
{
    static uint64_t last;
    return ++last;
}

struct rh_graph *rh_graph_get(hipGraph_t handle)
{
    return rh_handle_get(RH_HANDLE_GRAPH, handle);
}

struct rh_node *rh_node_get(hipGraphNode_t handle)
{
    return rh_handle_get(RH_HANDLE_NODE, handle);
}

static bool make_room(struct rh_nodes *nodes)
{
    if (nodes->count < nodes->capacity)
        return true;
    size_t capacity = RH_MAX(2 * nodes->capacity, (size_t)2);
    struct rh_node **items = realloc(nodes->items, capacity * sizeof *items);
    if (items)
        *nodes = (struct rh_nodes){items, nodes->count, capacity};
    return items != NULL;
}

/* Counts from the end, where the latest edges are. */
static struct rh_node **find(const struct rh_nodes *nodes, const struct rh_node *node)
{
    for (size_t i = nodes->count; i--;)
        if (nodes->items[i] == node)
            return &nodes->items[i];
    return NULL;
}

static void take_out(struct rh_nodes *nodes, const struct rh_node *node)
{
    struct rh_node **place = find(nodes, node);
    memmove(place, place + 1, (size_t)(nodes->items + --nodes->count - place) * sizeof *place);
}

static bool has_edge(const struct rh_node *from, const struct rh_node *to)
{
    return from->after.count < to->before.count ? find(&from->after, to) : find(&to->before, from);
}

static hipError_t add_edge(struct rh_node *from, struct rh_node *to)
{
    if (!make_room(&from->after) || !make_room(&to->before))
        return hipErrorOutOfMemory;
    from->after.items[from->after.count++] = to;
    to->before.items[to->before.count++] = from;
    return hipSuccess;
}

static void remove_edge(struct rh_node *from, struct rh_node *to)
{
    take_out(&from->after, to);
    take_out(&to->before, from);
}

static hipError_t change_edge(struct rh_graph *graph, hipGraphNode_t from_handle, hipGraphNode_t to_handle, bool add)
{
    struct rh_node *from = rh_node_get(from_handle), *to = rh_node_get(to_handle);
    if (!from || !to || from == to || from->graph != graph || to->graph != graph || has_edge(from, to) == add)
        return hipErrorInvalidValue;
    if (add)
        return add_edge(from, to);
    remove_edge(from, to);
    return hipSuccess;
}

/* Undoing cannot fail: a list keeps the room of an edge that was taken out. */
static hipError_t change_edges(struct rh_graph *graph, const hipGraphNode_t *from, const hipGraphNode_t *to,
                               size_t count, bool add)
{
    if (count && (!from || !to))
        return hipErrorInvalidValue;
    for (size_t i = 0; i < count; i++) {
        hipError_t err = change_edge(graph, from[i], to[i], add);
        if (!err)
            continue;
        while (i--)
            change_edge(graph, from[i], to[i], !add);
        return err;
    }
    return hipSuccess;
}

hipError_t rh_graph_link(struct rh_graph *graph, const hipGraphNode_t *from, const hipGraphNode_t *to, size_t count)
{
    return change_edges(graph, from, to, count, true);
}

hipError_t rh_graph_unlink(struct rh_graph *graph, const hipGraphNode_t *from, const hipGraphNode_t *to, size_t count)
{
    return change_edges(graph, from, to, count, false);
}

static void free_node(struct rh_node *node)
{
    rh_handle_take(RH_HANDLE_NODE, node->handle);
    rh_graph_destroy(node->child);
    rh_work_release(node->work);
    free(node->before.items);
    free(node->after.items);
    free(node);
}

void rh_node_destroy(struct rh_node *node)
{
    struct rh_graph *graph = node->graph;
    while (node->before.count)
        remove_edge(node->before.items[node->before.count - 1], node);
    while (node->after.count)
        remove_edge(node, node->after.items[node->after.count - 1]);
    *(node->previous ? &node->previous->next : &graph->first) = node->next;
    *(node->next ? &node->next->previous : &graph->last) = node->previous;
    graph->node_count--;
    graph->found = NULL;
    free_node(node);
}

/* Appends a node with no work and no edges. */
static struct rh_node *append_node(struct rh_graph *graph)
{
    struct rh_node *node = calloc(1, sizeof *node);
    if (!node || !(node->handle = rh_handle_create(RH_HANDLE_NODE, node))) {
        free(node);
        return NULL;
    }
    node->graph = graph;
    node->previous = graph->last;
    *(graph->last ? &graph->last->next : &graph->first) = node;
    graph->last = node;
    graph->node_count++;
    return node;
}

hipError_t rh_graph_create(struct rh_graph **result)
{
    struct rh_graph *graph = calloc(1, sizeof *graph);
    if (!graph || !(graph->handle = rh_handle_create(RH_HANDLE_GRAPH, graph))) {
        free(graph);
        return hipErrorOutOfMemory;
    }
    *result = graph;
    return hipSuccess;
}

void rh_graph_destroy(struct rh_graph *graph)
{
    if (!graph)
        return;
    rh_handle_take(RH_HANDLE_GRAPH, graph->handle);
    for (struct rh_node *node = graph->first, *next; node; node = next) {
        next = node->next;
        free_node(node);
    }
    rh_holdings_finish(&graph->holdings);
    free(graph);
}

static hipError_t adopt_clone(struct rh_node *node, const struct rh_graph *graph);

static hipError_t copy_contents(const struct rh_graph *graph, struct rh_graph *clone)
{
    hipError_t err = rh_holdings_share(&clone->holdings, &graph->holdings);
    for (struct rh_node *node = graph->first; node && !err; node = node->next) {
        if (node->work->params.type == RH_NODE_CONDITIONAL) /* the two would share its condition */
            return hipErrorNotSupported;
        if (!(node->partner = append_node(clone)))
            return hipErrorOutOfMemory;
        node->partner->original = node->handle;
        node->partner->work = rh_work_retain(node->work);
        if (node->child)
            err = adopt_clone(node->partner, node->child);
    }
    for (struct rh_node *node = graph->first; node && !err; node = node->next)
        for (size_t i = 0; i < node->before.count && !err; i++)
            err = add_edge(node->before.items[i]->partner, node->partner);
    return err;
}

static hipError_t clone_under(const struct rh_graph *graph, struct rh_node *parent, struct rh_graph **clone)
{
    size_t depth = 0;
    for (const struct rh_node *above = parent; above; above = above->graph->parent)
        depth++;
    if (depth > RH_GRAPH_MAX_DEPTH)
        return hipErrorNotSupported;
    hipError_t err = rh_graph_create(clone);
    if (err)
        return err;
    (*clone)->parent = parent;
    if ((err = copy_contents(graph, *clone)))
        rh_graph_destroy(*clone);
    return err;
}

static hipError_t adopt_clone(struct rh_node *node, const struct rh_graph *graph)
{
    struct rh_graph *clone;
    hipError_t err = clone_under(graph, node, &clone);
    if (err)
        return err;
    rh_graph_destroy(node->child);
    node->child = clone;
    return hipSuccess;
}

hipError_t rh_graph_clone(const struct rh_graph *graph, struct rh_graph **clone)
{
    return clone_under(graph, NULL, clone);
}

/* Programs look nodes up in the order that they made them, so the search goes on from the last one found. */
struct rh_node *rh_graph_find_clone(struct rh_graph *clone, hipGraphNode_t original)
{
    struct rh_node *node = clone->found;
    for (size_t i = 0; i < clone->node_count; i++) {
        node = node && node->next ? node->next : clone->first;
        if (node->original == original)
            return clone->found = node;
    }
    return NULL;
}

bool rh_graph_has_nodes(const struct rh_graph *graph, const hipGraphNode_t *handles, size_t count)
{
    if (count && (!handles || count > graph->node_count))
        return false;
    uint64_t mark = rh_graph_new_mark();
    for (size_t i = 0; i < count; i++) {
        struct rh_node *node = rh_node_get(handles[i]);
        if (!node || node->graph != graph || node->mark == mark)
            return false;
        node->mark = mark;
    }
    return true;
}

static bool lies_within(const struct rh_node *node, const struct rh_graph *graph)
{
    while (node && node->graph != graph)
        node = node->graph->parent;
    return node != NULL;
}

hipError_t rh_node_set(struct rh_node *node, struct rh_work *work)
{
    hipError_t err = node->work && node->work->params.type != work->params.type ? hipErrorInvalidValue : hipSuccess;
    if (!err && work->params.type == hipGraphNodeTypeGraph) {
        const struct rh_graph *child = rh_graph_get(work->params.graph.graph);
        err = child && !lies_within(node, child) ? adopt_clone(node, child) : hipErrorInvalidValue;
    }
    rh_work_release(err ? work : node->work);
    if (!err)
        node->work = work;
    return err;
}

hipError_t rh_graph_add(struct rh_graph *graph, const hipGraphNode_t *before, size_t count, struct rh_work *work,
                        hipGraphNode_t *handle)
{
    bool valid = rh_graph_has_nodes(graph, before, count);
    struct rh_node *node = valid ? append_node(graph) : NULL;
    if (!node) {
        rh_work_release(work);
        return valid ? hipErrorOutOfMemory : hipErrorInvalidValue;
    }
    hipError_t err = rh_node_set(node, work);
    for (size_t i = 0; i < count && !err; i++)
        err = add_edge(rh_node_get(before[i]), node);
    if (err)
        rh_node_destroy(node);
    else
        *handle = node->handle;
    return err;
}
