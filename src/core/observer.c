#include "core/observer.h"

#include "core/memory.h"
#include "util/macros.h"

/* Counts rather than times, so that a second run wants the same variants and finds them all in the cache. Each
 * setback multiplies the launches by eight. */
enum { STEADY_LAUNCHES = 3, STEADY_THREADS = 1 << 14, MAX_SETBACKS = 8 };

/* Two of the widest vectors, and enough of those for every core of a large processor. */
enum { LONG_ROW = 128, MANY_THREADS = 2048 };

#define RH_EACH_BIT(i, mask) for (uint32_t rest = (mask), i; rest && (i = __builtin_ctz(rest), 1); rest &= rest - 1)

static uint64_t read_argument(const struct rh_launch *launch, const struct rh_object_argument *argument)
{
    const char *bytes = (const char *)launch->arguments + argument->offset;
    uint64_t value = 0; /* little-endian, as code objects are */
    if (argument->size == 8)
        memcpy(&value, bytes, 8);
    else if (argument->size == 4)
        memcpy(&value, bytes, 4);
    else
        memcpy(&value, bytes, RH_MIN(argument->size, sizeof value));
    return value;
}

/* The end counts, since a kernel may index backwards from a pointer just past an allocation. */
static bool touches(const struct rh_range *range, uint64_t pointer)
{
    return pointer - (uintptr_t)range->start <= range->size;
}

/* Other memory can have two addresses, or is reached without an argument, as variables are. A pointer that leads
 * outside all allocations may be offset from any of them. */
static void see_allocations(struct rh_observer *observer, const struct rh_object_kernel *kernel,
                            const struct rh_launch *launch)
{
    uint32_t distinct = 0, shared = 0;
    uint32_t large = 0;
    uint64_t footprint = 0;
    observer->latest.distinct = observer->huge = 0;
    observer->latest.small_arrays = observer->on_cpu;
    for (uint32_t i = 0; i < kernel->argument_count; i++) {
        if (kernel->arguments[i].kind != RH_ARGUMENT_POINTER)
            continue;
        uint64_t pointer = read_argument(launch, &kernel->arguments[i]);
        struct rh_allocation allocation;
        if (!pointer)
            continue;
        if (i >= RH_FACT_ARGUMENTS || !rh_memory_find((void *)pointer, &allocation))
            return;
        observer->huge |= (uint32_t)(observer->cpu_cache && allocation.range.size > observer->cpu_cache) << i;
        large |= (uint32_t)(observer->cpu_cache && allocation.range.size > observer->cpu_cache / 2) << i;
        footprint += allocation.range.size;
        if (allocation.range.size > RH_SMALL_ARRAY) {
            observer->latest.small_arrays = false;
            observer->large_array = true;
        }
        if (allocation.origin == RH_ORIGIN_MALLOC || allocation.origin == RH_ORIGIN_POOL)
            distinct |= 1u << i;
        for (uint32_t j = 0; j < RH_MIN(kernel->argument_count, RH_FACT_ARGUMENTS); j++)
            if (j != i && kernel->arguments[j].kind == RH_ARGUMENT_POINTER &&
                touches(&allocation.range, read_argument(launch, &kernel->arguments[j])))
                shared |= 1u << i | 1u << j;
    }
    observer->latest.distinct = distinct & ~shared;
    observer->huge |= footprint > 2 * observer->cpu_cache ? large : 0;
}

static void see_shape(struct rh_observer *observer, const struct rh_launch *launch)
{
    bool small = true;
    uint64_t threads = 1;
    for (int axis = 0; axis < 3; axis++) {
        uint64_t extent = (uint64_t)launch->grid[axis] * launch->block[axis];
        observer->latest.block[axis] = launch->block[axis];
        small &= extent <= INT32_MAX;
        threads = RH_MIN(threads * RH_MIN(extent, STEADY_THREADS), STEADY_THREADS);
    }
    observer->latest.small_grid = small;
    observer->latest.long_rows =
        observer->on_cpu && (uint64_t)launch->grid[0] * launch->block[0] >= LONG_ROW && threads >= MANY_THREADS;
    observer->latest.long_columns =
        observer->latest.long_rows && (uint64_t)launch->grid[1] * launch->block[1] >= LONG_ROW;
    observer->short_columns |= observer->latest.long_rows && !observer->latest.long_columns;
    observer->latest.huge = observer->latest.long_rows ? observer->huge : 0;
    observer->fitted |= observer->latest.long_rows ? ~observer->huge : 0;
    observer->large_grid |= !small;
    observer->launches++;
    observer->threads += threads;
}

