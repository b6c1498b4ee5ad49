// fires: cpu
// without: optimise-scalars widen-sums optimise-vectors
extern "C" __global__ void hoist_scalars(const int *in, int *out, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int sum = 0;
    for (int k = 0; k < n; k++)
        sum += in[k] ^ (i * n);
    out[i] = sum;
}
