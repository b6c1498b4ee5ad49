// fires: amd
extern "C" __global__ void optimise_waves(const int *in, int *out, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int sum = 0;
    for (int k = 0; k < n; k++)
        sum += in[i] * k;
    out[i] = sum;
}
