#include <hip/hip_runtime.h>

#ifndef FACTOR
#define FACTOR 0 // the build must say
#endif

__device__ int scale(int value)
{
    return FACTOR * value;
}
