// fires: cpu
// launch: --grid 4
extern "C" __global__ void combine_atomics(const int *in, int *out, int)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    atomicAdd(&out[blockIdx.x], in[i]);
}
