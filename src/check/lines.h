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
struct __attribute__((packed, aligned(4))) rh_check_entry {
    uint64_t cell;
    uint64_t bytes; /* a bit for each */
    /* The cell's thread has the `stride` bytes from `offset`, and each further `stride` bytes belong to a thread that
     * is `step` further on. Without a stride, all are that thread's. */
    int16_t offset;
    uint8_t stride;
    int8_t step;
};

/* If there are several entries, `only` stands in for them: it has the latest tick and every byte, no step, and their
 * number as its stride. */
struct __attribute__((aligned(8))) rh_check_record {
    struct rh_check_entry only;
    uint32_t list;    /* lines.c's number for the room that it has, or 0 */
    uint64_t settled; /* bytes of which the latest command need record no more plain reads, or no more atomics */
};

struct rh_check_line {
    struct rh_check_record writes, reads;
};

/* The lines of a region. */
struct rh_check_cells {
    struct rh_check_line *lines;
    uintptr_t base; /* the address of the first */
    size_t count;
    atomic_bool has_lists;
};

/* Lays out the cells of these bytes, and returns how much zeroed memory `lines` must be given. */
size_t rh_check_plan_cells(struct rh_check_cells *cells, uintptr_t start, size_t size);
/* Before that memory is zeroed again or freed. */
void rh_check_drop_lists(struct rh_check_cells *cells);
/* Forgets every access. No command is running. */
void rh_check_blank_cells(struct rh_check_cells *cells);

/* Lines in global memory change under a lock, which serves this many bytes of them. */
#define RH_CHECK_LOCK_SPAN 4096

/* The locks that a thread has. */
struct rh_check_hold {
    atomic_flag *flags[2];
};

/* The lines are less than a span apart, and nothing is held. */
void rh_check_lock(struct rh_check_hold *hold, const struct rh_check_line *first, const struct rh_check_line *last);

static inline void rh_check_unlock(struct rh_check_hold *hold)
{
    for (int i = 0; i < 2 && hold->flags[i]; i++) {
        atomic_flag_clear_explicit(hold->flags[i], memory_order_release);
        hold->flags[i] = NULL;
    }
}

static inline bool rh_check_is_listed(const struct rh_check_record *record)
{
    return record->only.stride && !record->only.step;
}

/* The room for lists, in lines.c's units. The low bits of a record's `list` say how much it has. */
extern char *rh_check_lists;
#define RH_CHECK_LIST_UNIT 64
#define RH_CHECK_LIST_SIZE_BITS 3

static inline struct rh_check_entry *rh_check_list_of(const struct rh_check_record *record)
{
    return (void *)(rh_check_lists + (size_t)(record->list >> RH_CHECK_LIST_SIZE_BITS) * RH_CHECK_LIST_UNIT);
}

static inline struct rh_check_entry *rh_check_entries(struct rh_check_record *record, unsigned *count)
{
    *count = rh_check_is_listed(record) ? record->only.stride : record->only.bytes != 0;
    return rh_check_is_listed(record) ? rh_check_list_of(record) : &record->only;
}

/* Makes room for `count` entries in the record's list, and keeps those that are there. Fails if they are too many. */
bool rh_check_fit_list(struct rh_check_cells *cells, struct rh_check_record *record, unsigned count);

#endif
