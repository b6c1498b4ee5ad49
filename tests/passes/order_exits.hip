// fires: nvidia
extern "C" __global__ void order_exits(const int *in, int *out, int)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x, sum = 0;
    for (int k = 0; k < (in[i] & 63); k++)
        sum += in[in[k] & 255];
    out[i] = sum;
}
