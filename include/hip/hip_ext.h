/* AMD's launches that record events. The module forms count the grid in threads, not in blocks. */
#ifndef HIP_INCLUDE_HIP_HIP_EXT_H
#define HIP_INCLUDE_HIP_HIP_EXT_H

#include <hip/hip_runtime.h>

__ROSEHIP_API_BEGIN

hipError_t hipExtModuleLaunchKernel(hipFunction_t function, uint32_t threadsX, uint32_t threadsY, uint32_t threadsZ,
                                    uint32_t blockX, uint32_t blockY, uint32_t blockZ, size_t sharedBytes,
                                    hipStream_t stream, void **kernelParams, void **extra,
                                    hipEvent_t start __ROSEHIP_DEFAULT(__ROSEHIP_NULL),
                                    hipEvent_t stop __ROSEHIP_DEFAULT(__ROSEHIP_NULL),
                                    uint32_t flags __ROSEHIP_DEFAULT(0));
hipError_t hipHccModuleLaunchKernel(hipFunction_t function, uint32_t threadsX, uint32_t threadsY, uint32_t threadsZ,
                                    uint32_t blockX, uint32_t blockY, uint32_t blockZ, size_t sharedBytes,
                                    hipStream_t stream, void **kernelParams, void **extra,
                                    hipEvent_t start __ROSEHIP_DEFAULT(__ROSEHIP_NULL),
                                    hipEvent_t stop __ROSEHIP_DEFAULT(__ROSEHIP_NULL));

__ROSEHIP_API_END

#ifdef __cplusplus
template <typename... Parameters, typename... Arguments>
inline void __rosehip_launch_with_events(void (*kernel)(Parameters...), const dim3 &grid, const dim3 &block,
                                         uint32_t sharedBytes, hipStream_t stream, hipEvent_t start, hipEvent_t stop,
                                         uint32_t flags, Arguments... arguments)
{
    [&](Parameters... converted) {
        void *pointers[] = {(void *)__builtin_addressof(converted)..., nullptr};
        (void)hipExtLaunchKernel((const void *)kernel, grid, block, pointers, sharedBytes, stream, start, stop,
                                 (int)flags);
    }(static_cast<Parameters>(arguments)...);
}

/* The default for Kernel lets the arguments choose among overloads and templates. */
template <typename... Arguments, typename Kernel = void (*)(Arguments...)>
inline void hipExtLaunchKernelGGL(Kernel kernel, const dim3 &grid, const dim3 &block, uint32_t sharedBytes,
                                  hipStream_t stream, hipEvent_t start, hipEvent_t stop, uint32_t flags,
                                  Arguments... arguments)
{
    __rosehip_launch_with_events(kernel, grid, block, sharedBytes, stream, start, stop, flags, arguments...);
}
#endif

#endif
