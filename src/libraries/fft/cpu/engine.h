/* An engine for vectors of LANES numbers of type REAL. Each lane works on a line of its own, so the butterflies need
 * no shuffles. engines.h includes this for each type. */
#define vector OWN(vector)
#define points OWN(points)

typedef REAL vector __attribute__((vector_size(BYTES), aligned(sizeof(REAL)), may_alias));
typedef struct {
    vector re, im;
} points;

#define ADD(a, b) ((points){(a).re + (b).re, (a).im + (b).im})
#define SUBTRACT(a, b) ((points){(a).re - (b).re, (a).im - (b).im})
#define TIMES(a, x, y) ((points){(a).re * (x) - (a).im * (y), (a).re * (y) + (a).im * (x)})
#define SCALED(a, x) ((points){(a).re * (x), (a).im * (x)})
#define TURNED(a) ((points){(a).im, -(a).re}) /* times -i */
#define CONJUGATE(a) ((points){(a).re, -(a).im})

/* Whether the parts lie side by side, in either order. */
#define IS_INTERLEAVED(re, im) ((re) && (im) && ((im) == (re) + 1 || (re) == (im) + 1))
#define PART(lines, part, offset) ((lines)->part ? (REAL *)(lines)->part + (offset) : NULL)

static points OWN(load_lanes)(const REAL *re, const REAL *im, int64_t stride, int count)
{
    points x = {0};
    for (int lane = 0; lane < count; lane++) {
        x.re[lane] = re ? re[lane * stride] : 0;
        x.im[lane] = im ? im[lane * stride] : 0;
    }
    return x;
}

static void OWN(store_lanes)(REAL *re, REAL *im, int64_t stride, int count, const points *x)
{
    for (int lane = 0; lane < count; lane++) {
        if (re)
            re[lane * stride] = x->re[lane];
        if (im)
            im[lane * stride] = x->im[lane];
    }
}

INLINE points OWN(load)(const struct rh_lines *lines, int64_t offset, int64_t stride, int count)
{
    const REAL *re = PART(lines, re, offset), *im = PART(lines, im, offset);
    if (count < LANES || (stride != 2 && stride != -2) || !IS_INTERLEAVED(re, im))
        return OWN(load_lanes)(re, im, stride, count);
    const vector *pairs = (const vector *)((re < im ? re : im) + (stride < 0 ? 2 - 2 * LANES : 0));
    vector a = stride > 0 ? SHUFFLE(pairs[0], pairs[1], PARTS, 0) : SHUFFLE(pairs[0], pairs[1], PARTS_BACKWARDS, 0);
    vector b = stride > 0 ? SHUFFLE(pairs[0], pairs[1], PARTS, 1) : SHUFFLE(pairs[0], pairs[1], PARTS_BACKWARDS, 1);
    return re < im ? (points){a, b} : (points){b, a};
}

INLINE void OWN(store)(const struct rh_lines *lines, int64_t offset, int64_t stride, int count, points x)
{
    REAL *re = PART(lines, re, offset), *im = PART(lines, im, offset);
    if (count < LANES || (stride != 2 && stride != -2) || !IS_INTERLEAVED(re, im)) {
        points copy = x;
        OWN(store_lanes)(re, im, stride, count, &copy);
        return;
    }
    vector *pairs = (vector *)((re < im ? re : im) + (stride < 0 ? 2 - 2 * LANES : 0));
    vector a = re < im ? x.re : x.im, b = re < im ? x.im : x.re;
    pairs[0] = stride > 0 ? SHUFFLE(a, b, PAIRS, 0) : SHUFFLE(a, b, PAIRS_BACKWARDS, 0);
    pairs[1] = stride > 0 ? SHUFFLE(a, b, PAIRS, 1) : SHUFFLE(a, b, PAIRS_BACKWARDS, 1);
}

#define EXCHANGE_BLOCKS(rows, size)                                                                                    \
    UNROLLED for (int i = 0; i < LANES; i++)                                                                           \
    {                                                                                                                  \
        if ((size) < LANES && !(i & (size))) {                                                                         \
            vector low = (rows)[i], high = (rows)[(i + (size)) % LANES];                                               \
            (rows)[i] = SHUFFLE(low, high, LOW_BLOCKS, size);                                                          \
            (rows)[(i + (size)) % LANES] = SHUFFLE(low, high, HIGH_BLOCKS, size);                                      \
        }                                                                                                              \
    }

