// fires: cpu
extern "C" __global__ void flatten_branches(const int *in, int *out, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x, x = in[i];
    if (x < 300)
        x = (x * n + 5) >> 3;
    else if (x & 1)
        x = (x ^ i) - n;
    out[i] = x;
}
