#include "core/module/observer.h"

#include "core/memory/memory.h"
#include "core/module/module.h"
#include "util/macros.h"

/* Counts rather than times, so that a second run wants the same variants and finds them all in the cache. Each
 * setback multiplies the launches by eight. */
enum { STEADY_LAUNCHES = 3, STEADY_THREADS = 1 << 14, MAX_SETBACKS = 8 };

/* Two of the widest vectors, and enough of those for every core of a large processor. */
enum { LONG_ROW = 128, MANY_THREADS = 2048 };

enum { GPU_WARP = 32 };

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

static const struct rh_object_argument *argument_at(const struct rh_observer *observer, const struct rh_launch *launch,
                                                    uint32_t index)
{
    const struct rh_object_kernel *kernel = launch->function->kernel;
    return index < kernel->argument_count ? &kernel->arguments[index]
                                          : &observer->members[index - kernel->argument_count];
}

static uint32_t count_arguments(const struct rh_observer *observer, const struct rh_launch *launch)
{
    return launch->function->kernel->argument_count + observer->member_count;
}

/* The pointer arguments among `others` that point into the range. */
static uint32_t pointing_into(const struct rh_observer *observer, const struct rh_range *range, uint32_t others)
{
    uint32_t found = 0;
    RH_EACH_BIT (i, others)
        found |= (uint32_t)touches(range, observer->latest.values[i]) << i;
    return found;
}

/* Other memory can have two addresses, or is reached without an argument, as variables are. A pointer that leads
 * outside all allocations may be offset from any of them. Compiled code expects the worst of a member that is not
 * distinct, so such a one takes nothing from the real arguments. */
static void see_allocations(struct rh_observer *observer, const struct rh_launch *launch, uint32_t pointers)
{
    uint32_t distinct = 0, shared = 0, large = 0, members = observer->member_pointers;
    uint64_t footprint = 0;
    observer->latest.distinct = observer->huge = 0;
    observer->latest.small_arrays = observer->on_cpu;
    for (uint32_t i = 0; i < count_arguments(observer, launch); i++) {
        const struct rh_object_argument *argument = argument_at(observer, launch, i);
        uint64_t pointer = argument->kind == RH_ARGUMENT_POINTER ? read_argument(launch, argument) : 0;
        struct rh_allocation allocation;
        if (!pointer)
            continue;
        if (i >= RH_FACT_ARGUMENTS || !rh_memory_find((void *)pointer, &allocation)) {
            if (i < launch->function->kernel->argument_count)
                return;
            continue;
        }
        observer->huge |= (uint32_t)(observer->cpu_cache && allocation.range.size > observer->cpu_cache) << i;
        large |= (uint32_t)(observer->cpu_cache && allocation.range.size > observer->cpu_cache / 2) << i;
        footprint += allocation.range.size;
        if (allocation.range.size > RH_SMALL_ARRAY && members >> i & 1) {
            shared |= 1u << i; /* so that `small_arrays` need not speak of it */
        } else if (allocation.range.size > RH_SMALL_ARRAY) {
            observer->latest.small_arrays = false;
            observer->large_array = true;
        }
        if (allocation.origin == RH_ORIGIN_MALLOC || allocation.origin == RH_ORIGIN_POOL)
            distinct |= 1u << i;
        uint32_t sharers = pointing_into(observer, &allocation.range, pointers & ~(1u << i));
        uint32_t rivals = members >> i & 1 ? sharers : sharers & ~members;
        shared |= (rivals ? 1u << i : 0) | (members >> i & 1 ? sharers & members : sharers);
    }
    observer->latest.distinct = distinct & ~shared;
    observer->huge |= footprint > 2 * observer->cpu_cache ? large : 0;
}

static bool has_few_blocks(const struct rh_observer *observer, const struct rh_launch *launch)
{
    if (!observer->gpu_processors || observer->many_blocks)
        return false;
    uint32_t threads = (uint32_t)rh_align_up((size_t)launch->block[0] * launch->block[1] * launch->block[2], GPU_WARP);
    return (uint64_t)launch->grid[0] * launch->grid[1] * launch->grid[2] <=
           (uint64_t)observer->gpu_processors * RH_MAX(RH_FEW_THREADS / threads, 1);
}

