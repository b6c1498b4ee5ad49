// fires: cpu
// launch: --grid 4
// isa: x86-64-v3
extern "C" __global__ void permute_tables(const int *in, int *out, int)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = in[in[i] & 15];
}
