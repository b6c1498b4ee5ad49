/* Plain dense algebra on the host, which the libraries are held against. All that it makes lasts until release(). */
#ifndef RH_TESTS_LIBRARIES_MATRIX_H
#define RH_TESTS_LIBRARIES_MATRIX_H

#include <complex.h>
#include <hip/hip_runtime_api.h>
#include <math.h>
#include <sys/mman.h>

#include "test.h"

#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))
#define AT(m, i, j) (m).values[(i) + (j) * (m).rows]

enum { FENCE = 1 << 16 };

typedef double _Complex number;

struct matrix {
    long rows, columns;
    number *values;
};

static struct held {
    struct held *next;
    char *device;
    size_t mapped;
    number room[];
} *held;

static inline void *hold(size_t size)
{
    struct held *block = calloc(1, sizeof *block + size);
    block->next = held;
    return (held = block)->room;
}

/* From 0 to count - 1, and the same in every run. */
static inline int pick(int count)
{
    static uint64_t state = 1;
    state = state * 6364136223846793005u + 1442695040888963407u;
    return (int)(((state >> 32) * count) >> 32);
}

/* On the CPU it touches a fence on one side, so that a call that strays is killed. The checker has its own way. */
static inline void *hold_on_device(size_t size)
{
    const size_t room = (size + FENCE - 1) / FENCE * FENCE, start = pick(3) ? room - size : 0;
    hold(0);
    if (test_on_nvidia() || getenv("ROSEHIP_CHECK")) {
        CHECK_HIP(hipMalloc((void **)&held->device, size));
        return held->device;
    }
    held->device = mmap(NULL, held->mapped = room + 2 * FENCE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    CHECK(!mprotect(held->device + FENCE, room, PROT_READ | PROT_WRITE));
    CHECK_HIP(hipHostRegister(held->device + FENCE, room, 0));
    return held->device + FENCE + start;
}

static inline void release(void)
{
    for (struct held *block; (block = held); free(block)) {
        held = block->next;
        if (block->mapped) {
            CHECK_HIP(hipHostUnregister(block->device + FENCE));
            munmap(block->device, block->mapped);
        } else if (block->device) {
            CHECK_HIP(hipFree(block->device));
        }
    }
}

static inline struct matrix zeros(long rows, long columns)
{
    return (struct matrix){rows, columns, hold(rows * columns * sizeof(number))};
}

static inline struct matrix identity(long order)
{
    struct matrix result = zeros(order, order);
    for (long i = 0; i < order; i++)
        AT(result, i, i) = 1;
    return result;
}

/* With zeros wherever it reaches beyond the matrix. */
static inline struct matrix corner(struct matrix m, long rows, long columns)
{
    struct matrix result = zeros(rows, columns);
    for (long j = 0; j < columns && j < m.columns; j++)
        for (long i = 0; i < rows && i < m.rows; i++)
            AT(result, i, j) = AT(m, i, j);
    return result;
}

/* The diagonals from `below` under the main one to `above` over it. */
static inline struct matrix band(struct matrix m, long below, long above)
{
    struct matrix result = zeros(m.rows, m.columns);
    for (long j = 0; j < m.columns; j++)
        for (long i = 0; i < m.rows; i++)
            AT(result, i, j) = i - j <= below && j - i <= above ? AT(m, i, j) : 0;
    return result;
}

static inline struct matrix diagonal(struct matrix column)
{
    struct matrix result = zeros(column.rows, column.rows);
    for (long i = 0; i < column.rows; i++)
        AT(result, i, i) = column.values[i];
    return result;
}

static inline struct matrix flipped(struct matrix m, bool conjugates)
{
    struct matrix result = zeros(m.columns, m.rows);
    for (long j = 0; j < m.columns; j++)
        for (long i = 0; i < m.rows; i++)
            AT(result, j, i) = conjugates ? conj(AT(m, i, j)) : AT(m, i, j);
    return result;
}

static inline struct matrix adjoint(struct matrix m)
{
    return flipped(m, true);
}

static inline struct matrix sum(number alpha, struct matrix a, number beta, struct matrix b)
{
    struct matrix result = zeros(a.rows, a.columns);
    for (long i = 0; i < a.rows * a.columns; i++)
        result.values[i] = alpha * a.values[i] + beta * b.values[i];
    return result;
}

static inline struct matrix scaled(number alpha, struct matrix a)
{
    return sum(alpha, a, 0, a);
}

static inline struct matrix product(struct matrix a, struct matrix b)
{
    struct matrix result = zeros(a.rows, b.columns);
    for (long j = 0; j < b.columns; j++)
        for (long k = 0; k < a.columns; k++)
            for (long i = 0; AT(b, k, j) != 0 && i < a.rows; i++)
                AT(result, i, j) += AT(a, i, k) * AT(b, k, j);
    return result;
}

/* Solves a x = b for a triangular a. */
static inline struct matrix solved(struct matrix a, bool is_lower, struct matrix b)
{
    struct matrix x = scaled(1, b);
    for (long j = 0; j < b.columns; j++)
        for (long step = 0; step < a.rows; step++) {
            long k = is_lower ? step : a.rows - 1 - step;
            AT(x, k, j) /= AT(a, k, k);
            for (long i = 0; i < a.rows; i++)
                AT(x, i, j) -= i == k ? 0 : AT(a, i, k) * AT(x, k, j);
        }
    return x;
}

static inline double magnitude(number value)
{
    return fabs(creal(value)) + fabs(cimag(value));
}

/* The largest difference, over the largest expected value if that exceeds 1. A NaN makes it infinite. */
static inline double distance(struct matrix actual, struct matrix expected)
{
    double worst = 0, scale = 1;
    for (long i = 0; i < expected.rows * expected.columns; i++) {
        double difference = magnitude(actual.values[i] - expected.values[i]), size = magnitude(expected.values[i]);
        worst = isnan(difference) ? INFINITY : difference > worst ? difference : worst;
        scale = size > scale ? size : scale;
    }
    return worst / scale;
}

#endif
