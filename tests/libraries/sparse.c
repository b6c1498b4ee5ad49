/* hipSPARSE and rocSPARSE against dense arithmetic on the host. The entries are small whole numbers, so sums are exact.
 */
#include <complex.h>
#include <hipsparse/hipsparse.h>
#include <rocsparse/rocsparse.h>

#include "test.h"

typedef double _Complex number;

#define OK(call) CHECK_EQ(call, 0)
#define Z(pointer) ((void *)(pointer))
#define AT(m, i, j) (m).dense[(i) + (long)(j) * (m).rows]

/* With its CSR form, and the row of each entry. */
struct matrix {
    int rows, columns, base, count;
    number *dense, *values;
    int *starts, *indices, *row_of;
};

static const number alpha = 2 - I, beta = 3, one = 1, zero = 0;
static hipsparseHandle_t hip;
static rocsparse_handle roc;
static void *buffer;

static void *shared(long count, size_t size)
{
    void *memory = NULL;
    if (!CHECK_HIP(hipMallocManaged(&memory, (count + 1) * size, hipMemAttachGlobal)))
        exit(1);
    return memset(memory, 0, (count + 1) * size);
}

static void begin(void)
{
    setenv("ROSEHIP_SPECIALIZE", "0", false); /* so that each kernel is compiled only once */
    if (!hip && OK(hipsparseCreate(&hip)) && OK(rocsparse_create_handle(&roc)))
        buffer = shared(4096, 1);
}

static int pick(int count)
{
    static unsigned state = 1;
    state = state * 1664525 + 1013904223;
    return (int)((state >> 8) % count);
}

static struct matrix blank(int rows, int columns, int base)
{
    long size = (long)rows * columns;
    return (struct matrix){rows,
                           columns,
                           base,
                           0,
                           shared(size, sizeof(number)),
                           shared(size, sizeof(number)),
                           shared(rows + 1, sizeof(int)),
                           shared(size, sizeof(int)),
                           shared(size, sizeof(int))};
}

static struct matrix compressed(struct matrix m)
{
    m.count = 0;
    for (int i = 0; i <= m.rows; i++) {
        m.starts[i] = m.count + m.base;
        for (int j = 0; i < m.rows && j < m.columns; j++)
            if (AT(m, i, j) != 0) {
                m.row_of[m.count] = i + m.base;
                m.indices[m.count] = j + m.base;
                m.values[m.count++] = AT(m, i, j);
            }
    }
    return m;
}

/* Unless it is full, its second row is and its third is empty. Its parts are positive, so that no sum cancels. */
static struct matrix any(int rows, int columns, int base, int percent)
{
    struct matrix m = blank(rows, columns, base);
    for (int i = 0; i < rows; i++)
        for (int j = 0; j < columns; j++)
            if (percent == 100 || i == 1 || (i != 2 && pick(100) < percent))
                AT(m, i, j) = 1 + pick(4) + (1 + pick(3)) * I;
    return compressed(m);
}

static struct matrix after(int operation, struct matrix m)
{
    struct matrix result = blank(operation ? m.columns : m.rows, operation ? m.rows : m.columns, m.base);
    for (int i = 0; i < result.rows; i++)
        for (int j = 0; j < result.columns; j++)
            AT(result, i, j) = operation == 2 ? conj(AT(m, j, i)) : operation ? AT(m, j, i) : AT(m, i, j);
    return compressed(result);
}

/* x a b + y c */
static struct matrix product(number x, struct matrix a, struct matrix b, number y, const struct matrix *c)
{
    struct matrix result = blank(a.rows, b.columns, a.base);
    for (int j = 0; j < b.columns; j++)
        for (int i = 0; i < a.rows; i++) {
            number sum = 0;
            for (int k = a.starts[i] - a.base; k < a.starts[i + 1] - a.base; k++)
                sum += a.values[k] * AT(b, a.indices[k] - a.base, j);
            AT(result, i, j) = x * sum + (c ? y * AT(*c, i, j) : 0);
        }
    return compressed(result);
}

