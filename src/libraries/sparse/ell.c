/* ELL, whose rows have one length, and the hybrid format, which is ELL with the rest as COO. */
#include "libraries/sparse/work.h"

enum partition { AVERAGE_WIDTH, GIVEN_WIDTH, GREATEST_WIDTH };

static void shape_source(struct rh_sparse_call *call)
{
    rh_shape(&call->a, call->m, call->n);
    if (call->c.format)
        rh_shape(&call->c, call->m, call->n);
}

/* Returns where the most that one row has over is. */
static struct rh_indices count_overflow(struct rh_job *job, struct rh_layout *work)
{
    work->counts = rh_sparse_counts(job, work->from.rows);
    rh_sparse_launch(job, "count_overflow", RH_NO_NUMBER, work->from.rows, 1, work);
    return (struct rh_indices){work->counts ? work->counts + work->from.rows + 1 : NULL, RH_I64, false};
}

static enum rh_status to_ell(struct rh_job *job, struct rh_sparse_call *call)
{
    struct rh_layout work = {.from = call->a, .to = call->c, .size = rh_size_of(call->type)};
    if (call->stage == RH_PREPARE)
        rh_sparse_give(job, call, call->out, count_overflow(job, &work).address, sizeof(int32_t));
    else
        rh_sparse_launch(job, "split_rows", RH_NO_NUMBER, call->m, 1, &work);
    return RH_OK;
}

enum rh_status rh_sparse_to_ell(struct rh_sparse_call *call)
{
    return rh_sparse_perform(call, shape_source, to_ell);
}

void rh_hybrid_parts(const struct rh_hybrid *hybrid, struct rh_style style, struct rh_matrix *ell,
                     struct rh_matrix *coo)
{
    *ell = (struct rh_matrix){RH_ELL,
                              hybrid->type,
                              style,
                              hybrid->rows,
                              hybrid->columns,
                              hybrid->width,
                              1,
                              1,
                              .minor = {hybrid->ell_columns, RH_I32, false},
                              .values = hybrid->ell_values,
                              .batch = 1};
    *coo = *ell;
    coo->format = RH_COO;
    coo->count = hybrid->count;
    coo->major = (struct rh_indices){hybrid->coo_rows, RH_I32, false};
    coo->minor.address = hybrid->coo_columns;
    coo->values = hybrid->coo_values;
}

void rh_hybrid_clear(struct rh_hybrid *hybrid)
{
    void *arrays[] = {hybrid->ell_columns, hybrid->ell_values, hybrid->coo_rows, hybrid->coo_columns,
                      hybrid->coo_values};
    for (size_t i = 0; i < RH_COUNT(arrays); i++)
        if (arrays[i])
            (void)hipFree(arrays[i]);
    *hybrid = (struct rh_hybrid){.type = RH_F32};
}

static enum rh_status to_hybrid(struct rh_job *job, struct rh_sparse_call *call)
{
    struct rh_layout work = {.from = call->a, .size = rh_size_of(call->type)};
    int64_t count = call->m && call->n ? rh_sparse_read_count(job, &call->a) : 0, width = call->value;
    if ((unsigned)call->setting > GREATEST_WIDTH)
        return RH_BAD_VALUE;
    if (call->setting != GIVEN_WIDTH && count)
        width = call->setting == AVERAGE_WIDTH
                    ? (int64_t)rh_divide_up(count, call->m)
                    : rh_sparse_read(job, (struct rh_indices[]){count_overflow(job, &work)}, 0);
    /* At most half of ELL may be padding. */
    if (count && (width < 0 || width * call->m > INT32_MAX || width > 2 * (count - 1) / call->m + 1))
        return RH_BAD_VALUE;

    struct rh_hybrid *hybrid = call->hybrid;
    rh_hybrid_clear(hybrid);
    *hybrid = (struct rh_hybrid){(int)call->m, (int)call->n, call->setting, .type = call->type};
    if (!count)
        return RH_OK;
    work.to.count = hybrid->width = (int)width;
    hybrid->slots = (int)(width * call->m);
    count_overflow(job, &work);
    hybrid->count = (int)rh_sparse_read_count(job, (struct rh_matrix[]){rh_sparse_scan(job, work.counts, call->m)});
    hybrid->ell_columns = rh_sparse_allocate(job, hybrid->slots * sizeof(int32_t));
    hybrid->ell_values = rh_sparse_allocate(job, hybrid->slots * work.size);
    hybrid->coo_rows = rh_sparse_allocate(job, hybrid->count * sizeof(int32_t));
    hybrid->coo_columns = rh_sparse_allocate(job, hybrid->count * sizeof(int32_t));
    hybrid->coo_values = rh_sparse_allocate(job, hybrid->count * work.size);
    rh_hybrid_parts(hybrid, call->a.style, &work.to, &work.rest);
    rh_sparse_launch(job, "split_rows", RH_NO_NUMBER, call->m, 1, &work);
    if (job->status)
        rh_hybrid_clear(hybrid);
    return RH_OK;
}

enum rh_status rh_sparse_to_hybrid(struct rh_sparse_call *call)
{
    return rh_sparse_perform(call, shape_source, to_hybrid);
}

static void shape_parts(struct rh_sparse_call *call)
{
    rh_hybrid_parts(call->hybrid, call->c.style, &call->a, &call->d);
    rh_shape(&call->c, call->a.rows, call->a.columns);
}

static enum rh_status from_hybrid(struct rh_job *job, struct rh_sparse_call *call)
{
    return rh_sparse_add_up(job, call,
                            (struct rh_sum){.a = call->a, .c = call->c, .d = call->d, .alpha.re = 1, .beta.re = 1});
}

enum rh_status rh_sparse_from_hybrid(struct rh_sparse_call *call)
{
    return rh_sparse_perform(call, shape_parts, from_hybrid);
}
