// fires: cpu
// launch: --huge
extern "C" __global__ void share_strides(const int *in, int *out, int n)
{
    __shared__ int sums[256];
    int sum = 0;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < 1000 * n; i += gridDim.x * blockDim.x)
        sum = sum / 2 + in[i];
    sums[threadIdx.x] = sum;
    __syncthreads();
    out[blockIdx.x * blockDim.x + threadIdx.x] = sums[255 - threadIdx.x] + __syncthreads_count(sum & 1);
}
