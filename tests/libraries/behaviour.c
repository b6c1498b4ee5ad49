/* What all the libraries promise about streams, graphs, threads and errors. */
#include <hipblas/hipblas.h>
#include <hipfft/hipfft.h>
#include <hiprand/hiprand.h>
#include <hipsolver/hipsolver.h>
#include <pthread.h>
#include <rocfft/rocfft.h>
#include <rocsolver/rocsolver.h>

#include "../runtime/gate.h"
#include "call.h"

enum { N = 8, ITEMS = 6, THREADS = 6 };

/* Each library works on what the one before it left. */
struct data {
    double a[N * N], square[N * N], x[N], half, norm, numbers[N];
    double _Complex spectrum[N / 2 + 1];
    double items[ITEMS][N * N];
    int pivots[ITEMS][N], info[ITEMS + 2];
};

struct chain {
    hipStream_t stream;
    rocblas_handle blas;
    hipsolverHandle_t solver;
    hipfftHandle plan;
    hiprandGenerator_t generator;
    double *workspace;
    int workspace_size;
    struct data *host, *device;
};

static struct chain make_chain(void)
{
    struct chain c = {0};
    CHECK_HIP(hipStreamCreateWithFlags(&c.stream, hipStreamNonBlocking));
    CHECK_HIP(hipHostMalloc((void **)&c.host, sizeof *c.host, 0));
    CHECK_HIP(hipMalloc((void **)&c.device, sizeof *c.device));
    CHECK(!rocblas_create_handle(&c.blas) && !rocblas_set_stream(c.blas, c.stream));
    CHECK(!hipsolverCreate(&c.solver) && !hipsolverSetStream(c.solver, c.stream));
    CHECK(!hiprandCreateGenerator(&c.generator, HIPRAND_RNG_PSEUDO_PHILOX4_32_10) &&
          !hiprandSetStream(c.generator, c.stream));
    if (test_on_amd())
        return c;
    CHECK(!hipfftPlan1d(&c.plan, N, HIPFFT_D2Z, 1) && !hipfftSetStream(c.plan, c.stream));
    CHECK(!hipsolverDpotrf_bufferSize(c.solver, HIPSOLVER_FILL_MODE_LOWER, N, c.device->square, N, &c.workspace_size));
    CHECK_HIP(hipMalloc((void **)&c.workspace, c.workspace_size * sizeof(double)));
    return c;
}

static void destroy_chain(const struct chain *c)
{
    CHECK(!rocblas_destroy_handle(c->blas) && !hipsolverDestroy(c->solver));
    CHECK(!hipfftDestroy(c->plan) && !hiprandDestroyGenerator(c->generator));
    CHECK_HIP(hipFree(c->workspace));
    CHECK_HIP(hipFree(c->device));
    CHECK_HIP(hipHostFree(c->host));
    CHECK_HIP(hipStreamDestroy(c->stream));
}

static void set_inputs(const struct chain *c, double size)
{
    *c->host = (struct data){.half = 0.5};
    for (int i = 0; i < N; i++) {
        c->host->a[i * (N + 1)] = size;
        c->host->x[i] = 1;
        for (int item = 0; item < ITEMS; item++)
            c->host->items[item][i * N + (i ^ 1)] = size;
    }
}

/* What the solver does to a diagonal matrix, for a device that has only BLAS. */
static void solve_with_blas(const struct chain *c)
{
    struct data *d = c->device;
    double two = 2, zero = 0;
    CHECK_EQ(rocblas_dtrsv(c->blas, rocblas_fill_lower, rocblas_operation_none, rocblas_diagonal_non_unit, N, d->square,
                           N, d->x, 1),
             0);
    CHECK_EQ(rocblas_dgeam(c->blas, rocblas_operation_none, rocblas_operation_none, N, N, &two, d->a, N, &zero, d->a, N,
                           d->square, N),
             0);
}

