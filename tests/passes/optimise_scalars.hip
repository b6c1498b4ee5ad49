// fires: cpu
extern "C" __global__ void optimise_scalars(const int *in, int *out, int)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int sum = 0;
    for (int k = 0; k < 3; k++)
        sum += in[i + k];
    out[i] = sum;
}
