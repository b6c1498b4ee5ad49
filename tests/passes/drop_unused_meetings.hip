// fires: nvidia
// chip: gfx90a
// without: simplify unroll-known-counts unroll-wholly window-interiors unroll-requested guard-interiors
// tabulate-switches
extern "C" __global__ void drop_unused_meetings(const int *in, int *out, int)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x, value = in[i], unused = 0;
    for (int k = 0; k < 1000; k++)
        unused += __shfl(unused, k);
    out[i] = value;
}
