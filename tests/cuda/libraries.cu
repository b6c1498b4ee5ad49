// The maths libraries in CUDA's spelling, where it differs from HIP's: enumerators, statuses, handles and sequences.
// test-flags: -lcublas -lcusolver -lcufft -lcurand -lcusparse
#include <cublas_v2.h>
#include <cufft.h>
#include <curand_kernel.h>
#include <cusolverDn.h>
#include <cusparse.h>
#include <dlfcn.h>

#include <initializer_list>

#include "test.h"

template <class T> struct Array {
    T *at;

    Array(std::initializer_list<T> values)
    {
        CHECK_CUDA(cudaMalloc(&at, values.size() * sizeof(T)));
        CHECK_CUDA(cudaMemcpy(at, values.begin(), values.size() * sizeof(T), cudaMemcpyHostToDevice));
    }
    Array(const Array &) = delete;
    ~Array() { CHECK_CUDA(cudaFree(at)); }
    operator T *() const { return at; }

    T get(int index) const
    {
        T value;
        CHECK_CUDA(cudaMemcpy(&value, at + index, sizeof value, cudaMemcpyDeviceToHost));
        return value;
    }

    bool holds(std::initializer_list<double> values) const
    {
        int index = 0;
        for (double value : values)
            if (!CHECK_NEAR((double)get(index++), value, 1e-5))
                return false;
        return true;
    }
};

#define CHECK_OK(call) CHECK_EQ((int)(call), 0)

static const float one = 1, zero = 0;

TEST(blas_takes_cudas_enumerators)
{
    cublasHandle_t blas;
    REQUIRE(!cublasCreate(&blas));
    Array<float> a{1, 2, 3, 4}, b{5, 6, 7, 8}, c{0, 0, 0, 0};
    CHECK_OK(cublasSgemm(blas, CUBLAS_OP_T, CUBLAS_OP_N, 2, 2, 2, &one, a, 2, b, 2, &zero, c, 2));
    CHECK(c.holds({17, 39, 23, 53}));
    CHECK_OK(cublasStrmm(blas, CUBLAS_SIDE_LEFT, CUBLAS_FILL_MODE_LOWER, CUBLAS_OP_N, CUBLAS_DIAG_NON_UNIT, 2, 2, &one,
                         a, 2, b, 2, c, 2));
    CHECK(c.holds({5, 34, 7, 46}));
    CHECK_OK(cublasStrmm_v2_64(blas, CUBLAS_SIDE_RIGHT, CUBLAS_FILL_MODE_UPPER, CUBLAS_OP_N, CUBLAS_DIAG_UNIT, 2, 2,
                               &one, a, 2, b, 2, c, 2));
    CHECK(c.holds({5, 6, 22, 26}));

    Array<cuComplex> z{{1, 2}}, w{{0, 0}};
    const cuComplex unit = {1, 0}, none = {0, 0};
    CHECK_OK(cublasCgemm3m(blas, CUBLAS_OP_C, CUBLAS_OP_N, 1, 1, 1, &unit, z, 1, z, 1, &none, w, 1));
    CHECK(w.get(0).x == 5 && w.get(0).y == 0);

    CHECK_EQ(cublasSgemm(blas, (cublasOperation_t)111, CUBLAS_OP_N, 2, 2, 2, &one, a, 2, b, 2, &zero, c, 2), 7);
    CHECK_EQ(cublasSscal(nullptr, 2, &one, a, 1), CUBLAS_STATUS_NOT_INITIALIZED);
    CHECK_STR(cublasGetStatusName(cublasStpttr(blas, CUBLAS_FILL_MODE_LOWER, 1, a, c, 1)),
              "CUBLAS_STATUS_NOT_SUPPORTED");
    cublasMath_t mode = (cublasMath_t)(CUBLAS_TF32_TENSOR_OP_MATH | CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION);
    CHECK_OK(cublasSetMathMode(blas, mode));
    CHECK_OK(cublasGetMathMode(blas, &mode));
    CHECK_EQ(mode, 19);
    CHECK_OK(cublasDestroy(blas));
}

