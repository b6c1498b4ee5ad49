// fires: cpu
extern "C" __global__ void divide_as_floats(const int *in, int *out, int)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = in[i] * 1000003 / in[i + 1];
}
