// fires: cpu
extern "C" __global__ void vectors_for_groups(const int *in, int *out, int)
{
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = __shfl_xor(in[i], 1) ^ in[i / 4];
}
