/* Products of a sparse operand and dense ones. */
#include "libraries/blas/routine.h"
#include "libraries/sparse/work.h"

enum { MOST_LANES = 32, ENTRIES_FOR_A_LANE = 4 };

static const struct rh_scalar one = {.re = 1};

static void launch_rows(struct rh_job *job, enum rh_number type, const struct rh_product *work)
{
    rh_sparse_launch(job, "multiply_rows", type, work->rows, work->c.columns * work->c.batch, work);
}

void rh_sparse_scale(struct rh_job *job, enum rh_number type, const struct rh_matrix *c, struct rh_scalar factor)
{
    if (!rh_scalar_is(&factor, 1))
        launch_rows(job, type, &(struct rh_product){.c = *c, .beta = factor, .rows = c->rows});
}

static bool is_plain(enum rh_number type, const struct rh_product *work)
{
    const struct rh_matrix *a = &work->a, *b = &work->b, *c = &work->c;
    return a->format == RH_CSR && a->major.address && a->major.type == RH_I32 && a->minor.type == RH_I32 &&
           a->block_rows * a->block_columns == 1 && !a->ends.address && !work->mask.address && !a->is_conjugated &&
           !b->is_conjugated && rh_is_classic(type) && a->type == type && b->type == type && c->type == type &&
           c->columns == 1 && c->batch == 1 && b->down == 1 && c->down == 1 && a->count <= INT32_MAX - MOST_LANES;
}

static enum rh_status multiply_general(struct rh_job *job, enum rh_number type, struct rh_product work)
{
    if (!rh_is_by_rows(&work.a) && work.c.type == type && rh_is_classic(type)) {
        rh_sparse_scale(job, type, &work.c, work.beta);
        rh_sparse_launch(job, "multiply_entries", type, rh_slots(&work.a), work.c.columns * work.c.batch, &work);
        return RH_OK;
    }
    if (!rh_is_by_rows(&work.a) && (work.a.batch > 1 || work.skips_diagonal))
        return rh_unsupported(job->name, "this type of result with this sparse matrix");
    work.a = rh_sparse_by_rows(job, &work.a);
    if (!is_plain(type, &work)) {
        launch_rows(job, type, &work);
        return RH_OK;
    }
    work.lanes = 1;
    while (!rh_job_is_on_cpu(job) && work.lanes < MOST_LANES &&
           work.rows * work.lanes * ENTRIES_FOR_A_LANE < work.a.count)
        work.lanes *= 2;
    rh_sparse_launch(job, work.lanes > 1 ? "multiply_together" : "multiply_plain", type, work.rows * work.lanes, 1,
                     &work);
    return RH_OK;
}

static enum rh_status check_product(const struct rh_sparse_call *call)
{
    const struct rh_matrix *a = &call->a, *b = &call->b, *c = &call->c;
    if (rh_width(a) > rh_height(b) || rh_height(a) > rh_height(c) || rh_width(b) != rh_width(c))
        return RH_BAD_SIZE;
    if ((a->batch > 1 && a->batch != c->batch) || (b->batch > 1 && b->batch != c->batch))
        return RH_BAD_VALUE;
    if (!rh_sparse_can_read(call, a) || !rh_sparse_can_read(call, b) || !rh_sparse_can_write(call, c))
        return rh_sparse_refuse_types(call);
    return call->stage == RH_PREPARE ? RH_NOTHING_TO_DO : RH_OK;
}

static enum rh_status multiply(struct rh_job *job, struct rh_sparse_call *call)
{
    enum rh_status status = check_product(call);
    if (status)
        return status;
    struct rh_product work = {
        call->a, call->b, call->c, call->alpha, call->beta, call->mask, .rows = rh_height(&call->a)};
    work.c.rows = work.rows;
    if (call->a.ends.address && call->a.is_transposed)
        return rh_unsupported(call->name, "a transposed matrix");
    if (call->mask.address)
        work.rows = call->mask_size * call->a.block_rows;
    int kind = call->a.style.kind;
    if (kind != RH_SYMMETRIC_KIND && kind != RH_HERMITIAN_KIND)
        return multiply_general(job, call->type, work);

