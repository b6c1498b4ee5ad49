// fires: nvidia
extern "C" __global__ void window_interiors(const int *in, int *out, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int sum = 0;
    for (int k = max(i - 2, 0); k <= min(i + 2, 40 * n); k++)
        sum += in[k];
    out[i] = sum;
}
