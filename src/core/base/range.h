/* A set of address ranges that do not overlap, searched in logarithmic time. Its user does the locking. */
#ifndef RH_CORE_BASE_RANGE_H
#define RH_CORE_BASE_RANGE_H

#include <hip/hip_runtime_api.h>

/* The first member of whatever the set holds. It is not empty, and does not wrap. */
struct rh_range {
    char *start;
    size_t size;
};

/* Starts as {0}. */
struct rh_range_set {
    void *root;
};

/* hipErrorAlreadyMapped if the range overlaps one in the set. */
hipError_t rh_range_insert(struct rh_range_set *set, struct rh_range *range);
void rh_range_remove(struct rh_range_set *set, const struct rh_range *range);
/* One of the members that overlap these bytes, or NULL. */
void *rh_range_find(const struct rh_range_set *set, const void *start, size_t size);
/* Any member that `matches` accepts, or NULL; all of them are linked through the pointer at `link_offset`. */
void *rh_range_collect(const struct rh_range_set *set, bool (*matches)(const void *member, const void *context),
                       const void *context, size_t link_offset);

static inline bool rh_range_holds(const struct rh_range *range, const void *start, size_t size)
{
    size_t offset = (uintptr_t)start - (uintptr_t)range->start;
    return offset <= range->size && size <= range->size - offset;
}

#endif
