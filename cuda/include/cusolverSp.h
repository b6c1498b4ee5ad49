/* cuSOLVER for sparse matrices: linear systems and orderings. */
#ifndef ROSEHIP_CUDA_CUSOLVERSP_H
#define ROSEHIP_CUDA_CUSOLVERSP_H
#define CUSOLVERSP_H_

#include <stdint.h>

#include "cublas_v2.h"
#include "cusolver_common.h"
#include "cusparse.h"

typedef struct cusolverSpContext *cusolverSpHandle_t;
typedef struct csrqrInfo *csrqrInfo_t;
typedef struct csrqrInfoHost *csrqrInfoHost_t;
typedef struct csrcholInfo *csrcholInfo_t;
typedef struct csrcholInfoHost *csrcholInfoHost_t;
typedef struct csrluInfoHost *csrluInfoHost_t;

__ROSEHIP_API_BEGIN
#include <detail/cusolver_sp/functions.h>
__ROSEHIP_API_END

#endif
