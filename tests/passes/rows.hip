// fires: cpu
// launch: --block 4 --grid 1024
extern "C" __global__ void rows(const int *in, int *out, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = in[n + threadIdx.x + blockIdx.x * blockDim.x] + 1;
}