static void see_change(struct rh_observer *observer, uint32_t index, uint64_t value)
{
    struct rh_history *history = &observer->histories[index];
    history->launches = observer->launches;
    history->threads = observer->threads;
    history->setbacks += observer->trusted >> index & 1;
    observer->trusted &= ~(1u << index);
    observer->latest.values[index] = value;
}

void rh_observer_see(struct rh_observer *observer, const struct rh_object_kernel *kernel,
                     const struct rh_launch *launch)
{
    struct rh_facts *latest = &observer->latest;
    uint32_t pointers = 0, integers = 0, aligned = 0, changed = 0;
    for (uint32_t i = 0; i < RH_MIN(kernel->argument_count, RH_FACT_ARGUMENTS); i++) {
        const struct rh_object_argument *argument = &kernel->arguments[i];
        if (argument->kind == RH_ARGUMENT_OTHER)
            continue;
        uint64_t value = read_argument(launch, argument);
        *(argument->kind == RH_ARGUMENT_POINTER ? &pointers : &integers) |= 1u << i;
        aligned |= (uint32_t)(value % 16 == 0) << i;
        if (value != latest->values[i]) {
            see_change(observer, i, value);
            changed |= 1u << i;
        }
    }
    latest->constant = integers;
    latest->aligned = aligned & pointers;
    uint64_t epoch = rh_memory_epoch();
    if (changed & pointers || epoch != observer->memory_epoch || kernel->argument_count > RH_FACT_ARGUMENTS)
        see_allocations(observer, kernel, launch);
    observer->memory_epoch = epoch;
    observer->misaligned |= pointers & ~latest->aligned;
    observer->aliased |= pointers & ~latest->distinct;
    see_shape(observer, launch);
}

bool rh_observer_confirms(const struct rh_observer *observer, const struct rh_facts *facts)
{
    const struct rh_facts *latest = &observer->latest;
    if ((facts->block[0] && memcmp(facts->block, latest->block, sizeof facts->block) != 0) ||
        facts->small_grid > latest->small_grid || facts->long_rows > latest->long_rows ||
        facts->long_columns > latest->long_columns || facts->small_arrays > latest->small_arrays ||
        facts->aligned & ~latest->aligned || facts->distinct & ~latest->distinct || facts->huge & ~latest->huge)
        return false;
    RH_EACH_BIT (i, facts->constant)
        if (facts->values[i] != latest->values[i])
            return false;
    return true;
}

struct rh_facts rh_observer_lasting(const struct rh_observer *observer)
{
    const struct rh_facts *latest = &observer->latest;
    return (struct rh_facts){.block = {latest->block[0], latest->block[1], latest->block[2]},
                             .small_grid = !observer->large_grid,
                             .long_rows = latest->long_rows,
                             .small_arrays = latest->small_arrays && !observer->large_array,
                             .long_columns = latest->long_columns && !observer->short_columns,
                             .huge = latest->huge & ~observer->fitted,
                             .aligned = latest->aligned & ~observer->misaligned,
                             .distinct = latest->distinct & ~observer->aliased};
}

uint32_t rh_observer_steady(const struct rh_observer *observer, uint32_t candidates)
{
    uint32_t steady = 0;
    RH_EACH_BIT (i, candidates & observer->latest.constant) {
        const struct rh_history *history = &observer->histories[i];
        uint64_t needed = (uint64_t)STEADY_LAUNCHES << 3 * RH_MIN(history->setbacks, MAX_SETBACKS);
        if (observer->launches - history->launches >= needed && observer->threads - history->threads >= STEADY_THREADS)
            steady |= 1u << i;
    }
    return steady;
}

void rh_observer_fix(const struct rh_observer *observer, uint32_t mask, struct rh_facts *facts)
{
    facts->constant = mask & observer->latest.constant;
    for (int i = 0; i < RH_FACT_ARGUMENTS; i++)
        facts->values[i] = facts->constant >> i & 1 ? observer->latest.values[i] : 0;
}
