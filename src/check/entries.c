/* Which accesses a line's records keep.
 *
 * Of several reads that nothing orders, the first warp's is kept. Warps and blocks run one after another, so a later
 * write comes from the last of them, and conflicts with the first if with any. The lanes of a warp do run together, so
 * a second reader from the same warp is kept too, and so are other streams', unless they are many. Atomics are kept as
 * reads are. */
#include "check/cells.h"

enum { CROWD = 64 }; /* entries in a record */

/* A record that is being changed. */
struct change {
    struct rh_check_view *view;
    struct rh_check_record *record;
    struct rh_check_entry *entries, only;
    unsigned count;
    uint64_t settled;
};

INLINE void put(struct rh_check_entry *place, const struct rh_check_entry *entry)
{
    place->cell = entry->cell;
    place->bytes = entry->bytes;
    place->map = entry->map;
}

INLINE void open_record(struct change *change, struct rh_check_view *view, struct rh_check_record *record)
{
    change->view = view;
    change->record = record;
    change->entries = rh_check_entries(record, &change->count);
    change->settled = is_current(view, record->only.cell) ? record->settled : 0;
    if (!rh_check_listed(record)) {
        put(&change->only, &record->only);
        change->entries = &change->only;
    }
}

/* Returns whether the entry is gone, and the last has its place. */
INLINE bool trim(struct change *change, struct rh_check_entry *entry, uint64_t bytes)
{
    if (entry->bytes &= ~bytes)
        return false;
    if (entry != &change->entries[--change->count])
        *entry = change->entries[change->count];
    return true;
}

/* Two threads' bytes that lie alike make a pattern, which others are likely to follow. */
INLINE bool learn(struct rh_check_entry *old, const struct rh_check_entry *access)
{
    int first = __builtin_ctzll(old->bytes), stride = __builtin_ctzll(access->bytes) - first;
    int step = thread_of(access->cell) - thread_of(old->cell);
    if (stride_of(old) || stride_of(access) || stride <= 0 || step != (int8_t)step ||
        (old->bytes & ~below(first + stride)) || (access->bytes & ~below(first + 2 * stride)))
        return false;
    old->map = map_of(first, stride, step);
    return true;
}

INLINE bool joins(struct rh_check_entry *old, const struct rh_check_entry *access, unsigned size)
{
    if (!differ_in_thread_alone(old->cell, access->cell) || !(continues(old, access, size) || learn(old, access)))
        return false;
    old->bytes |= access->bytes;
    return true;
}

/* The last few are the likely ones. */
INLINE bool joins_any(struct rh_check_entry *entries, unsigned count, const struct rh_check_entry *access,
                      unsigned size)
{
    enum { TRIES = 3 };
    for (unsigned back = 1; back <= RH_MIN(count, TRIES); back++)
        if (joins(&entries[count - back], access, size))
            return true;
    return false;
}

/* The record's list, with room for one more than `count`; NULL if there is none. */
INLINE struct rh_check_entry *longer_list(const struct rh_check_view *view, struct rh_check_record *record,
                                          unsigned count)
{
    return rh_check_list_holds(record->only.list, count + 1) || rh_check_grow_list(view->probe->cells, record)
               ? rh_check_list_of(record)
               : NULL;
}

/* The cell that stands for a list which has had `cell` added. */
INLINE uint64_t latest_with(const struct rh_check_view *view, uint64_t old, uint64_t cell)
{
    bool has_several = manner_of(cell) == SEVERAL || (manner_of(old) == SEVERAL && old >= view->horizon);
    return (RH_MAX(old, cell) & ~(uint64_t)MANNER_MASK) | (has_several ? SEVERAL : 0);
}

void rh_check_append(struct rh_check_view *view, struct rh_check_record *record, uint64_t cell, uint64_t bytes,
                     uint32_t map, unsigned size)
{
    const struct rh_check_entry access = {cell, bytes, .map = map};
    unsigned count = rh_check_listed(record);
    uint64_t settled =
        (is_current(view, record->only.cell) ? record->settled : 0) | (view->probe->only_reads ? bytes : 0);
    struct rh_check_entry only = {latest_with(view, record->only.cell, cell), record->only.bytes | bytes,
                                  .map = map_of(0, (int)count, 0)};
    if (!count && joins(&record->only, &access, size)) {
        put(&only, &record->only);
    } else if (record->only.cell >> TICK_SHIFT < cell >> TICK_SHIFT ||
               !joins_any(count ? rh_check_list_of(record) : NULL, count, &access, size)) {
        struct rh_check_entry *list = longer_list(view, record, RH_MAX(count, 1));
        if (!list)
            return;
        if (!count)
            put(&list[count++], &record->only);
        put(&list[count++], &access);
        only.map = map_of(0, (int)count, 0);
    }
    set_record(record, &only, is_current(view, only.cell) ? settled : 0);
}

INLINE void add(struct change *change, const struct rh_check_entry *access, unsigned size)
{
    if (joins_any(change->entries, change->count, access, size))
        return;
    if (change->count) {
        struct rh_check_entry *list = longer_list(change->view, change->record, change->count);
        if (!list)
            return;
        if (change->entries == &change->only)
            put(list, &change->only);
        change->entries = list;
    }
    put(&change->entries[change->count++], access);
}