static bool agree(const number *got, const number *wanted, long count)
{
    CHECK_HIP(hipDeviceSynchronize());
    for (long i = 0; i < count; i++)
        if (!(cabs(got[i] - wanted[i]) <= 1e-10 * (1 + cabs(wanted[i]))))
            return false;
    return true;
}

static bool same_dense(struct matrix got, struct matrix wanted)
{
    return agree(got.dense, wanted.dense, (long)wanted.rows * wanted.columns);
}

static bool same_sparse(struct matrix got, struct matrix wanted)
{
    return agree(got.values, wanted.values, wanted.count) &&
           !memcmp(got.indices, wanted.indices, wanted.count * sizeof(int)) &&
           !memcmp(got.starts, wanted.starts, (wanted.rows + 1) * sizeof(int));
}

enum format { CSR, WIDE_CSR, CSC, COO, FORMATS };

static hipsparseSpMatDescr_t sparse(struct matrix m, enum format format)
{
    hipsparseSpMatDescr_t made = NULL;
    struct matrix t = after(1, m);
    int64_t *starts = shared(m.rows + 1, sizeof *starts);
    for (int i = 0; i <= m.rows; i++)
        starts[i] = m.starts[i];
    const hipsparseIndexType_t narrow = HIPSPARSE_INDEX_32I;
    if (format == COO)
        OK(hipsparseCreateCoo(&made, m.rows, m.columns, m.count, m.row_of, m.indices, m.values, narrow, m.base,
                              HIP_C_64F));
    else if (format == CSC)
        OK(hipsparseCreateCsc(&made, m.rows, m.columns, m.count, t.starts, t.indices, t.values, narrow, narrow, m.base,
                              HIP_C_64F));
    else
        OK(hipsparseCreateCsr(&made, m.rows, m.columns, m.count, format == CSR ? Z(m.starts) : starts, m.indices,
                              m.values, format == CSR ? narrow : HIPSPARSE_INDEX_64I, narrow, m.base, HIP_C_64F));
    return made;
}

static hipsparseDnMatDescr_t dense(struct matrix m)
{
    hipsparseDnMatDescr_t made = NULL;
    OK(hipsparseCreateDnMat(&made, m.rows, m.columns, m.rows, m.dense, HIP_C_64F, HIPSPARSE_ORDER_COL));
    return made;
}

static hipsparseDnVecDescr_t vector(struct matrix m)
{
    hipsparseDnVecDescr_t made = NULL;
    OK(hipsparseCreateDnVec(&made, m.rows, m.dense, HIP_C_64F));
    return made;
}

static rocsparse_mat_descr style(int base)
{
    rocsparse_mat_descr made = NULL;
    OK(rocsparse_create_mat_descr(&made));
    OK(rocsparse_set_mat_index_base(made, base));
    return made;
}

static rocsparse_mat_info info(void)
{
    rocsparse_mat_info made = NULL;
    OK(rocsparse_create_mat_info(&made));
    return made;
}

#define CSR_OF(m) Z((m).values), (m).starts, (m).indices

TEST(products_in_every_format)
{
    begin();
    for (int n = 0; n < FORMATS * 6; n++) {
        int format = n % FORMATS, operation = n / FORMATS % 3, columns = n < FORMATS * 3 ? 1 : 3;
        struct matrix a = any(150, 70, n / 3 % 2, n % 5 ? 30 : 2), turned = after(operation, a);
        struct matrix b = any(turned.columns, columns, 0, 100), c = any(turned.rows, columns, 0, 100);
        struct matrix wanted = product(alpha, turned, b, beta, &c);
        if (columns == 1)
            OK(hipsparseSpMV(hip, operation, &alpha, sparse(a, format), vector(b), &beta, vector(c), HIP_C_64F, 0,
                             NULL));
        else
            OK(hipsparseSpMM(hip, operation, 2, &alpha, sparse(a, format), dense(after(2, b)), &beta, dense(c),
                             HIP_C_64F, 0, NULL));
        CHECK_THAT(same_dense(c, wanted), "format %d, operation %d, %d columns", format, operation, columns);
    }
}