static void see_shape(struct rh_observer *observer, const struct rh_launch *launch)
{
    bool small = launch->block[0] > 1 || (uint64_t)launch->grid[0] * launch->block[1] <= INT32_MAX;
    uint64_t threads = 1;
    uint32_t long_axes = 0;
    for (int axis = 0; axis < 3; axis++) {
        uint64_t extent = (uint64_t)launch->grid[axis] * launch->block[axis];
        observer->latest.block[axis] = launch->block[axis];
        long_axes |= (uint32_t)(extent >= LONG_ROW) << axis;
        small &= extent <= INT32_MAX;
        threads = RH_MIN(threads * RH_MIN(extent, STEADY_THREADS), STEADY_THREADS);
    }
    observer->latest.small_grid = small;
    observer->latest.long_rows = observer->on_cpu && long_axes & 1 && threads >= MANY_THREADS;
    observer->latest.long_axes = observer->latest.long_rows ? long_axes & ~1u : 0;
    observer->short_axes |= observer->latest.long_rows ? ~long_axes : 0;
    observer->large_grid |= !small;
    observer->latest.few_blocks = has_few_blocks(observer, launch);
    observer->many_blocks = !observer->latest.few_blocks;
    observer->launches++;
    observer->threads += observer->latest_threads = threads;
}

static void see_change(struct rh_observer *observer, uint32_t index, uint64_t value)
{
    struct rh_history *history = &observer->histories[index];
    history->launches = observer->launches - 1;
    history->threads = observer->threads - observer->latest_threads;
    history->setbacks += observer->trusted >> index & 1;
    observer->trusted &= ~(1u << index);
    observer->latest.values[index] = value;
}

static void see_arguments(struct rh_observer *observer, const struct rh_launch *launch)
{
    struct rh_facts *latest = &observer->latest;
    uint32_t pointers = 0, integers = 0, aligned = 0, changed = 0;
    for (uint32_t i = 0; i < RH_MIN(count_arguments(observer, launch), RH_FACT_ARGUMENTS); i++) {
        const struct rh_object_argument *argument = argument_at(observer, launch, i);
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
    if (changed & pointers || epoch != observer->memory_epoch || count_arguments(observer, launch) > RH_FACT_ARGUMENTS)
        see_allocations(observer, launch, pointers);
    observer->memory_epoch = epoch;
    observer->misaligned |= pointers & ~latest->aligned;
    observer->aliased |= pointers & ~latest->distinct;
    latest->huge = latest->long_rows ? observer->huge : 0;
    observer->fitted |= latest->long_rows ? pointers & ~observer->huge : 0;
}

void rh_observer_see(struct rh_observer *observer, const struct rh_launch *launch)
{
    see_shape(observer, launch);
    see_arguments(observer, launch);
}

bool rh_observer_learn(struct rh_observer *observer, const struct rh_code_info *code, const struct rh_launch *launch)
{
    if (observer->member_count == code->member_count)
        return false;
    observer->member_count = code->member_count;
    for (uint32_t i = 0; i < code->member_count; i++) {
        struct rh_argument_member member = code->members[i];
        observer->members[i] = (struct rh_object_argument){
            member.offset, member.size, member.is_pointer ? RH_ARGUMENT_POINTER : RH_ARGUMENT_INTEGER};
        observer->member_pointers |= (uint32_t)member.is_pointer << (launch->function->kernel->argument_count + i);
    }
    see_arguments(observer, launch);
    return true;
}

bool rh_observer_confirms(const struct rh_observer *observer, const struct rh_facts *facts)
{
    const struct rh_facts *latest = &observer->latest;
    if ((facts->block[0] && memcmp(facts->block, latest->block, sizeof facts->block) != 0) ||
        facts->small_grid > latest->small_grid || facts->long_rows > latest->long_rows ||
        facts->few_blocks > latest->few_blocks || facts->long_axes & ~latest->long_axes ||
        facts->small_arrays > latest->small_arrays || facts->aligned & ~latest->aligned ||
        facts->distinct & ~latest->distinct || facts->huge & ~latest->huge)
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
                             .few_blocks = latest->few_blocks,
                             .small_arrays = latest->small_arrays && !observer->large_array,
                             .long_axes = latest->long_axes & ~observer->short_axes,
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

bool rh_observer_knows_more(const struct rh_observer *observer, const struct rh_facts *facts)
{
    uint32_t members = observer->member_pointers;
    if (!members || (facts->aligned | facts->distinct) & members || observer->launches < STEADY_LAUNCHES ||
        observer->threads < STEADY_THREADS)
        return false;
    return ~(observer->misaligned & observer->aliased) & members;
}

void rh_observer_fix(const struct rh_observer *observer, uint32_t mask, struct rh_facts *facts)
{
    struct rh_facts lasting = rh_observer_lasting(observer);
    facts->aligned |= lasting.aligned & observer->member_pointers;
    facts->distinct |= lasting.distinct & observer->member_pointers;
    facts->huge |= facts->long_rows ? lasting.huge & observer->member_pointers : 0;
    facts->constant = mask & observer->latest.constant;
    for (int i = 0; i < RH_FACT_ARGUMENTS; i++)
        facts->values[i] = facts->constant >> i & 1 ? observer->latest.values[i] : 0;
}
