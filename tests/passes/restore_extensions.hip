// fires: cpu
extern "C" __global__ void restore_extensions(const int *in, int *out, int n)
{
    size_t i = (size_t)n + blockIdx.x * blockDim.x + threadIdx.x;
    int x = i;
    out[i] = in[x - 1] + in[x + 1];
}