TEST(a_zero_factor_hides_what_was_there_and_scalars_may_be_on_the_device)
{
    begin();
    struct matrix a = any(40, 30, 0, 10), x = any(30, 1, 0, 100), y = any(40, 1, 0, 100), factors = blank(2, 1, 0);
    struct matrix wanted = product(alpha, a, x, 0, NULL);
    y.dense[5] = __builtin_nan("");
    factors.dense[0] = alpha;
    OK(rocsparse_set_pointer_mode(roc, rocsparse_pointer_mode_device));
    OK(rocsparse_zcsrmv(roc, rocsparse_operation_none, 40, 30, a.count, Z(factors.dense), style(0), CSR_OF(a), NULL,
                        Z(x.dense), Z(factors.dense + 1), Z(y.dense)));
    OK(rocsparse_set_pointer_mode(roc, rocsparse_pointer_mode_host));
    CHECK(same_dense(y, wanted));
}

TEST(narrow_types_are_widened)
{
    begin();
    int8_t *values = shared(5, 1), *x = values + 3;
    int *starts = shared(6, sizeof(int)), *indices = starts + 3;
    memcpy(values, (int8_t[]){100, -128, 7, 127, 3}, 5);
    memcpy(starts, (int[]){0, 2, 3, 0, 1, 1}, 6 * sizeof(int));
    for (int is_float = 0; is_float < 2; is_float++) {
        hipDataType type = is_float ? HIP_R_32F : HIP_R_32I;
        union {
            int whole;
            float real;
        } factor = {2}, *y = shared(2, sizeof *y);
        if (is_float)
            factor.real = 2;
        hipsparseSpMatDescr_t a;
        hipsparseDnVecDescr_t from, to;
        OK(hipsparseCreateCsr(&a, 2, 2, 3, starts, indices, values, HIPSPARSE_INDEX_32I, HIPSPARSE_INDEX_32I, 0,
                              HIP_R_8I));
        OK(hipsparseCreateDnVec(&from, 2, x, HIP_R_8I));
        OK(hipsparseCreateDnVec(&to, 2, y, type));
        OK(hipsparseSpMV(hip, 0, &factor, a, from, &zero, to, type, 0, NULL));
        CHECK_HIP(hipDeviceSynchronize());
        CHECK_EQ(is_float ? y[0].real : y[0].whole, 2 * (100 * 127 - 128 * 3));
        CHECK_EQ(is_float ? y[1].real : y[1].whole, 2 * 7 * 3);
    }
}

TEST(sampled_product)
{
    begin();
    struct matrix a = any(30, 5, 0, 100), b = any(5, 20, 0, 100), c = any(30, 20, 1, 20),
                  wanted = product(alpha, a, b, beta, &c);
    for (int k = 0; k < c.count; k++)
        wanted.values[k] = AT(wanted, c.row_of[k] - 1, c.indices[k] - 1);
    OK(hipsparseSDDMM(hip, 0, 0, &alpha, dense(a), dense(b), &beta, sparse(c, CSR), HIP_C_64F, 0, buffer));
    CHECK(agree(c.values, wanted.values, c.count));
}

