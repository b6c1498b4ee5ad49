/* Does a call: at once on the host, through the device's provider, or else with kernels. */
#include <complex.h>
#include <stdlib.h>
#include <string.h>

#include "libraries/blas/givens.h"
#include "libraries/blas/routine.h"

static double _Complex get(const struct rh_array *array, int64_t item, int i)
{
    return rh_number_load(array->type, rh_array_item(array, item) + i * rh_size_of(array->type));
}

static void set(const struct rh_array *array, int64_t item, int i, double re, double im)
{
    rh_number_store(array->type, rh_array_item(array, item) + i * rh_size_of(array->type), re + im * I);
}

static void make_rotation_on_host(const struct rh_blas_call *call, int64_t item)
{
    double _Complex a = get(&call->a, item, 0), b = get(&call->b, item, 0);
    struct rh_rotation g = {.a = {creal(a), cimag(a)}, .b = {creal(b), cimag(b)}};
    (rh_is_complex(call->type) ? rh_make_complex_rotation : rh_make_real_rotation)(&g);
    set(&call->a, item, 0, g.a[0], g.a[1]);
    set(&call->b, item, 0, g.b[0], g.b[1]);
    set(&call->c, item, 0, g.c[0], 0);
    set(&call->d, item, 0, g.s[0], g.s[1]);
}

static void make_transform_on_host(const struct rh_blas_call *call, int64_t item)
{
    struct rh_transform t = {creal(get(&call->a, item, 0)),
                             creal(get(&call->b, item, 0)),
                             creal(get(&call->c, item, 0)),
                             creal(get(&call->d, item, 0)),
                             {0}};
    rh_make_transform(&t);
    set(&call->a, item, 0, t.d1, 0);
    set(&call->b, item, 0, t.d2, 0);
    set(&call->c, item, 0, t.x1, 0);
    for (int i = 0; i < RH_TRANSFORM_SIZE; i++)
        if (rh_transform_uses(t.h[0], i))
            set(&call->parameters, item, i, t.h[i], 0);
}

static struct rh_array item_of(struct rh_array array, int64_t item)
{
    array.address = array.is_list ? (char *)((void **)array.address + item) : rh_array_item(&array, item);
    return array;
}

/* The host's parameters travel in the plan, so each item has its own launch. */
static void transform_by_hosts(struct rh_job *job, const struct rh_blas_call *call, const struct rh_blas_plan *whole)
{
    if (call->parameters.is_list) {
        rh_job_note(job, rh_unsupported(call->name, "parameters on the host"));
        return;
    }
    for (int64_t item = 0; item < call->batch; item++) {
        struct rh_blas_plan plan = *whole;
        plan.batch = 1;
        plan.b.array.address = NULL;
        plan.c.array = item_of(plan.c.array, item);
        plan.d.array = item_of(plan.d.array, item);
        for (int i = 0; i < RH_TRANSFORM_SIZE; i++)
            plan.parameters[i] = creal(get(&call->parameters, item, i));
        rh_blas_launch(job, &plan);
    }
}

static void give_zeros(struct rh_job *job, const struct rh_blas_call *call)
{
    size_t size = rh_most(call->batch, 0) * rh_size_of(call->result.type);
    if (call->answers_host)
        memset(call->result.address, 0, size);
    else
        rh_job_fill(job, call->result.address, 0, size);
}

/* BLAS forbids a product that overwrites a factor, but a GPU gets a small one right, and programs rely on that. */
void rh_blas_copy_overwritten_factors(struct rh_job *job, struct rh_blas_call *call)
{
    if (call->routine != RH_BLAS_GEMM || rh_scalar_is(&call->alpha, 0))
        return;
    for (struct rh_array *factor = &call->a; factor <= &call->b; factor++) {
        if (factor->address != call->c.address || !factor->address)
            continue;
        bool is_a = factor == &call->a, is_as_is = (is_a ? call->trans_a : call->trans_b) == RH_AS_IS;
        int64_t outer = is_a ? call->m : call->n;
        int64_t rows = is_a == is_as_is ? outer : call->k, columns = is_a == is_as_is ? call->k : outer;
        struct rh_view copy = rh_job_matrices(job, factor->type, rows, columns, call->batch);
        rh_blas_copy(job, copy, rh_view_of_matrix(*factor, rows, columns), call->batch, NULL);
        *factor = copy.array;
    }
}

