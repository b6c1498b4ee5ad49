/* The routines of hipBLAS and rocBLAS, in every type and form, with options picked by chance. */
// test-env: ROSEHIP_BLAS=kernels
#include <ctype.h>
#include <hipblas/hipblas.h>

#include "call.h"

enum kind {
    SCALE,
    COPY,
    SWAP,
    AXPY,
    ROTATE,
    DOT,
    SUM,
    NORM,
    LARGEST,
    SMALLEST,
    TIMES_VECTOR,
    MULTIPLY_VECTOR,
    SOLVE_VECTOR,
    RANK_1,
    RANK_2,
    PRODUCT,
    TIMES_MATRIX,
    RANK_K,
    RANK_2K,
    RANK_KX,
    MULTIPLY,
    SOLVE,
    INVERT,
    ADD_MATRICES,
    TIMES_DIAGONAL
};
enum property { GENERAL, CONJUGATED, SYMMETRIC, HERMITIAN, TRIANGULAR };

/* In a name, % is the type's letter and # that of its real part. The arguments s, u, d, t and T are the side, the
 * triangle, the diagonal and two operations; l and h count diagonals; a and b are scalars, and r and e the same but
 * real; P is A without a leading dimension. */
static const struct routine {
    const char *name, *types, *arguments;
    enum kind kind;
    enum property property;
    enum storage storage;
} routines[] = {
#define ROW(name, types, arguments, ...) {name, types, arguments, .kind = __VA_ARGS__}
    ROW("%scal", "sdcz", "nax", SCALE),
    ROW("%#scal", "cz", "nrx", SCALE),
    ROW("%copy", "sdcz", "nxy", COPY),
    ROW("%swap", "sdcz", "nxy", SWAP),
    ROW("%axpy", "hsdcz", "naxy", AXPY),
    ROW("%rot", "sdcz", "nxyrb", ROTATE),
    ROW("%#rot", "cz", "nxyre", ROTATE),
    ROW("%dot", "hsd", "nxy", DOT),
    ROW("%fdot", "b", "nxy", DOT),
    ROW("%dotu", "cz", "nxy", DOT),
    ROW("%dotc", "cz", "nxy", DOT, CONJUGATED),
    ROW("%asum", "sd", "nx", SUM),
    ROW("#%asum", "cz", "nx", SUM),
    ROW("%nrm2", "sd", "nx", NORM),
    ROW("#%nrm2", "cz", "nx", NORM),
    ROW("i%amax", "sdcz", "nx", LARGEST),
    ROW("i%amin", "sdcz", "nx", SMALLEST),
    ROW("%gemv", "sdcz", "tmnaAxby", TIMES_VECTOR),
    ROW("%gbmv", "sdcz", "tmnlhaAxby", TIMES_VECTOR, GENERAL, BAND),
    ROW("%symv", "sdcz", "unaAxby", TIMES_VECTOR, SYMMETRIC),
    ROW("%hemv", "cz", "unaAxby", TIMES_VECTOR, HERMITIAN),
    ROW("%sbmv", "sd", "unkaAxby", TIMES_VECTOR, SYMMETRIC, BAND),
    ROW("%hbmv", "cz", "unkaAxby", TIMES_VECTOR, HERMITIAN, BAND),
    ROW("%spmv", "sd", "unaPxby", TIMES_VECTOR, SYMMETRIC, PACKED),
    ROW("%hpmv", "cz", "unaPxby", TIMES_VECTOR, HERMITIAN, PACKED),
    ROW("%trmv", "sdcz", "utdnAx", MULTIPLY_VECTOR, TRIANGULAR),
    ROW("%tbmv", "sdcz", "utdnkAx", MULTIPLY_VECTOR, TRIANGULAR, BAND),
    ROW("%tpmv", "sdcz", "utdnPx", MULTIPLY_VECTOR, TRIANGULAR, PACKED),
    ROW("%trsv", "sdcz", "utdnAx", SOLVE_VECTOR, TRIANGULAR),
    ROW("%tbsv", "sdcz", "utdnkAx", SOLVE_VECTOR, TRIANGULAR, BAND),
    ROW("%tpsv", "sdcz", "utdnPx", SOLVE_VECTOR, TRIANGULAR, PACKED),
    ROW("%ger", "sd", "mnaxyA", RANK_1),
    ROW("%geru", "cz", "mnaxyA", RANK_1),
    ROW("%gerc", "cz", "mnaxyA", RANK_1, CONJUGATED),
    ROW("%syr", "sdcz", "unaxA", RANK_1, SYMMETRIC),
    ROW("%her", "cz", "unrxA", RANK_1, HERMITIAN),
    ROW("%spr", "sdcz", "unaxP", RANK_1, SYMMETRIC, PACKED),
    ROW("%hpr", "cz", "unrxP", RANK_1, HERMITIAN, PACKED),
    ROW("%syr2", "sdcz", "unaxyA", RANK_2, SYMMETRIC),
    ROW("%her2", "cz", "unaxyA", RANK_2, HERMITIAN),
    ROW("%spr2", "sd", "unaxyP", RANK_2, SYMMETRIC, PACKED),
    ROW("%hpr2", "cz", "unaxyP", RANK_2, HERMITIAN, PACKED),
    ROW("%gemm", "hsdcz", "tTmnkaABbC", PRODUCT),
    ROW("%gemmt", "sdcz", "utTnkaABbC", PRODUCT, SYMMETRIC),
    ROW("%symm", "sdcz", "sumnaABbC", TIMES_MATRIX, SYMMETRIC),
    ROW("%hemm", "cz", "sumnaABbC", TIMES_MATRIX, HERMITIAN),
    ROW("%syrk", "sdcz", "utnkaAbC", RANK_K, SYMMETRIC),
    ROW("%herk", "cz", "utnkrAeC", RANK_K, HERMITIAN),
    ROW("%syr2k", "sdcz", "utnkaABbC", RANK_2K, SYMMETRIC),
    ROW("%her2k", "cz", "utnkaABeC", RANK_2K, HERMITIAN),
    ROW("%syrkx", "sdcz", "utnkaABbC", RANK_KX, SYMMETRIC),
    ROW("%herkx", "cz", "utnkaABeC", RANK_KX, HERMITIAN),
    ROW("%trmm", "sdcz", "sutdmnaABC", MULTIPLY, TRIANGULAR),
    ROW("%trsm", "sdcz", "sutdmnaAC", SOLVE, TRIANGULAR),
    ROW("%trtri", "sdcz", "udnAC", INVERT, TRIANGULAR),
    ROW("%geam", "sdcz", "tTmnaAbBC", ADD_MATRICES),
    ROW("%dgmm", "sdcz", "smnAxC", TIMES_DIAGONAL),
};

