/* Short ways for the commonest calls of rh_check_access(): plain accesses that lie well inside their memory. A
 * site gets one once it has shown its pattern. What a short way leaves half done, the long way does again. */
#include "check/planes.h"
#include "check/sweep.h"

#define QUICK(name)                                                                                                    \
    static bool name(const struct rh_check_probe *probe, uint32_t thread, uint64_t lanes, const uintptr_t *starts,     \
                     const char *values)

INLINE unsigned group_of(const struct rh_check_probe *probe)
{
    return probe->pattern & 0xff;
}

INLINE int64_t lane_stride(const struct rh_check_probe *probe)
{
    return probe->pattern >> 8;
}

INLINE bool is_within(const struct rh_check_probe *probe, uintptr_t start)
{
    return start - probe->lowest <= probe->leeway && !(start & probe->odd_bits);
}

INLINE int16_t *number_at(const struct rh_check_probe *probe, uintptr_t address)
{
    return probe->plane.numbers + ((address - probe->cells->base) >> probe->plane.shift);
}

QUICK(decline)
{
    (void)probe, (void)thread, (void)lanes, (void)starts, (void)values;
    return false;
}

QUICK(stamp_rows)
{
    (void)thread, (void)values;
    if (lanes != probe->all_lanes || !plane_serves(probe, 0))
        return false;
    for (const uintptr_t *end = starts + probe->groups; starts < end; starts++) {
        if (!is_within(probe, *starts))
            return false;
        stamp_row(number_at(probe, *starts), probe->numbers, probe->plane);
    }
    return true;
}

/* Two groups that go down neighbouring columns. */
INLINE void stamp_pairs(int16_t *place, int64_t step, unsigned count, struct rh_check_seat seat)
{
    /* No number has its top bit set, so that shows which are below the first. */
    const uint32_t ones = 0x10001, tops = 0x80008000;
    uint32_t numbers = seat.number * ones, bias = tops - seat.first * ones, old;
    for (; count; count--, place += step) {
        memcpy(&old, place, sizeof old);
        if (~(old + bias) & tops)
            memcpy(place, &numbers, sizeof numbers);
    }
}

QUICK(stamp_strides)
{
    (void)thread, (void)values;
    if (lanes != probe->all_lanes || !plane_serves(probe, 0))
        return false;
    struct rh_check_seat seat = probe->plane;
    int64_t step = lane_stride(probe) >> seat.shift;
    for (const uintptr_t *end = starts + probe->groups; starts < end; starts++) {
        if (!is_within(probe, *starts))
            return false;
        int16_t *place = number_at(probe, *starts);
        if (starts + 1 < end && starts[1] - starts[0] == probe->site->size && is_within(probe, starts[1])) {
            stamp_pairs(place, step, group_of(probe), seat);
            starts++;
            continue;
        }
        for (unsigned left = group_of(probe); left; left -= 2, place += 2 * step) {
            stamp_one(place, seat);
            stamp_one(place + step, seat);
        }
    }
    return true;
}

QUICK(stamp_scattered)
{
    (void)thread, (void)values;
    if (!plane_serves(probe, 0))
        return false;
    struct rh_check_seat seat = probe->plane;
    uintptr_t lowest = probe->lowest, leeway = probe->leeway, odd_bits = probe->odd_bits;
    int16_t *numbers = number_at(probe, lowest);
    EACH_LANE (i, lanes) {
        uintptr_t offset = starts[i] - lowest;
        if (offset > leeway || offset & odd_bits)
            return false;
        stamp_one(numbers + (offset >> seat.shift), seat);
    }
    return true;
}

/* Whether the marks have no say up to there. */
INLINE bool is_written(const struct rh_check_probe *probe, uintptr_t end)
{
    return end - probe->region->start <= atomic_load_explicit(&probe->region->written, memory_order_relaxed);
}

INLINE void copy_values(char *to, const char *values, size_t size)
{
    enum { PIECE = 32 };
    if (size % PIECE)
        memcpy(to, values, size);
    for (size_t done = 0; !(size % PIECE) && done < size; done += PIECE)
        memcpy(to + done, values + done, PIECE);
}

/* In each group, the active lanes are a run. */
INLINE bool access_rows(const struct rh_check_probe *probe, enum mode mode, bool is_shared, uint32_t thread,
                        uint64_t lanes, const uintptr_t *starts, const char *values)
{
    struct rh_check_view *view = probe->view;
    unsigned group = group_of(probe), size = lane_stride(probe);
    uint64_t cell = aim_view(view, probe, thread);
    if (view->is_shared != is_shared)
        __builtin_unreachable();
    do {
        unsigned first = __builtin_ctzll(lanes), within = first & (group - 1);
        uint64_t own = lanes >> first & UINT64_MAX >> (64 - group + within);
        uintptr_t address = starts[first >> __builtin_ctz(group)] + (size_t)within * size;
        unsigned span = rh_check_lane_count(own) * size;
        struct rh_check_entry access = {.cell = cell + (first << THREAD_SHIFT), .map = map_of(0, (int)size, 1)};
        if (own & (own + 1) || !rh_check_lies_in(address, span, probe->start, probe->size) ||
            address & probe->odd_bits || (mode == READS && !is_written(probe, address + span)) ||
            !access_lines(view, mode, DENSE, &(struct rh_check_sweep){.size = size}, access, address, span))
            break;
        if (mode == WRITES && !is_written(probe, address + span))
            memset(probe->region->marks + (address - probe->region->start), 1, span);
        if (mode == WRITES && values)
            copy_values((char *)address, values + (size_t)first * size, span);
        lanes ^= own << first;
    } while (lanes);
    if (!is_shared)
        rh_check_unlock(&view->hold);
    return !lanes;
}

