/* Makes the states of MTGP32 for kernels. */
#ifndef ROSEHIP_CUDA_CURAND_MTGP32_HOST_H
#define ROSEHIP_CUDA_CURAND_MTGP32_HOST_H

#include "curand_kernel.h"

#ifdef __cplusplus
inline curandStatus_t curandMakeMTGP32Constants(const mtgp32_params_fast_t sets[], mtgp32_kernel_params_t *copy)
{
    return rocrand_make_constant(sets, copy) ? CURAND_STATUS_INITIALIZATION_FAILED : CURAND_STATUS_SUCCESS;
}

inline curandStatus_t curandMakeMTGP32KernelState(curandStateMtgp32_t *states, const mtgp32_params_fast_t sets[],
                                                  mtgp32_kernel_params_t *, int count, unsigned long long seed)
{
    return rocrand_make_state_mtgp32((rocrand_state_mtgp32 *)states, sets, count, seed)
               ? CURAND_STATUS_INITIALIZATION_FAILED
               : CURAND_STATUS_SUCCESS;
}
#endif

#endif
