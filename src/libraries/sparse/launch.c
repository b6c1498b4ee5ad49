/* Runs the kernels of kernels.hip, alone and as the steps that many routines share. */
#include "libraries/sparse/work.h"

RH_KERNEL_FILE(kernels, "sparse");

enum { SORTING_BLOCKS = 256 };

void rh_sparse_launch(struct rh_job *job, const char *kernel, enum rh_number type, int64_t x, int64_t y,
                      const void *argument)
{
    rh_job_launch(job, &kernels, kernel, type, (struct rh_span){x, y}, argument);
}

int64_t *rh_sparse_counts(struct rh_job *job, int64_t rows)
{
    size_t size = (rows + 2) * sizeof(int64_t);
    int64_t *counts = rh_job_scratch(job, size);
    rh_job_fill(job, counts, 0, size);
    return counts;
}

/* The sums of the runs go to `room`, and are scanned in their turn. */
static void scan(struct rh_job *job, struct rh_scan step, int64_t *room)
{
    int64_t runs = (int64_t)rh_divide_up(step.count, RH_SCAN_RUN);
    if (runs > 1) {
        step.sums = room;
        rh_sparse_launch(job, "add_runs", RH_NO_NUMBER, runs, 1, &step);
        scan(job, (struct rh_scan){room, NULL, runs}, room + runs);
    }
    rh_sparse_launch(job, "scan_runs", RH_NO_NUMBER, runs, 1, &step);
}

struct rh_matrix rh_sparse_scan(struct rh_job *job, int64_t *counts, int64_t rows)
{
    int64_t *room = rows < RH_SCAN_RUN ? NULL : rh_job_scratch(job, 2 * (rows / RH_SCAN_RUN + 1) * sizeof *room);
    if (!job->status)
        scan(job, (struct rh_scan){counts, NULL, rows + 1}, room);
    return (struct rh_matrix){.format = RH_CSR,
                              .rows = rows,
                              .block_rows = 1,
                              .block_columns = 1,
                              .major = {counts, RH_I64, false},
                              .batch = 1};
}

void rh_sparse_sort_rows(struct rh_job *job, const struct rh_matrix *a)
{
    struct rh_layout work = {.to = *a, .counts = rh_job_scratch(job, (a->rows + 1) * sizeof(int64_t))};
    rh_job_fill(job, work.counts, 0, sizeof(int64_t));
    rh_sparse_launch(job, "sort_short_rows", RH_NO_NUMBER, a->rows, 1, &work);
    rh_sparse_launch(job, "sort_long_rows", RH_NO_NUMBER, RH_BLOCK, rh_least(a->rows, SORTING_BLOCKS), &work);
}

struct rh_matrix rh_sparse_sorted(struct rh_job *job, const struct rh_matrix *a)
{
    int64_t rows = rh_height(a), slots = rh_slots(a);
    struct rh_layout work = {.from = *a, .counts = rh_sparse_counts(job, rows)};
    rh_sparse_launch(job, "deal_entries", RH_NO_NUMBER, slots, 1, &work);

    struct rh_matrix sorted = rh_sparse_scan(job, work.counts, rows);
    sorted.columns = rh_width(a);
    sorted.count = slots;
    sorted.minor = (struct rh_indices){rh_job_scratch(job, slots * sizeof(int64_t)), RH_I64, false};
    sorted.places = rh_job_scratch(job, slots * sizeof(int64_t));
    sorted.values = a->values;
    sorted.type = a->type;
    sorted.is_conjugated = a->is_conjugated;
    sorted.style.is_upper = a->style.is_upper != a->is_transposed;
    sorted.style.has_unit_diagonal = a->style.has_unit_diagonal;
    work.to = sorted;
    work.counts = rh_sparse_counts(job, rows);
    rh_sparse_launch(job, "deal_entries", RH_NO_NUMBER, slots, 1, &work);
    rh_sparse_sort_rows(job, &sorted);
    return sorted;
}

struct rh_matrix rh_sparse_by_rows(struct rh_job *job, const struct rh_matrix *a)
{
    return rh_is_by_rows(a) ? *a : rh_sparse_sorted(job, a);
}

int64_t rh_sparse_read(struct rh_job *job, const struct rh_indices *indices, int64_t i)
{
    int64_t index = 0, size = rh_size_of(indices->type);
    if (!job->status)
        rh_job_copy(job, &index, (char *)indices->address + i * size, size, hipMemcpyDeviceToHost);
    return indices->type == RH_I64 ? index : (int32_t)index;
}

int64_t rh_sparse_read_count(struct rh_job *job, const struct rh_matrix *a)
{
    return a->major.address ? rh_sparse_read(job, &a->major, a->rows) - a->style.base : 0;
}

void *rh_sparse_allocate(struct rh_job *job, size_t size)
{
    void *address = NULL;
    if (!job->status)
        rh_job_note(job, rh_status_of(hipMalloc(&address, size)));
    return address;
}

void *rh_sparse_copy(struct rh_job *job, const void *from, size_t size)
{
    void *copy = rh_job_scratch(job, size);
    rh_job_copy(job, copy, from, size, hipMemcpyDeviceToDevice);
    return copy;
}