TEST(products_of_sparse_matrices)
{
    begin();
    struct matrix a = any(200, 60, 1, 5), b = any(60, 300, 0, 5), d = any(200, 300, 1, 2), c = blank(200, 300, 1);
    struct matrix wanted = product(one, a, b, zero, NULL);
    hipsparseSpMatDescr_t A = sparse(a, CSR), B = sparse(b, WIDE_CSR), C = sparse(compressed(c), CSR);
    hipsparseSpGEMMDescr_t method;
    size_t size;
    int64_t rows, columns, count;
    OK(hipsparseSpGEMM_createDescr(&method));
    OK(hipsparseSpGEMM_compute(hip, 0, 0, &one, A, B, &zero, C, HIP_C_64F, 0, method, &size, NULL));
    OK(hipsparseSpGEMM_compute(hip, 0, 0, &one, A, B, &zero, C, HIP_C_64F, 0, method, &size, shared((long)size, 1)));
    OK(hipsparseSpMatGetSize(C, &rows, &columns, &count));
    REQUIRE(CHECK_EQ(count, wanted.count));
    OK(hipsparseSpGEMM_copy(hip, 0, 0, &one, A, B, &zero, C, HIP_C_64F, 0, method));
    CHECK(same_sparse(c, wanted));

    c = blank(200, 300, 1);
    C = sparse(compressed(c), CSR);
    OK(hipsparseSpGEMMreuse_nnz(hip, 0, 0, A, B, C, 0, method, &size, buffer, &size, buffer, &size, buffer));
    OK(hipsparseSpGEMMreuse_copy(hip, 0, 0, A, B, C, 0, method, &size, buffer));
    OK(hipsparseSpGEMMreuse_compute(hip, 0, 0, &one, A, B, &zero, C, HIP_C_64F, 0, method));
    CHECK(same_sparse(c, wanted));

    rocsparse_mat_info with_addend = info();
    rocsparse_operation none = rocsparse_operation_none;
    wanted = product(one, a, b, beta, &d);
    OK(rocsparse_csrgemm_nnz(roc, none, none, 200, 300, 60, style(1), a.count, a.starts, a.indices, style(0), b.count,
                             b.starts, b.indices, style(1), d.count, d.starts, d.indices, style(1), c.starts, &c.count,
                             with_addend, buffer));
    REQUIRE(CHECK_EQ(c.count, wanted.count));
    OK(rocsparse_zcsrgemm(roc, none, none, 200, 300, 60, Z(&one), style(1), a.count, CSR_OF(a), style(0), b.count,
                          CSR_OF(b), Z(&beta), style(1), d.count, CSR_OF(d), style(1), CSR_OF(c), with_addend, buffer));
    CHECK(same_sparse(c, wanted));
}

TEST(conversions_there_and_back)
{
    begin();
    struct matrix a = any(198, 300, 1, 3), turned = blank(300, 198, 1), blocks = blank(198, 300, 0),
                  back = blank(198, 300, 1);
    OK(rocsparse_zcsr2csc(roc, 198, 300, a.count, CSR_OF(a), Z(turned.values), turned.indices, turned.starts,
                          rocsparse_action_numeric, 1, buffer));
    CHECK(same_sparse(turned, after(1, a)));

    struct matrix x = any(300, 1, 0, 100), y = blank(198, 1, 0), wanted = product(one, a, x, 0, NULL);
    for (rocsparse_direction order = 0; order < 2; order++) {
        OK(rocsparse_csr2gebsr_nnz(roc, order, 198, 300, style(1), a.starts, a.indices, style(0), blocks.starts, 2, 3,
                                   &blocks.count, buffer));
        OK(rocsparse_zcsr2gebsr(roc, order, 198, 300, style(1), CSR_OF(a), style(0), CSR_OF(blocks), 2, 3, buffer));
        OK(rocsparse_zgebsrmv(roc, order, rocsparse_operation_none, 99, 100, blocks.count, Z(&one), style(0),
                              CSR_OF(blocks), 2, 3, Z(x.dense), Z(&zero), Z(y.dense)));
        CHECK(same_dense(y, wanted));
    }

    rocsparse_hyb_mat hybrid;
    OK(rocsparse_create_hyb_mat(&hybrid));
    OK(rocsparse_zcsr2hyb(roc, 198, 300, style(1), CSR_OF(a), hybrid, 0, rocsparse_hyb_partition_auto));
    OK(rocsparse_zhybmv(roc, rocsparse_operation_none, Z(&one), style(1), hybrid, Z(x.dense), Z(&zero), Z(y.dense)));
    CHECK(same_dense(y, wanted));
    OK(rocsparse_zhyb2csr(roc, style(1), hybrid, CSR_OF(back), buffer));
    CHECK(same_sparse(back, a));
    OK(rocsparse_destroy_hyb_mat(hybrid));

    for (int format = 0; format < FORMATS; format++) {
        struct matrix spread = any(198, 300, 0, 100);
        OK(hipsparseSparseToDense(hip, sparse(a, format), dense(spread), 0, buffer));
        CHECK_THAT(same_dense(spread, a), "format %d", format);
    }
    back = blank(198, 300, 1);
    hipsparseSpMatDescr_t made = sparse(back, COO);
    OK(hipsparseDenseToSparse_analysis(hip, dense(a), made, 0, buffer));
    OK(hipsparseDenseToSparse_convert(hip, dense(a), made, 0, buffer));
    OK(hipsparseXcoo2csr(hip, back.row_of, a.count, 198, back.starts, 1));
    CHECK(same_sparse(back, a));

    int *lengths = shared(198, sizeof(int)), total = 0, large = 0;
    OK(rocsparse_znnz_compress(roc, 198, style(1), Z(a.values), a.starts, lengths, &total,
                               (rocsparse_double_complex){3, 0}));
    for (int k = 0; k < a.count; k++)
        large += cabs(a.values[k]) > 3;
    CHECK_EQ(total, large);
}

