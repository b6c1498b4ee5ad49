/* Transforms all the lines of an array, and shares that work among the cores. */
#include <stdlib.h>

#include "libraries/common/job.h"
#include "libraries/fft/cpu/lines.h"

enum {
    PIECE = 1 << 13,       /* points that a worker takes at a time */
    SHARED_WORK = 1 << 15, /* points that are worth waking the workers for */
    ALIGNMENT = 64,
};

void rh_fft_room_finish(struct rh_fft_room *room)
{
    for (size_t i = 0; i < RH_COUNT(room->blocks); i++)
        free(room->blocks[i].bytes);
}

struct rh_lines rh_borrow_lines(struct rh_fft_room *room, const struct rh_sweep *sweep, int64_t length)
{
    struct rh_lines lines = {.step = 2};
    int64_t count = 2 * length, size = rh_size_of(room->engine->real);
    for (int loop = 0; loop < sweep->loops; count *= sweep->counts[loop++])
        lines.strides[loop] = count;
    __typeof__(&room->blocks[0]) block = &room->blocks[room->used++];
    size_t needed = rh_align_up(count * size, ALIGNMENT);
    if (block->size < needed) {
        free(block->bytes);
        block->size = (block->bytes = aligned_alloc(ALIGNMENT, needed)) ? needed : 0;
    }
    room->has_failed |= !block->bytes;
    lines.re = block->bytes;
    lines.im = block->bytes ? block->bytes + size : NULL;
    return lines;
}

static void move_loop(struct rh_sweep *to, int place, const struct rh_sweep *from, int loop)
{
    to->counts[place] = from->counts[loop];
    to->in.strides[place] = from->in.strides[loop];
    to->out.strides[place] = from->out.strides[loop];
}

/* Puts the loops in order of their strides, and joins those that go on from one another. The first `kept` stay. */
static void tidy_loops(struct rh_sweep *sweep, int kept)
{
    struct rh_sweep rest = *sweep;
    for (sweep->loops = kept;;) {
        int next = -1, last = sweep->loops - 1;
        for (int loop = kept; loop < rest.loops; loop++)
            if (rest.counts[loop] > 1 && (next < 0 || rest.in.strides[loop] < rest.in.strides[next]))
                next = loop;
        if (next < 0)
            break;
        if (last >= kept && rest.in.strides[next] == sweep->in.strides[last] * sweep->counts[last] &&
            rest.out.strides[next] == sweep->out.strides[last] * sweep->counts[last])
            sweep->counts[last] *= rest.counts[next];
        else
            move_loop(sweep, sweep->loops++, &rest, next);
        rest.counts[next] = 1;
    }
    if (!sweep->loops)
        sweep->counts[sweep->loops++] = 1;
}

/* A unit is a vector of lines, or a part of one line. */
struct sharing {
    const struct rh_fft_engine *engine;
    struct rh_pass pass;
    int64_t parts; /* of the first loop, or of a line */
    int64_t units, piece;
};

static void run_piece(void *context, size_t index)
{
    const struct sharing *s = context;
    const struct rh_sweep *sweep = &s->pass.sweep;
    int64_t first = (int64_t)index * s->piece;
    for (int64_t unit = first; unit < rh_least(first + s->piece, s->units); unit++) {
        int64_t part = unit % s->parts, rest = unit / s->parts, line = s->pass.plan ? part * s->engine->lanes : 0;
        int64_t in = line * sweep->in.strides[0], out = line * sweep->out.strides[0];
        for (int loop = s->pass.plan != NULL; rest; rest /= sweep->counts[loop++]) {
            in += rest % sweep->counts[loop] * sweep->in.strides[loop];
            out += rest % sweep->counts[loop] * sweep->out.strides[loop];
        }
        if (s->pass.plan)
            s->engine->transform(&s->pass, line, in, out);
        else
            s->engine->pointwise(&s->pass, part * PIECE, (part + 1) * PIECE, in, out);
    }
}

void rh_run_pass(struct rh_fft_room *room, struct rh_pass pass)
{
    if (room->has_failed)
        return;
    tidy_loops(&pass.sweep, pass.whole != NULL);
    struct sharing s = {.engine = room->engine, .pass = pass};
    int64_t points = pass.plan ? pass.plan->length * s.engine->lanes : rh_least(pass.length, PIECE);
    s.units = s.parts =
        (int64_t)(pass.plan ? rh_divide_up(pass.sweep.counts[0], s.engine->lanes) : rh_divide_up(pass.length, PIECE));
    for (int loop = pass.plan != NULL; loop < pass.sweep.loops; loop++)
        s.units *= pass.sweep.counts[loop];
    s.piece = s.units * points < SHARED_WORK ? s.units : (int64_t)rh_divide_up(PIECE, points);
    rh_each(rh_divide_up(s.units, s.piece), run_piece, &s);
}

/* Adds a first loop. */
static struct rh_sweep with_loop(struct rh_sweep sweep, int64_t count, int64_t in_stride, int64_t out_stride)
{
    move_loop(&sweep, sweep.loops++, &sweep, 0);
    sweep.counts[0] = count;
    sweep.in.strides[0] = in_stride;
    sweep.out.strides[0] = out_stride;
    return sweep;
}

static void run_two_steps(struct rh_fft_room *room, const struct rh_line_plan *plan, const struct rh_sweep *sweep,
                          double scale)
{
    int64_t rows = plan->first->length, columns = plan->inner->length;
    struct rh_lines middle = rh_borrow_lines(room, sweep, plan->length);
    struct rh_sweep first = with_loop(rh_sweep_between(*sweep, sweep->in, middle), columns, sweep->in.step, 2 * rows);
    struct rh_sweep second = with_loop(rh_sweep_between(*sweep, middle, sweep->out), rows, 2, sweep->out.step);
    first.in.step *= columns;
    second.in.step *= rows;
    second.out.step *= rows;
    rh_run_pass(room, (struct rh_pass){.sweep = first, .scale = 1, .plan = plan->first, .whole = plan});
    rh_transform_lines(room, plan->inner, second, scale);
    room->used--;
}

static void multiply(struct rh_fft_room *room, struct rh_sweep sweep, const void *table, int64_t given, int64_t length,
                     double scale)
{
    rh_run_pass(room,
                (struct rh_pass){.sweep = sweep, .scale = scale, .table = table, .given = given, .length = length});
}

static void run_chirp(struct rh_fft_room *room, const struct rh_line_plan *plan, const struct rh_sweep *sweep,
                      double scale)
{
    int64_t n = plan->length, m = plan->inner->length;
    struct rh_lines padded = rh_borrow_lines(room, sweep, m);
    struct rh_sweep in_place = rh_sweep_between(*sweep, padded, padded);
    multiply(room, rh_sweep_between(*sweep, sweep->in, padded), plan->chirp, n, m, 1);
    rh_transform_lines(room, plan->inner, in_place, 1);
    multiply(room, in_place, plan->spectrum, m, m, 1);
    rh_transform_lines(room, plan->inner, rh_sweep_inverse(in_place), 1);
    multiply(room, rh_sweep_between(*sweep, padded, sweep->out), plan->chirp, n, n, scale);
    room->used--;
}

void rh_transform_lines(struct rh_fft_room *room, const struct rh_line_plan *plan, struct rh_sweep sweep, double scale)
{
    if (plan->method == RH_DIRECT)
        rh_run_pass(room, (struct rh_pass){.sweep = sweep, .scale = scale, .plan = plan});
    else
        (plan->method == RH_CHIRP ? run_chirp : run_two_steps)(room, plan, &sweep, scale);
}