static void use_kernels(struct rh_job *job, struct rh_blas_call *call)
{
    struct rh_blas_plan plan;
    rh_blas_copy_overwritten_factors(job, call);
    rh_blas_describe(call, &plan);
    enum rh_blas_kind kind = rh_routine_of(call)->kind;
    if (kind == RH_KIND_TRANSFORM && call->answers_host) {
        transform_by_hosts(job, call, &plan);
        return;
    }
    /* These write what they read. */
    struct rh_view *factor = call->side == RH_RIGHT ? &plan.a : &plan.b;
    if ((kind == RH_KIND_MULTIPLY_VECTOR || kind == RH_KIND_MULTIPLY_MATRIX) && factor->array.address) {
        struct rh_view copy = rh_job_matrices(job, call->type, factor->rows, factor->columns, call->batch);
        rh_blas_copy(job, copy, *factor, call->batch, NULL);
        *factor = copy;
    }
    size_t answer = rh_is_reduction(call) && call->answers_host ? call->batch * rh_size_of(call->result.type) : 0;
    if (answer)
        plan.d.array.address = rh_job_scratch(job, answer);
    rh_blas_launch(job, &plan);
    rh_job_copy(job, call->result.address, plan.d.array.address, answer, hipMemcpyDeviceToHost);
}

bool rh_may_use_providers(const struct rh_job *job)
{
    static _Atomic int answer;
    if (!answer) {
        const char *setting = getenv("ROSEHIP_BLAS");
        answer = setting && !strcmp(setting, "kernels") ? -1 : 1;
    }
    return answer > 0 && rh_job_has_providers(job);
}

static bool use_provider(struct rh_job *job, struct rh_blas_call *call)
{
    return rh_may_use_providers(job) && (rh_job_is_on_cpu(job) ? rh_openblas_add(job, call) : rh_cublas_add(job, call));
}

static void invert(struct rh_job *job, struct rh_blas_call *call)
{
    struct rh_blas_plan plan;
    rh_blas_describe(call, &plan);
    if (call->a.is_list || call->a.address == call->c.address) {
        struct rh_view copy = plan.a;
        copy.array = call->a = rh_job_matrices(job, call->type, call->n, call->n, call->batch).array;
        copy.across = copy.array.ld;
        rh_blas_copy(job, copy, plan.a, call->batch, NULL);
    }
    rh_blas_copy(job, plan.d, rh_view_identity(call->n, call->n), call->batch, NULL);
    call->routine = RH_BLAS_TRSM;
    call->side = RH_LEFT;
    call->trans_a = RH_AS_IS;
    call->m = call->n;
    call->alpha.re = 1;
    rh_blas_add(job, call);
}

/* Providers work in place, so an input that is kept apart is first copied to the output. */
static void move_to_output(struct rh_job *job, struct rh_blas_call *call, struct rh_array *input,
                           struct rh_array output, const struct rh_scalar *factor)
{
    if (input->address && input->address != output.address && !rh_scalar_is(factor, 0))
        rh_blas_copy(job, rh_view_of_matrix(output, call->m, call->n), rh_view_of_matrix(*input, call->m, call->n),
                     call->batch, NULL);
    *input = output;
}

void rh_blas_add(struct rh_job *job, struct rh_blas_call *call)
{
    rh_blas_complete_types(call);
    enum rh_blas_kind kind = rh_routine_of(call)->kind;
    bool makes = kind == RH_KIND_MAKE_ROTATION || kind == RH_KIND_MAKE_TRANSFORM;
    if (kind == RH_KIND_MULTIPLY_MATRIX)
        move_to_output(job, call, &call->b, call->c, &call->alpha);
    if (kind == RH_KIND_PRODUCT && call->d.type) {
        move_to_output(job, call, &call->c, call->d, &call->beta);
        call->d = (struct rh_array){0};
    }
    if (job->status)
        return;
    if (makes && call->answers_host) {
        for (int64_t item = 0; item < call->batch; item++)
            (kind == RH_KIND_MAKE_ROTATION ? make_rotation_on_host : make_transform_on_host)(call, item);
    } else if (rh_is_reduction(call) &&
               (call->n <= 0 || call->batch <= 0 || (kind != RH_KIND_DOT && call->x.ld <= 0))) {
        give_zeros(job, call);
    } else if (kind == RH_KIND_INVERT) {
        invert(job, call);
    } else if (!use_provider(job, call)) {
        use_kernels(job, call);
    }
}

enum rh_status rh_blas_perform(struct rh_blas_call *call)
{
    const struct rh_blas_handle *handle = call->handle;
    enum rh_status status = handle ? rh_blas_check(call, handle) : RH_BAD_HANDLE;
    if (status)
        return status;
    struct rh_job job;
    rh_job_begin(&job, call->name, handle->stream);
    rh_blas_add(&job, call);
    return rh_job_end(&job);
}
