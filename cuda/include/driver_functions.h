/* Constructors of the types that describe copies. */
#ifndef ROSEHIP_CUDA_DRIVER_FUNCTIONS_H
#define ROSEHIP_CUDA_DRIVER_FUNCTIONS_H

#include "driver_types.h"

__ROSEHIP_HD cudaPitchedPtr make_cudaPitchedPtr(void *ptr, size_t pitch, size_t xsize, size_t ysize)
{
    cudaPitchedPtr result = {ptr, pitch, xsize, ysize};
    return result;
}

__ROSEHIP_HD cudaExtent make_cudaExtent(size_t width, size_t height, size_t depth)
{
    cudaExtent result = {width, height, depth};
    return result;
}

__ROSEHIP_HD cudaPos make_cudaPos(size_t x, size_t y, size_t z)
{
    cudaPos result = {x, y, z};
    return result;
}

#endif
