#include "core/graph/condition.h"

#include <stdlib.h>

#include "core/base/fork.h"
#include "core/memory/memory.h"

/* It is a user object, so it outlives the launches that may use it. */
struct entry {
    struct rh_range range;
    struct rh_condition condition;
    hipUserObject_t object;
    hipGraphNode_t node;
};

static struct rh_range_set entries;
RH_FORGET_AT_FORK(entries);

bool rh_condition_is_lost(const struct rh_condition *condition)
{
    struct rh_allocation allocation;
    return !rh_memory_find(condition->word, &allocation) || allocation.id != condition->allocation;
}

static void destroy(void *object)
{
    struct entry *entry = object;
    if (entry->range.size)
        rh_range_remove(&entries, &entry->range);
    if (entry->condition.word && !rh_condition_is_lost(&entry->condition))
        rh_memory_release(entry->condition.word, RH_ORIGIN_RUNTIME);
    free(entry);
}

static hipError_t place(struct entry *entry)
{
    struct rh_device *device;
    struct rh_allocation allocation;
    void *word;
    hipError_t err = rh_device_current(&device);
    if (err || (err = rh_memory_allocate(device, RH_MEMORY_PINNED, RH_ORIGIN_RUNTIME, sizeof(uint32_t), 0, &word)))
        return err;
    rh_memory_find(word, &allocation);
    entry->condition.word = word;
    entry->condition.allocation = allocation.id;
    *entry->condition.word = 0;
    struct rh_range *lost = rh_range_find(&entries, word, 1);
    if (lost) {
        rh_range_remove(&entries, lost);
        lost->size = 0;
    }
    entry->range = (struct rh_range){word, 1};
    if ((err = rh_range_insert(&entries, &entry->range)))
        entry->range.size = 0;
    return err;
}

hipError_t rh_condition_create(struct rh_graph *graph, const uint32_t *initial, uint64_t *handle)
{
    struct entry *entry = calloc(1, sizeof *entry);
    if (!entry || rh_user_object_create(entry, destroy, 1, &entry->object)) {
        free(entry);
        return hipErrorOutOfMemory;
    }
    entry->condition.has_initial = initial != NULL;
    entry->condition.initial = initial ? *initial : 0;
    hipError_t err = place(entry);
    if (!err && !(err = rh_holdings_add(&graph->holdings, entry->object, 1, false)))
        *handle = (uintptr_t)entry->condition.word;
    rh_user_object_release(entry->object, 1);
    return err;
}

static hipError_t add_body(struct rh_graph *container, const struct rh_graph *empty, hipGraph_t *body)
{
    struct rh_work *work;
    hipGraphNode_t node;
    hipError_t err = rh_work_of_nothing(hipGraphNodeTypeGraph, &work);
    if (err)
        return err;
    work->params.graph.graph = empty->handle;
    if (!(err = rh_graph_add(container, NULL, 0, work, &node)))
        *body = container->last->child->handle;
    return err;
}

static hipError_t add_bodies(struct rh_node *node, unsigned count)
{
    struct rh_graph *empty = NULL;
    hipError_t err = rh_graph_create(&node->child);
    if (err)
        return err;
    node->child->parent = node;
    err = rh_graph_create(&empty);
    for (unsigned i = 0; !err && i < count; i++)
        err = add_body(node->child, empty, (hipGraph_t *)node->work->storage + i);
    rh_graph_destroy(empty);
    return err;
}

hipError_t rh_condition_add_node(struct rh_graph *graph, const hipGraphNode_t *before, size_t count, uint64_t handle,
                                 enum rh_condition_kind kind, unsigned body_count, hipGraphNode_t *node,
                                 hipGraph_t **bodies)
{
    struct entry *entry = (struct entry *)rh_range_find(&entries, (void *)(uintptr_t)handle, 1);
    unsigned most = kind == RH_CONDITION_WHILE ? 1 : kind == RH_CONDITION_IF ? 2 : UINT_MAX;
    if (!entry || rh_node_get(entry->node) || (unsigned)kind > RH_CONDITION_SWITCH || !body_count || body_count > most)
        return hipErrorInvalidValue;
    struct rh_device *device;
    hipError_t err = rh_device_current(&device);
    if (err || (err = rh_holdings_add(&graph->holdings, entry->object, 1, false)))
        return err;
    struct rh_work *work = rh_work_create(RH_NODE_CONDITIONAL, device, 0, body_count * sizeof(hipGraph_t));
    if (!work)
        return hipErrorOutOfMemory;
    work->condition = entry->condition;
    work->condition.kind = kind;
    if ((err = rh_graph_add(graph, before, count, work, &entry->node)))
        return err;
    if ((err = add_bodies(graph->last, body_count))) {
        rh_node_destroy(graph->last);
        return err;
    }
    *node = entry->node;
    *bodies = work->storage;
    return hipSuccess;
}
