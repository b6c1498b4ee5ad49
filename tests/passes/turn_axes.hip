// fires: cpu
// launch: --block 16,16 --grid 8,8
extern "C" __global__ void turn_axes(const int *in, int *out, int)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    out[x * 128 + y] = in[x * 128 + y] + x;
}
