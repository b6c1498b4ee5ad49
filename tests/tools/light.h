/* Enough of HIP for the tests of the driver, which compile with -nogpuinc to save time. */
#ifndef RH_TESTS_TOOLS_LIGHT_H
#define RH_TESTS_TOOLS_LIGHT_H

#include <hip/hip_runtime_api.h>
#include <stdio.h>

#ifdef __HIP__
#undef __global__
#undef __device__
#define __global__ __attribute__((global))
#define __device__ __attribute__((device))

/* What the kernel stores, or a negated error code. */
static inline int run(void (*kernel)(int *))
{
    int *out = nullptr, value = 0;
    hipError_t error = hipMalloc((void **)&out, sizeof value);
    void *arguments[] = {&out};
    if (!error)
        error = hipLaunchKernel((const void *)kernel, dim3(1), dim3(1), arguments, 0, nullptr);
    if (!error)
        error = hipMemcpy(&value, out, sizeof value, hipMemcpyDeviceToHost);
    return error || (error = hipFree(out)) ? -error : value;
}
#endif

#endif
