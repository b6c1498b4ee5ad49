// fires: cpu nvidia
extern "C" __global__ void alias_scopes(const int *in, int *out, int)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = in[i] + 1;
    out[i + 4096] = in[i] + 2;
}
