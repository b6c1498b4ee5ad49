// cuBLASLt and cuBLASXt, against plain arithmetic on the host.
// test-flags: -lcublas -lcublasLt
#include <cublasLt.h>
#include <cublasXt.h>
#include <cuda_fp8.h>

#include <initializer_list>

#include "test.h"

#define CHECK_OK(call) CHECK_EQ((int)(call), 0)

// Optimising each variant of the library's kernels would take far longer than all the rest.
__attribute__((constructor(101))) static void use_quick_code()
{
    setenv("ROSEHIP_SPECIALIZE", "quick", 1);
}

enum { M = 11, N = 6, K = 5, BATCH = 2, LD = 16, STRIDE = LD * LD };

// A batch of matrices of small whole numbers, which every type holds exactly.
template <class T> struct Matrix {
    T *at;
    cublasLtMatrixLayoutOpaque_t layout;
    bool by_rows;

    Matrix(cudaDataType type, int rows, int columns, int seed, bool by_rows = false) : by_rows(by_rows)
    {
        CHECK_CUDA(cudaMallocManaged(&at, BATCH * STRIDE * sizeof(T)));
        for (int i = 0; i < BATCH * STRIDE; i++)
            at[i] = T(float((i * i + seed * i + i / LD) % 7 - 3));
        CHECK_OK(cublasLtMatrixLayoutInit(&layout, type, rows, columns, LD));
        set(CUBLASLT_MATRIX_LAYOUT_ORDER, by_rows ? CUBLASLT_ORDER_ROW : CUBLASLT_ORDER_COL);
        set(CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, int(BATCH));
        set(CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET, int64_t(STRIDE));
    }
    Matrix(const Matrix &) = delete;
    ~Matrix() { CHECK_CUDA(cudaFree(at)); }

    template <class V> void set(cublasLtMatrixLayoutAttribute_t attribute, V value)
    {
        CHECK_OK(cublasLtMatrixLayoutSetAttribute(&layout, attribute, &value, sizeof value));
    }

    double operator()(int item, int i, int j, bool transposed = false) const
    {
        return (float)at[item * STRIDE + (by_rows != transposed ? i * LD + j : j * LD + i)];
    }
};

struct Product {
    cublasLtHandle_t handle;
    cublasLtMatmulDesc_t descriptor;

    explicit Product(cublasComputeType_t compute = CUBLAS_COMPUTE_32F, cudaDataType scale = CUDA_R_32F)
    {
        CHECK_OK(cublasLtCreate(&handle));
        CHECK_OK(cublasLtMatmulDescCreate(&descriptor, compute, scale));
    }
    ~Product()
    {
        CHECK_OK(cublasLtMatmulDescDestroy(descriptor));
        CHECK_OK(cublasLtDestroy(handle));
    }

    template <class V> void set(cublasLtMatmulDescAttributes_t attribute, V value) const
    {
        CHECK_OK(cublasLtMatmulDescSetAttribute(descriptor, attribute, &value, sizeof value));
    }

    template <class A, class B, class C, class D>
    cublasStatus_t run(const void *alpha, A &a, B &b, const void *beta, C &c, D &d) const
    {
        cublasStatus_t status = cublasLtMatmul(handle, descriptor, alpha, a.at, &a.layout, b.at, &b.layout, beta, c.at,
                                               &c.layout, d.at, &d.layout, nullptr, nullptr, 0, nullptr);
        CHECK_CUDA(cudaDeviceSynchronize());
        return status;
    }
};

template <class A, class B>
static double dot(const A &a, const B &b, int item, int i, int j, bool flips_a = false, bool flips_b = false)
{
    double sum = 0;
    for (int k = 0; k < K; k++)
        sum += a(item, i, k, flips_a) * b(item, k, j, flips_b);
    return sum;
}

