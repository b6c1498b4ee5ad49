/* Triangular and banded systems, and the factorisations without fill. */
#include "libraries/sparse/work.h"

enum { PIVOTS_SIZE = RH_PIVOT_KINDS * sizeof(uint64_t) };

/* Analyses a, if that is the stage or if nothing has. Then runs the kernel, unless that is the stage. */
static void sweep(struct rh_job *job, const struct rh_sparse_call *call, const char *kernel, struct rh_sweep work)
{
    struct rh_sparse_info *info = call->given[0] ? &call->given[0]->info : call->info;
    struct rh_levels **levels = &info->families[call->family].levels[work.a.style.is_upper][work.a.is_transposed];
    uint64_t **pivots = &info->families[call->family].pivots;
    if (call->stage == RH_PREPARE || !*levels || (*levels)->rows != rh_height(&work.a) ||
        (*levels)->slots != rh_slots(&work.a)) {
        rh_levels_destroy(*levels);
        *levels = rh_levels_find(job, &work.a);
    }
    *pivots = *pivots ? *pivots : rh_sparse_allocate(job, PIVOTS_SIZE);
    if (job->status || !*levels)
        return;
    info->families[call->family].block_size = work.a.block_rows;
    info->families[call->family].base = work.a.style.base;
    if (call->stage == RH_PREPARE) {
        int64_t missing[RH_PIVOT_KINDS] = {(*levels)->first_without_diagonal, (*levels)->first_without_diagonal};
        rh_job_note(
            job, rh_status_of(hipMemcpyWithStream(*pivots, missing, PIVOTS_SIZE, hipMemcpyHostToDevice, job->stream)));
        return;
    }
    rh_job_fill(job, *pivots, 0xff, PIVOTS_SIZE);
    work.pivots = *pivots;
    work.tolerance = info->families[call->family].tolerance;
    rh_levels_sweep(job, *levels, kernel, work);
}

/* a is m by m, and b has n columns. With no c, the result replaces b. */
static void shape_system(struct rh_sparse_call *call)
{
    rh_shape(&call->a, call->m, call->m);
    if (!call->c.values)
        call->c = call->b;
    rh_shape_dense_before(&call->b, call->operations[1], rh_height(&call->a), call->n);
    rh_shape_dense_before(&call->c, call->operations[1], rh_height(&call->a), call->n);
}

static enum rh_status solve(struct rh_job *job, struct rh_sparse_call *call)
{
    struct rh_sweep work = {call->a, call->b, call->c, call->alpha, .first = 0};
    if (!call->given[0] && call->operations[1])
        work.x = rh_transposed(work.x);
    int64_t size = rh_height(&work.a);
    if (rh_width(&work.a) != size || work.b.rows < size || work.x.rows < size || work.b.columns != work.x.columns)
        return RH_BAD_SIZE;
    if (!rh_is_classic(call->type) || work.a.type != call->type || work.b.type != call->type ||
        work.x.type != call->type)
        return rh_sparse_refuse_types(call);
    if (work.x.batch > 1)
        return rh_unsupported(call->name, "a batch");
    if (!rh_job_note(job, rh_sparse_need_general(call)))
        return RH_OK;
    if (call->stage != RH_PREPARE && work.b.values == work.x.values && work.b.down != work.x.down && work.b.columns &&
        size) {
        int64_t last = (size - 1) * work.b.down + (work.b.columns - 1) * work.b.across;
        work.b.values = rh_sparse_copy(job, work.b.values, (last + 1) * rh_size_of(call->type));
    }
    sweep(job, call, "solve_rows", work);
    if (call->iterations && call->stage != RH_PREPARE && !job->status)
        *call->iterations = 0;
    return RH_OK;
}

enum rh_status rh_sparse_solve(struct rh_sparse_call *call)
{
    return rh_sparse_perform(call, shape_system, solve);
}

static void shape_square(struct rh_sparse_call *call)
{
    call->n = call->a.count;
    rh_shape(&call->a, call->m, call->m);
}

static enum rh_status factor(struct rh_job *job, struct rh_sparse_call *call)
{
    struct rh_sweep work = {.a = call->a, .boost = call->info->boost, .boost_below = call->info->boost_below};
    work.a.style.is_upper = work.a.style.has_unit_diagonal = false;
    if (call->family == RH_CHOLESKY || rh_job_note(job, rh_sparse_need_general(call)))
        sweep(job, call, call->family == RH_LU ? "factor_lu" : "factor_cholesky", work);
    return RH_OK;
}

enum rh_status rh_sparse_factor(struct rh_sparse_call *call)
{
    return rh_sparse_perform(call, shape_square, factor);
}

