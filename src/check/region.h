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
    struct rh_check_place *freer; /* in a graph's memory, the node or the call that is to free it */
    struct rh_check_party maker;  /* of a block of the device's heap */
    atomic_bool is_live;
    bool is_shared, is_heap, is_array, is_host_visible, is_managed;
    bool is_watched;                /* for the host's races, as watch.h says */
    bool is_written_unseen;         /* by the host or another process, so no byte of it becomes unwritten again */
    bool is_graphs;                 /* it lives from each run of an allocation node until its free */
    bool is_retiring;               /* a RETIRE command has been submitted, which will end it */
    bool is_owed;                   /* the program has yet to free it */
    const struct rh_device *device; /* whose kernels alone may use it, but for its peers'; NULL if any may */
    pid_t owner;                    /* the process that made it */
    uint8_t area;                   /* of the arena, plus one; 0 outside it */

    _Atomic size_t written; /* the bytes up to here are known to be, whatever their marks say */
    uint8_t *marks;         /* for each byte, whether it has been written; NULL if all count as written */
    struct rh_check_cells cells;
    void *shadow; /* holds those two */
    size_t shadow_size;
    void *prints; /* footprint.c's, if it is or was watched */

    struct rh_check_symbol *symbols; /* in a module's data segment */
    size_t symbol_count;
    struct rh_check_region *next, *link;
};

/* What a running command keeps for watch.h and door.c. */
struct rh_check_watch {
    struct rh_check_footprint *footprint; /* NULL while it has none */
    const struct rh_check_region *_Atomic last_updated;
    atomic_bool has_host_flag; /* it has used a flag in watched memory */
    bool may_fault;            /* not all device memory has been opened for it */
    bool has_entered;
    uint64_t signals; /* guard.c's count when it did */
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
/* Starts another life of a graph's memory. */
void rh_check_region_renew(struct rh_check_region *region);
/* Says that any of it may be written from now on, with no mark to show for it. */
void rh_check_region_expose(struct rh_check_region *region);
/* Does rh_check_age_cells() to every region. */
void rh_check_age_accesses(uint64_t ticks);
/* Calls `visit` on each region that the program has yet to free. */
void rh_check_each_owed(void (*visit)(struct rh_check_region *region));
void rh_check_each_live(void (*visit)(struct rh_check_region *region));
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
/* The same, but the others become unwritten. It is not for kernels, whose sites remember what they found written. */
void rh_check_replace_marks(struct rh_check_region *to, size_t offset, const struct rh_check_region *from,
                            size_t from_offset, size_t size);
/* In memory that the host can write, only these two have the last word on a byte without a mark. The first returns
 * `end` if there is no such byte before it. */
size_t rh_check_next_unwritten(const struct rh_check_region *region, size_t offset, size_t end);
size_t rh_check_count_unwritten(const struct rh_check_region *region, size_t offset, size_t size);

/* touched.c */
/* Whether the system tells which pages nobody has touched. */
bool rh_check_sees_touches(void);
/* Marks the pages around these bytes that somebody has touched. The region starts on a page. */
void rh_check_mark_touched(struct rh_check_region *region, size_t offset, size_t size);

/* peer.c: when a site first comes to a region that has a device. */
struct rh_check_block;
struct rh_check_run;
void rh_check_peer(const struct rh_check_block *state, const struct rh_check_site *site, uint32_t thread,
                   const struct rh_check_region *region, uintptr_t address);

/* results.c: for a copy out of this region to the host. */
void rh_check_results(const struct rh_check_run *run, const struct rh_check_region *region);

/* footprint.c */
size_t rh_check_prints_size(const struct rh_check_region *region);
/* guard.c: the region is about to end. */
void rh_check_unwatch(struct rh_check_region *region);

/* host.c. Sees to it that the checker is the first to hear of a fault. Returns false if it cannot. */
bool rh_check_catch_faults(void);

/* arena.c */
bool rh_check_arena_init(void);
/* A blank region with `start` set. A `dense` one has narrow gaps, and shares pages with others. */
struct rh_check_region *rh_check_arena_take(size_t size, bool host_visible, bool dense);
void rh_check_arena_give_back(struct rh_check_region *region);
/* For a region that has ended, but keeps its slot for another life. */
void rh_check_arena_empty(const struct rh_check_region *region);
/* Whether the address lies where the host may not touch. */
bool rh_check_is_closed(uintptr_t address);
/* Those addresses, and how many of them have ever been given out. */
struct rh_range rh_check_device_memory(void);
size_t rh_check_device_span(void);

/* door.c */
/* Counts as an opening. The second is called before it is closed. */
void rh_check_open_to_kernel(struct rh_check_run *run);
void rh_check_note_kernel_end(const struct rh_check_run *run, bool failed);
/* For a fault in device memory. Returns whether it may be a kernel's, which can then go on. */
bool rh_check_let_kernel_in(uintptr_t address);
/* Closes device memory again after somebody has opened a part of it, unless a command is running. */
void rh_check_close_again(void);

#endif
