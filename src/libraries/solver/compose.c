/* The routines that are made of others, where a device's provider lacks them. A result that a singular matrix does not
 * have is computed aside, and dropped, as LAPACK leaves it unwritten. */
#include <math.h>

#include "libraries/solver/kernels.h"
#include "libraries/solver/routine.h"

/* A call of another routine, with the same arguments. */
static struct rh_solver_call step(const struct rh_solver_call *call, enum rh_solver_name routine)
{
    struct rh_solver_call next = *call;
    next.routine = routine;
    return next;
}

static struct rh_view copy_of(struct rh_job *job, struct rh_view view, int64_t batch)
{
    struct rh_view copy = rh_job_matrices(job, view.array.type, rh_view_height(&view), rh_view_width(&view), batch);
    rh_blas_copy(job, copy, view, batch, NULL);
    return copy;
}

/* For a step whose info must not replace the call's. */
static struct rh_array spare_info(struct rh_job *job, int64_t batch)
{
    return rh_job_matrices(job, RH_I32, 1, 1, batch).array;
}

static void find_zero_pivots(struct rh_job *job, const struct rh_solver_call *call, struct rh_array matrices,
                             int64_t order)
{
    struct rh_pivot_search search = {matrices, call->info.address, call->diag == RH_UNIT ? 0 : order, call->batch};
    rh_solver_launch(job, "find_zero_pivots", (struct rh_span){call->batch, 1}, &search);
}

static void solve_triangle(struct rh_job *job, const struct rh_solver_call *call, struct rh_view triangle, int uplo,
                           int trans, int diag, struct rh_array sides)
{
    struct rh_blas_call solve = {.name = call->name,
                                 .routine = RH_BLAS_TRSM,
                                 .type = call->type,
                                 .side = RH_LEFT,
                                 .uplo = uplo,
                                 .trans_a = trans,
                                 .diag = diag,
                                 .m = triangle.columns,
                                 .n = call->k,
                                 .batch = call->batch,
                                 .alpha.re = 1,
                                 .a = triangle.array,
                                 .c = sides};
    rh_blas_add(job, &solve);
}

static void solve_by_cholesky(struct rh_job *job, const struct rh_solver_call *call,
                              const struct rh_solver_operands *given)
{
    bool is_upper = call->uplo == RH_UPPER;
    solve_triangle(job, call, given->a, call->uplo, is_upper ? RH_ADJOINT : RH_AS_IS, RH_NON_UNIT, call->b);
    solve_triangle(job, call, given->a, call->uplo, is_upper ? RH_AS_IS : RH_ADJOINT, RH_NON_UNIT, call->b);
    if (call->info.address)
        rh_job_fill(job, call->info.address, 0, call->batch * sizeof(int32_t));
}

static void factor_and_solve(struct rh_job *job, const struct rh_solver_call *call,
                             const struct rh_solver_operands *given)
{
    bool is_general = call->routine == RH_SOLVER_GESV;
    struct rh_solver_call factor = step(call, is_general ? RH_SOLVER_GETRF : RH_SOLVER_POTRF);
    struct rh_solver_call solve = step(call, is_general ? RH_SOLVER_GETRS : RH_SOLVER_POTRS);
    struct rh_view solution = copy_of(job, given->b, call->batch);
    solve.trans = RH_AS_IS;
    solve.b = solution.array;
    solve.info = spare_info(job, call->batch);
    rh_solver_add(job, &factor);
    rh_solver_add(job, &solve);
    rh_blas_copy(job, given->b, solution, call->batch, &call->info);
}

