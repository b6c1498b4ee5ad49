// fires: cpu
extern "C" __global__ void vectorise_threads(const int *in, int *out, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int sum = 0;
    for (int k = 0; k < n; k++)
        sum += in[i * 128 + k];
    out[i] = sum;
}
