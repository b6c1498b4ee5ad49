// fires: cpu
extern "C" __global__ void finish_vectors(const int *in, int *out, int)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = in[i] + 1;
}