TEST(blas_takes_types_as_arguments)
{
    cublasHandle_t blas;
    REQUIRE(!cublasCreate(&blas));
    Array<half> a{1, 2, 3, -4}, h{0, 0, 0, 0};
    Array<float> c{0, 0, 0, 0};
    const half half_one = 1, half_zero = 0;
    CHECK_OK(cublasGemmEx(blas, CUBLAS_OP_N, CUBLAS_OP_N, 2, 2, 2, &half_one, a, CUDA_R_16F, 2, a, CUDA_R_16F, 2,
                          &half_zero, h, CUDA_R_16F, 2, CUBLAS_COMPUTE_16F, CUBLAS_GEMM_DEFAULT_TENSOR_OP));
    CHECK(h.holds({7, -6, -9, 22}));
    CHECK_OK(cublasGemmStridedBatchedEx(blas, CUBLAS_OP_T, CUBLAS_OP_N, 1, 1, 2, &one, a, CUDA_R_16F, 2, 2, a,
                                        CUDA_R_16F, 2, 2, &zero, c, CUDA_R_32F, 1, 1, 2, CUDA_R_32F,
                                        CUBLAS_GEMM_DEFAULT));
    CHECK(c.holds({5, 25}));
    CHECK_OK(cublasSgemmEx(blas, CUBLAS_OP_N, CUBLAS_OP_T, 2, 2, 2, &one, a, CUDA_R_16F, 2, a, CUDA_R_16F, 2, &zero, c,
                           CUDA_R_32F, 2));
    CHECK(c.holds({10, -10, -10, 20}));

    int index;
    half sum;
    CHECK_OK(cublasIamaxEx(blas, 4, a, CUDA_R_16F, 1, &index));
    CHECK_EQ(index, 4);
    CHECK_OK(cublasAsumEx(blas, 4, a, CUDA_R_16F, 1, &sum, CUDA_R_16F, CUDA_R_32F));
    CHECK_EQ((float)sum, 10);
    CHECK_OK(cublasSwapEx(blas, 2, a, CUDA_R_16F, 1, h, CUDA_R_16F, 1));
    CHECK_OK(cublasCopyEx(blas, 2, a, CUDA_R_16F, 1, h + 2, CUDA_R_16F, 1));
    CHECK(h.holds({1, 2, 7, -6}));
    CHECK_OK(cublasDestroy(blas));
}

TEST(solver_takes_cudas_enumerators)
{
    cusolverDnHandle_t solver;
    REQUIRE(!cusolverDnCreate(&solver));
    Array<float> a{4, 2, 99, 10}, b{2, 99, 1, 2}, w{0, 0};
    Array<int> info{-1};
    int size, count;
    cusolverStatus_t status = cusolverDnSpotrf_bufferSize(solver, CUBLAS_FILL_MODE_LOWER, 2, a, 2, &size);
    CHECK_EQ(status, test_on_amd() ? CUSOLVER_STATUS_NOT_SUPPORTED : 0);
    if (test_on_amd())
        SKIP("AMD's GPUs have no solvers");
    CHECK_OK(cusolverDnSpotrf(solver, CUBLAS_FILL_MODE_LOWER, 2, a, 2, w, size, info));
    CHECK(a.holds({2, 1, 99, 3}) && info.holds({0}));
    CHECK_OK(cusolverDnXtrtri(solver, CUBLAS_FILL_MODE_LOWER, CUBLAS_DIAG_NON_UNIT, 2, CUDA_R_32F, a, 2, w, 8, nullptr,
                              0, info));
    CHECK(a.holds({0.5, -1. / 6, 99, 1. / 3}));
    CHECK_OK(cusolverDnSsyevdx(solver, CUSOLVER_EIG_MODE_NOVECTOR, CUSOLVER_EIG_RANGE_I, CUBLAS_FILL_MODE_UPPER, 2, b,
                               2, 0, 0, 2, 2, &count, w, a, size, info));
    CHECK(count == 1 && w.holds({3}));

    cusolverDnParams_t options;
    Array<double> c{2, 1, 1, 2}, d{3, 0, 0, -4}, values{0, 0};
    CHECK_OK(cusolverDnCreateParams(&options));
    for (cudaDataType type : {CUDA_R_32F, CUDA_R_64F})
        CHECK_EQ(cusolverDnXsyevd(solver, options, CUSOLVER_EIG_MODE_VECTOR, CUBLAS_FILL_MODE_LOWER, 2, CUDA_R_64F, c,
                                  2, type, values, CUDA_R_64F, w, 8, nullptr, 0, info),
                 type == CUDA_R_64F ? CUSOLVER_STATUS_SUCCESS : CUSOLVER_STATUS_INVALID_VALUE);
    CHECK(values.holds({1, 3}));
    CHECK_NEAR(c.get(2) * c.get(3), 0.5, 1e-12);
    CHECK_OK(cusolverDnXgesvd(solver, options, 'N', 'N', 2, 2, CUDA_R_64F, d, 2, CUDA_R_64F, values, CUDA_R_64F,
                              nullptr, 2, CUDA_R_64F, nullptr, 2, CUDA_R_64F, w, 8, nullptr, 0, info));
    CHECK(values.holds({4, 3}));
    CHECK_OK(cusolverDnDestroyParams(options));

    cusolverDeterministicMode_t mode;
    CHECK_OK(cusolverDnGetDeterministicMode(solver, &mode));
    CHECK_EQ(mode, CUSOLVER_DETERMINISTIC_RESULTS);
    CHECK_EQ(cusolverDnSlaswp(solver, 2, a, 2, 1, 1, info, 1), 9);
    CHECK_OK(cusolverDnDestroy(solver));
}

