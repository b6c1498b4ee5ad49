/* hipBLAS against OpenBLAS or cuBLAS. cuBLAS's functions have the same parameters, but other constants. */
#include <hipblas/hipblas.h>

#include "contest.h"

#define CUBLAS_AS_IS ((hipblasOperation_t)0)
#define CUBLAS_COMPUTE_32F ((hipblasComputeType_t)68)
#define CUBLAS_ANY_ALGORITHM ((hipblasGemmAlgo_t) - 1)
#define LARGE_GOAL 0.95
#define SMALL_GOAL 2e-6
#define HALF_GOAL 0.7

static hipblasHandle_t handles[SIDES];
static const float one_f = 1, zero_f = 0;
static const double one = 1, zero = 0;
static const int step = 1;

/* Square matrices, or vectors. */
struct problem {
    int n, batch;
    struct array a, b, c;
};

static struct problem make_problem(enum number type, int n, int batch, size_t a_count, size_t count)
{
    return (struct problem){n, batch, random_array(type, a_count, 1), random_array(type, count, 2),
                            random_array(type, count, 3)};
}

static struct problem make_product(enum number type, int n, int batch)
{
    return make_problem(type, n, batch, (size_t)n * n * batch, (size_t)n * n * batch);
}

static int multiply_floats(const void *problem, enum side side)
{
    const struct problem *p = problem;
    if (side == THEIRS && !on_gpu)
        return FORTRAN("sgemm", "N", "N", &p->n, &p->n, &p->n, &one_f, p->a.data, &p->n, p->b.data, &p->n, &zero_f,
                       p->c.data, &p->n);
    hipblasOperation_t as_is = side == OURS ? HIPBLAS_OP_N : CUBLAS_AS_IS;
    return (side == OURS ? hipblasSgemm : PEER(CUBLAS, "cublasSgemm_v2", hipblasSgemm))(
        handles[side], as_is, as_is, p->n, p->n, p->n, &one_f, p->a.data, p->n, p->b.data, p->n, &zero_f, p->c.data,
        p->n);
}

static int multiply_doubles(const void *problem, enum side side)
{
    const struct problem *p = problem;
    if (side == THEIRS && !on_gpu)
        return FORTRAN("dgemm", "N", "N", &p->n, &p->n, &p->n, &one, p->a.data, &p->n, p->b.data, &p->n, &zero,
                       p->c.data, &p->n);
    hipblasOperation_t as_is = side == OURS ? HIPBLAS_OP_N : CUBLAS_AS_IS;
    return (side == OURS ? hipblasDgemm : PEER(CUBLAS, "cublasDgemm_v2", hipblasDgemm))(
        handles[side], as_is, as_is, p->n, p->n, p->n, &one, p->a.data, p->n, p->b.data, p->n, &zero, p->c.data, p->n);
}

static int multiply_halves(const void *problem, enum side side)
{
    const struct problem *p = problem;
    hipblasOperation_t as_is = side == OURS ? HIPBLAS_OP_N : CUBLAS_AS_IS;
    return (side == OURS ? hipblasGemmEx : PEER(CUBLAS, "cublasGemmEx", hipblasGemmEx))(
        handles[side], as_is, as_is, p->n, p->n, p->n, &one_f, p->a.data, HIP_R_16F, p->n, p->b.data, HIP_R_16F, p->n,
        &zero_f, p->c.data, HIP_R_16F, p->n, side == OURS ? HIPBLAS_COMPUTE_32F : CUBLAS_COMPUTE_32F,
        side == OURS ? HIPBLAS_GEMM_DEFAULT : CUBLAS_ANY_ALGORITHM);
}

/* The problem is one in halves, followed by the same in floats. */
static int multiply_halves_or_floats(const void *problem, enum side side)
{
    return side == OURS ? multiply_halves(problem, OURS) : multiply_floats((const struct problem *)problem + 1, OURS);
}

