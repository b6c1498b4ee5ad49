// fires: cpu
// idle: anchor-vectors widen-sums turn-axes coalesce
extern "C" __global__ void vector_accesses(const int *in, int *out, int)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = in[i] + 1;
}