TEST(a_plan_is_a_number)
{
    cufftHandle plans[20];
    for (cufftHandle &plan : plans)
        CHECK_OK(cufftCreate(&plan));
    size_t size;
    cufftResult status = cufftMakePlan1d(plans[19], 4, CUFFT_R2C, 1, &size);
    CHECK_EQ(status, test_on_amd() ? CUFFT_NOT_SUPPORTED : 0);
    if (test_on_amd())
        SKIP("AMD's GPUs have no transforms");
    Array<float> in{1, 2, 3, 4}, out{0, 0, 0, 0, 0, 0};
    CHECK_EQ(cufftExecR2C(plans[0], in, (cufftComplex *)out.at), CUFFT_INVALID_PLAN);
    CHECK_OK(cufftExecR2C(plans[19], in, (cufftComplex *)out.at));
    CHECK(out.holds({10, 0, -2, 2, -2, 0}));
    for (cufftHandle plan : plans)
        CHECK_OK(cufftDestroy(plan));
    CHECK_EQ(cufftDestroy(plans[19]), CUFFT_INVALID_PLAN);

    CHECK_OK(cufftPlan1d(plans, 2, CUFFT_C2C, 1));
    CHECK_OK(cufftExecC2C(plans[0], (cufftComplex *)in.at, (cufftComplex *)out.at, CUFFT_INVERSE));
    CHECK(out.holds({4, 6, -2, -2}));
    CHECK_OK(cufftDestroy(plans[0]));
}

__device__ curandState states[2];

__global__ void draw(unsigned *words, double *reals)
{
    curandStatePhilox4_32_10_t philox;
    curand_init(0x1234567890, 5, 1000, states + 1);
    curand_init(0x1234567890, 5, 1000, &philox);
    words[0] = curand(states + 1);
    words[1] = curand(&philox);
    reals[0] = curand_uniform(states + 1);
    reals[1] = curand_uniform_double(states + 1);
    reals[2] = curand_normal(states + 1);
    skipahead(1, &philox);
    reals[3] = curand_uniform_double(&philox);
}

// The numbers are those that NVIDIA's cuRAND 10.4 gives.
TEST(random_numbers_are_cudas)
{
    Array<unsigned> words{0, 0};
    Array<double> reals{0, 0, 0, 0};
    draw<<<1, 1>>>(words, reals);
    CHECK(words.holds({2654855843, 2069652043}));
    CHECK(reals.holds({0.772424519, 0.83102027452050353, 0.0369605, 0.4558444581925869}));

    static unsigned many[10000];
    static float floats[10000];
    static double doubles[10000];
    curandGenerator_t generator;
    REQUIRE(!curandCreateGeneratorHost(&generator, CURAND_RNG_PSEUDO_DEFAULT));
    CHECK_OK(curandSetPseudoRandomGeneratorSeed(generator, 1234));
    CHECK_OK(curandSetGeneratorOffset(generator, 3));
    CHECK_OK(curandGenerate(generator, many, 10000));
    CHECK(many[0] == 1266286439 && many[9999] == 749351303);
    CHECK_OK(curandGenerateUniform(generator, floats, 10000));
    CHECK_EQ(floats[9999], 0.157728121f);
    CHECK_OK(curandGenerateUniformDouble(generator, doubles, 10000));
    CHECK_EQ(doubles[9999], 0.075408301411730772);
    CHECK_OK(curandDestroyGenerator(generator));
    CHECK_EQ(curandCreateGenerator(&generator, CURAND_RNG_TEST), CURAND_STATUS_TYPE_ERROR);
}

