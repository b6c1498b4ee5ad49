// fires: cpu nvidia
extern "C" __global__ void count_bits(const int *in, int *out, int)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int count = 0;
    for (unsigned word = in[i]; word; word >>= 1)
        count += word & 1;
    out[i] = count;
}