QUICK(read_rows)
{
    return access_rows(probe, READS, false, thread, lanes, starts, values);
}

QUICK(write_rows)
{
    return access_rows(probe, WRITES, false, thread, lanes, starts, values);
}

QUICK(read_shared_rows)
{
    return access_rows(probe, READS, true, thread, lanes, starts, values);
}

QUICK(write_shared_rows)
{
    return access_rows(probe, WRITES, true, thread, lanes, starts, values);
}

/* Each group goes down a column, beside the one before. So the same lane of all the groups makes a row. */
INLINE bool access_columns(const struct rh_check_probe *probe, enum mode mode, unsigned groups, unsigned size,
                           uint32_t thread, uint64_t lanes, const uintptr_t *starts, const char *values)
{
    struct rh_check_view *view = probe->view;
    unsigned group = group_of(probe), span = groups * size, lane = 0;
    int64_t stride = lane_stride(probe);
    for (unsigned i = 1; i < groups; i++)
        if (starts[i] != starts[0] + (size_t)i * size)
            return false;
    if (lanes != probe->all_lanes || !is_within(probe, starts[0]) || !is_within(probe, starts[groups - 1]) ||
        !is_written(probe, starts[0] + (group - 1) * stride + span))
        return false;
    uint64_t cell = aim_view(view, probe, thread), dead = RH_MIN(view->past, probe->floor);
    struct rh_check_line *lines = probe->cells->lines;
    size_t start = starts[0] - probe->cells->base;
    char *address = (char *)starts[0];
    /* sweep.c says why. A block's later warps find the lines at hand. */
    for (unsigned i = 0; !thread && i < group; i++) {
        __builtin_prefetch(&lines[(start + i * stride) / RH_CHECK_LINE]);
        __builtin_prefetch(address + i * stride);
    }
    for (; lane < group; lane++, address += stride, start += stride, cell += 1 << THREAD_SHIFT) {
        struct rh_check_line *line = &lines[start / RH_CHECK_LINE];
        int offset = start % RH_CHECK_LINE;
        struct rh_check_entry access = {cell, below((int)span) << offset, .map = map_of(offset, (int)size, (int)group)};
        if (offset + span > RH_CHECK_LINE)
            break;
        if (!view->is_shared)
            rh_check_lock(&view->hold, line, line);
        if (!access_line(view, mode, line, &access, size, dead))
            break;
        for (size_t i = 0; mode == WRITES && values && i < groups; i++)
            memcpy(address + i * size, values + (i * group + lane) * size, size);
    }
    rh_check_unlock(&view->hold);
    return lane == group;
}

QUICK(read_columns)
{
    return access_columns(probe, READS, probe->groups, probe->site->size, thread, lanes, starts, values);
}

QUICK(write_columns)
{
    /* Constants spare the calls that copy the values. */
    unsigned groups = probe->groups, size = probe->site->size;
    return size == 4 && groups == 2 ? access_columns(probe, WRITES, 2, 4, thread, lanes, starts, values)
           : size == 4              ? access_columns(probe, WRITES, groups, 4, thread, lanes, starts, values)
                                    : access_columns(probe, WRITES, groups, size, thread, lanes, starts, values);
}

static void choose_for_plane(struct rh_check_probe *probe, size_t size)
{
    int64_t stride = lane_stride(probe);
    size_t unit = (size_t)1 << probe->plane.shift;
    probe->numbers = (stride ? group_of(probe) : 1) * size / unit;
    probe->odd_bits |= unit - 1;
    if (stride % (int64_t)unit || probe->start % RH_MAX(unit, probe->site->alignment))
        return;
    if (probe->pattern == 1)
        probe->quick = size == unit ? stamp_scattered : decline;
    else if (!stride || stride == (int64_t)size)
        probe->quick = stamp_rows;
    else if (size == unit)
        probe->quick = stamp_strides;
}

static void choose_for_lines(struct rh_check_probe *probe, size_t size)
{
    int64_t stride = lane_stride(probe);
    if (probe->pattern == 1 || size > RH_CHECK_LINE || (probe->site->has_value && size != rh_check_value_size(size)))
        return;
    if (stride == (int64_t)size && probe->region->is_shared)
        probe->quick = probe->writes ? write_shared_rows : read_shared_rows;
    else if (stride == (int64_t)size)
        probe->quick = probe->writes ? write_rows : read_rows;
    else if (probe->groups > 1 && stride >= (int64_t)(probe->groups * size))
        probe->quick = probe->writes ? write_columns : read_columns;
}

void rh_check_quicken(struct rh_check_probe *probe, int64_t pattern)
{
    const struct rh_check_site *site = probe->site;
    const struct rh_check_region *region = probe->region;
    unsigned warp_size = probe->view->last_lane + 1;
    probe->pattern = pattern;
    probe->quick = decline;
    int64_t reach = lane_stride(probe) * (group_of(probe) - 1);
    size_t span = (reach < 0 ? -reach : reach) + site->size, length = probe->size;
    /* A plane's region has no writer, so what is unwritten stays so. */
    if (probe->plane.numbers && site->need && region->written < region->size)
        length = probe->start == region->start ? RH_MIN(region->written, length) : 0;
    if (site->manner != RH_MANNER_PLAIN || probe->has_readers || region->is_watched || region->is_heap ||
        !region->is_live || lane_stride(probe) % site->alignment || span > length)
        return;
    probe->lowest = probe->start - RH_MIN(reach, 0);
    probe->leeway = length - span;
    probe->odd_bits = site->alignment - 1;
    probe->all_lanes = UINT64_MAX >> (64 - warp_size);
    probe->groups = warp_size / group_of(probe);
    if (probe->plane.numbers)
        choose_for_plane(probe, site->size);
    else
        choose_for_lines(probe, site->size);
}