    /* Such a matrix stores one triangle, which stands for its mirror image too. */
    if (rh_height(&work.a) != rh_width(&work.a))
        return RH_BAD_SIZE;
    if (work.c.type != call->type || !rh_is_classic(call->type))
        return rh_sparse_refuse_types(call);
    if (work.a.is_transposed) {
        work.a = rh_transposed(work.a);
        work.a.is_conjugated = work.a.is_conjugated != (kind == RH_HERMITIAN_KIND);
    }
    rh_job_note(job, multiply_general(job, call->type, work));
    work.a = rh_transposed(work.a);
    work.a.is_conjugated = work.a.is_conjugated != (kind == RH_HERMITIAN_KIND);
    work.beta = one;
    work.skips_diagonal = true;
    return multiply_general(job, call->type, work);
}

/* a is m by k as it is stored, and c has n columns. */
static void shape_product(struct rh_sparse_call *call)
{
    rh_shape(&call->a, call->m, call->k);
    struct rh_matrix a = call->operations[0] ? rh_transposed(call->a) : call->a;
    rh_shape_dense_before(&call->b, call->operations[1], rh_width(&a), call->n);
    rh_shape_dense(&call->c, rh_height(&a), call->n);
}

enum rh_status rh_sparse_multiply(struct rh_sparse_call *call)
{
    call->mask.type = RH_I32;
    return rh_sparse_perform(call, shape_product, multiply);
}

enum rh_status rh_sparse_multiply_as_set(struct rh_sparse_call *call)
{
    if (call->info != RH_LACKING) {
        if (!call->info->inputs.compute || !call->info->inputs.scalars)
            return RH_BAD_VALUE;
        call->type = call->info->inputs.compute;
        call->operations[0] = call->info->inputs.operation;
        call->alpha.type = call->beta.type = call->info->inputs.scalars;
        if (!rh_sparse_can_read(call, &(struct rh_matrix){.format = RH_DENSE, .type = call->alpha.type}))
            return rh_sparse_refuse_types(call);
    }
    call->stage = call->sizes[0] ? RH_ASK_SIZE : call->setting ? RH_COMPUTE : RH_PREPARE;
    return rh_sparse_multiply(call);
}

/* c = b a, which is m by n. */
static void shape_from_right(struct rh_sparse_call *call)
{
    rh_shape(&call->a, call->operations[0] ? call->n : call->k, call->operations[0] ? call->k : call->n);
    rh_shape_dense_before(&call->b, call->operations[1], call->m, call->k);
    rh_shape_dense(&call->c, call->m, call->n);
}

static enum rh_status multiply_from_right(struct rh_job *job, struct rh_sparse_call *call)
{
    if (call->a.format != RH_ONE_ROW)
        call->a = rh_transposed(call->a);
    call->b = rh_transposed(call->b);
    call->c = rh_transposed(call->c);
    return multiply(job, call);
}

enum rh_status rh_sparse_multiply_from_right(struct rh_sparse_call *call)
{
    return rh_sparse_perform(call, shape_from_right, multiply_from_right);
}

/* The dense b is m by n as it is stored. */
static void shape_with_vector(struct rh_sparse_call *call)
{
    call->a.format = RH_ONE_ROW;
    rh_shape(&call->a, 1, call->operations[1] ? call->m : call->n);
    rh_shape_dense(&call->b, call->m, call->n);
    rh_shape_dense(&call->c, call->operations[1] ? call->n : call->m, 1);
}

static enum rh_status multiply_vector(struct rh_job *job, struct rh_sparse_call *call)
{
    return call->a.count > call->a.columns ? RH_BAD_SIZE : multiply_from_right(job, call);
}

enum rh_status rh_sparse_multiply_vector(struct rh_sparse_call *call)
{
    return rh_sparse_perform(call, shape_with_vector, multiply_vector);
}

static void shape_hybrid(struct rh_sparse_call *call)
{
    call->m = call->hybrid->rows;
    call->k = call->hybrid->columns;
    rh_hybrid_parts(call->hybrid, call->a.style, &call->a, &call->d);
    shape_product(call);
    call->d.is_transposed = call->operations[0];
    call->d.is_conjugated = call->operations[0] == RH_CONJUGATE_TRANSPOSED;
}

static enum rh_status multiply_hybrid(struct rh_job *job, struct rh_sparse_call *call)
{
    if (!rh_job_note(job, multiply(job, call)))
        return RH_OK;
    call->a = call->d;
    call->beta = one;
    return multiply(job, call);
}

