/* Says what each routine does, as a plan. The checks of sizes, the kernels and the checker all go by that. */
#include <string.h>

#include "libraries/blas/routine.h"

const struct rh_blas_routine rh_blas_routines[] = {
#define RH_ROUTINE(name, kind, storage, form, arguments)                                                               \
    {#name, RH_KIND_##kind, RH_STORED_##storage, RH_FORM_##form, arguments},
#include "libraries/blas/routines.def"
};

bool rh_blas_takes(const struct rh_blas_call *call, char argument)
{
    return strchr(call->routine == RH_BLAS_TRTRI ? "udn" : rh_routine_of(call)->arguments, argument) != NULL;
}

struct describer {
    const struct rh_blas_call *call;
    const struct rh_blas_routine *routine;
    struct rh_blas_plan *plan;
    bool fits;
};

static struct rh_view vector(struct describer *d, struct rh_array array, int64_t length)
{
    d->fits &= array.ld || rh_blas_level(d->call) != 2;
    return rh_view_of_vector(array, length);
}

static struct rh_view matrix(struct describer *d, struct rh_array array, int64_t rows, int64_t columns)
{
    d->fits &= array.ld >= rh_most(rows, rh_blas_level(d->call) == 2);
    return rh_view_of_matrix(array, rows, columns);
}

static struct rh_view applied(int operation, struct rh_view view)
{
    return operation == RH_TRANSPOSE || operation == RH_ADJOINT ? rh_view_transposed(view, operation == RH_ADJOINT)
                                                                : view;
}

/* One that has so many rows and columns after the operation. */
static struct rh_view operand(struct describer *d, int operation, struct rh_array array, int64_t rows, int64_t columns)
{
    return applied(operation,
                   operation == RH_AS_IS ? matrix(d, array, rows, columns) : matrix(d, array, columns, rows));
}

/* The matrix that has the routine's storage and form. Only a general one need not be square. */
static struct rh_view special(struct describer *d, struct rh_array array, int64_t rows, int64_t columns)
{
    const struct rh_blas_call *call = d->call;
    enum rh_blas_form form = d->routine->form;
    bool is_triangle = form >= RH_FORM_SYMMETRIC;
    rows = is_triangle ? columns : rows;
    struct rh_view view = d->routine->storage == RH_STORED_FULL ? matrix(d, array, rows, columns)
                                                                : rh_view_of_matrix(array, rows, columns);
    if (d->routine->storage == RH_STORED_BAND) {
        view.below = is_triangle ? call->k : call->kl;
        view.above = is_triangle ? call->k : call->ku;
    }
    if (is_triangle)
        view = rh_view_triangle(view, call->uplo == RH_UPPER);
    if (d->routine->storage == RH_STORED_BAND) {
        d->fits &= array.ld > view.below + view.above;
        view.origin = view.above;
        view.across = array.ld - 1;
    }
    view.is_packed = d->routine->storage == RH_STORED_PACKED;
    view.mirror = form == RH_FORM_SYMMETRIC ? RH_SYMMETRIC : form == RH_FORM_HERMITIAN ? RH_HERMITIAN : RH_NO_MIRROR;
    view.has_unit_diagonal = form == RH_FORM_TRIANGULAR && call->diag == RH_UNIT;
    return view;
}

static struct rh_view mirrored(const struct describer *d, struct rh_view view)
{
    return rh_view_transposed(view, d->routine->form == RH_FORM_CONJUGATED || d->routine->form == RH_FORM_HERMITIAN);
}

static void describe_level_1(struct describer *d)
{
    static const enum rh_blas_operation operations[] = {
        [RH_KIND_SWAP] = RH_SWAP,
        [RH_KIND_ROTATE] = RH_ROTATE,
        [RH_KIND_TRANSFORM] = RH_TRANSFORM,
        [RH_KIND_DOT] = RH_DOT,
        [RH_KIND_SUM] = RH_SUM,
        [RH_KIND_NORM] = RH_NORM,
        [RH_KIND_LARGEST] = RH_LARGEST,
        [RH_KIND_SMALLEST] = RH_SMALLEST,
        [RH_KIND_MAKE_ROTATION] = RH_MAKE_ROTATION,
        [RH_KIND_MAKE_TRANSFORM] = RH_MAKE_TRANSFORM,
    };
    const struct rh_blas_call *call = d->call;
    struct rh_blas_plan *plan = d->plan;
    struct rh_view x = vector(d, call->x, call->n), y = vector(d, call->y, call->n);
    plan->operation = operations[d->routine->kind];
    if (plan->operation == RH_COMBINE) {
        plan->a = x;
        plan->c = plan->d = d->routine->kind == RH_KIND_SCALE ? x : y;
        plan->beta.re = d->routine->kind == RH_KIND_ADD;
    } else if (rh_is_reduction(call)) {
        plan->a = x;
        plan->a.is_conjugated = d->routine->form == RH_FORM_CONJUGATED;
        plan->b = plan->operation == RH_DOT ? y : plan->b;
        plan->d = rh_view_of_matrix(call->result, 1, 1);
    } else if (plan->operation >= RH_MAKE_ROTATION) {
        plan->a = rh_view_of_matrix(call->a, 1, 1);
        plan->b = rh_view_of_matrix(call->b, 1, 1);
        plan->c = rh_view_of_matrix(call->c, 1, 1);
        plan->d = rh_view_of_matrix(call->d, 1, 1);
        plan->extra = call->parameters;
    } else {
        plan->b = rh_view_of_matrix(call->parameters, plan->operation == RH_TRANSFORM ? RH_TRANSFORM_SIZE : 0, 1);
        plan->c = x;
        plan->d = y;
    }
}

static void describe_level_2(struct describer *d)
{
    const struct rh_blas_call *call = d->call;
    struct rh_blas_plan *plan = d->plan;
    struct rh_view a = special(d, call->a, call->m, call->n);
    enum rh_blas_kind kind = d->routine->kind;
    plan->operation = kind == RH_KIND_SOLVE_VECTOR ? RH_SOLVE : RH_MULTIPLY;
    if (kind >= RH_KIND_RANK_1) {
        plan->a = vector(d, call->x, a.rows);
        plan->b = mirrored(d, vector(d, rh_blas_takes(call, 'y') ? call->y : call->x, a.columns));
        plan->c = plan->d = a;
        plan->beta.re = 1;
        plan->adds_mirror = kind == RH_KIND_RANK_2;
        return;
    }
    plan->a = applied(call->trans_a, a);
    plan->b = vector(d, call->x, rh_view_width(&plan->a));
    plan->c = plan->d = kind == RH_KIND_TIMES_VECTOR ? vector(d, call->y, rh_view_height(&plan->a)) : plan->b;
}

/* Those that have a side. */
static void describe_sided(struct describer *d)
{
    const struct rh_blas_call *call = d->call;
    struct rh_blas_plan *plan = d->plan;
    bool is_left = call->side == RH_LEFT, is_diagonal = d->routine->kind == RH_KIND_TIMES_DIAGONAL;
    int64_t order = is_left ? call->m : call->n;
    struct rh_view square =
        is_diagonal ? vector(d, call->x, order) : applied(call->trans_a, special(d, call->a, order, order));
    if (is_diagonal) {
        square.columns = order;
        square.below = square.above = 0;
    }
    plan->c = plan->d = matrix(d, call->c, call->m, call->n);
    if (d->routine->kind == RH_KIND_SOLVE_MATRIX) {
        plan->operation = RH_SOLVE;
        plan->a = is_left ? square : rh_view_transposed(square, false);
        plan->d = is_left ? plan->d : rh_view_transposed(plan->d, false);
        return;
    }
    struct rh_view other = matrix(d, is_diagonal ? call->a : call->b, call->m, call->n);
    plan->a = is_left ? square : other;
    plan->b = is_left ? other : square;
}

static void describe_level_3(struct describer *d)
{
    const struct rh_blas_call *call = d->call;
    struct rh_blas_plan *plan = d->plan;
    int64_t m = rh_blas_takes(call, 'm') ? call->m : call->n;
    plan->operation = RH_MULTIPLY;
    switch (d->routine->kind) {
    case RH_KIND_PRODUCT:
        plan->a = operand(d, call->trans_a, call->a, m, call->k);
        plan->b = operand(d, call->trans_b, call->b, call->k, call->n);
        plan->c = special(d, call->c, m, call->n);
        plan->d = call->d.type ? special(d, call->d, m, call->n) : plan->c;
        break;
    case RH_KIND_RANK_K:
    case RH_KIND_RANK_2K:
    case RH_KIND_RANK_KX:
        plan->a = operand(d, call->trans_a, call->a, m, call->k);
        plan->b = mirrored(d, operand(d, call->trans_a, rh_blas_takes(call, 'B') ? call->b : call->a, m, call->k));
        plan->c = plan->d = special(d, call->c, m, m);
        plan->adds_mirror = d->routine->kind == RH_KIND_RANK_2K;
        break;
    case RH_KIND_INVERT:
        plan->operation = RH_SOLVE;
        plan->a = special(d, call->a, m, m);
        plan->d = matrix(d, call->c, m, m);
        break;
    case RH_KIND_ADD_MATRICES:
        plan->operation = RH_COMBINE;
        plan->a = operand(d, call->trans_a, call->a, m, call->n);
        plan->c = operand(d, call->trans_b, call->b, m, call->n);
        plan->d = matrix(d, call->c, m, call->n);
        break;
    default:
        describe_sided(d);
    }
}

bool rh_blas_describe(const struct rh_blas_call *call, struct rh_blas_plan *plan)
{
    struct describer d = {call, rh_routine_of(call), plan, true};
    *plan = (struct rh_blas_plan){.alpha = rh_blas_takes(call, 'a') ? call->alpha : (struct rh_scalar){.re = 1},
                                  .beta = call->beta,
                                  .batch = call->batch,
                                  .compute = call->compute};
    int level = rh_blas_level(call);
    (level == 1 ? describe_level_1 : level == 2 ? describe_level_2 : describe_level_3)(&d);
    return d.fits;
}

double rh_blas_work(const struct rh_blas_call *call)
{
    double n = (double)call->n, m = rh_blas_takes(call, 'm') ? (double)call->m : n;
    double depth = rh_blas_takes(call, 'k') ? (double)call->k : call->side == RH_LEFT ? m : n;
    int level = rh_blas_level(call);
    return level == 1 ? n : level == 2 || rh_routine_of(call)->kind >= RH_KIND_ADD_MATRICES ? m * n : m * n * depth;
}
