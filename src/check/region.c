#include "check/region.h"

#include <pthread.h>
#include <search.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "check/check.h"
#include "core/memory/memory.h"
#include "format/code_object.h"
#include "util/log.h"

/* Shadow memory of this size is mapped, so that only what is touched costs anything. */
enum { LEAST_MAPPED = 64 << 10, HUGE_PAGE = 2 << 20 };

static pthread_rwlock_t lock = PTHREAD_RWLOCK_INITIALIZER;
static struct rh_range_set regions;
static struct rh_check_region *spare;

struct rh_check_region *rh_check_region_find(uintptr_t address)
{
    pthread_rwlock_rdlock(&lock);
    struct rh_check_region *region = rh_range_find(&regions, (void *)address, 1);
    pthread_rwlock_unlock(&lock);
    return region;
}

struct rh_check_region *rh_check_region_create(struct rh_range slot)
{
    pthread_rwlock_wrlock(&lock);
    struct rh_check_region *region = spare ? spare : calloc(1, sizeof *region);
    if (region) {
        spare = region->next;
        rh_check_region_clear(region);
        region->slot = slot;
        region->area = 0;
    }
    if (region && rh_range_insert(&regions, &region->slot)) {
        region->next = spare;
        spare = region;
        region = NULL;
    }
    pthread_rwlock_unlock(&lock);
    return region;
}

static void destroy(struct rh_check_region *region)
{
    pthread_rwlock_wrlock(&lock);
    rh_range_remove(&regions, &region->slot);
    region->next = spare;
    spare = region;
    pthread_rwlock_unlock(&lock);
}

static void free_shadow(void *shadow, size_t size)
{
    if (size >= LEAST_MAPPED)
        munmap(shadow, size);
    else
        free(shadow);
}

void rh_check_region_clear(struct rh_check_region *region)
{
    rh_check_drop_cells(&region->cells, true);
    free_shadow(region->shadow, region->shadow_size);
    if (region->prints)
        free_shadow(region->prints, rh_check_prints_size(region));
    free(region->symbols);
    *region = (struct rh_check_region){.slot = region->slot, .area = region->area};
}

static void *allocate_shadow(size_t size)
{
    if (size < LEAST_MAPPED)
        return calloc(1, size);
    void *shadow = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (shadow == MAP_FAILED)
        return NULL;
    if (size >= 8 * HUGE_PAGE)
        madvise(shadow, size, MADV_HUGEPAGE);
    return shadow;
}

static void wipe_shadow(struct rh_check_region *region)
{
    rh_check_drop_cells(&region->cells, false);
    if (region->shadow_size >= LEAST_MAPPED)
        madvise(region->shadow, region->shadow_size, MADV_DONTNEED);
    if (region->prints && rh_check_prints_size(region) >= LEAST_MAPPED)
        madvise(region->prints, rh_check_prints_size(region), MADV_DONTNEED);
}

void rh_check_region_begin(struct rh_check_region *region, size_t size, bool starts_written)
{
    region->size = size;
    size_t lines = rh_check_kinds & RH_CHECKS_RACES ? rh_check_plan_cells(&region->cells, region->start, size) : 0;
    size_t marks = rh_check_kinds & RH_CHECKS(UNINITIALIZED) && !starts_written ? size : 0;
    size_t wanted = lines + marks;
    char *shadow = region->shadow = wanted ? allocate_shadow(wanted) : NULL;
    if (wanted && !shadow)
        rh_log_error("no memory to look for races and uninitialized reads in an allocation of %zu bytes", size);
    region->shadow_size = shadow ? wanted : 0;
    region->cells.lines = lines ? (struct rh_check_line *)shadow : NULL;
    region->marks = shadow && marks ? (uint8_t *)shadow + lines : NULL;
    region->written = region->marks ? 0 : size;
    region->is_live = true;
}

/* The shadow keeps its addresses, since a faulty kernel may be using it at this moment. */
void rh_check_region_end(struct rh_check_region *region)
{
    region->is_owed = false;
    if (region->is_watched)
        rh_check_unwatch(region);
    if (atomic_exchange(&region->is_live, false))
        wipe_shadow(region);
}

void rh_check_region_renew(struct rh_check_region *region)
{
    rh_check_region_end(region);
    if (region->marks && region->shadow_size < LEAST_MAPPED)
        memset(region->marks, 0, region->size);
    region->written = region->marks ? 0 : region->size;
    region->freed = NULL;
    region->is_owed = true;
    region->is_live = true;
}

