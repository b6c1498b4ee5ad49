/* A whole transform, one axis after another. Real data of even length are taken as half as many complex numbers. */
#include <stdlib.h>
#include <string.h>

#include "libraries/common/vectors.h"
#include "libraries/fft/cpu/cpu.h"
#include "libraries/fft/cpu/lines.h"

struct rh_cpu_fft {
    struct rh_fft_shape shape;
    struct rh_line_plan *axes[RH_BATCH_AXIS];
    void *real_twiddles;
    struct rh_fft_room room;
};

static const struct rh_fft_engine *choose_engines(void)
{
#ifdef __x86_64__
    if (rh_vector_bytes() > 16)
        return rh_vector_bytes() == 64 ? rh_fft_engines_64 : rh_fft_engines_32;
#endif
    return rh_fft_engines_16;
}

struct rh_cpu_fft *rh_cpu_fft_create(const struct rh_fft_shape *shape)
{
    struct rh_cpu_fft *fft = calloc(1, sizeof *fft);
    if (!fft)
        return NULL;
    const struct rh_fft_engine *engine = &choose_engines()[rh_real_of(shape->in.type) == RH_F64];
    const int64_t *n = shape->lengths;
    bool is_paired = shape->in.type != shape->out.type && n[0] % 2 == 0;
    fft->shape = *shape;
    fft->room.engine = engine;
    bool is_whole = !is_paired || (fft->real_twiddles = rh_make_real_twiddles(engine, n[0]));
    for (int axis = 0; is_whole && axis < shape->rank; axis++)
        is_whole = (fft->axes[axis] = rh_line_plan_create(engine, is_paired && !axis ? n[0] / 2 : n[axis],
                                                          n[0] * n[1] * n[2] * n[3] / n[axis]));
    if (is_whole)
        return fft;
    rh_cpu_fft_destroy(fft);
    return NULL;
}

void rh_cpu_fft_destroy(struct rh_cpu_fft *fft)
{
    for (int axis = 0; axis < RH_BATCH_AXIS; axis++)
        rh_line_plan_destroy(fft->axes[axis]);
    rh_fft_room_finish(&fft->room);
    free(fft->real_twiddles);
    free(fft);
}

static struct rh_sweep along(int axis, const struct rh_fft_data *in, const struct rh_fft_data *out)
{
    struct rh_sweep sweep = {
        {in->re, in->im, in->strides[axis], {0}}, {out->re, out->im, out->strides[axis], {0}}, 0, {0}};
    for (int other = 0; other < RH_FFT_AXES; other++) {
        sweep.in.strides[sweep.loops] = in->strides[other];
        sweep.out.strides[sweep.loops] = out->strides[other];
        sweep.counts[sweep.loops] = out->lengths[other];
        sweep.loops += other != axis;
    }
    return sweep;
}

static struct rh_lines in_pairs(const struct rh_cpu_fft *fft, struct rh_lines reals)
{
    reals.im = reals.re + reals.step * rh_size_of(fft->room.engine->real);
    reals.step *= 2;
    return reals;
}

static void pointwise(struct rh_cpu_fft *fft, struct rh_sweep sweep, enum rh_pointwise operation, int64_t length)
{
    rh_run_pass(&fft->room, (struct rh_pass){.sweep = sweep,
                                             .scale = 1,
                                             .operation = operation,
                                             .table = fft->real_twiddles,
                                             .given = length,
                                             .length = length});
}

static void rows_from_real(struct rh_cpu_fft *fft, struct rh_sweep rows)
{
    int64_t n = fft->shape.lengths[0];
    struct rh_lines in = n % 2 ? rows.in : in_pairs(fft, rows.in),
                    middle = n % 2 ? rh_borrow_lines(&fft->room, &rows, n) : rows.out;
    rh_transform_lines(&fft->room, fft->axes[0], rh_sweep_between(rows, in, middle), fft->shape.scale);
    pointwise(fft, rh_sweep_between(rows, middle, rows.out), n % 2 ? RH_SCALE_POINTS : RH_SEPARATE, n / 2 + n % 2);
}

/* The other axes come first, and leave the input as it is. */
static void run_to_real(struct rh_cpu_fft *fft, const struct rh_fft_data *in, const struct rh_fft_data *out)
{
    int64_t n = fft->shape.lengths[0];
    struct rh_sweep rows = along(0, in, out);
    struct rh_lines lines = rh_borrow_lines(&fft->room, &rows, n % 2 ? n : n / 2 + 1);
    struct rh_fft_data middle = *in;
    middle.re = lines.re;
    middle.im = lines.im;
    middle.strides[0] = lines.step;
    memcpy(&middle.strides[1], lines.strides, RH_BATCH_AXIS * sizeof *lines.strides);
    for (int axis = 1; axis < fft->shape.rank; axis++, in = &middle)
        rh_transform_lines(&fft->room, fft->axes[axis], rh_sweep_inverse(along(axis, in, &middle)), 1);
    pointwise(fft, along(0, in, &middle), n % 2 ? RH_EXTEND : RH_JOIN, n % 2 ? n : n / 2);
    rows = rh_sweep_between(rows, lines, n % 2 ? rows.out : in_pairs(fft, rows.out));
    rh_transform_lines(&fft->room, fft->axes[0], rh_sweep_inverse(rows), fft->shape.scale);
}

bool rh_cpu_fft_run(struct rh_cpu_fft *fft, const struct rh_fft_data *in, const struct rh_fft_data *out,
                    bool is_inverse)
{
    fft->room.used = 0;
    fft->room.has_failed = false;
    if (!out->im)
        run_to_real(fft, in, out);
    else if (!in->im)
        rows_from_real(fft, along(0, in, out));
    for (int axis = !in->im; out->im && axis < fft->shape.rank; axis++) {
        struct rh_sweep sweep = along(axis, axis ? out : in, out);
        rh_transform_lines(&fft->room, fft->axes[axis], is_inverse ? rh_sweep_inverse(sweep) : sweep,
                           axis ? 1 : fft->shape.scale);
    }
    return !fft->room.has_failed;
}