/* From any of the three kinds of factors, by solving for the identity. */
static void invert(struct rh_job *job, const struct rh_solver_call *call, const struct rh_solver_operands *given)
{
    struct rh_view inverse = rh_job_matrices(job, call->type, call->n, call->n, call->batch);
    rh_blas_copy(job, inverse, rh_view_identity(call->n, call->n), call->batch, NULL);
    struct rh_solver_call solve = step(call, call->routine == RH_SOLVER_POTRI ? RH_SOLVER_POTRS : RH_SOLVER_GETRS);
    solve.trans = RH_AS_IS;
    solve.k = call->n;
    solve.b = inverse.array;
    solve.info = spare_info(job, call->batch);
    find_zero_pivots(job, call, call->a, call->n);
    if (call->routine == RH_SOLVER_TRTRI) {
        solve_triangle(job, &solve, given->a, call->uplo, RH_AS_IS, call->diag, solve.b);
    } else if (call->routine == RH_SOLVER_GETRI && !call->pivots.address) {
        solve_triangle(job, &solve, given->a, RH_LOWER, RH_AS_IS, RH_UNIT, solve.b);
        solve_triangle(job, &solve, given->a, RH_UPPER, RH_AS_IS, RH_NON_UNIT, solve.b);
    } else {
        rh_solver_add(job, &solve);
    }
    struct rh_view result = given->a;
    result.mirror = call->routine == RH_SOLVER_POTRI ? RH_HERMITIAN : RH_NO_MIRROR;
    rh_blas_copy(job, result, inverse, call->batch, &call->info);
}

/* By the QR factors of the matrix, or of its adjoint if that is the tall one. */
static void solve_least_squares(struct rh_job *job, const struct rh_solver_call *call,
                                const struct rh_solver_operands *given)
{
    bool is_tall = call->m >= call->n, is_overdetermined = is_tall == (call->trans == RH_AS_IS);
    struct rh_view tall = is_tall ? given->a : copy_of(job, rh_view_transposed(given->a, true), call->batch);
    struct rh_view solution = rh_job_matrices(job, call->type, tall.rows, call->k, call->batch);
    int64_t known = is_overdetermined ? tall.rows : tall.columns;
    rh_job_fill(job, solution.array.address, 0, solution.array.stride * call->batch * rh_size_of(call->type));
    rh_blas_copy(job, rh_view_of_matrix(solution.array, known, call->k), rh_view_of_matrix(call->b, known, call->k),
                 call->batch, NULL);

    struct rh_solver_call factor = step(call, RH_SOLVER_GEQRF);
    factor.m = tall.rows;
    factor.n = tall.columns;
    factor.a = tall.array;
    factor.tau = rh_job_matrices(job, call->type, tall.columns, 1, call->batch).array;
    struct rh_solver_call reflect = step(&factor, RH_SOLVER_ORMQR);
    reflect.side = RH_LEFT;
    reflect.trans = !is_overdetermined ? RH_AS_IS : rh_is_complex(call->type) ? RH_ADJOINT : RH_TRANSPOSE;
    reflect.n = call->k;
    reflect.k = tall.columns;
    reflect.b = solution.array;

    rh_solver_add(job, &factor);
    if (is_overdetermined)
        rh_solver_add(job, &reflect);
    solve_triangle(job, call, tall, RH_UPPER, is_overdetermined ? RH_AS_IS : RH_ADJOINT, RH_NON_UNIT, solution.array);
    if (!is_overdetermined)
        rh_solver_add(job, &reflect);
    find_zero_pivots(job, call, tall.array, tall.columns);
    if (!is_tall)
        rh_blas_copy(job, given->a, rh_view_transposed(tall, true), call->batch, NULL);
    rh_blas_copy(job, given->b, solution, call->batch, &call->info);
}

/* cuSOLVER takes only tall matrices. The vectors of the adjoint are the others' adjoints. */
static void decompose_adjoint(struct rh_job *job, const struct rh_solver_call *call,
                              const struct rh_solver_operands *given)
{
    struct rh_solver_call tall = step(call, RH_SOLVER_GESVD);
    struct rh_view left = call->left == 'O' ? rh_view_of_matrix(call->a, call->m, call->m) : given->u;
    struct rh_view right = call->right == 'O' ? given->a : given->v;
    struct rh_view u = rh_job_matrices(job, call->type, right.columns, right.rows, call->batch);
    struct rh_view v = rh_job_matrices(job, call->type, left.columns, left.rows, call->batch);
    tall.m = call->n;
    tall.n = call->m;
    tall.left = call->right == 'O' ? 'S' : call->right;
    tall.right = call->left == 'O' ? 'S' : call->left;
    tall.a = copy_of(job, rh_view_transposed(given->a, true), call->batch).array;
    tall.u = u.array;
    tall.v = v.array;
    rh_solver_add(job, &tall);
    rh_blas_copy(job, left, rh_view_transposed(v, true), call->batch, NULL);
    rh_blas_copy(job, right, rh_view_transposed(u, true), call->batch, NULL);
}

