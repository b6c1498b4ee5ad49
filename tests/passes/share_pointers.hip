// fires: nvidia
extern "C" __global__ void share_pointers(const int *in, int *out, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int sum = 0;
#pragma unroll
    for (int k = 0; k < 4; k++)
        if (n >> k & 1 || i % 5 == k)
            sum += in[i + k];
    out[i] = sum;
}
