// cuSOLVER's sparse solvers and orderings.
// test-flags: -lcusolver -lcusparse
#include <cusolverRf.h>
#include <cusolverSp_LOWLEVEL_PREVIEW.h>

#include <complex>
#include <vector>

#include "test.h"

#define CHECK_OK(call) CHECK_EQ((int)(call), 0)

using Complex = std::complex<double>;

template <class T> struct Managed {
    using value_type = T;
    T *allocate(size_t count)
    {
        T *at;
        CHECK_CUDA(cudaMallocManaged(&at, count * sizeof(T)));
        return at;
    }
    void deallocate(T *at, size_t) { CHECK_CUDA(cudaFree(at)); }
};
template <class T> using Vector = std::vector<T, Managed<T>>;

static cuDoubleComplex *raw(Vector<Complex> &values)
{
    return (cuDoubleComplex *)values.data();
}

// A matrix whose indices start at 1, and a system whose solution is known.
struct System {
    cusolverSpHandle_t handle;
    cusparseMatDescr_t style;
    int m, n, count;
    Vector<int> starts = {1}, columns;
    Vector<Complex> values, b, x;

    template <class F> System(int rows, int width, F element) : m(rows), n(width), b(rows), x(width)
    {
        CHECK_OK(cusolverSpCreate(&handle));
        CHECK_OK(cusparseCreateMatDescr(&style));
        CHECK_OK(cusparseSetMatIndexBase(style, CUSPARSE_INDEX_BASE_ONE));
        for (int i = 0; i < m; i++) {
            for (int j = 0; j < n; j++)
                if (Complex value = element(i, j); value != 0.0) {
                    columns.push_back(j + 1);
                    values.push_back(value);
                    b[i] += value * Complex(j, 1);
                }
            starts.push_back((count = (int)values.size()) + 1);
        }
    }
    ~System()
    {
        CHECK_OK(cusparseDestroyMatDescr(style));
        CHECK_OK(cusolverSpDestroy(handle));
    }

    void check_solution()
    {
        for (int j = 0; j < n; j++)
            REQUIRE(CHECK_NEAR(abs(x[j] - Complex(j, 1)), 0, 1e-9));
        x.assign(n, 0);
    }
};

#define PATTERN(s) s.starts.data(), s.columns.data()
#define MATRIX(s) s.count, s.style, raw(s.values), PATTERN(s)

static Complex hermitian(int i, int j)
{
    return i == j ? 40 : (i * j + 3 * (i + j)) % 11 ? 0 : Complex(1, (i - j) / 40.0);
}

// Its diagonal is mostly zero.
static Complex general(int i, int j)
{
    return j == (7 * i + 3) % 40 ? 30 : (i + 5 * j) % 13 ? 0 : Complex(1, i / 40.0);
}

TEST(systems_are_solved_in_every_form)
{
    for (int reorders = 0; reorders < 2; reorders++)
        for (auto solve :
             {cusolverSpZcsrlsvchol, cusolverSpZcsrlsvcholHost, cusolverSpZcsrlsvqr, cusolverSpZcsrlsvqrHost}) {
            bool is_qr = solve == cusolverSpZcsrlsvqr || solve == cusolverSpZcsrlsvqrHost;
            System s(40, 40, is_qr ? general : hermitian);
            for (int i = 0; !is_qr && i < s.m; i++) // the upper triangle is ignored
                if (s.columns[s.starts[i + 1] - 2] > i + 1)
                    s.values[s.starts[i + 1] - 2] = 1e9;
            int singular = 0;
            CHECK_OK(solve(s.handle, s.m, MATRIX(s), raw(s.b), 1e-12, reorders, raw(s.x), &singular));
            CHECK_EQ(singular, -1);
            s.check_solution();
        }
}