/* `cell` is the only one that may be new. */
INLINE void close_record(struct change *change, uint64_t cell)
{
    struct rh_check_entry only = {0};
    if (change->count == 1) {
        put(&only, change->entries);
    } else if (change->count) {
        only.cell = latest_with(change->view, change->record->only.cell, cell);
        only.map = map_of(0, (int)change->count, 0);
        for (unsigned i = 0; i < change->count; i++)
            only.bytes |= change->entries[i].bytes;
    }
    set_record(change->record, &only, is_current(change->view, only.cell) ? change->settled : 0);
}

uint64_t rh_check_same_owners(const struct rh_check_entry *old, const struct rh_check_entry *access)
{
    uint64_t left = old->bytes & access->bytes, same = 0;
    if (stride_of(old) && stride_of(old) == stride_of(access) && step_of(old) == step_of(access) &&
        (step_of(old) == 1 || step_of(old) == -1)) {
        int shift = offset_of(access) - offset_of(old) -
                    (thread_of(access->cell) - thread_of(old->cell)) * step_of(old) * stride_of(old);
        if (!shift || shift >= stride_of(old) || -shift >= stride_of(old))
            return shift ? 0 : left;
    }
    while (left) {
        int thread = thread_at(access, __builtin_ctzll(left));
        uint64_t own = bytes_of(access, thread, thread);
        same |= own & bytes_of(old, thread, thread);
        left &= ~own;
    }
    return same;
}

/* The bytes for which other entries stand. */
struct cover {
    uint64_t for_good; /* whatever else the command does */
    uint64_t for_now;  /* until time moves on */
    uint64_t lanes[2]; /* by one other lane of the warp, and by two */
    uint64_t unlike;   /* have an entry that a later access of this manner may conflict with */
};

/* Returns the bytes of an entry of this command that the access takes the place of. */
INLINE uint64_t weigh(const struct rh_check_view *view, const struct rh_check_entry *old,
                      const struct rh_check_entry *access, struct cover *cover)
{
    bool is_alike = manner_of(old->cell) == manner_of(access->cell) || !(is_flag(old->cell) || is_flag(access->cell));
    uint64_t bytes = old->bytes & access->bytes, over = 0;
    if (!is_alike)
        cover->unlike |= bytes;
    if (!is_own_block(view, old->cell)) {
        cover->for_good |= is_alike ? bytes : 0;
        return 0;
    }
    uint64_t own = bytes & bytes_of_warp(view, old, thread_of(access->cell));
    if (old->cell < view->now)
        over = old->cell < view->barrier ? bytes : own;
    if (!is_alike)
        return outlasts(old->cell, access->cell) ? 0 : over;
    *(view->has_phases ? &cover->for_now : &cover->for_good) |= bytes & ~own & ~over;
    if (!(own &= ~over))
        return over;
    uint64_t same = manner_of(old->cell) == SEVERAL ? 0 : rh_check_same_owners(old, access);
    cover->for_now |= manner_of(access->cell) == SEVERAL ? 0 : same;
    cover->lanes[1] |= cover->lanes[0] & own & ~same;
    cover->lanes[0] |= own & ~same;
    cover->lanes[1] |= manner_of(old->cell) == SEVERAL ? own : 0;
    return over;
}

void rh_check_note(struct rh_check_view *view, struct rh_check_record *record, const struct rh_check_entry *access,
                   unsigned size)
{
    struct change change;
    struct cover cover = {0};
    struct rh_check_entry kept = *access;
    open_record(&change, view, record);
    if (view->is_shared && record->only.cell < view->past)
        change.count = 0;
    for (unsigned i = 0; i < change.count;) {
        struct rh_check_entry *old = &change.entries[i];
        uint64_t over = old->bytes & kept.bytes;
        if (!over || old->cell < view->past) {
            over = outlasts(old->cell, kept.cell) && old->cell >= view->probe->floor ? 0 : over;
        } else if (is_own_block(view, old->cell) || (!view->is_shared && is_own_command(view, old->cell))) {
            cover.for_good |= view->probe->only_reads && !is_flag(old->cell) ? over : 0;
            over = view->probe->only_reads && !is_flag(old->cell) ? 0 : weigh(view, old, &kept, &cover);
        } else if (!rh_check_command_precedes(view, old->cell)) {
            cover.unlike |= over;
            cover.for_now |= change.count > CROWD && !is_flag(old->cell) ? over : 0;
            over = 0;
        } else if (outlasts(old->cell, kept.cell) && rh_check_has_ended(view, old->cell)) {
            over = 0;
        }
        i += !over || !trim(&change, old, over);
    }
    uint64_t settled =
        view->probe->only_reads ? kept.bytes : cover.for_good | (view->has_warp_times ? 0 : cover.lanes[1]);
    if (view->probe->writes ? manner_of(kept.cell) == RH_MANNER_ATOMIC : !is_flag(kept.cell))
        change.settled |= view->probe->writes ? settled & ~cover.unlike : settled;
    if (kept.bytes &= ~(cover.for_good | cover.for_now | cover.lanes[1]))
        add(&change, &kept, size);
    close_record(&change, kept.bytes ? kept.cell : 0);
}

void rh_check_overwrite(struct rh_check_view *view, struct rh_check_record *record, const struct rh_check_entry *access,
                        unsigned size, uint64_t spared)
{
    struct change change;
    uint64_t bytes = access->bytes & ~spared;
    open_record(&change, view, record);
    for (unsigned i = 0; i < change.count;)
        i += !(change.entries[i].bytes & bytes) || !trim(&change, &change.entries[i], bytes);
    change.settled &= ~access->bytes;
    add(&change, access, size);
    close_record(&change, access->cell);
}