static void queue_calls(const struct chain *c)
{
    struct data *d = c->device;
    double four = 4, zero = 0;
    CHECK_HIP(hipMemcpyAsync(d, c->host, sizeof *d, hipMemcpyHostToDevice, c->stream));
    CHECK_EQ(rocblas_set_pointer_mode(c->blas, rocblas_pointer_mode_host), 0);
    CHECK_EQ(rocblas_dgemm(c->blas, rocblas_operation_none, rocblas_operation_transpose, N, N, N, &four, d->a, N, d->a,
                           N, &zero, d->square, N),
             0);
    four = zero = NAN; /* a scalar on the host is read at once */
    if (test_on_amd()) {
        solve_with_blas(c);
    } else {
        CHECK_EQ(hipsolverDpotrf(c->solver, HIPSOLVER_FILL_MODE_LOWER, N, d->square, N, c->workspace, c->workspace_size,
                                 d->info),
                 0);
        CHECK_EQ(hipsolverDnDpotrs(c->solver, HIPSOLVER_FILL_MODE_LOWER, N, 1, d->square, N, d->x, N, d->info + 1), 0);
    }
    CHECK_EQ(rocblas_set_pointer_mode(c->blas, rocblas_pointer_mode_device), 0);
    CHECK_EQ(rocblas_dscal(c->blas, N, &d->half, d->x, 1), 0);
    CHECK_EQ(rocblas_dnrm2(c->blas, N, d->x, 1, &d->norm), 0);
    if (!test_on_amd()) {
        CHECK_EQ(hipfftExecD2Z(c->plan, d->x, (hipfftDoubleComplex *)d->spectrum), 0);
        CHECK_EQ(
            rocsolver_dgetrf_strided_batched(c->blas, N, N, *d->items, N, N * N, *d->pivots, N, d->info + 2, ITEMS), 0);
    }
    CHECK_EQ(hiprandGenerateUniformDouble(c->generator, d->numbers, N), 0);
    CHECK_HIP(hipMemcpyAsync(c->host, d, sizeof *d, hipMemcpyDeviceToHost, c->stream));
}

static void check_outputs(const struct chain *c, double size)
{
    CHECK_HIP(hipStreamSynchronize(c->stream));
    const struct data *d = c->host;
    double x = 1 / (8 * size * size);
    CHECK_NEAR(d->square[N * N - 1], 2 * size, 1e-12);
    CHECK_NEAR(d->norm, sqrt(N) * x, 1e-12);
    CHECK(d->numbers[N - 1] > 0 && d->numbers[N - 1] <= 1);
    if (test_on_amd())
        return;
    CHECK_NEAR(creal(d->spectrum[0]), N * x, 1e-12);
    CHECK_EQ(d->items[ITEMS - 1][0], size);
    CHECK_EQ(d->pivots[ITEMS - 1][0], 2);
    for (int i = 0; i < COUNT(d->info); i++)
        CHECK_EQ(d->info[i], 0);
}

/* A call that waited for the stream would never return. The first round is the first use of each provider. */
TEST(calls_keep_stream_order_without_waiting)
{
    struct chain c = make_chain();
    for (int round = 1; round <= 2; round++) {
        set_inputs(&c, 0);
        struct gate gate = close_gate(c.stream);
        queue_calls(&c);
        CHECK_ERROR(hipStreamQuery(c.stream), hipErrorNotReady);
        set_inputs(&c, round);
        open_gate(gate);
        check_outputs(&c, round);
    }
    destroy_chain(&c);
}

TEST(graphs_replay_calls)
{
    struct chain c = make_chain();
    hipGraph_t graph;
    hipGraphExec_t executable;
    set_inputs(&c, 1);
    REQUIRE(CHECK_HIP(hipStreamBeginCapture(c.stream, hipStreamCaptureModeGlobal)));
    queue_calls(&c);
    REQUIRE(CHECK_HIP(hipStreamEndCapture(c.stream, &graph)));
    CHECK_HIP(hipDeviceSynchronize());
    CHECK_EQ(c.host->norm, 0);
    REQUIRE(CHECK_HIP(hipGraphInstantiate(&executable, graph, NULL, NULL, 0)));
    CHECK_HIP(hipGraphDestroy(graph));
    for (int round = 1; round <= 4; round++) {
        set_inputs(&c, round);
        CHECK_HIP(hipGraphLaunch(executable, c.stream));
        check_outputs(&c, round);
    }
    CHECK_HIP(hipGraphExecDestroy(executable));
    destroy_chain(&c);
}

static void *use_own_handles(void *index)
{
    struct chain c = make_chain();
    for (int round = 1; round <= TEST_SIZE(20, 2); round++) {
        double size = round + 20.0 * (double)(uintptr_t)index, norm = 0;
        set_inputs(&c, size);
        queue_calls(&c);
        CHECK(!rocblas_set_pointer_mode(c.blas, rocblas_pointer_mode_host));
        CHECK(!rocblas_dnrm2(c.blas, N * N, c.device->square, 1, &norm)); /* this one waits */
        CHECK_NEAR(norm, sqrt(N) * 2 * size, 1e-9);
        check_outputs(&c, size);
    }
    destroy_chain(&c);
    return NULL;
}

TEST(threads_with_a_handle_each)
{
    pthread_t threads[THREADS];
    for (uintptr_t i = 0; i < THREADS; i++)
        REQUIRE(!pthread_create(&threads[i], NULL, use_own_handles, (void *)i));
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
}