TEST(sparse_solves_and_multiplies)
{
    cusparseHandle_t sparse;
    cusparseSpMatDescr_t a, square;
    cusparseDnVecDescr_t x, y;
    cusparseSpSVDescr_t solving;
    cusparseSpGEMMDescr_t product;
    Array<int> starts{0, 2, 3}, columns{0, 1, 1}, new_starts{0, 0, 0}, new_columns{0, 0, 0};
    Array<float> values{1, 2, 4}, given{5, 8}, found{0, 0}, new_values{0, 0, 0};
    const cusparseOperation_t as_is = CUSPARSE_OPERATION_NON_TRANSPOSE;
    REQUIRE(!cusparseCreate(&sparse));
    CHECK_OK(cusparseCreateCsr(&a, 2, 2, 3, starts, columns, values, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I,
                               CUSPARSE_INDEX_BASE_ZERO, CUDA_R_32F));
    CHECK_OK(cusparseCreateDnVec(&x, 2, given, CUDA_R_32F));
    CHECK_OK(cusparseCreateDnVec(&y, 2, found, CUDA_R_32F));
    CHECK_OK(cusparseSpMV(sparse, CUSPARSE_OPERATION_TRANSPOSE, &one, a, x, &zero, y, CUDA_R_32F,
                          CUSPARSE_SPMV_ALG_DEFAULT, nullptr));
    CHECK(found.holds({5, 42}));

    size_t size = 0;
    CHECK_OK(cusparseCreateCsr(&square, 2, 2, 0, nullptr, nullptr, nullptr, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I,
                               CUSPARSE_INDEX_BASE_ZERO, CUDA_R_32F));
    CHECK_OK(cusparseSpGEMM_createDescr(&product));
    for (auto step : {cusparseSpGEMM_workEstimation, cusparseSpGEMM_compute})
        for (float *buffer : {(float *)nullptr, found.at})
            CHECK_OK(step(sparse, as_is, as_is, &one, a, a, &zero, square, CUDA_R_32F, CUSPARSE_SPGEMM_DEFAULT, product,
                          &size, buffer));
    int64_t rows, width, count;
    CHECK_OK(cusparseSpMatGetSize(square, &rows, &width, &count));
    REQUIRE(count == 3);
    CHECK_OK(cusparseCsrSetPointers(square, new_starts, new_columns, new_values));
    CHECK_OK(cusparseSpGEMM_copy(sparse, as_is, as_is, &one, a, a, &zero, square, CUDA_R_32F, CUSPARSE_SPGEMM_DEFAULT,
                                 product));
    CHECK(new_starts.holds({0, 2, 3}) && new_values.holds({1, 10, 16}));

    cusparseFillMode_t upper = CUSPARSE_FILL_MODE_UPPER;
    CHECK_OK(cusparseSpMatSetAttribute(a, CUSPARSE_SPMAT_FILL_MODE, &upper, sizeof upper));
    CHECK_OK(cusparseSpSV_createDescr(&solving));
    CHECK_OK(cusparseSpSV_analysis(sparse, as_is, &one, a, x, y, CUDA_R_32F, CUSPARSE_SPSV_ALG_DEFAULT, solving,
                                   new_values));
    CHECK_OK(cusparseSpSV_solve(sparse, as_is, &one, a, x, y, CUDA_R_32F, CUSPARSE_SPSV_ALG_DEFAULT, solving));
    CHECK(found.holds({1, 2}));
    CHECK_STR(cusparseGetErrorName(cusparseSpGEMM_getNumProducts(product, &count)), "CUSPARSE_STATUS_NOT_SUPPORTED");
    CHECK_OK(cusparseSpSV_destroyDescr(solving) || cusparseSpGEMM_destroyDescr(product) || cusparseDestroySpMat(a) ||
             cusparseDestroySpMat(square) || cusparseDestroyDnVec(x) || cusparseDestroyDnVec(y) ||
             cusparseDestroy(sparse));
}

// NVIDIA's libraries are the providers on its GPUs, and call each other by these names.
TEST(no_symbol_is_nvidias)
{
    CHECK(dlsym(RTLD_DEFAULT, "cublasSgemm_v2_rosehip"));
    CHECK(!dlsym(RTLD_DEFAULT, "cublasSgemm_v2"));
}
