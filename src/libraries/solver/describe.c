/* Says what each routine does with its arrays. The checks of arguments and the checker both go by that. */
#include <string.h>

#include "libraries/solver/routine.h"

const struct rh_solver_routine rh_solver_routines[] = {
#define RH_ROUTINE(name, ...) {#name, __VA_ARGS__},
#include "libraries/solver/routines.def"
};

bool rh_solver_takes(const struct rh_solver_call *call, char argument)
{
    return strchr(rh_solver_routines[call->routine].lapack, argument) != NULL;
}

struct describer {
    const struct rh_solver_call *call;
    struct rh_solver_operands *operands;
};

static struct rh_view *note(const struct describer *d, const struct rh_array *array, int64_t rows, int64_t columns,
                            enum rh_touch use)
{
    ptrdiff_t index = array - d->call->arrays;
    d->operands->uses[index] = use;
    d->operands->views[index] = rh_view_of_matrix(*array, rh_most(rows, 0), rh_most(columns, 0));
    return &d->operands->views[index];
}

static void note_triangle(const struct describer *d, const struct rh_array *array, enum rh_touch use)
{
    struct rh_view *view = note(d, array, d->call->n, d->call->n, use);
    *view = rh_view_triangle(*view, d->call->uplo == RH_UPPER);
    view->has_unit_diagonal = d->call->diag == RH_UNIT;
}

static void describe_linear(const struct describer *d)
{
    const struct rh_solver_call *call = d->call;
    enum rh_solver_name routine = call->routine;
    bool only_solves = routine == RH_SOLVER_GETRS || routine == RH_SOLVER_POTRS, inverts = routine == RH_SOLVER_GETRI;
    enum rh_touch use = only_solves || (inverts && call->has_x) ? RH_TOUCH_READ : RH_TOUCH_UPDATE;
    if (rh_solver_takes(call, 'u'))
        note_triangle(d, &call->a, use);
    else
        note(d, &call->a, call->m, call->n, use);
    if (rh_solver_takes(call, 'p') && (call->pivots.address || !call->may_lack_pivots))
        note(d, &call->pivots, rh_least(call->m, call->n), 1, only_solves || inverts ? RH_TOUCH_READ : RH_TOUCH_WRITE);
    if (routine == RH_SOLVER_GEQRF)
        note(d, &call->tau, rh_least(call->m, call->n), 1, RH_TOUCH_WRITE);
    /* Least squares take more rows than they read, or than they give back. */
    if (rh_solver_takes(call, 'B'))
        note(d, &call->b, call->has_x ? call->m : rh_most(call->m, call->n), call->k,
             call->has_x          ? RH_TOUCH_READ
             : call->m == call->n ? RH_TOUCH_UPDATE
                                  : RH_TOUCH_WRITE);
    if (call->has_x)
        note(d, &call->x, call->n, inverts ? call->n : call->k, RH_TOUCH_WRITE);
}

/* Reflectors fill only a part of their matrix. */
static void describe_reflectors(const struct describer *d)
{
    const struct rh_solver_call *call = d->call;
    int64_t order = call->side == RH_RIGHT ? call->n : call->m;
    bool is_tridiagonal = rh_solver_takes(call, 'u');
    if (rh_solver_takes(call, 'B')) {
        note(d, &call->a, order, is_tridiagonal ? order : call->k, RH_TOUCH_REACH);
        note(d, &call->b, call->m, call->n, RH_TOUCH_UPDATE);
    } else {
        note(d, &call->a, call->m, call->n, RH_TOUCH_WRITE);
    }
    note(d, &call->tau, is_tridiagonal ? order - 1 : rh_least(order, call->k), 1,
         call->routine == RH_SOLVER_ORGBR ? RH_TOUCH_REACH : RH_TOUCH_READ);
}