struct trial {
    struct routine is;
    char type;
    enum form form;
    bool is_hip, is_wide, on_device;
    long m, n, k, batch;
    int side, triangle, diagonal, first, second; /* the last two are operations */
    number alpha, beta;
    struct array a, b, c, x, y, result;
};

static bool takes(const struct trial *t, char letter)
{
    return strchr(t->is.arguments, letter);
}

static bool reduces(const struct trial *t)
{
    return t->is.kind >= DOT && t->is.kind <= SMALLEST;
}

static bool updates_triangle(const struct trial *t)
{
    return t->is.kind >= RANK_K && t->is.kind <= RANK_KX;
}

static number any_scalar(char type)
{
    return pick(8) ? any_number(type) : pick(2);
}

static void pick_options(struct trial *t, long least, int spread)
{
    t->is_hip = pick(2) && strcmp(t->is.name, "%gemmt") != 0;
    t->is_wide = !pick(3) && t->is.kind != INVERT;
    t->on_device = pick(2);
    t->n = least + pick(spread);
    t->m = takes(t, 'm') ? least + pick(spread) : t->n;
    t->k = least + pick(spread);
    t->side = takes(t, 's') ? rocblas_side_left + pick(2) : rocblas_side_left;
    t->triangle = rocblas_fill_upper + pick(2);
    t->diagonal = rocblas_diagonal_non_unit + pick(2);
    t->first = rocblas_operation_none + (takes(t, 't') ? pick(3) : 0);
    t->second = rocblas_operation_none + (takes(t, 'T') ? pick(3) : 0);
    if (updates_triangle(t) && t->first != rocblas_operation_none && is_complex(t->type))
        t->first = t->is.property == HERMITIAN ? rocblas_operation_conjugate_transpose : rocblas_operation_transpose;
    t->alpha = takes(t, 'a') || takes(t, 'r') ? any_scalar(takes(t, 'a') ? t->type : real_of(t->type)) : 1;
    t->beta = any_scalar(takes(t, 'b') ? t->type : real_of(t->type));
}

