/* cuSOLVER for dense matrices: factorisations, linear systems, eigenvalues and singular values. */
#ifndef ROSEHIP_CUDA_CUSOLVERDN_H
#define ROSEHIP_CUDA_CUSOLVERDN_H
#define CUSOLVERDN_H_

#include <stdio.h>

#include "cublas_v2.h"
#include "cusolver_common.h"

typedef struct cusolverDnContext *cusolverDnHandle_t;
typedef struct cusolverDnParams *cusolverDnParams_t;
typedef struct syevjInfo *syevjInfo_t;
typedef struct gesvdjInfo *gesvdjInfo_t;

typedef enum {
    CUSOLVERDN_GETRF,
    CUSOLVERDN_POTRF,
} cusolverDnFunction_t;

__ROSEHIP_API_BEGIN
#include <detail/cusolver/functions.h>
__ROSEHIP_API_END

#endif
