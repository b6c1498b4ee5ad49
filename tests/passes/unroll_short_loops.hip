// fires: cpu
extern "C" __global__ void unroll_short_loops(const int *in, int *out, int)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int values[48], sum = 0;
    for (int k = 0; k < 48; k++)
        values[k] = in[i + k] * k;
    for (int k = 0; k < 48; k++)
        sum += values[47 - k] ^ in[k];
    out[i] = sum;
}