/* Matrices that have these sizes after the operation. */
static struct array operand(const struct trial *t, rocblas_operation operation, long rows, long columns)
{
    bool flips = operation != rocblas_operation_none;
    return matrices(t->type, flips ? columns : rows, flips ? rows : columns, t->batch, pick(3) * pick(2));
}

static struct array special(const struct trial *t, long rows, long columns)
{
    struct array a = operand(t, rocblas_operation_none, rows, columns);
    if ((a.storage = t->is.storage) == BAND) {
        a.below = takes(t, 'k') ? t->k % rows : pick((int)rows);
        a.above = takes(t, 'k') ? t->k % rows : pick((int)columns);
    }
    if (takes(t, 'u'))
        keep_triangle(&a, t->triangle);
    if (a.storage == BAND) {
        a.ld = a.below + a.above + 1 + pick(2);
        a.stride = a.ld * columns;
        a = filled(a);
    }
    bool is_output = t->is.kind == RANK_1 || t->is.kind == RANK_2 || updates_triangle(t);
    for (long item = 0; item < t->batch; item++) {
        if (t->is.property == TRIANGULAR) /* far from singular */
            store(&a, item, sum(1.0 / (double)rows, load(&a, item), 3, identity(rows)));
        for (long i = 0; t->is.property == HERMITIAN && is_output && i < rows; i++)
            *place(&a, item, i, i) = creal(*place(&a, item, i, i));
    }
    return a;
}

static struct array vector(const struct trial *t, long length)
{
    bool goes_forward = t->is.kind == SCALE || (reduces(t) && t->is.kind != DOT) || pick(2);
    return vectors(t->type, length, t->batch, (1 + pick(2)) * (goes_forward ? 1 : -1), pick(3) * pick(2));
}

static void make_operands(struct trial *t)
{
    enum kind kind = t->is.kind;
    long order = t->side == rocblas_side_left ? t->m : t->n;
    bool x_has_m = kind == TIMES_VECTOR ? t->first != rocblas_operation_none : t->side == rocblas_side_left;
    if (takes(t, 'x'))
        t->x = vector(t, x_has_m ? t->m : t->n);
    if (takes(t, 'y'))
        t->y = vector(t, x_has_m ? t->n : t->m);
    if (reduces(t))
        t->result = vectors(kind == DOT      ? t->type
                            : kind < LARGEST ? real_of(t->type)
                                             : "48"[t->is_wide],
                            1, t->batch, 1, 0);
    if (kind < TIMES_VECTOR)
        return;
    bool c_is_special = takes(t, 'u') && takes(t, 'k') && kind >= PRODUCT;
    if (kind < PRODUCT)
        t->a = special(t, t->m, t->n);
    else if (takes(t, 'u') && !c_is_special)
        t->a = special(t, order, order);
    else
        t->a = operand(t, t->first, t->m, takes(t, 'k') ? t->k : t->n);
    if (takes(t, 'B'))
        t->b = updates_triangle(t) ? operand(t, t->first, t->n, t->k)
                                   : operand(t, t->second, kind == PRODUCT ? t->k : t->m, t->n);
    for (long item = 0; kind == RANK_KX && item < t->batch; item++) /* the caller vouches for the result's symmetry */
        store(&t->b, item, scaled(t->first == rocblas_operation_none ? t->alpha : conj(t->alpha), load(&t->a, item)));
    if (takes(t, 'C'))
        t->c = c_is_special ? special(t, t->n, t->n) : operand(t, rocblas_operation_none, t->m, t->n);
}

/* A as the routine sees it. */
static struct matrix factor(const struct trial *t, long item)
{
    struct matrix a = load(&t->a, item);
    bool is_hermitian = t->is.property == HERMITIAN;
    if ((t->is.kind == TIMES_VECTOR || t->is.kind == TIMES_MATRIX) && takes(t, 'u')) {
        a = sum(1, a, 1, flipped(a, is_hermitian));
        for (long i = 0; i < a.rows; i++)
            AT(a, i, i) /= 2;
    }
    for (long i = 0; takes(t, 'd') && t->diagonal == rocblas_diagonal_unit && i < a.rows; i++)
        AT(a, i, i) = 1;
    return operated(a, t->first);
}

