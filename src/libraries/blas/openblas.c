/* BLAS on the CPU. OpenBLAS shares a large problem among threads of its own, and the workers share a batch of small
 * ones. */
#include <math.h>
#include <stdatomic.h>

#include "libraries/blas/routine.h"
#include "libraries/common/touch.h"

/* In multiplications. OpenBLAS keeps to one thread up to about the first two, for gemm and for the rest. */
#define SMALL_PRODUCT (64.0 * 64 * 64)
#define SMALL_WORK 9000.0
#define MIDDLING_PRODUCT (256.0 * 256 * 256) /* up to this, its threads wait for one another more than they work */
#define SHARED_WORK 20000.0                  /* is worth waking the workers for */
#define PIECE 4096.0                         /* is worth a worker's taking */
#define ITEM_WORK 64.0                       /* is what starting an item costs */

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

struct batch {
    struct rh_blas_call call;
    bool is_classic, is_small_product;
    int64_t piece; /* items that a worker takes at a time */
    _Atomic hipError_t status;
};

static void run_piece(void *context, size_t index)
{
    struct batch *batch = context;
    int64_t first = (int64_t)index * batch->piece, end = rh_least(first + batch->piece, batch->call.batch);
    if (batch->is_classic && batch->is_small_product) {
        rh_multiply_small(&batch->call, first, end);
        return;
    }
    for (int64_t item = first; item < end; item++)
        if (rh_is_long_sum(&batch->call))
            rh_sum_in_pieces(&batch->call, item);
        else if (batch->is_classic)
            rh_openblas_run(&batch->call, item);
        else if (!rh_multiply_widened(&batch->call, item, batch->is_small_product))
            batch->status = hipErrorOutOfMemory;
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
    struct batch batch = {.call = *(const struct rh_blas_call *)arguments, .is_classic = rh_blas_is_classic(arguments)};
    struct rh_blas_call *call = &batch.call;
    rh_scalar_fetch(&call->alpha);
    rh_scalar_fetch(&call->beta);
    if (ignores_inputs(call)) {
        scale_output(call);
        return hipSuccess;
    }
    if (lacks_input(call))
        return hipErrorIllegalAddress;
    double work = call->batch > 1 ? rh_blas_work(call) : INFINITY;
    batch.is_small_product =
        call->routine == RH_BLAS_GEMM && work <= (call->batch >= rh_workers() ? MIDDLING_PRODUCT : SMALL_PRODUCT);
    bool is_shared = (batch.is_small_product || work <= SMALL_WORK) && work * (double)call->batch >= SHARED_WORK;
    batch.piece = is_shared ? (int64_t)(PIECE / (work + ITEM_WORK)) + 1 : call->batch;
    rh_each(rh_divide_up(call->batch, batch.piece), run_piece, &batch);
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

bool rh_openblas_add(struct rh_job *job, struct rh_blas_call *call)
{
    bool is_classic = rh_blas_is_classic(call);
    /* OpenBLAS has these beyond the standard, and some of its releases get them wrong. */
    bool is_doubtful = call->routine == RH_BLAS_GEMMT ||
                       (rh_is_complex(call->type) && (call->routine == RH_BLAS_SYR2 || call->routine == RH_BLAS_SPR));
    if (is_doubtful || !rh_blas_fits_32_bits(call) ||
        (!is_classic && call->routine != RH_BLAS_GEMM && !rh_is_long_sum(call)))
        return false;
    if (!rh_job_note(job, rh_provider_open(RH_OPENBLAS, call->name)))
        return true;
    if (is_classic && !rh_blas_find(call, RH_OPENBLAS, RH_PLAIN))
        return false;
    rh_blas_copy_overwritten_factors(job, call);
    rh_job_submit(job, (struct rh_routine){.run = run, .describe = describe, .arguments = call, .size = sizeof *call},
                  rh_is_reduction(call) && call->answers_host);
    return true;
}
