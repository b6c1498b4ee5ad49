/* The solvers on the CPU, through the LAPACK that OpenBLAS has. */
#include <stdatomic.h>
#include <stdlib.h>

#include "libraries/common/touch.h"
#include "libraries/solver/routine.h"

enum { SMALL_ORDER = 96 }; /* OpenBLAS keeps to one thread up to about here, so the workers share a batch */

static struct rh_array part_of(const struct rh_array *matrix, int64_t i, int64_t j)
{
    struct rh_array part = *matrix;
    part.address = (char *)matrix->address + (i + j * matrix->ld) * rh_size_of(matrix->type);
    return part;
}

static void run_blas(struct rh_blas_call call)
{
    call.trans_a = call.trans_b = RH_AS_IS;
    rh_blas_complete_types(&call);
    rh_openblas_run(&call, 0);
}

/* LAPACK has no LU without pivots. This is the recursive one. Returns the info. */
static int factor_unpivoted(const struct rh_array *a, int64_t m, int64_t n)
{
    int64_t half = rh_most(rh_least(m, n) / 2, 1);
    if (m == 1 || n == 1) {
        if (!rh_number_load(a->type, a->address))
            return 1;
        if (m > 1)
            run_blas((struct rh_blas_call){.routine = RH_BLAS_TRSM,
                                           .side = RH_RIGHT,
                                           .uplo = RH_UPPER,
                                           .diag = RH_NON_UNIT,
                                           .m = m - 1,
                                           .n = 1,
                                           .alpha.re = 1,
                                           .a = *a,
                                           .c = part_of(a, 1, 0),
                                           .type = a->type});
        return 0;
    }
    struct rh_array right = part_of(a, 0, half), rest = part_of(a, half, half);
    int early = factor_unpivoted(a, m, half);
    run_blas((struct rh_blas_call){.routine = RH_BLAS_TRSM,
                                   .side = RH_LEFT,
                                   .uplo = RH_LOWER,
                                   .diag = RH_UNIT,
                                   .m = half,
                                   .n = n - half,
                                   .alpha.re = 1,
                                   .a = *a,
                                   .c = right,
                                   .type = a->type});
    run_blas((struct rh_blas_call){.routine = RH_BLAS_GEMM,
                                   .m = m - half,
                                   .n = n - half,
                                   .k = half,
                                   .alpha.re = -1,
                                   .beta.re = 1,
                                   .a = part_of(a, half, 0),
                                   .b = right,
                                   .c = rest,
                                   .type = a->type});
    int late = factor_unpivoted(&rest, m - half, n - half);
    return early || !late ? early : late + (int)half;
}

static void call_lapack(const struct rh_solver_call *call, int64_t item, struct rh_solver_workspace *workspace)
{
    static void *_Atomic slots[RH_SOLVER_ROUTINE_COUNT][RH_C64 + 1];
    void *_Atomic *slot = &slots[call->routine][call->type];
    struct rh_words words = {0};
    char stem[8] = "";
    if (!*slot)
        rh_solver_write_stem(call, stem);
    rh_solver_spell(call, rh_solver_routines[call->routine].lapack, true, item, workspace, &words);
    rh_call_words(rh_provider_find(RH_OPENBLAS, slot, "%s_", stem), &words);
}

/* A length that comes as a float may have been rounded down. */
static int64_t length_in(enum rh_number type, const void *answer)
{
    return (int64_t)((double)rh_number_load(type, answer) * (1 + 0x1p-22)) + 1;
}

