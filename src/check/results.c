/* Looks for results that nothing computed, in a copy from a device to the host. Whether the host goes on to use them
 * cannot be seen, so the copy itself is the fault. */
#include "check/run.h"

/* Bytes. In a copy that may be of one struct, a gap that may be its padding says nothing. */
enum { LARGEST_STRUCT = 64, MOST_PADDING = 15 };

/* Runs of unwritten bytes, in the order of the copy's rows. */
struct gaps {
    struct rh_range open, longest;
    bool repeats; /* another is as long as the longest */
};

static void end_gap(struct gaps *gaps)
{
    if (gaps->open.size >= gaps->longest.size) {
        gaps->repeats = gaps->open.size == gaps->longest.size;
        gaps->longest = gaps->open;
    }
    gaps->open.size = 0;
}

static void find_gaps(struct gaps *gaps, const struct rh_check_region *region, size_t offset, size_t size)
{
    for (size_t end = offset + size; offset < end;) {
        size_t first = rh_check_next_unwritten(region, offset, end);
        if (first != offset)
            end_gap(gaps);
        if (first == end)
            break;
        const uint8_t *after = memchr(region->marks + first, 1, end - first);
        offset = after ? RH_MAX((size_t)(after - region->marks), first + 1) : end;
        if (!gaps->open.size)
            gaps->open.start = (char *)region->start + first;
        gaps->open.size += offset - first;
    }
}

/* The padding of structs and of rows comes again and again, so only a gap that is longer than all others counts. */
void rh_check_results(const struct rh_check_run *run, const struct rh_check_region *region)
{
    const struct rh_copy *copy = &run->work->copy;
    const struct rh_extent *extent = &copy->extent;
    struct gaps gaps = {0};
    for (size_t row = 0; region->written < region->size && row < extent->height * extent->depth; row++) {
        uintptr_t start = (uintptr_t)rh_region_at(&copy->from, 0, row % extent->height, row / extent->height);
        if (rh_check_region_holds(region, start, extent->width))
            find_gaps(&gaps, region, start - region->start, extent->width);
    }
    end_gap(&gaps);
    size_t size = gaps.longest.size, copied = extent->width * extent->height * extent->depth;
    if (!size || gaps.repeats || (copied <= LARGEST_STRUCT && size <= MOST_PADDING && size < copied))
        return;
    uintptr_t address = (uintptr_t)gaps.longest.start;
    rh_check_record(&(struct rh_check_fault){.kind = RH_CHECK_UNINITIALIZED,
                                             .problem = "that nothing has written, for the host",
                                             .size = size,
                                             .party = rh_check_party_of(&run->command, 0, 0, 0, "read"),
                                             .memory = rh_check_describe(region, address, address)});
}
