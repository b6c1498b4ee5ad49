// fires: cpu
// launch: --grid 1
extern "C" __global__ void cut_long_blocks(const int *in, int *out, int)
{
    unsigned t = threadIdx.x;
#pragma unroll
    for (int k = 0; k < 128; k++)
        out[256 * k + t] = in[256 * k + t] + k;
}
