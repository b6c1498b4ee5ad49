/* AMD's libraries of headers have paths for NVIDIA's compiler, which they must not take. They come between this file
 * and restore_cuda.h, inside enter_hip.h. Rosehip's headers that they use are read first, while this is still CUDA. */
#include <cuda_fp16.h>
#include <cuda_runtime.h>
#include <hip/hip_runtime.h>

/* rocPRIM expects hip_runtime.h to bring these, as it does for hipcc. */
#include <chrono>
#include <thread>
#include <tuple>

#ifndef __ROSEHIP_HAS_HELPED_ROCPRIM
#define __ROSEHIP_HAS_HELPED_ROCPRIM
/* It adds pairs, as only HIP's can be. A template yields to an operator of the program's own. */
namespace rocprim
{
template <class = void> __host__ __device__ uint2 operator+(const uint2 &a, const uint2 &b)
{
    return make_uint2(a.x + b.x, a.y + b.y);
}
} // namespace rocprim

/* Its host code chooses sizes by the chip's name, and must choose those that its kernels were compiled with. */
inline hipError_t __rosehip_properties_as_compiled(hipDeviceProp_t *properties, int device)
{
    hipError_t error = hipGetDeviceProperties(properties, device);
    if (error == hipSuccess)
        __builtin_strcpy(properties->gcnArchName, "gfx1030");
    return error;
}
#endif
#pragma push_macro("hipGetDeviceProperties")
#undef hipGetDeviceProperties
#define hipGetDeviceProperties __rosehip_properties_as_compiled

#pragma push_macro("__CUDACC__")
#pragma push_macro("__NVCC__")
#pragma push_macro("__CUDA_ARCH__")
#undef __CUDACC__
#undef __NVCC__
#undef __CUDA_ARCH__

/* Or each use of a TempStorage would get a warning. */
#pragma push_macro("deprecated")
#define deprecated(why)

/* Their kernels rely on lockstep, as HIP's may. Clang hands this attribute's text on to the compiler. */
#ifdef __HIP__
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wunknown-assumption"
#pragma clang attribute __rosehip.push([[omp::assume("rosehip_hip_library")]], apply_to = function)
#pragma clang diagnostic pop
#endif
