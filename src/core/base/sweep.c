#include "core/base/sweep.h"

#include <string.h>

#include "system/workers.h"
#include "util/macros.h"

/* A copy or fill is shared among the workers in pieces of this size, if it has at least four. */
enum { PIECE_SIZE = 256 << 10, PARALLEL_SIZE = 4 * PIECE_SIZE };

/* A box of bytes, taken as one run in the order of its rows. */
struct sweep {
    const struct rh_region *to, *from; /* no `from` in a fill */
    struct rh_extent extent;
    uint32_t pattern;
};

/* `to` is a multiple of the pattern's period. */
static void fill_bytes(char *to, size_t size, uint32_t pattern)
{
    if (pattern == (pattern & 0xff) * 0x01010101u) {
        memset(to, (int)(pattern & 0xff), size);
        return;
    }
    uint32_t line[16];
    for (size_t i = 0; i < RH_COUNT(line); i++)
        line[i] = pattern;
    for (; size >= sizeof line; to += sizeof line, size -= sizeof line)
        memcpy(to, line, sizeof line);
    memcpy(to, line, size);
}

static size_t total_size(const struct sweep *sweep)
{
    return sweep->extent.width * sweep->extent.height * sweep->extent.depth;
}

static void sweep_bytes(const struct sweep *sweep, size_t start, size_t end)
{
    const struct rh_extent *extent = &sweep->extent;
    size_t x = start % extent->width, y = start / extent->width % extent->height;
    for (size_t z = start / extent->width / extent->height; start < end; x = 0) {
        size_t size = RH_MIN(extent->width - x, end - start);
        if (sweep->from)
            memmove(rh_region_at(sweep->to, x, y, z), rh_region_at(sweep->from, x, y, z), size);
        else
            fill_bytes(rh_region_at(sweep->to, x, y, z), size, sweep->pattern);
        start += size;
        if (++y == extent->height) {
            y = 0;
            z++;
        }
    }
}

static void sweep_piece(void *context, size_t index)
{
    sweep_bytes(context, index * PIECE_SIZE, RH_MIN((index + 1) * PIECE_SIZE, total_size(context)));
}

static bool overlaps(const struct sweep *sweep)
{
    size_t x = sweep->extent.width, y = sweep->extent.height - 1, z = sweep->extent.depth - 1;
    return sweep->from && (uintptr_t)sweep->to->address < (uintptr_t)rh_region_at(sweep->from, x, y, z) &&
           (uintptr_t)sweep->from->address < (uintptr_t)rh_region_at(sweep->to, x, y, z);
}

static void run_sweep(struct sweep *sweep)
{
    size_t size = total_size(sweep);
    if (size < PARALLEL_SIZE || overlaps(sweep))
        sweep_bytes(sweep, 0, size);
    else
        rh_workers_each(rh_divide_up(size, PIECE_SIZE), sweep_piece, sweep);
}

void rh_host_copy(const struct rh_copy *copy)
{
    run_sweep(&(struct sweep){&copy->to, &copy->from, copy->extent, 0});
}

void rh_host_fill(const struct rh_fill *fill)
{
    uint32_t repeat = fill->element_size == 1 ? 0x01010101 : fill->element_size == 2 ? 0x00010001 : 1;
    run_sweep(&(struct sweep){&fill->to, NULL, fill->extent, fill->value * repeat});
}