static number reduced(const struct trial *t, struct matrix x, struct matrix y)
{
    number total = 0;
    long best = 0;
    for (long i = 0; i < x.rows; i++) {
        number value = x.values[i];
        total += t->is.kind == DOT   ? (t->is.property == CONJUGATED ? conj(value) : value) * y.values[i]
                 : t->is.kind == SUM ? magnitude(value)
                                     : value * conj(value);
        double gain = magnitude(value) - magnitude(x.values[best]);
        best = (t->is.kind == LARGEST ? gain > 0 : gain < 0) ? i : best;
    }
    return t->is.kind >= LARGEST ? (double)best + 1 : t->is.kind == NORM ? csqrt(total) : total;
}

static struct matrix from_side(const struct trial *t, struct matrix a, struct matrix b)
{
    return t->side == rocblas_side_left ? product(a, b) : product(b, a);
}

/* alpha x y', plus its mirror image if that is wanted. */
static struct matrix update(const struct trial *t, struct matrix x, struct matrix y, bool is_doubled)
{
    bool conjugates = t->is.property == HERMITIAN || t->is.property == CONJUGATED;
    struct matrix half = scaled(t->alpha, product(x, flipped(y, conjugates)));
    return is_doubled ? sum(1, half, 1, flipped(half, conjugates)) : half;
}

static void do_on_host(const struct trial *t, long item)
{
    struct matrix a = factor(t, item), b = load(&t->b, item), c = load(&t->c, item);
    struct matrix x = load(&t->x, item), y = load(&t->y, item);
    bool is_lower = (t->triangle == rocblas_fill_lower) == (t->first == rocblas_operation_none);
    number alpha = t->alpha, beta = t->beta;
    switch (t->is.kind) {
    case SCALE:
        return store(&t->x, item, scaled(alpha, x));
    case SWAP:
        store(&t->x, item, y);
        return store(&t->y, item, x);
    case COPY:
        return store(&t->y, item, x);
    case AXPY:
        return store(&t->y, item, sum(alpha, x, 1, y));
    case ROTATE:
        store(&t->x, item, sum(alpha, x, beta, y));
        return store(&t->y, item, sum(-conj(beta), x, alpha, y));
    case TIMES_VECTOR:
        return store(&t->y, item, sum(alpha, product(a, x), beta, y));
    case MULTIPLY_VECTOR:
        return store(&t->x, item, product(a, x));
    case SOLVE_VECTOR:
        return store(&t->x, item, solved(a, is_lower, x));
    case RANK_1:
    case RANK_2:
        return store(&t->a, item, sum(1, a, 1, update(t, x, y.rows ? y : x, t->is.kind == RANK_2)));
    case PRODUCT:
    case TIMES_MATRIX:
        return store(&t->c, item, sum(alpha, from_side(t, a, operated(b, t->second)), beta, c));
    case RANK_K:
    case RANK_2K:
    case RANK_KX:
        return store(&t->c, item,
                     sum(1, update(t, a, b.rows ? operated(b, t->first) : a, t->is.kind == RANK_2K), beta, c));
    case MULTIPLY:
        return store(&t->c, item, scaled(alpha, from_side(t, a, b)));
    case SOLVE:
        return store(&t->c, item, scaled(alpha, from_side(t, solved(a, is_lower, identity(a.rows)), c)));
    case INVERT:
        return store(&t->c, item, solved(a, is_lower, identity(a.rows)));
    case ADD_MATRICES:
        return store(&t->c, item, sum(alpha, a, beta, operated(b, t->second)));
    case TIMES_DIAGONAL:
        return store(&t->c, item, from_side(t, diagonal(x), a));
    default:
        t->result.values[item] = reduced(t, x, y);
    }
}

static void add_scalar(const struct trial *t, char type, number value)
{
    void *host = hold(sizeof(number));
    encode(type, host, 0, value);
    ADD(t->on_device ? copy_to_device(host, size_of(type)) : host);
}

static void add_array(const struct trial *t, struct array *array, char letter)
{
    ADD(t->form == LISTED ? (char *)list_of(array) : array->device);
    if (letter != 'P')
        ADD(islower(letter) ? array->step : array->ld);
    if (t->form == STRIDED)
        ADD(array->stride);
}

