// fires: cpu
// isa: x86-64-v3
extern "C" __global__ void packed_dots(const int *in, int *out, int)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int a = (int)((unsigned)in[i] * 0x9e3779b9u), b = (int)((unsigned)in[i + 1] * 0x85ebca6bu);
    out[i] = __ockl_sdot8(a, b, (int)__ockl_udot8(a, b, i, false), false);
}
