// fires: cpu
extern "C" __global__ void widen_conditions(const int *in, int *out, int)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int a = in[i], b = in[i + 1];
    if ((a > 300) & (b < 700))
        out[i] = a;
}
