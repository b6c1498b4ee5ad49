// A kernel that hipcc accepts and no device can run.
#include <hip/hip_runtime.h>

extern "C" __global__ void hoard(int *out, int at)
{
    volatile int huge[200000];
    huge[at] = at;
    *out = huge[*out];
}
