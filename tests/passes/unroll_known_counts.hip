// fires: nvidia
extern "C" __global__ void unroll_known_counts(const int *in, int *out, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int sum = 0;
    for (int k = 0; k < 3; k++)
        for (int j = 0; j < n; j++)
            sum += in[i + k * j];
    out[i] = sum;
}
