/* Shadow memory for races. Each line of 64 bytes has a record of its last writes and one of its reads, as each word has
 * in FastTrack (Flanagan and Freund, 2009), whose epochs are the ticks here.
 *
 * A record is a set of entries, and an entry stands for all that one place in the source did to the line at one tick:
 * which bytes, and which thread had each. So a warp's row takes one entry, and is judged as a whole. */
#ifndef RH_CHECK_LINES_H
#define RH_CHECK_LINES_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define RH_CHECK_LINE 64
#define RH_CHECK_TICK_BITS 35

/* A cell names an access. From its top bit down it is
 *
 *     0  tick (35)  location (16)  thread (10)  manner (2)
 *
 * So cells compare as their ticks do, and most are seen to be harmless by one comparison. */
struct rh_check_entry {
    uint64_t cell;
    uint64_t bytes; /* a bit for each */
    /* An offset (16 bits), a stride (8) and a step (8). The cell's thread has the stride's bytes from the offset, and
     * each further stride belongs to a thread that is a step further on. Without a stride, all are that thread's. */
    uint32_t map;
    uint32_t list; /* in a record: lines.c's number for the room that it has, or 0 */
};

/* If there are several entries, `only` stands in for them: it has the latest tick and all their bytes, no step, and
 * their number as its stride. */
struct rh_check_record {
    struct rh_check_entry only;
    uint64_t settled; /* bytes of which the latest command need record no more plain reads, or no more atomics */
};

struct rh_check_line {
    struct rh_check_record writes, reads;
};

/* A command that comes before whatever knows of this tick on this stream's hand. */
struct rh_check_span {
    uint64_t end;
    unsigned hand;
};

/* The lines of a region, and its planes. */
struct rh_check_cells {
    struct rh_check_line *lines;
    uintptr_t base; /* the address of the first */
    size_t count;
    atomic_bool has_lists;

    struct rh_check_plane *_Atomic planes;
    struct rh_check_span writer; /* the last to begin */
    uint64_t mixed_end;          /* every earlier one comes before it, or has ticks before this */
    atomic_uint writers;         /* how often that has changed */
};

/* Lays out the cells of these bytes, and returns how much zeroed memory `lines` must be given. */
size_t rh_check_plan_cells(struct rh_check_cells *cells, uintptr_t start, size_t size);
/* Before that memory is zeroed again, or `for_good` freed. Until then a faulty kernel may go on using the cells. */
void rh_check_drop_cells(struct rh_check_cells *cells, bool for_good);
void rh_check_drop_planes(struct rh_check_cells *cells, bool for_good);
/* Takes that many ticks off every cell. One that has none left comes before everything. No command is running. */
void rh_check_age_cells(struct rh_check_cells *cells, uint64_t ticks);

/* Lines in global memory change under a lock, which serves this many bytes of them. */
#define RH_CHECK_LOCK_SPAN 4096

/* The locks that a thread has. */
struct rh_check_hold {
    atomic_flag *low, *high;
};

#define RH_CHECK_LOCKS 1024

extern struct rh_check_lock {
    _Alignas(64) atomic_flag flag;
} rh_check_locks[RH_CHECK_LOCKS];

void rh_check_wait_for(atomic_flag *flag);

static inline atomic_flag *rh_check_lock_of(const void *shadow)
{
    return &rh_check_locks[(uintptr_t)shadow / RH_CHECK_LOCK_SPAN % RH_CHECK_LOCKS].flag;
}

static inline void rh_check_take_flag(atomic_flag *flag)
{
    if (atomic_flag_test_and_set_explicit(flag, memory_order_acquire))
        rh_check_wait_for(flag);
}

static inline void rh_check_unlock(struct rh_check_hold *hold)
{
    if (!hold->low)
        return;
    atomic_flag_clear_explicit(hold->low, memory_order_release);
    if (hold->high != hold->low)
        atomic_flag_clear_explicit(hold->high, memory_order_release);
    hold->low = NULL;
}

/* Gives up any other locks. The lines are at most a span apart. */
static inline __attribute__((always_inline)) void
rh_check_lock(struct rh_check_hold *hold, const struct rh_check_line *first, const struct rh_check_line *last)
{
    atomic_flag *a = rh_check_lock_of(first), *b = rh_check_lock_of(last), *low = a < b ? a : b, *high = a < b ? b : a;
    if (hold->low == low && hold->high == high)
        return;
    rh_check_unlock(hold);
    rh_check_take_flag(low);
    if (high != low)
        rh_check_take_flag(high);
    *hold = (struct rh_check_hold){low, high};
}

/* The number of its entries if there are several, and else 0. */
static inline unsigned rh_check_listed(const struct rh_check_record *record)
{
    return record->only.map & 0xff ? 0 : record->only.map >> 8 & 0xff;
}

/* The room for lists, in lines.c's units. The low bits of a record's `list` say how much it has. */
extern char *rh_check_lists;
#define RH_CHECK_LIST_UNIT 64
#define RH_CHECK_LIST_SIZE_BITS 3

static inline struct rh_check_entry *rh_check_list_of(const struct rh_check_record *record)
{
    return (void *)(rh_check_lists + (size_t)(record->only.list >> RH_CHECK_LIST_SIZE_BITS) * RH_CHECK_LIST_UNIT);
}

static inline struct rh_check_entry *rh_check_entries(struct rh_check_record *record, unsigned *count)
{
    *count = rh_check_listed(record) ? rh_check_listed(record) : record->only.bytes != 0;
    return rh_check_listed(record) ? rh_check_list_of(record) : &record->only;
}

#define RH_CHECK_MOST_ENTRIES 128 /* in the largest */

/* In units, by the low bits of `list`. */
static const uint8_t rh_check_list_sizes[1 << RH_CHECK_LIST_SIZE_BITS] = {0, 1, 2, 3, 6, 12, 24, 48};

static inline bool rh_check_list_holds(uint32_t list, unsigned count)
{
    return count * sizeof(struct rh_check_entry) <=
           rh_check_list_sizes[list % (1 << RH_CHECK_LIST_SIZE_BITS)] * (size_t)RH_CHECK_LIST_UNIT;
}

/* Makes room for more entries in the record's list, and keeps those that are there. Fails if they are too many. */
bool rh_check_grow_list(struct rh_check_cells *cells, struct rh_check_record *record);

#endif
