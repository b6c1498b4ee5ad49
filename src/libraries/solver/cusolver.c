/* The solvers on NVIDIA GPUs. A batch of small matrices goes as one to cuBLAS or cuSOLVER where they have such a
 * routine, and else item by item. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "libraries/common/cuda.h"
#include "libraries/solver/routine.h"

enum { FEW_ITEMS = 4, SMALL_ORDER = 256, JACOBI_ORDER = 32 };

enum form { PLAIN, SIZE, BATCHED, JACOBI, JACOBI_SIZE, FORMS };

static enum rh_provider provider_of(const struct rh_solver_call *call, enum form form)
{
    return form == BATCHED && call->routine != RH_SOLVER_POTRF ? RH_CUBLAS : RH_CUSOLVER;
}

static void *find(const struct rh_solver_call *call, enum form form)
{
    static const char *const endings[] = {"", "_bufferSize", "Batched", "Batched", "Batched_bufferSize"};
    static void *_Atomic slots[RH_SOLVER_ROUTINE_COUNT][RH_C64 + 1][FORMS];
    enum rh_provider provider = provider_of(call, form);
    char stem[8];
    rh_solver_write_stem(call, stem);
    *stem = (char)toupper(*stem);
    if (form >= JACOBI)
        stem[strlen(stem) - 1] = 'j';
    return rh_provider_find(provider, &slots[call->routine][call->type][form], "%s%s%s",
                            provider == RH_CUBLAS ? "cublas" : "cusolverDn", stem, endings[form]);
}

struct runner {
    struct rh_solver_call call;
    struct rh_native_queue *queue;
    void *handle, *jacobi;
    struct rh_solver_workspace workspace;
};

/* `length` receives that of the workspace, for the forms that say it. */
static hipError_t invoke(struct runner *runner, enum form form, const char *arguments, int64_t item, int *length)
{
    struct rh_words words = {0};
    rh_add_pointer(&words, runner->handle);
    rh_solver_spell(&runner->call, arguments, false, item, &runner->workspace, &words);
    if (length)
        rh_add_pointer(&words, length);
    if (form >= JACOBI) {
        rh_add_pointer(&words, runner->jacobi);
        rh_add_word(&words, runner->call.batch);
    }
    void *function = find(&runner->call, form);
    return rh_cuda_result(runner->call.name, provider_of(&runner->call, form),
                          function ? rh_call_words(function, &words) : -1);
}

static hipError_t find_workspace(struct runner *runner, enum form form)
{
    const char *arguments = rh_solver_routines[runner->call.routine].size;
    int length = 0;
    hipError_t err = arguments ? invoke(runner, form, arguments, 0, &length) : hipSuccess;
    runner->workspace.element_count = length;
    return err || !arguments ? err
                             : rh_cuda_workspace(runner->queue, (length + 1L) * rh_size_of(runner->call.type),
                                                 &runner->workspace.elements);
}

static hipError_t run_each(const void *arguments, struct rh_native_queue *queue)
{
    struct runner runner = {.call = *(const struct rh_solver_call *)arguments, .queue = queue};
    void *lists = NULL;
    hipError_t err = rh_cuda_handle(queue, RH_CUSOLVER, &runner.handle);
    if (!err && !(err = rh_cuda_read_lists(queue, runner.call.arrays, RH_SOLVER_ARRAYS, runner.call.batch, &lists)))
        err = find_workspace(&runner, SIZE);
    for (int64_t item = 0; !err && item < runner.call.batch; item++)
        err = invoke(&runner, PLAIN, rh_solver_routines[runner.call.routine].cusolver, item, NULL);
    free(lists);
    return err;
}

static hipError_t run_batched(const void *arguments, struct rh_native_queue *queue)
{
    struct runner runner = {.call = *(const struct rh_solver_call *)arguments, .queue = queue};
    hipError_t err = rh_cuda_handle(queue, provider_of(&runner.call, BATCHED), &runner.handle);
    return err ? err : invoke(&runner, BATCHED, rh_solver_routines[runner.call.routine].batched, -1, NULL);
}

static hipError_t run_jacobi(const void *arguments, struct rh_native_queue *queue)
{
    struct runner runner = {.call = *(const struct rh_solver_call *)arguments, .queue = queue};
    hipError_t err = rh_cuda_handle(queue, RH_CUSOLVER, &runner.handle);
    if (err || (err = rh_cuda_result(runner.call.name, RH_CUSOLVER,
                                     RH_CALL(RH_CUSOLVER, "cusolverDnCreateSyevjInfo", RH_WORD(&runner.jacobi)))))
        return err;
    if (!(err = find_workspace(&runner, JACOBI_SIZE)))
        err = invoke(&runner, JACOBI, rh_solver_routines[RH_SOLVER_SYEV].cusolver, 0, NULL);
    RH_CALL(RH_CUSOLVER, "cusolverDnDestroySyevjInfo", RH_WORD(runner.jacobi));
    return err;
}

