/* hipSPARSE's product of a CSR matrix and a vector, against an OpenMP loop or cuSPARSE, whose functions have the same
 * parameters and constants. */
#include <hipsparse/hipsparse.h>
#include <stdlib.h>

#include "contest.h"

#define CPU_GOAL 1.0
#define FOR_SIDE(side, name) ((side) == OURS ? hipsparse##name : PEER(CUSPARSE, "cusparse" #name, hipsparse##name))

#ifdef _OPENMP
#define LOOP_NAME "an OpenMP loop"
#else
#define LOOP_NAME "a loop, one core"
#endif

enum { EDGE = 128, LONGEST_ROW = 256 };

static const double one = 1, zero = 0;

struct problem {
    int rows, entries;
    int *starts, *columns;
    struct array values, x, y;
    struct {
        hipsparseHandle_t handle;
        hipsparseSpMatDescr_t a;
        hipsparseDnVecDescr_t x, y;
        void *buffer;
    } sides[SIDES];
};

/* Each gives the columns of a row, in order, and returns how many there are. */
typedef int pattern(int row, int rows, int *columns);

static int stencil(int row, int rows, int *columns)
{
    static const int offsets[] = {-EDGE * EDGE, -EDGE, -1, 0, 1, EDGE, EDGE * EDGE};
    int count = 0;
    for (size_t i = 0; i < sizeof offsets / sizeof *offsets; i++)
        if (row + offsets[i] >= 0 && row + offsets[i] < rows)
            columns[count++] = row + offsets[i];
    return count;
}

static int pick(size_t index, unsigned seed)
{
    return (int)(random_number(index, seed) * 128) + 127;
}

static int scatter(int row, int rows, int count, int *columns)
{
    for (int i = 0, gap = rows / count; i < count; i++) {
        size_t index = (size_t)row * LONGEST_ROW + i;
        columns[i] = i * gap + (pick(index, 5) << 8 | pick(index, 6)) % gap;
    }
    return count;
}

static int long_rows(int row, int rows, int *columns)
{
    return scatter(row, rows, 64 + pick(row, 4) / 2, columns);
}

/* Most are short, and a few long. */
static int uneven_rows(int row, int rows, int *columns)
{
    return scatter(row, rows, LONGEST_ROW / (1 + pick(row, 4) / 2), columns);
}

static struct problem make_problem(pattern *find_row, int rows)
{
    struct problem p = {.rows = rows};
    int *starts = allocate_on_host((rows + 1) * sizeof *starts), row_columns[LONGEST_ROW];
    starts[0] = 0;
    for (int row = 0; row < rows; row++)
        p.entries = starts[row + 1] = starts[row] + find_row(row, rows, row_columns);
    int *columns = allocate_on_host(p.entries * sizeof *columns);
    for (int row = 0; row < rows; row++)
        find_row(row, rows, columns + starts[row]);
    p.starts = upload(starts, (rows + 1) * sizeof *starts);
    p.columns = upload(columns, p.entries * sizeof *columns);
    p.values = random_array(DOUBLES, p.entries, 1);
    p.x = random_array(DOUBLES, rows, 2);
    p.y = random_array(DOUBLES, rows, 3);
    free(starts);
    free(columns);
    return p;
}

static void describe(struct problem *p, enum side side)
{
    __typeof__(&p->sides[side]) s = &p->sides[side];
    size_t size;
    REQUIRE(FOR_SIDE(side, Create)(&s->handle));
    REQUIRE(FOR_SIDE(side, CreateCsr)(&s->a, p->rows, p->rows, p->entries, p->starts, p->columns, p->values.data,
                                      HIPSPARSE_INDEX_32I, HIPSPARSE_INDEX_32I, HIPSPARSE_INDEX_BASE_ZERO, HIP_R_64F));
    REQUIRE(FOR_SIDE(side, CreateDnVec)(&s->x, p->rows, p->x.data, HIP_R_64F));
    REQUIRE(FOR_SIDE(side, CreateDnVec)(&s->y, p->rows, p->y.data, HIP_R_64F));
    REQUIRE(FOR_SIDE(side, SpMV_bufferSize)(s->handle, HIPSPARSE_OPERATION_NON_TRANSPOSE, &one, s->a, s->x, &zero, s->y,
                                            HIP_R_64F, HIPSPARSE_SPMV_ALG_DEFAULT, &size));
    s->buffer = allocate(size + 1);
}

static void destroy(const struct problem *p, enum side side)
{
    REQUIRE(FOR_SIDE(side, DestroySpMat)(p->sides[side].a));
    REQUIRE(FOR_SIDE(side, DestroyDnVec)(p->sides[side].x));
    REQUIRE(FOR_SIDE(side, DestroyDnVec)(p->sides[side].y));
    REQUIRE(FOR_SIDE(side, Destroy)(p->sides[side].handle));
}

static int multiply_in_a_loop(const struct problem *p)
{
    const int *starts = p->starts, *columns = p->columns;
    const double *values = p->values.data, *x = p->x.data;
    double *y = p->y.data;
#pragma omp parallel for
    for (int row = 0; row < p->rows; row++) {
        double sum = 0;
        for (int i = starts[row]; i < starts[row + 1]; i++)
            sum += values[i] * x[columns[i]];
        y[row] = sum;
    }
    return 0;
}

static int multiply(const void *problem, enum side side)
{
    const struct problem *p = problem;
    if (side == THEIRS && !on_gpu)
        return multiply_in_a_loop(p);
    return FOR_SIDE(side, SpMV)(p->sides[side].handle, HIPSPARSE_OPERATION_NON_TRANSPOSE, &one, p->sides[side].a,
                                p->sides[side].x, &zero, p->sides[side].y, HIP_R_64F, HIPSPARSE_SPMV_ALG_DEFAULT,
                                p->sides[side].buffer);
}

static void compare(const char *name, pattern *find_row, int rows)
{
    struct problem p = make_problem(find_row, rows);
    enum side end = on_gpu && has_peer(CUSPARSE) ? SIDES : THEIRS;
    for (enum side side = OURS; side < end; side++)
        describe(&p, side);
    hold_contest((struct contest){.peer = on_gpu ? "cuSPARSE" : LOOP_NAME,
                                  .is_alone = on_gpu && end != SIDES,
                                  .problem = &p,
                                  .run = multiply,
                                  .result = p.y,
                                  .tolerance = 1e-13,
                                  .least_speed = on_gpu ? 0 : CPU_GOAL},
                 "SpMV, %s, %.1f M entries", name, p.entries / 1e6);
    for (enum side side = OURS; side < end; side++)
        destroy(&p, side);
    free_arrays();
}

void bench_sparse(void)
{
    compare("7-point stencil", stencil, EDGE * EDGE * EDGE);
    compare("long rows", long_rows, 1 << 17);
    compare("uneven rows", uneven_rows, 1 << 20);
}