enum rh_status rh_sparse_multiply_hybrid(struct rh_sparse_call *call)
{
    return rh_sparse_perform(call, shape_hybrid, multiply_hybrid);
}

static enum rh_status sample(struct rh_job *job, struct rh_sparse_call *call)
{
    enum rh_status status = rh_is_integer(call->type) ? rh_sparse_refuse_types(call) : check_product(call);
    if (status)
        return status;
    if (rh_height(&call->a) != rh_height(&call->c))
        return RH_BAD_SIZE;
    struct rh_product work = {call->a, call->b, call->c, call->alpha, call->beta, .rows = 0};
    rh_sparse_launch(job, "sample_product", call->type, rh_slots(&call->c), call->c.batch, &work);
    return RH_OK;
}

enum rh_status rh_sparse_sample(struct rh_sparse_call *call)
{
    return rh_sparse_perform(call, NULL, sample);
}

/* a is sparse and b dense. Their length is not given, and all that counts is whether they are empty. */
static void shape_vectors(struct rh_sparse_call *call)
{
    call->a.format = RH_ONE_ROW;
    rh_shape(&call->a, 1, call->a.count);
    rh_shape_dense(&call->b, call->a.count, 1);
}

static enum rh_status step_vectors(struct rh_job *job, struct rh_sparse_call *call)
{
    struct rh_vector_work work = {call->a, call->b, call->alpha, call->beta, call->step};
    if (call->a.type != call->b.type)
        return rh_sparse_refuse_types(call);
    if (call->a.columns > call->b.rows)
        return RH_BAD_SIZE;
    if (!rh_is_classic(rh_working_type(call->a.type)) && call->step != RH_GATHER && call->step != RH_SCATTER)
        return rh_sparse_refuse_types(call);
    if (call->step == RH_ADD_SCALED && call->given[0])
        rh_sparse_scale(job, call->type, &call->b, call->beta);
    if (rh_is_classic(call->a.type) || call->step > RH_SCATTER)
        rh_sparse_launch(job, "step_vectors", call->type, call->a.count, 1, &work);
    else
        rh_sparse_launch(job, "move_elements", RH_NO_NUMBER, call->a.count, 1, &work);
    return RH_OK;
}

enum rh_status rh_sparse_step_vectors(struct rh_sparse_call *call)
{
    if (call->given[0] && call->given[0] != RH_LACKING)
        call->type = rh_working_type(call->given[0]->matrix.type);
    return rh_sparse_perform(call, shape_vectors, step_vectors);
}

static enum rh_status dot(struct rh_job *job, struct rh_sparse_call *call)
{
    struct rh_matrix x = call->a;
    if (x.type != call->b.type || !rh_sparse_can_read(call, &x))
        return rh_sparse_refuse_types(call);
    struct rh_matrix gathered = x, sum = {.type = call->type, .values = rh_job_scratch(job, rh_size_of(call->type))};
    gathered.values = rh_job_scratch(job, x.count * rh_size_of(x.type));
    rh_sparse_launch(job, "move_elements", RH_NO_NUMBER, x.count, 1,
                     &(struct rh_vector_work){gathered, call->b, .step = RH_GATHER});
    if (x.count && rh_is_classic(x.type)) {
        struct rh_blas_plan plan = {.batch = 1, .operation = RH_DOT, .compute = call->type};
        plan.a = rh_view_of_vector((struct rh_array){x.values, 1, 0, x.type, false}, x.count);
        plan.a.is_conjugated = call->setting == RH_CONJUGATE_TRANSPOSED;
        plan.b = rh_view_of_vector((struct rh_array){gathered.values, 1, 0, x.type, false}, x.count);
        plan.d = rh_view_of_vector((struct rh_array){sum.values, 1, 0, call->type, false}, 1);
        rh_blas_launch(job, &plan);
    } else {
        rh_shape_dense(&sum, 1, 1);
        launch_rows(job, call->type, &(struct rh_product){x, call->b, sum, one, .rows = 1});
    }
    rh_sparse_give(job, call, call->out, sum.values, rh_size_of(call->type));
    return RH_OK;
}

enum rh_status rh_sparse_dot(struct rh_sparse_call *call)
{
    return rh_sparse_perform(call, shape_vectors, dot);
}