static void submit(struct rh_job *job, hipError_t (*run)(const void *, struct rh_native_queue *),
                   const struct rh_solver_call *call, bool needs_host)
{
    rh_job_submit(
        job, (struct rh_routine){.run = run, .arguments = call, .size = sizeof *call, .needs_host = needs_host}, false);
}

/* The batched routines take lists, with pivots that touch, and Cholesky's spoils the other triangle. */
static void add_batched(struct rh_job *job, const struct rh_solver_call *given)
{
    struct rh_solver_call call = *given;
    struct rh_solver_operands operands;
    rh_solver_describe(&call, &operands);
    struct rh_view a = operands.a, pivots = operands.pivots;
    bool moves_pivots = pivots.rows && call.pivots.stride != pivots.rows, factors = call.routine == RH_SOLVER_GETRF;
    if (moves_pivots)
        call.pivots = (pivots = rh_job_matrices(job, RH_I32, pivots.rows, 1, call.batch)).array;
    if (moves_pivots && !factors)
        rh_blas_copy(job, pivots, operands.pivots, call.batch, NULL);
    if (call.routine == RH_SOLVER_POTRF)
        rh_blas_copy(job, a = rh_job_matrices(job, call.type, call.n, call.n, call.batch), operands.a, call.batch,
                     NULL);
    call.a = rh_blas_listed(job, a.array, call.batch);
    if (rh_solver_takes(&call, 'B'))
        call.b = rh_blas_listed(job, call.b, call.batch);
    if (rh_solver_takes(&call, 'f'))
        call.tau = rh_blas_listed(job, call.tau, call.batch);
    rh_job_fill(job, call.info.address, 0, call.batch * sizeof(int32_t));
    submit(job, run_batched, &call, false);
    if (moves_pivots && factors)
        rh_blas_copy(job, operands.pivots, pivots, call.batch, NULL);
    if (call.routine == RH_SOLVER_POTRF)
        rh_blas_copy(job, operands.a, a, call.batch, NULL);
}

/* cuSOLVER's orgtr overwrites the gaps between the columns. */
static void add_without_gaps(struct rh_job *job, const struct rh_solver_call *given)
{
    struct rh_solver_call call = *given;
    struct rh_view a = rh_view_of_matrix(call.a, call.n, call.n);
    struct rh_view copy = rh_job_matrices(job, call.type, call.n, call.n, call.batch);
    rh_blas_copy(job, copy, a, call.batch, NULL);
    call.a = copy.array;
    submit(job, run_each, &call, false);
    rh_blas_copy(job, a, copy, call.batch, NULL);
}

static bool suits_batched(const struct rh_solver_call *call)
{
    if (!rh_solver_routines[call->routine].batched || call->batch <= FEW_ITEMS || call->n > SMALL_ORDER)
        return false;
    return call->routine == RH_SOLVER_GETRF
               ? call->m == call->n
               : call->routine != RH_SOLVER_GELS || (call->m >= call->n && call->trans == RH_AS_IS);
}

static bool suits_jacobi(const struct rh_solver_call *call)
{
    return call->routine == RH_SOLVER_SYEV && call->batch > FEW_ITEMS && call->n <= JACOBI_ORDER && !call->a.is_list &&
           call->a.stride == call->a.ld * call->n && call->w.stride == call->n;
}

bool rh_cusolver_add(struct rh_job *job, const struct rh_solver_call *call)
{
    bool is_batched = suits_batched(call),
         needs_tall = call->routine == RH_SOLVER_GESVD || call->routine == RH_SOLVER_GEBRD;
    if (!is_batched && (!rh_solver_routines[call->routine].cusolver || (needs_tall && call->m < call->n)))
        return false;
    if (!rh_job_note(job, rh_provider_open(provider_of(call, is_batched ? BATCHED : PLAIN), call->name)))
        return true;
    if (is_batched)
        add_batched(job, call);
    else if (call->routine == RH_SOLVER_ORGTR && call->a.ld != call->n)
        add_without_gaps(job, call);
    else if (suits_jacobi(call))
        submit(job, run_jacobi, call, false);
    else /* those for eigenvalues and singular values wait for their own work */
        submit(job, run_each, call, call->a.is_list || call->b.is_list || call->routine >= RH_SOLVER_SYEV);
    return true;
}