static void describe_reduction(const struct describer *d)
{
    const struct rh_solver_call *call = d->call;
    int64_t order = rh_least(call->m, call->n);
    bool is_symmetric = call->routine == RH_SOLVER_SYTRD;
    if (is_symmetric)
        note_triangle(d, &call->a, RH_TOUCH_UPDATE);
    else
        note(d, &call->a, call->m, call->n, RH_TOUCH_UPDATE);
    note(d, &call->w, order, 1, RH_TOUCH_WRITE);
    note(d, &call->e, order - 1, 1, RH_TOUCH_WRITE);
    note(d, &call->tau, order - is_symmetric, 1, RH_TOUCH_WRITE);
    note(d, &call->tau2, is_symmetric ? 0 : order, 1, RH_TOUCH_WRITE);
}

static void describe_eigenproblem(const struct describer *d)
{
    const struct rh_solver_call *call = d->call;
    if (call->vectors == 'V' && !call->has_x)
        note(d, &call->a, call->n, call->n, RH_TOUCH_WRITE);
    else
        note_triangle(d, &call->a, RH_TOUCH_UPDATE);
    if (call->routine == RH_SOLVER_SYGV)
        note_triangle(d, &call->b, RH_TOUCH_UPDATE);
    note(d, &call->w, call->n, 1, RH_TOUCH_WRITE);
    note(d, &call->e, call->has_e ? call->n : 0, 1, RH_TOUCH_REACH);
    note(d, &call->count, call->has_x, 1, RH_TOUCH_WRITE);
    if (call->has_x && call->vectors == 'V')
        note(d, &call->x, call->n, call->n, RH_TOUCH_WRITE);
    if (call->has_failures && call->vectors == 'V')
        note(d, &call->failures, call->n, 1, RH_TOUCH_WRITE);
}

static void describe_decomposition(const struct describer *d)
{
    const struct rh_solver_call *call = d->call;
    int64_t rank = call->has_rank ? call->k : rh_least(call->m, call->n), right = call->right == 'A' ? call->n : rank;
    note(d, &call->a, call->m, call->n, call->has_rank ? RH_TOUCH_READ : RH_TOUCH_UPDATE);
    note(d, &call->w, rank, 1, RH_TOUCH_WRITE);
    note(d, &call->e, call->has_e ? rank - 1 : 0, 1, RH_TOUCH_REACH);
    if (call->left == 'A' || call->left == 'S')
        note(d, &call->u, call->m, call->left == 'A' ? call->m : rank, RH_TOUCH_WRITE);
    if (call->right == 'A' || call->right == 'S')
        note(d, &call->v, call->gives_v ? call->n : right, call->gives_v ? right : call->n, RH_TOUCH_WRITE);
}

void rh_solver_describe(const struct rh_solver_call *call, struct rh_solver_operands *operands)
{
    struct describer d = {call, operands};
    enum rh_solver_name routine = call->routine;
    memset(operands, 0, sizeof *operands);
    (routine >= RH_SOLVER_GESVD   ? describe_decomposition
     : routine >= RH_SOLVER_SYEV  ? describe_eigenproblem
     : routine >= RH_SOLVER_SYTRD ? describe_reduction
     : routine >= RH_SOLVER_ORGQR ? describe_reflectors
                                  : describe_linear)(&d);
    bool cannot_fail = routine == RH_SOLVER_GETRS || routine == RH_SOLVER_POTRS || routine == RH_SOLVER_GEQRF ||
                       (routine >= RH_SOLVER_ORGQR && routine <= RH_SOLVER_GEBRD);
    note(&d, &call->info, call->has_info || !cannot_fail, 1, RH_TOUCH_WRITE);
    note(&d, &call->residual, call->is_jacobi, 1, RH_TOUCH_WRITE);
    note(&d, &call->sweeps, call->is_jacobi, 1, RH_TOUCH_WRITE);
}

bool rh_solver_has_work(const struct rh_solver_call *call)
{
    bool needs_k = rh_solver_takes(call, 'B') && rh_solver_takes(call, 'k');
    return call->m && call->n && call->batch && (call->k || !needs_k);
}