static void add_handle(const struct trial *t)
{
    static hipblasHandle_t hip;
    static rocblas_handle roc;
    REQUIRE(hip || (!hipblasCreate(&hip) && !rocblas_create_handle(&roc)));
    CHECK(!hipblasSetPointerMode(hip, t->on_device ? HIPBLAS_POINTER_MODE_DEVICE : HIPBLAS_POINTER_MODE_HOST));
    CHECK(!rocblas_set_pointer_mode(roc, t->on_device ? rocblas_pointer_mode_device : rocblas_pointer_mode_host));
    ADD(t->is_hip ? hip : roc);
}

static void begin_call(const struct trial *t, const char *ending)
{
    char stem[16] = "";
    for (int i = 0; t->is.name[i]; i++)
        stem[i] = t->is.name[i] == '%' ? t->type : t->is.name[i] == '#' ? real_of(t->type) : t->is.name[i];
    *stem = (char)(t->is_hip ? toupper(*stem) : *stem);
    NAME_CALL("%s%s%s%s%s", t->is_hip ? "hipblas" : "rocblas_", stem, ending_of(t->form, t->is_hip), ending,
              t->is_wide ? "_64" : "");
    DESCRIBE_CALL("%c%c, %ld of %ldx%ldx%ld, %c%c%c%c%c, steps %ld %ld, scalars %.2g %.2g on the %s", t->type,
                  t->c.type ? t->c.type : ' ', t->batch, t->m, t->n, t->k, "LR"[t->side - rocblas_side_left],
                  "UL"[t->triangle - rocblas_fill_upper], "NTC"[t->first - rocblas_operation_none],
                  "NTC"[t->second - rocblas_operation_none], "NU"[t->diagonal - rocblas_diagonal_non_unit], t->x.step,
                  t->y.step, creal(t->alpha), creal(t->beta), t->on_device ? "device" : "host");
    add_handle(t);
}

static void add_argument(struct trial *t, char letter)
{
    static const char integers[] = "sudtTmnklh", arrays[] = "APBCxy";
    long k = t->is.storage == BAND ? t->k % t->n : t->k;
    long values[] = {t->side, t->triangle, t->diagonal, t->first, t->second, t->m, t->n, k, t->a.below, t->a.above};
    struct array *operands[] = {&t->a, &t->a, &t->b, &t->c, &t->x, &t->y};
    if (strchr(integers, letter))
        ADD(values[strchr(integers, letter) - integers]);
    else if (strchr(arrays, letter))
        add_array(t, operands[strchr(arrays, letter) - arrays], letter);
    else
        add_scalar(t, strchr("ab", letter) ? t->type : real_of(t->type), strchr("ar", letter) ? t->alpha : t->beta);
}

static void add_letters(struct trial *t, const char *letters)
{
    while (*letters)
        add_argument(t, *letters++);
}

/* Returns where the results go, if that is on the host. */
static void *add_ending(const struct trial *t)
{
    void *answers = reduces(t) && !t->on_device ? hold(t->batch * sizeof(number)) : NULL;
    if (t->form != LONE)
        ADD(t->batch);
    if (reduces(t))
        ADD(answers ? answers : t->result.device);
    return answers;
}

static void prepare(struct trial *t)
{
    for (struct array *array = &t->a; array <= &t->result; array++)
        send(array);
    for (long item = 0; item < t->batch; item++)
        do_on_host(t, item);
}

static void finish_call(struct trial *t, const void *answers)
{
    static const char *const names[] = {"A", "B", "C", "x", "y", "the result"};
    if (make_call()) {
        if (answers)
            t->result.device = copy_to_device(answers, t->batch * size_of(t->result.type));
        for (int i = 0; i < COUNT(names); i++)
            expect_array(names[i], (&t->a)[i]);
    }
    release();
}

static void try(struct trial t, long least, int spread)
{
    pick_options(&t, least, spread);
    make_operands(&t);
    prepare(&t);
    begin_call(&t, "");
    add_letters(&t, t.is.arguments);
    finish_call(&t, add_ending(&t));
}

/* Providers get a batch as one, item by item or not at all, by its count and the size of its items. */
static const struct {
    enum form form;
    int batch;
} batches[] = {{LONE, 1}, {LONE, 1}, {LONE, 1}, {LISTED, 1}, {LISTED, 6}, {STRIDED, 3}, {STRIDED, 6}};

