/* BLAS on the CPU. OpenBLAS shares a large problem among threads of its own, and the workers share a batch of small
 * ones. */
#include <stdatomic.h>

#include "libraries/blas/routine.h"
#include "libraries/common/touch.h"

/* In multiplications. OpenBLAS keeps to one thread up to about the first two, for gemm and for the rest. */
#define SMALL_PRODUCT (TILE * TILE * TILE)
#define SMALL_WORK 9000.0
#define MIDDLING_PRODUCT (256.0 * 256 * 256) /* below this, its threads wait for one another more than they work */
#define SHARED_WORK 20000.0                  /* is worth waking the workers for */
enum { TILE = 64 };

typedef const void *word;

static void run_reduction(const struct rh_blas_call *call, void *function, const uintptr_t *w, int64_t item)
{
#define CALL_FOR(type)                                                                                                 \
    ((type (*)(word, word, word, word, word))function)((word)w[0], (word)w[1], (word)w[2], (word)w[3], (word)w[4])
    enum rh_number type = call->result.type;
    double _Complex value;
    if (rh_is_integer(type))
        value = CALL_FOR(int);
    else if (rh_is_complex(type))
        value = type == RH_C32 ? CALL_FOR(float _Complex) : CALL_FOR(double _Complex);
    else
        value = type == RH_F32 ? CALL_FOR(float) : CALL_FOR(double);
    rh_number_store(type, rh_array_item(&call->result, item), value);
}

static void run_as_it_is(const struct rh_blas_call *call, int64_t item)
{
    struct rh_blas_words words = {0};
    void *function = rh_blas_find(call, RH_OPENBLAS, RH_PLAIN);
    rh_blas_spell(call, rh_routine_of(call)->arguments, RH_OPENBLAS, RH_PLAIN, item, &words);
    if (rh_is_reduction(call))
        run_reduction(call, function, words.words.words, item);
    else
        rh_call_words(function, &words.words);
}

void rh_openblas_run(const struct rh_blas_call *call, int64_t item)
{
    rh_openblas_run_padded(call, item, run_as_it_is);
}

/* With alpha zero the inputs may not exist, and OpenBLAS does not always leave them alone. */
static void scale_output(const struct rh_blas_call *call)
{
    struct rh_blas_plan plan;
    rh_blas_describe(call, &plan);
    const struct rh_view *d = &plan.d;
    double _Complex room,
        beta = rh_scalar_is(&plan.beta, 0) ? 0 : rh_number_load(call->beta.type, rh_scalar_place(&call->beta, &room));
    for (int64_t item = 0; !rh_scalar_is(&plan.beta, 1) && item < call->batch; item++)
        for (int64_t j = 0; j < d->columns; j++)
            for (int64_t i = rh_most(j - d->above, 0); i < rh_least(j + d->below + 1, d->rows); i++) {
                char *place = rh_array_item(&d->array, item) + rh_view_offset(d, i, j) * rh_size_of(d->array.type);
                double _Complex value = beta ? beta * rh_number_load(d->array.type, place) : 0;
                rh_number_store(d->array.type, place, i == j && d->mirror == RH_HERMITIAN ? (double)value : value);
            }
}

static void move_to(struct rh_array *array, int64_t item, int operation, int64_t i, int64_t j)
{
    int64_t offset = operation == RH_AS_IS ? i + j * array->ld : j + i * array->ld;
    *array = (struct rh_array){rh_array_item(array, item) + offset * rh_size_of(array->type), array->ld, 0, array->type,
                               false};
}

/* In pieces that OpenBLAS does on the calling thread. */
static void multiply_in_tiles(const struct rh_blas_call *call, int64_t item)
{
    for (int64_t j = 0; j < call->n; j += TILE)
        for (int64_t i = 0; i < call->m; i += TILE)
            for (int64_t k = 0; k < call->k; k += TILE) {
                struct rh_blas_call tile = *call;
                tile.m = rh_least(call->m - i, TILE);
                tile.n = rh_least(call->n - j, TILE);
                tile.k = rh_least(call->k - k, TILE);
                move_to(&tile.a, item, call->trans_a, i, k);
                move_to(&tile.b, item, call->trans_b, k, j);
                move_to(&tile.c, item, RH_AS_IS, i, j);
                if (k)
                    tile.beta = (struct rh_scalar){.re = 1, .type = call->beta.type};
                rh_openblas_run(&tile, 0);
            }
}

struct batch {
    struct rh_blas_call call;
    bool is_classic, is_tiled;
    _Atomic hipError_t status;
};

