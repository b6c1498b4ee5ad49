/* A byte that has been written stays so. Most memory is written from its start and in full, and from then on
 * `written` answers for it without a look at the marks. */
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

void rh_check_copy_marks(struct rh_check_region *to, size_t offset, const struct rh_check_region *from,
                         size_t from_offset, size_t size)
{
    if (offset + size <= written_of(to))
        return;
    size_t written = written_of(from), known = written > from_offset ? RH_MIN(written - from_offset, size) : 0;
    rh_check_mark(to, offset, known);
    for (size_t i = known; i < size; i++)
        if (from->marks[from_offset + i])
            to->marks[offset + i] = 1;
}

size_t rh_check_count_unwritten(const struct rh_check_region *region, size_t offset, size_t size)
{
    size_t count = 0;
    for (size_t i = RH_MAX(offset, written_of(region)); i < offset + size; i++)
        count += !region->marks[i];
    return count;
}
