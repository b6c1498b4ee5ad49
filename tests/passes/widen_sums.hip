// fires: cpu
// launch: --block 16,16 --grid 4,4
extern "C" __global__ void widen_sums(const int *in, int *out, int n)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    out[y * n + x + 1] = in[y * n + x + 1];
}