template <class T, class F> static bool holds(const Matrix<T> &d, F expected, double tolerance = 1e-4)
{
    for (int at = 0; at < BATCH * M * N; at++)
        if (!CHECK_NEAR(d(at / (M * N), at % M, at / M % N), expected(at / (M * N), at % M, at / M % N), tolerance))
            return false;
    return true;
}

#define AT [&](int item, int i, int j)->double

static const float two = 2, three = 3, zero = 0, eighth = 0.125f;

TEST(every_order_and_transposition)
{
    for (int bits = 0; bits < 128; bits++) {
        bool flips_a = bits & 1, flips_b = bits & 2, clamps = bits & 64;
        Matrix<float> a(CUDA_R_32F, flips_a ? K : M, flips_a ? M : K, 1, bits & 4),
            b(CUDA_R_32F, flips_b ? N : K, flips_b ? K : N, 2, bits & 8), c(CUDA_R_32F, M, N, 3, bits & 16),
            d(CUDA_R_32F, M, N, 4, bits & 32);
        Product product;
        product.set(CUBLASLT_MATMUL_DESC_TRANSA, flips_a ? CUBLAS_OP_T : CUBLAS_OP_N);
        product.set(CUBLASLT_MATMUL_DESC_TRANSB, flips_b ? CUBLAS_OP_C : CUBLAS_OP_N);
        product.set(CUBLASLT_MATMUL_DESC_EPILOGUE, clamps ? CUBLASLT_EPILOGUE_RELU : CUBLASLT_EPILOGUE_DEFAULT);
        CHECK_OK(product.run(&two, a, b, &three, c, d));
        REQUIRE(holds(
            d, AT {
                return fmax(2 * dot(a, b, item, i, j, flips_a, flips_b) + 3 * c(item, i, j), clamps ? 0 : -INFINITY);
            }));
    }
}

TEST(complex_factors_are_conjugated_in_either_order)
{
    float2 *at, one = {1, 0}, none = {0, 0};
    CHECK_CUDA(cudaMallocManaged(&at, 9 * sizeof *at));
    Product product(CUBLAS_COMPUTE_32F, CUDA_C_32F);
    product.set(CUBLASLT_MATMUL_DESC_TRANSA, CUBLAS_OP_C);
    for (int order : {CUBLASLT_ORDER_COL, CUBLASLT_ORDER_ROW}) {
        for (int i = 0; i < 6; i++)
            at[i] = {float(i), 1};
        cublasLtMatrixLayoutOpaque_t square, column;
        CHECK_OK(cublasLtMatrixLayoutInit(&square, CUDA_C_32F, 2, 2, 2));
        CHECK_OK(cublasLtMatrixLayoutInit(&column, CUDA_C_32F, 2, 1, 2));
        CHECK_OK(cublasLtMatrixLayoutSetAttribute(&square, CUBLASLT_MATRIX_LAYOUT_ORDER, &order, sizeof order));
        CHECK_OK(cublasLtMatmul(product.handle, product.descriptor, &one, at, &square, at + 4, &column, &none, at + 6,
                                &column, at + 6, &column, nullptr, nullptr, 0, nullptr));
        CHECK_CUDA(cudaDeviceSynchronize());
        CHECK_NEAR(at[6].x, order ? 12 : 7, 0); // (0 - i)(4 + i) + (1 - i)(5 + i), or with 2 for the 1
        CHECK_NEAR(at[6].y, order ? -7 : -8, 0);
    }
    CHECK_CUDA(cudaFree(at));
}

static double gelu(double x)
{
    return x * (1 + tanh(sqrt(2 / M_PI) * (x + 0.044715 * x * x * x))) / 2;
}

