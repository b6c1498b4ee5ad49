// fires: nvidia
extern "C" __global__ void unroll_wholly(const int *in, int *out, int)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int sum = 0;
    for (int k = 0; k < 128; k++)
        sum = (sum ^ in[i + k]) + k;
    out[i] = sum;
}
