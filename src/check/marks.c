/* A byte that has been written stays so while a kernel runs. Most memory is written from its start and in full, and
 * from then on `written` answers for it without a look at the marks. */
#include "check/region.h"

static size_t written_of(const struct rh_check_region *region)
{
    return atomic_load_explicit(&region->written, memory_order_relaxed);
}

static void raise_written(struct rh_check_region *region, size_t end)
{
    size_t seen = written_of(region);
    while (seen < end && !atomic_compare_exchange_weak(&region->written, &seen, end))
        continue;
}

size_t rh_check_advance(struct rh_check_region *region)
{
    size_t written = written_of(region);
    if (written == region->size || !region->marks[written])
        return written;
    const uint8_t *gap = memchr(region->marks + written, 0, region->size - written);
    written = gap ? (size_t)(gap - region->marks) : region->size;
    raise_written(region, written);
    return written;
}

void rh_check_mark(struct rh_check_region *region, size_t offset, size_t size)
{
    enum { WORTH_SPARING = 4096 };
    size_t written = written_of(region);
    if (offset + size <= written)
        return;
    if (offset <= written && size >= WORTH_SPARING)
        raise_written(region, offset + size);
    else
        memset(region->marks + offset, 1, size);
}

/* Of what the host may have written unseen, the marks are brought up to date only when they are asked for. That
 * changes nothing that the region stands for, so it is done to a constant one too. */
static void catch_up(const struct rh_check_region *region, size_t offset, size_t size)
{
    size_t first = RH_MAX(offset, written_of(region));
    if (region->is_host_visible && first < offset + size && memchr(region->marks + first, 0, offset + size - first))
        rh_check_mark_touched((struct rh_check_region *)region, offset, size);
}

void rh_check_copy_marks(struct rh_check_region *to, size_t offset, const struct rh_check_region *from,
                         size_t from_offset, size_t size)
{
    if (offset + size <= written_of(to))
        return;
    catch_up(from, from_offset, size);
    size_t written = written_of(from), known = written > from_offset ? RH_MIN(written - from_offset, size) : 0;
    rh_check_mark(to, offset, known);
    for (size_t i = known; i < size; i++)
        if (from->marks[from_offset + i])
            to->marks[offset + i] = 1;
}

/* The bytes from `end` on keep their state, which their marks now have to say. */
static void lower_written(struct rh_check_region *region, size_t end)
{
    for (size_t seen = written_of(region); seen > end;) {
        memset(region->marks + end, 1, seen - end);
        if (atomic_compare_exchange_strong(&region->written, &seen, end))
            break;
    }
}

void rh_check_replace_marks(struct rh_check_region *to, size_t offset, const struct rh_check_region *from,
                            size_t from_offset, size_t size)
{
    size_t gap = to->marks && !to->is_written_unseen ? rh_check_next_unwritten(from, from_offset, from_offset + size)
                                                     : from_offset + size;
    size_t known = gap - from_offset;
    if (known == size) {
        rh_check_mark(to, offset, size);
        return;
    }
    lower_written(to, offset + known);
    memmove(to->marks + offset + known, from->marks + gap, size - known);
    rh_check_mark(to, offset, known);
}

size_t rh_check_next_unwritten(const struct rh_check_region *region, size_t offset, size_t end)
{
    catch_up(region, offset, end - offset);
    offset = RH_MAX(offset, written_of(region));
    const uint8_t *gap = offset < end ? memchr(region->marks + offset, 0, end - offset) : NULL;
    return gap ? (size_t)(gap - region->marks) : end;
}

size_t rh_check_count_unwritten(const struct rh_check_region *region, size_t offset, size_t size)
{
    catch_up(region, offset, size);
    size_t count = 0;
    for (size_t i = RH_MAX(offset, written_of(region)); i < offset + size; i++)
        count += !region->marks[i];
    return count;
}