TEST(activations_and_their_gradients)
{
    Matrix<half> a(CUDA_R_16F, M, K, 1), b(CUDA_R_16F, K, N, 2);
    Matrix<float> d(CUDA_R_32F, M, N, 3), aux(CUDA_R_32F, M, N, 4), bias(CUDA_R_32F, M, 1, 5),
        sums(CUDA_R_32F, M, 1, 6);
    Product product;
    product.set(CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_POINTER, aux.at);
    product.set(CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_LD, int64_t(LD));
    product.set(CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_BATCH_STRIDE, int64_t(STRIDE));
    product.set(CUBLASLT_MATMUL_DESC_BIAS_BATCH_STRIDE, int64_t(STRIDE));
    auto run = [&](cublasLtEpilogue_t epilogue, float *vector) {
        product.set(CUBLASLT_MATMUL_DESC_EPILOGUE, epilogue);
        product.set(CUBLASLT_MATMUL_DESC_BIAS_POINTER, vector);
        return product.run(&eighth, a, b, &zero, d, d);
    };
    auto check_sums = [&](int rows, int columns, auto term) {
        for (int at = 0; at < BATCH * rows; at++) {
            double sum = 0;
            for (int j = 0; j < columns; j++)
                sum += term(at / rows, at % rows, j);
            CHECK_NEAR(sums(at / rows, at % rows, 0), sum, 1e-4);
        }
    };
    auto plain = AT
    {
        return dot(a, b, item, i, j) / 8;
    };
    auto input = AT
    {
        return plain(item, i, j) + bias(item, i, 0);
    };

    CHECK_OK(run(CUBLASLT_EPILOGUE_GELU_AUX_BIAS, bias.at));
    holds(aux, input);
    holds(d, AT { return gelu(input(item, i, j)); });
    CHECK_OK(run(CUBLASLT_EPILOGUE_DGELU_BGRAD, sums.at));
    holds(
        d, AT { return plain(item, i, j) * (gelu(input(item, i, j) + 1e-6) - gelu(input(item, i, j) - 1e-6)) / 2e-6; });
    check_sums(M, N, AT { return d(item, i, j); });

    CHECK_OK(run(CUBLASLT_EPILOGUE_RELU_AUX_BIAS, bias.at));
    holds(d, AT { return fmax(input(item, i, j), 0); });
    CHECK_OK(run(CUBLASLT_EPILOGUE_DRELU, nullptr));
    holds(d, AT { return input(item, i, j) > 0 ? plain(item, i, j) : 0; });

    CHECK_OK(run(CUBLASLT_EPILOGUE_BGRADA, sums.at));
    check_sums(M, K, AT { return a(item, i, j); });
    CHECK_OK(run(CUBLASLT_EPILOGUE_BGRADB, sums.at));
    check_sums(N, K, AT { return b(item, j, i); });
    holds(d, plain);
    CHECK_EQ(run(CUBLASLT_EPILOGUE_BIAS, nullptr), CUBLAS_STATUS_INVALID_VALUE);
}

TEST(small_floats_with_scales)
{
    Matrix<__nv_fp8_e4m3> a(CUDA_R_8F_E4M3, K, M, 1), d(CUDA_R_8F_E4M3, M, N, 4);
    Matrix<__nv_fp8_e5m2> b(CUDA_R_8F_E5M2, K, N, 2);
    Matrix<__nv_bfloat16> c(CUDA_R_16BF, M, N, 3);
    Matrix<float> scales(CUDA_R_32F, 3, 1, 0);
    scales.at[0] = 4, scales.at[1] = 5, scales.at[2] = 1e9;
    Product product;
    product.set(CUBLASLT_MATMUL_DESC_TRANSA, CUBLAS_OP_T);
    product.set(CUBLASLT_MATMUL_DESC_A_SCALE_POINTER, scales.at);
    product.set(CUBLASLT_MATMUL_DESC_D_SCALE_POINTER, scales.at + 1);
    product.set(CUBLASLT_MATMUL_DESC_AMAX_D_POINTER, scales.at + 2);
    CHECK_OK(product.run(&two, a, b, &three, c, d));
    double largest = 0;
    holds(
        d, AT {
            double value = 8 * dot(a, b, item, i, j, true) + 3 * c(item, i, j);
            largest = fmax(largest, fabs(value));
            return (float)__nv_fp8_e4m3(5 * value);
        });
    CHECK(5 * largest > 448);
    CHECK_NEAR(scales.at[2], largest, 0);
}

