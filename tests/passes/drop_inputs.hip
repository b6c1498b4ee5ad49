// fires: amd
extern "C" __global__ void drop_inputs(const int *in, int *out, int)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = in[i] + 1;
}