TEST(bad_arguments_write_nothing)
{
    struct chain c = make_chain();
    struct array memory = matrices('d', N, 4 * N, 1, 0);
    send(&memory);
    double *a = (double *)memory.device, *b = a + N * N, one = 1;
    int *words = (int *)(b + N * N), reported = 0;
    rocblas_operation as_is = rocblas_operation_none;
    CHECK_EQ(rocblas_dgemm(NULL, as_is, as_is, N, N, N, &one, a, N, a, N, &one, b, N), rocblas_status_invalid_handle);
    CHECK_EQ(rocblas_dgemm(c.blas, 0, as_is, N, N, N, &one, a, N, a, N, &one, b, N), rocblas_status_invalid_value);
    CHECK_EQ(rocblas_dgemm(c.blas, as_is, as_is, N, -1, N, &one, a, N, a, N, &one, b, N), rocblas_status_invalid_size);
    CHECK_EQ(rocblas_dgemm(c.blas, as_is, as_is, N, N, N, &one, a, N, a, N, &one, b, N - 1),
             rocblas_status_invalid_size);
    CHECK_EQ(rocblas_dgemm(c.blas, as_is, as_is, N, N, N, &one, NULL, N, a, N, &one, b, N),
             rocblas_status_invalid_pointer);
    CHECK_EQ(rocblas_dgemm(c.blas, as_is, as_is, 0, N, N, NULL, NULL, N, NULL, N, NULL, NULL, N),
             rocblas_status_success);
    CHECK_EQ(rocblas_dgemv(c.blas, as_is, N, N, &one, a, N, a, 0, &one, b, 1), rocblas_status_invalid_size);
    CHECK_EQ(rocsolver_dgetrf(c.blas, N, N, a, N - 1, words, words + N), rocblas_status_invalid_size);
    CHECK_EQ(rocsolver_dgetrf(c.blas, N, N, a, N, NULL, words), rocblas_status_invalid_pointer);
    CHECK_EQ(rocsolver_dpotrf(c.blas, rocblas_fill_full, N, a, N, words), rocblas_status_invalid_value);

    hipblasHandle_t blas;
    REQUIRE(!hipblasCreate(&blas));
    CHECK_EQ(hipblasDaxpy(NULL, N, &one, a, 1, b, 1), HIPBLAS_STATUS_NOT_INITIALIZED);
    CHECK_EQ(hipblasDaxpy(blas, N, NULL, a, 1, b, 1), HIPBLAS_STATUS_INVALID_VALUE);
    CHECK_EQ(hipblasDgemv(blas, 0, N, N, &one, a, N, a, 1, &one, b, 1), HIPBLAS_STATUS_INVALID_ENUM);
    CHECK_EQ(hipblasDgetrs(blas, HIPBLAS_OP_N, N, 1, a, N - 1, words, b, N, &reported), HIPBLAS_STATUS_INVALID_VALUE);
    CHECK_EQ(reported, -5);
    CHECK(!hipblasDestroy(blas));
    CHECK_EQ(hipsolverDnDgetrf(NULL, N, N, a, N, b, words, words + N), HIPSOLVER_STATUS_NOT_INITIALIZED);
    CHECK_EQ(hipsolverDnDgetrf(c.solver, -1, N, a, N, b, words, words + N), HIPSOLVER_STATUS_INVALID_VALUE);

    hipfftHandle plan;
    rocfft_plan other;
    CHECK_EQ(hipfftPlan1d(&plan, -1, HIPFFT_Z2Z, 1), HIPFFT_INVALID_SIZE);
    CHECK_EQ(hipfftExecD2Z(c.plan, NULL, (hipfftDoubleComplex *)b),
             c.plan ? HIPFFT_INVALID_VALUE : HIPFFT_INVALID_PLAN);
    CHECK_EQ(rocfft_plan_create(&other, rocfft_placement_inplace, rocfft_transform_type_complex_forward,
                                rocfft_precision_double, 4, (size_t[]){2, 2, 2, 2}, 1, NULL),
             rocfft_status_invalid_dimensions);
    CHECK_EQ(hiprandGenerateUniformDouble(NULL, a, N), HIPRAND_STATUS_NOT_INITIALIZED);
    CHECK_EQ(hiprandGeneratePoisson(c.generator, (unsigned *)words, N, -1), HIPRAND_STATUS_OUT_OF_RANGE);
    CHECK_EQ(hiprandSetQuasiRandomGeneratorDimensions(c.generator, 2), HIPRAND_STATUS_TYPE_ERROR);

    CHECK_HIP(hipDeviceSynchronize());
    CHECK_EQ(distance(whole(fetched(memory)), whole(memory)), 0);
    release();
    destroy_chain(&c);
}

