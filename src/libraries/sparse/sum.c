/* Routines whose result is a new sparse matrix: products, sums, and conversions that drop or group entries. */
#include "libraries/sparse/work.h"

enum { MOST_TABLE_BYTES = 256 << 20, TABLES_FOR_A_PROCESSOR = 1024 };

/* Returns the starts of c's rows, in scratch memory. */
static struct rh_matrix count_entries(struct rh_job *job, enum rh_number type, struct rh_sum sum)
{
    int64_t rows = sum.c.rows;
    sum.counts = rh_sparse_counts(job, rows);
    rh_sparse_launch(job, "count_terms", type, rows, 1, &sum);
    if (!rh_sum_is_copy(&sum)) {
        sum.table_size = 2 * rh_most(rh_sparse_read(job, &(struct rh_indices){sum.counts, RH_I64, false}, rows + 1), 1);
        int64_t size = sum.table_size * (int64_t)sizeof *sum.tables;
        sum.table_count = rh_least(rh_least(rows, (int64_t)job->facts.multiprocessors * TABLES_FOR_A_PROCESSOR),
                                   rh_most(MOST_TABLE_BYTES / size, 1));
        sum.tables = rh_job_scratch(job, sum.table_count * size);
        rh_sparse_launch(job, "count_columns", type, sum.table_count, 1, &sum);
    }
    return rh_sparse_scan(job, sum.counts, rows);
}

/* That is a fault only if it turns out to have entries. */
static bool lacks_arrays(const struct rh_sparse_call *call, const struct rh_matrix *c)
{
    return call->stage != RH_PREPARE && (!c->minor.address || (!c->values && call->stage != RH_FIND_PATTERN) ||
                                         (c->format == RH_COO && !c->major.address));
}

static enum rh_status prepare(struct rh_job *job, struct rh_sparse_call *call, struct rh_sum *sum)
{
    struct rh_matrix *c = &sum->c;
    struct rh_layout work = {.from = count_entries(job, call->type, *sum), .to = *c};
    if (call->given[2] || lacks_arrays(call, c) || (call->out && !call->handle->has_scalars_on_device)) {
        c->count = rh_sparse_read_count(job, &work.from);
        if (c->major.type == RH_I32 && c->count + c->style.base > INT32_MAX)
            return RH_BAD_SIZE;
    }
    if (job->status)
        return RH_OK;
    if (call->given[2] && call->stage == RH_PREPARE)
        call->given[2]->matrix.count = c->count;
    else if (call->given[2] && c->count > call->given[2]->matrix.count)
        return RH_BAD_SIZE;
    if (lacks_arrays(call, c) && c->count)
        return RH_BAD_POINTER;
    if (call->out)
        rh_sparse_give(job, call, call->out, (int64_t *)work.from.major.address + c->rows, sizeof(int32_t));

    if (c->format == RH_COO)
        work.to.major = c->major =
            (struct rh_indices){rh_job_scratch(job, (c->rows + 1) * sizeof(int64_t)), RH_I64, false};
    if (c->major.address)
        rh_sparse_launch(job, "write_starts", RH_NO_NUMBER, c->rows + 1, 1, &work);
    work.to.minor = (struct rh_indices){call->arrays[0], RH_I32, false};
    if (call->arrays[0] && call->stage == RH_PREPARE)
        rh_sparse_launch(job, "write_lengths", RH_NO_NUMBER, c->rows, 1, &work);
    return RH_OK;
}

static enum rh_status fill(struct rh_job *job, struct rh_sparse_call *call, struct rh_sum sum)
{
    struct rh_matrix *c = &sum.c;
    c->format = RH_CSR;
    if (!c->rows || !c->columns || !c->major.address)
        return RH_OK;
    if (lacks_arrays(call, c))
        return rh_sparse_read_count(job, c) ? RH_BAD_POINTER : RH_OK;
    if (rh_sum_is_copy(&sum) && call->stage != RH_FIND_VALUES) {
        rh_sparse_launch(job, "copy_terms", call->type, c->rows, 1, &sum);
        return RH_OK;
    }
    if (call->stage != RH_FIND_VALUES) {
        rh_sparse_launch(job, "find_columns", call->type, c->rows, 1, &sum);
        rh_sparse_sort_rows(job, c);
    }
    if (call->stage != RH_FIND_PATTERN)
        rh_sparse_launch(job, "add_terms", call->type, c->rows, 1, &sum);
    return RH_OK;
}

static enum rh_status check_sum(const struct rh_sparse_call *call, const struct rh_sum *sum)
{
    const struct rh_matrix *a = &sum->a, *b = &sum->b, *c = &sum->c, *d = &sum->d;
    if (c->format == RH_ELL ||
        (c->format == RH_COO && call->stage != RH_PREPARE && call->stage != RH_PREPARE_AND_COMPUTE))
        return rh_unsupported(call->name, "a result in this format");
    if (!rh_is_classic(rh_working_type(call->type)) || !rh_sparse_can_read(call, a) || !rh_sparse_can_read(call, b) ||
        !rh_sparse_can_read(call, d) || !rh_sparse_can_write(call, c))
        return rh_sparse_refuse_types(call);
    if (call->given[2] &&
        ((a->format && (rh_height(a) != rh_height(c) || rh_width(b->format ? b : a) != rh_width(c))) ||
         (b->format && rh_width(a) != rh_height(b)) ||
         (d->format && (rh_height(d) != rh_height(c) || rh_width(d) != rh_width(c)))))
        return RH_BAD_SIZE;
    return sum->threshold.re < 0 ? RH_BAD_VALUE : rh_sparse_need_general(call);
}