TEST(sorts_carry_their_permutation)
{
    begin();
    struct matrix a = any(20, 700, 1, 4), mixed = after(0, a), sorted = blank(20, 700, 1);
    int *order = shared(a.count, sizeof *order);
    for (int is_coo = 0; is_coo < 2; is_coo++) {
        mixed = after(0, a);
        for (int k = 0; k < a.count; k++) {
            int start = is_coo ? 0 : a.starts[a.row_of[k] - 1] - 1, other = start + pick(k - start + 1);
            mixed.indices[k] = mixed.indices[other], mixed.row_of[k] = mixed.row_of[other],
            mixed.values[k] = mixed.values[other];
            mixed.indices[other] = a.indices[k], mixed.row_of[other] = a.row_of[k], mixed.values[other] = a.values[k];
        }
        OK(hipsparseCreateIdentityPermutation(hip, a.count, order));
        if (is_coo)
            OK(hipsparseXcoosortByRow(hip, 20, 700, a.count, mixed.row_of, mixed.indices, order, buffer));
        else
            OK(rocsparse_csrsort(roc, 20, 700, a.count, style(1), mixed.starts, mixed.indices, order, buffer));
        OK(hipsparseZgthr(hip, a.count, Z(mixed.values), Z(sorted.values), order, 0));
        mixed.values = sorted.values;
        CHECK(same_sparse(mixed, a) && !memcmp(mixed.row_of, a.row_of, a.count * sizeof(int)));
    }
}

/* Its first rows need no others, which makes one level too large for a block. */
static struct matrix triangle(int size, int base)
{
    struct matrix m = blank(size, size, base);
    for (int i = 0; i < size; i++) {
        for (int n = 0; n < 3 && i > size * 5 / 6; n++)
            AT(m, i, n ? pick(i) : i - 1) = 1 + I;
        AT(m, i, i) = 8 + pick(4);
    }
    return compressed(m);
}