bool rh_solver_compose(struct rh_job *job, const struct rh_solver_call *call)
{
    static void (*const ways[RH_SOLVER_ROUTINE_COUNT])(struct rh_job *, const struct rh_solver_call *,
                                                       const struct rh_solver_operands *) = {
        [RH_SOLVER_POTRS] = solve_by_cholesky,
        [RH_SOLVER_GESV] = factor_and_solve,
        [RH_SOLVER_POSV] = factor_and_solve,
        [RH_SOLVER_GETRI] = invert,
        [RH_SOLVER_POTRI] = invert,
        [RH_SOLVER_TRTRI] = invert,
        [RH_SOLVER_GELS] = solve_least_squares,
        [RH_SOLVER_GESVD] = decompose_adjoint,
    };
    if (!ways[call->routine] || (call->routine == RH_SOLVER_GESVD && call->m >= call->n))
        return false;
    struct rh_solver_operands given;
    rh_solver_describe(call, &given);
    ways[call->routine](job, call, &given);
    return true;
}

/* All the eigenvalues are found, and the range is taken from them. */
void rh_solver_select_eigenvalues(struct rh_job *job, const struct rh_solver_call *call)
{
    int64_t n = call->n;
    struct rh_solver_call whole = *call;
    whole.range = 0;
    whole.has_x = false;
    whole.a =
        copy_of(job, rh_view_triangle(rh_view_of_matrix(call->a, n, n), call->uplo == RH_UPPER), call->batch).array;
    whole.w = rh_job_matrices(job, call->w.type, n, 1, call->batch).array;
    rh_solver_add(job, &whole);
    struct rh_eigen_selection selection = {
        .all_values = whole.w,
        .all_vectors = whole.a,
        .values = call->w,
        .vectors = call->vectors != 'V' ? (struct rh_array){0}
                   : call->has_x        ? call->x
                                        : call->a,
        .info = call->info.address,
        .counts = call->has_x ? call->count.address : rh_job_scratch(job, sizeof(int32_t)),
        .order = n,
        .batch = call->batch,
        .first = call->range == 'I' ? call->first - 1 : 0,
        .end = call->range == 'I' ? call->last : n,
        .low = call->range == 'V' ? call->low : -INFINITY,
        .high = call->range == 'V' ? call->high : INFINITY,
    };
    rh_solver_launch(job, "select_eigenvalues", (struct rh_span){n, n * call->batch}, &selection);
    if (!call->has_x)
        rh_job_copy(job, call->host_count, selection.counts, sizeof(int32_t), hipMemcpyDeviceToHost);
}

void rh_solver_decompose(struct rh_job *job, const struct rh_solver_call *call)
{
    struct rh_solver_call plain = *call;
    struct rh_solver_operands wanted, found;
    plain.gives_v = plain.has_rank = false;
    rh_solver_describe(call, &wanted);
    rh_solver_describe(&plain, &found);
    if (call->gives_v)
        plain.v = rh_job_matrices(job, call->type, found.v.rows, found.v.columns, call->batch).array;
    if (call->has_rank) {
        plain.a = copy_of(job, wanted.a, call->batch).array;
        plain.w = rh_job_matrices(job, call->w.type, found.w.rows, 1, call->batch).array;
        plain.u = rh_job_matrices(job, call->type, found.u.rows, found.u.columns, call->batch).array;
    }
    rh_solver_add(job, &plain);
    if (call->gives_v)
        rh_blas_copy(job, wanted.v,
                     rh_view_transposed(rh_view_of_matrix(plain.v, wanted.v.columns, wanted.v.rows), true), call->batch,
                     NULL);
    if (call->has_rank) {
        rh_blas_copy(job, wanted.w, rh_view_of_matrix(plain.w, wanted.w.rows, 1), call->batch, NULL);
        rh_blas_copy(job, wanted.u, rh_view_of_matrix(plain.u, wanted.u.rows, wanted.u.columns), call->batch, NULL);
    }
}
