// fires: nvidia
extern "C" __global__ void guard_interiors(const int *in, int *out, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int sum = 0;
#pragma unroll
    for (int k = -4; k <= 4; k++)
        if (i + k >= 0 && i + k < 40 * n)
            sum += in[i + k];
    out[i] = sum;
}
