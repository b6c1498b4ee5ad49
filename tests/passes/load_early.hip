// fires: nvidia
extern "C" __global__ void load_early(const int *in, int *out, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float quotient = (float)n / (float)in[i];
    out[i] = __float_as_int(quotient) + in[i + 4096];
}