enum rh_status rh_sparse_add_up(struct rh_job *job, struct rh_sparse_call *call, struct rh_sum sum)
{
    enum rh_status status = check_sum(call, &sum);
    if (status)
        return status;
    if (sum.c.is_transposed) {
        struct rh_matrix a = rh_transposed(sum.a), b = rh_transposed(sum.b);
        sum.a = b.format ? b : a;
        sum.b = b.format ? a : sum.b;
        sum.c = rh_transposed(sum.c);
        sum.d = sum.d.format ? rh_transposed(sum.d) : sum.d;
    }
    sum.a = rh_sparse_by_rows(job, &sum.a);
    sum.b = rh_sparse_by_rows(job, &sum.b);
    sum.d = rh_sparse_by_rows(job, &sum.d);
    if (call->stage == RH_PREPARE || call->stage == RH_PREPARE_AND_COMPUTE || call->prepares_too)
        rh_job_note(job, prepare(job, call, &sum));
    if (job->status || call->stage == RH_PREPARE || !rh_job_note(job, fill(job, call, sum)) || call->c.format != RH_COO)
        return RH_OK;

    struct rh_layout work = {.from = sum.c, .to = {.format = RH_COO, .major = call->c.major, .style = call->c.style}};
    work.from.count = rh_sparse_read_count(job, &sum.c);
    rh_sparse_launch(job, "write_entries", RH_NO_NUMBER, work.from.count, 1, &work);
    return RH_OK;
}

static struct rh_sum sum_of(const struct rh_sparse_call *call)
{
    struct rh_sum sum = {call->a, call->b, call->c, call->d, call->alpha, call->beta, .threshold = call->threshold};
    if (!sum.alpha.type)
        sum.alpha.re = 1;
    if (sum.a.format == RH_DENSE && !sum.threshold.type)
        sum.threshold.type = RH_F64;
    return sum;
}

static enum rh_status add_up(struct rh_job *job, struct rh_sparse_call *call)
{
    return rh_sparse_add_up(job, call, sum_of(call));
}

static void share_blocks(struct rh_sparse_call *call)
{
    for (int i = 1; i < RH_OPERANDS; i++)
        call->operands[i].block_rows = call->operands[i].block_columns = call->a.block_rows;
}

/* a and d are m by n in their own blocks. */
static void shape_sum(struct rh_sparse_call *call)
{
    struct rh_matrix *c = &call->c;
    rh_shape(&call->a, call->m, call->n);
    if (!call->styles[2])
        c->style = call->a.style;
    if (call->styles[3]) {
        share_blocks(call);
        rh_shape(&call->d, call->m, call->n);
    }
    if (call->a.format == RH_DENSE && call->direction == RH_BY_COLUMNS)
        c->format = RH_CSC;
    rh_shape(c, (int64_t)rh_divide_up(rh_height(&call->a), c->block_rows),
             (int64_t)rh_divide_up(rh_width(&call->a), c->block_columns));
}

enum rh_status rh_sparse_sum(struct rh_sparse_call *call)
{
    if (call->given[0] && call->given[0] != RH_LACKING)
        call->type = call->given[0]->matrix.type;
    call->type = call->type ? call->type : RH_F32;
    if (call->is_roc && call->asks_without_buffer)
        call->stage = call->sizes[0] ? RH_PREPARE_AND_COMPUTE : RH_PREPARE;
    return rh_sparse_perform(call, shape_sum, add_up);
}

static void shape_product(struct rh_sparse_call *call)
{
    int64_t m = call->m, n = call->n, k = call->k;
    share_blocks(call);
    if (call->styles[0]) {
        rh_shape(&call->a, call->operations[0] ? k : m, call->operations[0] ? m : k);
        rh_shape(&call->b, call->operations[1] ? n : k, call->operations[1] ? k : n);
    }
    if (call->styles[3])
        rh_shape(&call->d, m, n);
    rh_shape(&call->c, m, n);
}

/* A null factor leaves its term out. The info remembers that for the stages that take no factors. */
enum rh_status rh_sparse_sum_product(struct rh_sparse_call *call)
{
    bool has_info = call->info && call->info != RH_LACKING;
    bool has_factors = call->given[2] || (has_info && call->type);
    bool lacks_product = has_factors ? !call->alpha.address : has_info && call->info->lacks_product;
    bool lacks_addend = has_factors ? !call->beta.address : has_info && call->info->lacks_addend;
    if (has_info && call->stage == RH_ASK_SIZE) {
        call->info->lacks_product = lacks_product;
        call->info->lacks_addend = lacks_addend;
    }
    for (int i = 0; i < RH_OPERANDS; i++)
        if (i == 3 ? lacks_addend : i < 2 && lacks_product) {
            call->styles[i] = NULL;
            call->given[i] = NULL;
        }
    call->type = call->type ? call->type : RH_F32;
    return rh_sparse_perform(call, shape_product, add_up);
}

static enum rh_status update_product(struct rh_job *job, struct rh_sparse_call *call)
{
    struct rh_sum sum = sum_of(call);
    sum.gamma = call->beta;
    if (call->setting)
        return check_sum(call, &sum);
    call->prepares_too = call->stage == RH_FIND_PATTERN;
    return rh_sparse_add_up(job, call, sum);
}

/* hipSPARSE's c = alpha a b + beta c. With `setting` it is the first stage, which has nothing to do. */
enum rh_status rh_sparse_update_product(struct rh_sparse_call *call)
{
    if (!call->type && call->given[2] != RH_LACKING)
        call->type = call->given[2]->matrix.type;
    return rh_sparse_perform(call, NULL, update_product);
}