static void run_item(void *context, size_t item)
{
    struct batch *batch = context;
    hipError_t err = hipSuccess;
    if (!batch->is_classic)
        err = rh_multiply_widened(&batch->call, (int64_t)item);
    else if (batch->is_tiled)
        multiply_in_tiles(&batch->call, (int64_t)item);
    else
        rh_openblas_run(&batch->call, (int64_t)item);
    if (err)
        batch->status = err;
}

static bool ignores_inputs(const struct rh_blas_call *call)
{
    return rh_blas_takes(call, 'a') && rh_scalar_is(&call->alpha, 0) && call->routine != RH_BLAS_ROT;
}

static bool lacks_input(const struct rh_blas_call *call)
{
    return (!call->a.address && (rh_blas_takes(call, 'A') || rh_blas_takes(call, 'P'))) ||
           (!call->b.address && rh_blas_takes(call, 'B')) || (!call->x.address && rh_blas_takes(call, 'x')) ||
           (!call->y.address && rh_blas_takes(call, 'y'));
}

static hipError_t run(const void *arguments, struct rh_native_queue *queue)
{
    (void)queue;
    struct batch batch = {*(const struct rh_blas_call *)arguments, rh_blas_is_classic(arguments), false, hipSuccess};
    struct rh_blas_call *call = &batch.call;
    rh_scalar_fetch(&call->alpha);
    rh_scalar_fetch(&call->beta);
    if (ignores_inputs(call)) {
        scale_output(call);
        return hipSuccess;
    }
    if (lacks_input(call))
        return hipErrorIllegalAddress;
    double work = call->batch > 1 ? rh_blas_work(call) : 0;
    bool is_product = call->routine == RH_BLAS_GEMM, is_small = work <= (is_product ? SMALL_PRODUCT : SMALL_WORK);
    batch.is_tiled = is_product && !is_small && batch.is_classic && work < MIDDLING_PRODUCT &&
                     call->batch >= rh_workers() && rh_least(rh_least(call->m, call->n), call->k) >= TILE / 2;
    if ((is_small || batch.is_tiled) && work * (double)call->batch >= SHARED_WORK)
        rh_each(call->batch, run_item, &batch);
    else
        for (int64_t item = 0; item < call->batch; item++)
            run_item(&batch, item);
    return batch.status;
}

static void describe(const void *arguments, struct rh_toucher *toucher)
{
    struct rh_blas_call call = *(const struct rh_blas_call *)arguments;
    struct rh_blas_plan plan;
    if (!rh_touch_scalar(toucher, &call.alpha) || !rh_touch_scalar(toucher, &call.beta))
        return;
    rh_blas_describe(&call, &plan);
    bool has_inputs = !ignores_inputs(&call), moves_both = plan.operation == RH_SWAP || plan.operation == RH_ROTATE;
    bool reads_output = moves_both || !rh_scalar_is(&plan.beta, 0) || (plan.operation == RH_SOLVE && has_inputs);
    if (has_inputs) {
        rh_touch_view(toucher, &plan.a, call.batch, RH_TOUCH_READ);
        rh_touch_view(toucher, &plan.b, call.batch, RH_TOUCH_READ);
    }
    if (moves_both)
        rh_touch_view(toucher, &plan.c, call.batch, RH_TOUCH_UPDATE);
    if (!rh_is_reduction(&call) || !call.answers_host)
        rh_touch_view(toucher, &plan.d, call.batch, reads_output ? RH_TOUCH_UPDATE : RH_TOUCH_WRITE);
}

bool rh_openblas_add(struct rh_job *job, const struct rh_blas_call *call)
{
    bool is_classic = rh_blas_is_classic(call);
    /* OpenBLAS has these beyond the standard, and some of its releases get them wrong. */
    bool is_doubtful = call->routine == RH_BLAS_GEMMT || (call->routine == RH_BLAS_SYR2 && rh_is_complex(call->type));
    if (is_doubtful || !rh_blas_fits_32_bits(call) || (!is_classic && call->routine != RH_BLAS_GEMM))
        return false;
    if (!rh_job_note(job, rh_provider_open(RH_OPENBLAS, call->name)))
        return true;
    if (is_classic && !rh_blas_find(call, RH_OPENBLAS, RH_PLAIN))
        return false;
    rh_job_submit(job, (struct rh_routine){.run = run, .describe = describe, .arguments = call, .size = sizeof *call},
                  rh_is_reduction(call) && call->answers_host);
    return true;
}