INLINE void OWN(transpose)(vector *rows)
{
    EXCHANGE_BLOCKS(rows, 8)
    EXCHANGE_BLOCKS(rows, 4)
    EXCHANGE_BLOCKS(rows, 2)
    EXCHANGE_BLOCKS(rows, 1)
}

/* Lines whose points touch are read a square at a time. */
static void OWN(gather)(const struct rh_lines *given, int64_t offset, int count, int64_t n, points *buffer)
{
    const struct rh_lines lines = {given->re, given->im, given->step, {given->strides[0]}};
    const REAL *re = PART(&lines, re, offset), *im = PART(&lines, im, offset);
    int64_t k = 0, stride = lines.strides[0];
    for (int swaps = re > im; lines.step == 2 && IS_INTERLEAVED(re, im) && k + LANES / 2 <= n; k += LANES / 2) {
        vector rows[LANES];
        UNROLLED for (int lane = 0; lane < LANES; lane++) rows[lane] =
            *(const vector *)((swaps ? im : re) + (lane < count ? lane : 0) * stride + 2 * k);
        OWN(transpose)(rows);
        UNROLLED for (int i = 0; i < LANES; i++)((vector *)(buffer + k))[i ^ swaps] = rows[i];
    }
    for (; k < n; k++)
        buffer[k] = OWN(load)(&lines, offset + k * lines.step, stride, count);
}

static void OWN(scatter)(const struct rh_lines *given, int64_t offset, int count, const struct rh_line_plan *plan,
                         const points *buffer)
{
    const struct rh_lines lines = {given->re, given->im, given->step, {given->strides[0]}};
    REAL *re = PART(&lines, re, offset), *im = PART(&lines, im, offset);
    const uint32_t *places = plan->places;
    int64_t k = 0, stride = lines.strides[0], n = plan->length;
    for (int swaps = re > im; lines.step == 2 && IS_INTERLEAVED(re, im) && k + LANES / 2 <= n; k += LANES / 2) {
        vector rows[LANES];
        UNROLLED for (int i = 0; i < LANES; i++) rows[i] =
            ((const vector *)(buffer + places[k + i / 2]))[(i & 1) ^ swaps];
        OWN(transpose)(rows);
        UNROLLED for (int lane = 0; lane < LANES; lane++)
        {
            if (lane < count)
                *(vector *)((swaps ? im : re) + lane * stride + 2 * k) = rows[lane];
        }
    }
    for (; k < n; k++)
        OWN(store)(&lines, offset + k * lines.step, stride, count, buffer[places[k]]);
}

/* Of x[0], x[step] and so on, into y. */
INLINE void OWN(butterfly_4)(const points *x, int step, points *y)
{
    points a = ADD(x[0], x[2 * step]), b = SUBTRACT(x[0], x[2 * step]), c = ADD(x[step], x[3 * step]);
    points d = TURNED(SUBTRACT(x[step], x[3 * step]));
    y[0] = ADD(a, c);
    y[1] = ADD(b, d);
    y[2] = SUBTRACT(a, c);
    y[3] = SUBTRACT(b, d);
}

INLINE void OWN(butterfly_8)(const points *x, points *y)
{
    const REAL half_root = (REAL)0.707106781186547524401L;
    points even[4], odd[4];
    OWN(butterfly_4)(x, 2, even);
    OWN(butterfly_4)(x + 1, 2, odd);
    odd[1] = SCALED(ADD(odd[1], TURNED(odd[1])), half_root);
    odd[2] = TURNED(odd[2]);
    odd[3] = SCALED(SUBTRACT(TURNED(odd[3]), odd[3]), half_root);
    UNROLLED for (int q = 0; q < 4; q++)
    {
        y[q] = ADD(even[q], odd[q]);
        y[q + 4] = SUBTRACT(even[q], odd[q]);
    }
}

