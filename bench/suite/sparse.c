/* Kernels whose neighbouring threads read far apart. */
#include "suite.h"

/* A random index within 2,048 of `i`, as in a mesh whose nodes are numbered by place. */
static uint32_t near(int i, uint32_t random, int n)
{
    return (i + n - 2048 + random % 4096) % n;
}

enum { LONGEST_ROW = 24 };

static struct problem spmv(int scale)
{
    int rows = scale << 18, room = rows * LONGEST_ROW;
    return (struct problem){{rows / 256, 1, 1},
                            {256, 1, 1},
                            {integer(rows), input(WORDS, rows + 1), input(WORDS, room), input(FLOATS, room),
                             input(FLOATS, rows), output(FLOATS, rows)},
                            .bytes = 0};
}

static void spmv_arrange(const struct problem *p)
{
    uint32_t *starts = ARRAY(1), *columns = ARRAY(2);
    starts[0] = 0;
    for (int row = 0; row < INTEGER(0); row++) {
        starts[row + 1] = starts[row] + LONGEST_ROW - starts[row + 1] % 17;
        for (uint32_t k = starts[row]; k < starts[row + 1]; k++)
            columns[k] = near(row, columns[k], INTEGER(0));
    }
}

static void spmv_loop(const struct problem *p)
{
    const int rows = INTEGER(0), *starts = ARRAY(1), *columns = ARRAY(2);
    const float *values = ARRAY(3), *x = ARRAY(4);
    float *y = ARRAY(5);
#pragma omp parallel for
    for (int row = 0; row < rows; row++) {
        float sum = 0;
        for (int k = starts[row]; k < starts[row + 1]; k++)
            sum += values[k] * x[columns[k]];
        y[row] = sum;
    }
}

const struct benchmark spmv_benchmark = {"spmv", spmv, spmv_loop, spmv_arrange, .tolerance = 1e-5};

static struct problem matvec(int scale)
{
    int rows = 8192 * scale, columns = 500;
    return (struct problem){
        {rows / 256, 1, 1},
        {256, 1, 1},
        {integer(rows), integer(columns), input(FLOATS, rows * columns), input(FLOATS, columns), output(FLOATS, rows)},
        .bytes = 0};
}

static void matvec_loop(const struct problem *p)
{
    const int rows = INTEGER(0), columns = INTEGER(1);
    const float *a = ARRAY(2), *x = ARRAY(3);
    float *y = ARRAY(4);
#pragma omp parallel for
    for (int row = 0; row < rows; row++) {
        float sum = 0;
        for (int k = 0; k < columns; k++)
            sum += a[row * columns + k] * x[k];
        y[row] = sum;
    }
}

const struct benchmark matvec_benchmark = {"matvec", matvec, matvec_loop, .tolerance = 1e-5};

static struct problem matrix_add(int scale)
{
    int rows = 1008 * scale, columns = 2000, n = rows * columns;
    return (struct problem){{rows / 16, columns / 16, 1},
                            {16, 16, 1},
                            {integer(rows), integer(columns), input(FLOATS, n), input(FLOATS, n), output(FLOATS, n)},
                            .bytes = 0};
}

static void matrix_add_loop(const struct problem *p)
{
    const int n = INTEGER(0) * INTEGER(1);
    const float *a = ARRAY(2), *b = ARRAY(3);
    float *sum = ARRAY(4);
#pragma omp parallel for
    for (int i = 0; i < n; i++)
        sum[i] = a[i] + b[i];
}

const struct benchmark matrix_add_benchmark = {"matrix_add", matrix_add, matrix_add_loop, .tolerance = 0};

static struct problem lennard_jones(int scale)
{
    int n = 64000 * scale, count = 32;
    return (struct problem){
        {n / 256, 1, 1},
        {256, 1, 1},
        {integer(n), integer(count), input(WORDS, n * count), input(DOUBLES, 3 * n), output(DOUBLES, n)},
        .flops = 0};
}

static void lennard_jones_arrange(const struct problem *p)
{
    uint32_t *neighbours = ARRAY(2);
    for (int k = 0; k < INTEGER(0) * INTEGER(1); k++)
        neighbours[k] = near(k % INTEGER(0), neighbours[k], INTEGER(0));
}

static void lennard_jones_loop(const struct problem *p)
{
    const int n = INTEGER(0), count = INTEGER(1), *neighbours = ARRAY(2);
    const double *positions = ARRAY(3);
    double *energies = ARRAY(4);
#pragma omp parallel for
    for (int i = 0; i < n; i++) {
        double energy = 0;
        for (int k = 0; k < count; k++) {
            const double *self = positions + 3 * i, *other = positions + 3 * neighbours[k * n + i];
            double dx = other[0] - self[0], dy = other[1] - self[1], dz = other[2] - self[2];
            double squared = dx * dx + dy * dy + dz * dz;
            if (squared < 0.6) {
                double inverse = 1 / (squared + 0.5), sixth = inverse * inverse * inverse;
                energy += 4 * sixth * (sixth - 1);
            }
        }
        energies[i] = energy;
    }
}

const struct benchmark lennard_jones_benchmark = {"lennard_jones",       lennard_jones,      lennard_jones_loop,
                                                  lennard_jones_arrange, .tolerance = 1e-12, .floor = 1};

static struct problem binary_search(int scale)
{
    int n = scale << 19, size = 50000;
    return (struct problem){{n / 256, 1, 1},
                            {256, 1, 1},
                            {integer(n), integer(size), input(WORDS, size), input(WORDS, n), output(WORDS, n)},
                            .bytes = 0};
}

static void binary_search_arrange(const struct problem *p)
{
    uint32_t *sorted = ARRAY(2), gap = UINT32_MAX / INTEGER(1);
    for (int k = 0; k < INTEGER(1); k++)
        sorted[k] = k * gap + sorted[k] % gap;
}

static void binary_search_loop(const struct problem *p)
{
    const int n = INTEGER(0), size = INTEGER(1);
    const uint32_t *sorted = ARRAY(2), *keys = ARRAY(3);
    int *places = ARRAY(4);
#pragma omp parallel for
    for (int i = 0; i < n; i++) {
        int low = 0, high = size;
        while (low < high) {
            int middle = (low + high) / 2;
            if (sorted[middle] < keys[i])
                low = middle + 1;
            else
                high = middle;
        }
        places[i] = low;
    }
}

const struct benchmark binary_search_benchmark = {"binary_search", binary_search, binary_search_loop,
                                                  binary_search_arrange, .tolerance = 0};
