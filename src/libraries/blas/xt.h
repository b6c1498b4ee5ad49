/* cuBLASXt. */
#ifndef RH_LIBRARIES_BLAS_XT_H
#define RH_LIBRARIES_BLAS_XT_H

#include "libraries/blas/blas.h"

#define rh_cublas_xt_status rh_cublas_status

enum rh_status rh_xt_create(struct rh_blas_call *call);
enum rh_status rh_xt_select(struct rh_blas_call *call);
enum rh_status rh_xt_set_block(struct rh_blas_call *call);
enum rh_status rh_xt_get_block(struct rh_blas_call *call);
enum rh_status rh_xt_set_pinning(struct rh_blas_call *call);
enum rh_status rh_xt_get_pinning(struct rh_blas_call *call);
enum rh_status rh_xt_perform(struct rh_blas_call *call);

#endif
