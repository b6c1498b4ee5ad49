/* CUDA: the kernel language and the host interface. nvcc includes this ahead of every source. */
#ifndef ROSEHIP_CUDA_RUNTIME_H
#define ROSEHIP_CUDA_RUNTIME_H
#define __CUDA_RUNTIME_H__

#include <hip/hip_runtime.h>

#endif
