/* Puts the rows of a triangle into levels, so that those of one level can be worked on at once. */
#include <stdlib.h>

#include "libraries/sparse/work.h"

enum { SMALL_LEVEL = 2 * RH_BLOCK }; /* a run of such levels is one launch, of one block */

static void *download(struct rh_job *job, const struct rh_indices *indices, int64_t count)
{
    void *copy = calloc(count + 1, rh_size_of(indices->type));
    if (rh_job_note(job, copy ? RH_OK : RH_NO_MEMORY) && indices->address)
        rh_job_copy(job, copy, indices->address, count * rh_size_of(indices->type), hipMemcpyDeviceToHost);
    return copy;
}

/* `a` is on the host. */
static enum rh_status level_rows(struct rh_levels *levels, const struct rh_matrix *a, int64_t *level_of)
{
    int64_t base = a->style.base;
    for (int64_t n = 0; n < a->rows; n++) {
        int64_t row = a->style.is_upper ? a->rows - 1 - n : n, level = 0;
        int64_t start = rh_most(rh_index(&a->major, row) - base, 0), end = rh_index(&a->major, row + 1) - base;
        bool has_diagonal = a->style.has_unit_diagonal;
        if (end > a->count)
            return RH_BAD_VALUE;
        for (int64_t k = start; k < end; k++) {
            int64_t column = rh_index(&a->minor, k) - base;
            if (column < 0 || column >= a->rows)
                return RH_BAD_VALUE;
            has_diagonal |= column == row;
            if (a->style.is_upper ? column > row : column < row)
                level = rh_most(level, level_of[column] + 1);
        }
        if (!has_diagonal && (uint64_t)row < (uint64_t)levels->first_without_diagonal)
            levels->first_without_diagonal = row;
        level_of[row] = level;
        levels->starts[level + 2]++;
        levels->count = rh_most(levels->count, level + 1);
    }
    return RH_OK;
}

static void order_rows(struct rh_job *job, struct rh_levels *levels, const struct rh_matrix *a, int64_t *order)
{
    struct rh_matrix host = *a;
    int64_t *level_of = calloc(a->rows + 1, sizeof *level_of);
    host.major.address = download(job, &a->major, a->rows + 1);
    host.minor.address = download(job, &a->minor, a->count);
    if (rh_job_note(job, level_of ? RH_OK : RH_NO_MEMORY) && level_of && host.major.address && host.minor.address &&
        rh_job_note(job, level_rows(levels, &host, level_of))) {
        /* Each start is one place late, until its rows have been dealt. */
        for (int64_t level = 0; level < levels->count; level++)
            levels->starts[level + 2] += levels->starts[level + 1];
        for (int64_t row = 0; row < a->rows; row++)
            order[levels->starts[level_of[row] + 1]++] = row;
    }
    free(host.major.address);
    free(host.minor.address);
    free(level_of);
}

static int64_t *keep(struct rh_job *job, int64_t **room, const void *from, int64_t count, hipMemcpyKind kind)
{
    int64_t *kept = *room;
    rh_job_copy(job, kept, from, count * sizeof *kept, kind);
    *room += count;
    return kept;
}

static void upload(struct rh_job *job, struct rh_levels *levels, const struct rh_matrix *a, const int64_t *order)
{
    int64_t count = a->rows + levels->count + 1 + (a->places ? a->rows + 1 + 2 * a->count : 0);
    int64_t *room = rh_sparse_allocate(job, count * sizeof *room);
    if (!room)
        return;
    levels->device_order = keep(job, &room, order, a->rows, hipMemcpyHostToDevice);
    levels->device_starts = keep(job, &room, levels->starts, levels->count + 1, hipMemcpyHostToDevice);
    if (a->places) {
        levels->pattern = *a;
        levels->pattern.major.address = keep(job, &room, a->major.address, a->rows + 1, hipMemcpyDeviceToDevice);
        levels->pattern.minor.address = keep(job, &room, a->minor.address, a->count, hipMemcpyDeviceToDevice);
        levels->pattern.places = keep(job, &room, a->places, a->count, hipMemcpyDeviceToDevice);
    }
    /* They may be used next in another stream. */
    rh_job_note(job, rh_status_of(hipStreamSynchronize(job->stream)));
}

struct rh_levels *rh_levels_find(struct rh_job *job, const struct rh_matrix *a)
{
    bool is_plain = a->format == RH_CSR && !a->is_transposed && a->block_rows == 1 && !a->style.is_unsorted;
    struct rh_matrix rows = is_plain ? *a : rh_sparse_sorted(job, a);
    struct rh_levels *levels = malloc(sizeof *levels);
    int64_t *order = calloc(rows.rows + 1, sizeof *order);
    if (levels)
        *levels = (struct rh_levels){rows.rows, rh_slots(a), .starts = calloc(rows.rows + 2, sizeof(int64_t)),
                                     .first_without_diagonal = -1};
    if (levels && levels->starts && order) {
        order_rows(job, levels, &rows, order);
        upload(job, levels, &rows, order);
    } else {
        rh_job_note(job, RH_NO_MEMORY);
    }
    free(order);
    if (!job->status)
        return levels;
    rh_levels_destroy(levels);
    return NULL;
}

void rh_levels_destroy(struct rh_levels *levels)
{
    if (!levels)
        return;
    if (levels->device_order)
        (void)hipFree(levels->device_order);
    free(levels->starts);
    free(levels);
}

void rh_levels_sweep(struct rh_job *job, const struct rh_levels *levels, const char *kernel, struct rh_sweep sweep)
{
    if (levels->pattern.format) {
        struct rh_matrix given = sweep.a;
        sweep.a = levels->pattern;
        sweep.a.values = given.values;
        sweep.a.type = given.type;
        sweep.a.is_conjugated = given.is_conjugated;
        sweep.a.style.has_unit_diagonal = given.style.has_unit_diagonal;
    }
    const int64_t *starts = levels->starts;
    sweep.order = levels->device_order;
    sweep.starts = levels->device_starts;
    for (; sweep.first < levels->count && !job->status; sweep.first = sweep.end) {
        sweep.end = sweep.first;
        while (sweep.end < levels->count && starts[sweep.end + 1] - starts[sweep.end] <= SMALL_LEVEL)
            sweep.end++;
        int64_t threads = sweep.end > sweep.first ? RH_BLOCK : starts[++sweep.end] - starts[sweep.first];
        rh_sparse_launch(job, kernel, sweep.a.type, threads, sweep.x.format ? sweep.x.columns : 1, &sweep);
    }
}
