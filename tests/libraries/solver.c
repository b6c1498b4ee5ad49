/* The factorisations of rocSOLVER, hipSOLVER and hipBLAS, by multiplying their factors together again. */
// test-env: ROSEHIP_BLAS=kernels
#include <ctype.h>
#include <hipblas/hipblas.h>
#include <hipsolver/hipsolver.h>
#include <rocsolver/rocsolver.h>
#include <setjmp.h>

#include "call.h"

#define EACH_ITEM(p) for (long item = 0; item < (p)->batch; item++)

enum { WORKSPACE = 1 << 14 };
enum api { ROC, HIP, DN, BLAS };

struct problem {
    enum api api;
    enum form form;
    long batch;
    char type;
    long m, n, k, gap;
    bool is_wide, is_dense;
    const char *types; /* what its name has for the type, if not that letter */
    int triangle, side, operation;
    char left, right; /* which vectors are wanted, as LAPACK's letters */
    int kind, failure, count;
    void *settings;
    struct array a, b, x, u, v, w, e, tau, tau2, pivots, info;
};

static void *handle_of(enum api api)
{
    static rocblas_handle roc;
    static hipsolverHandle_t hip;
    static hipblasHandle_t blas;
    CHECK(roc || (!rocblas_create_handle(&roc) && !hipsolverCreate(&hip) && !hipblasCreate(&blas)));
    return api == ROC ? (void *)roc : api == BLAS ? (void *)blas : (void *)hip;
}

static void add_array(struct problem *p, struct array *array, bool is_matrix)
{
    bool is_list = p->form == LISTED && (array <= &p->x || (array == &p->tau && p->api == BLAS));
    ADD(is_list ? (char *)list_of(array) : array->device);
    if (is_matrix)
        ADD(array->ld);
    if (array != &p->info && (p->form == STRIDED ? !p->is_dense : p->form == LISTED && !is_list && p->api == ROC))
        ADD(array->stride);
}

static int job_of(const struct problem *p, char letter)
{
    static const char letters[] = "ASON";
    return p->api == ROC ? rocblas_svect_all + (int)(strchr(letters, letter) - letters) : letter;
}

/* An array has the first letter of its field, in capitals if it has a leading dimension; f and g are the taus, and o is
 * the info. W is a workspace and its length, of which Dn has neither for P and only the first for Q. T is the type. */
static void add_argument(struct problem *p, char letter)
{
    static const char arrays[] = "ABXUVwefgpo", words[] = "mnkustdjiJKr12hSO0";
    bool is_roc = p->api == ROC, has_vectors = p->left != 'N';
    uintptr_t values[] = {p->m,
                          p->n,
                          p->k,
                          p->triangle,
                          p->side,
                          p->operation,
                          rocblas_diagonal_non_unit,
                          is_roc ? (has_vectors ? rocblas_evect_original : rocblas_evect_none)
                                 : HIPSOLVER_EIG_MODE_NOVECTOR + has_vectors,
                          (is_roc ? rocblas_eform_ax : HIPSOLVER_EIG_TYPE_1) + p->kind,
                          job_of(p, p->left),
                          job_of(p, p->right),
                          is_roc ? rocblas_erange_index : HIPSOLVER_EIG_RANGE_I,
                          1,
                          2,
                          (uintptr_t)&p->count,
                          (uintptr_t)p->settings,
                          rocblas_outofplace,
                          0};
    if (strchr(arrays, letter)) {
        add_array(p, &p->a + (strchr(arrays, letter) - arrays), isupper(letter));
    } else if (strchr(words, letter)) {
        ADD(values[strchr(words, letter) - words]);
    } else if (letter == 'T') {
        ADD(((int[]){HIP_R_32F, HIP_R_64F, HIP_C_32F, HIP_C_64F})[(real_of(p->type) == 'd') + 2 * is_complex(p->type)]);
    } else if (letter == 'q') {
        ADD(p->side == rocblas_side_left ? rocblas_column_wise : rocblas_row_wise);
    } else {
        if (letter != 'P' || p->api != DN)
            ADD(hold_on_device(WORKSPACE * sizeof(number)));
        if (letter == 'W' || p->api != DN)
            ADD(WORKSPACE);
    }
}

