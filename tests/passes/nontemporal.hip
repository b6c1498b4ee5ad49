// fires: cpu
// launch: --huge
extern "C" __global__ void nontemporal(const int *in, int *out, int)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = in[i] + 1;
}
