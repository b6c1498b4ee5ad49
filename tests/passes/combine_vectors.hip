// fires: cpu
extern "C" __global__ void combine_vectors(const int *in, int *out, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x, value = in[i];
    if (value & 1)
        out[2 * i] = value;
    if (value & 1)
        out[2 * i + 1] = n;
}
