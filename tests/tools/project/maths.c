/* Passes numbers through each of the maths libraries, and prints 42. With an argument, a matrix is too small. */
#include <hipblas/hipblas.h>
#include <hipfft/hipfft.h>
#include <hiprand/hiprand.h>
#include <hipsolver/hipsolver.h>
#include <rocfft/rocfft.h>
#include <rocrand/rocrand.h>
#include <rocsolver/rocsolver.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    (void)argv;
    const double columns[] = {1, 2, 3, 4}, one = 1, zero = 0;
    double *a, *square, last[2];
    hipfftDoubleComplex *spectrum;
    int *info, version, ld = argc > 1 ? 3 : 2;
    hipblasHandle_t blas;
    rocblas_handle solver;
    hipfftHandle plan;
    /* A A' has the rows 10 14 and 14 20, and the transform of those numbers begins with their sum, 58. Its LU factors
     * begin with 14. */
    if (hipMalloc((void **)&a, sizeof columns) || hipMalloc((void **)&square, sizeof columns) ||
        hipMalloc((void **)&spectrum, 3 * sizeof *spectrum) || hipMalloc((void **)&info, 3 * sizeof *info) ||
        hipMemcpy(a, columns, sizeof columns, hipMemcpyHostToDevice) || hiprandGetVersion(&version) ||
        hipblasCreate(&blas) || rocblas_create_handle(&solver) || hipfftPlan1d(&plan, 4, HIPFFT_D2Z, 1) ||
        hipblasDgemm(blas, HIPBLAS_OP_N, HIPBLAS_OP_T, 2, 2, 2, &one, a, ld, a, 2, &zero, square, 2) ||
        hipfftExecD2Z(plan, square, spectrum) || rocsolver_dgetrf(solver, 2, 2, square, 2, info + 1, info) ||
        hipMemcpy(last, spectrum, sizeof *last, hipMemcpyDeviceToHost) ||
        hipMemcpy(last + 1, square, sizeof *last, hipMemcpyDeviceToHost))
        return 1;
    printf("%g\n", last[0] - last[1] - 2);
    return hipfftDestroy(plan) || rocblas_destroy_handle(solver) || hipblasDestroy(blas) || hipFree(a) ||
           hipFree(square) || hipFree(spectrum) || hipFree(info);
}
