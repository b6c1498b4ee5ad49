// fires: cpu
// launch: --grid 40
// One divisor is known and one is not, and the last tile has threads to spare.
extern "C" __global__ void unflatten_index(const int *in, int *out, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x, x = i % 75, y = i / 75;
    if (i < 99 * n + 1)
        out[y * 80 + x] = in[y * n + x] + 2 * in[i % (n + 3)] + 3 * in[i / (n + 3)];
}
