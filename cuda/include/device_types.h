/* The directions of rounding. */
#ifndef ROSEHIP_CUDA_DEVICE_TYPES_H
#define ROSEHIP_CUDA_DEVICE_TYPES_H
#define __DEVICE_TYPES_H__

#include "host_defines.h"

enum cudaRoundMode { cudaRoundNearest, cudaRoundZero, cudaRoundPosInf, cudaRoundMinInf };

#endif
