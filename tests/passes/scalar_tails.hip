// fires: cpu
extern "C" __global__ void scalar_tails(const int *in, int *out, int)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int steps = 0;
    for (int at = in[i]; at % 16; at = in[at + steps])
        steps++;
    out[i] = steps;
}
