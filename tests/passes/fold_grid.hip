// fires: nvidia
// launch: --block 32 --grid 32768
extern "C" __global__ void fold_grid(const int *in, int *out, int)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = in[i] + 1;
}
