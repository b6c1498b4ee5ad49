/* What the checker knows of each allocation and shared variable, and its shadow memory. */
#ifndef RH_CHECK_REGION_H
#define RH_CHECK_REGION_H

#include <stdatomic.h>
#include <sys/types.h>

#include "check/lines.h"
#include "check/report.h"
#include "core/base/range.h"

struct rh_check_symbol {
    const char *name;
    uintptr_t start;
    size_t size;
    bool is_constant;
};

/* Never freed, but used again long after its memory was: a running kernel may hold a pointer to it. */
struct rh_check_region {
    struct rh_range slot; /* the addresses that it answers for: in the arena, the gaps on both sides too */
    uintptr_t start;
    size_t size;
    const char *sort, *name;
    struct rh_check_place *made, *freed;
    struct rh_check_party maker; /* of a block of the device's heap */
    atomic_bool is_live;
    bool is_shared, is_heap, is_host_visible;
    bool is_retiring; /* a RETIRE command has been submitted, which will end it */
    bool is_owed;     /* the program has yet to free it */
    pid_t owner;      /* the process that made it */
    uint8_t area;     /* of the arena, plus one; 0 outside it */

    _Atomic size_t written; /* the bytes up to here are known to be, whatever their marks say */
    uint8_t *marks;         /* for each byte, whether it has been written; NULL if all count as written */
    struct rh_check_cells cells;
    void *shadow; /* holds those two */
    size_t shadow_size;

    struct rh_check_symbol *symbols; /* in a module's data segment */
    size_t symbol_count;
    struct rh_check_region *next, *link;
};

/* region.c */

/* The region whose slot holds the address, or NULL. */
struct rh_check_region *rh_check_region_find(uintptr_t address);
/* A blank region for those addresses, which no other may have; NULL if memory ran out. */
struct rh_check_region *rh_check_region_create(struct rh_range slot);
/* Forgets the region's last life, but for its slot. */
void rh_check_region_clear(struct rh_check_region *region);
/* Gives it a size and shadow memory. `start` is set. */
void rh_check_region_begin(struct rh_check_region *region, size_t size, bool starts_written);
void rh_check_region_end(struct rh_check_region *region);
/* Forgets every access. No command is running. */
void rh_check_forget_accesses(void);
/* Calls `visit` on each region that the program has yet to free. */
void rh_check_each_owed(void (*visit)(struct rh_check_region *region));
void rh_check_record_leaks(void);

/* The variable that the host can name at this address, or NULL. */
const struct rh_check_symbol *rh_check_symbol_at(const struct rh_check_region *region, uintptr_t address);
/* Names the variable at `anchor`, or else the whole region, and gives the offset of `address` from it. */
struct rh_check_memory rh_check_describe(const struct rh_check_region *region, uintptr_t anchor, uintptr_t address);

static inline bool rh_check_region_holds(const struct rh_check_region *region, uintptr_t address, size_t size)
{
    return address - region->start <= region->size && size <= region->size - (address - region->start);
}

/* marks.c: which bytes have been written. Offsets and sizes lie inside the region. */

/* Moves `written` on as far as the marks allow, and returns it. */
size_t rh_check_advance(struct rh_check_region *region);
void rh_check_mark(struct rh_check_region *region, size_t offset, size_t size);
/* Marks those of the bytes that are written in `from`. */
void rh_check_copy_marks(struct rh_check_region *to, size_t offset, const struct rh_check_region *from,
                         size_t from_offset, size_t size);
size_t rh_check_count_unwritten(const struct rh_check_region *region, size_t offset, size_t size);

/* arena.c */
bool rh_check_arena_init(void);
/* A blank region with `start` set. A `dense` one has narrow gaps, and shares pages with others. */
struct rh_check_region *rh_check_arena_take(size_t size, bool host_visible, bool dense);
void rh_check_arena_give_back(struct rh_check_region *region);
/* Whether the address lies where the host may not touch. */
bool rh_check_is_closed(uintptr_t address);
/* Closes that again after somebody has opened a part of it, unless a command is running. */
void rh_check_close_again(void);

#endif
