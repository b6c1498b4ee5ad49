// fires: cpu
extern "C" __global__ void sum_series(const int *in, int *out, int)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int sum = 0;
    for (int k = 0, count = in[i]; k < count; k++)
        sum += k * k;
    out[i] = sum;
}
