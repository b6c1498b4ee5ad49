/* The macros that launch kernels, today's and those of 2016. */
#ifndef ROSEHIP_DETAIL_LAUNCH_H
#define ROSEHIP_DETAIL_LAUNCH_H

#include <hip/hip_runtime_api.h>

#ifdef HIP_TEMPLATE_KERNEL_LAUNCH
/* The default for Kernel lets the arguments choose among overloads and templates. */
template <class... Arguments, class Kernel = void (*)(Arguments...)>
inline void hipLaunchKernelGGL(Kernel kernel, const dim3 &grid, const dim3 &block, uint32_t shared, hipStream_t stream,
                               Arguments... arguments)
{
    kernel<<<grid, block, shared, stream>>>(arguments...);
}
#else
/* In two steps, so that a macro may stand for several of the arguments. */
#define hipLaunchKernelGGL(kernel, ...) __ROSEHIP_LAUNCH((kernel), __VA_ARGS__)
#define __ROSEHIP_LAUNCH(kernel, grid, block, shared, stream, ...)                                                     \
    do {                                                                                                               \
        kernel<<<(grid), (block), (shared), (stream)>>>(__VA_ARGS__);                                                  \
    } while (0)
#endif

/* A kernel of 2016 takes a hipLaunchParm first, which tells this form from the function of the same name. */
template <class... Parameters, class... Arguments>
inline void hipLaunchKernel(void (*kernel)(hipLaunchParm, Parameters...), dim3 grid, dim3 block, size_t shared,
                            hipStream_t stream, Arguments... arguments)
{
    kernel<<<grid, block, shared, stream>>>(hipLaunchParm(), arguments...);
}

#endif