/* Frequencies q and radix - q share their cosines and sines. */
INLINE void OWN(butterfly_odd)(points *x, int radix, const REAL *roots, points *y)
{
    y[0] = x[0];
    UNROLLED for (int j = 1; j <= radix / 2; j++)
    {
        points sum = ADD(x[j], x[radix - j]);
        x[radix - j] = SUBTRACT(x[j], x[radix - j]);
        x[j] = sum;
        y[0] = ADD(y[0], sum);
    }
    _Pragma("GCC unroll 3") for (int q = 1; q <= radix / 2; q++)
    {
        points cosines = ADD(x[0], SCALED(x[1], roots[2 * q])), sines = SCALED(x[radix - 1], roots[2 * q + 1]);
        int turn = q;
        _Pragma("GCC unroll 3") for (int j = 2; j <= radix / 2; j++)
        {
            turn += turn + q < radix ? q : q - radix;
            cosines = ADD(cosines, SCALED(x[j], roots[2 * turn]));
            sines = ADD(sines, SCALED(x[radix - j], roots[2 * turn + 1]));
        }
        y[q] = SUBTRACT(cosines, TURNED(sines));
        y[radix - q] = ADD(cosines, TURNED(sines));
    }
}

/* `blocks` runs of `radix * span` points. `x` and `y` have room for a butterfly. */
INLINE void OWN(run_stage)(const struct rh_stage *stage, int radix, points *data, int64_t span, int64_t blocks,
                           points *x, points *y)
{
    const REAL *roots = stage->roots, *twiddles = stage->twiddles;
    for (; blocks--; data += radix * span)
        for (int64_t j = 0; j < span; j++) {
            _Pragma("GCC unroll 8") for (int q = 0; q < radix; q++) x[q] = data[j + q * span];
            if (radix == 2) {
                y[0] = ADD(x[0], x[1]);
                y[1] = SUBTRACT(x[0], x[1]);
            } else if (radix == 4) {
                OWN(butterfly_4)(x, 1, y);
            } else if (radix == 8) {
                OWN(butterfly_8)(x, y);
            } else {
                OWN(butterfly_odd)(x, radix, roots, y);
            }
            const REAL *w = twiddles + 2 * j * (radix - 1);
            data[j] = y[0];
            if (j) {
                _Pragma("GCC unroll 8") for (int q = 1; q < radix; q++) data[j + q * span] =
                    TIMES(y[q], w[2 * q - 2], w[2 * q - 1]);
            } else {
                _Pragma("GCC unroll 8") for (int q = 1; q < radix; q++) data[q * span] = y[q];
            }
        }
}

static void OWN(any_stage)(const struct rh_stage *stage, points *data, int64_t span, int64_t blocks)
{
#define STAGE(radix, room)                                                                                             \
    {                                                                                                                  \
        points x[room], y[room];                                                                                       \
        OWN(run_stage)(stage, radix, data, span, blocks, x, y);                                                        \
        return;                                                                                                        \
    }
    switch (stage->radix) {
    case 2:
        STAGE(2, 2)
    case 3:
        STAGE(3, 3)
    case 4:
        STAGE(4, 4)
    case 5:
        STAGE(5, 5)
    case 7:
        STAGE(7, 7)
    case 8:
        STAGE(8, 8)
    default:
        if (stage->radix > 8)
            STAGE(stage->radix, RH_LARGEST_RADIX)
    }
}

/* Depth first until a part fits the nearest cache, and then stage by stage. */
static void OWN(run_stages)(const struct rh_stage *stage, points *data, int64_t n)
{
    enum { CACHED = 16 << 10 };
    if (n * (int64_t)sizeof *data > CACHED) {
        int64_t span = n / stage->radix;
        OWN(any_stage)(stage, data, span, 1);
        for (int q = 0; q < stage->radix; q++)
            OWN(run_stages)(stage + 1, data + q * span, span);
        return;
    }
    for (int64_t blocks = 1; n > 1; blocks *= stage++->radix)
        OWN(any_stage)(stage, data, n /= stage->radix, blocks);
}

/* Between two steps, frequency k of column j is turned by j k. */
static void OWN(twist)(const struct rh_line_plan *whole, int64_t column, points *buffer)
{
    const struct rh_line_plan *plan = whole->first;
    const points *lanes = whole->lane_twiddles;
    for (int64_t k = 1, turn = column; k < plan->length; k++, turn += column) {
        double _Complex a = whole->coarse[turn >> whole->fine_bits],
                        b = whole->fine[turn & ((1L << whole->fine_bits) - 1)];
        points w = TIMES(lanes[k], (REAL)(creal(a) * creal(b) - cimag(a) * cimag(b)),
                         (REAL)(creal(a) * cimag(b) + cimag(a) * creal(b)));
        points *x = &buffer[plan->places[k]];
        *x = TIMES(*x, w.re, w.im);
    }
}

