/* Chooses how lines of a length are transformed, and computes the tables for that. */
#include <complex.h>
#include <math.h>
#include <stdlib.h>

#include "libraries/common/convert.h"
#include "libraries/fft/cpu/lines.h"
#include "util/macros.h"

enum { LONGEST_FIRST_STEP = 1024, SHORTEST_SPLIT = 128, TABLE_ALIGNMENT = 64 };

/* exp(-2 pi i k / n). The angle is brought near zero exactly, before anything is rounded. */
static double _Complex root(int64_t k, int64_t n)
{
    static const double _Complex turns[] = {1, -I, -1, I};
    int64_t quarters = (8 * (k % n) + n) / (2 * n);
    double angle = M_PI_2 * (double)(4 * (k % n) - quarters * n) / (double)n;
    return (cos(angle) - I * sin(angle)) * turns[quarters % 4];
}

static void *make_table(const struct rh_fft_engine *engine, int64_t count)
{
    return aligned_alloc(TABLE_ALIGNMENT, rh_align_up(2 * count * rh_size_of(engine->real) + 1, TABLE_ALIGNMENT));
}

static void put(const struct rh_fft_engine *engine, void *table, int64_t index, double _Complex value)
{
    enum rh_number type = rh_complex_of(engine->real);
    rh_number_store(type, (char *)table + index * rh_size_of(type), value);
}

void *rh_make_real_twiddles(const struct rh_fft_engine *engine, int64_t length)
{
    void *table = make_table(engine, length / 4 + 1);
    for (int64_t k = 0; table && k <= length / 4; k++)
        put(engine, table, k, -I * root(k, length));
    return table;
}

static bool is_smooth(int64_t n, int largest)
{
    for (int factor = 2; factor <= largest; factor++)
        while (n % factor == 0)
            n /= factor;
    return n == 1;
}

/* Odd radices go last, where no twiddles are left. Two fours beat an eight and a two. */
static int first_radix(int64_t n)
{
    if (n % 2 == 0)
        return n % 8 == 0 && n % 32 != 16 ? 8 : n % 4 == 0 ? 4 : 2;
    int radix = 3;
    while (n % radix)
        radix += 2;
    return radix;
}

static bool plan_direct(const struct rh_fft_engine *engine, struct rh_line_plan *plan)
{
    for (int64_t n = plan->length; n > 1;) {
        struct rh_stage *stage = &plan->stages[plan->stage_count++];
        int radix = stage->radix = first_radix(n);
        if (!(stage->twiddles = make_table(engine, n)) || !(stage->roots = make_table(engine, radix)))
            return false;
        for (int q = 0; q < radix; q++)
            put(engine, stage->roots, q, root(q, radix));
        for (int64_t j = 0; j < n / radix; j++)
            for (int q = 1; q < radix; q++)
                put(engine, stage->twiddles, j * (radix - 1) + q - 1, root(j * q, n));
        n /= radix;
    }
    if (!(plan->places = calloc(plan->length, sizeof *plan->places)))
        return false;
    for (int64_t k = 0; k < plan->length; k++) {
        int64_t rest = k, span = plan->length;
        for (const struct rh_stage *stage = plan->stages; span > 1; rest /= stage++->radix)
            plan->places[k] += rest % stage->radix * (span /= stage->radix);
    }
    return true;
}