/* OpenBLAS gives a small product to one core, and is held to that for the others. */
static int multiply_one_by_one(const struct problem *p)
{
    int threads = PEER(OPENBLAS, "openblas_get_num_threads", int(void))();
    void (*set_threads)(int) = PEER(OPENBLAS, "openblas_set_num_threads", void(int));
    set_threads(1);
    for (size_t i = 0; i < p->c.count; i += (size_t)p->n * p->n)
        FORTRAN("sgemm", "N", "N", &p->n, &p->n, &p->n, &one_f, (float *)p->a.data + i, &p->n, (float *)p->b.data + i,
                &p->n, &zero_f, (float *)p->c.data + i, &p->n);
    set_threads(threads);
    return 0;
}

static int multiply_batch(const void *problem, enum side side)
{
    const struct problem *p = problem;
    if (side == THEIRS && !on_gpu)
        return multiply_one_by_one(p);
    hipblasOperation_t as_is = side == OURS ? HIPBLAS_OP_N : CUBLAS_AS_IS;
    int stride = p->n * p->n;
    return (side == OURS ? hipblasSgemmStridedBatched
                         : PEER(CUBLAS, "cublasSgemmStridedBatched", hipblasSgemmStridedBatched))(
        handles[side], as_is, as_is, p->n, p->n, p->n, &one_f, p->a.data, p->n, stride, p->b.data, p->n, stride,
        &zero_f, p->c.data, p->n, stride, p->batch);
}

static int multiply_vector(const void *problem, enum side side)
{
    const struct problem *p = problem;
    if (side == THEIRS && !on_gpu)
        return FORTRAN("dgemv", "N", &p->n, &p->n, &one, p->a.data, &p->n, p->b.data, &step, &zero, p->c.data, &step);
    return (side == OURS ? hipblasDgemv : PEER(CUBLAS, "cublasDgemv_v2", hipblasDgemv))(
        handles[side], side == OURS ? HIPBLAS_OP_N : CUBLAS_AS_IS, p->n, p->n, &one, p->a.data, p->n, p->b.data, step,
        &zero, p->c.data, step);
}

static int add_vectors(const void *problem, enum side side)
{
    const struct problem *p = problem;
    if (side == THEIRS && !on_gpu)
        return FORTRAN("daxpy", &p->n, &one, p->a.data, &step, p->c.data, &step);
    return (side == OURS ? hipblasDaxpy : PEER(CUBLAS, "cublasDaxpy_v2", hipblasDaxpy))(
        handles[side], p->n, &one, p->a.data, step, p->c.data, step);
}

static int dot_floats(const void *problem, enum side side)
{
    const struct problem *p = problem;
    typedef float sdot(const int *, const void *, const int *, const void *, const int *);
    if (side == THEIRS && !on_gpu) {
        *(float *)p->c.data = PEER(OPENBLAS, "sdot_", sdot)(&p->n, p->a.data, &step, p->b.data, &step);
        return 0;
    }
    __typeof__(&hipblasSetPointerMode) set_mode =
        side == OURS ? hipblasSetPointerMode : PEER(CUBLAS, "cublasSetPointerMode_v2", hipblasSetPointerMode);
    return set_mode(handles[side], HIPBLAS_POINTER_MODE_DEVICE) ||
           (side == OURS ? hipblasSdot : PEER(CUBLAS, "cublasSdot_v2", hipblasSdot))(
               handles[side], p->n, p->a.data, step, p->b.data, step, p->c.data) ||
           set_mode(handles[side], HIPBLAS_POINTER_MODE_HOST);
}

