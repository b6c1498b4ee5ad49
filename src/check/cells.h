/* What the parts of the race check share: the fields of a cell, and which thread has which bytes of an entry. */
#ifndef RH_CHECK_CELLS_H
#define RH_CHECK_CELLS_H

#include "check/run.h"

#define INLINE static inline __attribute__((always_inline))

enum { THREAD_SHIFT = 2, LOCATION_SHIFT = 12, TICK_SHIFT = 63 - RH_CHECK_TICK_BITS };
enum { STRIDE_SHIFT = 8, OFFSET_SHIFT = 16 }; /* in a map */
enum { MANNER_MASK = 3, THREAD_MASK = 0x3ff, LAST_LOCATION = 0xffff };

/* A manner that only cells have. In a write's: several threads stored this value. In a read's: the next thread read
 * these bytes too. */
enum { SEVERAL = 3 };

/* race.c: the rules. */

/* Whether the command of `old`, which is not this one, comes before all of this one; and before this access. */
bool rh_check_has_ended(struct rh_check_view *view, uint64_t old);
bool rh_check_command_precedes(struct rh_check_view *view, uint64_t old);
/* Whether no lane's part in an access needs a closer look because of the record, which is one of reads or of writes. */
bool rh_check_is_harmless(struct rh_check_view *view, struct rh_check_record *record, bool of_reads,
                          const struct rh_check_entry *access);
/* Judges, reports and records any access by one thread. `value` is what it stores, and may be NULL. Returns whether it
 * races. */
bool rh_check_judge(struct rh_check_view *view, uint64_t cell, uintptr_t address, size_t size, const char *value);
/* Reports a write's race with a read whose cell has no block or thread. */
void rh_check_report_reader(const struct rh_check_view *view, uintptr_t address, uint64_t old, uint64_t cell);
struct rh_check_party rh_check_some_reader(const struct rh_check_command *command, uint32_t location);

/* planes.c */

/* Gives the probe a seat in a plane, if there is one that it may use. */
void rh_check_join_plane(struct rh_check_run *run, struct rh_check_probe *probe);
/* Before a command writes to a region. Returns whether its writes must look at the planes, which this does for one. */
bool rh_check_join_writers(const struct rh_check_run *run, struct rh_check_cells *cells);
void rh_check_look_at_planes(struct rh_check_view *view, uint64_t cell, uintptr_t address, size_t size);
bool rh_check_find_unawaited_reader(const struct rh_check_cells *cells, uintptr_t address, size_t size,
                                    struct rh_check_party *party);

/* entries.c: what is kept. `size` is that of each thread's part in the access. */

/* For bytes that the record has none of. */
void rh_check_append(struct rh_check_view *view, struct rh_check_record *record, uint64_t cell, uint64_t bytes,
                     uint32_t map, unsigned size);
/* For reads and atomics, of which several may stand side by side. */
void rh_check_note(struct rh_check_view *view, struct rh_check_record *record, const struct rh_check_entry *access,
                   unsigned size);
/* For a write, which takes the place of all before it but those in `spared`. */
void rh_check_overwrite(struct rh_check_view *view, struct rh_check_record *record, const struct rh_check_entry *access,
                        unsigned size, uint64_t spared);
/* The bytes that one thread has in both. */
uint64_t rh_check_same_owners(const struct rh_check_entry *old, const struct rh_check_entry *access);

INLINE unsigned manner_of(uint64_t cell)
{
    return cell & MANNER_MASK;
}

INLINE int thread_of(uint64_t cell)
{
    return cell >> THREAD_SHIFT & THREAD_MASK;
}

INLINE uint64_t with_thread(uint64_t cell, int thread)
{
    return (cell & ~((uint64_t)THREAD_MASK << THREAD_SHIFT)) | (uint64_t)thread << THREAD_SHIFT;
}

INLINE uint32_t map_of(int offset, int stride, int step)
{
    return (uint32_t)offset << OFFSET_SHIFT | (uint32_t)stride << STRIDE_SHIFT | (uint8_t)step;
}

INLINE int offset_of(const struct rh_check_entry *entry)
{
    return (int32_t)entry->map >> OFFSET_SHIFT;
}

INLINE int stride_of(const struct rh_check_entry *entry)
{
    return (uint8_t)(entry->map >> STRIDE_SHIFT);
}

INLINE int step_of(const struct rh_check_entry *entry)
{
    return (int8_t)entry->map;
}

INLINE bool is_flag(uint64_t cell)
{
    return manner_of(cell) == RH_MANNER_VOLATILE || manner_of(cell) == RH_MANNER_ATOMIC;
}

/* Other threads' flags may race with a plain access, though not with a flag that came after it. */
INLINE bool outlasts(uint64_t old, uint64_t cell)
{
    return is_flag(cell) && !is_flag(old);
}

