/* Makes the states of MTGP32 for kernels. */
#ifndef HIPRAND_MTGP32_HOST_H
#define HIPRAND_MTGP32_HOST_H

#ifdef __cplusplus
#include <hiprand/hiprand_kernel.h>

inline hiprandStatus_t hiprandMakeMTGP32Constants(const mtgp32_params_fast_t sets[], mtgp32_kernel_params_t *copy)
{
    return rocrand_make_constant(sets, copy) ? HIPRAND_STATUS_ALLOCATION_FAILED : HIPRAND_STATUS_SUCCESS;
}

inline hiprandStatus_t hiprandMakeMTGP32KernelState(hiprandStateMtgp32_t *states, const mtgp32_params_fast_t sets[],
                                                    mtgp32_kernel_params_t *, int count, unsigned long long seed)
{
    return rocrand_make_state_mtgp32(states, sets, count, seed) ? HIPRAND_STATUS_ALLOCATION_FAILED
                                                                : HIPRAND_STATUS_SUCCESS;
}
#endif

#endif
