// fires: cpu
extern "C" __global__ void copy_for_full_warps(const int *in, int *out, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < 40 * n)
        out[i] = in[i] + 1;
}
