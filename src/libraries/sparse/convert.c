/* Conversions that keep every entry: transposing, sorting, recoding the rows, and spreading into a dense matrix. */
#include "libraries/sparse/work.h"

static void shape_one(struct rh_sparse_call *call)
{
    rh_shape(&call->a, call->m, call->n);
}

static void shape_both(struct rh_sparse_call *call)
{
    rh_shape(&call->a, call->m, call->n);
    rh_shape(&call->c, call->m, call->n);
    call->c.count = call->a.count;
}

/* A block moves as one value. */
static enum rh_status transpose(struct rh_job *job, struct rh_sparse_call *call)
{
    struct rh_matrix a = rh_transposed(call->a);
    struct rh_layout work = {.to = call->c, .size = rh_size_of(a.type) * a.block_rows * a.block_columns};
    a.block_rows = a.block_columns = 1;
    work.from = rh_sparse_sorted(job, &a);
    if (work.to.major.address)
        rh_sparse_launch(job, "write_starts", RH_NO_NUMBER, work.from.rows + 1, 1, &work);
    rh_sparse_launch(job, "write_entries", RH_NO_NUMBER, a.count, 1, &work);
    return RH_OK;
}

enum rh_status rh_sparse_transpose(struct rh_sparse_call *call)
{
    if (call->moves_no_values == 1)
        call->a.values = call->c.values = NULL;
    return rh_sparse_perform(call, shape_both, transpose);
}

/* The permutation, if there is one, is reordered as values would be. */
static enum rh_status sort(struct rh_job *job, struct rh_sparse_call *call)
{
    struct rh_matrix a = call->a;
    if (!a.rows || !a.columns || !a.count)
        return RH_OK;
    /* COO's indices may count from one, and nothing says so. */
    a.rows += a.format == RH_COO;
    a.columns = INT32_MAX;
    struct rh_layout work = {.from = rh_sparse_sorted(job, &a), .to = a, .size = sizeof(int32_t)};
    work.to.values = call->permutation.address;
    if (work.to.values)
        work.from.values = rh_sparse_copy(job, work.to.values, a.count * work.size);
    rh_sparse_launch(job, "write_entries", RH_NO_NUMBER, a.count, 1, &work);
    return RH_OK;
}

enum rh_status rh_sparse_sort(struct rh_sparse_call *call)
{
    return rh_sparse_perform(call, shape_one, sort);
}

static void reorder(struct rh_job *job, struct rh_matrix permutation, void *array, enum rh_number type,
                    enum rh_vector_step step)
{
    void *copy = rh_sparse_copy(job, array, permutation.count * rh_size_of(type));
    struct rh_vector_work work = {.x = permutation, .y.values = step == RH_GATHER ? copy : array, .step = step};
    work.x.values = step == RH_GATHER ? array : copy;
    work.x.type = type;
    rh_sparse_launch(job, "move_elements", RH_NO_NUMBER, permutation.count, 1, &work);
}

static enum rh_status sort_values(struct rh_job *job, struct rh_sparse_call *call)
{
    struct rh_matrix *permutation = &call->info->permutation;
    rh_sparse_info_clear(call->info);
    permutation->minor = (struct rh_indices){rh_sparse_allocate(job, call->a.count * sizeof(int32_t)), RH_I32, false};
    permutation->count = job->status ? 0 : call->a.count;
    rh_sparse_launch(job, "write_permutation", RH_NO_NUMBER, call->a.count, 1, &(struct rh_layout){.to = *permutation});
    call->permutation = permutation->minor;
    rh_job_note(job, sort(job, call));
    reorder(job, *permutation, call->a.values, call->type, RH_GATHER);
    return RH_OK;
}

enum rh_status rh_sparse_sort_values(struct rh_sparse_call *call)
{
    return rh_sparse_perform(call, shape_one, sort_values);
}

static enum rh_status unsort_values(struct rh_job *job, struct rh_sparse_call *call)
{
    if (call->info->permutation.count != call->a.count)
        return RH_BAD_VALUE;
    reorder(job, call->info->permutation, call->a.minor.address, RH_I32, RH_SCATTER);
    reorder(job, call->info->permutation, call->a.values, call->type, RH_SCATTER);
    return RH_OK;
}

enum rh_status rh_sparse_unsort_values(struct rh_sparse_call *call)
{
    return rh_sparse_perform(call, shape_one, unsort_values);
}

/* Between the starts of the rows and the row of each entry. */
static enum rh_status recode_rows(struct rh_job *job, struct rh_sparse_call *call)
{
    struct rh_layout work = {.from = call->a, .to = call->c};
    if (work.to.format == RH_COO && call->m)
        rh_sparse_launch(job, "write_entries", RH_NO_NUMBER, call->a.count, 1, &work);
    else if (work.to.format == RH_CSR && work.to.major.address)
        rh_sparse_launch(job, "write_starts", RH_NO_NUMBER, call->m + 1, 1, &work);
    return RH_OK;
}

enum rh_status rh_sparse_recode_rows(struct rh_sparse_call *call)
{
    return rh_sparse_perform(call, shape_both, recode_rows);
}

static void shape_permutation(struct rh_sparse_call *call)
{
    call->a.format = call->c.format = RH_ONE_ROW;
    call->a.count = call->n;
    call->m = 1;
    shape_both(call);
}

static enum rh_status permute(struct rh_job *job, struct rh_sparse_call *call)
{
    if (call->c.minor.type == RH_OTHER_NUMBER)
        return rh_sparse_refuse_types(call);
    rh_sparse_launch(job, "write_permutation", RH_NO_NUMBER, call->n, 1,
                     &(struct rh_layout){.from = call->a, .to = call->c});
    return RH_OK;
}

enum rh_status rh_sparse_permute(struct rh_sparse_call *call)
{
    return rh_sparse_perform(call, shape_permutation, permute);
}

static enum rh_status to_dense(struct rh_job *job, struct rh_sparse_call *call)
{
    struct rh_layout work = {.from = call->a, .to = call->c, .size = rh_size_of(call->c.type)};
    if (call->a.type != call->c.type)
        return rh_sparse_refuse_types(call);
    if (rh_height(&call->a) != call->c.rows || rh_width(&call->a) != call->c.columns)
        return RH_BAD_SIZE;
    if (!call->c.rows || !call->c.columns || !rh_job_note(job, rh_sparse_need_general(call)))
        return RH_OK;
    struct rh_matrix c = call->c.down == 1 && call->c.across >= call->c.rows ? call->c : rh_transposed(call->c);
    rh_job_note(job, rh_status_of(hipMemset2DAsync(c.values, c.across * work.size, 0, c.rows * work.size, c.columns,
                                                   job->stream)));
    if (work.from.is_transposed) {
        work.from = rh_transposed(work.from);
        work.to = rh_transposed(work.to);
    }
    work.from = rh_sparse_by_rows(job, &work.from);
    rh_sparse_launch(job, "spread_rows", RH_NO_NUMBER, rh_height(&work.from), 1, &work);
    return RH_OK;
}

enum rh_status rh_sparse_to_dense(struct rh_sparse_call *call)
{
    call->c.format = RH_DENSE;
    return rh_sparse_perform(call, shape_both, to_dense);
}
