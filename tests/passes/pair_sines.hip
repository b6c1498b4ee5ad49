// fires: nvidia
extern "C" __global__ void pair_sines(const int *in, int *out, int)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float angle = ldexpf((float)in[i], i % 64 - 32);
    out[i] = __float_as_int(sinf(angle)) + 3 * __float_as_int(cosf(angle)) +
             (int)(5 * __double_as_longlong(sin((double)angle)) + 7 * __double_as_longlong(cos((double)angle)));
}