TEST(triangular_systems)
{
    begin();
    struct matrix lower = triangle(640, 1), upper = after(1, lower);
    for (int n = 0; n < 6; n++) {
        int operation = n % 3, is_upper = n / 3, columns = n % 2 ? 3 : 1;
        struct matrix a = is_upper ? upper : lower, x = any(640, columns, 0, 100), got = blank(640, columns, 0);
        struct matrix b = product(0.5, after(operation, a), x, 0, NULL);
        hipsparseSpMatDescr_t A = sparse(a, n % FORMATS);
        number two = 2;
        hipsparseSpSVDescr_t one_side;
        hipsparseSpSMDescr_t many_sides;
        OK(hipsparseSpSV_createDescr(&one_side));
        OK(hipsparseSpSM_createDescr(&many_sides));
        OK(hipsparseSpMatSetAttribute(A, HIPSPARSE_SPMAT_FILL_MODE, &is_upper, sizeof is_upper));
        if (columns == 1) {
            OK(hipsparseSpSV_analysis(hip, operation, &two, A, vector(b), vector(got), HIP_C_64F, 0, one_side, buffer));
            OK(hipsparseSpSV_solve(hip, operation, &two, A, vector(b), vector(got), HIP_C_64F, 0, one_side));
        } else {
            OK(hipsparseSpSM_analysis(hip, operation, 0, &two, A, dense(b), dense(got), HIP_C_64F, 0, many_sides,
                                      buffer));
            OK(hipsparseSpSM_solve(hip, operation, 0, &two, A, dense(b), dense(got), HIP_C_64F, 0, many_sides, buffer));
        }
        CHECK_THAT(same_dense(got, x), "operation %d, upper %d", operation, is_upper);
        OK(hipsparseDestroySpMat(A));
    }
}

/* Where the matrix has entries, the product of its factors has the same. */
TEST(factorisations_without_fill)
{
    begin();
    struct matrix half = triangle(90, 0), a = after(2, half);
    for (long k = 0; k < 90L * 90; k++)
        a.dense[k] += half.dense[k];
    a = compressed(a);
    for (int is_lu = 0; is_lu < 2; is_lu++) {
        struct matrix f = after(0, a), l = blank(90, 90, 0), u = blank(90, 90, 0);
        rocsparse_mat_info analysis = info();
        int pivot = 0;
        OK((is_lu ? rocsparse_zcsrilu0_analysis : rocsparse_zcsric0_analysis)(roc, 90, f.count, style(0), CSR_OF(f),
                                                                              analysis, 0, 0, buffer));
        OK((is_lu ? rocsparse_zcsrilu0 : rocsparse_zcsric0)(roc, 90, f.count, style(0), CSR_OF(f), analysis, 0,
                                                            buffer));
        OK((is_lu ? rocsparse_csrilu0_zero_pivot : rocsparse_csric0_zero_pivot)(roc, analysis, &pivot));
        CHECK_EQ(pivot, -1);
        for (int k = 0; k < f.count; k++) {
            int i = f.row_of[k], j = f.indices[k];
            AT(l, i, j) = j > i ? 0 : j == i && is_lu ? 1 : f.values[k];
            AT(u, i, j) = j >= i ? f.values[k] : 0;
        }
        struct matrix whole = product(1, compressed(l), is_lu ? u : after(2, l), 0, NULL);
        for (int k = 0; k < f.count; k++)
            whole.values[k] = AT(whole, f.row_of[k], f.indices[k]);
        CHECK_THAT(agree(whole.values, a.values, a.count), "LU: %d", is_lu);
        OK(rocsparse_destroy_mat_info(analysis));
    }
}

TEST(zero_pivots_are_found)
{
    begin();
    struct matrix a = triangle(12, 1), x = any(12, 1, 0, 100), y = blank(12, 1, 0);
    rocsparse_mat_info analysis = info();
    int pivot = 0;
    AT(a, 7, 7) = 0;
    a = compressed(a);
    a.values[3] = 0;
    OK(rocsparse_zcsrsv_analysis(roc, rocsparse_operation_none, 12, a.count, style(1), CSR_OF(a), analysis, 0, 0,
                                 buffer));
    CHECK_EQ(rocsparse_csrsv_zero_pivot(roc, style(1), analysis, &pivot), rocsparse_status_zero_pivot);
    CHECK_EQ(pivot, 8);
    OK(rocsparse_zcsrsv_solve(roc, rocsparse_operation_none, 12, a.count, Z(&one), style(1), CSR_OF(a), analysis,
                              Z(x.dense), Z(y.dense), 0, buffer));
    CHECK_EQ(rocsparse_csrsv_zero_pivot(roc, style(1), analysis, &pivot), rocsparse_status_zero_pivot);
    CHECK_EQ(pivot, 4);
}