template <class T> static void check_widening(cudaDataType type)
{
    Matrix<T> a(type, LD, LD, 0);
    Matrix<float> d(CUDA_R_32F, LD, LD, 0);
    for (int i = 0; i < 256; i++)
        a.at[i].__x = i;
    Product product;
    cublasLtMatrixTransformDescOpaque_t transform;
    CHECK_OK(cublasLtMatrixTransformDescInit(&transform, CUDA_R_32F));
    CHECK_OK(cublasLtMatrixTransform(product.handle, &transform, &two, a.at, &a.layout, nullptr, nullptr, nullptr, d.at,
                                     &d.layout, nullptr));
    CHECK_CUDA(cudaDeviceSynchronize());
    for (int i = 0; i < 256; i++)
        REQUIRE(CHECK(isnan((float)a.at[i]) ? isnan(d.at[i]) : d.at[i] == 2 * (float)a.at[i]));
}

TEST(every_small_float_is_read)
{
    check_widening<__nv_fp8_e4m3>(CUDA_R_8F_E4M3);
    check_widening<__nv_fp8_e5m2>(CUDA_R_8F_E5M2);
}

TEST(bytes_and_factors_on_the_device)
{
    Matrix<int8_t> a(CUDA_R_8I, M, K, 1), b(CUDA_R_8I, K, N, 2), narrow(CUDA_R_8I, M, N, 3);
    Matrix<int> c(CUDA_R_32I, M, N, 4), d(CUDA_R_32I, M, N, 5);
    Product whole(CUBLAS_COMPUTE_32I, CUDA_R_32I);
    whole.set(CUBLASLT_MATMUL_DESC_POINTER_MODE, CUBLASLT_POINTER_MODE_DEVICE);
    CHECK_OK(whole.run(c.at, a, b, c.at + 1, c, d));
    holds(d, AT { return c.at[0] * dot(a, b, item, i, j) + c.at[1] * c(item, i, j); });

    Matrix<float> factors(CUDA_R_32F, M, 1, 0);
    for (int i = 0; i < M; i++)
        factors.at[i] = 2.25f * i;
    Product rounded(CUBLAS_COMPUTE_32I, CUDA_R_32F);
    rounded.set(CUBLASLT_MATMUL_DESC_POINTER_MODE, CUBLASLT_POINTER_MODE_ALPHA_DEVICE_VECTOR_BETA_ZERO);
    CHECK_OK(rounded.run(factors.at, a, b, nullptr, narrow, narrow));
    holds(narrow, AT { return fmin(fmax(rint(2.25 * i * dot(a, b, item, i, j)), -128), 127); });
}

TEST(the_heuristic_offers_only_what_can_run)
{
    Matrix<double> a(CUDA_R_64F, M, K, 1), b(CUDA_R_64F, K, N, 2), d(CUDA_R_64F, M, N, 3);
    Product product(CUBLAS_COMPUTE_64F, CUDA_R_64F);
    cublasLtMatmulPreference_t preference;
    cublasLtMatmulHeuristicResult_t results[2];
    int found = -1, value = 0;
    size_t size = 0;
    CHECK_OK(cublasLtMatmulPreferenceCreate(&preference));
    auto ask = [&](cublasLtMatrixLayout_t second) {
        return cublasLtMatmulAlgoGetHeuristic(product.handle, product.descriptor, &a.layout, second, &d.layout,
                                              &d.layout, preference, 2, results, &found);
    };
    CHECK_OK(ask(&b.layout));
    CHECK(found == 1 && !results[0].state && !results[0].workspaceSize);
    CHECK_EQ(ask(&a.layout), CUBLAS_STATUS_INVALID_VALUE);
    b.set(CUBLASLT_MATRIX_LAYOUT_ORDER, CUBLASLT_ORDER_COL32);
    CHECK_EQ(ask(&b.layout), CUBLAS_STATUS_NOT_SUPPORTED);
    CHECK_EQ(found, 0);
    CHECK_OK(cublasLtMatmulDescGetAttribute(product.descriptor, CUBLASLT_MATMUL_DESC_COMPUTE_TYPE, &value, 4, &size));
    CHECK(value == CUBLAS_COMPUTE_64F && size == 4);
    CHECK_EQ(cublasLtMatmulPreferenceSetAttribute(preference, CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES, &value, 4),
             CUBLAS_STATUS_INVALID_VALUE);
    CHECK_OK(cublasLtMatmulPreferenceDestroy(preference));
}

