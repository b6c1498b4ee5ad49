// fires: cpu
extern "C" __global__ void interleave_locals(const int *in, int *out, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int history[128];
    for (int k = 0; k < n; k++)
        history[k] = in[i + k];
    out[i] = history[in[i] % n];
}