void rh_check_region_expose(struct rh_check_region *region)
{
    region->is_written_unseen = true;
    region->written = region->size;
}

static bool age_accesses(const void *member, const void *ticks)
{
    struct rh_check_region *region = (struct rh_check_region *)member;
    if (region->is_live)
        rh_check_age_cells(&region->cells, *(const uint64_t *)ticks);
    return false;
}

void rh_check_age_accesses(uint64_t ticks)
{
    pthread_rwlock_wrlock(&lock);
    rh_range_collect(&regions, age_accesses, &ticks, offsetof(struct rh_check_region, link));
    pthread_rwlock_unlock(&lock);
}

static bool is_owed(const void *member, const void *context)
{
    (void)context;
    return ((const struct rh_check_region *)member)->is_owed;
}

static bool is_live(const void *member, const void *context)
{
    (void)context;
    return ((const struct rh_check_region *)member)->is_live;
}

static void each(bool (*is_wanted)(const void *member, const void *context),
                 void (*visit)(struct rh_check_region *region))
{
    pthread_rwlock_wrlock(&lock);
    struct rh_check_region *found = rh_range_collect(&regions, is_wanted, NULL, offsetof(struct rh_check_region, link));
    struct rh_check_region *ascending = NULL;
    for (struct rh_check_region *next; found; ascending = found, found = next) {
        next = found->link;
        found->link = ascending;
    }
    for (; ascending; ascending = ascending->link)
        visit(ascending);
    pthread_rwlock_unlock(&lock);
}

void rh_check_each_owed(void (*visit)(struct rh_check_region *region))
{
    each(is_owed, visit);
}

void rh_check_each_live(void (*visit)(struct rh_check_region *region))
{
    each(is_live, visit);
}

/* Libraries keep pinned memory until the end, since it is dear to get. */
static void record_leak(struct rh_check_region *region)
{
    if (!region->is_heap && region->owner != getpid())
        return;
    struct rh_check_party host = {.action = "allocation", .agent = "the host", .place = region->made};
    rh_check_record(&(struct rh_check_fault){.kind = RH_CHECK_LEAK,
                                             .problem = "that is never freed",
                                             .size = region->size,
                                             .is_note = region->is_host_visible && !region->is_managed,
                                             .party = region->is_heap ? region->maker : host,
                                             .memory = {.sort = region->sort, .size = region->size}});
}

void rh_check_record_leaks(void)
{
    rh_check_each_owed(record_leak);
}

const struct rh_check_symbol *rh_check_symbol_at(const struct rh_check_region *region, uintptr_t address)
{
    for (size_t i = 0; i < region->symbol_count; i++)
        if (address - region->symbols[i].start < region->symbols[i].size)
            return &region->symbols[i];
    return NULL;
}

struct rh_check_memory rh_check_describe(const struct rh_check_region *region, uintptr_t anchor, uintptr_t address)
{
    const struct rh_check_symbol *symbol = rh_check_symbol_at(region, anchor);
    if (symbol)
        return (struct rh_check_memory){.sort = symbol->is_constant ? "constant memory" : "device memory",
                                        .name = symbol->name,
                                        .size = symbol->size,
                                        .offset = (int64_t)(address - symbol->start)};
    return (struct rh_check_memory){.sort = region->sort,
                                    .name = region->name,
                                    .size = region->size,
                                    .offset = (int64_t)(address - region->start),
                                    .made = region->made,
                                    .freed = region->freed};
}

static const char *sort_of(const struct rh_allocation *allocation)
{
    if (allocation->origin == RH_ORIGIN_POOL)
        return "stream-ordered memory";
    if (allocation->origin == RH_ORIGIN_GRAPH)
        return "a graph's memory";
    if (allocation->origin == RH_ORIGIN_REGISTERED)
        return "registered host memory";
    return allocation->kind == RH_MEMORY_DEVICE    ? "device memory"
           : allocation->kind == RH_MEMORY_MANAGED ? "managed memory"
                                                   : "pinned host memory";
}

static bool starts_unwritten(const struct rh_allocation *allocation)
{
    if (allocation->kind != RH_MEMORY_DEVICE)
        return allocation->origin == RH_ORIGIN_MALLOC && rh_check_sees_touches();
    return allocation->origin == RH_ORIGIN_MALLOC || allocation->origin == RH_ORIGIN_POOL ||
           allocation->origin == RH_ORIGIN_GRAPH;
}

