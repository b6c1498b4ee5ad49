// The source of format2.co and format2.o, which stand for what users have stored. Never make those again:
// docs/internals/code-object-format.md says how they were made. This file is kept to be read.
#include <hip/hip_runtime.h>

// Each lane stores the sum of its warp's lane numbers, a product of bytes, and a number for its chip.
extern "C" __global__ void stored_for_chips(int *out)
{
    int sum = __lane_id();
    for (int distance = warpSize / 2; distance; distance /= 2)
        sum += __shfl_xor(sum, distance);
    sum = __builtin_amdgcn_sdot4(0x01020304, 0x01010101, sum, false);
    asm volatile("s_waitcnt lgkmcnt(0)");
#ifdef __gfx90a__
    sum += 10000;
#endif
    out[threadIdx.x] = sum;
}

extern "C" void launch_stored_for_chips(int *out)
{
    stored_for_chips<<<1, 64>>>(out);
}
