/* The locks of shadow memory's lines, and the room for lists of entries. That comes from many stores, so
 * workers seldom meet there. A record keeps its room for as long as its region lives. */
#include "check/lines.h"

#include <pthread.h>
#include <sched.h>
#include <string.h>
#include <sys/mman.h>

#include "util/log.h"
#include "util/macros.h"

enum { STORES = 64, SPINS = 64, CHUNK = 1024 /* units */, LEAST_UNITS = 1 << 20 };

struct rh_check_lock rh_check_locks[RH_CHECK_LOCKS];

static struct store {
    _Alignas(64) atomic_flag flag;
    uint32_t next, end;
    uint32_t spare[RH_COUNT(rh_check_list_sizes)]; /* each list has the number of the next in its first bytes */
} stores[STORES];

char *rh_check_lists;
static uint64_t unit_count;
static _Atomic uint64_t units_used = CHUNK;

void rh_check_wait_for(atomic_flag *flag)
{
    for (unsigned spins = 0; atomic_flag_test_and_set_explicit(flag, memory_order_acquire); spins++)
        if (spins >= SPINS)
            sched_yield();
}

static void reserve(void)
{
    for (uint64_t count = UINT64_C(1) << (32 - RH_CHECK_LIST_SIZE_BITS); count >= LEAST_UNITS; count /= 2) {
        size_t size = count * RH_CHECK_LIST_UNIT;
        char *room = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        if (room == MAP_FAILED)
            continue;
        madvise(room, size, MADV_DONTDUMP);
        madvise(room + LEAST_UNITS * 4, size - LEAST_UNITS * 4, MADV_HUGEPAGE); /* a small program needs none */
        rh_check_lists = room;
        unit_count = count;
        return;
    }
}

static unsigned size_of(uint32_t list)
{
    return list & ((1 << RH_CHECK_LIST_SIZE_BITS) - 1);
}

static void *room_of(uint32_t list)
{
    return rh_check_list_of(&(struct rh_check_record){.only.list = list});
}

static bool refill(struct store *store)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    static atomic_bool has_complained;
    pthread_once(&once, reserve);
    uint64_t first = atomic_fetch_add(&units_used, CHUNK);
    if (first + CHUNK > unit_count) {
        if (!atomic_exchange(&has_complained, true))
            rh_log_error("no memory for the records of more accesses, so some races will go unseen");
        return false;
    }
    store->next = first;
    store->end = first + CHUNK;
    return true;
}

static uint32_t take_room(struct store *store, unsigned size)
{
    uint32_t list = store->spare[size];
    if (list) {
        memcpy(&store->spare[size], room_of(list), sizeof list);
        return list;
    }
    if (store->end - store->next < rh_check_list_sizes[size] && !refill(store))
        return 0;
    store->next += rh_check_list_sizes[size];
    return (store->next - rh_check_list_sizes[size]) << RH_CHECK_LIST_SIZE_BITS | size;
}

/* Puts `list` in the place of the record's, which may be 0. */
static void replace_room(struct store *store, struct rh_check_record *record, uint32_t list)
{
    if (record->only.list) {
        memcpy(room_of(record->only.list), &store->spare[size_of(record->only.list)], sizeof record->only.list);
        store->spare[size_of(record->only.list)] = record->only.list;
    }
    record->only.list = list;
}

static struct store *open_store(const struct rh_check_record *record)
{
    struct store *store = &stores[(uintptr_t)record / RH_CHECK_LOCK_SPAN % STORES];
    rh_check_take_flag(&store->flag);
    return store;
}

bool rh_check_grow_list(struct rh_check_cells *cells, struct rh_check_record *record)
{
    unsigned size = size_of(record->only.list);
    if (size + 1 == RH_COUNT(rh_check_list_sizes))
        return false;
    if (!atomic_load_explicit(&cells->has_lists, memory_order_relaxed))
        cells->has_lists = true;
    struct store *store = open_store(record);
    uint32_t list = take_room(store, size + 1);
    if (list && size)
        memcpy(room_of(list), room_of(record->only.list), rh_check_list_sizes[size] * (size_t)RH_CHECK_LIST_UNIT);
    if (list)
        replace_room(store, record, list);
    atomic_flag_clear_explicit(&store->flag, memory_order_release);
    return list;
}

size_t rh_check_plan_cells(struct rh_check_cells *cells, uintptr_t start, size_t size)
{
    enum { WIDEST_ACCESS = 16 };
    cells->base = start & -(uintptr_t)WIDEST_ACCESS;
    cells->count = rh_divide_up(start + size - cells->base, RH_CHECK_LINE);
    return cells->count * sizeof *cells->lines;
}

static void blank(struct rh_check_record *record)
{
    if (record->only.list) {
        struct store *store = open_store(record);
        replace_room(store, record, 0);
        atomic_flag_clear_explicit(&store->flag, memory_order_release);
    }
    *record = (struct rh_check_record){0};
}

/* A faulty kernel may be using them. */
void rh_check_drop_cells(struct rh_check_cells *cells, bool for_good)
{
    rh_check_drop_planes(cells, for_good);
    if (!atomic_exchange(&cells->has_lists, false))
        return;
    for (struct rh_check_line *line = cells->lines; line < cells->lines + cells->count; line++) {
        if (!(line->writes.only.list | line->reads.only.list))
            continue;
        struct rh_check_hold hold = {0};
        rh_check_lock(&hold, line, line);
        blank(&line->writes);
        blank(&line->reads);
        rh_check_unlock(&hold);
    }
}

static void age(struct rh_check_record *record, uint64_t amount)
{
    struct rh_check_entry *list = rh_check_listed(record) ? rh_check_list_of(record) : NULL;
    for (unsigned i = 0; i <= rh_check_listed(record); i++) {
        uint64_t *cell = i ? &list[i - 1].cell : &record->only.cell;
        *cell -= RH_MIN(*cell, amount);
    }
}

void rh_check_age_cells(struct rh_check_cells *cells, uint64_t ticks)
{
    for (size_t i = 0; cells->lines && i < cells->count; i++) {
        struct rh_check_line *line = &cells->lines[i];
        if (!(line->writes.only.cell | line->reads.only.cell)) /* and pages that were never touched stay so */
            continue;
        struct rh_check_hold hold = {0};
        rh_check_lock(&hold, line, line);
        age(&line->writes, ticks << (63 - RH_CHECK_TICK_BITS));
        age(&line->reads, ticks << (63 - RH_CHECK_TICK_BITS));
        rh_check_unlock(&hold);
    }
}