static bool plan_two_steps(const struct rh_fft_engine *engine, struct rh_line_plan *plan, int64_t first, int64_t lines)
{
    int64_t n = plan->length, lanes = engine->lanes, size = rh_size_of(engine->real);
    plan->method = RH_TWO_STEPS;
    plan->fine_bits = (64 - __builtin_clzll(n)) / 2;
    int64_t fine = INT64_C(1) << plan->fine_bits, coarse = n / fine + 1;
    if (!(plan->first = rh_line_plan_create(engine, first, lanes)) ||
        !(plan->inner = rh_line_plan_create(engine, n / first, rh_most(lines * first, lanes))) ||
        !(plan->lane_twiddles = make_table(engine, first * lanes)) ||
        !(plan->fine = malloc(fine * sizeof *plan->fine)) || !(plan->coarse = malloc(coarse * sizeof *plan->coarse)))
        return false;
    for (int64_t k = 0; k < first; k++)
        for (int64_t lane = 0; lane < lanes; lane++) {
            char *place = (char *)plan->lane_twiddles + (2 * k * lanes + lane) * size;
            double _Complex value = root(k * lane, n);
            rh_number_store(engine->real, place, creal(value));
            rh_number_store(engine->real, place + lanes * size, cimag(value));
        }
    for (int64_t k = 0; k < fine; k++)
        plan->fine[k] = root(k, n);
    for (int64_t k = 0; k < coarse; k++)
        plan->coarse[k] = root(k * fine, n);
    return true;
}

static bool plan_chirp(const struct rh_fft_engine *engine, struct rh_line_plan *plan, int64_t lines)
{
    int64_t n = plan->length, m = rh_align_up(2 * n - 1, 16), size = rh_size_of(engine->real);
    while (!is_smooth(m, 5))
        m += 16;
    plan->method = RH_CHIRP;
    if (!(plan->inner = rh_line_plan_create(engine, m, lines)) || !(plan->chirp = make_table(engine, n)) ||
        !(plan->spectrum = make_table(engine, m)))
        return false;
    for (int64_t k = n; k <= m - n; k++)
        put(engine, plan->spectrum, k, 0);
    for (int64_t k = 0, square = 0; k < n; square = (square + 2 * k + 1) % (2 * n), k++) {
        double _Complex value = root(square, 2 * n);
        put(engine, plan->chirp, k, value);
        put(engine, plan->spectrum, k, conj(value));
        put(engine, plan->spectrum, (m - k) % m, conj(value));
    }
    struct rh_fft_room room = {.engine = engine};
    struct rh_lines spectrum = {plan->spectrum, (char *)plan->spectrum + size, 2, {0}};
    rh_transform_lines(&room, plan->inner, (struct rh_sweep){spectrum, spectrum, 1, {1}}, 1 / (double)m);
    rh_fft_room_finish(&room);
    return !room.has_failed;
}

/* The divisor nearest below the square root; one that fills the vectors, if there is one near enough. */
static int64_t first_step_of(int64_t n, int lanes)
{
    int64_t best = 1, whole = 1;
    for (int64_t d = 2; d <= LONGEST_FIRST_STEP && d * d <= n; d++) {
        best = n % d ? best : d;
        whole = n % d || d % lanes ? whole : d;
    }
    return 4 * whole >= best && whole > 1 ? whole : best;
}

struct rh_line_plan *rh_line_plan_create(const struct rh_fft_engine *engine, int64_t length, int64_t lines)
{
    struct rh_line_plan *plan = calloc(1, sizeof *plan);
    if (!plan)
        return NULL;
    plan->length = length;
    /* Two steps make many lines of one, and so fill the vectors. */
    bool splits = length > RH_LONGEST_DIRECT || (length >= SHORTEST_SPLIT && 2 * lines <= engine->lanes);
    if (!is_smooth(length, RH_LARGEST_RADIX) ? plan_chirp(engine, plan, lines)
        : splits                             ? plan_two_steps(engine, plan, first_step_of(length, engine->lanes), lines)
                                             : plan_direct(engine, plan))
        return plan;
    rh_line_plan_destroy(plan);
    return NULL;
}

void rh_line_plan_destroy(struct rh_line_plan *plan)
{
    if (!plan)
        return;
    for (int i = 0; i < plan->stage_count; i++) {
        free(plan->stages[i].twiddles);
        free(plan->stages[i].roots);
    }
    rh_line_plan_destroy(plan->first);
    rh_line_plan_destroy(plan->inner);
    void *tables[] = {plan->places, plan->lane_twiddles, plan->coarse, plan->fine, plan->chirp, plan->spectrum, plan};
    for (size_t i = 0; i < RH_COUNT(tables); i++)
        free(tables[i]);
}
