/* Shadow memory for races. Each word has a cell for its last write and one for a read, as in FastTrack (Flanagan and
 * Freund, 2009), whose epochs are the ticks here. A cell is, from its top bit down:
 *
 *     0  tick (35)  location (12)  thread (10)  manner (2)  the bytes of the word (4)
 *
 * So cells compare as their ticks do, and most are seen to be harmless by one comparison.
 *
 * Of several reads that nothing orders, the first is kept. Warps and blocks run one after another, so a later write
 * comes from the last of them, and conflicts with the first if with any. The lanes of a warp do run together, so a
 * second reader from the same warp is kept too, without its tick. */
#ifndef RH_CHECK_CELLS_H
#define RH_CHECK_CELLS_H

#include "check/run.h"

enum { MANNER_SHIFT = 4, THREAD_SHIFT = 6, LOCATION_SHIFT = 16, TICK_SHIFT = 63 - RH_CHECK_TICK_BITS };
enum { BYTES = 0xf, THREAD_MASK = 0x3ff, LAST_LOCATION = 0xfff };

/* A manner that only cells have. In a write's: several threads stored this value. In a read's: there is a second. */
enum { SEVERAL = 3 };

#define IDENTITY (~UINT64_C(0) << TICK_SHIFT | (uint64_t)THREAD_MASK << THREAD_SHIFT | 3 << MANNER_SHIFT)

/* Bytes. */
enum { LOCK_SPAN = 4096 };

/* How one access of one warp, or one command, sees a region's cells. Its bounds are cells with nothing but a tick. */
struct view {
    struct rh_check_cells cells; /* indexed by the address in words, less `first_word` */
    uintptr_t first_word;
    uint64_t horizon;                     /* all below comes before the command; in shared memory, before the block */
    uint64_t command_first, command_size; /* the command's ticks */
    uint64_t own_first, own_size;         /* the block's ticks */
    uint64_t barrier, now; /* the block's accesses come before if they are below the first; the warp's, the second */
    uint64_t cell;         /* this access's, but for the thread and the bytes */
    uint64_t warp_bits;    /* in which the cells of two warps differ */

    struct rh_check_run *run;
    struct rh_check_block *state; /* NULL for a transfer */
    const struct rh_check_warp *warp;
    const struct rh_check_site *site;
    const struct rh_check_region *region;
    enum rh_check_transfer transfer;
    uint64_t ordered_first, ordered_end; /* the ticks of the other command that was last found to come before */
};

/* race.c */
bool rh_check_command_precedes(struct view *view, uint64_t old);
/* Any access by one thread, whose cell has no bytes yet. `value` is what it stores, and may be NULL. */
void rh_check_access_bytes(struct view *view, bool writes, uint64_t cell, uintptr_t address, size_t size,
                           const char *value);
/* Takes the lock for the span that has the address, and gives up any other. */
void rh_check_lock(struct rh_check_block *state, uintptr_t address);
void rh_check_unlock(struct rh_check_block *state);

/* dense.c. Returns false if the sweep has to be judged lane by lane, which may repeat what this has done. */
bool rh_check_access_densely(const struct view *view, const struct rh_check_sweep *sweep);

static inline const char *value_of(const struct rh_check_sweep *sweep, unsigned lane)
{
    return sweep->values ? sweep->values + lane * sizeof(uint64_t) : NULL;
}

static inline unsigned manner_of(uint64_t cell)
{
    return cell >> MANNER_SHIFT & 3;
}

static inline uint32_t thread_of(uint64_t cell)
{
    return cell >> THREAD_SHIFT & THREAD_MASK;
}

static inline bool is_flag(uint64_t cell)
{
    return manner_of(cell) == RH_MANNER_VOLATILE || manner_of(cell) == RH_MANNER_ATOMIC;
}

/* Other workers read and write cells at the same time. */
static inline uint64_t load(const uint64_t *cell)
{
    return __atomic_load_n(cell, __ATOMIC_RELAXED);
}

static inline void store(uint64_t *cell, uint64_t value)
{
    __atomic_store_n(cell, value, __ATOMIC_RELAXED);
}

static inline bool is_own_block(const struct view *view, uint64_t cell)
{
    return cell - view->own_first < view->own_size;
}

static inline bool is_own_warp(const struct view *view, uint64_t old, uint64_t cell)
{
    return is_own_block(view, old) && !((old ^ cell) & view->warp_bits);
}

static inline bool is_own_command(const struct view *view, uint64_t cell)
{
    return cell - view->command_first < view->command_size;
}

/* The same thread, at the same tick and in the same manner. */
static inline bool is_own(uint64_t old, uint64_t cell)
{
    return !((old ^ cell) & IDENTITY);
}

/* One thread's accesses to different bytes of a word make one cell. */
static inline uint64_t merged(uint64_t old, uint64_t cell)
{
    return is_own(old, cell) ? cell | (old & BYTES) : cell;
}

/* Keeps the old read unless it comes before this one, or matters less. `whole` is the view that `view` may be a copy
 * of. */
static inline __attribute__((always_inline)) void note_read(const struct view *view, struct view *whole, size_t word,
                                                            uint64_t cell)
{
    uint64_t *place = &view->cells.reads[word], old = load(place);
    if (old < view->horizon) {
        store(place, cell);
    } else if (!is_own_block(view, old)) {
        if (is_own_command(view, old) ? is_flag(old) && !is_flag(cell) : rh_check_command_precedes(whole, old))
            store(place, cell);
    } else if (old < view->barrier) {
        store(place, cell);
    } else if (!((old ^ cell) & view->warp_bits)) {
        if (old < view->now || (is_flag(old) && !is_flag(cell))) {
            store(place, cell);
        } else if (manner_of(old) == RH_MANNER_PLAIN && thread_of(old) == thread_of(cell)) {
            store(place, old | (cell & BYTES));
        } else if (manner_of(old) == RH_MANNER_PLAIN) {
            __atomic_store_n(&view->cells.seconds[word], (uint32_t)cell, __ATOMIC_RELAXED);
            store(place, old | SEVERAL << MANNER_SHIFT);
        }
    }
}

/* Whether note_read() keeps any cell of this tick, warp and manner. */
static inline bool read_stands(const struct view *view, uint64_t old, uint64_t cell)
{
    if (old < view->horizon || is_flag(old))
        return false;
    if (!is_own_block(view, old))
        return is_own_command(view, old);
    return old >= view->barrier && (!is_own_warp(view, old, cell) || (old >= view->now && manner_of(old) == SEVERAL));
}

#endif