TEST(banded_systems_that_need_pivoting)
{
    begin();
    for (int half = 1; half <= 2; half++) {
        struct matrix a = blank(30, 30, 0), bands = blank(30, 5, 0), x = any(30, 1, 0, 100);
        for (int i = 0; i < 30; i++)
            for (int j = i - half; j <= i + half; j++)
                if (j >= 0 && j < 30 && (i != j || i % 2))
                    AT(a, i, j) = AT(bands, i, j - i + 2) = 1 + pick(9) + pick(5) * I;
        struct matrix b = product(1, compressed(a), x, 0, NULL);
        void *d[5] = {&AT(bands, 0, 0), &AT(bands, 0, 1), &AT(bands, 0, 2), &AT(bands, 0, 3), &AT(bands, 0, 4)};
        OK(half == 1 ? hipsparseZgtsv2(hip, 30, 1, d[1], d[2], d[3], Z(b.dense), 30, buffer)
                     : hipsparseZgpsvInterleavedBatch(hip, 0, 30, d[0], d[1], d[2], d[3], d[4], Z(b.dense), 1, buffer));
        CHECK(same_dense(b, x));
    }
}

TEST(sparse_vectors)
{
    begin();
    struct matrix x = any(1, 500, 1, 40), y = any(500, 1, 0, 100), wanted = after(0, y);
    number dot = 0;
    OK(hipsparseZdoti(hip, x.count, Z(x.values), x.indices, Z(y.dense), Z(&dot), 1));
    CHECK(dot == product(1, x, y, 0, NULL).dense[0]);
    for (int i = 0; i < 500; i++)
        wanted.dense[i] += alpha * x.dense[i];
    OK(hipsparseZaxpyi(hip, x.count, Z(&alpha), Z(x.values), x.indices, Z(y.dense), 1));
    CHECK(same_dense(y, wanted));
}

TEST(products_and_solves_replay_in_a_graph)
{
    begin();
    struct matrix a = triangle(60, 0), x = any(60, 1, 0, 100), y = blank(60, 1, 0), back = blank(60, 1, 0);
    rocsparse_mat_info analysis = info();
    rocsparse_operation turn = rocsparse_operation_transpose;
    hipStream_t stream;
    hipGraph_t graph;
    hipGraphExec_t replay;
    CHECK_HIP(hipStreamCreate(&stream));
    OK(rocsparse_set_stream(roc, stream));
    OK(rocsparse_zcsrsv_analysis(roc, turn, 60, a.count, style(0), CSR_OF(a), analysis, 0, 0, buffer));
    CHECK_HIP(hipStreamBeginCapture(stream, hipStreamCaptureModeGlobal));
    OK(rocsparse_zcsrmv(roc, turn, 60, 60, a.count, Z(&one), style(0), CSR_OF(a), NULL, Z(x.dense), Z(&zero),
                        Z(y.dense)));
    OK(rocsparse_zcsrsv_solve(roc, turn, 60, a.count, Z(&one), style(0), CSR_OF(a), analysis, Z(y.dense), Z(back.dense),
                              0, buffer));
    REQUIRE(CHECK_HIP(hipStreamEndCapture(stream, &graph)));
    OK(rocsparse_set_stream(roc, NULL));
    REQUIRE(CHECK_HIP(hipGraphInstantiate(&replay, graph, NULL, NULL, 0)));
    for (int round = 0; round < 2; round++) {
        x.dense[0] += 1;
        CHECK_HIP(hipGraphLaunch(replay, stream));
        CHECK(same_dense(back, x));
    }
}