/* What an iteration would converge to. */
static enum rh_status factor_copy(struct rh_job *job, struct rh_sparse_call *call)
{
    struct rh_sparse_info info = {0};
    call->info = &info;
    if (call->stage != RH_PREPARE) {
        rh_job_copy(job, call->arrays[0], call->a.values, call->a.count * rh_size_of(call->type),
                    hipMemcpyDeviceToDevice);
        call->a.values = call->arrays[0];
    }
    rh_job_note(job, factor(job, call));
    int64_t pivot = rh_sparse_read(job, &(struct rh_indices){info.families[RH_LU].pivots, RH_I64, false}, RH_ZERO);
    rh_sparse_info_clear(&info);
    call->info = NULL;
    if (call->iterations && !job->status)
        *call->iterations = 0;
    return pivot >= 0 ? RH_ZERO_PIVOT : RH_OK;
}

enum rh_status rh_sparse_factor_copy(struct rh_sparse_call *call)
{
    return rh_sparse_perform(call, shape_square, factor_copy);
}

static void shape_nothing(struct rh_sparse_call *call)
{
    (void)call;
}

static enum rh_status get_history(struct rh_job *job, struct rh_sparse_call *call)
{
    (void)job;
    return RH_GIVE(int, call->iterations, 0);
}

enum rh_status rh_sparse_get_history(struct rh_sparse_call *call)
{
    return rh_sparse_perform(call, shape_nothing, get_history);
}

static enum rh_status get_pivot(struct rh_job *job, struct rh_sparse_call *call)
{
    struct rh_indices pivots = {call->info->families[call->family].pivots, RH_I64, false};
    int64_t row = pivots.address ? rh_sparse_read(job, &pivots, call->setting) : -1;
    if (job->status)
        return RH_OK;
    if (row >= 0)
        row = row / call->info->families[call->family].block_size + call->info->families[call->family].base;
    int position = (int)row;
    if (call->handle->has_scalars_on_device)
        rh_job_note(job, rh_status_of(hipMemcpyWithStream(call->out, &position, sizeof position, hipMemcpyHostToDevice,
                                                          job->stream)));
    else
        *(int *)call->out = position;
    return row >= 0 && call->setting == RH_ZERO ? RH_ZERO_PIVOT : RH_OK;
}

enum rh_status rh_sparse_get_pivot(struct rh_sparse_call *call)
{
    return rh_sparse_perform(call, shape_nothing, get_pivot);
}

static enum rh_status set_boost(struct rh_job *job, struct rh_sparse_call *call)
{
    (void)job;
    call->info->boost = call->alpha;
    call->info->boost_below = call->threshold;
    return RH_OK;
}

enum rh_status rh_sparse_set_boost(struct rh_sparse_call *call)
{
    if (!call->value)
        call->alpha = call->threshold = (struct rh_scalar){0};
    return rh_sparse_perform(call, shape_nothing, set_boost);
}

static enum rh_status exchange_tolerance(struct rh_job *job, struct rh_sparse_call *call)
{
    (void)job;
    double *tolerance = &call->info->families[call->family].tolerance;
    if (call->out)
        return RH_GIVE(double, call->out, *tolerance);
    *tolerance = call->threshold.re;
    return RH_OK;
}

enum rh_status rh_sparse_tolerance(struct rh_sparse_call *call)
{
    return rh_sparse_perform(call, shape_nothing, exchange_tolerance);
}

/* There are n systems of m rows. The right sides have strides of their own if they share the diagonals. */
static void shape_bands(struct rh_sparse_call *call)
{
    call->b.across = call->across ? 0 : call->b.across;
    rh_shape_dense(&call->b, call->m, call->n);
}

static enum rh_status solve_bands(struct rh_job *job, struct rh_sparse_call *call)
{
    int count = call->setting;
    struct rh_bands work = {.down = call->down ? call->down : 1, .across = call->across, .x = call->b};
    if (call->across == 1 && !call->down)
        work.down = call->n;
    if (call->m < count / 2 + 1 || (call->across == 1 ? work.down < call->n : call->across && call->across < call->m))
        return RH_BAD_SIZE;
    if (call->across) {
        work.x.down = work.down;
        work.x.across = work.across;
    }
    for (int i = 0; i < count; i++)
        work.diagonals[i] = call->arrays[i];
    work.factors = rh_job_scratch(job, count * call->m * call->n * rh_size_of(call->type));
    rh_sparse_launch(job, count == 3 ? "solve_three_bands" : "solve_five_bands", call->type, call->n, 1, &work);
    return RH_OK;
}

enum rh_status rh_sparse_solve_bands(struct rh_sparse_call *call)
{
    return rh_sparse_perform(call, shape_bands, solve_bands);
}
