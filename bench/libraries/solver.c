/* hipSOLVER against OpenBLAS's LAPACK or cuSOLVER, whose functions have the same parameters, but other constants. */
#include <hipsolver/hipsolver.h>
#include <math.h>
#include <stdlib.h>

#include "contest.h"

#define CUSOLVER_LOWER ((hipblasFillMode_t)0)
#define CUSOLVER_VECTORS ((hipsolverEigMode_t)1)
#define ONE_LETTER ((const void *)1)
#define GOAL 0.95

static hipsolverHandle_t handles[SIDES];

/* The workspace is more than any of the routines asks for. */
struct problem {
    int n, work_length, integer_length;
    double *a, *values, *work;
    int *integers, *info;
};

static int factor_lu(const void *problem, enum side side)
{
    const struct problem *p = problem;
    if (side == THEIRS && !on_gpu)
        return FORTRAN("dgetrf", &p->n, &p->n, p->a, &p->n, p->integers, p->info);
    return (side == OURS ? hipsolverDnDgetrf : PEER(CUSOLVER, "cusolverDnDgetrf", hipsolverDnDgetrf))(
        handles[side], p->n, p->n, p->a, p->n, p->work, p->integers, p->info);
}

static int factor_cholesky(const void *problem, enum side side)
{
    const struct problem *p = problem;
    if (side == THEIRS && !on_gpu)
        return FORTRAN("dpotrf", "L", &p->n, p->a, &p->n, p->info, ONE_LETTER);
    return (side == OURS ? hipsolverDnDpotrf : PEER(CUSOLVER, "cusolverDnDpotrf", hipsolverDnDpotrf))(
        handles[side], side == OURS ? HIPBLAS_FILL_MODE_LOWER : CUSOLVER_LOWER, p->n, p->a, p->n, p->work,
        p->work_length, p->info);
}

static int factor_qr(const void *problem, enum side side)
{
    const struct problem *p = problem;
    if (side == THEIRS && !on_gpu)
        return FORTRAN("dgeqrf", &p->n, &p->n, p->a, &p->n, p->values, p->work, &p->work_length, p->info);
    return (side == OURS ? hipsolverDnDgeqrf : PEER(CUSOLVER, "cusolverDnDgeqrf", hipsolverDnDgeqrf))(
        handles[side], p->n, p->n, p->a, p->n, p->values, p->work, p->work_length, p->info);
}

static int find_eigenvectors(const void *problem, enum side side)
{
    const struct problem *p = problem;
    if (side == THEIRS && !on_gpu)
        return FORTRAN("dsyevd", "V", "L", &p->n, p->a, &p->n, p->values, p->work, &p->work_length, p->integers,
                       &p->integer_length, p->info, ONE_LETTER, ONE_LETTER);
    return (side == OURS ? hipsolverDnDsyevd : PEER(CUSOLVER, "cusolverDnDsyevd", hipsolverDnDsyevd))(
        handles[side], side == OURS ? HIPSOLVER_EIG_MODE_VECTOR : CUSOLVER_VECTORS,
        side == OURS ? HIPBLAS_FILL_MODE_LOWER : CUSOLVER_LOWER, p->n, p->a, p->n, p->values, p->work, p->work_length,
        p->info);
}

/* An eigenvector may have either sign. */
static double distance_of_sizes(const double *ours, const double *theirs, size_t count)
{
    double sum = 0, norm = 0;
    for (size_t i = 0; i < count; i++) {
        sum += fabs(fabs(ours[i]) - fabs(theirs[i]));
        norm += fabs(theirs[i]);
    }
    return sum / norm;
}

/* Symmetric and positive definite. */
static struct array make_matrix(size_t n)
{
    double *host = allocate_on_host(n * n * sizeof *host);
    for (size_t j = 0; j < n; j++)
        for (size_t i = 0; i < n; i++)
            host[i + j * n] = i == j ? 2 * sqrt((double)n) : random_number(i < j ? i + j * n : j + i * n, 1);
    struct array matrix = {upload(host, n * n * sizeof *host), n * n, DOUBLES};
    free(host);
    return matrix;
}

static void compare(const char *name, int (*run)(const void *, enum side), int n)
{
    struct array original = make_matrix(n);
    struct problem p = {.n = n, .work_length = on_gpu ? 8 * n * n : 3 * n * n, .integer_length = 8 * n};
    p.a = allocate(size_of(original));
    p.values = allocate(n * sizeof *p.values);
    p.work = allocate(p.work_length * sizeof *p.work);
    p.integers = allocate(p.integer_length * sizeof *p.integers);
    p.info = allocate(sizeof *p.info);
    hold_contest((struct contest){.peer = on_gpu ? "cuSOLVER" : "OpenBLAS",
                                  .is_alone = !has_peer(on_gpu ? CUSOLVER : OPENBLAS),
                                  .problem = &p,
                                  .run = run,
                                  .result = {p.a, original.count, DOUBLES},
                                  .original = original,
                                  .distance = run == find_eigenvectors ? distance_of_sizes : NULL,
                                  .tolerance = 1e-9,
                                  .least_speed = GOAL},
                 "%s %d", name, n);
    free_arrays();
}

void bench_solver(void)
{
    REQUIRE(hipsolverDnCreate(&handles[OURS]));
    if (on_gpu && has_peer(CUSOLVER))
        require(PEER(CUSOLVER, "cusolverDnCreate", hipsolverDnCreate)(&handles[THEIRS]), "cusolverDnCreate");
    int n = on_gpu ? 4096 : 2048;
    compare("dgetrf", factor_lu, n);
    compare("dpotrf", factor_cholesky, n);
    compare("dgeqrf", factor_qr, on_gpu ? n : n / 2);
    compare("dsyevd", find_eigenvectors, n / 2);
    REQUIRE(hipsolverDnDestroy(handles[OURS]));
}