TEST(bad_arguments_write_nothing)
{
    begin();
    struct matrix a = any(4, 4, 0, 50), x = any(4, 1, 0, 100), y = after(0, x);
    rocsparse_mat_descr s = style(0);
    void *from = x.dense, *to = y.dense;
    rocsparse_operation none = rocsparse_operation_none;
    CHECK_EQ(rocsparse_zcsrmv(NULL, none, 4, 4, a.count, from, s, CSR_OF(a), NULL, from, from, to),
             rocsparse_status_invalid_handle);
    CHECK_EQ(rocsparse_zcsrmv(roc, 7, 4, 4, a.count, from, s, CSR_OF(a), NULL, from, from, to),
             rocsparse_status_invalid_value);
    CHECK_EQ(rocsparse_zcsrmv(roc, none, -1, 4, a.count, from, s, CSR_OF(a), NULL, from, from, to),
             rocsparse_status_invalid_size);
    CHECK_EQ(rocsparse_zcsrmv(roc, none, 4, 4, a.count, from, s, CSR_OF(a), NULL, NULL, from, to),
             rocsparse_status_invalid_pointer);
    CHECK_EQ(rocsparse_zcsrmm(roc, none, none, 4, 1, 4, a.count, from, s, CSR_OF(a), from, 3, from, to, 4),
             rocsparse_status_invalid_size);
    CHECK_EQ(hipsparseSpMV(hip, 0, &one, sparse(a, CSR), vector(x), &one, vector(y), HIP_R_32F, 0, NULL),
             HIPSPARSE_STATUS_NOT_SUPPORTED);
    CHECK(same_dense(y, x));
}

/* These calls do not say how many entries their result has, so they must count them to know that they need its arrays.
 */
TEST(conversions_that_lack_an_array_write_nothing)
{
    begin();
    struct matrix a = any(4, 4, 0, 50), c = blank(4, 4, 0), empty = blank(4, 4, 0);
    rocsparse_mat_descr s = style(0);
    rocsparse_hyb_mat hybrid;
    int *lengths = shared(4, sizeof *lengths);
    const rocsparse_status refused = rocsparse_status_invalid_pointer;
    OK(rocsparse_create_hyb_mat(&hybrid));
    OK(rocsparse_zcsr2hyb(roc, 4, 4, s, CSR_OF(a), hybrid, 0, rocsparse_hyb_partition_auto));
    for (int i = 0; i < 3; i++) {
        void *values = i == 0 ? NULL : c.values;
        int *starts = i == 1 ? NULL : c.starts, *indices = i == 2 ? NULL : c.indices;
        CHECK_EQ(rocsparse_zdense2csr(roc, 4, 4, s, Z(a.dense), 4, lengths, values, starts, indices), refused);
        CHECK_EQ(rocsparse_zdense2csc(roc, 4, 4, s, Z(a.dense), 4, lengths, values, starts, indices), refused);
        CHECK_EQ(rocsparse_zdense2coo(roc, 4, 4, s, Z(a.dense), 4, lengths, values, starts, indices), refused);
        CHECK_EQ(rocsparse_zcsr2csr_compress(roc, 4, 4, s, CSR_OF(a), a.count, lengths, values, starts, indices,
                                             (rocsparse_double_complex){0, 0}),
                 refused);
        CHECK_EQ(rocsparse_zbsr2csr(roc, rocsparse_direction_row, 4, 4, s, CSR_OF(a), 1, s, values, starts, indices),
                 refused);
        CHECK_EQ(rocsparse_zhyb2csr(roc, s, hybrid, values, starts, indices, buffer), refused);
        CHECK(agree(c.values, empty.values, 16) && !memcmp(c.indices, empty.indices, 16 * sizeof(int)) &&
              !memcmp(c.starts, empty.starts, 5 * sizeof(int)));
    }
    OK(rocsparse_zdense2csr(roc, 4, 4, style(1), Z(empty.dense), 4, lengths, NULL, c.starts, NULL));
    CHECK(same_sparse(c, compressed(blank(4, 4, 1))));
    OK(rocsparse_destroy_hyb_mat(hybrid));
}
