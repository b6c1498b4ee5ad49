// fires: cpu
// isa: x86-64-v4
extern "C" __global__ void refine_roots(const int *in, int *out, int)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = __float_as_int(1 / sqrtf((float)in[i]));
}
