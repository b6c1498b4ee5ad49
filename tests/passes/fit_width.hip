// fires: cpu
// launch: --block 8 --grid 8
extern "C" __global__ void fit_width(const int *in, int *out, int)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = in[in[i]] + in[in[i + 1]] + in[in[i + 2]] + in[in[i + 3]];
}