static void compare(const char *name, int (*run)(const void *, enum side), struct problem p, bool is_small)
{
    bool is_loop = p.batch > 1 && !on_gpu;
    struct contest contest = {.peer = on_gpu    ? "cuBLAS"
                                      : is_loop ? "OpenBLAS, one core"
                                                : "OpenBLAS",
                              .is_alone = !has_peer(on_gpu ? CUBLAS : OPENBLAS),
                              .problem = &p,
                              .run = run,
                              .result = p.c,
                              .tolerance = p.c.type == HALVES   ? 2e-3
                                           : p.c.type == FLOATS ? (p.c.count == 1 ? 1e-3 : 1e-5)
                                                                : 1e-13,
                              .least_speed = is_small || is_loop ? 0 : LARGE_GOAL,
                              .most_seconds = is_small ? SMALL_GOAL : 0};
    if (p.batch > 1)
        hold_contest(contest, "%s %d, %d times", name, p.n, p.batch);
    else
        hold_contest(contest, "%s %d", name, p.n);
    free_arrays();
}

static void compare_halves_with_floats(int n)
{
    struct problem both[] = {make_product(HALVES, n, 1), make_product(FLOATS, n, 1)};
    hold_contest((struct contest){.peer = "Rosehip's sgemm",
                                  .peer_is_ours = true,
                                  .problem = both,
                                  .run = multiply_halves_or_floats,
                                  .result = both[0].c,
                                  .peer_result = both[1].c,
                                  .tolerance = 2e-3,
                                  .least_speed = HALF_GOAL},
                 "gemm of halves %d", n);
    free_arrays();
}

/* The problem is a batch, followed by a product that is just large enough for OpenBLAS's threads. */
static int multiply_batch_after_product(const void *problem, enum side side)
{
    return (side == OURS && multiply_floats((const struct problem *)problem + 1, OURS)) ||
           multiply_batch(problem, OURS);
}

/* OpenBLAS's threads spin after a call, on the cores that Rosehip's workers then need. */
static void compare_with_threads_awake(void)
{
    struct problem both[] = {make_product(FLOATS, 64, 4096), make_product(FLOATS, 128, 1)};
    hold_contest((struct contest){.peer = "the batch alone",
                                  .peer_is_ours = true,
                                  .problem = both,
                                  .run = multiply_batch_after_product,
                                  .result = both[0].c},
                 "sgemm 128, then batched sgemm 64, 4096 times");
    free_arrays();
}

void bench_blas(void)
{
    REQUIRE(hipblasCreate(&handles[OURS]));
    if (on_gpu && has_peer(CUBLAS))
        require(PEER(CUBLAS, "cublasCreate_v2", hipblasCreate)(&handles[THEIRS]), "cublasCreate");
    int n = on_gpu ? 4096 : 2048, tall = 2 * n, length = 4 * n * n;
    compare("sgemm", multiply_floats, make_product(FLOATS, n, 1), false);
    compare("dgemm", multiply_doubles, make_product(DOUBLES, n, 1), false);
    compare("dgemv", multiply_vector, make_problem(DOUBLES, tall, 1, (size_t)tall * tall, tall), false);
    compare("daxpy", add_vectors, make_problem(DOUBLES, length, 1, length, length), false);
    compare("sdot", dot_floats,
            (struct problem){length, 1, random_array(FLOATS, length, 1), random_array(FLOATS, length, 2),
                             random_array(FLOATS, 1, 3)},
            false);
    compare("small sgemm", multiply_floats, make_product(FLOATS, 8, 1), true);
    compare("small daxpy", add_vectors, make_problem(DOUBLES, 64, 1, 64, 64), true);
    compare("batched sgemm", multiply_batch, make_product(FLOATS, 8, 32768), false);
    compare("batched sgemm", multiply_batch, make_product(FLOATS, 32, 4096), false);
    compare("batched sgemm", multiply_batch, make_product(FLOATS, 128, 256), false);
    if (on_gpu) {
        compare("gemm of halves", multiply_halves, make_product(HALVES, n, 1), false);
    } else {
        compare_with_threads_awake();
        compare_halves_with_floats(n);
    }
    REQUIRE(hipblasDestroy(handles[OURS]));
}
