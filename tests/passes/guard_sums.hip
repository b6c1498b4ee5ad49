// fires: nvidia
extern "C" __global__ void guard_sums(const int *in, int *out, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x, sum = in[i], row = in[n & 15] & 63;
#pragma unroll
    for (int k = 1; k < 128; k++)
        sum = sum * 3 + in[i + k * row];
    out[i] = sum;
}
