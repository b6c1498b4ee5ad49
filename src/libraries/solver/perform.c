/* Brings a call into LAPACK's own form, and has that done. */
#include "libraries/solver/routine.h"

static void zero_each(struct rh_job *job, const struct rh_array *array, int64_t batch)
{
    if (array->address)
        rh_job_fill(job, array->address, 0, batch * rh_size_of(array->type));
}

void rh_solver_add(struct rh_job *job, const struct rh_solver_call *call)
{
    if (job->status || (!rh_may_use_providers(job) && rh_solver_compose(job, call)))
        return;
    if (!(rh_job_is_on_cpu(job) ? rh_lapack_add(job, call) : rh_cusolver_add(job, call)) &&
        !rh_solver_compose(job, call))
        rh_job_note(job, rh_unsupported(call->name, "these sizes on this device"));
}

static void solve_apart(struct rh_job *job, struct rh_solver_call *call, const struct rh_solver_operands *given)
{
    bool inverts = call->routine == RH_SOLVER_GETRI;
    struct rh_view room =
        call->m > call->n ? rh_job_matrices(job, call->type, call->m, call->k, call->batch) : given->x;
    struct rh_view input = inverts ? given->a : given->b;
    if (room.array.address != input.array.address)
        rh_blas_copy(job, rh_view_of_matrix(room.array, input.rows, input.columns), input, call->batch, NULL);
    *(inverts ? &call->a : &call->b) = room.array;
    call->has_x = false;
    rh_solver_add(job, call);
    if (call->m > call->n)
        rh_blas_copy(job, given->x, rh_view_of_matrix(room.array, call->n, call->k), call->batch, NULL);
}

/* A routine with no right-hand sides still factors its matrix, and least squares over nothing are zero. */
static void do_without_work(struct rh_job *job, struct rh_solver_call *call, const struct rh_solver_operands *given)
{
    zero_each(job, &call->count, call->batch);
    if (call->routine == RH_SOLVER_GELS)
        rh_blas_clear(job, call->has_x ? given->x : given->b, call->batch);
    if (call->n && (call->routine == RH_SOLVER_GESV || call->routine == RH_SOLVER_POSV)) {
        call->routine = call->routine == RH_SOLVER_GESV ? RH_SOLVER_GETRF : RH_SOLVER_POTRF;
        call->has_x = false;
        rh_solver_add(job, call);
    } else {
        zero_each(job, &call->info, call->batch);
    }
}

static void dispatch(struct rh_job *job, struct rh_solver_call *call, const struct rh_solver_operands *given)
{
    if (call->host_count)
        *call->host_count = 0; /* which is right for the steps of refinement */
    zero_each(job, &call->residual, call->batch);
    zero_each(job, &call->sweeps, call->batch);
    rh_blas_clear(job, given->failures, call->batch);
    call->is_jacobi = call->has_failures = call->has_e = false;
    if (!rh_solver_has_work(call))
        do_without_work(job, call, given);
    else if (call->range)
        rh_solver_select_eigenvalues(job, call);
    else if (call->routine == RH_SOLVER_GESVD)
        rh_solver_decompose(job, call);
    else if (call->has_x)
        solve_apart(job, call, given);
    else
        rh_solver_add(job, call);
}

/* Providers take 32-bit integers, and those on a GPU always write an info. */
static void run(struct rh_job *job, struct rh_solver_call *call)
{
    struct rh_solver_operands given;
    rh_solver_describe(call, &given);
    ptrdiff_t pivots = &call->pivots - call->arrays;
    bool narrows_pivots = call->pivots.address && call->pivots.type == RH_I64;
    bool narrows_info = call->info.address && call->info.type == RH_I64;
    struct rh_view narrow = given.pivots, info = given.info;
    if (narrows_pivots)
        call->pivots = (narrow = rh_job_matrices(job, RH_I32, narrow.rows, 1, call->batch)).array;
    if (narrows_info || (!call->info.address && !rh_job_is_on_cpu(job)))
        call->info = (info = rh_job_matrices(job, RH_I32, 1, 1, call->batch)).array;
    if (narrows_pivots && given.uses[pivots] & RH_TOUCH_READ)
        rh_blas_copy(job, narrow, given.pivots, call->batch, NULL);
    dispatch(job, call, &given);
    if (narrows_pivots && given.uses[pivots] & RH_TOUCH_WRITE)
        rh_blas_copy(job, given.pivots, narrow, call->batch, NULL);
    if (narrows_info)
        rh_blas_copy(job, given.info, info, call->batch, NULL);
}

enum rh_status rh_solver_perform(struct rh_solver_call *call)
{
    const struct rh_blas_handle *handle = call->handle;
    rh_solver_complete(call);
    enum rh_status status = handle ? rh_solver_check(call, handle) : RH_BAD_HANDLE;
    if (status || !call->batch)
        return status;
    struct rh_job job;
    rh_job_begin(&job, call->name, handle->stream);
    if (!rh_job_require_providers(&job))
        return rh_job_end(&job);
    if (call->settings)
        *(struct rh_solver_settings *)call->settings = (struct rh_solver_settings){true, call->is_dense};
    run(&job, call);
    return rh_job_end(&job);
}

enum rh_status rh_solver_perform_and_report(struct rh_solver_call *call)
{
    if (!call->host_info)
        return RH_BAD_POINTER;
    rh_solver_complete(call);
    *call->host_info = -rh_solver_find_bad_argument(call);
    return rh_solver_perform(call);
}
