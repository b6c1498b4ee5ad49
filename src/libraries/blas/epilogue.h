/* What follows a product in cuBLASLt. Host code and kernels share this file. */
#ifndef RH_LIBRARIES_BLAS_EPILOGUE_H
#define RH_LIBRARIES_BLAS_EPILOGUE_H

#include "libraries/common/view.h"

/* The bits of cublasLtEpilogue_t. */
enum {
    RH_RELU = 2,
    RH_ADD_BIAS = 4,
    RH_RELU_SLOPE = 8,
    RH_SUM_RESULT = 16,
    RH_GELU = 32,
    RH_GELU_SLOPE = 64,
    RH_HAS_AUX = 128,
    RH_SUM_A = 256,
    RH_SUM_B = 512,
};

enum rh_small_float { RH_NOT_SMALL, RH_E4M3, RH_E5M2 };

/* Element (i, j) of an item is at item * stride + i * down + j * across. Small floats have the type RH_F16, which holds
 * them all, but take a byte each. */
struct rh_lt_matrix {
    void *address;
    int64_t rows, columns, down, across, stride;
    enum rh_number type;
    enum rh_small_float small;
};

/* d = activation(alpha input + beta c + bias). A scale that is NULL is 1. */
struct rh_epilogue {
    struct rh_lt_matrix input, c, d, bias, aux;
    struct rh_lt_matrix alphas, betas; /* a factor for each row, in the place of the scalar */
    struct rh_scalar alpha, beta;
    const float *a_scale, *b_scale, *c_scale, *d_scale, *aux_scale;
    float *d_largest, *aux_largest;
    int64_t batch;
    unsigned steps;
    bool keeps_result; /* in `input` too, for the kernels that follow */
};

#endif
