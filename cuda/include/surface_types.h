/* Surfaces: arrays that kernels read and write. */
#ifndef ROSEHIP_CUDA_SURFACE_TYPES_H
#define ROSEHIP_CUDA_SURFACE_TYPES_H

#include "detail/common_types.h"
#include "driver_types.h"

#define cudaSurfaceType1D 0x1
#define cudaSurfaceType1DLayered 0xf1
#define cudaSurfaceType2D 0x2
#define cudaSurfaceType2DLayered 0xf2
#define cudaSurfaceType3D 0x3
#define cudaSurfaceTypeCubemap 0xc
#define cudaSurfaceTypeCubemapLayered 0xfc

typedef enum cudaSurfaceBoundaryMode {
    cudaBoundaryModeZero = 0,
    cudaBoundaryModeClamp = 1,
    cudaBoundaryModeTrap = 2,
} cudaSurfaceBoundaryMode;

typedef enum cudaSurfaceFormatMode {
    cudaFormatModeForced = 0,
    cudaFormatModeAuto = 1,
} cudaSurfaceFormatMode;
typedef unsigned long long cudaSurfaceObject_t;

#endif
