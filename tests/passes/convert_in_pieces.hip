// fires: cpu
extern "C" __global__ void convert_in_pieces(const int *in, int *out, int)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = (int)((double)(in[i] * 1234567890123457LL) / 1e10);
}
