// fires: cpu
extern "C" __global__ void anchor_vectors(const int *in, int *out, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = 3 * in[i] + in[i / n];
}
