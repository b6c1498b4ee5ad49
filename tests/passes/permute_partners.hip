// fires: cpu
// isa: x86-64-v3
extern "C" __global__ void permute_partners(const int *in, int *out, int n)
{
    __shared__ int tile[256];
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    tile[threadIdx.x] = in[i];
    __syncthreads();
    for (int step = 1; step < n; step *= 2)
        out[i] += tile[threadIdx.x ^ step];
}
