// fires: nvidia
extern "C" __global__ void inline_maths(const int *in, int *out, int)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = __float_as_int(sinf((float)in[i]));
}
