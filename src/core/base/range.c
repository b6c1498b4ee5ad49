#include "core/base/range.h"

#include <search.h>

static int compare(const void *left, const void *right)
{
    const struct rh_range *a = left, *b = right;
    if ((uintptr_t)a->start < (uintptr_t)b->start)
        return (uintptr_t)b->start - (uintptr_t)a->start < a->size ? 0 : -1;
    return (uintptr_t)a->start - (uintptr_t)b->start < b->size ? 0 : 1;
}

hipError_t rh_range_insert(struct rh_range_set *set, struct rh_range *range)
{
    struct rh_range **node = tsearch(range, &set->root, compare);
    return !node ? hipErrorOutOfMemory : *node == range ? hipSuccess : hipErrorAlreadyMapped;
}

void rh_range_remove(struct rh_range_set *set, const struct rh_range *range)
{
    tdelete(range, &set->root, compare);
}

void *rh_range_find(const struct rh_range_set *set, const void *start, size_t size)
{
    struct rh_range key = {(char *)start, size};
    void **node = tfind(&key, &set->root, compare);
    return node ? *node : NULL;
}

struct collection {
    bool (*matches)(const void *member, const void *context);
    const void *context;
    size_t link_offset;
    void *first;
};

static void collect(const void *node, VISIT visit, void *context)
{
    struct collection *collection = context;
    char *member = *(char *const *)node;
    if ((visit == postorder || visit == leaf) && collection->matches(member, collection->context)) {
        memcpy(member + collection->link_offset, &collection->first, sizeof(void *));
        collection->first = member;
    }
}

void *rh_range_collect(const struct rh_range_set *set, bool (*matches)(const void *member, const void *context),
                       const void *context, size_t link_offset)
{
    struct collection collection = {matches, context, link_offset, NULL};
    twalk_r(set->root, collect, &collection);
    return collection.first;
}
