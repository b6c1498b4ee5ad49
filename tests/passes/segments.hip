// fires: cpu
// without: unflatten-index
// An update in place, so this also needs the proof that lanes with other coordinates keep apart.
extern "C" __global__ void segments(const int *in, int *out, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x, x = i % 75, y = i / 75;
    out[y * 80 + x] += in[y * n + x] + in[(y + 1) * n + x + 1];
}
