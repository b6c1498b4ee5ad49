// fires: nvidia
extern "C" __global__ void unroll_strides(const int *in, int *out, int n)
{
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < 1000 * n; i += gridDim.x * blockDim.x)
        out[i] = in[i] + 1;
}
