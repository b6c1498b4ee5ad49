// The maths libraries in CUDA's spelling, where it differs from HIP's: enumerators, statuses, handles and sequences.
// test-flags: -lcublas
#include <cublas_v2.h>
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

// NVIDIA's libraries are the providers on its GPUs, and call each other by these names.
TEST(no_symbol_is_nvidias)
{
    CHECK(dlsym(RTLD_DEFAULT, "cublasSgemm_v2_rosehip"));
    CHECK(!dlsym(RTLD_DEFAULT, "cublasSgemm_v2"));
}
