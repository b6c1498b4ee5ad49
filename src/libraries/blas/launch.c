/* Runs a plan with the kernels of kernels.hip. */
#include "libraries/blas/routine.h"

RH_KERNEL_FILE(kernels, "blas");

enum { RUN_LENGTH = 64 };  /* what one thread reduces in each step */
enum { LONG_SYSTEM = 64 }; /* so many unknowns give work to the widest warp */

void rh_blas_run_kernel(struct rh_job *job, const char *kernel, enum rh_number type, struct rh_span span,
                        const void *argument)
{
    rh_job_launch(job, &kernels, kernel, type, span, argument);
}

static void reduce(struct rh_job *job, const struct rh_blas_plan *plan)
{
    struct rh_blas_reduction step = {.plan = *plan, .runs = plan->a.rows};
    do {
        step.from = step.to;
        step.length = step.runs;
        step.runs = (int64_t)rh_divide_up(step.length, RUN_LENGTH);
        step.to = step.runs > 1 ? rh_job_scratch(job, step.runs * plan->batch * sizeof *step.to) : NULL;
        rh_job_launch(job, &kernels, "reduce", RH_NO_NUMBER, (struct rh_span){step.runs, plan->batch}, &step);
    } while (step.runs > 1);
}

/* The zeros of a band or a triangle must not meet the other factor's infinities. */
static bool is_dense(const struct rh_view *view)
{
    return view->mirror ? rh_most(view->below, view->above) >= view->rows
                        : view->below >= view->rows && view->above >= view->columns;
}

/* The kernels whose blocks work together are for a device that leaves even its large problems to kernels. */
static bool launch_together(struct rh_job *job, const struct rh_blas_plan *plan)
{
    int64_t rows = rh_view_height(&plan->d), columns = rh_view_width(&plan->d);
    bool solves = plan->operation == RH_SOLVE && rows >= LONG_SYSTEM;
    bool multiplies = plan->operation == RH_MULTIPLY && !plan->adds_mirror && is_dense(&plan->a) &&
                      is_dense(&plan->b) && rh_least(rh_least(rows, columns), rh_view_width(&plan->a)) >= RH_TILE;
    if ((!solves && !multiplies) || rh_may_use_providers(job))
        return false;
    int64_t blocks = plan->batch * (solves ? columns : rh_tiles_in(rows) * rh_tiles_in(columns));
    rh_job_launch(job, &kernels, solves ? "solve_together" : "multiply_tiles", plan->compute,
                  (struct rh_span){blocks * RH_BLOCK, 1}, plan);
    return true;
}

void rh_blas_launch(struct rh_job *job, struct rh_blas_plan *plan)
{
    enum rh_blas_operation operation = plan->operation;
    if (launch_together(job, plan))
        return;
    if (operation >= RH_DOT)
        reduce(job, plan);
    else if (operation >= RH_MAKE_ROTATION)
        rh_job_launch(job, &kernels, operation == RH_MAKE_ROTATION ? "make_rotations" : "make_transforms", RH_NO_NUMBER,
                      (struct rh_span){plan->batch, 1}, plan);
    else if (operation == RH_SOLVE)
        rh_job_launch(job, &kernels, "solve", plan->compute, (struct rh_span){rh_view_width(&plan->d) * plan->batch, 1},
                      plan);
    else
        rh_job_launch(job, &kernels,
                      operation == RH_COMBINE    ? "combine"
                      : operation == RH_MULTIPLY ? "multiply"
                                                 : "rotate",
                      plan->compute, (struct rh_span){plan->d.rows, plan->d.columns * plan->batch}, plan);
}

static bool is_plain(const struct rh_view *view)
{
    return !view->array.is_list && view->down == 1 && !view->origin && !view->is_transposed && !view->is_conjugated &&
           !view->is_packed && view->below >= view->rows && view->above >= view->columns &&
           (view->across >= view->rows || view->columns == 1);
}

void rh_blas_copy(struct rh_job *job, struct rh_view to, struct rh_view from, int64_t batch,
                  const struct rh_array *unless)
{
    int64_t size = rh_size_of(to.array.type);
    if (job->status || !to.rows || !to.columns)
        return;
    if (batch == 1 && !unless && to.array.type == from.array.type && is_plain(&to) && is_plain(&from)) {
        rh_job_note(job, rh_status_of(hipMemcpy2DAsync(to.array.address, rh_most(to.across, to.rows) * size,
                                                       from.array.address, rh_most(from.across, to.rows) * size,
                                                       to.rows * size, to.columns, hipMemcpyDefault, job->stream)));
        return;
    }
    struct rh_blas_plan plan = {.a = from, .d = to, .alpha.re = 1, .batch = batch, .compute = to.array.type};
    if (unless)
        plan.extra = *unless;
    rh_blas_launch(job, &plan);
}

void rh_blas_clear(struct rh_job *job, struct rh_view view, int64_t batch)
{
    rh_blas_launch(job, &(struct rh_blas_plan){.d = view, .batch = batch, .compute = view.array.type});
}

struct rh_array rh_blas_listed(struct rh_job *job, struct rh_array array, int64_t batch)
{
    if (array.is_list)
        return array;
    struct rh_blas_listing listing = {array, rh_job_scratch(job, batch * sizeof(void *)), batch};
    rh_job_launch(job, &kernels, "list_items", RH_NO_NUMBER, (struct rh_span){batch, 1}, &listing);
    array.address = listing.list;
    array.is_list = true;
    return array;
}