/* How many trials a loop moves on by. */
static int stride(void)
{
    return test_is_small() ? 1 + pick(20) : 1;
}

static void try_kinds(enum kind first, enum kind last, long large)
{
    for (const struct routine *r = routines; r < routines + COUNT(routines); r++) {
        if (r->kind < first || r->kind > last)
            continue;
        for (const char *type = r->types; *type; type++)
            for (int i = 0; i < 3 * COUNT(batches); i += stride())
                try((struct trial){*r, *type, batches[i / 3].form, .batch = batches[i / 3].batch}, 1, 20);
        if (r->types[1])
            try((struct trial){*r, r->types[strlen(r->types) - 1 - pick(2)], LISTED, .batch = 2}, large, 8);
    }
}

TEST(level_1)
{
    try_kinds(SCALE, SMALLEST, TEST_SIZE(270000, 4200));
}

TEST(level_2)
{
    try_kinds(TIMES_VECTOR, RANK_2, TEST_SIZE(520, 66));
    /* Providers have other code for the smallest sizes. Half of these go backwards through x. */
    for (const struct routine *r = routines; r < routines + COUNT(routines); r++)
        for (const char *type = r->types; r->kind >= TIMES_VECTOR && r->kind <= RANK_2 && *type; type++)
            for (int i = 0; i < 6 && !test_is_small(); i++)
                try((struct trial){*r, *type, batches[0].form, .batch = 1}, 60, 50);
}

TEST(level_3)
{
    try_kinds(PRODUCT, TIMES_DIAGONAL, TEST_SIZE(66, 17));
}

/* Large enough for the kernels that give a block to each tile or right-hand side. */
TEST(several_tiles_and_long_systems)
{
    for (const struct routine *r = routines; r < routines + COUNT(routines); r++)
        for (const char *type = r->types; (r->kind == PRODUCT || r->kind == SOLVE) && *type; type++)
            for (int i = 0; i < TEST_SIZE(8, 1); i++)
                try((struct trial){*r, *type, STRIDED, .batch = 1 + i % 2}, r->kind == SOLVE ? 64 : 16, 20);
}

/* In the first product C is not read, and in the second A and B are not. The third overwrites its factors. */
TEST(products_read_only_what_counts)
{
    enum { N = 33 };
    static double ones[N * N], nans[N * N], got[N * N];
    for (int i = 0; i < N * N; i++)
        ones[i] = 1, nans[i] = NAN;
    rocblas_handle handle;
    REQUIRE(!rocblas_create_handle(&handle));
    for (int i = 0; i < 6; i++) {
        int n = i < 3 ? 5 : N, way = i % 3;
        double *a = copy_to_device(way == 1 ? nans : ones, sizeof ones), alpha = way != 1, beta = way == 1 ? n : 0;
        double *c = way == 2 ? a : copy_to_device(way ? ones : nans, sizeof ones);
        if (way && test_on_nvidia())
            continue; /* cuBLAS does not promise these */
        CHECK(!rocblas_dgemm(handle, rocblas_operation_none, rocblas_operation_none, n, n, n, &alpha, a, n, a, n, &beta,
                             c, n));
        CHECK_HIP(hipMemcpy(got, c, sizeof got, hipMemcpyDefault));
        for (int k = 0; k < n * n; k++)
            CHECK_EQ(got[k], n);
    }
    release();
    CHECK(!rocblas_destroy_handle(handle));
}

static void add_type(const struct trial *t, char type)
{
    static const char letters[] = "sdczhb14";
    static const int types[][2] = {{rocblas_datatype_f32_r, HIP_R_32F}, {rocblas_datatype_f64_r, HIP_R_64F},
                                   {rocblas_datatype_f32_c, HIP_C_32F}, {rocblas_datatype_f64_c, HIP_C_64F},
                                   {rocblas_datatype_f16_r, HIP_R_16F}, {rocblas_datatype_bf16_r, HIP_R_16BF},
                                   {rocblas_datatype_i8_r, HIP_R_8I},   {rocblas_datatype_i32_r, HIP_R_32I}};
    ADD(types[strchr(letters, type) - letters][t->is_hip]);
}

