/* The keywords of the kernel language, which mean nothing to a host compiler, and calling conventions. */
#ifndef ROSEHIP_CUDA_HOST_DEFINES_H
#define ROSEHIP_CUDA_HOST_DEFINES_H
#define __HOST_DEFINES_H__

#include <hip/detail/qualifiers.h>

#define CUDARTAPI
#define CUDART_CB

#endif
