// fires: cpu
// without: segments unflatten-index
extern "C" __global__ void guess_shapes(const int *in, int *out, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = in[i / n];
}