static void add_typed(const struct trial *t, struct array *array)
{
    ADD(t->form == LISTED ? (char *)list_of(array) : array->device);
    add_type(t, array->type);
    ADD(array->ld ? array->ld : array->step);
    if (t->form == STRIDED)
        ADD(array->stride);
}

/* `types` are those of the factors, the result and the sums. With `in_words`, all sizes are multiples of 4. */
static void try_mixed_product(struct trial t, const char *types, bool in_words)
{
    pick_options(&t, 1, 12);
    if (in_words)
        t.m *= 4, t.n *= 4, t.k *= 4;
    bool flips_a = t.first != rocblas_operation_none, flips_b = t.second != rocblas_operation_none;
    long gap = in_words ? 4 : 1;
    t.a = matrices(types[0], flips_a ? t.k : t.m, flips_a ? t.m : t.k, t.batch, gap);
    t.b = matrices(types[0], flips_b ? t.n : t.k, flips_b ? t.k : t.n, t.batch, gap);
    t.c = matrices(types[1], t.m, t.n, t.batch, gap);
    struct array input = t.c;
    bool is_apart = !t.is_hip && pick(2);
    send(&input);
    prepare(&t);
    begin_call(&t, t.is_hip ? "Ex" : "_ex");
    add_letters(&t, "tTmnk");
    add_scalar(&t, types[2], t.alpha);
    add_typed(&t, &t.a);
    add_typed(&t, &t.b);
    add_scalar(&t, types[2], t.beta);
    add_typed(&t, is_apart ? &input : &t.c);
    if (!t.is_hip)
        add_typed(&t, &t.c);
    if (t.form != LONE)
        ADD(t.batch);
    if (t.is_hip)
        ADD(types[2] == 'h'            ? HIPBLAS_COMPUTE_16F
            : types[2] == '4'          ? HIPBLAS_COMPUTE_32I
            : real_of(types[2]) == 's' ? HIPBLAS_COMPUTE_32F
                                       : HIPBLAS_COMPUTE_64F);
    else
        add_type(&t, types[2]);
    ADD(t.is_hip ? HIPBLAS_GEMM_DEFAULT : rocblas_gemm_algo_standard);
    ADD(0);
    ADD(0);
    finish_call(&t, NULL);
}

TEST(mixed_products)
{
    static const char *const mixes[] = {"hhh", "hhs", "hss", "bbs", "bss", "144", "sss", "ddd", "ccc", "zzz"};
    struct routine gemm = {"gemm", "", "tTmnkaABbC", .kind = PRODUCT};
    for (int mix = 0; mix < COUNT(mixes); mix++)
        for (int i = 0; i < 6 * COUNT(batches); i += stride())
            try_mixed_product((struct trial){gemm, *mixes[mix], batches[i / 6].form, .batch = batches[i / 6].batch},
                              mixes[mix], i % 2);
}

/* Halves and bfloat16s, whose sums are floats. */
TEST(mixed_level_1)
{
    static const struct routine mixed[] = {ROW("scal", "", "nax", SCALE), ROW("axpy", "", "naxy", AXPY),
                                           ROW("dot", "", "nxy", DOT), ROW("nrm2", "", "nx", NORM)};
    for (int i = 0; i < 4 * COUNT(mixed) * COUNT(batches); i++) {
        int way = i % COUNT(batches);
        struct trial t = {mixed[i / COUNT(batches) % COUNT(mixed)], "hbsd"[pick(4)], batches[way].form,
                          .batch = batches[way].batch};
        char sums = t.type == 'd' ? 'd' : 's';
        pick_options(&t, 1, 20);
        make_operands(&t);
        prepare(&t);
        begin_call(&t, t.is_hip ? "Ex" : "_ex");
        ADD(t.n);
        if (takes(&t, 'a')) {
            add_scalar(&t, sums, t.alpha);
            add_type(&t, sums);
        }
        add_typed(&t, &t.x);
        if (takes(&t, 'y'))
            add_typed(&t, &t.y);
        void *answers = add_ending(&t);
        if (reduces(&t))
            add_type(&t, t.type);
        add_type(&t, sums);
        finish_call(&t, answers);
    }
}