static void OWN(transform)(const struct rh_pass *pass, int64_t index, int64_t in, int64_t out)
{
    int64_t n = pass->plan->length;
    int count = (int)rh_least(pass->sweep.counts[0] - index, LANES);
    _Alignas(64) points buffer[n];
    OWN(gather)(&pass->sweep.in, in, count, n, buffer);
    OWN(run_stages)(pass->plan->stages, buffer, n);
    if (pass->whole)
        OWN(twist)(pass->whole, index, buffer);
    for (int64_t k = 0; pass->scale != 1 && k < n; k++)
        buffer[k] = SCALED(buffer[k], (REAL)pass->scale);
    OWN(scatter)(&pass->sweep.out, out, count, pass->plan, buffer);
}

/* Points k and length - k go together. */
static void OWN(pair_up)(const struct rh_pass *pass, const struct rh_lines *table, int64_t first, int64_t end,
                         int64_t in, int64_t out)
{
    const struct rh_lines *from = &pass->sweep.in, *to = &pass->sweep.out;
    int64_t n = pass->length;
    bool joins = pass->operation == RH_JOIN;
    REAL factor = joins ? 1 : (REAL)0.5;
    if (!first) {
        REAL a = *PART(from, re, in), b = joins ? *PART(from, re, in + n * from->step) : *PART(from, im, in);
        *PART(to, re, out) = a + b;
        *PART(to, im, out) = joins ? a - b : 0;
        *PART(to, re, out + n * to->step) = a - b;
        *PART(to, im, out + n * to->step) = 0;
    }
    end = rh_least(end, n / 2);
    for (int64_t k = first + 1; k <= end; k += LANES) {
        int count = (int)rh_least(end + 1 - k, LANES);
        points a = OWN(load)(from, in + k * from->step, from->step, count), w = OWN(load)(table, 2 * k, 2, count);
        points b = OWN(load)(from, in + (n - k) * from->step, -from->step, count);
        points even = ADD(a, CONJUGATE(b)), difference = SUBTRACT(a, CONJUGATE(b));
        points odd = TIMES(difference, w.re, joins ? -w.im : w.im);
        OWN(store)(to, out + k * to->step, to->step, count, SCALED(ADD(even, odd), factor));
        OWN(store)(to, out + (n - k) * to->step, -to->step, count, CONJUGATE(SCALED(SUBTRACT(even, odd), factor)));
    }
}

static void OWN(pointwise)(const struct rh_pass *pass, int64_t first, int64_t end, int64_t in, int64_t out)
{
    const struct rh_lines *from = &pass->sweep.in, *to = &pass->sweep.out;
    struct rh_lines table = {.re = (char *)pass->table, .im = pass->table ? (char *)pass->table + sizeof(REAL) : NULL};
    if (pass->operation == RH_SEPARATE || pass->operation == RH_JOIN) {
        OWN(pair_up)(pass, &table, first, end, in, out);
        return;
    }
    bool extends = pass->operation == RH_EXTEND;
    end = rh_least(end, extends ? pass->length / 2 + 1 : pass->length);
    for (int64_t k = first; k < end; k += LANES) {
        int count = (int)rh_least(end - k, LANES), given = (int)rh_least(rh_most(pass->given - k, 0), count);
        points x = given ? OWN(load)(from, in + k * from->step, from->step, given) : (points){0};
        if (given && pass->table) {
            points w = OWN(load)(&table, 2 * k, 2, given);
            x = SCALED(TIMES(x, w.re, w.im), (REAL)pass->scale);
        }
        if (extends && !k)
            x.im[0] = 0;
        OWN(store)(to, out + k * to->step, to->step, count, x);
        for (int lane = !k; extends && lane < count; lane++) {
            *PART(to, re, out + (pass->length - k - lane) * to->step) = x.re[lane];
            *PART(to, im, out + (pass->length - k - lane) * to->step) = -x.im[lane];
        }
    }
}

#undef vector
#undef points
