/* MTGP32's sets of parameters. */
#ifndef ROSEHIP_CUDA_CURAND_MTGP32DC_P_11213_H
#define ROSEHIP_CUDA_CURAND_MTGP32DC_P_11213_H

#include <rocrand/rocrand_mtgp32_11213.h>

#endif