/* The runtime uses its own pinned memory at any time. Lifting a guard makes pages writable. */
static bool can_be_watched(const struct rh_allocation *allocation)
{
    if (allocation->origin == RH_ORIGIN_REGISTERED)
        return !(allocation->flags & (hipHostRegisterReadOnly | hipHostRegisterIoMemory));
    return allocation->kind == RH_MEMORY_MANAGED ||
           (allocation->kind == RH_MEMORY_PINNED && allocation->origin == RH_ORIGIN_MALLOC);
}

void rh_check_track(const struct rh_allocation *allocation)
{
    uintptr_t start = (uintptr_t)allocation->range.start;
    struct rh_check_region *region = rh_check_region_find(start);
    if (region ? region->is_live || region->start != start : !(region = rh_check_region_create(allocation->range)))
        return;
    rh_check_note_use();
    region->owner = getpid();
    region->start = start;
    region->sort = sort_of(allocation);
    region->made = allocation->origin == RH_ORIGIN_RUNTIME ? NULL : rh_check_place_here(NULL);
    region->is_graphs = allocation->origin == RH_ORIGIN_GRAPH;
    region->is_written_unseen = region->is_host_visible = allocation->kind != RH_MEMORY_DEVICE;
    region->is_owed = allocation->origin == RH_ORIGIN_MALLOC || allocation->origin == RH_ORIGIN_POOL;
    rh_check_region_begin(region, allocation->range.size, !starts_unwritten(allocation));
    region->is_live = !region->is_graphs;
    if (allocation->origin == RH_ORIGIN_MALLOC && allocation->kind == RH_MEMORY_DEVICE && rh_device_count() > 1)
        region->device = allocation->device;
    region->is_managed = allocation->kind == RH_MEMORY_MANAGED;
    if (rh_check_kinds & RH_CHECKS(RACE) && can_be_watched(allocation))
        region->is_watched = (region->prints = allocate_shadow(rh_check_prints_size(region)));
}

void rh_check_untrack(const struct rh_allocation *allocation)
{
    struct rh_check_region *region = rh_check_region_find((uintptr_t)allocation->range.start);
    if (!region || region->start != (uintptr_t)allocation->range.start)
        return;
    region->is_owed = false;
    if (!region->is_graphs)
        region->freed = region->made ? rh_check_place_here(NULL) : NULL;
    if (!region->is_retiring)
        rh_check_region_end(region);
    if (!region->area)
        destroy(region);
}

void rh_check_note_free(const void *address, bool is_done)
{
    struct rh_check_region *region = rh_check_region_find((uintptr_t)address);
    region->freer = rh_check_place_here(NULL);
    if (is_done) {
        region->freed = region->freer;
        rh_check_region_end(region);
    }
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(a, b);
}

/* Reports may outlive the module, so one copy of each name is kept for good. NULL if memory ran out. */
static const char *lasting_name(const char *name)
{
    static void *names;
    char *copy = strdup(name);
    pthread_rwlock_wrlock(&lock);
    char **node = copy ? tsearch(copy, &names, compare_names) : NULL, *kept = node ? *node : NULL;
    pthread_rwlock_unlock(&lock);
    if (kept != copy)
        free(copy);
    return kept;
}

void rh_check_name_variables(void *data, const struct rh_code_object *object)
{
    struct rh_check_region *region = rh_check_region_find((uintptr_t)data);
    struct rh_check_symbol *symbols = region ? calloc(object->global_count + 1, sizeof *symbols) : NULL;
    if (!symbols)
        return;
    for (size_t i = 0; i < object->global_count; i++) {
        const struct rh_object_global *global = &object->globals[i];
        symbols[i] = (struct rh_check_symbol){lasting_name(global->name), (uintptr_t)data + global->offset,
                                              global->size, global->kind == RH_GLOBAL_CONSTANT};
    }
    region->symbols = symbols;
    region->symbol_count = object->global_count;
}

void rh_check_note_array(void *data)
{
    struct rh_check_region *region = rh_check_region_find((uintptr_t)data);
    if (!region)
        return;
    region->sort = "a texture array";
    region->made = rh_check_place_here(NULL);
    region->is_array = region->is_owed = true;
    free_shadow(region->shadow, region->shadow_size);
    rh_check_region_begin(region, region->size, false);
}

void rh_check_share(void *address)
{
    struct rh_check_region *region = rh_check_region_find((uintptr_t)address);
    if (region)
        rh_check_region_expose(region);
}