static void name_call(const struct problem *p, const char *routine)
{
    static const char *const prefixes[] = {"rocsolver_", "hipsolver", "hipsolverDn", "hipblas"};
    bool changes = is_complex(p->type) && strcmp(routine, "sytrf") != 0;
    const char *start = !changes ? "" : !strncmp(routine, "sy", 2) ? "he" : !strncmp(routine, "or", 2) ? "un" : "";
    char letter[] = {(char)(p->api == ROC ? p->type : toupper(p->type)), 0};
    NAME_CALL("%s%s%s%s%s%s", prefixes[p->api], p->types ? p->types : letter, start, routine + strlen(start),
              ending_of(p->is_dense ? LISTED : p->form, p->api != ROC), p->is_wide ? "_64" : "");
    DESCRIBE_CALL("%ld of %ldx%ldx%ld, gap %ld, %c%c%c%c%c%d", p->batch, p->m, p->n, p->k, p->gap,
                  "LR"[p->side - rocblas_side_left], "UL"[p->triangle - rocblas_fill_upper],
                  "NTC"[p->operation - rocblas_operation_none], p->left, p->right, p->kind + 1);
}

static jmp_buf end_of_trial;

/* An AMD GPU must refuse the call and write nothing, which leaves no result to check. */
static void expect_refusal(struct problem *p)
{
    int status = status_of_call();
    if (status != (p->api == ROC    ? (int)rocblas_status_not_implemented
                   : p->api == BLAS ? (int)HIPBLAS_STATUS_NOT_SUPPORTED
                                    : (int)HIPSOLVER_STATUS_NOT_SUPPORTED))
        report("returned", status);
    for (struct array *array = &p->a; array <= &p->info; array++)
        expect_array("an array", *array);
    longjmp(end_of_trial, 1);
}

/* Takes the results back to the host, where no gap may have changed. */
static void run(struct problem *p, const char *routine, const char *rocs, const char *hips)
{
    const char *arguments = p->api == ROC ? rocs : hips;
    p->info = vectors("48"[p->is_wide], 1, p->batch, 1, 0);
    for (struct array *array = &p->a; array <= &p->info; array++)
        send(array);
    name_call(p, routine);
    ADD(handle_of(p->api));
    for (const char *letter = arguments; *letter; letter++)
        add_argument(p, *letter);
    if (p->form != LONE)
        ADD(p->batch);
    if (test_on_amd())
        expect_refusal(p);
    make_call();
    for (struct array *array = &p->a; array <= &p->info; array++) {
        struct array now = array->type ? fetched(*array) : *array;
        EACH_ITEM(p)
        store(array, item, load(&now, item));
        if (array->type &&
            memcmp((void *)now.values, (void *)array->values, now.stride * now.batch * sizeof(number)) != 0)
            report("wrote outside the elements of array", (double)(array - &p->a));
    }
    EACH_ITEM(p)
    if (strchr(arguments, 'o') && p->info.values[item] != p->failure)
        report("gave the info", creal(p->info.values[item]));
}

static void agree(const struct problem *p, const char *what, struct matrix actual, struct matrix expected)
{
    expect(what, actual, expected, tolerance_of(p->type));
}

static struct array block(const struct problem *p, long rows, long columns)
{
    return matrices(p->type, rows, columns, p->batch, p->gap);
}

static struct array row(const struct problem *p, char type, long length)
{
    return vectors(type, length, p->batch, 1, p->api == BLAS ? 0 : p->gap);
}

static struct array copy_of(struct array array)
{
    array.values = scaled(1, whole(array)).values;
    return array;
}