TEST_CHILD(not_built)
{
    hipsolverRfHandle_t refactoring;
    rocblas_handle handle;
    REQUIRE(!rocblas_create_handle(&handle));
    CHECK_EQ(rocblas_set_solution_fitness_query(handle, NULL), rocblas_status_not_implemented);
    CHECK_EQ(hipsolverRfCreate(&refactoring), HIPSOLVER_STATUS_NOT_SUPPORTED);
    CHECK_EQ(hipfftXtSetGPUs(NULL, 0, NULL), HIPFFT_NOT_SUPPORTED);
    CHECK(!rocblas_destroy_handle(handle));
}

TEST(what_is_not_built_says_its_name)
{
    char output[4096];
    CHECK_THAT(!test_child("not_built", NULL, output, sizeof output), "%s", output);
    CHECK_CONTAINS(output, "rocblas_set_solution_fitness_query is not supported");
    CHECK_CONTAINS(output, "hipsolverRfCreate is not supported");
    CHECK_CONTAINS(output, "hipfftXtSetGPUs is not supported");
}

TEST_CHILD(without_providers)
{
    for (const char *const *name =
             (const char *[]){"ROSEHIP_OPENBLAS", "ROSEHIP_CUBLAS", "ROSEHIP_CUSOLVER", "ROSEHIP_CUFFT", NULL};
         *name; name++)
        setenv(*name, "absent.so", true);
    rocblas_handle blas;
    hipsolverHandle_t solver;
    hipfftHandle plan;
    CHECK(rocblas_create_handle(&blas) != rocblas_status_success);
    CHECK(hipsolverCreate(&solver) != HIPSOLVER_STATUS_SUCCESS);
    CHECK_EQ(hipfftPlan1d(&plan, N, HIPFFT_C2C, 1) == HIPFFT_SUCCESS, !test_on_nvidia());
}

TEST(a_missing_provider_names_its_package)
{
    char output[4096];
    if (test_on_amd())
        SKIP("AMD GPUs have no providers");
    CHECK_THAT(!test_child("without_providers", "ROSEHIP_BLAS=", output, sizeof output), "%s", output);
    CHECK_CONTAINS(output, "rocblas_create_handle needs");
    CHECK_CONTAINS(output, "hipsolverCreate needs");
    CHECK_CONTAINS(output, test_on_nvidia() ? "libcublas from" : "libopenblas0");
    CHECK(!test_on_nvidia() || (strstr(output, "libcusolver from") && strstr(output, "libcufft from")));
}

TEST_CHILD(refused_on_amd)
{
    struct chain c = make_chain();
    struct data *d = c.device;
    hipfftHandle plan;
    rocfft_plan other;
    size_t size;
    CHECK_EQ(hipsolverDpotrf_bufferSize(c.solver, HIPSOLVER_FILL_MODE_LOWER, N, d->a, N, &c.workspace_size),
             HIPSOLVER_STATUS_NOT_SUPPORTED);
    CHECK_EQ(rocsolver_dgetrf(c.blas, N, N, d->a, N, *d->pivots, d->info), rocblas_status_not_implemented);
    CHECK_EQ(hipfftEstimate1d(N, HIPFFT_C2C, 1, &size), HIPFFT_NOT_SUPPORTED);
    CHECK_EQ(hipfftPlan1d(&plan, N, HIPFFT_C2C, 1), HIPFFT_NOT_SUPPORTED);
    CHECK(!hipfftCreate(&plan));
    CHECK_EQ(hipfftMakePlan1d(plan, N, HIPFFT_D2Z, 1, &size), HIPFFT_NOT_SUPPORTED);
    CHECK_EQ(hipfftExecD2Z(plan, d->x, (hipfftDoubleComplex *)d->spectrum), HIPFFT_NOT_SUPPORTED);
    CHECK(!hipfftDestroy(plan));
    CHECK_EQ(rocfft_plan_create(&other, rocfft_placement_inplace, rocfft_transform_type_complex_forward,
                                rocfft_precision_double, 1, (size_t[]){N}, 1, NULL),
             rocfft_status_failure);
    destroy_chain(&c);
}

TEST(solvers_and_transforms_name_the_amd_gpu)
{
    static const char *const names[] = {
        "hipsolverDpotrf_bufferSize", "rocsolver_dgetrf", "hipfftEstimate1d",  "hipfftPlan1d",
        "hipfftMakePlan1d",           "hipfftExecD2Z",    "rocfft_plan_create"};
    char output[4096], line[128];
    if (!test_on_amd())
        SKIP("this device has them");
    CHECK_THAT(!test_child("refused_on_amd", NULL, output, sizeof output), "%s", output);
    for (int i = 0; i < COUNT(names); i++) {
        snprintf(line, sizeof line, "%s does not support AMD GPUs", names[i]);
        CHECK_CONTAINS(output, line);
    }
}
