/* Graphs, their shape, and their user objects. */
#include "core/graph/graph.h"

#include <errno.h>
#include <string.h>

#include "api/api.h"
#include "util/log.h"

hipError_t hipGraphCreate(hipGraph_t *graph, unsigned int flags)
{
    RH_GRAPH_LOCK();
    struct rh_graph *made = NULL;
    return RH_DELIVER(graph && !flags ? rh_graph_create(&made) : hipErrorInvalidValue, graph, made->handle);
}

/* A child graph belongs to its node. */
hipError_t hipGraphDestroy(hipGraph_t graph)
{
    RH_GRAPH_LOCK();
    struct rh_graph *found = rh_graph_get(graph);
    if (!found || found->parent)
        return rh_result(hipErrorInvalidValue);
    rh_graph_destroy(found);
    return rh_result(hipSuccess);
}

hipError_t hipGraphClone(hipGraph_t *clone, hipGraph_t graph)
{
    RH_GRAPH_LOCK();
    struct rh_graph *found = rh_graph_get(graph), *made = NULL;
    return RH_DELIVER(clone && found ? rh_graph_clone(found, &made) : hipErrorInvalidValue, clone, made->handle);
}

hipError_t hipGraphNodeFindInClone(hipGraphNode_t *node, hipGraphNode_t original, hipGraph_t clone)
{
    RH_GRAPH_LOCK();
    struct rh_graph *graph = rh_graph_get(clone);
    const struct rh_node *found = graph && rh_node_get(original) ? rh_graph_find_clone(graph, original) : NULL;
    return RH_DELIVER(found ? hipSuccess : hipErrorInvalidValue, node, found->handle);
}

hipError_t hipGraphDestroyNode(hipGraphNode_t node)
{
    RH_GRAPH_LOCK();
    struct rh_node *found = rh_node_get(node);
    if (found)
        rh_node_destroy(found);
    return rh_result(found ? hipSuccess : hipErrorInvalidValue);
}

hipError_t hipGraphNodeGetType(hipGraphNode_t node, hipGraphNodeType *type)
{
    RH_GRAPH_LOCK();
    const struct rh_node *found = rh_node_get(node);
    return RH_DELIVER(found ? hipSuccess : hipErrorInvalidValue, type, found->work->params.type);
}

hipError_t hipGraphAddDependencies(hipGraph_t graph, const hipGraphNode_t *from, const hipGraphNode_t *to, size_t count)
{
    RH_GRAPH_LOCK();
    struct rh_graph *found = rh_graph_get(graph);
    return rh_result(found ? rh_graph_link(found, from, to, count) : hipErrorInvalidValue);
}

hipError_t hipGraphRemoveDependencies(hipGraph_t graph, const hipGraphNode_t *from, const hipGraphNode_t *to,
                                      size_t count)
{
    RH_GRAPH_LOCK();
    struct rh_graph *found = rh_graph_get(graph);
    return rh_result(found ? rh_graph_unlink(found, from, to, count) : hipErrorInvalidValue);
}

/* Fills a program's array, or counts if there is none. */
struct listing {
    hipGraphNode_t *nodes;
    size_t capacity, count;
};

static void list(struct listing *listing, const struct rh_node *node)
{
    if (listing->nodes && listing->count < listing->capacity)
        listing->nodes[listing->count] = node->handle;
    listing->count++;
}

/* Clears what is left of the array. */
static hipError_t end_listing(const struct listing *listing, size_t *count)
{
    for (size_t i = listing->count; listing->nodes && i < listing->capacity; i++)
        listing->nodes[i] = NULL;
    *count = listing->nodes ? RH_MIN(listing->count, listing->capacity) : listing->count;
    return rh_result(hipSuccess);
}

static hipError_t list_nodes(hipGraph_t handle, bool only_roots, hipGraphNode_t *nodes, size_t *count)
{
    RH_GRAPH_LOCK();
    const struct rh_graph *graph = rh_graph_get(handle);
    if (!graph || !count)
        return rh_result(hipErrorInvalidValue);
    struct listing listing = {nodes, *count, 0};
    for (const struct rh_node *node = graph->first; node; node = node->next)
        if (!only_roots || !node->before.count)
            list(&listing, node);
    return end_listing(&listing, count);
}

hipError_t hipGraphGetNodes(hipGraph_t graph, hipGraphNode_t *nodes, size_t *count)
{
    return list_nodes(graph, false, nodes, count);
}