/* Far from singular. A Hermitian one is positive definite too. */
static struct array sound(const struct problem *p, bool is_hermitian)
{
    struct array array = block(p, p->m, p->n);
    EACH_ITEM(p)
    {
        struct matrix a =
            sum(1 / sqrt((double)(p->m + p->n)), load(&array, item), 3, corner(identity(p->n), p->m, p->n));
        store(&array, item, is_hermitian ? sum(0.5, a, 0.5, adjoint(a)) : a);
    }
    return array;
}

/* Only this triangle is right, and with `is_kept` no other may be written. */
static struct array half_of(const struct problem *p, struct array full, bool is_kept)
{
    struct array half = block(p, p->n, p->n), view = half;
    keep_triangle(&view, p->triangle);
    EACH_ITEM(p)
    store(&view, item, load(&full, item));
    return is_kept ? view : half;
}

static void try_one(void (*try)(struct problem *), struct problem *p)
{
    if (!setjmp(end_of_trial))
        try(p);
}

static void try_all(void (*try)(struct problem *), unsigned apis, bool has_batches)
{
    static const struct {
        enum api api;
        enum form form;
        int batch;
    } ways[] = {{ROC, LONE, 1},   {ROC, LONE, 1},    {HIP, LONE, 1},    {DN, LONE, 1},
                {ROC, LISTED, 2}, {ROC, LISTED, 6},  {ROC, STRIDED, 2}, {ROC, STRIDED, 6},
                {BLAS, LONE, 1},  {BLAS, LISTED, 6}, {BLAS, STRIDED, 6}};
    for (const char *type = "sdcz"; *type; type++)
        for (int i = 0; i < 4 * COUNT(ways); i += TEST_SIZE(1, 5)) {
            struct problem p = {ways[i / 4].api, ways[i / 4].form, ways[i / 4].batch, *type, .left = 'A', .right = 'A'};
            p.n = i ? 2 + pick(14) : 70;
            p.m = i % 4 < 2 ? p.n : p.n + (i % 2 ? 1 + pick(9) : -1 - pick((int)p.n - 1));
            p.k = 1 + pick(5);
            p.gap = i % 4 ? pick(3) : 0;
            p.triangle = rocblas_fill_upper + i % 2;
            p.side = rocblas_side_left + pick(2);
            p.operation = pick(2) ? rocblas_operation_none : rocblas_operation_transpose + is_complex(*type);
            if (apis >> p.api & 1 && (has_batches || p.form == LONE))
                try_one(try, &p);
            release();
        }
}

