// fires: cpu
extern "C" __global__ void unroll_row_loops(const int *in, int *out, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float sum = 0;
    for (int k = 0; k < n; k++)
        sum = sum / 2 + (float)in[i * n + k];
    out[i] = (int)sum;
}
