// fires: cpu
extern "C" __global__ void coalesce(const int *in, int *out, int)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = in[3 * i] * in[3 * i + 1] + in[3 * i + 2];
}