#define FOR(name, apis, has_batches)                                                                                   \
    TEST(name)                                                                                                         \
    {                                                                                                                  \
        try_all(try_##name, apis, has_batches);                                                                        \
    }
enum { ONLY_ROC = 1 << ROC, HIPS = 1 << HIP | 1 << DN, SOLVERS = ONLY_ROC | HIPS, ALL = SOLVERS | 1 << BLAS };

static void check_lu(struct problem *p, struct array given)
{
    long least = p->m < p->n ? p->m : p->n;
    EACH_ITEM(p)
    {
        struct matrix a = load(&given, item), factors = load(&p->a, item), pivots = load(&p->pivots, item);
        for (long i = 0; i < pivots.rows; i++)
            for (long j = 0, other = labs((long)pivots.values[i] - 1) % p->m; j < p->n; j++) {
                number kept = AT(a, i, j);
                AT(a, i, j) = AT(a, other, j);
                AT(a, other, j) = kept;
            }
        struct matrix lower =
            sum(1, corner(band(factors, p->m, -1), p->m, least), 1, corner(identity(least), p->m, least));
        agree(p, "L U", product(lower, corner(band(factors, 0, p->n), least, p->n)), a);
    }
}

static void check_solution(struct problem *p, struct array a, struct array x, struct array b)
{
    EACH_ITEM(p)
    agree(p, "A X", product(operated(load(&a, item), p->operation), load(&x, item)), load(&b, item));
}

static void check_inverse(struct problem *p, struct array a, struct array inverse)
{
    EACH_ITEM(p)
    agree(p, "A times its inverse", product(load(&a, item), load(&inverse, item)), identity(p->n));
}

/* Its rows are in an order that needs pivots. */
static struct array shuffled(const struct problem *p)
{
    struct array a = sound(p, false);
    struct matrix turn = zeros(p->m, p->m);
    for (long i = 0; i < p->m; i++)
        AT(turn, (i + 1) % p->m, i) = 1;
    EACH_ITEM(p)
    store(&a, item, product(turn, load(&a, item)));
    return a;
}

static void try_lu(struct problem *p)
{
    bool is_blas = p->api == BLAS;
    p->m = is_blas ? p->n : p->m;
    p->is_wide = p->api == ROC && !pick(3);
    struct array a = copy_of(p->a = shuffled(p)), b = copy_of(p->b = block(p, p->n, p->k));
    p->pivots = row(p, "48"[p->is_wide], p->m < p->n ? p->m : p->n);
    run(p, "getrf", "mnApo", is_blas ? "nApo" : "mnAQpo");
    check_lu(p, a);
    if (p->m != p->n)
        return;
    p->operation = rocblas_operation_none + pick(3);
    run(p, "getrs", "tnkApB", is_blas ? "tnkApBh" : "tnkApBPo");
    check_solution(p, a, p->b, b);
    if (p->is_wide || (p->api != ROC && p->form != LISTED))
        return;
    p->x = block(p, p->n, p->n);
    run(p, "getri", "nApo", "nApXo");
    check_inverse(p, a, is_blas ? p->x : p->a);
}
FOR(lu, ALL, true)

static void try_lu_without_pivots(struct problem *p)
{
    p->m = p->api == BLAS ? p->n : p->m;
    struct array a = copy_of(p->a = sound(p, false));
    run(p, p->api == ROC ? "getrf_npvt" : "getrf", "mnAo",
        p->api != BLAS       ? "mnAQ0o"
        : p->form == STRIDED ? "nA00o"
                             : "nA0o");
    check_lu(p, a);
    if (p->api == ROC && p->m == p->n) {
        run(p, "getri_npvt", "nAo", NULL);
        check_inverse(p, a, p->a);
    }
}
FOR(lu_without_pivots, ALL, true)

static void try_drivers(struct problem *p)
{
    p->m = p->n;
    p->operation = rocblas_operation_none;
    struct array a = copy_of(p->a = shuffled(p)), b = copy_of(p->b = block(p, p->n, p->k));
    p->pivots = row(p, '4', p->n);
    run(p, "gesv", "nkApBo", NULL);
    check_solution(p, a, p->b, b);

    p->a = half_of(p, a = sound(p, true), true);
    p->b = copy_of(b);
    run(p, "posv", "unkABo", NULL);
    check_solution(p, a, p->b, b);

    a = copy_of(p->a = half_of(p, sound(p, false), true));
    run(p, "trtri", "udnAo", NULL);
    check_inverse(p, a, p->a);
}
FOR(drivers, ONLY_ROC, true)

/* The second column is zero. */
static void try_singular(struct problem *p)
{
    p->m = p->n;
    p->failure = 2;
    struct array a = sound(p, true);
    EACH_ITEM(p)
    for (long i = 0; i < p->n; i++)
        *place(&a, item, i, 1) = *place(&a, item, 1, i) = 0;
    p->pivots = row(p, '4', p->n);
    p->a = copy_of(a);
    run(p, "getrf", "mnApo", "mnAQpo");
    p->a = copy_of(a);
    run(p, "potrf", "unAo", "unAWo");
    if (p->api != ROC)
        return;
    p->a = copy_of(a);
    struct array b = copy_of(p->b = block(p, p->n, p->k));
    run(p, "gesv", "nkApBo", NULL);
    agree(p, "B, which should stay,", whole(p->b), whole(b));
}
FOR(singular, SOLVERS, true)

static void try_cholesky(struct problem *p)
{
    p->m = p->n;
    p->operation = rocblas_operation_none;
    if (p->api != ROC && pick(2))
        p->form = LISTED, p->batch = 6;
    struct array a = sound(p, true), b = copy_of(p->b = block(p, p->n, p->k = p->api == ROC ? p->k : 1));
    p->a = half_of(p, a, true);
    run(p, "potrf", "unAo", p->form == LISTED ? "unAPo" : "unAWo");
    EACH_ITEM(p)
    {
        struct matrix lower = p->triangle == rocblas_fill_lower ? load(&p->a, item) : adjoint(load(&p->a, item));
        agree(p, "L L'", product(lower, adjoint(lower)), load(&a, item));
    }
    run(p, "potrs", "unkAB", "unkABPo");
    check_solution(p, a, p->b, b);
    if (p->api != ROC && p->form != LONE)
        return;
    run(p, "potri", "unAo", "unAWo");
    EACH_ITEM(p)
    {
        struct matrix half = load(&p->a, item), full = sum(1, half, 1, adjoint(half));
        agree(p, "A times its inverse", product(load(&a, item), sum(1, full, -1, band(half, 0, 0))), identity(p->n));
    }
}
FOR(cholesky, SOLVERS, true)

/* The matrix needs no pivots, so its factors are L D L^T. */
static void try_indefinite(struct problem *p)
{
    p->m = p->n;
    struct array a = sound(p, false);
    EACH_ITEM(p)
    store(&a, item, sum(-0.5, load(&a, item), -0.5, flipped(load(&a, item), false)));
    p->a = half_of(p, a, true);
    p->pivots = row(p, '4', p->n);
    run(p, "sytrf", "unApo", "unApWo");
    EACH_ITEM(p)
    {
        struct matrix d = band(load(&p->a, item), 0, 0),
                      l = sum(1, sum(1, load(&p->a, item), -1, d), 1, identity(p->n));
        agree(p, "L D L^T", product(product(l, d), flipped(l, false)), load(&a, item));
    }
}
FOR(indefinite, SOLVERS, true)

static struct matrix reflections(const struct problem *p, long item)
{
    struct matrix q = identity(p->m), a = load(&p->a, item), tau = load(&p->tau, item);
    for (long j = 0; j < tau.rows; j++) {
        struct matrix v = zeros(p->m, 1);
        for (long i = j; i < p->m; i++)
            v.values[i] = i == j ? 1 : AT(a, i, j);
        q = sum(1, q, -tau.values[j], product(product(q, v), adjoint(v)));
    }
    return q;
}

/* With the factor that Q is to be multiplied by. */
static struct matrix applied(const struct problem *p, struct matrix q)
{
    q = operated(q, p->operation);
    return p->side == rocblas_side_left ? product(q, load(&p->b, 0)) : product(load(&p->b, 0), q);
}

static void try_qr(struct problem *p)
{
    struct array a = copy_of(p->a = block(p, p->m, p->n));
    p->tau = row(p, p->type, p->k = p->m < p->n ? p->m : p->n);
    run(p, "geqrf", "mnAf", p->api == BLAS ? "mnAfh" : "mnAfWo");
    EACH_ITEM(p)
    agree(p, "Q R", product(reflections(p, item), band(load(&p->a, item), 0, p->n)), load(&a, item));
    if (p->form != LONE || p->api == BLAS)
        return;
    struct matrix q = reflections(p, 0);
    *(p->side == rocblas_side_left ? &p->n : &p->m) = 3;
    *(p->side == rocblas_side_left ? &p->m : &p->n) = q.rows;
    p->b = block(p, p->m, p->n);
    struct matrix expected = applied(p, q);
    run(p, "ormqr", "stmnkAfB", "stmnkAfBWo");
    agree(p, "the product with Q", load(&p->b, 0), expected);
    p->m = q.rows;
    p->n = p->k;
    run(p, "orgqr", "mnkAf", "mnkAfWo");
    agree(p, "Q", corner(load(&p->a, 0), p->m, p->n), corner(q, p->m, p->n));
}
FOR(qr, ALL, true)

static void try_least_squares(struct problem *p)
{
    struct array a = copy_of(p->a = sound(p, false)), b = copy_of(p->b = block(p, p->m > p->n ? p->m : p->n, p->k));
    run(p, "gels", "tmnkABo", "tmnkABho");
    EACH_ITEM(p)
    {
        struct matrix m = operated(load(&a, item), p->operation), x = corner(load(&p->b, item), m.columns, p->k);
        agree(p, "A' A X", product(adjoint(m), product(m, x)),
              product(adjoint(m), corner(load(&b, item), m.rows, p->k)));
    }
}
FOR(least_squares, ONLY_ROC | 1 << BLAS, true)

/* Those such as DDgesv, which leave B as it is. */
static void try_refining_drivers(struct problem *p)
{
    p->types = (char[]){(char)toupper(p->type), (char)toupper(p->type), 0};
    p->m = p->m > p->n ? p->m : p->n;
    p->operation = rocblas_operation_none;
    struct array a = copy_of(p->a = shuffled(p)), b = copy_of(p->b = block(p, p->m, p->k));
    p->x = block(p, p->n, p->k);
    p->pivots = row(p, '4', p->n);
    run(p, p->m == p->n ? "gesv" : "gels", NULL, p->m == p->n ? "nkApBXWho" : "mnkABXWho");
    struct matrix m = load(&a, 0);
    agree(p, "A' A X", product(adjoint(m), product(m, load(&p->x, 0))), product(adjoint(m), load(&b, 0)));
    if (p->m == p->n)
        agree(p, "B, which should stay,", whole(p->b), whole(b));
    p->types = NULL;
}
FOR(refining_drivers, HIPS, false)

/* Those such as Xgetrf, whose sizes and pivots have 64 bits. */
static void try_types_as_arguments(struct problem *p)
{
    p->types = "X";
    CHECK(!hipsolverDnCreateParams((hipsolverDnParams_t *)&p->settings));
    long columns = p->k;
    struct array a = copy_of(p->a = block(p, p->m, p->n));
    p->tau = row(p, p->type, p->k = p->m < p->n ? p->m : p->n);
    run(p, "geqrf", NULL, "SmnTATfTW00o");
    agree(p, "Q R", product(reflections(p, 0), band(load(&p->a, 0), 0, p->n)), load(&a, 0));

    a = copy_of(p->a = shuffled(p));
    p->pivots = row(p, '8', p->k);
    run(p, "getrf", NULL, "SmnTApTW00o");
    check_lu(p, a);
    if (p->m == p->n) {
        struct array b = copy_of(p->b = block(p, p->n, p->k = columns));
        run(p, "getrs", NULL, "StnkTApTBo");
        check_solution(p, a, p->b, b);

        p->operation = rocblas_operation_none;
        p->a = half_of(p, a = sound(p, true), true);
        p->b = copy_of(b);
        run(p, "potrf", NULL, "SunTATW00o");
        run(p, "potrs", NULL, "SunkTATBo");
        check_solution(p, a, p->b, b);
    }
    CHECK(!hipsolverDnDestroyParams(p->settings));
}
FOR(types_as_arguments, 1 << DN, false)

/* w on the diagonal, and e over it or on both sides. */
static struct matrix condensed(const struct problem *p, long item, bool has_both)
{
    struct matrix result = diagonal(load(&p->w, item)), e = load(&p->e, item);
    for (long i = 0; i + 1 < result.rows; i++) {
        AT(result, i, i + 1) = e.values[i];
        AT(result, i + 1, i) = has_both ? e.values[i] : 0;
    }
    return result;
}

static void try_tridiagonal(struct problem *p)
{
    p->m = p->n;
    struct array a = sound(p, true);
    p->a = half_of(p, a, false);
    p->w = row(p, real_of(p->type), p->n);
    p->e = row(p, real_of(p->type), p->n - 1);
    p->tau = row(p, p->type, p->n);
    run(p, "sytrd", "unAwef", "unAwefWo");
    struct array reflectors = copy_of(p->a);
    run(p, "orgtr", "unAf", "unAfWo");
    struct matrix q = load(&p->a, 0);
    agree(p, "Q T Q'", product(product(q, condensed(p, 0, true)), adjoint(q)), load(&a, 0));
    *(p->side == rocblas_side_left ? &p->n : &p->m) = p->k;
    p->a = reflectors;
    p->b = block(p, p->m, p->n);
    struct matrix expected = applied(p, q);
    run(p, "ormtr", "sutmnAfB", "sutmnAfBWo");
    agree(p, "the product with Q", load(&p->b, 0), expected);
}
FOR(tridiagonal, SOLVERS, false)

static void try_bidiagonal(struct problem *p)
{
    p->m = p->m < p->n ? p->n : p->m;
    struct array a = copy_of(p->a = block(p, p->m, p->n));
    p->w = row(p, real_of(p->type), p->n);
    p->e = row(p, real_of(p->type), p->n);
    p->tau = row(p, p->type, p->n);
    p->tau2 = row(p, p->type, p->n);
    run(p, "gebrd", "mnAwefg", "mnAwefgWo");
    struct array reflectors = copy_of(p->a);
    p->side = rocblas_side_left;
    run(p, "orgbr", "qmnnAf", "smnnAfWo");
    struct matrix q = load(&p->a, 0);
    p->a = reflectors;
    p->side = rocblas_side_right;
    run(p, "orgbr", "qnnmAg", "snnmAgWo");
    agree(p, "Q B P'", product(product(q, condensed(p, 0, false)), corner(load(&p->a, 0), p->n, p->n)), load(&a, 0));
}
FOR(bidiagonal, SOLVERS, false)

static void check_order(const struct problem *p, double sign)
{
    EACH_ITEM(p)
    for (long i = 1; i < p->w.rows; i++)
        if (sign * creal(*place(&p->w, item, i, 0) - *place(&p->w, item, i - 1, 0)) < 0)
            report("has values out of order, at", (double)i);
}

static void try_eigenvalues(struct problem *p)
{
    bool is_jacobi = p->api != ROC && pick(2);
    p->m = p->n;
    if (is_jacobi && pick(2))
        p->form = STRIDED, p->batch = 6, p->gap = 0, p->is_dense = true;
    struct array a = sound(p, true), values;
    CHECK(!hipsolverCreateSyevjInfo((hipsolverSyevjInfo_t *)&p->settings));
    p->e = row(p, real_of(p->type), p->n);
    for (const char *job = "NA"; (p->left = *job); job++) {
        p->a = half_of(p, a, false);
        p->w = *job == 'N' ? row(p, real_of(p->type), p->n) : copy_of(values = p->w);
        run(p,
            is_jacobi                  ? "syevj"
            : p->api == ROC && pick(2) ? "syev"
                                       : "syevd",
            "junAweo", is_jacobi ? "junAwWoS" : "junAwWo");
    }
    CHECK(!hipsolverDestroySyevjInfo(p->settings));
    check_order(p, 1);
    EACH_ITEM(p)
    {
        struct matrix v = load(&p->a, item), w = load(&p->w, item);
        agree(p, "w, without vectors,", load(&values, item), w);
        agree(p, "A V", product(load(&a, item), v), product(v, diagonal(w)));
        agree(p, "V' V", product(adjoint(v), v), identity(p->n));
    }
    if (p->is_dense)
        return;
    p->left = 'A';
    p->a = half_of(p, a, false);
    p->w = row(p, real_of(p->type), p->n);
    p->x = block(p, p->n, p->n);
    p->pivots = vectors('4', 1, p->batch, 1, 0);
    if (p->form != LONE)
        return;
    run(p, "syevdx", "jrunA12pwXo",
        "jrunA12hwWo"); /* its two bounds are no integers, and a range of indices ignores them */
    struct matrix v = corner(load(p->api == ROC ? &p->x : &p->a, 0), p->n, 2), w = corner(load(&values, 0), 2, 1);
    agree(p, "w", load(&p->w, 0), w);
    agree(p, "A V", product(load(&a, 0), v), product(v, diagonal(w)));
    CHECK_EQ(p->api == ROC ? (int)*p->pivots.values : p->count, 2);
}
FOR(eigenvalues, SOLVERS, true)

static void try_pencils(struct problem *p)
{
    p->m = p->n;
    p->kind = pick(3);
    struct array a = sound(p, true), b = sound(p, true);
    p->a = half_of(p, a, false);
    p->b = half_of(p, b, false);
    p->w = row(p, real_of(p->type), p->n);
    p->e = row(p, real_of(p->type), p->n);
    run(p, "sygvd", "ijunABweo", "ijunABwWo");
    check_order(p, 1);
    EACH_ITEM(p)
    {
        struct matrix v = load(&p->a, item), stretched = product(v, diagonal(load(&p->w, item)));
        struct matrix first = load(p->kind == 2 ? &b : &a, item), second = load(p->kind == 2 ? &a : &b, item);
        agree(p, "the equation", product(first, p->kind ? product(second, v) : v),
              p->kind ? stretched : product(second, stretched));
        if (p->kind < 2)
            agree(p, "V' B V", product(adjoint(v), product(second, v)), identity(p->n));
    }
}
FOR(pencils, SOLVERS, true)

static void try_singular_values(struct problem *p)
{
    long least = p->m < p->n ? p->m : p->n;
    bool is_jacobi = p->api != ROC && pick(2);
    const char *jobs = is_jacobi ? "AA" : &"AASSNNOSASOANAN"[pick(14)];
    p->left = jobs[0];
    p->right = jobs[1];
    struct array a = copy_of(p->a = sound(p, false));
    p->u = block(p, p->m, p->left == 'A' ? p->m : least);
    p->v = block(p, p->right == 'A' ? p->n : least, p->n);
    p->w = row(p, real_of(p->type), least);
    p->e = row(p, real_of(p->type), least);
    CHECK(!hipsolverCreateGesvdjInfo((hipsolverGesvdjInfo_t *)&p->settings));
    run(p, is_jacobi ? "gesvdj" : "gesvd", "JKmnAwUVeOo", is_jacobi ? "j0mnAwUVWoS" : "JKmnAwUVWeo");
    CHECK(!hipsolverDestroyGesvdjInfo(p->settings));
    check_order(p, -1);
    EACH_ITEM(p)
    {
        struct matrix m = load(&a, item), w = load(&p->w, item), s = diagonal(w),
                      v = load(p->right == 'O' ? &p->a : &p->v, item);
        struct matrix u = corner(load(p->left == 'O' ? &p->a : &p->u, item), p->m, least);
        struct matrix entries = {p->m * p->n, 1, m.values};
        v = corner(is_jacobi ? adjoint(v) : v, least, p->n);
        agree(p, "the sum of squares", product(adjoint(w), w), product(adjoint(entries), entries));
        if (p->left != 'N')
            agree(p, "U S S U'", product(product(u, s), adjoint(product(u, s))), product(m, adjoint(m)));
        if (p->right != 'N')
            agree(p, "V S S V'", product(adjoint(product(s, v)), product(s, v)), product(adjoint(m), m));
        if (p->left != 'N' && p->right != 'N')
            agree(p, "U S V'", product(product(u, s), v), m);
    }
}
FOR(singular_values, SOLVERS, true)
