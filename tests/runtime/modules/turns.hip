#include <hip/hip_runtime.h>

__device__ unsigned factor = 3;

#define TURN(digit)                                                                                                    \
    extern "C" __global__ void turn##digit(unsigned *value)                                                            \
    {                                                                                                                  \
        *value = *value * factor + (digit);                                                                            \
    }

TURN(0)
TURN(1)
TURN(2)
TURN(3)
TURN(4)
TURN(5)
TURN(6)
TURN(7)