TEST(mixed_rotations)
{
    for (const char *type = "hbsdcz"; *type; type++)
        for (int i = 0; i < COUNT(batches); i++) {
            struct trial t = {ROW("rot", "", "nxyre", ROTATE), *type, batches[i].form, .batch = batches[i].batch};
            pick_options(&t, 1, 20);
            make_operands(&t);
            prepare(&t);
            begin_call(&t, t.is_hip ? "Ex" : "_ex");
            ADD(t.n);
            add_typed(&t, &t.x);
            add_typed(&t, &t.y);
            add_letters(&t, "re");
            add_type(&t, real_of(t.type));
            add_ending(&t);
            add_type(&t, strchr("hb", t.type) ? 's' : t.type);
            finish_call(&t, NULL);
        }
}

/* The types are those of the factor, the result and the sums. */
TEST(mixed_rank_updates)
{
    static const char *const mixes[] = {"hhs", "hss", "bbs", "bss", "ssd", "sdd"};
    for (int i = 0; i < 4 * COUNT(mixes); i++) {
        const char *types = mixes[i / 4];
        struct trial t = {ROW("syrk", "", "utnkaAbC", RANK_K, SYMMETRIC), types[0], LONE, .batch = 1};
        pick_options(&t, 1, 12);
        t.is_wide = false;
        make_operands(&t);
        t.c.type = types[1];
        prepare(&t);
        begin_call(&t, t.is_hip ? "Ex" : "_ex");
        add_letters(&t, "utnk");
        add_scalar(&t, types[2], t.alpha);
        add_typed(&t, &t.a);
        add_scalar(&t, types[2], t.beta);
        add_typed(&t, &t.c);
        add_type(&t, types[2]);
        finish_call(&t, NULL);
    }
}

/* With no inverses of the diagonal blocks. */
TEST(solving_with_the_type_as_an_argument)
{
    for (const char *type = "sdcz"; *type; type++)
        for (int i = 0; i < COUNT(batches); i++) {
            struct trial t = {ROW("trsm", "", "sutdmnaAC", SOLVE, TRIANGULAR), *type, batches[i].form,
                              .batch = batches[i].batch};
            pick_options(&t, 1, 12);
            t.is_wide = false;
            make_operands(&t);
            prepare(&t);
            begin_call(&t, t.is_hip ? "Ex" : "_ex");
            add_letters(&t, t.is.arguments);
            add_ending(&t);
            for (int word = 0; word < 2 + (t.form == STRIDED); word++)
                ADD(0);
            add_type(&t, t.type);
            finish_call(&t, NULL);
        }
}

/* What rotg and rotmg make must turn their vector onto the first axis. */
TEST(rotations)
{
    rocblas_handle handle;
    REQUIRE(!rocblas_create_handle(&handle));
    for (int on_device = 0; on_device < 2; on_device++) {
        struct {
            double a, b, c, s, d1, d2, x1, y1, h[5];
        } given = {3, 4, 0, 0, 2, 3, 5, 7, {0}}, *p = &given;
        double pair[] = {given.x1, given.y1}, *vector = copy_to_device(pair, sizeof pair);
        if (on_device)
            p = copy_to_device(&given, sizeof given);
        CHECK(!rocblas_set_pointer_mode(handle, on_device ? rocblas_pointer_mode_device : rocblas_pointer_mode_host));
        CHECK(!rocblas_drotg(handle, &p->a, &p->b, &p->c, &p->s));
        CHECK(!rocblas_drotmg(handle, &p->d1, &p->d2, &p->x1, &p->y1, p->h));
        CHECK(!rocblas_drotm(handle, 1, vector, 1, vector + 1, 1, p->h));
        CHECK_HIP(hipMemcpy(pair, vector, sizeof pair, hipMemcpyDefault));
        if (on_device)
            CHECK_HIP(hipMemcpy(&given, p, sizeof given, hipMemcpyDefault));
        CHECK_NEAR(given.a, 5, 1e-14);
        CHECK_NEAR(given.c, 0.6, 1e-14);
        CHECK_NEAR(given.s, 0.8, 1e-14);
        CHECK_NEAR(pair[0], given.x1, 1e-13);
        CHECK_NEAR(pair[1], 0, 1e-13);
        CHECK_NEAR(given.d1 * given.x1 * given.x1, 2 * 5 * 5 + 3 * 7 * 7, 1e-12);
        release();
    }
    CHECK(!rocblas_destroy_handle(handle));
}