TEST(a_transform_converts_and_transposes)
{
    Matrix<int8_t> a(CUDA_R_8I, N, M, 1);
    Matrix<half> b(CUDA_R_16F, M, N, 2);
    Matrix<float> d(CUDA_R_32F, M, N, 3, true);
    Product product;
    cublasLtMatrixTransformDesc_t transform;
    cublasOperation_t flip = CUBLAS_OP_T;
    CHECK_OK(cublasLtMatrixTransformDescCreate(&transform, CUDA_R_32F));
    CHECK_OK(
        cublasLtMatrixTransformDescSetAttribute(transform, CUBLASLT_MATRIX_TRANSFORM_DESC_TRANSA, &flip, sizeof flip));
    CHECK_OK(cublasLtMatrixTransform(product.handle, transform, &two, a.at, &a.layout, &three, b.at, &b.layout, d.at,
                                     &d.layout, nullptr));
    CHECK_CUDA(cudaDeviceSynchronize());
    holds(d, AT { return 2 * a(item, j, i) + 3 * b(item, i, j); });
    CHECK_OK(cublasLtMatrixTransformDescDestroy(transform));
}

TEST(xt_takes_the_hosts_arrays_and_waits)
{
    cublasXtHandle_t xt;
    int device = 0, absent = 99;
    // 2 by 3 with a gap, and 3 by 1.
    float a[] = {1, 2, -9, 3, 4, -9, 5, 6}, x[] = {1, 10, 100}, y[] = {1, 1}, square[] = {1, 1, 7, 1}, one = 1;
    REQUIRE(!cublasXtCreate(&xt));
    auto gemm = [&] { return cublasXtSgemm(xt, CUBLAS_OP_N, CUBLAS_OP_T, 2, 1, 3, &one, a, 3, x, 1, &two, y, 2); };
    CHECK_EQ(gemm(), CUBLAS_STATUS_NOT_INITIALIZED);
    CHECK_EQ(cublasXtDeviceSelect(xt, 1, &absent), CUBLAS_STATUS_INVALID_VALUE);
    CHECK_OK(cublasXtDeviceSelect(xt, 1, &device));
    CHECK_OK(gemm());
    CHECK(y[0] == 533 && y[1] == 644);
    CHECK_OK(cublasXtSsyrk(xt, CUBLAS_FILL_MODE_LOWER, CUBLAS_OP_N, 2, 3, &one, a, 3, &zero, square, 2));
    CHECK(square[0] == 35 && square[1] == 44 && square[2] == 7 && square[3] == 56);
    float out[2] = {};
    CHECK_OK(cublasXtStrmm(xt, CUBLAS_SIDE_RIGHT, CUBLAS_FILL_MODE_UPPER, CUBLAS_OP_N, CUBLAS_DIAG_NON_UNIT, 1, 2, &one,
                           a, 3, x, 1, out, 1));
    CHECK(out[0] == 1 && out[1] == 43);
    CHECK_OK(cublasXtStrsm(xt, CUBLAS_SIDE_RIGHT, CUBLAS_FILL_MODE_UPPER, CUBLAS_OP_N, CUBLAS_DIAG_NON_UNIT, 1, 2, &one,
                           a, 3, out, 1));
    CHECK(out[0] == 1 && out[1] == 10);
    CHECK_OK(cublasXtDestroy(xt));
}