hipError_t hipGraphGetRootNodes(hipGraph_t graph, hipGraphNode_t *nodes, size_t *count)
{
    return list_nodes(graph, true, nodes, count);
}

hipError_t hipGraphGetEdges(hipGraph_t graph, hipGraphNode_t *from, hipGraphNode_t *to, size_t *count)
{
    RH_GRAPH_LOCK();
    const struct rh_graph *found = rh_graph_get(graph);
    if (!found || !count || !from != !to)
        return rh_result(hipErrorInvalidValue);
    struct listing starts = {from, *count, 0}, ends = {to, *count, 0};
    for (const struct rh_node *node = found->first; node; node = node->next)
        for (size_t i = 0; i < node->after.count; i++) {
            list(&starts, node);
            list(&ends, node->after.items[i]);
        }
    end_listing(&starts, count);
    return end_listing(&ends, count);
}

static hipError_t list_neighbours(hipGraphNode_t handle, bool dependents, hipGraphNode_t *nodes, size_t *count)
{
    RH_GRAPH_LOCK();
    const struct rh_node *node = rh_node_get(handle);
    if (!node || !count)
        return rh_result(hipErrorInvalidValue);
    const struct rh_nodes *neighbours = dependents ? &node->after : &node->before;
    struct listing listing = {nodes, *count, 0};
    for (size_t i = 0; i < neighbours->count; i++)
        list(&listing, neighbours->items[i]);
    return end_listing(&listing, count);
}

hipError_t hipGraphNodeGetDependencies(hipGraphNode_t node, hipGraphNode_t *nodes, size_t *count)
{
    return list_neighbours(node, false, nodes, count);
}

hipError_t hipGraphNodeGetDependentNodes(hipGraphNode_t node, hipGraphNode_t *nodes, size_t *count)
{
    return list_neighbours(node, true, nodes, count);
}

hipError_t hipGraphDebugDotPrint(hipGraph_t graph, const char *path, unsigned int flags)
{
    RH_GRAPH_LOCK();
    const struct rh_graph *found = rh_graph_get(graph);
    if (!found || !path)
        return rh_result(hipErrorInvalidValue);
    FILE *file = fopen(path, "we");
    if (file)
        rh_graph_print(found, flags, file);
    bool failed = !file || ferror(file);
    if ((file && fclose(file)) || failed) {
        rh_log_error("cannot write the graph to '%s': %s", path, strerror(errno));
        return rh_result(hipErrorOperatingSystem);
    }
    return rh_result(hipSuccess);
}

static bool is_count(unsigned int count)
{
    return count && count <= INT_MAX;
}

hipError_t hipUserObjectCreate(hipUserObject_t *object, void *ptr, hipHostFn_t destroy, unsigned int count,
                               unsigned int flags)
{
    RH_GRAPH_LOCK();
    bool valid = object && destroy && is_count(count) && flags == hipUserObjectNoDestructorSync;
    return rh_result(valid ? rh_user_object_create(ptr, destroy, count, object) : hipErrorInvalidValue);
}

hipError_t hipUserObjectRetain(hipUserObject_t object, unsigned int count)
{
    RH_GRAPH_LOCK();
    return rh_result(is_count(count) ? rh_user_object_retain(object, count) : hipErrorInvalidValue);
}

hipError_t hipUserObjectRelease(hipUserObject_t object, unsigned int count)
{
    RH_GRAPH_LOCK();
    return rh_result(is_count(count) ? rh_user_object_release(object, count) : hipErrorInvalidValue);
}

hipError_t hipGraphRetainUserObject(hipGraph_t graph, hipUserObject_t object, unsigned int count, unsigned int flags)
{
    RH_GRAPH_LOCK();
    struct rh_graph *found = rh_graph_get(graph);
    bool valid = found && is_count(count) && flags <= hipGraphUserObjectMove;
    return rh_result(valid ? rh_holdings_add(&found->holdings, object, count, flags) : hipErrorInvalidValue);
}

hipError_t hipGraphReleaseUserObject(hipGraph_t graph, hipUserObject_t object, unsigned int count)
{
    RH_GRAPH_LOCK();
    struct rh_graph *found = rh_graph_get(graph);
    return rh_result(found && is_count(count) ? rh_holdings_remove(&found->holdings, object, count)
                                              : hipErrorInvalidValue);
}