static bool run_with_workspace(const struct rh_solver_call *call, int64_t item)
{
    if (!rh_solver_takes(call, 'W')) {
        call_lapack(call, item, &(struct rh_solver_workspace){0});
        return true;
    }
    double _Complex answers[3] = {0};
    struct rh_solver_workspace workspace = {&answers[0], &answers[1], &answers[2], -1, -1, -1, 0};
    call_lapack(call, item, &workspace);
    enum rh_number real = rh_real_of(call->type);
    int64_t least = rh_least(call->m, call->n), most = rh_most(call->m, call->n);
    workspace.element_count = length_in(real, &answers[0]);
    workspace.real_count = call->routine == RH_SOLVER_GESDD && call->left != 'N' && rh_is_complex(call->type)
                               ? least * (5 * least + 2 * most + 7)
                               : rh_most(length_in(real, &answers[1]), 7 * least);
    workspace.integer_count = rh_most(length_in(RH_I32, &answers[2]), 8 * least);
    if (workspace.element_count > INT32_MAX || workspace.element_count < 1)
        return false;
    size_t reals = workspace.element_count * rh_size_of(call->type),
           integers = reals + workspace.real_count * rh_size_of(real);
    /* The matrices that LAPACK keeps in it may be overrun too. */
    size_t padding = rh_most(rh_most(most, call->k), call->a.ld) * rh_size_of(call->type);
    char *room = malloc(integers + workspace.integer_count * sizeof(int32_t) + padding);
    if (!room)
        return false;
    workspace.elements = room;
    workspace.reals = room + reals;
    workspace.integers = room + integers;
    call_lapack(call, item, &workspace);
    free(room);
    return true;
}

struct batch {
    const struct rh_solver_call *call;
    _Atomic hipError_t status;
};

static void run_item(void *context, size_t index)
{
    struct batch *batch = context;
    const struct rh_solver_call *call = batch->call;
    int64_t item = (int64_t)index;
    if (call->routine == RH_SOLVER_GETRF && !call->pivots.address) {
        struct rh_array a = {rh_array_item(&call->a, item), call->a.ld, 0, call->type, false};
        *(int32_t *)rh_array_item(&call->info, item) = factor_unpivoted(&a, call->m, call->n);
    } else if (!rh_lapack_run_padded(call, item, run_with_workspace)) {
        batch->status = hipErrorOutOfMemory;
    }
}

static hipError_t run(const void *arguments, struct rh_native_queue *queue)
{
    (void)queue;
    const struct rh_solver_call *call = arguments;
    struct batch batch = {call, hipSuccess};
    if (rh_most(call->m, call->n) <= SMALL_ORDER)
        rh_each(call->batch, run_item, &batch);
    else
        for (int64_t item = 0; item < call->batch; item++)
            run_item(&batch, item);
    return batch.status;
}

static void describe(const void *arguments, struct rh_toucher *toucher)
{
    const struct rh_solver_call *call = arguments;
    struct rh_solver_operands operands;
    rh_solver_describe(call, &operands);
    /* These read only a part of what they write. */
    if (call->vectors == 'V' && call->uplo) {
        struct rh_view triangle = rh_view_triangle(operands.a, call->uplo == RH_UPPER);
        rh_touch_view(toucher, &triangle, call->batch, RH_TOUCH_READ);
    } else if (call->routine == RH_SOLVER_GELS) {
        struct rh_view sides = rh_view_of_matrix(call->b, call->trans == RH_AS_IS ? call->m : call->n, call->k);
        rh_touch_view(toucher, &sides, call->batch, RH_TOUCH_READ);
    }
    for (int i = 0; i < RH_SOLVER_ARRAYS; i++)
        rh_touch_view(toucher, &operands.views[i], call->batch, operands.uses[i]);
}

bool rh_lapack_add(struct rh_job *job, const struct rh_solver_call *given)
{
    if (given->routine == RH_SOLVER_GETRI && !given->pivots.address)
        return false;
    struct rh_solver_call call = *given;
    call.has_info = call.info.address != NULL;
    /* Divide and conquer is several times faster, but gives both sets of vectors or neither. */
    if (call.routine == RH_SOLVER_GESVD && call.left == call.right && call.left != 'N')
        call.routine = RH_SOLVER_GESDD;
    if (rh_job_note(job, rh_provider_open(RH_OPENBLAS, call.name)))
        rh_job_submit(
            job, (struct rh_routine){.run = run, .describe = describe, .arguments = &call, .size = sizeof call}, false);
    return true;
}
