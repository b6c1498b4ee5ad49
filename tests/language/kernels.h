/* Runs lambdas as kernels, and lets them check values where they compute them. */
#ifndef RH_TESTS_LANGUAGE_KERNELS_H
#define RH_TESTS_LANGUAGE_KERNELS_H

#include <hip/hip_runtime.h>

#include "test.h"

/* Zeroed memory that the host and kernels share, kept until the program ends. */
template <class T> T *shared_array(size_t count)
{
    void *memory = nullptr;
    if (!CHECK_HIP(hipHostMalloc(&memory, count * sizeof(T))))
        exit(EXIT_FAILURE);
    return static_cast<T *>(memset(memory, 0, count * sizeof(T)));
}

__device__ unsigned failed_line;

/* In a kernel. The launch that runs it reports the last line that failed. */
#define EXPECT(...)                                                                                                    \
    do {                                                                                                               \
        if (!(__VA_ARGS__))                                                                                            \
            failed_line = __LINE__;                                                                                    \
    } while (0)

inline bool finish_launch(const char *file, int line)
{
    unsigned failed = 0, none = 0;
    bool ran = CHECK_HIP(hipGetLastError()) && CHECK_HIP(hipDeviceSynchronize()) &&
               CHECK_HIP(hipMemcpyFromSymbol(&failed, failed_line, sizeof failed)) &&
               CHECK_HIP(hipMemcpyToSymbol(failed_line, &none, sizeof none));
    return test_check(ran, file, line, "the launch") && test_check(!failed, file, (int)failed, "in a kernel");
}

template <class Body> __global__ void run_body(Body body)
{
    body((blockIdx.x * blockDim.z + threadIdx.z) * blockDim.y * blockDim.x + threadIdx.y * blockDim.x + threadIdx.x);
}

/* Calls body(index) in each thread, and waits. */
template <class Body>
bool run(unsigned blocks, dim3 block, Body body, const char *file = __builtin_FILE(), int line = __builtin_LINE())
{
    run_body<<<blocks, block>>>(body);
    return finish_launch(file, line);
}

/* The same value, but unknown to the compiler, so that the device computes what follows from it. */
template <class T> __device__ T opaque(T value)
{
    volatile T copy = value;
    return copy;
}

inline int host_warp_size()
{
    int size = 0;
    CHECK_HIP(hipDeviceGetAttribute(&size, hipDeviceAttributeWarpSize, 0));
    return size;
}

/* SplitMix64's finaliser: well-mixed bits for any index. */
__host__ __device__ inline unsigned long long scramble(unsigned long long x)
{
    x = (x + 1) * 0x9e3779b97f4a7c15;
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
    x = (x ^ x >> 27) * 0x94d049bb133111eb;
    return x ^ x >> 31;
}

#endif
