/* cuBLAS, with the short names of its functions: cublasSgemm stands for cublasSgemm_v2. */
#ifndef ROSEHIP_CUDA_CUBLAS_V2_H
#define ROSEHIP_CUDA_CUBLAS_V2_H
#define CUBLAS_V2_H_

#include "cublas_api.h"

#include <detail/cublas/short_names.h>

#endif
