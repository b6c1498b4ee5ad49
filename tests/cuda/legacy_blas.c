// cublas.h, from C.
// test-flags: -lcublas
#include <cublas.h>

#include "test.h"

TEST(options_are_letters_and_results_are_returned)
{
    float host[] = {1, 2, 3, 4, 5, 6, 7, 8}, *a;
    REQUIRE(!cublasInit() && !cublasAlloc(8, sizeof *a, (void **)&a));
    CHECK_EQ(cublasSetVector(8, sizeof *a, host, 1, a, 1), CUBLAS_STATUS_SUCCESS);
    CHECK_EQ(cublasSdot(4, a, 1, a + 4, 1), 70);
    cublasStrmm('l', 'L', 't', 'N', 2, 2, 2, a, 2, a + 4, 2);
    CHECK_EQ(cublasIsamax(8, a, 1), 8);
    cublasCscal(1, make_cuComplex(0, 1), (cuComplex *)a, 1);
    CHECK_EQ(cublasGetError(), CUBLAS_STATUS_SUCCESS);
    CHECK_EQ(cublasGetVector(8, sizeof *a, a, 1, host, 1), CUBLAS_STATUS_SUCCESS);
    const float expected[] = {-2, 1, 3, 4, 34, 48, 46, 64};
    for (int i = 0; i < 8; i++)
        CHECK_EQ(host[i], expected[i]);

    cublasSgemv('x', 1, 1, 1, a, 1, a, 1, 0, a + 4, 1);
    CHECK_EQ(cublasGetError(), CUBLAS_STATUS_INVALID_VALUE);
    CHECK_EQ(cublasGetError(), CUBLAS_STATUS_SUCCESS);
    CHECK_EQ(cublasFree(a), CUBLAS_STATUS_SUCCESS);
}
