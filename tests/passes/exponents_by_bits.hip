// fires: cpu
// isa: x86-64-v3
extern "C" __global__ void exponents_by_bits(const int *in, int *out, int)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = __float_as_int(ldexpf((float)in[i], in[i + 1] % 320 - 160));
}