TEST(singular_and_bad_matrices_are_reported)
{
    System s(3, 3, [](int i, int j) { return i == 2 || j == 2 ? i == j : 2; });
    float values[] = {1, 2, 2, 4, 1}, b[] = {1, 1, 1}, x[3];
    int singular = -1;
    for (auto solve : {cusolverSpScsrlsvcholHost, cusolverSpScsrlsvqrHost}) {
        CHECK_OK(solve(s.handle, 3, 5, s.style, values, PATTERN(s), b, 1e-6f, 0, x, &singular));
        CHECK_EQ(singular, 1);
        CHECK_EQ(solve(s.handle, 3, 4, s.style, values, PATTERN(s), b, 0, 0, x, &singular),
                 CUSOLVER_STATUS_INVALID_VALUE);
    }
    cusolverRfHandle_t refactoring;
    CHECK_EQ(cusolverRfCreate(&refactoring), CUSOLVER_STATUS_NOT_SUPPORTED);
}

TEST(factorisations_in_steps)
{
    System square(40, 40, hermitian), tall(55, 40, general);
    csrcholInfo_t cholesky;
    csrqrInfoHost_t qr;
    int pivot = 0;
    CHECK_OK(cusolverSpCreateCsrcholInfo(&cholesky));
    CHECK_OK(cusolverSpXcsrcholAnalysis(square.handle, 40, square.count, square.style, PATTERN(square), cholesky));
    CHECK_EQ(cusolverSpZcsrcholZeroPivot(square.handle, cholesky, 0, &pivot), CUSOLVER_STATUS_INVALID_VALUE);
    CHECK_OK(cusolverSpZcsrcholFactor(square.handle, 40, MATRIX(square), cholesky, nullptr));
    CHECK_OK(cusolverSpZcsrcholSolve(square.handle, 40, raw(square.b), raw(square.x), cholesky, nullptr));
    square.check_solution();
    CHECK_OK(cusolverSpDestroyCsrcholInfo(cholesky));

    for (int j = 0; j < 40; j++)
        tall.b[j] -= Complex(0, 2) * Complex(j, 1);
    CHECK_OK(cusolverSpCreateCsrqrInfoHost(&qr));
    CHECK_OK(cusolverSpZcsrqrSetupHost(tall.handle, 55, 40, MATRIX(tall), {0, 2}, qr));
    CHECK_OK(cusolverSpZcsrqrFactorHost(tall.handle, 55, 40, tall.count, nullptr, nullptr, qr, nullptr));
    CHECK_OK(cusolverSpZcsrqrZeroPivotHost(tall.handle, qr, 1e-12, &pivot));
    CHECK_EQ(pivot, -1);
    CHECK_OK(cusolverSpZcsrqrSolveHost(tall.handle, 55, 40, raw(tall.b), raw(tall.x), qr, nullptr));
    tall.check_solution();
    CHECK_OK(cusolverSpDestroyCsrqrInfoHost(qr));
}

TEST(two_shuffled_chains_become_a_band)
{
    auto element = [](int i, int j) {
        int a = 7 * i % 30, b = 7 * j % 30;
        return abs(a - b) <= 1 && a / 15 == b / 15 ? Complex(i, j + 1) : 0;
    };
    System s(30, 30, element), lopsided(40, 40, general);
    std::vector<int> order(30), map;
    for (int i = 0; i < s.count; i++)
        map.push_back(i);
    for (System *each : {&s, &lopsided}) {
        int is_symmetric = -1;
        CHECK_OK(cusolverSpXcsrissymHost(s.handle, each->m, each->count, s.style, each->starts.data(),
                                         each->starts.data() + 1, each->columns.data(), &is_symmetric));
        CHECK_EQ(is_symmetric, each == &s);
    }
    CHECK_OK(cusolverSpXcsrsymrcmHost(s.handle, 30, s.count, s.style, PATTERN(s), order.data()));
    CHECK_OK(cusolverSpXcsrpermHost(s.handle, 30, 30, s.count, s.style, PATTERN(s), order.data(), order.data(),
                                    map.data(), nullptr));
    CHECK_EQ(s.starts[30], s.count + 1);
    for (int i = 0; i < 30; i++)
        for (int at = s.starts[i] - 1; at < s.starts[i + 1] - 1; at++)
            REQUIRE(CHECK(abs(s.columns[at] - 1 - i) <= 1 &&
                          s.values[map[at]] == element(order[i], order[s.columns[at] - 1])));
}