INLINE bool is_own_block(const struct rh_check_view *view, uint64_t cell)
{
    return cell - view->own_first < view->own_size;
}

INLINE bool is_own_command(const struct rh_check_view *view, uint64_t cell)
{
    return cell - view->command_first < view->command_size;
}

/* Whether a record with this latest cell has `settled` for this view. */
INLINE bool is_current(const struct rh_check_view *view, uint64_t cell)
{
    return cell - view->current_first < view->current_size;
}

/* The bytes of a line that lie before this offset, which may be outside it. */
INLINE uint64_t below(int offset)
{
    return offset <= 0 ? 0 : offset >= RH_CHECK_LINE ? UINT64_MAX : (UINT64_C(1) << offset) - 1;
}

/* The number is above -2048. */
INLINE int divide_down(int number, int divisor)
{
    enum { BIAS = 2048 };
    return (int)((unsigned)(number + BIAS * divisor) / (unsigned)divisor) - BIAS;
}

INLINE int thread_at(const struct rh_check_entry *entry, int byte)
{
    return thread_of(entry->cell) +
           (stride_of(entry) ? step_of(entry) * divide_down(byte - offset_of(entry), stride_of(entry)) : 0);
}

/* The entry's bytes that belong to the threads from `first` to `last`. */
INLINE uint64_t bytes_of(const struct rh_check_entry *entry, int first, int last)
{
    int thread = thread_of(entry->cell), step = step_of(entry);
    if (!stride_of(entry))
        return first <= thread && thread <= last ? entry->bytes : 0;
    int low = step > 0 ? first - thread : thread - last, high = step > 0 ? last - thread : thread - first;
    if ((step = step > 0 ? step : -step) > 1) {
        low = divide_down(low + step - 1, step);
        high = divide_down(high, step);
    }
    return entry->bytes & below(offset_of(entry) + (high + 1) * stride_of(entry)) &
           ~below(offset_of(entry) + low * stride_of(entry));
}

INLINE uint64_t bytes_of_warp(const struct rh_check_view *view, const struct rh_check_entry *entry, int thread)
{
    return bytes_of(entry, thread & ~view->last_lane, thread | view->last_lane);
}

/* Whether `old` would give each byte of the access to the thread that has it. It may say no in error. The access's step
 * is -1 or a power of two.  */
INLINE bool continues(const struct rh_check_entry *old, const struct rh_check_entry *access, unsigned size)
{
    int threads = thread_of(access->cell) - thread_of(old->cell);
    if (!threads && old->map == access->map)
        return true;
    if (step_of(access) > 1)
        return (uint16_t)old->map == (uint16_t)access->map &&
               (offset_of(access) - offset_of(old)) * step_of(old) == threads * stride_of(old) &&
               !(threads & (step_of(old) - 1));
    if (stride_of(access))
        return (uint16_t)old->map == (uint16_t)access->map &&
               (unsigned)(offset_of(access) - offset_of(old) - threads * step_of(old) * stride_of(old)) <=
                   stride_of(old) - size;
    if (!step_of(old))
        return !stride_of(old) && !threads;
    int index =
        step_of(old) == 1 ? threads : divide_down(__builtin_ctzll(access->bytes) - offset_of(old), stride_of(old));
    int start = offset_of(old) + index * stride_of(old);
    return index * step_of(old) == threads && __builtin_ctzll(access->bytes) >= start &&
           RH_CHECK_LINE - __builtin_clzll(access->bytes) <= start + stride_of(old);
}

INLINE bool differ_in_thread_alone(uint64_t a, uint64_t b)
{
    return !((a ^ b) & ~((uint64_t)THREAD_MASK << THREAD_SHIFT));
}

/* Workers look at the cell and `settled` of a record without its lock, the cell first. So that changes last. */

INLINE uint64_t latest_of(const struct rh_check_record *record)
{
    return __atomic_load_n(&record->only.cell, __ATOMIC_ACQUIRE);
}

INLINE bool is_settled(const struct rh_check_view *view, const struct rh_check_record *record, uint64_t bytes)
{
    return is_current(view, latest_of(record)) && !(bytes & ~__atomic_load_n(&record->settled, __ATOMIC_RELAXED));
}

INLINE void set_record(struct rh_check_record *record, const struct rh_check_entry *only, uint64_t settled)
{
    record->only.bytes = only->bytes;
    record->only.map = only->map;
    __atomic_store_n(&record->settled, settled, __ATOMIC_RELAXED);
    __atomic_store_n(&record->only.cell, only->cell, __ATOMIC_RELEASE);
}

INLINE struct rh_check_line *line_at(const struct rh_check_view *view, uintptr_t address)
{
    return &view->probe->cells->lines[(address - view->probe->cells->base) / RH_CHECK_LINE];
}

#endif
