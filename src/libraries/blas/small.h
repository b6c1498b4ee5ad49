/* The product for vectors of BYTES bytes and numbers of type REAL. small.c includes this for each pair. A complex
 * matrix A is taken as a real one with twice the rows, and B as one with twice the columns. */
#define vector OWN(vector)
#define LANES (BYTES / (int)sizeof(REAL))

typedef REAL vector __attribute__((vector_size(BYTES), aligned(sizeof(REAL)), may_alias));

/* Makes `count` rows of A, from real row `first`, the rows of a dense panel. The others are zero. */
INLINE void OWN(pack)(const struct product *p, const REAL *a, int64_t first, int count, int depth, vector *panel)
{
    REAL *to = (REAL *)panel;
    if (p->a.down == p->parts && !p->a.is_conjugate && count == HEIGHT * LANES) {
        for (int k = 0; k < depth; k++)
            memcpy(panel + k * HEIGHT, a + first + k * p->a.across, HEIGHT * sizeof *panel);
        return;
    }
    if (count < HEIGHT * LANES)
        memset(panel, 0, depth * HEIGHT * sizeof *panel);
    for (int i = 0; i < count; i++) {
        const REAL *row = a + real_index(p, first + i, p->a.down);
        REAL sign = p->a.is_conjugate && i % 2 ? -1 : 1;
        for (int k = 0; k < depth; k++)
            to[k * HEIGHT * LANES + i] = sign * row[k * p->a.across];
    }
}

/* Each pair of lanes times i. */
INLINE vector OWN(turn)(vector x)
{
    vector swapped, signs;
    UNROLLED for (int lane = 0; lane < LANES; lane++)
    {
        swapped[lane] = x[lane ^ 1];
        signs[lane] = lane % 2 ? 1 : -1;
    }
    return swapped * signs;
}

INLINE vector OWN(times)(const struct product *p, vector x, const struct rh_scalar *factor)
{
    return p->parts == 2 && factor->im ? x * (REAL)factor->re + OWN(turn)(x) * (REAL)factor->im : x * (REAL)factor->re;
}

INLINE void OWN(update)(const struct product *p, vector sums, const struct rh_scalar *beta, REAL *c, int count)
{
    vector result = OWN(times)(p, sums, &p->alpha);
    bool reads = beta->re || beta->im;
    if (count >= LANES) {
        if (reads)
            result += OWN(times)(p, *(vector *)c, beta);
        *(vector *)c = result;
        return;
    }
    REAL part[LANES] = {0};
    if (reads) {
        memcpy(part, c, count * sizeof *c);
        result += OWN(times)(p, *(vector *)part, beta);
    }
    *(vector *)part = result;
    memcpy(c, part, count * sizeof *c);
}

/* `count` real rows of C, in `height` vectors, from as many of A, whose columns lie `step` apart. */
INLINE void OWN(multiply_rows)(const struct product *p, int height, const REAL *a, int64_t step, const REAL *b,
                               int depth, const struct rh_scalar *beta, REAL *c, int count)
{
    int64_t columns = p->n * p->parts;
    for (int64_t j = 0; j < columns; j += WIDTH) {
        vector sums[WIDTH][HEIGHT] = {0};
        const REAL *column[WIDTH];
        UNROLLED for (int q = 0; q < WIDTH; q++) column[q] =
            b + real_index(p, rh_least(j + q, columns - 1), p->b.across);
        for (int k = 0; k < depth; k++) {
            UNROLLED for (int q = 0; q < WIDTH; q++)
            {
                UNROLLED for (int v = 0; v < height; v++) sums[q][v] +=
                    ((const vector *)(a + k * step))[v] * column[q][k * p->b.down];
            }
        }
        UNROLLED for (int q = 0; q < WIDTH; q++)
        {
            UNROLLED for (int v = 0; v < height; v++)
            {
                if (j + q >= columns || (p->parts == 2 && q % 2))
                    continue;
                vector sum = sums[q][v];
                if (p->parts == 2)
                    sum += OWN(turn)(sums[q | 1][v]) * (REAL)(p->b.is_conjugate ? -1 : 1);
                OWN(update)(p, sum, beta, c + ((j + q) >> (p->parts - 1)) * p->c_across + v * LANES, count - v * LANES);
            }
        }
    }
}

TARGET static void OWN(multiply)(const struct product *given, const void *a, const void *b, void *c)
{
    const struct product product = *given, *p = &product;
    _Alignas(BYTES) vector panel[DEPTH * HEIGHT];
    bool may_stay = p->a.down == p->parts && !p->a.is_conjugate && p->n <= FEW_COLUMNS;
    for (int64_t k = 0, rows = p->m * p->parts; k < p->k; k += DEPTH)
        for (int64_t i = 0; i < rows; i += HEIGHT * LANES) {
            int depth = (int)rh_least(p->k - k, DEPTH), count = (int)rh_least(rows - i, HEIGHT * LANES);
            const REAL *left = (const REAL *)a + k * p->a.across, *right = (const REAL *)b + k * p->b.down;
            const struct rh_scalar *beta = k ? &(struct rh_scalar){.re = 1} : &p->beta;
            bool stays = may_stay && count % LANES == 0;
            if (!stays)
                OWN(pack)(p, left, i, count, depth, panel);
            left = stays ? left + i : (const REAL *)panel;
            int64_t step = stays ? p->a.across : HEIGHT * LANES;
            if (count > LANES)
                OWN(multiply_rows)(p, HEIGHT, left, step, right, depth, beta, (REAL *)c + i, count);
            else
                OWN(multiply_rows)(p, 1, left, step, right, depth, beta, (REAL *)c + i, count);
        }
}

#undef vector
#undef LANES
#undef REAL
