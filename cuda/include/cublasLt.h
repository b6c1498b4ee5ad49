/* Rosehip has no cuBLASLt. Many programs include this file and call only cuBLAS. */
#ifndef ROSEHIP_CUDA_CUBLASLT_H
#define ROSEHIP_CUDA_CUBLASLT_H

#pragma message("Rosehip does not support cuBLASLt: none of its functions is declared")

#include "cublas_api.h"

#endif
